"""This module describes the marks that the browser adds to a tree's picture without laying it out again."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from typing import Any

from treeviz.messages import Text
from treeviz.phrase.escape import printable

_KINDS = ("lit", "difference", "muted", "gone", "pending", "hidden")


@dataclass(frozen=True)
class Note:
    """A `Note` is a short text that replaces the last line of a node."""

    text: Text
    tone: str = ""  # "stressed" or "faint"


@dataclass(frozen=True)
class Marks:
    """`Marks` says which nodes to highlight, fade, hide or annotate."""

    selected: int | None = None
    lit: Collection[int] = ()
    difference: Collection[int] = ()
    muted: Collection[int] = ()
    gone: Collection[int] = ()
    pending: Collection[int] = ()  # shown with their prediction in place of their question
    hidden: Collection[int] = ()
    notes: Mapping[int, Note] = field(default_factory=dict)
    runners: tuple[tuple[int, int], ...] = ()  # moving dots, each with the node that it runs to and its class
    focus: int = 0  # the node to keep in view, if none is selected

    @property
    def centre(self) -> int:
        return self.focus if self.selected is None else self.selected

    def among(self, shown: Collection[int]) -> dict[str, Any]:
        """Return the marks of the nodes that are shown, as data for the browser."""
        kinds = {"selected": {self.selected}} | {kind: set(getattr(self, kind)) for kind in _KINDS}
        return {
            "nodes": {kind: nodes for kind, own in kinds.items() if (nodes := [k for k in shown if k in own])},
            "notes": {k: {"text": printable(n.text), "tone": n.tone} for k, n in self.notes.items() if k in shown},
            "runners": [runner for runner in self.runners if runner[0] in shown],
            "focus": self.centre,
        }


NO_MARKS = Marks()
