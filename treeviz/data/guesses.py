"""Which column is the target, what kind of task it sets, and which columns only name their rows."""

import re

import numpy as np
import pandas as pd

from treeviz.data.columns import as_floats, is_date, is_number
from treeviz.data.schema import Task
from treeviz.data.text import UNNAMED, folded

# The most telling first.
TARGET_NAMES = (
    *("target", "目标", "label", "标签", "標籤", "survived", "churn", "outcome", "diagnosis", "species", "好瓜"),
    *("class", "类别", "類別", "result", "结果", "decision", "play", "y"),
)
_ID_NAME = re.compile(
    r"(?i:(?:^|[\W_])(?:id|uid|uuid|name)$|^id[\W_])|[a-z](?:Id|ID|Name)$|[^\x00-\x7f]ID$|[^型][号號]$|姓名|名称|名字"
)
# These may also name a measurement, such as NO or lipid, so the numbers must count upwards too.
_COUNTER_NAME = re.compile(r"(?i)(?:no|nr|id|key|index|idx|row|num|number|sample|example|day|#|样本|样例)\.?$")
_REMARKS_NAME = re.compile(r"(?i)notes?|comments?|remarks?|备注|備註|说明")
MOST_WHOLE_CLASSES = 10
LEAST_ROWS = 6  # in fewer, distinct values are no evidence


def telling_target(names: list[str]) -> str | None:
    by_fold = {folded(name): name for name in names}
    if folded(names[-1]) in TARGET_NAMES or names[-1].startswith("是否"):
        return names[-1]
    if folded(names[0]) != "y" or "x" in by_fold:  # it may be a coordinate
        by_fold.pop("y", None)
    return next((by_fold[name] for name in TARGET_NAMES if name in by_fold), None)


def last_target(frame: pd.DataFrame) -> str:
    """The last column that does not hold dates, identifiers or occasional remarks."""

    def can_be_target(name: str) -> bool:
        column = frame[name]
        is_remarks = _REMARKS_NAME.fullmatch(name) or column.count() < len(column) / 4
        return not (is_date(column) or is_remarks or (_ID_NAME.search(name) and column.is_unique))

    return next(filter(can_be_target, reversed(frame.columns)), frame.columns[-1])


def guess_task(target: pd.Series) -> Task:
    if not is_number(target):
        return "classification"
    values = np.unique(as_floats(target))
    are_codes = len(values) < len(target) and values[0] in (0, 1) and values[-1] == values[0] + len(values) - 1
    is_few = len(values) <= 2 or (len(values) <= MOST_WHOLE_CLASSES and (are_codes or 2 * len(values) <= len(target)))
    return "classification" if is_few and (values == values.round()).all() else "regression"


def is_identifier(frame: pd.DataFrame, name: str) -> bool:
    column, is_named = frame[name], bool(_ID_NAME.search(name))
    if is_date(column) or column.dtype.kind == "b":
        return False
    if not is_number(column):
        distinct = column.nunique() / len(column)
        is_clock = column.head(20).str.fullmatch(r"\d+:\d\d(:\d\d)?").all()
        return bool(distinct >= 0.8 if is_named else distinct >= 0.95 and len(column) >= LEAST_ROWS and not is_clock)
    values = as_floats(column)
    if not (values == values.round()).all():
        return False
    is_first = name == frame.columns[0]
    is_saved_index = is_first and UNNAMED.fullmatch(name) and not UNNAMED.fullmatch(frame.columns[-1])
    if is_named or is_saved_index:
        return bool(column.nunique() >= 0.9 * len(column))
    # A short run such as 1 to 8 may well be hours or years.
    is_long = len(values) >= (12 if is_first else 30) and (is_first or values[0] in (0, 1))
    is_counter = _COUNTER_NAME.search(name) or (is_long and (values[0] in (0, 1) or len(values) >= 100))
    return bool(is_counter and len(values) > 2 and (np.diff(values) == 1).all())
