"""A tree's picture, for the browser to pan, zoom and mark."""

from collections.abc import Collection, Sequence
from typing import Any, NamedTuple

from treeviz.draw import palette
from treeviz.draw.fitting import MAX_SCALE, READABLE, Fitting
from treeviz.draw.layouts import Layout
from treeviz.draw.picture import Picture
from treeviz.draw.shapes import Size
from treeviz.messages import shorten, tr
from treeviz.phrase.escape import printable

Tools = dict[str, dict[str, str] | None]  # the properties of each button, or None to hide it

PHONE = (356, 520)  # the room for a tree there, in pixels
NEARLY_READABLE = 0.75


class Offer(NamedTuple):
    """One of the layouts that the browser chooses from, since only it knows the size of its window."""

    layout: Layout
    size: Size  # to choose and scale by
    min_scale: float = 0  # below which a later offer is better


def _in_a_small_room(fitting: Fitting, room: Size) -> Layout:
    """Where the reader sits close, a tree in smaller type is better than a list."""
    best = fitting.best(room)
    nearly = fitting.best(room, NEARLY_READABLE) if best.is_list else best
    return nearly if fitting.scale(nearly, room) >= NEARLY_READABLE else best


def offers(fitting: Fitting, rooms: Sequence[Size], laptop: Size | None = None) -> list[Offer]:
    """Give the layouts that suit some rooms, the largest first, and one for a phone if it needs its own."""
    smallest = {fitting.best(room): room for room in rooms}
    smallest |= {_in_a_small_room(fitting, laptop): laptop} if laptop else {}
    chosen = {fitting.filling(layout, room): room for layout, room in smallest.items()}
    if all(fitting.scale(layout, PHONE) < READABLE for layout in chosen):
        chosen[_in_a_small_room(fitting, PHONE)] = PHONE  # not lengthened, so that the buttons stay near
    scales = {layout: fitting.scale(layout, room) for layout, room in chosen.items()}
    # One that was chosen in spite of its small type still serves a room that is a little smaller than planned.
    return [Offer(each, fitting.size(each), READABLE if s >= READABLE else 0.92 * s) for each, s in scales.items()]


def drawings(picture: Picture, offered: Sequence[Offer]) -> list[dict[str, Any]]:
    return [{"svg": picture.in_layout(layout).svg, "size": size, "minScale": least} for layout, size, least in offered]


def verdict(picture: Picture, index: int) -> dict[str, str]:
    """Give what a node predicts while its question is not yet asked: in full, and for a narrow node."""
    whole, (_, value) = picture.cards.whole_verdict(index), picture.cards.verdict(index)
    return {"whole": printable(whole), "short": printable(shorten(value, 14)), "colour": picture.cards.colour(index)}


def folding_tool() -> dict[str, str]:
    return {"textContent": tr("Fold"), "title": tr("Fold the selected node")}


def scene(picture: Picture, tools: Tools, hidden: Collection[int] = ()) -> dict[str, Any]:
    """Give all but the drawings and their marks. `tools` are those that fold."""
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
