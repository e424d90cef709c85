"""The rows that are drawn as dots, and their ways through a tree."""

from dataclasses import dataclass

import numpy as np

from treeviz.arrays import Floats, Ints
from treeviz.data.table import Table
from treeviz.engine.prediction import Visits
from treeviz.engine.routing import Layer
from treeviz.engine.training import Training
from treeviz.engine.tree import Tree

MOST_DOTS = 1_000
SHARE_OF_OTHERS = 0.3  # of the dots, that is kept for rows which do not reach the node


@dataclass(frozen=True, eq=False)
class Dots:
    table: Table
    parts: Floats  # how much of each reaches the node
    paths: list[tuple[int, ...]]  # the nodes that each passes
    predictions: Floats

    @property
    def inside(self) -> int:
        return int(np.count_nonzero(self.parts))


def _some(rows: Ints, most: int) -> Ints:
    return rows if len(rows) <= most else np.random.default_rng(0).choice(rows, most, replace=False)


def dots(training: Training, tree: Tree, layer: Layer, most: int = MOST_DOTS, with_others: bool = True) -> Dots:
    """All the training rows or, of too many, a sample in which even a small node is seen."""
    parts = np.zeros(len(training.table))
    parts[layer.rows] = layer.parts
    everyone = training.root.rows
    others = everyone[(parts[everyone] == 0) & with_others]
    own = _some(layer.rows, most - min(len(others), int(most * SHARE_OF_OTHERS)))
    rows = np.sort(np.concatenate([own, _some(others, most - len(own))]))
    table = training.table.take(rows)
    visits = Visits.of(tree, table.x)
    paths: list[list[int]] = [[] for _ in rows]
    for row, node in zip(visits.rows.tolist(), visits.nodes.tolist(), strict=True):
        paths[row].append(node)
    return Dots(table, parts[rows], [tuple(path) for path in paths], visits.predict(np.zeros(len(tree), dtype=bool)))
