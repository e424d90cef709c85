"""This module does what a teacher may do with their shares. Each step first checks that the share is theirs."""

import secrets
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, replace

from treeviz.engine.progress import watched
from treeviz.errors import TreevizError
from treeviz.messages import Text, msg
from treeviz.teach.gradebook import Gradebook
from treeviz.teach.lectures import Lecture
from treeviz.teach.progress import Student
from treeviz.workspace.actions.action import Action, with_view
from treeviz.workspace.derived.cache import SHARED
from treeviz.workspace.derived.progress import progress_of
from treeviz.workspace.derived.quizzing import MAKING_SHEETS, shared_quiz
from treeviz.workspace.derived.study import Study
from treeviz.workspace.sharing import contents
from treeviz.workspace.sharing.contents import Subject
from treeviz.workspace.state.changes import on_page
from treeviz.workspace.state.shares import Content, Poll, Reveal, Share, ShareKind, new_code
from treeviz.workspace.state.values import SHARED_PAGE
from treeviz.workspace.state.workspace import State
from treeviz.workspace.store.responses import Responses
from treeviz.workspace.store.shares import Shares
from treeviz.workspace.visitors import Visitor

MAX_SHARES = 100
DELETED = "deleted"  # stands in the URL for the tab, once the share on screen has been deleted
NOT_YOURS = msg("This browser cannot open that link's page. Use the browser that made it, or its private link.")


def go_to_share(code: str, tab: str = "") -> Action:
    """Open the teacher's page of a share."""

    def apply(study: Study) -> State:
        return with_view(replace(study.state, view=on_page(study.view, SHARED_PAGE)), code=code, tab=tab, lesson="")

    return Action("", apply)


@dataclass
class Teacher:
    """A `Teacher` serves one browser tab. Its actions write to the store, and cannot be undone."""

    visitor: Visitor
    published: tuple[str, Poll] | None = None  # by this tab. Two tabs would otherwise take turns to show their polls.

    @property
    def _shares(self) -> Shares:
        return self.visitor.shares

    @property
    def shares(self) -> list[Share]:
        """List the teacher's shares, the latest first."""
        return self._shares.taught_by(self.visitor.owner)

    def share(self, code: str) -> Share | None:
        """Return the share with this code, if it is the teacher's. Looking at it keeps it for longer."""
        share = self._shares.find_taught(code, self.visitor.owner)
        return self.visitor.with_time_extended(share) if share else None

    def _own(self, code: str) -> str:
        if self.share(code) is None:
            raise TreevizError(NOT_YOURS)
        return code

    def content(self, code: str) -> Content:
        return SHARED.pin(Shares.content, self._shares, self._own(code))

    def gradebook(self, code: str) -> Gradebook:
        content, students = self.content(code), Responses(self._shares).students(code)
        return Gradebook(content.questions, students, [content.sheet_of(student) for student in students])

    def count_of_students(self, code: str) -> int:
        return Responses(self._shares).count(self._own(code))

    def tally(self, code: str, poll: Poll) -> Counter[int]:
        return Responses(self._shares).tally(self._own(code), poll.name)

    def _add(self, code: str, kind: ShareKind, title: Text, content: Content, calculation: Reveal) -> None:
        visitor = self.visitor
        if len(self.shares) >= MAX_SHARES:
            raise TreevizError(msg("You have {count} links. Delete one, and try again.", count=MAX_SHARES))
        share = Share(code, secrets.token_urlsafe(24), kind, title, str(visitor.today()), visitor.last_day, calculation)
        self._shares.add(share, content, visitor.owner, visitor.client)

    def make(
        self, subject: Subject, title: str = "", sheets: int = 0, calculation: Reveal = Share.calculation
    ) -> Action:
        """Share a subject, and open the page that shows its code."""
        code = new_code()

        def apply(study: Study) -> State:
            if self.share(code) is None:  # An action is taken again if another copy of treeviz has got in its way.
                content = contents.content_of(subject, study, sheets)
                self._add(code, subject.kind, title.strip() or subject.lecture.title, content, calculation)
            return go_to_share(code).apply(study)

        return Action("", apply)

    def prepare(self, code: str, language: str) -> None:
        """Work out every sheet of a quiz, so that a class that arrives all at once does not wait for them."""
        content = self.content(code)
        with progress_of(MAKING_SHEETS) as progress:
            for sheet in watched(range(1, len(content.sheets) + 1) or [0], progress):
                shared_quiz(content, sheet, language)

    def take_votes(self) -> Action:
        """Let the classroom vote under today's code, which phones may have open already, or else under a new one."""

        def apply(study: Study) -> State:
            today, title = str(self.visitor.today()), msg("Ask the room")
            votes = (each for each in self.shares if each.kind is ShareKind.VOTE and each.is_open)
            code = next((each.code for each in votes if each.made_on == today), None)
            if code is None:
                self._add(code := new_code(), ShareKind.VOTE, title, Content(Lecture(title)), Share.calculation)
            return with_view(study.state, votes=code)

        return Action("", apply)

    def publish(self, code: str, poll: Poll) -> None:
        """Put a poll on the voters' pages."""
        if self.published != (code, poll):
            self._shares.set_poll(self._own(code), poll)
            self.published = code, poll

    def _changing(self, code: str, change: Callable[[str], None]) -> Action:
        def apply(study: Study) -> State:
            change(self._own(code))
            return study.state

        return Action("", apply)

    def set_open(self, code: str, is_open: bool) -> Action:
        return self._changing(code, lambda own: self._shares.set_open(own, is_open))

    def end_votes(self, code: str) -> Action:
        close = self.set_open(code, False)
        return Action("", lambda study: with_view(close.apply(study), votes=""))

    def set_calculation(self, code: str, calculation: Reveal) -> Action:
        return self._changing(code, lambda own: self._shares.set_calculation(own, calculation))

    def remove_student(self, code: str, student: Student) -> Action:
        return self._changing(code, lambda own: Responses(self._shares).remove(own, student.key))

    def delete(self, code: str) -> Action:
        delete = self._changing(code, self._shares.delete)
        return Action("", lambda study: with_view(delete.apply(study), tab=DELETED))
