"""This module writes out a test of significance: the observed and expected counts, χ² or F, and p."""

import numpy as np

from treeviz.data.schema import Schema
from treeviz.engine.significance import MIN_EXPECTED, GroupTest
from treeviz.engine.splits import Split
from treeviz.messages import Text, amount, joined, msg, msg_as, plural, sentences
from treeviz.phrase import words
from treeviz.phrase.document import Block, Equation, Expression, Fraction, Grid, Heading, Paragraph
from treeviz.phrase.formulas import MAX_CLASSES, MAX_ROWS, with_signs
from treeviz.phrase.numbers import number, p_value, quantity

TITLE = msg("Could it be chance?")
FLATTERED = msg(
    "This p holds for a split that was fixed in advance. The search took the best of many on these same rows, which "
    "makes p look smaller than it should."
)


def symbol(test: GroupTest) -> str:
    return "χ²" if test.is_of_classes else "F"


def degrees(test: GroupTest) -> Text:
    return joined(amount(float(each), 1) for each in test.degrees)


def _table(schema: Schema, split: Split, test: GroupTest) -> Grid:
    filled = np.flatnonzero(test.sizes).tolist()
    titles: list[Text]
    if test.is_of_classes:
        present = np.flatnonzero(test.sums.sum(axis=0)).tolist()
        titles = [
            *(words.class_name(schema, k, 14) for k in present[:MAX_CLASSES]),
            *["…"] * (len(present) > MAX_CLASSES),
        ]
        cells = [
            [f"{amount(test.sums[branch, k], 2)} ({amount(expected[k], 2)})" for k in present[:MAX_CLASSES]]
            for branch, expected in zip(filled[:MAX_ROWS], test.expected[filled], strict=False)
        ]
    else:
        titles, cells = (
            [msg("Mean")],
            [[quantity(mean, test.spread)] for mean in test.means[filled[:MAX_ROWS]].tolist()],
        )
    rows: list[list[Text]] = [
        [words.branch(schema, split, branch), *own, *[""] * (len(titles) - len(own)), amount(test.sizes[branch], 2)]
        for branch, own in zip(filled, cells, strict=False)
    ]
    if (more := len(filled) - MAX_ROWS) > 0:
        rows.append([plural("… {count} more branch", "… {count} more branches", more), *[""] * (len(titles) + 1)])
    corner = msg("Observed (expected)") if test.is_of_classes else words.feature_name(schema, split.feature)
    return Grid([corner, *titles, msg_as("a count", "Rows")], rows, range(1, len(titles) + 2))


def _chi_squared(test: GroupTest) -> list[Block]:
    cells = test.expected > 0
    observed, expected = test.sums[cells].tolist(), test.expected[cells].tolist()
    terms: list[Expression] = [
        [Fraction(f"({amount(seen, 2)} − {amount(due, 2)})²", amount(due, 2))]
        for seen, due in zip(observed, expected, strict=True)
    ]
    caption = msg("Expected is what a branch would hold if its classes had the shares of all the branches together")
    return [Equation("χ²", [with_signs(terms, "+")], number(float(test.statistic)), caption)]


def _f(test: GroupTest) -> list[Block]:
    unit = test.spread * test.spread
    between, within = (
        f"{number(float(squares) * unit)} / {amount(float(count), 1)}"
        for squares, count in zip(test.squares, test.degrees, strict=True)
    )
    caption = msg("The squared error between the branches against that within them, each over its degrees of freedom")
    return [Equation("F", [[Fraction(between, within)]], number(float(test.statistic)), caption)]


def worked(schema: Schema, split: Split, test: GroupTest) -> list[Block]:
    """Work out the test of a split's branches, as far as p."""
    if min(test.degrees) <= 0:
        return [Paragraph(msg("There are too few rows, branches or classes here for a test."), "aside")]
    caption = msg("The chance of so large a {statistic} if the feature did not matter (degrees of freedom: {degrees})")
    blocks = [
        _table(schema, split, test),
        *(_chi_squared(test) if test.is_of_classes else _f(test)),
        Equation("p", [], p_value(float(test.log_p)), caption.given(statistic=symbol(test), degrees=degrees(test))),
    ]
    if test.is_of_classes and test.expected[test.expected > 0].min() < MIN_EXPECTED:
        blocks.append(
            Paragraph(msg("Some expected counts are under {count}, so p is only rough.", count=MIN_EXPECTED), "aside")
        )
    return blocks


def verdict(is_significant: bool, level: float) -> Text:
    if is_significant:
        return msg("That is under the significance level of {level:g}.", level=level)
    return msg("That is not under the significance level of {level:g}, so the difference may be chance.", level=level)


def of_searched_split(schema: Schema, split: Split, test: GroupTest, level: float) -> list[Block]:
    """Work out the test of a split that was chosen by another score, and warn that its p is flattered."""
    closing = Paragraph(sentences(verdict(test.is_significant(level), level), FLATTERED), "aside")
    return [Heading(TITLE), *worked(schema, split, test), closing]
