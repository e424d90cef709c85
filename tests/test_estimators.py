import io
import json
from datetime import date
from decimal import Decimal

import numpy as np
import pandas as pd
import pytest
from programs import by_python, by_sql
from pytest import approx
from sklearn.datasets import load_breast_cancer, load_diabetes, load_iris
from sklearn.ensemble import RandomForestRegressor
from sklearn.model_selection import GridSearchCV, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.tree import DecisionTreeRegressor
from sklearn.utils.estimator_checks import parametrize_with_checks

import treeviz


def expected_failures(estimator):
    reason = "More rows make other draws, as in scikit-learn's own forests."
    return {"check_sample_weight_equivalence_on_dense_data": reason} if hasattr(estimator, "max_features") else {}


@parametrize_with_checks(
    [
        treeviz.TreeClassifier(),
        treeviz.TreeRegressor(),
        treeviz.ForestClassifier(5),
        treeviz.ForestRegressor(5),
        treeviz.AdaBoostClassifier(n_estimators=5),
        treeviz.GradientBoostingClassifier(n_estimators=5),
        treeviz.GradientBoostingRegressor(n_estimators=5, learning_rate=0.5),
    ],
    expected_failed_checks=expected_failures,
)
def test_scikit_learns_checks(estimator, check):
    check(estimator)


def test_text_columns_and_gaps_in_a_grid_search():
    data = treeviz.load("penguins")
    x, y = data.frame[data.features], data.frame[data.target]
    search = GridSearchCV(treeviz.TreeClassifier(), {"algorithm": ["c45", "j48"], "max_depth": [1, 3]}, cv=3).fit(x, y)
    assert search.best_params_["max_depth"] == 3 and search.best_score_ > 0.9
    assert "wins" in str(search.best_estimator_.tree_.explain())


def test_in_a_pipeline():
    model = make_pipeline(StandardScaler(), treeviz.TreeClassifier(max_depth=3))
    assert cross_val_score(model, *load_iris(return_X_y=True)).mean() > 0.93


def test_importances_match_scikit_learns():
    x, y = load_diabetes(return_X_y=True)
    settings = {"max_depth": 3, "min_samples_leaf": 10}
    ours, peer = treeviz.TreeRegressor(**settings).fit(x, y), DecisionTreeRegressor(**settings).fit(x, y)
    assert ours.feature_importances_ == approx(peer.feature_importances_)


def test_a_forest_follows_its_seed():
    x, y = load_iris(return_X_y=True)
    first, again, other = (treeviz.ForestClassifier(5, random_state=s).fit(x, y).predict_proba(x) for s in (0, 0, 1))
    assert (first == again).all() and (first != other).any()


@pytest.mark.parametrize("values", [("NA", "EU"), ("MB", "Mb"), ("a ", "a"), ("007", "7"), ("", "?"), ("12%", "12")])
def test_values_are_taken_as_given(values):
    x, y = pd.DataFrame({"v": [values[0]] * 2 + [values[1]] * 40}), ["p"] * 2 + ["q"] * 40
    model = treeviz.TreeClassifier().fit(x, y)
    saved = treeviz.open_tree(io.BytesIO(json.dumps(model.tree_.to_dict()).encode()))
    assert list(model.predict(x)) == list(saved.predict(x)) == by_python(saved, x) == by_sql(saved, x) == y


@pytest.mark.parametrize("make", [Decimal, lambda day: date(2024, 1, day)])
def test_decimals_and_dates_stay_ordered(make):
    model = treeviz.TreeClassifier().fit(pd.DataFrame({"v": list(map(make, (1, 2, 8, 9)))}), list("ppqq"))
    assert list(model.predict(pd.DataFrame({"v": [make(3), make(7)]}))) == ["p", "q"]


def test_a_label_that_only_resembles_a_known_one_is_unseen():
    model = treeviz.TreeClassifier("id3").fit(pd.DataFrame({"v": ["Mb", "Gb", "Gb"]}), list("pqq"))
    assert list(model.predict(pd.DataFrame({"v": ["Mb", "MB"]}))) == ["p", "q"]


@pytest.mark.parametrize("form", [list, np.array, lambda rows: np.array(rows, dtype=object)])
def test_lists_and_arrays_of_text_and_numbers(form):
    rows = [["a", 1], ["7", 2.5], ["a", 8], ["7", 9], ["a", 2], ["7", 1]]
    model = treeviz.TreeClassifier("id3").fit(form(rows), list("pqrqpq"))
    assert list(model.predict(form([["a", 1.5], ["a", 20]]))) == ["p", "r"]
    assert list(model.predict(form([["7", 1]]))) == ["q"]


def test_size_and_leaves_match_scikit_learns():
    x, y = load_diabetes(return_X_y=True)
    ours, peer = treeviz.TreeRegressor(max_leaf_nodes=7).fit(x, y), DecisionTreeRegressor(max_leaf_nodes=7).fit(x, y)
    assert (ours.get_depth(), ours.get_n_leaves()) == (peer.get_depth(), peer.get_n_leaves())
    assert len(set(zip(ours.apply(x), peer.apply(x), strict=True))) == len(set(ours.apply(x))) == 7
    assert treeviz.ForestRegressor(3, max_depth=2).fit(x, y).apply(x).shape == (442, 3)


@pytest.mark.parametrize(("chosen", "count"), [("sqrt", 5), ("log2", 4), (0.2, 6), (1.0, 30), (None, 30)])
def test_max_features_means_what_it_does_in_scikit_learn(chosen, count):
    x, y = load_breast_cancer(return_X_y=True)
    named, counted = (
        treeviz.ForestClassifier(3, max_features=each, max_depth=2, random_state=0).fit(x, y)
        for each in (chosen, count)
    )
    assert DecisionTreeRegressor(max_features=chosen, max_depth=1).fit(x, y).max_features_ == count
    assert (named.predict_proba(x) == counted.predict_proba(x)).all()


@pytest.mark.parametrize("chosen", [None, 40, 0.25])
def test_each_tree_of_a_forest_draws_as_many_rows_as_in_scikit_learn(chosen):
    x, y = load_diabetes(return_X_y=True)
    ours, peer = (
        kind(3, max_samples=chosen, max_depth=2).fit(x, y) for kind in (treeviz.ForestRegressor, RandomForestRegressor)
    )
    drawn = [tree.to_dict()["nodes"][0]["weight"] for tree in ours.estimators_]
    assert drawn == [tree.tree_.weighted_n_node_samples[0] for tree in peer.estimators_]
    assert np.mean([tree.predict(x) for tree in ours.estimators_], axis=0) == pytest.approx(ours.predict(x))
    assert "squared error" in str(ours.estimators_[2].explain())


def test_a_limit_on_rows_may_be_a_share_as_in_scikit_learn():
    x, y = load_diabetes(return_X_y=True)
    ours, peer = (
        kind(min_samples_leaf=0.1, min_samples_split=0.3) for kind in (treeviz.TreeRegressor, DecisionTreeRegressor)
    )
    assert ours.fit(x, y).predict(x) == pytest.approx(peer.fit(x, y).predict(x))


def test_an_estimator_tells_of_unseen_categories():
    model = treeviz.TreeClassifier().fit(pd.DataFrame({"owner": ["yes", "no"]}), ["given", "refused"])
    with pytest.warns(UserWarning, match="no “Y” in “owner”"):
        model.predict(pd.DataFrame({"owner": ["Y"]}))
