"""This module grows every tree. It splits all the open nodes of a level at once, with a stack and no recursion."""

from collections.abc import Callable, Iterator
from itertools import pairwise, repeat

import numpy as np

from treeviz.arrays import Bools, Floats
from treeviz.engine.progress import Progress, silent
from treeviz.engine.resolving import resolve
from treeviz.engine.routing import Batch, Division, Frontier, splits_of
from treeviz.engine.search.best_splits import Scores, Selection, choose, search_for_winners
from treeviz.engine.search.mimicking import find_surrogates
from treeviz.engine.search.sampling import Sampler
from treeviz.engine.splits import Split
from treeviz.engine.training import Training
from treeviz.engine.tree import Node, Reason, Tree
from treeviz.errors import TreevizError
from treeviz.messages import msg

Features = tuple[int, ...]

_PLACEHOLDER = Node(0, 0.0, (), 0.0, Reason.OPEN)


def _marked_columns(marks: Bools) -> Iterator[Features]:
    """Yield the marked columns of each row of a matrix. One `nonzero` serves all the rows."""
    columns = tuple(marks.nonzero()[1].tolist())
    return (columns[start:stop] for start, stop in pairwise([0, *marks.sum(axis=1).cumsum().tolist()]))


def _why_none_wins(choice: Selection, place: int) -> Reason:
    if not choice.valid[place].any():
        return Reason.NO_SPLIT
    return Reason.LOW_GAIN if choice.is_significant[place].any() else Reason.CHANCE


class Grower:
    """A `Grower` adds nodes to a copy of a given tree, or to a new tree for each set of the training's weights."""

    def __init__(
        self,
        training: Training,
        tree: Tree | None = None,
        sampler: Sampler | None = None,
        is_hopeless: Callable[[Node, Node], bool] | None = None,
    ) -> None:
        """`is_hopeless` takes the root and a node, and tells whether pruning is sure to cut that node's split."""
        self.training, self.sampler, self._is_hopeless = training, sampler, is_hopeless
        self._nodes = [list(tree.nodes)] if tree else [[_PLACEHOLDER] for _ in range(training.tree_count)]
        # A tree that divides its rows, as one saved by an earlier release may, goes on doing so.
        self._finds_surrogates = tree.has_surrogates if tree and tree.splits else training.recipe.rules.has_surrogates
        self._tie_choices = {} if tree else dict(training.recipe.tie_choices)
        self._manual_splits = {} if tree else dict(training.recipe.manual_splits)
        guided = range(len(self._nodes) if self._tie_choices or self._manual_splits else 0)
        self._branches_to: dict[tuple[int, int], tuple[int, ...]] = {(tree, 0): () for tree in guided}
        # Nodes share equal tuples. The garbage collector runs by the count of new objects, so it then runs less often.
        self._class_shares: dict[tuple[float, ...], tuple[float, ...]] = {}
        self._index_tuples: dict[tuple[int, ...], tuple[int, ...]] = {}

    @property
    def trees(self) -> list[Tree]:
        schema, recipe = self.training.schema, self.training.recipe
        return [Tree(schema, recipe, tuple(nodes), self.training.has_fractional_weights) for nodes in self._nodes]

    @property
    def tree(self) -> Tree:
        """Return the first tree, which is the only one outside a forest."""
        return self.trees[0]

    @property
    def nodes(self) -> list[Node]:
        """Return the first tree's list of nodes, which changes as the tree grows."""
        return self._nodes[0]

    def grow(self, frontier: Frontier, depth: int, progress: Progress = silent) -> None:
        """Grow from the nodes of a frontier until every branch has stopped."""
        whole, settled = frontier.parts.sum(), 0.0
        pending: list[tuple[int, Batch]] = [(depth, lambda: frontier)]
        while pending:
            depth, arrived = pending[-1][0], pending.pop()[1]()
            splitting = arrived.only(self.make_leaves(arrived, depth))
            if len(splitting):
                splitting = splitting.only(self.take_best_splits(splitting))
            if len(splitting):
                pending += zip(repeat(depth + 1), reversed(self.divide(splitting).batches))
            settled += arrived.parts.sum() - splitting.parts.sum()
            progress(min(1.0, max(settled / whole, depth / ((self.training.recipe.max_depth or np.inf) + 1))))

    def make_leaves(self, frontier: Frontier, depth: int) -> Bools:
        """Make each node of a frontier a leaf that summarises its rows. Return a mask of those that may be split."""
        recipe, summary, sizes = self.training.recipe, self.training.summary(frontier), self.training.sizes(frontier)
        scored = self.training.for_search  # limits on weight count what the search weighs
        weights = summary.weights if scored is self.training else frontier.totals(scored.weights(frontier))
        stops = {  # the first that applies is the reason
            Reason.EMPTY: sizes == 0,
            Reason.PURE: summary.is_pure(recipe.rules.slack),
            Reason.LIGHT: self.training.is_under_one_row(frontier),
            Reason.DEPTH: np.full(len(frontier), recipe.max_depth is not None and depth >= recipe.max_depth),
            Reason.FEW_ROWS: recipe.rules.is_too_small(
                sizes, weights, recipe.min_samples_split, recipe.min_samples_leaf
            ),
            Reason.LOW_WEIGHT: weights < 2 * scored.min_weights[frontier.trees],
            Reason.THIN: self.training.is_spread_thin(frontier),
            Reason.OPEN: np.ones(len(frontier), dtype=bool),
        }
        first = np.array([*stops.values()]).argmax(axis=0)
        reasons = map([*stops].__getitem__, first.tolist())
        answers: Iterator[tuple[float, ...]] = zip(*summary.answers.T.tolist(), strict=True)
        if self.training.table.schema.classes:
            answers = (self._class_shares.setdefault(shares, shares) for shares in answers)
        leaves = map(Node, sizes.tolist(), summary.weights.tolist(), answers, summary.spreads.tolist(), reasons)
        for (tree, index), leaf in zip(frontier.places, leaves, strict=True):
            nodes = self._nodes[tree]
            nodes[index] = leaf if leaf.rows else leaf._replace(answer=nodes[index].answer)
        return first == len(stops) - 1

    def attach(
        self, index: int, split: Split, reason: Reason, ties: Features = (), sampled: Features = (), tree: int = 0
    ) -> None:
        """Give a node its split. Each child is a copy of the former leaf until `make_leaves` gets its rows."""
        nodes = self._nodes[tree]
        node, first = nodes[index], len(nodes)
        children = tuple(range(first, first + split.branches))
        if len(self._nodes) > 1:  # the trees of a forest repeat these tuples
            children = self._index_tuples.setdefault(children, children)
            sampled = self._index_tuples.setdefault(sampled, sampled)
        nodes[index] = Node(node.rows, node.weight, node.answer, node.spread, reason, split, children, ties, sampled)
        nodes += [node] * len(children)
        if self._branches_to:
            branches = self._branches_to[tree, index]
            self._branches_to |= {(tree, child): (*branches, k) for k, child in enumerate(children)}

    def divide(self, frontier: Frontier) -> Division:
        """Send the rows of nodes that have their splits to the children. Any surrogates are found first."""
        splits, children, surrogates = splits_of([self._nodes[tree][index] for tree, index in frontier.places])
        if self._finds_surrogates:
            surrogates = [*find_surrogates(self.training, frontier, splits)]
            for (tree, index), own in zip(frontier.places, surrogates, strict=True):
                self._nodes[tree][index] = self._nodes[tree][index]._replace(surrogates=own)
        return self.training.divide(frontier, splits, children, surrogates)

    def children(self, frontier: Frontier) -> Iterator[Frontier]:
        """Yield the frontiers of the children of nodes that have their splits."""
        return self.divide(frontier).children

    def take_best_splits(self, frontier: Frontier) -> Bools:
        """Give each node of a frontier the split that wins its search, and return a mask of those that got one."""
        if self.sampler:
            scores, drawn = self.sampler.search(self.training, frontier)
            choice, samples = choose(scores, drawn), _marked_columns(drawn)
        else:
            scores = search_for_winners(self.training, frontier)
            choice, samples = choose(scores), repeat((), len(frontier))
        is_guided = bool(self._branches_to) or self.training.recipe.root is not None
        taken = np.zeros(len(frontier), dtype=bool)
        searched = zip(frontier.places, _marked_columns(choice.leading), samples, strict=True)
        for place, ((tree, index), leading, sampled) in enumerate(searched):
            nodes = self._nodes[tree]
            if is_guided and (own := self._users_split(scores, place, leading)):
                (split, ties), reason = own, Reason.USER
            elif leading:
                split, ties, reason = scores.split(place, leading[0]), leading[1:], Reason.SEARCH
            else:
                nodes[index] = nodes[index]._replace(reason=_why_none_wins(choice, place))
                continue
            if self._is_hopeless and self._is_hopeless(nodes[0], nodes[index]):
                nodes[index] = nodes[index]._replace(reason=Reason.PRUNED)
                continue
            if limit := self._limit_passed(len(nodes), split):
                nodes[index] = nodes[index]._replace(reason=limit)
                continue
            self.attach(index, split, reason, ties, sampled, tree)
            taken[place] = True
        return taken

    def _users_split(self, scores: Scores, place: int, leading: Features) -> tuple[Split, Features] | None:
        """Return the split that the user wants in place of the search's winner, and the features that tie with it."""
        frontier, root = scores.frontier, self.training.recipe.root
        index = frontier.nodes.item(place)
        branches = self._branches_to.get((frontier.trees.item(place), index), ())
        manual = self._manual_splits.get(branches)
        if manual and (split := resolve(self.training, manual, frontier.at(place))):
            return split, ()
        if index == 0 and root is not None:
            feature = self._wanted_root(root, scores.gain[place])
        elif (feature := self._tie_choices.get(branches, -1)) not in leading[1:]:
            return None
        ties = tuple(other for other in leading if other != feature) if feature in leading else ()
        return scores.split(place, feature), ties

    def _limit_passed(self, nodes: int, split: Split) -> Reason | None:
        """Return the limit that a split would break in a tree of so many nodes, if any.

        With `max_leaf_nodes`, which bounds the work by itself, `max_nodes` does not apply.
        """
        recipe = self.training.recipe
        if recipe.max_leaf_nodes is not None:
            return Reason.LEAF_LIMIT if split.branches > recipe.max_leaf_nodes else None
        is_over = recipe.max_nodes is not None and nodes + split.branches > recipe.max_nodes
        return Reason.NODE_LIMIT if is_over else None

    def _wanted_root(self, name: str, gains: Floats) -> int:
        feature = self.training.table.schema.names.index(name)
        if not np.isfinite(gains[feature]):
            raise TreevizError(
                msg("{feature} cannot split these rows within the limits. Choose another root split.", feature=name)
            )
        return feature
