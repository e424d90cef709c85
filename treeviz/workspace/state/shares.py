"""A share is a view, a lecture, a quiz or a vote that a teacher has put behind a short code.

Shares are no part of any workspace, so Undo does not reach them.
"""

import secrets
import unicodedata
from dataclasses import dataclass, replace
from enum import StrEnum

from treeviz.messages import Text
from treeviz.teach.class_sets import Draw
from treeviz.teach.lectures import Lecture
from treeviz.teach.progress import Answer, Student

CODE_LETTERS = "23456789ABCDEFGHJKMNPQRSTUVWXYZ"  # without 0, 1, I, L and O, which are taken for one another
CODE_LENGTH = 8
MAX_NAME_LENGTH = 60


def new_code() -> str:
    return "".join(secrets.choice(CODE_LETTERS) for _ in range(CODE_LENGTH))


def read_code(typed: str) -> str:
    """Return the code in a text, whatever its case, spaces and hyphens. The text may be a whole link."""
    text = unicodedata.normalize("NFKC", typed).rpartition("code=")[2].partition("&")[0]
    return "".join(filter(str.isalnum, text.upper()))[: 2 * CODE_LENGTH]


def spell_code(code: str) -> str:
    """Return a code in two halves, as it is read out."""
    return f"{code[: CODE_LENGTH // 2]}-{code[CODE_LENGTH // 2 :]}"


class ShareKind(StrEnum):
    VIEW = "view"
    LECTURE = "lecture"
    QUIZ = "quiz"
    VOTE = "vote"


class Reveal(StrEnum):
    """A teacher lets students see a question's calculation from one of these moments on."""

    AT_ONCE = "at_once"
    AFTER_A_TRY = "after_a_try"
    AFTER_CLOSING = "after_closing"


@dataclass(frozen=True)
class Poll:
    """A `Poll` asks the classroom which feature will win at one node."""

    name: str  # is the same whenever this node is asked about again
    place: Text
    features: tuple[str, ...]
    winners: tuple[int, ...] = ()  # positions among the features, once the split is revealed


@dataclass(frozen=True)
class Share:
    """A `Share` holds all about a shared thing but its content, and so is quick to read."""

    code: str
    key: str  # the secret in the teacher's private link
    kind: ShareKind
    title: Text
    made_on: str  # as 2027-01-31
    kept_until: str | None
    calculation: Reveal = Reveal.AFTER_A_TRY
    is_open: bool = True
    poll: Poll | None = None
    changes: int = 0  # counts every answer, vote and other change, so that a page can tell when to draw again

    def reveals(self, answer: Answer | None) -> bool:
        """Tell whether a student who has got this far with a question may see its calculation."""
        if self.calculation is Reveal.AT_ONCE or not self.is_open:
            return True
        return self.calculation is Reveal.AFTER_A_TRY and bool(answer and answer.tries)


@dataclass(frozen=True, eq=False)
class Content:
    """The `Content` of a share never changes. A view or a quiz is a lecture of one slide."""

    lecture: Lecture
    lesson: str = ""  # names a built-in lecture, whose slides are not stored
    questions: tuple[Text, ...] = ()  # head the columns of the marks
    sheets: tuple[Draw, ...] = ()  # Without these, every student has the same sheet.

    def sheet_of(self, student: Student) -> int:
        """Return the number of a student's sheet from 1, or 0 if all have the same. Late students repeat the first."""
        return (student.number - 1) % len(self.sheets) + 1 if self.sheets else 0


@dataclass(frozen=True)
class Seat:
    """A `Seat` is a share as one browser has it, with that browser's own answers or vote and nobody else's."""

    share: Share
    content: Content
    student: Student | None = None
    vote: int | None = None

    def with_answer(self, question: int, answer: Answer) -> "Seat":
        assert self.student
        return replace(self, student=replace(self.student, answers={**self.student.answers, question: answer}))
