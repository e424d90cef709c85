"""This module defines a tree as a flat tuple of immutable nodes, in which each node comes after its parent."""

import hashlib
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from enum import StrEnum
from typing import Literal, NamedTuple

import numpy as np

from treeviz.arrays import Floats, Ints
from treeviz.data.feature import Label
from treeviz.data.schema import Schema
from treeviz.engine.recipes import Recipe
from treeviz.engine.splits import Split
from treeviz.engine.surrogates import Surrogates
from treeviz.lazy import cached_property
from treeviz.numerics import TOLERANCE

# A score is a term of a booster's sum. In a tree of scores, a node's `spread` is that of the leaves below it.
Statistic = Literal["mean", "median", "other", "score"]


class Reason(StrEnum):
    """A `Reason` says where a node's split came from, or why the node has no split."""

    SEARCH = "search"
    USER = "user"
    RAISED = "raised"  # pessimistic pruning moved the split up from a child
    IMPORTED = "imported"

    PURE = "pure"
    EMPTY = "empty"
    LIGHT = "light"  # missing values have left it less than one whole row
    THIN = "thin"  # missing values have left it only a sliver of its average row
    DEPTH = "depth"
    FEW_ROWS = "few_rows"
    LOW_WEIGHT = "low_weight"
    NO_SPLIT = "no_split"
    LOW_GAIN = "low_gain"
    CHANCE = "chance"  # no split is significant
    NODE_LIMIT = "node_limit"
    LEAF_LIMIT = "leaf_limit"
    COLLAPSED = "collapsed"
    PRUNED = "pruned"
    OPEN = "open"  # could be split, but has not been


class Node(NamedTuple):
    rows: int
    weight: float
    answer: tuple[float, ...]  # the class shares, or the mean alone; an empty node has its parent's
    spread: float  # the standard deviation of a numeric target
    reason: Reason
    split: Split | None = None
    children: tuple[int, ...] = ()
    ties: tuple[int, ...] = ()  # other features that scored as well as the split's
    sampled: tuple[int, ...] = ()  # in a forest, the features that were allowed to compete
    surrogates: Surrogates | None = None  # None unless the tree follows rpart, which never divides a row

    @property
    def counts(self) -> Floats:
        return np.array(self.answer) * self.weight

    @property
    def is_manual_split(self) -> bool:
        """Tell whether the user made this split. Unlike a choice among tied splits, it may have any score."""
        return self.reason == Reason.USER and not self.ties

    @property
    def is_mixed_leaf(self) -> bool:
        return not self.children and self.reason not in (Reason.PURE, Reason.EMPTY)

    def with_split_of(self, other: "Node") -> "Node":
        """Return this node with the split and children of a descendant that pruning has raised into its place."""
        return Node(
            self.rows,
            self.weight,
            self.answer,
            self.spread,
            Reason.RAISED,
            other.split,
            other.children,
            surrogates=other.surrogates,
        )

    def as_leaf(self, reason: Reason) -> "Node":
        return Node(self.rows, self.weight, self.answer, self.spread, reason) if self.children else self


@dataclass(frozen=True, eq=False)
class Tree:
    schema: Schema
    recipe: Recipe
    nodes: tuple[Node, ...]
    has_fractional_weights: bool = False  # some sample weight was not a whole number
    statistic: Statistic = "mean"  # which statistic of its rows' targets a regression node predicts

    def __len__(self) -> int:
        return len(self.nodes)

    @cached_property
    def parents(self) -> list[int]:
        parents = [-1] * len(self)
        for index, node in enumerate(self.nodes):
            for child in node.children:
                parents[child] = index
        return parents

    @cached_property
    def depths(self) -> Ints:
        depths = [0] * len(self)
        for index, parent in enumerate(self.parents[1:], 1):
            depths[index] = depths[parent] + 1
        return np.array(depths)

    @cached_property
    def answers(self) -> Floats:
        return np.array([node.answer for node in self.nodes])

    @cached_property
    def _decided(self) -> list[float]:
        return self.schema.target.decide(self.answers).tolist()

    @cached_property
    def splits(self) -> list[int]:
        """List the indices of the nodes that have a split."""
        return [index for index, node in enumerate(self.nodes) if node.children]

    @cached_property
    def sizes(self) -> list[int]:
        """Count the nodes in each node's subtree."""
        return [int(size) for size in self.totals([1] * len(self), inner=True)]

    @cached_property
    def features_used(self) -> set[int]:
        return {node.split.feature for node in self.nodes if node.split}

    @property
    def has_surrogates(self) -> bool:
        """Tell whether a row with a missing value follows surrogates. It does so at every split, or at none."""
        return self.nodes[0].surrogates is not None

    @cached_property
    def features_read(self) -> set[int]:
        """Return the features of the splits, and of the surrogates that a row without one of those follows."""
        return self.features_used | {each.split.feature for node in self.nodes for each in node.surrogates or ()}

    @cached_property
    def fingerprint(self) -> str:
        """Hash the splits, row counts and answers. Names are left out, so the hash is the same in every language."""
        shapes = [(node.rows, node.answer, node.split, node.children) for node in self.nodes]
        return hashlib.sha256(repr(shapes).encode()).hexdigest()[:16]

    @property
    def leaves(self) -> int:
        return len(self) - len(self.splits)

    @property
    def depth(self) -> int:
        return int(self.depths.max())

    def totals(self, values: Iterable[float], inner: bool = False) -> list[float]:
        """Sum `values` over the leaves of each node's subtree or, with `inner`, over all of the subtree's nodes."""
        totals = list(values)
        for index in reversed(self.splits):
            below = sum(totals[child] for child in self.nodes[index].children)
            totals[index] = below + totals[index] if inner else below
        return totals

    @property
    def is_weighted(self) -> bool:
        """Tell whether a node's weight is something other than a number of rows."""
        return bool(self.recipe.class_weight) or self.has_fractional_weights

    @cached_property
    def cost_factors(self) -> Floats | None:
        """Return how many times a row of each class counted while splits were scored, if costs made a difference."""
        return self.recipe.cost_factors(self.schema.target)

    def scored_counts(self, node: Node) -> Floats:
        return node.counts if self.cost_factors is None else node.counts * self.cost_factors

    def impurity(self, index: int) -> float:
        node, measure = self.nodes[index], self.recipe.measure
        with np.errstate(over="ignore"):
            return float(self.schema.target.impurity(self.scored_counts(node), np.array(node.spread), measure.impurity))

    def errors(self, node: Node) -> float:
        """Return what a node gets wrong as a leaf: the weight of the misclassified rows or, with costs, their cost."""
        target = self.schema.target
        if target.costs:
            return float((node.counts @ target.cost_matrix).min())
        share = 1 - max(node.answer)
        return node.weight * share if share > TOLERANCE else 0.0

    @cached_property
    def relative_losses(self) -> Floats:
        return relative_losses(self, self.nodes)

    def prediction(self, index: int) -> Label:
        return self.schema.target.label(self._decided[index])

    def predicted_class(self, index: int) -> int:
        """Return the position of the class that a node predicts."""
        return int(self._decided[index])

    def path_to(self, index: int) -> list[int]:
        path = [index]
        while path[-1]:
            path.append(self.parents[path[-1]])
        return path[::-1]

    def branches_to(self, index: int) -> tuple[int, ...]:
        """Return the branch taken at each split from the root to a node.

        Unlike the node's index, this path stays valid when the tree grows or is pruned.
        """
        return tuple(self.nodes[self.parents[step]].children.index(step) for step in self.path_to(index)[1:])

    def node_at(self, branches: Iterable[int]) -> int:
        """Return the node that these branches lead to from the root, or the last node that exists along them."""
        index = 0
        for branch in branches:
            if branch >= len(self.nodes[index].children):
                break
            index = self.nodes[index].children[branch]
        return index

    def below(self, index: int = 0) -> list[int]:
        """List a node and its descendants, level by level."""
        members = [index]
        for member in members:
            members.extend(self.nodes[member].children)
        return members

    def depth_first(self) -> Iterator[int]:
        pending = [0]
        while pending:
            index = pending.pop()
            yield index
            pending += reversed(self.nodes[index].children)

    def leaves_in_order(self) -> list[int]:
        """List the leaves from left to right."""
        return [index for index in self.depth_first() if not self.nodes[index].children]

    def changed(self, changes: Mapping[int, Node]) -> "Tree":
        """Return the tree with some nodes replaced.

        All nodes keep their indices, even those that are now unreachable.
        """
        return replace(self, nodes=tuple(changes.get(index, node) for index, node in enumerate(self.nodes)))

    def compacted(self) -> "Tree":
        """Return the tree without its unreachable nodes, renumbered level by level."""
        number = {old: new for new, old in enumerate(self.below())}
        nodes = (self.nodes[old] for old in number)
        return replace(self, nodes=tuple(n._replace(children=tuple(number[c] for c in n.children)) for n in nodes))

    def cut(self, indices: Iterable[int], reason: Reason) -> "Tree":
        """Return the tree with the given nodes turned into leaves."""
        return self.changed({index: self.nodes[index].as_leaf(reason) for index in indices}).compacted()


def with_scores(tree: Tree, scores: Floats) -> Tree:
    """Return the tree as a tree of scores, with one for each node."""
    weights = np.array([node.weight for node in tree.nodes])
    means, squares = (np.array(tree.totals((weights * each).tolist())) / weights for each in (scores, scores**2))
    figures = zip(tree.nodes, scores.tolist(), np.sqrt(np.maximum(squares - means**2, 0)).tolist(), strict=True)
    nodes = tuple(node._replace(answer=(score,), spread=spread) for node, score, spread in figures)
    return replace(tree, nodes=nodes, statistic="score")


def relative_losses(tree: Tree, nodes: Sequence[Node]) -> Floats:
    """Return each node's impurity times its share of the root's weight.

    For regression the unit is the root's variance, so that a huge target cannot overflow.
    """
    root = tree.nodes[0]
    shares = np.array([node.weight for node in nodes]) / root.weight
    answers, spreads = np.array([node.answer for node in nodes]), np.array([node.spread for node in nodes])
    if (factors := tree.cost_factors) is not None:
        shares, answers = shares * (answers @ factors) / (root.answer @ factors), answers * factors
    return shares * tree.schema.target.impurity(answers, spreads / (root.spread or 1), tree.recipe.measure.impurity)
