"""These are the errors with which treeviz refuses an input."""

from collections.abc import Callable
from dataclasses import dataclass

from treeviz.messages import Text, msg, sentences


class TreevizError(ValueError):
    """treeviz raises this error for every refusal. Its message names the cause, and says what to do."""

    def __init__(self, message: Text = "", *details: object) -> None:
        super().__init__(str(message), *details)
        self.message = message  # kept as a record, to be shown later or within another message


@dataclass(frozen=True)
class Interpretation:
    """An interpretation is one way to read a column, with the argument of `load` that chooses it."""

    result: Text
    argument: str
    value: object

    def in_python(self) -> str:
        return f"{self.argument}={self.value!r}"


@dataclass(frozen=True)
class Ambiguity:
    """An ambiguity describes a column whose cells can be read in two ways."""

    question: Text
    first: Interpretation
    second: Interpretation

    def message(self, spell: Callable[[Interpretation], str] = Interpretation.in_python) -> Text:
        advice = msg(
            "Give {one} for “{first}”, or {other} for “{second}”.",
            one=spell(self.first),
            first=self.first.result,
            other=spell(self.second),
            second=self.second.result,
        )
        return sentences(self.question, advice)


class AmbiguousError(TreevizError):
    """This error is raised for a column with two readings. The library refuses to guess, and the app asks the user."""

    def __init__(self, ambiguity: Ambiguity) -> None:
        super().__init__(ambiguity.message())
        self.ambiguity = ambiguity

    def __reduce__(self) -> tuple[type["AmbiguousError"], tuple[Ambiguity]]:
        return type(self), (self.ambiguity,)  # so that it can cross from one process to another
