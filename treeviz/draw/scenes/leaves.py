"""This module builds the table of leaves, which the browser sorts."""

from math import isfinite
from typing import Any

from treeviz.explain.leaves import Leaves
from treeviz.messages import Text, msg, sentences, tr
from treeviz.phrase.escape import printable
from treeviz.phrase.leaves import COLUMNS, FEW, FEW_MEANS, INTERVAL, LeafWords
from treeviz.phrase.numbers import percent
from treeviz.phrase.targets import prediction
from treeviz.phrase.words import titled

MAX_LEAVES = 300


def scene(leaves: Leaves) -> dict[str, Any]:
    tree, leaf_words = leaves.tree, LeafWords(leaves)
    listed = list(dict.fromkeys([*leaves.top, *leaves.ranked]))[:MAX_LEAVES]
    figures = [tally.figures.loc[listed, leaves.columns].to_dict("index") for tally in leaves.tallies]

    def line(index: int) -> dict[str, Any]:
        cells = []
        for tally, by_node in zip(leaves.tallies, figures, strict=True):
            own = [
                {"text": leaf_words.figure(column, value), "value": value if isfinite(value) else None}
                for column, value in by_node[index].items()
            ]
            own[0]["title"] = tr("{share} of rows", share=percent(tally.shares[index]))
            if tally.is_few(index):
                own[0] |= {"text": f"{FEW} {own[0]['text']}", "title": str(FEW_MEANS)}
            if interval := leaf_words.interval(tally, index):
                own[1] |= {"below": interval, "title": str(titled(INTERVAL, interval))}
            cells += own
        return {
            "node": index,
            "path": tree.path_to(index),
            "rank": leaf_words.rank(index),
            "name": printable(leaf_words.name(index)),
            "conditions": list(map(printable, leaf_words.conditions(index))),
            "hasRows": bool(leaves.training.rows[index]),
            "remark": printable(leaf_words.lacking(index)),
            "cells": [
                {"text": printable(prediction(tree, index)), "value": _sort_key(leaves, index)},
                *cells,
            ],
        }

    left_out: Text = msg(
        "Showing the highest {count:,} of {total:,} leaves.", count=len(listed), total=len(leaves.ends)
    )
    foot = sentences(leaf_words.footnote, left_out if len(listed) < len(leaves.ends) else "")
    titles = [(msg("Prediction"), ""), *(COLUMNS[column] for column in leaves.columns * len(leaves.tallies))]
    return {
        "tree": tree.fingerprint,
        "sets": [{"name": str(name), "columns": len(leaves.columns)} for name in leaf_words.sets],
        "columns": [{"name": str(name), "title": str(meaning)} for name, meaning in titles],
        "leaves": list(map(line, listed)),
        "words": {"foot": printable(foot), "more": printable(sentences(msg("Scroll for more leaves."), foot))},
    }


def _sort_key(leaves: Leaves, index: int) -> float:
    """Return a node's prediction as a number to sort by, which for a class is its position."""
    return leaves.tree.schema.target.decide(leaves.tree.answers[index]).item()
