"""This module defines the actions. An action computes the next state, and one that has a name can be undone."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import count
from typing import Any

from treeviz.data import drawing
from treeviz.data.drawing import Point
from treeviz.data.edits import Edits, text_at
from treeviz.data.roles import COUNT, Bins, Column, Roles, Treatment, read_as
from treeviz.data.samples import SAMPLES
from treeviz.data.target import Target, Task
from treeviz.engine.tree_edits import EMPTY, renumbered
from treeviz.errors import Interpretation, TreevizError
from treeviz.files.reading import Reading
from treeviz.messages import Text, listed, msg, shorten, tr
from treeviz.workspace.derived.study import Grown, Study
from treeviz.workspace.state import history
from treeviz.workspace.state.changes import (
    changed,
    for_same_reader,
    on_page,
    reset_after,
    values_of,
    with_defaults,
    with_defaults_on_every_page,
    with_values_of,
)
from treeviz.workspace.state.keywords import FieldsOf
from treeviz.workspace.state.settings import Change, Group
from treeviz.workspace.state.values import BOOK_SPLIT, TEST_FILE, Mine, own_name
from treeviz.workspace.state.view import DEFAULT_VIEW, SETTINGS, VIEW_FIELDS, View, keys_of
from treeviz.workspace.state.workspace import (
    Draft,
    Override,
    Sheet,
    StartTree,
    State,
    TypedRow,
    Upload,
    Work,
    Workspace,
    with_latest,
)


@dataclass(frozen=True)
class Action:
    """An `Action` computes the next state from a `Study` of the current one. One that has a name can be undone."""

    name: Text  # completes "Undo: ..."
    apply: Callable[[Study], State]
    brings: Work | None = None  # the file that it opens, to offer other options if it is refused


DRAW = msg("draw")
MAX_START_TREES = 20  # for each table


def opening(upload: Upload) -> Text:
    """Return the name of the action that opens this file."""
    return msg("open {file}", file=shorten(upload.name))


@VIEW_FIELDS.after_one
def viewing(state: State, /, **changes: Any) -> State:
    """Return the state with these settings changed, and with those reset that the change leaves meaningless."""
    return replace(state, view=changed(state.view, **changes))


@FieldsOf(Workspace).after_one
def keeping(state: State, /, **changes: Any) -> State:
    """Return the state with these fields of the workspace replaced."""
    return replace(state, workspace=replace(state.workspace, **changes))


@FieldsOf(Sheet).after_one
def with_sheet(study: Study, /, **changes: Any) -> State:
    """Return the state with these fields replaced in the sheet on screen."""
    sheets = {**study.state.work.sheets, study.shape: replace(study.sheet, **changes)}
    return study.state.with_work(sheets={shape: sheet for shape, sheet in sheets.items() if sheet != Sheet()})


def _with_roles(view: View, roles: Roles) -> View:
    """Return the view with these roles, which name their columns. Only a sample has its roles in the view."""
    ignore = None if roles.ignore is None else tuple(map(str, roles.ignore))
    types = tuple((str(column), kind) for column, kind in roles.types.items())
    return replace(
        view, target=None if roles.target is None else str(roles.target), task=roles.task, ignore=ignore, types=types
    )


def _using_edits(state: State, is_used: bool) -> State:
    """Return the state with the visitor's edits to a sample switched on or off."""
    mine = state.view.mine | {Mine.EDITS} if is_used else state.view.mine - {Mine.EDITS}
    if mine != state.view.mine:
        state = replace(state, view=reset_after(replace(state.view, mine=mine), Change.ROWS))
    return state.with_work(in_use=mine - {Mine.SAVED})


def _showing(state: State, data: str) -> State:
    """Return the state with a table on screen as the visitor left it.

    While the visitor builds a tree from a single leaf, a table that has no tree of theirs starts as a leaf too.
    """
    work = state.workspace.work(data)
    view = changed(state.view, data=data, mine=work.in_use | (state.view.mine & {Mine.SAVED}))
    view = changed(
        view, **{key: each.here for key, each in work.overrides.items() if getattr(view, key) == each.elsewhere}
    )
    view = with_values_of(work.settings, view, Group.PER_TABLE)
    if state.view.is_started_empty and state.view.is_editing and with_defaults(view, Group.OWN_TREE) == view:
        view = replace(view, cuts=EMPTY)
    if data in SAMPLES and work.sheets:
        (sheet,) = work.sheets.values()
        view = _with_roles(view, sheet.roles.by_name(list(SAMPLES[data].frame(state.labels).columns)))
    return replace(state, view=view)


def with_tree(state: State, grown: Grown, unseen: str | None) -> State:
    """Return the state with a tree in use that no settings produce. The workspace keeps it, and the URL names it."""
    name, start = grown.tree.fingerprint, StartTree(grown.tree, grown.training.table.fingerprint, grown.origin)
    state = state.with_work(trees=with_latest(state.work.trees, name, start, MAX_START_TREES))
    state = viewing(state, start=name, root=None, ties=(), cuts=(), unseen=unseen)
    return replace(state, view=with_defaults_on_every_page(state.view, "node"))


def _keeping_the_tree(study: Study, state: State) -> State:
    """Carry the visitor's tree from `study` over to `state`, in which the table has changed.

    Its edits refer to features and categories by position, which may have changed. They are renumbered where that is
    enough. Otherwise the whole tree is stored as a start tree, which refers to them by name.
    """
    view = study.view
    if with_defaults(view, Group.OWN_TREE) == view:
        return state
    state = replace(state, view=with_values_of(view, state.view, Group.OWN_TREE))
    with suppress(TreevizError):  # the table cannot be read until a question is answered
        after = Study(state, study.private)
        if after.numbering == study.numbering:
            return state
        cuts = renumbered(view.cuts, study.tree, after.schema)
        if cuts is not None and view.root is None and not view.ties:
            return viewing(state, cuts=cuts)
    return with_tree(state, study.grown, view.unseen)


def _overrides(state: State) -> dict[str, Override]:
    """Return the table's overrides that the visitor has not replaced with a choice of their own."""
    return {key: each for key, each in state.work.overrides.items() if getattr(state.view, key) == each.here}


def leaving(state: State) -> State:
    """Store the settings of the table on screen and revert its overrides, before another table is shown."""
    overrides = _overrides(state)
    settings = with_values_of(state.view, DEFAULT_VIEW, Group.PER_TABLE)
    if settings.cuts == EMPTY:  # a single leaf is not worth coming back to
        settings = with_defaults(settings, Group.OWN_TREE)
    state = state.with_work(settings=settings, overrides=overrides)
    return viewing(state, **{key: each.elsewhere for key, each in overrides.items()})


@VIEW_FIELDS.alone
def change_view(**changes: Any) -> Action:
    """Change settings. The action can be undone only if one of them declares an `undo` name."""
    name = next((setting.undo for key, setting in SETTINGS.items() if key in changes and setting.undo), "")
    return Action(name, lambda study: viewing(study.state, **changes))


def go_to(page: str) -> Action:
    """Open another page."""
    return Action("", lambda study: replace(study.state, view=on_page(changed(study.view, answering=None), page)))


@VIEW_FIELDS.after_one
def for_this_table(name: Text, /, **changes: Any) -> Action:
    """Change settings for the table on screen alone. Other tables open as they would have before."""

    def apply(study: Study) -> State:
        overrides = _overrides(study.state)
        for key in changes.keys() - keys_of(Group.PER_TABLE):
            elsewhere = overrides[key].elsewhere if key in overrides else getattr(study.view, key)
            overrides[key] = Override(changes[key], elsewhere)
        overrides = {key: each for key, each in overrides.items() if each.here != each.elsewhere}
        return viewing(study.state.with_work(overrides=overrides), node=None, **changes)

    return Action(name, apply)


def _afresh(state: State, view: View) -> State:
    """Return the state with another view, keeping only the open page and the reader's preferences."""
    return replace(state, view=for_same_reader(state.view, replace(view, page=state.view.page)))


def open_example(example: View) -> Action:
    """Show a sample under settings that hold for it alone, so that the visitor's table opens again as it was left."""

    def apply(study: Study) -> State:
        there = Study(_showing(leaving(study.state), example.data), study.private)
        state = for_this_table("", **values_of(example, Group.GROWTH)).apply(there)
        return _afresh(state, with_values_of(study.view, example, "lesson", "slide"))

    return Action(msg("open an example"), apply)


def choose_table(data: str) -> Action:
    return Action(msg("choose a dataset"), lambda study: _showing(leaving(study.state), data))


def _is_same_file(work: Work, upload: Upload, reading: Reading) -> bool:
    is_same = work.upload and work.upload.name.startswith(upload.name) and work.upload.content == upload.content
    return bool(is_same) and replace(work.reading, language=reading.language) == reading


def _adding(study: Study, data: str, work: Work, roles: Roles) -> State:
    """Return the state with a new table of the visitor's on screen. If its name is taken, it gets a number."""
    assert work.upload
    state, name = leaving(study.state), work.upload.name
    taken = {each.name for each in state.workspace.uploads.values()}
    names = (name if number == 1 else f"{name} ({number})" for number in count(1))
    named = replace(work.upload, name=next(name for name in names if name not in taken))
    settings = View(test=None if state.view.test in (BOOK_SPLIT, TEST_FILE) else state.view.test)
    workspace = state.workspace.with_table(data, replace(work, upload=named, settings=settings))
    state = replace(state, workspace=workspace, next_table=own_name())
    return with_sheet(Study(_showing(state, data), study.private), roles=roles)


def bring_table(upload: Upload, reading: Reading, target: int | None = None, tab: str | None = None) -> Action:
    """Open a file as a table, at `tab` if one is given. A file that the workspace has already opens as it was left."""

    def apply(study: Study) -> State:
        tables = study.state.workspace.tables
        data = next((data for data, work in tables.items() if _is_same_file(work, upload, reading)), None)
        if data is None:
            state = _adding(study, study.state.next_table, Work(upload, reading=reading), Roles(target))
        else:
            state = _showing(leaving(study.state), data).with_work(reading=reading)
        return state if tab is None else viewing(state, tab=tab)

    return Action(opening(upload), apply, Work(upload, reading=reading))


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
        with study.locale.speaking():
            upload = Upload(tr("Drawing"), drawing.as_file(task, points))
        return _adding(study, data, Work(upload, task), Roles(-1, task))

    return Action(DRAW if is_new_stroke else "", apply)


def remove_table(data: str, name: Text) -> Action:
    def apply(study: Study) -> State:
        tables = {key: work for key, work in study.state.workspace.tables.items() if key != data}
        if study.view.data != data:
            return keeping(study.state, tables=tables)
        state = keeping(leaving(study.state), tables=tables)
        state = replace(state, view=with_defaults(reset_after(state.view, Change.COLUMNS), Group.ROLES))
        return _showing(state, DEFAULT_VIEW.data if study.view.is_own else data)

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
        return _keeping_the_tree(study, state) if after.columns == study.columns else state

    return Action(msg("change a file option"), apply)


def interpreted(study: Study, choice: Interpretation) -> State:
    """Return the state with an ambiguous column read in the chosen way, so that its table can be loaded."""
    if not isinstance(choice.value, dict):
        return study.state.with_work(reading=study.state.work.reading.changed(**{choice.argument: choice.value}))
    roles = study.roles.by_name(study.columns)
    roles = replace(roles, types={**roles.types, **choice.value})
    state = with_sheet(study, roles=roles.by_position(study.columns))
    return state if study.view.is_own else replace(state, view=_with_roles(state.view, roles))


def interpreting(action: Action, choice: Interpretation) -> Action:
    """Repeat an action that was refused for an ambiguous column, now with the visitor's answer."""
    return replace(action, apply=lambda study: interpreted(Study(action.apply(study), study.private), choice))


def _roles_before_new_target(study: Study) -> Roles:
    """Return the roles under which the present target can become a feature.

    Classes such as 0 and 1 are marked as categories, or they would be read as numbers and lose their new names.
    """
    roles, target = replace(study.roles, task=None), study.schema.target
    is_guessed = target.original.name not in (*study.types, *study.original.categorical)
    if target.has_renamed_cells and target.original.has_numbers_as_labels and is_guessed:
        return replace(roles, types={**roles.types, target.original.name: "category"})
    return roles


@FieldsOf(Roles).alone
def assign_roles(**changes: Any) -> Action:
    """Change fields of `Roles`. A column may be given by its name on screen or by its name in the file."""

    def apply(study: Study) -> State:
        def in_file(column: Column) -> Column:
            return study.original_name(column) if isinstance(column, str) else column

        target = study.schema.target.original.name
        is_new_target = in_file(changes.get("target", target)) != target
        roles = replace(_roles_before_new_target(study) if is_new_target else study.roles, **changes).with_columns(
            in_file
        )
        state = with_sheet(study, roles=roles.by_position(study.columns))
        view = reset_after(state.view if study.view.is_own else _with_roles(state.view, roles), Change.COLUMNS)
        if is_new_target:
            view = with_defaults(reset_after(view, Change.TARGET), "column")
        state = replace(state, view=view)
        is_same_question = not is_new_target and "task" not in changes
        return _keeping_the_tree(study, state) if is_same_question else state

    return Action(msg("change the target") if "target" in changes else msg("change the columns"), apply)


def ignore_columns(names: Sequence[str], is_ignored: bool) -> Action:
    """Ignore these columns, or use them again."""

    def apply(study: Study) -> State:
        others = [name for name in study.loaded.ignored if name not in names]
        return assign_roles(ignore=(*others, *(names if is_ignored else ()))).apply(study)

    title = msg("ignore {columns}") if is_ignored else msg("use {columns}")
    return Action(title.given(columns=shorten(listed(names))), apply)


def _changes_classes(target: Target, kind: Treatment | None) -> bool:
    """Tell whether a treatment gives the target other classes, or its first. The task must then be found again."""
    becomes_categories = kind is not None and read_as(kind) == "category" and not target.is_categorical
    return becomes_categories or bool(target.edges) or isinstance(kind, Bins)


def treat_column(name: str, kind: Treatment | Callable[[Study], Treatment] | None) -> Action:
    """Set how a column is treated.

    `name` is its name in the file. None leaves the treatment to be guessed, and any other `kind` also puts an ignored
    column to use. A new column of counts replaces the old one.
    """

    def apply(study: Study) -> State:
        chosen = kind(study) if callable(kind) else kind
        roles = study.roles.by_name(study.columns)
        kept = {column: each for column, each in roles.types.items() if column != name and not each == chosen == COUNT}
        changes: dict[str, Any] = {"types": kept}
        if chosen is not None:
            ignore = roles.ignore and tuple(column for column in roles.ignore if column != name)
            changes = {"types": kept | {name: chosen}, "ignore": ignore}
        target = study.schema.target.original
        if name != target.name or not _changes_classes(target, chosen):
            return assign_roles(**changes).apply(study)
        state = assign_roles(**changes, task=None).apply(study)
        return replace(state, view=reset_after(state.view, Change.TARGET))

    return Action(msg("change the columns"), apply)


def on_table(data: str, action: Action) -> Action:
    """Apply an action to a given table, since it may arrive after the visitor has chosen another one."""

    def apply(study: Study) -> State:
        if data == study.view.data:
            return action.apply(study)
        if data not in SAMPLES and data not in study.state.workspace.uploads:
            raise TreevizError(msg("The table that you were changing is no longer in your workspace."))
        return replace(action.apply(Study(_showing(study.state, data), study.private)), view=study.view)

    return replace(action, apply=apply)


def _with_original_values(study: Study, edits: Edits) -> Edits:
    """Return the edits with each value that was typed under its new name given as the file has it."""
    originals = {place: {new: old for old, new in each.items()} for place, each in study.new_labels.items()}
    respelled = dict(set(edits.respelled(originals).typed) - set(edits.typed))
    return edits.typing(respelled, lambda cell: text_at(study.original.frame, cell))


def edit_cells(change: Callable[[Study], Edits], name: Text = msg("edit cells")) -> Action:
    def apply(study: Study) -> State:
        edits = _with_original_values(study, change(study))
        state = with_sheet(study, edits=edits)
        state = replace(state, view=reset_after(state.view, Change.ROWS))
        return _keeping_the_tree(study, state if study.view.is_own else _using_edits(state, bool(edits)))

    return Action(name, apply)


def use_edits(is_used: bool) -> Action:
    """Show a sample with the visitor's edits, or without. They stay in the workspace."""
    name = msg("use your edits") if is_used else msg("switch off your edits")
    return Action(name, lambda study: _keeping_the_tree(study, _using_edits(study.state, is_used)))


def bring_rows(upload: Upload) -> Action:
    """Open a file of rows to predict."""

    def apply(study: Study) -> State:
        return keeping(study.state, to_predict=upload, to_predict_reading=Reading(language=study.locale.language))

    return Action(opening(upload), apply)


@FieldsOf(Reading).alone
def change_rows_reading(**changes: Any) -> Action:
    """Change the file options of the rows to predict."""

    def apply(study: Study) -> State:
        return keeping(study.state, to_predict_reading=study.state.workspace.to_predict_reading.changed(**changes))

    return Action(msg("change a file option"), apply)


def bring_test_file(upload: Upload) -> Action:
    def apply(study: Study) -> State:
        state = study.state.with_work(test_file=upload, test_reading=Reading(language=study.locale.language))
        return viewing(state, test=TEST_FILE, on_training=False)

    return Action(opening(upload), apply)


@FieldsOf(Reading).alone
def change_test_reading(**changes: Any) -> Action:
    """Change the file options of the test file."""

    def apply(study: Study) -> State:
        return study.state.with_work(test_reading=study.state.work.test_reading.changed(**changes))

    return Action(msg("change a file option"), apply)


def type_value(start: int, name: str, text: str | None) -> Action:
    """Set one value of the row to predict, whose other values come from row `start` of the table."""

    def apply(study: Study) -> State:
        state = study.state
        if study.saved_tree:
            return keeping(state, saved_tree_row={**state.workspace.saved_tree_row, name: text})
        cells = {**study.typed_over(start), name: text}
        if study.sample:
            return viewing(state, typed=tuple(cells.items()))
        return viewing(state.with_work(typed_row=TypedRow(start, cells)), typed=())

    return Action(msg("change the row to predict"), apply)


@FieldsOf(Draft).alone
def write_draft(**changes: Any) -> Action:
    return Action(
        msg("type a new table"),
        lambda study: keeping(study.state, draft=replace(study.state.workspace.draft, **changes)),
    )


def edit_draft(change: Callable[[Edits], Edits]) -> Action:
    """Change the cells of the new table that is being typed."""

    def apply(study: Study) -> State:
        # The suggested column names become fixed text now, and no longer follow the page's language.
        draft = study.state.workspace.draft
        return write_draft(cells=change(draft.cells), names=str(draft.names)).apply(study)

    return Action(msg("type a new table"), apply)


CLEAR = Action(
    msg("clear the workspace"), lambda study: _afresh(replace(study.state, workspace=Workspace()), DEFAULT_VIEW)
)
RESTART = Action("", lambda study: _afresh(study.state, DEFAULT_VIEW))
UNDO = Action("", lambda study: history.undone(study.state))
REDO = Action("", lambda study: history.redone(study.state))


def _forget_history(study: Study) -> State:
    """Drop the Undo history and all that is cached for this visitor."""
    study.private.forget_all()
    return replace(study.state, past=(), future=(), setups={})


FORGET = Action("", _forget_history)
