"""Following a link, Back or Forward: the view that an address names, as far as this workspace can show it."""

from collections.abc import Mapping
from dataclasses import replace

from treeviz.messages import Text, msg, sentences
from treeviz.workspace.actions.actions import Action, keeping, viewing
from treeviz.workspace.derived.study import Study
from treeviz.workspace.lectures import lecturing
from treeviz.workspace.state import history
from treeviz.workspace.state.changes import (
    changed,
    on_page,
    reset_after,
    with_defaults,
    with_values_of,
)
from treeviz.workspace.state.settings import Change, Group
from treeviz.workspace.state.url import UPLOAD_KEYS, from_query
from treeviz.workspace.state.values import OWN, Mine
from treeviz.workspace.state.view import DEFAULT_VIEW, View, keys_of
from treeviz.workspace.state.workspace import State, with_latest
from treeviz.workspace.visitors import HOURS_KEPT

MAX_SETUPS = 200
_WHERE = msg(
    "A workspace stays with the browser that made it, for {hours} hours and until the server stops.", hours=HOURS_KEPT
)
_LACKS_TABLE = msg("This address is for an uploaded table that is not in your workspace.")
_LACKS_LECTURE = msg("This address is for a lecture that is not in your workspace. Open its file on Lessons.")
_LACKS_WORK = msg("This address is for edits or a tree that are not in your workspace, so it opens without them.")


def within_reach(state: State) -> tuple[State, Text]:
    """Drop what the workspace lacks, with a sentence if there was any: the link is another's, or the work is gone."""
    view, work = state.view, state.work
    if view.lesson.startswith(OWN) and view.lesson not in state.workspace.lectures:
        return within_reach(viewing(state, lesson="", slide=1))[0], sentences(_LACKS_LECTURE, _WHERE)
    if view.is_own and not work.upload and view.shows_generated_table:
        return replace(state, view=with_defaults(view, *UPLOAD_KEYS)), ""
    if view.is_own and not work.upload:
        return replace(state, view=changed(view, data=DEFAULT_VIEW.data, mine=frozenset())), sentences(
            _LACKS_TABLE, _WHERE
        )
    has = {Mine.EDITS: any(sheet.edits for sheet in work.sheets.values()), Mine.SAVED: state.workspace.saved_tree}
    reached = replace(view, mine=frozenset(kind for kind in view.mine if has[kind]))
    if view.start and view.start not in work.trees:
        reached = with_defaults(reached, Group.OWN_TREE, "node")
    notice = "" if reached == view or view.shows_generated_table else sentences(_LACKS_WORK, _WHERE)
    return replace(state, view=with_defaults(reached, Group.ROLES) if view.is_own else reached), notice


def with_setup_named(state: State) -> State:
    """Put the name of an upload's setup in the view, and remember what it stands for."""
    if not state.view.is_own:
        return replace(state, view=with_defaults(state.view, "setup"))
    setup = state.work.setup
    setups = with_latest(state.setups, (state.view.data, setup.name), setup, MAX_SETUPS)
    return replace(state, view=replace(state.view, setup=setup.name), setups=setups)


def _is_set_up_otherwise(state: State) -> bool:
    return bool(state.work.upload) and state.view.setup not in (None, state.work.setup.name)


def _stay(study: Study) -> State:
    """Another tab may have changed the columns, and with them the meaning of this tab's cuts."""
    state = study.state
    return replace(state, view=reset_after(state.view, Change.COLUMNS)) if _is_set_up_otherwise(state) else state


STAY = Action("", _stay)


def _follow(path: str, query: Mapping[str, str], last: View) -> Action:
    def apply(study: Study) -> State:
        linked = from_query(query, path)
        view = replace(linked, elsewhere=on_page(study.view, linked.page).elsewhere)
        is_unnamed = view.shows_generated_table and "data" not in query
        if is_unnamed and last.is_own:  # the sidebar keeps the upload, which such an address leaves out
            view = with_values_of(last, view, *UPLOAD_KEYS)
        state = lecturing.linked(replace(study.state, view=view), "data" in query or is_unnamed)
        if not (_is_set_up_otherwise(state) and (setup := state.setups.get((view.data, view.setup)))):
            return _stay(Study(state, study.private))
        # Undo leads back to the columns as they were set last, and so to that table.
        before = replace(state, view=reset_after(replace(state.view, setup=None), Change.COLUMNS))
        after = keeping(state, tables={**state.workspace.tables, state.view.data: state.work.under(setup)})
        return history.recorded(msg("change the columns"), before, after)

    return Action("", apply)


def ways_to_follow(path: str, query: Mapping[str, str], last: View) -> list[Action]:
    """Give the address to try, and then the same without the roles that its table may refuse, and then none of it."""
    named = [key for key in keys_of(Group.ROLES) if key in query]
    without = [(), *((key,) for key in named), named, query]
    return [_follow(path, {key: text for key, text in query.items() if key not in keys}, last) for keys in without]
