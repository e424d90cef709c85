"""One open tab: its view, and the actions that wait to be taken. Widgets change nothing but through `perform`."""

from collections import deque
from collections.abc import Mapping
from contextlib import nullcontext
from dataclasses import dataclass, field, replace
from typing import Any
from weakref import ref

import streamlit as st

from treeviz.engine.cuts import Cut
from treeviz.errors import Ambiguity, AmbiguousError, TreevizError
from treeviz.lazy import forget_cached
from treeviz.messages import ENGLISH, Text, msg, sentences, tr
from treeviz.ui import actions, history, lecturing
from treeviz.ui.actions import Action, viewing
from treeviz.ui.address import LANGUAGE_KEY, from_address, language_of, to_address
from treeviz.ui.cookie import COOKIE, new_key
from treeviz.ui.memory import Memory
from treeviz.ui.study import Parts, Study
from treeviz.ui.view import OWN, ROLE_KEYS, USUAL, Mine, changed, on_page, with_usual
from treeviz.ui.visitors import HOURS_KEPT, VISITORS, Trials, Visitor
from treeviz.ui.workarounds import runtime
from treeviz.ui.workspace import State, Work

_WHERE = msg(
    "A workspace stays with the browser that made it, for {hours} hours and until the server stops.", hours=HOURS_KEPT
)
_LACKS_TABLE = msg("This address is for an uploaded table that is not in your workspace.")
_LACKS_LECTURE = msg("This address is for a lecture that is not in your workspace. Open its file on Lessons.")
_LACKS_WORK = msg("This address is for edits or a tree that are not in your workspace, so it opens without them.")


@dataclass
class Session:
    visitor: Visitor
    memory: Memory
    study: Study  # of the last state whose table could be read
    parts: ref[Parts] | None = None  # that the last run used
    language: str | None = None  # as in State
    typed: deque[Action] = field(default_factory=deque)  # taken first: a cell comes with the click that ended it
    pending: deque[Action] = field(default_factory=deque)
    address: dict[str, str] | None = None  # as last written
    problem: Text = ""
    refused: Work | None = None  # the file that had the problem
    question: tuple[Ambiguity, Action] | None = None  # with the action that waits for its answer
    notice: Text = ""
    trials: Trials = field(default_factory=Trials)
    typed_serial: int = 0  # of the last change that was taken from the outbox
    deck_serial: int | None = None  # of the last key that a presentation has answered
    is_adding_slide: bool = False

    def dismiss(self) -> None:
        self.problem, self.refused, self.question, self.notice = "", None, None, ""

    def try_cut(self, leaf: str, cut: Cut) -> None:
        """A page that is opened later starts from it. Other open pages keep their own."""
        others = (each for each in self.trials.at(leaf).values() if each.feature != cut.feature)
        self.trials = self.visitor.trials = Trials(leaf, (*others, cut))

    def let_go(self) -> None:
        """Between runs only the caches hold what is derived, so that the budget can release it."""
        if parts := vars(self.study).get("parts"):
            self.parts = ref(parts)
        forget_cached(self.study)  # in place, since the callbacks of widgets hold on to it


def own() -> Session:
    if "session" not in st.session_state:
        key = st.context.cookies.get(COOKIE)
        # Without cookies, the workspace lasts as long as the page.
        visitor, memory = VISITORS.find(key if isinstance(key, str) and key else new_key())
        st.session_state.session = Session(visitor, memory, Study(State(), memory), trials=visitor.trials)
    return st.session_state.session


def current() -> Study:
    return own().study


def language() -> str:
    """Of this run. The menu needs it before any action is taken, so it is no action itself, and nothing to undo.

    The address comes first, then what another tab of this browser was last in, then the browser's own.
    """
    session = own()
    is_first = session.address is None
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


def _within_reach(state: State) -> tuple[State, Text]:
    """Without what the workspace lacks, and a sentence if there was any: the link is another's, or the work is gone."""
    view, uploads = state.view, state.workspace.uploads
    if view.lesson.startswith(OWN) and view.lesson not in state.workspace.lectures:
        return _within_reach(viewing(state, lesson="", slide=1))[0], sentences(_LACKS_LECTURE, _WHERE)
    if view.data == OWN and uploads:
        view = replace(view, data=list(uploads)[-1])
    if view.is_own and view.data not in uploads:
        sample = changed(view, data=USUAL.data, mine=frozenset())
        return replace(state, view=sample), sentences(_LACKS_TABLE, _WHERE)
    work = state.workspace.work(view.data)
    has = {
        Mine.EDITS: any(sheet.edits for sheet in work.sheets.values()),
        Mine.TREE: work.chosen,
        Mine.SAVED: state.workspace.saved_tree,
    }
    mine = frozenset(kind for kind in view.mine if has[kind])

    view = with_usual(view, *ROLE_KEYS) if view.is_own else view
    return replace(state, view=replace(view, mine=mine)), "" if mine == view.mine else sentences(_LACKS_WORK, _WHERE)


def _arrive(session: Session, page: str, address: Mapping[str, str]) -> Action:
    """Follow a link, or the browser's Back and Forward.

    Any other gesture brings a page and an address too, but the browser may not have heard of the latest yet.
    """
    is_first = session.address is None
    is_followed = is_first or runtime.came_by_history()

    def apply(study: Study) -> State:
        view = on_page(study.view, page) if is_followed else study.view
        if is_followed and address:
            linked = replace(from_address(address), page=page, elsewhere=view.elsewhere)
            # Back takes none of the visitor's work off the screen. That is for Undo.
            view = linked if is_first or linked.data != view.data else replace(linked, mine=view.mine)
            return lecturing.linked(replace(study.state, view=view), "data" in address)
        return replace(study.state, view=view)

    return Action("", apply)


def _take(session: Session, action: Action) -> None:
    """The state changes only if its table can be read and there is room for it."""
    # Another tab may have acted since.
    before = replace(session.visitor.state, view=session.study.view, language=session.language)
    after = action.apply(Study(before, session.memory))
    after, notice = _within_reach(history.recorded(action.name, before, after) if action.name else after)
    study = Study(after, session.memory)
    _ = study.loaded
    VISITORS.keep(session.visitor, after)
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


def settle(page: str) -> None:
    """Take the address and then each waiting action. A run that is cut short leaves the rest to the next."""
    session = own()
    arrival = _arrive(session, page, st.query_params.to_dict())
    has_files = session.visitor.state.workspace.uploads or any(action.brings for action in session.pending)
    with st.spinner(tr("Reading the table…")) if has_files else nullcontext(), session.visitor.turn:
        if not _try(session, arrival) and not _try(session, _arrive(session, page, {})):
            _take(session, actions.RESTART)
        while waiting := session.typed or session.pending:
            _try(session, waiting.popleft())
    spoken = {LANGUAGE_KEY: session.language} if session.language else {}
    written, session.address = session.address, to_address(session.study.view) | spoken
    if not written == st.query_params.to_dict() == session.address:  # the browser may have either
        st.query_params.from_dict(session.address)
    if session.parts and session.parts() is not session.study.parts:
        session.memory.forget_small()  # or its entries would keep every earlier version of a large table alive
