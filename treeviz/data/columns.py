"""This module reads each column as numbers, dates, times or categories."""

import re
from dataclasses import replace

import numpy as np
import pandas as pd
import pyarrow.compute as pc

from treeviz.data import odd_cells
from treeviz.data.dtypes import as_floats, is_date, is_number, is_time, plain, whole_if_possible
from treeviz.data.factor import Factor
from treeviz.data.feature import CellFormat
from treeviz.data.parsed import SAMPLE, Columns, Parsed, Style
from treeviz.data.quantities import READERS, of_typed_dates
from treeviz.data.roles import Roles, read_as
from treeviz.data.spellings import merge_spellings
from treeviz.errors import TreevizError
from treeviz.files.dates import COMPACT, are_months, looks_like_date
from treeviz.files.numerals import INFINITE, is_surely_decimal, plain_numbers, read_numbers
from treeviz.files.strings import as_arrow, as_series, tidied
from treeviz.files.text import NUMERIC_MISSING_MARKERS
from treeviz.files.times import as_timedeltas, looks_like_time
from treeviz.messages import Text, listed, msg, quoted

_PLAIN_NUMBER = re.compile(r"-?(?:0|[1-9][0-9]{0,14})(?:\.0|\.[0-9]*[1-9])?")  # excludes codes such as 007 or 1.10
_EXACT_DIGITS = 15  # a longer whole number is a code, which a float would change
_READ_THROUGH_TEXT = ("date", "datetime", "period", "decimal")  # Python objects that are not labels
_MAY_BE_VALUE = re.compile(rf"\d|^{INFINITE}$")
_DATE_NAME = re.compile(r"(?i:(?:^|[^a-z])(?:date|when)(?:$|[^a-z]))|[a-z]Date|日期")


def _first_known(cells: pd.Series, markers: tuple[str, ...]) -> list[str]:
    """Return the first cells that are not missing, from which the column's type is guessed.

    The whole column is tidied only if its top is mostly missing.
    """
    texts = as_arrow(cells)
    known = tidied(texts[: 10 * SAMPLE], markers)[0].drop_null()
    if len(known) < SAMPLE:
        known = tidied(texts, markers)[0].drop_null()
    return known[:SAMPLE].to_pylist()


def _are_codes(cells: pd.Series, is_typed: bool) -> bool:
    """Return whether any cell would lose digits as a number: the zero of 01067, or the end of a very long code."""
    texts = as_arrow(cells)
    lengths = pc.binary_length(texts)
    shortest = 2 if is_typed else 3  # a file may write a day as 01; a DataFrame would hold it as a number
    is_padded = pc.and_(pc.starts_with(texts, "0"), pc.greater_equal(lengths, shortest))
    return bool(
        pc.any(pc.ascii_is_decimal(texts.filter(pc.or_(is_padded, pc.greater(lengths, _EXACT_DIGITS))))).as_py()
    )


def _guess_type(name: str, cells: pd.Series, markers: tuple[str, ...], is_typed: bool) -> str | None:
    """Return which of "number", "date" and "time" to try, or None if the column looks like categories."""
    sample = _first_known(cells, markers)
    half = len(sample) / 2
    if sum(1 for cell in sample if _MAY_BE_VALUE.search(cell)) <= half:
        return None
    if sum(map(str.isdecimal, sample)) > half and _are_codes(cells, is_typed):
        return None
    is_compact = _DATE_NAME.search(name) and all(map(COMPACT.fullmatch, sample))
    if is_compact or are_months(sample) or sum(map(looks_like_date, sample)) > half:
        return "date"
    return "time" if sum(map(looks_like_time, sample)) > half / 2 else "number"


def _as_labels(name: str, cells: pd.Series, style: Style, is_chosen: bool) -> Parsed:
    """Read a column as categories. `is_chosen` says that this type was chosen or declared, and not guessed."""
    declaration, factor = style.declared(name), Factor.from_cells(cells)
    levels, markers = tidied(factor.levels, style.markers(name))
    factor = factor.recoded(levels)
    declared = tuple(label for label in declaration.categories if label not in (style.reading.gaps or ()))
    may_be_numbers = is_chosen and not (style.raw.is_typed or declaration.is_text)
    if may_be_numbers and all(map(_PLAIN_NUMBER.fullmatch, (*declared, *factor.levels.to_pylist()))):
        texts = factor.cells, pd.Series(declared, dtype="str")
        values, labels = (whole_if_possible(read_numbers(each, ".").values) for each in texts)
        return Parsed(values, CellFormat(markers=markers), declared=tuple(labels.tolist()))
    merge = style.reading.merge_spellings
    factor, merged, notes = merge_spellings(name, factor, bool(merge) if declaration.is_exact else merge)
    cell_format = CellFormat(markers=markers, spellings=tuple(merged.items()))
    return Parsed(factor.cells, cell_format, notes, declared=declared, factor=factor)


def _read_plain_numbers(cells: pd.Series, style: Style) -> pd.Series | None:
    """Read numbers with one fast cast, or return None if any cell needs tidying or could be read in two ways."""
    values = None if style.reading.gaps is not None or style.decimal == "," else plain_numbers(cells)
    if values is None or values.hasnans:
        return None
    # A column of cells such as 1.250 holds decimals, unless a semicolon separator suggests thousands.
    if is_surely_decimal(cells, ".") or (style.raw.separator != ";" and cells.str.contains(".", regex=False).all()):
        return whole_if_possible(values)
    return None


def _from_text(
    name: str, cells: pd.Series, style: Style, chosen: str | None, training_format: CellFormat | None
) -> Parsed:
    """Read a column of text as the `chosen` type, or as a guessed one, and handle the cells that do not fit it."""
    markers = (*style.markers(name), *NUMERIC_MISSING_MARKERS)
    kind = chosen or _guess_type(name, cells, markers, style.raw.is_typed)
    if kind is None or kind == "category":
        return _as_labels(name, cells, style, bool(chosen))
    if kind == "number" and training_format is None and (values := _read_plain_numbers(cells, style)) is not None:
        return Parsed(values)
    texts, markers_found = tidied(as_arrow(cells), markers)
    known = as_series(texts, cells.index)
    parsed = READERS[kind](name, known, style, training_format)
    parsed = replace(parsed, cell_format=replace(parsed.cell_format, markers=markers_found))
    if parsed.values.count() + texts.null_count == len(texts):
        return parsed
    odd = known[parsed.values.isna()].dropna()
    if kind == "number" and (training_format or parsed.values.count()):
        parsed = odd_cells.with_open_ends(
            name, parsed, odd, dict(training_format.open_ends) if training_format else None
        )
        odd = known[parsed.values.isna()].dropna()
    if odd.empty:
        return parsed
    if chosen:
        return odd_cells.as_missing(name, parsed, odd)
    return odd_cells.as_labels(name, kind, parsed, odd, _as_labels(name, cells, style, False))


def _convert_to(kind: str | None, column: pd.Series) -> pd.Series:
    """Convert a typed column to the chosen type, or to text if there is no direct conversion."""
    if kind == "number" and is_time(column):
        return column.dt.total_seconds()
    if kind == "number" and column.dtype.kind == "b":
        return column.astype("float64")
    if kind == "time" and is_number(column):
        return as_timedeltas(column.astype("float64"))
    has_type = {"number": is_number, "date": is_date, "time": is_time}.get(kind or "")
    if has_type is None or has_type(column) or column.dtype.kind == "O":
        return column
    return column.astype("str").str.removesuffix(".0")


def read_column(
    name: str, column: pd.Series, style: Style, kind: str | None, training_format: CellFormat | None = None
) -> Parsed:
    """Read one column's cells as values.

    `kind` is one of `roles.TYPES`, or None to guess. In a table to predict, `training_format` is the format that the
    column had in the training table.
    """
    is_verbatim = style.raw.is_verbatim and pd.api.types.infer_dtype(column) not in _READ_THROUGH_TEXT
    column = plain(column)
    if is_verbatim and column.dtype.kind == "O":
        return Parsed(column, CellFormat(is_verbatim=True))
    column = _convert_to(kind, column)
    if column.dtype.kind == "O":
        parsed = _from_text(name, column, style, kind, training_format)
    else:
        parsed = of_typed_dates(column, training_format) if is_date(column) else Parsed(column)
    values, cell_format = parsed.values, replace(parsed.cell_format, gaps=style.reading.gaps)
    if is_number(values) and style.reading.gaps:
        values = values.mask(values.isin(cell_format.numeric_missing_markers))
    if is_number(values) and len(infinite := np.flatnonzero(np.isinf(as_floats(values)))):
        fault = msg("Row {row} of {column} holds an infinite value. Replace it, or leave the cell empty.")
        raise TreevizError(fault.given(row=int(infinite[0]) + 1, column=quoted(name)))
    return replace(parsed, values=values, cell_format=cell_format)


def read_columns(style: Style, roles: Roles) -> Columns:
    kinds = {name: read_as(kind) for name, kind in roles.types.items()}
    return {name: read_column(name, cells, style, kinds.get(name)) for name, cells in style.raw.frame.items()}


def filled_columns(columns: Columns) -> tuple[pd.DataFrame, list[Text]]:
    """Return a frame of the columns that have any value, and a note that names the others."""
    arrays = {name: column.values.array for name, column in columns.items()}
    empty = [name for name, array in arrays.items() if array.isna().all()]
    if emptied := [name for name in empty if columns[name].stray]:
        raise TreevizError(
            msg("No cell of {column} fits the type that was chosen for it. Choose another.", column=quoted(emptied[0]))
        )
    frame = pd.DataFrame({name: array for name, array in arrays.items() if name not in empty}, copy=False)
    return frame, [msg("Left out empty columns: {columns}.", columns=listed(map(quoted, empty)))] if empty else []
