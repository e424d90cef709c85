"""This module words the answer on an edge and the lines of a rule, in the data's own words and in full.

The words hold for every row of the table that the tree was grown on. A program needs the exact thresholds of `words.py`
instead.
"""

from dataclasses import dataclass, replace
from math import floor, isnan
from typing import assert_never

from treeviz.data.feature import UNSEEN, Feature
from treeviz.engine.splits import (
    Condition,
    Interval,
    Intervals,
    Membership,
    Missingness,
    Partition,
    Presence,
    Threshold,
)
from treeviz.engine.tree import Tree
from treeviz.explain.conditions import rule_of
from treeviz.messages import Text, msg, one_of
from treeviz.phrase import words

SHORT_LIST = 3  # up to this many categories are always named, even if naming the others would be shorter


@dataclass(frozen=True)
class EdgeAnswer:
    text: str
    categories: int = 0  # how many the text lists


def _whole_numbers(feature: Feature, interval: Interval) -> Text:
    """Name the whole numbers in an interval. The text is empty if there are none, or if the column has fractions."""
    if feature.whole is None:
        return ""
    lowest, highest = feature.whole
    if interval.above:
        first = floor(interval.above.bound) + 1
        lowest = first if lowest is None else max(lowest, first)
    if interval.up_to:
        last = floor(interval.up_to.bound)
        highest = last if highest is None else min(highest, last)
    if lowest is None:
        return "" if highest is None else msg("{most} or less", most=feature.show(highest))
    if highest is None or (highest > lowest + 1 and not interval.up_to):
        return msg("{least} or more", least=feature.show(lowest))
    if highest > lowest + 1:
        return msg("{least} to {most}", least=feature.show(lowest), most=feature.show(highest))
    return one_of(map(feature.show, range(lowest, highest + 1)))


def _codes(feature: Feature, condition: Membership | Missingness) -> frozenset[int]:
    """Return the codes of the known categories that meet the condition of a partition's branch."""
    match condition:
        case Membership(codes=codes):
            return frozenset(range(len(feature.categories))) - codes if condition.is_excluded else codes
        case Missingness():
            return frozenset()
        case _:
            assert_never(condition)


def _listed(feature: Feature, codes: frozenset[int]) -> int:
    """Count the names that it takes to list some categories. A run of ordered categories takes only its two ends."""
    return 2 if words.is_run(feature, codes) else len(codes)


def _of_categories(tree: Tree, split: Partition, branch: int, parent: int, reaching: Membership) -> EdgeAnswer:
    feature = tree.schema.features[split.feature]
    codes = _codes(feature, reaching) or _codes(feature, split.condition(branch))
    shown = Membership(codes, or_missing=reaching.or_missing) if codes else reaching
    if split.branches == 2 and _listed(feature, codes) > SHORT_LIST:
        others = _codes(feature, split.condition(1 - branch))
        above = rule_of(tree, parent).get(split.feature)
        match above:
            case Membership():
                others &= _codes(feature, above)
            case Interval() | Missingness() | None:
                pass
            case _:
                assert_never(above)
        if len(others) == 1:
            shown = Membership(others, True, reaching.or_missing)
        elif others and (len(codes), branch) > (len(others), 1 - branch):  # the other edge lists its own
            return EdgeAnswer(str(words.or_missing(feature, reaching, msg("any other"))))
    if len(shown.codes) == 1 and not (shown.is_excluded or (shown.or_missing and feature.names_missing)):
        return EdgeAnswer(feature.show(min(shown.codes)), 1)  # alone, a name with "or" in it needs no quotation marks
    return EdgeAnswer(str(words.answer(feature, shown, words.EVERY_CATEGORY)), _listed(feature, shown.codes))


def _of_partition(tree: Tree, split: Partition, branch: int, parent: int, reaching: Condition) -> EdgeAnswer:
    match reaching:
        case Membership():
            return _of_categories(tree, split, branch, parent, reaching)
        case Interval() | Missingness():
            return EdgeAnswer(str(words.answer(tree.schema.features[split.feature], reaching)))
        case _:
            assert_never(reaching)


def _of_numbers(feature: Feature, own: Condition, reaching: Condition) -> Text:
    match reaching:
        case Interval():
            if numbers := _whole_numbers(feature, reaching):
                return words.or_missing(feature, reaching, numbers)
            return words.answer(feature, replace(own, or_missing=reaching.or_missing))
        case Membership() | Missingness():
            return words.answer(feature, reaching)
        case _:
            assert_never(reaching)


def answer(tree: Tree, child: int) -> EdgeAnswer:
    """Return the words on the edge into a node. They leave out the values that a node above has sent elsewhere."""
    parent = tree.parents[child]
    split, branch = tree.nodes[parent].split, tree.nodes[parent].children.index(child)
    assert split
    feature, reaching = tree.schema.features[split.feature], rule_of(tree, child)[split.feature]
    match split:
        case Partition():
            return _of_partition(tree, split, branch, parent, reaching)
        case Threshold() | Intervals():
            return EdgeAnswer(str(_of_numbers(feature, split.condition(branch), reaching)))
        case Presence():
            return EdgeAnswer(str(words.answer(feature, split.condition(branch))))
        case _:
            assert_never(split)


def covers(feature: Feature, value: float) -> bool:
    """Tell whether the words on the edges allow for a value.

    They may not for a new row, which can have 2.4 or 7 where the table had only 1, 2 and 3, or a new category.
    """
    if isnan(value) or feature.whole is None:
        return not (feature.is_categorical and value == UNSEEN)
    lowest, highest = feature.whole
    return value % 1 == 0 and (lowest is None or value >= lowest) and (highest is None or value <= highest)


def _shortest(feature: Feature, membership: Membership) -> Membership:
    """Restate a condition by the categories that meet it, or by those that do not if they are far fewer."""
    codes = _codes(feature, membership)
    others = frozenset(range(len(feature.categories))) - codes
    if not codes or not others:
        return membership
    is_long = _listed(feature, codes) > SHORT_LIST and len(codes) >= 2 * len(others)
    return Membership(others if is_long else codes, is_long, membership.or_missing)


def line(feature: Feature, condition: Condition) -> Text:
    """Word one condition of a rule, to stand on a line of its own."""
    match condition:
        case Missingness():
            return words.condition(feature, condition)
        case Membership():
            text = words.values(feature, _shortest(feature, condition), words.EVERY_CATEGORY)
        case Interval():
            if numbers := _whole_numbers(feature, condition):
                text = msg("{feature} is {categories}", feature=feature.name, categories=numbers)
            else:
                text = words.values(feature, condition, words.EVERY_CATEGORY)
        case _:
            assert_never(condition)
    return msg("{values}, or is missing", values=text) if condition.or_missing and feature.names_missing else text
