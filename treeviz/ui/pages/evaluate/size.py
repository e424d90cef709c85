"""These tabs plot the error against the tree's size and against the number of rows, beside the tree in use."""

from collections.abc import Callable
from functools import partial

import streamlit as st

from treeviz.draw.charts import evaluation
from treeviz.draw.charts.base import Figure
from treeviz.engine.evaluation import MIN_ROWS_TO_DIVIDE, FoldTrees
from treeviz.engine.sizing import READABLE_LEAVES
from treeviz.explain.size_curves import MAX_SCORED_ROWS, SizeCurve, errors, learning_curve, size_curve
from treeviz.export import printing
from treeviz.files.writing import as_csv
from treeviz.messages import Text, msg, sentences
from treeviz.phrase import scores as texts
from treeviz.phrase.document import Paragraph
from treeviz.ui.server import session
from treeviz.ui.widgets import controls, display, downloads, holdout, side_tree
from treeviz.ui.widgets.controls import setter
from treeviz.workspace.derived.framing import MIN_HEIGHT, Space
from treeviz.workspace.derived.study import Grown, Study
from treeviz.workspace.lectures.printout import Printout
from treeviz.workspace.state.view import View

TREE_SPACE = Space(560, MIN_HEIGHT)
SIZE_EXAMPLE = View(data="diabetes", depth=3, test=25)
ROWS_EXAMPLE = View(data="wine", test=25, tab="learning")
_TOO_FEW = msg("Cross-validation needs at least {count} training rows.", count=MIN_ROWS_TO_DIVIDE)
_UNSTEADY = msg("This table has too few rows for a steady curve.")
_AXES = {"depth": msg("Depth"), "leaves": msg("Leaves")}


def fold_trees(study: Study, grown: Grown) -> FoldTrees:
    recipe = grown.tree.recipe.unpruned
    return study.cache.work(
        msg("Cross-validating"), FoldTrees, study.repeatable, recipe, study.view.seed, is_large=True
    )


def _take_size(study: Study, curve: SizeCurve, size: float) -> None:
    """Put the tree of a clicked point in use. The first point is a single leaf, which is set as depth 0."""
    prune = "none" if study.recipe.prune else study.view.prune
    if size not in curve.sizes:
        return
    if size == curve.sizes[0]:
        session.update(leaves=None, depth=0, prune=prune)
    elif curve.axis == "depth":
        session.update(leaves=None, depth=int(size), prune=prune)
    else:
        session.update(leaves=int(size), prune=prune)


def _chart(study: Study, curve: SizeCurve) -> Figure:
    parts, tree = study.parts, study.tree
    size = {"depth": tree.depth, "leaves": tree.leaves, "rows": parts.training.size}[curve.axis]
    return study.cache.render(evaluation.errors, curve, size, study.cache.get(errors, tree, parts.training, parts.test))


def _size_curve(study: Study) -> SizeCurve:
    recipe, axis = study.recipe, study.view.by or ("leaves" if study.recipe.max_leaf_nodes else "depth")
    arguments = recipe.unpruned.unguided.unlimited, study.parts.training, study.repeatable, study.parts.test
    return study.cache.work(msg("Cross-validating"), size_curve, axis, *arguments, study.view.seed)


def _learning_curve(study: Study) -> SizeCurve:
    arguments = study.recipe.unguided, study.repeatable, study.parts.validation, study.parts.test
    return study.cache.work(msg("Cross-validating"), learning_curve, *arguments, study.view.seed)


def _show(study: Study, curve: SizeCurve, note: Text, is_example_offered: bool) -> None:
    rows = study.parts.training.size
    sample = study.repeatable.size if study.repeatable.size < rows else None
    name = f"error-by-{curve.axis}.csv"
    chart, picture = st.columns([5, 6], gap="medium")
    with chart:
        with st.container(horizontal=True, vertical_alignment="center", key="offstage-curve"):
            if curve.axis in _AXES:
                controls.segments(msg("Size"), _AXES, curve.axis, setter("by"), "by", label_visibility="collapsed")
            display.download("CSV", lambda: as_csv(texts.curve_table(curve, sample)), name, "text/csv")
            holdout.offer(study, type="secondary" if is_example_offered else "primary")
        sampled = msg("Cross-validation uses {count:,} of the {total:,} training rows.", count=sample, total=rows)
        display.aside(sentences(note, sampled if sample else ""))
        on_click = partial(_take_size, study, curve) if curve.axis in _AXES and not study.is_by_hand else None
        display.plot(_chart(study, curve), "clickable-errors" if on_click else "errors", on_click, fills_window=True)
    with picture:
        side_tree.show("tree", study, None, TREE_SPACE)


def by_size(study: Study) -> Text:
    if study.repeatable.size < MIN_ROWS_TO_DIVIDE:
        display.offer_example(_UNSTEADY, SIZE_EXAMPLE)
        return _TOO_FEW
    recipe, curve = study.recipe, _size_curve(study)
    if study.is_by_hand:
        note = msg("The curves are the algorithm's unpruned trees, not yours.")
    elif recipe.prune:
        note = msg("The curves are unpruned trees. The tree in use is pruned.")
    elif study.is_auto and (curve.axis, recipe.max_leaf_nodes) != ("leaves", curve.sizes[curve.best]):
        note = msg(
            "Auto has its own rule, up to {count} leaves. Click a point to use that tree.", count=READABLE_LEAVES
        )
    else:
        note = msg("Click a point to use that tree.")
    limit = msg("The curve ends where a tree reaches the limit of {count:,} nodes.", count=recipe.max_nodes)
    reason = (
        "" if curve.overfits else msg("No overfitting shows here: what helps in training helps on unseen rows too.")
    )
    is_offered = display.offer_example(reason, SIZE_EXAMPLE)
    _show(study, curve, sentences(note, limit if curve.is_cut_short else ""), is_offered)
    return texts.size_headline(curve)


def by_rows(study: Study) -> Text:
    is_offered = display.offer_example("" if holdout.has_enough_rows(study) else _UNSTEADY, ROWS_EXAMPLE)
    if study.repeatable.size < MIN_ROWS_TO_DIVIDE:
        return _TOO_FEW
    test, curve = study.parts.test, _learning_curve(study)
    note = msg("Each point is the mean of five trees with the sidebar's settings.")
    if study.is_by_hand:
        note = msg("The curves are the algorithm's trees, not yours.")
    sampled = msg("The test curve uses {count:,} of the test rows.", count=MAX_SCORED_ROWS)
    _show(study, curve, sentences(note, sampled if test and test.size > MAX_SCORED_ROWS else ""), is_offered)
    return texts.learning_headline(curve)


def _print(curve_of: Callable[[Study], SizeCurve], headline: Callable[[SizeCurve], Text], study: Study) -> Printout:
    figure = downloads.printed_tree(study, study.tree)
    if study.repeatable.size < MIN_ROWS_TO_DIVIDE:
        return Printout([figure])
    curve = curve_of(study)
    return Printout([figure, printing.blocks([Paragraph(headline(curve))])], [_chart(study, curve)])


print_by_size = partial(_print, _size_curve, texts.size_headline)
print_by_rows = partial(_print, _learning_curve, texts.learning_headline)
