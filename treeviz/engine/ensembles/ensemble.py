"""This module holds what forests and boosting share: trees that are added round by round, and whose answers add up."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from enum import Enum, StrEnum, auto
from itertools import accumulate, islice
from typing import Self

import numpy as np

from treeviz.arrays import Floats
from treeviz.data.schema import Schema
from treeviz.engine.ensembles.links import Link
from treeviz.engine.prediction import answers, predict
from treeviz.engine.progress import Progress, silent, watched
from treeviz.engine.training import Training
from treeviz.engine.tree import Tree
from treeviz.messages import Text, msg


class StopReason(Enum):
    """This says why boosting ended before its last round."""

    CONSTANT = msg("Every row has the same target, so there is nothing to learn.")
    PERFECT = msg("The tree of round {round} makes no mistake, so no row can gain weight, and boosting stops.")
    CHANCE = msg(
        "The tree of round {round} does no better than chance, so it gets no vote, and boosting stops. "
        "Deeper trees may do better."
    )
    FITTED = msg("After round {round} no residual is left, so boosting stops.")
    STUCK = msg("The tree of round {round} cannot lower the error, so boosting stops. Deeper trees may do better.")

    def message(self, rounds: int) -> Text:
        return self.value.given(round=rounds)


@dataclass(frozen=True)
class Boosting:
    """This holds the settings of AdaBoost or of gradient boosting."""

    rounds: int
    rate: float
    starts_at_zero: bool = False  # gradient boosting otherwise starts from the best constant
    base_score: float | None = None  # XGBoost's name for a start of the user's choice: a number, or a probability


class Combination(StrEnum):
    """An ensemble puts its trees together in one of these ways."""

    MEAN = auto()  # of their class shares or numbers
    VOTE = auto()  # in which each tree gives its factor to one class
    SUM = auto()  # of a start and each tree's number times its factor


@dataclass(frozen=True, eq=False)
class Ensemble(ABC):
    """An `Ensemble` is a model of many trees. Its rounds count from 0.

    Its totals are arrays of rows by outputs, with a vote or a score for each class, or one number.
    """

    trees: tuple[Tree, ...]  # round after round

    @property
    @abstractmethod
    def schema(self) -> Schema: ...

    @property
    @abstractmethod
    def combination(self) -> Combination: ...

    @property
    def factors(self) -> Sequence[float]:
        """Return what each tree's vote or number is multiplied by."""
        return (1.0,) * len(self.trees)

    @property
    def link(self) -> Link:
        return Link()

    @property
    def trees_a_round(self) -> int:
        return 1

    def __len__(self) -> int:
        return len(self.trees) // self.trees_a_round

    def trees_of(self, round_: int) -> tuple[Tree, ...]:
        return self.trees[round_ * self.trees_a_round : (round_ + 1) * self.trees_a_round]

    def first(self, rounds: int) -> Self:
        return replace(self, trees=self.trees[: rounds * self.trees_a_round])

    @property
    def start(self) -> Floats:
        """Return the totals before the first round."""
        return np.zeros(len(self.schema.classes) or 1)

    @property
    def features_used(self) -> set[int]:
        return {feature for tree in self.trees for feature in tree.features_used}

    @property
    def features_read(self) -> set[int]:
        return {feature for tree in self.trees for feature in tree.features_read}

    def term(self, round_: int, x: Floats) -> Floats:
        """Return what one round adds to the totals."""
        trees, first = self.trees_of(round_), round_ * self.trees_a_round
        factors = np.array(self.factors[first : first + len(trees)])
        if self.combination is Combination.VOTE:
            return factors * (predict(trees[0], x)[:, None] == np.arange(len(self.schema.classes)))
        return factors * answers_of(trees, x)

    def divisor(self, rounds: int) -> float:
        """Return what the totals of so many rounds are divided by, to make a mean or a share of the vote."""
        return 1.0 if self.combination is Combination.SUM else sum(self.factors[:rounds]) or 1.0

    def blend(self, totals: Floats, rounds: int) -> Floats:
        """Turn the totals of so many rounds into answers like a tree's: class shares, or one number."""
        return self.link.answers(totals / self.divisor(rounds))

    def staged_totals(self, x: Floats) -> Iterator[Floats]:
        terms = (self.term(round_, x) for round_ in range(len(self)))
        return islice(accumulate(terms, initial=self.start), 1, None)

    def totals(self, x: Floats, progress: Progress = silent) -> Floats:
        return sum((self.term(round_, x) for round_ in watched(range(len(self)), progress)), self.start)

    def staged_answers(self, x: Floats) -> Iterator[Floats]:
        return (self.blend(totals, rounds) for rounds, totals in enumerate(self.staged_totals(x), 1))

    def answers(self, x: Floats, progress: Progress = silent) -> Floats:
        return self.blend(self.totals(x, progress), len(self))

    def staged_predictions(self, x: Floats) -> Iterator[Floats]:
        return map(self.schema.target.decide, self.staged_answers(x))


@dataclass(frozen=True, eq=False)
class GrownEnsemble(Ensemble):
    """A `GrownEnsemble` was grown by treeviz, and knows its rows."""

    whole: Training  # the rows, and the recipe of the trees

    @property
    def schema(self) -> Schema:
        return self.whole.table.schema

    @abstractmethod
    def training(self, member: int) -> Training:
        """Return what one of the trees was grown on.

        It is computed again, so that no round keeps a copy of the rows.
        """

    @abstractmethod
    def importances(self) -> Floats: ...


def answers_of(trees: tuple[Tree, ...], x: Floats) -> Floats:
    """Return the answers of a round's trees side by side."""
    return np.hstack([answers(tree, x) for tree in trees])


def is_constant(training: Training) -> bool:
    """Tell whether every row that takes part has the same target."""
    y = training.table.y[training.root.rows]
    return bool(y.min() == y.max())
