"""An address names one table, as it was set up, and never another."""

import pytest
from driver import Visit, act

from treeviz.engine.manual_splits import ManualSplit
from treeviz.ui.pages.registry import MENU
from treeviz.workspace.actions import role_actions, table_actions
from treeviz.workspace.actions.tree_editing import apply_split
from treeviz.workspace.lectures import lecturing

ROWS = b"a,b,secret,y\n" + b"".join(
    b"%d,%d,%d,%s\n" % (k, k * 7 % 10, k % 2, b"pq"[k // 6 : k // 6 + 1]) for k in range(12)
)


def test_a_link_to_an_upload_never_opens_the_readers_own():
    sender, reader = (
        act(Visit().upload(ROWS), apply_split((), ManualSplit(1, 4.5))),
        Visit().upload(b"u,v,w\n1,2,p\n3,9,q\n"),
    )
    for link in (sender.link, "/?data=own-1&cuts=1:4.5", "/?data=own-0"):
        there = reader.reloaded(link)
        assert (there.study.view.data, there.study.view.cuts) == ("loan", ()) and "not in your workspace" in there.text


def test_a_link_to_a_lecture_never_opens_the_readers_own():
    sender, reader = (act(Visit(), lecturing.add_slide(title, MENU.screen)) for title in ("Sent", "Own"))
    act(sender, lecturing.open_lecture(lecturing.current_own_lecture(sender.study.state)))
    assert "lecture that is not in your workspace" in reader.reloaded(sender.link).text


@pytest.mark.parametrize(
    "change",
    [
        role_actions.assign_roles(target="secret"),
        role_actions.assign_roles(ignore=("a", "secret")),
        role_actions.treat_column("b", 3),
        table_actions.change_reading(header=False),
    ],
    ids=["target", "ignored", "bins", "header"],
)
def test_back_and_forward_give_an_upload_as_it_was_set_up(change):
    def seen():
        return visit.study.schema, visit.study.tree.fingerprint, visit.link

    visit = act(Visit().upload(ROWS), role_actions.assign_roles(ignore=()), apply_split((), ManualSplit(1, 4.5)))
    before = seen()
    act(visit, change)
    after = seen()
    assert after[0] != before[0] and "secret" not in before[2] + after[2]
    for expected in (before, after, before):
        visit.back_to(expected[2])
        assert seen() == expected
    assert visit.click("Undo").study.schema == after[0]


def test_a_target_chosen_in_another_tab_gets_none_of_this_tabs_cuts():
    visit = act(Visit().upload(ROWS), apply_split((), ManualSplit(1, 4.5)))
    act(visit.reloaded(), role_actions.assign_roles(target="secret"))
    assert (visit.run().study.schema.target.name, visit.study.view.cuts) == ("secret", ())


@pytest.mark.parametrize("fault", ["target=nope", 'ignore=["nope"]', 'types={"nope":"number"}', "task=regression"])
def test_a_role_that_the_table_refuses_leaves_the_rest_of_the_link(fault):
    visit = Visit(f"/evaluate?data=iris&depth=2&{fault}")
    assert visit.link == "/evaluate?data=iris&depth=2" and visit.app.error


def test_a_cut_that_is_being_tried_is_in_the_link():
    visit = Visit("/build?data=iris").set("selectbox", "Split on", 2).set("text_input", "Threshold", "4")
    there = Visit(visit.set("toggle", "Hint", True).link)
    assert there.text == visit.text and there.widget("text_input", "Threshold").value == "4"


def test_a_typed_row_is_in_the_link_of_a_sample_but_not_of_an_upload():
    visit = Visit("/predict").set("selectbox", "Owns a house", "yes")
    assert "Approved = yes" in Visit(visit.link).text and "类别 = 是" in Visit(visit.link + "&lang=zh").text
    assert "Approved = no" in visit.set("number_input", "Start from a row (1 to 15)", 2).text
    assert (
        "7654" not in visit.upload(b"a,y\n1,p\n1,p\n5,q\n5,q\n").set("text_input", "a", "7654").link
        and "y = q" in visit.reloaded().text
    )
