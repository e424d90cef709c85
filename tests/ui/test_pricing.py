"""Costs, once given on Evaluate, hold on every page and through every detour."""

import io

import pytest
from driver import TABS, Visit, act
from helpers import COUNTED_PLANS, as_file, customers, outline
from programs import by_python

import treeviz
from treeviz.data.costs import named_costs
from treeviz.workspace.actions import cell_actions, column_actions
from treeviz.workspace.actions.role_actions import assign_roles
from treeviz.workspace.actions.view_actions import change_view

MISS = "Cost of taking yes for no"
MACHINES = "data=imbalanced&algorithm=cart&test=50"


def costs_of(visit):
    return named_costs(visit.study.tree.schema.target)


@pytest.fixture
def priced():
    return Visit("/evaluate?test=0").upload(COUNTED_PLANS).set("number_input", MISS, 3)


def test_a_cost_outlasts_another_page_and_a_reload_and_can_be_undone(priced):
    again = priced.go("tree").reloaded().go("evaluate")
    assert "the tree's errors cost 352. Always guessing yes costs 536." in again.text
    assert costs_of(again.click("Make all errors cost 1")) == {}
    assert costs_of(again.click("Undo")) == {("yes", "no"): 3}
    assert "the tree gets 72% right" in again.click("Undo").text


def test_costs_belong_to_one_table_and_one_target(priced):
    own = priced.study.view.data
    assert costs_of(priced.set("selectbox", priced.app.sidebar.selectbox[0].label, "loan")) == {}
    assert costs_of(priced.set("selectbox", priced.app.sidebar.selectbox[0].label, own)) == {("yes", "no"): 3}
    assert act(priced, assign_roles(target="plan")).study.view.costs == ()


def test_a_cost_stays_with_its_class_through_a_new_name_and_a_new_first_row():
    visit = Visit("/evaluate").upload(b"plan,left\n" + b"a,stays\nb,goes\na,stays\n" * 4)
    visit.set("number_input", "Cost of taking goes for stays", 3)
    before = visit.study.schema.classes
    act(visit, cell_actions.edit_cells(lambda study: study.edits.deleting([-12])))
    assert visit.study.schema.classes != before and costs_of(visit) == {("goes", "stays"): 3}
    assert costs_of(act(visit, column_actions.rename_value("left", "goes", "went"))) == {("went", "stays"): 3}


def test_a_cost_outlasts_a_slip_that_makes_a_new_class(priced):
    def typing(text):
        return cell_actions.edit_cells(lambda study: study.edits.typing({(-1, 1): text}, lambda _: None))

    assert len(act(priced, typing("maybe")).study.schema.classes) == 3
    assert costs_of(priced) == costs_of(priced.reloaded()) == {("yes", "no"): 3}
    assert costs_of(act(priced, typing("yes"))) == costs_of(priced.click("Undo")) == {("yes", "no"): 3}


def test_a_samples_costs_are_the_same_in_chinese():
    english, chinese = (Visit(f"/evaluate?{MACHINES}&costs=0,10,1,0&lang={each}") for each in ("en", "zh"))
    assert english.study.tree.fingerprint == chinese.study.tree.fingerprint
    assert english.study.schema.target.costs == chinese.study.schema.target.costs != ()


@pytest.mark.parametrize("costs", ["0,0,0,0", "1,5,1,0", "0,1,2,3,0,1,1,1,0", "0,-5,1,0", "x"])
def test_a_link_with_costs_that_cannot_apply_gives_the_plain_tree(costs):
    assert costs_of(Visit(f"/evaluate?{MACHINES}&depth=2&costs={costs}")) == {}


def test_a_kept_threshold_becomes_the_trees_own():
    visit = Visit(f"/evaluate?{MACHINES}&depth=2&tab=threshold&threshold=0.2").click("Keep it as costs of 4 to 1")
    assert costs_of(visit) == {("faulty", "sound"): 4} and visit.study.view.threshold is None
    assert "a threshold of 20%" in visit.text


def test_auto_takes_the_size_that_costs_least():
    """To be right, a tree must cut out the third year. At five to one, yes is the answer there as well."""
    lines = [f"{year},yes,{left}\n{year},no,{400 - left}\n" for year, left in enumerate((8, 360, 120, 360))]
    visit = Visit("/evaluate?test=0").upload(f"years,left,Freq\n{''.join(lines)}".encode())
    assert act(visit, change_view(algorithm="cart", leaves="auto")).study.tree.leaves == 4
    assert visit.set("number_input", MISS, 5).study.tree.leaves == 2


def test_the_saved_tree_and_the_code_hold_the_costs():
    visit = Visit("/evaluate?test=0&depth=2").upload(as_file(customers())).set("number_input", MISS, 7).go("tree")
    expected = treeviz.grow(treeviz.load(customers()), "cart", max_depth=2, costs={("yes", "no"): 7})
    saved = visit.download("JSON", "tree.downloads", "More")
    opened = treeviz.open_tree(io.BytesIO(saved))
    assert outline(opened) == outline(expected) and by_python(opened, customers()) == list(
        expected.predict(customers())
    )
    assert any("costs={('yes', 'no'): 7.0}" in each.value for each in visit.opening("tree.downloads", "More").app.code)


@pytest.mark.parametrize(
    "settings",
    [
        "algorithm=rpart&costs=0,1,1,9,0,1,1,1,0",
        "algorithm=chaid&costs=0,1,1,9,0,1,1,1,0&chance=1",
        "algorithm=chaid&target=body_mass_g",
        "algorithm=j48&costs=0,1,1,9,0,1,1,1,0&prune=chi_squared&chance=1",
    ],
)
def test_every_page_shows_such_a_tree(settings):
    visit = Visit(f"/?data=penguins&test=25&trees=10&rounds=3&{settings}")
    for page, tabs in TABS.items():
        for tab in tabs:
            assert not visit.go(page, tab=tab).app.error, (page, tab)
            assert not {"nan", "inf"} & set(visit.text.split()), (page, tab)
