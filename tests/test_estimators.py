import numpy as np
import pandas as pd
import pytest
from helpers import nodes
from pytest import approx
from sklearn.datasets import load_diabetes, load_iris, make_classification
from sklearn.model_selection import GridSearchCV, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor
from sklearn.utils.estimator_checks import parametrize_with_checks

import treeviz


def expected_failures(estimator):
    failures = {
        "check_class_weight_classifiers": "It needs min_weight_fraction_leaf, or fully grown leaves ignore the weights."
    }
    if hasattr(estimator, "n_estimators"):
        failures["check_sample_weight_equivalence_on_dense_data"] = (
            "More rows make other draws, as in scikit-learn's own forests."
        )
    return failures


@parametrize_with_checks(
    [treeviz.TreeClassifier(), treeviz.TreeRegressor(), treeviz.ForestClassifier(5), treeviz.ForestRegressor(5)],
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


@pytest.mark.parametrize("settings", [{}, {"class_weight": "balanced", "max_depth": 3}, {"splitter": "random"}])
def test_an_imported_tree_predicts_the_same(settings):
    x, codes = make_classification(300, 5, n_informative=3, n_classes=3, weights=[0.6, 0.3], random_state=0)
    frame, y = pd.DataFrame(x.round(1), columns=list("abcde")), np.array(["z", "m", "a"])[codes]
    model = DecisionTreeClassifier(random_state=0, **settings).fit(frame, y)
    tree = treeviz.from_sklearn(model, frame[list("edcba")], y)
    # Rows on the midpoints are where 32-bit rounding decides.
    rows = pd.concat([frame, (frame + 0.05).round(2), frame + 0.05 + 1e-9])
    assert list(tree.predict(rows)) == list(model.predict(rows))
    assert tree.predict_proba(rows)[model.classes_].to_numpy() == approx(model.predict_proba(rows))
    assert "came from scikit-learn" in str(tree.explain()) and "<svg" in tree.to_svg(detailed=True)


def test_an_imported_regression_tree_explains_every_node():
    x, y = load_diabetes(return_X_y=True)
    model = DecisionTreeRegressor(max_depth=3).fit(x, y)
    tree = treeviz.from_sklearn(model, x, y)
    assert tree.predict(pd.DataFrame(x).add_prefix("x")).to_numpy() == approx(model.predict(x))
    assert all("no split does better" in str(tree.explain(k)) for k, node in enumerate(nodes(tree)) if node["children"])


def test_an_unfitted_model_is_refused():
    with pytest.raises(treeviz.TreevizError, match="fitted"):
        treeviz.from_sklearn(DecisionTreeClassifier(), [[1]], [1])
