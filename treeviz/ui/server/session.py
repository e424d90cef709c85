"""One open tab: its view, and the actions that wait to be taken. Widgets change nothing but through `perform`."""

from collections import deque
from contextlib import nullcontext
from dataclasses import dataclass, field, replace
from typing import Any
from weakref import ref

import streamlit as st

from treeviz.errors import Ambiguity, AmbiguousError, TreevizError
from treeviz.lazy import forget_cached
from treeviz.messages import ENGLISH, Text, tr
from treeviz.ui.server.cookie import COOKIE, new_key
from treeviz.ui.server.patches import runtime
from treeviz.workspace import arriving
from treeviz.workspace.actions import actions, saved_trees
from treeviz.workspace.actions.actions import Action
from treeviz.workspace.derived.cache import Cache
from treeviz.workspace.derived.study import Parts, Study
from treeviz.workspace.state import history
from treeviz.workspace.state.url import LANGUAGE_KEY, language_of, to_query
from treeviz.workspace.state.workspace import State, Work
from treeviz.workspace.visitors import VISITORS, Visitor


@dataclass
class Session:
    visitor: Visitor
    cache: Cache
    study: Study  # of the last state whose table could be read
    parts: ref[Parts] | None = None  # that the last run used
    language: str | None = None  # as in State
    typed: deque[Action] = field(default_factory=deque)  # taken first: a cell comes with the click that ended it
    pending: deque[Action] = field(default_factory=deque)
    query: dict[str, str] | None = None  # as last written
    problem: Text = ""
    refused: Work | None = None  # the file that had the problem
    question: tuple[Ambiguity, Action] | None = None  # with the action that waits for its answer
    notice: Text = ""
    typed_serial: int = 0  # of the last change that was taken from the outbox
    deck_serial: int | None = None  # of the last key that a presentation has answered
    arrivals: int = 0  # by a link, Back or Forward
    is_adding_slide: bool = False

    def dismiss(self) -> None:
        self.problem, self.refused, self.question, self.notice = "", None, None, ""

    def let_go(self) -> None:
        """Between runs only the caches hold what is derived, so that the budget can release it."""
        if parts := vars(self.study).get("parts"):
            self.parts = ref(parts)
        forget_cached(self.study)  # in place, since the callbacks of widgets hold on to it


def own() -> Session:
    if "session" not in st.session_state:
        key = st.context.cookies.get(COOKIE)
        # Without cookies, the workspace lasts as long as the page.
        visitor, cache = VISITORS.find(key if isinstance(key, str) and key else new_key())
        st.session_state.session = Session(visitor, cache, Study(State(), cache))
    return st.session_state.session


def current() -> Study:
    return own().study


def language() -> str:
    """Of this run. The menu needs it before any action is taken, so it is no action itself, and nothing to undo.

    The address comes first, then what another tab of this browser was last in, then the browser's own.
    """
    session = own()
    is_first = session.query is None
    if is_first or runtime.came_by_history():
        remembered, browser = session.visitor.state.language if is_first else None, language_of(st.context.locale)
        linked = language_of(st.query_params.get(LANGUAGE_KEY))
        session.language = linked or remembered or (None if browser == ENGLISH else browser)
    return session.language or ENGLISH


def switch_language(language: str) -> None:
    own().language = language


def perform(action: Action) -> None:
    own().pending.append(action)


def update(**changes: Any) -> None:
    perform(actions.change_view(**changes))


def _take(session: Session, action: Action) -> None:
    """The state changes only if its table can be read and there is room for it."""
    # Another tab may have acted since.
    before = replace(session.visitor.state, view=session.study.view, language=session.language)
    after, notice = arriving.within_reach(action.apply(Study(before, session.cache)))
    if action.name:
        after = saved_trees.with_its_rows(Study(after, session.cache), is_new_table=bool(action.brings))
    after = arriving.with_setup_named(after)
    study = Study(history.recorded(action.name, before, after) if action.name else after, session.cache)
    _ = study.loaded
    VISITORS.keep(session.visitor, study.state)
    if action.name:
        session.dismiss()
    session.study, session.notice = study, notice or session.notice


def _try(session: Session, action: Action) -> bool:
    try:
        _take(session, action)
    except TreevizError as error:
        session.problem, session.refused = error.message, action.brings
        session.question = (error.ambiguity, action) if isinstance(error, AmbiguousError) and action.name else None
        return False
    return True


def settle(path: str) -> None:
    """Take the address and then each waiting action. A run that is cut short leaves the rest to the next.

    Any gesture brings an address, but the browser may not have heard of the latest yet. So only a link, Back and
    Forward are followed.
    """
    session = own()
    is_followed = session.query is None or runtime.came_by_history()
    if is_followed:
        session.dismiss()
        session.arrivals += 1
    last = session.study.view if session.query else session.visitor.state.view
    arrivals = arriving.ways_to_follow(path, st.query_params.to_dict(), last) if is_followed else [arriving.STAY]
    has_files = session.visitor.state.workspace.uploads or any(action.brings for action in session.pending)
    with st.spinner(tr("Reading the table…")) if has_files else nullcontext(), session.visitor.turn:
        if not any(_try(session, arrival) for arrival in arrivals):
            _take(session, actions.RESTART)
        while waiting := session.typed or session.pending:
            _try(session, waiting.popleft())
    spoken = {LANGUAGE_KEY: session.language} if session.language else {}
    written, session.query = session.query, to_query(session.study.view) | spoken
    if not written == st.query_params.to_dict() == session.query:  # the browser may have either
        st.query_params.from_dict(session.query)
    if session.parts and session.parts() is not session.study.parts:
        session.cache.forget_small()  # or its entries would keep every earlier version of a large table alive
