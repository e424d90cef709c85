"""A tree's picture, for the browser to pan, zoom and mark."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from treeviz.draw import palette
from treeviz.draw.fitting import MAX_SCALE, READABLE, Fitting
from treeviz.draw.layouts import Layout
from treeviz.draw.picture import Picture
from treeviz.draw.shapes import Size
from treeviz.messages import shorten, tr
from treeviz.phrase import words
from treeviz.phrase.escape import printable

Tools = dict[str, dict[str, str] | None]  # the properties of each button, or None to hide it

PHONE = (356, 520)  # the room for a tree there, in pixels


class Offer(NamedTuple):
    """One of the layouts that the browser chooses from, since only it knows the size of its window."""

    layout: Layout
    size: Size  # to choose and scale by


def offers(fitting: Fitting, rooms: Sequence[Size]) -> list[Offer]:
    """Give the layouts that suit some rooms, the largest first, and one for a phone if it needs its own."""
    smallest = {fitting.best(room): room for room in rooms}
    layouts = [fitting.filling(layout, room) for layout, room in smallest.items()]
    if all(fitting.scale(layout, PHONE) < READABLE for layout in layouts):
        layouts.append(fitting.filling(fitting.best(PHONE), PHONE))
    return [Offer(layout, fitting.size(layout)) for layout in dict.fromkeys(layouts)]


def drawings(picture: Picture, offered: Sequence[Offer]) -> list[dict[str, Any]]:
    return [{"svg": picture.in_layout(layout).svg, "size": size} for layout, size in offered]


def verdicts(picture: Picture, index: int) -> list[str]:
    """Give what a node predicts while its question is not yet asked: in full, and for a narrow node."""
    lead, value = picture.cards.verdict(index)
    return [printable(words.titled(lead, value) if lead else value), printable(shorten(value, 14))]


def folding_tool() -> dict[str, str]:
    return {"textContent": tr("Fold"), "title": tr("Fold the selected node")}


def scene(picture: Picture, tools: Tools) -> dict[str, Any]:
    """Give all but the drawings and their marks. `tools` are those that fold."""
    legend = [
        (palette.glyph_of(symbol), colour, printable(meaning)) for symbol, colour, meaning in picture.cards.legend()
    ]
    return {
        "scene": picture.tree.fingerprint,
        "scales": {"readable": READABLE, "largest": MAX_SCALE},
        "legend": [("", "", printable(picture.legend_title)), *legend],
        "tools": {
            **tools,
            "out": {"textContent": "−", "title": tr("Zoom out"), "ariaLabel": tr("Zoom out")},
            "in": {"textContent": "+", "title": tr("Zoom in"), "ariaLabel": tr("Zoom in")},
            "fit": {"textContent": tr("Fit"), "title": tr("Fit the whole tree")},
            "full": {"textContent": tr("Full screen")},
        },
        "description": tr("The tree. Arrow keys move between nodes, and Enter selects."),
    }
