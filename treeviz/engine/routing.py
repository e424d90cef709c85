"""The one router: growing, predicting and explaining all send rows down a split with `divide`."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from treeviz.arrays import Bools, Floats, Ints, Segments, batches, bounds_of, owners, ranges
from treeviz.engine.splits import NO_BRANCH, Split, branches_of
from treeviz.engine.tree import Node, Tree

# Rows with missing values multiply on their way down, so children come in batches of at most this many entries.
LAYER_ENTRIES = 2_000_000


@dataclass(frozen=True, eq=False)
class Layer(Segments):
    """The rows at several nodes, node after node. An entry is one row at one node."""

    nodes: Ints  # as their trees number them
    sizes: Ints
    rows: Ints
    parts: Floats  # how much of its row each entry is
    trees: Ints  # of the nodes, in order. All are 0 unless several trees grow together

    @classmethod
    def root(cls, count: int) -> "Layer":
        return cls.single(0, np.arange(count), np.ones(count))

    @classmethod
    def single(cls, node: int, rows: Ints, parts: Floats) -> "Layer":
        return cls(np.array([node]), np.array([len(rows)]), rows, parts, np.zeros(1, dtype=np.int64))

    @property
    def places(self) -> Iterator[tuple[int, int]]:
        """The tree and the number of each node."""
        return zip(self.trees.tolist(), self.nodes.tolist(), strict=True)

    def only(self, wanted: Bools) -> "Layer":
        if wanted.all():
            return self
        kept = wanted.repeat(self.sizes)
        return Layer(self.nodes[wanted], self.sizes[wanted], self.rows[kept], self.parts[kept], self.trees[wanted])

    def at(self, place: int) -> "Layer":
        """One of its nodes. Unlike `only`, it does not pass over the others' entries."""
        node, entries = slice(place, place + 1), slice(self.bounds[place], self.bounds[place + 1])
        return Layer(self.nodes[node], self.sizes[node], self.rows[entries], self.parts[entries], self.trees[node])


@dataclass(frozen=True)
class Division:
    children: Iterator[Layer]
    stranded: Bools  # entries whose category has no branch


def divide(
    x: Floats, layer: Layer, splits: Sequence[Split], children: Ints, weigh: Callable[[Ints, Bools], Floats]
) -> Division:
    """Send each node's entries down its split. `children` numbers the branches of all the splits, end to end.

    A missing value that has no branch of its own takes them all, in proportion to what `weigh` gives for them.
    It is passed the branch of each entry that has one, and which entries those are.
    """
    widths = np.array([split.branches for split in splits])
    parent, trees = owners(widths), layer.trees.repeat(widths)
    values = x[np.array([split.feature for split in splits]).repeat(layer.sizes), layer.rows]
    branch = branches_of(splits, values, layer.sizes)
    gap = np.isnan(values)
    if has_gaps := gap.any():
        gap &= np.array([split.missing is None for split in splits]).repeat(layer.sizes)
    stranded = (branch == NO_BRANCH) & ~gap

    # One slot a branch, then one for each node's missing values, then one for the stranded.
    slot = branch + (widths.cumsum() - widths).repeat(layer.sizes)
    slot[stranded] = last = len(children) + len(layer)
    if has_gaps:
        slot[gap] = len(children) + layer.owner[gap]
    order = slot.astype(np.min_scalar_type(last)).argsort(kind="stable")
    counts = np.bincount(slot, minlength=last + 1)
    starts, sizes = bounds_of(counts), counts[: len(children)]

    def own_entries(some: slice) -> Layer:
        entries = order[starts[some.start] : starts[some.stop]]
        return Layer(children[some], sizes[some], layer.rows.take(entries), layer.parts.take(entries), trees[some])

    if not has_gaps:
        return Division(map(own_entries, _batches(sizes, trees)), stranded)

    placed, shares = ~(gap | stranded), np.zeros(len(children))
    weights = weigh(slot[placed], placed)
    np.divide(weights, np.bincount(parent, weights)[parent], out=shares, where=weights > 0)
    # A child takes two slots: its own whole, and its share of its parent's missing values.
    slots = np.stack([np.arange(len(children)), len(children) + parent], axis=1)
    factors = np.stack([np.ones(len(children)), shares], axis=1)
    lengths = counts[slots] * (factors > 0)

    def own_and_shared_entries(some: slice) -> Layer:
        entries = order[ranges(starts[slots[some]].ravel(), lengths[some].ravel())]
        parts = layer.parts[entries] * factors[some].ravel().repeat(lengths[some].ravel())
        return Layer(children[some], lengths[some].sum(axis=1), layer.rows[entries], parts, trees[some])

    return Division(map(own_and_shared_entries, _batches(lengths.sum(axis=1), trees)), stranded)


def _batches(sizes: Ints, trees: Ints) -> Iterator[slice]:
    """Of nodes. A tree is cut only where it would be on its own, since its random draws follow the order of growth."""
    if sizes.sum() <= LAYER_ENTRIES:
        yield slice(0, len(sizes))
        return
    bounds = bounds_of(np.unique(trees, return_counts=True)[1]).tolist()
    for together in batches(np.add.reduceat(sizes, bounds[:-1]), LAYER_ENTRIES):
        first, last = bounds[together.start], bounds[together.stop]
        for some in batches(sizes[first:last], LAYER_ENTRIES):
            yield slice(first + some.start, first + some.stop)


def splits_of(nodes: Sequence[Node]) -> tuple[list[Split], Ints]:
    """Their splits, and their children."""
    return [node.split for node in nodes if node.split], np.array([c for node in nodes for c in node.children])


def follow(nodes: Sequence[Node], x: Floats, layer: Layer) -> Division:
    """Divide a layer as the grown tree does: missing values follow the shares of the training rows."""
    splits, children = splits_of([nodes[index] for index in layer.nodes.tolist()])
    return divide(x, layer, splits, children, lambda *_: np.array([nodes[c].weight for c in children.tolist()]))


def shares_of_missing(tree: Tree, index: int) -> list[float]:
    """Give the share of a row that takes each branch of a node, if the row lacks the value that is asked for."""
    node, shares = tree.nodes[index], dict[int, float]()
    x, start = np.full((len(tree.schema.features), 1), np.nan), Layer.single(index, np.array([0]), np.ones(1))
    for layer in follow(tree.nodes, x, start).children:
        shares |= dict(zip(layer.nodes[layer.owner].tolist(), layer.parts.tolist(), strict=True))
    return [shares.get(child, 0.0) for child in node.children]


def descend(tree: Tree, x: Floats, start: Layer | None = None) -> Iterator[tuple[Layer, Bools]]:
    """Every layer that the rows pass, with the entries that go no further."""
    pending = [iter([start or Layer.root(x.shape[1])])]
    while pending:
        layer = next(pending[-1], None)
        if layer is None:
            pending.pop()
            continue
        inner = np.array([tree.nodes[index].split is not None for index in layer.nodes.tolist()]) & (layer.sizes > 0)
        ends = ~inner.repeat(layer.sizes)
        if inner.any():
            division = follow(tree.nodes, x, layer.only(inner))
            ends[~ends] = division.stranded
            pending.append(division.children)
        yield layer, ends


def rows_at(tree: Tree, x: Floats, index: int, start: Layer | None = None) -> Layer:
    """The rows that reach one node."""
    layer = start or Layer.root(x.shape[1])
    for step in tree.path_to(index)[1:]:
        layer = next(some for some in follow(tree.nodes, x, layer).children if step in some.nodes)
        layer = layer.only(layer.nodes == step)
    return layer
