"""Where a table ends: telling its last rows from the totals and remarks below them."""

import re
from dataclasses import replace

import pandas as pd

from treeviz.files.cells import MISSING, VALUES, Cells, filled, kind_of, quoted_rows
from treeviz.files.grid import HEAD_ROWS
from treeviz.files.raw import Raw
from treeviz.files.text import folded, trimmed
from treeviz.messages import plural

MOST_FOOTER_ROWS = 6
_TOTALS = re.compile(r"(?:(?:grand |sub)?totals?|sum|average|mean|[合总總小共]\s?[计計]|平均[分值数]?|总分):?")


def _is_footer(frame: pd.DataFrame, row: int, cells: Cells, usual: int) -> bool:
    """It starts with a label that its column has nowhere else, and holds only totals or a remark."""
    if not any(cells):
        return False
    label = filled(cells)[0]
    column, kinds = frame.iloc[:, cells.index(label)], [kind_of(cell) for cell in filled(cells)]
    if _TOTALS.fullmatch(folded(label)):
        names = column.head(HEAD_ROWS)
        is_aside = set(kinds[1:]) <= {"missing", *VALUES} or names[~names.isin(MISSING)].is_unique
    else:
        is_lone = len(kinds) == 1 and bool(cells[0]) and kinds[0] not in VALUES
        is_aside = len(kinds) < usual and (is_lone or set(kinds) == {"caption"})
    return is_aside and (column == column.iloc[row]).sum() == 1


def without_footer(raw: Raw, usual: int) -> Raw:
    """`usual` is how many cells a row of data fills."""
    footer: list[Cells] = []
    for values in reversed(raw.frame.iloc[2:].tail(MOST_FOOTER_ROWS).to_numpy().tolist()):
        cells = [trimmed(cell) for cell in values]
        if not _is_footer(raw.frame, -1 - len(footer), cells, usual):
            break
        footer.insert(0, cells)
    if not footer:
        return raw
    note = plural(
        "Skipped {count} line below the table: {rows}.",
        "Skipped {count} lines below the table: {rows}.",
        len(footer),
        rows=quoted_rows(footer),
    )
    return replace(raw, frame=raw.frame.iloc[: -len(footer)], notes=(*raw.notes, note))
