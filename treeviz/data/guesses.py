"""Which column is the target, what kind of task it sets, and which columns only name their rows."""

import re

import numpy as np
import pandas as pd

from treeviz.data.columns import as_floats, is_date, is_number
from treeviz.data.layout import UNNAMED
from treeviz.data.schema import Task
from treeviz.data.text import folded

# The most telling first.
TARGET_NAMES = (
    *("target", "目标", "label", "标签", "標籤", "survived", "churn", "outcome", "diagnosis", "species", "好瓜"),
    *("class", "类别", "類別", "result", "结果", "decision", "play", "y"),
)
_ID_NAME = re.compile(
    r"(?i:(?:^|[\W_])(?:id|uid|uuid|key|name|no|nr)\.?$|^id[\W_]|^(?:index|idx|row|number|#|row.?(?:number|num|names))$)"
    r"|[a-z](?:Id|ID|Name|No)$|ID$|[编編序学學工账卡单]号|[編序學]號|姓名|名称|名字"
)
MOST_WHOLE_CLASSES = 10
LEAST_ROWS = 6  # in fewer, distinct values are no evidence


def telling_target(names: list[str]) -> str | None:
    by_fold = {folded(name): name for name in names}
    if folded(names[-1]) in TARGET_NAMES:
        return names[-1]
    # Beside x, y is a coordinate.
    return next((by_fold[n] for n in TARGET_NAMES if n in by_fold and not (n == "y" and "x" in by_fold)), None)


def last_target(frame: pd.DataFrame) -> str:
    """The last column that is neither dates nor named as an identifier."""
    names = list(frame.columns)
    able = (n for n in reversed(names) if not is_date(frame[n]) and not (_ID_NAME.search(n) and frame[n].is_unique))
    return next(able, names[-1])


def guess_task(target: pd.Series) -> Task:
    if not is_number(target):
        return "classification"
    values = np.unique(as_floats(target))
    is_few = len(values) <= 2 or len(values) <= min(MOST_WHOLE_CLASSES, len(target) / 2)
    return "classification" if is_few and (values == values.round()).all() else "regression"


def is_identifier(name: str, column: pd.Series, position: int) -> bool:
    if is_date(column) or column.dtype.kind == "b":
        return False
    is_named = bool(_ID_NAME.search(name))
    if not is_number(column):
        distinct = column.nunique() / len(column)
        return bool(distinct >= 0.8 if is_named else distinct >= 0.95 and len(column) >= LEAST_ROWS)
    values = as_floats(column)
    if not (values == values.round()).all():
        return False
    if is_named:
        return bool(column.nunique() >= 0.9 * len(column))
    if len(values) < LEAST_ROWS:
        return False
    if position == 0 and UNNAMED.fullmatch(name):  # a saved index may be shuffled
        return bool(column.is_unique and values.min() in (0, 1) and values.max() <= 2 * len(values))
    return bool(values[0] in (0, 1) and (np.diff(values) == 1).all())
