"""This module writes out an ensemble's prediction for one row as a sum or a vote, with its numbers put in."""

from collections.abc import Callable
from functools import partial

import numpy as np

from treeviz.engine.ensembles.adaboost import AdaBoost
from treeviz.engine.ensembles.gradient_boosting import GradientBoosting
from treeviz.engine.ensembles.losses import LogLoss
from treeviz.explain.conditions import rule_of
from treeviz.explain.row_sum import RowSum
from treeviz.messages import Text, amount, joined, listed, msg, plural, sentences, shorten
from treeviz.phrase import words
from treeviz.phrase.adaboost import signs
from treeviz.phrase.document import Block, Equation, Fraction, Paragraph
from treeviz.phrase.gradient_boosting import probability
from treeviz.phrase.numbers import percent, signed
from treeviz.phrase.sums import MISSING_VALUES, aside, row_number, summed

MAX_CLASSES = 4
MAX_VALUES = 12  # the row's values that are listed


def figures(row_sum: RowSum) -> Callable[[float], str]:
    """Return a function that formats numbers with enough decimals for the median term of the sum."""
    return partial(signed, scale=float(np.median(np.abs(row_sum.terms).max(axis=1))))


def prediction(row_sum: RowSum) -> str:
    schema = row_sum.model.schema
    return words.class_name(schema, int(row_sum.prediction)) if schema.classes else figures(row_sum)(row_sum.prediction)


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


def _sum(row_sum: RowSum, model: GradientBoosting, output: int) -> list[Block]:
    show, loss = figures(row_sum), model.loss
    terms = summed(list(map(show, [model.start[output], *row_sum.terms[:, output].tolist()])))
    steps, total = [["f₀(x) + Σ ν T(x)"], terms], show(row_sum.totals[output])
    if not isinstance(loss, LogLoss):
        return [Equation("f(x)", steps, total, msg("The start, and each tree's value times the learning rate"))]
    label = words.class_name(model.schema, loss.scored[output], 24)
    caption = msg("The score of {label}: the start, and each tree's value times the learning rate", label=label)
    chances = (
        Equation(
            "p",
            [probability(loss, row_sum.totals, k, show)],
            percent(row_sum.answer[loss.scored[k]]),
            msg("The probability of {label}", label=words.class_name(model.schema, loss.scored[k], 24)),
        )
        for k in dict.fromkeys([output, int(row_sum.totals.argmax())])
    )
    return [Equation("f(x)", steps, total, caption), *chances]


def calculation(row_sum: RowSum, output: int) -> list[Block]:
    if isinstance(row_sum.model, GradientBoosting):
        return _sum(row_sum, row_sum.model, output)
    return _vote(row_sum) if isinstance(row_sum.model, AdaBoost) else _average(row_sum)


def the_row(row_sum: RowSum) -> list[Block]:
    """Describe the row: its actual target, whether it is a training row, and the values that the trees ask about."""
    schema, values = row_sum.row.schema, row_sum.row.x[:, 0].tolist()
    leaves = (leaf for each in row_sum.leaves for leaf in each)
    asked = dict.fromkeys(
        k for tree, leaf in zip(row_sum.model.trees, leaves, strict=True) for k in rule_of(tree, leaf)
    )
    shown = {k: msg("missing") if np.isnan(values[k]) else shorten(schema.features[k].show(values[k])) for k in asked}
    cells = [joined([words.feature_name(schema, k), value], " = ") for k, value in shown.items()]
    actual = msg(
        "In the table, {target} is {value}.",
        target=shorten(schema.target.name),
        value=shorten(schema.target.show(row_sum.row.y.item())),
    )
    seen = msg("The trees were grown without this row.") if row_sum.is_unseen else msg("It is a training row.")
    blocks: list[Block] = [Paragraph(sentences(actual, seen))]
    if cells:
        blocks.append(aside(msg("The row has {values}.", values=listed(cells, MAX_VALUES))))
    if any(np.isnan(values[k]) for k in asked):
        blocks.append(aside(sentences(MISSING_VALUES, msg("The list names the heaviest."))))
    return blocks
