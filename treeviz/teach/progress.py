"""These records keep what a student has done about the questions."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from enum import StrEnum

from treeviz.engine.tree_edits import EMPTY, TreeEdits
from treeviz.messages import Text

MAX_TRIES = 50  # beyond this, the first tries and the latest one are kept


class Seen(StrEnum):
    """A student can come to see an answer in these ways."""

    CALCULATION = "calculation"
    KEY = "key"
    PRESENT = "present"
    TABLE = "table"  # They have opened the table of a shared quiz, whose tree shows the answers.


@dataclass(frozen=True)
class Try:
    given: str | int  # a typed text, a choice, or the fingerprint of a tree
    text: Text
    is_right: bool
    advice: Text = ""  # names the known mistake that the try looks like


@dataclass(frozen=True)
class Answer:
    """An answer holds a student's tries, and the question in words, so that the record outlasts the table."""

    quiz: Text
    prompt: Text
    tries: tuple[Try, ...] = ()
    typed: str = ""  # the text that was typed last, even if it is not a number
    edits: TreeEdits = EMPTY  # the edits that make the student's own tree
    seen: Seen | None = None  # how the student first saw the answer, if they did before giving it

    @property
    def given(self) -> str | int | None:
        return self.tries[-1].given if self.tries else None

    @property
    def is_right(self) -> bool:
        return bool(self.tries) and self.tries[-1].is_right

    @property
    def is_right_at_once(self) -> bool:
        """Tell whether the answer is right, with no wrong try and no look at the answer before it."""
        return self.is_right and not self.seen and all(each.is_right for each in self.tries)

    def trying(self, new: Try) -> "Answer":
        """Return the answer with one more try, unless that try repeats the last one."""
        return self if new.given == self.given else replace(self, tries=(*self.tries[: MAX_TRIES - 1], new))

    def seeing(self, how: Seen | None) -> "Answer":
        """Note that the student has seen the right answer, unless they have given it or seen it before."""
        return self if self.is_right or self.seen else replace(self, seen=how)


@dataclass(frozen=True)
class Student:
    """A `Student` has joined a shared quiz."""

    number: int  # counts from 1, in the order of joining
    name: str
    key: str  # the secret in the link that opens these answers in another browser
    answers: Mapping[int, Answer]  # by the position of the question
