"""Sample weights, against scikit-learn and against repeating the rows."""

import numpy as np
import pytest
from helpers import mixed_frame, nodes, outline
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx
from sklearn.datasets import make_classification, make_regression
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

import treeviz

LIMITS = {"max_depth": 4, "min_samples_leaf": 20}


def uneven(count):
    random = np.random.default_rng(0)
    return random.exponential(size=count) * (random.random(count) > 0.1)


@pytest.mark.parametrize(
    "settings",
    [
        {},
        {"criterion": "entropy"},
        {"class_weight": "balanced"},
        {"class_weight": {0: 3}},
        {"ccp_alpha": 0.01},
        {"max_leaf_nodes": 5},
    ],
)
def test_classes_as_in_scikit_learn(settings):
    x, y = make_classification(1500, 6, n_informative=4, n_classes=3, weights=[0.5, 0.3], flip_y=0.3, random_state=2)
    x, weights = x.astype(np.float32), uneven(len(y))
    ours = treeviz.TreeClassifier(**LIMITS, **settings).fit(x, y, sample_weight=weights)
    peer = DecisionTreeClassifier(**LIMITS, **settings, random_state=0).fit(x, y, sample_weight=weights)
    assert ours.predict_proba(x) == approx(peer.predict_proba(x))
    assert ours.feature_importances_ == approx(peer.feature_importances_)
    root = nodes(ours.tree_)[0]
    assert (root["rows"], root["weight"]) == approx(
        (peer.tree_.n_node_samples[0], peer.tree_.weighted_n_node_samples[0])
    )


def test_numbers_as_in_scikit_learn():
    x, y = make_regression(1500, 6, n_informative=4, random_state=2)
    x, weights = x.astype(np.float32), uneven(len(y))
    ours, peer = (model(**LIMITS).fit(x, y, weights) for model in (treeviz.TreeRegressor, DecisionTreeRegressor))
    assert ours.predict(x) == approx(peer.predict(x))


@given(st.integers(0, 10_000), st.sampled_from([0, 0.2]), st.sampled_from(["id3", "c45", "cart", "regression"]))
def test_a_whole_weight_equals_repeating_the_row(seed, missing, algorithm):
    frame = mixed_frame(seed, gaps=missing, classes=0 if algorithm == "regression" else 3)
    copies = np.random.default_rng(seed).integers(1, 4, len(frame))
    repeated = frame.loc[frame.index.repeat(copies)]
    model = (
        treeviz.TreeRegressor(max_depth=3)
        if algorithm == "regression"
        else treeviz.TreeClassifier(algorithm, max_depth=3)
    )
    weighted = nodes(model.fit(frame.drop(columns="y"), frame["y"], copies).tree_)
    expected = nodes(model.fit(repeated.drop(columns="y"), repeated["y"]).tree_)
    assert [(n.get("feature"), n["weight"]) for n in weighted] == [
        (n.get("feature"), approx(n["weight"])) for n in expected
    ]


@pytest.mark.parametrize("weight", [1e-90, 1 / 150, 3, 10**12, 1e90])
def test_the_scale_of_the_weights_changes_nothing(weight):
    frame = treeviz.load("iris").frame
    model, x, y = treeviz.TreeClassifier("c45"), frame.drop(columns="species"), frame["species"]
    assert outline(model.fit(x, y, weight).tree_) == outline(model.fit(x, y).tree_)


def test_a_row_that_weighs_next_to_nothing_keeps_its_leaf():
    model = treeviz.TreeClassifier().fit([[0], [1], [2]], list("aab"), [1, 1e-310, 1e-310])
    assert model.predict_proba([[0], [1], [2]]).sum(axis=1) == approx(1)


def test_a_forest_draws_heavy_rows_more_often():
    """With nothing to split on, each tree answers with the mix of the rows that it drew."""
    x, y = np.zeros((300, 1)), np.arange(300) % 3
    forest = treeviz.ForestClassifier(40, random_state=0).fit(x, y, np.array([3, 1, 0])[y])
    assert forest.predict_proba([[0]])[0] == approx([0.75, 0.25, 0], abs=0.02)


def test_fractional_weights_are_not_called_rows(tmp_path):
    tree = treeviz.TreeClassifier().fit([[0], [1], [2]], list("aab"), [0.5, 1, 1.5]).tree_
    tree.save(tmp_path / "tree.json")
    assert "(weight 3)" in str(tree) and str(treeviz.open_tree(tmp_path / "tree.json")) == str(tree)
    assert "Gini(D) = 1 − (1.5/3)² − (1.5/3)² = 0.500" in str(tree.explain())


@pytest.mark.parametrize(
    ("weights", "cause"),
    [([1, -1], "from 0"), ([0, 0], "zero"), ([1], "each of the 2 rows"), ([1, np.nan], "NaN"), ([1, 1e300], "from 0")],
)
def test_bad_weights_are_refused(weights, cause):
    with pytest.raises(ValueError, match=cause):
        treeviz.TreeClassifier().fit([[0], [1]], [0, 1], weights)
