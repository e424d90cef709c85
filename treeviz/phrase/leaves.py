"""This module describes a tree's leaves in words, as segments of the data."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import isfinite

import pandas as pd

from treeviz.explain.conditions import Rule, every_rule
from treeviz.explain.leaves import CONFIDENCE, FEW_ROWS, Leaves, Tally
from treeviz.lazy import cached_property
from treeviz.messages import Text, amount, joined, listed, msg, msg_as, plural, quoted, sentences, shorten
from treeviz.phrase import answers, words
from treeviz.phrase.numbers import percent, quantity, row_count
from treeviz.phrase.targets import wording

FEW = "⚠"
FEW_MEANS = msg("under {count} rows: too few to trust", count=FEW_ROWS)
# Each column of a tally's figures has a title and a meaning.
COLUMNS: dict[str, tuple[Text, Text]] = {
    "rows": (msg_as("a count", "Rows"), msg("How many rows end in the leaf.")),
    "rate": (
        msg("Rate"),
        msg("The share of the leaf's rows that have the class of interest. Below it is its interval."),
    ),
    "lift": (msg("Lift"), msg("The leaf's rate divided by the overall rate.")),
    "captured": (msg("Captured"), msg("The share of all rows of the class of interest that end in the leaf.")),
    "mean": (msg("Mean"), msg("The mean of the target in the leaf.")),
    "spread": (msg("Spread"), msg("The standard deviation of the target in the leaf.")),
}

INTERVAL = msg("{level:.0%} confidence interval", level=CONFIDENCE)
_ENDS = {
    "low": msg("Rate, lower {level:.0%} limit", level=CONFIDENCE),
    "high": msg("Rate, upper {level:.0%} limit", level=CONFIDENCE),
}


@dataclass(frozen=True)
class LeafWords:
    """`LeafWords` gives the names, rules and figures of a tree's leaves as text.

    A level is a leaf's rate of the class of interest or, for a numeric target, its mean.
    """

    leaves: Leaves

    @property
    def interest(self) -> Text:
        """Name the class of interest, or the target if that is a number."""
        schema, positive = self.leaves.tree.schema, self.leaves.positive
        name = shorten(schema.target.name, 30)
        return name if positive is None else words.outcome(schema, positive)

    def class_name(self, max_length: int) -> str:
        return words.class_name(self.leaves.tree.schema, self.leaves.positive or 0, max_length)

    @property
    def sets(self) -> Sequence[Text]:
        """Name the set of rows behind each tally: the training rows, and the test rows if there are any."""
        training = msg("Training, by weight") if self.leaves.is_by_weight else msg("Training")
        return [training, msg("Test")][: len(self.leaves.tallies)]

    def figure(self, column: str, value: float) -> str:
        tree = self.leaves.tree
        if not isfinite(value):
            return "–"
        if column in ("rate", "captured"):
            return percent(value)
        if column == "mean":
            return wording(tree.schema).value(tree, value)
        return {"rows": amount(value, 1), "lift": f"{value:.2f}", "spread": quantity(value)}[column]

    def level(self, value: float) -> str:
        return self.figure(self.leaves.columns[1], value)

    def named_level(self, value: float) -> Text:
        if self.leaves.positive is None:
            return msg("mean {value}", value=self.level(value))
        schema = self.leaves.tree.schema  # a bin such as "above 8" would read as one of the node's own feature
        name = words.outcome(schema, self.leaves.positive) if schema.target.edges else self.class_name(30)
        is_number = not any(map(str.isalpha, name))  # a bare number would run together with the rate
        return msg("{rate} {label}", rate=self.level(value), label=quoted(name) if is_number else name)

    def interval(self, tally: Tally, index: int) -> str:
        """State the interval of a node's rate. The text is empty if there is none."""
        if not (self.leaves.has_intervals and tally.rows[index]):
            return ""
        low, high = tally.interval(index)
        decimals = 0 if high - low >= 0.05 else 1 if high - low >= 0.005 else 2
        return f"{100 * low:.{decimals}f}–{high:.{decimals}%}"

    def rank(self, index: int) -> str:
        return f"#{self.leaves.top.index(index) + 1}" if index in self.leaves.top else ""

    @cached_property
    def _rules(self) -> list[Rule]:
        return every_rule(self.leaves.tree)

    def way_to(self, index: int) -> list[str]:
        """List all the conditions that hold for the rows that pass a node, one for each feature."""
        features = self.leaves.tree.schema.features
        lines = [answers.line(features[feature], each) for feature, each in self._rules[index].items()]
        return list(map(str, lines or [msg("All rows")]))

    def _stranded(self, index: int) -> list[Text]:
        """Return the condition under which rows stop at a node that splits. The list is empty for a leaf."""
        split, names = self.leaves.tree.nodes[index].split, self.leaves.tree.schema.names
        if split and self.leaves.tree.has_surrogates:
            return [msg("neither {feature} nor a surrogate places the row", feature=names[split.feature])]
        return [msg("{feature} has a value with no branch", feature=names[split.feature])] if split else []

    def conditions(self, index: int) -> list[str]:
        """List the conditions that hold for the rows that end at a node."""
        stranded = list(map(str, self._stranded(index)))
        return [*self.way_to(index), *stranded] if index or not stranded else stranded

    def rule(self, index: int) -> Text:
        """Return the conditions for ending at a node on one line, with exact thresholds for a program to read."""
        met = words.rule(self.leaves.tree.schema, self._rules[index], words.EVERY_CATEGORY)
        return words.all_of(filter(None, [met, *self._stranded(index)])) or msg("All rows")

    def name(self, index: int) -> str:
        """Return the user's name for a segment, or an empty string if it has none."""
        return self.leaves.names.get(index, "")

    def _line(self, tally: Tally, index: int) -> Text:
        if not tally.rows[index]:
            return msg("no rows")
        rows = row_count(round(tally.rows[index], 1))
        size = msg("{rows} ({share})", rows=rows, share=percent(tally.shares[index]))
        if not self.leaves.has_levels:
            return size
        warning = [FEW] if tally.is_few(index) else []
        return joined([self.named_level(tally.levels[index]), "·", size, *warning], " ")

    def lacking(self, index: int) -> Text:
        """Say how many of a leaf's rows lack a value that its rule asks for. The text is empty if there are none."""
        count = sum(tally.lacking[index] for tally in self.leaves.tallies)
        sentence = plural(
            "{count} row here lacks a value that the rule asks for.",
            "{count} rows here lack a value that the rule asks for.",
            count,
        )
        return sentence if count else ""

    def lines(self, index: int) -> list[Text]:
        """State the figures of the rows that pass a node, with a line for each tally."""
        tallies = zip(self.sets, self.leaves.passing, strict=True)
        lines = [words.titled(name, self._line(tally, index)) for name, tally in tallies]
        return [*lines, *filter(None, [self.lacking(index)])]

    @property
    def headline(self) -> Text:
        """Sum up the top leaves in one sentence, on the test rows if there are any, or else on the training rows."""
        leaves = self.leaves
        tally, top = leaves.tallies[-1], leaves.top
        if not leaves.has_levels:
            return ""
        if not top:
            return msg("No leaf stands out for {interest}.", interest=self.interest)
        share = percent(tally.shares[top].sum())
        rows = (msg("{share} of the test rows") if leaves.test else msg("{share} of the training rows")).given(
            share=share
        )
        names = listed(quoted(self.name(index)) if self.name(index) else self.rank(index) for index in top)
        subject = (
            plural(
                "The segment {names} holds {rows}", "The segments {names} hold {rows}", len(top), names=names, rows=rows
            )
            if any(map(self.name, top))
            else plural("The top leaf holds {rows}", "The top {count} leaves hold {rows}", len(top), rows=rows)
        )
        if leaves.positive is None:
            return msg(
                "{leaves_hold_rows}, with a mean {interest} of {level} against {overall} overall.",
                leaves_hold_rows=subject,
                interest=self.interest,
                level=self.level(tally.level_of(top)),
                overall=self.level(tally.overall),
            )
        return msg(
            "{leaves_hold_rows}, and {captured} of those with {interest}.",
            leaves_hold_rows=subject,
            interest=self.interest,
            captured=self.figure("captured", tally.figures["captured"][top].sum(skipna=False)),
        )

    def _overall(self) -> Text:
        training, *test = (self.named_level(tally.overall) for tally in self.leaves.tallies)
        if test:
            return msg("Overall: {training} in training, {test} on test.", training=training, test=test[0])
        return msg("Overall: {training}.", training=training)

    @property
    def footnote(self) -> Text:
        tallies = self.leaves.tallies
        has_few = any(tally.is_few(index) for tally in tallies for index in self.leaves.ends)
        if self.leaves.tree.has_surrogates:
            shared = msg("A row with a missing value counts in the leaf that its surrogates lead to.")
        else:
            shared = msg("A row with a missing value counts whole, in the leaf that most of it reaches.")
        return sentences(
            self._overall() if self.leaves.has_levels else "",
            shared if any(tally.lacking.any() for tally in tallies) else "",
            msg("{mark} {meaning}.", mark=FEW, meaning=FEW_MEANS) if has_few else "",
        )

    def frame(self, tally: Tally) -> pd.DataFrame:
        """Return one tally as a table indexed by node, with each rule as text in the current language."""
        tree, ends = self.leaves.tree, self.leaves.ends
        frame = tally.figures.loc[ends, self.leaves.columns].rename_axis("node")
        frame.insert(0, "rule", [str(self.rule(index)) for index in ends])
        frame.insert(2, "prediction", [tree.prediction(index) for index in ends])
        if self.leaves.has_intervals:
            frame[list(_ENDS)] = [tally.interval(index) for index in ends]
        return frame

    def spreadsheet(self) -> pd.DataFrame:
        """Return a table of the leaves with every tally side by side. The highest rate or mean comes first."""
        leaves, order = self.leaves, self.leaves.ranked
        names = [(msg("Segment"), list(map(self.name, order)))] if leaves.names else []
        described = [
            (msg("Node"), order),
            *names,
            (msg("Rule"), [str(words.all_of(self.conditions(index))) for index in order]),
            (msg("Prediction"), list(map(leaves.tree.prediction, order))),
        ]
        figures = [
            (words.titled(name, COLUMNS[column][0]), tally.figures.loc[order, column].array)
            for name, tally in zip(self.sets, leaves.tallies, strict=True)
            for column in leaves.columns
        ]
        intervals = [
            (words.titled(name, title), [tally.interval(index)[end] for index in order])
            for name, tally in zip(self.sets, leaves.tallies, strict=True)
            for end, title in enumerate(_ENDS.values())
            if leaves.has_intervals
        ]
        return pd.DataFrame({str(title): cells for title, cells in [*described, *figures, *intervals]})
