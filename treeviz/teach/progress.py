"""These records keep what a student has done about one question."""

from dataclasses import dataclass, replace

from treeviz.engine.tree_edits import EMPTY, TreeEdits
from treeviz.messages import Text

MAX_TRIES = 50  # beyond this, the first tries and the latest one are kept


@dataclass(frozen=True)
class Try:
    given: str | int  # a typed text, a choice, or the fingerprint of a tree
    text: Text
    is_right: bool


@dataclass(frozen=True)
class Answer:
    """An answer holds a student's tries, and the question in words, so that the record outlasts the table."""

    quiz: Text
    prompt: Text
    tries: tuple[Try, ...] = ()
    typed: str = ""  # the text that was typed last, even if it is not a number
    edits: TreeEdits = EMPTY  # the edits that make the student's own tree
    was_helped: bool = False  # the student saw the whole calculation before answering correctly

    @property
    def given(self) -> str | int | None:
        return self.tries[-1].given if self.tries else None

    @property
    def is_right(self) -> bool:
        return bool(self.tries) and self.tries[-1].is_right

    def trying(self, new: Try) -> "Answer":
        """Return the answer with one more try, unless that try repeats the last one."""
        return self if new.given == self.given else replace(self, tries=(*self.tries[: MAX_TRIES - 1], new))
