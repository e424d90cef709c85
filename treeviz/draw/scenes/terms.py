"""A line for each tree in one row's sum, with a bar from the total before it to the total after."""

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
    says: list[str]
    totals: list[str]
    colours: list[str]
    title: Text  # of the totals


def _with_sign(figure: str) -> str:
    return figure if figure.startswith("−") else f"+{figure}"


def _of_scores(found: RowSum, output: int) -> _Bars:
    running, terms, show = found.running[:, output], found.terms[:, output].tolist(), figures(found)
    colours = [palette.ACCENT if term >= 0 else palette.RATIO for term in terms]
    says = [_with_sign(show(term)) for term in terms]
    return _Bars(running[:-1], running[1:], says, list(map(show, running[1:].tolist())), colours, msg("Sum so far"))


def _of_numbers(found: RowSum) -> _Bars:
    """Each bar is a tree's distance from the mean of all."""
    values, show = found.terms[:, 0], figures(found)
    means = [found.model.blend(total, count).item() for count, total in enumerate(found.running[1:], 1)]
    says, colours = list(map(show, values.tolist())), [palette.NUMBERS] * len(values)
    return _Bars(
        np.full(len(values), found.prediction), values, says, list(map(show, means)), colours, msg("Mean so far")
    )


def _of_votes(found: RowSum) -> _Bars:
    """AdaBoost between two classes pulls one total either way. Otherwise each class has its own."""
    schema, choices = found.model.schema, found.choices
    if isinstance(found.model, AdaBoost) and len(schema.classes) == 2:
        terms, title = found.signed_terms, msg("Sum so far")
        ends = terms.cumsum()
    else:
        terms, title = found.terms.max(axis=1), msg("Its class so far")
        ends = found.running[1:][np.arange(len(choices)), choices]
    says = [
        f"{palette.glyph(k)} {words.class_name(schema, k, 14)}, {_with_sign(signed(term))}"
        for k, term in zip(choices, terms.tolist(), strict=True)
    ]
    colours = palette.class_colours(schema)
    return _Bars(ends - terms, ends, says, list(map(signed, ends.tolist())), [colours[k] for k in choices], title)


def scene(found: RowSum, output: int) -> Scene:
    model = found.model
    if isinstance(model, GradientBoosting):
        bars = _of_scores(found, output)
    else:
        bars = _of_votes(found) if model.schema.classes else _of_numbers(found)
    spans = np.array([bars.starts, bars.ends]) / 2
    places = (spans - spans.min()) / (np.ptp(spans) or 1) * SIDE
    lines = [
        {
            "leaf": leaves[output],
            "cells": list(
                map(printable, (leaf_rule(model.trees_of(k)[output], leaves[output]), bars.says[k], bars.totals[k]))
            ),
            "span": places[:, k].round().tolist(),
            "colour": bars.colours[k],
        }
        for k, leaves in enumerate(found.leaves)
    ]
    return {
        "header": [tr("Tree"), tr("The row's leaf"), tr("Says"), str(bars.title)],
        "lines": lines,
        "hint": tr("Click a line to open its tree"),
    }
