"""This module writes the tables and sentences of the report, for someone who must act on what a tree has found."""

from collections.abc import Sequence

import numpy as np

from treeviz.data.dataset import Dataset
from treeviz.engine.tree import Reason, Tree
from treeviz.explain.leaves import Leaves, Tally
from treeviz.explain.results import Results
from treeviz.explain.thresholds import Thresholds
from treeviz.messages import Text, amount, joined, listed, msg, named, plural, sentences, shorten
from treeviz.phrase import costs, scores, words
from treeviz.phrase.document import Block, Grid, Paragraph
from treeviz.phrase.leaves import COLUMNS, FEW, LeafWords
from treeviz.phrase.numbers import leaf_count, percent, row_count
from treeviz.phrase.pruning import METHODS
from treeviz.phrase.targets import prediction

MAX_SEGMENTS = 16
MAX_CLASSES = 8  # in a confusion matrix
MAX_NAMES = 20
GAINS_AT = 0.2


def segments(leaves: Leaves) -> list[Block]:
    """Tabulate the leaves from the highest level down, each with its rule and its figures on every set of rows."""
    leaf_words, tree = LeafWords(leaves), leaves.tree
    shown = [index for index in leaves.ranked if any(tally.rows[index] for tally in leaves.tallies)]

    def figures(tally: Tally, index: int) -> list[Text]:
        rows = joined([*[FEW] * tally.is_few(index), amount(tally.rows[index], 1)], " ")
        level, interval = leaf_words.level(tally.figures["rate"][index]), leaf_words.interval(tally, index)
        return [rows, f"{level} ({interval})" if interval else level]

    def line(index: int) -> list[Text]:
        rule, name = words.all_of(leaf_words.conditions(index)), leaf_words.name(index)
        own = [cell for tally in leaves.tallies for cell in figures(tally, index)]
        return [
            leaf_words.rank(index),
            words.titled(name, rule) if name else rule,
            shorten(prediction(tree, index)),
            *own,
        ]

    level = COLUMNS["mean"][0] if leaves.positive is None else leaf_words.class_name(20)
    titles = [words.titled(name, title) for name in leaf_words.sets for title in (COLUMNS["rows"][0], level)]
    marked = [place for place, index in enumerate(shown[:MAX_SEGMENTS]) if index in leaves.top]
    grid = Grid(
        ["", msg("Rule"), msg("Prediction"), *titles],
        [*map(line, shown[:MAX_SEGMENTS])],
        range(3, 3 + len(titles)),
        marked,
        is_prose=True,
    )
    notes = sentences(
        msg("Showing the highest {count:,} of {total:,} leaves.", count=MAX_SEGMENTS, total=len(shown))
        if len(shown) > MAX_SEGMENTS
        else "",
        msg("Brackets hold a rate's 95% interval.") if leaves.has_intervals else "",
        leaf_words.footnote,
    )
    return [Paragraph(leaf_words.headline), grid, Paragraph(notes, "aside")]


def errors(results: Results) -> list[Block]:
    """Lay out the confusion matrix, with what each kind of error costs."""
    schema, counts = results.table.schema, results.confusion
    right = msg("{share} of the predictions are right.", share=percent(results.accuracy))
    if len(schema.classes) > MAX_CLASSES:
        return [Paragraph(right), scores.class_grid(results)]
    names = [shorten(name, 20) for name in scores.actual_names(results)]
    header: list[Text] = ["", *(msg("Predicted {target}", target=name) for name in names[: len(schema.classes)])]
    rows: list[list[Text]] = [
        [msg("Actual {target}", target=name), *(f"{count:,}" for count in own)]
        for name, own in zip(names, counts.tolist(), strict=True)
    ]
    matrix = Grid(header, rows, range(1, len(header)))
    if not schema.target.costs:
        return [Paragraph(right), matrix, scores.class_grid(results)]
    tradeoff = msg("The tree takes more of the cheap errors, to avoid the dear ones.")
    return [
        Paragraph(costs.summary(schema)),
        matrix,
        costs.total(results),
        Paragraph(sentences(right, tradeoff), "aside"),
    ]


def gains(thresholds: Thresholds) -> Text:
    """Read one point off the curve of cumulative gains."""
    captured = np.interp(GAINS_AT, thresholds.called[::-1], thresholds.recall[::-1])
    sentence = msg("Taking the likeliest {share} of the rows finds about {captured} of those with {outcome}.")
    outcome = words.outcome(thresholds.table.schema, thresholds.positive)
    return sentence.given(share=percent(GAINS_AT), captured=percent(round(float(captured), 2)), outcome=outcome)


def _names(names: Sequence[str]) -> Text:
    return listed((named(shorten(name)) for name in names), MAX_NAMES)


def how_read(dataset: Dataset) -> list[Text]:
    schema = dataset.schema
    size = plural(
        "The table has {rows}. The target is {target}, and the tree could use {count} other column.",
        "The table has {rows}. The target is {target}, and the tree could use {count} other columns.",
        len(schema.features),
        rows=row_count(dataset.table.size),
        target=named(shorten(schema.target.name)),
    )
    ignored = [msg("Left out: {columns}.", columns=_names(dataset.ignored))] if dataset.ignored else []
    return [size, *ignored, *dataset.notes]


def how_grown(tree: Tree, training_rows: int) -> Text:
    recipe = tree.recipe
    limits: dict[Text, object] = {
        msg("at most {leaves}", leaves=leaf_count(recipe.max_leaf_nodes or 0)): recipe.max_leaf_nodes,
        msg("a depth of at most {depth}", depth=recipe.max_depth): recipe.max_depth,
        msg("at least {rows} to split", rows=row_count(recipe.min_samples_split)): recipe.min_samples_split > 2,
        msg("at least {rows} in a leaf", rows=row_count(recipe.min_samples_leaf)): recipe.min_samples_leaf > 1,
        msg("a significance level of {level:g}", level=recipe.significance): recipe.tests_significance,
        msg("weighted classes"): recipe.class_weight,
    }
    in_force = [name for name, value in limits.items() if value]
    is_edited = any(node.reason in (Reason.USER, Reason.OPEN) for node in tree.nodes)
    return sentences(
        msg(
            "The tree was grown on {rows}. The method: {method}.",
            rows=row_count(training_rows),
            method=words.recipe_name(recipe),
        ),
        msg("Its settings: {settings}.", settings=listed(in_force, len(limits))) if in_force else "",
        msg("Pruning: {method}.", method=METHODS[recipe.prune]) if recipe.prune else "",
        msg("Some of its splits were chosen by hand.") if is_edited else "",
    )
