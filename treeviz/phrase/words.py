"""Numbers, splits and rules in the table's own words."""

import math

from treeviz.data.feature import Feature
from treeviz.data.schema import Schema
from treeviz.engine.recipes import Recipe
from treeviz.engine.splits import Split, Threshold
from treeviz.engine.tree import Tree
from treeviz.explain.conditions import Condition, Interval, Rule, of_branch
from treeviz.explain.working import Scale
from treeviz.wording import amount, counted, listed, shorten

MOST_NAMED = 12  # categories on one edge
ALGORITHMS = {
    "id3": "Information gain (ID3)",
    "c45": "Gain ratio (C4.5)",
    "cart": "Gini index (CART)",
    "j48": "As Weka J48",
    "rpart": "As R rpart",
}
MEASURES = {
    "entropy": "Entropy",
    "gini": "Gini",
    "misclassification": "Misclassification",
    "squared_error": "Squared error",
}
_REMAINDERS = {"gini": "Gini index", "misclassification": "Error rate", "squared_error": "Squared error"}
_DROPS = {
    "entropy": "Information gain",
    "gini": "Gini decrease",
    "misclassification": "Drop in error rate",
    "squared_error": "Drop in squared error",
}


def recipe_name(algorithm: str, criterion: str) -> str:
    if algorithm == "cart" and criterion != "gini":
        return f"{MEASURES[criterion]} (CART)"
    return ALGORITHMS[algorithm]


def name_of(recipe: Recipe) -> str:
    return recipe_name(recipe.algorithm, recipe.criterion)


def short_name(recipe: Recipe) -> str:
    """The algorithm's, without its criterion."""
    return ALGORITHMS[recipe.algorithm].split()[-1].strip("()")


def number(value: float) -> str:
    """Three decimals, unless they would say too little or too much."""
    if math.isnan(value):
        return "–"
    if 0.00001 <= abs(value) < 0.0005:
        return f"{value:.5f}"
    if value and not 0.0005 <= abs(value) < 1e13:
        return f"{value:.3e}"
    return f"{value + 0.0:,.{3 if abs(value) < 1e5 else 0}f}".replace("-", "−")


def quantity(value: float, spread: float = 0.0) -> str:
    """An amount of the target, to four digits, or as many more as its spread calls for."""
    if not value or not math.isfinite(value):
        return f"{value:g}"
    size = math.floor(math.log10(abs(value)))
    digits = min(15, max(4, size - math.floor(math.log10(spread)) + 3 if 0 < spread < math.inf else 4))
    return amount(value, max(1, digits - size - 1)) if -5 < size < 13 else f"{value:.{digits}g}"


def percent(share: float) -> str:
    return f"{share:.1%}".replace(".0%", "%")


def quality_name(schema: Schema) -> str:
    return "R²" if schema.is_regression else "accuracy"


def quality(schema: Schema, score: float) -> str:
    return number(score) if schema.is_regression else percent(score)


def scale_name(scale: Scale, by_gain: bool = False) -> str:
    if scale.by_ratio and not by_gain:
        return "Gain ratio"
    return (_REMAINDERS if scale.is_remainder else _DROPS)[scale.criterion]


def axis_title(scale: Scale, by_gain: bool = False) -> str:
    name = scale_name(scale, by_gain)
    unit = ", bits" if name == _DROPS["entropy"] else ""
    return f"{name}{unit} ({'lower' if scale.is_remainder else 'higher'} is better)"


def score(scale: Scale, value: float) -> str:
    """As in "wins with ..."."""
    name = scale_name(scale)
    if name == _DROPS["entropy"]:
        return f"{number(value)} bits"
    return f"{'an' if name[0] == 'E' else 'a'} {name if name.startswith('Gini') else name.lower()} of {number(value)}"


def prediction(tree: Tree, index: int) -> str:
    value = tree.prediction(index)
    return quantity(float(value), tree.nodes[0].spread) if tree.schema.is_regression else str(value)


def target_value(tree: Tree, value: float) -> str:
    return quantity(value, tree.nodes[0].spread) if tree.schema.is_regression else tree.schema.target.show(value)


def rows(tree: Tree, index: int) -> str:
    """Rows are counted by weight, so parts of rows add up. Under class weights that sum is no count."""
    weight = tree.nodes[index].weight
    weight = round(weight, 2 if weight < 10 else 1) or weight
    return f"weight {amount(weight)}" if tree.is_weighted else counted(weight, "row")


def class_counts(tree: Tree, index: int, most: int = 8) -> str:
    counts = zip(tree.schema.classes, tree.nodes[index].counts.tolist(), strict=True)
    named = [f"{shorten(str(label))}: {amount(count)}" for label, count in counts if count]
    return ", ".join(named[:most] + ["…"] * (len(named) > most))


def answer(feature: Feature, condition: Condition, most: int = 4) -> str:
    """What an edge says."""
    if isinstance(condition, Interval):
        sides = (("> ", condition.above), ("≤ ", condition.up_to))
        return " and ".join(sign + feature.show(cut.shown) for sign, cut in sides if cut)
    codes = condition.codes
    others = len(feature.categories) - len(codes)
    if condition.is_excluded and others == 1:
        return next(feature.show(code) for code in range(len(feature.categories)) if code not in codes)
    return "not " * condition.is_excluded + (listed(map(feature.show, sorted(codes)), most, "or") or "nothing")


def branch(schema: Schema, split: Split, position: int, most: int = 4) -> str:
    return answer(schema.features[split.feature], of_branch(split, position), most)


def edge(schema: Schema, split: Split, position: int, most_characters: int) -> str:
    """Of two groups of categories, the larger is "any other" if it is long. The smaller names as many as fit."""
    if isinstance(split, Threshold):
        return branch(schema, split, position)
    sizes = [len(group) for group in split.groups]
    if len(sizes) == split.branches == 2 and (sizes[position], position) > (sizes[1 - position], 1 - position):
        whole = branch(schema, split, position, sizes[position])
        return (
            whole
            if sizes[position] == 1 or (sizes[position] <= 3 and len(whole) <= most_characters / 2)
            else "any other"
        )
    texts = [branch(schema, split, position, most) for most in range(MOST_NAMED, 1, -1)]
    return next((text for text in texts if len(text) <= most_characters), shorten(texts[-1], most_characters))


def condition(feature: Feature, condition: Condition, most: int = 4) -> str:
    if not isinstance(condition, Interval):
        return f"{feature.name} is {answer(feature, condition, most)}"
    if condition.above and condition.up_to:
        return f"{feature.show(condition.above.shown)} < {feature.name} ≤ {feature.show(condition.up_to.shown)}"
    return f"{feature.name} {answer(feature, condition)}"


def rule(schema: Schema, conditions: Rule, most: int = 4) -> str:
    return " and ".join(condition(schema.features[feature], each, most) for feature, each in conditions.items())


def branches(schema: Schema, split: Split) -> str:
    """A split without its feature's name."""
    if isinstance(split, Threshold):
        return branch(schema, split, 0)
    if split.branches > 4:
        return f"{split.branches:,} branches"
    return " | ".join(shorten(branch(schema, split, position, 3)) for position in range(split.branches))


def question(schema: Schema, split: Split) -> str:
    name, sides = shorten(schema.features[split.feature].name), branches(schema, split)
    return f"{name} {sides}" if isinstance(split, Threshold) else f"{name} ({sides})"


def deed(tree: Tree, index: int) -> str:
    split = tree.nodes[index].split
    return f"asks {question(tree.schema, split)}" if split else f"stops and predicts {shorten(prediction(tree, index))}"
