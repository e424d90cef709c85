"""A table comes back as its visitor left it, whatever other tabs, links and tables they have opened meanwhile."""

import json

import pytest
from pageless import act
from storing import WALKS, offered, take_offer, typing

import treeviz
from treeviz.engine.manual_splits import ManualSplit
from treeviz.ui.pages.registry import MENU
from treeviz.workspace.actions import role_actions, saved_trees, table_actions, tree_editing, view_actions
from treeviz.workspace.lectures import lecturing
from treeviz.workspace.state.url import from_link
from treeviz.workspace.state.workspace import Upload

QUESTIONS = from_link("/practice?ask=entropy,gain.0").ask
BY_AGE = tree_editing.apply_split((), ManualSplit(0, ()))


def reopened(server, title):
    visit = server.start().visit()
    return take_offer(visit, offered(visit).index(title))


@pytest.mark.parametrize(
    "detour",
    [
        table_actions.choose_table("iris"),
        view_actions.change_view(row=2),
        view_actions.change_view(depth=1),
        lecturing.open_lecture("xor"),
    ],
)
def test_the_bare_address_shows_the_loan_table_and_leaves_the_work_on_it_alone(server, detour):
    made = act(server.visit(), view_actions.change_view(test=20, ask=QUESTIONS), BY_AGE).study
    act(server.start().visit(), detour).upload(WALKS)
    study = reopened(server, "Loan applications").study
    assert (study.view.test, study.view.ask, study.tree.nodes) == (20, QUESTIONS, made.tree.nodes)


def test_undo_to_an_old_links_tree_leaves_the_stored_tree_alone(server):
    cuts = act(server.visit(), BY_AGE).study.view.cuts
    visit = act(server.visit("/?data=loan&cuts=1~"), tree_editing.make_leaf((0,)), view_actions.UNDO)
    assert visit.study.state.work.settings.cuts == cuts != visit.study.view.cuts


def test_a_tree_by_hand_brings_back_its_criterion_and_depth_for_its_table_alone(server):
    visit = act(server.visit("/?data=tennis&algorithm=cart&depth=3"), tree_editing.make_leaf((0, 0)))
    nodes = act(visit, view_actions.change_view(depth=2)).study.tree.nodes
    visit.upload(WALKS)
    visit = reopened(server, "Play tennis")
    assert visit.study.tree.nodes == nodes
    act(visit, tree_editing.TO_THE_ALGORITHM, table_actions.choose_table("iris"))
    assert visit.link == "/?data=iris"
    act(visit, table_actions.choose_table("tennis"))
    assert act(visit, tree_editing.last_tree(visit.study)).study.tree.nodes == nodes


def test_a_tree_that_was_carried_over_an_edit_is_the_one_to_go_back_to(server):
    visit = act(server.visit().upload(WALKS), tree_editing.apply_split((), ManualSplit(0, (0,))), typing(-1, 0, "fog"))
    other = server.start().visit(f"/?data={visit.study.view.data}")
    assert act(other, tree_editing.last_tree(other.study)).study.tree.nodes == visit.study.tree.nodes


def test_questions_that_were_chosen_on_a_sample_are_work(server):
    link = act(server.visit("/practice?data=iris"), view_actions.change_view(ask=QUESTIONS)).link
    assert reopened(server, "Iris").link == link
    server.visit().upload(WALKS)
    assert reopened(server, "Iris").study.view.ask == QUESTIONS


def test_an_old_link_leaves_the_target_alone_and_back_restores_it(server):
    visit = server.visit().upload(WALKS)
    old_link = visit.link
    act(visit, role_actions.assign_roles(target="Sky"), tree_editing.apply_split((), ManualSplit(0, 7.5)))
    assert visit.reloaded(old_link).study.schema.target.name == "Sky"
    assert reopened(server, "table.csv").study.tree.nodes == visit.study.tree.nodes
    visit.back_to(old_link)
    study = reopened(server, "table.csv").study
    assert (study.schema.target.name, study.view.cuts) == ("Walk", ())


def test_work_on_a_table_that_a_slide_lent_outlasts_a_link_to_another_slide(server):
    visit = server.visit()
    for name, content in (("a.csv", WALKS), ("b.csv", WALKS + b"fog,1,go\n")):
        data = act(visit.upload(content, name), lecturing.add_slide("", MENU.screen)).study.view.data
        act(visit, table_actions.remove_table(data, name))
    (lecture,) = visit.study.state.workspace.lectures
    old_link = act(visit, lecturing.open_lecture(lecture, 2)).link
    edits = act(visit, lecturing.move_by(-1), lecturing.CLOSE, typing(-1, 1, "55")).study.edits
    server.start().visit(old_link)
    assert reopened(server, "a.csv (lecture)").study.edits == edits


@pytest.mark.parametrize("setting", [{"prune": "pessimistic", "confidence": 0.005}, {"min_samples_split": 2_000_000}])
def test_a_saved_tree_with_a_setting_that_no_link_can_hold_leaves_the_workspace_readable(server, setting):
    tree = treeviz.grow(treeviz.load("iris"), "c45", **setting)
    visit = act(server.visit().upload(WALKS), table_actions.choose_table("iris"))
    act(visit, saved_trees.open_file(Upload("tree.json", json.dumps(tree.to_dict()).encode())))
    assert server.names() == ["table.csv"]
    assert len(reopened(server, "Iris").study.tree) == len(tree.to_dict()["nodes"])
