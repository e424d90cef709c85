"""This module holds the terms in which `view.py` declares each setting: its groups, its resets and its control."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from enum import Enum, auto
from typing import Any, TypeVar

from treeviz.data.schema import Schema
from treeviz.engine.recipes import Recipe
from treeviz.messages import Text
from treeviz.workspace.state.codecs import Codec

Value = TypeVar("Value")


class Group(Enum):
    """Code that treats several settings alike names their group, so a new setting only has to join it."""

    READER = auto()  # They suit the reader, so neither Undo nor an example changes them.
    PLACE = auto()  # Each page has its own values.
    SOURCE = auto()  # They name the table on screen.
    ROLES = auto()  # They give a sample's columns their roles.
    PER_TABLE = auto()  # They stay with their table, and come back with it.
    OWN_TREE = auto()  # They make the tree the visitor's own.
    GROWTH = auto()  # They decide which tree grows.
    SCORING = auto()  # They decide how a split is scored.
    PRUNING = auto()  # They decide how the tree is pruned.
    MEMBERS = auto()  # They decide what each tree of an ensemble looks like.
    BOOSTING = auto()  # Their defaults give a book's example of boosting.
    QUIZ = auto()  # They choose the questions.


class Change(Enum):
    """An action can change these parts of the table. Choosing another table changes them all."""

    ROWS = auto()
    COLUMNS = auto()
    TARGET = auto()


Keys = str | Group  # one setting by its name, or all those of a group
Cause = Keys | Change


@dataclass(frozen=True)
class Control:
    """A control stands in the sidebar under More settings, for the tables that it `suits`."""

    title: Text
    help: Text = field(default="", kw_only=True)
    suits: Callable[[Schema], bool] = field(default=lambda schema: True, kw_only=True)


@dataclass(frozen=True)
class Toggle(Control):
    pass


@dataclass(frozen=True)
class NumberBox(Control):
    """The box takes its limits from the setting's codec."""

    step: float = 1


@dataclass(frozen=True)
class Choice(Control):
    names: Mapping[Any, Text]


@dataclass(frozen=True)
class Setting:
    """A `Setting` describes one field of `View`, whose name is also its key in a link."""

    codec: Codec
    groups: tuple[Group, ...] = ()
    resets_with: tuple[Cause, ...] = ()  # After any of these changes, it takes its default on every page.
    resets_here_with: tuple[Cause, ...] = ()  # The same holds for these, but only on the open page.
    part_of: str = ""  # It means nothing without that setting, so it resets whenever that one is given or reset.
    adapt: Callable[[Any, Any], object] | None = None  # This gives its value from the views before and after a change.
    undo: Text = ""  # This completes "Undo: ...". Without it, a change is only looking around.
    argument: str = ""  # It is passed to `grow` under this name.
    applies: Callable[[Recipe], bool] = lambda recipe: True  # Other algorithms get neither argument nor control.
    control: Toggle | NumberBox | Choice | None = None


def setting(
    default: Value,
    codec: Codec,
    *groups: Group,
    resets_with: tuple[Cause, ...] = (),
    resets_here_with: tuple[Cause, ...] = (),
    part_of: str = "",
    adapt: Callable[[Any, Any], Value] | None = None,
    undo: Text = "",
    argument: str = "",
    applies: Callable[[Recipe], bool] = lambda recipe: True,
    control: Toggle | NumberBox | Choice | None = None,
) -> Value:
    """Return a field of `View` that carries its `Setting`."""
    described = Setting(codec, groups, resets_with, resets_here_with, part_of, adapt, undo, argument, applies, control)
    return field(default=default, metadata={Setting: described})
