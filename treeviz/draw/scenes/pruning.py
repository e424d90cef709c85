"""This module marks each stop of a pruning on one picture.

The marks show which nodes have gone, and the figure that decides whether each node is pruned.
"""

from treeviz.draw.marks import Marks, Note
from treeviz.engine.pruning.cost_complexity import link_strengths
from treeviz.engine.tree import Tree
from treeviz.explain.pruning_walks import AlphaPath, Walk
from treeviz.messages import joined
from treeviz.phrase import pruning as texts

CUT, KEPT = "✂", "✓"


def _links(path: AlphaPath, stop: int) -> dict[int, Note]:
    """Return notes with g(t) for every inner node that is left and for the links that have just been cut.

    The weakest links, which go next, are stressed.
    """
    walk = path.walk
    weakest = {step.node for step in walk.steps(stop + 1)} if stop < walk.last else set()
    strengths = link_strengths(walk.pruning.after(walk.counts[stop]), path.by_errors)
    left = {k: Note(texts.link_note(path, g), "stressed" if k in weakest else "") for k, g in strengths.items()}
    gone = Note(joined([CUT, texts.link_note(path, path.alphas.item(stop))], " "), "faint")
    return left | {step.node: gone for step in walk.steps(stop)}


def _decisions(walk: Walk, stop: int, figures: list[str]) -> dict[int, Note]:
    """Return a note for each decision of a pruning. A decision still to come shows its figures, but no verdict."""
    notes = {}
    for number, (step, figure) in enumerate(zip(walk.pruning.steps, figures, strict=True), 1):
        verdict = [CUT if step.changes else KEPT] if number <= stop else []
        tone = "faint" if number > stop else "stressed" if number == stop else ""
        notes[step.node] = Note(joined([figure, *verdict], " "), tone)
    return notes


def _held_back(notes: dict[int, Note], walk: Walk, stop: int, is_order_known: bool) -> dict[int, Note]:
    """Keep only the notes of the decisions already made. If the order is known, put a question mark on the next."""
    made = {step.node for step in walk.pruning.steps[: walk.counts[stop]]}
    asked = walk.steps(stop + 1) if is_order_known and stop < walk.last else ()
    return {k: note for k, note in notes.items() if k in made} | {step.node: Note("?", "stressed") for step in asked}


def marks(
    walk: Walk, stop: int, path: AlphaPath | None, validation_rows: int, is_asking: bool = False
) -> tuple[Tree, dict[int, Marks]]:
    """Return the tree to draw at a stop, and the marks of all the stops that can be shown on that tree."""
    drawn, stops = walk.scene(stop)
    figures = [texts.decision_note(walk.pruning.full, step, validation_rows) for step in walk.pruning.steps if not path]
    by_stop = {}
    for each in stops:
        gone, closed = walk.gone(drawn, each)
        notes = _links(path, each) if path else _decisions(walk, each, figures)
        notes = _held_back(notes, walk, each, not path) if is_asking else notes
        node = next((step.node for step in walk.steps(each)), None)
        # A node that is drawn as a leaf has no space for a note.
        notes = {k: note for k, note in notes.items() if drawn.nodes[k].children and not (path and k in gone)}
        by_stop[each] = Marks(node, gone=gone, pending=closed, notes=notes)
    return drawn, by_stop
