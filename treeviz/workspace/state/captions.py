"""What a visitor has written about one table: a title for what they download, and names for segments.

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
    """Its rows are numbered as in `Edits`, so that deleting one does not move the others."""

    name: Annotated[str, Meta(max_length=MAX_NAME_LENGTH)]
    rows: bytes  # a bit for each of the file's rows, from the last backwards
    added: tuple[int, ...] = ()  # of the rows that were typed in

    @classmethod
    def of(cls, name: str, rows: Ints) -> "Segment":
        own = -1 - rows[rows < 0]
        return cls(name, np.packbits(np.bincount(own) > 0).tobytes(), tuple(rows[rows >= 0].tolist()))

    def has(self, rows: Ints) -> Bools:
        own = -1 - np.flatnonzero(np.unpackbits(np.frombuffer(self.rows, np.uint8)))
        return np.isin(rows, own) | np.isin(rows, self.added)


@dataclass(frozen=True)
class Captions:
    titles: tuple[tuple[str, Annotated[str, Meta(max_length=MAX_TITLE_LENGTH)]], ...] = ()  # by the file's target
    segments: tuple[Segment, ...] = ()


def as_caption(text: str, max_length: int) -> str:
    """Give typed text as one line."""
    return " ".join(text.split())[:max_length]
