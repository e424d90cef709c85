"""This module defines `Raw`: a table's named columns, with everything that their source says about them."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal

import pandas as pd

from treeviz.files.text import MISSING_MARKERS
from treeviz.messages import Text


@dataclass(frozen=True)
class Declared:
    """A `Declared` holds what a format such as ARFF says about one column."""

    name: str
    kind: Literal["date", "category"] | None = None
    categories: tuple[str, ...] = ()  # in their order, whether or not a row has them
    role: Literal["target", "feature", "ignored"] | None = None
    markers: tuple[str, ...] = MISSING_MARKERS
    is_exact: bool = False  # similar spellings are different labels
    is_text: bool = False  # labels stay text even if they are digits
    day_first: bool | None = None
    order: tuple[str | int | float, ...] = ()  # all the categories, if they are ordered


@dataclass(frozen=True, eq=False, kw_only=True)
class Provenance:
    """`Provenance` records what was learned about a file while it was split into cells."""

    separator: str = ""
    doubtful_encoding: str = ""  # the encoding used, if it was an uncertain guess
    sheet: str = ""  # the sheet that was read, if the file is a workbook
    sheets: tuple[str, ...] = ()
    has_plain_numbers: bool = False  # a program wrote them, so that 1.250 is a decimal in any country
    hides_percentages: bool = False  # a workbook whose formats cannot be read, so that 55% arrives as 0.55


@dataclass(frozen=True, eq=False)
class Raw(Provenance):
    """A `Raw` holds a table's named columns before their text is parsed as values."""

    frame: pd.DataFrame
    notes: tuple[Text, ...] = ()
    declared: Mapping[str, Declared] = field(default_factory=dict)
    is_typed: bool = False  # the source has types of its own, so a text column was meant as text
    is_verbatim: bool = False  # text is used exactly as given, without tidying
    has_header: bool = True

    @property
    def categorical(self) -> list[str]:
        return [name for name, column in self.declared.items() if column.kind == "category"]

    def with_role(self, role: str) -> list[str]:
        return [name for name, column in self.declared.items() if column.role == role]
