"""This module finds each node's best split. Growth and explanations both call `Scores.fill` and then `choose`."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np

from treeviz.arrays import Bools, Floats, Ints, bounds_of
from treeviz.engine.criteria import gain_ratio
from treeviz.engine.recipes import Recipe
from treeviz.engine.routing import Frontier
from treeviz.engine.search.blocks import RunBlock
from treeviz.engine.search.chaid import Merging
from treeviz.engine.search.counting import blocks
from treeviz.engine.search.gradients import gradient_order, gradient_subsets, gradient_thresholds
from treeviz.engine.search.screening import screen
from treeviz.engine.search.splitters import SPLITTERS, CandidateSplits, SplitMaker, in_order, thresholds
from treeviz.engine.significance import Observations
from treeviz.engine.split_rules import XGBoostRules, cut_penalty
from treeviz.engine.splits import Split
from treeviz.engine.training import Training
from treeviz.numerics import TOLERANCE


def _splitters(recipe: Recipe) -> tuple[Callable[[RunBlock], Iterator[CandidateSplits]], ...]:
    """Return a recipe's splitters for numbers, for ordered categories and for other categories."""
    if isinstance(recipe.rules, XGBoostRules):
        return gradient_thresholds, gradient_order, gradient_subsets
    return thresholds, in_order, SPLITTERS[recipe.categories]


class Scores:
    """A `Scores` holds each feature's best split at each node of a frontier, in arrays of nodes by features.

    Gains are relative: times `units` they are in the criterion's own units, which for a huge target may overflow.
    """

    def __init__(self, training: Training, frontier: Frontier) -> None:
        training = training.for_search
        self.training, self.frontier, self.sums = training, frontier, training.sums(frontier)
        shape = len(frontier), len(training.table.x)
        self.gain = np.full(shape, -np.inf)  # stays -inf where the feature has no split
        self.split_info = np.zeros(shape)
        self.cuts = np.zeros(shape, dtype=np.int64)  # how many thresholds the feature pays for
        self.penalty = np.zeros(shape)
        self.log_worth = np.zeros(shape)  # CHAID's score
        self.distinct = np.zeros(shape, dtype=np.int64)
        self.units = self.sums.gain_units
        self.impurities = self.sums.impurities(training.recipe.measure.impurity)
        self.tolerance = training.recipe.rules.tolerance(self.impurities)
        self._makers: list[SplitMaker] = []
        self._maker, self._place = np.zeros((2, *shape), dtype=np.int64)

    def candidates(self, wanted: Bools) -> Iterator[tuple[RunBlock, CandidateSplits]]:
        """Yield the candidate splits of the wanted (node, feature) pairs, each from the splitter that suits its
        feature.
        """
        table, recipe = self.training.table, self.training.recipe
        categorical, ordinal = table.is_categorical, table.is_ordinal & recipe.is_binary
        kinds = zip((~categorical, ordinal, categorical & ~ordinal), _splitters(recipe), strict=True)
        for kind, splitter in (each for each in kinds if each[0].any()):
            for block in blocks(self.training, self.frontier, self.sums, wanted & kind):
                self.distinct[block.nodes, block.features] = block.run_counts
                for candidates in splitter(block):
                    yield block, candidates

    def fill(self, wanted: Bools) -> None:
        """Score the wanted (node, feature) pairs. For each, keep the first candidate that ties for the best gain."""
        recipe = self.training.recipe
        if recipe.merges:
            self._fill_by_merging(wanted)
            return
        for block, candidates in self.candidates(wanted):
            nodes, features = cells = block.nodes[candidates.pairs], block.features[candidates.pairs]
            starts = bounds_of(candidates.counts)[:-1]
            floor = np.maximum.reduceat(candidates.gains, starts) - self.tolerance[nodes]
            leading = (candidates.gains >= floor.repeat(candidates.counts)).nonzero()[0]
            best = leading[leading.searchsorted(starts)]
            gain = candidates.gains[best]
            self.gain[cells] = np.where(np.abs(gain) <= TOLERANCE * self.impurities[nodes], 0, gain)
            if recipe.by_ratio:
                self.split_info[cells] = candidates.split_info(best)
            if recipe.rules.pays_for_cuts and not self.training.table.is_categorical[features[0]]:
                self.cuts[cells] = np.add.reduceat(np.isfinite(candidates.gains), starts, dtype=np.int64)
                self.penalty[cells] = cut_penalty(self.cuts[cells], self.sums.node_weights[nodes])
            self._maker[cells], self._place[cells] = len(self._makers), np.arange(len(best))
            self._makers.append(candidates.splits(best))

    def _fill_by_merging(self, wanted: Bools) -> None:
        """Score each wanted pair by the one split that CHAID's merging leaves."""
        splits: list[Split] = []
        self._makers.append(splits.__getitem__)
        for node in np.flatnonzero(wanted.any(axis=1)).tolist():
            rows, entries = self.frontier.at(node), np.arange(*self.frontier.bounds[node : node + 2])
            observations = Observations(self.training, rows)
            for feature in np.flatnonzero(wanted[node]).tolist():
                merging, cell = Merging(self.training, rows, observations, feature), (node, feature)
                self.distinct[cell] = len(merging.categories)
                if len(merging.groups) > 1 and merging.has_enough_rows:
                    self.gain[cell], self.log_worth[cell] = self._gain(node, entries, merging.split), merging.score
                    self._maker[cell], self._place[cell] = len(self._makers) - 1, len(splits)
                    splits.append(merging.split)

    def _gain(self, node: int, entries: Ints, split: Split) -> float:
        """Return the gain of a split that has a branch for every entry of a node, or -inf if a branch is too light."""
        sums, training = self.sums, self.training
        branches = split.branch_of(training.table.x[split.feature, self.frontier.rows[entries]])
        parts, loss = sums.grouped(entries, branches, split.branches), training.recipe.measure.loss
        lightest = sums.weight(parts).min() / sums.totals[node] * sums.node_weights[node]
        if lightest < training.min_weights[self.frontier.trees[node]]:
            return -np.inf
        before, after = (loss(sums.measurable(each)).sum() for each in (sums.of_nodes[:, [node]], parts))
        return max(0.0, (before - after) / sums.totals[node])

    @property
    def usable_gain(self) -> Floats:
        """Return the gains, with -inf for a feature that is scored only to be shown, as it has too many branches."""
        return np.where(self.training.has_too_many_branches, -np.inf, self.gain)

    @property
    def net_gain(self) -> Floats:
        return self.gain - self.penalty

    @property
    def merit(self) -> Floats:
        """Return the score by which the features compete: the gain ratio or the gain, after any penalty, or CHAID's."""
        if self.training.recipe.merges:
            return self.log_worth
        gain = self.net_gain
        return gain_ratio(gain, self.split_info) if self.training.recipe.by_ratio else gain

    def split(self, node: int, feature: int) -> Split:
        return self._makers[self._maker.item(node, feature)](self._place.item(node, feature))


@dataclass(frozen=True)
class Selection:
    """A `Selection` records which features pass each test at each node. Its masks are arrays of nodes by features."""

    valid: Bools  # the feature has a split within the limits
    average: Floats  # the gain that a feature must reach, for each node
    reaches_average: Bools
    is_significant: Bools
    gains_enough: Bools
    leading: Bools  # the winner, which is the first one marked, and the features that tie with it
    winners: Ints  # -1 where the node stays a leaf


def search(training: Training, frontier: Frontier, wanted: Bools | None = None) -> Scores:
    """Score the wanted (node, feature) pairs of a frontier, or by default all of them."""
    scores = Scores(training, frontier)
    scores.fill(np.ones(scores.gain.shape, dtype=bool) if wanted is None else wanted)
    return scores


def search_for_winners(training: Training, frontier: Frontier, wanted: Bools | None = None) -> Scores:
    """Do as `search` does, but skip the features that are sure to lose. The others get exactly the same scores.

    The numeric feature that looks best is searched first, with all those that have no ceiling (see screening.py).
    Then come only the others whose ceilings reach the best gain so far.
    """
    scores = Scores(training, frontier)
    wanted = np.ones(scores.gain.shape, dtype=bool) if wanted is None else wanted
    if training.recipe.can_be_screened and (screening := screen(scores.training, frontier, scores.sums, wanted)):
        looks_best = screening.estimates.argmax(axis=1)[:, None] == np.arange(wanted.shape[1])
        first = wanted & (looks_best | np.isposinf(screening.ceilings))
        scores.fill(first)
        # The margin is far wider than a tie needs, so that no rounding can matter.
        floor = scores.usable_gain.max(axis=1) - 100 * np.maximum(scores.tolerance, TOLERANCE)
        wanted = wanted & ~first & (screening.ceilings >= floor[:, None])
    scores.fill(wanted)
    return scores


def choose(scores: Scores, allowed: Bools | bool = True) -> Selection:
    """Pick each node's winning feature among those `allowed`, by the recipe's rules."""
    recipe, tolerance = scores.training.recipe, scores.tolerance[:, None]
    gain, score = scores.net_gain, scores.merit
    valid = np.where(scores.cuts > 0, gain > tolerance, np.isfinite(scores.usable_gain)) & allowed
    gain = np.where(valid, gain, 0)

    average = np.zeros(len(gain))
    reaches_average = valid
    if recipe.by_ratio and recipe.above_average:
        counted = valid & recipe.rules.counts_in_average(scores.training.table)
        average = (gain * counted).sum(axis=1) / np.maximum(counted.sum(axis=1), 1)
        margin = recipe.rules.average_margin(tolerance)
        reaches_average = valid & (gain >= average[:, None] - margin) & counted.any(axis=1, keepdims=True)

    gains_enough = valid
    if recipe.min_gain:
        with np.errstate(invalid="ignore"):
            gains_enough = gains_enough & (gain > 0) & ((gain + tolerance) * scores.units[:, None] >= recipe.min_gain)
    if not (recipe.rules.splits_without_gain and recipe.measure.splits_without_gain):
        gains_enough = gains_enough & (score > tolerance)

    is_significant = score >= -np.log10(recipe.significance) if recipe.merges else valid
    competing = np.where(reaches_average & is_significant & gains_enough, score, -np.inf)
    top = competing.max(axis=1, keepdims=True)
    leading = np.isfinite(competing) & (competing >= top - np.maximum(tolerance, TOLERANCE * top))
    winners = np.where(leading.any(axis=1), leading.argmax(axis=1), -1)
    return Selection(valid, average, reaches_average, is_significant, gains_enough, leading, winners)
