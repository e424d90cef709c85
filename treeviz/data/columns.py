"""Reading each column as numbers, dates or categories."""

import re
from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from treeviz.arrays import Floats
from treeviz.data.feature import EPOCH, CellFormat
from treeviz.errors import TreevizError
from treeviz.files.dates import SERIAL, guess_day_first, looks_like_date, read_dates
from treeviz.files.numerals import are_codes, guess_decimal, read_numbers
from treeviz.files.raw import Raw
from treeviz.files.reading import Reading
from treeviz.files.text import GAP_MARKERS, NUMERIC_GAP_MARKERS, PADDING, merge_spellings, without_gaps
from treeviz.lazy import cached_property
from treeviz.wording import counted, listed, quoted

_MOST_STRAYS = 20  # with more kinds of odd cell, a column was never meant as numbers
_SAMPLE = 200  # cells that show what a column may be, before all of it is tried
_PLAIN_NUMBER = r"-?(?:0|[1-9]\d{0,14})(?:\.0|\.\d*[1-9])?"  # unlike a code such as 007 or 1.10
_DATE_NAME = re.compile(r"(?i:(?:^|[^a-z])(?:date|when)(?:$|[^a-z]))|[a-z]Date|日期")


def is_number(column: pd.Series) -> bool:
    return column.dtype.kind in "iuf"


def is_date(column: pd.Series) -> bool:
    return column.dtype.kind == "M"


def as_floats(column: pd.Series) -> Floats:
    if is_date(column):
        column = (column - EPOCH).dt.total_seconds()
    return column.to_numpy(dtype=np.float64)


def _whole_if_possible(values: pd.Series) -> pd.Series:
    return values.astype("int64") if ((values.round() == values) & (values.abs() < 2**53)).all() else values


@dataclass
class ColumnReader:
    """Reads the columns of one table, and keeps notes of what it decides."""

    raw: Raw
    reading: Reading
    notes: list[str] = field(default_factory=list)
    markers: dict[str, None] = field(default_factory=dict)  # the gap markers met, in order
    cell_formats: dict[str, CellFormat] = field(default_factory=dict)  # of each column: as read, or to try first
    strays: dict[str, str] = field(default_factory=dict)  # a cell that kept each column from being numbers or dates

    @cached_property
    def _first_cells(self) -> list[str]:
        cells = self.raw.frame.head(_SAMPLE).to_numpy(dtype=object).ravel().tolist()
        return [cell.strip() for cell in cells if isinstance(cell, str)]

    @cached_property
    def _decimal(self) -> str | None:
        return self.reading.decimal or guess_decimal(self._first_cells, self.raw.separator)

    @cached_property
    def _day_first(self) -> bool | None:
        return guess_day_first(self._first_cells) if self.reading.day_first is None else self.reading.day_first

    def read(self, name: str, column: pd.Series, kind: str | None = None) -> pd.Series:
        """`kind` is "number", "date" or "category", or None to guess."""
        column = self.plain(column)
        if column.dtype.kind == "O":
            column = self._from_text(name, column, kind)
        elif kind == "date" and not is_date(column):
            column = self._from_text(name, column.astype("str").str.removesuffix(".0"), kind)
        elif kind == "number" and not is_number(column):
            column = self._from_text(name, column.astype("str"), kind) if is_date(column) else column.astype("float64")
        if is_number(column) and self.reading.gaps:
            column = column.mask(column.isin(pd.to_numeric(pd.Series(self.reading.gaps), errors="coerce")))
        if is_number(column) and np.isinf(as_floats(column)).any():
            raise TreevizError(
                f"The column {quoted(name)} holds an infinite value. Replace it, or leave the cell empty."
            )
        return column

    @staticmethod
    def plain(column: pd.Series) -> pd.Series:
        """As numbers, dates without a zone, booleans or text."""
        if isinstance(column.dtype, np.dtype) and column.dtype.kind in "iufb":
            return column
        if column.dtype == "category" or isinstance(column.dtype, pd.SparseDtype):
            column = column.astype(object)
        if column.dtype == object:
            try:
                column = column.convert_dtypes()
            except UnicodeError:
                raise TreevizError(f"The column {quoted(column.name)} holds broken text. Decode it again.") from None
        if is_date(column):
            column = pd.to_datetime(column)
            return column.dt.tz_localize(None)
        if column.dtype.kind == "m":
            return column.dt.total_seconds()
        if is_number(column):
            return _whole_if_possible(column.astype("float64"))
        return column if column.dtype.kind == "b" else column.astype("str")

    def _without_gaps(self, cells: pd.Series, usual: tuple[str, ...]) -> tuple[pd.Series, list[str]]:
        return without_gaps(cells, usual if self.reading.gaps is None else self.reading.gaps)

    def _from_text(self, name: str, cells: pd.Series, kind: str | None) -> pd.Series:
        cells, met = self._without_gaps(cells.str.strip(PADDING), ("?",) if self.raw.is_exact else GAP_MARKERS)
        self.markers |= dict.fromkeys(met)
        if kind != "category":
            known, met = self._without_gaps(cells, NUMERIC_GAP_MARKERS)
            ordered = self._forced(name, known, kind) if kind else self._guessed(name, known)
            if ordered is not None:
                self.markers |= dict.fromkeys(met)
                return ordered
        elif not self.raw.is_typed and cells.dropna().str.fullmatch(_PLAIN_NUMBER).all():
            return _whole_if_possible(read_numbers(cells, ".").values)
        merge = self.reading.merge_spellings
        cells, notes = merge_spellings(name, cells, bool(merge) if self.raw.is_exact else merge)
        self.notes += notes
        return cells

    def _convert(self, name: str, cells: pd.Series, kind: str) -> tuple[pd.Series, str]:
        """The values, and a note if there is anything to say."""
        # Where the table itself leaves it open, commas between semicolons are decimal.
        has_comma = self.raw.separator == ";" and cells.head(_SAMPLE).str.contains(",").any()
        usual = self.cell_formats.get(name, CellFormat("," if has_comma else "."))
        if kind == "number":
            numbers = read_numbers(cells, self._decimal or usual.decimal, self.reading.decimal is not None)
            self.cell_formats[name] = CellFormat(numbers.decimal, numbers.unit)
            return _whole_if_possible(
                numbers.values
            ), numbers.remark and f"Read {quoted(name)} as numbers {numbers.remark}."
        day_first = usual.day_first if self._day_first is None else self._day_first
        dates = read_dates(cells, day_first, self.reading.day_first is not None)
        self.cell_formats[name] = CellFormat(day_first=dates.day_first)
        return dates.values, f"Read {quoted(name)} as dates.{dates.remark}"

    def _forced(self, name: str, cells: pd.Series, kind: str) -> pd.Series:
        values, note = self._convert(name, cells, kind)
        self.notes += filter(None, [note])
        if len(lost := cells[values.isna()].dropna()):
            self.strays[name] = lost.iloc[0]
            examples = listed(map(quoted, lost.unique()[:3]))
            self.notes.append(
                f"In {quoted(name)}, took {counted(len(lost), 'cell')} with no {kind} as gaps: {examples}."
            )
        return values

    def _guessed(self, name: str, cells: pd.Series) -> pd.Series | None:
        sample = cells.dropna().head(_SAMPLE)
        is_padded = self.raw.is_typed and sample.str.fullmatch("0[0-9]+").any()  # someone kept "007" as text
        if (
            sample.str.contains(r"\p{Nd}|(?i)^[-+]?(?:inf|infinity|∞)$").sum() <= len(sample) / 2
            or are_codes(cells)
            or is_padded
        ):
            return None
        is_compact = _DATE_NAME.search(name) and sample.str.fullmatch(rf"(?:19|20)\d\d[01]\d[0-3]\d|{SERIAL}").all()
        kind = "date" if is_compact or sum(map(looks_like_date, sample)) > len(sample) / 2 else "number"
        values, note = self._convert(name, cells, kind)
        lost = cells[values.isna()].dropna()
        if not len(lost):
            self.notes += filter(None, [note])
            return values
        if len(lost) < values.count() and lost.nunique() <= _MOST_STRAYS:
            self.strays[name] = lost.iloc[0]
            self.notes.append(
                f"Read {quoted(name)} as categories, because {quoted(lost.iloc[0])} in row {lost.index[0] + 1} "
                f"is not a {kind}. Correct it, or set the type to {kind} to take such cells as gaps."
            )
        return None

    def all_notes(self) -> list[str]:
        return [f"Took {listed(map(quoted, self.markers), 8)} for gaps."] * bool(self.markers) + self.notes
