"""This module lays out the Data page, and shows the table as it was read and the roles of its columns."""

from typing import Any

import streamlit as st

from treeviz.data.dtypes import is_number
from treeviz.draw.charts.targets import target_charts
from treeviz.draw.scenes.columns import scene
from treeviz.explain.glance import glances
from treeviz.export import worksheets
from treeviz.messages import msg
from treeviz.phrase.columns import leaks
from treeviz.phrase.document import Bullets, Heading, Paragraph
from treeviz.phrase.tables import data_summary
from treeviz.ui.pages.data import column, sketch
from treeviz.ui.pages.entries import Page
from treeviz.ui.server import session
from treeviz.ui.widgets import column_roles, components, display, file_options
from treeviz.ui.widgets.controls import pick
from treeviz.workspace.actions import role_actions
from treeviz.workspace.derived.study import Study
from treeviz.workspace.lectures.printout import Printout

_TASKS = {"classification": msg("Classification"), "regression": msg("Regression")}


def overview(study: Study) -> None:
    if study.upload and not study.state.work.drawing:
        file_options.options(study)
    table, summary = st.columns([3, 2], gap="medium")
    with table:
        display.rows(study.loaded.frame, "table", 14 if study.upload else 15)
    with summary:
        display.chart(target_charts(study.schema).of_table, study.loaded.table)
        credit = [msg("Source: {credit}.", credit=study.sample.credit)] if study.sample else []
        notes = [*study.loaded.notes, *credit] or [msg("It needed no guesses.")]
        display.show(Heading(msg("How it was read")), Bullets(notes))


def _columns(study: Study) -> None:
    def change(event: dict[str, Any]) -> None:
        names = [name for name in study.loaded.frame.columns if name in event["columns"]]
        if names and event["do"] == "select":
            session.update(column=study.columns.index(study.original_name(names[0])))
        elif names:
            session.perform(role_actions.ignore_columns(names, event["do"] == "ignore"))

    summaries = study.cache.work(msg("Looking at each column"), glances, study.before_renaming.table)
    warning = leaks(study.schema, summaries)
    display.warning(warning)
    data = study.cache.render(scene, study.loaded, summaries) | {"height": 460 if warning else 520}
    selected = column.selected(study)
    data["selected"] = study.schema.new_names.get(selected, selected)
    components.mount("columns", "glance", data, action=change)


def _task(study: Study) -> None:
    """Offer the choice between classification and regression, if the target could be either."""
    target = study.schema.target.original
    if target.task == "regression" or (is_number(study.before_renaming.frame[target.name]) and not target.edges):
        options: dict[str, Any] = {"horizontal": True, "label_visibility": "collapsed"}
        pick(msg("Task"), _TASKS, target.task, lambda new: role_actions.assign_roles(task=new), st.radio, **options)


def roles(study: Study) -> None:
    columns, details = st.columns([3, 1], gap="small")
    with columns:
        with st.container(horizontal=True, vertical_alignment="center", key="inline"):
            column_roles.target_picker(study, msg("Target"), key="target", width=300)
            _task(study)
        _columns(study)
    with details, st.container(border=True, gap="xsmall"):
        column.show(study)


def layout(study: Study, page: Page) -> None:
    tab = page.open_tab(study)
    is_blank_drawing = tab.key == "draw" and not study.state.work.drawing
    display.lead(sketch.INVITATION if is_blank_drawing else data_summary(study.loaded))
    with st.container():
        column_roles.count_notice(study)
    with page.tab_bar(study):
        tab.show(study)


def print_table(study: Study) -> Printout:
    table = study.loaded.table
    chart = target_charts(study.schema).of_table(table)
    return Printout.of(Paragraph(data_summary(study.loaded)), *worksheets.rows_of(table), charts=[chart])
