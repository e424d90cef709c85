"""These controls say what each error costs: a small matrix, and a button that keeps a threshold as costs."""

from contextlib import nullcontext
from functools import partial

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from treeviz.data.costs import MAX_COST, MIN_COST, implied_costs
from treeviz.explain.results import Results
from treeviz.explain.thresholds import STEPS, Thresholds
from treeviz.messages import Text, msg, tr
from treeviz.phrase import costs as texts
from treeviz.phrase.document import Heading
from treeviz.phrase.words import class_name
from treeviz.ui.widgets import controls, display
from treeviz.workspace.actions import cost_actions, view_actions
from treeviz.workspace.derived.study import Study
from treeviz.workspace.state.values import MAX_PRICED_CLASSES

CELL_WIDTH = 84  # pixels
TITLE = msg("What an error costs")


def _cell(study: Study, actual: int, predicted: int) -> None:
    schema = study.schema
    if actual == predicted:
        display.aside("0")
        return
    title = msg(
        "Cost of taking {actual} for {predicted}",
        actual=class_name(schema, actual),
        predicted=class_name(schema, predicted),
    )
    cost = schema.target.cost_matrix.item(actual, predicted)
    change = partial(cost_actions.set_cost, study.view.data, actual, predicted)
    arguments = controls.controlled(f"cost.{actual}.{predicted}", cost, change)
    st.number_input(
        display.label(title, 120),
        min(cost, MIN_COST),
        MAX_COST,
        step=1.0,
        format="%g",
        label_visibility="collapsed",
        **arguments,
    )


def _grid(study: Study) -> None:
    """Draw a box for each error, laid out as the confusion matrix is."""
    names: list[Text] = [class_name(study.schema, k, 14) for k in range(len(study.schema.classes))]

    def line() -> list[DeltaGenerator]:
        return st.columns(1 + len(names), gap="xsmall", vertical_alignment="center")

    with st.container(key="costs", width=CELL_WIDTH * (1 + len(names))):
        for column, name in zip(line(), [msg("Predicted:"), *names], strict=True):
            with column:
                display.aside(name)
        for actual, name in enumerate(names):
            cells = line()
            with cells[0]:
                display.aside(name)
            for predicted, cell in enumerate(cells[1:]):
                with cell:
                    _cell(study, actual, predicted)


def _total(study: Study, results: Results) -> None:
    if not study.schema.target.costs:
        display.aside(msg("Raise a cost, and the tree grows again to avoid that error."))
        return
    display.show(texts.total(results))
    controls.button(
        msg("Make all errors cost 1"),
        view_actions.change_view(costs=()),
        type="tertiary",
        icon=":material/restart_alt:",
    )


def matrix(study: Study, results: Results) -> None:
    """Draw the matrix of costs with their total. For more than two classes, it opens from a button."""
    count = len(study.schema.classes)
    if not 2 <= count <= MAX_PRICED_CLASSES:
        return
    if count == 2:
        display.show(Heading(TITLE))
    with nullcontext() if count == 2 else st.popover(str(TITLE), key="cost-menu"):
        _grid(study)
        _total(study, results)


def keep_button(study: Study, thresholds: Thresholds, chosen: int) -> bool:
    """Offer to keep a threshold as the costs that it implies, and tell whether it was offered."""
    if len(study.schema.classes) != 2 or study.opened_model or chosen == thresholds.default or not 0 < chosen < STEPS:
        return False
    positive = thresholds.positive
    costs = implied_costs(chosen / STEPS, positive)
    title = msg(
        "Keep it as costs of {ratio}", ratio=texts.ratio(costs[positive][1 - positive], costs[1 - positive][positive])
    )
    hint = tr("A miss and a false alarm that cost this much make this threshold the best. The tree grows again.")
    controls.button(
        title,
        cost_actions.keep_threshold(study.view.data, chosen / STEPS, positive),
        help=hint,
        key="keep-threshold",
    )
    return True
