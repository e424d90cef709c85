"""Scores against the size of the tree."""

from dataclasses import replace
from functools import partial

import streamlit as st

from treeviz.draw.charts import evaluation
from treeviz.engine.evaluation import LEAST_ROWS_TO_DIVIDE, FoldTrees
from treeviz.engine.sizing import READABLE_LEAVES
from treeviz.explain.overfitting import (
    MOST_DEPTHS,
    SizeCurve,
    depth_curve,
    leaves_curve,
)
from treeviz.messages import Text, msg
from treeviz.phrase.scores import size_headline
from treeviz.ui import canvas, session, widgets
from treeviz.ui.framing import LEAST_HEIGHT, Room
from treeviz.ui.panels import downloads
from treeviz.ui.study import Grown, Study
from treeviz.ui.view import LEAF_COUNTS, MOST_LEAVES

_TOO_FEW = msg("Cross-validation needs at least {count} training rows.", count=LEAST_ROWS_TO_DIVIDE)
ROOM = Room(560, LEAST_HEIGHT)


def fold_trees(study: Study, grown: Grown) -> FoldTrees:
    recipe = grown.tree.recipe.unpruned
    return study.memory.work(
        msg("Cross-validating"), FoldTrees, study.repeatable, recipe, study.view.seed, is_large=True
    )


def _curve(study: Study) -> SizeCurve:
    recipe = study.recipe.unpruned.unguided
    if recipe.max_leaf_nodes:
        most = max(READABLE_LEAVES, recipe.max_leaf_nodes)
        arguments = study.repeatable, recipe.unlimited, (*(k for k in LEAF_COUNTS if k < most), most)
        return study.memory.work(msg("Cross-validating"), leaves_curve, *arguments, study.view.seed)
    deep = study.grow(replace(recipe, max_depth=MOST_DEPTHS), study.repeatable)
    if downloads.is_cut_short(deep.tree):
        widgets.aside(msg("The curve ends where a tree reaches the limit of {count:,} nodes.", count=recipe.max_nodes))
    return study.memory.hold(depth_curve, deep.tree, fold_trees(study, deep))


def _show_size(curve: SizeCurve, size: float) -> None:
    session.update(**{"leaves" if curve.by_leaves else "depth": min(MOST_LEAVES, int(size))})


def by_size(study: Study) -> Text:
    """Returns the page's headline."""
    if study.repeatable.size < LEAST_ROWS_TO_DIVIDE:
        return _TOO_FEW
    with st.container():
        widgets.left_out_note(msg("This curve does not use {missing}."), study.recipe.unpruned.unguided)
        curve, shown = _curve(study), study.grow(study.recipe.unpruned)
    chart, picture = st.columns([5, 6], gap="medium")
    with chart:
        size = study.recipe.max_leaf_nodes or shown.tree.depth
        figure = study.memory.render(evaluation.by_size, study.schema, curve, size)
        widgets.plot(figure, "by_size", on_click=partial(_show_size, curve))
        widgets.aside(msg("Each point is a tree without pruning. The band is the standard deviation over five folds."))
        widgets.sampling_note()
    with picture:
        downloads.footer("tree", study, shown, canvas.show("tree", shown.tree, ROOM, details=shown.training))
    return size_headline(study.schema, curve)
