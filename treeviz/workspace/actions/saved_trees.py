"""These actions open a saved tree or a fitted model, which is shown alone until its table is on screen.

A tree then becomes the tree in use, if the table has its very rows. A model needs only its columns.
"""

from contextlib import suppress
from dataclasses import replace
from typing import Any

from treeviz.data.feature import Feature
from treeviz.data.roles import Column, Edges, Treatment
from treeviz.engine.recipes import RECIPES
from treeviz.engine.refitting import with_reasons
from treeviz.engine.tree import Reason, Tree
from treeviz.errors import TreevizError
from treeviz.explain.comparison import changes
from treeviz.messages import msg, shorten
from treeviz.workspace.actions import role_actions, start_trees, view_actions
from treeviz.workspace.actions.action import Action, name_for_opening, with_view, with_workspace
from treeviz.workspace.derived.opened import read_model
from treeviz.workspace.derived.study import Grown, Study
from treeviz.workspace.state.changes import changed, with_defaults, with_defaults_on_every_page
from treeviz.workspace.state.settings import Group
from treeviz.workspace.state.values import BOOK_SPLIT, MAX_DEPTH, MAX_HELD_OUT, MAX_LEAVES, NO_LIMIT, HeldOut, Mine
from treeviz.workspace.state.view import SETTINGS
from treeviz.workspace.state.workspace import StartTree, State, Upload


def open_file(upload: Upload) -> Action:
    def apply(study: Study) -> State:
        study.private.pin(read_model, upload.content)  # refuses a file that is no model
        state = with_workspace(study.state, saved_tree=upload)
        return with_view(state, folds=(), mine=study.view.mine | {Mine.SAVED})

    return Action(name_for_opening(upload), apply)


def absent_columns(study: Study, tree: Tree) -> list[str]:
    """Return the names of the columns that the tree needs and the table does not have."""
    schema = tree.schema.reworded(study.words)
    needed = schema.target.name, *(schema.names[feature] for feature in sorted(tree.features_used))
    return [name for name in needed if name not in study.columns]


def treatment_of(feature: Feature | None) -> Treatment:
    """Return the treatment that makes this feature from its column, or "" if the column is not in use."""
    if feature is None:
        return ""
    if feature.edges:
        return Edges(feature.edges)
    return feature.categories if feature.is_ordinal else feature.read_as


def _with_settings_of(study: Study, tree: Tree) -> Study:
    """Return the study under the tree's target, columns and settings, so that the algorithm's tree is comparable."""
    schema, recipe, now = tree.schema.reworded(study.words), tree.recipe, study.schema.original
    state = start_trees.with_tree_remembered(study)
    study = Study(replace(state, view=with_defaults(state.view, Group.OWN_TREE)), study.private)
    used = (schema.features[index] for index in tree.features_read if schema.names[index] in study.columns)
    types: dict[Column, Treatment] = {
        each.name: treatment_of(each) for each in used if treatment_of(each) != treatment_of(now.column(each.name))
    }
    if types or (schema.columns, schema.task) != (now.columns, now.task):
        ignore = tuple(name for name in study.columns if name not in (*schema.columns, schema.count))
        types = {**study.roles.by_name(study.columns).types, **types}
        roles = role_actions.assign_roles(target=schema.target.name, task=schema.task, ignore=ignore, types=types)
        study = Study(roles.apply(study), study.private)
    settings: dict[str, Any] = {
        "algorithm": recipe.algorithm,
        "criterion": recipe.criterion,
        "depth": NO_LIMIT if recipe.max_depth is None else min(recipe.max_depth, MAX_DEPTH),
        "leaves": None if recipe.max_leaf_nodes is None else min(recipe.max_leaf_nodes, MAX_LEAVES),
        "balanced": recipe.class_weight == "balanced",
        "prune": recipe.prune or "none",
        "alpha": recipe.ccp_alpha if recipe.cp is None else recipe.cp,
        "confidence": recipe.confidence,
        "costs": study.as_setting(schema.target),
    }
    for key, setting in SETTINGS.items():
        if setting.argument:
            settings[key] = (
                getattr(recipe, setting.argument)
                if setting.applies(replace(RECIPES[recipe.algorithm], prune=recipe.prune))
                else None
            )
    for key in list(settings):  # settings that change nothing stay out of the URL
        if key not in ("algorithm", "depth", "leaves") and getattr(study.view, key) is None:
            without: dict[str, Any] = settings | {key: None}
            if study.varied(**without).chosen_recipe == study.varied(**settings).chosen_recipe:
                settings = without
    return Study(view_actions.with_overrides(study.state, **settings), study.private)


def _recounted(study: Study, tree: Tree) -> Grown:
    assert study.state.workspace.saved_tree
    origin = msg("the saved tree {file}", file=shorten(study.state.workspace.saved_tree.name))
    return study.recounted(StartTree(tree, "", origin))


def _with_tree_in_use(study: Study, grown: Grown, unseen: str) -> State:
    tree = with_reasons(grown.tree, study.grow(study.recipe).tree)
    state = with_view(study.state, mine=study.view.mine - {Mine.SAVED, Mine.MODEL})
    state = state.with_work(in_use=state.work.in_use - {Mine.MODEL})
    return start_trees.with_tree_remembered(
        Study(start_trees.with_start_tree(state, replace(grown, tree=tree), unseen), study.private)
    )


def _has_same_rows(study: Study, saved: Tree, counted: Tree) -> bool:
    """Tell whether the saved and the recounted tree have the same splits and answers, and as many rows at every node.

    A part of the table can match by chance, and the rest would then be no fair test. So a tree that the search alone
    has made must also be the one that it makes of that part.
    """
    is_searched = not any(node.reason in (Reason.USER, Reason.OPEN, Reason.PRUNED) for node in saved.nodes)
    is_part = counted.nodes[0].rows < study.loaded.table.size
    if is_searched and is_part and changes(study.grow(study.recipe).tree, counted):
        return False
    saved = replace(saved, schema=saved.schema.reworded(study.words))
    counted = replace(counted, schema=counted.schema.original)

    def figures(tree: Tree) -> list[tuple[int, list[float]]]:
        return sorted((node.rows, sorted(float(f"{value:.9g}") for value in node.answer)) for node in tree.nodes)

    return figures(saved) == figures(counted) and not changes(saved, counted)


def _with_model_switched(state: State, is_used: bool) -> State:
    """Return the state with the table's model in use or put aside. Its trees and classes have their own numbers."""
    mine = state.view.mine - {Mine.SAVED, Mine.MODEL} | ({Mine.MODEL} if is_used else set())
    view = with_defaults_on_every_page(changed(state.view, mine=mine, positive=None), "node", "step", "folds", "bar")
    return replace(state, view=view).with_work(in_use=mine)


def use_model(is_used: bool) -> Action:
    name = msg("use the model") if is_used else msg("put the model aside")
    return Action(name, lambda study: _with_model_switched(study.state, is_used))


def with_model_matched(study: Study) -> State:
    """Give the file that is open alone to the table on screen as its model, if the table has its columns."""
    file = study.state.workspace.saved_tree
    assert file
    found = study.model_on_table(file)
    if found.rows is None:
        return study.state
    state, target = study.state, found.model.schema.target.original.name
    if not found.has_target and target in study.columns:
        with suppress(TreevizError):  # The column cannot be a target.
            retargeted = Study(
                role_actions.assign_roles(target=target, task=found.model.schema.task).apply(study), study.private
            )
            state = retargeted.state if retargeted.model_on_table(file).has_target else state
    return _with_model_switched(with_workspace(state.with_work(model=file), saved_tree=None, saved_tree_row={}), True)


def with_saved_tree_matched(study: Study, is_new_table: bool) -> State:
    """Put the open saved tree to use, if some choice of test set leaves exactly its training rows.

    A new table that lacks the tree's columns closes the tree.
    """
    if not (tree := study.saved_tree):
        return with_model_matched(study) if Mine.SAVED in study.view.mine else study.state
    if absent_columns(study, tree):
        return with_view(study.state, mine=study.view.mine - {Mine.SAVED}) if is_new_table else study.state
    try:
        fitting = _with_settings_of(study, tree)
        tests: list[HeldOut | None] = [fitting.view.test, *range(0, MAX_HELD_OUT + 1, 5), BOOK_SPLIT]
        for test in tests:
            for validation in (False, True):
                there = fitting.varied(test=test, validation=validation)
                if there.parts.training.size != tree.nodes[0].rows:
                    continue
                grown = _recounted(there, tree)
                if _has_same_rows(there, tree, grown.tree):
                    return _with_tree_in_use(there, grown, there.unseen)
    except TreevizError:  # the columns cannot take the tree's roles
        pass
    return study.state


def _count_again(study: Study) -> State:
    """Put the open saved tree to use on the table's rows, though they are not the ones that grew it."""
    if not (tree := study.saved_tree):
        return study.state
    there = _with_settings_of(study, tree).varied(test=0)  # since any of these rows may have grown it
    return _with_tree_in_use(there, _recounted(there, tree), "")


COUNT_AGAIN = Action(msg("count the saved tree again"), _count_again)
