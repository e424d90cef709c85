"""A tree: a flat tuple of frozen nodes, each after its parent."""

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
from treeviz.lazy import cached_property
from treeviz.numerics import TOLERANCE, leaders

Statistic = Literal["mean", "median", "other"]


class Reason(StrEnum):
    """Where a node's split came from, or why it has none."""

    SEARCH = "search"
    USER = "user"
    RAISED = "raised"
    IMPORTED = "imported"

    PURE = "pure"
    EMPTY = "empty"
    LIGHT = "light"
    DEPTH = "depth"
    FEW_ROWS = "few_rows"
    LOW_WEIGHT = "low_weight"
    NO_SPLIT = "no_split"
    LOW_GAIN = "low_gain"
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

    @property
    def counts(self) -> Floats:
        return np.array(self.answer) * self.weight

    @property
    def majority(self) -> int:
        return int(leaders(np.array(self.answer)).argmax())

    @property
    def errors(self) -> float:
        share = 1 - max(self.answer)
        return self.weight * share if share > TOLERANCE else 0.0

    @property
    def is_cut_by_hand(self) -> bool:
        """Unlike a choice among tied splits, it may score anything."""
        return self.reason == Reason.USER and not self.ties

    @property
    def is_mixed_leaf(self) -> bool:
        return not self.children and self.reason not in (Reason.PURE, Reason.EMPTY)

    def asking(self, other: "Node") -> "Node":
        """With its own rows, and the split and children of a node that pruning has raised."""
        return Node(self.rows, self.weight, self.answer, self.spread, Reason.RAISED, other.split, other.children)

    def as_leaf(self, reason: Reason) -> "Node":
        return Node(self.rows, self.weight, self.answer, self.spread, reason) if self.children else self


@dataclass(frozen=True, eq=False)
class Tree:
    schema: Schema
    recipe: Recipe
    nodes: tuple[Node, ...]
    has_fractional_weights: bool = False  # its rows were given such sample weights
    statistic: Statistic = "mean"  # what a node's number is, of its rows' targets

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
        return [index for index, node in enumerate(self.nodes) if node.children]

    @cached_property
    def sizes(self) -> list[int]:
        """How many nodes each subtree has."""
        return [int(size) for size in self.totals([1] * len(self), inner=True)]

    @cached_property
    def features_used(self) -> set[int]:
        return {node.split.feature for node in self.nodes if node.split}

    @cached_property
    def fingerprint(self) -> str:
        """Equal for trees with the same splits of as many rows, and the same answers, in either language's labels."""
        shapes = [(node.rows, node.answer, node.split, node.children) for node in self.nodes]
        return hashlib.sha256(repr(shapes).encode()).hexdigest()[:16]

    @property
    def leaves(self) -> int:
        return len(self) - len(self.splits)

    @property
    def depth(self) -> int:
        return int(self.depths.max())

    def totals(self, values: Iterable[float], inner: bool = False) -> list[float]:
        """For each subtree, the sum of `values` over its leaves, or with `inner` over all of its nodes."""
        totals = list(values)
        for index in reversed(self.splits):
            totals[index] = sum(totals[child] for child in self.nodes[index].children) + inner * totals[index]
        return totals

    @property
    def is_weighted(self) -> bool:
        """Whether a node's weight is something other than a number of rows."""
        return bool(self.recipe.class_weight) or self.has_fractional_weights

    def impurity(self, index: int) -> float:
        node = self.nodes[index]
        with np.errstate(over="ignore"):
            return float(self.schema.target.impurity(node.counts, np.array(node.spread), self.recipe.measure.impurity))

    @cached_property
    def relative_losses(self) -> Floats:
        return relative_losses(self, self.nodes)

    def prediction(self, index: int) -> Label:
        return self.schema.target.label(self._decided[index])

    def path_to(self, index: int) -> list[int]:
        path = [index]
        while path[-1]:
            path.append(self.parents[path[-1]])
        return path[::-1]

    def branches_to(self, index: int) -> tuple[int, ...]:
        """The branch to take at each split on the way. Unlike a node's number, it holds in a tree of another size."""
        return tuple(self.nodes[self.parents[step]].children.index(step) for step in self.path_to(index)[1:])

    def node_at(self, branches: Iterable[int]) -> int:
        """Where the branches lead, or the last node on their way."""
        index = 0
        for branch in branches:
            if branch >= len(self.nodes[index].children):
                break
            index = self.nodes[index].children[branch]
        return index

    def below(self, index: int = 0) -> list[int]:
        """A node and its descendants, level by level."""
        found = [index]
        for member in found:
            found.extend(self.nodes[member].children)
        return found

    def depth_first(self) -> Iterator[int]:
        pending = [0]
        while pending:
            yield (index := pending.pop())
            pending += reversed(self.nodes[index].children)

    def leaves_in_order(self) -> list[int]:
        """From left to right."""
        return [index for index in self.depth_first() if not self.nodes[index].children]

    def changed(self, changes: Mapping[int, Node]) -> "Tree":
        """With some nodes replaced. Nodes keep their numbers, even those that can no longer be reached."""
        return replace(self, nodes=tuple(changes.get(index, node) for index, node in enumerate(self.nodes)))

    def compacted(self) -> "Tree":
        """The nodes that can be reached, numbered level by level."""
        number = {old: new for new, old in enumerate(self.below())}
        nodes = (self.nodes[old] for old in number)
        return replace(self, nodes=tuple(n._replace(children=tuple(number[c] for c in n.children)) for n in nodes))

    def cut(self, indices: Iterable[int], reason: Reason) -> "Tree":
        return self.changed({index: self.nodes[index].as_leaf(reason) for index in indices}).compacted()


def relative_losses(tree: Tree, nodes: Sequence[Node]) -> Floats:
    """Share of the weight times impurity. Regression counts in the root's variance, so any target size is safe."""
    root = tree.nodes[0]
    shares = np.array([node.weight for node in nodes]) / root.weight
    answers, spreads = np.array([node.answer for node in nodes]), np.array([node.spread for node in nodes])
    return shares * tree.schema.target.impurity(answers, spreads / (root.spread or 1), tree.recipe.measure.impurity)
