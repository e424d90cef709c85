"""This module words the features' contributions to a prediction, and writes out Shapley's sum."""

from dataclasses import dataclass
from math import isnan

import pandas as pd

from treeviz.data.feature import UNSEEN
from treeviz.data.schema import Schema
from treeviz.engine.contributions import Explainer
from treeviz.engine.ensembles.ensemble import Combination
from treeviz.explain.contributions import RowContributions, TableContributions, WorkedShapley
from treeviz.files.text import unique_names
from treeviz.files.units import with_unit
from treeviz.messages import Text, joined, msg, one_of, sentences, shorten, tr
from treeviz.phrase import words
from treeviz.phrase.document import Block, Equation, Fraction, Grid
from treeviz.phrase.numbers import aligned, fixed, percent, quantity, signed, with_sign
from treeviz.phrase.sums import aside, bracketed, summed

MAX_ENDS = 6  # the leaves that a worth is written out with


@dataclass(frozen=True)
class ScoreWords:
    """`ScoreWords` names and formats the score that an explainer divides. `size` is that of a large contribution."""

    explainer: Explainer
    size: float

    @property
    def schema(self) -> Schema:
        return self.explainer.model.schema

    @property
    def is_share(self) -> bool:
        """Tell whether the score is itself a probability or a share of the vote."""
        return bool(self.schema.classes) and self.explainer.model.link.function == "identity"

    @property
    def has_link(self) -> bool:
        return self.explainer.model.link.function != "identity"

    @property
    def subject(self) -> str:
        positive = self.explainer.positive
        return shorten(self.schema.target.name, 60) if positive is None else words.outcome(self.schema, positive)

    @property
    def unit(self) -> Text:
        """Return what a contribution is measured in."""
        link = self.explainer.model.link
        if self.is_share:
            return msg("percentage points")
        if link.function == "logit" and len(link.scored) < 2 and link.scale == 1:
            return msg("log odds")
        if link.function == "log":
            return msg("natural log")
        return msg("score") if self.has_link else shorten(self.schema.target.name)

    @property
    def answer_title(self) -> Text:
        if self.explainer.answer_at(0.0) is None:
            return msg("Score so far")
        if self.is_share:  # On the way it may pass 100%, so it is not called a probability.
            return msg("Sum so far")
        return msg("Probability so far") if self.schema.classes else msg("Prediction so far")

    def in_units(self, amount: float) -> float:
        return 100 * amount if self.is_share else amount

    def figure(self, amount: float) -> str:
        """Format a contribution. All have the same decimals, so that a column of them lines up."""
        if self.is_share:
            return fixed(self.in_units(amount), 1)
        return fixed(amount, 2) if self.has_link and self.size >= 0.1 else aligned(amount, self.size)

    def change(self, amount: float) -> str:
        return with_sign(self.figure(amount))

    def answer(self, score: float) -> str:
        """Format the probability or the number that a score stands for, or the score itself if it stands for none."""
        answer = self.explainer.answer_at(score)
        if answer is None:
            return self.figure(score)
        if self.schema.classes:
            return percent(round(answer, 12) + 0.0).replace("-", "−")
        return with_unit(quantity(answer) if self.has_link else self.figure(answer), self.schema.target.unit)


def score_words(found: RowContributions) -> ScoreWords:
    return ScoreWords(found.explainer, float(abs(found.amounts).max()) or abs(found.score))


def table_words(found: TableContributions) -> ScoreWords:
    return ScoreWords(found.explainer, float(found.sizes.max()))


def value_of(schema: Schema, feature: int, value: float) -> Text:
    """Name a row's value. A model may take some numbers for missing, and the row may have had one of those."""
    column = schema.features[feature]
    if isnan(value):
        return one_of([*map(column.show, column.cell_format.numeric_missing_markers), msg("missing")])
    if column.is_categorical:
        return msg("a new category") if value == UNSEEN else shorten(column.show(value), 60)
    return column.show(float(f"{value:.7g}") if abs(value) < 1e6 else value)


def _fact(found: RowContributions, feature: int) -> Text:
    schema = found.model.schema
    return joined([words.feature_name(schema, feature), value_of(schema, feature, found.row[feature])], " = ")


def _answer(found: RowContributions) -> Text:
    scores, positive = score_words(found), found.explainer.positive
    if positive is None:
        sentence = msg("For this row {subject} is predicted to be {answer}, from a base value of {base}.")
        return sentence.given(
            subject=scores.subject, answer=scores.answer(found.score), base=scores.answer(found.explainer.base)
        )
    chance = percent(found.answer.item(positive))
    if found.explainer.answer_at(0.0) is None:
        return msg("For this row the probability of {subject} is {chance}.", subject=scores.subject, chance=chance)
    sentence = (
        msg("For this row {subject} gets {chance} of the vote, from a base value of {base}.")
        if scores.is_share and found.model.combination is Combination.VOTE
        else msg("For this row the probability of {subject} is {chance}, from a base value of {base}.")
    )
    return sentence.given(subject=scores.subject, chance=chance, base=scores.answer(found.explainer.base))


def headline(found: RowContributions) -> Text:
    """State the prediction, and the feature that does most to move it from the base value to there."""
    direction = 1 if found.amounts.sum() >= 0 else -1
    leading = [feature for feature in found.ranked if direction * found.amounts[feature] > 0]
    reason = msg("{fact} raises it most.") if direction > 0 else msg("{fact} lowers it most.")
    return sentences(_answer(found), reason.given(fact=_fact(found, leading[0])) if leading else "")


def how_to_read(found: RowContributions) -> Text:
    scores = score_words(found)
    is_converted = scores.has_link and found.explainer.answer_at(0.0) is not None
    converted = msg("They add up on the model's own scale ({unit}), which the last column converts.", unit=scores.unit)
    base = msg("The base value is the answer when nothing is known of the row. The bars are Shapley values.")
    softmax = msg("Each class has such a score, and the softmax of them all gives the probabilities.")
    return sentences(base, converted if is_converted else softmax if scores.has_link else "")


def feature_headline(found: RowContributions, feature: int) -> Text:
    scores = score_words(found)
    return msg(
        "{fact}: {change} ({unit})",
        fact=_fact(found, feature),
        change=scores.change(found.amounts[feature]),
        unit=scores.unit,
    )


def table_headline(found: TableContributions, rows: Text) -> Text:
    if not found.sizes.any():
        return msg("The model gives every row the same answer, so no feature contributes.")
    scores, first = table_words(found), found.ranked[0]
    return msg(
        "On {rows}, {feature} moves the prediction of {subject} most: by {size} on average ({unit}).",
        rows=rows,
        feature=words.feature_name(scores.schema, first),
        subject=scores.subject,
        size=scores.figure(found.sizes[first]),
        unit=scores.unit,
    )


def frame(found: TableContributions) -> pd.DataFrame:
    """Return the contributions as a table, with each row's number before them and the base value after."""
    names = unique_names([tr("Row"), *found.table.schema.names, tr("Base value")])[0]
    columns = found.table.positions + 1, *found.amounts.T, found.explainer.base
    return pd.DataFrame(dict(zip(names, columns, strict=True))).sort_values(names[0])


def arithmetic(found: RowContributions, worked: WorkedShapley) -> list[Block]:
    """Write out a feature's Shapley value in one tree: two of its worths, every set of features, and their sum."""
    scores, schema = score_words(found), found.model.schema
    name, largest = words.feature_name(schema, worked.feature, 24), scores.in_units(abs(worked.member.scores).max())

    def show(amount: float) -> str:
        return signed(scores.in_units(amount), largest / 10)

    def worth(title: str, known: tuple[int, ...], caption: Text) -> Equation:
        ends = worked.ends(known).items()
        terms = [f"{signed(part, 0.1)} × {bracketed(show(worked.member.scores[end]))}" for end, part in ends]
        return Equation(
            title, [summed(terms)] if 1 < len(terms) <= MAX_ENDS else [], show(worked.worth(known)), caption
        )

    rows: list[list[Text]] = []
    terms: list[Text | Fraction] = []
    for known, without, with_feature, one_in in worked.coalitions:
        names = joined(words.feature_name(schema, feature, 24) for feature in known) if known else msg("nothing")
        rows.append([names, show(without), show(with_feature), f"1/{one_in}" if one_in > 1 else "1"])
        terms += [" + " if terms else "", Fraction(f"{show(with_feature)} − {bracketed(show(without))}", str(one_in))]
    header: list[Text] = [msg("Known before: S"), "v(S)", msg("With {feature}", feature=name), msg("Weight")]
    weights = msg("A set's weight is the share of the orders in which just those features come first.")
    return [
        worth("v(∅)", (), msg("With nothing known, each leaf counts by its share of the rows")),
        worth(
            f"v({name})",
            (worked.feature,),
            msg("With {feature} known, the row takes its own branch there", feature=name),
        ),
        Grid(header, rows, [1, 2, 3]),
        Equation(
            "φ", [terms], show(worked.value), msg("What knowing it adds, averaged over every order of the features")
        ),
        aside(sentences(weights, msg("The figures are in percent.") if scores.is_share else "")),
    ]
