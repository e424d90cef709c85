"""This module checks a user's settings against the table, and applies them to an algorithm's recipe."""

import math
from collections.abc import Collection, Mapping
from dataclasses import replace
from numbers import Integral, Real
from typing import Any

from treeviz.data.feature import Label
from treeviz.data.schema import Schema
from treeviz.engine.criteria import CRITERIA, criteria_for
from treeviz.engine.recipes import RECIPES, Recipe, recipes_for
from treeviz.errors import TreevizError
from treeviz.messages import Text, joined, msg, one_of

CATEGORY_SPLITS = ("multiway", "subset", "one_vs_rest")
PRUNINGS = (None, "cost_complexity", "pessimistic", "chi_squared", "validation_pre", "validation_post")

_MIN_WHOLE = {"max_depth": 0, "max_leaf_nodes": 2, "min_samples_split": 2, "min_samples_leaf": 1}
_NOT_NEGATIVE = ("min_weight_fraction_leaf", "min_gain", "ccp_alpha", "cp")
_CHOICES: dict[str, Collection[object]] = {
    "criterion": CRITERIA,
    "categories": CATEGORY_SPLITS,
    "prune": PRUNINGS,
    "above_average": (True, False),
}
SETTINGS = (*_CHOICES, *_MIN_WHOLE, *_NOT_NEGATIVE, "confidence", "significance", "class_weight", "root")
_MAY_BE_NONE = ("max_depth", "max_leaf_nodes", "prune", "class_weight", "root")
_NOT_FOR_TASK = {
    "classification": msg("{algorithm} predicts numbers, but the target holds classes. Use {others}."),
    "regression": msg("{algorithm} predicts classes, but the target holds numbers. Use {others}."),
}
_UNFIT_CRITERION = {
    "classification": msg("The criterion {criterion} does not fit classification. Use {others}."),
    "regression": msg("The criterion {criterion} does not fit regression. Use {others}."),
}


def make_recipe(schema: Schema, algorithm: str, **settings: Any) -> Recipe:
    require_choice("algorithm", algorithm, RECIPES)
    for name in settings:
        require_choice(msg("setting"), name, SETTINGS)
    given = {name: value for name, value in settings.items() if value is not None or name in _MAY_BE_NONE}
    given = {name: _checked(schema, name, value) for name, value in given.items()}
    suitable = recipes_for(schema.task)
    if algorithm not in suitable:
        raise TreevizError(
            _NOT_FOR_TASK[schema.task].given(algorithm=algorithm, others=one_of(suitable, len(suitable)))
        )
    recipe = suitable[algorithm]
    if "ccp_alpha" in given or "cp" in given:
        recipe = replace(recipe.unpruned, prune="cost_complexity")
    recipe = replace(recipe, **given)
    _require_fit(recipe, schema)
    return recipe


def require_choice(name: Text, value: object, choices: Collection[object]) -> None:
    if value not in tuple(choices):  # the value may be unhashable
        raise TreevizError(
            msg("Unknown {name} {value!r}. Choose from: {choices}.", name=name, value=value, choices=joined(choices))
        )


def whole_number(name: str, value: Any, minimum: int) -> int:
    if not isinstance(value, Integral) or int(value) < minimum:
        raise TreevizError(
            msg(
                "{name} must be a whole number of {least} or more, not {value!r}.",
                name=name,
                least=minimum,
                value=value,
            )
        )
    return int(value)


def _is_amount(value: Any) -> bool:
    return isinstance(value, Real) and math.isfinite(value) and float(value) >= 0


def amount(name: str, value: Any) -> float:
    if not _is_amount(value):
        raise TreevizError(msg("{name} must be a number of 0 or more, not {value!r}.", name=name, value=value))
    return float(value)


def positive_number(name: str, value: Any) -> float:
    if not (_is_amount(value) and value):
        raise TreevizError(msg("{name} must be a number above 0, not {value!r}.", name=name, value=value))
    return float(value)


def _checked(schema: Schema, name: str, value: Any) -> Any:
    if value is None:
        return None
    if name in _CHOICES:
        require_choice(name, value, _CHOICES[name])
        return value
    if name == "root":
        require_choice(msg("root feature"), value, schema.names)
        return value
    if name == "class_weight":
        return _checked_weights(schema, value)
    if name in _MIN_WHOLE:
        return whole_number(name, value, _MIN_WHOLE[name])
    amount(name, value)
    if name == "confidence" and not 0 < value <= 0.5:
        raise TreevizError(msg("confidence must be above 0 and at most 0.5, not {value!r}.", value=value))
    if name == "significance" and not 0 < value <= 1:
        raise TreevizError(msg("significance must be above 0 and at most 1, not {value!r}.", value=value))
    if name == "min_weight_fraction_leaf" and value > 0.5:
        raise TreevizError(msg("{name} must be from 0 to 0.5, not {value!r}.", name=name, value=value))
    return float(value)


def _checked_weights(schema: Schema, weights: Any) -> str | tuple[tuple[Label, float], ...]:
    if not schema.classes:
        raise TreevizError(msg("class_weight needs classes, but the target holds numbers. Leave it out."))
    if isinstance(weights, str) and weights == "balanced":
        return weights
    if not isinstance(weights, Mapping) or not all(_is_amount(weight) and weight > 0 for weight in weights.values()):
        raise TreevizError(msg('class_weight must be "balanced", or map classes to numbers above 0.'))
    for label in weights:
        require_choice(msg("class in class_weight"), label, schema.classes)
    return tuple((label, float(weights[label])) for label in schema.classes if label in weights)


def _require_fit(recipe: Recipe, schema: Schema) -> None:
    algorithm, fitting = recipe.algorithm, criteria_for(schema.task)
    if recipe.criterion not in fitting:
        raise TreevizError(
            _UNFIT_CRITERION[schema.task].given(criterion=recipe.criterion, others=one_of(fitting, len(fitting)))
        )
    if recipe.by_ratio and not recipe.measure.is_in_bits:
        raise TreevizError(
            msg("{algorithm} chooses by gain ratio, which needs entropy. Use cart for the others.", algorithm=algorithm)
        )
    if recipe.is_binary and not recipe.rules.groups_categories:
        raise TreevizError(
            msg("{algorithm} gives each category a branch. Use c45 to group categories.", algorithm=algorithm)
        )
    if recipe.prune == "pessimistic" and not schema.classes:
        raise TreevizError(msg("Pessimistic pruning counts errors, so it needs classes. Use cost_complexity."))
    if recipe.prune == "chi_squared" and not schema.classes:
        raise TreevizError(msg("χ² pruning counts the rows of each class, so it needs classes. Use cost_complexity."))
    if recipe.merges and recipe.is_binary:
        raise TreevizError(msg("{algorithm} merges categories by itself. Leave categories out.", algorithm=algorithm))
    if recipe.prune == "cost_complexity" and (recipe.ccp_alpha is None) == (recipe.cp is None):
        raise TreevizError(msg("Cost-complexity pruning needs exactly one of ccp_alpha and cp."))
