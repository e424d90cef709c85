"""Lectures learn about the open tab through a `Screen`, since the tabs themselves are declared above, in `ui/`."""

from collections.abc import Callable
from dataclasses import dataclass
from enum import Enum, auto

from treeviz.workspace.derived.study import Study


class Pace(Enum):
    """A presentation goes through a tab in one of these ways."""

    WHOLE = auto()  # It has no steps of its own.
    NODES = auto()  # It explains one node after another.
    LINES = auto()  # It goes by nodes too, and uncovers each one's calculation line by line.
    PAUSED = auto()  # Its own player, if it has one, does the stepping, but the room can be asked.
    QUESTIONS = auto()  # It poses one question after another.


@dataclass(frozen=True)
class Screen:
    pace: Pace
    shows_table: bool  # A slide of it must carry the visitor's table.
    can_be_slide: bool

    @property
    def is_at_a_node(self) -> bool:
        return self.pace in (Pace.NODES, Pace.LINES)

    @property
    def can_ask_room(self) -> bool:
        return self.is_at_a_node or self.pace is Pace.PAUSED


ScreenOf = Callable[[Study], Screen]
