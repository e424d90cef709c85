"""This module keeps rows of cells in Arrow's arrays, which take a fraction of the memory of Python's strings."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from treeviz.arrays import Ints
from treeviz.files.cells import Cells
from treeviz.files.strings import TEXT


@dataclass(frozen=True)
class RaggedBlock:
    """A `RaggedBlock` holds rows of any length, each as a list."""

    rows: pa.ListArray

    @classmethod
    def from_rows(cls, rows: Sequence[Cells]) -> "RaggedBlock":
        return cls(pa.concat_arrays([pa.array(rows, pa.list_(TEXT))]))  # copied, to drop the spare capacity

    def __len__(self) -> int:
        return len(self.rows)

    def between(self, start: int, stop: int) -> "RaggedBlock":
        return RaggedBlock(self.rows[start:stop])

    def head(self, count: int) -> list[Cells]:
        return self.rows[:count].to_pylist()

    def lengths(self) -> Ints:
        return np.diff(self.rows.offsets.to_numpy())

    def columns(self, width: int) -> list[pa.Array]:
        """Return the first `width` columns, with an empty cell wherever a row is too short."""
        offsets = self.rows.offsets.to_numpy()
        indices = offsets[:-1] + np.arange(width)[:, None]
        cells = self.rows.values.take(pa.array(indices.ravel(), mask=(indices >= offsets[1:]).ravel())).fill_null("")
        return [cells.slice(position * len(self), len(self)) for position in range(width)]

    def surplus(self, width: int) -> pa.Array:
        """Return, for each row, its cells after the first `width` joined into one string."""
        return pc.binary_join(pc.list_slice(self.rows, width), pa.scalar("", TEXT))


@dataclass(frozen=True)
class EvenBlock:
    """An `EvenBlock` holds rows of one length by column, as Arrow's CSV reader returns them."""

    rows: pa.RecordBatch

    def __len__(self) -> int:
        return self.rows.num_rows

    @property
    def width(self) -> int:
        return self.rows.num_columns

    def between(self, start: int, stop: int) -> "EvenBlock":
        return EvenBlock(self.rows[start:stop])

    def head(self, count: int) -> list[Cells]:
        return [list(row.values()) for row in self.rows[:count].to_pylist()]

    def lengths(self) -> Ints:
        return np.full(len(self), self.width)

    def columns(self, width: int) -> list[pa.Array]:
        blanks = [pa.repeat(pa.scalar("", TEXT), len(self)) for _ in range(self.width, width)]
        return self.rows.columns[:width] + blanks

    def surplus(self, width: int) -> pa.Array:
        return pc.binary_join_element_wise(*self.rows.columns[width:], pa.scalar("", TEXT))


RowBlock = RaggedBlock | EvenBlock
