"""Numbers as they are shown."""

import math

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
    if not value or not math.isfinite(value):
        return f"{value:g}"
    size = math.floor(math.log10(abs(value)))
    digits = min(15, max(4, size - math.floor(math.log10(spread)) + 3 if 0 < spread < math.inf else 4))
    return amount(value, max(1, digits - size - 1)) if -5 < size < 13 else f"{value:.{digits}g}"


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


def size_of(tree: Tree, weight: float) -> Message:
    """Rows are counted by weight, so parts of rows add up. In a weighted tree that sum is no count."""
    weight = round(weight, 2 if weight < 10 else 1) or weight
    return msg("weight {weight}", weight=amount(weight)) if tree.is_weighted else row_count(weight)
