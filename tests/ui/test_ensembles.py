import re

import numpy as np
import pytest
from driver import TABS, Visit
from helpers import ODD_TABLES, as_file
from sklearn.ensemble import GradientBoostingRegressor
from sklearn.tree import DecisionTreeClassifier

import treeviz
from treeviz.engine.growth import Grower
from treeviz.phrase.numbers import percent
from treeviz.teach.chapters import CHAPTERS
from treeviz.ui.pages.ensembles.scores import EXAMPLES
from treeviz.workspace.derived import ensembles
from treeviz.workspace.derived.cache import private
from treeviz.workspace.derived.ensembles import Ensembles
from treeviz.workspace.derived.study import Study
from treeviz.workspace.lectures import lecturing
from treeviz.workspace.state.values import Method
from treeviz.workspace.state.workspace import State


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ("data=adaboost", "Round 1 of 3: a weighted error of 0.3 earns a vote of 0.4236. So far, 3 of 10 rows are"),
        ("data=residuals&step=9", "Round 6 of 6: fitting the residuals takes the squared error from 0.229 to 0.172"),
        ("data=residuals&tab=row&row=3", "6 trees together predict y = 5.818"),
        ("data=sine&ensemble=adaboost&rounds=3", "fitting the residuals"),
        ("data=watermelon&ensemble=adaboost", "A vote for yes counts as +1"),
        ("data=watermelon_gaps&ensemble=adaboost", "their blend predicts no"),
        ("data=adaboost&rate=0.5&step=2", "Every leaf predicts the same"),
        ("data=residuals&tab=member&step=2", "Σ (r − 0)² over 10 rows"),
        ("data=sine&ensemble=gradient&tab=forest&rounds=3&trees=10", "still falling after round 3"),
        ("data=xor&ensemble=adaboost", "does no better than chance"),
        ("data=loan&ensemble=adaboost&tree_depth=2", "makes no mistake"),
        ("data=iris&algorithm=j48&ensemble=adaboost", "a weighted error of 0.3333"),
        ("data=moons&tab=regions&trees=10", "One tree and a forest of 10 predict differently"),
        ("data=wine&tab=member&trees=10&step=3&max_features=2", "In tree 3 of the forest"),
        ("data=loan&tab=regions&ensemble=bagging&trees=10", "every feature"),
        ("data=loan&tab=instability", "Over 30 bootstrap samples"),
        ("data=loan&ensemble=adaboost&tab=instability", "Round 1 of"),
        ("data=loan&ensemble=x&rounds=0&rate=9&tree_depth=99", "A forest of 50 trees"),
    ],
)
def test_a_link_opens_its_view(query, expected):
    assert expected in Visit(f"/forest?{query}").text


@pytest.mark.parametrize("table", ["employees", "penguins", *ODD_TABLES])
def test_every_tab_of_either_boosting(table):
    visit = Visit(f"/?data={table}")
    if table in ODD_TABLES:
        visit.upload(as_file(ODD_TABLES[table]))
    for method, test in (("adaboost", "25"), ("gradient", "0")):
        for tab in set(TABS["forest"]) - {"instability"}:
            visit.go("forest", tab=tab, test=test, ensemble=method, rounds="3", step="2", trees="10", rival_rate="0.5")
            assert not visit.app.error and 'class="tv-lead"' in str([each.proto.body for each in visit.app.get("html")])


@pytest.mark.parametrize("method", ["adaboost", "gradient", "forest"])
def test_another_round_row_or_member_grows_no_tree(method, monkeypatch):
    visit = Visit().upload(as_file(treeviz.load("penguins").frame))
    visit.go("forest", ensemble=method, tab="regions", rounds="10", trees="10")
    monkeypatch.delattr(Grower, "grow")
    for changes in ({"step": "7"}, {"row": "30"}, {"positive": "2"}, {"tab": "member"}, {"tab": "row"}):
        visit.go("forest", **changes)
    assert "For row 30" in visit.text


def test_the_work_is_bounded_and_the_page_says_so(monkeypatch):
    monkeypatch.setattr(ensembles, "MAX_BOOSTED_TREES", 12)
    text = Visit("/forest?data=wine&ensemble=gradient").text
    assert "Round 1 of 4" in text and "limited to 4 rounds" in text


def test_the_books_settings_are_one_click_away():
    visit = Visit("/forest?data=residuals").set("selectbox", "Learning rate", 0.1)
    assert "to 1.930" not in visit.text and "to 1.930" in visit.click("Use the book's settings").text
    assert "to 1.930" not in visit.click("Undo").text


def test_another_method_can_be_undone_with_its_settings():
    visit = Visit("/forest?data=moons&ensemble=gradient&rounds=6&rate=0.5&step=4")
    before = visit.text
    assert "weighted error" in visit.set("button_group", "Method", "adaboost").text
    assert visit.click("Undo").text == before


def gallery(visit):
    """Give each card's words, and the number of pictures."""
    (body,) = (each.proto.body for each in visit.app.get("html") if 'class="tv-gallery"' in each.proto.body)
    return re.findall(r"<span>([^<]*)</span>(?:<img|<p>).*?<b>(.*?)</b>", body), body.count("<img")


@pytest.mark.parametrize("method", Method)
@pytest.mark.parametrize("table", ["penguins", "sine"])
def test_the_first_view_shows_trees_and_their_sum_in_at_most_four_tabs(method, table):
    visit = Visit().upload(as_file(treeviz.load(table).frame)).go("forest", ensemble=method, trees="10", rounds="10")
    cards, pictures = gallery(visit)
    assert len(visit.app.tabs) == 4 and pictures == len(cards) - 1 >= 3 and cards[-1][0].endswith("10, for row 1")


def test_the_trees_of_example_8_1_add_up_as_in_the_book():
    cards, _ = gallery(Visit("/forest?data=adaboost&row=4"))
    assert [title for title, _ in cards[:3]] == ["Tree 1: x ≤ 2.5", "Tree 2: x ≤ 8.5", "Tree 3: x ≤ 5.5"]
    votes = [float(says.split()[-1].replace("−", "-")) for _, says in cards[:3]]
    assert votes == pytest.approx([-0.4236, 0.6496, -0.7514], abs=1e-3) and cards[3][1].startswith("−0.526 → y: ")


def test_the_boosted_trees_add_up_to_scikit_learns_prediction():
    data = treeviz.load("sine")
    x, y = data.frame[data.features], data.frame[data.target]
    expected = GradientBoostingRegressor(n_estimators=10).fit(x, y).predict(x)[6]
    cards, _ = gallery(Visit("/forest?data=sine&ensemble=gradient&rounds=10&row=7&step=5"))
    assert cards[2][0].startswith("Tree 5")
    assert float(cards[-1][1].split()[-1].replace("−", "-")) == pytest.approx(expected, abs=1e-3)


@pytest.mark.parametrize("method", Method)
def test_where_the_ensemble_gains_nothing_one_click_shows_a_table_where_it_does(method):
    visit = Visit(f"/forest?data=employees&ensemble={method}&tab=forest")
    assert "does not show that many trees beat one" in visit.text
    visit.app.button(key="example").click()
    view = visit.run().study.view
    assert "The trees together lead one tree" in visit.text and (view.data, view.ensemble) == (EXAMPLES[method], method)


def test_one_tree_is_the_tree_in_use_if_there_are_test_rows_and_otherwise_the_page_says_so():
    link = "/forest?data=iris&algorithm=cart&depth=1&root=1&trees=10"
    assert "not as you made it" in Visit(link).text
    visit = Visit(f"{link}&test=50")
    training, test = visit.study.parts.training, visit.study.parts.test
    stump = DecisionTreeClassifier(max_depth=1).fit(training.x[[1]].T, training.y)
    right = np.mean(stump.predict(test.x[[1]].T) == test.y)
    assert f"One tree has {percent(right)}." in visit.text and "not as you made it" not in visit.text


def test_instability_is_one_click_from_the_forest_and_back():
    visit = Visit("/forest?trees=10").click("How unstable is one tree?")
    assert "Over 30 bootstrap samples" in visit.reloaded().text
    assert "A forest of 10 trees" in visit.click("Back to the forest").text


def test_a_boosting_sample_is_asked_about_its_rounds():
    assert "Question 1 of 3" in (text := Visit("/practice?data=residuals").text) and "gradient boosting" in text


def test_what_the_lecture_says_without_figures_is_true():
    shown = {
        str(slide.title): Ensembles(Study(lecturing.at_slide(State(), slide), private()))
        for slide in CHAPTERS["boosting"].slides
    }
    slow, fast = map(shown["Boosting can overfit"].error_curves, (0.1, 0.5))
    assert fast.best < slow.best < 100 and slow.unseen.min() < slow.unseen[-1] < fast.unseen[-1]
    assert all(list(each.training) == sorted(each.training, reverse=True) for each in (slow, fast))
    first, *_, last = shown["Straight cuts add up to a curve"].rounds
    assert last.wrong_so_far < 0.7 * first.wrong_so_far


@pytest.mark.parametrize(
    ("link", "has_criterion", "has_size"),
    [
        ("/forest?ensemble=xgboost", False, False),
        ("/forest?ensemble=adaboost&tab=member", True, False),
        ("/forest?ensemble=gradient&tab=forest", True, True),  # One tree is scored beside the rounds.
        ("/forest?ensemble=forest", True, True),
        ("/predict?ensemble=gradient&together=1", False, False),
        ("/evaluate?ensemble=xgboost&together=1", False, False),
        ("/evaluate?ensemble=xgboost", True, True),
    ],
)
def test_the_sidebar_offers_only_what_the_trees_on_the_page_use(link, has_criterion, has_size):
    sidebar = Visit(f"{link}&data=loan&rounds=3&trees=10").app.sidebar
    assert (bool(sidebar.radio), bool(sidebar.select_slider)) == (has_criterion, has_size)
