"""A tree's picture, for the browser to pan, zoom and mark."""

from typing import Any

from treeviz.draw.picture import Picture
from treeviz.messages import tr
from treeviz.phrase import words
from treeviz.phrase.escape import printable

Tools = dict[str, dict[str, str] | None]  # the properties of each button, or None to hide it


def folding_tool() -> dict[str, str]:
    return {"textContent": tr("Fold"), "title": tr("Fold the selected node")}


def scene(picture: Picture, tools: Tools) -> dict[str, Any]:
    """Without the picture itself and its marks. `tools` are those that fold."""
    legend = [(glyph, colour, str(meaning)) for glyph, colour, meaning in picture.cards.legend()]
    return {
        "scene": picture.tree.fingerprint,
        "legend": [("", "", printable(words.lead_in(picture.cards.subject))), *legend],
        "tools": {
            **tools,
            "out": {"textContent": "−", "title": tr("Zoom out"), "ariaLabel": tr("Zoom out")},
            "in": {"textContent": "+", "title": tr("Zoom in"), "ariaLabel": tr("Zoom in")},
            "fit": {"textContent": tr("Fit"), "title": tr("Fit the whole tree")},
            "full": {"textContent": tr("Full screen")},
        },
        "description": tr("The tree. Arrow keys move between nodes, and Enter selects."),
    }
