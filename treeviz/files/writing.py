"""This module writes a table as a CSV that reads back as the same table."""

import pandas as pd

from treeviz.files.formulas import guarded
from treeviz.files.times import clock_text


def with_clock_times(frame: pd.DataFrame) -> pd.DataFrame:
    """Return a frame with its times as text such as 7:05, where pandas would write 0 days 07:05:00."""

    def texts(times: pd.Series) -> pd.Series:
        seconds = times.dt.total_seconds()
        with_seconds = bool((seconds % 60 > 0).any())
        return seconds.map(lambda each: clock_text(each, with_seconds), na_action="ignore").astype("str")

    return frame.assign(**{name: texts(cells) for name, cells in frame.items() if cells.dtype.kind == "m"})


def as_csv(frame: pd.DataFrame, has_decimal_commas: bool = False) -> bytes:
    """Return a frame as CSV, with a byte-order mark for Excel and with no text that would run as a formula.

    Decimal commas go with semicolons, because in a comma-separated file 1,250 would be read back as 1250.
    """

    def inert(cells: pd.Series) -> pd.Series:
        return cells if cells.dtype.kind in "iufbM" else guarded(cells.astype("str"))

    safe = with_clock_times(frame).apply(inert).set_axis(inert(pd.Series(frame.columns, dtype="str")), axis=1)
    separator, decimal = (";", ",") if has_decimal_commas else (",", ".")
    return safe.to_csv(index=False, sep=separator, decimal=decimal, lineterminator="\r\n").encode("utf-8-sig")
