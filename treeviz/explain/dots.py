"""This module picks the rows that are drawn as dots, and traces their paths through a tree."""

from dataclasses import dataclass, replace

import numpy as np

from treeviz.arrays import Floats, Ints, owners_at
from treeviz.data.table import Table
from treeviz.engine.prediction import Visits
from treeviz.engine.routing import Frontier
from treeviz.engine.training import Training
from treeviz.engine.tree import Tree

MAX_DOTS = 1_000
SHARE_OF_OTHERS = 0.3  # the share of the dots that is kept for rows which do not reach the node


@dataclass(frozen=True, eq=False)
class Dots:
    table: Table
    parts: Floats  # how much of each row reaches the node
    paths: list[tuple[int, ...]]  # the nodes that each row passes
    predictions: Floats

    @property
    def inside(self) -> int:
        return int(self.table.copies[self.parts > 0].sum())


def _some(lines: Ints, copies: Ints, limit: int) -> Ints:
    """Return the line of each row that some lines stand for or, of more than `limit` rows, of a sample."""
    total = int(copies[lines].sum())
    rows = np.arange(total) if total <= limit else np.random.default_rng(0).choice(total, limit, replace=False)
    return lines[owners_at(copies[lines], rows)]


def dots(
    training: Training,
    tree: Tree,
    frontier: Frontier,
    limit: int = MAX_DOTS,
    with_others: bool = True,
    by_line: bool = False,
) -> Dots:
    """Return all the training rows or, if they are too many, a sample in which even a small node can be seen.

    A line with a count gives a dot for each of its rows, unless the dots are wanted `by_line`.
    """
    parts = np.zeros(len(training.table))
    parts[frontier.rows] = frontier.parts
    everyone, copies = training.root.rows, np.ones(len(parts), np.int64) if by_line else training.table.copies
    others = everyone[(parts[everyone] == 0) & with_others]
    own = _some(frontier.rows, copies, limit - min(int(copies[others].sum()), int(limit * SHARE_OF_OTHERS)))
    rows = np.sort(np.concatenate([own, _some(others, copies, limit - len(own))]))
    table = training.table.take(rows) if by_line else replace(training.table.take(rows), counts=None)
    visits = Visits.of(tree, table.x)
    paths: list[list[int]] = [[] for _ in rows]
    for row, node in zip(visits.rows.tolist(), visits.nodes.tolist(), strict=True):
        paths[row].append(node)
    return Dots(table, parts[rows], [tuple(path) for path in paths], visits.predict(np.zeros(len(tree), dtype=bool)))
