"""This module writes out an ensemble's prediction for one row as a sum or a vote, with its numbers put in."""

from collections.abc import Callable
from functools import partial

import numpy as np

from treeviz.data.feature import UNSEEN
from treeviz.data.schema import Schema
from treeviz.engine.ensembles.ensemble import Combination
from treeviz.explain.conditions import rule_of
from treeviz.explain.row_sum import RowSum
from treeviz.messages import Text, amount, joined, listed, msg, plural, sentences, shorten
from treeviz.phrase import words
from treeviz.phrase.adaboost import signs
from treeviz.phrase.contributions import value_of
from treeviz.phrase.document import Block, Equation, Fraction, Paragraph
from treeviz.phrase.gradient_boosting import probability
from treeviz.phrase.numbers import percent, signed
from treeviz.phrase.sums import MISSING_VALUES, aside, row_number, summed

MAX_CLASSES = 4
FIRST_TERMS = 10
MAX_VALUES = 12  # the row's values that are listed


def figures(row_sum: RowSum) -> Callable[[float], str]:
    """Return a function that formats numbers with enough decimals for the median term of the sum.

    The terms of a booster that has converged are nearly 0, so they get at most one decimal more than its first ones.
    """
    sizes = np.abs(row_sum.terms).max(axis=1)
    return partial(signed, scale=float(max(np.median(sizes), np.median(sizes[:FIRST_TERMS]) / 10)))


def prediction(row_sum: RowSum) -> str:
    schema = row_sum.model.schema
    if schema.classes:
        return words.class_name(schema, int(row_sum.prediction))
    return (figures(row_sum) if row_sum.model.link.function == "identity" else signed)(row_sum.prediction)


def headline(row_sum: RowSum) -> Text:
    return plural(
        "For row {row}, {count} tree predicts {target} = {prediction}.",
        "For row {row}, {count} trees together predict {target} = {prediction}.",
        len(row_sum.model.trees),
        row=row_number(row_sum.row, 0),
        target=shorten(row_sum.model.schema.target.name),
        prediction=prediction(row_sum),
    )


def _average(row_sum: RowSum) -> list[Block]:
    schema, count = row_sum.model.schema, str(len(row_sum.model))
    if not schema.classes:
        terms = summed(list(map(figures(row_sum), row_sum.terms[:, 0].tolist())))
        caption = msg("The mean of the trees' predictions")
        return [Equation("f(x)", [[Fraction("1", count), " (", *terms, ")"]], prediction(row_sum), caption)]
    shares = (
        Equation(
            words.class_name(schema, k, 24), [[Fraction(amount(row_sum.totals[k]), count)]], percent(row_sum.answer[k])
        )
        for k in row_sum.leading_classes(MAX_CLASSES)
    )
    return [*shares, aside(msg("Each tree has one vote. A leaf of mixed rows divides it among their classes."))]


def _vote(row_sum: RowSum) -> list[Block]:
    schema = row_sum.model.schema
    if len(schema.classes) == 2:
        terms, caption = row_sum.signed_terms, msg("Each tree's α, with the sign of its class")
        total = Equation(
            "f(x)", [["Σ α G(x)"], summed(list(map(signed, terms.tolist())))], signed(terms.sum()), caption
        )
        return [total, *signs(schema)]
    totals = (
        Equation(
            words.class_name(schema, k, 24),
            [summed([signed(term) for term in row_sum.terms[:, k].tolist() if term])],
            signed(row_sum.totals[k]),
        )
        for k in row_sum.leading_classes(MAX_CLASSES)
    )
    return [*totals, aside(msg("Each tree adds its α to its class, and the largest total wins."))]


def _sum(row_sum: RowSum, output: int) -> list[Block]:
    show, model, link = figures(row_sum), row_sum.model, row_sum.model.link
    terms = summed(list(map(show, [model.start[output], *row_sum.terms[:, output].tolist()])))
    has_rate, total = set(model.factors) != {1}, show(row_sum.totals[output])
    steps = [["f₀(x) + Σ ν T(x)" if has_rate else "f₀(x) + Σ T(x)"], terms]
    parts = (
        msg("the start, and each tree's value times the learning rate")
        if has_rate
        else msg("the start, and each tree's value")
    )
    if not link.classes:
        score = Equation("f(x)", steps, total, words.titled(msg("The sum"), parts))
        formula = [f"exp({total})"] if link.function == "log" else probability(link, row_sum.totals, 0, show)
        return [score] if link.function == "identity" else [score, Equation("ŷ", [formula], prediction(row_sum))]
    label = words.class_name(model.schema, link.scored[output], 24)
    chances = (
        Equation(
            "p",
            [probability(link, row_sum.totals, k, show)],
            percent(row_sum.answer[link.scored[k]]),
            msg("The probability of {label}", label=words.class_name(model.schema, link.scored[k], 24)),
        )
        for k in dict.fromkeys([output, int(row_sum.totals.argmax())])
    )
    return [Equation("f(x)", steps, total, words.titled(msg("The score of {label}", label=label), parts)), *chances]


def calculation(row_sum: RowSum, output: int) -> list[Block]:
    if row_sum.model.combination is Combination.SUM:
        return _sum(row_sum, output)
    return _vote(row_sum) if row_sum.model.combination is Combination.VOTE else _average(row_sum)


def actual(schema: Schema, y: float) -> Text:
    """State a row's target, or nothing if the table does not have one that the model knows."""
    if np.isnan(y) or (schema.classes and y == UNSEEN):
        return ""
    sentence = msg("In the table, {target} is {value}.", target=shorten(schema.target.name))
    return sentence.given(value=shorten(schema.target.show(y)))


def the_row(row_sum: RowSum) -> list[Block]:
    """Describe the row: its actual target, whether it is a training row, and the values that the trees ask about."""
    schema, values = row_sum.row.schema, row_sum.row.x[:, 0].tolist()
    leaves = (leaf for each in row_sum.leaves for leaf in each)
    asked = dict.fromkeys(
        k for tree, leaf in zip(row_sum.model.trees, leaves, strict=True) for k in rule_of(tree, leaf)
    )
    cells = [joined([words.feature_name(schema, k), value_of(schema, k, values[k])], " = ") for k in asked]
    seen: dict[bool | None, Text] = {
        True: msg("The trees were grown without this row."),
        False: msg("It is a training row."),
        None: "",
    }
    blocks: list[Block] = [Paragraph(sentences(actual(schema, row_sum.row.y.item()), seen[row_sum.is_unseen]))]
    if cells:
        blocks.append(aside(msg("The row has {values}.", values=listed(cells, MAX_VALUES))))
    splits = (
        node.split for tree in row_sum.model.trees for node in tree.nodes[:1] if node.split and not tree.has_surrogates
    )
    if any(np.isnan(values[k]) for k in asked) and any(split.missing is None for split in splits):
        blocks.append(aside(sentences(MISSING_VALUES, msg("The list names the heaviest."))))
    return blocks
