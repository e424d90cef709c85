"""CHAID against Kass's steps, written out plainly over SciPy's tests."""

from itertools import combinations, product
from math import log10

import numpy as np
import pandas as pd
import pytest
from helpers import nodes, outline, report
from pytest import approx
from scipy import stats

import treeviz
from treeviz.engine.search.chaid import MAX_CATEGORIES, groupings

GRADES = list("abcdef")
SMALL = {"min_samples_split": 2, "min_samples_leaf": 1}


def is_allowed(group, has_order):
    """Tell whether some positions may be one group. The missing values, None, may be with any."""
    known = sorted(each for each in group if each is not None)
    return not (has_order and known) or known[-1] - known[0] == len(known) - 1


def counted_groupings(values, groups, has_order):
    found = set()
    for places in product(range(groups), repeat=len(values)):
        parts = [frozenset(v for v, place in zip(values, places, strict=True) if place == k) for k in range(groups)]
        if all(part and is_allowed(part, has_order) for part in parts):
            found.add(frozenset(parts))
    return len(found)


@pytest.mark.parametrize(("has_order", "has_missing"), list(product([False, True], repeat=2)))
def test_bonferronis_factor_counts_the_groupings(has_order, has_missing):
    for count in range(2, 7):
        values = [*range(count - 1), None if has_missing else count - 1]
        for groups in range(1, min(count, 5) + 1):
            assert groupings(count, groups, has_order, has_missing) == counted_groupings(values, groups, has_order)


def p_of(samples):
    if samples[0].dtype.kind == "f":
        return stats.f_oneway(*samples).pvalue
    return stats.chi2_contingency(pd.DataFrame([each.value_counts() for each in samples]).fillna(0), False).pvalue


def merged_by_hand(positions, y, has_order):
    """Return the groups that are left, and their p."""

    def p(groups):
        return p_of([y[[each in group for each in positions]] for group in groups])

    groups = {frozenset([each]) for each in positions}
    while len(groups) > 2:
        alike = max((pair for pair in combinations(groups, 2) if is_allowed(pair[0] | pair[1], has_order)), key=p)
        if p(alike) < 0.05:
            break
        groups = groups - set(alike) | {alike[0] | alike[1]}
    return groups, p(groups)


@pytest.mark.parametrize("kind", ["category", "ordered", "number"])
@pytest.mark.parametrize("classes", [0, 2, 3])
@pytest.mark.parametrize("gaps", [0, 0.15])
def test_the_groups_and_their_adjusted_p_are_kass(kind, classes, gaps):
    random = np.random.default_rng([classes, len(kind)])
    codes = random.integers(0, 6, 600)
    y = pd.Series(random.normal(random.normal(size=6)[codes] * 0.7))
    y = pd.qcut(y, classes, list("pqr")[:classes]).astype(str) if classes else y
    column = pd.Series(codes if kind == "number" else np.array(GRADES)[codes]).mask(random.random(600) < gaps)
    positions = [None if lacks else code for code, lacks in zip(codes.tolist(), column.isna(), strict=True)]
    frame = pd.DataFrame({"x": column, "y": y})
    data = treeviz.load(frame, ignore=[], types={"x": GRADES if kind == "ordered" else kind})
    tree, (groups, p) = (
        treeviz.grow(data, "chaid", max_depth=1, **SMALL),
        merged_by_hand(positions, y, kind != "category"),
    )

    leaves = tree.apply(frame).tolist()
    assert {frozenset(v for v, at in zip(positions, leaves, strict=True) if at == leaf) for leaf in leaves} == groups
    factor = counted_groupings(list(set(positions)), len(groups), kind != "category")
    assert report(tree).merging(0).score == approx(-log10(p * factor))
    assert f"Bonferroni's factor = {factor}\n" in str(tree.explain(0))


def counted(**rates):
    """Return a table with so many rows of yes and of no for each category."""
    lines = [(name, answer, count) for name, pair in rates.items() for answer, count in zip("yn", pair, strict=True)]
    return pd.DataFrame(lines, columns=["x", "y", "Freq"])


def test_counted_rows_give_the_tree_of_the_rows_written_out():
    frame = counted(a=(90, 10), b=(85, 15), c=(50, 50), d=(8, 92))
    written = frame.loc[frame.index.repeat(frame["Freq"]), ["x", "y"]]
    assert {outline(treeviz.grow(treeviz.load(each, "y"), "chaid")) for each in (frame, written)} == {
        "x(a|b:y c:y d:n)"
    }


def test_a_group_with_too_few_rows_joins_the_one_most_like_it():
    data = treeviz.load(counted(a=(180, 20), b=(100, 100), c=(0, 20)), "y")
    assert outline(treeviz.grow(data, "chaid", **SMALL)) == "x(a:y b:y c:n)"
    assert outline(treeviz.grow(data, "chaid")) == "x(a:y b|c:n)"


def test_a_difference_that_the_factor_explains_makes_no_split():
    """Two groups of these four categories differ with a p of 0.016, but there are seven ways to make two."""
    tree = treeviz.grow(treeviz.load(counted(a=(56, 44), b=(56, 44), c=(44, 56), d=(44, 56)), "y"), "chaid")
    assert [node["reason"] for node in nodes(tree)] == ["chance"]
    assert "Adjusted p = 0.016 × 7 = 0.115" in str(tree.explain(0, "x"))


def test_numbers_are_cut_at_the_deciles_of_the_whole_table():
    frame = pd.DataFrame({"x": np.arange(1, 1001) * 0.5, "y": np.repeat(list("pqp"), [320, 380, 300])})
    assert nodes(treeviz.grow(treeviz.load(frame, ignore=[]), "chaid"))[0]["thresholds"] == [150, 200, 350]


def test_of_very_many_categories_the_rarest_start_as_one():
    names = [f"town {k}" for k in range(200)]
    frame = pd.DataFrame({"x": names + names[:80] * 20}).assign(y=lambda rows: rows["x"].str.endswith(tuple("01234")))
    tree = treeviz.grow(treeviz.load(frame, "y", ignore=[]), "chaid")
    sizes = list(map(len, report(tree).merging(0).categories))
    assert sizes == [1] * (MAX_CATEGORIES - 1) + [200 - MAX_CATEGORIES + 1]
