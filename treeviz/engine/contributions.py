"""This module computes exact Shapley values for the rows of a tree or an ensemble, by the nodes' weights.

The worth v(S) of a set of features is the model's score if only they are known. At a split on any other feature, a row
takes every branch in the shares of the nodes' weights (Lundberg and others 2020). For one leaf and one feature j, let

    zⱼ  be the product of those shares along the leaf's path, at the splits on j
    oⱼ  be the part of the row that passes those same splits: 1 or 0, unless a missing value divides it.
        A surrogate answers for the feature that it stands in for

The leaf adds value × Π oⱼ × Π zⱼ to v(S), over the features in S and those outside it. Shapley's weights are integrals
of tˢ (1 − t)ⁿ⁻ˢ⁻¹, so the sum over all sets comes to

    φᵢ = Σ value × (oᵢ − zᵢ) × ∫₀¹ Π aⱼ(t) dt      over the leaves and the other features j, with aⱼ = t oⱼ + (1 − t) zⱼ

That is a polynomial, which Gauss's rule integrates exactly from half as many points as it has factors. The products are
built down the tree and their sums up it (Yu and others 2022), so the cost grows with nodes × points × rows.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from treeviz.arrays import Floats, Ints, batches, bounds_of
from treeviz.engine.ensembles.ensemble import Combination, Ensemble
from treeviz.engine.ensembles.links import Link, samme_margins
from treeviz.engine.prediction import Visits, predict
from treeviz.engine.progress import Progress, silent
from treeviz.engine.routing import parts_taken
from treeviz.engine.splits import NO_BRANCH, Split, branches_of
from treeviz.engine.tree import Tree
from treeviz.lazy import cached_property
from treeviz.numerics import TINY

GROUP_NODES = 600  # Trees are worked on together up to this many nodes, so that small ones share each NumPy call.
CHUNK_CELLS = 150_000  # nodes × points × rows at once, which keeps the arrays in the processor's cache
ROUTED_ROWS = 1_000  # The rows' branches are found for this many at once.


class Member(NamedTuple):
    """A `Member` is one tree of a model, with what each of its nodes adds to the score that is explained."""

    number: int  # its position among the model's trees
    tree: Tree
    scores: Floats


class _Edge(NamedTuple):
    """An `_Edge` is a node, described by the branch that leads to it."""

    depth: int
    member: int
    node: int  # the one above, whose split this is a branch of
    parent: int  # the edge that leads to that node
    previous: int  # the nearest edge above on the same feature, or else a root
    split: int  # its position among the distinct splits
    branch: int
    share: float
    score: float  # 0 unless rows end here


def _edges(members: Sequence[Member], splits: dict[Split, int]) -> tuple[list[_Edge], int]:
    """List the edges of some trees, the roots first. Also return the most features that any path asks about.

    A row that no branch takes stops at the split. That is one more leaf, which no training row reached.
    """
    edges = [_Edge(0, each.number, 0, 0, 0, 0, 0, 1.0, 0.0) for each in members]
    pending = [(root, member, 0, dict[int, int]()) for root, member in enumerate(members)]
    for edge, member, index, latest in pending:
        nodes = member.tree.nodes
        if (split := nodes[index].split) is None:
            continue
        common = edges[edge].depth + 1, member.number, index, edge, latest.get(split.feature, 0)
        place, total = splits.setdefault(split, len(splits)), sum(nodes[c].weight for c in nodes[index].children)
        for branch, child in enumerate(nodes[index].children):
            pending.append((len(edges), member, child, latest | {split.feature: len(edges)}))
            score = 0.0 if nodes[child].children else member.scores.item(child)
            edges.append(_Edge(*common, place, branch, nodes[child].weight / total, score))
        if split.unmatched or member.tree.has_surrogates:
            edges.append(_Edge(*common, place, NO_BRANCH, 0.0, member.scores.item(index)))
    return edges, max(len(latest) for *_, latest in pending)


class _Group:
    """A `_Group` holds the edges of some trees in arrays, level by level. Its results have the edges along axis 0."""

    def __init__(self, members: Sequence[Member]) -> None:
        splits: dict[Split, int] = {}
        edges, most_features = _edges(members, splits)
        self._splits, columns = list(splits), [np.array(column) for column in zip(*edges, strict=True)]
        depths, self.members, self.nodes, self._parents, self._previous, *rest = columns
        self._places, self._branches, self._shares, self._scores = rest
        self.features = np.array([split.feature for split in self._splits])[self._places]
        self._divides = np.array([split.missing is None for split in self._splits])[self._places]
        self._with_surrogates = [
            (each.tree, index, np.flatnonzero((self.members == each.number) & (self.nodes == index) & (depths > 0)))
            for each in members
            if each.tree.has_surrogates
            for index in each.tree.splits
        ]
        self._roots, *self._levels = (slice(*ends) for ends in pairwise(bounds_of(np.bincount(depths)).tolist()))
        points, weights = np.polynomial.legendre.leggauss((most_features + 1) // 2)
        self._points, self._weights = (points[:, None] + 1) / 2, weights / 2
        self._z = self._along_features(self._shares.copy())
        self.cells = len(edges) * len(points)

    def _along_features(self, parts: Floats) -> Floats:
        """Multiply each edge's part by those of the edges above it on the same feature, in place."""
        parts[self._roots] = 1
        for level in self._levels:
            parts[level] *= parts[self._previous[level]]
        return parts

    def passing(self, x: Floats) -> Floats:
        """Return o, as edges by rows."""
        values, sizes = x[[split.feature for split in self._splits]], np.full(len(self._splits), x.shape[1])
        taken = branches_of(self._splits, values.ravel(), sizes).reshape(values.shape)[self._places]
        parts = (taken == self._branches[:, None]).astype(np.float64)
        if self._divides.any():
            is_divided = np.isnan(values)[self._places] & self._divides[:, None]
            parts = np.where(is_divided, self._shares[:, None], parts)
        for tree, index, edges in self._with_surrogates:
            taken_parts = parts_taken(tree, index, x)
            parts[edges] = [*taken_parts, 1 - taken_parts.sum(axis=0)]
        return self._along_features(parts)

    @cached_property
    def _upwards(self) -> list[tuple[Ints, Ints]]:
        """List the edges from the deepest up, with their parents, in batches in which no parent comes twice."""
        steps = []
        for level in reversed(self._levels):
            parents, edges = self._parents[level], np.arange(level.start, level.stop)
            places = edges - level.start - parents.searchsorted(parents)  # among their siblings
            steps += [(edges[places == place], parents[places == place]) for place in range(places.max() + 1)]
        return steps

    def contributions(self, o: Floats) -> Floats:
        """Return each edge's part of its feature's Shapley value, as edges by rows.

        Only the last split on a feature has that feature's whole o and z. So each edge puts its own in place of those
        of the previous one, and the parts along a path add up to the last.
        """
        z = self._z[:, None]
        gaps = (o - z)[:, None]
        factors = gaps * self._points + z[:, None]  # a, as edges by points by rows
        inverses = 1 / (factors + TINY)  # Where a factor is 0, so is all that its inverse is multiplied by.
        products = factors
        for level in self._levels:
            products[level] *= inverses[self._previous[level]]
            products[level] *= products[self._parents[level]]
        products *= self._scores[:, None, None]
        for edges, parents in self._upwards:
            products[parents] += products[edges]
        inverses *= gaps
        inverses -= inverses[self._previous]
        return np.einsum("epr,epr,p->er", products, inverses, self._weights)

    @cached_property
    def _by_feature(self) -> tuple[Ints, Ints, Ints]:
        order = self.features.argsort()
        return order, *np.unique(self.features[order], return_index=True)

    def add_to(self, totals: Floats, x: Floats) -> None:
        """Add the trees' Shapley values for some rows to `totals`, which is features by rows."""
        (order, features, starts), o, step = self._by_feature, self.passing(x), max(1, CHUNK_CELLS // self.cells)
        for first in range(0, x.shape[1], step):
            rows = slice(first, first + step)
            totals[features, rows] += np.add.reduceat(self.contributions(o[:, rows])[order], starts)


def mean_score(member: Member) -> float:
    """Return v(∅) for one tree: the mean score of its leaves, by weight."""
    nodes, means = member.tree.nodes, member.scores.tolist()
    for index in reversed(member.tree.splits):
        children = nodes[index].children
        means[index] = sum(nodes[k].weight * means[k] for k in children) / sum(nodes[k].weight for k in children)
    return means[0]


class SplitPart(NamedTuple):
    """A `SplitPart` is what one split adds to its feature's contribution, for one row."""

    member: int
    node: int
    amount: float


@dataclass(frozen=True, eq=False)
class Explainer:
    """An `Explainer` divides one score of a model among the features.

    The score is the number, or the probability of the class `positive`, or for a booster its score before the link.
    """

    model: Ensemble
    positive: int | None

    @property
    def _output(self) -> tuple[int, float]:
        """Return which of the model's totals is explained, and its sign. Two classes may share one score."""
        scored = self.model.link.scored
        if self.positive is None or self.model.combination is not Combination.SUM:
            return self.positive or 0, 1.0
        return (scored.index(self.positive), 1.0) if self.positive in scored else (0, -1.0)

    @property
    def _line(self) -> tuple[float, float]:
        """Return the intercept and the slope that lead from the total to the score."""
        link, slope = self.model.link, self._output[1] / self.model.divisor(len(self.model))
        if link.function != "samme":
            return 0.0, slope
        # For two classes, scikit-learn's decision function is one's margin less the other's.
        low, high = samme_margins(np.array([0.0, 1.0]), link.classes) * (2 if link.classes == 2 else 1)
        return low, slope * (high - low)

    def _scores(self, tree: Tree) -> Floats:
        if self.model.combination is Combination.VOTE:
            return (tree.schema.target.decide(tree.answers) == self.positive).astype(np.float64)
        return tree.answers[:, self._output[0] if tree.schema.classes else 0]

    @cached_property
    def members(self) -> list[Member]:
        """List the trees that add to the score."""
        model, factors = self.model, self.model.factors
        numbers = range(self._output[0] % model.trees_a_round, len(model.trees), model.trees_a_round)
        slope = self._line[1]
        return [Member(k, model.trees[k], slope * factors[k] * self._scores(model.trees[k])) for k in numbers]

    @cached_property
    def base(self) -> float:
        """Return the score when no feature is known."""
        intercept, slope = self._line
        return intercept + slope * self.model.start.item(self._output[0]) + sum(map(mean_score, self.members))

    def answer_at(self, score: float) -> float | None:
        """Return the number or the probability that a score stands for, or None if other classes' scores matter too."""
        link = self.model.link
        if len(link.scored) > 1 or (link.function == "samme" and link.classes > 2):
            return None
        alone = Link("logit", scale=link.scale) if link.classes else link
        return alone.answers(np.array([[score]])).item()

    @cached_property
    def _groups(self) -> list[_Group]:
        members = [member for member in self.members if member.tree.splits]
        sizes = np.array([len(member.tree) for member in members], dtype=np.int64)
        return [_Group(members[some]) for some in batches(sizes, GROUP_NODES)]

    @property
    def cells_a_row(self) -> int:
        """Return a measure of the work that one row takes."""
        return sum(group.cells for group in self._groups) or 1

    def _rests_of_votes(self, x: Floats) -> Iterator[tuple[Member, Visits, Floats]]:
        """Yield what is left of each tree's vote for the rows that a missing value divides, with their paths.

        Such a row gets one whole vote, and not the blend of its leaves' votes. The vote depends on all the features
        that the row is asked for, so Shapley's rule gives each an equal share of the difference.
        """
        if self.model.combination is Combination.VOTE and np.isnan(x).any():
            for member in self.members:
                visits, full = Visits.of(member.tree, x), self._line[1] * self.model.factors[member.number]
                blends = np.bincount(visits.rows, visits.ends * visits.parts * member.scores[visits.nodes])
                yield member, visits, full * (predict(member.tree, x) == self.positive) - blends

    def of_rows(self, x: Floats, progress: Progress = silent) -> Floats:
        """Return the contributions, as rows by features. With `base`, a row's add up to its score."""
        totals, groups = np.zeros(x.shape), self._groups
        for first in range(0, x.shape[1], ROUTED_ROWS):
            rows = slice(first, first + ROUTED_ROWS)
            for done, group in enumerate(groups, 1):
                group.add_to(totals[:, rows], x[:, rows])
                progress((first + totals[:, rows].shape[1] * done / len(groups)) / x.shape[1])
        for member, visits, rests in self._rests_of_votes(x):
            is_asked = np.zeros((len(x) + 1, x.shape[1]), dtype=bool)  # The last line collects the leaves.
            features = np.array([node.split.feature if node.split else -1 for node in member.tree.nodes])
            is_asked[features[visits.nodes], visits.rows] = True
            totals += is_asked[:-1] * rests / np.maximum(is_asked[:-1].sum(axis=0), 1)
        return totals.T + 0.0

    def of_splits(self, row: Floats, feature: int) -> list[SplitPart]:
        """Divide one feature's contribution to one row among the splits on that feature."""
        amounts: dict[tuple[int, int], float] = {}
        for group in self._groups:
            parts = group.contributions(group.passing(row[:, None]))[:, 0]
            for edge in np.flatnonzero((group.features == feature) & (parts != 0)).tolist():
                place = group.members.item(edge), group.nodes.item(edge)
                amounts[place] = amounts.get(place, 0.0) + parts.item(edge)
        for member, visits, rests in self._rests_of_votes(row[:, None]):
            splits = {index: member.tree.nodes[index].split for index in visits.nodes[::-1].tolist()}
            first_nodes = {split.feature: index for index, split in splits.items() if split}
            if feature in first_nodes:
                place = member.number, first_nodes[feature]
                amounts[place] = amounts.get(place, 0.0) + rests.item() / len(first_nodes)
        return [SplitPart(*place, amount) for place, amount in amounts.items()]
