"""A link turns the total of an ensemble's trees into its answer: a number, or a probability for each class."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from treeviz.arrays import Floats

LinkFunction = Literal["identity", "log", "logit", "samme"]


def softmax(scores: Floats) -> Floats:
    powers = np.exp(scores - scores.max(axis=1, keepdims=True))
    return powers / powers.sum(axis=1, keepdims=True)


def samme_margins(shares: Floats, classes: int) -> Floats:
    """Rescale shares of a vote as SAMME does: a vote for a class counts 1, and one against it counts −1 / (K − 1)."""
    return (classes * shares - 1) / max(1, classes - 1)


@dataclass(frozen=True)
class Link:
    """A `Link` is named, as in statistics, after the function that leads from the answer back to the score."""

    function: LinkFunction = "identity"
    classes: int = 0
    scored: tuple[int, ...] = ()  # the class of each score under the logit. Any other class has a score of 0
    scale: float = 1.0  # multiplies the scores first

    def for_each_class(self, scores: Floats) -> Floats:
        each = np.zeros((len(scores), self.classes))
        each[:, self.scored] = self.scale * scores
        return each

    def answers(self, scores: Floats) -> Floats:
        """Turn scores, as rows by outputs, into answers like a tree's."""
        match self.function:
            case "identity":
                return scores
            case "log":
                with np.errstate(over="ignore"):
                    return np.exp(scores)
            case "logit" if self.classes:
                return softmax(self.for_each_class(scores))
            case "logit":  # The target is a number from 0 to 1.
                return Link("logit", 2, (1,), self.scale).answers(scores)[:, 1:]
            case "samme":
                return softmax(samme_margins(scores, self.classes) / max(1, self.classes - 1))
