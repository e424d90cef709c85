"""This module follows a link, Back or Forward to the view that the URL names, as far as the workspace can show it."""

from collections.abc import Mapping
from dataclasses import replace

from treeviz.messages import Text, msg, sentences
from treeviz.workspace.actions.action import Action, with_view, with_workspace
from treeviz.workspace.actions.table_actions import with_settings_kept
from treeviz.workspace.derived.study import Study
from treeviz.workspace.lectures import lecturing
from treeviz.workspace.state import history
from treeviz.workspace.state.changes import changed, on_page, reset_after, with_defaults, with_values_of
from treeviz.workspace.state.settings import Change, Group
from treeviz.workspace.state.url import UPLOAD_KEYS, from_query
from treeviz.workspace.state.values import OWN, Mine
from treeviz.workspace.state.view import DEFAULT_VIEW, View, keys_of
from treeviz.workspace.state.workspace import State, with_latest

MAX_SETUPS = 200
_WHERE_IT_WENT = msg("It has been removed, or was made in another browser.")
_LACKS_TABLE = msg("This address is for an uploaded table that is not in your workspace.")
_LACKS_LECTURE = msg("This address is for a lecture that is not in your workspace. Open its file on Lessons.")
_LACKS_WORK = msg("This address is for edits or a tree that are not in your workspace, so it opens without them.")


def without_absent_work(state: State) -> tuple[State, Text]:
    """Drop from the view whatever the workspace lacks, and return the state with a notice of what was dropped.

    This happens when the link is someone else's, or the work has expired.
    """
    view, work = state.view, state.work
    if view.lesson.startswith(OWN) and view.lesson not in state.workspace.lectures:
        return without_absent_work(with_view(state, lesson="", slide=1))[0], sentences(_LACKS_LECTURE, _WHERE_IT_WENT)
    if view.is_own and not work.upload and view.shows_generated_table:
        return replace(state, view=with_defaults(view, *UPLOAD_KEYS)), ""
    if view.is_own and not work.upload:
        default_table = changed(view, data=DEFAULT_VIEW.data, mine=frozenset())
        return replace(state, view=default_table), sentences(_LACKS_TABLE, _WHERE_IT_WENT)
    is_present = {
        Mine.EDITS: any(sheet.edits for sheet in work.sheets.values()),
        Mine.SAVED: state.workspace.saved_tree,
        Mine.MODEL: work.model,
    }
    available = replace(view, mine=frozenset(kind for kind in view.mine if is_present[kind]))
    if view.start and view.start not in work.trees:
        available = with_defaults(available, Group.OWN_TREE, "node")
    notice = "" if available == view or view.shows_generated_table else sentences(_LACKS_WORK, _WHERE_IT_WENT)
    return replace(state, view=with_defaults(available, Group.ROLES) if view.is_own else available), notice


def with_setup_named(state: State) -> State:
    """Put the name of an upload's setup in the view, and remember what it stands for."""
    if not state.view.is_own:
        return replace(state, view=with_defaults(state.view, "setup"))
    setup = state.work.setup
    setups = with_latest(state.setups, (state.view.data, setup.name), setup, MAX_SETUPS)
    return replace(state, view=replace(state.view, setup=setup.name), setups=setups)


def _names_other_setup(state: State) -> bool:
    """Tell whether the view names other file options or column roles than the upload now has."""
    return bool(state.work.upload) and state.view.setup not in (None, state.work.setup.name)


def _stay(study: Study) -> State:
    """Keep the view, but reset what depends on the columns if another tab has changed them."""
    state = study.state
    return replace(state, view=reset_after(state.view, Change.COLUMNS)) if _names_other_setup(state) else state


STAY = Action("", _stay)


def _follow(path: str, query: Mapping[str, str], last: View, is_new_tab: bool) -> Action:
    """Return the action that opens a URL. `last` is the view that the visitor had before."""

    def apply(study: Study) -> State:
        linked = from_query(query, path)
        view = replace(linked, elsewhere=on_page(study.view, linked.page).elsewhere)
        is_unnamed = view.shows_generated_table and "data" not in query
        if is_unnamed and last.is_own:  # the sidebar keeps the upload, which such a URL leaves out
            view = with_values_of(last, view, *UPLOAD_KEYS)
        state = lecturing.at_linked_slide(replace(study.state, view=view), "data" in query or is_unnamed)
        setup = state.setups.get((view.data, view.setup))
        if is_new_tab or not (setup and _names_other_setup(state)):
            return _stay(Study(state, study.private))
        # Back or Forward has led to another setup, which is restored. Undo then leads back to the latest one.
        before = replace(state, view=reset_after(replace(state.view, setup=None), Change.COLUMNS))
        after = with_workspace(state, tables={**state.workspace.tables, state.view.data: state.work.with_setup(setup)})
        after = with_settings_kept(replace(after, latest=after.view), Group.PER_TABLE, Group.GROWTH)
        return history.recorded(msg("change the columns"), before, after)

    return Action("", apply)


def actions_to_follow(path: str, query: Mapping[str, str], last: View, is_new_tab: bool) -> list[Action]:
    """Return the actions to try in turn for a URL.

    The first follows all of it. The next ones leave out each role that the table may refuse, and then all the roles.
    The last leaves out the whole query.
    """
    named = [key for key in keys_of(Group.ROLES) if key in query]
    without = [(), *((key,) for key in named), named, query]
    queries = ({key: text for key, text in query.items() if key not in keys} for keys in without)
    return [_follow(path, each, last, is_new_tab) for each in queries]
