"""How an ensemble does as its trees are added, beside one tree."""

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
from treeviz.ui.pages.ensembles import ensemble_settings, instability, members
from treeviz.ui.widgets import controls, display, testing
from treeviz.workspace.actions import actions
from treeviz.workspace.derived.ensembles import Ensembles
from treeviz.workspace.derived.study import Study
from treeviz.workspace.lectures.printout import Printout
from treeviz.workspace.state.values import Method
from treeviz.workspace.state.view import View

FEW_ROWS = 30
# Samples on which each method beats one tree.
EXAMPLES = {
    Method.BAGGING: "diabetes",
    Method.FOREST: "wine",
    Method.ADABOOST: "imbalanced",
    Method.GRADIENT: "diabetes",
}
_NO_BETTER = msg("This table does not show that many trees beat one, beyond the noise.")


def _scores(of: Ensembles, table: Table | None) -> Floats:
    """Of a forest's first 1, 2, ... trees. Without a table, they are judged out of bag."""
    function, rows = (by_round, [table]) if table else (Forest.out_of_bag, [])
    return of.study.cache.work(msg("Scoring"), function, of.forest, *rows, of.study.schema.target.score, is_large=True)


def _of_forest(of: Ensembles) -> Figure:
    """Say how to read the chart, and give it."""
    display.aside(msg("Out of bag, each row is judged only by the trees that never drew it."))
    curves = _scores(of, of.forest.whole.table), _scores(of, of.test) if of.test else None
    return evaluation.out_of_bag(of.study.schema, _scores(of, None), float(of.single.mean), *curves)


def _of_boosting(of: Ensembles) -> Figure:
    study, rate, rival = of.study, of.settings.rate, of.study.view.rival_rate
    few = msg("So few rows say little about new ones.")
    overfits = msg("Where the training error still falls and the other rises, boosting overfits.")
    size = msg("The forest has {count} trees.", count=len(of.forest))
    display.aside(sentences(few if (of.test or study.repeatable).size < FEW_ROWS else overfits, size))
    display.show(*ensemble_settings.stop(of))
    offered = sorted({*ensemble_settings.RATES, rival or rate} - {rate})
    names = {0.0: msg("Compare with another learning rate")}
    names |= {each: msg("Beside a learning rate of {rate:g}", rate=each) for each in offered}
    with st.container(key="offstage-rival"):
        chosen, beside = rival if rival in offered else 0.0, lambda new: actions.change_view(rival_rate=new or None)
        controls.pick(msg("Another learning rate"), names, chosen, beside, label_visibility="collapsed")
        testing.offer(study, type="tertiary")
    return evaluation.by_round(study.schema, [*map(of.error_curves, dict.fromkeys([rate, rival or rate]))], of.rivals)


def _verdict(of: Ensembles) -> None:
    example = View(data=EXAMPLES[of.method], ensemble=of.method, tab="forest")
    if of.beats_one_tree:
        display.notice(msg("The trees together lead one tree by more than a standard error."))
    elif not display.offer_example(_NO_BETTER, example):
        display.notice(_NO_BETTER)
    if of.study.is_by_hand and of.test:
        display.aside(msg("“One tree” is {tree}, not the algorithm's.", tree=of.study.grown.origin))
    elif of.study.is_by_hand:
        display.aside(msg("Without a test set, “one tree” is scored as the algorithm grows it, not as you made it."))


def headline(of: Ensembles) -> Text:
    if not of.can_score:
        return msg("This table has too few rows to score an ensemble on.")
    if of.is_boosted:
        return boosting_headline(of.study.schema, of.error_curves(of.settings.rate), of.rivals)
    return forest.headline(of.study.schema, _scores(of, of.test), of.single)


def show(study: Study) -> Text:
    of = Ensembles(study)
    with st.container():
        answer = headline(of)
        if not of.is_boosted:
            members.gallery(of, 5)
    charts, words = st.columns([2, 1], gap="medium")
    with words:
        _verdict(of)
        if not of.is_boosted:
            title, look = msg("How unstable is one tree?"), actions.change_view(tab=instability.TAB, step=None)
            controls.button(title, look, key="offstage-instability", icon=":material/casino:")
        if not of.can_score:
            return answer
        curves = (_of_boosting if of.is_boosted else _of_forest)(of)
    with charts:
        display.plot(curves, "curves", fills_window=not of.is_boosted)
        many = study.cache.pin(type(of.model).importances, of.model)
        one = study.cache.get(importances, study.tree)
        series: dict[Text, tuple[Floats, str]] = {
            ensemble_settings.METHODS[of.method]: (many, palette.ACCENT),
            msg("One tree"): (one, palette.LINE),
        }
        display.plot(evaluation.importances(study.schema, series), "importances")
        ensemble_settings.notes(of)
    return answer


def print_headline(study: Study) -> Printout:
    return Printout.of(Paragraph(headline(Ensembles(study))))
