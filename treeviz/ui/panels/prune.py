"""Scores against depth, and each pruning method step by step."""

from dataclasses import replace

import streamlit as st

from treeviz.data.table import Table
from treeviz.engine.evaluation import FoldTrees
from treeviz.engine.growth import Progress
from treeviz.engine.pruning.pessimistic import pessimistic
from treeviz.engine.pruning.validation import METHODS as BY_VALIDATION
from treeviz.engine.recipes import RECIPES, Recipe
from treeviz.engine.training import Training
from treeviz.engine.tree import Tree
from treeviz.explain.overfitting import MOST_DEPTHS, AlphaChoice, AlphaPath, Walk, choose_alpha, depth_curve
from treeviz.render import pruning as texts
from treeviz.render.charts import evaluation
from treeviz.render.folding import fold
from treeviz.render.picture import Picture
from treeviz.ui import canvas, state, widgets
from treeviz.ui.panels import downloads
from treeviz.ui.state import Grown, session
from treeviz.ui.study import LEAST_ROWS_TO_DIVIDE, Study
from treeviz.ui.view import BOOK_SPLIT, View
from treeviz.ui.widgets import bound, held
from treeviz.wording import counted

_TOO_FEW = f"Cross-validation needs at least {LEAST_ROWS_TO_DIVIDE} training rows."
_ZHOU = View(data="watermelon", test=BOOK_SPLIT, root=4, tab="pruning", method="validation_post")


def _fold_trees(study: Study, grown: Grown) -> FoldTrees:
    recipe = grown.tree.recipe.unpruned
    return study.memory.work("Cross-validating", FoldTrees, study.repeatable, recipe, study.view.seed, is_large=True)


def _show_depth() -> None:
    if points := st.session_state.by_depth.selection.points:
        state.update(depth=int(points[0]["x"]))


def by_depth(study: Study) -> str:
    """Returns the page's headline."""
    if len(study.repeatable) < LEAST_ROWS_TO_DIVIDE:
        return _TOO_FEW
    deep = study.grow(replace(study.recipe.unpruned, max_depth=MOST_DEPTHS), study.repeatable)
    curve = study.memory.hold(depth_curve, deep.tree, _fold_trees(study, deep))
    shown = study.grow(study.recipe.unpruned)
    chart, picture = st.columns([5, 6], gap="medium")
    with chart:
        figure = study.memory.recall(evaluation.by_depth, study.schema, curve, shown.tree.depth)
        widgets.plot(figure, "by_depth", on_select=_show_depth, selection_mode="points")
        widgets.aside("Each point is a tree without pruning. The band is the standard deviation over five folds.")
        widgets.pinned_note()
        widgets.sampling_note()
        if downloads.is_cut_short(deep.tree):
            widgets.aside(f"The curve ends where a tree reaches the limit of {study.recipe.max_nodes:,} nodes.")
    with picture:
        downloads.footer("tree", study, shown, canvas.show("tree", shown.tree, width=560, height=500))
    return texts.depth_headline(deep.tree, curve)


def _walk(grown: Grown, validation: Table | None, raising: bool, progress: Progress) -> Walk:
    tree, recipe = grown.tree, grown.tree.recipe
    if validation is not None and recipe.prune:
        return Walk.step_by_step(BY_VALIDATION[recipe.prune](tree, validation))
    return Walk.step_by_step(pessimistic(grown.training, tree, recipe.confidence, raising, progress))


def _to_prune(study: Study, pruned: Study) -> Grown:
    """The tree in use, if the user made it from the same rows, or else the sidebar's before any pruning."""
    pinned = study.state.pinned
    is_own = pinned and pinned.training.table.fingerprint == pruned.parts.training.fingerprint
    base = pinned if pinned and is_own else pruned.grow(pruned.recipe.unpruned)
    return study.memory.recall(_under_recipe, base.tree, base.training, base.origin, pruned.recipe)


def _under_recipe(tree: Tree, training: Training, origin: str, recipe: Recipe) -> Grown:
    return Grown(replace(tree, recipe=recipe), replace(training, recipe=recipe), origin)


class _Position:
    """Where the user is in a walk."""

    def __init__(self, walk: Walk, start: int) -> None:
        self.walk, self.scraps = walk, session().scraps
        kept, stop = self.scraps.get("stop", (None, 0))
        self.stop: int = stop if kept is walk else start

    def go_to(self, stop: int) -> None:
        self.scraps["stop"] = self.walk, min(max(stop, 0), self.walk.last)


def _alpha_controls(study: Study, base: Grown, path: AlphaPath, choice: AlphaChoice | None, at: _Position) -> None:
    if path.walk.last:
        stops = range(path.walk.last + 1)
        names = {stop: f"{path.settings[stop]:.4g} ({counted(path.leaves[stop], 'leaf', 'leaves')})" for stop in stops}
        title = f"Cost of a leaf, {'cp' if path.by_errors else 'alpha'}"
        st.select_slider(
            title, stops, format_func=lambda stop: names.get(stop, ""), **held(f"alpha.{id(path)}", at.stop, at.go_to)
        )
    if choice:
        with st.container(horizontal=True):
            st.button("Cross-validated best", on_click=at.go_to, args=(choice.best,))
            st.button("One standard error", on_click=at.go_to, args=(choice.one_error,))
        widgets.plot(evaluation.by_size(study.schema, path, choice, at.stop), "by_size")
        widgets.sampling_note()
    widgets.show(*texts.links(base.tree, path, at.stop))


def _use(base: Grown, result: Grown, settings: dict[str, object] | None) -> None:
    """As settings where they can give the tree, so that a link reopens it."""
    if settings and not base.origin:
        state.update(node=0, **settings)
    else:
        state.pin(result)
    st.switch_page(st.session_state.pages["tree"])


def _method_controls(study: Study) -> tuple[Study, bool]:
    method = study.view.method if study.view.method in study.prunings else study.prunings[0]
    names = {name: texts.METHODS[name] for name in study.prunings}
    widgets.pick("Method", names, label_visibility="collapsed", **bound("method", method))
    raising = True
    if method == "pessimistic":
        first, second = st.columns(2, vertical_alignment="center")
        first.slider(
            "Confidence (lower prunes more)",
            0.01,
            0.5,
            **held("confidence", study.view.confidence, lambda c: state.update(confidence=c)),
        )
        raising = second.toggle("Subtree raising", True)
    return study.varied(prune=method), raising


def walk_through(study: Study) -> str:
    """Returns the page's headline."""
    picture, controls = st.columns([6, 5], gap="medium")
    with controls:
        pruned, raising = _method_controls(study)
        base, method, validation = _to_prune(study, pruned), pruned.recipe.prune, pruned.parts.validation
        settings: dict[str, object] | None
        if method == "cost_complexity":
            path = study.memory.recall(AlphaPath.of, base.tree, RECIPES[pruned.recipe.algorithm].cp is not None)
            can_choose = len(study.repeatable) >= LEAST_ROWS_TO_DIVIDE and not base.origin
            choice = study.memory.hold(choose_alpha, path, _fold_trees(pruned, base)) if can_choose else None
            walk, at = path.walk, _Position(path.walk, choice.best if choice else 0)
            _alpha_controls(pruned, base, path, choice, at)
            headline = texts.alpha_headline(path, choice) if choice else "Each step cuts the weakest link."
            settings = {"prune": method, "alpha": path.setting(at.stop)} if at.stop else {"prune": "none"}
        else:
            walk = study.memory.work("Pruning", _walk, base, validation, raising)
            at = _Position(walk, min(1, walk.last))
            ends = [study.memory.recall(Walk.result, walk, stop) for stop in (0, walk.last)]
            headline = texts.walk_headline(
                walk, validation, [study.score(tree, validation) for tree in ends if validation]
            )
            widgets.aside(
                f"Decision {at.stop} of {walk.last}"
                if at.stop
                else f"The whole tree, with {walk.last} decisions to come"
            )
            widgets.show(*(texts.decision(walk, at.stop, validation) if at.stop else []))
            settings = {"prune": method} if at.stop == walk.last and raising else None
        if study.book_rows and study.view.test != BOOK_SPLIT:
            zhou = replace(_ZHOU, labels=study.view.labels)
            st.button("Set up Zhou's example", on_click=state.open_view, args=(zhou,), help="His rows, and Navel first")
    result = study.memory.recall(_result, base, walk, at.stop)
    with picture:
        drawn, gone = study.memory.recall(Walk.scene, walk, at.stop)
        node = next((step.node for step in walk.steps(at.stop)), None)
        below = () if node is None else drawn.nodes[node].children[:3]
        canvas.show("pruned-tree", drawn, canvas.Marks(node, gone=gone), keep=below, width=560, height=500)
        widgets.aside(downloads.figures(pruned, result.tree))
        with st.container(horizontal=True):
            widgets.stepper("prune", at.stop, walk.last, at.go_to)
            st.button("End", on_click=at.go_to, args=(walk.last,), disabled=at.stop == walk.last)
            st.button("Use this tree", type="primary", on_click=_use, args=(base, result, settings))
            downloads.menu("pruned-tree", Picture(result.tree, fold(result.tree, canvas.MOST_NODES)), pruned, result)
    return headline


def _result(base: Grown, walk: Walk, stop: int) -> Grown:
    return Grown(walk.result(stop), base.training, "the tree you pruned")
