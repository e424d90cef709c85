"""Dates in their usual spellings."""

import re
from contextlib import suppress
from dataclasses import dataclass

import pandas as pd
import pyarrow as pa

from treeviz.files.strings import as_arrow

_MONTH = r"(?i:jan|feb|ma[ry]|apr|ju[nl]|aug|sep|oct|nov|dec)(?i:uary|ruary|ch|il|[ey]|ust|t|tember|ober|ember)?"
_DAY = (
    r"\d{4}[-/.年] ?\d{1,2}[-/.月] ?\d{1,2}[日号]?|\d{4}[-/年]\d{1,2}月?|\d{1,2}/\d{4}"
    r"|\d{1,2}[-/.]\d{1,2}[-/.]\d{4}|\d{1,2}/\d{1,2}/\d\d|\d\d[-.]\d\d[-.]\d\d"
    rf"|(?:\d{{1,2}}(?:st|nd|rd|th|\.)?[- /]?)?{_MONTH}\.?,?[- /]?(?:\d{{1,2}}(?:st|nd|rd|th)?,? )?\d{{4}}"
    rf"|(?:\d{{1,2}}[- ])?{_MONTH}-\d\d|\d{{1,2}} {_MONTH} \d\d|\d{{4}}-{_MONTH}-\d{{1,2}}"
)
_TIME = r"(?:[上下]午 ?)?\d{1,2}:\d\d(?::\d\d(?:\.\d+)?)?(?: ?[AaPp][Mm])?"
_WEEKDAY, _ZONE = r"(?:(?:Mon|Tue|Wed|Thu|Fri|Sat|Sun)[a-z]*,? )?", r"(?: ?(?:Z|UTC|[-+]\d\d:?\d\d))?"
_SHAPE = re.compile(rf"^{_WEEKDAY}({_DAY})(?:(?:,? +|T|日|号)({_TIME}){_ZONE})?$")
_DIGIT = "[0-9０-９]"  # pandas' two regex engines disagree on what \d is
_READABLE = _SHAPE.pattern.replace(r"\d", _DIGIT)
# Named, because pandas' own guess swaps day and month from cell to cell, even in 2024-01-02, and is far slower.
_CERTAIN = ("%Y-%m-%d", "%Y-%m", "%m-%Y", "%Y-%b-%d", "%d-%b-%Y", "%b-%d-%Y", "%d-%b-%y", "%d%b%Y", "%b-%Y", "%b-%y")
_BY_ORDER = {True: ("%d-%m-%Y", "%d-%m-%y"), False: ("%m-%d-%Y", "%m-%d-%y")}
_SERIAL = "[2-5][0-9]{4}"  # a spreadsheet's count of days, from 1954 to 2064
COMPACT = re.compile(f"(?:19|20)[0-9][0-9][01][0-9][0-3][0-9]|{_SERIAL}")  # dates that pass for numbers
_ISO = "[12][0-9]{3}-[0-9]{2}-[0-9]{2}(?:[ T](?:[01][0-9]|2[0-3]):[0-5][0-9](?::[0-5][0-9])?)?"
_TELLING = re.compile(r"(\d\d?)[-/.](\d\d?)[-/.]\d{4}")


@dataclass(frozen=True)
class Dates:
    values: pd.Series  # NaT for a cell that is missing, or is no date
    day_first: bool
    is_order_assumed: bool
    example: tuple[str, pd.Timestamp] | None  # a cell whose year has two digits, and how it was read


def looks_like_date(cell: str) -> bool:
    return bool(_SHAPE.match(cell))


def guess_day_first(cells: list[str]) -> bool | None:
    """From any date in which one of the two numbers cannot be a month."""
    pairs = (map(int, match.groups()) for match in map(_TELLING.match, cells) if match)
    return next((first > 12 for first, second in pairs if (first > 12) != (second > 12)), None)


def _spelled_out(cells: pd.Series) -> pd.Series:
    """With the compact dates as ISO ones, and without what is no date."""
    serials = pd.to_datetime(pd.to_numeric(cells[cells.str.fullmatch(_SERIAL)]), unit="D", origin="1899-12-30")
    cells = cells.str.replace("^([0-9]{4})([0-9]{2})([0-9]{2})$", r"\1-\2-\3", regex=True)
    return cells.where(cells.str.match(_READABLE)).fillna(serials.astype("str"))


def _days(spelled: pd.Series) -> pd.Series:
    """With hyphens between the parts, and months of three letters."""
    days = spelled.str.replace(_READABLE, r"\1", regex=True)
    days = days.str.replace("([0-9])(?:st|nd|rd|th)|([A-Za-z]{3})[A-Za-z]+", r"\1\2", regex=True)
    return days.str.replace(r"[-/.,年月日号 ]+", "-", regex=True).str.rstrip("-")


def _times(spelled: pd.Series) -> pd.Series:
    """As on the clock: any zone is dropped."""
    times = spelled.str.replace(_READABLE, r"\2", regex=True).replace("", "0:00")
    times = times.str.replace("上午 ?(.*)", r"\1 AM", regex=True).str.replace("下午 ?(.*)", r"\1 PM", regex=True)
    return pd.to_datetime("2000-01-01 " + times, format="mixed", errors="coerce") - pd.Timestamp("2000-01-01")


def _parse(days: pd.Series, formats: tuple[str, ...]) -> pd.Series:
    values = pd.Series(pd.NaT, index=days.index, dtype="datetime64[us]")
    for spelling in formats:
        if (left := values.isna() & days.notna()).any():
            values[left] = pd.to_datetime(days[left], format=spelling, errors="coerce")
    return values


def _in_best_order(days: pd.Series, day_first: bool) -> tuple[pd.Series, bool, bool]:
    """In the order that reads most cells: the values, whether the day comes first, and whether that is assumed."""
    usual, other, year_first = (
        _parse(days, each) for each in (_BY_ORDER[day_first], _BY_ORDER[not day_first], ("%y-%m-%d",))
    )
    if other.count() > usual.count():
        usual, other, day_first = other, usual, not day_first
    # 24/01/15 may start with its year. The dates of one table usually lie close together, so that decides a tie.
    if (year_first.count(), usual.max() - usual.min()) > (usual.count(), 3 * (year_first.max() - year_first.min())):
        return year_first, day_first, False
    return usual, day_first, usual.count() == other.count() and not usual.equals(other)


def read_dates(cells: pd.Series, day_first: bool = True, is_chosen: bool = False) -> Dates:
    """In the given order of day and month or, unless the user chose it, in another if that reads more cells."""
    if cells.dropna().str.fullmatch(_ISO).all():  # as programs write them, often with a different time in each row
        with suppress(pa.ArrowInvalid):
            moments = as_arrow(cells).cast(pa.timestamp("us")).to_numpy()
            return Dates(pd.Series(moments, index=cells.index), day_first, False, None)
    codes, uniques = pd.factorize(cells)
    spelled = _spelled_out(pd.Series(uniques, dtype="str"))
    days = _days(spelled)
    certain = _parse(days, _CERTAIN)
    if is_chosen:
        others, is_assumed = _parse(days[certain.isna()], _BY_ORDER[day_first]), False
    else:
        others, day_first, is_assumed = _in_best_order(days[certain.isna()], day_first)
    values = certain.fillna(others) + _times(spelled)
    brief = values[~days.str.contains(_DIGIT * 4)].dropna()
    example = (spelled[brief.index[0]], brief.iloc[0]) if len(brief) else None
    return Dates(
        pd.Series(values.array.take(codes, allow_fill=True), index=cells.index), day_first, is_assumed, example
    )
