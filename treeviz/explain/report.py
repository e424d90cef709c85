"""This module explains a node's split.

It runs the search again on the node's rows, so it cannot differ from the tree.
"""

import hashlib
from collections.abc import Hashable
from dataclasses import dataclass, replace
from enum import Enum, auto

import numpy as np

from treeviz.arrays import Bools, Floats, Ints
from treeviz.data.target import Summary
from treeviz.engine.criteria import GAIN_RATIO, LOG_WORTH
from treeviz.engine.criterion_types import Criterion, Quantity
from treeviz.engine.routing import Frontier
from treeviz.engine.search.best_splits import Scores, Selection, choose, search
from treeviz.engine.search.chaid import Merging
from treeviz.engine.search.splitters import MAX_ENUMERATED, CandidateSplits
from treeviz.engine.significance import GroupTest, Observations, split_test
from treeviz.engine.splits import Split
from treeviz.engine.training import Training
from treeviz.engine.tree import Node, Reason, Tree
from treeviz.explain.calculation import Calculation, RowGroup, calculate, measured
from treeviz.lazy import cached_property
from treeviz.numerics import TOLERANCE

MAX_CURVE_POINTS = 400


class Verdict(Enum):
    """A `Verdict` says how a feature fared in the search at a node."""

    WON = auto()
    TIED = auto()
    LOST = auto()
    BELOW_AVERAGE = auto()
    LOW_GAIN = auto()
    CHANCE = auto()
    PENALISED = auto()
    NOT_DRAWN = auto()
    MANY_BRANCHES = auto()
    FEW_ROWS = auto()
    LOW_WEIGHT = auto()
    ONE_VALUE = auto()


@dataclass(frozen=True)
class Scale:
    """A `Scale` says how scores are quoted. The books rank splits by the impurity that is left, except with entropy.

    With missing values the features are measured on different rows, so only their gains can be compared.
    """

    criterion: Criterion
    by_ratio: bool
    is_remainder: bool  # lower is better
    impurity: float
    factor: float  # squared error is quoted as a sum over the rows
    by_significance: bool = False

    def is_nothing(self, gain: Floats) -> Bools:
        """Tell whether a gain is zero but for the rounding error that the search's running sums can leave."""
        return np.abs(gain) <= TOLERANCE * self.impurity

    def of_gain(self, gain: Floats) -> Floats:
        with np.errstate(invalid="ignore", over="ignore"):
            gain = np.where(self.is_nothing(gain), 0, gain)
            left = np.where(gain >= self.impurity * (1 - TOLERANCE), 0, self.impurity - gain)
            return self.factor * (left if self.is_remainder else gain)

    def of(self, calculation: Calculation) -> float:
        if self.by_significance:
            return max(0.0, calculation.log_worth)
        return calculation.ratio if self.by_ratio else float(self.of_gain(np.array(calculation.gain)))

    def quantity(self, by_gain: bool = False) -> Quantity:
        """Return the quantity that the scores are. Even under gain ratio, a feature's own splits compete `by_gain`."""
        if self.by_significance and not by_gain:
            return LOG_WORTH
        if self.by_ratio and not by_gain:
            return GAIN_RATIO
        return self.criterion.remainder if self.is_remainder else self.criterion.gain


@dataclass(frozen=True)
class Candidate:
    feature: int
    verdict: Verdict
    split: Split | None
    gain: float  # after any penalty
    score: float  # on the report's scale
    rank: int | None  # among the features that compete


@dataclass(frozen=True, eq=False)
class NodeReport:
    """A `NodeReport` holds the search at one node: every feature's best split, its score and its verdict."""

    training: Training
    tree: Tree
    index: int

    @property
    def node(self) -> Node:
        return self.tree.nodes[self.index]

    @property
    def way(self) -> tuple[list[Split | None], tuple[int, ...]]:
        """Return the splits and the branches from the root to the node, which do not depend on its number."""
        tree = self.tree
        return [tree.nodes[above].split for above in tree.path_to(self.index)[:-1]], tree.branches_to(self.index)

    @cached_property
    def frontier(self) -> Frontier:
        return self.training.rows_at(self.tree, self.index)

    @cached_property
    def circumstances(self) -> Hashable:
        """Return a key that is equal wherever the same rows meet the same rules, so that any split scores the same.

        Limits on the tree's size are left out of it.
        """
        training, frontier = self.training, self.frontier
        rows = hashlib.sha256(
            b"".join(each.tobytes() for each in (frontier.rows, frontier.parts, training.weights(frontier)))
        )
        rules = training.recipe.unlimited, training.min_weights.item(0)
        return training.table, rows.digest(), rules, self.tree.schema, self.tree.is_weighted

    @cached_property
    def summary(self) -> Summary:
        """Summarise the node's rows as the search weighs them."""
        return self.training.for_search.summary(self.frontier)

    @property
    def is_weighted(self) -> bool:
        """Tell whether the figures of the search are something other than numbers of rows."""
        return self.tree.is_weighted or self.training.for_search is not self.training

    @cached_property
    def whole(self) -> RowGroup:
        return measured(self.summary, self.training.table.schema.target, self.training.recipe.measure)[0]

    @property
    def is_mixed(self) -> bool:
        return len(self.frontier.rows) > 0 and self.node.reason != Reason.PURE

    @cached_property
    def _scores(self) -> Scores:
        return search(self.training, self.frontier)

    @cached_property
    def _stopped_by_weight(self) -> Bools:
        """Tell for each feature whether only `min_weight_fraction_leaf` keeps it from having a split."""
        recipe, has_none = self.training.recipe, ~np.isfinite(self._scores.gain)
        if not recipe.min_weight_fraction_leaf:
            return np.zeros_like(has_none[0])
        without = replace(self.training, recipe=replace(recipe, min_weight_fraction_leaf=0.0))
        return np.isfinite(search(without, self.frontier, has_none).gain[0])

    @cached_property
    def _choice(self) -> Selection:
        drawn = self.node.sampled
        return choose(self._scores, np.isin(np.arange(len(self.training.table.x)), drawn) if drawn else True)

    @cached_property
    def lacks_values(self) -> bool:
        features = np.flatnonzero(self.training.table.has_missing).tolist()
        return any(np.isnan(self.values(feature)).any() for feature in features)

    @cached_property
    def scale(self) -> Scale:
        recipe, table = self.training.recipe, self.training.table
        is_remainder = not (recipe.measure.is_in_bits or recipe.merges or self.lacks_values)
        factor = 1.0 if table.schema.classes else self.whole.weight
        return Scale(recipe.measure, recipe.by_ratio, is_remainder, self.whole.impurity, factor, recipe.merges)

    @property
    def average_gain(self) -> float:
        return float(self._choice.average[0])

    def values(self, feature: int) -> Floats:
        return self.training.table.x[feature, self.frontier.rows]

    def _verdict(self, feature: int) -> Verdict:
        scores, choice, cell = self._scores, self._choice, (0, feature)
        findings = (
            (scores.distinct[cell] < 2, Verdict.ONE_VALUE),
            (self._stopped_by_weight[feature], Verdict.LOW_WEIGHT),
            (not np.isfinite(scores.gain[cell]), Verdict.FEW_ROWS),
            (self.node.sampled and feature not in self.node.sampled, Verdict.NOT_DRAWN),
            (self.training.has_too_many_branches[feature], Verdict.MANY_BRANCHES),
            (not choice.valid[cell], Verdict.PENALISED),
            (not choice.reaches_average[cell], Verdict.BELOW_AVERAGE),
            (not choice.is_significant[cell], Verdict.CHANCE),
            (not choice.gains_enough[cell], Verdict.LOW_GAIN),
            (choice.winners[0] == feature, Verdict.WON),
            (choice.leading[cell], Verdict.TIED),
        )
        return next((verdict for holds, verdict in findings if holds), Verdict.LOST)

    @cached_property
    def candidates(self) -> list[Candidate]:
        """List every feature with its best split, the winner first."""
        if not self.is_mixed:
            return []
        scores = self._scores
        verdicts = [self._verdict(feature) for feature in range(len(self.training.table.x))]
        competes = np.array([verdict in (Verdict.WON, Verdict.TIED, Verdict.LOST) for verdict in verdicts])
        merit, has_split = scores.merit[0], np.isfinite(scores.gain[0])
        with np.errstate(invalid="ignore"):
            gains = np.where(has_split, scores.net_gain[0] * scores.units[0], np.nan)
        gains[self.scale.is_nothing(gains)] = 0
        ratios = np.where(has_split, np.where(gains == 0, 0, merit), np.nan)
        quoted = ratios if self.scale.by_ratio else self.scale.of_gain(gains)
        if self.scale.by_significance:
            quoted = np.where(has_split, np.maximum(merit, 0), np.nan)
        ahead = (merit[competes] > merit[:, None] + scores.tolerance[0]).sum(axis=1)
        candidates = [
            Candidate(
                feature,
                verdict,
                scores.split(0, feature) if has_split[feature] else None,
                gains.item(feature),
                quoted.item(feature),
                (1 + ahead.item(feature) if verdict == Verdict.LOST else 1) if competes[feature] else None,
            )
            for feature, verdict in enumerate(verdicts)
        ]
        return sorted(
            candidates, key=lambda c: (c.rank is None, c.rank or -merit[c.feature], c.verdict.value, c.feature)
        )

    @property
    def winner(self) -> Candidate | None:
        return next((c for c in self.candidates[:1] if c.verdict == Verdict.WON), None)

    @property
    def ties(self) -> list[Candidate]:
        return [candidate for candidate in self.candidates if candidate.verdict == Verdict.TIED]

    @property
    def best_splits(self) -> dict[int, Split]:
        """Return a split for each feature that has one: the node's own first, then the search's in order of rank."""
        own = {self.node.split.feature: self.node.split} if self.node.split and self.is_mixed else {}
        return own | {c.feature: c.split for c in self.candidates if c.split and c.feature not in own}

    @property
    def children_agree(self) -> bool:
        """Tell whether every branch predicts the node's own class."""
        own, classes = self.tree.prediction(self.index), self.tree.schema.classes
        return bool(classes) and set(map(self.tree.prediction, self.node.children)) == {own}

    @property
    def tied_classes(self) -> list[int]:
        """List the classes that share the lead in a leaf that has rows."""
        is_decided_here = self.node.rows and not self.node.children
        return (
            np.flatnonzero(self.tree.schema.target.best_classes(np.array(self.node.answer))).tolist()
            if is_decided_here and self.whole.counts
            else []
        )

    def is_heuristic(self, feature: int) -> bool:
        """Tell whether the feature has too many categories here for all their subsets to be tried."""
        table = self.training.table
        is_subset = (
            bool((table.is_categorical & ~table.is_ordinal)[feature]) and self.training.recipe.categories == "subset"
        )
        has_many = self._scores.distinct.item(0, feature) > MAX_ENUMERATED
        return is_subset and has_many and sum(count > 0 for count in self.whole.counts) > 2

    def is_left_out_of_average(self, feature: int) -> bool:
        return not self.training.recipe.rules.counts_in_average(self.training.table)[feature]

    def with_penalty(self, calculation: Calculation) -> Calculation:
        scores, cell = self._scores, (0, calculation.split.feature)
        cuts = scores.cuts.item(cell) if calculation.split.as_threshold else 0
        return replace(calculation, penalty=scores.penalty.item(cell), cuts=cuts) if cuts else calculation

    def calculation(self, split: Split) -> Calculation:
        worked = self.with_penalty(calculate(self.training.for_search, self.frontier, split))
        if not self.scale.by_significance:
            return worked
        return replace(worked, log_worth=self.merging(split.feature).log_worth(self.test(split)))

    def test(self, split: Split) -> GroupTest:
        return split_test(self.training, self.frontier, split)

    def merging(self, feature: int) -> Merging:
        """Merge a feature's categories as CHAID does here."""
        return Merging(self.training, self.frontier, Observations(self.training, self.frontier), feature)

    def _tried(self, feature: int) -> tuple[CandidateSplits, Ints] | None:
        wanted = np.arange(len(self.training.table.x))[None, :] == feature
        for _, tried in self._scores.candidates(wanted):
            if len(allowed := np.flatnonzero(np.isfinite(tried.gains))):
                return tried, allowed
        return None

    def allowed_cuts(self, feature: int) -> Ints:
        """Return the positions between a feature's values here, counted from 0, where the limits allow a threshold."""
        found = self._tried(feature)
        return found[1] if found else np.zeros(0, dtype=np.int64)

    def every_split(self, feature: int, limit: int = MAX_CURVE_POINTS) -> list[tuple[Split, float]]:
        """List the splits tried on one feature, in order, each with its score by gain.

        If there are more than `limit`, divide them into that many stretches and keep the best of each.
        """
        found = self._tried(feature)
        if found is None:
            return []
        tried, allowed = found
        if len(allowed) > limit:
            allowed = np.array([some[tried.gains[some].argmax()] for some in np.array_split(allowed, limit)])
        make = tried.splits(allowed)
        with np.errstate(invalid="ignore"):
            quoted = self.scale.of_gain(np.maximum(tried.gains[allowed], 0) * self._scores.units[0])
        return [(make(place), score) for place, score in enumerate(quoted.tolist())]

    def best_ranges(self, feature: int) -> list[tuple[float, float]]:
        """Return the two neighbouring values around each threshold of a feature that ties for its best gain."""
        found = self._tried(feature)
        if found is None:
            return []
        gains, values = found[0].gains, np.unique(self.values(feature))
        best = np.flatnonzero(gains >= gains.max() - self._scores.tolerance[0])
        return list(zip(values[best].tolist(), values[best + 1].tolist(), strict=True))
