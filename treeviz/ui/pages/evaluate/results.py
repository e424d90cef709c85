"""These tabs score the tree in use on the test rows or, with a warning, on the training rows."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
import streamlit as st

from treeviz.data.table import Table
from treeviz.data.vectorizing import decoded
from treeviz.draw import palette
from treeviz.draw.charts import evaluation
from treeviz.draw.charts import results as charts
from treeviz.draw.charts.base import Figure
from treeviz.draw.scenes import results as scenes
from treeviz.engine.prediction import importances
from treeviz.explain.permutation import REPEATS, Permuted, permuted
from treeviz.explain.results import Results
from treeviz.explain.thresholds import STEPS, Thresholds
from treeviz.export import printing
from treeviz.export.printed_charts import Chart, Component
from treeviz.files.text import unique_names
from treeviz.lazy import cached_property
from treeviz.messages import Message, Text, msg, plural, sentences, shorten, tr
from treeviz.phrase import scores as texts
from treeviz.phrase.document import Heading, Paragraph
from treeviz.phrase.numbers import row_count
from treeviz.phrase.targets import wording
from treeviz.ui.server import session
from treeviz.ui.widgets import column_roles, components, controls, declared, display, downloads, holdout
from treeviz.ui.widgets.controls import setter
from treeviz.workspace.actions import view_actions
from treeviz.workspace.derived.second_file import SecondFile
from treeviz.workspace.derived.study import DEFAULT_HELD_OUT, Study
from treeviz.workspace.lectures.printout import Printout
from treeviz.workspace.state.view import View

ROWS_HEIGHT = 201  # pixels, for five whole rows
EXAMPLE = View(data="wine", test=DEFAULT_HELD_OUT)
_CURVES = {"depth": msg("Error against size"), "learning": msg("Learning curve")}
_SETS = {False: msg("Test rows"), True: msg("Training rows")}


@dataclass(frozen=True)
class ScoredRows:
    """`ScoredRows` stands for the rows on which the page scores the tree."""

    study: Study

    @cached_property
    def table(self) -> Table:
        parts = self.study.parts
        return parts.training if self.study.view.on_training else parts.test or parts.training

    @property
    def _file(self) -> SecondFile | None:
        """Return the test file, if the rows come from one."""
        test_file = self.study.test_file
        return test_file.file if test_file and self.table is test_file.table else None

    @property
    def name(self) -> Text:
        if self._file:
            return msg("{rows} of {file}", rows=row_count(self.table.size), file=shorten(self._file.upload.name, 30))
        if self.table is self.study.parts.training:
            return plural("{count} training row", "{count} training rows", self.table.size)
        return plural("{count} test row", "{count} test rows", self.table.size)

    @property
    def results(self) -> Results:
        return self.study.cache.get(Results.of, self.study.tree, self.study.parts.training, self.table)

    @property
    def thresholds(self) -> Thresholds | None:
        return self.study.cache.get(Thresholds.of, self.results, self.study.positive)

    @property
    def permutation(self) -> Permuted:
        study = self.study
        return study.cache.work(msg("Shuffling the features"), permuted, study.tree, self.table, study.view.seed)

    @property
    def headline(self) -> Text:
        return wording(self.study.schema).results(self.results, self.name)

    def rows(self, part: Table) -> pd.DataFrame:
        """Return some of these rows as they were read from their file."""
        return self.study.rows_of_test_file(part) if self._file else self.study.loaded.rows_of(part)

    @property
    def why_no_errors(self) -> Text:
        """Return why there is no error to look into, or "" if there are errors or a test set may yet show some."""
        if len(self.results.mistakes) or self.study.view.on_training:
            return ""
        if self.study.parts.test:
            return msg("The tree gets every test row right, so there is no error to look into.")
        return "" if holdout.has_enough_rows(self.study) else msg("So small a table shows no error.")

    @property
    def warning(self) -> Text:
        """Return a warning if the scores flatter the tree, and otherwise ""."""
        study = self.study
        if self._file and self.table.has_rows_of(study.loaded.table):
            return msg("The test file has the same rows as the training table, so these scores flatter the tree.")
        if self.table is not study.parts.training:
            return ""
        chose = msg("The validation set chose the pruning, so it cannot test it too.")
        flatter = msg("These are the rows that the tree was grown on, so the scores flatter it.")
        if not study.parts.test and study.has_seen(DEFAULT_HELD_OUT):
            return sentences(flatter, msg("You made it with all of them in view, so only a second file can test it."))
        return sentences(flatter, chose if study.parts.validation and not study.parts.test else "")


def choices(study: Study) -> None:
    """Draw the choice of rows to score on, which all the tabs share."""
    scored = ScoredRows(study)
    holdout.unused_file(study)
    with st.container(horizontal=True, vertical_alignment="center"):
        if study.parts.test:
            options: dict[str, Any] = {"label_visibility": "collapsed"}
            controls.segments(
                msg("Scored on"), _SETS, study.view.on_training, setter("on_training"), "scored", **options
            )
        reason = sentences(scored.warning, scored.why_no_errors) if scored.why_no_errors else ""
        if not display.offer_example(reason, EXAMPLE):
            display.warning(scored.warning)
            holdout.offer(study, type="primary")
    with st.container(horizontal=True, horizontal_alignment="right", gap="medium", key="offstage-curves"):
        for tab, title in _CURVES.items():
            controls.button(
                title, view_actions.change_view(tab=tab), "prune", type="tertiary", icon=":material/show_chart:"
            )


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
        display.rows(scored.rows(part), "cell-rows", ROWS_HEIGHT)
    return True


def _wrong_rows(scored: ScoredRows, title: Message) -> None:
    """List the rows that the tree predicts wrongly, or all rows if there are none."""
    results, target = scored.results, scored.study.schema.target
    lines = results.mistakes
    if not len(lines):
        lines, title = np.arange(len(results.table)), msg("All predicted rightly: {rows}")
    part = results.table.take(lines)
    rows = scored.rows(part)
    predictions = decoded(target, results.predicted[lines]).set_axis(rows.index)
    names = unique_names([tr("Prediction"), *rows.columns])[0]
    display.show(Heading(title.given(rows=row_count(part.size))))
    display.rows(pd.concat([predictions, rows], axis=1).set_axis(names, axis=1), "wrong-rows", ROWS_HEIGHT)


def _on_event(event: dict[str, Any]) -> None:
    if "threshold" in event:
        session.update(threshold=min(1, max(0, int(event["threshold"]) / STEPS)))
    else:
        session.update(cell=tuple(max(0, int(side)) for side in event["cell"][:2]))


def _classification_errors(scored: ScoredRows) -> None:
    study, results = scored.study, scored.results
    matrix, details = st.columns([1, 1], gap="large")
    with matrix:
        data = study.cache.render(scenes.confusion, results) | {"selected": study.view.cell}
        components.mount("matrix", "confusion", data, action=_on_event)
    with details:
        meaning = msg(
            "Precision: of the rows given a class, how many have it. Recall: of those that have it, how many are found."
        )
        with st.container(height=300 if len(study.schema.classes) > 8 else "content", border=False):
            display.show(texts.class_grid(results))
        display.aside(meaning)
        declared.control(study, "balanced", "results")
    if not _cell_rows(scored, texts.actual_names(results), len(study.schema.classes), results.in_cell):
        _wrong_rows(scored, msg("Predicted wrongly: {rows}"))


def _regression_errors(scored: ScoredRows) -> None:
    against_actual, residuals = st.columns(2, gap="large")
    with against_actual:
        display.chart(charts.predicted_against_actual, scored.results)
    with residuals:
        display.chart(charts.residuals, scored.results)
    display.aside(msg("Each leaf predicts one value, so the rows lie along one line for each leaf."))
    _wrong_rows(scored, msg("Not exactly right: {rows}, the furthest out first"))


def mistakes(study: Study) -> Text:
    scored = ScoredRows(study)
    if study.schema.classes:
        _classification_errors(scored)
    else:
        _regression_errors(scored)
    return scored.headline


def _chosen_threshold(study: Study, thresholds: Thresholds) -> int:
    return int(thresholds.default if study.view.threshold is None else round(study.view.threshold * STEPS))


def threshold(study: Study) -> Text:
    scored = ScoredRows(study)
    with st.container(horizontal=True, vertical_alignment="center", key="inline"):
        column_roles.class_of_interest(study, width=300)
        display.aside(msg("Drag the threshold. It changes this tab alone, and not the tree or its downloads."))
    if not (thresholds := scored.thresholds):
        return msg(
            "A threshold needs rows with the class of interest and rows without, which {rows} lack.", rows=scored.name
        )
    chosen = _chosen_threshold(study, thresholds)
    data = study.cache.render(scenes.threshold, thresholds) | {"threshold": chosen, "selected": study.view.cell}
    components.mount("threshold", "threshold", data, action=_on_event)
    _cell_rows(scored, texts.side_names(thresholds), 2, partial(thresholds.in_cell, chosen))
    return texts.at_threshold(thresholds, chosen, scored.name)


def _importance_charts(study: Study, permutation: Permuted) -> tuple[Figure, Figure]:
    """Return the charts of the features' importance by impurity and by permutation."""
    schema, shares = study.schema, study.cache.get(importances, study.tree)
    colour = palette.criterion_colour(study.tree.recipe.measure, False)
    return evaluation.importances(schema, {"": (shares, colour)}), charts.permutation(schema, permutation, shares)


def importance(study: Study) -> Text:
    scored = ScoredRows(study)
    permutation = scored.permutation
    impurity_chart, permutation_chart = _importance_charts(study, permutation)
    by_impurity, by_permutation = st.columns(2, gap="large")
    with by_impurity:
        display.show(Heading(msg("By impurity")))
        display.plot(impurity_chart, "impurity")
        display.aside(msg("From the training rows. It favours features with many values."))
    with by_permutation:
        display.show(Heading(msg("By permutation")))
        display.plot(permutation_chart, "permutation")
        how = msg("Each feature is shuffled {count} times. The whiskers are one standard deviation.", count=REPEATS)
        sample = msg("This uses a sample of {rows}.", rows=row_count(permutation.rows))
        display.aside(sentences(how, sample if permutation.rows < scored.table.size else ""))
    return texts.importance(study.schema, permutation, scored.name)


def test_set(study: Study) -> Text:
    holdout.settings(study)
    return ScoredRows(study).headline


def _printed(scored: ScoredRows, headline: Text, shown: Sequence[Chart] = ()) -> Printout:
    words = printing.blocks([Paragraph(sentences(headline, scored.warning))])
    return Printout([downloads.printed_tree(scored.study, scored.study.tree), words], shown)


def print_score(study: Study) -> Printout:
    scored = ScoredRows(study)
    return _printed(scored, scored.headline)


def print_mistakes(study: Study) -> Printout:
    scored = ScoredRows(study)
    results = scored.results
    if study.schema.classes:
        return _printed(scored, scored.headline, [Component("matrix", scenes.confusion(results) | {"selected": ()})])
    return _printed(scored, scored.headline, [charts.predicted_against_actual(results), charts.residuals(results)])


def print_threshold(study: Study) -> Printout:
    scored = ScoredRows(study)
    if not (thresholds := scored.thresholds):
        return print_score(study)
    chosen = _chosen_threshold(study, thresholds)
    chart = Component("threshold", scenes.threshold(thresholds) | {"threshold": chosen, "selected": ()})
    return _printed(scored, texts.at_threshold(thresholds, chosen, scored.name), [chart])


def print_importance(study: Study) -> Printout:
    scored = ScoredRows(study)
    headline = texts.importance(study.schema, scored.permutation, scored.name)
    return _printed(scored, headline, _importance_charts(study, scored.permutation))
