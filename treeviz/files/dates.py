"""This module parses dates in their common spellings."""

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
# The formats are listed because pandas' own guess is far slower, and may swap day and month even in 2024-01-02.
_UNAMBIGUOUS_FORMATS = (
    "%Y-%m-%d",
    "%Y-%m",
    "%m-%Y",
    "%Y-%b-%d",
    "%d-%b-%Y",
    "%b-%d-%Y",
    "%d-%b-%y",
    "%d%b%Y",
    "%b-%Y",
    "%b-%y",
)
_FORMATS_BY_DAY_FIRST = {True: ("%d-%m-%Y", "%d-%m-%y"), False: ("%m-%d-%Y", "%m-%d-%y")}
_SERIAL = "[2-5][0-9]{4}"  # a spreadsheet's count of days, from 1954 to 2064
COMPACT = re.compile(f"(?:19|20)[0-9][0-9][01][0-9][0-3][0-9]|{_SERIAL}")  # dates that look like numbers
_YEAR_AND_MONTH = re.compile(r"(?:19|20)[0-9][0-9]\.(?:0?[1-9]|1[0-2])")
_ISO = "[12][0-9]{3}-[0-9]{2}-[0-9]{2}(?:[ T](?:[01][0-9]|2[0-3]):[0-5][0-9](?::[0-5][0-9])?)?"
_DAY_AND_MONTH = re.compile(r"(\d\d?)[-/.](\d\d?)[-/.]\d{4}")
_OFFSET = "([-+])([0-9]{1,2}?):?([0-9]{2})?$"
# Two-digit years are of this century if their middle is at most 5 years ahead, and of the last century if it is more
# than 20 years ahead. Between the two, the user is asked.
_YEARS_AHEAD = 5, 20


@dataclass(frozen=True)
class Calendar:
    """A `Calendar` holds what is needed to read a column of dates beyond its cells. None means "not known"."""

    day_first: bool | None = None
    first_year: int | None = None  # the earliest year that a two-digit year may mean
    zone: int | None = None  # the column's time zone, in minutes east of UTC


@dataclass(frozen=True)
class AmbiguousDate:
    """An `AmbiguousDate` is a cell that gives a different date under each of two values of an option."""

    cell: str
    option: str
    dates: dict[object, date]  # keyed by the option's value


@dataclass(frozen=True)
class Dates:
    values: pd.Series  # NaT for a cell that is missing or is not a date
    calendar: Calendar
    example: tuple[str, date] | None = None  # a cell whose year has two digits, and how it was read
    doubt: AmbiguousDate | None = None


def looks_like_date(cell: str) -> bool:
    return bool(_SHAPE.match(cell))


def are_months(cells: list[str]) -> bool:
    """Return whether cells are months such as 2023.9 and 2023.10. As numbers, October would equal January."""
    return all(map(_YEAR_AND_MONTH.fullmatch, cells)) and any(cell.endswith((".10", ".11", ".12")) for cell in cells)


def guess_day_first(cells: list[str]) -> bool | None:
    """Return whether the day precedes the month, from the first date that shows it, or None if no date does."""
    pairs = (map(int, match.groups()) for match in map(_DAY_AND_MONTH.match, cells) if match)
    return next((first > 12 for first, second in pairs if (first > 12) != (second > 12)), None)


def _spelled_out(cells: pd.Series) -> pd.Series:
    """Return the cells with compact dates rewritten in ISO form, and with NaN for any cell that is not a date."""
    serials = pd.to_datetime(pd.to_numeric(cells[cells.str.fullmatch(_SERIAL)]), unit="D", origin="1899-12-30")
    cells = cells.str.replace("^([0-9]{4})([0-9]{2})([0-9]{2})$", r"\1-\2-\3", regex=True)
    cells = cells.str.replace(r"^([0-9]{4})\.([0-9]{1,2})$", r"\1-\2", regex=True)
    return cells.where(cells.str.match(_READABLE)).fillna(serials.astype("str"))


def _days(spelled: pd.Series) -> pd.Series:
    """Return the date part of each cell, with hyphens between its parts and month names of three letters."""
    days = spelled.str.replace(_READABLE, r"\1", regex=True)
    days = days.str.replace("([0-9])(?:st|nd|rd|th)|([A-Za-z]{3})[A-Za-z]+", r"\1\2", regex=True)
    return days.str.replace(r"[-/.,年月日号 ]+", "-", regex=True).str.rstrip("-")


def _times(spelled: pd.Series) -> pd.Series:
    return read_times(spelled.str.replace(_READABLE, r"\2", regex=True).replace("", "0:00"), False).values


def _offsets(spelled: pd.Series) -> pd.Series:
    """Return each cell's time zone in minutes east of UTC, or NaN if it has none."""
    zones = spelled.str.replace(_READABLE, r"\3", regex=True)
    minutes = {zone: 0 for zone in zones.dropna().unique() if zone}
    for zone in minutes:
        if offset := re.search(_OFFSET, zone):
            minutes[zone] = int(offset[1] + "1") * (60 * int(offset[2]) + int(offset[3] or 0))
    return zones.map(minutes).astype("float64")


def on_one_clock(clock: pd.Series, offsets: pd.Series, zone: int | None) -> tuple[pd.Series, int | None]:
    """Convert times from their own zones to `zone`, or to the commonest if that is None. Return the zone too."""
    if offsets.isna().all():
        return clock, zone
    zone = int(offsets.mode()[0]) if zone is None else zone
    return clock + pd.to_timedelta((zone - offsets).fillna(0), unit="min"), zone


def _parse(days: pd.Series, formats: tuple[str, ...]) -> pd.Series:
    values = pd.Series(pd.NaT, index=days.index, dtype="datetime64[us]")
    for spelling in formats:
        if (is_unparsed := values.isna() & days.notna()).any():
            values[is_unparsed] = pd.to_datetime(days[is_unparsed], format=spelling, errors="coerce")
    return values


def _are_firsts_of_months(values: pd.Series) -> bool:
    """Return whether the dates are the first days of several months, over more than one year.

    That confirms the order of day and month: swapped, they would all fall in early January, year after year.
    """
    known = values.dropna().dt
    return bool((known.day == 1).all() and known.year.nunique() > 1 and known.month.nunique() > 3)


def _in_best_order(
    cells: pd.Series, days: pd.Series, default: bool | None
) -> tuple[pd.Series, bool | None, AmbiguousDate | None]:
    """Parse dates in the order of day and month that fits the most cells, preferring `default` on a tie.

    Return the dates, whether the day comes first, and an ambiguous cell if nothing decides the order.
    """
    read = {day_first: _parse(days, formats) for day_first, formats in _FORMATS_BY_DAY_FIRST.items()}
    best = max(read, key=lambda order: (read[order].count(), order == default, _are_firsts_of_months(read[order])))
    values, other, year_first = read[best], read[not best], _parse(days, ("%y-%m-%d",))
    # 24/01/15 may start with its year. The dates of one table usually lie close together, so that decides a tie.
    if (year_first.count(), values.max() - values.min()) > (values.count(), 3 * (year_first.max() - year_first.min())):
        return year_first, default, None
    differing = values.index[values.notna() & (values != other)]
    if not len(differing):
        return values, default, None
    row = differing[0]
    # A date that is written with full stops never has the month first.
    if values.count() > other.count() or default is not None or _are_firsts_of_months(values) or "." in cells[row][:3]:
        return values, best, None
    return (
        values,
        None,
        AmbiguousDate(cells[row], "day_first", {order: each[row].date() for order, each in read.items()}),
    )


def _first_years(years: pd.Series) -> list[int]:
    """Return the year in which a run of two-digit years starts, or two years if either century is likely."""
    digits = np.unique(years % 100)
    steps = np.diff(digits, append=digits[0] + 100)
    start, length = int(digits[(steps.argmax() + 1) % len(digits)]), 100 - int(steps.max())
    near, far = (date.today().year + ahead for ahead in _YEARS_AHEAD)
    latest = far - length // 2 - (far - length // 2 - start) % 100
    return [latest] if latest + length // 2 <= near else [latest, latest - 100]


def _from_year(values: pd.Series, first_year: int) -> pd.Series:
    """Move dates by whole centuries, so that they fall in the hundred years from `first_year`."""
    centuries = (first_year + 99 - values.dt.year) // 100
    return pd.concat(part + pd.DateOffset(years=100 * int(shift)) for shift, part in values.groupby(centuries))


def _with_centuries(
    cells: pd.Series, short_dates: pd.Series, first_year: int | None
) -> tuple[pd.Series, AmbiguousDate | None]:
    """Give a century to dates whose years have two digits. Return an ambiguous cell too if two centuries are likely."""
    years = _first_years(short_dates.dt.year) if first_year is None else [first_year]
    read, row = {year: _from_year(short_dates, year) for year in years}, short_dates.index[0]
    doubt = AmbiguousDate(cells[row], "first_year", {year: each[row].date() for year, each in read.items()})
    return read[years[0]], doubt if len(years) > 1 else None


def read_dates(cells: pd.Series, default: Calendar) -> Dates:
    """Parse a column of dates, following the `default` calendar where it is known and the cells allow it."""
    if cells.dropna().str.fullmatch(_ISO).all():  # a fast path for ISO timestamps, which often all differ
        with suppress(pa.ArrowInvalid):
            moments = as_arrow(cells).cast(pa.timestamp("us")).to_numpy()
            return Dates(pd.Series(moments, index=cells.index), default)
    codes, uniques = pd.factorize(cells)
    spelled = _spelled_out(pd.Series(uniques, dtype="str"))
    days = _days(spelled)
    certain = _parse(days, _UNAMBIGUOUS_FORMATS)
    others, day_first, doubt = _in_best_order(spelled, days[certain.isna()], default.day_first)
    values, example = certain.fillna(others), None
    if len(short_dates := values[~days.str.contains(_DIGIT * 4)].dropna()):
        short_dates, century_doubt = _with_centuries(spelled, short_dates, default.first_year)
        values.update(short_dates)
        doubt, example = doubt or century_doubt, (spelled[short_dates.index[0]], short_dates.iloc[0].date())
    values, zone = on_one_clock(values + _times(spelled), _offsets(spelled), default.zone)
    values = pd.Series(values.array.take(codes, allow_fill=True), index=cells.index)
    return Dates(values, Calendar(day_first, default.first_year, zone), example, doubt)
