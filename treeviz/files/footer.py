"""Where a table ends: telling its last rows from the totals and remarks below them."""

import re
from dataclasses import replace

import pandas as pd

from treeviz.files.cells import MISSING, VALUES, Cells, filled, kind_of, quoted_rows
from treeviz.files.grid import first_known
from treeviz.files.numerals import guess_decimal, read_numbers
from treeviz.files.raw import Raw
from treeviz.files.text import PADDING, folded, trimmed
from treeviz.messages import Text, msg, plural, quoted

MOST_FOOTER_ROWS = 6
_SUM = re.compile(r"(?:(?:grand |sub)?totals?|sum|[合总總小共]\s?[计計]|总分):?")
_SUMMARY = re.compile(rf"{_SUM.pattern}|(?:average|mean|平均[分值数]?):?")


def _label(cells: Cells) -> str:
    return next(iter(filled(cells)), "")


def _holds_values(column: pd.Series) -> bool:
    cells = first_known(column)
    return sum(kind_of(cell) in VALUES for cell in cells) > len(cells) / 2


def _sums_up(cell: str, above: pd.Series, is_sum: bool, may_be_rounded: bool) -> bool:
    """Whether a number is the mean of those above it or, being larger than any, could be their sum."""
    cells = pd.concat([above.str.strip(PADDING), pd.Series([cell], dtype="str")], ignore_index=True)
    read = read_numbers(cells.mask(cells.isin(MISSING)), guess_decimal([cell, *first_known(above)]) or ".")
    numbers, value = read.values.iloc[:-1], read.values.iloc[-1]
    fraction = re.search(rf"[{read.decimal}](\d+)", cell)
    slack = 0.5 * 10.0 ** -len(fraction[1]) if fraction else 0.5 * may_be_rounded
    if is_sum and (abs(value) > numbers.abs().max() or abs(value - numbers.sum()) <= slack):
        return True
    return bool(abs(value - numbers.mean()) <= slack + 1e-9)


def _is_summary(body: pd.DataFrame, cells: Cells) -> bool:
    """Of a row whose label says so. "Average" is also a grade, so the other cells must bear the label out."""
    label = _label(cells)
    (_, names), *others = [(c, body.iloc[:, k]) for k, c in enumerate(cells) if k >= cells.index(label)]
    words = [cell for cell, column in others if not _holds_values(column) and first_known(column)]
    numbers = [(cell, column) for cell, column in others if kind_of(cell) == "number"]
    if _holds_values(names) or (words and set(words) <= MISSING):
        return True
    listed = first_known(names)
    is_list = len(set(listed)) == len(listed)  # of people or things, so that a label is no category
    if not set(words) <= MISSING and not (is_list and numbers):
        return False
    is_sum = bool(_SUM.fullmatch(folded(label)))
    fitting = sum(_sums_up(cell, column, is_sum, is_list) for cell, column in numbers)
    return fitting >= len(numbers) / 2 if is_sum else fitting > len(numbers) / 2 or not numbers


def _is_remark(cells: Cells, usual: int) -> bool:
    kinds = [kind_of(cell) for cell in filled(cells)]
    is_lone = len(kinds) == 1 and bool(cells[0]) and kinds[0] not in VALUES
    return len(kinds) < usual and (is_lone or set(kinds) == {"caption"})


def _footer(frame: pd.DataFrame, usual: int) -> tuple[list[Cells], list[Text]]:
    """Each of its rows starts with a label that the column has nowhere else."""
    tail = [list(map(trimmed, values)) for values in frame.iloc[2:].tail(MOST_FOOTER_ROWS).to_numpy().tolist()]
    is_titled = [bool(_SUMMARY.fullmatch(folded(_label(cells)))) for cells in tail]
    footer: list[Cells] = []
    for row in range(-1, -len(tail) - 1, -1):
        cells, label = tail[row], _label(tail[row])
        column = frame.iloc[:, cells.index(label)]
        if not label or (column == column.iloc[row]).sum() > 1:
            break
        if is_titled[row]:
            first = row
            while first > -len(tail) and is_titled[first - 1]:
                first -= 1
            if not _is_summary(frame.iloc[:first], cells):
                kept = msg("Kept the last row, {label}, as data: its cells do not sum up the rows above it.")
                return footer, [kept.given(label=quoted(label))]
        elif not _is_remark(cells, usual):
            break
        footer.insert(0, cells)
    return footer, []


def without_footer(raw: Raw, usual: int) -> Raw:
    """`usual` is how many cells a row of data fills."""
    footer, notes = _footer(raw.frame, usual)
    skipped = plural(
        "Skipped {count} line below the table: {rows}.",
        "Skipped {count} lines below the table: {rows}.",
        len(footer),
        rows=quoted_rows(footer),
    )
    frame = raw.frame.iloc[: len(raw.frame) - len(footer)]
    return replace(raw, frame=frame, notes=(*raw.notes, *notes, *[skipped] * bool(footer)))
