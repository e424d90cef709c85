"""The table as it was read, and the roles of its columns."""

from typing import Any

import streamlit as st

from treeviz.data.columns import is_number
from treeviz.draw.charts.targets import target_charts
from treeviz.messages import Text, msg, tr
from treeviz.phrase.document import Bullets, Heading
from treeviz.phrase.tables import column_grid, column_titles
from treeviz.ui import actions, controls, widgets
from treeviz.ui.actions import Action
from treeviz.ui.controls import held, pick
from treeviz.ui.study import Study

USUAL_BINS = 3
_TASKS = {"classification": msg("Classification"), "regression": msg("Regression")}
_TREATMENTS = {
    "guess": msg("As guessed"),
    "number": msg("Numbers"),
    "date": msg("Dates"),
    "category": msg("Categories"),
    "bins": msg("Bins"),
}


def overview(study: Study) -> None:
    table, summary = st.columns([3, 2], gap="medium")
    with table:
        widgets.rows(study.loaded.frame, "table", 530)
    with summary:
        widgets.chart(target_charts(study.schema).of_table, study.loaded.table)
        notes: list[Text] = [
            *study.loaded.notes,
            *([msg("Source: {credit}.", credit=study.sample.credit)] if study.sample else []),
        ]
        widgets.show(Heading(msg("How it was read")), Bullets(notes or [msg("It needed no guesses.")]))


def target(study: Study, title: Text, key: str, **options: Any) -> None:
    names = study.memory.recall(column_titles, study.loaded)
    pick(title, names, study.schema.target.name, lambda name: actions.assign_roles(target=name), key=key, **options)


def _treatment(study: Study) -> None:
    frame, types = study.loaded.frame, study.roles.by_name(study.columns).types
    names = dict(enumerate(frame.columns))
    name = names[controls.ask(msg("Treat the column"), names, key=f"treated.{study.view.data}")]
    kind = types.get(name, "guess")

    def treat(chosen: str | int) -> Action:
        others = {column: each for column, each in types.items() if column != name}
        chosen = USUAL_BINS if chosen == "bins" else chosen
        return actions.assign_roles(types=others if chosen == "guess" else others | {name: chosen})

    pick(msg("As"), _TREATMENTS, "bins" if isinstance(kind, int) else kind, treat)
    if isinstance(kind, int):
        st.number_input(tr("Bins of about equal size"), 2, 100, **held("bins", kind, treat))


def roles(study: Study) -> None:
    schema, names = study.schema, list(study.loaded.frame.columns)
    others = [name for name in names if name != schema.target.name]
    controls, summary = st.columns([2, 3], gap="medium")
    with controls:
        target(study, msg("Target"), key="target")
        if is_number(study.loaded.frame[schema.target.name]):
            pick(
                msg("Task"),
                _TASKS,
                schema.task,
                lambda new: actions.assign_roles(task=new),
                st.radio,
                horizontal=True,
            )
        in_use = held(
            "features",
            schema.names,
            lambda kept: actions.assign_roles(ignore=tuple(n for n in others if n not in kept)),
            "default",
            tuple(others),
        )
        st.multiselect(tr("Columns in use"), others, wrap=True, **in_use)
        _treatment(study)
    with summary, st.container(height=540, border=False):
        widgets.show(study.memory.recall(column_grid, study.loaded))
