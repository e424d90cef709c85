"""This module writes out CHAID's work on one feature: how its categories merge, the test, and Bonferroni's factor."""

from collections.abc import Container, Iterable
from dataclasses import dataclass, replace
from math import log

import numpy as np

from treeviz.arrays import Bools, Floats
from treeviz.data.schema import Schema
from treeviz.engine.search.chaid import MAX_CATEGORIES, MISSING, Group, Merging, Outcome
from treeviz.engine.significance import GroupTest
from treeviz.engine.splits import Interval, Membership, Split
from treeviz.explain.report import NodeReport
from treeviz.lazy import cached_property
from treeviz.messages import Text, msg, plural, sentences
from treeviz.phrase import significance, words
from treeviz.phrase.document import Block, Equation, Heading, Paragraph, Strip, Tile
from treeviz.phrase.numbers import p_value, power_of_ten, quantity

MAX_FACTOR_IN_FULL = 10**9


def _name(schema: Schema, merging: Merging, group: Group) -> Text:
    feature, codes = schema.features[merging.feature], [code for code in group if code != MISSING]
    if not codes:
        return msg("missing")
    if merging.edges is None:
        known = words.answer(feature, Membership(frozenset(codes)), 4, 20)
    else:
        low, high = (merging.cut(k) if 0 <= k < len(merging.edges) else None for k in (codes[0] - 1, codes[-1]))
        known = (
            f"({feature.show(low.shown)}, {feature.show(high.shown)}]"
            if low and high
            else words.answer(feature, Interval(low, high))
        )
    return msg("{values} or missing", values=known) if MISSING in group else known


@dataclass(frozen=True)
class _Strips:
    """`_Strips` draws a merging's groups as tiles, each with its mean or its share of one class."""

    schema: Schema
    merging: Merging
    shown: int | None  # the class

    @cached_property
    def _places(self) -> dict[int, int]:
        """Place the categories in a line, so that each group, at every step, is a run of neighbours."""
        runs = {group: list(group) for group in self.merging.categories}
        for step in self.merging.merges:
            runs[step.merged] = runs.pop(step.first) + runs.pop(step.second)
        return {code: place for place, code in enumerate(code for group in self.merging.groups for code in runs[group])}

    def _levels(self, members: Bools) -> Floats:
        test = replace(self.merging.start, sums=members @ self.merging.start.sums)
        return test.means if self.shown is None else test.sums[:, self.shown] / test.sizes

    def strip(self, caption: Text, groups: Iterable[Group], marked: Container[Group] = ()) -> Strip:
        groups = sorted(groups, key=lambda group: self._places[group[0]])
        members = np.array([[each[0] in group for each in self.merging.categories] for group in map(set, groups)])
        levels, first = self._levels(members), self._levels(np.eye(members.shape[1], dtype=bool))
        shades = (levels - first.min()) / (np.ptp(first) or 1)
        figures = (quantity(each) if self.shown is None else f"{each:.0%}" for each in levels.tolist())
        widths, marks = members.sum(axis=1).tolist(), (group in marked for group in groups)
        return Strip(caption, list(map(Tile, map(self.name, groups), figures, widths, shades.tolist(), marks)))

    def name(self, group: Group) -> Text:
        return _name(self.schema, self.merging, group)


def _start(report: NodeReport, merging: Merging) -> Text:
    """Say what the merging starts from."""
    count, has_missing = len(merging.categories), merging.categories[-1] == (MISSING,)
    if merging.edges is not None:
        start = plural(
            "The numbers fall into {count} bin here. Bins merge only with their neighbours.",
            "The numbers fall into {count} bins here. Bins merge only with their neighbours.",
            count - has_missing,
        )
    elif merging.has_order:
        start = msg("The categories have an order, so they merge only with their neighbours.")
    else:
        start = msg("Any two categories may merge.")
    pooled = msg("There are over {count}, so some start as one.", count=MAX_CATEGORIES)
    missing = msg("The missing values are one more category, which may merge with any.")
    rule = msg(
        "At each step the two most alike merge, while their p is not under {level:g}.",
        level=report.training.recipe.significance,
    )
    return sentences(
        start, pooled if max(map(len, merging.categories)) > 1 else "", missing if has_missing else "", rule
    )


_STEPS = {
    Outcome.ALIKE: msg("{number}. {first} and {second} are the most alike (p = {p}), and merge."),
    Outcome.SMALL: msg("{number}. {first} and {second} merge, since one has too few rows for a branch (p = {p})."),
    Outcome.APART: msg("{number}. Even the most alike, {first} and {second}, differ (p = {p}). Merging stops."),
}


def steps(report: NodeReport, merging: Merging) -> list[Block]:
    """Show the groups at the start and after each step."""
    schema, groups = report.tree.schema, set(merging.categories)
    if not merging.steps:
        return [Paragraph(msg("With only two categories here, there is nothing to merge."), "aside")]
    shown = int(np.argmax(report.node.answer)) if schema.classes else None
    strips = _Strips(schema, merging, shown)
    key = msg("At the start, each with its mean:")
    if shown is not None:
        key = msg("At the start, each with its share of {label}:", label=words.class_name(schema, shown, 20))
    blocks: list[Block] = [Paragraph(_start(report, merging), "aside"), strips.strip(key, groups)]
    for number, step in enumerate(
        [*merging.merges, *(each for each in merging.steps[-1:] if each.outcome is Outcome.APART)], 1
    ):
        names = {
            "first": msg("“{text}”", text=strips.name(step.first)),
            "second": msg("“{text}”", text=strips.name(step.second)),
        }
        caption = _STEPS[step.outcome].given(number=number, p=p_value(float(step.test.log_p)), **names)
        if step.outcome is not Outcome.APART:
            groups = groups - {step.first, step.second} | {step.merged}
        blocks.append(strips.strip(caption, groups, (step.merged, step.first, step.second)))
    return blocks


def _adjusted(merging: Merging, test: GroupTest, level: float) -> list[Block]:
    factor, log_p = merging.factor(test), -merging.log_worth(test) * log(10)
    written = f"{factor:,}" if factor < MAX_FACTOR_IN_FULL else power_of_ten(log(factor))
    ways = msg(
        "The number of ways in which {count} categories can merge into {groups} groups",
        count=len(merging.categories),
        groups=np.count_nonzero(test.sizes),
    )
    product = f"{p_value(float(test.log_p))} × {written}"
    caption = msg("The search has had so many tries, and pays for them")
    return [
        Equation(msg("Bonferroni's factor"), [], written, ways),
        Equation(msg("Adjusted p"), [[f"min(1, {product})" if log_p > 0 else product]], p_value(log_p), caption),
        Paragraph(significance.verdict(log_p <= log(level), level), "aside"),
    ]


def calculation(report: NodeReport, split: Split) -> list[Block]:
    """Write out the score of a split. The merging is shown if the split is its result."""
    merging = report.merging(split.feature)
    merged = [Heading(msg("Merge what is alike")), *steps(report, merging)] if merging.split == split else []
    test, level = report.test(split), report.training.recipe.significance
    worked = significance.worked(report.tree.schema, split, test)
    return [*merged, Heading(significance.TITLE), *worked, *_adjusted(merging, test, level)]
