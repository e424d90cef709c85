"""What kind of thing a cell is. The titles, the header, the units and the footer are all told from this."""

import re
from typing import Literal

from treeviz.files.dates import looks_like_date
from treeviz.files.numerals import decimal_marks
from treeviz.files.text import MISSING_MARKERS, NUMERIC_MISSING_MARKERS
from treeviz.messages import Text, listed, quoted

Cells = list[str]
CellKind = Literal["missing", "date", "number", "caption", "word"]

VALUES = ("date", "number")
MISSING = {"", *MISSING_MARKERS, *NUMERIC_MISSING_MARKERS}
_CAPTION = re.compile(r"#|//|[^\W\d][^:：]*[:：]")  # a comment, or "Source: ..."


def kind_of(cell: str) -> CellKind:
    if cell in MISSING:
        return "missing"
    if looks_like_date(cell):
        return "date"
    if decimal_marks(cell):
        return "number"
    return "caption" if _CAPTION.match(cell) else "word"


def filled(cells: Cells) -> Cells:
    return [cell for cell in cells if cell]


def quoted_rows(rows: list[Cells]) -> Text:
    return listed(quoted(" ".join(filled(cells))) for cells in rows)
