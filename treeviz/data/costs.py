"""This module checks the costs that a user gives to errors, and turns them into class weights and thresholds."""

from collections.abc import Mapping
from dataclasses import replace
from numbers import Real
from typing import Any

import numpy as np

from treeviz.arrays import Floats
from treeviz.data.feature import Label
from treeviz.data.matching import class_position
from treeviz.data.table import Table
from treeviz.data.target import Costs, Target
from treeviz.errors import TreevizError
from treeviz.messages import msg, quoted

# Within these bounds, the cheapest class still counts in the search's fixed-point sums.
MIN_COST, MAX_COST = 0.001, 1_000_000.0

NamedCosts = Mapping[tuple[Label, Label], float]  # by actual and predicted class


def checked_costs(target: Target, matrix: Floats) -> Costs:
    """Return a square matrix as a target's costs, which are empty if every error costs 1."""
    if matrix.diagonal().any():
        raise TreevizError(msg("A right answer costs nothing. Give costs for errors alone."))
    if not ((matrix == 0) | ((matrix >= MIN_COST) & (matrix <= MAX_COST))).all():
        fault = msg("A cost must be 0, or a number from {least} to {most:,.0f}.", least=MIN_COST, most=MAX_COST)
        raise TreevizError(fault)
    if np.array_equal(matrix, target.with_costs(()).cost_matrix):
        return ()
    if not matrix.any(axis=1).all():
        label = target.label(matrix.any(axis=1).argmin().item())
        raise TreevizError(msg("No error on {label} costs anything. Give one a cost above 0.", label=quoted(label)))
    return tuple(map(tuple, matrix.tolist()))


def read_costs(target: Target, given: Any) -> Costs:
    """Read the `costs` of `grow`. An error that they do not name costs 1."""
    if not target.categories:
        raise TreevizError(msg("costs needs classes, but the target holds numbers. Leave it out."))
    if not isinstance(given, Mapping) or not all(
        isinstance(pair, tuple) and len(pair) == 2 and isinstance(cost, Real) for pair, cost in given.items()
    ):
        raise TreevizError(msg('costs must map (actual, predicted) to a number, as in {{("bad", "good"): 5}}.'))
    matrix = target.with_costs(()).cost_matrix
    for (actual, predicted), cost in given.items():
        matrix[class_position(target, actual), class_position(target, predicted)] = cost
    return checked_costs(target, matrix)


def named_costs(target: Target) -> NamedCosts:
    """Return a target's costs as `grow` takes them."""
    labels = target.categories
    return {
        (labels[actual], labels[predicted]): cost
        for actual, row in enumerate(target.costs)
        for predicted, cost in enumerate(row)
        if actual != predicted and cost != 1
    }


def with_costs(table: Table, costs: Costs) -> Table:
    target = table.schema.target
    return (
        table
        if costs == target.costs
        else replace(table, schema=replace(table.schema, target=target.with_costs(costs)))
    )


def class_factors(target: Target) -> Floats:
    """Return how many times a row of each class counts while splits are scored.

    These are Breiman's altered priors: a class weighs what its errors cost together. The lightest weighs 1.
    """
    totals = target.cost_matrix.sum(axis=1)
    return totals / totals.min()


def implied_threshold(target: Target, positive: int) -> float:
    """Return the probability from which it is cheaper to predict one of two classes than the other."""
    false_alarm, miss = target.cost_matrix[1 - positive, positive], target.cost_matrix[positive, 1 - positive]
    return float(false_alarm / (false_alarm + miss))


def implied_costs(threshold: float, positive: int) -> Costs:
    """Return the costs, to four digits, whose `implied_threshold` is this one. The cheaper error costs 1."""
    miss, false_alarm = (float(f"{max(1, odds):.4g}") for odds in (1 / threshold - 1, threshold / (1 - threshold)))
    return ((0.0, false_alarm), (miss, 0.0)) if positive else ((0.0, miss), (false_alarm, 0.0))
