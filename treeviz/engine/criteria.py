"""This module defines each splitting criterion, with its loss and its wording. No other file is specific to one.

A loss is weight times impurity, so that the losses of a split's branches add up. It is a pure function of additive
sums, whose first axis holds the weight of each class or, for regression, the weight and the weighted sum.
"""

import numpy as np

from treeviz.arrays import Floats
from treeviz.data.target import Task
from treeviz.engine.criterion_types import Criterion, Formula, Quantity, Term
from treeviz.messages import msg, msg_as
from treeviz.numerics import TINY, x_log_x


def entropy_loss(counts: Floats) -> Floats:
    """Return the weight times the entropy, H = -Σ p log₂ p."""
    return x_log_x(counts.sum(axis=0)) - x_log_x(counts).sum(axis=0)


def gini_loss(counts: Floats) -> Floats:
    """Return the weight times the Gini impurity, 1 - Σ p²."""
    counts = np.asarray(counts, dtype=np.float64)
    weight = counts.sum(axis=0)
    return weight - np.einsum("k...,k...->...", counts, counts) / (weight + TINY)


def misclassification_loss(counts: Floats) -> Floats:
    """Return the weight times the error rate, 1 - max p."""
    return counts.sum(axis=0) - counts.max(axis=0)


def squared_error_loss(sums: Floats) -> Floats:
    """Return Σ (y - mean)² = Σ y² - (Σ y)² / n without its first term, which no split changes."""
    weight, total = sums
    return total * total / (-TINY - weight)


def gain_ratio(gain: Floats, split_info: Floats) -> Floats:
    return gain / np.where(split_info > 0, split_info, 1)


SPLIT_INFO = "SplitInfo(D, A)"
GAIN_RATIO = Quantity(msg("Gain ratio"), "GainRatio(D, A)", msg("a gain ratio of {value}"))

LOG_WORTH = Quantity(msg("Significance, −log₁₀ p"), "−log₁₀ p", msg("an adjusted p of {value}"))

_NODE_ENTROPY = msg_as("of a node", "Entropy")
ENTROPY = Criterion(
    "entropy",
    "classification",
    entropy_loss,
    title=msg("Entropy"),
    symbol="H(D)",
    formula=Formula("−", "{p} {log} {p}"),
    impurity_title=_NODE_ENTROPY,
    remainder=Quantity(msg("Conditional entropy"), "H(D|A)", msg("a conditional entropy of {value}")),
    gain=Quantity(msg("Information gain"), "Gain(D, A)", msg_as("a gain", "{value} bits")),
    glossary=(
        Term(_NODE_ENTROPY, "H(D) = −Σ pₖ log₂ pₖ", msg("The bits it takes, on average, to name a row's class.")),
        Term(
            msg("Conditional entropy"),
            "H(D|A) = Σ |Dᵢ|/|D| H(Dᵢ)",
            msg("What is left once the feature is known."),
        ),
        Term(
            msg("Information gain"),
            "Gain(D, A) = H(D) − H(D|A)",
            msg("The entropy that a split removes. Higher is better."),
        ),
        Term(
            msg("Split information"),
            "SplitInfo(D, A) = −Σ |Dᵢ|/|D| log₂ |Dᵢ|/|D|",
            msg("How finely the feature cuts the rows, whatever their class."),
        ),
        Term(
            GAIN_RATIO.title,
            "GainRatio(D, A) = Gain(D, A) / SplitInfo(D, A)",
            msg("Gain, marked down for many branches. Higher is better."),
        ),
    ),
    colour="#0e9aa7",
    dash="solid",
    is_in_bits=True,
)
GINI = Criterion(
    "gini",
    "classification",
    gini_loss,
    title=msg("Gini"),
    symbol="Gini(D)",
    formula=Formula("1 − ", "({p})²"),
    impurity_title=msg("Gini impurity"),
    remainder=Quantity(msg("Gini index"), "Gini(D, A)", msg("a Gini index of {value}")),
    gain=Quantity(msg("Gini decrease"), "ΔGini(D, A)", msg("a Gini decrease of {value}")),
    glossary=(
        Term(
            msg("Gini impurity"),
            "Gini(D) = 1 − Σ pₖ²",
            msg("The chance that two random draws differ in class."),
        ),
        Term(
            msg_as("of a split", "Gini index"),
            "Gini(D, A) = Σ |Dᵢ|/|D| Gini(Dᵢ)",
            msg("The Gini that a split leaves. Lower is better."),
        ),
    ),
    colour="#d6456f",
    dash="dash",
)
MISCLASSIFICATION = Criterion(
    "misclassification",
    "classification",
    misclassification_loss,
    title=msg("Misclassification"),
    symbol=msg("Error(D)"),
    formula=Formula("1 − ", "{p}", of_largest=True),
    impurity_title=msg("Error rate"),
    remainder=Quantity(
        msg("Error rate after the split"), msg("Error(D, A)"), msg("an error rate of {value}"), msg("Error rate")
    ),
    gain=Quantity(msg("Drop in error rate"), msg("ΔError(D, A)"), msg("a drop in error rate of {value}")),
    glossary=(
        Term(
            msg("Misclassification"),
            msg("Error(D) = 1 − max pₖ"),
            msg("How often guessing the majority is wrong."),
        ),
    ),
    colour="#7b8494",
    dash="dot",
    # Most splits leave the majorities alone, so splitting without gain would peel off one row a level.
    splits_without_gain=False,
)
SQUARED_ERROR = Criterion(
    "squared_error",
    "regression",
    squared_error_loss,
    title=msg("Squared error"),
    symbol="SSE(D)",
    formula=None,
    impurity_title=msg("Squared error around the mean, before the split"),
    remainder=Quantity(
        msg("Squared error around each branch's own mean"),
        "SSE(D, A)",
        msg("a squared error of {value}"),
        msg("Squared error"),
    ),
    gain=Quantity(msg("Drop in squared error"), "ΔSSE(D, A)", msg("a drop in squared error of {value}")),
    glossary=(Term(msg("Squared error"), "SSE(D) = Σ (y − ȳ)²", msg("How far numbers lie from their mean.")),),
    colour="#3b6fd4",
    dash="solid",
)

CRITERIA = {criterion.name: criterion for criterion in (ENTROPY, GINI, MISCLASSIFICATION, SQUARED_ERROR)}


def criteria_for(task: Task) -> dict[str, Criterion]:
    return {name: criterion for name, criterion in CRITERIA.items() if criterion.task == task}
