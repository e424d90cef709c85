"""This module writes out CHAID's work on one feature: how its categories merge, the test, and Bonferroni's factor."""

from math import log

import numpy as np

from treeviz.data.schema import Schema
from treeviz.engine.search.chaid import MAX_CATEGORIES, MISSING, Group, MergeStep, Merging, Outcome, log_worth
from treeviz.engine.splits import Interval, Membership, Split
from treeviz.explain.report import NodeReport
from treeviz.messages import Text, joined, msg, plural, sentences
from treeviz.phrase import significance, words
from treeviz.phrase.document import Block, Equation, Grid, Heading, Paragraph
from treeviz.phrase.numbers import p_value, percent, power_of_ten, quantity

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


def _step(report: NodeReport, merging: Merging, merge: MergeStep, shown: int | None) -> list[Text]:
    """Return the cells of one step: the two groups, each with its mean or its share of the class `shown`, and p."""
    test = merge.test
    if shown is None:
        levels = [quantity(mean, test.spread) for mean in test.means.tolist()]
    else:
        levels = [percent(share) for share in (test.sums[:, shown] / test.sizes).tolist()]
    groups = zip((merge.first, merge.second), levels, strict=True)
    pair = [
        msg("{name} ({unit})", name=_name(report.tree.schema, merging, group), unit=level) for group, level in groups
    ]
    return [*pair, p_value(float(test.log_p))]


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


def steps(report: NodeReport, merging: Merging) -> list[Block]:
    schema, count = report.tree.schema, len(merging.categories)
    if not merging.steps:
        return [Paragraph(msg("With only two categories here, there is nothing to merge."), "aside")]
    shown = (
        int(np.argmax(report.node.answer)) if len(schema.classes) > 2 else schema.plus_class if schema.classes else None
    )
    rows: list[list[Text]] = []
    for merge in merging.steps:
        if merge.outcome is Outcome.APART and merge is not merging.steps[-1]:
            continue
        if merge.outcome is Outcome.APART:
            result = msg("Stay apart")
        else:
            count -= 1
            merged = (
                msg("Merge: {count} left")
                if merge.outcome is Outcome.ALIKE
                else msg("Too few rows, so merge: {count} left")
            )
            result = merged.given(count=count)
        rows.append([str(len(rows) + 1), *_step(report, merging, merge, shown), result])
    level = msg("Mean") if shown is None else words.class_name(schema, shown, 14)
    header: list[Text] = [msg("Step"), msg("Most alike ({level})", level=level), "", "p", msg("Outcome")]
    groups = joined((_name(schema, merging, group) for group in merging.groups), " | ")
    return [
        Paragraph(_start(report, merging), "aside"),
        Grid(header, rows, [0, 3], is_prose=True),
        Paragraph(msg("The groups that are left: {groups}", groups=groups)),
    ]


def _adjusted(report: NodeReport, merging: Merging, split: Split) -> list[Block]:
    test, factor, level = report.test(split), report.bonferroni(split), report.training.recipe.significance
    log_p = -log_worth(float(test.log_p), factor) * log(10)
    written = f"{factor:,}" if factor < MAX_FACTOR_IN_FULL else power_of_ten(log(factor))
    ways = msg(
        "The number of ways in which {count} categories can merge into {groups} groups",
        count=len(merging.categories),
        groups=np.count_nonzero(test.sizes),
    )
    caption = msg("The search has had so many tries, and pays for them. The product stops at 1")
    return [
        Equation(msg("Bonferroni's factor"), [], written, ways),
        Equation(msg("Adjusted p"), [[f"{p_value(float(test.log_p))} × {written}"]], p_value(log_p), caption),
        Paragraph(significance.verdict(log_p <= log(level), level), "aside"),
    ]


def calculation(report: NodeReport, split: Split) -> list[Block]:
    """Write out the score of a split. The merging is shown if the split is its result."""
    merging = report.merging(split.feature)
    merged = [Heading(msg("Merge what is alike")), *steps(report, merging)] if merging.split == split else []
    test = significance.worked(report.tree.schema, split, report.test(split))
    return [*merged, Heading(significance.TITLE), *test, *_adjusted(report, merging, split)]
