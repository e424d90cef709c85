"""Dates in their usual spellings."""

import re
from contextlib import suppress
from dataclasses import dataclass
from datetime import date

import numpy as np
import pandas as pd
import pyarrow as pa

from treeviz.files.strings import as_arrow
from treeviz.files.times import read_times

_MONTH = r"(?i:jan|feb|ma[ry]|apr|ju[nl]|aug|sep|oct|nov|dec)(?i:uary|ruary|ch|il|[ey]|ust|t|tember|ober|ember)?"
_DAY = (
    r"\d{4}[-/.年] ?\d{1,2}[-/.月] ?\d{1,2}[日号]?|\d{4}[-/年]\d{1,2}月?|\d{1,2}/\d{4}"
    r"|\d{1,2}[-/.]\d{1,2}[-/.]\d{4}|\d{1,2}/\d{1,2}/\d\d|\d\d[-.]\d\d[-.]\d\d"
    rf"|(?:\d{{1,2}}(?:st|nd|rd|th|\.)?[- /]?)?{_MONTH}\.?,?[- /]?(?:\d{{1,2}}(?:st|nd|rd|th)?,? )?\d{{4}}"
    rf"|(?:\d{{1,2}}[- ])?{_MONTH}-\d\d|\d{{1,2}} {_MONTH} \d\d|\d{{4}}-{_MONTH}-\d{{1,2}}"
)
_TIME = r"(?:[上下]午 ?)?\d{1,2}:\d\d(?::\d\d(?:\.\d+)?)?(?: ?[AaPp][Mm])?"
_WEEKDAY, _ZONE = r"(?:(?:Mon|Tue|Wed|Thu|Fri|Sat|Sun)[a-z]*,? )?", r"(?:Z|UTC|GMT|(?:UTC|GMT)?[-+]\d\d?(?::?\d\d)?)"
_SHAPE = re.compile(rf"^{_WEEKDAY}({_DAY})(?:(?:,? +|T|日|号)({_TIME})(?: ?({_ZONE}))?)?$")
_DIGIT = "[0-9０-９]"  # pandas' two regex engines disagree on what \d is
_READABLE = _SHAPE.pattern.replace(r"\d", _DIGIT)
# Named, because pandas' own guess swaps day and month from cell to cell, even in 2024-01-02, and is far slower.
_CERTAIN = ("%Y-%m-%d", "%Y-%m", "%m-%Y", "%Y-%b-%d", "%d-%b-%Y", "%b-%d-%Y", "%d-%b-%y", "%d%b%Y", "%b-%Y", "%b-%y")
_BY_ORDER = {True: ("%d-%m-%Y", "%d-%m-%y"), False: ("%m-%d-%Y", "%m-%d-%y")}
_SERIAL = "[2-5][0-9]{4}"  # a spreadsheet's count of days, from 1954 to 2064
COMPACT = re.compile(f"(?:19|20)[0-9][0-9][01][0-9][0-3][0-9]|{_SERIAL}")  # dates that pass for numbers
_YEAR_AND_MONTH = re.compile(r"(?:19|20)[0-9][0-9]\.(?:0?[1-9]|1[0-2])")
_ISO = "[12][0-9]{3}-[0-9]{2}-[0-9]{2}(?:[ T](?:[01][0-9]|2[0-3]):[0-5][0-9](?::[0-5][0-9])?)?"
_TELLING = re.compile(r"(\d\d?)[-/.](\d\d?)[-/.]\d{4}")
_OFFSET = "([-+])([0-9]{1,2}?):?([0-9]{2})?$"
# Years of two digits are of this century if their middle is at most the first of these ahead, and of the last century
# if it is more than the second ahead.
_YEARS_AHEAD = 5, 20


@dataclass(frozen=True)
class Calendar:
    """What the cells of a column of dates leave unsaid. None stands for not known."""

    day_first: bool | None = None
    first_year: int | None = None  # of the hundred that a year of two digits may be
    zone: int | None = None  # minutes east of UTC, of the clock that the column is kept on


@dataclass(frozen=True)
class Doubt:
    """A cell that is another date under each of two values of an option."""

    cell: str
    option: str
    dates: dict[object, date]  # by that value


@dataclass(frozen=True)
class Dates:
    values: pd.Series  # NaT for a cell that is missing, or is no date
    calendar: Calendar
    example: tuple[str, date] | None = None  # a cell whose year has two digits, and how it was read
    doubt: Doubt | None = None


def looks_like_date(cell: str) -> bool:
    return bool(_SHAPE.match(cell))


def are_months(cells: list[str]) -> bool:
    """Tell months such as 2023.9 and 2023.10, which as numbers would make October the same as January."""
    return all(map(_YEAR_AND_MONTH.fullmatch, cells)) and any(cell.endswith((".10", ".11", ".12")) for cell in cells)


def guess_day_first(cells: list[str]) -> bool | None:
    """From any date in which one of the two numbers cannot be a month."""
    pairs = (map(int, match.groups()) for match in map(_TELLING.match, cells) if match)
    return next((first > 12 for first, second in pairs if (first > 12) != (second > 12)), None)


def _spelled_out(cells: pd.Series) -> pd.Series:
    """With the compact dates as ISO ones, and without what is no date."""
    serials = pd.to_datetime(pd.to_numeric(cells[cells.str.fullmatch(_SERIAL)]), unit="D", origin="1899-12-30")
    cells = cells.str.replace("^([0-9]{4})([0-9]{2})([0-9]{2})$", r"\1-\2-\3", regex=True)
    cells = cells.str.replace(r"^([0-9]{4})\.([0-9]{1,2})$", r"\1-\2", regex=True)
    return cells.where(cells.str.match(_READABLE)).fillna(serials.astype("str"))


def _days(spelled: pd.Series) -> pd.Series:
    """With hyphens between the parts, and months of three letters."""
    days = spelled.str.replace(_READABLE, r"\1", regex=True)
    days = days.str.replace("([0-9])(?:st|nd|rd|th)|([A-Za-z]{3})[A-Za-z]+", r"\1\2", regex=True)
    return days.str.replace(r"[-/.,年月日号 ]+", "-", regex=True).str.rstrip("-")


def _times(spelled: pd.Series) -> pd.Series:
    return read_times(spelled.str.replace(_READABLE, r"\2", regex=True).replace("", "0:00"), False).values


def _offsets(spelled: pd.Series) -> pd.Series:
    """Give each cell's zone in minutes east of UTC, or NaN if it has none."""
    zones = spelled.str.replace(_READABLE, r"\3", regex=True)
    minutes = {zone: 0 for zone in zones.dropna().unique() if zone}
    for zone in minutes:
        if offset := re.search(_OFFSET, zone):
            minutes[zone] = int(offset[1] + "1") * (60 * int(offset[2]) + int(offset[3] or 0))
    return zones.map(minutes).astype("float64")


def on_one_clock(clock: pd.Series, offsets: pd.Series, zone: int | None) -> tuple[pd.Series, int | None]:
    """Move times from their own zones to the given one, or else to the commonest, which is returned too."""
    if offsets.isna().all():
        return clock, zone
    zone = int(offsets.mode()[0]) if zone is None else zone
    return clock + pd.to_timedelta((zone - offsets).fillna(0), unit="min"), zone


def _parse(days: pd.Series, formats: tuple[str, ...]) -> pd.Series:
    values = pd.Series(pd.NaT, index=days.index, dtype="datetime64[us]")
    for spelling in formats:
        if (left := values.isna() & days.notna()).any():
            values[left] = pd.to_datetime(days[left], format=spelling, errors="coerce")
    return values


def _are_firsts_of_months(values: pd.Series) -> bool:
    """Read in the other order, they would be the first days of January in year after year."""
    known = values.dropna().dt
    return bool((known.day == 1).all() and known.year.nunique() > 1 and known.month.nunique() > 3)


def _in_best_order(
    cells: pd.Series, days: pd.Series, usual: bool | None
) -> tuple[pd.Series, bool | None, Doubt | None]:
    """Read days in the order that reads most of them, or on a tie in the `usual` one. Say if the day comes first."""
    read = {day_first: _parse(days, formats) for day_first, formats in _BY_ORDER.items()}
    best = max(read, key=lambda order: (read[order].count(), order == usual, _are_firsts_of_months(read[order])))
    values, other, year_first = read[best], read[not best], _parse(days, ("%y-%m-%d",))
    # 24/01/15 may start with its year. The dates of one table usually lie close together, so that decides a tie.
    if (year_first.count(), values.max() - values.min()) > (values.count(), 3 * (year_first.max() - year_first.min())):
        return year_first, usual, None
    differing = values.index[values.notna() & (values != other)]
    if not len(differing):
        return values, usual, None
    row = differing[0]
    # Nobody who puts stops between the parts of a date puts the month first.
    if values.count() > other.count() or usual is not None or _are_firsts_of_months(values) or "." in cells[row][:3]:
        return values, best, None
    return values, None, Doubt(cells[row], "day_first", {order: each[row].date() for order, each in read.items()})


def _first_years(years: pd.Series) -> list[int]:
    """Give the year in which a run of two-digit years starts, or both years if either century is likely."""
    digits = np.unique(years % 100)
    steps = np.diff(digits, append=digits[0] + 100)
    start, length = int(digits[(steps.argmax() + 1) % len(digits)]), 100 - int(steps.max())
    near, far = (date.today().year + ahead for ahead in _YEARS_AHEAD)
    latest = far - length // 2 - (far - length // 2 - start) % 100
    return [latest] if latest + length // 2 <= near else [latest, latest - 100]


def _from_year(values: pd.Series, first_year: int) -> pd.Series:
    """Move dates by whole centuries into the hundred years that start with one."""
    centuries = (first_year + 99 - values.dt.year) // 100
    return pd.concat(part + pd.DateOffset(years=100 * int(shift)) for shift, part in values.groupby(centuries))


def _with_centuries(cells: pd.Series, brief: pd.Series, first_year: int | None) -> tuple[pd.Series, Doubt | None]:
    years = _first_years(brief.dt.year) if first_year is None else [first_year]
    read, row = {year: _from_year(brief, year) for year in years}, brief.index[0]
    doubt = Doubt(cells[row], "first_year", {year: each[row].date() for year, each in read.items()})
    return read[years[0]], doubt if len(years) > 1 else None


def read_dates(cells: pd.Series, usual: Calendar) -> Dates:
    """Read dates by the `usual` calendar, as far as it is known and the cells allow it."""
    if cells.dropna().str.fullmatch(_ISO).all():  # as programs write them, often with a different time in each row
        with suppress(pa.ArrowInvalid):
            moments = as_arrow(cells).cast(pa.timestamp("us")).to_numpy()
            return Dates(pd.Series(moments, index=cells.index), usual)
    codes, uniques = pd.factorize(cells)
    spelled = _spelled_out(pd.Series(uniques, dtype="str"))
    days = _days(spelled)
    certain = _parse(days, _CERTAIN)
    others, day_first, doubt = _in_best_order(spelled, days[certain.isna()], usual.day_first)
    values, example = certain.fillna(others), None
    if len(brief := values[~days.str.contains(_DIGIT * 4)].dropna()):
        brief, of_century = _with_centuries(spelled, brief, usual.first_year)
        values.update(brief)
        doubt, example = doubt or of_century, (spelled[brief.index[0]], brief.iloc[0].date())
    values, zone = on_one_clock(values + _times(spelled), _offsets(spelled), usual.zone)
    values = pd.Series(values.array.take(codes, allow_fill=True), index=cells.index)
    return Dates(values, Calendar(day_first, usual.first_year, zone), example, doubt)
