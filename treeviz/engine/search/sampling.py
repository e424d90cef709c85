"""This module draws the random subset of features that a forest considers at each node."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from treeviz.arrays import Bools
from treeviz.engine.routing import Frontier
from treeviz.engine.search.best_splits import Scores, search_for_winners
from treeviz.engine.training import Training


@dataclass(frozen=True)
class Sampler:
    """A `Sampler` lets only `count` random features compete at each node."""

    count: int
    randoms: Sequence[np.random.Generator]  # one for each tree, so that its draws do not depend on the others

    def search(self, training: Training, frontier: Frontier) -> tuple[Scores, Bools]:
        """Score the drawn features, and return the scores with a mask, of nodes by features, of those drawn."""
        features, of_trees = len(training.table.x), enumerate(np.bincount(frontier.trees).tolist())
        draws = [self.randoms[tree].random((nodes, features)) for tree, nodes in of_trees if nodes]
        turns = np.concatenate(draws).argsort(axis=1)
        drawn = turns < self.count
        scores = search_for_winners(training, frontier, drawn)
        # Where none of them can split the rows, the next one that can is drawn too.
        is_stuck = ~np.isfinite(scores.usable_gain).any(axis=1, keepdims=True)
        if is_stuck.any():
            scores.fill(is_stuck & ~drawn)
            able = np.where(np.isfinite(scores.usable_gain), turns, turns.shape[1])
            drawn |= is_stuck & (turns <= able.min(axis=1, keepdims=True))
        return scores, drawn
