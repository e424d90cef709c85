"""These actions rename a column or its values, or cut it into bins. Each takes the column's name in the file."""

from dataclasses import replace

from treeviz.data import bins
from treeviz.data.renaming import Renaming, checked_name, default_names
from treeviz.data.roles import name_of
from treeviz.files.text import folded_name
from treeviz.messages import msg, shorten
from treeviz.workspace.actions.action import Action, with_sheet
from treeviz.workspace.actions.role_actions import treat_column
from treeviz.workspace.derived.study import Study
from treeviz.workspace.state.workspace import State


def _with_renaming(study: Study, column: str, renaming: Renaming) -> State:
    place = study.columns.index(name_of(column, study.columns))
    renamings = {**study.sheet.renamings, place: renaming}
    return with_sheet(study, renamings={k: each for k, each in renamings.items() if each})


def rename_column(column: str, text: str) -> Action:
    def apply(study: Study) -> State:
        new_names = study.schema.new_names
        others = {old: new_names.get(old, old) for old in study.columns if old != column}
        name = checked_name(text, column, others, folded_name)
        return _with_renaming(study, column, replace(study.renaming(column), name="" if name == column else name))

    return Action(msg("rename {name}", name=shorten(column)), apply)


def rename_value(column: str, value: str, text: str) -> Action:
    def apply(study: Study) -> State:
        feature = study.schema.column(column)
        values = list(map(str, feature.original.categories)) if feature else []
        if not feature or value not in values:  # an earlier action has changed the column
            return study.state
        code, default = values.index(value), default_names(feature.original, study.labels_language)
        others = {old: str(feature.categories[k]) for k, old in enumerate(default) if k != code}
        name = checked_name(text, default[code], others)
        names = dict(study.renaming(column).values) | {value: "" if name == default[code] else name}
        renamed = tuple(sorted(pair for pair in names.items() if pair[1]))
        return _with_renaming(study, column, replace(study.renaming(column), values=renamed))

    return Action(msg("rename {name}", name=shorten(value)), apply)


def restore_names(column: str) -> Action:
    return Action(msg("restore the original names"), lambda study: _with_renaming(study, column, Renaming()))


def _with_names_of_bins(before: Study, after: Study, column: str) -> State:
    """Carry the names of bins, such as Low and High, over a change of their edges.

    A name that contains a digit is dropped, since it might no longer be true.
    """
    old, new = (study.schema.original.column(column) for study in (before, after))
    if not (old and new and len(old.edges) == len(new.edges) > 0):
        return after.state
    moved = dict(zip(old.categories, map(str, new.categories), strict=True))
    names = ((moved.get(value), name) for value, name in before.renaming(column).values)
    kept = ((value, name) for value, name in names if value and not any(map(str.isdigit, name)))
    return _with_renaming(after, column, replace(after.renaming(column), values=tuple(sorted(kept))))


def cut_into_bins(column: str, text: str) -> Action:
    """Cut a column into bins at the edges that were typed. An empty text makes the column numeric again."""

    def apply(study: Study) -> State:
        cells = study.before_renaming.cell_formats[name_of(column, study.columns)]
        state = treat_column(column, bins.read_edges(text, cells) if text.strip() else None).apply(study)
        return _with_names_of_bins(study, Study(state, study.private), column)

    return Action(msg("change the bins of {column}", column=shorten(column)), apply)
