"""What a student has done about one question."""

from dataclasses import dataclass, replace

from treeviz.engine.tree_edits import EMPTY, TreeEdits
from treeviz.messages import Text

MAX_TRIES = 50  # that are kept: the first ones, and the last


@dataclass(frozen=True)
class Try:
    given: str | int  # a typed text, a choice, or the fingerprint of a tree
    text: Text
    is_right: bool


@dataclass(frozen=True)
class Answer:
    """It holds its question in words, so that the record outlasts the table."""

    quiz: Text
    prompt: Text
    tries: tuple[Try, ...] = ()
    typed: str = ""  # last, even if it is no number
    edits: TreeEdits = EMPTY  # of the tree that is being built
    was_helped: bool = False  # by the whole calculation, before it was right

    @property
    def given(self) -> str | int | None:
        return self.tries[-1].given if self.tries else None

    @property
    def is_right(self) -> bool:
        return bool(self.tries) and self.tries[-1].is_right

    def trying(self, new: Try) -> "Answer":
        return self if new.given == self.given else replace(self, tries=(*self.tries[: MAX_TRIES - 1], new))
