"""These controls open a fitted model, and choose what Predict and Evaluate use."""

from treeviz.messages import Text, msg, msg_as
from treeviz.ui.widgets import controls, display
from treeviz.ui.widgets.controls import setter
from treeviz.workspace.derived.ensembles import Ensembles
from treeviz.workspace.derived.predictor import Predictor
from treeviz.workspace.state.values import Method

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


def note(predictor: Predictor) -> None:
    """Say what an opened model lacks in the table on screen, or what has been assumed about it."""
    if (opened := predictor.opened) and opened.rows is None:
        display.aside(msg("To use the model on its own table, upload that in the sidebar."))
    if opened and opened.note:
        display.aside(opened.note)
