"""This module runs the actions of one browser tab, and keeps the state that results."""

from collections import deque
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from weakref import ref

from treeviz.errors import Ambiguity, AmbiguousError, TreevizError
from treeviz.lazy import forget_cached
from treeviz.messages import Text
from treeviz.workspace import arriving
from treeviz.workspace.actions import saved_trees, view_actions
from treeviz.workspace.actions.action import Action
from treeviz.workspace.derived.cache import Cache
from treeviz.workspace.derived.study import Parts, Study
from treeviz.workspace.state import history
from treeviz.workspace.state.url import LANGUAGE_KEY, to_query
from treeviz.workspace.state.workspace import State, Work
from treeviz.workspace.visitors import VISITORS, Visitor


@dataclass
class Session:
    """A `Session` belongs to one open tab of a browser. It holds the tab's view and the actions that are waiting."""

    visitor: Visitor
    cache: Cache
    study: Study  # holds the last state whose table could be read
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

    @classmethod
    def open(cls, key: str) -> "Session":
        """Open a tab on the workspace that has this key, or on a new one."""
        visitor, cache = VISITORS.find(key)
        return cls(visitor, cache, Study(State(), cache))

    def take(self, action: Action) -> bool:
        """Take an action, and tell whether it was accepted. A refused one changes nothing, and sets `problem`."""
        try:
            self._apply(action)
        except TreevizError as error:
            self.problem, self.refused = error.message, action.brings
            self.question = (error.ambiguity, action) if isinstance(error, AmbiguousError) and action.name else None
            return False
        return True

    def _apply(self, action: Action) -> None:
        """Apply an action and store the new state, or raise a `TreevizError` and change nothing."""
        # The workspace is the visitor's, since another tab may have changed it. The view is this tab's.
        before = replace(self.visitor.state, view=self.study.view, language=self.language)
        after, notice = arriving.without_absent_work(action.apply(Study(before, self.cache)))
        if action.name:
            after = saved_trees.with_saved_tree_matched(Study(after, self.cache), is_new_table=bool(action.brings))
        after = arriving.with_setup_named(after)
        study = Study(history.recorded(action.name, before, after) if action.name else after, self.cache)
        _ = study.loaded  # raises an error if the table cannot be read
        VISITORS.keep(self.visitor, study.state)
        if action.name:
            self.dismiss()
        self.study, self.notice = study, notice or self.notice

    def _take_first_accepted(self, alternatives: list[Action]) -> None:
        """Take the first of these actions that is accepted. If none is, go to the default view."""
        if not any(self.take(action) for action in alternatives):
            self._apply(view_actions.RESTART)

    def follow(self, path: str, query: Mapping[str, str]) -> None:
        """Go to the view that a link, Back or Forward names, as far as this workspace can show it."""
        self.dismiss()
        self.arrivals += 1
        last = self.study.view if self.query else self.visitor.state.view
        self._take_first_accepted(arriving.actions_to_follow(path, query, last))

    def refresh(self) -> None:
        """Stay at this view, and pick up what the visitor's other tabs have done to the workspace."""
        self._take_first_accepted([arriving.STAY])

    def take_waiting(self) -> None:
        """Take each waiting action in turn. If the page's run is interrupted, the rest wait for the next run."""
        while waiting := self.typed or self.pending:
            self.take(waiting.popleft())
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
