"""A row's way through the tree, in words."""

import numpy as np
import pandas as pd

from treeviz.arrays import Floats
from treeviz.data.feature import UNSEEN
from treeviz.data.schema import Schema
from treeviz.data.vectorizing import decoded
from treeviz.explain.journey import Journey
from treeviz.files.layout import unique_names
from treeviz.phrase import words
from treeviz.phrase.document import Bullets
from treeviz.wording import listed, shorten

MOST_STEPS = 24


def headline(way: Journey) -> str:
    schema = way.tree.schema
    chance = "" if schema.is_regression else f", with probability {words.percent(way.answer.max())}"
    answer = shorten(words.target_value(way.tree, way.prediction))
    return f"For this row the tree predicts {shorten(schema.target.name)} = {answer}{chance}."


def _step(way: Journey, index: int) -> str:
    tree, node, part = way.tree, way.tree.nodes[index], way.parts[index]
    subject = "It" if part == 1 else f"{words.percent(part)} of it"
    outcome = shorten(words.prediction(tree, index))
    if node.split is None:
        return f"{subject} ends in a leaf that predicts {outcome} ({words.rows(tree, index)})."
    feature, value = tree.schema.features[node.split.feature], way.row[node.split.feature]
    name = shorten(feature.name)
    taken = {
        shorten(words.branch(tree.schema, node.split, position)): way.parts[child] / part
        for position, child in enumerate(node.children)
        if child in way.parts
    }
    if np.isnan(value):
        shares = listed(f"{words.percent(share)} to “{answer}”" for answer, share in taken.items())
        return f"{name} is a gap, so {subject.lower()} divides as the training rows did: {shares}."
    given = (
        "a category that is new to the tree"
        if value == UNSEEN and feature.is_categorical
        else shorten(feature.show(value))
    )
    if not taken:
        return f"{name} is {given}, which has no branch here. {subject} stops, with this node's answer: {outcome}."
    return f"{name} is {given}, so {subject.lower()} takes the branch “{next(iter(taken))}”."


def steps(way: Journey) -> Bullets:
    nodes = list(way.parts)
    more = [f"… and {len(nodes) - MOST_STEPS:,} more steps."] * (len(nodes) > MOST_STEPS)
    blend = ["The answer blends these ends by their shares."] * (len(way.ends) > 1)
    return Bullets([*(_step(way, index) for index in nodes[:MOST_STEPS]), *more, *blend])


def with_predictions(frame: pd.DataFrame, schema: Schema, blend: Floats) -> pd.DataFrame:
    """The table as it came, then the prediction and each class's probability."""
    added = [
        decoded(schema.target, schema.target.decide(blend)),
        *([] if schema.is_regression else map(pd.Series, blend.T)),
    ]
    names, _ = unique_names([*frame.columns, f"Predicted {schema.target.name}", *(f"P({c})" for c in schema.classes)])
    return pd.concat([frame, *added], axis=1).set_axis(names, axis=1)
