"""This module writes the tables and sentences of the report, for someone who must act on what a tree has found."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from treeviz.data.costs import implied_threshold
from treeviz.data.dataset import Dataset
from treeviz.data.schema import Schema
from treeviz.engine.tree import Reason, Tree
from treeviz.explain.leaves import Leaves, Tally
from treeviz.explain.results import Results
from treeviz.explain.thresholds import Thresholds
from treeviz.messages import Text, amount, listed, msg, named, plural, sentences, shorten
from treeviz.phrase import costs, scores, words
from treeviz.phrase.document import Block, Grid, Paragraph
from treeviz.phrase.escape import printable
from treeviz.phrase.leaves import COLUMNS, FEW, INTERVAL, LeafWords
from treeviz.phrase.numbers import leaf_count, percent, row_count
from treeviz.phrase.pruning import METHODS
from treeviz.phrase.targets import prediction

MAX_SEGMENTS = 16
MAX_CLASSES = 8  # in a confusion matrix
MAX_NAMES = 20
GAINS_AT = 0.2


class Segment(NamedTuple):
    """A `Segment` is one line of the report's table of leaves."""

    rank: str
    name: str
    conditions: list[str]
    prediction: str
    figures: list[tuple[str, str, str]]  # for each set of rows: their number, their level and its interval


def _filled(leaves: Leaves) -> list[int]:
    return [index for index in leaves.ranked if any(tally.rows[index] for tally in leaves.tallies)]


def segments(leaves: Leaves) -> list[Segment]:
    """List the leaves that have rows, from the highest level down."""
    said = LeafWords(leaves)

    def figures(tally: Tally, index: int) -> tuple[str, str, str]:
        rows = f"{FEW if tally.is_few(index) else ''} {amount(tally.rows[index], 1)}"
        return rows, said.level(tally.figures["rate"][index]), said.interval(tally, index)

    return [
        Segment(
            said.rank(index),
            printable(said.name(index)),
            list(map(printable, said.conditions(index))),
            printable(shorten(prediction(leaves.tree, index))),
            [figures(tally, index) for tally in leaves.tallies],
        )
        for index in _filled(leaves)[:MAX_SEGMENTS]
    ]


def segment_titles(leaves: Leaves) -> dict[str, str]:
    level = (
        COLUMNS["mean"][0]
        if leaves.positive is None
        else msg("Rate of {label}", label=LeafWords(leaves).class_name(20))
    )
    titles = {"rule": msg("Rule"), "prediction": msg("Prediction"), "rows": COLUMNS["rows"][0], "level": level}
    return {name: printable(title) for name, title in titles.items()}


def segment_notes(leaves: Leaves) -> Text:
    more = msg("Showing the highest {count:,} of {total:,} leaves.", count=MAX_SEGMENTS, total=len(_filled(leaves)))
    return sentences(
        more if len(_filled(leaves)) > MAX_SEGMENTS else "",
        msg("Under a rate stands its {interval}.", interval=INTERVAL) if leaves.has_intervals else "",
        LeafWords(leaves).footnote,
    )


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
    return [Paragraph(right), matrix, costs.total(results)]


def cost_rule(schema: Schema) -> Text:
    """State the costs and, for two classes, the rate from which the dearer to miss is predicted."""
    if len(schema.classes) > 2:
        return sentences(costs.summary(schema), msg("Each segment gets the prediction that costs least."))
    dearer = int(schema.target.cost_matrix.sum(axis=1).argmax())
    rule = msg(
        "So the tree predicts {label} wherever its rate is above {rate}.",
        label=words.class_name(schema, dearer),
        rate=percent(implied_threshold(schema.target, dearer)),
    )
    return sentences(costs.summary(schema), rule)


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
            "The tree was grown by {method} on {rows}.",
            rows=row_count(training_rows),
            method=recipe.title,
        ),
        msg("Its settings: {settings}.", settings=listed(in_force, len(limits))) if in_force else "",
        msg("Pruning: {method}.", method=METHODS[recipe.prune]) if recipe.prune else "",
        msg("Some of its splits were chosen by hand.") if is_edited else "",
    )
