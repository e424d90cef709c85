"""These tests cover the settings that an upload fills in, and the limits on a workspace."""

import gc

import pytest
from helpers import mixed_frame
from pageless import PagelessVisit, act

import treeviz
from treeviz.errors import TreevizError
from treeviz.workspace import visitors
from treeviz.workspace.actions import cell_actions, role_actions
from treeviz.workspace.derived.budget import Budget
from treeviz.workspace.state import history
from treeviz.workspace.state.workspace import State, Upload, Workspace
from treeviz.workspace.visitors import HOURS_KEPT, Visitors

SMALL = treeviz.load("tennis").frame.to_csv(index=False).encode()
LARGE = mixed_frame(0, 200).to_csv(index=False).encode()


@pytest.mark.parametrize(
    ("link", "content", "expected"),
    [
        ("/", SMALL, ("id3", 5, False)),
        ("/", LARGE, ("cart", None, True)),
        ("/?algorithm=id3", LARGE, ("id3", None, True)),
        ("/?depth=2", LARGE, ("cart", 2, False)),
        ("/?algorithm=c45&depth=all", LARGE, ("c45", None, False)),
        ("/?algorithm=rpart", LARGE, ("rpart", 30, False)),
        ("/?leaves=auto", SMALL, ("id3", None, True)),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_an_upload_fills_in_only_what_the_visitor_left_open(link, content, expected):
    study = PagelessVisit(link).upload(content).study
    assert (study.recipe.algorithm, study.recipe.max_depth, study.is_auto) == expected


def holding(size):
    return State(workspace=Workspace(to_predict=Upload("rows.csv", bytes(size))))


def test_the_oldest_steps_make_room_for_new_work(monkeypatch):
    monkeypatch.setattr(history, "WORKSPACE_BYTES", 1_000)
    state = State()
    for size in (400, 401, 402):
        state = history.recorded("open", state, holding(size))
    assert [len(step.workspace.to_predict.content) for step in state.past] == [401]
    with pytest.raises(TreevizError, match="holds up to"):
        history.recorded("open", state, holding(1_001))


def test_work_waits_for_its_visitor_until_the_time_is_up():
    now = 0
    everyone = Visitors(Budget(2**30, clock=lambda: now))
    for pause, expected in ((30 * 60, holding(5)), (HOURS_KEPT * 3600 + 1, State())):
        everyone.keep(everyone.find("key")[0], holding(5))
        now += pause
        everyone.expire()
        gc.collect()
        assert (everyone.find("key")[0].state, everyone.find("other key")[0].state) == (expected, State())


def test_a_full_server_refuses_new_work_and_drops_none():
    everyone = Visitors(Budget(4 * visitors.MIN_BYTES))
    for key in "ab":
        everyone.keep(everyone.find(key)[0], holding(5))
    with pytest.raises(TreevizError, match="no room"):
        everyone.keep(everyone.find("c")[0], holding(5))
    everyone.keep(everyone.find("a")[0], State())
    everyone.keep(everyone.find("c")[0], holding(5))
    assert [everyone.find(key)[0].state for key in "abc"] == [State(), holding(5), holding(5)]


def test_an_edit_keeps_the_rows_that_have_no_target():
    """Eleven penguins have no sex on record."""
    visit = PagelessVisit("/data?data=penguins&target=sex")
    act(visit, cell_actions.edit_cells(lambda study: study.edits.typing({(-344, 2): "40"}, lambda _: None)))
    assert (len(visit.study.edits), len(visit.study.loaded.table)) == (1, 333)
    assert len(act(visit, role_actions.assign_roles(target="species")).study.loaded.table) == 344
