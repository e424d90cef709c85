"""Boosting's rounds as they are shown, against Li Hang's chapter 8, scikit-learn and plain arithmetic."""

from dataclasses import replace
from itertools import pairwise, product

import numpy as np
import pandas as pd
import pytest
from helpers import mixed_data, read
from pytest import approx
from sklearn import ensemble
from sklearn.datasets import make_friedman1

import treeviz
from treeviz.draw.scenes import rounds as scenes
from treeviz.draw.scenes import terms
from treeviz.draw.scenes.plots import FIRST_CODE, SHADES
from treeviz.engine.ensembles.adaboost import adaboost
from treeviz.engine.ensembles.ensemble import Boosting
from treeviz.engine.ensembles.forest import grow_forest
from treeviz.engine.ensembles.gradient_boosting import REGRESSION_TREE, gradient_boost
from treeviz.engine.ensembles.xgboost import xgboost, xgboost_recipe
from treeviz.engine.evaluation import folds, hold_out
from treeviz.engine.progress import silent
from treeviz.engine.recipes import CART
from treeviz.engine.split_rules import XGBoostRules
from treeviz.engine.training import Training
from treeviz.explain.error_curves import ErrorCurves
from treeviz.explain.regions import beside_one_tree
from treeviz.explain.rounds import rounds_of
from treeviz.explain.row_sum import RowSum
from treeviz.phrase import adaboost as adaboost_texts
from treeviz.phrase import forest as forest_texts
from treeviz.phrase import gradient_boosting as gradient_texts
from treeviz.phrase import row_sum
from treeviz.phrase.document import as_text


def table(name):
    return treeviz.load(name)._loaded.table


def ada(rows, rounds, rate=1.0, **settings):
    return adaboost(Training(rows, replace(CART, max_depth=1, **settings)), Boosting(rounds, rate))


def gradient(rows, rounds, rate=1.0, from_zero=False, **settings):
    recipe = replace(REGRESSION_TREE, **{"max_depth": 1, **settings})
    return gradient_boost(Training(rows, recipe), Boosting(rounds, rate, from_zero))


def forest(rows, size):
    recipe = CART if rows.schema.classes else REGRESSION_TREE
    return grow_forest(Training(rows, replace(recipe, max_depth=3)), size, 1, seed=0)


def test_example_8_1_line_for_line():
    first, second, third = rounds_of(ada(table("adaboost"), 3))
    assert first.update.next_weights == approx([1 / 14] * 6 + [1 / 6] * 3 + [1 / 14])
    assert second.update.next_weights == approx([1 / 22] * 3 + [1 / 6] * 3 + [7 / 66] * 3 + [1 / 22])
    assert third.update.next_weights == approx([0.125] * 3 + [0.102] * 3 + [0.065] * 3 + [0.125], abs=5e-4)
    assert as_text(adaboost_texts.calculation(second, 0)).splitlines()[:6] == [
        "G₂(x) = 1 if x ≤ 8.5; -1 if x > 8.5",
        "e₂ = 3 × 0.07143 = 0.2143",
        "α₂ = ½ ln ((1 − e₂)/e₂) = ½ ln ((1 − 0.2143)/0.2143) = 0.6496",
        "Z₂ = 0.7857 × exp(−0.6496) + 0.2143 × exp(0.6496) = 0.8207",
        "w = (0.07143 × exp(−0.6496)/0.8207) = 0.04545",
        "w = (0.07143 × exp(0.6496)/0.8207) = 0.1667",
    ]
    last = as_text(adaboost_texts.calculation(third, 0))
    assert "f₃(x) = 0.4236 G₁(x) + 0.6496 G₂(x) + 0.752 G₃(x)" in last and "its weight is 1.504" in last
    assert [each.wrong_so_far for each in (first, second, third)] == [3, 3, 0]
    assert [each.update.normaliser for each in (first, second)] == approx([2 * 0.21**0.5, 2 * 33**0.5 / 14])


def test_an_error_with_too_many_weights_to_list_is_written_as_their_sum():
    *_, last = rounds_of(ada(table("moons"), 12))
    written, figure = as_text([adaboost_texts.error(last)]).splitlines()[-1].rsplit(" = ", 1)
    assert written == "e₁₂ = Σ w"
    assert float(figure) == approx(last.update.weights[last.update.is_wrong].sum(), abs=5e-5)


def test_example_8_2_line_for_line():
    first, second, *_, last = rounds_of(gradient(table("residuals"), 6, from_zero=True))
    assert "T₁(x) = 6.24 if x ≤ 6.5; 8.91 if x > 6.5" in as_text(gradient_texts.calculation(first, 0))
    assert second.residuals == approx([-0.68, -0.54, -0.33, 0.16, 0.56, 0.81, -0.01, -0.21, 0.09, 0.14], abs=0.005)
    assert "from 1.930 to 0.801" in str(gradient_texts.headline(second))
    assert [piece.after for piece in last.pieces(8)] == approx([5.63, 5.81831, 6.551644, 6.819699, 8.950162], abs=1e-6)


@pytest.mark.parametrize("boost", [ada, gradient])
def test_counted_lines_are_boosted_as_their_rows_would_be(boost):
    counted = table("employees")
    assert boost(counted, 8, 0.5).answers(counted.x) == approx(boost(counted.written_out(), 8, 0.5).answers(counted.x))


@pytest.mark.parametrize(("boost", "name"), [(ada, "AdaBoostClassifier"), (gradient, "GradientBoostingClassifier")])
def test_balanced_classes_are_row_weights(boost, name):
    rows = table("imbalanced")
    peer = getattr(ensemble, name)(n_estimators=5, learning_rate=1, **{"max_depth": 1} if boost is gradient else {})
    peer.fit(rows.x.T, rows.y, np.where(rows.y, 19, 1))
    *_, predicted = boost(rows, 5, class_weight="balanced").staged_predictions(rows.x)
    assert list(predicted) == list(peer.predict(rows.x.T))


@pytest.mark.parametrize("classes", [0, 2, 3])
def test_a_leafs_sums_give_its_value_though_missing_values_divide_rows(classes):
    model = gradient(mixed_data(0, 90, 0.15, classes)._loaded.table, 3, 0.5, max_depth=2)
    *_, last = rounds_of(model, model.trees_a_round - 1)
    below = last.sums.curvatures * (1.5 if classes == 3 else 1) if classes else last.sums.weights
    assert last.sums.residuals / below == approx(last.tree.answers[:, 0], abs=1e-9)
    assert last.after == approx(last.before + 0.5 * last.values)


def test_the_larger_of_two_numbers_is_the_one_that_is_scored():
    first, *_ = rounds_of(gradient(table("adaboost"), 1))
    assert "f₀(x) = ln (6/4) = 0.405" in as_text(gradient_texts.calculation(first, 0))


def test_a_lone_class_is_certain():
    (only,) = rounds_of(gradient(read("x,y\n1,a\n2,a\n", ignore=[])._loaded.table, 3))
    assert "p = (exp(0)/exp(0)) = 1" in as_text(gradient_texts.calculation(only, 0))


def test_error_curves_are_scikit_learns():
    x, y = make_friedman1(300, noise=1, random_state=0)
    frame = pd.DataFrame(x.astype("float32").astype(float)).add_prefix("x").assign(y=y)
    rows, settings = treeviz.load(frame, "y")._loaded.table, Boosting(12, 0.5)

    def peer(train, test):
        model = ensemble.GradientBoostingRegressor(n_estimators=12, learning_rate=0.5, max_depth=1)
        stages = model.fit(train.x.T, train.y).staged_predict(test.x.T)
        return [np.sqrt(np.mean((each - test.y) ** 2)) for each in stages]

    def curves(train, test):
        model = gradient(train, 12, 0.5)
        return ErrorCurves.of(gradient_boost, model.whole, model, settings, test, 0, silent)

    train, test = hold_out(rows, 0.25, 0)
    tested = curves(train, test)
    assert (tested.training, tested.unseen) == (approx(peer(train, train)), approx(peer(train, test)))
    folded = curves(rows, None)
    assert folded.unseen == approx(np.mean([peer(*each) for each in folds(rows, 0)], axis=0))


def colour_under_each_dot(scene, plot):
    across, up = (scene["parts"][plot[side]]["dots"] for side in "xy")
    xs, ys, cells = (scene["parts"][plot["mosaic"][name]] for name in ("x", "y", "cells"))
    places = zip(np.searchsorted(xs, across) - 1, np.searchsorted(ys, up) - 1, strict=True)
    return np.array([(ord(cells[row * (len(xs) - 1) + column]) - FIRST_CODE) // SHADES for column, row in places])


@pytest.mark.parametrize("boost", [ada, gradient])
def test_each_dot_lies_in_the_region_of_its_prediction(boost):
    """The table has whole numbers, categories and missing values, so that no dot lies on an edge."""
    random = np.random.default_rng(0)
    frame = pd.DataFrame({"n": random.integers(0, 30, 200) * 1.0, "c": random.choice(list("abcd"), 200)})
    frame["y"] = np.where((frame["n"] % 20 > 9) ^ (frame["c"] == "a"), "p", random.choice(list("qr"), 200))
    frame.loc[::9, "n"], frame.loc[::7, "c"] = np.nan, None
    model = boost(rows := treeviz.load(frame, "y", ignore=[])._loaded.table, 8)
    scene = (scenes.of_adaboost if boost is ada else scenes.of_gradient_boosting)(rounds_of(model), (0, 1), silent)
    for (_, so_far), predicted in zip(scene["frames"], model.staged_predictions(rows.x), strict=True):
        assert list(colour_under_each_dot(scene, so_far)) == list(predicted)
        assert so_far["ringed"] == list(np.flatnonzero(predicted != rows.y))


def test_a_dots_area_is_its_weight():
    scene = scenes.of_adaboost(rounds_of(ada(table("adaboost"), 2)), (0,), silent)
    first, second = (frame[0] for frame in scene["frames"])
    assert (first["ringed"], second["ringed"], set(first["sizes"])) == ([6, 7, 8], [3, 4, 5], {10})
    assert np.square(second["sizes"]) / 1000 == approx([1 / 14] * 6 + [1 / 6] * 3 + [1 / 14], abs=0.008)


def test_the_plot_of_a_stump_turns_to_its_feature():
    rows = table("wine")
    model = ada(rows, 6)
    scene = scenes.of_adaboost(rounds_of(model), (0, 1), silent)
    for (own, _), tree in zip(scene["frames"], model.trees, strict=True):
        assert rows.schema.names[tree.nodes[0].split.feature] in [scene["parts"][own[side]]["title"] for side in "xy"]


def test_a_forests_regions_hold_the_other_features_at_their_median():
    data = treeviz.load("iris")
    tree, model = treeviz.grow(data), forest(data._loaded.table, 5)
    single, *staged = beside_one_tree(model, tree._tree, (2, 3), silent)
    x = single.cells.x
    assert (set(x[0]), set(x[1]), single.cells.areas.sum()) == ({5.8}, {3.0}, approx(1))
    assert list(tree.predict(x.T)) == [tree._tree.schema.classes[int(k)] for k in single.predictions]
    assert list(staged[-1].predictions) == list(model.answers(x).argmax(axis=1))


def test_a_forests_tree_shows_the_rows_and_features_that_it_drew():
    rows = table("loan")
    model = forest(rows, 2)
    drawn = np.random.default_rng([0, 1]).choice(15, 15)
    scene = scenes.of_forest(model, beside_one_tree(model, model.trees[0], (1, 2), silent), silent)
    assert scene["frames"][1][1]["hollow"] == sorted(set(range(15)) - set(drawn))
    assert f"left {1 - len(set(drawn)) / 15:.1%}".replace(".0%", "%") in as_text(forest_texts.drawn_rows(model, 2))
    (_, grid), root = forest_texts.drawn_features(model.trees[1]), model.trees[1].nodes[0]
    assert str(grid.rows[0][1]) == rows.schema.names[root.split.feature]


@pytest.mark.parametrize(
    ("make", "name"),
    [*product([ada, gradient, forest], ["adaboost", "penguins"]), (gradient, "sine"), (forest, "sine")],
)
def test_a_rows_terms_add_up_to_its_prediction(make, name):
    rows = table(name)
    model = make(rows, 4)
    for line in (0, 3):  # the fourth penguin has no measurements
        found = RowSum.of(model, rows, line, silent)
        assert found.answer == approx(model.answers(rows.x)[line])
        lines = terms.scene(found, 0)["lines"]
        assert len(lines) == 4 and as_text(row_sum.calculation(found, 0))
        assert make is not gradient or all(a["span"][1] == b["span"][0] for a, b in pairwise(lines))


def test_a_rows_vote_is_written_as_the_book_has_it():
    found = RowSum.of(ada(table("adaboost"), 3), table("adaboost"), 3, silent)
    assert "f(x) = Σ α G(x) = −0.4236 + 0.6496 − 0.752 = −0.526" in as_text(row_sum.calculation(found, 0))


def regularised(rows, rounds, rate, from_zero, max_depth):
    return xgboost(Training(rows, xgboost_recipe(XGBoostRules(), max_depth)), Boosting(rounds, rate, from_zero))


def test_an_xgboost_leaf_is_drawn_at_its_weight():
    """Li Hang's ten targets add up to 73.07, and λ = 1 draws the one leaf's weight below their mean."""
    rows = table("residuals")
    scene = scenes.of_gradient_boosting(rounds_of(regularised(rows, 1, 1.0, True, 1)), (0,), silent)
    plot = scene["frames"][0][0]
    ((_, _, level),) = plot["levels"]
    assert np.interp(level, sorted(scene["parts"][plot["y"]]["dots"]), sorted(rows.y)) == approx(73.07 / 11, abs=0.02)


def test_the_vanishing_terms_of_a_converged_booster_add_no_decimals():
    rows = table("loan")
    total = RowSum.of(regularised(rows, 50, 0.3, False, 3), rows, 0, silent)
    assert np.median(np.abs(total.terms)) < 1e-3
    assert row_sum.figures(total)(total.terms[0, 0]) == "−0.2278"  # 0.3 × −2.4 / (2.16 + 1)
