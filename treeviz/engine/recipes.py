"""The algorithms, as settings of the one grower."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, replace
from numbers import Integral, Real
from typing import Any

from treeviz.data.feature import Label
from treeviz.data.schema import Schema
from treeviz.engine.criteria import CRITERIA, Criterion
from treeviz.errors import TreevizError

CATEGORY_SPLITS = ("multiway", "subset", "one_vs_rest")
PRUNINGS = (None, "cost_complexity", "pessimistic", "validation_pre", "validation_post")

TieChoice = tuple[tuple[int, ...], int]  # the branches that lead to a node, and the feature to take if it ties there


@dataclass(frozen=True)
class Recipe:
    algorithm: str
    criterion: str
    categories: str
    by_ratio: bool = False  # choose by gain ratio, not by gain
    above_average: bool = True  # when choosing by ratio, only features with at least the average gain compete
    guarded: bool = False  # apply the rules in guards.py
    max_depth: int | None = None
    max_leaf_nodes: int | None = None  # with it, growth is best first
    min_samples_split: int = 2
    min_samples_leaf: int = 1
    min_gain: float = 0.0
    class_weight: str | tuple[tuple[Label, float], ...] | None = None
    root: str | None = None  # the feature that the user wants asked first
    tie_choices: tuple[TieChoice, ...] = ()
    prune: str | None = None
    ccp_alpha: float | None = None
    cp: float | None = None
    confidence: float = 0.25
    max_nodes: int | None = None  # a bound on the work; growth stops before it is passed

    @property
    def measure(self) -> Criterion:
        return CRITERIA[self.criterion]

    @property
    def needs_validation(self) -> bool:
        return self.prune in ("validation_pre", "validation_post")

    @property
    def unpruned(self) -> "Recipe":
        return replace(self, prune=None, ccp_alpha=None, cp=None, confidence=Recipe.confidence)

    @property
    def unguided(self) -> "Recipe":
        """Without the splits that the user chose, which other rows may not offer."""
        return replace(self, root=None, tie_choices=())

    @property
    def unlimited(self) -> "Recipe":
        return replace(self, max_depth=None, max_leaf_nodes=None)


RECIPES = {
    recipe.algorithm: recipe
    for recipe in (
        Recipe("id3", "entropy", "multiway"),
        Recipe("c45", "entropy", "multiway", by_ratio=True),
        Recipe("cart", "gini", "subset"),
        Recipe("j48", "entropy", "multiway", by_ratio=True, guarded=True, min_samples_leaf=2, prune="pessimistic"),
        Recipe(
            "rpart",
            "gini",
            "subset",
            max_depth=30,
            min_samples_split=20,
            min_samples_leaf=7,
            prune="cost_complexity",
            cp=0.01,
        ),
    )
}
REGRESSION_ALGORITHMS = ("cart", "rpart")

_LEAST_WHOLE = {"max_depth": 0, "max_leaf_nodes": 2, "min_samples_split": 2, "min_samples_leaf": 1}
_NOT_NEGATIVE = ("min_gain", "ccp_alpha", "cp")
_CHOICES: dict[str, tuple[object, ...]] = {
    "criterion": tuple(CRITERIA),
    "categories": CATEGORY_SPLITS,
    "prune": PRUNINGS,
    "above_average": (True, False),
}
SETTINGS = (*_CHOICES, *_LEAST_WHOLE, *_NOT_NEGATIVE, "confidence", "class_weight", "root")
_MAY_BE_NONE = ("max_depth", "max_leaf_nodes", "prune", "class_weight", "root")


def make_recipe(schema: Schema, algorithm: str, **settings: Any) -> Recipe:
    """An algorithm's recipe with the user's settings, checked against the table."""
    _require_choice("algorithm", algorithm, tuple(RECIPES))
    for name in settings:
        _require_choice("setting", name, SETTINGS)
    given = {name: value for name, value in settings.items() if value is not None or name in _MAY_BE_NONE}
    given = {name: _checked(schema, name, value) for name, value in given.items()}
    recipe = RECIPES[algorithm]
    if schema.is_regression:
        if algorithm not in REGRESSION_ALGORITHMS:
            raise TreevizError(f"{algorithm} predicts classes, but the target holds numbers. Use cart or rpart.")
        recipe = replace(recipe, criterion="squared_error")
    if "ccp_alpha" in given or "cp" in given:
        recipe = replace(recipe.unpruned, prune="cost_complexity")
    recipe = replace(recipe, **given)
    _require_fit(recipe, schema)
    return recipe


def _require_choice(name: str, value: object, choices: tuple[object, ...]) -> None:
    if value not in choices:
        raise TreevizError(f"Unknown {name} {value!r}. Choose from: {', '.join(map(str, choices))}.")


def _is_amount(value: Any) -> bool:
    return isinstance(value, Real) and math.isfinite(value) and float(value) >= 0


def _checked(schema: Schema, name: str, value: Any) -> Any:
    if value is None:
        return None
    if name in _CHOICES:
        _require_choice(name, value, _CHOICES[name])
        return value
    if name == "root":
        _require_choice("root feature", value, tuple(schema.names))
        return value
    if name == "class_weight":
        return _checked_weights(schema, value)
    if name in _LEAST_WHOLE:
        if not isinstance(value, Integral) or int(value) < _LEAST_WHOLE[name]:
            raise TreevizError(f"{name} must be a whole number of {_LEAST_WHOLE[name]} or more, not {value!r}.")
        return int(value)
    if not _is_amount(value):
        raise TreevizError(f"{name} must be a number of 0 or more, not {value!r}.")
    if name == "confidence" and not 0 < value <= 0.5:
        raise TreevizError(f"confidence must be above 0 and at most 0.5, not {value!r}.")
    return float(value)


def _checked_weights(schema: Schema, weights: Any) -> str | tuple[tuple[Label, float], ...]:
    if schema.is_regression:
        raise TreevizError("class_weight needs classes, but the target holds numbers. Leave it out.")
    if isinstance(weights, str) and weights == "balanced":
        return weights
    if not isinstance(weights, Mapping) or not all(_is_amount(weight) and weight > 0 for weight in weights.values()):
        raise TreevizError('class_weight must be "balanced", or map classes to numbers above 0.')
    for label in weights:
        _require_choice("class in class_weight", label, schema.classes)
    return tuple((label, float(weights[label])) for label in schema.classes if label in weights)


def _require_fit(recipe: Recipe, schema: Schema) -> None:
    if recipe.measure.for_regression != schema.is_regression:
        fitting = [name for name, measure in CRITERIA.items() if measure.for_regression == schema.is_regression]
        raise TreevizError(f"The criterion {recipe.criterion} does not fit {schema.task}. Use {' or '.join(fitting)}.")
    if recipe.by_ratio and recipe.criterion != "entropy":
        raise TreevizError(f"{recipe.algorithm} chooses by gain ratio, which needs entropy. Use cart for the others.")
    if recipe.guarded and recipe.categories != "multiway":
        raise TreevizError(f"{recipe.algorithm} gives each category a branch. Use c45 to group categories.")
    if recipe.prune == "pessimistic" and schema.is_regression:
        raise TreevizError("Pessimistic pruning counts errors, so it needs classes. Use cost_complexity.")
    if recipe.prune == "cost_complexity" and (recipe.ccp_alpha is None) == (recipe.cp is None):
        raise TreevizError("Cost-complexity pruning needs exactly one of ccp_alpha and cp.")
