"""The one router: growing, predicting and explaining all send rows down a split with `divide`."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from treeviz.arrays import Bools, Floats, Ints, Segments, batches, bounds_of, owners, ranges
from treeviz.engine.splits import NO_BRANCH, Split
from treeviz.engine.tree import Node, Tree

# Rows with missing values multiply on their way down, so children come in batches of at most this many entries.
LAYER_ENTRIES = 2_000_000


@dataclass(frozen=True, eq=False)
class Layer(Segments):
    """The rows at several nodes, node after node. An entry is one row at one node."""

    nodes: Ints
    sizes: Ints
    rows: Ints
    parts: Floats  # how much of its row each entry is

    @classmethod
    def root(cls, count: int) -> "Layer":
        return cls.single(0, np.arange(count), np.ones(count))

    @classmethod
    def single(cls, node: int, rows: Ints, parts: Floats) -> "Layer":
        return cls(np.array([node]), np.array([len(rows)]), rows, parts)

    def only(self, wanted: Bools) -> "Layer":
        if wanted.all():
            return self
        kept = wanted.repeat(self.sizes)
        return Layer(self.nodes[wanted], self.sizes[wanted], self.rows[kept], self.parts[kept])

    def at(self, place: int) -> "Layer":
        """One of its nodes. Unlike `only`, it does not pass over the others' entries."""
        entries = slice(self.bounds[place], self.bounds[place + 1])
        return Layer.single(self.nodes.item(place), self.rows[entries], self.parts[entries])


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
    parent = owners(widths)
    values = x[np.array([split.feature for split in splits]).repeat(layer.sizes), layer.rows]
    spans = pairwise(layer.bounds.tolist())
    branch = np.concatenate([split.branch_of(values[a:b]) for split, (a, b) in zip(splits, spans, strict=True)])
    gap = np.isnan(values)
    if gap.any():
        gap &= np.array([split.missing is None for split in splits]).repeat(layer.sizes)
    stranded = (branch == NO_BRANCH) & ~gap
    placed = ~(gap | stranded)

    # One slot a branch, then one for each node's missing values, then one for the stranded.
    slot = branch + bounds_of(widths)[:-1].repeat(layer.sizes)
    slot[gap] = len(children) + layer.owner[gap]
    slot[stranded] = last = len(children) + len(layer)
    order = slot.astype(np.min_scalar_type(last)).argsort(kind="stable")
    counts = np.bincount(slot, minlength=last + 1)

    shares = np.zeros(len(children))
    if gap.any():
        weights = weigh(slot[placed], placed)
        np.divide(weights, np.bincount(parent, weights)[parent], out=shares, where=weights > 0)
    sources = np.stack([np.arange(len(children)), len(children) + parent], axis=1)
    factors = np.stack([np.ones(len(children)), shares], axis=1)
    starts, lengths = bounds_of(counts)[sources], counts[sources] * (factors > 0)
    sizes = lengths.sum(axis=1)

    def gather(some: slice) -> Layer:
        entries = order[ranges(starts[some].ravel(), lengths[some].ravel())]
        parts = layer.parts[entries] * factors[some].ravel().repeat(lengths[some].ravel())
        return Layer(children[some], sizes[some], layer.rows[entries], parts)

    return Division(map(gather, batches(sizes, LAYER_ENTRIES)), stranded)


def splits_of(nodes: Sequence[Node], layer: Layer) -> tuple[list[Split], Ints]:
    """The splits that a layer's nodes have, and their children."""
    members = [nodes[index] for index in layer.nodes.tolist()]
    return [node.split for node in members if node.split], np.array([c for node in members for c in node.children])


def follow(nodes: Sequence[Node], x: Floats, layer: Layer) -> Division:
    """Divide a layer as the grown tree does: missing values follow the shares of the training rows."""
    splits, children = splits_of(nodes, layer)
    return divide(x, layer, splits, children, lambda *_: np.array([nodes[c].weight for c in children.tolist()]))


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
