"""This module parses times of day and durations. Both are held as the time that has passed since 0:00."""

import re
from dataclasses import dataclass

import numpy as np
import pandas as pd

_CLOCK = (
    r"(?P<sign>-?)(?:(?P<before>[上下]午) ?)?(?P<first>[0-9]{1,4})"
    r"(?::(?P<second>[0-5][0-9](?:\.[0-9]+)?)(?::(?P<third>[0-5][0-9](?:\.[0-9]+)?))?|(?= ?[AaPp]\.?[Mm]))"
    r"(?: ?(?P<after>[AaPp])\.?[Mm]\.?)?"
)
# These are durations as pandas and Python print them, as ISO 8601 has them, and as people write them in several units.
_DURATION = (
    r"-?[0-9]+ days?,? \+?[0-9]{1,2}:[0-9]{2}:[0-9]{2}(?:\.[0-9]+)?|P(?:[0-9]+D)?T(?:[0-9.]+[HMS])+"
    r"|(?:[0-9]+ ?(?:days?|hours?|hr|h|minutes?|min|m|seconds?|sec|s) ?){2,4}"
)
_ONE_UNIT = r"[0-9]+ ?(?:days?|hours?|hr|h|minutes?|min|m|seconds?|sec|s)"  # a time only in a column of durations
_SHAPE = re.compile(f"{_CLOCK}|{_DURATION}")
_MAX_SECONDS = 1e9


@dataclass(frozen=True)
class Times:
    values: pd.Series  # NaT for a cell that is missing or is not a time
    in_minutes: bool  # whether 59:30 is minutes and seconds, and not hours and minutes


def looks_like_time(cell: str) -> bool:
    return bool(_SHAPE.fullmatch(cell))


def clock_text(seconds: float, with_seconds: bool = False) -> str:
    """Write a time as 7:05, or as 7:05:30 if it has seconds."""
    minutes, rest = divmod(round(abs(seconds), 6), 60)
    ending = f":{rest:09.6f}".rstrip("0").removesuffix(".") if rest or with_seconds else ""
    return f"{'-' if seconds < 0 else ''}{minutes // 60:.0f}:{minutes % 60:02.0f}{ending}"


def offset_text(minutes: int) -> str:
    """Write a time zone as +8:00."""
    return f"{'+' if minutes >= 0 else ''}{clock_text(60 * minutes)}"


def _counts_minutes(first: pd.Series, second: pd.Series, third: pd.Series) -> bool:
    """Return whether cells such as 59:30 are minutes and seconds.

    They are if they have decimals, or if they look like a stopwatch's times, where 59:30 comes before 1:02:10.
    """
    is_short = second.notna() & third.isna()
    has_few_hours = first[third.notna()].max() < first[is_short].median() and first[is_short].max() < 60
    return bool(has_few_hours or (second[is_short] % 1 > 0).any())


def _clock_seconds(cells: pd.Series, in_minutes: bool | None) -> tuple[pd.Series, bool]:
    parts = cells.astype(object).str.extract(f"^{_CLOCK}$")
    first, second, third = (parts[name].astype("float64") for name in ("first", "second", "third"))
    half = parts["after"].fillna(parts["before"])
    if in_minutes is None:
        in_minutes = bool(half.isna().all()) and _counts_minutes(first, second, third)
    hours = first.mask(half.notna(), first.where(first <= 12) % 12 + 12 * half.isin(["P", "p", "下午"]))
    seconds = 3600 * hours + 60 * second.fillna(0) + third.fillna(0)
    if in_minutes:
        seconds = seconds.mask(third.isna() & half.isna(), 60 * first + second)
    return seconds.mask(parts["sign"] == "-", -seconds), in_minutes


def as_timedeltas(seconds: pd.Series) -> pd.Series:
    microseconds = (seconds.where(seconds.abs() < _MAX_SECONDS) * 1e6).round()
    return pd.to_timedelta(microseconds, unit="us").astype("timedelta64[us]")


def read_times(cells: pd.Series, in_minutes: bool | None = None) -> Times:
    codes, uniques = pd.factorize(cells)
    distinct = pd.Series(uniques, dtype="str")
    seconds, in_minutes = _clock_seconds(distinct, in_minutes)
    durations = distinct.where(distinct.str.fullmatch(f"{_DURATION}|{_ONE_UNIT}"))
    seconds = seconds.fillna(pd.to_timedelta(durations, errors="coerce").dt.total_seconds())
    return Times(as_timedeltas(pd.Series(np.append(seconds, np.nan)[codes], index=cells.index)), in_minutes)
