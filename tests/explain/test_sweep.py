"""What a drag shows is what the rows on either side give."""

import numpy as np
import pandas as pd
import pytest
from helpers import mixed_data, report
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx
from scipy.stats import entropy
from sklearn.tree import DecisionTreeClassifier

import treeviz
from treeviz.engine.criteria import ENTROPY, GINI, SQUARED_ERROR
from treeviz.explain.dots import dots
from treeviz.explain.sweep import MAX_CUTS, moves, sweep

LOSSES = {
    ENTROPY: lambda y: len(y) * entropy(y.value_counts(), base=2),
    GINI: lambda y: len(y) * (1 - (y.value_counts(normalize=True) ** 2).sum()),
    SQUARED_ERROR: lambda y: ((y - y.mean()) ** 2).sum(),
}


def assert_is_of(outcome, y, sides):
    for criterion, found in outcome.items():
        loss = LOSSES[criterion]
        assert [(each.weight, each.loss) for each in found.branches] == [
            approx((side.sum(), loss(y[side])), abs=1e-9) for side in sides
        ]
        saved = loss(y[sides[0] | sides[1]]) - sum(loss(y[side]) for side in sides)
        assert found.gain == approx(saved / len(y), abs=1e-9)


@given(st.integers(0, 1000), st.sampled_from([0, 0.2]), st.sampled_from([0, 2, 3]))
def test_every_threshold_and_every_move_of_a_category(seed, gaps, classes):
    data = mixed_data(seed, 30, gaps, classes)
    frame, root = data.frame, report(treeviz.grow(data, max_depth=1))
    found = sweep(root, root.best_splits[0])
    values = np.unique(frame["a"].dropna())
    assert [cut.value for cut in found.cuts] == approx((values[1:] + values[:-1]) / 2)
    for cut, outcome in zip(found.cuts, found.outcomes, strict=True):
        assert_is_of(outcome, frame["y"], [frame["a"] <= cut.value, frame["a"] > cut.value])
    split, names = root.best_splits[1], root.tree.schema.features[1].categories
    for move in moves(root, split):
        groups = [{names[code] for code in set(group) ^ {move.code}} for group in split.groups]
        assert (move.outcome is None) == (not all(groups))
        if move.outcome:
            assert_is_of(move.outcome, frame["y"], [frame["b"].isin(group) for group in groups])


def test_li_hangs_example_8_2_lists_the_squared_error_of_every_cut():
    y = [5.56, 5.70, 5.91, 6.40, 6.80, 7.05, 8.90, 8.70, 9.00, 9.05]
    root = report(treeviz.grow(treeviz.load(pd.DataFrame({"x": range(1, 11), "y": y}), "y", ignore=[])))
    found = [outcome[SQUARED_ERROR].loss_after for outcome in sweep(root, root.node.split).outcomes]
    assert found == approx([15.72, 12.07, 8.36, 5.78, 3.91, 1.93, 8.01, 11.73, 15.74], abs=0.02)


def test_of_very_many_cuts_some_are_offered_with_exact_counts_and_each_criterions_best():
    random = np.random.default_rng(1)
    x = random.exponential(size=20_000).astype(np.float32).astype(float)
    frame = pd.DataFrame({"x": x, "y": np.where(random.random(len(x)) < x / 6, "p", "q")})
    root = report(treeviz.grow(treeviz.load(frame), max_depth=1))
    found = sweep(root, root.node.split)
    assert len(found.cuts) <= MAX_CUTS + 2 and found.best[ENTROPY] != found.best[GINI] == found.current
    assert [each[GINI].branches[0].weight for each in found.outcomes] == [(x <= cut.value).sum() for cut in found.cuts]
    for criterion, place in found.best.items():
        peer = DecisionTreeClassifier(criterion=criterion.name, max_depth=1).fit(frame[["x"]], frame["y"]).tree_
        assert found.cuts[place].value == approx(peer.threshold[0])


def test_cuts_that_the_limits_forbid_are_marked():
    root = report(treeviz.grow(treeviz.load("steps"), min_samples_leaf=3))
    assert sweep(root, root.node.split).is_allowed == [False] * 2 + [True] * 5 + [False] * 2


@pytest.mark.parametrize("most", [20, 1000])
def test_a_small_node_keeps_its_dots_and_each_dot_ends_where_the_library_says(most):
    data = treeviz.load("iris")
    tree = treeviz.grow(data)
    small = report(tree, next(k for k, node in enumerate(tree._tree.nodes) if node.rows == 6))
    found = dots(small.training, small.tree, small.frontier, most)
    assert (found.inside, len(found.table)) == (6, min(most, 150))
    assert [path[-1] for path in found.paths] == tree.apply(data).iloc[found.table.positions].tolist()
