"""These tabs score the tree or the model in use on the test rows or, with a warning, on the training rows."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
import streamlit as st

from treeviz.data.table import Table
from treeviz.data.vectorizing import decoded
from treeviz.draw.charts import results as charts
from treeviz.draw.scenes import results as scenes
from treeviz.explain.thresholds import STEPS, Thresholds
from treeviz.export.printed_charts import Component
from treeviz.files.text import unique_names
from treeviz.messages import Message, Text, msg, sentences, tr
from treeviz.phrase import scores as texts
from treeviz.phrase.document import Heading
from treeviz.phrase.numbers import row_count
from treeviz.ui.pages.entries import Page, under_headline
from treeviz.ui.pages.evaluate import costs
from treeviz.ui.pages.evaluate.scored_rows import ScoredRows
from treeviz.ui.server import session
from treeviz.ui.widgets import column_roles, components, controls, declared, display, downloads, holdout, models
from treeviz.ui.widgets.controls import setter
from treeviz.workspace.derived.predictor import Predictor
from treeviz.workspace.derived.study import DEFAULT_HELD_OUT, Study
from treeviz.workspace.lectures.printout import Printout
from treeviz.workspace.state.view import View

LISTED_ROWS = 5
EXAMPLE = View(data="wine", test=DEFAULT_HELD_OUT)
_SETS = {False: msg("Test rows"), True: msg("Training rows")}


def can_score(study: Study) -> bool:
    """Tell whether the table has the target of whatever predicts."""
    return study.opened_model is None or study.opened_model.has_target


def has_classes(study: Study) -> bool:
    opened = study.opened_model
    return can_score(study) and bool((opened.model if opened else study).schema.classes)


def layout(study: Study, page: Page) -> None:
    if (opened := study.opened_model) and opened.rows is None:
        display.lead(msg("To score {model}, upload its table in the sidebar.", model=opened.title))
        display.aside(opened.warning)
    else:
        under_headline(study, page, _choices)


def _choices(study: Study) -> None:
    """Draw the choice of rows to score on, which all the tabs share."""
    scored = ScoredRows(study)
    predictor, options = scored.predictor, dict[str, Any](label_visibility="collapsed")
    models.warning(study)
    if can_score(study):
        holdout.unused_file(predictor.test_file)
    with st.container(horizontal=True, vertical_alignment="center"):
        models.choice(predictor)
        if predictor.test:
            names = _SETS | {True: msg("The table's rows")} if predictor.opened else _SETS
            controls.segments(
                msg("Scored on"), names, study.view.on_training, setter("on_training"), "scored", **options
            )
        if predictor.own_tree:
            downloads.report_menu(study)
        if predictor.opened:
            display.warning(scored.warning if predictor.opened.has_target and not predictor.opened.warning else "")
            return
        reason = sentences(scored.warning, scored.why_no_errors) if scored.why_no_errors else ""
        if not display.offer_example(reason, EXAMPLE):
            display.warning(scored.warning)
            holdout.offer(study, type="primary")


def _cell_rows(scored: ScoredRows, names: Sequence[Text], columns: int, rows_in: Callable[[int, int], Table]) -> bool:
    """List the rows in the selected cell of a confusion matrix, and tell whether a cell is selected."""
    if not scored.study.view.cell:
        return False
    row, column = scored.study.view.cell
    if row >= len(names) or column >= columns:
        return False
    part = rows_in(row, column)
    display.show(Heading(texts.cell_title(part.size, names[row], names[column])))
    if len(part):
        display.rows(scored.rows(part), "cell-rows", LISTED_ROWS)
    return True


def _wrong_rows(scored: ScoredRows, title: Message) -> None:
    """List the rows that the tree predicts wrongly, or all rows if there are none."""
    results, target = scored.results, scored.predictor.schema.target
    lines = results.mistakes
    if not len(lines):
        lines, title = np.arange(len(results.table)), msg("All predicted rightly: {rows}")
    part = results.table.take(lines)
    rows = scored.rows(part)
    predictions = decoded(target, results.predicted[lines]).set_axis(rows.index)
    names = unique_names([tr("Prediction"), *rows.columns])[0]
    display.show(Heading(title.given(rows=row_count(part.size))))
    display.rows(pd.concat([predictions, rows], axis=1).set_axis(names, axis=1), "wrong-rows", LISTED_ROWS)


def _on_event(event: dict[str, Any]) -> None:
    if "threshold" in event:
        session.update(threshold=min(1, max(0, int(event["threshold"]) / STEPS)))
    else:
        session.update(cell=tuple(max(0, int(side)) for side in event["cell"][:2]))


def _classification_errors(scored: ScoredRows) -> None:
    study, results, classes = scored.study, scored.results, len(scored.predictor.schema.classes)
    has_room = classes == 2 and not scored.predictor.opened  # for the costs, between the matrix and its details
    matrix, *beside = st.columns([7, 6, 6] if has_room else 2, gap="medium")
    with matrix:
        data = scored.predictor.cache.render(scenes.confusion, results) | {"selected": study.view.cell}
        components.mount("matrix", "confusion", data, action=_on_event)
    with beside[0]:
        if not scored.predictor.opened:
            costs.matrix(study, results)
    with beside[-1]:
        meaning = msg(
            "Precision: of the rows given a class, how many have it. Recall: of those that have it, how many are found."
        )
        with st.container(height=300 if classes > 8 else "content", border=False):
            display.show(texts.class_grid(results))
        display.aside(meaning)
        if not scored.predictor.opened:
            declared.control(study, "balanced", "results")
    if not _cell_rows(scored, texts.actual_names(results), classes, results.in_cell):
        _wrong_rows(scored, msg("Predicted wrongly: {rows}"))


def _regression_errors(scored: ScoredRows) -> None:
    against_actual, residuals = st.columns(2, gap="large")
    with against_actual:
        display.chart(charts.predicted_against_actual, scored.results)
    with residuals:
        display.chart(charts.residuals, scored.results)
    if scored.predictor.tree:
        display.aside(msg("Each leaf predicts one value, so the rows lie along one line for each leaf."))
    _wrong_rows(scored, msg("Not exactly right: {rows}, the furthest out first"))


def mistakes(study: Study) -> Text:
    scored = ScoredRows(study)
    if scored.predictor.schema.classes:
        _classification_errors(scored)
    else:
        _regression_errors(scored)
    return scored.headline


def _chosen_threshold(study: Study, thresholds: Thresholds) -> int:
    return int(thresholds.default if study.view.threshold is None else round(study.view.threshold * STEPS))


def threshold(study: Study) -> Text:
    scored = ScoredRows(study)
    with st.container(horizontal=True, vertical_alignment="center", key="inline"):
        column_roles.class_of_interest(scored.predictor.schema, scored.predictor.positive, width=300)
        thresholds = scored.thresholds
        if not (thresholds and costs.keep_button(study, thresholds, _chosen_threshold(study, thresholds))):
            display.aside(msg("Drag the threshold to try another. The tree and its downloads stay as they are."))
    if not thresholds:
        return msg(
            "A threshold needs rows with the class of interest and rows without, which {rows} lack.", rows=scored.name
        )
    chosen = _chosen_threshold(study, thresholds)
    data = scored.predictor.cache.render(scenes.threshold, thresholds) | {
        "threshold": chosen,
        "selected": study.view.cell,
    }
    components.mount("threshold", "threshold", data, action=_on_event)
    _cell_rows(scored, texts.side_names(thresholds), 2, partial(thresholds.in_cell, chosen))
    return texts.at_threshold(thresholds, chosen, scored.name)


def test_set(study: Study) -> Text:
    holdout.settings(Predictor(study))
    return ScoredRows(study).headline


def print_score(study: Study) -> Printout:
    scored = ScoredRows(study)
    return scored.printed(scored.headline)


def print_mistakes(study: Study) -> Printout:
    scored = ScoredRows(study)
    results = scored.results
    if study.schema.classes:
        return scored.printed(scored.headline, [Component("matrix", scenes.confusion(results) | {"selected": ()})])
    return scored.printed(scored.headline, [charts.predicted_against_actual(results), charts.residuals(results)])


def print_threshold(study: Study) -> Printout:
    scored = ScoredRows(study)
    if not (thresholds := scored.thresholds):
        return print_score(study)
    chosen = _chosen_threshold(study, thresholds)
    chart = Component("threshold", scenes.threshold(thresholds) | {"threshold": chosen, "selected": ()})
    return scored.printed(texts.at_threshold(thresholds, chosen, scored.name), [chart])
