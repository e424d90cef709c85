"""This module finds what a model predicts among a table's columns. The model may not know its name or its classes."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np
import pandas as pd

from treeviz.arrays import Floats, Ints
from treeviz.data.dtypes import as_floats, is_number
from treeviz.data.feature import UNSEEN, Feature, loosely
from treeviz.data.target import Target
from treeviz.data.vectorizing import as_categories

UNNAMED = "target"
COMPARED_ROWS = 500
MIN_CORRELATION = 0.2  # A column that follows the model's answers less than this is never guessed to be its target.
MAX_UNKNOWN = 0.05  # the share of a target's rows that may have classes which the model lacks
MIN_EVIDENCE = 2.5  # standard errors by which another order of the classes must agree better than the sorted one


class TargetColumn(NamedTuple):
    """A `TargetColumn` is a column of a table, read as a model's target."""

    target: Target
    y: Floats
    names_classes: bool  # whether the model knew its classes only by their positions


def unnamed_target(classes: int) -> Target:
    """Return the target of a model that knows its classes only by their positions."""
    return Target.from_feature(Feature(UNNAMED, "category" if classes else "number", tuple(range(classes))))


def compared_rows(count: int) -> Ints:
    """Return the rows on which a column is compared with a model's answers. A table may be sorted by its target."""
    return np.sort(np.random.default_rng(0).choice(count, min(count, COMPARED_ROWS), replace=False))


class Fit(NamedTuple):
    """A `Fit` says how a model's answers follow a column."""

    correlation: float
    r_squared: float
    spread: float  # the variance of the answers, as a share of the column's
    is_on_scale: bool  # whether the column's mean lies among the answers, as it does not if they are its logarithms

    @property
    def is_related(self) -> bool:
        return self.correlation >= MIN_CORRELATION

    @property
    def is_convincing(self) -> bool:
        """Tell whether the answers, as they are, predict the column. A calibrated model's R² equals its spread."""
        return self.is_related and self.r_squared >= self.spread / 2


def fit_of(column: TargetColumn, answers: Floats) -> Fit:
    """Compare a column with a model's answers for the `compared_rows`."""
    y = column.y[compared_rows(len(column.y))]
    y, answers = y[~np.isnan(y)], answers[~np.isnan(y)]
    actual = (y[:, None] == np.arange(answers.shape[1])) * 1.0 if column.target.categories else y[:, None]
    first, second = actual - actual.mean(axis=0), answers - answers.mean(axis=0)
    correlation = (first * second).sum() / (np.linalg.norm(first) * np.linalg.norm(second) or 1)
    squares = (first**2).sum() or 1
    r_squared = 1 - ((actual - answers) ** 2).sum() / squares
    is_on_scale = bool(column.target.categories) or r_squared > 0 or answers.min() <= y.mean() <= answers.max()
    return Fit(float(correlation), float(r_squared), float((second**2).sum() / squares), bool(is_on_scale))


def class_order(labels: Ints, answers: Floats) -> list[int]:
    """Return the label that each of a model's classes stands for. It is its own number unless the rows show another."""
    count, excess = answers.shape[1], answers - answers.mean(axis=0)
    covariances = np.array([excess[labels == label].sum(axis=0) for label in range(count)])
    class_of = np.arange(count)
    for _ in range(count):  # The label and the class that go together best are paired first.
        label, position = np.unravel_index(covariances.argmax(), covariances.shape)
        class_of[label] = position
        covariances[label, :] = covariances[:, position] = -np.inf
    rows = np.arange(len(labels))
    gains = excess[rows, class_of[labels]] - excess[rows, labels]
    is_clear = gains.sum() > MIN_EVIDENCE * np.linalg.norm(gains)
    return np.argsort(class_of).tolist() if is_clear else list(range(count))


def as_target(own: Target, name: str, cells: pd.Series, answers: Floats) -> TargetColumn | None:
    """Read a column as a model's target, or return None if it cannot be that. `answers` are for the `compared_rows`.

    Positions stand for the column's classes in sorted order, as scikit-learn's encoder numbers them, unless the model
    clearly agrees with another order.
    """
    rows = compared_rows(len(cells))
    if cells.iloc[rows].isna().all():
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
        return as_named if np.sum(as_named.y == UNSEEN) <= MAX_UNKNOWN * cells.count() else None
    labels = tuple(sorted(found.categories))
    y = read(replace(own, categories=labels), True).y[rows]
    order = class_order(y[~np.isnan(y)].astype(np.int64), answers[~np.isnan(y)])
    return read(replace(own, categories=tuple(labels[label] for label in order)), True)
