"""An imported tree answers as scikit-learn's model does: as it is, saved, and as a program."""

import io
import json

import numpy as np
import pandas as pd
import pytest
from helpers import drawn_text, nodes
from programs import by_python, by_sql
from pytest import approx
from scipy import sparse
from sklearn import ensemble, preprocessing
from sklearn.compose import make_column_selector, make_column_transformer
from sklearn.datasets import load_diabetes, load_iris, make_classification
from sklearn.decomposition import PCA
from sklearn.dummy import DummyClassifier
from sklearn.feature_selection import VarianceThreshold
from sklearn.impute import SimpleImputer
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, OrdinalEncoder, StandardScaler
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor, ExtraTreeClassifier

import treeviz

IRIS, CODES = load_iris(return_X_y=True, as_frame=True)
SPECIES = CODES.map({0: "z", 1: "a", 2: "m"})


def people(seed, gaps=0.15, rows=400):
    random = np.random.default_rng(seed)
    x = pd.DataFrame(
        {
            "town": random.choice(["Ely", "Rye", "rye", "NA", "Wem"], rows, p=[0.4, 0.3, 0.1, 0.15, 0.05]),
            "income": random.integers(1, 90, rows) * 500.0,
            "age": random.normal(40, 9, rows).round(1),
            "floor": random.integers(1, 4, rows),
            "owner": random.random(rows) < 0.5,
        }
    )
    for name in ("town", "income", "age"):
        x[name] = x[name].mask(random.random(rows) < gaps)
    signal = x["town"].eq("Rye") * 1 + x["town"].isna() + x["age"].isna() + (x["income"] > 20_000) + x["owner"]
    return x, ((signal + x["floor"].eq(2) + (random.random(rows) < 0.1)) % 3).map("k{}".format)


def assert_answers_as(model, tree, rows):
    saved = treeviz.open_tree(io.BytesIO(json.dumps(tree.to_dict()).encode()))
    expected = list(model.predict(rows))
    assert saved.to_dict() == tree.to_dict() and saved.to_rules() == tree.to_rules()
    assert list(tree.predict(rows)) == list(saved.predict(rows)) == expected
    assert by_python(saved, rows) == by_sql(saved, rows) == expected
    shares = tree.predict_proba(rows).to_numpy()
    np.testing.assert_allclose(shares, model.predict_proba(rows), atol=1e-12, equal_nan=False, strict=True)


@pytest.mark.parametrize("settings", [{}, {"class_weight": "balanced", "max_depth": 3}, {"splitter": "random"}])
def test_an_imported_tree_predicts_the_same(settings):
    x, codes = make_classification(300, 5, n_informative=3, n_classes=3, weights=[0.6, 0.3], random_state=0)
    frame, y = pd.DataFrame(x.round(1), columns=list("abcde")), np.array(["z", "m", "a"])[codes]
    model = DecisionTreeClassifier(random_state=0, **settings).fit(frame, y)
    tree = treeviz.from_sklearn(model, frame[list("edcba")], y)
    # Rows on the midpoints are where 32-bit rounding decides.
    assert_answers_as(model, tree, pd.concat([frame, (frame + 0.05).round(2), frame + 0.05 + 1e-9]))
    assert "came from scikit-learn" in str(tree.explain()) and "<svg" in tree.to_svg(detailed=True)


@pytest.mark.parametrize("gaps", [0, 0.2])
@pytest.mark.parametrize("kind", [DecisionTreeClassifier, ExtraTreeClassifier])
def test_missing_values_go_the_models_way_even_if_it_met_none(kind, gaps):
    x, y = people(0, gaps)
    model = kind(random_state=0).fit(x := x.drop(columns="town"), y)
    tree = treeviz.from_sklearn(model, x, y)
    assert_answers_as(model, tree, people(1, 0.3)[0].drop(columns="town"))
    assert ("missing" in tree.to_rules()) == bool(gaps) and "e+38" not in tree.to_rules()
    assert all(tree.explain(node) for node in range(30)) and tree.to_svg(detailed=True)


def test_a_split_on_missing_says_so_and_is_worked_out_on_all_the_rows():
    x, y = pd.DataFrame({"a": [1, 2, 3, 4, np.nan, np.nan]}), list("ppppqq")
    tree = treeviz.from_sklearn(DecisionTreeClassifier().fit(x, y), x, y)
    assert tree.to_rules().splitlines() == [
        "IF a is not missing THEN target = p  (4 rows, 100% right)",
        "IF a is missing THEN target = q  (2 rows, 100% right)",
    ]
    assert "0.444 − 0.000 = 0.444" in str(tree.explain())  # 1 − (4/6)² − (2/6)²
    assert "a is missing, which the model sends down the branch “missing”" in str(tree.explain_row({"a": None}))


def by_column(for_town, for_numbers, **options):
    return make_column_transformer((for_town, ["town"]), (for_numbers, ["income", "age"]), **options)


def imputing(step, **options):
    return make_pipeline(SimpleImputer(**options), step)


IGNORING = {"handle_unknown": "ignore"}
PREPARATIONS = {
    "one-hot": by_column(OneHotEncoder(**IGNORING), StandardScaler(), remainder="passthrough"),
    "sparse": by_column(OneHotEncoder(**IGNORING), SimpleImputer(), sparse_threshold=1),
    "rare and dropped": by_column(
        OneHotEncoder(min_frequency=45, drop="first", handle_unknown="infrequent_if_exist"), "passthrough"
    ),
    "ordinal": by_column(
        OrdinalEncoder(handle_unknown="use_encoded_value", unknown_value=-1), preprocessing.PowerTransformer()
    ),
    "imputed": by_column(
        imputing(OneHotEncoder(**IGNORING), strategy="most_frequent"),
        imputing(preprocessing.RobustScaler(), strategy="median", add_indicator=True),
    ),
    "constants": by_column(
        imputing(OneHotEncoder(**IGNORING), strategy="constant"),
        imputing(preprocessing.MinMaxScaler(), strategy="constant", fill_value=-999),
    ),
    "selected": make_pipeline(
        make_column_transformer(
            (OneHotEncoder(sparse_output=False, **IGNORING), [0, 3]),
            (preprocessing.QuantileTransformer(n_quantiles=20), make_column_selector(dtype_include=float)),
        ),
        VarianceThreshold(0.06),
    ).set_output(transform="pandas"),
}


@pytest.mark.filterwarnings("ignore:Found unknown categories")
@pytest.mark.parametrize("name", PREPARATIONS)
def test_a_pipeline_answers_the_same_from_the_users_own_columns(name):
    x, y = people(0)
    model = make_pipeline(PREPARATIONS[name], DecisionTreeClassifier(max_depth=7, random_state=0)).fit(x, y)
    tree = treeviz.from_sklearn(model, x, y)
    rows = people(1)[0]
    rows.loc[::9, "town"], rows["income"] = "never seen", rows["income"] + 250  # the midpoints
    assert_answers_as(model, tree, pd.concat([rows, rows.assign(age=rows["age"] * 40 - 1500)]))
    assert {node["feature"] for node in nodes(tree) if node["children"]} <= set(x.columns)
    assert all(tree.explain(node) for node in range(20)) and tree.to_svg(detailed=True)


def test_a_pipeline_is_told_in_the_users_words_and_units():
    x = pd.DataFrame({"town": ["Ely", "Rye", "Wem"] * 20, "income": np.arange(60) * 1000.0, "age": 1})
    y = np.where((x["town"] == "Rye") & (x["income"] > 20_000), "p", "q")
    model = make_pipeline(by_column(OneHotEncoder(), StandardScaler()), DecisionTreeClassifier())
    search = GridSearchCV(model, {"decisiontreeclassifier__max_depth": [1, 2]}, cv=2).fit(x[::-1], y[::-1])
    for fitted in (model.fit(x, y), search.set_params(param_grid={"decisiontreeclassifier__max_depth": [2]}).fit(x, y)):
        assert [line.partition("  ")[0] for line in treeviz.from_sklearn(fitted, x, y).to_rules().splitlines()] == [
            "IF town is Rye and income ≤ 20500 THEN target = q",
            "IF town is Rye and income > 20500 THEN target = p",
            "IF town is not Rye THEN target = q",
        ]


def test_a_column_that_the_pipeline_drops_is_no_feature():
    x, y = people(0)
    model = make_pipeline(make_column_transformer((StandardScaler(), ["age"])), DecisionTreeClassifier()).fit(x, y)
    assert [each["name"] for each in treeviz.from_sklearn(model, x, y).to_dict()["features"]] == ["age"]


@pytest.mark.parametrize(
    "forest",
    [
        ensemble.RandomForestClassifier(2, random_state=0),
        ensemble.RandomForestClassifier(2, max_samples=0.6, random_state=0),
        ensemble.RandomForestClassifier(2, class_weight="balanced", random_state=0),
        ensemble.RandomForestClassifier(2, class_weight="balanced_subsample", random_state=0),
        ensemble.ExtraTreesClassifier(2, random_state=0),
    ],
)
def test_a_forests_member_has_the_class_names_and_the_rows_that_it_drew(forest):
    x, y = IRIS[20:], SPECIES[20:]
    member = forest.fit(x, y).estimators_[1]
    tree = treeviz.from_sklearn(member, x, y)
    assert list(tree.predict(x)) == list(forest.classes_[member.predict(x.to_numpy()).astype(int)])
    assert f"= {member.tree_.impurity[0]:.3f}" in next(
        line for line in str(tree.explain()).splitlines() if "(D) =" in line
    )


def test_sample_weights_must_be_given_for_the_arithmetic():
    weights = np.random.default_rng(0).random(150)
    model = DecisionTreeClassifier(max_depth=2).fit(IRIS, SPECIES, weights)
    assert "no split does better" in str(treeviz.from_sklearn(model, IRIS, SPECIES, sample_weight=weights).explain())
    tree = treeviz.from_sklearn(model, IRIS, SPECIES)
    assert list(tree.predict(IRIS)) == list(model.predict(IRIS)) and "weight" in drawn_text(tree.to_svg())
    with pytest.raises(treeviz.TreevizError, match="sample_weight"):
        tree.explain()


def test_sparse_rows():
    x = sparse.random(200, 30, 0.2, "csr", random_state=0)
    y = x[:, 3].toarray().ravel() > x[:, 7].toarray().ravel()
    model = make_pipeline(preprocessing.MaxAbsScaler(), DecisionTreeClassifier(random_state=0)).fit(x, y)
    assert list(treeviz.from_sklearn(model, x, y).predict(x * 0.9)) == list(model.predict(x * 0.9))


def test_an_imported_regression_tree_explains_every_node():
    x, y = load_diabetes(return_X_y=True)
    model = DecisionTreeRegressor(max_depth=3).fit(x, y)
    tree = treeviz.from_sklearn(model, x, y)
    assert tree.predict(x).to_numpy() == approx(model.predict(x))
    assert all("no split does better" in str(tree.explain(k)) for k, node in enumerate(nodes(tree)) if node["children"])


def test_a_nodes_number_is_called_what_it_is(tmp_path):
    x, y = pd.DataFrame({"x": range(6)}), [1, 1, 10, 50, 50, 200]
    tree = treeviz.from_sklearn(DecisionTreeRegressor(criterion="absolute_error", max_depth=1).fit(x, y), x, y)
    tree.save(tmp_path / "tree.json")
    assert "median 30" in drawn_text(treeviz.open_tree(tmp_path / "tree.json").to_svg())
    assert "(median 30," in str(tree.explain()) and "RMSE" not in tree.to_rules()
    on_residuals = ensemble.GradientBoostingRegressor(n_estimators=1).fit(x, y).estimators_[0, 0]
    text = drawn_text(treeviz.from_sklearn(on_residuals, x, y).to_svg())
    assert "mean" not in text and text.endswith("target:-5130≥ 111")  # the least residual: 1 less the mean of 52


def ending_in_a_tree(*steps):
    return make_pipeline(*steps, DecisionTreeClassifier())


@pytest.mark.parametrize(
    ("model", "cause"),
    [
        (ending_in_a_tree(PCA(2)), "PCA"),
        (ending_in_a_tree(preprocessing.FunctionTransformer(np.sin)), "FunctionTransformer"),
        (ending_in_a_tree(SimpleImputer(missing_values=1.4)), "SimpleImputer"),
        (ending_in_a_tree(preprocessing.Binarizer(threshold=3), OneHotEncoder()), "OneHotEncoder"),
        (ending_in_a_tree(make_column_transformer((OneHotEncoder(), [0]), ("passthrough", [0]))), "both as numbers"),
        (DummyClassifier(), "DummyClassifier is not"),
    ],
)
def test_what_cannot_be_shown_is_refused_by_name(model, cause):
    with pytest.raises(treeviz.TreevizError, match=cause):
        treeviz.from_sklearn(model.fit(IRIS, SPECIES), IRIS, SPECIES)


def test_an_unfitted_model_and_names_in_another_order_are_refused():
    with pytest.raises(treeviz.TreevizError, match="fitted"):
        treeviz.from_sklearn(DecisionTreeClassifier(), [[1]], [1])
    with pytest.raises(treeviz.TreevizError, match="not the model's"):
        treeviz.from_sklearn(DecisionTreeClassifier().fit(IRIS, CODES), IRIS, SPECIES)


def test_the_rules_hold_for_numbers_that_32_bits_cannot_tell_apart():
    x = pd.DataFrame({"day": 20_240_101 + np.arange(28)})
    model = DecisionTreeClassifier().fit(x, x["day"].between(20_240_108, 20_240_113))
    tree = treeviz.from_sklearn(model, x, x["day"].between(20_240_108, 20_240_113))
    for node, rule in tree.leaves()["rule"].items():
        assert x.eval(rule.replace("≤", "<=")).tolist() == (tree.apply(x) == node).tolist()


@pytest.mark.parametrize("settings", [{"monotonic_cst": [1, 0]}, {"criterion": "absolute_error", "max_depth": 1}])
def test_a_leafs_mean_is_that_of_its_rows_whatever_it_predicts(settings, tmp_path):
    x = pd.DataFrame({"a": np.arange(10.0), "b": [2.0, 3, 4, 5, 0, 0, 4, 5, 1, 1]})
    y = pd.Series([4.0, 0, 0, 4, 0, 0, 4, 4, 0, 0])
    tree = treeviz.from_sklearn(DecisionTreeRegressor(random_state=0, **settings).fit(x, y), x, y)
    assert tree.leaves()["mean"].to_dict() == pytest.approx(y.groupby(tree.apply(x)).mean().to_dict())
    tree.save(tmp_path / "tree.json")
    with pytest.raises(treeviz.TreevizError, match="not the means"):
        treeviz.open_tree(tmp_path / "tree.json").leaves()
    assert '"Mean"' not in treeviz.open_tree(tmp_path / "tree.json").to_html()


@pytest.mark.parametrize("settings", [{"bootstrap_features": True}, {"max_features": 2}])
def test_a_member_with_drawn_columns_never_gets_the_wrong_names(settings):
    x = pd.DataFrame(np.random.default_rng(0).normal(size=(200, 4)), columns=list("abcd"))
    y = (x.sum(axis=1) > 0).astype(int)
    model = ensemble.BaggingClassifier(DecisionTreeClassifier(max_depth=2), 6, random_state=0, **settings).fit(x, y)
    for member, columns in zip(model.estimators_, model.estimators_features_, strict=True):
        expected = list(member.predict(x.to_numpy()[:, columns]))
        assert list(treeviz.from_sklearn(member, x.iloc[:, columns], y).predict(x)) == expected
        try:
            assert list(treeviz.from_sklearn(member, x, y).predict(x)) == expected
        except treeviz.TreevizError as refusal:
            assert "estimators_features_" in str(refusal)
