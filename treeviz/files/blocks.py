"""Rows of cells in Arrow's memory, where they take a fraction of what Python's strings would."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate, chain, islice

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from treeviz.arrays import Ints
from treeviz.files.cells import Cells
from treeviz.files.strings import TEXT, as_series
from treeviz.files.text import PADDING


@dataclass(frozen=True)
class Ragged:
    """Rows of any length, each kept as a list."""

    rows: pa.ListArray

    @classmethod
    def of(cls, rows: Sequence[Cells]) -> "Ragged":
        return cls(pa.concat_arrays([pa.array(rows, pa.list_(TEXT))]))  # a copy, without the room to grow

    def __len__(self) -> int:
        return len(self.rows)

    def between(self, start: int, stop: int) -> "Ragged":
        return Ragged(self.rows[start:stop])

    def head(self, count: int) -> list[Cells]:
        return self.rows[:count].to_pylist()

    def lengths(self) -> Ints:
        return np.diff(self.rows.offsets.to_numpy())

    def columns(self, width: int) -> list[pa.Array]:
        offsets = self.rows.offsets.to_numpy()
        places = offsets[:-1] + np.arange(width)[:, None]
        cells = self.rows.values.take(pa.array(places.ravel(), mask=(places >= offsets[1:]).ravel())).fill_null("")
        return [cells.slice(position * len(self), len(self)) for position in range(width)]

    def surplus(self, width: int) -> pa.Array:
        return pc.binary_join(pc.list_slice(self.rows, width), pa.scalar("", TEXT))


@dataclass(frozen=True)
class Even:
    """Rows of one length, kept by column as Arrow's reader gives them."""

    rows: pa.RecordBatch

    def __len__(self) -> int:
        return self.rows.num_rows

    @property
    def width(self) -> int:
        return self.rows.num_columns

    def between(self, start: int, stop: int) -> "Even":
        return Even(self.rows[start:stop])

    def head(self, count: int) -> list[Cells]:
        return [list(row.values()) for row in self.rows[:count].to_pylist()]

    def lengths(self) -> Ints:
        return np.full(len(self), self.width)

    def columns(self, width: int) -> list[pa.Array]:
        return self.rows.columns[:width] + [self._blanks() for _ in range(self.width, width)]

    def surplus(self, width: int) -> pa.Array:
        return pc.binary_join_element_wise(*self.rows.columns[width:], pa.scalar("", TEXT))

    def _blanks(self) -> pa.Array:
        return pa.repeat(pa.scalar("", TEXT), len(self))


Block = Ragged | Even


@dataclass(frozen=True)
class Blocks:
    """All the rows of a file, in their order."""

    blocks: tuple[Block, ...]

    def __len__(self) -> int:
        return sum(map(len, self.blocks))

    def only(self, stretches: Sequence[range]) -> "Blocks":
        starts = [0, *accumulate(map(len, self.blocks))]
        kept = (
            block.between(max(rows.start - start, 0), rows.stop - start)
            for rows in filter(None, stretches)
            for start, block in zip(starts, self.blocks, strict=False)
            if start < rows.stop and rows.start < start + len(block)
        )
        return Blocks(tuple(kept))

    def head(self, count: int) -> list[Cells]:
        return list(islice(chain.from_iterable(block.head(count) for block in self.blocks), count))

    def lengths(self) -> Ints:
        return np.concatenate([np.empty(0, np.int64), *(block.lengths() for block in self.blocks)])

    def columns(self, width: int) -> list[pd.Series]:
        """Short rows get empty cells, and long ones are cut."""
        pieces = [block.columns(width) for block in self.blocks]
        return [as_series(pa.chunked_array([each[k] for each in pieces], TEXT)) for k in range(width)]

    def first_too_long(self, width: int) -> int | None:
        """The first row that has more than padding past so many cells."""
        start = 0
        for block in self.blocks:
            if block.lengths().max() > width:
                is_too_long = pc.not_equal(pc.utf8_trim(block.surplus(width), PADDING), "")
                if (row := pc.index(is_too_long, True).as_py()) >= 0:
                    return start + row
            start += len(block)
        return None
