"""XGBoost on treeviz's grower agrees with the library's exact method, round for round."""

import numpy as np
import pandas as pd
import pytest
import xgboost
from fitted import classes, customers, numbers
from pytest import approx

import treeviz

(X, Y), (NEW, _) = customers(), customers(seed=1)
NEW["calls"] = NEW["calls"].mask(NEW.index % 9 == 0)
NEW["months held"] += NEW.index % 2  # An odd number lies just on a midpoint.
NEW["fee"] *= 1 + 4 * (NEW.index % 5 == 0)  # These lie beyond the training rows.


def fitted_both(x, y, count, weights=None, **settings):
    name = "XGBClassifier" if count else "XGBRegressor"
    ours, theirs = getattr(treeviz, name)(**settings), getattr(xgboost, name)(tree_method="exact", n_jobs=1, **settings)
    return ours.fit(x, y, sample_weight=weights), theirs.fit(x, y, sample_weight=weights)


@pytest.mark.parametrize("count", [0, 2, 3])
@pytest.mark.parametrize(
    "settings",
    [
        {},
        {"reg_lambda": 7, "gamma": 2.5, "max_depth": 4, "base_score": 0.3},
        {"reg_lambda": 0, "min_child_weight": 8, "learning_rate": 1, "max_depth": 3},
        {"min_child_weight": 1000},
        {"weights": np.random.default_rng(0).integers(1, 5, len(X)) / 2, "max_depth": 3},
    ],
)
def test_every_round_agrees_on_new_rows(count, settings):
    x, new = numbers(X).assign(flag=np.where(X["paperless"], 1, np.nan)), numbers(NEW).assign(flag=[1, np.nan] * 200)
    ours, theirs = fitted_both(x, classes(Y, count), count, n_estimators=5, **{"max_depth": 3} | settings)
    staged = ours.staged_predict_proba(new) if count else ours.staged_predict(new)
    for rounds, found in enumerate(staged, 1):
        expected = (theirs.predict_proba if count else theirs.predict)(new, iteration_range=(0, rounds))
        assert found == approx(expected, abs=1e-4), rounds
    assert rounds == 5
    assert ours.feature_importances_ == approx(theirs.feature_importances_, abs=1e-4)
    own = theirs.get_booster().predict(xgboost.DMatrix(new), pred_contribs=True)
    assert ours.ensemble_.contributions(new, 1 if count else None).to_numpy() == approx(
        own[:, 1] if count > 2 else own, abs=1e-4
    )


def test_the_defaults_are_xgboosts():
    x, y = numbers(X).dropna(), Y[X["fee"].notna()]
    ours, theirs = fitted_both(x, y, 0, n_estimators=4)
    assert ours.predict(x) == approx(theirs.predict(x), abs=1e-4)
    assert treeviz.XGBRegressor().n_estimators == theirs.set_params(n_estimators=None).get_num_boosting_rounds()


DOSES = pd.DataFrame({"dose": [10, 20, 25, 35]}), [-10, 7, 8, -7]


def test_a_round_by_hand():
    """From 0.5, g is 10.5, −6.5, −7.5 and 7.5. With λ = 0 the root gains 120.33, and the split below it 140.17."""
    settings = {"n_estimators": 1, "max_depth": 2, "reg_lambda": 0, "base_score": 0.5}
    tree = treeviz.XGBRegressor(**settings, gamma=130).fit(*DOSES).estimators_[0]
    text = str(tree.explain())
    assert "dose < 15 has a gain of 120.333. That is less than γ, but a split below it stays" in text
    assert "(10.5²/(1 + 0)) + ((−6.5)²/(3 + 0)) − (4²/(4 + 0)) = 120.333" in text and "120.333 − 130 = −9.667" in text
    assert "w = −(G/(H + λ)) = −(−14/(2 + 0)) = 7" in str(tree.explain(3))
    pruned = treeviz.XGBRegressor(**settings, gamma=150).fit(*DOSES)
    assert pruned.predict(DOSES[0]) == approx([0.5 - 0.3] * 4)
    assert "which is less than γ = 150" in str(pruned.estimators_[0].explain())


def test_the_best_two_groups_of_categories_are_found_with_a_side_for_the_missing():
    x = pd.DataFrame({"plan": ["a", "b", "c", "d", None] * 4})
    model = treeviz.XGBRegressor(n_estimators=1, max_depth=1, learning_rate=1, reg_lambda=0).fit(x, [1, 9, 1, 9, 9] * 4)
    assert model.predict(x.head(5)) == approx([1, 9, 1, 9, 9])
    assert "plan is missing in 4 rows" in str(model.estimators_[0].explain())


@pytest.mark.parametrize(("count", "settings"), [(0, {"gamma": 3}), (2, {"scale_pos_weight": 2}), (3, {})])
def test_an_imported_tree_explains_each_split_by_the_gain_that_xgboost_found(count, settings):
    kind, y = xgboost.XGBClassifier if count else xgboost.XGBRegressor, classes(Y, count)
    model = kind(n_estimators=4, max_depth=2, reg_lambda=2.5, learning_rate=0.17, enable_categorical=True, **settings)
    tree = treeviz.from_sklearn(model.fit(X, y), X, y).trees[-1]
    gain = float(model.get_booster().get_dump(with_stats=True)[-1].split("gain=")[1].split(",")[0])
    text = str(tree.explain())
    assert float(text.split("has a gain of ")[1].split()[0].rstrip(".")) == approx(gain, rel=1e-3) and "+ 2.5)" in text
    assert "ν w = 0.17 × " in str(tree.explain(len(tree.to_dict()["nodes"]) - 1))


@pytest.mark.parametrize(("settings", "rows"), [({}, 300), ({"subsample": 0.5}, 400), ({"reg_alpha": 5}, 400)])
def test_an_imported_tree_is_not_explained_by_sums_that_are_not_its_own(settings, rows):
    model = xgboost.XGBRegressor(n_estimators=2, **settings).fit(numbers(X), Y)
    tree = treeviz.from_sklearn(model, numbers(X)[:rows], Y[:rows]).trees[1]
    with pytest.raises(treeviz.TreevizError, match="do not give this tree's own"):
        tree.explain()
    assert "<svg" in tree.to_svg()


@pytest.mark.parametrize("settings", [{"gamma": -1}, {"reg_lambda": "1"}, {"base_score": 1}, {"max_depth": 1.5}])
def test_a_setting_out_of_range_is_named(settings):
    with pytest.raises(treeviz.TreevizError, match=next(iter(settings))):
        treeviz.XGBClassifier(**settings).fit(X, classes(Y, 2))
