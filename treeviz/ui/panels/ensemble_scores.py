"""How an ensemble does as its trees are added, beside one tree."""

import streamlit as st

from treeviz.arrays import Floats
from treeviz.data.table import Table
from treeviz.draw import palette
from treeviz.draw.charts import evaluation
from treeviz.engine.ensemble import Ensemble
from treeviz.engine.evaluation import LEAST_ROWS_TO_DIVIDE
from treeviz.engine.forest import Forest
from treeviz.engine.prediction import importances
from treeviz.explain.error_curves import by_round
from treeviz.messages import Text, msg, sentences
from treeviz.phrase import comparison
from treeviz.phrase.scores import boosting_headline
from treeviz.phrase.targets import wording
from treeviz.ui import actions, widgets
from treeviz.ui.actions import Action
from treeviz.ui.controls import pick
from treeviz.ui.ensembles import Ensembles
from treeviz.ui.panels import ensemble_settings, testing

FEW_ROWS = 30
_TOO_FEW = msg("This table has too few rows to score an ensemble on.")


def _scores(of: Ensembles, table: Table) -> Floats:
    arguments = of.forest, table, table.schema.target.score
    return of.study.memory.work(msg("Scoring"), by_round, *arguments, is_large=True)


def _out_of_bag(of: Ensembles) -> Floats:
    arguments = of.forest, of.study.schema.target.score
    return of.study.memory.work(msg("Scoring"), Forest.out_of_bag, *arguments, is_large=True)


def _of_forest(of: Ensembles) -> None:
    study, folds = of.study, of.study.folds(of.study.recipe)
    assert folds
    curves = _scores(of, of.forest.whole.table), _scores(of, of.test) if of.test else None
    widgets.plot(evaluation.out_of_bag(study.schema, _out_of_bag(of), float(folds.mean), *curves), "out_of_bag")
    widgets.aside(msg("Out of bag, each row is judged only by the trees that never drew it."))


def _beside(rate: float) -> Action:
    return actions.change_view(rival_rate=rate or None)


def _of_boosting(of: Ensembles) -> None:
    study, rate, rival = of.study, of.settings.rate, of.study.view.rival_rate
    curves = tuple(of.error_curves(each) for each in dict.fromkeys([rate, rival or rate]))
    widgets.plot(evaluation.by_round(study.schema, curves, of.rivals), "by_round")
    offered = sorted({*ensemble_settings.RATES, rival or rate} - {rate})
    names = {0.0: msg("Compare with another learning rate")}
    names |= {each: msg("Beside a learning rate of {rate:g}", rate=each) for each in offered}
    with st.container(key="offstage-rival", horizontal=True, vertical_alignment="center"):
        chosen = rival if rival in offered else 0.0
        pick(msg("Another learning rate"), names, chosen, _beside, label_visibility="collapsed", width=300)
        testing.offer(study, type="tertiary")
    widgets.show(*ensemble_settings.stop(of))
    widgets.aside(
        sentences(
            msg("So few rows say little about new ones.")
            if (of.test or study.repeatable).size < FEW_ROWS
            else msg("Where the training error still falls and the other rises, boosting overfits."),
            msg("The tree is the sidebar's, and the forest has {count} trees.", count=len(of.forest)),
        )
    )


def _importances(model: Ensemble) -> Floats:
    return model.importances()


def headline(of: Ensembles) -> Text:
    study, says = of.study, wording(of.study.schema)
    if study.repeatable.size < LEAST_ROWS_TO_DIVIDE:
        return _TOO_FEW
    if of.is_boosted:
        return boosting_headline(study.schema, of.error_curves(of.settings.rate), of.rivals)
    folds = study.folds(study.recipe)
    assert folds
    return msg(
        "A forest of {count} trees has {measure} {score} out of bag. One tree has {single} in cross-validation.",
        count=len(of.forest),
        measure=says.score_name,
        score=says.score(_out_of_bag(of)[-1]),
        single=comparison.fold_score(study.schema, folds),
    )


def show(of: Ensembles) -> Text:
    """Returns the page's headline."""
    with st.container():
        study, answer = of.study, headline(of)
    if answer is _TOO_FEW:
        return answer
    left, right = st.columns([3, 2], gap="medium")
    with left:
        (_of_boosting if of.is_boosted else _of_forest)(of)
        if study.is_by_hand:
            widgets.aside(
                msg("“One tree” is the sidebar's algorithm by itself: your own splits cannot be cross-validated.")
            )
    with right:
        series: dict[Text, tuple[Floats, str]] = {
            ensemble_settings.METHODS[of.method]: (study.memory.hold(_importances, of.model), palette.ACCENT),
            msg("One tree"): (study.memory.recall(importances, study.grow(study.recipe.unguided).tree), palette.LINE),
        }
        widgets.plot(evaluation.importances(study.schema, series), "importances")
        ensemble_settings.notes(of)
    return answer
