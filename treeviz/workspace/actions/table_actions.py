"""These actions choose, upload, draw and remove tables, and change how a table's file is read."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from treeviz.data import drawing
from treeviz.data.drawing import Point
from treeviz.data.edits import Edits
from treeviz.data.roles import Roles
from treeviz.data.samples import SAMPLES
from treeviz.data.target import Task
from treeviz.engine.tree_edits import EMPTY
from treeviz.errors import TreevizError
from treeviz.files.reading import Reading
from treeviz.messages import Text, msg, shorten, tr
from treeviz.workspace.actions.action import Action, name_for_opening, with_sheet, with_view, with_workspace
from treeviz.workspace.actions.role_actions import with_sample_roles
from treeviz.workspace.actions.start_trees import with_tree_carried_over
from treeviz.workspace.actions.view_actions import active_overrides, with_overrides, with_view_replaced
from treeviz.workspace.derived.study import Study
from treeviz.workspace.state.changes import changed, reset_after, values_of, with_defaults, with_values_of
from treeviz.workspace.state.keywords import FieldsOf
from treeviz.workspace.state.settings import Change, Group, Keys
from treeviz.workspace.state.values import BOOK_SPLIT, TEST_FILE, Mine, own_name
from treeviz.workspace.state.view import DEFAULT_VIEW, View
from treeviz.workspace.state.workspace import State, Upload, Work

DRAW = msg("draw")


def with_table_opened(state: State, data: str) -> State:
    """Return the state with a table on screen as the visitor left it.

    A tree of theirs brings back the settings of growth that it was made with. While they build a tree from a single
    leaf, a table that has no tree of theirs starts as a leaf too.
    """
    work = state.workspace.work(data)
    view = changed(state.view, data=data, mine=work.in_use | (state.view.mine & {Mine.SAVED}))
    view = changed(
        view, **{key: each.here for key, each in work.overrides.items() if getattr(view, key) == each.on_other_tables}
    )
    view = with_values_of(work.settings, view, Group.PER_TABLE)
    if view.names_own_tree:
        state = with_overrides(replace(state, view=view), **values_of(work.settings, Group.GROWTH, Group.OWN_TREE))
        view = with_values_of(work.settings, state.view, Group.PER_TABLE)
    elif state.view.is_started_empty and state.view.is_editing:
        view = replace(view, cuts=EMPTY)
    if data in SAMPLES and work.sheets:
        (sheet,) = work.sheets.values()
        view = with_sample_roles(view, sheet.roles.by_name(list(SAMPLES[data].frame(state.labels).columns)))
    return replace(state, view=view)


def with_settings_kept(state: State, *keys: Keys) -> State:
    """Store these settings of the view with the table on screen, which is to open with them."""
    settings = with_values_of(state.view, state.work.settings, *keys)
    if settings.cuts == EMPTY:  # a single leaf is not worth coming back to
        settings = with_defaults(settings, Group.OWN_TREE)
    if not settings.names_own_tree:
        settings = with_values_of(settings, DEFAULT_VIEW, Group.PER_TABLE)
    return state.with_work(settings=settings)


def with_table_closed(state: State) -> State:
    """Revert the overrides of the table on screen, before another table is shown.

    The settings that a link gave it are stored too, unless it has some that the visitor chose.
    """
    overrides = active_overrides(state)
    if state.work.settings == DEFAULT_VIEW:
        state = with_settings_kept(state, Group.PER_TABLE, Group.GROWTH)
    state = state.with_work(overrides=overrides)
    return with_view(state, **{key: each.on_other_tables for key, each in overrides.items()})


def on_table(data: str, action: Action) -> Action:
    """Apply an action to a given table, since it may arrive after the visitor has chosen another one."""

    def apply(study: Study) -> State:
        if data == study.view.data:
            return action.apply(study)
        if data not in SAMPLES and data not in study.state.workspace.uploads:
            raise TreevizError(msg("The table that you were changing is no longer in your workspace."))
        return replace(action.apply(Study(with_table_opened(study.state, data), study.private)), view=study.view)

    return replace(action, apply=apply)


def open_example(example: View) -> Action:
    """Show a sample under settings that hold for it alone, so that the visitor's table opens again as it was left."""

    def apply(study: Study) -> State:
        state = with_table_opened(with_table_closed(study.state), example.data)
        state = with_overrides(state, **values_of(example, Group.GROWTH))
        return with_view_replaced(state, with_values_of(study.view, example, "lesson", "slide"))

    return Action(msg("open an example"), apply)


def choose_table(data: str) -> Action:
    return Action(msg("choose a dataset"), lambda study: with_table_opened(with_table_closed(study.state), data))


def _is_same_file(work: Work, upload: Upload, reading: Reading) -> bool:
    is_same = work.upload and work.upload.name.startswith(upload.name) and work.upload.content == upload.content
    return bool(is_same) and replace(work.reading, language=reading.language) == reading


def _with_new_table(study: Study, data: str, work: Work, roles: Roles) -> State:
    """Return the state with a new table of the visitor's on screen."""
    assert work.upload
    state = with_table_closed(study.state)
    named = state.workspace.with_free_name(work.upload)
    settings = View(test=None if state.view.test in (BOOK_SPLIT, TEST_FILE) else state.view.test)
    workspace = state.workspace.with_table(data, replace(work, upload=named, settings=settings))
    state = replace(state, workspace=workspace, next_table=own_name())
    return with_sheet(Study(with_table_opened(state, data), study.private), roles=roles)


def bring_table(upload: Upload, reading: Reading, target: int | None = None, tab: str | None = None) -> Action:
    """Open a file as a table, at `tab` if one is given. A file that the workspace has already opens as it was left."""

    def apply(study: Study) -> State:
        tables = study.state.workspace.tables
        data = next((data for data, work in tables.items() if _is_same_file(work, upload, reading)), None)
        if data is None:
            state = _with_new_table(study, study.state.next_table, Work(upload, reading=reading), Roles(target))
        else:
            state = with_table_opened(with_table_closed(study.state), data).with_work(reading=reading)
        return state if tab is None else with_view(state, tab=tab)

    return Action(name_for_opening(upload), apply, Work(upload, reading=reading))


def draw(data: str, task: Task, points: Sequence[Point], is_new_stroke: bool) -> Action:
    """Replace all the points of a drawing.

    The first point creates its table, and erasing the last removes it. Only the start of a stroke is recorded, so that
    Undo takes back a whole stroke at once.
    """

    def redraw(study: Study) -> State:
        assert study.upload
        state = with_sheet(study, edits=Edits())  # the points already include the edits
        state = state.with_work(upload=replace(study.upload, content=drawing.as_file(task, points)))
        return replace(state, view=reset_after(state.view, Change.ROWS))

    def apply(study: Study) -> State:
        work = study.state.workspace.work(data)
        if work.upload and work.drawing != task:
            raise TreevizError(msg("The table that you were changing is no longer in your workspace."))
        if not points:
            return remove_table(data, "").apply(study) if work.upload else study.state
        if work.upload:
            return on_table(data, Action("", redraw)).apply(study)
        with study.locale.activated():
            upload = Upload(tr("Drawing"), drawing.as_file(task, points))
        return _with_new_table(study, data, Work(upload, task), Roles(-1, task))

    return Action(DRAW if is_new_stroke else "", apply)


def remove_table(data: str, name: Text) -> Action:
    def apply(study: Study) -> State:
        tables = {key: work for key, work in study.state.workspace.tables.items() if key != data}
        if study.view.data != data:
            return with_workspace(study.state, tables=tables)
        state = with_workspace(with_table_closed(study.state), tables=tables)
        state = replace(state, view=with_defaults(reset_after(state.view, Change.COLUMNS), Group.ROLES))
        return with_table_opened(state, DEFAULT_VIEW.data if study.view.is_own else data)

    return Action(msg("remove {table}", table=shorten(name)), apply)


@FieldsOf(Reading).alone
def change_reading(**changes: Any) -> Action:
    """Change the file options of the table on screen. Each sheet keeps its own choice of header."""

    def apply(study: Study) -> State:
        work = study.state.work
        state = study.state.with_work(reading=work.reading.changed(**changes))
        if "sheet" in changes:
            headers = {**work.headers, study.original.sheet: work.reading.header}
            header = headers.get(changes["sheet"] or Study(state, study.private).original.sheet)
            state = state.with_work(reading=replace(state.work.reading, header=header), headers=headers)
        after = Study(state, study.private)
        if after.shape != study.shape:
            return replace(state, view=reset_after(state.view, Change.COLUMNS))
        return with_tree_carried_over(study, state) if after.columns == study.columns else state

    return Action(msg("change a file option"), apply)
