"""This module finds a node's rule: the conditions, one for each feature, that a row must meet to reach the node."""

from treeviz.engine.splits import Condition, conjunction
from treeviz.engine.tree import Tree

Rule = dict[int, Condition]


def narrowed(rule: Rule, feature: int, condition: Condition) -> Rule:
    """Return the rule with one more condition, merged with any that it already has on the feature."""
    return rule | {feature: conjunction(rule[feature], condition) if feature in rule else condition}


def rule_of(tree: Tree, index: int) -> Rule:
    rule: Rule = {}
    for step in tree.path_to(index)[1:]:
        parent = tree.nodes[tree.parents[step]]
        assert parent.split
        rule = narrowed(rule, parent.split.feature, parent.split.condition(parent.children.index(step)))
    return rule


def every_rule(tree: Tree) -> list[Rule]:
    """Return the rule of every node, in one pass over the tree."""
    rules: list[Rule] = [{}] * len(tree)
    for index, node in enumerate(tree.nodes):
        for branch, child in enumerate(node.children):
            assert node.split
            rules[child] = narrowed(rules[index], node.split.feature, node.split.condition(branch))
    return rules
