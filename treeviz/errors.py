"""The refusals that treeviz gives."""

from collections.abc import Callable
from dataclasses import dataclass

from treeviz.messages import Text, msg, sentences


class TreevizError(ValueError):
    """Every refusal. The message names the cause and the way out."""

    def __init__(self, message: Text = "", *details: object) -> None:
        super().__init__(str(message), *details)
        self.message = message  # as a record, to be shown later or within another message


@dataclass(frozen=True)
class Interpretation:
    """One way to read a column, and the argument of `load` that chooses it."""

    result: Text
    argument: str
    value: object

    def in_python(self) -> str:
        return f"{self.argument}={self.value!r}"


@dataclass(frozen=True)
class Ambiguity:
    """A column whose cells can be read in two ways."""

    question: Text
    first: Interpretation
    second: Interpretation

    def message(self, spell: Callable[[Interpretation], str] = Interpretation.in_python) -> Text:
        way_out = msg(
            "Give {one} for “{first}”, or {other} for “{second}”.",
            one=spell(self.first),
            first=self.first.result,
            other=spell(self.second),
            second=self.second.result,
        )
        return sentences(self.question, way_out)


class AmbiguousError(TreevizError):
    """The library refuses to guess, and the app asks."""

    def __init__(self, ambiguity: Ambiguity) -> None:
        super().__init__(ambiguity.message())
        self.ambiguity = ambiguity

    def __reduce__(self) -> tuple[type["AmbiguousError"], tuple[Ambiguity]]:
        return type(self), (self.ambiguity,)  # so that it can cross from one process to another
