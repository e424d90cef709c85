import io
import json
import pickle

import numpy as np
import pandas as pd
import pytest
from helpers import nodes
from pytest import approx
from sklearn import ensemble
from sklearn.datasets import make_classification, make_friedman1
from sklearn.model_selection import GridSearchCV
from sklearn.tree import DecisionTreeClassifier

import treeviz
from treeviz import AdaBoostClassifier, GradientBoostingClassifier, GradientBoostingRegressor, TreeClassifier
from treeviz.data import table as tables

XOR = [[0, 0], [0, 1], [1, 0], [1, 1]], [0, 1, 1, 0]


def columns(name):
    data = treeviz.load(name)
    return data.frame[data.features], data.frame[data.target]


def cuts(model):
    return [nodes(tree)[0]["threshold"] for tree in model.estimators_]


def classes(count, seed):
    """scikit-learn holds features in single precision."""
    x, y = make_classification(600, 6, n_informative=4, n_classes=count, flip_y=0.2, random_state=seed)
    return x.astype("float32").astype(float), y


def weights(seed):
    return np.random.default_rng(seed).uniform(0.2, 3, 600) if seed else None


def assert_alike(ours, peer, x, methods, attributes):
    for method in methods:
        found, expected = (np.array(list(getattr(model, method)(x)), float) for model in (ours, peer))
        np.testing.assert_allclose(found, expected, rtol=0, atol=1e-8, equal_nan=False, err_msg=method, strict=True)
    for name in attributes:
        assert getattr(ours, name) == approx(getattr(peer, name), abs=1e-8), name


CLASS_METHODS = [
    stage + name for stage in ("", "staged_") for name in ("predict", "predict_proba", "decision_function")
]


@pytest.mark.parametrize("criterion", ["gini", "entropy", "misclassification"])
def test_li_hangs_example_8_1(criterion):
    x, y = columns("adaboost")
    model = AdaBoostClassifier(TreeClassifier(criterion=criterion, max_depth=1), n_estimators=3).fit(x, y)
    assert cuts(model) == [2.5, 8.5, 5.5] and model.estimator_errors_ == approx([3 / 10, 3 / 14, 2 / 11])
    assert model.estimator_weights_ / 2 == approx([0.423649, 0.649641, 0.752039], abs=1e-6)
    assert [(each != y).sum() for each in model.staged_predict(x)] == [3, 3, 0] and model.stop_reason_ is None


def test_li_hangs_example_8_2():
    x, y = columns("residuals")
    model = GradientBoostingRegressor(n_estimators=6, learning_rate=1, max_depth=1, init="zero").fit(x, y)
    assert cuts(model) == [6.5, 3.5, 6.5, 4.5, 6.5, 2.5]
    assert 10 * model.train_score_ == approx([1.930008, 0.800675, 0.478008, 0.305559, 0.228915, 0.172178], abs=1e-6)
    assert model.predict(x) == approx([5.63, 5.63, 5.81831, 6.551644, *[6.819699] * 2, *[8.950162] * 4], abs=1e-6)


@pytest.mark.parametrize(
    ("count", "depth", "rate", "seed"), [(2, 1, 1, 0), (2, 2, 0.3, 1), (4, 1, 1.5, 2), (3, 2, 1, 0)]
)
def test_adaboost_agrees_with_scikit_learn_round_for_round(count, depth, rate, seed):
    (x, y), settings = classes(count, seed), {"n_estimators": 20, "learning_rate": rate}
    ours = AdaBoostClassifier(TreeClassifier(max_depth=depth), **settings).fit(x, y, weights(seed))
    peer = ensemble.AdaBoostClassifier(DecisionTreeClassifier(max_depth=depth), **settings).fit(x, y, weights(seed))
    attributes = "estimator_weights_", "estimator_errors_", "feature_importances_", "n_classes_"
    assert_alike(ours, peer, x, CLASS_METHODS, attributes)


GRADIENT_CASES = [(0, {}), (1, {"init": "zero", "learning_rate": 0.7}), (2, {"max_leaf_nodes": 5, "max_depth": None})]
GRADIENT_ATTRIBUTES = "train_score_", "feature_importances_", "n_estimators_", "n_trees_per_iteration_"


@pytest.mark.parametrize(("seed", "settings"), GRADIENT_CASES)
def test_gradient_boosting_of_numbers_agrees_with_scikit_learn_round_for_round(seed, settings):
    x, y = make_friedman1(600, noise=1, random_state=seed)
    x, settings = x.astype("float32").astype(float), {"n_estimators": 15, "min_samples_leaf": 20, **settings}
    ours, peer = (each.GradientBoostingRegressor(**settings).fit(x, y, weights(seed)) for each in (treeviz, ensemble))
    assert_alike(ours, peer, x, ["predict", "staged_predict"], GRADIENT_ATTRIBUTES)
    assert ours.estimators_[-1].predict(x).to_numpy() == approx(peer.estimators_[-1, 0].predict(x))


@pytest.mark.parametrize("count", [2, 3])
@pytest.mark.parametrize(("seed", "settings"), GRADIENT_CASES[1:])
def test_gradient_boosting_of_classes_agrees_with_scikit_learn_round_for_round(count, seed, settings):
    (x, y), settings = classes(count, seed), {"n_estimators": 8, "min_samples_leaf": 30, "max_depth": 2, **settings}
    ours, peer = (each.GradientBoostingClassifier(**settings).fit(x, y, weights(seed)) for each in (treeviz, ensemble))
    assert_alike(ours, peer, x, CLASS_METHODS, GRADIENT_ATTRIBUTES)
    assert ours.estimators_.flat[-1].predict(x).to_numpy() == approx(peer.estimators_[-1, -1].predict(x))


@pytest.mark.parametrize("name", ["AdaBoostClassifier", "GradientBoostingClassifier", "GradientBoostingRegressor"])
def test_the_defaults_are_scikit_learns(name):
    assert getattr(treeviz, name)().get_params().items() <= getattr(ensemble, name)().get_params().items()


def test_a_missing_value_takes_both_branches_of_a_newton_step():
    """From p = ½, a leaf has Σ r / Σ p(1 − p), and the row without a value is half in each."""
    x, y = [[0], [0], [1], [1], [np.nan]], [0, 0, 1, 1, 1]
    model = GradientBoostingClassifier(n_estimators=1, learning_rate=1, max_depth=1, init="zero").fit(x, y)
    left, right = (-1 + 0.25) / (2.5 / 4), (1 + 0.25) / (2.5 / 4)
    assert model.decision_function(x) == approx([left, left, right, right, (left + right) / 2])


def test_a_missing_value_is_voted_on_by_the_blend_of_its_leaves():
    x, y = [[0], [0], [0], [1], [1], [np.nan]], [0, 0, 0, 1, 1, 1]
    assert AdaBoostClassifier(n_estimators=1).fit(x, y).estimator_errors_ == approx([1 / 6])


@pytest.mark.parametrize(
    ("model", "grid"),
    [
        (AdaBoostClassifier(TreeClassifier(), n_estimators=10), {"estimator__max_depth": [1, 2]}),
        (AdaBoostClassifier(TreeClassifier("j48"), n_estimators=3), {"learning_rate": [1]}),
        (GradientBoostingClassifier(n_estimators=10), {"max_depth": [1, 2]}),
    ],
)
def test_text_and_missing_values_in_a_grid_search(model, grid):
    assert GridSearchCV(model, grid, cv=3).fit(*columns("penguins")).best_score_ > 0.93


@pytest.mark.parametrize(
    ("model", "table", "rounds", "reason"),
    [
        (AdaBoostClassifier(), ([[1], [2], [3]], list("aab")), 1, "round 1 makes no mistake"),
        (AdaBoostClassifier(), ([[1], [1], [1]], list("aab")), 1, "round 2 does no better than chance"),
        (AdaBoostClassifier(), ([[1], [2]], list("aa")), 1, "same target"),
        (GradientBoostingClassifier(), ([[1], [2]], list("aa")), 1, "same target"),
        (GradientBoostingClassifier(max_depth=1), XOR, 1, "cannot lower the error"),
        (GradientBoostingRegressor(), ([[1], [2], [3]], [0.1] * 3), 1, "same target"),
        (GradientBoostingRegressor(learning_rate=1), XOR, 1, "no residual is left"),
    ],
)
def test_boosting_that_cannot_go_on_says_why(model, table, rounds, reason):
    x, y = table
    stages = list(model.fit(x, y).staged_predict(x))
    assert reason in model.stop_reason_ and len(model.estimators_) == len(stages) == rounds
    assert list(stages[-1]) == list(model.predict(x)) and stages[-1][0] == y[0]


@pytest.mark.parametrize("x", [[[1], [2], [3]], [[1], [1], [1]]])
def test_adaboost_ends_early_as_scikit_learns_does(x):
    ours, peer = (each.AdaBoostClassifier(n_estimators=1).fit(x, [0, 0, 1]) for each in (treeviz, ensemble))
    assert_alike(ours, peer, x, CLASS_METHODS, ["estimator_weights_", "estimator_errors_"])


@pytest.mark.parametrize(
    ("model", "fault"),
    [
        (AdaBoostClassifier(), "no better than chance"),
        (AdaBoostClassifier(DecisionTreeClassifier()), "treeviz.TreeClassifier"),
        (AdaBoostClassifier(learning_rate=0), "above 0"),
        (AdaBoostClassifier(n_estimators=0), "1 or more"),
        (GradientBoostingRegressor(loss="huber"), "squared_error"),
        (GradientBoostingRegressor(init="mean"), "zero"),
        (GradientBoostingRegressor(learning_rate=1e30), "Lower the learning rate"),
        (GradientBoostingClassifier(max_depth=-1), "max_depth"),
    ],
)
def test_refusals(model, fault):
    with pytest.raises(treeviz.TreevizError, match=fault):
        model.fit(*XOR)


def test_a_huge_learning_rate_overflows_no_weight():
    model = AdaBoostClassifier(learning_rate=5000, n_estimators=6).fit(*columns("moons"))
    assert np.isfinite(model.estimator_weights_).all() and len(model.estimators_) == 6


@pytest.mark.parametrize("scale", [1e-200, 1e200])
def test_a_target_of_any_size(scale):
    x, y = columns("sine")
    plain, scaled = (GradientBoostingRegressor(n_estimators=5).fit(x, y * each) for each in (1, scale))
    assert scaled.predict(x) / scale == approx(plain.predict(x)) and list(scaled.feature_importances_) == [1]


def test_members_explain_their_own_round_and_can_be_saved():
    x, y = columns("adaboost")
    second = pickle.loads(pickle.dumps(AdaBoostClassifier().fit(x, y))).estimators_[1]
    assert "(0.214/0.929)" in str(second.explain())  # 3/14 and 13/14 of the weight
    x, y = columns("residuals")
    second = GradientBoostingRegressor(learning_rate=1, max_depth=1, init="zero").fit(x, y).estimators_[1]
    assert "1.930 − 0.801" in str(second.explain())
    x, y = columns("penguins")
    for member in (
        AdaBoostClassifier().fit(x, y).estimators_[-1],
        GradientBoostingClassifier(n_estimators=2).fit(x, y).estimators_[1, 2],
    ):
        saved = treeviz.open_tree(io.BytesIO(json.dumps(member.to_dict()).encode()))
        pd.testing.assert_series_equal(saved.predict(x), member.predict(x))
        assert "<svg" in member.to_svg(detailed=True) and len(member.leaves()) == len(member.to_rules().splitlines())


def test_the_columns_are_ranked_once_for_all_rounds(monkeypatch):
    ranked, rank = [], tables.dense_ranks
    monkeypatch.setattr(tables, "dense_ranks", lambda values: ranked.append(1) or rank(values))
    x, y = columns("iris")
    for model in (AdaBoostClassifier(n_estimators=4), GradientBoostingClassifier(n_estimators=4)):
        model.fit(x, y)
    assert len(ranked) == 2 * x.shape[1]
