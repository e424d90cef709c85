"""This module writes the titles and captions for the film of a tree's growth."""

from treeviz.engine.tree import Reason
from treeviz.explain import listing
from treeviz.explain.film import Beat, Film, Frame
from treeviz.messages import Text, msg, plural, sentences
from treeviz.phrase.numbers import node_size
from treeviz.phrase.report import headline, leaf_headline

_LINES = {
    Beat.START: listing.START,
    Beat.SCORE: listing.SCORE,
    Beat.CHOOSE: listing.CHOOSE,
    Beat.DIVIDE: listing.DIVIDE,
}


def title(film: Film) -> Text:
    if not film.order:
        return leaf_headline(film.tree, 0)
    if film.tree.recipe.max_leaf_nodes and any(node.is_manual_split for node in film.tree.nodes[1:]):
        return msg("The tree grows by your own splits first, and then at the leaf that gains most.")
    if film.tree.recipe.max_leaf_nodes:
        return plural(
            "The tree grows best first, in {count} split: the leaf that gains most is always next.",
            "The tree grows best first, in {count} splits: the leaf that gains most is always next.",
            len(film.order),
        )
    return plural(
        "The tree grows depth first, in {count} split: one branch is finished before the next.",
        "The tree grows depth first, in {count} splits: one branch is finished before the next.",
        len(film.order),
    )


def counter(film: Film, frame: Frame) -> Text:
    """Say which split is being chosen, or else which one was made last. The text is empty before the first split."""
    step = frame.made + (frame.beat in (Beat.SCORE, Beat.CHOOSE))
    return msg("Split {step} of {total:,}", step=step, total=len(film.order)) if step else ""


def _narration(film: Film, frame: Frame) -> Text:
    tree, index = film.tree, frame.node
    match frame.beat:
        case Beat.START:
            return msg("Before the first split, every row gets the same prediction.")
        case Beat.SCORE:
            return msg("Every feature is scored on this node's {size}.", size=node_size(tree, index))
        case Beat.CHOOSE:
            return headline(film.reports[index])
        case Beat.DIVIDE:
            return msg("The rows go down the {count:,} branches.", count=len(tree.nodes[index].children))
        case Beat.STOP:
            return leaf_headline(tree, index)


def caption(film: Film, frame: Frame) -> Text:
    is_cut_short = frame == film.frames[-1] and film.last < len(film.order)
    rest = plural("The film ends after {count} split.", "The film ends after {count} splits.", film.last)
    return sentences(_narration(film, frame), rest if is_cut_short else "")


def lines_at_work(film: Film, frame: Frame) -> list[int]:
    """Return the lines of the book's pseudocode that a frame is running.

    The list is empty where a setting or the user decided, since the book has no line for that.
    """
    reason = film.tree.nodes[frame.node].reason
    start = listing.STOPS.get(reason) if frame.beat is Beat.STOP else _LINES[frame.beat]
    is_by_hand = frame.beat is Beat.CHOOSE and reason != Reason.SEARCH
    return listing.listing_of(film.tree.recipe).at_work(None if is_by_hand else start)
