"""This module routes rows down a tree. Growing, predicting and explaining all do so through `divide`."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from treeviz.arrays import Bools, Floats, Ints, Segments, batches, bounds_of, owners, ranges
from treeviz.engine.splits import NO_BRANCH, Split, branches_of
from treeviz.engine.surrogates import Surrogates, by_surrogates, larger_side
from treeviz.engine.tree import Node, Tree

# Rows with missing values multiply on their way down, so children come in batches of at most this many entries.
FRONTIER_ENTRIES = 2_000_000
# Several trees share a batch only up to this size. A larger one saves no time, and one may wait at every depth.
SHARED_ENTRIES = 200_000


@dataclass(frozen=True, eq=False)
class Frontier(Segments):
    """A `Frontier` holds the rows at several nodes, one node after another. An entry is one row at one node."""

    nodes: Ints  # the index of each node in its tree
    sizes: Ints  # the number of entries at each node
    rows: Ints  # the row of each entry
    parts: Floats  # how much of its row each entry is
    trees: Ints  # the tree of each node, ascending; all are 0 unless several trees grow together

    @classmethod
    def root(cls, count: int) -> "Frontier":
        return cls.single(0, np.arange(count), np.ones(count))

    @classmethod
    def single(cls, node: int, rows: Ints, parts: Floats) -> "Frontier":
        return cls(np.array([node]), np.array([len(rows)]), rows, parts, np.zeros(1, dtype=np.int64))

    @property
    def places(self) -> Iterator[tuple[int, int]]:
        """Yield the tree and the index of each node."""
        return zip(self.trees.tolist(), self.nodes.tolist(), strict=True)

    @property
    def with_whole_rows(self) -> "Frontier":
        """Return the frontier as if every entry were all of its row."""
        return replace(self, parts=np.ones(len(self.rows)))

    def values(self, x: Floats, features: Ints) -> Floats:
        """Return each entry's value of its node's feature. One index into the flat array is quicker than two."""
        return x.take((features * x.shape[1]).repeat(self.sizes) + self.rows)

    def only(self, wanted: Bools) -> "Frontier":
        """Return the frontier with only the nodes that `wanted` marks."""
        if wanted.all():
            return self
        kept = wanted.repeat(self.sizes)
        return Frontier(self.nodes[wanted], self.sizes[wanted], self.rows[kept], self.parts[kept], self.trees[wanted])

    def at(self, place: int) -> "Frontier":
        """Return the frontier of the node at one position.

        Unlike `only`, this does not scan the other nodes' entries.
        """
        node, entries = slice(place, place + 1), slice(self.bounds[place], self.bounds[place + 1])
        return Frontier(self.nodes[node], self.sizes[node], self.rows[entries], self.parts[entries], self.trees[node])


Batch = Callable[[], Frontier]  # builds the frontier of some children, and holds their parents' until it is dropped


@dataclass(frozen=True)
class Division:
    """A `Division` holds the result of `divide`: the children's frontiers, in batches of bounded size."""

    batches: list[Batch]
    stranded: Bools  # entries that no branch takes

    @property
    def children(self) -> Iterator[Frontier]:
        return (batch() for batch in self.batches)


# This takes each entry's branch, or a higher number if it has none, and returns each branch's weight.
Weigher = Callable[[Ints], Floats]


def divide(
    x: Floats,
    frontier: Frontier,
    splits: Sequence[Split],
    children: Ints,
    weigh: Weigher,
    surrogates: Sequence[Surrogates | None] = (),
) -> Division:
    """Send each node's entries down its split. `children` holds the node of each branch, for all the splits in turn.

    A missing value that has no branch of its own takes every branch, in proportion to the weights that `weigh` returns.
    At a node that has `surrogates`, even none, the row follows them instead, or else takes the heaviest branch.
    """
    widths = np.array([split.branches for split in splits])
    parent, trees, firsts = owners(widths), frontier.trees.repeat(widths), widths.cumsum() - widths
    values = frontier.values(x, np.array([split.feature for split in splits]))
    branch = branches_of(splits, values, frontier.sizes)
    is_shared = np.isnan(values)
    if any(split.missing is not None for split in splits):
        is_shared &= np.array([split.missing is None for split in splits]).repeat(frontier.sizes)
    if any(each is not None for each in surrogates) and (is_unplaced := is_shared | (branch == NO_BRANCH)).any():
        sides = np.split(weigh(np.where(is_unplaced, len(children), branch + firsts[frontier.owner])), firsts[1:])
        for place in np.unique(frontier.owner[is_unplaced]).tolist():
            if (own := surrogates[place]) is not None:
                start, stop = frontier.bounds[place : place + 2]
                entries = start + np.flatnonzero(is_unplaced[start:stop])
                found = by_surrogates(own, x, frontier.rows[entries])
                branch[entries] = np.where(found == NO_BRANCH, larger_side(sides[place]), found)
                is_shared[entries] = False
    has_missing, stranded = is_shared.any(), (branch == NO_BRANCH) & ~is_shared

    # There is a slot for each branch, then one for each node's missing values, then one for all stranded entries.
    slot = branch + firsts.repeat(frontier.sizes)
    slot[stranded] = last = len(children) + len(frontier)
    if has_missing:
        slot += is_shared * (len(children) + frontier.owner - slot)  # several times as fast as indexing by the mask
    order = slot.astype(np.min_scalar_type(last)).argsort(kind="stable")
    counts = np.bincount(slot, minlength=last + 1)
    starts, sizes = bounds_of(counts), counts[: len(children)]

    def own_entries(some: slice) -> Frontier:
        entries = order[starts[some.start] : starts[some.stop]]
        return Frontier(
            children[some], sizes[some], frontier.rows.take(entries), frontier.parts.take(entries), trees[some]
        )

    if not has_missing:
        return Division([partial(own_entries, some) for some in _batches(sizes, trees)], stranded)

    weights, shares = weigh(slot), np.zeros(len(children))
    np.divide(weights, np.bincount(parent, weights)[parent], out=shares, where=weights > 0)
    # A child takes two slots: all of its own, and its share of its parent's missing values.
    slots = np.stack([np.arange(len(children)), len(children) + parent], axis=1)
    factors = np.stack([np.ones(len(children)), shares], axis=1)
    lengths = np.where(factors > 0, counts[slots], 0)

    def own_and_shared_entries(some: slice) -> Frontier:
        entries = order.take(ranges(starts[slots[some]].ravel(), lengths[some].ravel()))
        parts = frontier.parts.take(entries) * factors[some].ravel().repeat(lengths[some].ravel())
        return Frontier(children[some], lengths[some].sum(axis=1), frontier.rows.take(entries), parts, trees[some])

    return Division([partial(own_and_shared_entries, some) for some in _batches(lengths.sum(axis=1), trees)], stranded)


def _batches(sizes: Ints, trees: Ints) -> Iterator[slice]:
    """Yield slices of nodes that keep each batch within `FRONTIER_ENTRIES`, or `SHARED_ENTRIES` for several trees.

    A tree's nodes are divided only where they would be if it grew alone, since its random draws follow the order of
    growth.
    """
    if sizes.sum() <= SHARED_ENTRIES:
        yield slice(0, len(sizes))
        return
    bounds = bounds_of(np.unique(trees, return_counts=True)[1]).tolist()
    for together in batches(np.add.reduceat(sizes, bounds[:-1]), SHARED_ENTRIES):
        first, last = bounds[together.start], bounds[together.stop]
        for some in batches(sizes[first:last], FRONTIER_ENTRIES):
            yield slice(first + some.start, first + some.stop)


def follow(nodes: Sequence[Node], x: Floats, frontier: Frontier) -> Division:
    """Send a frontier's rows to the children in a grown tree. Missing values go by the children's weights."""
    parents = [nodes[index] for index in frontier.nodes.tolist()]
    splits, children, surrogates = splits_of(parents)
    return divide(x, frontier, splits, children, lambda _: np.array([nodes[c].weight for c in children]), surrogates)


def splits_of(nodes: Sequence[Node]) -> tuple[list[Split], Ints, list[Surrogates | None]]:
    """Return the splits of some inner nodes, the indices of all their children, and their surrogates."""
    children = np.array([child for node in nodes for child in node.children])
    return [node.split for node in nodes if node.split], children, [node.surrogates for node in nodes]


def parts_taken(tree: Tree, index: int, x: Floats) -> Floats:
    """Return how much of each row would take each branch of a node, as branches by rows."""
    branch_to = {child: branch for branch, child in enumerate(tree.nodes[index].children)}
    parts, count = np.zeros((len(branch_to), x.shape[1])), x.shape[1]
    for frontier in follow(tree.nodes, x, Frontier.single(index, np.arange(count), np.ones(count))).children:
        branches = np.array([branch_to[child] for child in frontier.nodes.tolist()])
        parts[branches[frontier.owner], frontier.rows] = frontier.parts
    return parts


def shares_of_missing(tree: Tree, index: int) -> list[float]:
    """Return the share of a row that takes each branch of a node, if the row has no value at all."""
    return parts_taken(tree, index, np.full((len(tree.schema.features), 1), np.nan))[:, 0].tolist()


def descend(tree: Tree, x: Floats, start: Frontier | None = None) -> Iterator[tuple[Frontier, Bools]]:
    """Yield every frontier that the rows pass through, with a mask of the entries that go no further."""
    x = np.ascontiguousarray(x)  # or it would be copied at every level
    pending: list[Batch] = [lambda: start or Frontier.root(x.shape[1])]
    while pending:
        frontier = pending.pop()()
        has_split = np.array([tree.nodes[index].split is not None for index in frontier.nodes.tolist()])
        inner = has_split & (frontier.sizes > 0)
        ends = ~inner.repeat(frontier.sizes)
        if inner.any():
            division = follow(tree.nodes, x, frontier.only(inner))
            ends[~ends] = division.stranded
            pending += reversed(division.batches)
        yield frontier, ends


def rows_at(tree: Tree, index: int, start: Frontier, step: Callable[[Frontier], Division]) -> Frontier:
    """Return those of the rows in `start` that reach one node, if `step` sends them down each split."""
    frontier = start
    for node in tree.path_to(index)[1:]:
        frontier = next(some for some in step(frontier).children if node in some.nodes)
        frontier = frontier.only(frontier.nodes == node)
    return frontier


def rows_reaching(tree: Tree, x: Floats, index: int) -> Frontier:
    """Return the rows that reach one node when they are predicted."""
    return rows_at(tree, index, Frontier.root(x.shape[1]), partial(follow, tree.nodes, x))
