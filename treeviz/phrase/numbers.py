"""Numbers as they are shown."""

import math
import re

from treeviz.engine.tree import Tree
from treeviz.messages import Message, amount, msg, plural
from treeviz.numerics import TOLERANCE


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
    if abs(value) < TOLERANCE * spread < math.inf:  # such as the mean of residuals, which rounding leaves a speck of
        return "0"
    if not value or not math.isfinite(value):
        return f"{value:g}"
    size = math.floor(math.log10(abs(value)))
    digits = min(15, max(4, size - math.floor(math.log10(spread)) + 3 if 0 < spread < math.inf else 4))
    return amount(value, max(1, digits - size - 1)) if -5 < size < 13 else f"{value:.{digits}g}"


def signed(value: float, scale: float | None = None) -> str:
    """To four digits or, with the `scale` of the differences that matter, to the third digit of that."""
    if scale and 1e-9 < scale < 1e13:
        decimals = max(1, 2 - math.floor(math.log10(scale)))
        return amount(round(value, decimals) + 0.0, decimals).replace("-", "−")
    return re.sub("^-", "−", quantity(value + 0.0))


def percent(share: float) -> str:
    """With as many decimals as it takes to tell nearly all from all, and nearly none from none."""
    nearest = min(abs(share), abs(1 - share))
    decimals = -math.floor(math.log10(nearest)) - 2 if TOLERANCE < nearest <= 0.0005 else 1
    return f"{share:.{decimals}%}".replace(".0%", "%")


def share(value: float) -> str:
    """A percentage, unless it is one of nothing."""
    return percent(value) if math.isfinite(value) else "–"


def row_count(count: float) -> Message:
    return plural("{count} row", "{count} rows", count)


def leaf_count(count: int) -> Message:
    return plural("{count} leaf", "{count} leaves", count)


def node_size(tree: Tree, index: int) -> Message:
    return size_of(tree, tree.nodes[index].weight)


def weight_decimals(tree: Tree) -> int:
    """More where the weights are shares of 1, as in AdaBoost."""
    return 3 if tree.nodes[0].weight < 2 else 1


def size_of(tree: Tree, weight: float) -> Message:
    """Rows are counted by weight, so parts of rows add up. In a weighted tree that sum is no count."""
    weight = round(weight, max(weight_decimals(tree), 2 * (weight < 10))) or weight
    return msg("weight {weight}", weight=amount(weight)) if tree.is_weighted else row_count(weight)
