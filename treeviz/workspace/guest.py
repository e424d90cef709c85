"""This module does what anyone may do who has a share's code: open it, join, answer and vote."""

import secrets
import threading
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace

from cachetools import TTLCache

from treeviz.errors import TreevizError
from treeviz.messages import msg
from treeviz.phrase.escape import DIRECTION_MARK, printable
from treeviz.workspace.actions.action import Action
from treeviz.workspace.derived.cache import SHARED
from treeviz.workspace.derived.study import Study
from treeviz.workspace.state.shares import MAX_NAME_LENGTH, Poll, Seat, Share, read_code
from treeviz.workspace.state.url import SECRET_KEY
from treeviz.workspace.state.values import JOIN
from treeviz.workspace.state.view import View
from treeviz.workspace.state.workspace import State
from treeviz.workspace.store.responses import CLOSED, Responses
from treeviz.workspace.store.shares import NO_SUCH_CODE, Shares
from treeviz.workspace.visitors import Visitor

# A whole class may have one address, and mistype. At this rate, a guess would find one of 1,000 codes in eight years.
MAX_MISSES, SECONDS_OF_MISSES = 200, 60
TOO_MANY_MISSES = msg("Too many wrong codes have come from your network. Wait a minute, and try again.")

_misses: TTLCache[str, list[str]] = TTLCache(100_000, SECONDS_OF_MISSES)  # by address, since its first one
_lock = threading.Lock()


def go_to_code(typed: str = "") -> Action:
    """Open the student's page of a code or, without one, the page that asks for a code."""
    return Action("", lambda study: replace(study.state, view=View(page=JOIN, code=read_code(typed))))


@dataclass(frozen=True)
class Guest:
    """A `Guest` serves one browser, and reads no answer or vote but that browser's own."""

    visitor: Visitor

    @property
    def _responses(self) -> Responses:
        return Responses(self.visitor.shares)

    @property
    def joined(self) -> list[Share]:
        return self.visitor.shares.joined_by(self.visitor.owner)

    def _find(self, code: str, is_known: bool) -> Share:
        """Return the share with this code. An address that keeps guessing is told nothing about new codes."""
        address = self.visitor.browser.address
        with _lock:
            if not is_known and len(_misses.get(address, ())) >= MAX_MISSES:
                raise TreevizError(TOO_MANY_MISSES)
        if share := self.visitor.shares.find(code):
            return share
        with _lock:
            _misses.setdefault(address, []).append(code)
        raise TreevizError(NO_SUCH_CODE)

    def seat(self, view: View, last: Seat | None) -> Seat | None:
        """Return the seat that a view names, as the store has it now. A closed link opens only for its students."""
        if view.page != JOIN or not view.code:
            return None
        owner = self.visitor.owner
        student = self._responses.student_at(view.code, owner)
        share = self._find(view.code, is_known=bool(student or (last and last.share.code == view.code)))
        if not (share.is_open or student):
            raise TreevizError(CLOSED)
        vote = self._responses.vote_of(share.code, share.poll.name, owner) if share.poll else None
        content = SHARED.pin(Shares.content, self.visitor.shares, share.code)
        return Seat(self.visitor.with_time_extended(share), content, student, vote)

    def present_key(self, query: Mapping[str, str]) -> Action:
        """Make this browser the teacher or the student whose private link has this query."""
        code, key = read_code(query.get("code", "")), printable(query[SECRET_KEY])

        def apply(study: Study) -> State:
            share, owner = self.visitor.shares.find(code), self.visitor.owner
            if share and secrets.compare_digest(share.key.encode(), key.encode()):
                self.visitor.shares.add_teacher(code, owner)
            elif not self._responses.sit_again(code, owner, key):
                raise TreevizError(msg("This private link opens nothing. It may be cut short, or have been deleted."))
            return study.state

        return Action("", apply)

    def hand_in(self, before: Seat | None, after: Seat | None) -> None:
        """Store the answers that an action has changed."""
        if before and before.student and after and after.student:
            for question, answer in after.student.answers.items():
                if answer is not before.student.answers.get(question):
                    self._responses.hand_in(before.share.code, before.student, question, answer)

    def _at_seat(self, change: Callable[[str, str], None]) -> Action:
        """Return an action that calls `change` with the code of the open share and this browser's name in the store."""

        def apply(study: Study) -> State:
            if study.state.seat:
                change(study.state.seat.share.code, self.visitor.owner)
            return study.state

        return Action("", apply)

    def join(self, typed: str) -> Action:
        """Join the open quiz under a name, or change that name."""
        name = " ".join(printable(typed).replace(DIRECTION_MARK, "").split())[:MAX_NAME_LENGTH]

        def change(code: str, owner: str) -> None:
            if not name:
                raise TreevizError(msg("Type your name, so that your teacher knows whose answers these are."))
            self._responses.join(code, owner, name)

        def apply(study: Study) -> State:
            state = self._at_seat(change).apply(study)
            if state.seated_student:
                return state
            # The address may be a classmate's, or that of the student before, with a calculation open.
            return go_to_code(state.view.code).apply(study)

        return Action("", apply)

    def stand_up(self) -> Action:
        return self._at_seat(self._responses.stand_up)

    def vote(self, poll: Poll, choice: int) -> Action:
        return self._at_seat(lambda code, owner: self._responses.vote(code, poll.name, owner, choice))
