"""This module says what errors cost, and why a node therefore predicts the class that it does."""

import numpy as np

from treeviz.arrays import Floats
from treeviz.data.costs import class_factors, named_costs
from treeviz.data.schema import Schema
from treeviz.engine.tree import Tree
from treeviz.explain.results import Results
from treeviz.messages import Text, listed, msg, sentences, shorten
from treeviz.numerics import leaders
from treeviz.phrase.document import Block, Equation, Expression, Paragraph
from treeviz.phrase.formulas import with_signs
from treeviz.phrase.numbers import cost, number, percent
from treeviz.phrase.words import class_name

MAX_LISTED = 4


def summary(schema: Schema) -> Text:
    """List the errors that cost anything other than 1."""
    each = (
        msg(
            "{actual} taken for {predicted} costs {cost}",
            actual=shorten(str(actual)),
            predicted=shorten(str(predicted)),
            cost=cost(value),
        )
        for (actual, predicted), value in named_costs(schema.target).items()
    )
    return msg("Costs: {errors}; any other error costs 1.", errors=listed(each, MAX_LISTED))


def in_the_search(tree: Tree) -> Text:
    """Say what the costs do to the splits' scores. The text is empty if there is nothing to say."""
    if tree.schema.target.costs and tree.recipe.merges:
        return msg("CHAID's tests count the rows as they are. The costs decide only what a leaf predicts.")
    if tree.cost_factors is None:
        return ""
    factors = enumerate(class_factors(tree.schema.target).tolist())
    each = (f"{class_name(tree.schema, k, 20)} × {cost(factor)}" for k, factor in factors)
    return msg("A row weighs what its errors cost: {weights}.", weights=listed(each, 2 * MAX_LISTED))


def expected_costs(schema: Schema, shares: Floats) -> list[Block]:
    """Work out what each answer would cost per row, the cheapest first, where the classes have these shares."""
    matrix = schema.target.cost_matrix
    expected, chosen = shares @ matrix, int(schema.target.decide(shares))
    if leaders(shares)[chosen]:
        reason = msg("Saying {label} costs least.")
    else:
        reason = msg(
            "The chance of {label} is only {share}, but saying so costs least.", share=percent(shares.item(chosen))
        )

    def line(answer: int) -> Equation:
        wrong = np.flatnonzero(shares * matrix[:, answer])
        terms: list[Expression] = [[f"{number(shares[k])} × {cost(matrix[k, answer])}"] for k in wrong]
        name = msg("Cost of saying {label}", label=class_name(schema, answer, 20))
        return Equation(name, [with_signs(terms, "+")] if terms else [], number(expected.item(answer)))

    answers = dict.fromkeys([chosen, *expected.argsort(kind="stable")[:MAX_LISTED].tolist()])
    meaning = msg("Each term is a class's share times what that error costs.")
    return [
        Paragraph(sentences(reason.given(label=class_name(schema, chosen)), meaning), "aside"),
        *map(line, answers),
    ]


def total(results: Results) -> Equation:
    """Add up the cost of the errors in a confusion matrix."""
    matrix, counts = results.table.schema.target.cost_matrix, results.confusion
    prices = np.vstack([matrix, np.ones(len(matrix))])[: len(counts)]  # an error on an unseen class costs 1
    cells = zip(*(counts * prices).nonzero(), strict=True)
    terms: list[Expression] = [[f"{counts[cell]:,} × {cost(prices[cell])}"] for cell in cells]
    return Equation(msg("Cost"), [with_signs(terms, "+")] if terms else [], cost(results.cost))


def ratio(miss: float, false_alarm: float) -> Text:
    return msg("{first} to {second}", first=cost(miss), second=cost(false_alarm))
