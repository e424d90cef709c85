"""This module defines the record that describes a criterion: how to compute it, name it, work it out and draw it."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from treeviz.arrays import Floats
from treeviz.data.target import Task
from treeviz.messages import Message, Text
from treeviz.numerics import TINY


@dataclass(frozen=True)
class Formula:
    """A `Formula` writes out an impurity with its numbers put in: `start`, then a `term` for each class, then `end`.

    In the term, {p} stands for the class's share, and {log} for the logarithm in use.
    """

    start: str
    term: str
    sign: str = "−"  # between the terms
    end: str = ""
    of_largest: bool = False  # only the largest class has a term


@dataclass(frozen=True)
class Quantity:
    """A `Quantity` names one figure in the calculation of a split, such as its gain."""

    title: Message
    symbol: Text  # such as Gain(D, A). Symbols are in the standard notation, and a book may have its own
    in_sentence: Message  # holds {value}, and fits "wins with ..."
    column: Message | None = None  # a shorter title, for a table or an axis


@dataclass(frozen=True)
class Term:
    """A `Term` is one line of the glossary."""

    name: Message
    formula: Text
    meaning: Message


@dataclass(frozen=True, eq=False)
class Criterion:
    """A `Criterion` describes one measure of impurity. The criteria themselves are in `criteria.py`."""

    name: str  # as written in `grow`, in links and in saved trees
    task: Task
    loss: Callable[[Floats], Floats]  # weight × impurity, from the target's sums along the first axis

    title: Message
    symbol: Text  # stands for a node's impurity, such as H(D)
    formula: Formula | None  # None for regression
    impurity_title: Message  # names a node's impurity
    remainder: Quantity  # the impurity that a split leaves
    gain: Quantity  # the impurity that a split removes
    glossary: tuple[Term, ...]
    colour: str
    dash: str  # the line style of its curve, by Plotly's name

    # It measures information, so the base of the logarithm matters, gain ratio applies, and splits are ranked by gain.
    is_in_bits: bool = False
    splits_without_gain: bool = True

    def impurity(self, counts: ArrayLike) -> Floats:
        """Return the impurity of a mix of classes, whose counts lie along the first axis."""
        counts = np.asarray(counts, dtype=np.float64)
        return np.maximum(self.loss(counts / (counts.sum(axis=0) + TINY)), 0.0)
