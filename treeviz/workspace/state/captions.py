"""Captions are what a visitor has written about one table: a title for downloads, and names for segments.

A segment is kept as its rows. So its name follows it through other settings, languages and names of columns, and
cannot pass to other rows, as it would with a node's number or a category's code.
"""

from dataclasses import dataclass
from typing import Annotated

import numpy as np
from msgspec import Meta

from treeviz.arrays import Bools, Ints

MAX_TITLE_LENGTH, MAX_NAME_LENGTH = 120, 60


@dataclass(frozen=True)
class Segment:
    """A `Segment` is a named set of rows. They are numbered as in `Edits`, so deleting one does not move the others."""

    name: Annotated[str, Meta(max_length=MAX_NAME_LENGTH)]
    rows: bytes  # a bit for each of the file's rows, from the last backwards
    added: tuple[int, ...] = ()  # the rows that were typed in

    @classmethod
    def of(cls, name: str, rows: Ints) -> "Segment":
        in_file = -1 - rows[rows < 0]
        return cls(name, np.packbits(np.bincount(in_file) > 0).tobytes(), tuple(rows[rows >= 0].tolist()))

    def has(self, rows: Ints) -> Bools:
        """Tell for each of these rows whether it belongs to the segment."""
        in_file = -1 - np.flatnonzero(np.unpackbits(np.frombuffer(self.rows, np.uint8)))
        return np.isin(rows, in_file) | np.isin(rows, self.added)


@dataclass(frozen=True)
class Captions:
    # Each title is paired with its target, by the target's name in the file.
    titles: tuple[tuple[str, Annotated[str, Meta(max_length=MAX_TITLE_LENGTH)]], ...] = ()
    segments: tuple[Segment, ...] = ()


def as_caption(text: str, max_length: int) -> str:
    """Return typed text as one line of at most `max_length` characters."""
    return " ".join(text.split())[:max_length]
