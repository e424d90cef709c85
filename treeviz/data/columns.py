"""Reading each column as numbers, dates or categories."""

import re
from dataclasses import dataclass, field, replace

import numpy as np
import pandas as pd

from treeviz.arrays import Floats
from treeviz.data.factor import Factor
from treeviz.data.feature import EPOCH, CellFormat, Label
from treeviz.data.roles import Roles, read_as
from treeviz.data.spellings import merge_spellings
from treeviz.errors import TreevizError
from treeviz.files.dates import COMPACT, guess_day_first, looks_like_date, read_dates
from treeviz.files.numerals import INFINITE, guess_decimal, plain_numbers, read_numbers
from treeviz.files.raw import Declared, Raw
from treeviz.files.reading import Reading
from treeviz.files.strings import as_arrow, as_series, tidied
from treeviz.files.text import NUMERIC_MISSING_MARKERS
from treeviz.messages import Text, listed, msg, plural, quoted, sentences

_MOST_STRAYS = 20  # with more kinds of odd cell, a column was never meant as numbers
_FEW_VALUES = 10  # numbers that may well be a scale of categories, such as 1, 2, 3+
_SAMPLE = 200  # cells that show what a column may be, before all of it is tried
_PLAIN_NUMBER = re.compile(r"-?(?:0|[1-9][0-9]{0,14})(?:\.0|\.[0-9]*[1-9])?")  # unlike a code such as 007 or 1.10
_EXACT_DIGITS = 15  # a longer whole number is a code, which a float would change
_READ_THROUGH_TEXT = ("date", "datetime", "period", "decimal")  # objects that were never text to their owner
_MAY_BE_VALUE = re.compile(rf"\d|^{INFINITE}$")
_ZERO_PADDED = re.compile("0[0-9]+")
_DATE_NAME = re.compile(r"(?i:(?:^|[^a-z])(?:date|when)(?:$|[^a-z]))|[a-z]Date|日期")


@dataclass(frozen=True, eq=False)
class Style:
    """How a whole table writes its cells."""

    raw: Raw
    reading: Reading
    decimal: str | None  # None if neither the user nor any cell tells
    day_first: bool | None

    def declared(self, name: str) -> Declared:
        return self.raw.declared.get(name) or Declared(name)

    def markers(self, name: str) -> tuple[str, ...]:
        """Of a missing value, in a column of any type."""
        return self.declared(name).markers if self.reading.gaps is None else self.reading.gaps


@dataclass(frozen=True, eq=False)
class Parsed:
    """One column, and what was decided in reading it."""

    values: pd.Series
    cell_format: CellFormat = field(default_factory=CellFormat)
    notes: tuple[Text, ...] = ()
    markers: tuple[str, ...] = ()  # that were taken for missing values
    stray: str | None = None  # a cell that is not a number or a date, as the others are
    declared: tuple[Label, ...] = ()  # the categories, if the file lists them
    factor: Factor | None = None  # of the values, if they are text


Columns = dict[str, Parsed]


def is_number(column: pd.Series) -> bool:
    return column.dtype.kind in "iuf"


def is_date(column: pd.Series) -> bool:
    return column.dtype.kind == "M"


def as_floats(column: pd.Series) -> Floats:
    if is_date(column):
        column = (column - EPOCH).dt.total_seconds()
    return column.to_numpy(dtype=np.float64)


def _whole_if_possible(values: pd.Series) -> pd.Series:
    numbers = values.to_numpy()
    return values.astype("int64") if (numbers.round() == numbers).all() and (abs(numbers) < 2**53).all() else values


def plain(column: pd.Series) -> pd.Series:
    """As numbers, dates without a zone, booleans or text."""
    if column.dtype == "str" or (isinstance(column.dtype, np.dtype) and column.dtype.kind in "iufb"):
        return column
    if column.dtype == "category" and column.cat.categories.dtype == "str":  # without a Python string for each cell
        texts = column.cat.categories.array.take(column.cat.codes.to_numpy(), allow_fill=True)
        return pd.Series(texts, column.index, name=column.name)
    if column.dtype == "category" or isinstance(column.dtype, pd.SparseDtype):
        column = column.astype(object)
    if column.dtype == object:
        try:
            column = column.convert_dtypes()
        except UnicodeError:
            fault = msg("The column {column} holds broken text. Decode it again.", column=quoted(column.name))
            raise TreevizError(fault) from None
    if is_date(column):
        return pd.to_datetime(column).dt.tz_localize(None)
    if column.dtype.kind == "m":
        return column.dt.total_seconds()
    if is_number(column):
        return _whole_if_possible(column.astype("float64"))
    return column if column.dtype.kind == "b" else column.astype("str")


def style_of(raw: Raw, reading: Reading) -> Style:
    texts = [column.to_numpy() for _, column in raw.frame.head(_SAMPLE).items() if column.dtype.kind == "O"]
    cells = [cell.strip() for row in zip(*texts, strict=True) for cell in row if isinstance(cell, str)]
    # Between commas, or in a workbook, no column's decimal mark speaks for another's.
    decimal = reading.decimal or (None if raw.separator in ("", ",") else guess_decimal(cells))
    return Style(raw, reading, decimal, guess_day_first(cells) if reading.day_first is None else reading.day_first)


def _first_known(cells: pd.Series, markers: tuple[str, ...]) -> list[str]:
    """The sample that shows the type. Only if the top of the column is mostly missing is all of it tidied."""
    texts = as_arrow(cells)
    known = tidied(texts[: 10 * _SAMPLE], markers)[0].drop_null()
    if len(known) < _SAMPLE:
        known = tidied(texts, markers)[0].drop_null()
    return known[:_SAMPLE].to_pylist()


def _are_long_codes(cells: pd.Series, markers: tuple[str, ...]) -> bool:
    known = as_series(tidied(as_arrow(cells), markers)[0].drop_null())
    return known.str.len().min() > _EXACT_DIGITS and known.str.isdigit().all()


def _guess_type(name: str, cells: pd.Series, markers: tuple[str, ...], is_typed: bool) -> str | None:
    """Which of "number" and "date" to try, if most of the first cells hold a digit."""
    sample = _first_known(cells, markers)
    if sum(1 for cell in sample if _MAY_BE_VALUE.search(cell)) <= len(sample) / 2:
        return None
    is_padded = is_typed and any(map(_ZERO_PADDED.fullmatch, sample))  # someone kept "007" as text
    if is_padded or (min(map(len, sample)) > _EXACT_DIGITS and _are_long_codes(cells, markers)):
        return None
    is_compact = _DATE_NAME.search(name) and all(map(COMPACT.fullmatch, sample))
    return "date" if is_compact or sum(map(looks_like_date, sample)) > len(sample) / 2 else "number"


def _as_numbers(name: str, cells: pd.Series, style: Style, usual: CellFormat | None) -> Parsed:
    # Where the table itself leaves it open, commas between semicolons are decimal.
    has_comma = style.raw.separator == ";" and cells.head(_SAMPLE).str.contains(",").any()
    usual = usual or CellFormat("," if has_comma else ".")
    read = read_numbers(cells, style.decimal or usual.decimal, style.reading.decimal is not None)
    column, unit, notes = quoted(name), read.unit, []
    if read.example:
        text, value = read.example[0], f"{read.example[1]:.15g}"
        notes.append(
            msg(
                "Read {column} as numbers in {unit}, so that {text} is {value}.",
                column=column,
                unit=unit,
                text=text,
                value=value,
            )
            if unit
            else msg("Read {column} as numbers so that {text} is {value}.", column=column, text=text, value=value)
        )
    elif unit:
        notes.append(msg("Read {column} as numbers in {unit}.", column=column, unit=unit))
    return Parsed(_whole_if_possible(read.values), CellFormat(read.decimal, unit), tuple(notes))


def _as_dates(name: str, cells: pd.Series, style: Style, usual: CellFormat | None) -> Parsed:
    day_first = (usual or style.declared(name)).day_first if style.day_first is None else style.day_first
    read = read_dates(cells, day_first, style.reading.day_first is not None)
    said = [msg("Read {column} as dates.", column=quoted(name))]
    if read.is_order_assumed:
        said.append(
            msg("Day and month cannot be told apart, so the day is assumed to come first.")
            if read.day_first
            else msg("Day and month cannot be told apart, so the month is assumed to come first.")
        )
    if read.example:
        text, moment = read.example
        said.append(msg("The years have two digits, and {text} is taken as {date}.", text=text, date=moment.date()))
    return Parsed(read.values, CellFormat(day_first=read.day_first), (sentences(*said),))


def _lost_note(name: str, kind: str, lost: pd.Series) -> Text:
    column, cells = quoted(name), listed(map(quoted, lost.unique()[:3]))
    if kind == "date":
        return plural(
            "In {column}, took {count} cell with no date as missing: {cells}.",
            "In {column}, took {count} cells with no date as missing: {cells}.",
            len(lost),
            column=column,
            cells=cells,
        )
    return plural(
        "In {column}, took {count} cell with no number as missing: {cells}.",
        "In {column}, took {count} cells with no number as missing: {cells}.",
        len(lost),
        column=column,
        cells=cells,
    )


def _stray_note(name: str, kind: str, lost: pd.Series) -> Text:
    column, text, row = quoted(name), quoted(lost.iloc[0]), int(lost.index[0]) + 1
    if kind == "date":
        return msg(
            "Read {column} as categories, because {text} in row {row} is not a date. Correct it, or set the type to "
            "date to take such cells as missing.",
            column=column,
            text=text,
            row=row,
        )
    return msg(
        "Read {column} as categories, because {text} in row {row} is not a number. Correct it, or set the type to "
        "number to take such cells as missing.",
        column=column,
        text=text,
        row=row,
    )


def _as_labels(name: str, cells: pd.Series, style: Style, is_chosen: bool) -> Parsed:
    about, factor = style.declared(name), Factor.of(cells)
    levels, markers = tidied(factor.levels, style.markers(name))
    factor = factor.recoded(levels)
    declared = tuple(label for label in about.categories if label not in (style.reading.gaps or ()))
    may_be_numbers = is_chosen and not (style.raw.is_typed or about.is_text)
    if may_be_numbers and all(map(_PLAIN_NUMBER.fullmatch, (*declared, *factor.levels.to_pylist()))):
        texts = factor.cells, pd.Series(declared, dtype="str")
        values, labels = (_whole_if_possible(read_numbers(each, ".").values) for each in texts)
        return Parsed(values, markers=markers, declared=tuple(labels.tolist()))
    merge = style.reading.merge_spellings
    factor, merged, notes = merge_spellings(name, factor, bool(merge) if about.is_exact else merge)
    cell_format = CellFormat(spellings=tuple(merged.items()))
    return Parsed(factor.cells, cell_format, notes, markers, declared=declared, factor=factor)


def _are_gaps(lost: pd.Series, values: pd.Series) -> bool:
    """Whether the odd cells among numbers or dates stand for missing ones, as "unknown" does and "3+" may not."""
    is_varied, count = values.nunique() > _FEW_VALUES, values.count()
    if lost.str.contains(r"\d").any():
        return is_varied and len(lost) <= max(1, count / 20)
    return is_varied or (len(lost) <= max(1, count / 10) and count > 2)


def _from_text(name: str, cells: pd.Series, style: Style, chosen: str | None, usual: CellFormat | None) -> Parsed:
    """Cells that do not fit the type are taken as missing. A guessed type gives way to categories if they are many."""
    general = style.markers(name)
    markers = (*general, *NUMERIC_MISSING_MARKERS * (style.reading.gaps is None), *(usual.strays if usual else ()))
    kind = chosen or _guess_type(name, cells, markers, style.raw.is_typed)
    if kind is None or kind == "category":
        return _as_labels(name, cells, style, bool(chosen))
    is_conventional = usual is None and style.reading.gaps is None and style.decimal != ","
    if kind == "number" and is_conventional and (values := plain_numbers(cells)) is not None and not values.hasnans:
        return Parsed(_whole_if_possible(values))  # so there was nothing to tidy
    texts, met = tidied(as_arrow(cells), markers)
    known = as_series(texts, cells.index)
    parsed = (_as_dates if kind == "date" else _as_numbers)(name, known, style, usual)
    parsed = replace(parsed, markers=tuple(sorted(met, key=lambda marker: marker not in general)))
    if parsed.values.count() + texts.null_count == len(texts):
        return parsed
    lost = known[parsed.values.isna()].dropna()
    are_few = len(lost) < parsed.values.count() and lost.nunique() <= _MOST_STRAYS
    if chosen or (are_few and _are_gaps(lost, parsed.values)):
        cell_format = replace(parsed.cell_format, strays=tuple(lost.unique()[:_MOST_STRAYS]))
        notes = *parsed.notes, _lost_note(name, kind, lost)
        return replace(parsed, cell_format=cell_format, notes=notes, stray=lost.iloc[0])
    labels = replace(_as_labels(name, cells, style, False), cell_format=parsed.cell_format)
    return (
        replace(labels, notes=(_stray_note(name, kind, lost), *labels.notes), stray=lost.iloc[0]) if are_few else labels
    )


def read_column(
    name: str, column: pd.Series, style: Style, kind: str | None, usual: CellFormat | None = None
) -> Parsed:
    """`kind` is "number", "date" or "category", or None to guess. `usual` is the format to try first."""
    is_verbatim = style.raw.is_verbatim and pd.api.types.infer_dtype(column) not in _READ_THROUGH_TEXT
    column = plain(column)
    if is_verbatim and column.dtype.kind == "O":
        return Parsed(column, CellFormat(is_verbatim=True))
    if kind == "date" and column.dtype.kind not in "OM":
        column = column.astype("str").str.removesuffix(".0")
    elif kind == "number" and not is_number(column):
        column = column.astype("float64" if column.dtype.kind == "b" else "str")
    parsed = _from_text(name, column, style, kind, usual) if column.dtype.kind == "O" else Parsed(column)
    values, cell_format = parsed.values, replace(parsed.cell_format, gaps=style.reading.gaps)
    if is_number(values) and style.reading.gaps:
        values = values.mask(values.isin(cell_format.numeric_gaps))
    if is_number(values) and np.isinf(as_floats(values)).any():
        raise TreevizError(
            msg(
                "The column {column} holds an infinite value. Replace it, or leave the cell empty.", column=quoted(name)
            )
        )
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
