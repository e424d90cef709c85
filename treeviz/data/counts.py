"""This module finds and reads a count column, which says how many rows each line of a table stands for."""

import re

import numpy as np
import pandas as pd

from treeviz.arrays import Ints
from treeviz.data.dtypes import as_floats, is_date, is_number
from treeviz.data.feature import MANY_CATEGORIES
from treeviz.data.identifiers import is_identifier
from treeviz.data.parsed import Parsed, Stray
from treeviz.errors import TreevizError
from treeviz.files import limits
from treeviz.files.text import cell_text
from treeviz.messages import Text, msg, quoted

_COUNT_NAME = re.compile(r"(?i)counts?|freq\.?|frequency|n|cases|tally|[频頻计計人个個次例][数數]|样本数|数量")


def read_counts(name: str, column: Parsed) -> Ints:
    """Return a column's counts, with 0 for an empty cell. Refuse counts that are negative, fractional or too large."""
    values = np.nan_to_num(as_floats(column.values))
    odd = pd.Series(values)[(values < 0) | (values % 1 > 0)].map(cell_text)
    if column.stray or len(odd):
        stray = column.stray or Stray.first_of(odd)
        fault = msg(
            "{column} cannot count rows, because {text} in row {row} is not a whole number of 0 or more. Correct it, "
            "or choose another column."
        )
        raise TreevizError(fault.given(**stray.within(name)))
    if not 0 < values.max(initial=0) <= limits.COUNTED_ROWS or values.sum() > limits.COUNTED_ROWS:
        raise TreevizError(
            msg(
                "The counts in {column} must add up to between 1 and {most:,}. Correct them, or choose another column.",
                column=quoted(name),
                most=limits.COUNTED_ROWS,
            )
        )
    return values.astype(np.int64)


def _could_count(column: pd.Series) -> bool:
    return is_number(column) and bool(column.min() >= 0 and column.max() > 1 and not (column % 1).any())


def likely_count(frame: pd.DataFrame) -> str | None:
    """Return the name of the column that seems to hold counts, or None.

    It must be named like a count, and the table must have one line for each combination of a few values. That rules out
    a column such as the number of sales on each day.
    """
    name = next((name for name in frame if _COUNT_NAME.fullmatch(name) and _could_count(frame[name])), None)
    if name is None:
        return None
    others = frame[[other for other in frame if other != name and not is_identifier(frame, other)]]
    are_few = (
        not is_date(each) and each.nunique() <= min(MANY_CATEGORIES, len(each) - 1) for _, each in others.items()
    )
    return name if others.shape[1] > 1 and all(are_few) and not others.duplicated().any() else None


def count_note(name: str, rows: int) -> Text:
    note = msg("Each line stands for as many rows as {column} says: {rows:,} in all.")
    return note.given(column=quoted(name), rows=rows)
