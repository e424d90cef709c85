"""Which column is the target, what kind of task it sets, and which columns only name their rows."""

import re

import numpy as np
import pandas as pd

from treeviz.data.columns import as_floats, is_date, is_number
from treeviz.data.feature import MANY_CATEGORIES
from treeviz.data.target import Task
from treeviz.files import limits
from treeviz.files.text import TARGET_NAMES, UNNAMED, folded
from treeviz.messages import Text, msg, quoted

_KIND_NAMES = ("species", "class", "类别", "類別")  # they may also describe a row, as a school class does
_YES_OR_NO = [
    set(pair.split("/"))
    for pair in ("yes/no", "y/n", "true/false", "present/absent", "positive/negative", "是/否", "有/无")
]
_ID_NAME = re.compile(
    r"(?i:(?:^|[\W_])(?:id|uid|uuid|name)$|^id[\W_])|[a-z](?:Id|ID|Name)$|[^\x00-\x7f]ID$|[^型][号號]$|姓名|名称|名字"
)
# These may also name a measurement, such as NO or lipid, so the numbers must count upwards too.
_COUNTER_NAME = re.compile(r"(?i)(?:no|nr|id|key|index|idx|row|num|number|sample|example|day|#|样本|样例)\.?$")
# The number of something, as in EmployeeNumber or "order no.", and the names under which programs save an index.
_SERIAL_NAME = re.compile(
    r"(?i:\w[\W_]+(?:number|num|no|nr|code|key|ref|serial)\.?$|\w\W*#$)|[a-z](?:Number|Num|No|Nr|Code|Key|Ref)$"
    r"|(?i:^(?:index|idx|level_0|row_?names?|serial|Unnamed: [\d.]+)$)"
)
_REMARKS_NAME = re.compile(r"(?i)notes?|comments?|remarks?|备注|備註|说明")
MOST_WHOLE_CLASSES = 10
LEAST_ROWS = 6  # in fewer, distinct values are no evidence
LONG_RUN = 30  # rows, in which whole numbers seldom all differ by chance
FRONT = 2  # columns, among which a table that leads with its target has it


def is_predictable(column: pd.Series) -> bool:
    return is_number(column) or column.nunique() <= limits.CLASSES


def _is_mostly_distinct(column: pd.Series) -> bool:
    """Text such as a ticket: many values, with under two rows each on average."""
    return not is_number(column) and column.nunique() > max(MANY_CATEGORIES, column.count() / 2)


def _is_yes_or_no(column: pd.Series) -> bool:
    if is_number(column) or is_date(column):
        return False
    values = column.dropna().unique()
    return len(values) == 2 and set(map(folded, values)) in _YES_OR_NO


def _telling_name(frame: pd.DataFrame) -> str | None:
    names = list(frame.columns)
    by_fold = {folded(name): name for name in names}
    if folded(names[-1]) in TARGET_NAMES or names[-1].startswith("是否"):
        return names[-1]
    if folded(names[0]) != "y" or "x" in by_fold:  # it may be a coordinate
        by_fold.pop("y", None)
    found = next((name for name in TARGET_NAMES if name in by_fold), None)
    if found in _KIND_NAMES and [name for name in names if _is_yes_or_no(frame[name])] == names[-1:]:
        return None
    return by_fold[found] if found else None


def _is_likely_target(name: str, column: pd.Series) -> bool:
    is_remarks = _REMARKS_NAME.fullmatch(name) or column.count() < len(column) / 4
    return not (is_date(column) or is_remarks or (_ID_NAME.search(name) and column.is_unique))


def _is_small_count(column: pd.Series) -> bool:
    """Such as years or visits: too many values for classes, and too few to be what a table was made to measure."""
    values = column.dropna()
    is_few = is_number(values) and values.nunique() <= min(MANY_CATEGORIES, len(values) / 2)
    return bool(is_few and (values == values.round()).all() and guess_task(values) == "regression")


def guess_target(frame: pd.DataFrame) -> tuple[str, Text] | None:
    """A column that can be predicted, and a note of why it was taken.

    A name decides if it can. Otherwise a table keeps its target at one end: the last, unless that is a poor target.
    """
    able = frame[[name for name in frame.columns if is_predictable(frame[name])]]
    if not able.shape[1]:
        return None
    if telling := _telling_name(able):
        return telling, msg("Took {column} as the target, by its name.", column=quoted(telling))
    in_question = [name for name in frame.columns if _is_likely_target(name, frame[name])]
    likely = [name for name in in_question if name in able and not _is_mostly_distinct(able[name])]
    last = (likely or list(able.columns))[-1]
    front = [name for name in likely if not is_identifier(frame, name)][:FRONT]
    answer = next((name for name in front if _is_yes_or_no(able[name])), None)
    if answer and _is_small_count(able[last]):
        return answer, msg(
            "Took {column} as the target, as a yes or no at the front of the table.", column=quoted(answer)
        )
    if front and last != in_question[-1] and is_number(able[last]):
        return front[0], msg(
            "Took {column} as the target, as the first column, since the last has too many different values.",
            column=quoted(front[0]),
        )
    return last, msg("Took {column} as the target, as the last column that can be one.", column=quoted(last))


def guess_task(target: pd.Series) -> Task:
    if not is_number(target):
        return "classification"
    values = np.unique(as_floats(target))
    are_codes = len(values) < len(target) and values[0] in (0, 1) and values[-1] == values[0] + len(values) - 1
    is_few = len(values) <= 2 or (len(values) <= MOST_WHOLE_CLASSES and (are_codes or 2 * len(values) <= len(target)))
    return "classification" if is_few and (values == values.round()).all() else "regression"


def _text_names_rows(column: pd.Series, is_named: bool) -> bool:
    if column.dropna().head(20).str.fullmatch("[0-9]+(?::[0-9]{2}){1,2}").all() and not is_named:
        return False
    least = 0.8 * len(column) if is_named else max(0.95 * len(column), LEAST_ROWS)
    return _is_mostly_distinct(column) or bool(column.nunique() >= least)


def is_identifier(frame: pd.DataFrame, name: str) -> bool:
    """Numbers that all differ may be incomes, so they count only under a name that says so, or if they run 1, 2, 3."""
    column, is_named = frame[name], bool(_ID_NAME.search(name))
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
    # A short run such as 1 to 8 may well be hours or years.
    is_long = len(values) >= (12 if is_first else LONG_RUN) and (is_first or values[0] in (0, 1))
    is_counter = _COUNTER_NAME.search(name) or (is_long and (values[0] in (0, 1) or len(values) >= 100))
    return bool(is_counter and len(values) == len(column) > 2 and (np.diff(values) == 1).all())
