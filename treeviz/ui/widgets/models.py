"""These controls open a fitted model, and choose what Predict and Evaluate use."""

from contextlib import suppress

import streamlit as st

from treeviz.errors import TreevizError
from treeviz.messages import Text, msg, msg_as, sentences, tr
from treeviz.ui.widgets import controls, display
from treeviz.ui.widgets.controls import setter
from treeviz.workspace.actions import role_actions
from treeviz.workspace.derived.ensembles import Ensembles
from treeviz.workspace.derived.predictor import Predictor
from treeviz.workspace.derived.study import Study
from treeviz.workspace.state.values import Method, Mine

METHODS: dict[Method, Text] = {
    Method.BAGGING: msg("Bagging"),
    Method.FOREST: msg("Random forest"),
    Method.ADABOOST: msg("AdaBoost"),
    Method.GRADIENT: msg("Gradient boosting"),
    Method.XGBOOST: "XGBoost",
}


def choice(predictor: Predictor) -> None:
    """Let the visitor choose between the tree in use and the ensemble, unless a file is in use."""
    if not predictor.is_from_file:
        names = {False: msg("One tree"), True: METHODS[Ensembles(predictor.study).method]}
        title, value = msg_as("what predicts", "Model"), predictor.study.view.together
        controls.segments(title, names, value, setter("together"), "together", label_visibility="collapsed")


def warning(study: Study) -> None:
    """Say what an opened model lacks in the table on screen."""
    if not (opened := study.opened_model):
        return
    if opened.rows is None:
        upload = msg("To use the model on its own table, upload that in the sidebar.")
        display.warning(sentences(upload, opened.warning))
    elif opened.may_have_target:
        with display.notice(opened.warning):
            controls.button(msg("It does"), role_actions.assign_roles(target=study.schema.target.name))
    else:
        display.warning(opened.warning)


def note(study: Study) -> None:
    """Say what has been assumed about an opened model."""
    if (opened := study.opened_model) and opened.note:
        display.aside(opened.note)


def wait_for_model(study: Study) -> None:
    """Show a spinner while the table's model is read, which takes seconds for a large forest."""
    if Mine.MODEL in study.view.mine:
        with st.spinner(tr("Opening the model…")), suppress(TreevizError):  # The page reports any fault.
            _ = study.opened_model
