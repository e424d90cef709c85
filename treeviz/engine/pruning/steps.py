"""This module records a pruning as the full tree and a list of steps, so that it can be replayed to any point."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Generic, TypeVar

from treeviz.engine.tree import Node, Tree


@dataclass(frozen=True)
class PruningStep:
    """This records the decision about one node. Each pruning method adds the figures that it decided by."""

    node: int
    changes: Mapping[int, Node]  # empty when the decision is to keep the split


AnyStep = TypeVar("AnyStep", bound=PruningStep, covariant=True)


@dataclass(frozen=True)
class Pruning(Generic[AnyStep]):
    full: Tree
    steps: Sequence[AnyStep]

    def after(self, count: int) -> Tree:
        """Return the tree after some steps, with the node indices of the full tree."""
        return self.full.changed({index: node for step in self.steps[:count] for index, node in step.changes.items()})

    def result(self, count: int | None = None) -> Tree:
        """Return the renumbered tree after some steps, or by default after all of them."""
        return self.after(len(self.steps) if count is None else count).compacted()
