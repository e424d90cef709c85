"""A `Screen` describes the open tab to the lectures, which cannot import the tabs that `ui/` declares."""

from collections.abc import Callable
from dataclasses import dataclass
from enum import Enum, auto

from treeviz.workspace.derived.study import Study


class Pace(Enum):
    """A presentation goes through a tab in one of these ways."""

    WHOLE = auto()  # The tab has no steps of its own.
    NODES = auto()  # The tab explains one node after another.
    LINES = auto()  # The tab goes by nodes too, and uncovers each node's calculation line by line.
    PAUSED = auto()  # The tab's player, if it has one, does the stepping, but the classroom can be asked.
    QUESTIONS = auto()  # The tab poses one question after another.


@dataclass(frozen=True)
class Screen:
    pace: Pace
    shows_table: bool  # If so, a slide of this tab must carry the visitor's table.
    can_be_slide: bool

    @property
    def is_at_a_node(self) -> bool:
        return self.pace in (Pace.NODES, Pace.LINES)

    @property
    def can_ask_room(self) -> bool:
        return self.is_at_a_node or self.pace is Pace.PAUSED


ScreenOf = Callable[[Study], Screen]
