"""`min_weight_fraction_leaf`, against scikit-learn and the oracle."""

import numpy as np
import oracle
import pandas as pd
import pytest
from helpers import mixed_data, mixed_frame, nodes, report
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx
from sklearn import ensemble
from sklearn.datasets import make_classification, make_regression
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

import treeviz

WEIGHTS = np.random.default_rng(0).exponential(size=2000)


@pytest.mark.parametrize("weights", [None, WEIGHTS])
@pytest.mark.parametrize("settings", [{}, {"class_weight": {0: 2.7, 1: 1.3}}, {"max_leaf_nodes": 9}])
def test_classes_as_in_scikit_learn(settings, weights):
    x, y = make_classification(2000, 6, n_informative=4, n_classes=3, flip_y=0.4, random_state=2)
    x, settings = x.astype(np.float32), settings | {"min_weight_fraction_leaf": 0.05, "criterion": "entropy"}
    ours = treeviz.TreeClassifier(**settings).fit(x, y, weights)
    peer = DecisionTreeClassifier(**settings, random_state=0).fit(x, y, weights)
    assert ours.predict_proba(x) == approx(peer.predict_proba(x))


@pytest.mark.parametrize(
    ("models", "settings"),
    [
        ((treeviz.TreeRegressor, DecisionTreeRegressor), {}),
        ((treeviz.GradientBoostingRegressor, ensemble.GradientBoostingRegressor), {"n_estimators": 5}),
    ],
)
def test_numbers_as_in_scikit_learn(models, settings):
    x, y = make_regression(2000, 6, n_informative=4, random_state=2)
    x = x.astype(np.float32)
    ours, peer = (model(min_weight_fraction_leaf=0.08, **settings).fit(x, y, WEIGHTS) for model in models)
    assert ours.predict(x) == approx(peer.predict(x))


@given(st.integers(0, 10_000), st.sampled_from([0, 0.2]), st.sampled_from(["subset", "one_vs_rest"]))
def test_groups_of_categories_keep_to_it(seed, gaps, categories):
    data = mixed_data(seed, gaps=gaps, classes=3)
    tree = treeviz.grow(data, categories=categories, max_depth=1, min_weight_fraction_leaf=0.3)
    rows = oracle.rows_of(data.frame)
    for candidate in report(tree).candidates:
        best = oracle.best_division(rows, data.features[candidate.feature], "gini", categories, 1, 0.3 * len(rows))
        assert candidate.gain == approx(best[0], abs=1e-9) if best else candidate.split is None


@pytest.mark.parametrize("algorithm", ["cart", "c45", "j48"])
def test_each_tree_of_a_forest_measures_by_its_own_weight(algorithm):
    frame = mixed_frame(3, rows=200, gaps=0.2)
    forest = treeviz.ForestClassifier(
        6, algorithm=algorithm, class_weight={"k0": 9}, min_weight_fraction_leaf=0.05, random_state=0
    )
    trees = forest.fit(frame.drop(columns="y"), frame["y"])._forest.trees
    shares = [node.weight / tree.nodes[0].weight for tree in trees for node in tree.nodes if node.rows]
    assert 0.05 - 1e-9 < min(shares) < 0.06


def test_the_explanation_names_the_limit_that_applies():
    columns = {"half": list("uuuuuvvvvv"), "three": list("uuuvvvvvvv"), "one": list("uvvvvvvvvv")}
    data = treeviz.load(pd.DataFrame(columns).assign(y=list("ppppqqqqqq")), "y", ignore=[])
    tree = treeviz.grow(data, min_samples_leaf=2, min_weight_fraction_leaf=0.4)
    lines = str(tree.explain()).splitlines()
    assert any("three" in line and "Too little weight in a branch" in line for line in lines)
    assert any("one" in line and "Too few rows in a branch" in line for line in lines)
    assert "a node needs 80% of the tree's weight" in " ".join(str(tree.explain(1)).split())


def test_an_imported_tree_is_searched_within_its_models_limit():
    x, y = make_classification(300, 4, flip_y=0.3, random_state=0)
    model = DecisionTreeClassifier(min_weight_fraction_leaf=0.15).fit(x, y)
    tree = treeviz.from_sklearn(model, x, y)
    for index, node in enumerate(nodes(tree)):
        assert ("no split does better" in " ".join(str(tree.explain(index)).split())) == bool(node["children"])
