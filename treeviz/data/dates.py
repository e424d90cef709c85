"""Dates in their usual spellings."""

import re
from dataclasses import dataclass

import pandas as pd

_DAY = (
    r"\d{4}[-/.年] ?\d{1,2}[-/.月] ?\d{1,2}日?|\d{4}[-/年]\d{1,2}月?"
    r"|\d{1,2}[-/.]\d{1,2}[-/.]\d{4}|\d{1,2}/\d{1,2}/\d\d|\d\d[-.]\d\d[-.]\d\d"
    r"|(?:\d{1,2}(?:st|nd|rd|th|\.)?[- /]?)?[A-Za-z]{3,9}\.?,?[- /]?(?:\d{1,2}(?:st|nd|rd|th)?,? )?\d{4}"
    r"|\d{1,2}[- ][A-Za-z]{3}[- ]\d\d"
)
_TIME = r"\d{1,2}:\d\d(?::\d\d(?:\.\d+)?)?(?: ?[AaPp][Mm])?(?: ?(?:Z|UTC|[-+]\d\d:?\d\d))?"
_SHAPE = re.compile(rf"^(?:(?:Mon|Tue|Wed|Thu|Fri|Sat|Sun)[a-z]*,? )?({_DAY})(?:(?:,? +|T)({_TIME}))?$")
_CERTAIN = (
    *("%Y-%m-%d", "%Y-%m", "%d-%b-%Y", "%d-%B-%Y", "%b-%d-%Y", "%B-%d-%Y", "%d-%b-%y", "%d%b%Y", "%b-%Y", "%B-%Y"),
)
_BY_ORDER = {True: ("%d-%m-%Y", "%d-%m-%y"), False: ("%m-%d-%Y", "%m-%d-%y")}


@dataclass(frozen=True)
class Dates:
    values: pd.Series  # NaT for a gap, and for a cell that is no date
    day_first: bool
    is_assumed: bool  # day and month could be either way round


def looks_like_date(cell: str) -> bool:
    return bool(_SHAPE.match(cell))


def read_dates(cells: pd.Series, day_first: bool = True, is_chosen: bool = False) -> Dates:
    """In the given order of day and month or, unless the user chose it, in the other if that reads more cells."""
    codes, uniques = pd.factorize(cells)
    spelled = pd.Series(uniques, dtype="str").str.replace(r"^(\d{4})(\d\d)(\d\d)$", r"\1-\2-\3", regex=True)
    spelled = spelled.where(spelled.str.match(_SHAPE.pattern))
    days = spelled.str.replace(_SHAPE.pattern, r"\1", regex=True).str.replace(r"(\d)(?:st|nd|rd|th)", r"\1", regex=True)
    days = days.str.replace(r"[-/.,年月日 ]+", "-", regex=True).str.rstrip("-").str.replace("Sept-", "Sep-")
    certain = _parse(days, _CERTAIN)
    readings = {first: _parse(days.where(certain.isna()), formats) for first, formats in _BY_ORDER.items()}
    counts = {first: reading.count() for first, reading in readings.items()}
    if not is_chosen and counts[not day_first] > counts[day_first]:
        day_first = not day_first
    is_assumed = not is_chosen and bool(counts[True] == counts[False]) and not readings[True].equals(readings[False])

    times = spelled.str.replace(_SHAPE.pattern, r"\2", regex=True).replace("", "0:00")
    clock = pd.to_datetime("2000-01-01 " + times, format="mixed", utc=True, errors="coerce")
    values = certain.fillna(readings[day_first]) + (clock - pd.Timestamp("2000-01-01", tz="UTC"))
    return Dates(pd.Series(values.array.take(codes, allow_fill=True), index=cells.index), day_first, is_assumed)


def _parse(days: pd.Series, formats: tuple[str, ...]) -> pd.Series:
    values = pd.Series(pd.NaT, index=days.index, dtype="datetime64[us]")
    for spelling in formats:
        if (left := values.isna() & days.notna()).any():
            values[left] = pd.to_datetime(days[left], format=spelling, errors="coerce")
    return values
