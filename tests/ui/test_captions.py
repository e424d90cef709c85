"""A title stays with its table, and a name with its rows."""

import pandas as pd
import pytest
from driver import Visit, act, printed

from treeviz.ui.pages.registry import MENU
from treeviz.ui.pages.tree.leaves import rows_with_leaf
from treeviz.workspace.actions import cell_actions, role_actions, table_actions, view_actions
from treeviz.workspace.actions.action import Action
from treeviz.workspace.derived import captioning
from treeviz.workspace.lectures import lecture_file, lecturing
from treeviz.workspace.state.workspace import Upload

pytestmark = pytest.mark.usefixtures("unpacking_here")

# Without the first row, which has no z, the categories of x come in another order and every row moves up.
TABLE = pd.DataFrame({"x": list("cabcd"), "w": list("uuuuv"), "z": [None, *"mnno"], "y": list("rpqrs")})


def names(visit):
    """Give each name with the rule that it stands over, as the table of leaves is sent."""
    (table,) = visit.components("leaves")
    return {leaf["name"]: leaf["conditions"] for leaf in table["leaves"] if leaf["name"]}


def name(visit, conditions, text):
    (node,) = (leaf["node"] for leaf in visit.components("leaves")[0]["leaves"] if leaf["conditions"] == conditions)
    segment = captioning.segment_at(visit.study, visit.study.tree, node, text)
    return act(visit, Action("name", lambda study: captioning.with_segment(study, segment)))


def download(visit):
    return visit.opening("tree.downloads")


def deleting(row):
    return cell_actions.edit_cells(lambda study: study.edits.deleting([row]))


@pytest.fixture
def uploaded():
    visit = Visit("/?tab=leaves").upload(TABLE.to_csv(index=False).encode())
    return name(act(visit, role_actions.assign_roles(target="y", ignore=("w", "z"))), ["x is b"], "Bees")


def test_a_name_leaves_and_comes_back_with_its_segment():
    rule = ["Owns a house is no", "Has a job is yes"]
    visit = name(Visit("/?tab=leaves"), rule, "  Working   tenants ")
    assert names(act(visit, view_actions.change_view(depth=1))) == {}
    assert names(act(visit, view_actions.change_view(depth=3, algorithm="cart"))) == {"Working tenants": rule}
    assert names(act(visit, table_actions.choose_table("tennis"))) == {}
    visit = act(visit, table_actions.choose_table("loan")).reloaded()
    assert names(visit.click("中文")) == {"Working tenants": ["有自己的房子 = 否", "有工作 = 是"]}
    assert names(Visit("/?tab=leaves")) == {}  # for another visitor


def test_a_name_is_changed_taken_away_and_undone(uploaded):
    assert names(name(uploaded, ["x is b"], "Wasps")) == {"Wasps": ["x is b"]}
    assert names(name(uploaded, ["x is b"], " ")) == {}
    assert uploaded.study.state.work.captions == {}
    assert names(act(uploaded, view_actions.UNDO)) == {"Wasps": ["x is b"]}


@pytest.mark.parametrize(
    "change", [role_actions.assign_roles(target="z", ignore=("w", "y")), deleting(-5), deleting(-1)]
)
def test_a_name_stays_on_its_rows_when_others_are_left_out(uploaded, change):
    assert names(act(uploaded, change)) == {"Bees": ["x is b"]}


def test_a_name_outlasts_a_split_elsewhere_that_moves_most_of_a_divided_row():
    rows = ["a,u,p"] * 4 + ["b,u,q"] * 3 + ["b,v,r"] * 3 + [",,p"]  # 40% and 60% of the last; then 40%, 30% and 30%
    visit = Visit("/?depth=1&tab=leaves").upload("\n".join(["x,w,y", *rows]).encode())
    act(name(visit, ["x is a"], "Ants"), view_actions.change_view(depth=2))
    assert (visit.study.tree.leaves, names(visit)) == (3, {"Ants": ["x is a"]})


def test_a_title_stays_with_its_table(uploaded):
    download(uploaded).set("text_input", "Title", "Who *stings*")
    assert download(act(uploaded, table_actions.choose_table("iris"))).widget("text_input", "Title").value == ""
    visit = act(uploaded, table_actions.choose_table(uploaded.first_upload)).reloaded()
    assert download(visit).widget("text_input", "Title").value == "Who *stings*"
    assert "stings" not in str(visit.app.query_params)


def test_the_rows_are_downloaded_with_their_segments_name(uploaded):
    name(uploaded, ["x is a"], "Ants")
    rows = rows_with_leaf(uploaded.study)
    assert ((rows["Segment"] == "Ants") == (rows["x"] == "a")).all() and (rows["x"] == "a").any()


def test_each_target_has_a_title_of_its_own(uploaded):
    target = uploaded.study.schema.target.name
    download(uploaded).set("text_input", "Title", "Who stings")
    assert download(act(uploaded, role_actions.assign_roles(target="x"))).widget("text_input", "Title").value == ""
    visit = act(uploaded, role_actions.assign_roles(target=target))
    assert download(visit).widget("text_input", "Title").value == "Who stings"


def test_a_lecture_carries_the_title_and_the_names_of_its_own_tree(uploaded):
    download(uploaded).set("text_input", "Title", "Who stings")
    name(act(uploaded, role_actions.assign_roles(ignore=("x", "z"))), ["w is u"], "Private")
    act(uploaded, role_actions.assign_roles(ignore=("w", "z")), deleting(-1), lecturing.add_slide("First", MENU.screen))
    content = lecture_file.as_file(uploaded.lecture, uploaded.study.private)
    assert b"Private" not in content

    reader = act(Visit(), lecture_file.open_file(MENU.pages, Upload("lecture.json", content)))
    act(reader, lecturing.open_lecture(lecturing.current_own_lecture(reader.study.state)))
    assert names(reader) == {"Bees": ["x is b"]}
    on_paper = printed(reader.study, reader.lecture)
    assert "Who stings" in on_paper
    assert "Bees" in on_paper
