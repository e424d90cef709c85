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
    """A `Group` names settings that the code treats alike, so that a new setting only has to join the right groups."""

    # The settings of each group...
    READER = auto()  # are the reader's preferences, which neither Undo nor an example changes
    PLACE = auto()  # have their own values on each page
    SOURCE = auto()  # name the table on screen
    ROLES = auto()  # give the columns of a sample their roles
    PER_TABLE = auto()  # are stored with their table, and come back when it is chosen again
    OWN_TREE = auto()  # make the tree the visitor's own
    GROWTH = auto()  # decide which tree grows
    SCORING = auto()  # decide how a split is scored
    PRUNING = auto()  # decide how the tree is pruned
    MEMBERS = auto()  # decide what each tree of an ensemble looks like
    BOOSTING = auto()  # give a book's example of boosting when all have their defaults
    QUIZ = auto()  # choose the questions


class Change(Enum):
    """A `Change` names a part of the table that an action can change. Choosing another table changes all three."""

    ROWS = auto()
    COLUMNS = auto()
    TARGET = auto()


Keys = str | Group  # one setting by its name, or all those of a group
Cause = Keys | Change  # a change that can reset a setting


@dataclass(frozen=True)
class Control:
    """A `Control` describes a widget under More settings in the sidebar. It is shown for the tables that it `suits`."""

    title: Text
    help: Text = field(default="", kw_only=True)
    suits: Callable[[Schema], bool] = field(default=lambda schema: True, kw_only=True)


@dataclass(frozen=True)
class Toggle(Control):
    """A `Toggle` switches a setting on and off."""


@dataclass(frozen=True)
class NumberBox(Control):
    """A `NumberBox` takes a number, within the bounds of the setting's codec."""

    step: float = 1


@dataclass(frozen=True)
class Choice(Control):
    """A `Choice` offers the values in `names`, each under its label."""

    names: Mapping[Any, Text]


@dataclass(frozen=True)
class Setting:
    """A `Setting` describes one field of `View`, whose name is also its key in a link."""

    codec: Codec
    groups: tuple[Group, ...] = ()
    resets_with: tuple[Cause, ...] = ()  # Any of these changes gives the setting its default on every page.
    resets_here_with: tuple[Cause, ...] = ()  # These changes reset the setting only on the open page.
    part_of: str = ""  # The setting resets whenever the setting named here is set or reset.
    adapt: Callable[[Any, Any], object] | None = None  # computes the value from the views before and after a change
    undo: Text = ""  # completes "Undo: ..."; without it, Undo does not record a change of the setting
    argument: str = ""  # the name under which the value is passed to `grow`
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
