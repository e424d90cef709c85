"""This module handles the few pandas types that a column has once it is read: number, date, time, boolean and text."""

import numpy as np
import pandas as pd

from treeviz.arrays import Floats
from treeviz.data.feature import EPOCH
from treeviz.errors import TreevizError
from treeviz.messages import msg, quoted


def is_number(column: pd.Series) -> bool:
    return column.dtype.kind in "iuf"


def is_date(column: pd.Series) -> bool:
    return column.dtype.kind == "M"


def is_time(column: pd.Series) -> bool:
    """Return whether a column holds times of day or durations."""
    return column.dtype.kind == "m"


def is_ordered(column: pd.Series) -> bool:
    return is_number(column) or is_date(column) or is_time(column)


def as_floats(column: pd.Series) -> Floats:
    """Return a column as floats. A date becomes seconds since `EPOCH`, and a time becomes seconds since 0:00."""
    if is_date(column):
        column = column - EPOCH
    return (column.dt.total_seconds() if is_time(column) else column).to_numpy(dtype=np.float64)


def from_floats(values: Floats, kind: str) -> pd.Series:
    """Undo `as_floats` for a column whose `kind` is "number", "date" or "time"."""
    if kind == "number":
        return whole_if_possible(pd.Series(values))
    passed = pd.Series(pd.to_timedelta((values * 1e6).round(), unit="us"))
    return passed + EPOCH if kind == "date" else passed


def whole_if_possible(values: pd.Series) -> pd.Series:
    numbers = values.to_numpy()
    return values.astype("int64") if (numbers.round() == numbers).all() and (abs(numbers) < 2**53).all() else values


def plain(column: pd.Series) -> pd.Series:
    """Convert a column of any pandas type to numbers, dates, times, booleans or text. Dates keep their time zone."""
    if column.dtype == "str" or (isinstance(column.dtype, np.dtype) and column.dtype.kind in "iufb"):
        return column
    if column.dtype == "category" and column.cat.categories.dtype == "str":  # avoids a Python string for each cell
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
        return pd.to_datetime(column)
    if is_time(column):
        return column.astype("timedelta64[us]")
    if is_number(column):
        return whole_if_possible(column.astype("float64"))
    return column if column.dtype.kind == "b" else column.astype("str")
