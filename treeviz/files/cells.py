"""This module classifies a single cell. Titles, headers, units and footers are all recognised from these kinds."""

import re
from typing import Literal

from treeviz.files.dates import looks_like_date
from treeviz.files.numerals import decimal_marks
from treeviz.files.text import NUMERIC_MISSING_MARKERS
from treeviz.files.times import looks_like_time
from treeviz.messages import Text, listed, quoted

Cells = list[str]
CellKind = Literal["missing", "date", "time", "number", "caption", "word"]

VALUES = ("date", "time", "number")
MISSING = {"", *NUMERIC_MISSING_MARKERS}
_PLAIN = re.compile(r"-?[0-9]+(?:\.[0-9]+)?")
_CAPTION = re.compile(r"#|//|[^\W\d][^:：]*[:：]")  # a comment, or "Source: ..."


def kind_of(cell: str) -> CellKind:
    if cell in MISSING:
        return "missing"
    if _PLAIN.fullmatch(cell):  # a fast path for the commonest cells
        return "number"
    if looks_like_date(cell):
        return "date"
    if looks_like_time(cell):
        return "time"
    if decimal_marks(cell):
        return "number"
    return "caption" if _CAPTION.match(cell) else "word"


def holds_values(column: Cells) -> bool:
    """Return whether a column holds numbers, dates or times, judging by its last cells so as to avoid any header."""
    last = column[-20:]
    return sum(kind_of(cell) in VALUES for cell in last) > 0.6 * len(last)


def filled(cells: Cells) -> Cells:
    return [cell for cell in cells if cell]


def quoted_rows(rows: list[Cells]) -> Text:
    return listed(quoted(" ".join(filled(cells))) for cells in rows)
