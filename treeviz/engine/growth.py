"""The one grower. It splits all the open nodes of a level at once, and keeps a stack in place of recursion."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import TypeVar

import numpy as np

from treeviz.arrays import Bools
from treeviz.engine.routing import Layer, splits_of
from treeviz.engine.search import Scores, choose, search
from treeviz.engine.splits import Split
from treeviz.engine.training import Training
from treeviz.engine.tree import Node, Reason, Tree
from treeviz.errors import TreevizError
from treeviz.messages import msg

Item = TypeVar("Item")
Progress = Callable[[float], None]  # is told the share of the work that is done, and may raise to stop it

_PLACEHOLDER = Node(0, 0.0, (), 0.0, Reason.OPEN)
_STOPS = (Reason.EMPTY, Reason.PURE, Reason.LIGHT, Reason.DEPTH, Reason.FEW_ROWS, Reason.OPEN)


def silent(_: float) -> None:
    """Progress that nobody watches."""


def part_of(progress: Progress, step: int, steps: int) -> Progress:
    return lambda done: progress((step + done) / steps)


def watched(items: Sequence[Item], progress: Progress) -> Iterator[Item]:
    return watched_as_made(items, len(items), progress)


def watched_as_made(items: Iterable[Item], count: int, progress: Progress) -> Iterator[Item]:
    for done, item in enumerate(items, 1):
        yield item
        progress(done / count)


@dataclass(frozen=True)
class Sampler:
    """Lets a few random features compete at each node."""

    count: int
    random: np.random.Generator

    def search(self, training: Training, layer: Layer) -> tuple[Scores, Bools]:
        turns = self.random.random((len(layer), len(training.table.x))).argsort(axis=1)
        drawn = turns < self.count
        scores = search(training, layer, drawn)
        # Where none of them can split the rows, the next one that can is drawn too.
        is_stuck = ~np.isfinite(scores.gain).any(axis=1, keepdims=True)
        if is_stuck.any():
            scores.fill(is_stuck & ~drawn)
            able = np.where(np.isfinite(scores.gain), turns, turns.shape[1])
            drawn |= is_stuck & (turns <= able.min(axis=1, keepdims=True))
        return scores, drawn


class Grower:
    """Works on a list of nodes: a new root, or a copy of a tree's."""

    def __init__(self, training: Training, tree: Tree | None = None, sampler: Sampler | None = None) -> None:
        self.training, self.sampler = training, sampler
        self.nodes = list(tree.nodes) if tree else [_PLACEHOLDER]
        self._tie_choices = {} if tree else dict(training.recipe.tie_choices)
        self._cuts = {} if tree else dict(training.recipe.cuts)
        self._branches_to: dict[int, tuple[int, ...]] = {0: ()} if self._tie_choices or self._cuts else {}

    @property
    def tree(self) -> Tree:
        return Tree(
            self.training.table.schema, self.training.recipe, tuple(self.nodes), self.training.has_fractional_weights
        )

    def grow(self, layer: Layer, depth: int, progress: Progress = silent) -> None:
        """Grow from the nodes of a layer until every branch has stopped."""
        whole, settled = layer.parts.sum(), 0.0
        pending: list[tuple[int, Iterator[Layer]]] = [(depth, iter([layer]))]
        while pending:
            depth, layers = pending[-1]
            arrived = next(layers, None)
            if arrived is None:
                pending.pop()
                continue
            splitting = arrived.only(self.count(arrived, depth))
            if len(splitting):
                splitting = splitting.only(self.take_best_splits(splitting))
            if len(splitting):
                pending.append((depth + 1, self.children(splitting)))
            settled += arrived.parts.sum() - splitting.parts.sum()
            progress(min(1.0, max(settled / whole, depth / ((self.training.recipe.max_depth or np.inf) + 1))))

    def count(self, layer: Layer, depth: int) -> Bools:
        """Make each node of a layer a leaf that describes its rows, and say which of them may be split."""
        recipe, summary, sizes = self.training.recipe, self.training.summary(layer), self.training.sizes(layer)
        is_pure = summary.is_pure(recipe.rules.slack)
        is_small = recipe.rules.is_too_small(recipe, sizes, summary.weights)
        is_deep = np.full(len(layer), recipe.max_depth is not None and depth >= recipe.max_depth)
        is_light = self.training.is_under_one_row(layer)
        stops = np.array([sizes == 0, is_pure, is_light, is_deep, is_small, np.ones(len(layer), bool)]).argmax(0)
        columns = (layer.nodes, sizes, summary.weights, summary.answers, summary.spreads, stops)
        for index, rows, weight, answer, spread, stop in zip(*(column.tolist() for column in columns), strict=True):
            answer = tuple(answer) if rows else self.nodes[index].answer
            self.nodes[index] = Node(rows, weight, answer, spread, _STOPS[stop])
        return stops == _STOPS.index(Reason.OPEN)

    def attach(
        self, index: int, split: Split, reason: Reason, ties: Sequence[int] = (), sampled: Sequence[int] = ()
    ) -> None:
        """Give a node its split. The children answer as it does until rows reach them."""
        node, first = self.nodes[index], len(self.nodes)
        children = tuple(range(first, first + split.branches))
        self.nodes[index] = Node(*node[:4], reason, split, children, tuple(ties), tuple(sampled))
        self.nodes += [Node(0, 0.0, node.answer, 0.0, Reason.EMPTY)] * split.branches
        if self._branches_to:
            self._branches_to |= {child: (*self._branches_to[index], k) for k, child in enumerate(children)}

    def children(self, layer: Layer) -> Iterator[Layer]:
        return self.training.divide(layer, *splits_of(self.nodes, layer)).children

    def take_best_splits(self, layer: Layer) -> Bools:
        """Give each node of a layer the split that wins its search, and say which of them got one."""
        recipe = self.training.recipe
        scores, drawn = (
            self.sampler.search(self.training, layer) if self.sampler else (search(self.training, layer), None)
        )
        choice = choose(scores, True if drawn is None else drawn)
        is_tied, can_split = (choice.leading.sum(axis=1) > 1).tolist(), choice.valid.sum(axis=1).tolist()
        taken = np.zeros(len(layer), dtype=bool)
        for place, (index, feature) in enumerate(zip(layer.nodes.tolist(), choice.winners.tolist(), strict=True)):
            reason, own = Reason.SEARCH, self._own_split(layer, place)
            if own:
                feature, reason = own.feature, Reason.USER
            elif index == 0 and recipe.root is not None:
                feature, reason = self._wanted_root(recipe.root, scores), Reason.USER
            elif self._tie_choices:
                wanted = self._tie_choices.get(self._branches_to[index], feature)
                if wanted != feature and wanted in choice.leading[place].nonzero()[0]:
                    feature, reason = wanted, Reason.USER
            if feature < 0:
                stop = Reason.LOW_GAIN if can_split[place] else Reason.NO_SPLIT
                self.nodes[index] = self.nodes[index]._replace(reason=stop)
                continue
            split = own or scores.split(place, feature)
            if limit := self._limit_passed(split):
                self.nodes[index] = self.nodes[index]._replace(reason=limit)
                continue
            leading = choice.leading[place].nonzero()[0].tolist() if is_tied[place] and not own else []
            ties = [other for other in leading if other != feature] if feature in leading else []
            self.attach(index, split, reason, ties, () if drawn is None else drawn[place].nonzero()[0].tolist())
            taken[place] = True
        return taken

    def _own_split(self, layer: Layer, place: int) -> Split | None:
        cut = self._cuts.get(self._branches_to[layer.nodes.item(place)]) if self._cuts else None
        return cut.among(self.training, layer.at(place).rows) if cut else None

    def _limit_passed(self, split: Split) -> Reason | None:
        """A limit on the leaves bounds the work by itself."""
        recipe = self.training.recipe
        if recipe.max_leaf_nodes is not None:
            return Reason.LEAF_LIMIT if split.branches > recipe.max_leaf_nodes else None
        is_over = recipe.max_nodes is not None and len(self.nodes) + split.branches > recipe.max_nodes
        return Reason.NODE_LIMIT if is_over else None

    def _wanted_root(self, name: str, scores: Scores) -> int:
        feature = self.training.table.schema.names.index(name)
        if not np.isfinite(scores.gain[0, feature]):
            raise TreevizError(
                msg("{feature} cannot split these rows within the limits. Choose another root split.", feature=name)
            )
        return feature
