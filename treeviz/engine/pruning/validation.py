"""This module prunes on validation rows: a split stays or goes by what it does to their score."""

from collections.abc import Container
from dataclasses import dataclass

import numpy as np

from treeviz.arrays import Floats, Ints, bounds_of, ranges
from treeviz.data.table import Table
from treeviz.engine.prediction import Visits
from treeviz.engine.pruning.steps import Pruning, PruningStep
from treeviz.engine.tree import Reason, Tree
from treeviz.numerics import TOLERANCE


@dataclass(frozen=True)
class Trial(PruningStep):
    """This step compares the errors of all the validation rows: the number wrong or, for regression, the sum of
    squares.
    """

    errors_as_leaf: float
    errors_as_split: float
    rows: int  # how many validation rows reach the node


class _ValidationAnswers:
    """This keeps the answers for the validation rows up to date as nodes open (use their split) and close."""

    def __init__(self, tree: Tree, table: Table) -> None:
        self.tree, self.table, self.visits = tree, table, Visits.of(tree, table.x)
        self.order = self.visits.nodes.argsort(kind="stable")
        self.sizes = np.bincount(self.visits.nodes, minlength=len(tree))
        self.starts = bounds_of(self.sizes)
        self.scale = tree.nodes[0].spread or 1.0
        self.is_open = np.zeros(len(tree), dtype=bool)
        self.blend = np.tile(tree.answers[0], (len(table), 1))
        self.total = self.errors(np.arange(len(table)), self.blend)

    def errors(self, rows: Ints, blend: Floats) -> float:
        target = self.tree.schema.target
        return target.errors(self.table.outcomes.at(rows), target.decide(blend), self.scale)

    def at(self, nodes: list[int]) -> Ints:
        return self.order[ranges(self.starts[nodes], self.sizes[nodes])]

    def toggled(self, index: int) -> tuple[Ints, Floats, float]:
        """Return the node's rows, their answers and the total errors if the node were opened, or closed."""
        visits, tree = self.visits, self.tree
        rows = np.sort(visits.rows[self.at([index])])
        shown = list(tree.nodes[index].children)
        for member in shown:
            shown.extend(tree.nodes[member].children if self.is_open[member] else ())
        seen = self.at(shown)
        seen = seen[visits.ends[seen] | ~self.is_open[visits.nodes[seen]]]
        shift = (tree.answers[visits.nodes[seen]] - tree.answers[index]) * visits.parts[seen, None]
        blend = self.blend[rows]
        np.add.at(blend, rows.searchsorted(visits.rows[seen]), -shift if self.is_open[index] else shift)
        return rows, blend, self.total + self.errors(rows, blend) - self.errors(rows, self.blend[rows])

    def toggle(self, index: int, always: bool = False) -> Trial:
        """Open a closed node, or close an open one, if that lowers the errors."""
        rows, blend, errors = self.toggled(index)
        as_leaf, as_split = (errors, self.total) if self.is_open[index] else (self.total, errors)
        if always or errors < self.total * (1 - TOLERANCE):
            self.blend[rows], self.total = blend, errors
            self.is_open[index] ^= True
        changes = {} if self.is_open[index] else {index: self.tree.nodes[index].as_leaf(Reason.PRUNED)}
        unit = self.scale * self.scale
        return Trial(index, changes, as_leaf * unit, as_split * unit, int(self.table.copies[rows].sum()))


def before_splitting(tree: Tree, validation: Table, spared: Container[int] = ()) -> Pruning[Trial]:
    """From the root down, make a split only if it helps at once."""
    answers = _ValidationAnswers(tree, validation)
    is_open, parents = answers.is_open, tree.parents
    reached = (index for index in tree.splits if index == 0 or is_open[parents[index]])
    return Pruning(tree, [answers.toggle(index, always=index in spared) for index in reached])


def after_growing(tree: Tree, validation: Table, spared: Container[int] = ()) -> Pruning[Trial]:
    """From the leaves up, prune a subtree only if that helps."""
    answers = _ValidationAnswers(tree, validation)
    for index in tree.splits:
        answers.toggle(index, always=True)
    return Pruning(tree, [answers.toggle(index) for index in reversed(tree.splits) if index not in spared])


METHODS = {"validation_pre": before_splitting, "validation_post": after_growing}
