"""These tests cover the settings that an upload fills in, and the limits on a workspace."""

import pytest
from helpers import mixed_frame
from pageless import PagelessVisit, act

import treeviz
from treeviz.errors import TreevizError
from treeviz.workspace.actions import cell_actions, role_actions
from treeviz.workspace.state import history
from treeviz.workspace.state.workspace import State, Upload, Workspace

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
    assert history.recorded("remove", holding(1_500), holding(1_200)).workspace == holding(1_200).workspace


def test_an_edit_keeps_the_rows_that_have_no_target():
    """Eleven penguins have no sex on record."""
    visit = PagelessVisit("/data?data=penguins&target=sex")
    act(visit, cell_actions.edit_cells(lambda study: study.edits.typing({(-344, 2): "40"}, lambda _: None)))
    assert (len(visit.study.edits), len(visit.study.loaded.table)) == (1, 333)
    assert len(act(visit, role_actions.assign_roles(target="species")).study.loaded.table) == 344
