"""What a row must be like to reach a node, with one condition a feature."""

from dataclasses import dataclass, replace

from treeviz.engine.splits import Partition, Presence, Split, Threshold
from treeviz.engine.tree import Tree


@dataclass(frozen=True)
class Interval:
    above: Threshold | None = None
    up_to: Threshold | None = None
    or_missing: bool = False  # as an imported tree may have it


@dataclass(frozen=True)
class Membership:
    codes: frozenset[int]
    is_excluded: bool = False  # any category but these, even one never seen
    or_missing: bool = False


@dataclass(frozen=True)
class Missingness:
    or_missing: bool  # a missing value alone meets it, or else any value does


Condition = Interval | Membership | Missingness
Rule = dict[int, Condition]


def of_branch(split: Split, branch: int) -> Condition:
    or_missing = split.missing == branch
    if isinstance(split, Presence):
        return Missingness(or_missing)
    if isinstance(split, Threshold):
        return Interval(split, None, or_missing) if branch else Interval(None, split, or_missing)
    if branch < len(split.groups):
        return Membership(frozenset(split.groups[branch]), False, or_missing)
    return Membership(frozenset(code for group in split.groups for code in group), True, or_missing)


def _common_values(old: Condition, new: Condition) -> Condition:
    if isinstance(old, Interval) and isinstance(new, Interval):
        lows, highs = filter(None, (old.above, new.above)), filter(None, (old.up_to, new.up_to))
        return Interval(max(lows, key=lambda t: t.bound, default=None), min(highs, key=lambda t: t.bound, default=None))
    if isinstance(old, Membership) and isinstance(new, Membership):
        if old.is_excluded and new.is_excluded:
            return replace(old, codes=old.codes | new.codes)
        kept, other = (new, old) if old.is_excluded else (old, new)
        return Membership(kept.codes - other.codes if other.is_excluded else kept.codes & other.codes)
    return old if isinstance(new, Missingness) else new


def _both(old: Condition | None, new: Condition) -> Condition:
    if old is None:
        return new
    values, or_missing, only_missing = _common_values(old, new), old.or_missing and new.or_missing, Missingness(True)
    has_no_value = only_missing in (old, new) or values == Membership(frozenset())
    return only_missing if or_missing and has_no_value else replace(values, or_missing=or_missing)


def _extended(rule: Rule, split: Split, branch: int) -> Rule:
    return rule | {split.feature: _both(rule.get(split.feature), of_branch(split, branch))}


def without_a_branch(rule: Rule, split: Partition) -> Rule:
    """Narrow a node's rule to the rows whose category no group of its split names."""
    unnamed = Membership(frozenset(code for group in split.groups for code in group), is_excluded=True)
    return rule | {split.feature: _both(rule.get(split.feature), unnamed)}


def rule_of(tree: Tree, index: int) -> Rule:
    rule: Rule = {}
    for step in tree.path_to(index)[1:]:
        parent = tree.nodes[tree.parents[step]]
        assert parent.split
        rule = _extended(rule, parent.split, parent.children.index(step))
    return rule


def every_rule(tree: Tree) -> list[Rule]:
    rules: list[Rule] = [{}] * len(tree)
    for index, node in enumerate(tree.nodes):
        for branch, child in enumerate(node.children):
            assert node.split
            rules[child] = _extended(rules[index], node.split, branch)
    return rules
