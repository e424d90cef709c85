"""The table as it was read, and the roles of its columns."""

from functools import partial
from typing import Any

import streamlit as st

from treeviz.data.counts import count_note
from treeviz.data.dtypes import is_number
from treeviz.data.roles import COUNT, Order, Treatment
from treeviz.draw.charts.targets import target_charts
from treeviz.draw.scenes.columns import scene
from treeviz.explain.glance import glances
from treeviz.messages import Text, msg, tr
from treeviz.phrase.columns import leaks
from treeviz.phrase.document import Bullets, Heading, Paragraph
from treeviz.phrase.tables import column_titles
from treeviz.ui import actions, components, controls, session, widgets
from treeviz.ui.actions import Action
from treeviz.ui.controls import held, pick
from treeviz.ui.study import Study

_FIRST_VALUES: dict[str, Treatment | None] = {"guess": None, "bins": 3}
_TASKS = {"classification": msg("Classification"), "regression": msg("Regression")}
_TREATMENTS = {
    "guess": msg("As guessed"),
    "number": msg("Numbers"),
    "date": msg("Dates"),
    "time": msg("Times or durations"),
    "category": msg("Categories"),
    "order": msg("Ordered categories"),
    "bins": msg("Bins"),
    COUNT: msg("Counts of rows"),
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
    names = dict(enumerate(study.loaded.frame.columns))
    name = names[controls.ask(msg("Treat the column"), names, key=f"treated.{study.view.data}")]
    kind = study.orders.get(name) or study.types.get(name, "guess")
    treat = partial(actions.treat_column, name)

    def choose(chosen: str) -> Action:
        if chosen == "order":
            return treat(lambda now: now.loaded.first_order(name))
        return treat(_FIRST_VALUES.get(chosen, chosen))

    pick(msg("As"), _TREATMENTS, {int: "bins", tuple: "order"}.get(type(kind), kind), choose)
    if isinstance(kind, int):
        st.number_input(tr("Bins of about equal size"), 2, 100, **held("bins", kind, treat))
    if isinstance(kind, tuple):
        _order(name, kind)


def _order(name: str, order: Order) -> None:
    def reorder(event: dict[str, Any]) -> None:
        if sorted(event["order"]) == sorted(texts):
            session.perform(actions.treat_column(name, tuple(texts[text] for text in event["order"])))

    texts = {str(label): label for label in order}
    words = {"hint": tr("From the lowest to the highest. A split in two keeps to this order.")}
    words |= {"earlier": tr("Move up"), "later": tr("Move down")}
    components.mount("order", "order", {"order": list(texts), "words": words}, action=reorder)


def _columns(study: Study) -> None:
    def change(event: dict[str, Any]) -> None:
        if names := [name for name in study.loaded.frame.columns if name in event["columns"]]:
            session.perform(actions.ignore_columns(names, event["do"] == "ignore"))

    found = study.memory.work(msg("Looking at each column"), glances, study.loaded.table)
    if warning := leaks(study.schema, found):
        widgets.show(Paragraph(warning, "wrong"))
    data = study.memory.render(scene, study.loaded, found) | {"height": 500 if warning else 560}
    components.mount("columns", "glance", data, action=change)


def roles(study: Study) -> None:
    settings, columns = st.columns([1, 4], gap="medium")
    with settings:
        target(study, msg("Target"), key="target")
        if study.schema.task == "regression" or is_number(study.loaded.frame[study.schema.target.name]):
            pick(msg("Task"), _TASKS, study.schema.task, lambda new: actions.assign_roles(task=new), st.radio)
        _treatment(study)
    with columns:
        _columns(study)


def guessed_count(study: Study) -> bool:
    """Say that a column was taken for counts, with the way back. Returns whether one was."""
    name = study.schema.count
    if not name or name in study.types:
        return False
    with widgets.notice(count_note(name, study.loaded.table.size)):
        controls.button(msg("It is a feature"), actions.treat_column(name, "number"), type="tertiary")
    return True
