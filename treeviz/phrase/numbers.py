"""This module formats numbers for display."""

import math
import re

from treeviz.engine.tree import Tree
from treeviz.messages import Message, amount, msg, plural
from treeviz.numerics import TOLERANCE

_SUPERSCRIPTS = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")


def number(value: float) -> str:
    """Format a number with three decimals. A very small or very large number gets other decimals, or an exponent."""
    if math.isnan(value):
        return "–"
    if 0.00001 <= abs(value) < 0.0005:
        return f"{value:.5f}"
    if value and not 0.0005 <= abs(value) < 1e13:
        return f"{value:.3e}"
    return f"{value + 0.0:,.{3 if abs(value) < 1e5 else 0}f}".replace("-", "−")


def quantity(value: float, spread: float = 0.0) -> str:
    """Format a value of the target to four significant digits, or to more if its `spread` is small."""
    if abs(value) < TOLERANCE * spread < math.inf:  # only rounding error, as in the mean of residuals
        return "0"
    if not value or not math.isfinite(value):
        return f"{value:g}"
    size = math.floor(math.log10(abs(value)))
    digits = min(15, max(4, size - math.floor(math.log10(spread)) + 3 if 0 < spread < math.inf else 4))
    return amount(value, max(1, digits - size - 1)) if -5 < size < 13 else f"{value:.{digits}g}"


def signed(value: float, scale: float | None = None) -> str:
    """Format a number with a true minus sign, to four significant digits.

    If the `scale` of the differences that matter is given, the number is rounded at the third digit of the scale.
    """
    if scale and 1e-9 < scale < 1e13:
        decimals = max(1, 2 - math.floor(math.log10(scale)))
        return amount(round(value, decimals) + 0.0, decimals).replace("-", "−")
    return re.sub("^-", "−", quantity(value + 0.0))


def fixed(value: float, decimals: int) -> str:
    """Format a number with a true minus sign, and keep its trailing zeros."""
    return f"{round(value, decimals) + 0.0:,.{decimals}f}".replace("-", "−")


def aligned(value: float, scale: float) -> str:
    """Format one of a column of numbers, to the third digit of their `scale`."""
    return fixed(value, max(0, 2 - math.floor(math.log10(scale)))) if 1e-9 < scale < 1e13 else signed(value)


def with_sign(figure: str) -> str:
    return figure if figure.startswith("−") else f"+{figure}"


def percent(share: float) -> str:
    """Format a share as a percentage, with enough decimals to tell nearly all from all, and nearly none from none."""
    nearest = min(abs(share), abs(1 - share))
    decimals = -math.floor(math.log10(nearest)) - 2 if TOLERANCE < nearest <= 0.0005 else 1
    return f"{share:.{decimals}%}".replace(".0%", "%")


def share(value: float) -> str:
    """Format a share as a percentage, or as a dash if it is undefined, as a share of no rows is."""
    return percent(value) if math.isfinite(value) else "–"


def p_value(log_p: float) -> str:
    """Format a probability, given by its natural logarithm: with three decimals, or below 0.001 by a power of ten."""
    return f"{math.exp(min(0, log_p)):.3f}" if log_p >= math.log(0.001) else power_of_ten(log_p)


def power_of_ten(logarithm: float) -> str:
    """Format a number that may be beyond a float, given by its natural logarithm, to two digits."""
    exponent = math.floor(logarithm / math.log(10))
    digits = round(10 ** (logarithm / math.log(10) - exponent), 1)
    if digits == 10:
        digits, exponent = 1, exponent + 1
    return f"{digits:.1f} × 10{str(exponent).translate(_SUPERSCRIPTS)}"


def cost(value: float) -> str:
    """Format a cost, or a sum of costs, without trailing zeros."""
    return amount(value, 3 if value < 100 else 1)


def row_count(count: float) -> Message:
    return plural("{count} row", "{count} rows", count)


def leaf_count(count: int) -> Message:
    return plural("{count} leaf", "{count} leaves", count)


def node_size(tree: Tree, index: int) -> Message:
    return size_of(tree, tree.nodes[index].weight)


def weight_decimals(tree: Tree) -> int:
    """Return the number of decimals for a tree's weights. Weights that are shares of 1, as in AdaBoost, get more."""
    return 3 if tree.nodes[0].weight < 2 else 1


def size_of(tree: Tree, weight: float, is_weighted: bool = False) -> Message:
    """State a weight as a number of rows, in which parts of rows add up.

    In a tree with weighted rows the sum is not a count, so it is called a weight.
    """
    decimals = max(weight_decimals(tree), 2 if weight < 10 else 0)
    weight = round(weight, decimals) or weight  # a tiny weight is not rounded to 0
    return msg("weight {weight}", weight=amount(weight)) if is_weighted or tree.is_weighted else row_count(weight)
