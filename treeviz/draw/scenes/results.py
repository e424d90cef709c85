"""This module builds the scenes of a confusion matrix, and of the probability threshold that changes one."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from treeviz.arrays import Ints
from treeviz.draw import palette
from treeviz.explain.results import Results
from treeviz.explain.thresholds import STEPS, Thresholds
from treeviz.messages import Text, msg, shorten, tr
from treeviz.phrase import scores
from treeviz.phrase.escape import printable
from treeviz.phrase.numbers import number, percent, share


def _cells(matrix: Ints) -> list[list[dict[str, Any]]]:
    """Return the cells of a confusion matrix.

    Each cell is shaded by its share of its actual class, so that the mistakes on a rare class show.
    """
    shades = (matrix / np.maximum(1, matrix.sum(axis=1, keepdims=True))).round(2).tolist()
    return [
        [{"text": f"{count:,}", "shade": shade, "isEmpty": not count} for count, shade in zip(*row, strict=True)]
        for row in zip(matrix.tolist(), shades, strict=True)
    ]


def _frame(actual: Sequence[Text], columns: int) -> dict[str, Any]:
    names = [{"name": printable(shorten(name, 60))} for name in actual]
    words = {"actual": tr("Actual"), "predicted": tr("Predicted"), "hint": tr("Click a cell to see its rows.")}
    return {"rows": names, "columns": names[:columns], "words": words}


def confusion(results: Results) -> dict[str, Any]:
    matrix = results.confusion
    return _frame(scores.actual_names(results), matrix.shape[1]) | {"cells": _cells(matrix)}


def threshold(thresholds: Thresholds) -> dict[str, Any]:
    label, matrices = scores.positive_name(thresholds), thresholds.matrices
    side = int(not thresholds.is_class_first)
    called = matrices[:, :, side]
    arrivals = (called - np.vstack([called[1:], [0, 0]]))[:, [side, 1 - side]]  # the rows with and without the class
    figures = {
        msg("Precision"): thresholds.precision,
        msg("Recall"): thresholds.recall,
        msg("Accuracy"): thresholds.accuracy,
        msg("Share predicted {label}", label=label): thresholds.called,
    }
    results = [
        {
            "highest": thresholds.highest.item(k),
            "cells": _cells(matrices[k]),
            "figures": [share(values.item(k)) for values in figures.values()],
            "points": [
                [round(x.item(k), 4), round(thresholds.recall.item(k), 4)]
                for x in (thresholds.false_rate, thresholds.called)
            ],
            "bars": (arrivals[k] / arrivals.max()).round(3).tolist(),
        }
        for k in range(len(matrices))
    ]
    curves = [
        (msg("ROC curve: AUC {area}", area=number(thresholds.area)), msg("False positive rate"), msg("Recall")),
        (
            msg("Cumulative gains"),
            msg("Share of rows, the likeliest first"),
            msg("Share of {label} captured", label=label),
        ),
    ]
    return {
        "matrix": _frame(scores.side_names(thresholds), 2),
        "results": results,
        "figures": [{"name": printable(name)} for name in figures],
        "curves": [{"words": dict(zip(("title", "x", "y"), map(printable, each), strict=True))} for each in curves],
        "steps": STEPS,
        "usual": int(thresholds.default),
        "ticks": [percent(tick / 4) for tick in range(5)],
        "colour": palette.class_colours(thresholds.table.schema)[thresholds.positive],
        "words": {
            "threshold": printable(msg("Predict {label} from a probability of", label=label)),
            "above": printable(msg("Rows of {label}", label=label)),
            "below": tr("Other rows"),
            "reset": tr("Reset"),
            "chance": tr("at random"),
        },
    }
