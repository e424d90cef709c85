"""Dates in their usual spellings."""

import re
from dataclasses import dataclass

import pandas as pd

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
_CERTAIN = ("%Y-%m-%d", "%Y-%m", "%m-%Y", "%Y-%b-%d", "%d-%b-%Y", "%b-%d-%Y", "%d-%b-%y", "%d%b%Y", "%b-%Y", "%b-%y")
_BY_ORDER = {True: ("%d-%m-%Y", "%d-%m-%y"), False: ("%m-%d-%Y", "%m-%d-%y")}
SERIAL = r"[2-5]\d{4}"  # a spreadsheet's count of days, from 1954 to 2064
_TELLING = re.compile(r"(\d\d?)[-/.](\d\d?)[-/.]\d{4}")


@dataclass(frozen=True)
class Dates:
    values: pd.Series  # NaT for a gap, and for a cell that is no date
    day_first: bool
    remark: str  # what had to be assumed


def looks_like_date(cell: str) -> bool:
    return bool(_SHAPE.match(cell))


def guess_day_first(cells: list[str]) -> bool | None:
    """From any date in which one of the two numbers cannot be a month."""
    pairs = (map(int, match.groups()) for match in map(_TELLING.match, cells) if match)
    return next((first > 12 for first, second in pairs if (first > 12) != (second > 12)), None)


def _days(spelled: pd.Series) -> pd.Series:
    """With hyphens between the parts, and months of three letters."""
    days = spelled.str.replace(_SHAPE.pattern, r"\1", regex=True).str.replace(r"(\d)(?:st|nd|rd|th)", r"\1", regex=True)
    days = days.str.replace(r"([A-Za-z]{3})[A-Za-z]+", r"\1", regex=True)
    return days.str.replace(r"[-/.,年月日号 ]+", "-", regex=True).str.rstrip("-")


def _times(spelled: pd.Series) -> pd.Series:
    """As on the clock: any zone is dropped."""
    times = spelled.str.replace(_SHAPE.pattern, r"\2", regex=True).replace("", "0:00")
    times = times.str.replace("上午 ?(.*)", r"\1 AM", regex=True).str.replace("下午 ?(.*)", r"\1 PM", regex=True)
    return pd.to_datetime("2000-01-01 " + times, format="mixed", errors="coerce") - pd.Timestamp("2000-01-01")


def read_dates(cells: pd.Series, day_first: bool = True, is_chosen: bool = False) -> Dates:
    """In the given order of day and month or, unless the user chose it, in the other if that reads more cells."""
    codes, uniques = pd.factorize(cells)
    spelled = pd.Series(uniques, dtype="str").str.replace(r"^(\d{4})(\d\d)(\d\d)$", r"\1-\2-\3", regex=True)
    serials = pd.to_numeric(spelled.where(spelled.str.fullmatch(SERIAL)))
    spelled = spelled.mask(
        serials.notna(), pd.to_datetime(serials, unit="D", origin="1899-12-30").dt.strftime("%Y-%m-%d")
    )
    spelled = spelled.where(spelled.str.match(_SHAPE.pattern))
    days = _days(spelled)
    certain = _parse(days, _CERTAIN)
    open_days = days.where(certain.isna())
    readings = {first: _parse(open_days, formats) for first, formats in _BY_ORDER.items()}
    counts = {first: int(reading.count()) for first, reading in readings.items()}
    if not is_chosen and counts[not day_first] > counts[day_first]:
        day_first = not day_first
    taken, remark = readings[day_first], ""
    if not is_chosen and counts[True] == counts[False] and not readings[True].equals(readings[False]):
        remark = (
            f" Day and month cannot be told apart, so the {'day' if day_first else 'month'} is assumed to come first."
        )

    # 24/01/15 may start with its year. The dates of one table usually lie close together, so that decides.
    year_first = _parse(open_days, ("%y-%m-%d",))
    is_closer = year_first.count() == taken.count() and _span(year_first) * 3 < _span(taken)
    if not is_chosen and (year_first.count() > taken.count() or is_closer):
        taken, remark = year_first, ""
    values = certain.fillna(taken) + _times(spelled)
    if len(brief := values[~days.str.contains(r"\d{4}") & values.notna()]):
        remark += f" The years have two digits, and {spelled[brief.index[0]]} is taken as {brief.iloc[0].date()}."
    return Dates(pd.Series(values.array.take(codes, allow_fill=True), index=cells.index), day_first, remark)


def _span(dates: pd.Series) -> pd.Timedelta:
    return dates.max() - dates.min()


def _parse(days: pd.Series, formats: tuple[str, ...]) -> pd.Series:
    values = pd.Series(pd.NaT, index=days.index, dtype="datetime64[us]")
    for spelling in formats:
        if (left := values.isna() & days.notna()).any():
            values[left] = pd.to_datetime(days[left], format=spelling, errors="coerce")
    return values
