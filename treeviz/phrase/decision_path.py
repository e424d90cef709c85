"""This module describes a row's path through a tree in words."""

import numpy as np
import pandas as pd

from treeviz.arrays import Floats
from treeviz.data.feature import UNSEEN
from treeviz.data.schema import Schema
from treeviz.data.vectorizing import decoded
from treeviz.engine.splits import NO_BRANCH, own_branches
from treeviz.explain.decision_path import DecisionPath
from treeviz.files.text import unique_names
from treeviz.messages import Message, Text, listed, msg, plural, sentences, shorten
from treeviz.phrase import answers, costs, surrogates, words
from treeviz.phrase.document import Block, Bullets
from treeviz.phrase.numbers import node_size, percent
from treeviz.phrase.targets import prediction, wording

PREDICTED = msg("Predicted {target}")
MAX_STEPS = 24
MAX_CATEGORIES = 6  # the categories that one step lists


def headline(path: DecisionPath) -> Text:
    target, phrases = path.tree.schema.target, wording(path.tree.schema)
    answer = phrases.value(path.tree, target.label(path.prediction))
    return phrases.row_prediction(path).given(target=shorten(target.name), prediction=shorten(answer))


# Each pair has a sentence for a whole row, and one for the part of a row that has come this far.
_ENDS = (
    msg("It ends in a leaf that predicts {prediction} ({size})."),
    msg("{part} of it ends in a leaf that predicts {prediction} ({size})."),
)
_DIVIDES = (
    msg("{feature} is missing, so it divides as the training rows did: {shares}."),
    msg("{feature} is missing, so {part} of it divides as the training rows did: {shares}."),
)
_TAKES_ITS_BRANCH = (
    msg("{feature} is missing, which the model sends down the branch “{branch}”."),
    msg("{feature} is missing, so the model sends {part} of it down the branch “{branch}”."),
)
_NAMED_BRANCH = (
    msg("{feature} is missing, so it takes the branch “{branch}”."),
    msg("{feature} is missing, so {part} of it takes the branch “{branch}”."),
)
_STOPS = (
    msg("{feature} is {value}, which has no branch here. It stops, with this node's prediction: {prediction}."),
    msg(
        "{feature} is {value}, which has no branch here. {part} of it stops, with this node's prediction: {prediction}."
    ),
)
_GOES_ON = (
    msg("{feature} is {value}, so it takes the branch “{branch}”."),
    msg("{feature} is {value}, so {part} of it takes the branch “{branch}”."),
)


def _branch(path: DecisionPath, index: int, child: int) -> Text:
    """Name a branch as its edge does, unless the row has a value that the edge's words do not allow for."""
    tree, node = path.tree, path.tree.nodes[index]
    assert node.split
    on_edge, feature = answers.answer(tree, child), node.split.feature
    if answers.covers(tree.schema.features[feature], path.row[feature]) and on_edge.categories <= MAX_CATEGORIES:
        return on_edge.text
    return words.branch(tree.schema, node.split, node.children.index(child), MAX_CATEGORIES)


def _stand_in(path: DecisionPath, index: int, branch: Text) -> Text:
    """Say how a row is placed that the node's own split cannot place. `branch` names the one that it takes, if any."""
    tree = path.tree
    for surrogate in tree.nodes[index].surrogates or ():
        if (side := surrogate.branch_of(path.row[[surrogate.split.feature]]).item()) != NO_BRANCH:
            sentence = msg("The surrogate “{condition}” sends it down the branch “{branch}”.")
            return sentence.given(condition=surrogates.condition(tree, surrogate, side), branch=branch)
    if branch:
        return msg("No surrogate can place it, so it takes the larger side, “{branch}”.", branch=branch)
    sentence = msg(
        "No surrogate can place it and the sides are equal, so it stops with this node's prediction: {prediction}."
    )
    return sentence.given(prediction=shorten(prediction(tree, index)))


def _step(path: DecisionPath, index: int) -> Text:
    tree, node, part = path.tree, path.tree.nodes[index], path.parts[index]

    def told(forms: tuple[Message, Message], **values: object) -> Text:
        return forms[part != 1].given(part=percent(part), prediction=shorten(prediction(tree, index)), **values)

    if node.split is None:
        return told(_ENDS, size=node_size(tree, index))
    feature, value = tree.schema.features[node.split.feature], path.row[node.split.feature]
    name = words.feature_name(tree.schema, node.split.feature)
    taken = [(_branch(path, index, child), path.parts[child] / part) for child in node.children if child in path.parts]
    if tree.has_surrogates and own_branches(node.split, np.array([value])).item() == NO_BRANCH:
        lacks = msg("{feature} is missing.") if np.isnan(value) else msg("{feature} has a value with no branch here.")
        return sentences(lacks.given(feature=name), _stand_in(path, index, taken[0][0] if taken else ""))
    if np.isnan(value) and node.split.missing is not None:
        return told(_NAMED_BRANCH if tree.recipe.merges else _TAKES_ITS_BRANCH, feature=name, branch=taken[0][0])
    if np.isnan(value):
        shares = (msg("{share} to “{branch}”", share=percent(share), branch=branch) for branch, share in taken)
        return told(_DIVIDES, feature=name, shares=listed(shares))
    is_new = value == UNSEEN and feature.is_categorical
    given = msg("a category that is new to the tree") if is_new else shorten(feature.show(value))
    if not taken:
        return told(_STOPS, feature=name, value=given)
    return told(_GOES_ON, feature=name, value=given, branch=taken[0][0])


def steps(path: DecisionPath, max_steps: int | None = MAX_STEPS) -> Bullets:
    lines = [_step(path, index) for index in list(path.parts)[:max_steps]]
    if more := len(path.parts) - len(lines):
        lines.append(plural("… and {count} more step.", "… and {count} more steps.", more))
    if len(path.ends) > 1:
        lines.append(msg("The prediction is the weighted average of these ends."))
    return Bullets(lines)


def priced(path: DecisionPath) -> list[Block]:
    """Work out why the row gets its class, if costs have decided that."""
    return costs.expected_costs(path.tree.schema, path.answer) if path.tree.schema.target.costs else []


def with_predictions(frame: pd.DataFrame, schema: Schema, blend: Floats) -> pd.DataFrame:
    """Return the table with columns added for the prediction and each class's probability.

    The new titles are in the current language. An empty row stays empty, unless the table has only one column, where an
    empty row is how a missing value is written.
    """
    chances = blend.T[: len(schema.classes)]
    added = [decoded(schema.target, schema.target.decide(blend)), *map(pd.Series, chances)]
    if frame.shape[1] > 1 and (is_empty := frame.eq("").all(axis=1)).any():
        added = [(c.convert_dtypes() if c.dtype.kind in "ib" else c).mask(is_empty) for c in added]
    titles = [PREDICTED.given(target=schema.target.name), *(f"P({label})" for label in schema.classes)]
    names, _ = unique_names([*frame.columns, *map(str, titles)])
    return pd.concat([frame, *added], axis=1).set_axis(names, axis=1)
