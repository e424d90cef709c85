"""The sidebar sets the table, the criterion and the tree's size, with the other settings folded below."""

from dataclasses import replace

import streamlit as st

from treeviz.data.samples import SAMPLES
from treeviz.engine.recipes import Recipe, recipes_for
from treeviz.engine.sizing import READABLE_LEAVES
from treeviz.files.reading import Reading
from treeviz.importing.opening import is_model
from treeviz.messages import Text, joined, msg, msg_as, plural, tr
from treeviz.phrase import costs, words
from treeviz.phrase.escape import for_markdown
from treeviz.phrase.pruning import METHODS
from treeviz.ui.pages.registry import MENU
from treeviz.ui.pages.tree import growth
from treeviz.ui.server.patches import remounting
from treeviz.ui.server.session import current
from treeviz.ui.widgets import column_roles, controls, declared, display, holdout, preferences, tree_in_use
from treeviz.ui.widgets.controls import bound, controlled, pick, setter
from treeviz.workspace import workspace_file
from treeviz.workspace.actions import cell_actions, saved_trees, table_actions, view_actions
from treeviz.workspace.actions.action import Action
from treeviz.workspace.derived.ensembles import Ensembles
from treeviz.workspace.derived.study import Study
from treeviz.workspace.state import history
from treeviz.workspace.state.values import (
    AUTO,
    DEFAULT_DEPTH,
    LEAF_COUNTS,
    MAX_SEED,
    NO_LIMIT,
    Depth,
    Method,
    Mine,
)
from treeviz.workspace.state.workspace import Upload

DEFAULT_LEAVES = 8
_DEPTHS = range(1, 13)
_SIZES = {"Depth": msg("Depth"), "Leaves": msg("Leaves"), "Auto": msg("Auto")}
_PRUNINGS = {"none": msg_as("no pruning", "None"), **METHODS}
_IMPURITY, _PRUNING, _CONFIDENCE = msg("Impurity"), msg("Pruning"), msg("Confidence")


def _table(study: Study) -> None:
    uploads: dict[str, Text] = {data: upload.name for data, upload in reversed(study.state.workspace.uploads.items())}
    names = uploads | {name: sample.title for name, sample in SAMPLES.items()}
    about = for_markdown(study.sample.teaches) if study.sample else None
    pick(msg("Dataset"), names, study.view.data, table_actions.choose_table, help=about)
    tab = "" if study.view.tab == growth.TAB else None  # In the animation, a new table would open as a bare root.

    def bring(upload: Upload) -> Action:
        if workspace_file.is_workspace(upload):
            return workspace_file.open_file(MENU.pages, upload)
        if is_model(upload.content):
            return saved_trees.open_file(upload)
        return table_actions.bring_table(upload, Reading(language=study.locale.language), tab=tab)

    with st.container(key="upload-link-table"):
        controls.uploader(
            msg("Upload your own table"),
            "upload",
            bring,
            help=tr("CSV or other text, Excel, ODS, JSON, ARFF, Parquet, SPSS or Stata, also in a .zip or .gz"),
        )
    if study.view.target or study.upload or study.opened_model:
        column_roles.target_picker(study, msg("Target"), key="sidebar.target")
    if study.edits and not study.sample:
        display.aside(plural("With {count} edit of yours.", "With {count} edits of yours.", len(study.edits)))
    if study.sample and study.sheet.edits:
        st.toggle(tr("Use my edits"), **controlled("mine.edits", Mine.EDITS in study.view.mine, cell_actions.use_edits))
    if faults := len(study.edited.faults):
        unused = plural(
            "Not in use: {count} typed cell, marked on Data, under Edit.",
            "Not in use: {count} typed cells, marked on Data, under Edit.",
            faults,
        )
        display.warning(unused)


def _algorithms(study: Study, are_programs: bool) -> dict[str, Text]:
    """Return the titles of the algorithms that suit the target.

    With `are_programs` these are the ones that imitate a program, and otherwise they are the textbooks' algorithms.
    """
    return {
        name: words.recipe_name(replace(default, criterion=study.view.criterion_for(default)))
        for name, default in recipes_for(study.schema.task).items()
        if bool(default.program) == are_programs
    }


def _criterion(study: Study) -> None:
    """Draw the choice of algorithm, unless there is only one. An imitated program is listed only while in use."""
    recipe, names = study.chosen_recipe, _algorithms(study, are_programs=False)
    if recipe.program:
        names[recipe.algorithm] = words.recipe_name(recipe)
    if len(names) > 1:
        pick(msg("Criterion"), names, recipe.algorithm, setter("algorithm"), st.radio)


def _program(study: Study) -> None:
    """Draw the choice between growing the tree as the textbooks do and as a program does."""
    recipe = study.chosen_recipe
    names = {"": msg("As in the books"), **_algorithms(study, are_programs=True)}
    pick(
        msg("Grow the tree"),
        names,
        recipe.algorithm if recipe.program else "",
        lambda name: view_actions.change_view(algorithm=name or recipe.plain.algorithm),
    )


def _size(study: Study) -> None:
    recipe = study.chosen_recipe
    kind = "Auto" if study.is_auto else "Leaves" if recipe.max_leaf_nodes else "Depth"
    action_of = {
        "Depth": view_actions.change_view(
            leaves=None, depth=DEFAULT_DEPTH if study.view.depth is None else study.view.depth
        ),
        "Leaves": view_actions.change_view(leaves=history.last_leaves(study.state) or DEFAULT_LEAVES),
        "Auto": view_actions.change_view(leaves=AUTO),
    }
    controls.segments(msg("Size"), _SIZES, kind, lambda chosen: action_of[chosen], key="size", width="stretch")
    if kind == "Depth":
        limits = sorted(_DEPTHS if recipe.max_depth is None else {*_DEPTHS, recipe.max_depth})
        depths: list[Depth] = [*limits, NO_LIMIT]
        names = {each: tr("any") if each == NO_LIMIT else str(each) for each in depths}
        st.select_slider(
            tr("Max depth"),
            depths,
            format_func=lambda each: names.get(each, str(each)),
            label_visibility="collapsed",
            **bound("depth", NO_LIMIT if recipe.max_depth is None else recipe.max_depth),
        )
    elif recipe.max_leaf_nodes:
        leaves = sorted({*LEAF_COUNTS, recipe.max_leaf_nodes})
        st.select_slider(
            tr("Max leaves"), leaves, label_visibility="collapsed", **bound("leaves", recipe.max_leaf_nodes)
        )
    else:
        display.aside(msg("Cross-validation chooses, up to {count} leaves.", count=READABLE_LEAVES))


def _splitting(study: Study) -> None:
    recipe = study.chosen_recipe
    criteria = recipes_for(study.schema.task)[recipe.algorithm].criteria
    if len(criteria) > 1:
        pick(_IMPURITY, {name: each.title for name, each in criteria.items()}, recipe.criterion, setter("criterion"))
    for name in declared.offered(study):
        declared.control(study, name)


def _complexity(recipe: Recipe) -> tuple[Text, float | None]:
    """Return the title and the value of the complexity parameter, which is `cp` for rpart and α for the others."""
    symbol, value = ("α", recipe.ccp_alpha) if recipe.cp is None else ("cp", recipe.cp)
    return msg("Complexity parameter {setting}", setting=symbol), value


def _pruning(study: Study) -> None:
    recipe = study.chosen_recipe
    names = {name: _PRUNINGS[name] for name in ("none", *study.prunings)}
    pick(_PRUNING, names, recipe.prune or "none", setter("prune"))
    if recipe.prune == "cost_complexity":
        title, value = _complexity(recipe)
        st.number_input(str(title), 0.0, step=0.005, format="%g", **bound("alpha", value))
    if recipe.prune == "pessimistic":
        hint = tr("Lower prunes more.")
        st.slider(str(_CONFIDENCE), 0.01, 0.5, help=hint, **bound("confidence", recipe.confidence))


def _holding_out(study: Study) -> None:
    holdout.choice(study, "sidebar")
    st.number_input(
        tr("Random seed"),
        0,
        MAX_SEED,
        help=tr("For the test set, folds and forests."),
        **bound("seed", study.view.seed),
    )


def _costs(study: Study) -> None:
    """Say on every page what errors cost, since that changes what a leaf predicts."""
    if study.schema.target.costs:
        display.aside(costs.summary(study.schema))
        controls.button(
            msg("Change the costs"),
            view_actions.change_view(tab="errors"),
            "evaluate",
            type="tertiary",
            icon=":material/edit:",
        )


def _other_settings(study: Study) -> Text:
    """Return a summary of the folded settings that differ from their defaults."""
    recipe, arguments = study.chosen_recipe, study.arguments
    chosen: dict[Text, object] = {_IMPURITY: recipe.measure.title} if "criterion" in arguments else {}
    chosen |= declared.in_force(study)
    if "confidence" in arguments:
        chosen[_CONFIDENCE] = recipe.confidence
    if "ccp_alpha" in arguments or "cp" in arguments:
        title, value = _complexity(recipe)
        chosen[title] = value
    if "prune" in arguments:
        chosen[_PRUNING] = _PRUNINGS[recipe.prune or "none"]
    if study.held_out:
        chosen[msg("Test set")] = holdout.title(study, study.held_out)
    return joined((joined([title, value], " = ") for title, value in chosen.items()), msg("; "))


def show() -> None:
    study = current()
    if study.view.present:
        return
    page = MENU.page_at(study.view.page)
    shows_model = page.shows_model(study)
    with st.sidebar:
        with st.container(key="motto"):
            display.aside(msg("See how a decision tree thinks"))
        with st.container():
            _table(study)
        with st.container():
            if page.boosts(study):
                if Ensembles(study).method is Method.ADABOOST:  # The other methods grow regression trees.
                    _criterion(study)
            elif not shows_model:
                _criterion(study)
                _size(study)
        with st.container():
            tree_in_use.note(study)
            _costs(study)
        if shows_model:  # No other setting applies to it.
            return
        more = remounting.expander(tr("More settings"), "more")
        if more.open:
            with more:
                _program(study)
                _splitting(study)
                _pruning(study)
                _holding_out(study)
                preferences.notation(study, "sidebar")
                preferences.labels(study)
        elif others := _other_settings(study):
            display.aside(msg("Also set: {settings}.", settings=others))
