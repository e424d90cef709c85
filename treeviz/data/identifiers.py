"""This module finds identifier columns, which only name their rows and so are not used as features."""

import re
from collections.abc import Collection

import numpy as np
import pandas as pd

from treeviz.arrays import Floats
from treeviz.data.dtypes import as_floats, is_number, is_ordered
from treeviz.data.feature import MANY_CATEGORIES
from treeviz.data.roles import Roles
from treeviz.errors import TreevizError
from treeviz.files.text import UNNAMED
from treeviz.messages import Text, listed, msg, plural, quoted

ID_NAME = re.compile(
    r"(?i:(?:^|[\W_])(?:id|uid|uuid|name)$|^id[\W_])|[a-z](?:Id|ID|Name)$|[^\x00-\x7f]ID$|[^型][号號]$|姓名|名称|名字"
)
# These patterns match the end of a name, as `words_of` spells it.
_CODE_NAME = re.compile(
    r"\w (?:no|nr|code|key|ref|serial|#)$|^(?:index|idx|level 0|row ?names?|serial|unnamed [\d ]+)$"
)
# These names may also be those of amounts, as NO and cell number are, so the values must confirm them.
_COUNTER_NAME = re.compile(
    r"(?:^| )(?:no|nr|num|number|key|index|row|line|case|obs|observation|record|instance|sample|example|item|day|#"
    r"|patient|subject|participant|respondent|student|customer|person)$|样本|样例"
)
# Columns with these names may count upwards from row to row, and still be features.
_SCALE_NAME = re.compile(
    r"\b(?:(?:second|minute|hour|hr|week|month|quarter|year|age)s?|time|period|x|t)\b|[时周月季年龄]"
)
MIN_ROWS = 6  # in fewer rows, values may all differ by chance
LONG_RUN = 30  # in this many rows, whole numbers seldom all differ by chance
_LONG_NUMBER = 10**6  # from this size, numbers of one length are account or telephone numbers


def words_of(name: str) -> str:
    """Return a name as lower-case words, so that OrderNo, order_no and "Order No." are the same."""
    return " ".join(re.findall(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+|[0-9]+|#|[^\x00-\x7f]+", name)).lower()


def is_named_as_code(name: str) -> bool:
    return bool(ID_NAME.search(name) or _CODE_NAME.search(words_of(name)))


def _text_names_rows(column: pd.Series, is_named: bool) -> bool:
    """Return whether text identifies its rows: nearly all cells differ, or many values average under two rows each."""
    min_distinct = 0.8 * len(column) if is_named else max(0.95 * len(column), MIN_ROWS)
    count = column.nunique()
    return bool(count >= min_distinct or count > max(MANY_CATEGORIES, column.count() / 2))


def _are_serial_numbers(values: Floats) -> bool:
    """Return whether whole numbers look like serial numbers, assigned one to a row.

    They must all differ, and either be long numbers of one length or lie so close that amounts would have repeated.
    """
    repeats_by_chance = len(values) ** 2 / 2 / (np.ptp(values) + 1)
    is_one_length = values.min() >= _LONG_NUMBER and len(f"{values.min():.0f}") == len(f"{values.max():.0f}")
    return bool(len(np.unique(values)) == len(values) and (repeats_by_chance > 5 or is_one_length))


def _numbers_name_rows(values: Floats, name: str, is_first: bool) -> bool:
    """Return whether whole numbers that nearly all differ identify their rows, judging by their name and sequence."""
    words = words_of(name)
    if _SCALE_NAME.search(words) or len(values) < 3 or np.abs(values).max() > 2**53:
        return False
    steps = np.diff(values)
    if _CODE_NAME.search(words):
        return bool(len(values) >= LONG_RUN or (steps > 0).all() or _are_serial_numbers(values))
    if _COUNTER_NAME.search(words):
        # An extract of a larger table keeps its ascending row numbers in the first column.
        is_extract = is_first and " num" not in words and steps.min() > 0 and np.ptp(steps) > 0
        return bool(is_extract or (steps == 1).all() or _are_serial_numbers(values))
    if not (steps == 1).all():
        return False
    if words.endswith("id"):  # such as userid; the steps of 1 rule out an amount such as lipid
        return True
    if values[0] in (0, 1):  # a short run such as 1 to 8 may well be an amount
        return len(values) >= (12 if is_first else LONG_RUN)
    return is_first and len(values) >= 100


def is_identifier(frame: pd.DataFrame, name: str) -> bool:
    """Return whether a column only identifies its rows.

    Numbers that all differ may be amounts, such as incomes. So they need a name that suggests an identifier, or a
    sequence such as 1, 2, 3.
    """
    column, is_named = frame[name], bool(ID_NAME.search(name))
    if not is_number(column):
        return not is_ordered(column) and column.dtype.kind != "b" and _text_names_rows(column, is_named)
    values = as_floats(column)
    values = values[~np.isnan(values)]
    if not (values == values.round()).all() or column.nunique() < 0.9 * len(column):
        return False
    is_first = name == frame.columns[0]
    is_saved_index = is_first and UNNAMED.fullmatch(name) and not UNNAMED.fullmatch(frame.columns[-1])
    return bool(is_named or is_saved_index or _numbers_name_rows(values, name, is_first))


def identifiers_note(names: list[str]) -> Text:
    columns = listed(map(quoted, names))
    return plural(
        "Ignored {columns}: it looks like an ID.", "Ignored {columns}: they look like IDs.", len(names), columns=columns
    )


def choose_features(
    frame: pd.DataFrame, target: str, roles: Roles, strays: Collection[str]
) -> tuple[list[str], list[Text]]:
    """Return the features and a note on ignored identifiers. A column among `strays` is never taken for one."""
    others = [name for name in frame.columns if name != target and name not in (roles.ignore or ())]
    if not others:
        raise TreevizError(msg("Every column but the target is ignored. Keep at least one feature."))
    if roles.ignore is not None:
        return others, []
    identifiers = [name for name in others if name not in strays and is_identifier(frame, name)]
    identifiers = identifiers[: len(others) - 1]  # one feature must stay
    return [name for name in others if name not in identifiers], [identifiers_note(identifiers)] if identifiers else []
