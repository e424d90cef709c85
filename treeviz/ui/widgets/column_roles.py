"""Several pages share these controls for the target, its class of interest and the column of counts."""

from typing import Any

from treeviz.data.counts import count_note
from treeviz.data.schema import Schema
from treeviz.messages import Text, msg
from treeviz.phrase.tables import column_titles
from treeviz.phrase.words import class_name
from treeviz.ui.widgets import controls, display
from treeviz.ui.widgets.controls import pick, setter
from treeviz.workspace.actions import role_actions
from treeviz.workspace.derived.study import Study


def target_picker(study: Study, title: Text, key: str, **options: Any) -> None:
    names = study.cache.get(column_titles, study.loaded)
    pick(
        title, names, study.schema.target.name, lambda name: role_actions.assign_roles(target=name), key=key, **options
    )


def class_of_interest(schema: Schema, chosen: int | None, **options: Any) -> None:
    """Let the visitor choose the positive class, if the target has at least two classes."""
    names = {position: class_name(schema, position) for position in range(len(schema.classes))}
    if len(names) > 1:
        pick(msg("Class of interest"), names, chosen, setter("positive"), key="interest", **options)


def has_guessed_count(study: Study) -> bool:
    """Tell whether a column was guessed to hold counts of rows, without the visitor saying so."""
    name = study.schema.original.count
    return bool(name) and name not in study.types


def count_notice(study: Study) -> None:
    """Tell the visitor if a column was guessed to hold counts of rows, and offer to make it a feature."""
    if has_guessed_count(study) and (name := study.schema.original.count):
        with display.notice(count_note(study.schema.count or name, study.loaded.table.size)):
            controls.button(msg("It is a feature"), role_actions.treat_column(name, "number"), type="tertiary")
