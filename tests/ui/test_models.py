"""A fitted model in the app: how it meets its table, and what each page then says."""

import html
import io
import re
from itertools import permutations

import lightgbm
import numpy as np
import pandas as pd
import pytest
import xgboost
from driver import TABS, Visit, act
from fitted import classes, customers, numbers
from pageless import PagelessVisit
from pageless import act as act_pageless
from pytest import approx
from sklearn.ensemble import RandomForestRegressor
from sklearn.tree import DecisionTreeClassifier

import treeviz
from treeviz.notebook.contents import state_of
from treeviz.phrase.numbers import percent
from treeviz.ui.pages.registry import MENU
from treeviz.workspace import inbox, workspace_file
from treeviz.workspace.actions import column_actions, prediction_actions, role_actions, saved_trees, view_actions
from treeviz.workspace.derived.predictor import Predictor
from treeviz.workspace.state.workspace import Upload

X, Y = customers(120)
X["plan"] = X["plan"].cat.rename_categories({"月付": "None"})  # The app would take this word for a missing value.
LEAVES = classes(Y, 2).map({0: "stays", 1: "leaves"})  # Sorted, these are not in the order of their numbers.
TABLE = X.assign(outcome=LEAVES).to_csv(index=False).encode()
MODEL = xgboost.XGBClassifier(n_estimators=5, max_depth=2, enable_categorical=True).fit(X, classes(Y, 2))
FILE = bytes(MODEL.get_booster().save_raw("json"))


def waterfall(visit):
    """Return the words of each line."""
    (data,) = visit.components("waterfall")
    lines = re.split(r'<(?:button|div) class="tv-(?:level|up|down)"[^>]*>', data["markup"])[1:]
    return [" ".join(html.unescape(re.sub(r"<[^>]+>", " ", line)).split()) for line in lines]


def with_model(link="/predict"):
    return Visit(link).upload(TABLE).upload(FILE, "model.json")


@pytest.mark.parametrize("files", [(TABLE, FILE), (FILE, TABLE)], ids=["table first", "model first"])
def test_a_model_meets_its_table_in_either_order_and_stays_with_it(files):
    visit = Visit("/predict").upload(files[0], "first").upload(files[1], "second")
    data, chance = visit.study.view.data, MODEL.predict_proba(X)[0]
    visit = visit.set("selectbox", "Dataset", "iris")
    assert visit.study.opened_model is None
    visit = visit.set("selectbox", "Dataset", data).reloaded()
    assert (
        f"the probability of outcome = leaves is {percent(chance[1])}" in visit.text
        and "0 = stays, 1 = leaves" in visit.text
    )
    rows = visit.study.opened_model.rows
    assert visit.study.opened_model.model.answers(rows.x) == approx(MODEL.predict_proba(X), abs=1e-6)
    assert visit.click("Put the model aside").study.opened_model is None
    assert visit.click("Undo").study.opened_model


def test_a_row_is_named_by_its_identifier():
    table = X.assign(outcome=LEAVES)
    table.insert(0, "customerID", [f"C-{k:04}" for k in range(len(X))])
    visit = Visit("/predict").upload(table.to_csv(index=False).encode()).upload(FILE, "model.json")
    assert "This is customerID C-0006." in act(visit, view_actions.change_view(row=7)).text
    assert "This is" not in with_model().text


def test_the_waterfall_has_xgboosts_figures_in_the_visitors_words():
    row = int(np.flatnonzero(X["plan"] == "None")[0])
    visit = act(with_model(), column_actions.rename_column("fee", "Monthly fee"), view_actions.change_view(row=row + 1))
    theirs = MODEL.get_booster().predict(
        xgboost.DMatrix(X[row : row + 1], enable_categorical=True), pred_contribs=True
    )[0]
    lines = " ".join(waterfall(visit)).replace("−", "-")
    assert f"Monthly fee = {X['fee'][row]:g} {theirs[2]:+.2f}" in lines and f"plan = None {theirs[1]:+.2f}" in lines
    assert lines.endswith(f"This row {percent(MODEL.predict_proba(X)[row, 1])}")
    changed = MODEL.predict_proba(X[row : row + 1].assign(fee=np.nan))[0, 1]
    assert (
        waterfall(act(visit, prediction_actions.type_value(row + 1, "fee", None)))[-1] == f"This row {percent(changed)}"
    )
    assert "Monthly fee" in visit.download("Page to send")


def test_every_tab_opens_with_a_model_with_its_table_and_alone():
    for visit in (with_model(), Visit("/").upload(FILE, "model.json")):
        for page in ("tree", "evaluate", "predict", "forest", "compare"):
            for tab in TABS[page][: 1 if page in ("tree", "compare") else None]:
                assert not act(visit.go(page), view_actions.change_view(tab=tab, bar=2)).app.error
                assert "In use: the model model.json" in visit.text
            assert page == "compare" or not MENU.screen(visit.study).can_be_slide


def test_evaluate_scores_the_model_on_the_table_and_on_a_test_file():
    visit, (x, y) = with_model("/evaluate"), customers(50, seed=3)
    assert f"the model gets {percent(MODEL.score(X, classes(Y, 2)))} right" in visit.text and "flatter" in visit.text
    x["plan"] = x["plan"].cat.rename_categories({"月付": "None"})
    file = x.assign(outcome=classes(y, 2).map({0: "stays", 1: "leaves"})).to_csv(index=False).encode()
    visit = act(visit, prediction_actions.bring_test_file(Upload("later.csv", file)))
    assert f"the model gets {MODEL.score(x, classes(y, 2)):.0%} right" in visit.text and "flatter" not in visit.text
    found = pd.read_csv(io.BytesIO(act(visit, view_actions.change_view(tab="importance")).download("Download as CSV")))
    theirs = MODEL.get_booster().predict(xgboost.DMatrix(x, enable_categorical=True), pred_contribs=True)
    assert found.iloc[:, 1:].to_numpy() == approx(theirs, abs=1e-5)


def test_another_target_is_not_scored_as_the_models():
    visit = act(with_model("/evaluate"), role_actions.assign_roles(target="paperless"))
    assert "“paperless” is not what the model predicts" in visit.text and "% right" not in visit.text


def test_an_imported_tree_is_worked_out_from_the_tables_rows():
    gain = float(MODEL.get_booster().get_dump(with_stats=True)[2].split("gain=")[1].split(",")[0])
    assert f"has a gain of {gain:.3f}" in act(with_model("/"), view_actions.change_view(step=3)).text


def test_a_lightgbm_file_of_three_classes_takes_the_tables_names():
    y = classes(Y, 3)
    model = lightgbm.LGBMClassifier(n_estimators=3, verbose=-1).fit(X, y)
    visit = Visit("/predict").upload(X.assign(band=y.map(dict(enumerate("abc")))).to_csv(index=False).encode())
    visit = visit.upload(model.booster_.model_to_string().encode(), "model.txt")
    chances = model.predict_proba(X)[0]
    assert f"the probability of band = {'abc'[chances.argmax()]} is {percent(chances.max())}" in visit.text
    assert any(line.startswith("months held") for line in waterfall(visit))


def test_a_damaged_model_is_refused_and_the_one_in_use_stays():
    visit = with_model().upload(FILE[:-200], "broken.json")
    assert "damaged" in visit.app.error[0].value and visit.study.opened_model.file_name == "model.json"


def test_a_bar_of_a_small_tree_is_worked_out():
    """The fourth applicant has a job and a house. 9 of 15 are approved, and either fact alone makes it certain."""
    visit = Visit("/predict?data=loan&tab=why&row=4&bar=2")
    assert waterfall(visit) == [
        "Base value 60%",
        "Has a job = yes +20.0 80%",
        "Owns a house = yes +20.0 100%",
        "This row 100%",
    ]
    assert re.search(r"nothing\s+60\s+100\s+1/2\s+Has a job\s+100\s+100\s+1/2", visit.text)


@pytest.mark.parametrize("method", ["forest", "adaboost", "gradient", "xgboost"])
def test_the_apps_own_ensembles_are_explained_and_scored(method):
    visit = Visit(f"/forest?data=penguins&ensemble={method}&trees=10&rounds=3&tab=forest&test=25&row=4").click(
        "Why this row?"
    )
    predictor = Predictor(visit.study)
    assert len(predictor.model.trees) > 1 and waterfall(visit)[-1].startswith("This row")
    assert "the model gets" in visit.go("evaluate").text
    assert len(act(visit, view_actions.change_view(tab="importance")).charts) == 2


def test_the_sliders_change_xgboosts_tree():
    visit = Visit("/forest?data=residuals&tab=member&ensemble=xgboost&tree_depth=2&from_zero=0")
    assert "x < 6.5 has a gain of 14.14" in visit.text
    visit.widget("select_slider", "λ shrinks leaves").set_value(0.0)
    assert "has a gain of 17.184" in visit.run().text
    visit.widget("select_slider", "γ prunes splits").set_value(2.0)
    assert "γ has cut this tree back at 2 nodes" in visit.run().text


def shown(tmp_path, monkeypatch, *arguments, target=None, visit=None):
    """Follow the link that `treeviz.show` would return."""
    state, _ = state_of(*arguments, target)
    (tmp_path / ("a" * 32)).write_bytes(workspace_file.as_file(state))
    monkeypatch.setenv(inbox.FOLDER_VARIABLE, str(tmp_path))
    link = f"/{state.view.page}?open={'a' * 32}"
    return visit.reloaded(link) if visit else PagelessVisit(link)


def test_show_finds_the_target_and_keeps_each_call_apart(tmp_path, monkeypatch):
    frame = X.assign(other=X.index % 2, outcome=LEAVES, plan=X["plan"].astype(str)).set_axis(X.index[::-1])
    first = shown(tmp_path, monkeypatch, MODEL, frame)
    assert first.study.schema.target.name == "outcome" and first.study.loaded.ignored == ["other"]
    assert len(first.reloaded(f"/predict?open={'a' * 32}").study.state.workspace.uploads) == 1
    forest = RandomForestRegressor(2).fit(numbers(X).to_numpy(), Y)
    second = shown(tmp_path, monkeypatch, forest, pd.concat([Y, numbers(X)], axis=1), target="risk", visit=first)
    opened = second.study.opened_model
    assert opened.has_target and opened.model.answers(opened.rows.x)[:, 0] == approx(
        forest.predict(numbers(X).to_numpy())
    )
    assert first.reloaded().study.opened_model.model.title == "XGBClassifier"
    with pytest.raises(treeviz.TreevizError, match="say which is the target"):
        state_of(forest, pd.concat([Y, numbers(X)], axis=1), None)


def test_show_says_when_it_has_guessed_the_target():
    frame = X.assign(outcome=LEAVES)
    assert "taken to predict “outcome”" in str(state_of(MODEL, frame, None)[1])
    assert "No column was recognised" in str(state_of(MODEL, X, None)[1])
    assert state_of(MODEL, frame, "outcome")[1] == ""


def test_show_without_a_target_scores_nothing(tmp_path, monkeypatch):
    opened = shown(tmp_path, monkeypatch, MODEL, X).study.opened_model
    assert not opened.has_target and opened.model.answers(opened.rows.x) == approx(MODEL.predict_proba(X), abs=1e-6)


@pytest.mark.parametrize("seed", range(3))
def test_a_column_that_only_goes_with_the_answers_is_not_taken_for_the_target(seed, tmp_path, monkeypatch):
    noise = np.random.default_rng(seed).normal(size=len(X))
    chance = MODEL.predict_proba(X)[:, 1]
    frame = X.assign(age=noise, partner=np.where(chance + noise / 10 > np.quantile(chance, 0.85), "yes", "no"))
    assert np.corrcoef(frame["partner"] == "yes", chance)[0, 1] > 0.3
    assert not shown(tmp_path, monkeypatch, MODEL, frame).study.opened_model.has_target
    visit = Visit("/predict").upload(frame.to_csv(index=False).encode()).upload(FILE, "model.json")
    assert "It is not clear that the model predicts “partner”." in visit.text and "of partner" not in visit.text
    assert "the probability of partner = yes" in visit.click("It does").text


def test_a_logarithm_is_not_taken_for_its_column(tmp_path, monkeypatch):
    forest, frame = RandomForestRegressor(5, random_state=0).fit(numbers(X), Y), numbers(X).assign(pay=100 * np.exp(Y))
    assert not shown(tmp_path, monkeypatch, forest, frame).study.opened_model.has_target
    opened = shown(tmp_path, monkeypatch, forest, frame, target="pay").study.opened_model
    assert "not on the scale of “pay”" in str(opened.warning)
    assert not opened.has_target and opened.model.schema.target.name != "pay"


def test_a_few_rounds_from_zero_keep_their_target(tmp_path, monkeypatch):
    x, y = numbers(X), Y + 100
    model = xgboost.XGBRegressor(n_estimators=2, base_score=0, reg_lambda=0.01).fit(x, y)
    opened = shown(tmp_path, monkeypatch, model, x.assign(pay=y), target="pay").study.opened_model
    assert model.predict(x).max() < y.min() and opened.has_target and not opened.warning


@pytest.mark.parametrize("names", list(permutations("abc")))
def test_numbered_classes_get_their_names_in_any_order_on_a_sorted_table(names, tmp_path, monkeypatch):
    x = pd.DataFrame({"size": np.arange(3000)})
    codes = x["size"] // 1000
    model, labels = xgboost.XGBClassifier(n_estimators=2).fit(x, codes), codes.map(dict(enumerate(names)))
    assert shown(tmp_path, monkeypatch, model, x.assign(kind=labels)).study.opened_model.model.schema.classes == names
    if names == tuple("abc"):
        assert treeviz.from_sklearn(model, x, labels).predict(x).tolist() == [names[k] for k in model.predict(x)]
    else:
        with pytest.raises(treeviz.TreevizError, match="classes of y are not the model's"):
            treeviz.from_sklearn(model, x, labels)


@pytest.mark.parametrize("gap", ["", "NA", "N/A", "null"])
def test_a_gap_among_categories_is_missing_as_it_was_to_pandas(gap):
    frame = X.assign(plan=X["plan"].cat.rename_categories({"None": "monthly"}).mask(Y.quantile(0.8) < Y))
    model = xgboost.XGBRegressor(n_estimators=5, enable_categorical=True).fit(frame, Y)
    table, file = frame.assign(risk=Y).to_csv(index=False, na_rep=gap), bytes(model.get_booster().save_raw("json"))
    opened = Visit("/predict").upload(table.encode()).upload(file, "model.json").study.opened_model
    assert opened.model.answers(opened.rows.x)[:, 0] == approx(model.predict(frame), abs=1e-5) and not opened.warning


def test_a_dump_of_a_model_is_no_table():
    dump = "[\n" + ",\n".join(MODEL.get_booster().get_dump(dump_format="json")) + "\n]"
    visit = Visit("/?data=iris").upload(dump.encode(), "dump.json")
    assert visit.study.view.data == "iris" and "not a saved model" in visit.app.error[0].value


def test_show_puts_a_tree_to_use_on_its_own_rows_and_is_true_to_it_on_others(tmp_path, monkeypatch):
    data = treeviz.load("penguins")
    tree = treeviz.grow(data, "c45", max_depth=2)
    study = shown(tmp_path, monkeypatch, tree, None).study
    assert study.opened_model is None and str(treeviz.Tree(study.tree)) == str(tree)
    x = numbers(X).fillna(0)
    model = DecisionTreeClassifier(max_depth=3).fit(x[:70], LEAVES[:70])
    opened = shown(tmp_path, monkeypatch, model, x.assign(outcome=LEAVES)).study.opened_model
    assert opened.has_target and opened.model.answers(opened.rows.x) == approx(model.predict_proba(x))


def test_show_keeps_a_datasets_roles_and_no_link_leaves_its_folder(tmp_path, monkeypatch):
    data = treeviz.load("penguins", target="sex", ignore=["island"], types={"body_mass_g": 3})
    visit = shown(tmp_path, monkeypatch, data, None)
    assert visit.study.loaded.table.fingerprint == data._loaded.table.fingerprint
    assert inbox.find({"open": f"../{tmp_path.name}/{'a' * 32}"}) is None
    assert act_pageless(visit, saved_trees.use_model(True)).study.opened_model is None
