"""This tab shows how an ensemble scores as its trees are added, compared with a single tree."""

import streamlit as st

from treeviz.arrays import Floats
from treeviz.data.table import Table
from treeviz.draw import palette
from treeviz.draw.charts import evaluation
from treeviz.draw.charts.base import Figure
from treeviz.engine.ensembles.forest import Forest
from treeviz.engine.prediction import importances
from treeviz.explain.error_curves import by_round
from treeviz.messages import Text, msg, sentences
from treeviz.phrase import forest
from treeviz.phrase.document import Paragraph
from treeviz.phrase.scores import boosting_headline
from treeviz.ui.pages.ensembles import instability, members, settings
from treeviz.ui.widgets import controls, display, holdout
from treeviz.ui.widgets.models import METHODS
from treeviz.workspace.actions import view_actions
from treeviz.workspace.actions.action import Action
from treeviz.workspace.derived.ensembles import Ensembles
from treeviz.workspace.derived.study import Study
from treeviz.workspace.lectures.printout import Printout
from treeviz.workspace.state.values import Method
from treeviz.workspace.state.view import View

FEW_ROWS = 30
_NO_RIVAL = 0.0  # This option compares with no other learning rate.
# On these samples, each method beats one tree.
EXAMPLES = {
    Method.BAGGING: "diabetes",
    Method.FOREST: "wine",
    Method.ADABOOST: "imbalanced",
    Method.GRADIENT: "diabetes",
    Method.XGBOOST: "wine",
}
_NO_BETTER = msg("This table does not show that many trees beat one, beyond the noise.")


def _forest_scores(ensembles: Ensembles, table: Table | None) -> Floats:
    """Return the scores of the forest's first 1, 2, ... trees on a table, or out of bag if none is given."""
    cache, score = ensembles.study.cache, ensembles.study.schema.target.score
    if table:
        return cache.work(msg("Scoring"), by_round, ensembles.forest, table, score, is_large=True)
    return cache.work(msg("Scoring"), Forest.out_of_bag, ensembles.forest, score, is_large=True)


def _forest_chart(ensembles: Ensembles) -> Figure:
    curves = (
        _forest_scores(ensembles, ensembles.forest.whole.table),
        _forest_scores(ensembles, ensembles.test) if ensembles.test else None,
    )
    return evaluation.out_of_bag(
        ensembles.study.schema, _forest_scores(ensembles, None), float(ensembles.single.mean), *curves
    )


def _choose_rival(rate: float) -> Action:
    return view_actions.change_view(rival_rate=None if rate == _NO_RIVAL else rate)


def _boosting_notes(ensembles: Ensembles) -> None:
    """Show the notes and controls that go with the chart of boosting's errors."""
    study, rate, rival = ensembles.study, ensembles.settings.rate, ensembles.study.view.rival_rate
    few = msg("So few rows say little about new ones.")
    overfits = msg("Where the training error still falls and the other rises, boosting overfits.")
    size = msg("The forest has {count} trees.", count=len(ensembles.forest))
    display.aside(sentences(few if (ensembles.test or study.repeatable).size < FEW_ROWS else overfits, size))
    display.show(*settings.stop_notice(ensembles))
    offered = sorted({*settings.RATES, rival or rate} - {rate})
    names = {_NO_RIVAL: msg("Compare with another learning rate")}
    names |= {each: msg("Beside a learning rate of {rate:g}", rate=each) for each in offered}
    with st.container(key="offstage-rival"):
        chosen = rival if rival in offered else _NO_RIVAL
        controls.pick(msg("Another learning rate"), names, chosen, _choose_rival, label_visibility="collapsed")
        holdout.offer(study, type="tertiary")


def _curves(ensembles: Ensembles) -> Figure:
    if not ensembles.is_boosted:
        return _forest_chart(ensembles)
    rates = dict.fromkeys([ensembles.settings.rate, ensembles.study.view.rival_rate or ensembles.settings.rate])
    return evaluation.by_round(ensembles.study.schema, [*map(ensembles.error_curves, rates)], ensembles.rivals)


def _importances(ensembles: Ensembles) -> Figure:
    study = ensembles.study
    many = study.cache.pin(type(ensembles.model).importances, ensembles.model)
    series: dict[Text, tuple[Floats, str]] = {
        METHODS[ensembles.method]: (many, palette.ACCENT),
        msg("One tree"): (study.cache.get(importances, study.tree), palette.LINE),
    }
    return evaluation.importances(study.schema, series)


def _verdict(ensembles: Ensembles) -> None:
    example = View(data=EXAMPLES[ensembles.method], ensemble=ensembles.method, tab="forest")
    if ensembles.beats_one_tree:
        display.notice(msg("The trees together lead one tree by more than a standard error."))
    elif not display.offer_example(_NO_BETTER, example):
        display.notice(_NO_BETTER)
    if ensembles.study.is_by_hand and ensembles.test:
        display.aside(msg("“One tree” is {tree}, not the algorithm's.", tree=ensembles.study.grown.origin))
    elif ensembles.study.is_by_hand:
        display.aside(msg("Without a test set, “one tree” is scored as the algorithm grows it, not as you made it."))


def headline(ensembles: Ensembles) -> Text:
    if not ensembles.can_score:
        return msg("This table has too few rows to score an ensemble on.")
    if ensembles.is_boosted:
        return boosting_headline(
            ensembles.study.schema, ensembles.error_curves(ensembles.settings.rate), ensembles.rivals
        )
    return forest.headline(ensembles.study.schema, _forest_scores(ensembles, ensembles.test), ensembles.single)


def show(study: Study) -> Text:
    ensembles = Ensembles(study)
    with st.container():
        finding = headline(ensembles)
        if not ensembles.is_boosted:
            members.gallery(ensembles, 5)
    charts, words = st.columns([2, 1], gap="medium")
    with words:
        _verdict(ensembles)
        if not ensembles.is_boosted:
            title, open_tab = msg("How unstable is one tree?"), view_actions.change_view(tab=instability.TAB, step=None)
            controls.button(title, open_tab, key="offstage-instability", icon=":material/casino:")
        if not ensembles.can_score:
            return finding
        if ensembles.is_boosted:
            _boosting_notes(ensembles)
        else:
            display.aside(msg("Out of bag, each row is judged only by the trees that never drew it."))
        curves = _curves(ensembles)
    with charts:
        display.plot(curves, "curves", fills_window=not ensembles.is_boosted)
        display.plot(_importances(ensembles), "importances")
        settings.notes(ensembles)
    with words:
        controls.button(
            msg("Why this row?"),
            view_actions.change_view(together=True),
            "predict",
            key="offstage-why",
            icon=":material/waterfall_chart:",
        )
    return finding


def print_curves(study: Study) -> Printout:
    ensembles = Ensembles(study)
    charts = [_curves(ensembles), _importances(ensembles)] if ensembles.can_score else []
    return Printout.of(Paragraph(headline(ensembles)), charts=charts)
