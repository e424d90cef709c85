"""This module guesses which column is the target, and whether the task is classification or regression."""

import re
from collections.abc import Iterable
from itertools import chain, islice

import numpy as np
import pandas as pd

from treeviz.arrays import Ints
from treeviz.data.dtypes import as_floats, is_date, is_number, is_ordered, is_time
from treeviz.data.feature import MANY_CATEGORIES
from treeviz.data.identifiers import ID_NAME, is_identifier, words_of
from treeviz.data.roles import Roles
from treeviz.data.target import Task
from treeviz.errors import TreevizError
from treeviz.files import limits
from treeviz.files.text import TARGET_NAMES, YES_OR_NO, folded
from treeviz.messages import Text, msg, quoted

_KIND_NAMES = ("species", "class", "类别", "類別")  # may name a feature too, such as a school class
_OUTCOME_NAME = re.compile(
    r"(?:(?<![A-Za-z])|(?<=[a-z])(?=[A-Z]))(?i:pass(?:ed)?|fail(?:ed)?|grade|score|marks?)$|(?:成绩|等级|总分|及格)$"
)
_REMARKS_NAME = re.compile(r"(?i)notes?|comments?|remarks?|备注|備註|说明")
_CLASS_NAME = re.compile(r"(?:^| )(?:label|class|category|cluster|species|type|group)$|(?:标签|標籤|类别|類別|类型)$")
MAX_WHOLE_CLASSES = 10
MAX_OTHER_TARGETS = 3
FRONT_COLUMNS = 2  # how many of the first columns may be the target


def _is_predictable(column: pd.Series) -> bool:
    return is_number(column) or is_time(column) or column.nunique() <= limits.CLASSES


def _is_yes_or_no(column: pd.Series) -> bool:
    if is_ordered(column):
        return False
    values = column.dropna().unique()
    return len(values) == 2 and set(map(folded, values)) in YES_OR_NO


def _ends_in_an_outcome(frame: pd.DataFrame) -> bool:
    """Return whether the last column looks like an outcome: by its name, as yes or no, or as the only 0/1 column.

    It is no outcome if all the other columns hold yes or no, as in a table of votes or symptoms.
    """
    *others, last = frame.columns
    if _OUTCOME_NAME.search(last) or _is_yes_or_no(frame[last]):
        return not others or not all(_is_yes_or_no(frame[name]) for name in others)
    return [name for name in frame if is_number(frame[name]) and set(frame[name].dropna().unique()) == {0, 1}] == [last]


def _target_by_name(frame: pd.DataFrame) -> str | None:
    """Return the column whose name suggests that it is the target, or None."""
    names = list(frame.columns)
    by_fold = {folded(name): name for name in names}
    if folded(names[-1]) in TARGET_NAMES or names[-1].startswith("是否"):
        return names[-1]
    if folded(names[0]) != "y" or "x" in by_fold:  # y may be a coordinate
        by_fold.pop("y", None)
    match = next((name for name in TARGET_NAMES if name in by_fold), None)
    if match in _KIND_NAMES and len(names) > 1 and _ends_in_an_outcome(frame.drop(columns=by_fold[match])):
        return None
    return by_fold[match] if match else None


def _is_likely_target(name: str, column: pd.Series) -> bool:
    is_remarks = _REMARKS_NAME.fullmatch(name) or column.count() < len(column) / 4
    return not (is_date(column) or is_time(column) or is_remarks or (ID_NAME.search(name) and column.is_unique))


def _is_small_count(column: pd.Series) -> bool:
    """Return whether a column holds a few whole numbers, such as years or visits, which make a poor target.

    Such a column has too many values to be classes, and too few to be what the table was made to measure.
    """
    values = column.dropna()
    is_few = is_number(values) and values.nunique() <= min(MANY_CATEGORIES, len(values) / 2)
    return bool(is_few and (values == values.round()).all() and guess_task(values) == "regression")


def guess_target(frame: pd.DataFrame) -> tuple[str, Text] | None:
    """Return the likeliest target and a note of the reason, or None if no column can be predicted.

    A name such as "label" decides first. Otherwise the target is the last column, or one at the front if the last would
    make a poor target.
    """
    predictable = frame[[name for name in frame.columns if _is_predictable(frame[name])]]
    if not predictable.shape[1]:
        return None
    if named := _target_by_name(predictable):
        return named, msg("Took {column} as the target, by its name.", column=quoted(named))
    candidates = [name for name in frame.columns if _is_likely_target(name, frame[name])]
    likely = [
        name
        for name in candidates
        if name in predictable and (is_number(predictable[name]) or not is_identifier(frame, name))
    ]
    last = (likely or list(predictable.columns))[-1]
    front = list(islice((name for name in likely if not is_identifier(frame, name)), FRONT_COLUMNS))
    answer = next((name for name in front if _is_yes_or_no(predictable[name])), None)
    is_reversed = answer == frame.columns[0] and is_identifier(frame, frame.columns[-1])
    if answer and (is_reversed or _is_small_count(predictable[last])):
        return answer, msg(
            "Took {column} as the target, as a yes or no at the front of the table.", column=quoted(answer)
        )
    if front and last != candidates[-1] and is_number(predictable[last]):
        return front[0], msg(
            "Took {column} as the target, as the first column, since the last has too many different values.",
            column=quoted(front[0]),
        )
    return last, msg("Took {column} as the target, as the last column that can be one.", column=quoted(last))


def other_targets(frame: pd.DataFrame, guessed: str) -> list[str]:
    """List the columns that the user most likely meant, in case the guessed target is wrong.

    Columns that are named like a target come first. If the guessed column has no such name, the first and last possible
    columns follow, and then the columns of yes or no.
    """

    def is_named(name: str) -> bool:
        return bool(folded(name) in TARGET_NAMES or name.startswith("是否") or _OUTCOME_NAME.search(name))

    def is_candidate(name: str) -> bool:
        column = frame[name]
        return _is_predictable(column) and _is_likely_target(name, column) and column.nunique() > 1

    names = [name for name in frame.columns if name != guessed]
    ranked: list[Iterable[str]] = [filter(is_named, names)]
    if not is_named(guessed):
        ends = (islice(filter(is_candidate, each), 1) for each in (names, reversed(names)))
        ranked += [*ends, (name for name in names if _is_yes_or_no(frame[name]))]
    return list(islice(filter(is_candidate, dict.fromkeys(chain(*ranked))), MAX_OTHER_TARGETS))


def guess_task(target: pd.Series, rows: int | None = None) -> Task:
    """Guess whether a numeric target holds classes or amounts. `rows` is the total count, if lines have counts."""
    values, rows = np.unique(as_floats(target)), rows or len(target)
    are_codes = len(values) < rows and values[0] in (0, 1) and values[-1] == values[0] + len(values) - 1
    is_few = len(values) <= 2 or (len(values) <= MAX_WHOLE_CLASSES and (are_codes or 2 * len(values) <= rows))
    is_named = _CLASS_NAME.search(words_of(str(target.name))) and len(values) <= min(limits.CLASSES, rows / 2)
    return "classification" if (is_few or is_named) and (values == values.round()).all() else "regression"


def choose_target(frame: pd.DataFrame, roles: Roles) -> tuple[str, list[Text]]:
    if roles.target is not None and roles.target not in frame:
        raise TreevizError(
            msg("The target {column} is empty. Fill it in, or choose another column.", column=quoted(roles.target))
        )
    if frame.shape[1] < 2:
        raise TreevizError(
            msg(
                "The table has only one column with values, or none, but a tree needs a target and a feature. "
                "If the file has more, choose its separator."
            )
        )
    if roles.target is not None:
        return str(roles.target), []
    guess = guess_target(frame.drop(columns=list(roles.ignore or ()), errors="ignore")) or guess_target(frame)
    if guess is None:
        raise TreevizError(
            msg(
                "Every column holds over {most} different texts or dates, which is too many classes to predict. "
                "If some hold numbers, choose their type or the decimal mark.",
                most=limits.CLASSES,
            )
        )
    return guess[0], [guess[1]]


def choose_task(frame: pd.DataFrame, target: str, roles: Roles, counts: Ints | None) -> tuple[Task, list[Text]]:
    values, column = frame[target].dropna(), quoted(target)
    is_amount = is_number(values) or is_time(values)
    if roles.task == "regression":
        if not is_amount:
            raise TreevizError(
                msg(
                    "Regression needs numbers, but {column} holds other values. Correct them, or classify.",
                    column=column,
                )
            )
        return "regression", []
    if roles.task or roles.types.get(target, "number") not in ("number", "time") or not is_amount:
        return "classification", []
    if guess_task(values, None if counts is None else int(counts[frame[target].notna()].sum())) == "regression":
        return "regression", [msg("Took the numbers in {column} as amounts to predict.", column=column)]
    return "classification", [
        msg("Took the numbers in {column} as classes, since they are few and whole.", column=column)
    ]
