"""Work is still there after a restart, for its owner alone, and for as long as the app has said."""

import gc
import sqlite3
import sys
import weakref
from contextlib import closing
from dataclasses import fields
from datetime import date

import pytest
from pageless import act
from storing import WALKS, answer, offered, plain, take_offer, typing, with_every_kind_of_work

from treeviz.engine.manual_splits import ManualSplit
from treeviz.messages import in_language
from treeviz.workspace.actions import table_actions, tree_editing, view_actions
from treeviz.workspace.session import Session
from treeviz.workspace.state.workspace import Work, Workspace
from treeviz.workspace.visitors import Browser, Place


def test_every_field_of_a_workspace_outlasts_a_restart(server):
    before = with_every_kind_of_work(server.visit())
    workspace = before.study.state.workspace
    # A new field fails here until `with_every_kind_of_work` fills it, and then below until it is stored.
    for holders, empty in (([workspace], Workspace()), (workspace.tables.values(), Work())):
        names = (each.name for each in fields(empty))
        assert [name for name in names if all(getattr(one, name) == getattr(empty, name) for one in holders)] == []
    after = server.start().visit(before.link)
    assert plain(after.study.state.workspace) == plain(workspace)
    assert (after.link, after.study.tree.nodes, after.session.notice) == (before.link, before.study.tree.nodes, "")


def test_a_stored_tree_keeps_the_reasons_of_its_splits(server):
    visit = server.visit("/?data=penguins&algorithm=cart&depth=3")
    nodes = act(visit, tree_editing.start_from(visit.study.grown, validation=False)).study.tree.nodes
    assert visit.study.view.start and nodes[0].reason == "search"
    assert server.start().visit(visit.link).study.tree.nodes == nodes


def test_stored_sentences_and_the_language_follow_their_reader(server):
    visit = with_every_kind_of_work(server.visit())
    visit.session.language = "zh"
    visit.session.refresh()
    server.start()
    state = Session.open(Browser("teacher")).visitor.state
    (answer,) = state.workspace.answers.values()
    assert state.language == "zh"
    with in_language("zh"):
        assert "熵" in str(answer.prompt)
    assert "What is the entropy" in str(answer.prompt)


def test_the_first_page_offers_the_latest_view_and_then_all_other_work(server):
    link = with_every_kind_of_work(server.visit()).link
    for _ in range(2):  # A visit that only looks at a sample changes nothing.
        visit = server.start().visit()
        assert visit.session.is_welcomed and visit.study.view.data == "loan"
        assert not act(visit, view_actions.change_view(node=1)).session.is_welcomed
    assert offered(visit) == [
        "walks.csv",
        "Drawing",
        "Play tennis",
        *offered(visit)[3:5],
        "Practice: Loan applications",
        "New table",
    ]
    assert take_offer(visit).link == link
    assert not server.visit("/?data=iris").session.is_welcomed and not server.visit(key="new").session.is_welcomed


def test_each_offer_opens_its_work(server):
    with_every_kind_of_work(server.visit())
    view = take_offer(server.start().visit(), 2).study.view
    assert (view.data, view.mine) == ("tennis", {"edits"})
    visit = server.start().visit()
    take_offer(visit, offered(visit).index("My lecture"))
    assert visit.link == "/lessons?data=loan&tab=own"
    assert str(list(visit.study.state.workspace.lectures.values())[-1].title) == "My lecture"
    assert offered(server.start().visit())[3] == "My lecture"  # It is now the one that new slides go into.
    assert take_offer(visit, offered(visit).index("New table")).link == "/data?data=loan&tab=new"


def test_answers_are_offered_with_their_sheet(server):
    answer(server.visit("/practice?sheet=3"), 0, "0.5").back_to("/").upload(WALKS)
    visit = server.start().visit()
    assert take_offer(visit, offered(visit).index("Practice: Sheet 3")).link == "/practice?data=loan&sheet=3"


def test_an_old_tab_or_link_does_not_replace_a_newer_tree(server):
    visit = act(server.visit("/build").upload(WALKS), tree_editing.apply_split((), ManualSplit(1, 4.5)))
    old_link = visit.link
    newer = act(visit, tree_editing.apply_split((0,), ManualSplit(1, 1.5))).study.view.cuts
    old_tab = server.start().visit(old_link)
    old_tab.session.refresh()
    assert take_offer(server.start().visit()).study.view.cuts == newer != old_tab.study.view.cuts
    assert tree_editing.last_tree(old_tab.study)
    act(old_tab, tree_editing.TO_THE_ALGORITHM)
    assert act(old_tab, tree_editing.last_tree(old_tab.study)).study.view.cuts == newer
    assert tree_editing.last_tree(old_tab.study) is None


@pytest.mark.parametrize("is_upload", [False, True])
def test_a_table_that_was_left_by_closing_the_browser_opens_with_its_tree(server, is_upload):
    visit = server.visit().upload(WALKS) if is_upload else server.visit("/?data=iris")
    view = act(visit, tree_editing.apply_split((), ManualSplit(1, 3.5))).study.view
    visit = server.start().visit("/?data=tennis").upload(b"a,b\n1,x\n2,y\n", "other.csv")
    assert act(visit, table_actions.choose_table(view.data)).study.view.cuts == view.cuts != ()


def test_another_browser_finds_nothing_and_the_store_holds_no_key(server):
    link = server.visit(key="a-secret-key").upload(WALKS).link
    stranger = server.start().visit(link, "stranger")
    assert stranger.study.state.workspace == Workspace() and "not in your workspace" in str(stranger.session.notice)
    assert b"cloud,7,go" in server.bytes_on_disk() and b"a-secret-key" not in server.bytes_on_disk()


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no such modes.")
def test_only_its_owner_can_read_the_store(server):
    server.visit().upload(WALKS)
    paths = [server.folder, *server.folder.iterdir()]
    assert len(paths) == 4 and {path.stat().st_mode & 0o077 for path in paths} == {0}
    server.file.chmod(0o644)  # as after a restore from a backup
    assert server.names() and server.file.stat().st_mode & 0o077 == 0


def test_a_file_is_stored_once_and_goes_with_its_last_owner(server):
    visits = [server.visit(key=key).upload(WALKS, f"{key}.csv") for key in "ab"]

    def copies():
        with closing(sqlite3.connect(server.file)) as connection:
            return connection.execute("SELECT count(*) FROM files WHERE content = ?", (WALKS,)).fetchone()[0]

    assert copies() == 1
    visits[0].session.erase()
    assert (copies(), server.names("a"), server.names("b")) == (1, [], ["b.csv"])
    act(visits[1], view_actions.CLEAR)
    assert copies() == 0
    act(visits[1], view_actions.UNDO)
    assert server.names("b") == ["b.csv"]


def test_work_that_is_deleted_for_good_leaves_no_trace(server):
    server.visit(key="other").upload(b"a,b\n1,x\n2,y\n")
    visit = server.visit().upload(WALKS + b"fog,3,stay\n" * 5_000, "private.csv")
    act(visit, typing(-1, 0, "first secret"), typing(-1, 0, "second secret"))
    other_tab = server.start().visit(visit.link)
    visit.session.erase()
    assert [word for word in (b"fog,3", b"private.csv", b"secret") if word in server.bytes_on_disk()] == []
    other_tab.session.refresh()
    for each in (visit, other_tab):
        assert act(each, view_actions.UNDO).study.state.workspaces == [Workspace()]
    assert server.names("other") == ["table.csv"]


@pytest.mark.parametrize(
    ("place", "days", "last_day"),
    [
        (Place.ROOM, None, date(2027, 6, 30)),
        (Place.ROOM, 7, date(2027, 1, 8)),
        (Place.OWN_COMPUTER, 7, date(2027, 1, 8)),
    ],
)
def test_work_is_kept_until_the_day_that_the_menu_names_and_a_visit_extends_it(server, place, days, last_day):
    for key in ("away", "back"):
        visit = server.start(days=days).visit(key=key, place=place).upload(WALKS)
    assert f"until {last_day}" in str(visit.session.visitor.promise)
    server.today = last_day
    server.start(days=days).visitors.tidy(False)
    assert server.visit(key="back", place=place).study.state.workspace.uploads
    server.today = date.fromordinal(last_day.toordinal() + 1)
    server.visitors.tidy(False)
    assert (server.names("away"), server.names("back")) == ([], ["table.csv"])


def test_work_on_ones_own_computer_stays_even_if_it_later_serves_a_room(server):
    server.visit().upload(WALKS)
    assert "until you delete it" in str(server.start().visit(place=Place.ROOM).session.visitor.promise)
    server.today = date(2099, 1, 1)
    server.visitors.tidy(False)
    assert server.names() == ["table.csv"]


@pytest.mark.parametrize(
    ("days", "browser", "sentence"),
    [
        (0, {}, "stores nothing"),
        (None, {"place": Place.CLOUD}, "stores nothing"),
        (None, {"can_return": False}, "no cookies"),
    ],
)
def test_where_nothing_is_stored_the_app_says_so_and_the_disk_is_not_touched(server, days, browser, sentence):
    visit = server.start(days=days).visit(**browser).upload(WALKS)
    assert sentence in str(visit.session.visitor.promise)
    # A browser without cookies can still open a teacher's link, so the disk is read for it.
    assert WALKS not in server.bytes_on_disk() if "can_return" in browser else not server.folder.exists()
    del visit
    server.visitors.tidy(is_short_of_memory=True)
    gc.collect()
    assert server.visit(**browser).study.state.workspace.uploads


def test_memory_holds_a_visitor_who_has_left_only_while_it_has_space(server):
    visitor = weakref.ref(server.visit().upload(WALKS).session.visitor)
    for is_short_of_memory in (False, True):
        server.visitors.tidy(is_short_of_memory)
        gc.collect()
        assert (visitor() is None) == is_short_of_memory
    assert server.visit().study.state.workspace.uploads


def test_two_copies_on_one_store_lose_none_of_each_others_changes(server):
    first = server.visit().upload(WALKS)
    second = server.start().visit(first.link)
    for row in range(1, 5):  # Neither tab is refreshed, so each acts on a workspace that is out of date.
        act((first, second)[row % 2], typing(-row, 1, f"{row}0"))
    edits = server.start().visit(first.link).study.edits
    assert [text for _, text in edits.typed] == ["40", "30", "20", "10"] and server.names() == ["table.csv"]
