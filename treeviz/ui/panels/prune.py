"""Scores against size, and each pruning method step by step."""

from dataclasses import replace
from functools import partial

import streamlit as st

from treeviz.data.table import Table
from treeviz.draw.charts import evaluation
from treeviz.draw.folding import fold
from treeviz.engine.evaluation import LEAST_ROWS_TO_DIVIDE, FoldTrees
from treeviz.engine.growth import Progress
from treeviz.engine.pruning.pessimistic import pessimistic
from treeviz.engine.pruning.validation import METHODS as BY_VALIDATION
from treeviz.engine.recipes import RECIPES, Recipe
from treeviz.engine.sizing import READABLE_LEAVES
from treeviz.engine.training import Training
from treeviz.engine.tree import Tree
from treeviz.explain.overfitting import (
    MOST_DEPTHS,
    AlphaChoice,
    AlphaPath,
    SizeCurve,
    Walk,
    choose_alpha,
    depth_curve,
    leaves_curve,
)
from treeviz.messages import Text, msg, plural, sentences, tr
from treeviz.phrase import pruning as texts
from treeviz.phrase.scores import size_headline
from treeviz.ui import actions, canvas, controls, session, widgets
from treeviz.ui.actions import Action
from treeviz.ui.controls import bound, held, pick, setting
from treeviz.ui.framing import LEAST_HEIGHT, Room
from treeviz.ui.panels import downloads
from treeviz.ui.study import Grown, Study
from treeviz.ui.view import BOOK_SPLIT, LEAF_COUNTS, MOST_LEAVES, View

_TOO_FEW = msg("Cross-validation needs at least {count} training rows.", count=LEAST_ROWS_TO_DIVIDE)
_ROOM = Room(560, LEAST_HEIGHT)
_ZHOU = View(data="watermelon", test=BOOK_SPLIT, root=4, tab="pruning", method="validation_post")


def _fold_trees(study: Study, grown: Grown) -> FoldTrees:
    recipe = grown.tree.recipe.unpruned
    return study.memory.work(
        msg("Cross-validating"), FoldTrees, study.repeatable, recipe, study.view.seed, is_large=True
    )


def _curve(study: Study) -> SizeCurve:
    recipe = study.recipe.unpruned
    if recipe.max_leaf_nodes:
        most = max(READABLE_LEAVES, recipe.max_leaf_nodes)
        arguments = study.repeatable, recipe.unlimited.unguided, (*(k for k in LEAF_COUNTS if k < most), most)
        return study.memory.work(msg("Cross-validating"), leaves_curve, *arguments, study.view.seed)
    deep = study.grow(replace(recipe, max_depth=MOST_DEPTHS), study.repeatable)
    if downloads.is_cut_short(deep.tree):
        widgets.aside(msg("The curve ends where a tree reaches the limit of {count:,} nodes.", count=recipe.max_nodes))
    return study.memory.hold(depth_curve, deep.tree, _fold_trees(study, deep))


def _show_size(key: str, curve: SizeCurve) -> None:
    if points := st.session_state[key].selection.points:
        session.update(**{"leaves" if curve.by_leaves else "depth": min(MOST_LEAVES, int(points[0]["x"]))})


def by_size(study: Study) -> Text:
    """Returns the page's headline."""
    if len(study.repeatable) < LEAST_ROWS_TO_DIVIDE:
        return _TOO_FEW
    with st.container():
        widgets.left_out_note(msg("This curve does not use {missing}."), study.recipe.unpruned.unguided)
        curve, shown = _curve(study), study.grow(study.recipe.unpruned)
    chart, picture = st.columns([5, 6], gap="medium")
    with chart:
        size = study.recipe.max_leaf_nodes or shown.tree.depth
        figure = study.memory.render(evaluation.by_size, study.schema, curve, size)
        widgets.plot(figure, "by_size", on_select=partial(_show_size, "by_size", curve), selection_mode="points")
        widgets.aside(msg("Each point is a tree without pruning. The band is the standard deviation over five folds."))
        widgets.sampling_note()
    with picture:
        downloads.footer("tree", study, shown, canvas.show("tree", shown.tree, _ROOM))
    return size_headline(study.schema, curve)


def _walk(grown: Grown, validation: Table | None, raising: bool, progress: Progress) -> Walk:
    tree, recipe = grown.tree, grown.tree.recipe
    if validation is not None and recipe.prune:
        return Walk.step_by_step(BY_VALIDATION[recipe.prune](tree, validation))
    return Walk.step_by_step(pessimistic(grown.training, tree, recipe.confidence, raising, progress))


def _to_prune(pruned: Study) -> Grown:
    """The tree that the user made, or else the sidebar's before any pruning."""
    base = pruned.grown if pruned.made else pruned.grow(pruned.recipe.unpruned)
    return pruned.memory.recall(_under_recipe, base.tree, base.training, base.origin, pruned.recipe)


def _under_recipe(tree: Tree, training: Training, origin: Text, recipe: Recipe) -> Grown:
    return Grown(replace(tree, recipe=recipe), replace(training, recipe=recipe), origin)


def _alpha_controls(study: Study, base: Grown, path: AlphaPath, choice: AlphaChoice | None, stop: int) -> None:
    go_to = setting("step")
    if path.walk.last:
        stops = range(path.walk.last + 1)
        names = {each: str(texts.stop_name(path, each)) for each in stops}
        title = tr("Complexity parameter {setting}", setting="cp" if path.by_errors else "α")
        slider = held(f"alpha.{base.tree.fingerprint}.{hash(tuple(names.values()))}", stop, go_to)
        st.select_slider(title, stops, format_func=lambda each: names.get(each, ""), **slider)
    if choice:
        with st.container(horizontal=True):
            controls.button(msg("Cross-validated best"), go_to(choice.best))
            controls.button(msg("One standard error"), go_to(choice.one_error))
        widgets.plot(evaluation.by_alpha(study.schema, path, choice, stop), "by_alpha")
        widgets.sampling_note()
    widgets.show(*texts.links(base.tree, path, stop))


def _use(study: Study, pruned: Study, result: Grown, settings: dict[str, object] | None) -> Action:
    """As settings where they can give the tree, so that a link reopens it."""
    if settings and not study.made:
        return actions.for_this_table(msg("use the tree you pruned"), **settings)
    # The validation rows must stay apart, or the tree would be counted again with them.
    is_same_rows = pruned.recipe.needs_validation == study.recipe.needs_validation
    return actions.choose_tree(result, **({} if is_same_rows else {"prune": pruned.recipe.prune}))


def _method_controls(study: Study) -> Study:
    view = study.view
    method = view.method if view.method in study.prunings else study.prunings[0]
    names = {name: texts.METHODS[name] for name in study.prunings}
    pick(msg("Method"), names, method, setting("method"), label_visibility="collapsed")
    pruned = study.varied(prune=method)
    if method == "pessimistic":
        first, second = st.columns(2, vertical_alignment="center")
        confidence = bound("confidence", pruned.chosen_recipe.confidence, "prune")
        first.slider(tr("Confidence (lower prunes more)"), 0.01, 0.5, **confidence)
        second.toggle(tr("Subtree raising"), **bound("raising", view.raising))
    return pruned


def _subject_note(study: Study, pruned: Study, base: Grown) -> None:
    if base.origin:
        said = [msg("This prunes {tree}.", tree=base.origin)]
    elif study.recipe.prune:
        said = [msg("This prunes the sidebar's tree, as it is before the sidebar's pruning.")]
    else:
        said = [msg("This prunes the sidebar's tree.")]
    if (rows := len(pruned.parts.training)) != len(study.parts.training):
        said.append(
            plural(
                "Under this method it has {count} training row.",
                "Under this method it has {count} training rows.",
                rows,
            )
        )
    if pruned.is_auto and not base.origin:
        said.append(msg("Auto has kept it small already: choose a larger size to see more pruned."))
    widgets.aside(sentences(*said))


def walk_through(study: Study) -> Text:
    """Returns the page's headline."""
    picture, choices = st.columns([6, 5], gap="medium")
    with choices:
        pruned, raising = _method_controls(study), study.view.raising
        base, method, validation = _to_prune(pruned), pruned.recipe.prune, pruned.parts.validation
        _subject_note(study, pruned, base)
        settings: dict[str, object] | None
        if method == "cost_complexity":
            path = study.memory.recall(AlphaPath.of, base.tree, RECIPES[pruned.recipe.algorithm].cp is not None)
            can_choose = len(study.repeatable) >= LEAST_ROWS_TO_DIVIDE and not base.origin
            choice = study.memory.hold(choose_alpha, path, _fold_trees(pruned, base)) if can_choose else None
            walk, stop = path.walk, study.step(path.walk.last, choice.best if choice else 0)
            _alpha_controls(pruned, base, path, choice, stop)
            headline = texts.alpha_headline(path, choice) if choice else msg("Each step cuts the weakest link.")
            settings = {"prune": method, "alpha": path.setting(stop)} if stop else {"prune": "none"}
        else:
            walk = study.memory.work(msg("Pruning the tree"), _walk, base, validation, raising)
            stop = study.step(walk.last, min(1, walk.last))
            ends = [study.memory.recall(Walk.result, walk, end) for end in (0, walk.last)]
            scores = [study.score(tree, validation) for tree in ends if validation]
            headline = texts.walk_headline(walk, validation, scores)
            to_come = plural(
                "The whole tree, with {count} decision to come",
                "The whole tree, with {count} decisions to come",
                walk.last,
            )
            widgets.aside(msg("Decision {number} of {total}", number=stop, total=walk.last) if stop else to_come)
            widgets.show(*(texts.decision(walk, stop, validation) if stop else []))
            settings = {"prune": method} if stop == walk.last and (raising or validation) else None
        if study.book_rows and study.view.test != BOOK_SPLIT:
            controls.button(
                msg("Set up Zhou's example"), actions.open_view(_ZHOU), help=tr("His rows, and Navel first")
            )
    result = study.memory.recall(_result, base, walk, stop)
    with picture:
        drawn, gone = study.memory.recall(Walk.scene, walk, stop)
        node = next((step.node for step in walk.steps(stop)), None)
        below = () if node is None else drawn.nodes[node].children[:3]
        shown = canvas.show("pruned-tree", drawn, _ROOM, canvas.Marks(node, gone=gone), keep=below, slot=1)
        with st.container(horizontal=True):
            controls.stepper("prune", stop, walk.last)
            controls.button(msg("End"), actions.change_view(step=walk.last), disabled=stop == walk.last)
            controls.button(msg("Use this tree"), _use(study, pruned, result, settings), "tree", type="primary")
            left = replace(shown, tree=result.tree, shown=fold(result.tree, canvas.MOST_NODES))
            downloads.menu("pruned-tree", left, pruned, result)
        widgets.aside(downloads.figures(pruned, result.tree))
    return headline


def _result(base: Grown, walk: Walk, stop: int) -> Grown:
    return Grown(walk.result(stop), base.training, msg("the tree you pruned"))
