import pytest
from driver import TABS, Visit
from helpers import ODD_TABLES, as_file

import treeviz
from treeviz.engine.growth import Grower
from treeviz.teach.chapters import CHAPTERS
from treeviz.ui import ensembles, lecturing
from treeviz.ui.ensembles import Ensembles
from treeviz.ui.memory import private
from treeviz.ui.study import Study
from treeviz.ui.workspace import State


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
    monkeypatch.setattr(ensembles, "MOST_BOOSTED_TREES", 12)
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
