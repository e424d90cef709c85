"""Rows of cells in Arrow's memory, where they take a fraction of what Python's strings would."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from treeviz.arrays import Ints
from treeviz.files.cells import Cells
from treeviz.files.strings import TEXT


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
        blanks = [pa.repeat(pa.scalar("", TEXT), len(self)) for _ in range(self.width, width)]
        return self.rows.columns[:width] + blanks

    def surplus(self, width: int) -> pa.Array:
        return pc.binary_join_element_wise(*self.rows.columns[width:], pa.scalar("", TEXT))


Block = Ragged | Even
