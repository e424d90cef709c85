"""This tab shows which features matter: by impurity and by permutation, or by their contributions to the rows."""

import streamlit as st

from treeviz.draw import palette
from treeviz.draw.charts import contributions as contribution_charts
from treeviz.draw.charts import evaluation
from treeviz.draw.charts import results as charts
from treeviz.draw.charts.base import Figure
from treeviz.engine.prediction import importances
from treeviz.explain.contributions import TableContributions
from treeviz.explain.permutation import REPEATS, Permuted
from treeviz.files.writing import as_csv
from treeviz.messages import Text, msg, sentences
from treeviz.phrase import contributions
from treeviz.phrase import scores as texts
from treeviz.phrase.document import Heading
from treeviz.phrase.numbers import row_count
from treeviz.ui.pages.evaluate.scored_rows import ScoredRows
from treeviz.ui.widgets import column_roles, controls, display
from treeviz.ui.widgets.controls import setter
from treeviz.workspace.derived.study import Study
from treeviz.workspace.lectures.printout import Printout

_WAYS = {False: msg("Impurity and permutation"), True: msg("Contributions")}


def _importance_charts(study: Study, permutation: Permuted) -> tuple[Figure, Figure]:
    """Return the charts of the features' importance by impurity and by permutation."""
    schema, shares = study.schema, study.cache.get(importances, study.tree)
    colour = palette.criterion_colour(study.tree.recipe.measure, False)
    return evaluation.importances(schema, {"": (shares, colour)}), charts.permutation(schema, permutation, shares)


def _of_tree(scored: ScoredRows) -> Text:
    study, permutation = scored.study, scored.permutation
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


def _chosen_feature(study: Study, found: TableContributions) -> int:
    return study.view.bar if study.view.bar is not None and study.view.bar in found.ranked else found.ranked[0]


def _by_contribution(scored: ScoredRows) -> Text:
    predictor = scored.predictor
    found = predictor.contributions_of(scored.table)
    if not found.sizes.any():
        return contributions.table_headline(found, scored.name)
    every, one = st.columns([3, 2], gap="medium")
    with every:
        display.plot(predictor.cache.render(contribution_charts.swarms, found, is_large=True), "swarms")
        how = msg("Each dot is a row. Beside a feature stands the mean size of its contributions.")
        sample = msg("This uses a sample of {rows}.", rows=row_count(found.table.size))
        drawn = msg("{count:,} rows are drawn.", count=contribution_charts.MAX_DOTS)
        is_sample, is_crowded = found.table.size < scored.table.size, len(found.table) > contribution_charts.MAX_DOTS
        display.aside(sentences(how, sample if is_sample else "", drawn if is_crowded else ""))
    with one:
        feature, names = _chosen_feature(scored.study, found), predictor.schema.names
        with st.container(horizontal=True, wrap=False):
            controls.pick(msg("Feature"), {k: names[k] for k in found.ranked}, feature, setter("bar"))
            column_roles.class_of_interest(predictor.schema, found.explainer.positive)
        display.plot(predictor.cache.render(contribution_charts.by_value, found, feature, is_large=True), "by-value")
        display.download(
            msg("Download as CSV"),
            lambda: as_csv(contributions.frame(found)),
            "contributions.csv",
            "text/csv",
            type="tertiary",
        )
    return contributions.table_headline(found, scored.name)


def show(study: Study) -> Text:
    scored = ScoredRows(study)
    if not scored.predictor.own_tree:
        return _by_contribution(scored)
    chosen = study.view.by_contribution
    controls.segments(
        msg("Measured by"), _WAYS, chosen, setter("by_contribution"), "importance", label_visibility="collapsed"
    )
    return _by_contribution(scored) if chosen else _of_tree(scored)


def print_importance(study: Study) -> Printout:
    scored = ScoredRows(study)
    if scored.predictor.own_tree and not study.view.by_contribution:
        headline = texts.importance(study.schema, scored.permutation, scored.name)
        return scored.printed(headline, _importance_charts(study, scored.permutation))
    found = scored.predictor.contributions_of(scored.table)
    shown = (
        [contribution_charts.swarms(found), contribution_charts.by_value(found, _chosen_feature(study, found))]
        if found.sizes.any()
        else []
    )
    return scored.printed(contributions.table_headline(found, scored.name), shown)
