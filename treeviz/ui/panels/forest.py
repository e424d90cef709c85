"""How unsteady one tree is, and how a forest steadies it."""

from dataclasses import replace
from typing import Any

import streamlit as st

from treeviz.arrays import Floats
from treeviz.data.table import Table
from treeviz.draw import palette
from treeviz.draw.charts import evaluation
from treeviz.draw.marks import Marks
from treeviz.engine.forest import Forest, grow_forest, usual_feature_count
from treeviz.engine.growth import Progress
from treeviz.engine.prediction import importances
from treeviz.engine.recipes import Recipe
from treeviz.engine.training import Training
from treeviz.engine.tree import Tree
from treeviz.explain.comparison import changes, root_shares
from treeviz.messages import Text, msg, tr
from treeviz.phrase import comparison, words
from treeviz.phrase.document import Heading, Paragraph
from treeviz.phrase.report import headline
from treeviz.phrase.targets import wording
from treeviz.ui import actions, canvas, widgets
from treeviz.ui.controls import bound, held, setting
from treeviz.ui.framing import LEAST_HEIGHT, Room
from treeviz.ui.panels import downloads, node, regions
from treeviz.ui.study import Grown, Study
from treeviz.ui.view import FOREST_SIZES

RESAMPLES = 30
MOST_CELLS = 10_000_000  # trees × rows × features that compete
MOST_NODES = 150_000  # in all the trees, and fewer with many classes


def _forest(table: Table, recipe: Recipe, size: int, features: int | None, seed: int, progress: Progress) -> Forest:
    return grow_forest(Training(table.written_out(), recipe), size, features, seed, progress)


def _grown(study: Study, size: int, features: int | None, recipe: Recipe) -> Forest:
    most_nodes = min(study.recipe.max_nodes or MOST_NODES, MOST_NODES // (size * (1 + len(study.schema.classes) // 10)))
    recipe = replace(recipe.unpruned.unguided, max_nodes=most_nodes)
    return study.memory.work(
        msg("Growing {count} trees", count=size),
        _forest,
        study.repeatable,
        recipe,
        size,
        features,
        study.view.seed,
        is_large=True,
    )


def _member(forest: Forest, number: int) -> Grown:
    return Grown(forest.trees[number], forest.training(number), msg("tree {number} of the forest", number=number + 1))


def _number(study: Study, count: int) -> dict[str, Any]:
    """Arguments for the widget that picks one of the trees."""
    number = max(1, study.step(count))
    return held(f"member.{count}", number, lambda new: actions.change_view(step=new, node=None, folds=()))


def instability(study: Study) -> Text:
    """Returns the page's headline."""
    forest = _grown(study, RESAMPLES, None, study.recipe)
    widgets.left_out_note(msg("The bootstrap trees do not use {missing}."), forest.whole.recipe)
    original, shares = study.grow(forest.whole.recipe, study.repeatable).tree, root_shares(forest.trees)
    first, rest = comparison.instability(forest.trees, original, list(shares.items()))
    chart, picture = st.columns([2, 3], gap="medium")
    with chart:
        if len(shares):
            widgets.plot(evaluation.root_shares(study.schema, shares), "root_shares")
        widgets.show(Paragraph(rest))
        widgets.aside(
            msg(
                "A bootstrap sample draws as many rows as the table has, with replacement. A forest votes over such "
                "trees."
            )
        )
        widgets.sampling_note()
        number = st.slider(tr("Bootstrap sample"), 1, RESAMPLES, **_number(study, RESAMPLES))
        grown = study.memory.hold(_member, forest, number - 1)
        widgets.show(Paragraph(comparison.what_changed(original, grown.tree), "notice"))
    with picture:
        marks = Marks(difference=[new for _, new in changes(original, grown.tree)])
        downloads.menu(
            "resampled-tree", canvas.show("resampled-tree", grown.tree, Room(620, LEAST_HEIGHT), marks, slot=1)
        )
    return first


def _chosen_forest(study: Study) -> Forest:
    count, (first, second) = len(study.schema.features), st.columns(2, gap="medium")
    size = study.view.trees
    first.select_slider(tr("Trees"), FOREST_SIZES, **bound("trees", size))
    features = min(count, study.view.max_features or usual_feature_count(study.schema))
    if count > 1:
        second.slider(tr("Features drawn at each split"), 1, count, **bound("max_features", features))
    most = max(FOREST_SIZES[0], MOST_CELLS // (study.repeatable.size * features))
    if size > most:
        widgets.aside(msg("For this many rows and features, the forest is limited to {count} trees.", count=most))
    forest = _grown(study, min(size, most), features, study.recipe.unlimited)
    widgets.left_out_note(
        msg("The forest's trees grow to their full size. They do not use {missing}."), forest.whole.recipe
    )
    if study.memory.hold(_is_cut_short, forest):
        widgets.aside(
            msg(
                "Each tree stops at {count:,} nodes. The library has no such limit.",
                count=forest.whole.recipe.max_nodes,
            )
        )
    widgets.sampling_note()
    return forest


def _is_cut_short(forest: Forest) -> bool:
    return any(map(downloads.is_cut_short, forest.trees))


def scores(study: Study) -> Text:
    """Returns the page's headline."""
    forest, schema = _chosen_forest(study), study.schema
    curve, folds = (
        study.memory.work(msg("Scoring"), Forest.out_of_bag, forest, is_large=True),
        study.folds(study.recipe),
    )
    if folds is None:
        return msg("This table has too few rows to score a forest on.")
    left, right = st.columns(2, gap="medium")
    with left:
        widgets.plot(evaluation.out_of_bag(schema, curve, float(folds.mean)), "out_of_bag")
        widgets.aside(msg("Out of bag, each row is judged only by the trees that never drew it."))
        if study.made or study.recipe != study.recipe.unguided:
            widgets.aside(
                msg("“One tree” is the sidebar's algorithm by itself: your own splits cannot be cross-validated.")
            )
    with right:
        series: dict[Text, tuple[Floats, str]] = {
            msg("Forest"): (study.memory.hold(Forest.importances, forest), palette.ACCENT),
            msg("One tree"): (study.memory.recall(importances, study.grow(study.recipe.unguided).tree), palette.LINE),
        }
        widgets.plot(evaluation.importances(schema, series), "importances")
    return msg(
        "A forest of {count} trees has {measure} {score} out of bag. One tree has {single} in cross-validation.",
        count=len(forest.trees),
        measure=wording(schema).score_name,
        score=wording(schema).score(curve[-1]),
        single=comparison.fold_score(schema, folds),
    )


def both_regions(study: Study) -> Text:
    """Returns the page's headline."""
    forest, features = _chosen_forest(study), regions.choose_axes(study, study.tree)
    models: dict[Text, Tree | Forest] = {
        msg("One tree"): study.tree,
        msg("A forest of {count}", count=len(forest.trees)): forest,
    }
    found = []
    for (name, model), column in zip(models.items(), st.columns(2, gap="medium"), strict=True):
        with column:
            widgets.show(Heading(name))
            found.append(regions.plot(study, f"regions.{model is forest}", model, features, 360))
    regions.footnote(found[0])
    return wording(study.schema).regions_compared(*found)


def member(study: Study) -> Text:
    """Returns the page's headline."""
    forest = _chosen_forest(study)
    picture, details = st.columns(2, gap="medium")
    with details:
        number = st.number_input(tr("Tree number"), 1, len(forest.trees), **_number(study, len(forest.trees)))
        grown = study.memory.hold(_member, forest, number - 1)
        report = study.report(grown, study.selected(grown.tree))
        node.worked_out(report, 500)
    with picture:
        drawn = canvas.show(
            "forest-tree",
            grown.tree,
            Room(510, 440),
            Marks(report.index),
            setting("node"),
        )
        widgets.aside(msg("A row that was drawn twice counts twice."))
        downloads.menu("forest-tree", drawn)
    return words.titled(msg("In tree {number} of the forest", number=number), headline(report))
