"""These helpers store the visitor's trees with their table, and carry the one in use over a change of that table."""

from contextlib import suppress
from dataclasses import replace

from treeviz.data.costs import named_costs, read_costs
from treeviz.engine.tree_edits import EMPTY, renumbered
from treeviz.errors import TreevizError
from treeviz.workspace.actions.action import with_view
from treeviz.workspace.derived.study import Grown, Study
from treeviz.workspace.state.changes import with_defaults_on_every_page, with_values_of
from treeviz.workspace.state.settings import Group
from treeviz.workspace.state.values import MAX_PRICED_CLASSES
from treeviz.workspace.state.view import DEFAULT_VIEW
from treeviz.workspace.state.workspace import StartTree, State, with_latest

MAX_START_TREES = 20  # for each table


def has_own_tree(study: Study) -> bool:
    return (study.is_by_hand and study.view.cuts != EMPTY) or study.view.pruned


def with_tree_remembered(study: Study) -> State:
    """Store the visitor's tree with its table, so that they can return to it from another tree or a closed tab."""
    if not has_own_tree(study):
        return study.state
    own = with_values_of(study.view, DEFAULT_VIEW, Group.OWN_TREE, Group.GROWTH)
    return study.state.with_work(
        last_trees=with_latest(study.state.work.last_trees, study.numbering, own, MAX_START_TREES)
    )


def with_start_tree(state: State, grown: Grown, unseen: str | None) -> State:
    """Return the state with a tree in use that no settings produce. The workspace keeps it, and the URL names it."""
    name, start = grown.tree.fingerprint, StartTree(grown.tree, grown.training.table.fingerprint, grown.origin)
    state = state.with_work(trees=with_latest(state.work.trees, name, start, MAX_START_TREES))
    state = with_view(state, start=name, root=None, ties=(), cuts=(), unseen=unseen)
    return replace(state, view=with_defaults_on_every_page(state.view, "node"))


def _with_costs_carried_over(study: Study, state: State) -> State:
    """Keep each cost with its two classes, though the table in `state` may have gained or lost a class."""
    costs = named_costs(study.schema.target.original) if study.view.costs else {}
    if not costs:
        return state
    with suppress(TreevizError):  # The table may be unreadable for now, or its target may hold numbers.
        after = Study(state, study.private)
        target, classes = after.schema.target, set(after.schema.target.original.categories)
        if len(classes) <= MAX_PRICED_CLASSES:
            kept = read_costs(target.original, {pair: cost for pair, cost in costs.items() if set(pair) <= classes})
            return replace(state, view=replace(state.view, costs=after.as_setting(target.with_costs(kept))))
    return state


def with_tree_carried_over(study: Study, state: State) -> State:
    """Carry the visitor's tree and costs from `study` over to `state`, in which the table has changed.

    Its edits refer to features and categories by position, which may have changed. They are renumbered where that is
    enough. Otherwise the whole tree is stored as a start tree, which refers to them by name.
    """
    view, state = study.view, _with_costs_carried_over(study, state)
    if not view.names_own_tree:
        return state
    state = replace(state, view=with_values_of(view, state.view, Group.OWN_TREE))
    with suppress(TreevizError):  # the table cannot be read until a question is answered
        after = Study(state, study.private)
        if after.numbering == study.numbering:
            return state
        cuts = renumbered(view.cuts, study.tree, after.schema)
        if cuts is not None and view.root is None and not view.ties:
            return with_tree_remembered(after.varied(cuts=cuts))
        return with_tree_remembered(Study(with_start_tree(state, study.grown, view.unseen), study.private))
    return with_start_tree(state, study.grown, view.unseen)
