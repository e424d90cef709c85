"""This module lists the trees in one row's prediction, or in one feature's part of it, each with a bar."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from treeviz.arrays import Floats
from treeviz.draw import palette
from treeviz.draw.scenes.plane import SIDE, Scene
from treeviz.draw.waterfall import direction_colours
from treeviz.engine.contributions import SplitPart
from treeviz.engine.ensembles.ensemble import Combination
from treeviz.engine.routing import parts_taken
from treeviz.engine.tree import Tree
from treeviz.explain.contributions import RowContributions
from treeviz.explain.row_sum import RowSum
from treeviz.messages import Text, joined, msg, tr
from treeviz.phrase import words
from treeviz.phrase.contributions import score_words
from treeviz.phrase.escape import printable
from treeviz.phrase.numbers import signed, with_sign
from treeviz.phrase.row_sum import figures
from treeviz.phrase.sums import leaf_rule

MAX_LINES = 1_000
MAX_RULE = 160  # characters, which wrap onto about three lines


class _Bars(NamedTuple):
    starts: Floats
    ends: Floats
    outputs: list[str]
    totals: list[str]
    colours: list[str]
    title: Text  # the heading of the totals' column


def _of_scores(row_sum: RowSum, output: int) -> _Bars:
    running, terms, show = row_sum.running[:, output], row_sum.terms[:, output].tolist(), figures(row_sum)
    colours = [palette.ACCENT if term >= 0 else palette.RATIO for term in terms]
    outputs = [with_sign(show(term)) for term in terms]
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
    if row_sum.model.combination is Combination.VOTE and len(schema.classes) == 2:
        terms, title = row_sum.signed_terms, msg("Sum so far")
        ends = terms.cumsum()
    else:
        terms, title = row_sum.terms.max(axis=1), msg("Its class so far")
        ends = row_sum.running[1:][np.arange(len(choices)), choices]
    outputs = [
        f"{palette.glyph(k)} {words.class_name(schema, k, 14)}, {with_sign(signed(term))}"
        for k, term in zip(choices, terms.tolist(), strict=True)
    ]
    colours = palette.class_colours(schema)
    return _Bars(ends - terms, ends, outputs, list(map(signed, ends.tolist())), [colours[k] for k in choices], title)


def scene(row_sum: RowSum, output: int) -> Scene:
    model = row_sum.model
    if model.combination is Combination.SUM:
        bars = _of_scores(row_sum, output)
    else:
        bars = _of_votes(row_sum) if model.schema.classes else _of_numbers(row_sum)
    spans = np.array([bars.starts, bars.ends]) / 2
    places = (spans - spans.min()) / (np.ptp(spans) or 1) * SIDE
    rules = [leaf_rule(model.trees_of(k)[output], leaves[output], MAX_RULE) for k, leaves in enumerate(row_sum.leaves)]
    lines = [
        {
            "number": k + 1,
            "leaf": leaves[output],
            "cells": list(map(printable, (rules[k], bars.outputs[k], bars.totals[k]))),
            "span": places[:, k].round().tolist(),
            "colour": bars.colours[k],
        }
        for k, leaves in enumerate(row_sum.leaves)
    ]
    return {
        "header": [tr("Tree"), tr("The row's leaf"), tr("Says"), str(bars.title)],
        "lines": lines,
        "hint": tr("Click to open"),
    }


def _side_taken(tree: Tree, index: int, row: Floats) -> Text:
    """Name the branch that a row would take at a node, or all its branches if it has no one branch."""
    split, taken = tree.nodes[index].split, np.flatnonzero(parts_taken(tree, index, row[:, None]))
    assert split
    return words.branch(tree.schema, split, taken.item()) if len(taken) == 1 else words.branches(tree.schema, split)


def of_feature(found: RowContributions, trees: list[list[SplitPart]]) -> Scene:
    """List the trees that a feature's contribution comes from or, for a single tree, its splits."""
    model, scores, (down, up) = found.model, score_words(found), direction_colours(found.explainer)
    groups = [[part] for parts in trees for part in parts] if len(model.trees) == 1 else trees
    amounts = np.array([sum(part.amount for part in parts) for parts in groups])
    low, high = amounts.min(initial=0), amounts.max(initial=0)
    finer = replace(scores, size=float(np.abs(amounts).max(initial=0)))

    def line(parts: list[SplitPart], amount: float, total: float) -> Scene:
        tree, first = model.trees[parts[0].member], parts[0]
        nodes = {tree.nodes[part.node].split: part.node for part in parts}  # one for each split
        asked = joined((_side_taken(tree, index, found.row) for index in nodes.values()), msg("; "))
        where = (
            msg("{branch}, {place}", branch=asked, place=words.place(tree, first.node))
            if len(model.trees) == 1
            else asked
        )
        return {
            "number": first.member // model.trees_a_round + 1,
            "leaf": first.node,
            "cells": list(map(printable, (where, finer.change(amount), scores.change(total)))),
            "span": [round((each - low) / ((high - low) or 1) * SIDE) for each in (0, amount)],
            "colour": up if amount >= 0 else down,
        }

    return {
        "header": [tr("Tree"), tr("The row's side"), tr("Adds"), tr("So far")],
        "lines": list(map(line, groups[:MAX_LINES], amounts.tolist(), amounts.cumsum().tolist())),
        "hint": tr("Click to open"),
    }
