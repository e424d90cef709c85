"""This module gives each class one colour and one shape, which every picture uses.

The first six colours are Okabe and Ito's, which people with colour blindness can tell apart.
"""

import colorsys

import numpy as np

from treeviz.data.schema import Schema
from treeviz.engine.criterion_types import Criterion

INK = "#1f2430"
FAINT_INK = "#5b6472"
LINE = "#9aa3b0"
FAINT_LINE = "#d5d9e0"
PAPER = "#ffffff"
ACCENT = "#7c4dff"

_CLASSES = ("#e69f00", "#0072b2", "#009e73", "#cc79a7", "#d55e00", "#56b4e9", "#8c6d31", "#7f7f7f")
_GLYPHS = "●■▲◆▼★✚"
_SYMBOLS = ("circle", "square", "triangle-up", "diamond", "triangle-down", "star", "cross")
AMOUNT_SCALE = ("#3b6fd4", "#21a58a", "#e6b400")

NUMBERS = AMOUNT_SCALE[0]  # the colour of a numeric target
RATIO = "#b8860b"  # the colour of gain ratio, which has no criterion of its own to hold one


def _hex(channels: tuple[float, ...]) -> str:
    return "#" + "".join(f"{round(channel):02x}" for channel in channels)


def nth_colour(position: int) -> str:
    if position < len(_CLASSES):
        return _CLASSES[position]
    golden = position * 0.618034 % 1
    return _hex(tuple(255 * channel for channel in colorsys.hls_to_rgb(golden, 0.38 + 0.08 * (position % 3), 0.6)))


def class_colours(schema: Schema) -> list[str]:
    """Return the colour of each class.

    Of two classes, "yes" or the larger number is blue, whichever comes first in the table.
    """
    colours = list(map(nth_colour, range(len(schema.classes))))
    return colours[::-1] if len(colours) == 2 and schema.plus_class == 0 else colours


def glyph(position: int) -> str:
    return _GLYPHS[position % len(_GLYPHS)]


def glyph_of(symbol: str) -> str:
    return glyph(_SYMBOLS.index(symbol)) if symbol else ""


def symbol(position: int) -> str:
    return _SYMBOLS[position % len(_SYMBOLS)]


def _channels(colour: str) -> tuple[int, ...]:
    return tuple(bytes.fromhex(colour[1:]))


_STOPS = np.linspace(0, 1, len(AMOUNT_SCALE))
_SHADES = [
    _hex(tuple(np.interp(share, _STOPS, channel) for channel in zip(*map(_channels, AMOUNT_SCALE), strict=True)))
    for share in np.linspace(0, 1, 101)
]


def amount_colour(share: float) -> str:
    return _SHADES[round(100 * min(1.0, max(0.0, share)))]


def with_opacity(colour: str, opacity: float) -> str:
    return f"{colour}{round(255 * opacity):02x}"


def translucent(colour: str, opacity: float) -> str:
    return "rgba({}, {}, {}, {})".format(*_channels(colour), opacity)


def criterion_colour(criterion: Criterion, by_ratio: bool) -> str:
    return RATIO if by_ratio else criterion.colour
