"""This module describes a forest's score, and the rows and features that one of its trees drew."""

import numpy as np

from treeviz.arrays import Floats
from treeviz.data.schema import Schema
from treeviz.engine.ensembles.forest import Forest
from treeviz.engine.evaluation import FoldScores
from treeviz.engine.tree import Tree
from treeviz.messages import Text, listed, msg, msg_as, named, sentences
from treeviz.phrase import words
from treeviz.phrase.comparison import fold_score
from treeviz.phrase.document import Block, Grid, Heading, Paragraph
from treeviz.phrase.numbers import percent
from treeviz.phrase.sums import row_numbers
from treeviz.phrase.targets import wording

MAX_SPLITS = 6


def headline(schema: Schema, curve: Floats, single: FoldScores) -> Text:
    """Compare a forest's score with that of one tree.

    `single` holds the one tree's score in each fold, or its only score if both were scored on test rows.
    """
    phrases = wording(schema)
    if len(single.values) == 1:
        sentence = msg("A forest of {count} trees has {measure} {score} on the test rows. One tree has {single}.")
        one = phrases.score(float(single.mean))
    else:
        sentence = msg(
            "A forest of {count} trees has {measure} {score} out of bag. One tree has {single} in cross-validation."
        )
        one = fold_score(schema, single)
    return sentence.given(count=len(curve), measure=phrases.score_name, score=phrases.score(curve[-1]), single=one)


def drawn_rows(forest: Forest, number: int) -> list[Block]:
    table, times, draws = forest.whole.table, forest.training(number - 1).sample_weight, int(forest.cases.max()) + 1
    assert times is not None
    groups = {int(count): np.flatnonzero(times == count) for count in np.unique(times).tolist()}
    rows = [[str(count), f"{len(lines):,}", row_numbers(table, lines.tolist(), 9)] for count, lines in groups.items()]
    sentence = msg(
        "It drew {count:,} times, with replacement. That left {share} of the rows out of bag.",
        count=draws,
        share=percent(float(np.mean(times == 0))),
    )
    header = [msg("Times drawn"), msg_as("a count", "Rows"), msg("Which rows")]
    return [
        Heading(msg("The rows of tree {number}", number=number)),
        Paragraph(sentences(sentence, msg("A row and its copies are drawn as one.") if draws < len(table) else "")),
        Grid(header, rows, [0, 1], is_prose=True),
    ]


def competitors(tree: Tree, index: int) -> Text:
    names = (named(words.feature_name(tree.schema, k)) for k in tree.nodes[index].sampled)
    return listed(names, 8) or msg("every feature")


def drawn_features(tree: Tree) -> list[Block]:
    splits = [(index, split) for index in tree.splits[:MAX_SPLITS] if (split := tree.nodes[index].split)]
    if not splits:
        return []
    rows = [
        [words.place_title(tree, k, 44), competitors(tree, k), words.question(tree.schema, split)]
        for k, split in splits
    ]
    title = (
        msg("The features at its first splits") if len(splits) < len(tree.splits) else msg("The features at its splits")
    )
    return [Heading(title), Grid([msg("Node"), msg("Competed"), msg("Won")], rows, is_prose=True)]
