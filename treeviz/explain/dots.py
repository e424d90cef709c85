"""The rows that are drawn as dots, and their ways through a tree."""

from dataclasses import dataclass, replace

import numpy as np

from treeviz.arrays import Floats, Ints, owners_at
from treeviz.data.table import Table
from treeviz.engine.prediction import Visits
from treeviz.engine.routing import Frontier
from treeviz.engine.training import Training
from treeviz.engine.tree import Tree

MAX_DOTS = 1_000
SHARE_OF_OTHERS = 0.3  # of the dots, that is kept for rows which do not reach the node


@dataclass(frozen=True, eq=False)
class Dots:
    table: Table
    parts: Floats  # how much of each reaches the node
    paths: list[tuple[int, ...]]  # the nodes that each passes
    predictions: Floats

    @property
    def inside(self) -> int:
        return int(self.table.copies[self.parts > 0].sum())


def _some(lines: Ints, copies: Ints, most: int) -> Ints:
    """The line of each of their rows, or of a sample of them."""
    total = int(copies[lines].sum())
    rows = np.arange(total) if total <= most else np.random.default_rng(0).choice(total, most, replace=False)
    return lines[owners_at(copies[lines], rows)]


def dots(
    training: Training,
    tree: Tree,
    frontier: Frontier,
    most: int = MAX_DOTS,
    with_others: bool = True,
    by_line: bool = False,
) -> Dots:
    """All the training rows or, of too many, a sample in which even a small node is seen.

    A counted line is a dot for each of its rows, unless they are wanted `by_line`.
    """
    parts = np.zeros(len(training.table))
    parts[frontier.rows] = frontier.parts
    everyone, copies = training.root.rows, np.ones(len(parts), np.int64) if by_line else training.table.copies
    others = everyone[(parts[everyone] == 0) & with_others]
    own = _some(frontier.rows, copies, most - min(int(copies[others].sum()), int(most * SHARE_OF_OTHERS)))
    rows = np.sort(np.concatenate([own, _some(others, copies, most - len(own))]))
    table = training.table.take(rows) if by_line else replace(training.table.take(rows), counts=None)
    visits = Visits.of(tree, table.x)
    paths: list[list[int]] = [[] for _ in rows]
    for row, node in zip(visits.rows.tolist(), visits.nodes.tolist(), strict=True):
        paths[row].append(node)
    return Dots(table, parts[rows], [tuple(path) for path in paths], visits.predict(np.zeros(len(tree), dtype=bool)))
