"""This module builds the scene of a tree's picture, which the browser pans, zooms and marks."""

from collections.abc import Collection, Sequence
from typing import Any, NamedTuple

from treeviz.draw import palette
from treeviz.draw.fitting import MAX_SCALE, READABLE, Fitting
from treeviz.draw.layouts import Layout
from treeviz.draw.picture import Parts, Picture
from treeviz.draw.shapes import Size
from treeviz.messages import shorten, tr
from treeviz.phrase.escape import printable

Tools = dict[str, dict[str, str] | None]  # the properties of each button, or None to hide it

PHONE = (356, 520)  # the space for a tree on a phone, in pixels
NEARLY_READABLE = 0.75


class Offer(NamedTuple):
    """An `Offer` is one of the layouts that the browser chooses from, since only it knows the size of its window."""

    layout: Layout
    size: Size  # the browser chooses and scales the layout by this
    min_scale: float = 0  # below this scale, a later offer is better


def _best_in_small_space(fitting: Fitting, space: Size) -> Layout:
    """Choose a layout for a small screen. The reader sits close to it, so a tree in smaller type beats a list."""
    best = fitting.best(space)
    nearly = fitting.best(space, NEARLY_READABLE) if best.is_list else best
    return nearly if fitting.scale(nearly, space) >= NEARLY_READABLE else best


def offers(fitting: Fitting, spaces: Sequence[Size], laptop: Size | None = None) -> list[Offer]:
    """Return the layouts that suit some spaces, which come largest first, and one for a phone if it needs its own."""
    smallest = {fitting.best(space): space for space in spaces}
    if laptop:
        smallest[_best_in_small_space(fitting, laptop)] = laptop
    chosen = {fitting.filling(layout, space): space for layout, space in smallest.items()}
    if all(fitting.scale(layout, PHONE) < READABLE for layout in chosen):
        chosen[_best_in_small_space(fitting, PHONE)] = PHONE  # not lengthened, so that the buttons stay near
    scales = {layout: fitting.scale(layout, space) for layout, space in chosen.items()}
    # A layout that was chosen in spite of its small type still serves a space a little smaller than planned.
    return [Offer(each, fitting.size(each), READABLE if s >= READABLE else 0.92 * s) for each, s in scales.items()]


def drawings(picture: Picture, offered: Sequence[Offer]) -> list[dict[str, Any]]:
    parts = Parts()
    return [
        {"svg": picture.in_layout(layout, parts).svg, "size": size, "minScale": min_scale}
        for layout, size, min_scale in offered
    ]


def verdict(picture: Picture, index: int) -> dict[str, str]:
    """Return what a node predicts before it is split, both in full and shortened for a narrow node."""
    whole, (_, value) = picture.cards.whole_verdict(index), picture.cards.verdict(index)
    return {"whole": printable(whole), "short": printable(shorten(value, 14)), "colour": picture.cards.colour(index)}


def folding_tool() -> dict[str, str]:
    return {"textContent": tr("Fold"), "title": tr("Fold the selected node")}


def scene(picture: Picture, tools: Tools, hidden: Collection[int] = ()) -> dict[str, Any]:
    """Return everything that the canvas needs except the drawings and their marks.

    `tools` holds the buttons that fold and unfold the tree.
    """
    legend = [
        (palette.glyph_of(symbol), colour, printable(meaning)) for symbol, colour, meaning in picture.cards.legend()
    ]
    return {
        "scene": picture.tree.fingerprint,
        "maxScale": MAX_SCALE,
        "legend": [("", "", printable(picture.legend_title)), *legend],
        "footnotes": [printable(note) for node, note in picture.wording.footnotes if node not in hidden],
        "tools": {
            **tools,
            "out": {"textContent": "−", "title": tr("Zoom out"), "ariaLabel": tr("Zoom out")},
            "in": {"textContent": "+", "title": tr("Zoom in"), "ariaLabel": tr("Zoom in")},
            "fit": {"textContent": tr("Fit"), "title": tr("Fit the whole tree")},
            "full": {"textContent": tr("Full screen")},
        },
        "description": tr("The tree. Arrow keys move between nodes, and Enter selects."),
    }
