"""A table's named columns, with all that their source says of them."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal

import pandas as pd

from treeviz.files.text import MISSING_MARKERS
from treeviz.messages import Text


@dataclass(frozen=True)
class Declared:
    """A column, in a format that has a place to describe one."""

    name: str
    kind: Literal["date", "category"] | None = None
    categories: tuple[str, ...] = ()  # in their order, whether or not a row has them
    role: Literal["target", "feature", "ignored"] | None = None
    markers: tuple[str, ...] = MISSING_MARKERS
    is_exact: bool = False  # every label is meant as it is spelled
    is_text: bool = False  # even labels that are digits
    day_first: bool | None = None
    order: tuple[str | int | float, ...] = ()  # of all the categories, if they have one


@dataclass(frozen=True, eq=False, kw_only=True)
class Provenance:
    """What was learned of a file in splitting it into cells."""

    separator: str = ""
    doubtful_encoding: str = ""  # the one that was taken, if it was little more than a guess
    sheet: str = ""  # of a workbook, the one that was read
    sheets: tuple[str, ...] = ()
    has_plain_numbers: bool = False  # a program wrote them, so that 1.250 is a decimal in any country
    hides_percentages: bool = False  # a workbook whose formats cannot be read, so that 55% arrives as 0.55


@dataclass(frozen=True, eq=False)
class Raw(Provenance):
    """Named columns, before their text is read as values."""

    frame: pd.DataFrame
    notes: tuple[Text, ...] = ()
    declared: Mapping[str, Declared] = field(default_factory=dict)
    is_typed: bool = False  # the source has types of its own, so a text column was meant as text
    is_verbatim: bool = False  # and that text is not even to be tidied
    has_header: bool = True

    @property
    def categorical(self) -> list[str]:
        return [name for name, column in self.declared.items() if column.kind == "category"]

    def with_role(self, role: str) -> list[str]:
        return [name for name, column in self.declared.items() if column.role == role]
