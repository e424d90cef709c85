"""These records say what each feature contributes to one row's prediction, and to those of many rows."""

from collections.abc import Collection
from dataclasses import dataclass
from itertools import combinations
from math import comb
from typing import NamedTuple

import numpy as np

from treeviz.arrays import Floats
from treeviz.data.table import Table
from treeviz.engine.contributions import Explainer, Member, SplitPart
from treeviz.engine.ensembles.ensemble import Combination, Ensemble
from treeviz.engine.progress import Progress
from treeviz.engine.routing import parts_taken
from treeviz.lazy import cached_property
from treeviz.numerics import TOLERANCE

MAX_WORKED_FEATURES = 4  # A tree that asks about more has too many sets of features to write out.


def default_class(model: Ensemble, answer: Floats) -> int | None:
    """Return the class to explain if none is chosen: of two the yes or the larger, and of more the predicted one."""
    schema = model.schema
    if len(schema.classes) == 2:
        return schema.plus_class
    return int(schema.target.decide(answer).item()) if schema.classes else None


class Coalition(NamedTuple):
    """A `Coalition` is one term of Shapley's sum: some known features, and their worth without and with one more."""

    known: tuple[int, ...]
    without: float
    with_feature: float
    one_in: int  # The term's weight is 1 over this.


@dataclass(frozen=True, eq=False)
class WorkedShapley:
    """This works out a feature's Shapley value in one small tree, by the definition."""

    member: Member
    row: Floats
    feature: int

    def ends(self, known: Collection[int], index: int = 0) -> dict[int, float]:
        """Return how much of the row ends at each node, if only some of its features are known."""
        nodes = self.member.tree.nodes
        split, children = nodes[index].split, nodes[index].children
        if split is None:
            return {index: 1.0}
        if split.feature in known:
            parts = parts_taken(self.member.tree, index, self.row[:, None])[:, 0].tolist()
        else:
            parts = [nodes[child].weight / sum(nodes[each].weight for each in children) for child in children]
        if not (shares := {child: part for child, part in zip(children, parts, strict=True) if part}):
            return {index: 1.0}
        return {end: share * part for child, share in shares.items() for end, part in self.ends(known, child).items()}

    def worth(self, known: Collection[int]) -> float:
        return sum(part * self.member.scores.item(end) for end, part in self.ends(known).items())

    @cached_property
    def coalitions(self) -> list[Coalition]:
        others = sorted(self.member.tree.features_used - {self.feature})
        return [
            Coalition(
                known,
                self.worth(known),
                self.worth((*known, self.feature)),
                (len(others) + 1) * comb(len(others), size),
            )
            for size in range(len(others) + 1)
            for known in combinations(others, size)
        ]

    @property
    def value(self) -> float:
        return sum((each.with_feature - each.without) / each.one_in for each in self.coalitions)


@dataclass(frozen=True, eq=False)
class RowContributions:
    explainer: Explainer
    row: Floats
    answer: Floats  # the model's class shares, or its number
    amounts: Floats  # one for each feature

    @classmethod
    def of(cls, explainer: Explainer, row: Floats, answer: Floats) -> "RowContributions":
        amounts = explainer.of_rows(row[:, None])[0]
        amounts[np.abs(amounts) <= TOLERANCE * np.abs(amounts).max()] = 0
        return cls(explainer, row, answer, amounts)

    @property
    def model(self) -> Ensemble:
        return self.explainer.model

    @property
    def score(self) -> float:
        return self.explainer.base + float(self.amounts.sum())

    @cached_property
    def ranked(self) -> list[int]:
        """List the features that the model asks about, the largest contribution first."""
        return sorted(self.model.features_used, key=lambda feature: (-abs(self.amounts[feature]), feature))

    def by_tree(self, feature: int) -> list[list[SplitPart]]:
        """Return the parts of a feature's contribution, in a list for each tree. The largest come first."""
        trees: dict[int, list[SplitPart]] = {}
        for part in sorted(self.explainer.of_splits(self.row, feature), key=lambda part: -abs(part.amount)):
            trees.setdefault(part.member, []).append(part)
        return sorted(trees.values(), key=lambda parts: -abs(sum(part.amount for part in parts)))

    def worked(self, member: int, feature: int) -> WorkedShapley | None:
        """Return the arithmetic of a feature in one tree, if the tree is small and its answer a blend of its leaves."""
        own = next(each for each in self.explainer.members if each.number == member)
        asked = sorted(own.tree.features_used)
        is_rounded = self.model.combination is Combination.VOTE and np.isnan(self.row[asked]).any()
        return None if is_rounded or len(asked) > MAX_WORKED_FEATURES else WorkedShapley(own, self.row, feature)


@dataclass(frozen=True, eq=False)
class TableContributions:
    explainer: Explainer
    table: Table
    amounts: Floats  # lines by features

    @classmethod
    def of(cls, explainer: Explainer, table: Table, progress: Progress) -> "TableContributions":
        return cls(explainer, table, explainer.of_rows(table.x, progress))

    @cached_property
    def sizes(self) -> Floats:
        """Return the mean size of each feature's contributions, whatever their signs."""
        return np.average(np.abs(self.amounts), axis=0, weights=self.table.copies)

    @property
    def ranked(self) -> list[int]:
        return sorted(self.explainer.model.features_used, key=lambda feature: (-self.sizes[feature], feature))
