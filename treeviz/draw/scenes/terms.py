"""This module lists the trees in one row's prediction, each with a bar that shows what the tree adds to the total."""

from typing import NamedTuple

import numpy as np

from treeviz.arrays import Floats
from treeviz.draw import palette
from treeviz.draw.scenes.plane import SIDE, Scene
from treeviz.engine.ensembles.adaboost import AdaBoost
from treeviz.engine.ensembles.gradient_boosting import GradientBoosting
from treeviz.explain.row_sum import RowSum
from treeviz.messages import Text, msg, tr
from treeviz.phrase import words
from treeviz.phrase.escape import printable
from treeviz.phrase.numbers import signed
from treeviz.phrase.row_sum import figures
from treeviz.phrase.sums import leaf_rule


class _Bars(NamedTuple):
    starts: Floats
    ends: Floats
    outputs: list[str]
    totals: list[str]
    colours: list[str]
    title: Text  # the heading of the totals' column


def _with_sign(figure: str) -> str:
    return figure if figure.startswith("−") else f"+{figure}"


def _of_scores(row_sum: RowSum, output: int) -> _Bars:
    running, terms, show = row_sum.running[:, output], row_sum.terms[:, output].tolist(), figures(row_sum)
    colours = [palette.ACCENT if term >= 0 else palette.RATIO for term in terms]
    outputs = [_with_sign(show(term)) for term in terms]
    return _Bars(running[:-1], running[1:], outputs, list(map(show, running[1:].tolist())), colours, msg("Sum so far"))


def _of_numbers(row_sum: RowSum) -> _Bars:
    """Return the bars of a regression forest. Each bar runs from the mean of all the trees to one tree's prediction."""
    values, show = row_sum.terms[:, 0], figures(row_sum)
    means = [row_sum.model.blend(total, count).item() for count, total in enumerate(row_sum.running[1:], 1)]
    outputs, colours = list(map(show, values.tolist())), [palette.NUMBERS] * len(values)
    return _Bars(
        np.full(len(values), row_sum.prediction), values, outputs, list(map(show, means)), colours, msg("Mean so far")
    )


def _of_votes(row_sum: RowSum) -> _Bars:
    """Return the bars of a vote.

    AdaBoost with two classes has one signed total, and otherwise each class has its own.
    """
    schema, choices = row_sum.model.schema, row_sum.choices
    if isinstance(row_sum.model, AdaBoost) and len(schema.classes) == 2:
        terms, title = row_sum.signed_terms, msg("Sum so far")
        ends = terms.cumsum()
    else:
        terms, title = row_sum.terms.max(axis=1), msg("Its class so far")
        ends = row_sum.running[1:][np.arange(len(choices)), choices]
    outputs = [
        f"{palette.glyph(k)} {words.class_name(schema, k, 14)}, {_with_sign(signed(term))}"
        for k, term in zip(choices, terms.tolist(), strict=True)
    ]
    colours = palette.class_colours(schema)
    return _Bars(ends - terms, ends, outputs, list(map(signed, ends.tolist())), [colours[k] for k in choices], title)


def scene(row_sum: RowSum, output: int) -> Scene:
    model = row_sum.model
    if isinstance(model, GradientBoosting):
        bars = _of_scores(row_sum, output)
    else:
        bars = _of_votes(row_sum) if model.schema.classes else _of_numbers(row_sum)
    spans = np.array([bars.starts, bars.ends]) / 2
    places = (spans - spans.min()) / (np.ptp(spans) or 1) * SIDE
    lines = [
        {
            "leaf": leaves[output],
            "cells": list(
                map(printable, (leaf_rule(model.trees_of(k)[output], leaves[output]), bars.outputs[k], bars.totals[k]))
            ),
            "span": places[:, k].round().tolist(),
            "colour": bars.colours[k],
        }
        for k, leaves in enumerate(row_sum.leaves)
    ]
    return {
        "header": [tr("Tree"), tr("The row's leaf"), tr("Says"), str(bars.title)],
        "lines": lines,
        "hint": tr("Click a line to open its tree"),
    }
