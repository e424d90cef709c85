"""This module finds the nodes at which trees differ from one another."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from typing import assert_never

import numpy as np
import pandas as pd

from treeviz.arrays import Floats, Ints
from treeviz.data.feature import Feature
from treeviz.data.table import Table
from treeviz.engine.evaluation import FoldScores
from treeviz.engine.prediction import predict
from treeviz.engine.routing import Frontier, descend, follow
from treeviz.engine.splits import (
    Condition,
    Interval,
    Membership,
    Missingness,
    Split,
    values_present,
)
from treeviz.engine.tree import Tree

Place = tuple[int, ...]  # one node in each tree, all reached by the same rows


@dataclass(frozen=True)
class Comparison:
    shared: list[Place]
    differences: list[Place]  # the first disagreement on each path
    predictions: Floats  # trees by lines
    copies: Ints  # how many rows each line stands for

    @property
    def places(self) -> list[Place]:
        """List every node that has a counterpart in each of the other trees."""
        return [*self.shared, *self.differences]

    @property
    def differs(self) -> np.ndarray:
        return ~np.isclose(self.predictions, self.predictions[0], rtol=1e-9, atol=0).all(axis=0)

    @property
    def disagreements(self) -> tuple[int, int]:
        """Return the number of rows on which the trees disagree, and the number of all rows."""
        return int(self.copies[self.differs].sum()), int(self.copies.sum())


def matching_branches(splits: Sequence[Split], table: Table, frontier: Frontier) -> list[list[int]] | None:
    """Match up the branches that take the same rows, one from each split.

    Return None unless all the splits test one feature and divide its values alike.
    """
    if len({split.feature for split in splits}) > 1:
        return None
    values = values_present(table.x[splits[0].feature, frontier.rows])
    branches = np.unique([split.branch_of(values) for split in splits], axis=1)
    is_alike = all(len(set(row)) == len(row) for row in branches.tolist()) and (branches >= 0).all()
    return branches.T.tolist() if is_alike else None


def compare(trees: Sequence[Tree], table: Table, all_rows: Table) -> Comparison:
    """Walk the trees together on the training rows in `table`, and compare their predictions on `all_rows`."""
    shared: list[Place] = []
    differences: list[Place] = []
    pending = [((0,) * len(trees), Frontier.root(len(table)))]
    for place, frontier in pending:
        nodes = [tree.nodes[index] for tree, index in zip(trees, place, strict=True)]
        splits = [node.split for node in nodes if node.split]
        if not splits:
            # For numbers, the same rows have one mean.
            is_same = not table.schema.classes or len({*map(Tree.predicted_class, trees, place)}) == 1
            (shared if is_same else differences).append(place)
            continue
        branches = matching_branches(splits, table, frontier) if len(splits) == len(nodes) else None
        if branches is None:
            differences.append(place)
            continue
        shared.append(place)
        arrivals = list(
            follow(trees[0].nodes, table.x, Frontier.single(place[0], frontier.rows, frontier.parts)).children
        )
        for column in branches:
            below = tuple(node.children[branch] for node, branch in zip(nodes, column, strict=True))
            pending += [(below, some.only(some.nodes == below[0])) for some in arrivals if below[0] in some.nodes]
    return Comparison(shared, differences, np.array([predict(tree, all_rows.x) for tree in trees]), all_rows.copies)


def rows_passing(frontier: Frontier, table: Table, tree: Tree) -> dict[int, float]:
    """Count how many of a node's rows pass each node of another tree."""
    start = Frontier.single(0, frontier.rows, frontier.parts)
    frontiers = (some for some, _ in descend(tree, table.x, start))
    passed = ((some.nodes.tolist(), some.totals(some.parts * table.copies[some.rows]).tolist()) for some in frontiers)
    return {node: count for nodes, counts in passed for node, count in zip(nodes, counts, strict=True) if count}


def clear_winner(scores: Sequence[FoldScores]) -> int | None:
    """Return the position of the scores that beat all the others by more than the noise, if any do."""
    beats_all = (all(one.beats(other) for other in scores if other is not one) for one in scores)
    return next((index for index, holds in enumerate(beats_all) if holds), None)


def _condition_key(feature: Feature, condition: Condition) -> Hashable:
    """Identify a condition by names and values, since two tables may number their features and categories apart."""
    match condition:
        case Interval():
            return feature.name, *(end.value if end else None for end in (condition.above, condition.up_to))
        case Membership():
            return feature.name, frozenset(feature.categories[code] for code in condition.codes), condition.is_excluded
        case Missingness():
            return feature.name, condition.or_missing
        case _:
            assert_never(condition)


def _branch_keys(tree: Tree, index: int) -> list[Hashable]:
    split = tree.nodes[index].split
    if split is None:
        return []
    return [_condition_key(tree.schema.features[split.feature], split.condition(k)) for k in range(split.branches)]


def changes(before: Tree, after: Tree) -> list[Place]:
    """Find the first difference on each path between two trees, which may come from two versions of a table."""
    differences: list[Place] = []
    pending = [(0, 0)]
    for old, new in pending:
        was, now = _branch_keys(before, old), _branch_keys(after, new)
        if set(was) != set(now) or (not was and not _same_label(before.prediction(old), after.prediction(new))):
            differences.append((old, new))
            continue
        children = dict(zip(now, after.nodes[new].children, strict=True))
        pending += [(child, children[key]) for key, child in zip(was, before.nodes[old].children, strict=True)]
    return differences


def _same_label(one: object, other: object) -> bool:
    return (
        bool(np.isclose(one, other, 1e-9, 0)) if isinstance(one, float) and isinstance(other, float) else one == other
    )


def root_shares(trees: Sequence[Tree]) -> pd.Series:
    """Return the share of the trees whose root splits on each feature, by feature position, the commonest first."""
    roots = [split.feature for tree in trees if (split := tree.nodes[0].split)]
    return pd.Series(roots, dtype=int).value_counts() / len(trees)
