"""The curves of error, against scikit-learn and against trees that are grown one at a time."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from helpers import mixed_data, mixed_frame
from pytest import approx
from sklearn import model_selection
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

import treeviz
from treeviz.engine import routing
from treeviz.engine.evaluation import cross_validate, folds, hold_out, nested_samples
from treeviz.engine.fitting import fit
from treeviz.engine.prediction import score
from treeviz.engine.progress import silent
from treeviz.engine.settings import make_recipe
from treeviz.engine.training import Training
from treeviz.explain.size_curves import SizeCurve, learning_curve, size_curve

LIMITS = {"depth": "max_depth", "leaves": "max_leaf_nodes"}


def table_of(source, **roles):
    return treeviz.load(source, **roles)._loaded.table


def on_a_line(is_number):
    """With one feature no two can tie, and scikit-learn holds its whole values exactly."""
    random = np.random.default_rng(0)
    x = random.choice(100_000, 203, replace=False)
    y = np.sin(x / 15_000) + random.normal(0, 0.6, len(x))
    return table_of(pd.DataFrame({"x": x, "y": y if is_number else np.where(y > 0.5, "p", "q")}), ignore=[])


def peer_of(is_number, **settings):
    """Give the model, its scoring, and the way from its scores to errors."""
    if is_number:
        return DecisionTreeRegressor(**settings), "neg_root_mean_squared_error", np.negative
    return DecisionTreeClassifier(**settings), "accuracy", lambda scores: 1 - scores


@pytest.mark.parametrize("is_number", [False, True])
@pytest.mark.parametrize("axis", LIMITS)
def test_the_size_curve_is_scikit_learns_validation_curve(axis, is_number):
    whole = on_a_line(is_number)
    table, test = hold_out(whole, 0.25, 0)
    curve = size_curve(axis, make_recipe(table.schema, "cart"), table, table, test, 0, silent)
    model, scoring, as_error = peer_of(is_number)
    splits = [(rows.positions, held.positions) for rows, held in [(table, test), *folds(table, 0)]]
    compared = slice(1, None if is_number else 5)  # the peer has no bare root, and few rows of classes tie
    options = {"param_name": LIMITS[axis], "param_range": curve.sizes[compared], "cv": splits, "scoring": scoring}
    own, unseen = map(as_error, model_selection.validation_curve(model, whole.x.T, whole.y, **options))
    assert curve.training[compared] == approx(own[:, 0], abs=1e-9)
    assert curve.test[compared] == approx(unseen[:, 0])
    assert curve.validated[compared] == approx(unseen[:, 1:].mean(axis=1))
    assert curve.spread[compared] == approx(unseen[:, 1:].std(axis=1, ddof=1))


@pytest.mark.parametrize(("is_number", "weights"), [(True, {}), (False, {"class_weight": "balanced"})])
def test_the_learning_curve_is_scikit_learns(is_number, weights):
    whole, depth = on_a_line(is_number), 3 if is_number else 1
    table, test = hold_out(whole, 53 / 203, 0)
    curve = learning_curve(make_recipe(table.schema, "cart", max_depth=depth, **weights), table, None, test, 0, silent)
    assert curve.sizes == [6, 12, 24, 36, 54, 72, 96, 120]

    def in_order(rows):
        return pd.unique(np.concatenate([part.positions for part in nested_samples(rows, curve.sizes, 0)]))

    model, scoring, as_error = peer_of(is_number, max_depth=depth, **weights)
    pairs = [(in_order(rows), held.positions) for rows, held in folds(table, 0)]
    options = {"cv": [*pairs, *((rows, test.positions) for rows, _ in pairs)], "scoring": scoring}
    _, own, unseen = model_selection.learning_curve(model, whole.x.T, whole.y, train_sizes=curve.sizes, **options)
    assert curve.training == approx(as_error(own).mean(axis=1), abs=1e-9)
    assert curve.folds == approx(as_error(unseen[:, :5]).T)
    assert curve.test == approx(as_error(unseen[:, 5:]).mean(axis=1))


@pytest.mark.parametrize("axis", LIMITS)
@pytest.mark.parametrize(
    ("algorithm", "changes"),
    [("id3", {}), ("j48", {}), ("cart", {"class_weight": "balanced"}), ("cart", {"max_nodes": 21})],
)
def test_each_point_is_the_tree_that_is_grown_at_that_size(axis, algorithm, changes, monkeypatch):
    monkeypatch.setattr(routing, "FRONTIER_ENTRIES", 60)  # so that growth goes depth first, as on a huge table
    monkeypatch.setattr(routing, "SHARED_ENTRIES", 60)
    table, test = hold_out(mixed_data(3, rows=120, gaps=0.1)._loaded.table, 0.3, 0)
    recipe, sample = replace(make_recipe(table.schema, algorithm).unpruned, **changes), table.at_most(40)
    curve = size_curve(axis, recipe, table, sample, test, 0, silent)
    assert len(curve.sizes) > 3 and curve.is_cut_short == (axis == "depth" and "max_nodes" in changes)
    for place, size in list(enumerate(curve.sizes))[:7]:
        limited = replace(recipe, **{LIMITS[axis]: size})
        tree = fit(Training(table, limited))
        assert (curve.training[place], curve.test[place]) == approx((1 - score(tree, table), 1 - score(tree, test)))
        assert curve.folds[:, place] == approx(1 - cross_validate(sample, limited, 0).values)


def test_the_curve_passes_over_sizes_that_cannot_split_and_ends_with_the_full_tree():
    table = table_of("tennis")  # Quinlan's tree has three branches at the root, five leaves and depth 2
    curves = (size_curve(axis, make_recipe(table.schema, "id3"), table, table, None, 0, silent) for axis in LIMITS)
    assert [curve.sizes for curve in curves] == [[0, 1, 2], [1, 3, 4, 5]]


def test_samples_are_nested_and_keep_a_rare_class():
    small, large, whole = nested_samples(table_of("imbalanced"), [20, 100, 999], 0)
    assert [part.class_sizes.tolist() for part in (small, large, whole)] == [[19, 1], [95, 5], [380, 20]]
    assert set(small.positions) < set(large.positions)


def test_counted_rows_give_the_learning_curve_of_the_rows_written_out():
    frame = mixed_frame(1, 30, gaps=0.1)
    counted = table_of(frame.assign(n=np.arange(30) % 4 + 1), target=frame.columns[-1], types={"n": "count"})
    recipe = make_recipe(counted.schema, "c45")
    one, other = (learning_curve(recipe, each, None, None, 0, silent) for each in (counted, counted.written_out()))
    assert one.sizes == other.sizes and one.sizes[-1] > len(counted)
    assert one.folds == approx(other.folds) and one.training == approx(other.training)


def test_a_learning_curve_prunes_by_the_validation_rows():
    table, validation = hold_out(table_of("moons"), 1 / 3, 0)
    recipe = make_recipe(table.schema, "cart", prune="validation_post")
    curve = learning_curve(recipe, table, validation, None, 0, silent)
    expected = [1 - score(fit(Training(rows, recipe), validation), held) for rows, held in folds(table, 0)]
    assert curve.folds[:, -1] == approx(expected) and curve.training[-1] > 0


@pytest.mark.parametrize("unit", [1e-200, 1, 1e200])
def test_the_size_is_chosen_by_one_standard_error_whatever_the_unit_and_the_test_rows_say(unit):
    # The means are 0.30, 0.12, 0.10 and 0.20, and the best has a standard error of 0.03.
    by_fold = np.array([[0.3, 0.12, 0.07, 0.2], [0.3, 0.12, 0.13, 0.2]]) * unit
    falling = np.array([3, 2, 1, 0]) * unit
    curve = SizeCurve(table_of("sine").schema, "depth", [0, 1, 2, 3], by_fold, falling, falling)
    assert (curve.best, curve.overfits) == (1, True)
    assert not replace(curve, sizes=[0, 1], folds=by_fold[:, :2], training=falling[:2]).overfits
