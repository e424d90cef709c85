"""These actions say what errors cost."""

from collections.abc import Callable

import numpy as np

from treeviz.arrays import Floats
from treeviz.data.costs import checked_costs, implied_costs
from treeviz.workspace.actions import table_actions
from treeviz.workspace.actions.action import Action, with_view
from treeviz.workspace.derived.study import Study
from treeviz.workspace.state.view import SETTINGS
from treeviz.workspace.state.workspace import State


def _changing(data: str, change: Callable[[Floats], Floats]) -> Action:
    """Return the action that changes a table's costs as they are by then, so that two quick changes both count."""

    def apply(study: Study) -> State:
        target = study.schema.target
        matrix = change(target.cost_matrix.copy())
        if matrix.shape != target.cost_matrix.shape:  # The target has changed since the page was drawn.
            return study.state
        return with_view(study.state, costs=study.as_setting(target.with_costs(checked_costs(target, matrix))))

    return table_actions.on_table(data, Action(SETTINGS["costs"].undo, apply))


def set_cost(data: str, actual: int, predicted: int, cost: float) -> Action:
    def change(matrix: Floats) -> Floats:
        matrix[actual : actual + 1, predicted : predicted + 1] = cost
        return matrix

    return _changing(data, change)


def keep_threshold(data: str, threshold: float, positive: int) -> Action:
    return _changing(data, lambda _: np.array(implied_costs(threshold, positive)))
