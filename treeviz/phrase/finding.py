"""This module says what a whole tree has found and how well it does, in the data's own words."""

from collections.abc import Mapping

from treeviz.engine.tree import Tree
from treeviz.messages import Message, Text, amount, joined, msg, named, plural, sentences, shorten
from treeviz.phrase import words
from treeviz.phrase.numbers import leaf_count
from treeviz.phrase.targets import prediction, wording

ROWS, TRAINING_ROWS = msg("{count} rows"), msg("{count} training rows")
MAX_NAME = 80


def _no_question(tree: Tree) -> Text:
    return msg("The tree asks nothing, and predicts {value} for every row.", value=shorten(prediction(tree, 0)))


def sorted_correctly(tree: Tree, question: Text, rows: Message, size: int, accuracy: float) -> Text:
    """Follow a question about classes with how many rows the tree gets right.

    `rows` says what the rows are, and has a {count} still to fill in.
    """
    if not tree.splits:
        return sentences(question, _no_question(tree))
    right, questions = round(accuracy * size), plural("{count} question", "{count} questions", len(tree.splits))
    if right == size:
        sentence = msg("With {questions}, the tree sorts all {rows} correctly.")
    else:
        sentence = msg("With {questions}, the tree sorts {right:,} of {rows} correctly.", right=right)
    return sentences(question, sentence.given(questions=questions, rows=rows.given(count=amount(size))))


def grouped(tree: Tree, rows: Message, size: int) -> Text:
    """Say how many groups a tree sorts its rows into, and by which feature first.

    The text claims nothing about how well the tree predicts.
    """
    question = msg("What predicts {target}?", target=named(shorten(tree.schema.target.name, MAX_NAME)))
    if not (first := tree.nodes[0].split):
        return sentences(question, _no_question(tree))
    if len(tree.features_used) == 1:
        sentence = msg("The tree sorts {rows} into {groups} by {feature}.")
    else:
        sentence = msg("The tree sorts {rows} into {groups}, first by {feature}.")
    groups = sum(1 for node in tree.nodes if node.rows and not node.children)
    answer = sentence.given(
        rows=rows.given(count=amount(size)),
        groups=plural("{count} group", "{count} groups", groups),
        feature=named(words.feature_name(tree.schema, first.feature, MAX_NAME)),
    )
    return sentences(question, answer)


def figures(tree: Tree, own: float, held_out: Mapping[Message, float]) -> Text:
    """State a tree's number of leaves and its scores.

    `own` is the score on the training rows. Each key of `held_out` is a clause with a {score} still to fill in.
    """
    phrases = wording(tree.schema)
    others = (clause.given(score=phrases.score(score)) for clause, score in held_out.items())
    return joined(
        [leaf_count(tree.leaves), joined([phrases.on_own_rows.given(score=phrases.score(own)), *others])], " · "
    )
