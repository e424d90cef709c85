"""The pieces of Graphviz's HTML-like labels."""

import re

import numpy as np

from treeviz.draw import palette
from treeviz.messages import Text
from treeviz.phrase.document import width_of
from treeviz.phrase.escape import for_graphviz, printable

LARGE, MEDIUM, SMALL = 16, 14, 12
LINE_COLUMNS = 15
# Where a line may break, the best first: after a space or 、 (but not beside a sign such as ≤, if that can be helped),
# within a joined name such as wage-increase, and anywhere.
_JOINTS = (r"(?<=[ _、])(?<![=<≤>] )(?![=<≤>] )", r"(?<= )", r"(?<=[a-zA-Z][-./])|(?<=[a-z])(?=[A-Z][a-z])", "")


def table(rows: list[str], spacing: int = 0, options: str = "") -> str:
    body = "".join(f"<TR>{row}</TR>" for row in rows)
    return f'<TABLE BORDER="0" CELLPADDING="0" CELLSPACING="{spacing}" {options}>{body}</TABLE>'


def font(markup: str, size: int, colour: str) -> str:
    return f'<FONT POINT-SIZE="{size}" COLOR="{colour}">{markup}</FONT>'


def is_wide(content: str) -> bool:
    """Whether it has Chinese characters or their like."""
    return width_of(content) > len(content)


def text(
    content: Text,
    size: int = SMALL,
    colour: str = palette.INK,
    bold: bool = False,
    align: str = "CENTER",
    lead: float = 1.6,
) -> str:
    """A server without Chinese fonts measures such text too narrow, so the cell is given room for it.

    `lead` is the height of a bold line of it, in sizes.
    """
    content = str(content)
    inner = f"<B>{for_graphviz(content)}</B>" if bold else for_graphviz(content)
    room = f'WIDTH="{width_of(content) * size // 2}" ' if is_wide(content) else ""
    if room and bold:  # Graphviz sets it one size below the top of its cell, which leaves tall characters no margin
        room += f'HEIGHT="{round(lead * size)}" VALIGN="BOTTOM" '
    return f'<TD {room}ALIGN="{align}">{font(inner, size, colour)}</TD>'


def _size(width: float, height: float) -> str:
    return f'FIXEDSIZE="TRUE" WIDTH="{round(width)}" HEIGHT="{round(height)}"'


def patch(width: float, height: float, colour: str) -> str:
    return f'<TD {_size(width, height)} BGCOLOR="{colour}"></TD>'


def fixed(rows: list[str], width: int, height: int, placing: str = "") -> str:
    """A table that its cell does not stretch."""
    return f"<TD>{table(rows, options=f'{_size(width, height)} {placing}')}</TD>"


def wrapped(content: str, columns: int = LINE_COLUMNS) -> list[str]:
    """Short lines keep the tree narrow. A worse joint is used only in a piece that no line can hold."""

    def fits(piece: str) -> bool:
        return width_of(piece) <= max(columns, LINE_COLUMNS + 4)

    if fits(content):
        return [content]
    pieces, lines = [printable(content)], [""]
    for joint in _JOINTS:
        pieces = [part for piece in pieces for part in ([piece] if fits(piece) else re.split(joint, piece))]
    for piece in filter(None, pieces):
        if lines[-1] and width_of(lines[-1] + piece.rstrip()) > columns:
            lines.append("")
        lines[-1] += piece
    return [line.strip() for line in lines]


def whole_lengths(parts: np.ndarray, length: float) -> list[int]:
    """Whole lengths in proportion to the parts."""
    return np.diff(np.rint(np.cumsum(parts) / (parts.sum() or 1) * length), prepend=0).astype(int).tolist()


def bar(parts: np.ndarray, colours: list[str], width: float, height: int = 7, placing: str = "") -> str:
    lengths = whole_lengths(parts, max(1, round(width)))
    patches = [patch(length, height, colour) for length, colour in zip(lengths, colours, strict=True) if length]
    return fixed(["".join(patches)], sum(lengths), height, placing) if patches else "<TD></TD>"
