"""Contributions are Shapley's values: by the definition, and as XGBoost and LightGBM compute them."""

import re
from itertools import permutations

import lightgbm
import numpy as np
import pandas as pd
import pytest
import xgboost
from fitted import classes, customers, numbers
from pytest import approx
from sklearn import ensemble

import treeviz
from treeviz.engine.contributions import Explainer
from treeviz.explain.contributions import RowContributions

(X, Y), (NEW, _) = customers(), customers(40, seed=1)
pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")


def worth(nodes, row, known, node):
    """The number that a saved tree gives a row of which only some features are known."""
    children = [nodes[k] for k in node["children"]]
    if not children:
        return node["probabilities"][0] if "probabilities" in node else node["prediction"]
    value = row[node["feature"]]
    if node["feature"] not in known or pd.isna(value):
        return sum(each["weight"] * worth(nodes, row, known, each) for each in children) / node["weight"]
    if "threshold" in node:
        return worth(nodes, row, known, children[int(value > node["threshold"])])
    taken = [child for child, labels in zip(children, node["categories"], strict=True) if value in labels]
    return worth(nodes, row, known, taken[0] if taken else node | {"children": []})


def over_every_order(nodes, row):
    totals, orders = dict.fromkeys(row, 0.0), list(permutations(row))
    for order in orders:
        worths = [worth(nodes, row, order[:count], nodes[0]) for count in range(len(order) + 1)]
        for name, change in zip(order, np.diff(worths), strict=True):
            totals[name] += change / len(orders)
    return [*totals.values(), worths[0]]


@pytest.mark.parametrize(("algorithm", "count"), [("cart", 0), ("c45", 3)])
def test_one_tree_with_divided_rows_and_new_categories_has_shapleys_values(algorithm, count):
    names = ["months held", "plan", "fee", "calls"]
    data = treeviz.load(X[names].assign(risk=classes(Y, count)), task="classification" if count else "regression")
    tree, rows = treeviz.grow(data, algorithm, max_depth=6), NEW[names].head(12).astype({"plan": object})
    rows.loc[::4, "plan"] = "new"
    saved = tree.to_dict()
    found = tree.contributions(rows, saved["target"]["categories"][0] if count else None)
    assert list(found) == [*names, "(base)"]
    assert found.to_numpy() == approx(
        np.array([over_every_order(saved["nodes"], row) for row in rows.to_dict("records")])
    )


@pytest.mark.parametrize("count", [0, 2, 3])
@pytest.mark.parametrize("library", ["xgboost", "lightgbm"])
def test_a_boosters_contributions_are_its_librarys_own(library, count):
    y = classes(Y, count)
    if library == "xgboost":
        model = (xgboost.XGBClassifier if count else xgboost.XGBRegressor)(n_estimators=12, enable_categorical=True)
        theirs = (
            model.fit(X, y).get_booster().predict(xgboost.DMatrix(NEW, enable_categorical=True), pred_contribs=True)
        )
    else:
        model = (lightgbm.LGBMClassifier if count else lightgbm.LGBMRegressor)(n_estimators=12, verbose=-1)
        theirs = model.fit(X, y).predict(NEW, pred_contrib=True)
    opened, theirs = treeviz.from_sklearn(model, X, y), theirs.reshape(len(NEW), -1, X.shape[1] + 1)
    chosen = model.predict(NEW) if count == 3 else 0  # By default, each of three classes' rows explains its own.
    assert opened.contributions(NEW).to_numpy() == approx(theirs[np.arange(len(NEW)), chosen], abs=1e-5)
    if count:
        assert opened.contributions(NEW, 0).to_numpy() == approx(theirs[:, 0] * (-1 if count == 2 else 1), abs=1e-5)


@pytest.mark.parametrize("count", [2, 3])
@pytest.mark.parametrize(
    ("model", "method"),
    [
        (treeviz.ForestClassifier(5, max_depth=4, random_state=0), "predict_proba"),
        (treeviz.AdaBoostClassifier(treeviz.TreeClassifier(max_depth=2), n_estimators=8), "decision_function"),
        (treeviz.GradientBoostingClassifier(n_estimators=5), "decision_function"),
        (treeviz.XGBClassifier(n_estimators=5), "decision_function"),
        (ensemble.RandomForestClassifier(5, random_state=0), "predict_proba"),
        (ensemble.AdaBoostClassifier(n_estimators=8), "decision_function"),
    ],
)
def test_a_row_adds_up_to_the_models_own_score(model, method, count, tmp_path):
    is_ours = type(model).__module__.startswith("treeviz")
    x, new = (rows if is_ours else numbers(rows).fillna(0) for rows in (X, NEW))
    treeviz.from_sklearn(model.fit(x, classes(Y, count)), x, classes(Y, count)).save(tmp_path / "model.json")
    opened, scores = treeviz.open_tree(tmp_path / "model.json"), getattr(model, method)(new)
    assert opened.contributions(new, 1).sum(axis=1).to_numpy() == approx(scores if scores.ndim == 1 else scores[:, 1])
    assert opened.predict_proba(new).to_numpy() == approx(model.predict_proba(new))

    x = opened._encoded(new, {})[0]
    for row in x.T[np.isnan(x).any(axis=0) | (np.arange(len(new)) == 0)][:4]:
        found = RowContributions.of(Explainer(opened._model, 1), row, opened._model.answers(row[:, None])[0])
        for feature in found.ranked:
            parts = [part.amount for tree in found.by_tree(feature) for part in tree]
            assert sum(parts) == approx(found.amounts[feature], abs=1e-12)
        if count == 2:
            assert found.explainer.answer_at(found.score) == approx(found.answer[1])


def test_the_loan_tree_by_hand():
    """With nothing known, 9 of 15 are approved. A house alone makes that 1, and no job alone 6/15."""
    tree = treeviz.grow(treeviz.load("loan"), "id3")
    row = {"Owns a house": "yes", "Has a job": "no"}
    found = tree.contributions(row).iloc[0]
    assert found.to_dict() == approx(
        {"Age": 0, "Has a job": (0.4 - 0.6) / 2, "Owns a house": (0.4 + 0.6) / 2, "Credit rating": 0, "(base)": 0.6}
    )
    lines = [re.split(r"\s{2,}", line) for line in str(tree.waterfall(row)).splitlines()]
    assert lines[2:6] == [
        ["Base value", "60%"],
        ["Owns a house", "yes", "+50.0", "110%"],
        ["Has a job", "no", "−10.0", "100%"],
        ["This row", "100%"],
    ]


def test_a_waterfall_keeps_the_users_text_as_text():
    frame = pd.DataFrame({"<img src=x>": ["<b>", "</div>"] * 3, "y": ["<i>", "no"] * 3})
    page = treeviz.grow(treeviz.load(frame)).waterfall(frame.head(1))._repr_html_()
    assert "&lt;img src=x&gt;" in page and "<b>&lt;b&gt;</b>" in page and "<img" not in page


def test_a_tree_of_one_leaf_and_no_rows_have_nothing_to_divide():
    tree = treeviz.grow(treeviz.load("loan"), max_depth=0)
    assert tree.contributions({"Age": "young"}).iloc[0].tolist() == approx([0, 0, 0, 0, 0.6])
    assert "60%" in str(tree.waterfall({"Age": "young"}))
    assert treeviz.grow(treeviz.load("iris")).contributions(treeviz.load("iris").frame.head(0)).shape == (0, 5)
