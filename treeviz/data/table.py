"""The encoded rows that trees are grown on."""

import hashlib
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from treeviz.arrays import Bools, Floats, Ints, dense_ranks
from treeviz.data.schema import Schema
from treeviz.lazy import cached_property


@dataclass(frozen=True, eq=False)
class Table:
    schema: Schema
    x: Floats  # features by rows; NaN is a missing value
    y: Floats  # class positions, or the numbers to predict
    positions: Ints  # of these rows in the dataset's frame

    def __post_init__(self) -> None:
        for array in (self.x, self.y, self.positions):
            array.flags.writeable = False

    def __len__(self) -> int:
        return len(self.y)

    def take(self, rows: Ints) -> "Table":
        return Table(self.schema, self.x.take(rows, axis=1), self.y[rows], self.positions[rows])

    def at_most(self, count: int) -> "Table":
        """The table itself, or a seeded sample of `count` rows."""
        if len(self) <= count:
            return self
        return self.take(np.sort(np.random.default_rng(0).choice(len(self), count, replace=False)))

    @cached_property
    def labels(self) -> Ints:
        return self.y.astype(np.int64)

    @cached_property
    def has_missing(self) -> Bools:
        return np.array([np.isnan(values).any() for values in self.x])

    @cached_property
    def fan_out(self) -> float:
        """The most branches that an average row may take at one split, since a missing value takes them all."""
        columns = zip(self.x, self.schema.features, strict=True)
        return 1 + max(float(np.isnan(values).mean()) * len(feature.categories) for values, feature in columns)

    @cached_property
    def is_categorical(self) -> Bools:
        return np.array([feature.is_categorical for feature in self.schema.features])

    @cached_property
    def ranks(self) -> NDArray[np.int32]:
        """Each value's place among its feature's distinct values, or -1 if it is missing."""
        ranks = np.full(self.x.shape, -1, dtype=np.int32)
        for feature, values in enumerate(self.x):
            known = ~np.isnan(values)
            codes = values[known]
            ranks[feature, known] = codes if self.is_categorical[feature] else dense_ranks(codes)
        return ranks

    @cached_property
    def fingerprint(self) -> str:
        """Of the encoded values. It leaves out the names, so a table keeps it in another language."""
        columns = (*self.schema.features, self.schema.target)
        digest = hashlib.sha256(repr([(each.kind, len(each.categories)) for each in columns]).encode())
        for array in (self.x, self.y, self.positions):
            digest.update(np.ascontiguousarray(array).data)
        return digest.hexdigest()
