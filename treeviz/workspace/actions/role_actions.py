"""These actions choose the target, the columns to ignore, and how each column is treated."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

from treeviz.data.roles import COUNT, Bins, Column, Order, Roles, Treatment, read_as
from treeviz.data.target import Target
from treeviz.errors import Interpretation
from treeviz.messages import listed, msg, shorten
from treeviz.workspace.actions.action import Action, with_item_moved, with_sheet
from treeviz.workspace.actions.start_trees import with_tree_carried_over
from treeviz.workspace.derived.study import Study
from treeviz.workspace.state.changes import reset_after, with_defaults
from treeviz.workspace.state.keywords import FieldsOf
from treeviz.workspace.state.settings import Change
from treeviz.workspace.state.view import View
from treeviz.workspace.state.workspace import State


def with_sample_roles(view: View, roles: Roles) -> View:
    """Return the view with these roles, which name their columns. Only a sample has its roles in the view."""
    ignore = None if roles.ignore is None else tuple(map(str, roles.ignore))
    types = tuple((str(column), kind) for column, kind in roles.types.items())
    return replace(
        view, target=None if roles.target is None else str(roles.target), task=roles.task, ignore=ignore, types=types
    )


def with_interpretation(study: Study, choice: Interpretation) -> State:
    """Return the state with an ambiguous column read in the chosen way, so that its table can be loaded."""
    if not isinstance(choice.value, dict):
        return study.state.with_work(reading=study.state.work.reading.changed(**{choice.argument: choice.value}))
    roles = study.roles.by_name(study.columns)
    roles = replace(roles, types={**roles.types, **choice.value})
    state = with_sheet(study, roles=roles.by_position(study.columns))
    return state if study.view.is_own else replace(state, view=with_sample_roles(state.view, roles))


def retry_with(action: Action, choice: Interpretation) -> Action:
    """Repeat an action that was refused for an ambiguous column, now with the visitor's answer."""
    return replace(action, apply=lambda study: with_interpretation(Study(action.apply(study), study.private), choice))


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
        view = reset_after(state.view if study.view.is_own else with_sample_roles(state.view, roles), Change.COLUMNS)
        if is_new_target:
            view = with_defaults(reset_after(view, Change.TARGET), "column")
        state = replace(state, view=view)
        is_same_question = not is_new_target and "task" not in changes
        return with_tree_carried_over(study, state) if is_same_question else state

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


def move_category(name: str, shown: Order, place: int, to: int) -> Action:
    """Move one category of an ordered column. The order on screen is `shown`, but an earlier move may be waiting."""
    return treat_column(name, lambda study: with_item_moved(study.orders.get(name, shown), place, to))
