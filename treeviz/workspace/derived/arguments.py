"""This module turns the settings of a view into the arguments of `grow`."""

from dataclasses import replace
from typing import Any

from treeviz.data.schema import Schema
from treeviz.engine.recipes import Recipe, recipes_for
from treeviz.workspace.state.values import AUTO, DEFAULT_DEPTH, DEFAULT_LEAF_COST, NO_LIMIT
from treeviz.workspace.state.view import SETTINGS, View


def _max_depth(view: View, algorithm: Recipe) -> int | None:
    if view.leaves:
        return algorithm.max_depth
    if view.depth is None:
        return algorithm.max_depth if algorithm.limits_itself else DEFAULT_DEPTH
    return None if view.depth == NO_LIMIT else view.depth


def _pruning(view: View, algorithm: Recipe) -> dict[str, Any]:
    method = algorithm.prune if view.prune is None else view.prune
    arguments: dict[str, Any] = {"prune": None if method == "none" else method}
    if method == "pessimistic" and view.confidence is not None:
        arguments["confidence"] = view.confidence
    if method == "cost_complexity":
        default = algorithm.cp or algorithm.ccp_alpha or DEFAULT_LEAF_COST
        arguments["cp" if algorithm.cp else "ccp_alpha"] = default if view.alpha is None else view.alpha
    return arguments


def arguments_of_grow(view: View, schema: Schema) -> dict[str, Any]:
    """Return the arguments that apply to the algorithm and differ from its defaults.

    The size Auto gives no `max_leaf_nodes` here, since that number is chosen later.
    """
    algorithm = recipes_for(schema.task)[view.algorithm_for(schema)]
    chosen = {
        "criterion": view.criterion_for(algorithm),
        "max_leaf_nodes": None if view.leaves == AUTO else view.leaves,
        "class_weight": "balanced" if view.balanced and schema.classes else None,
        "root": schema.names[view.root] if view.root is not None and view.root < len(schema.names) else None,
    }
    pruning = _pruning(view, algorithm)
    for name, setting in SETTINGS.items():
        if setting.argument and setting.applies(replace(algorithm, prune=pruning["prune"])):
            chosen[setting.argument] = getattr(view, name)
    arguments: dict[str, Any] = {name: value for name, value in chosen.items() if value is not None}
    arguments |= {"max_depth": _max_depth(view, algorithm), **pruning}
    return {name: value for name, value in arguments.items() if value != getattr(algorithm, name)}
