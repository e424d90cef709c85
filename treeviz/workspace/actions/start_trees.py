"""These helpers store a tree that no settings produce, and carry the visitor's tree over a change of the table."""

from contextlib import suppress
from dataclasses import replace

from treeviz.engine.tree_edits import renumbered
from treeviz.errors import TreevizError
from treeviz.workspace.actions.action import with_view
from treeviz.workspace.derived.study import Grown, Study
from treeviz.workspace.state.changes import with_defaults, with_defaults_on_every_page, with_values_of
from treeviz.workspace.state.settings import Group
from treeviz.workspace.state.workspace import StartTree, State, with_latest

MAX_START_TREES = 20  # for each table


def with_start_tree(state: State, grown: Grown, unseen: str | None) -> State:
    """Return the state with a tree in use that no settings produce. The workspace keeps it, and the URL names it."""
    name, start = grown.tree.fingerprint, StartTree(grown.tree, grown.training.table.fingerprint, grown.origin)
    state = state.with_work(trees=with_latest(state.work.trees, name, start, MAX_START_TREES))
    state = with_view(state, start=name, root=None, ties=(), cuts=(), unseen=unseen)
    return replace(state, view=with_defaults_on_every_page(state.view, "node"))


def with_tree_carried_over(study: Study, state: State) -> State:
    """Carry the visitor's tree from `study` over to `state`, in which the table has changed.

    Its edits refer to features and categories by position, which may have changed. They are renumbered where that is
    enough. Otherwise the whole tree is stored as a start tree, which refers to them by name.
    """
    view = study.view
    if with_defaults(view, Group.OWN_TREE) == view:
        return state
    state = replace(state, view=with_values_of(view, state.view, Group.OWN_TREE))
    with suppress(TreevizError):  # the table cannot be read until a question is answered
        after = Study(state, study.private)
        if after.numbering == study.numbering:
            return state
        cuts = renumbered(view.cuts, study.tree, after.schema)
        if cuts is not None and view.root is None and not view.ties:
            return with_view(state, cuts=cuts)
    return with_start_tree(state, study.grown, view.unseen)
