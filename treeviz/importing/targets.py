"""This module finds what a model predicts among a table's columns. The model may not know its name or its classes."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np
import pandas as pd

from treeviz.arrays import Floats
from treeviz.data.dtypes import as_floats, is_number
from treeviz.data.feature import UNSEEN, Feature, loosely
from treeviz.data.target import Target
from treeviz.data.vectorizing import as_categories

UNNAMED = "target"


class TargetColumn(NamedTuple):
    """A `TargetColumn` is a column of a table, read as a model's target."""

    target: Target
    y: Floats
    names_classes: bool  # whether the model knew its classes only by their positions


def unnamed_target(classes: int) -> Target:
    """Return the target of a model that knows its classes only by their positions."""
    return Target.from_feature(Feature(UNNAMED, "category" if classes else "number", tuple(range(classes))))


def agreement(column: TargetColumn, answers: Floats) -> float:
    """Return the correlation between a model's answers for the first rows, and what those rows have."""
    y = column.y[: len(answers)]
    actual = (y[:, None] == np.arange(answers.shape[1])) * 1.0 if column.target.categories else y[:, None]
    first, second = (each - each.mean(axis=0) for each in (actual[~np.isnan(y)], answers[~np.isnan(y)]))
    return float((first * second).sum() / (np.linalg.norm(first) * np.linalg.norm(second) or 1))


def as_target(own: Target, name: str, cells: pd.Series, answers: Floats) -> TargetColumn | None:
    """Read a column as a model's target, or return None if it cannot be that. `answers` are those for the first rows.

    Positions stand for the column's classes in sorted order, as scikit-learn's encoder numbers them. Two classes may
    have been numbered either way, so they are taken the way round that agrees with the model.
    """
    if cells.head(len(answers)).isna().all():
        return None
    if not own.categories:
        return TargetColumn(replace(own, name=name), as_floats(cells), False) if is_number(cells) else None
    found, values = as_categories(name, cells)

    def read(target: Target, names_classes: bool) -> TargetColumn:
        codes = {loosely(label): code for code, label in enumerate(target.categories)}
        positions = [target.codes.get(str(label), codes.get(loosely(label), UNSEEN)) for label in found.categories]
        y = np.array([*positions, np.nan])[np.nan_to_num(values, nan=-1).astype(np.int64)]
        return TargetColumn(replace(target, name=name), y, names_classes)

    as_named, count = read(own, False), len(own.categories)
    is_by_position = own.categories == tuple(range(count)) and len(found.categories) == count
    if not (is_by_position and UNSEEN in as_named.y):
        return as_named if np.mean(as_named.y >= 0) > np.mean(as_named.y == UNSEEN) else None
    labels = tuple(sorted(found.categories))
    orders = (labels, labels[::-1]) if count == 2 else (labels,)
    return max(
        (read(replace(own, categories=order), True) for order in orders), key=lambda each: agreement(each, answers)
    )
