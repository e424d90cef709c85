"""Which columns only name their rows, and so are no features."""

import re
from collections.abc import Collection

import numpy as np
import pandas as pd

from treeviz.data.columns import as_floats, is_date, is_number
from treeviz.data.feature import MANY_CATEGORIES
from treeviz.data.roles import Roles
from treeviz.errors import TreevizError
from treeviz.files.text import UNNAMED
from treeviz.messages import Text, listed, msg, plural, quoted

ID_NAME = re.compile(
    r"(?i:(?:^|[\W_])(?:id|uid|uuid|name)$|^id[\W_])|[a-z](?:Id|ID|Name)$|[^\x00-\x7f]ID$|[^型][号號]$|姓名|名称|名字"
)
# These may also name a measurement, such as NO or lipid, so the numbers must count upwards too.
_COUNTER_NAME = re.compile(r"(?i)(?:no|nr|id|key|index|idx|row|num|number|sample|example|day|#|样本|样例)\.?$")
# The number of something, as in EmployeeNumber or "order no.", and the names under which programs save an index.
_SERIAL_NAME = re.compile(
    r"(?i:\w[\W_]+(?:number|num|no|nr|code|key|ref|serial)\.?$|\w\W*#$)|[a-z](?:Number|Num|No|Nr|Code|Key|Ref)$"
    r"|(?i:^(?:index|idx|level_0|row_?names?|serial|Unnamed: [\d.]+)$)"
)
LEAST_ROWS = 6  # in fewer, distinct values are no evidence
LONG_RUN = 30  # rows, in which whole numbers seldom all differ by chance


def is_mostly_distinct(column: pd.Series) -> bool:
    """Text such as a ticket: many values, with under two rows each on average."""
    return not is_number(column) and column.nunique() > max(MANY_CATEGORIES, column.count() / 2)


def _text_names_rows(column: pd.Series, is_named: bool) -> bool:
    if column.dropna().head(20).str.fullmatch("[0-9]+(?::[0-9]{2}){1,2}").all() and not is_named:
        return False
    least = 0.8 * len(column) if is_named else max(0.95 * len(column), LEAST_ROWS)
    count = column.nunique()
    return bool(count >= least or (count > MANY_CATEGORIES and is_mostly_distinct(column)))


def is_identifier(frame: pd.DataFrame, name: str) -> bool:
    """Numbers that all differ may be incomes, so they count only under a name that says so, or if they run 1, 2, 3."""
    column, is_named = frame[name], bool(ID_NAME.search(name))
    if is_date(column) or column.dtype.kind == "b":
        return False
    if not is_number(column):
        return _text_names_rows(column, is_named)
    values = as_floats(column)
    values = values[~np.isnan(values)]
    if not (values == values.round()).all():
        return False
    is_first = name == frame.columns[0]
    is_saved_index = is_first and UNNAMED.fullmatch(name) and not UNNAMED.fullmatch(frame.columns[-1])
    if is_named or is_saved_index or (_SERIAL_NAME.search(name) and len(values) >= LONG_RUN):
        return bool(column.nunique() >= 0.9 * len(column))
    if not (len(values) == len(column) > 2 and (np.diff(values) == 1).all()):
        return False
    if _COUNTER_NAME.search(name):
        return True
    if values[0] in (0, 1):  # a short run such as 1 to 8 may well be hours
        return len(values) >= (12 if is_first else LONG_RUN)
    return bool(is_first and len(values) >= 100)  # and a shorter one from elsewhere may be years


def identifiers_note(names: list[str]) -> Text:
    columns = listed(map(quoted, names))
    return plural(
        "Ignored {columns}: it looks like an ID.", "Ignored {columns}: they look like IDs.", len(names), columns=columns
    )


def choose_features(
    frame: pd.DataFrame, target: str, roles: Roles, strays: Collection[str]
) -> tuple[list[str], list[Text]]:
    others = [name for name in frame.columns if name != target and name not in (roles.ignore or ())]
    if not others:
        raise TreevizError(msg("Every column but the target is ignored. Keep at least one feature."))
    if roles.ignore is not None:
        return others, []
    found = [name for name in others if name not in strays and is_identifier(frame, name)]
    found = found[: len(others) - 1]  # one feature must stay
    return [name for name in others if name not in found], [identifiers_note(found)] if found else []
