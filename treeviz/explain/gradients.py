"""This module explains a node of an XGBoost tree by the sums of its rows' gradients and Hessians."""

from dataclasses import dataclass, replace
from itertools import islice
from typing import NamedTuple, assert_never

import numpy as np

from treeviz.arrays import Bools, Floats
from treeviz.data.table import Table
from treeviz.engine.ensembles.fitted import FittedEnsemble
from treeviz.engine.ensembles.losses import LogLoss, Loss, SquaredError
from treeviz.engine.ensembles.xgboost import on_gradients, rules_of, xgboost_recipe
from treeviz.engine.prediction import Visits
from treeviz.engine.routing import Frontier
from treeviz.engine.search.best_splits import search
from treeviz.engine.split_rules import XGBoostRules
from treeviz.engine.splits import Intervals, Partition, Presence, Split, Threshold
from treeviz.engine.training import Training
from treeviz.engine.tree import Tree
from treeviz.errors import TreevizError
from treeviz.lazy import cached_property
from treeviz.messages import msg

_ROUNDS_SOLVED = 3  # λ and the learning rate are found from the leaves of this many rounds.
_TOLERANCE = 2e-3
_NOISE = 2e-7  # A G below this share of Σ |g| is only the rounding of a start in 32 bits.
NOT_RECOVERED = msg(
    "These rows do not give this tree's own weights and leaves, so its splits cannot be worked out. That takes the "
    "rows that it was fitted on, the squared error or the log loss, and neither subsample, alpha nor max_delta_step."
)


class RowSums(NamedTuple):
    """`RowSums` holds G and H for some rows, and how many they are."""

    gradient: float
    hessian: float
    rows: int

    @property
    def pair(self) -> Floats:
        return np.array([self.gradient, self.hessian])


@dataclass(frozen=True)
class SplitGain:
    """A `SplitGain` holds the sums on both sides of a split."""

    split: Split
    first: RowSums
    second: RowSums
    missing: RowSums  # of the rows without a value, which are also in one of the branches
    gain: float


@dataclass(frozen=True, eq=False)
class GradientReport:
    """A `GradientReport` holds XGBoost's search at one node. Its training has h as weights and −g / h as the target."""

    training: Training
    tree: Tree
    index: int

    @property
    def rules(self) -> XGBoostRules:
        return rules_of(self.training)

    @cached_property
    def frontier(self) -> Frontier:
        return self.training.rows_at(self.tree, self.index)

    def _sums(self, wanted: Bools) -> RowSums:
        table, rows, hessians = self.training.table, self.frontier.rows[wanted], self.training.weights(self.frontier)
        gradients = -table.y[rows] * hessians[wanted]
        total = gradients.sum() if abs(gradients.sum()) > _NOISE * np.abs(gradients).sum() else 0.0
        return RowSums(float(total), float(hessians[wanted].sum()), int(table.copies[rows].sum()))

    @cached_property
    def whole(self) -> RowSums:
        return self._sums(np.ones(len(self.frontier.rows), dtype=bool))

    def structure_score(self, sums: RowSums) -> float:
        return float(self.rules.structure_score(*sums.pair))

    def leaf_weight(self, sums: RowSums) -> float:
        return float(self.rules.leaf_weight(*sums.pair))

    def of(self, split: Split) -> SplitGain:
        values = self.training.table.x[split.feature, self.frontier.rows]
        is_first = split.branch_of(values) == 0
        first, second, missing = map(self._sums, (is_first, ~is_first, np.isnan(values)))
        return SplitGain(split, first, second, missing, float(self.rules.gain(first.pair, self.whole.pair)))

    def with_missing_moved(self, split: Split) -> SplitGain | None:
        """Return the split with its missing values in the other branch, if it has any and can send them there."""
        match split:
            case Threshold() | Partition():
                can_move = split.missing is not None and self.of(split).missing.rows
                return self.of(replace(split, missing=int(not split.missing))) if can_move else None
            case Presence() | Intervals():
                return None
            case _:
                assert_never(split)

    @cached_property
    def candidates(self) -> list[SplitGain]:
        """List each feature's best split. The node's own comes first, and then the others by their gain."""
        scores, own = search(self.training, self.frontier), self.tree.nodes[self.index].split
        features = [k for k in np.argsort(-scores.gain[0], kind="stable").tolist() if np.isfinite(scores.gain[0, k])]
        others = (scores.split(0, feature) for feature in features if own is None or feature != own.feature)
        return list(map(self.of, [own, *others] if own else others))

    def chosen(self, feature: int | None) -> SplitGain | None:
        """Return the candidate on a feature, or else the first."""
        return next(
            (each for each in self.candidates if each.split.feature == feature), next(iter(self.candidates), None)
        )


def _leaf_sums(tree: Tree, training: Training) -> Floats:
    """Return the value, G and H of each leaf, as three rows."""
    visits, leaves = Visits.of(tree, training.table.x), tree.leaves_in_order()
    hessians = training.row_weights
    return np.array([tree.answers[:, 0], visits.sums(-training.table.y * hessians), visits.sums(hessians)])[:, leaves]


@dataclass(frozen=True, eq=False)
class RecoveredBoosting:
    """This works out each round of an imported XGBoost model again, on the rows that it was fitted on."""

    model: FittedEnsemble
    table: Table
    sample_weight: Floats | None = None

    @property
    def _loss(self) -> Loss:
        link = self.model.link
        return LogLoss(link.classes, link.scored) if link.classes else SquaredError()

    def _whole(self, reg_lambda: float) -> Training:
        origin = self.model.xgboost
        assert origin
        weights = np.where(self.table.y == 1, origin.scale_pos_weight, 1.0)
        recipe = xgboost_recipe(XGBoostRules(reg_lambda, origin.gamma, origin.min_child_weight), None)
        return Training(self.table, recipe, weights * (1 if self.sample_weight is None else self.sample_weight))

    def _on_gradients(self, member: int, reg_lambda: float) -> Training:
        round_, output = divmod(member, self.model.trees_a_round)
        scores = np.zeros((len(self.table), 1)) + self.model.first(round_).totals(self.table.x)
        return on_gradients(self._whole(reg_lambda), self._loss, scores, output)

    @cached_property
    def _rate_and_lambda(self) -> tuple[float, float]:
        """Solve value × (H + λ) = −rate × G over the first leaves, since XGBoost's file holds neither setting."""
        members = enumerate(islice(self.model.trees, _ROUNDS_SOLVED * self.model.trees_a_round))
        values, gradients, hessians = np.hstack([_leaf_sums(tree, self._on_gradients(k, 0)) for k, tree in members])
        terms, totals = (
            np.column_stack([gradients, values]) / (hessians[:, None] + 1),
            -values * hessians / (hessians + 1),
        )
        solved = np.maximum(np.linalg.lstsq(terms, totals)[0], 0)
        allowed = 2 * np.abs(terms @ solved - totals).max() + 1e-6 * np.abs(values).max()
        roundings = (solved.round(decimals) for decimals in range(8))
        rate, reg_lambda = next((each for each in roundings if np.abs(terms @ each - totals).max() <= allowed), solved)
        return float(rate), float(reg_lambda)

    @property
    def has_own_rows(self) -> bool:
        """Tell whether these rows and their target give the model's first tree."""
        try:
            self.training(0)
        except TreevizError:
            return False
        return True

    def training(self, member: int) -> Training:
        """Return what a tree was grown on, or raise an error if these rows do not give its weights and its leaves."""
        (rate, reg_lambda), tree = self._rate_and_lambda, self.model.trees[member]
        training = self._on_gradients(member, reg_lambda)
        values, gradients, hessians = _leaf_sums(tree, training)
        weights = [tree.nodes[leaf].weight for leaf in tree.leaves_in_order()]
        expected, margin = rate * rules_of(training).leaf_weight(gradients, hessians), np.abs(values).max() + 1e-4
        is_same = np.allclose(hessians, weights, _TOLERANCE / 10) and np.allclose(
            expected, values, 0, _TOLERANCE * margin
        )
        if not is_same:
            raise TreevizError(NOT_RECOVERED)
        return training
