"""One row's prediction as a sum or a vote, with its numbers put in."""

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
MAX_VALUES = 12  # of the row


def figures(found: RowSum) -> Callable[[float], str]:
    """With decimals enough for the usual term."""
    return partial(signed, scale=float(np.median(np.abs(found.terms).max(axis=1))))


def prediction(found: RowSum) -> str:
    schema = found.model.schema
    return words.class_name(schema, int(found.prediction)) if schema.classes else figures(found)(found.prediction)


def headline(found: RowSum) -> Text:
    return plural(
        "For row {row}, {count} tree predicts {target} = {prediction}.",
        "For row {row}, {count} trees together predict {target} = {prediction}.",
        len(found.model.trees),
        row=row_number(found.row, 0),
        target=shorten(found.model.schema.target.name),
        prediction=prediction(found),
    )


def _average(found: RowSum) -> list[Block]:
    schema, count = found.model.schema, str(len(found.model))
    if not schema.classes:
        terms = summed(list(map(figures(found), found.terms[:, 0].tolist())))
        caption = msg("The mean of the trees' predictions")
        return [Equation("f(x)", [[Fraction("1", count), " (", *terms, ")"]], prediction(found), caption)]
    shares = (
        Equation(
            words.class_name(schema, k, 24), [[Fraction(amount(found.totals[k]), count)]], percent(found.answer[k])
        )
        for k in found.leading_classes(MAX_CLASSES)
    )
    return [*shares, aside(msg("Each tree has one vote. A leaf of mixed rows divides it among their classes."))]


def _vote(found: RowSum) -> list[Block]:
    schema = found.model.schema
    if len(schema.classes) == 2:
        terms, caption = found.signed_terms, msg("Each tree's α, with the sign of its class")
        total = Equation(
            "f(x)", [["Σ α G(x)"], summed(list(map(signed, terms.tolist())))], signed(terms.sum()), caption
        )
        return [total, *signs(schema)]
    totals = (
        Equation(
            words.class_name(schema, k, 24),
            [summed([signed(term) for term in found.terms[:, k].tolist() if term])],
            signed(found.totals[k]),
        )
        for k in found.leading_classes(MAX_CLASSES)
    )
    return [*totals, aside(msg("Each tree adds its α to its class, and the largest total wins."))]


def _sum(found: RowSum, model: GradientBoosting, output: int) -> list[Block]:
    show, loss = figures(found), model.loss
    terms = summed(list(map(show, [model.start[output], *found.terms[:, output].tolist()])))
    steps, total = [["f₀(x) + Σ ν T(x)"], terms], show(found.totals[output])
    if not isinstance(loss, LogLoss):
        return [Equation("f(x)", steps, total, msg("The start, and each tree's value times the learning rate"))]
    label = words.class_name(model.schema, loss.scored[output], 24)
    caption = msg("The score of {label}: the start, and each tree's value times the learning rate", label=label)
    chances = (
        Equation(
            "p",
            [probability(loss, found.totals, k, show)],
            percent(found.answer[loss.scored[k]]),
            msg("The probability of {label}", label=words.class_name(model.schema, loss.scored[k], 24)),
        )
        for k in dict.fromkeys([output, int(found.totals.argmax())])
    )
    return [Equation("f(x)", steps, total, caption), *chances]


def calculation(found: RowSum, output: int) -> list[Block]:
    if isinstance(found.model, GradientBoosting):
        return _sum(found, found.model, output)
    return _vote(found) if isinstance(found.model, AdaBoost) else _average(found)


def the_row(found: RowSum) -> list[Block]:
    """With the features that its leaves ask about."""
    schema, values = found.row.schema, found.row.x[:, 0].tolist()
    leaves = (leaf for each in found.leaves for leaf in each)
    asked = dict.fromkeys(k for tree, leaf in zip(found.model.trees, leaves, strict=True) for k in rule_of(tree, leaf))
    shown = {k: msg("missing") if np.isnan(values[k]) else shorten(schema.features[k].show(values[k])) for k in asked}
    cells = [joined([words.feature_name(schema, k), value], " = ") for k, value in shown.items()]
    actual = msg(
        "In the table, {target} is {value}.",
        target=shorten(schema.target.name),
        value=shorten(schema.target.show(found.row.y.item())),
    )
    seen = msg("The trees were grown without this row.") if found.is_unseen else msg("It is a training row.")
    return [
        Paragraph(sentences(actual, seen)),
        *[aside(msg("The row has {values}.", values=listed(cells, MAX_VALUES)))] * bool(cells),
        *[aside(sentences(MISSING_VALUES, msg("The list names the heaviest.")))]
        * any(np.isnan(values[k]) for k in asked),
    ]
