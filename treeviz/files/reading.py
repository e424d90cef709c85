"""This module holds the user's options for reading a file."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Any

from treeviz.errors import TreevizError
from treeviz.messages import ENGLISH, msg


@dataclass(frozen=True)
class Reading:
    """A `Reading` says how a file becomes cells, and how cells become values. An option that is None is guessed."""

    encoding: str | None = None
    separator: str | None = None
    sheet: str | int | None = None
    header: bool | int | None = None  # whether there is one, or its line number
    gaps: tuple[str, ...] | None = None  # the texts that mark a missing value
    decimal: str | None = None
    day_first: bool | None = None
    merge_spellings: bool | None = None
    language: str = ENGLISH  # the user's language, which suggests the likely encodings
    known_columns: tuple[str, ...] = ()  # the training table's columns, if this is a table to predict
    first_year: int | None = None  # the earliest year that a two-digit year may mean
    is_whole: bool = False  # keeps subtotals and side notes, since lectures of format 1 count them

    def __post_init__(self) -> None:
        if not all(isinstance(text, str | None) for text in (self.encoding, self.separator)):
            raise TreevizError(msg("encoding and separator must be text, or None to have them guessed."))
        if not isinstance(self.sheet, str | int | None):
            raise TreevizError(msg("sheet must be a name or a position, not {value}.", value=repr(self.sheet)))
        if self.decimal not in (None, ".", ","):
            raise TreevizError(msg('decimal must be "." or ",", not {value}.', value=repr(self.decimal)))
        if self.first_year is not None and self.first_year not in range(1000, 9000):
            raise TreevizError(msg("first_year must be a year such as 1930, not {value}.", value=repr(self.first_year)))
        if self.header is not None and (
            not isinstance(self.header, int) or (self.header is not False and self.header < 1)
        ):
            raise TreevizError(
                msg("header must be True, False or a line number from 1, not {value}.", value=repr(self.header))
            )

    @property
    def header_line(self) -> int | None:
        return None if isinstance(self.header, bool) else self.header

    def changed(self, **changes: Any) -> "Reading":
        """Return the options with some changes. Changing the sheet resets the header, which belongs to one sheet."""
        return replace(replace(self, header=None) if "sheet" in changes else self, **changes)

    def for_another_file(self, columns: Iterable[str], own: "Reading") -> "Reading":
        """Return the options for a file to predict that has its `own` options and should have these `columns`.

        The decimal mark and the options for dates carry over from the training file, unless `own` sets them. Options
        for the layout do not.
        """
        day_first = self.day_first if own.day_first is None else own.day_first
        meaning = replace(own, decimal=own.decimal or self.decimal, first_year=own.first_year or self.first_year)
        return replace(meaning, day_first=day_first, known_columns=tuple(columns))
