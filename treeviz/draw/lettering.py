"""This module measures the text in a picture and breaks it into lines.

The widths are Helvetica's and come from a table, so a tree is laid out alike on every machine, whatever its fonts. The
app's own typeface is narrower than Helvetica.
"""

import re
import unicodedata
from functools import lru_cache
from math import ceil
from typing import NamedTuple

from treeviz.draw import palette
from treeviz.draw.shapes import Label, ShapeGroup, column
from treeviz.messages import Text
from treeviz.phrase.escape import printable

# Chinese fonts are named, or a Japanese one would draw some characters in other forms.
FONT = "Helvetica,Arial,PingFang SC,Microsoft YaHei,Noto Sans CJK SC,sans-serif"
LINE_HEIGHT, BASELINE = 1.26, 0.96  # as multiples of the font size
OVERHANG = 1.25  # a word up to this many times the width of its line is kept whole

# Each group of characters has a regular and a bold width, as multiples of the font size.
_WIDTHS = {
    "'ijl|": (0.23, 0.28),
    " ,./I\\·": (0.28, 0.28),
    "!:;[]ft": (0.28, 0.33),
    "()-`": (0.33, 0.33),
    "r{}*": (0.34, 0.39),
    '"“”z': (0.5, 0.5),
    "Jcksvxy": (0.5, 0.56),
    "0123456789#$_ae–≤≥±": (0.56, 0.56),
    "?Lbdghnopqu+<=>^~−": (0.57, 0.61),
    "EFPSTVXYZ": (0.67, 0.67),
    "&ABCDHKNRU": (0.72, 0.72),
    "GOQw": (0.78, 0.78),
    "M%m": (0.86, 0.89),
    "W@…—⚠": (1.0, 1.0),
}
_KNOWN = {character: widths for characters, widths in _WIDTHS.items() for character in characters}
# Where a line may break, the best first: after a space or a Chinese comma (but not beside a sign such as ≤, if that can
# be helped), within a joined name such as wage-increase, and anywhere but before a closing mark.
_BREAK_POINTS = (
    r"(?<=[ 、，：])(?<![=<≤>] )(?![=<≤>] )",
    r"(?<= )",
    r"(?<=_)|(?<=[a-zA-Z][-./])|(?<=[a-z])(?=[A-Z][a-z])",
    r"(?![?？，、。）])",
)


@lru_cache(maxsize=8192)
def _width(character: str, is_bold: bool) -> float:
    letter = unicodedata.normalize("NFD", character)[0]
    if letter in _KNOWN:
        return _KNOWN[letter][is_bold]
    if unicodedata.category(letter) in ("Mn", "Cf"):
        return 0
    if unicodedata.east_asian_width(letter) in "WF":
        return 1.25 if unicodedata.category(letter) == "So" else 1  # an emoji, or a Chinese character
    return 0.8 if letter.isupper() else 0.66


class Font(NamedTuple):
    size: float
    is_bold: bool = False
    colour: str = palette.INK

    def width(self, text: str) -> float:
        return self.size * sum(_width(character, self.is_bold) for character in text)

    def _filled(self, pieces: list[str], width: float) -> list[str]:
        lines = [""]
        for piece in pieces:
            if lines[-1] and self.width(lines[-1] + piece.rstrip()) > width:
                lines.append("")
            lines[-1] += piece
        return [line.strip() for line in lines]

    def wrapped(self, text: Text, width: float, overhang: float = OVERHANG) -> list[str]:
        """Break the text into lines of even length.

        A worse kind of break point is used only in a piece of text that is too long for any line.
        """
        pieces = [printable(text)]
        whole = self.width(pieces[0])
        if whole <= width:
            return pieces
        for rank, break_point in enumerate(_BREAK_POINTS):
            longest = width * overhang if rank else 0
            parts = (
                re.split(break_point, piece) if self.width(piece.rstrip()) > longest else [piece] for piece in pieces
            )
            pieces = [part for each in parts for part in each if part]
        lines = self._filled(pieces, width)
        even = self._filled(pieces, min(width, ceil(1.12 * whole / len(lines))))
        return even if len(even) == len(lines) else lines

    def line(self, text: Text, role: str = "", is_centred: bool = True) -> ShapeGroup:
        text = printable(text)
        width = self.width(text)
        x, y = width / 2 if is_centred else 0.0, BASELINE * self.size
        label = Label(text, x, y, self.size, self.colour, self.is_bold, is_centred, role)
        return ShapeGroup([label] if text else [], width, LINE_HEIGHT * self.size)

    def centred(self, text: Text, width: float, role: str = "") -> ShapeGroup:
        """Draw centred lines of about the given width. A very long text gets wider lines, so that they stay few."""
        width = max(width, self.width(str(text)) / 3.5)
        return column(self.line(line, role) for line in self.wrapped(text, width))

    def paragraph(self, text: Text, width: float) -> ShapeGroup:
        lines = (self.line(line, is_centred=False) for line in self.wrapped(text, width, overhang=1))
        return column(lines, is_centred=False)
