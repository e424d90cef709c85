"""Each kind of split describes itself, and code that tells the kinds apart does so where mypy can check it."""

import ast
from pathlib import Path
from typing import get_args

import numpy as np
import pytest
from helpers import ROOT

from treeviz.engine import splits
from treeviz.engine.splits import (
    NO_BRANCH,
    Condition,
    Interval,
    Intervals,
    Membership,
    Partition,
    Presence,
    Split,
    Threshold,
)

KINDS = {kind.__name__ for kind in (*get_args(Split), *get_args(Condition))}
EXAMPLES = [
    Threshold(0, 1.5, 1.5),
    Threshold(0, 1.0, 1.0, slack=1e-6, missing=0),
    Partition(0, ((0,), (1, 3), (4,))),
    Partition(0, ((1,),), has_rest=True, missing=1),
    Partition(0, ((0, 1), (2,), ()), missing=2),
    Presence(0),
    Intervals(0, (Threshold(0, 1, 1), Threshold(0, 3, 3)), missing=1),
    Intervals(0, (Threshold(0, 2, 2),), missing=2),
]


def ends_in_assert_never(match):
    return ast.unparse(match.cases[-1].body[-1]).startswith("assert_never(")


def unchecked_lines(source):
    """Return the lines that test for a kind of split or condition in a way that would miss a new kind."""
    nodes = list(ast.walk(ast.parse(source)))
    imports = [node for node in nodes if isinstance(node, ast.ImportFrom) and node.module == splits.__name__]
    names = {alias.asname or alias.name for node in imports for alias in node.names if alias.name in KINDS}
    names |= {f"splits.{kind}" for kind in KINDS}

    def names_a_kind(*parts):
        inner = (node for part in parts for node in ast.walk(part) if isinstance(node, ast.Name | ast.Attribute))
        return any(ast.unparse(node) in names for node in inner)

    def is_unchecked(node):
        match node:
            case ast.Call(func=ast.Name(id="isinstance" | "issubclass")):
                return names_a_kind(node.args[1])
            case ast.Compare(left=ast.Call(func=ast.Name(id="type"))):
                return names_a_kind(*node.comparators)
            case ast.Match():
                return names_a_kind(*(case.pattern for case in node.cases)) and not ends_in_assert_never(node)
        return False

    return [node.lineno for node in nodes if is_unchecked(node)]


def test_kinds_are_told_apart_only_by_an_exhaustive_match():
    paths = {*(ROOT / "treeviz").rglob("*.py"), *(ROOT / "pages").glob("*.py")} - {Path(splits.__file__)}
    lines = [f"{path.relative_to(ROOT)}:{line}" for path in paths for line in unchecked_lines(path.read_bytes())]
    assert lines == []


@pytest.mark.parametrize(
    "code",
    [
        "isinstance(split, int | Threshold)",
        "isinstance(condition, splits.Interval)",
        "type(split) is Threshold",
        "match split:\n    case Threshold():\n        pass\n    case _:\n        pass",
    ],
)
def test_an_unchecked_test_of_kind_is_noticed(code):
    assert unchecked_lines(f"from treeviz.engine.splits import Threshold\n{code}") == [2]


def meets(condition, value):
    if np.isnan(value):
        return condition.or_missing
    if isinstance(condition, Interval):
        above, up_to = condition.above, condition.up_to
        return (not above or value > above.bound) and (not up_to or value <= up_to.bound)
    if isinstance(condition, Membership):
        return (value in condition.codes) != condition.is_excluded
    return not condition.or_missing


def test_every_kind_of_split_has_an_example():
    assert {type(split) for split in EXAMPLES} == set(get_args(Split))


@pytest.mark.parametrize("split", EXAMPLES, ids=repr)
def test_a_value_meets_the_condition_of_the_branch_that_it_takes_and_no_other(split):
    conditions = {branch: split.condition(branch) for branch in range(split.branches)}
    if split.unmatched:
        conditions[NO_BRANCH] = split.unmatched
    values = np.array([0, 1, 2, 3, 4, 5, np.nan])
    for value, taken in zip(values.tolist(), split.branch_of(values).tolist(), strict=True):
        is_shared = np.isnan(value) and split.missing is None
        met = [branch for branch, condition in conditions.items() if meets(condition, value)]
        assert met == ([] if is_shared else [taken])
