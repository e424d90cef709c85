"""This module runs the actions of one browser tab, and keeps the state that results."""

from collections import deque
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from weakref import ref

from treeviz.errors import Ambiguity, AmbiguousError, TreevizError
from treeviz.lazy import forget_cached
from treeviz.messages import Text, msg, sentences
from treeviz.workspace import arriving, inbox, returning, workspace_file
from treeviz.workspace.actions import answering, saved_trees, view_actions
from treeviz.workspace.actions.action import Action
from treeviz.workspace.derived.cache import Cache
from treeviz.workspace.derived.study import Parts, Study
from treeviz.workspace.guest import Guest
from treeviz.workspace.lectures import lecturing
from treeviz.workspace.returning import Offer
from treeviz.workspace.sharing import copies
from treeviz.workspace.state import history
from treeviz.workspace.state.shares import Share
from treeviz.workspace.state.url import LANGUAGE_KEY, SECRET_KEY, to_query
from treeviz.workspace.state.view import DEFAULT_VIEW
from treeviz.workspace.state.workspace import State, Work
from treeviz.workspace.store.database import StoreFault
from treeviz.workspace.teacher import Teacher
from treeviz.workspace.visitors import VISITORS, Browser, Visitor


@dataclass
class Session:
    """A `Session` belongs to one open tab of a browser. It holds the tab's view and the actions that are waiting."""

    visitor: Visitor
    cache: Cache
    study: Study  # holds the last state whose table could be read
    teacher: Teacher
    guest: Guest
    parts: ref[Parts] | None = None  # the rows that the last run used
    language: str | None = None  # if the visitor or their browser has asked for one
    typed: deque[Action] = field(default_factory=deque)  # go first, since a click also ends the typing in a cell
    pending: deque[Action] = field(default_factory=deque)
    query: dict[str, str] | None = None  # the URL's query, as it was last written
    problem: Text = ""  # why the last action was refused
    refused: Work | None = None  # the file that the refused action brought
    question: tuple[Ambiguity, Action] | None = None  # with the action that waits for its answer
    notice: Text = ""
    typed_serial: int = 0  # numbers the last change that was taken from the browser's outbox
    deck_serial: int | None = None  # numbers the last key press that a presentation has handled
    arrivals: int = 0  # counts the times that a link, Back or Forward was followed
    is_adding_slide: bool = False
    is_welcomed: bool = False  # whether the first page offers the visitor's earlier work
    knows_it_is_unstored: bool = False  # whether the visitor has dismissed the notice that work is not stored

    @classmethod
    def open(cls, browser: Browser) -> "Session":
        """Open a tab on a browser's workspace."""
        visitor, cache = VISITORS.find(browser)
        with visitor.turn:
            visitor.catch_up()
        return cls(visitor, cache, Study(State(), cache), Teacher(visitor), Guest(visitor))

    @property
    def brings_a_file(self) -> bool:
        """Tell whether a waiting action has a new table to read."""
        return any(action.brings for action in self.pending)

    def links(self) -> tuple[list[Share], list[Share]]:
        """Return the shares that the visitor teaches and those that they have joined, or none while the store fails."""
        try:
            return self.teacher.shares, self.guest.joined
        except StoreFault:
            return [], []

    def offers(self) -> list[Offer]:
        """List the work that the visitor can come back to."""
        return returning.offers(self.visitor.state) + returning.offers_of_links(*self.links())

    def take(self, action: Action, is_visitors_doing: bool = True) -> bool:
        """Take an action, and tell whether it was accepted. A refused one changes nothing, and sets `problem`."""
        try:
            self._apply(action, is_visitors_doing)
        except TreevizError as error:
            self.problem, self.refused = error.message, action.brings
            self.question = (error.ambiguity, action) if isinstance(error, AmbiguousError) and action.name else None
            return False
        return True

    def take_between_runs(self, action: Action) -> None:
        """Take an action from another thread than the page's, which shows its effect in the next run."""
        with self.visitor.turn:
            self.take(action, is_visitors_doing=False)

    def _handed_in(self, before: State, after: State) -> State:
        """Store the changed answers to a shared quiz, and return the state with the seat as the store now has it."""
        self.guest.hand_in(before.seat, after.seat)
        try:
            return replace(after, seat=self.guest.seat(after.view, before.seat))
        except StoreFault:
            if after.seat and after.seat.share.code == after.view.code:  # The questions stay on screen meanwhile.
                return after
            raise

    def _after(self, action: Action, is_visitors_doing: bool) -> tuple[Study, Text]:
        """Return the study that an action leads to, and any notice that goes with it."""
        # The workspace is the visitor's, since another tab may have changed it. The view is this tab's.
        before = replace(self.visitor.state, view=self.study.view, language=self.language, seat=self.study.state.seat)
        after, notice = arriving.without_absent_work(action.apply(Study(before, self.cache)))
        after = self._handed_in(before, after)
        noted = answering.with_shown_answer_noted(Study(after, self.cache))
        after = after if noted is after else self._handed_in(after, noted)
        if action.name:
            after = saved_trees.with_saved_tree_matched(Study(after, self.cache), is_new_table=bool(action.brings))
        if is_visitors_doing:
            after = lecturing.with_lent_table_kept(returning.with_settings_noted(before, after))
        after = returning.with_latest_noted(arriving.with_setup_named(after), is_visitors_doing)
        study = Study(history.recorded(action.name, before, after) if action.name else after, self.cache)
        _ = study.loaded  # raises an error if the table cannot be read
        return study, notice

    def _apply(self, action: Action, is_visitors_doing: bool = False) -> None:
        """Apply an action and save the new state, or raise a `TreevizError` and change nothing."""
        study, notice = self._after(action, is_visitors_doing)
        while not self.visitor.keep(study.state):  # Another copy of treeviz has changed the workspace meanwhile.
            self._catch_up()
            study, notice = self._after(action, is_visitors_doing)
        VISITORS.note_use(self.visitor)
        if action.name:
            self.dismiss()
        self.study, self.notice = study, notice or self.notice
        self.is_welcomed &= study.view == DEFAULT_VIEW

    def _catch_up(self) -> None:
        """Pick up what another copy of treeviz has stored. It may have deleted the work that is cached here."""
        if self.visitor.catch_up():
            self.cache.forget_all()

    def _take_first_accepted(self, alternatives: list[Action]) -> None:
        """Take the first of these actions that is accepted. If none is, go to the default view."""
        if not any(self.take(action, is_visitors_doing=False) for action in alternatives):
            self._apply(view_actions.RESTART)

    def follow(self, path: str, query: Mapping[str, str]) -> None:
        """Go to the view that a link, Back or Forward names, as far as this workspace can show it."""
        self.dismiss()
        self._catch_up()
        self.arrivals += 1
        self.is_welcomed = self.arrivals == 1 and path == DEFAULT_VIEW.page and bool(self.offers())
        if SECRET_KEY in query and not self.take(self.guest.present_key(query), is_visitors_doing=False):
            query = {}
        if shown := inbox.find(query):
            self.is_welcomed = False
            query = to_query(self.study.view) if self.take(workspace_file.open_file([path], shown)) else {}
        last = self.study.view if self.query else self.visitor.state.view
        self._take_first_accepted(arriving.actions_to_follow(path, query, last, is_new_tab=self.arrivals == 1))

    def refresh(self) -> None:
        """Stay at this view, and pick up what the visitor's other tabs have done to the workspace."""
        self._catch_up()
        self._take_first_accepted([arriving.STAY])

    def erase(self) -> None:
        """Delete all the visitor's work for good: from the store, the Undo history and the cache."""
        self.dismiss()
        with self.visitor.turn:
            try:
                self.visitor.erase()
                self.notice = msg("All your work has been deleted.")
            except StoreFault as error:
                self.notice = sentences(msg("Your stored work could not be deleted."), error.message)
            self.cache.forget_all()
            self.typed.clear()
            self.is_welcomed = False
            self._apply(view_actions.RESTART)

    def take_waiting(self) -> None:
        """Take each waiting action in turn. If the page's run is interrupted, the rest wait for the next run."""
        while waiting := self.typed or self.pending:
            self.take(waiting.popleft())
        if (opening := copies.opening(self.study.state.seat)) and not self.take(opening):
            self._apply(view_actions.RESTART)
        self.query = to_query(self.study.view)
        if self.language:
            self.query[LANGUAGE_KEY] = self.language

    def dismiss(self) -> None:
        """Clear the problem, the question and the notice that earlier actions left."""
        self.problem, self.refused, self.question, self.notice = "", None, None, ""

    def forget_earlier_tables(self) -> None:
        """Drop the small cached results if the rows have changed.

        Their arguments would otherwise keep every version of a large table in memory.
        """
        if self.parts and self.parts() is not self.study.parts:
            self.cache.forget_small()

    def release(self) -> None:
        """Drop the study's references to derived results between runs, so that the memory budget can free them."""
        if parts := vars(self.study).get("parts"):
            self.parts = ref(parts)
        forget_cached(self.study)  # in place, since the callbacks of widgets hold on to the study
