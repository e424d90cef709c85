"""Whole models of scikit-learn, XGBoost and LightGBM answer in treeviz as they do at home, on rows they never saw."""

import io
import json
import pickle
import random
import subprocess
import sys

import lightgbm
import numpy as np
import pandas as pd
import pytest
import sklearn
import xgboost
from fitted import answers, classes, customers, numbers, own_answers
from pytest import approx
from sklearn import ensemble
from sklearn.base import clone, is_classifier
from sklearn.compose import make_column_transformer
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LinearRegression
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, OrdinalEncoder, StandardScaler
from sklearn.tree import DecisionTreeClassifier, ExtraTreeRegressor

import treeviz
from treeviz.files import limits

(X, Y), (NEW, _) = customers(), customers(seed=1)
NEW["calls"] = NEW["calls"].mask(NEW.index % 9 == 0)  # No model met a missing value here.
NEW["months held"] += NEW.index % 2  # An odd number lies just on a midpoint.
SMALL = {"n_estimators": 6, "n_jobs": 1}
XGB, LGBM = SMALL | {"enable_categorical": True, "max_depth": 4}, SMALL | {"verbose": -1, "min_data_per_group": 5}
pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")


def reopened(opened, tmp_path):
    opened.save(tmp_path / "saved.json")
    return treeviz.open_tree(tmp_path / "saved.json")


def assert_alike(opened, model, rows):
    assert answers(opened, model, rows) == approx(own_answers(model, rows), rel=1e-5, abs=1e-5)


def target_for(model, count=2):
    return classes(Y, count) if is_classifier(model) else (Y - Y.min() + 1) / (np.ptp(Y) + 1)


WITH_CATEGORIES = [
    (xgboost.XGBClassifier(**XGB), 2),
    (xgboost.XGBClassifier(**XGB, base_score=0.2, scale_pos_weight=3, max_cat_to_onehot=1), 2),
    (xgboost.XGBClassifier(**XGB, objective="multi:softmax"), 3),
    (xgboost.XGBClassifier(**XGB, booster="dart", rate_drop=0.5), 3),
    (xgboost.XGBRFClassifier(**XGB), 3),
    (xgboost.XGBRegressor(**XGB, missing=0), 0),
    *(
        (xgboost.XGBRegressor(**XGB, objective=name), 0)
        for name in ("count:poisson", "reg:logistic", "reg:absoluteerror")
    ),
    (lightgbm.LGBMClassifier(**LGBM, sigmoid=2), 2),
    (lightgbm.LGBMClassifier(**LGBM), 3),
    (lightgbm.LGBMClassifier(**LGBM, boosting_type="rf", subsample=0.7, subsample_freq=1), 2),
    (lightgbm.LGBMRegressor(**LGBM, boosting_type="dart"), 0),
    (lightgbm.LGBMRegressor(**LGBM, zero_as_missing=True), 0),
    (lightgbm.LGBMRegressor(**LGBM, use_missing=False), 0),
    (lightgbm.LGBMRegressor(**LGBM, min_child_samples=300), 0),
    *((lightgbm.LGBMRegressor(**LGBM, objective=name), 0) for name in ("tweedie", "cross_entropy", "quantile")),
    (ensemble.HistGradientBoostingClassifier(max_iter=4), 3),
    (ensemble.HistGradientBoostingRegressor(max_iter=30, loss="gamma", early_stopping=True, tol=0.01), 0),
]


@pytest.mark.parametrize(("model", "count"), WITH_CATEGORIES)
def test_a_model_with_categories_and_missing_values_answers_alike(model, count, tmp_path):
    y = target_for(model, count)
    model = clone(model).set_params(random_state=0).fit(X, y)
    opened = treeviz.from_sklearn(model, X.head(60), y.head(60))  # These rows need not be all.
    for each in (opened, reopened(opened, tmp_path)):
        assert_alike(each, model, NEW)


@pytest.mark.parametrize(
    ("model", "count"),
    [
        (ensemble.RandomForestClassifier(4, class_weight="balanced_subsample"), 3),
        (ensemble.ExtraTreesRegressor(4, max_depth=5, criterion="absolute_error"), 0),
        (ensemble.BaggingClassifier(n_estimators=6, max_samples=5, max_features=2, bootstrap_features=True), 4),
        (ensemble.AdaBoostClassifier(n_estimators=6), 2),
        (ensemble.AdaBoostClassifier(DecisionTreeClassifier(max_depth=2), n_estimators=6), 3),
        (ensemble.GradientBoostingClassifier(n_estimators=4, loss="exponential", subsample=0.5), 2),
        (ensemble.GradientBoostingClassifier(n_estimators=4, init="zero"), 3),
        (ensemble.GradientBoostingRegressor(n_estimators=40, loss="huber", n_iter_no_change=1, tol=0.001), 0),
        (xgboost.XGBRegressor(**SMALL, tree_method="exact", gamma=0.05), 0),
    ],
)
def test_a_model_of_numbers_answers_alike(model, count, tmp_path):
    x, new, y = numbers(X).fillna(0), numbers(NEW).fillna(0), target_for(model, count)
    model = clone(model).set_params(random_state=0).fit(x, y)
    opened = treeviz.from_sklearn(model, x, y)
    for each in (opened, reopened(opened, tmp_path)):
        assert_alike(each, model, new)
    assert "<svg" in opened.trees[-1].to_svg() and "<svg" in opened._repr_html_()
    assert type(model).__name__ in str(opened)


def columns(encoder, step, sparse_threshold=0.0):
    steps = (encoder, ["plan", "region"]), (step, ["months held", "fee", "calls"])
    return make_column_transformer(*steps, sparse_threshold=sparse_threshold)


ONE_HOT, SCALED = OneHotEncoder(handle_unknown="ignore"), make_pipeline(SimpleImputer(), StandardScaler())
ORDINAL = OrdinalEncoder(handle_unknown="use_encoded_value", unknown_value=-1)


@pytest.mark.parametrize(
    "steps",
    [
        (columns(ONE_HOT, SCALED), ensemble.RandomForestRegressor(3, max_depth=5)),
        (columns(ONE_HOT, SCALED), xgboost.XGBRegressor(**SMALL)),
        (columns(ONE_HOT, SCALED, sparse_threshold=1), xgboost.XGBRegressor(**SMALL)),
        (columns(ONE_HOT, "passthrough", sparse_threshold=1), xgboost.XGBRegressor(**SMALL)),
        (columns(ONE_HOT, "passthrough", sparse_threshold=1), lightgbm.LGBMRegressor(**LGBM)),
        (
            columns(ORDINAL, StandardScaler()),
            ensemble.HistGradientBoostingRegressor(max_iter=4, categorical_features=[0]),
        ),
        (columns("passthrough", SCALED).set_output(transform="pandas"), lightgbm.LGBMRegressor(**LGBM)),
    ],
)
@pytest.mark.parametrize("precision", ["float64", "float32"])
def test_a_model_behind_a_pipeline_answers_in_the_tables_own_columns(steps, precision, tmp_path):
    x, new = (rows.astype({"months held": precision, "fee": precision, "calls": precision}) for rows in (X, NEW))
    model, some = clone(make_pipeline(*steps)).fit(x, Y), x["plan"] != "trial"
    opened = treeviz.from_sklearn(model, x[some], Y[some])
    new = new.assign(plan=new["plan"].cat.add_categories("new").mask(new.index % 11 == 0, "new"))
    for each in (opened, reopened(opened, tmp_path)):
        assert_alike(each, model, pd.concat([x, new]).astype({"plan": "category"}))


def test_xgboost_on_a_sparse_matrix_takes_a_zero_for_missing():
    from scipy.sparse import csr_matrix

    x, new = (csr_matrix(numbers(rows).fillna(0).to_numpy()) for rows in (X, NEW))
    model = xgboost.XGBRegressor(**SMALL).fit(x, Y)
    assert_alike(treeviz.from_sklearn(model, x, Y), model, new)


def test_lightgbm_with_codes_and_ordered_categories_answers_alike():
    x, new = (rows.assign(plan=rows["plan"].cat.as_ordered(), region=rows["region"].astype(int)) for rows in (X, NEW))
    booster = lightgbm.train({"verbose": -1}, lightgbm.Dataset(x, Y, categorical_feature=["region"]), 8)
    assert_alike(treeviz.from_sklearn(booster, x, Y), booster, new)


@pytest.mark.skipif(sklearn.__version__.startswith(("1.7", "1.8", "1.9")), reason="needs scikit-learn 1.10")
@pytest.mark.parametrize("kind", [DecisionTreeClassifier, ExtraTreeRegressor, ensemble.ExtraTreesClassifier])
def test_the_categorical_trees_of_scikit_learn_answer_alike(kind):
    model = kind(max_depth=4, categorical_features="from_dtype", random_state=0)
    model.fit(X, y := target_for(model))
    new = NEW.assign(plan=NEW["plan"].cat.add_categories("new").mask(NEW.index % 11 == 0, "new"))
    assert_alike(treeviz.from_sklearn(model, X, y), model, new)


def test_early_stopping_ends_where_each_library_ends_it(tmp_path):
    x, check = numbers(X), [(numbers(NEW), Y)]  # This y belongs to other rows, so the score soon gets worse.
    model = xgboost.XGBRegressor(n_estimators=50, early_stopping_rounds=3).fit(x, Y, eval_set=check, verbose=False)
    model.save_model(tmp_path / "model.json")
    for opened in (treeviz.from_sklearn(model, x, Y), treeviz.open_tree(tmp_path / "model.json")):
        assert len(opened.trees) == model.best_iteration + 1
        assert_alike(opened, model, x)
    assert len(treeviz.from_sklearn(model.get_booster(), x, Y).trees) == model.best_iteration + 4
    data, stop = lightgbm.Dataset(x, Y), [lightgbm.early_stopping(3, verbose=False)]
    booster = lightgbm.train(
        {"verbose": -1}, data, 50, [data.create_valid(*check[0])], callbacks=stop, keep_training_booster=True
    )
    assert len(treeviz.from_sklearn(booster, x, Y).trees) == booster.best_iteration < booster.num_trees()


def test_y_names_the_classes_and_a_forests_members_explain_themselves():
    x, y = numbers(X), classes(Y, 2)
    named = treeviz.from_sklearn(xgboost.XGBClassifier(**SMALL).fit(x, y), x, y.map({0: "stays", 1: "will leave"}))
    assert list(named.predict_proba(x)) == ["stays", "will leave"]
    forest = ensemble.RandomForestClassifier(2, max_features=None, class_weight={0: 1, 1: 5}, random_state=0).fit(
        x.fillna(0), y
    )
    assert "no split does better" in str(treeviz.from_sklearn(forest, x.fillna(0), y).trees[1].explain())


def test_xgboosts_thresholds_are_written_with_its_own_sign():
    x = pd.DataFrame({"fee": [1.5, 2.25, 29.85, 30.5]})
    model = xgboost.XGBRegressor(n_estimators=1, max_depth=1).fit(x, y := [0, 0, 9, 9])
    rules = treeviz.from_sklearn(model, x, y).trees[0].to_rules()
    assert "fee < 29.85" in rules and "fee ≥ 29.85" in rules


@pytest.mark.parametrize(
    ("model", "y", "cause"),
    [
        (lightgbm.LGBMRegressor(**LGBM, linear_tree=True), Y, "linear leaves"),
        (lightgbm.LGBMRegressor(**LGBM, reg_sqrt=True), Y, "regression sqrt"),
        (lightgbm.LGBMClassifier(**LGBM, objective="multiclassova"), classes(Y, 3), "multiclassova"),
        (xgboost.XGBRegressor(**SMALL, booster="gblinear"), Y, "a linear booster"),
        (xgboost.XGBRegressor(**SMALL), np.c_[Y, Y], "several targets"),
        (xgboost.XGBClassifier(**SMALL, multi_strategy="multi_output_tree"), classes(Y, 3), "a vector in each leaf"),
        (xgboost.XGBClassifier(**SMALL, objective="binary:hinge"), classes(Y, 2), "binary:hinge"),
        (ensemble.AdaBoostRegressor(n_estimators=2), Y, "weighted median"),
        (ensemble.BaggingRegressor(LinearRegression(), 2), Y, "LinearRegression"),
        (ensemble.GradientBoostingRegressor(n_estimators=2, init=LinearRegression()), Y, "depends on the row"),
        (ensemble.RandomForestRegressor(2), np.c_[Y, Y], "several targets"),
        (make_pipeline(columns(ONE_HOT, SimpleImputer(), 1), xgboost.XGBRegressor(**SMALL)), Y, "sparse_threshold"),
    ],
)
def test_what_cannot_be_shown_truly_is_refused_by_name(model, y, cause):
    x = X if hasattr(model, "steps") else numbers(X).fillna(0)
    with pytest.raises(treeviz.TreevizError, match=cause):
        treeviz.from_sklearn(clone(model).fit(x, y), x, y)


@pytest.mark.parametrize("model", [xgboost.XGBRegressor(), lightgbm.LGBMRegressor(), ensemble.RandomForestRegressor()])
def test_an_unfitted_model_is_refused(model):
    with pytest.raises(treeviz.TreevizError, match="needs a fitted"):
        treeviz.from_sklearn(model, numbers(X), Y)


def test_categories_that_the_model_does_not_hold_are_never_guessed():
    x = pd.DataFrame(
        {"sex": pd.Categorical(["男", "女"] * 30, ["男", "女"]), "size": pd.Categorical([1, 2, 3] * 20, ordered=True)}
    )
    y = (x["sex"] == "男") + x["size"].astype(int)
    for model in (xgboost.XGBRegressor(**XGB).fit(x, y), lightgbm.LGBMRegressor(**LGBM, min_child_samples=2).fit(x, y)):
        assert_alike(treeviz.from_sklearn(model, x, y), model, x)
        for other in (x.astype({"sex": str}), x.astype({"sex": str}).astype("category"), x.astype({"size": int})):
            try:
                assert treeviz.from_sklearn(model, other, y).predict(other).to_numpy() == approx(model.predict(x))
            except treeviz.TreevizError as refusal:
                assert "pandas categories" in str(refusal)


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda x, y: (x, y * 0), "only one class"),
        (lambda x, y: (x.assign(calls=pd.cut(x["calls"], 3)), y), "Interval"),
        (lambda x, y: (x.assign(calls=1 / x["calls"]), y), "infinite"),
    ],
)
def test_odd_tables_are_refused_with_their_cause(change, cause):
    x, y = change(numbers(X), classes(Y, 2))
    with pytest.raises(treeviz.TreevizError, match=cause):
        treeviz.from_sklearn(ensemble.HistGradientBoostingClassifier(max_iter=2).fit(x, y), x, y)


def test_names_that_sort_the_other_way_round_are_refused():
    model, names = xgboost.XGBClassifier(**SMALL).fit(numbers(X), classes(Y, 2)), {0: "stays", 1: "leaves"}
    with pytest.raises(treeviz.TreevizError, match="not the model's"):
        treeviz.from_sklearn(model, numbers(X), classes(Y, 2).map(names))


def test_a_boosted_trees_leaves_count_any_rows():
    model = xgboost.XGBClassifier(**SMALL).fit(numbers(X), classes(Y, 2))
    leaves = treeviz.from_sklearn(model, numbers(X)).trees[0].leaves(NEW)
    assert list(leaves) == ["rule", "rows", "prediction"]
    assert sorted(leaves["rows"][leaves["rows"] > 0]) == sorted(
        pd.Series(model.apply(numbers(NEW))[:, 0]).value_counts()
    )


def test_the_best_of_a_search_among_treeviz_estimators_opens():
    search = GridSearchCV(treeviz.XGBRegressor(n_estimators=2), {"max_depth": [1, 2]}, cv=2).fit(X, Y)
    assert_alike(treeviz.from_sklearn(search, X, Y), search, NEW)


def in_english(rows):
    return rows.assign(plan=rows["plan"].cat.rename_categories({"月付": "monthly"}))


@pytest.fixture(scope="module")
def files():
    y = classes(Y, 3)
    models = xgboost.XGBClassifier(**XGB).fit(in_english(X), y), lightgbm.LGBMClassifier(**LGBM).fit(in_english(X), y)
    contents = bytes(models[0].get_booster().save_raw("json")), models[1].booster_.model_to_string().encode()
    return dict(zip(contents, models, strict=True))


def test_the_libraries_files_open_without_the_libraries(files, tmp_path):
    in_english(NEW).to_csv(tmp_path / "rows.csv", index=False)
    program = "import sys, treeviz; sys.modules |= dict.fromkeys(['xgboost', 'lightgbm', 'sklearn'])\n"
    program += "for name in '01': treeviz.open_tree(name).predict_proba('rows.csv').to_csv(name + '.csv', index=False)"
    for name, content in enumerate(files):
        (tmp_path / str(name)).write_bytes(content.replace(b"\n", b"\r\n"))
    subprocess.run([sys.executable, "-c", program], cwd=tmp_path, check=True)
    for name, model in enumerate(files.values()):
        assert pd.read_csv(tmp_path / f"{name}.csv").to_numpy() == approx(
            model.predict_proba(in_english(NEW)), abs=1e-6
        )


def test_a_file_whose_categories_xgboost_has_cut_short_is_never_misread():
    model = xgboost.XGBRegressor(**XGB).fit(X, Y)
    try:
        assert_alike(treeviz.open_tree(io.BytesIO(model.get_booster().save_raw("json"))), model, NEW)
    except treeviz.TreevizError as refusal:
        assert "categories of “plan”" in str(refusal) and xgboost.__version__ < "3.4"


def test_a_damaged_file_gets_a_sentence_or_still_answers(files):
    chance, refused = random.Random(0), 0
    saved = json.dumps(treeviz.open_tree(io.BytesIO(next(iter(files)))).to_dict()).encode()
    for content in [*files, saved] * 40:
        digits = [place for place, byte in enumerate(content) if chr(byte).isdigit()]
        place, other = (
            chance.choice(digits[: chance.choice([40, 400, None])]),
            chance.choice(["", "-1", "0", "99", "e999", "x"]),
        )
        try:
            opened = treeviz.open_tree(io.BytesIO(content[:place] + other.encode() + content[place + 1 :]))
            assert np.isfinite(opened.contributions(in_english(NEW).head(2), 0).to_numpy()).all()
        except treeviz.TreevizError:
            refused += 1
    assert refused > 10
    for content in files:
        with pytest.raises(treeviz.TreevizError, match="damaged"):
            treeviz.open_tree(io.BytesIO(content[: len(content) // 2]))


class Trap:
    def __reduce__(self):
        return pytest.fail, ("The pickle was opened.",)


def test_other_files_are_refused_with_the_way_to_get_the_right_one(files):
    first, second = files.values()
    contents = {
        pickle.dumps(Trap()): "pickle",
        bytes(first.get_booster().save_raw("ubj")): "ends in .json",
        json.dumps(second.booster_.dump_model()).encode(): "save_model",
    }
    for content, advice in contents.items():
        with pytest.raises(treeviz.TreevizError, match=advice):
            treeviz.open_tree(io.BytesIO(content))


@pytest.mark.parametrize(("limit", "value"), [("MODEL_TREES", 17), ("MODEL_NODES", 100), ("MODEL_DEPTH", 3)])
def test_a_model_past_a_limit_is_refused(files, limit, value, monkeypatch):
    saved = json.dumps(treeviz.open_tree(io.BytesIO(next(iter(files)))).to_dict()).encode()
    monkeypatch.setattr(limits, limit, value)
    for content in (*files, saved):
        with pytest.raises(treeviz.TreevizError, match=f"limit of {value}"):
            treeviz.open_tree(io.BytesIO(content))
