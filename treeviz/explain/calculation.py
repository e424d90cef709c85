"""This module does the arithmetic of one split at one node, from the table of counts to the score."""

from dataclasses import dataclass

import numpy as np

from treeviz.arrays import Ints
from treeviz.data.target import Summary, Target
from treeviz.engine.criteria import ENTROPY, gain_ratio
from treeviz.engine.criterion_types import Criterion
from treeviz.engine.routing import Frontier
from treeviz.engine.splits import Split
from treeviz.engine.training import Training
from treeviz.numerics import TOLERANCE


@dataclass(frozen=True)
class RowGroup:
    """This summarises a group of rows, such as those of a node or a branch."""

    weight: float
    counts: tuple[float, ...]  # empty for regression
    mean: float  # for regression
    impurity: float

    @property
    def loss(self) -> float:
        return self.weight * self.impurity

    def commonest(self, limit: int | None) -> tuple[list[int], bool]:
        """Return up to `limit` of the commonest classes, in class order, and whether the group has others."""
        present = [position for position, count in enumerate(self.counts) if count]
        classes = sorted(sorted(present, key=lambda position: -self.counts[position])[:limit])
        return classes, len(present) > len(classes)


def measured(summary: Summary, target: Target, criterion: Criterion) -> list[RowGroup]:
    impurities = target.impurity(summary.counts, summary.spreads, criterion.impurity)
    columns = (summary.weights, summary.counts, summary.answers[:, 0], impurities)
    return [RowGroup(w, tuple(c), m, i) for w, c, m, i in zip(*(column.tolist() for column in columns), strict=True)]


def groups(training: Training, frontier: Frontier) -> list[RowGroup]:
    """Summarise the rows at each node of a frontier."""
    return measured(training.summary(frontier), training.table.schema.target, training.recipe.measure)


def binned(frontier: Frontier, bins: Ints, count: int) -> Frontier:
    """Turn one node's entries into a frontier with a node for each of `count` bins. Entries of bin -1 are left out."""
    kept = np.flatnonzero(bins >= 0)
    entries = kept[bins[kept].astype(np.min_scalar_type(count)).argsort(kind="stable")]
    sizes = np.bincount(bins[kept], minlength=count)
    return Frontier(
        np.arange(count), sizes, frontier.rows[entries], frontier.parts[entries], frontier.trees.repeat(count)
    )


@dataclass(frozen=True)
class Calculation:
    split: Split
    whole: RowGroup
    known: RowGroup  # the rows that are not shared among the branches for a missing value
    branches: tuple[RowGroup, ...]  # the known rows of each branch
    penalty: float = 0.0
    cuts: int = 0
    log_worth: float = 0.0  # CHAID's score

    @property
    def unknown(self) -> float:
        return max(0.0, self.whole.weight - self.known.weight)

    @property
    def known_share(self) -> float:
        return self.known.weight / self.whole.weight

    @property
    def loss_after(self) -> float:
        return sum(branch.loss for branch in self.branches)

    @property
    def after(self) -> float:
        """Return the branches' impurities, averaged by weight."""
        return self.loss_after / (self.known.weight or 1)

    @property
    def known_gain(self) -> float:
        drop = self.known.impurity - self.after
        return 0.0 if drop <= TOLERANCE * self.known.impurity else drop

    @property
    def gain(self) -> float:
        return self.known_share * self.known_gain

    @property
    def loss_saved(self) -> float:
        return self.gain * self.whole.weight

    @property
    def net_gain(self) -> float:
        return self.gain - self.penalty

    @property
    def parts(self) -> list[float]:
        return [weight for weight in (*(branch.weight for branch in self.branches), self.unknown) if weight]

    @property
    def split_info(self) -> float:
        return float(ENTROPY.impurity(self.parts))

    @property
    def ratio(self) -> float:
        return float(gain_ratio(np.array(self.net_gain), np.array(self.split_info)))


def calculate(training: Training, frontier: Frontier, split: Split) -> Calculation:
    """Work out a split's figures on a frontier that holds one node."""
    has_branch = ~np.isnan(training.table.x[split.feature, frontier.rows]) | (split.missing is not None)
    known = Frontier.single(0, frontier.rows[has_branch], frontier.parts[has_branch])
    children = training.divide(known, [split], np.arange(split.branches)).children
    branches = tuple(group for some in children for group in groups(training, some))
    return Calculation(split, groups(training, frontier)[0], groups(training, known)[0], branches)
