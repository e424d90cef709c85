"""This tab walks through each pruning method step by step."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import streamlit as st

from treeviz.data.table import Table
from treeviz.draw.charts import evaluation
from treeviz.draw.folding import fold
from treeviz.draw.scenes import pruning as scenes
from treeviz.engine.evaluation import MIN_ROWS_TO_DIVIDE
from treeviz.engine.progress import Progress
from treeviz.engine.pruning.chi_squared import chi_squared
from treeviz.engine.pruning.pessimistic import pessimistic
from treeviz.engine.pruning.validation import METHODS as BY_VALIDATION
from treeviz.engine.recipes import RECIPES, Recipe
from treeviz.engine.routing import rows_reaching
from treeviz.engine.training import Training
from treeviz.engine.tree import Tree
from treeviz.explain.cp_table import CpTable
from treeviz.explain.pruning_walks import AlphaChoice, AlphaPath, Walk, choose_alpha
from treeviz.export import printing
from treeviz.messages import Text, msg, plural, sentences, tr
from treeviz.phrase import pruning as texts
from treeviz.phrase.document import Block, Heading, Paragraph
from treeviz.phrase.tables import table_grid
from treeviz.teach.questions import COUNTABLE_ROWS
from treeviz.ui.pages.evaluate.size import TREE_SPACE, fold_trees
from treeviz.ui.widgets import canvas, controls, declared, display, downloads, reel
from treeviz.ui.widgets.controls import bound, pick, setter
from treeviz.ui.widgets.reel import Reel
from treeviz.workspace.actions import table_actions, tree_editing, view_actions
from treeviz.workspace.actions.action import Action
from treeviz.workspace.derived.study import Grown, Study
from treeviz.workspace.lectures.printout import Printout
from treeviz.workspace.state.values import BOOK_SPLIT
from treeviz.workspace.state.view import View

SECONDS_PER_STEP = 2.0
MAX_PRINTED = 6  # decisions
_ZHOU = View(data="watermelon", test=BOOK_SPLIT, root=4, tab="pruning", method="validation_post")
_OVERGROWN = View(data="moons", algorithm="cart", depth=5, tab="pruning")


def _walk(grown: Grown, validation: Table | None, raising: bool, progress: Progress) -> Walk:
    """Return the decisions of the recipe's method, which goes node by node."""
    tree, recipe = grown.tree, grown.tree.recipe
    if recipe.prune == "chi_squared":
        return Walk.step_by_step(chi_squared(grown.training, tree))
    if validation is not None and recipe.prune:
        return Walk.step_by_step(BY_VALIDATION[recipe.prune](tree, validation))
    return Walk.step_by_step(pessimistic(grown.training, tree, recipe.confidence, raising, progress))


def _tree_to_prune(pruned: Study) -> Grown:
    """Return the tree in use as it is before any pruning, but with the recipe of the `pruned` study."""
    base = pruned.varied(prune="none", validation=pruned.parts.validation is not None).grown
    return pruned.cache.get(_under_recipe, base.tree, base.training, base.origin, pruned.recipe)


def _under_recipe(tree: Tree, training: Training, origin: Text, recipe: Recipe) -> Grown:
    return Grown(replace(tree, recipe=recipe), replace(training, recipe=recipe), origin)


def _player(frames: Reel, walk: Walk, path: AlphaPath | None, step: int, is_asking: bool) -> None:
    steps = range(walk.last + 1)
    labels: Sequence[Text] = texts.ranges(path) if path else [texts.decision_title(walk, each) for each in steps]
    sequence = texts.sequence(path) if path and not is_asking else []
    data = {"sequence": [{"name": name, "text": alpha, "label": str(size)} for name, alpha, size in sequence]}
    title = texts.slider_title(path) if path else msg("Pruning, step by step")
    reel.player("pruning", frames, [(each, labels[each], SECONDS_PER_STEP) for each in steps], step, title, data)


def _alpha_choice(study: Study, path: AlphaPath, choice: AlphaChoice, step: int) -> None:
    with st.container(horizontal=True):
        controls.button(msg("Cross-validated best"), view_actions.change_view(step=choice.best))
        controls.button(msg("One standard error"), view_actions.change_view(step=choice.one_error))
    display.plot(evaluation.by_alpha(study.schema, path, choice, step), "by_alpha")
    display.sampling_note()


def _cp_table(study: Study) -> CpTable:
    arguments = study.training(study.recipe.unguided), study.repeatable, study.view.seed
    return study.cache.work(msg("Cross-validating"), CpTable.of, *arguments)


def _use_tree(study: Study, pruned: Study, result: Grown, settings: dict[str, Any] | None) -> Action:
    """Return the action that puts the pruned tree in use.

    Where settings can give that tree, the action sets them, so that a link reopens the tree.
    """
    if result.tree.fingerprint == study.tree.fingerprint:
        return view_actions.change_view()
    if settings and not pruned.is_shaped_by_hand and pruned.varied(**settings).tree.leaves == result.tree.leaves:
        return view_actions.for_this_table(msg("use the tree you pruned"), **settings, pruned=True)
    return tree_editing.start_from(result, validation=pruned.parts.validation is not None)


def _under_method(study: Study) -> Study:
    """Return the study as it would be with this tab's pruning method chosen in the sidebar."""
    return study.varied(prune=study.view.method if study.view.method in study.prunings else study.prunings[0])


def _method_controls(study: Study) -> Study:
    """Draw the choice of method and its options, and return the study under that method."""
    view, pruned = study.view, _under_method(study)
    method = pruned.view.prune
    names = {name: texts.METHODS[name] for name in study.prunings}
    pick(msg("Method"), names, method, setter("method"), label_visibility="collapsed")
    if method == "pessimistic":
        first, second = st.columns(2, vertical_alignment="center")
        confidence = bound("confidence", pruned.chosen_recipe.confidence, "prune")
        first.slider(tr("Confidence (lower prunes more)"), 0.01, 0.5, **confidence)
        second.toggle(tr("Subtree raising"), **bound("raising", view.raising))
    if method == "chi_squared":
        declared.control(pruned, "significance", "prune")
    return pruned


def _is_by_hand(study: Study, base: Grown) -> bool:
    return study.is_shaped_by_hand or any(node.is_manual_split for node in base.tree.nodes)


def _starting_tree_note(study: Study, pruned: Study, base: Grown) -> None:
    remarks: list[Text] = []
    if study.recipe.prune and not study.view.start:
        remarks.append(msg("This starts from the tree as it is before the sidebar's pruning."))
    if (rows := pruned.parts.training.size) != study.parts.training.size:
        remarks.append(
            plural(
                "Under this method it has {count} training row.",
                "Under this method it has {count} training rows.",
                rows,
            )
        )
    if pruned.is_auto and not study.is_shaped_by_hand:
        remarks.append(msg("Auto has kept it small already: choose a larger size to see more pruned."))
    if pruned.recipe.prune == "cost_complexity" and _is_by_hand(study, base):
        remarks.append(msg("Cross-validation cannot regrow your own splits, so it recommends no size."))
    if remarks:
        display.aside(sentences(*remarks))


@dataclass(frozen=True)
class PruningState:
    """A `PruningState` describes the step that a walk through a pruning has reached."""

    walk: Walk
    step: int
    headline: Text
    settings: dict[str, Any] | None  # These settings give the tree at this step, if any do.
    path: AlphaPath | None = None
    choice: AlphaChoice | None = None

    @property
    def question(self) -> Text:
        """Return what the classroom is asked about the next step."""
        return msg("Which is the weakest link?") if self.path else texts.question(self.walk, self.step + 1)

    @property
    def saves_nothing(self) -> bool:
        """Tell whether the method would keep the whole tree."""
        if self.path:
            return not self.walk.last or bool(self.choice and self.choice.best == 0)
        return not any(step.changes for step in self.walk.pruning.steps)


def _by_alpha(study: Study, pruned: Study, base: Grown) -> PruningState:
    """Return the state of cost-complexity pruning, whose steps are the values of α."""
    path = study.cache.get(AlphaPath.of, base.tree, RECIPES[pruned.recipe.algorithm].cp is not None)
    can_choose = study.repeatable.size >= MIN_ROWS_TO_DIVIDE and not (_is_by_hand(study, base) or study.view.room)
    choice = study.cache.pin(choose_alpha, path, fold_trees(pruned, base)) if can_choose else None
    step = study.step(path.walk.last, choice.best if choice else 0)
    headline = texts.alpha_headline(path, choice) if choice else msg("Each step cuts the weakest link.")
    settings: dict[str, Any] = (
        {"prune": pruned.recipe.prune, "alpha": path.setting(step)} if step else {"prune": "none"}
    )
    return PruningState(path.walk, step, headline, settings, path, choice)


def _validation(pruned: Study) -> Table | None:
    return pruned.parts.validation if pruned.recipe.needs_validation else None


def _by_decision(study: Study, pruned: Study, base: Grown) -> PruningState:
    """Return the state of a method that decides node by node."""
    validation, raising = _validation(pruned), study.view.raising
    walk = study.cache.work(msg("Pruning the tree"), _walk, base, validation, raising)
    step = study.step(walk.last, 0 if study.view.room else min(1, walk.last))
    ends = walk.pruning.full, study.cache.get(Walk.result, walk, walk.last)
    headline = texts.walk_headline(walk, validation, [study.score(tree, validation) for tree in ends if validation])
    is_whole = step == walk.last and (raising or pruned.recipe.prune != "pessimistic")
    return PruningState(walk, step, headline, {"prune": pruned.recipe.prune} if is_whole else None)


def _rows_to_decide_by(walk: Walk, step: int, validation: Table) -> list[Block]:
    """Return the validation rows that reach this step's node, with the features that bear on the decision."""
    tree, node = walk.pruning.full, walk.steps(step)[0].node
    rows = validation.take(np.sort(rows_reaching(tree, validation.x, node).rows))
    asked = (tree.nodes[each].split for each in ([node] if walk.is_growing else tree.below(node)))
    if len(rows) > COUNTABLE_ROWS:
        return []
    shown = rows.with_features(sorted({split.feature for split in asked if split}))
    return [Heading(msg("The validation rows at the next node")), table_grid(shown)]


def _pruning_state(study: Study, pruned: Study, base: Grown) -> PruningState:
    if pruned.recipe.prune == "cost_complexity":
        return _by_alpha(study, pruned, base)
    return _by_decision(study, pruned, base)


def walk_through(study: Study) -> Text:
    """Draw the tab, and return the page's headline."""
    picture, choices = st.columns([6, 5], gap="medium")
    with choices:
        with st.container():
            pruned = _method_controls(study)
            base, validation = _tree_to_prune(pruned), _validation(pruned)
            with st.container(key="offstage-note"):
                _starting_tree_note(study, pruned, base)
            state = _pruning_state(study, pruned, base)
            if state.saves_nothing and not (study.book_rows or study.view.room):
                display.offer_example(msg("Pruning does not improve this tree."), _OVERGROWN)
        walk, step, path, is_asking = state.walk, state.step, state.path, bool(study.view.room)
        drawn, marks = study.cache.render(scenes.marks, walk, step, path, len(validation or ()), is_asking)
        frames = Reel(f"{base.tree.fingerprint}.{pruned.recipe.prune}.{walk.last}", marks)
        _player(frames, walk, path, step, is_asking)
        if pruned.recipe.prunes_as_rpart and state.choice:
            display.show(*texts.cp_table(_cp_table(pruned)))
        if path:
            display.show(*texts.links(base.tree, path, step))
        elif step:
            display.show(*texts.decision(walk, step, validation))
        with st.container(key="offstage-key"):
            display.aside(texts.key_to_notes(base.tree, path))
        if is_asking and validation and step < walk.last:
            display.show(*_rows_to_decide_by(walk, step + 1, validation))
        if path and state.choice:
            _alpha_choice(pruned, path, state.choice, step)
        if study.book_rows and study.view.test != BOOK_SPLIT:
            controls.button(
                msg("Set up Zhou's example"), table_actions.open_example(_ZHOU), help=tr("His rows, and Navel first")
            )
    result = study.cache.get(_result, base, walk, step)
    with picture:
        node = marks[step].selected
        below = () if node is None else drawn.nodes[node].children[:3]
        shown = canvas.show(
            "pruned-tree", drawn, TREE_SPACE, marks[step], details=base.training, keep=below, slot=1, reel=frames
        )
        with st.container(horizontal=True, vertical_alignment="center", wrap=False):
            display.aside(downloads.figures(pruned, result.tree))
            controls.button(
                msg("Use this tree"),
                _use_tree(study, pruned, result, state.settings),
                "tree",
                type="secondary" if state.saves_nothing else "primary",
                key="offstage-use",
            )
            pruned_picture = replace(shown, tree=result.tree, shown=fold(result.tree, canvas.MAX_NODES))
            downloads.menu("pruned-tree", pruned_picture, pruned, result)
    if is_asking and step < walk.last:
        return state.question
    return state.headline


def _result(base: Grown, walk: Walk, step: int) -> Grown:
    return Grown(walk.result(step), base.training, msg("the tree you pruned"))


def _question(state: PruningState, validation: Table | None) -> list[Block]:
    rows = _rows_to_decide_by(state.walk, state.step + 1, validation) if validation else []
    return [Paragraph(state.question, "task"), *rows]


def print_decisions(study: Study) -> Printout:
    pruned = _under_method(study)
    state = _pruning_state(study, pruned, _tree_to_prune(pruned))
    walk = state.walk
    parts = [downloads.printed_tree(pruned, walk.pruning.full), printing.blocks([Paragraph(state.headline)])]
    for step in range(1, min(walk.last, MAX_PRINTED) + 1):
        if state.path:
            blocks = texts.links(walk.pruning.full, state.path, step)
        else:
            blocks = texts.decision(walk, step, pruned.parts.validation)
        parts.append(printing.together(printing.blocks(blocks)))
    if walk.last > MAX_PRINTED:
        parts.append(printing.blocks([Paragraph(msg("The other decisions are made in the same way."), "aside")]))
    if study.view.room and state.step < walk.last:
        figure, *decisions = parts
        return Printout([figure, printing.blocks(_question(state, _validation(pruned)))], held_back=decisions)
    path, choice = state.path, state.choice
    return Printout(parts, [evaluation.by_alpha(study.schema, path, choice, state.step)] if path and choice else [])
