"""The encoded rows that trees are grown on."""

import hashlib
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from treeviz.arrays import Bools, Floats, Ints, dense_ranks, owners, owners_at
from treeviz.data.schema import Schema
from treeviz.data.target import Outcomes, Target
from treeviz.lazy import cached_property


@dataclass(frozen=True, eq=False)
class Table:
    """Its arrays have a place for each line. A line is one row, unless `counts` says that it stands for several."""

    schema: Schema
    x: Floats  # features by lines; NaN is a missing value
    y: Floats  # class positions, or the numbers to predict
    positions: Ints  # of these lines in the dataset's frame
    counts: Ints | None = None  # each 1 or more

    def __post_init__(self) -> None:
        for array in self._arrays:
            array.flags.writeable = False

    @property
    def _arrays(self) -> list[np.ndarray]:
        return [array for array in (self.x, self.y, self.positions, self.counts) if array is not None]

    def __len__(self) -> int:
        return len(self.y)

    @cached_property
    def copies(self) -> Ints:
        """How many rows each line is."""
        return np.broadcast_to(np.int64(1), len(self)) if self.counts is None else self.counts

    @cached_property
    def size(self) -> int:
        """In rows."""
        return len(self) if self.counts is None else int(self.counts.sum())

    @property
    def outcomes(self) -> Outcomes:
        return Outcomes(self.y, self.copies)

    def lines_of(self, rows: Ints) -> Ints:
        """The rows are numbered as if every line were written out as often as it counts."""
        return rows if self.counts is None else owners_at(self.counts, rows)

    def tally(self, lines: Ints) -> Ints:
        """How often each line is among these."""
        return np.bincount(lines, minlength=len(self))

    def take(self, lines: Ints) -> "Table":
        counts = None if self.counts is None else self.counts[lines]
        return Table(self.schema, self.x.take(lines, axis=1), self.y[lines], self.positions[lines], counts)

    def with_features(self, kept: list[int]) -> "Table":
        return replace(
            self, schema=replace(self.schema, features=tuple(self.schema.features[k] for k in kept)), x=self.x[kept]
        )

    def with_target(self, target: Target, y: Floats) -> "Table":
        """The features are ranked once, however many targets they are tried on."""
        other = replace(self, schema=replace(self.schema, target=target), y=y)
        vars(other).update({name: getattr(self, name) for name in ("has_missing", "ranks", "rank_counts", "_distinct")})
        return other

    def part(self, copies: Ints) -> "Table":
        """With so many of each line's rows."""
        lines = np.flatnonzero(copies)
        return self.take(lines) if self.counts is None else replace(self.take(lines), counts=copies[lines])

    def at_most(self, count: int) -> "Table":
        """The table itself, or a seeded sample of `count` rows."""
        if self.size <= count:
            return self
        return self.part(self.tally(self.lines_of(np.random.default_rng(0).choice(self.size, count, replace=False))))

    def has_rows_of(self, other: "Table") -> bool:
        """The same lines, in the same order."""
        return np.array_equal(self.y, other.y) and np.array_equal(self.x, other.x, equal_nan=True)

    def written_out(self) -> "Table":
        """With a line for each row. It is for a sample, whose size is bounded."""
        return self if self.counts is None else replace(self.take(owners(self.counts)), counts=None)

    @cached_property
    def class_sizes(self) -> Ints:
        return np.bincount(self.labels, self.counts, len(self.schema.classes)).astype(np.int64)

    @cached_property
    def labels(self) -> Ints:
        return self.y.astype(np.int64)

    @cached_property
    def has_missing(self) -> Bools:
        return np.array([np.isnan(values).any() for values in self.x])

    @cached_property
    def fan_out(self) -> float:
        """The most branches that an average row may take at one split, since a missing value takes them all."""
        missing = (float(np.average(np.isnan(values), weights=self.counts)) for values in self.x)
        return 1 + max(share * len(each.categories) for share, each in zip(missing, self.schema.features, strict=True))

    @cached_property
    def is_categorical(self) -> Bools:
        return np.array([feature.is_categorical for feature in self.schema.features])

    @cached_property
    def is_ordinal(self) -> Bools:
        return np.array([feature.is_ordinal for feature in self.schema.features])

    @cached_property
    def ranks(self) -> NDArray[np.int32]:
        """Each value's place among its feature's distinct values, or -1 if it is missing. A category's is its code."""
        ranks = np.full(self.x.shape, -1, dtype=np.int32)
        for feature, values in enumerate(self.x):
            known = ~np.isnan(values) if self.has_missing[feature] else slice(None)
            ranks[feature, known] = values[known] if self.is_categorical[feature] else dense_ranks(values[known])
        return ranks

    @cached_property
    def rank_counts(self) -> Ints:
        """For each feature, one more than its highest rank."""
        return self.ranks.max(axis=1, initial=-1).astype(np.int64) + 1

    def distinct(self, feature: int) -> tuple[Floats, Ints]:
        """Of a numeric feature: the value of each rank, and the first line that has it."""
        if feature not in self._distinct:
            lines = np.full(self.rank_counts[feature] + 1, len(self))  # the last place takes the missing values
            np.minimum.at(lines, self.ranks[feature], np.arange(len(self)))
            self._distinct[feature] = self.x[feature, lines[:-1]], lines[:-1]
        return self._distinct[feature]

    @cached_property
    def _distinct(self) -> dict[int, tuple[Floats, Ints]]:
        return {}

    @cached_property
    def fingerprint(self) -> str:
        """Of the encoded values. It leaves out the names, so a table keeps it in another language."""
        columns = (*self.schema.features, self.schema.target)
        digest = hashlib.sha256(repr([(each.kind, len(each.categories), each.is_ordinal) for each in columns]).encode())
        for array in self._arrays:
            digest.update(np.ascontiguousarray(array).data)
        return digest.hexdigest()
