"""Reading each column as numbers, dates, times or categories."""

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

_PLAIN_NUMBER = re.compile(r"-?(?:0|[1-9][0-9]{0,14})(?:\.0|\.[0-9]*[1-9])?")  # unlike a code such as 007 or 1.10
_EXACT_DIGITS = 15  # a longer whole number is a code, which a float would change
_READ_THROUGH_TEXT = ("date", "datetime", "period", "decimal")  # objects that were never text to their owner
_MAY_BE_VALUE = re.compile(rf"\d|^{INFINITE}$")
_DATE_NAME = re.compile(r"(?i:(?:^|[^a-z])(?:date|when)(?:$|[^a-z]))|[a-z]Date|日期")


def _first_known(cells: pd.Series, markers: tuple[str, ...]) -> list[str]:
    """The sample that shows the type. Only if the top of the column is mostly missing is all of it tidied."""
    texts = as_arrow(cells)
    known = tidied(texts[: 10 * SAMPLE], markers)[0].drop_null()
    if len(known) < SAMPLE:
        known = tidied(texts, markers)[0].drop_null()
    return known[:SAMPLE].to_pylist()


def _are_codes(cells: pd.Series, is_typed: bool) -> bool:
    """Tell digits that would lose something as numbers: the zero of 01067, or the end of a very long one."""
    texts = as_arrow(cells)
    lengths = pc.binary_length(texts)
    shortest = 2 if is_typed else 3  # a file writes days and months as 01, but a DataFrame would hold those as numbers
    is_padded = pc.and_(pc.starts_with(texts, "0"), pc.greater_equal(lengths, shortest))
    return bool(
        pc.any(pc.ascii_is_decimal(texts.filter(pc.or_(is_padded, pc.greater(lengths, _EXACT_DIGITS))))).as_py()
    )


def _guess_type(name: str, cells: pd.Series, markers: tuple[str, ...], is_typed: bool) -> str | None:
    """Say which of "number", "date" and "time" to try, if most of the first cells hold a digit."""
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
    about, factor = style.declared(name), Factor.of(cells)
    levels, markers = tidied(factor.levels, style.markers(name))
    factor = factor.recoded(levels)
    declared = tuple(label for label in about.categories if label not in (style.reading.gaps or ()))
    may_be_numbers = is_chosen and not (style.raw.is_typed or about.is_text)
    if may_be_numbers and all(map(_PLAIN_NUMBER.fullmatch, (*declared, *factor.levels.to_pylist()))):
        texts = factor.cells, pd.Series(declared, dtype="str")
        values, labels = (whole_if_possible(read_numbers(each, ".").values) for each in texts)
        return Parsed(values, CellFormat(markers=markers), declared=tuple(labels.tolist()))
    merge = style.reading.merge_spellings
    factor, merged, notes = merge_spellings(name, factor, bool(merge) if about.is_exact else merge)
    cell_format = CellFormat(markers=markers, spellings=tuple(merged.items()))
    return Parsed(factor.cells, cell_format, notes, declared=declared, factor=factor)


def _as_programs_write(cells: pd.Series, style: Style) -> pd.Series | None:
    """Read numbers the quick way, if there is nothing to tidy and nothing to doubt."""
    values = None if style.reading.gaps is not None or style.decimal == "," else plain_numbers(cells)
    if values is None or values.hasnans:
        return None
    # If every cell has three decimals, only semicolons speak for reading them as thousands.
    if is_surely_decimal(cells, ".") or (style.raw.separator != ";" and cells.str.contains(".", regex=False).all()):
        return whole_if_possible(values)
    return None


def _from_text(name: str, cells: pd.Series, style: Style, chosen: str | None, usual: CellFormat | None) -> Parsed:
    markers = (*style.markers(name), *NUMERIC_MISSING_MARKERS)
    kind = chosen or _guess_type(name, cells, markers, style.raw.is_typed)
    if kind is None or kind == "category":
        return _as_labels(name, cells, style, bool(chosen))
    if kind == "number" and usual is None and (values := _as_programs_write(cells, style)) is not None:
        return Parsed(values)
    texts, met = tidied(as_arrow(cells), markers)
    known = as_series(texts, cells.index)
    parsed = READERS[kind](name, known, style, usual)
    parsed = replace(parsed, cell_format=replace(parsed.cell_format, markers=met))
    if parsed.values.count() + texts.null_count == len(texts):
        return parsed
    odd = known[parsed.values.isna()].dropna()
    if kind == "number" and (usual or parsed.values.count()):
        parsed = odd_cells.with_open_ends(name, parsed, odd, dict(usual.open_ends) if usual else None)
        odd = known[parsed.values.isna()].dropna()
    if odd.empty:
        return parsed
    if chosen:
        return odd_cells.as_missing(name, parsed, odd)
    return odd_cells.as_labels(name, kind, parsed, odd, _as_labels(name, cells, style, False))


def _fit_for(kind: str | None, column: pd.Series) -> pd.Series:
    """Convert a column that has another type than the one chosen, through its text where there is no other way."""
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
    name: str, column: pd.Series, style: Style, kind: str | None, usual: CellFormat | None = None
) -> Parsed:
    """`kind` is one of the TYPES, or None to guess. `usual` is the format of the training table's column."""
    is_verbatim = style.raw.is_verbatim and pd.api.types.infer_dtype(column) not in _READ_THROUGH_TEXT
    column = plain(column)
    if is_verbatim and column.dtype.kind == "O":
        return Parsed(column, CellFormat(is_verbatim=True))
    column = _fit_for(kind, column)
    if column.dtype.kind == "O":
        parsed = _from_text(name, column, style, kind, usual)
    else:
        parsed = of_typed_dates(column, usual) if is_date(column) else Parsed(column)
    values, cell_format = parsed.values, replace(parsed.cell_format, gaps=style.reading.gaps)
    if is_number(values) and style.reading.gaps:
        values = values.mask(values.isin(cell_format.numeric_gaps))
    if is_number(values) and len(infinite := np.flatnonzero(np.isinf(as_floats(values)))):
        fault = msg("Row {row} of {column} holds an infinite value. Replace it, or leave the cell empty.")
        raise TreevizError(fault.given(row=int(infinite[0]) + 1, column=quoted(name)))
    return replace(parsed, values=values, cell_format=cell_format)


def read_columns(style: Style, roles: Roles) -> Columns:
    kinds = {name: read_as(kind) for name, kind in roles.types.items()}
    return {name: read_column(name, cells, style, kinds.get(name)) for name, cells in style.raw.frame.items()}


def filled_columns(columns: Columns) -> tuple[pd.DataFrame, list[Text]]:
    arrays = {name: column.values.array for name, column in columns.items()}
    empty = [name for name, array in arrays.items() if array.isna().all()]
    if emptied := [name for name in empty if columns[name].stray]:
        raise TreevizError(
            msg("No cell of {column} fits the type that was chosen for it. Choose another.", column=quoted(emptied[0]))
        )
    frame = pd.DataFrame({name: array for name, array in arrays.items() if name not in empty}, copy=False)
    return frame, [msg("Left out empty columns: {columns}.", columns=listed(map(quoted, empty)))] if empty else []
