"""This module computes impurity as a function of the mix of classes."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from treeviz.arrays import Floats
from treeviz.engine.criteria import CRITERIA, GINI, criteria_for
from treeviz.engine.criterion_types import Criterion
from treeviz.messages import msg

UNITS = {"2": msg("bits"), "e": msg("nats"), "10": msg("hartleys")}  # by the base of the logarithm
MAX_CLASSES = 6  # in a mix that the user sets
_BASES = {"2": 2.0, "e": np.e, "10": 10.0}


def measures() -> dict[str, Criterion]:
    """Return the criteria that have a curve, which are those for classes."""
    return criteria_for("classification")


@dataclass(frozen=True)
class Curves:
    base: str = "2"
    is_scaled: bool = False  # entropy is shrunk until it peaks where Gini does
    others: tuple[float, ...] = (1,)  # the sizes of the classes after the first

    def impurity(self, measure: str, counts: ArrayLike) -> Floats:
        criterion, even = CRITERIA[measure], np.ones(np.shape(counts)[0])
        if not criterion.is_in_bits:
            return criterion.impurity(counts)
        scale = GINI.impurity(even) / criterion.impurity(even) if self.is_scaled else 1 / np.log2(_BASES[self.base])
        return criterion.impurity(counts) * scale

    def of_share(self, measure: str, share: ArrayLike) -> Floats:
        """Return the impurity where the first class has this share, and the other classes divide the rest."""
        others = np.array(self.others if any(self.others) else [1] * len(self.others))
        rest = np.multiply.outer(others / others.sum(), np.subtract(1, share))
        return self.impurity(measure, np.array([share, *rest]))


@dataclass(frozen=True)
class Chord:
    """A `Chord` shows a binary split as the line between its branches' points on the impurity curve."""

    measure: str
    left: float
    right: float
    left_part: float

    @property
    def share(self) -> float:
        return self.left_part * self.left + (1 - self.left_part) * self.right

    @property
    def ends(self) -> Floats:
        return Curves().of_share(self.measure, [self.left, self.right])

    @property
    def before(self) -> float:
        return float(Curves().of_share(self.measure, self.share))

    @property
    def after(self) -> float:
        return float(self.ends @ [self.left_part, 1 - self.left_part])

    @property
    def gain(self) -> float:
        return max(0.0, round(self.before - self.after, 12))


def three_class_mixes(steps: int = 36) -> Floats:
    """Return mixes of three classes that cover the triangle evenly, as an array of classes by mixes."""
    return np.array([(a, b, steps - a - b) for a in range(steps + 1) for b in range(steps + 1 - a)]).T / steps
