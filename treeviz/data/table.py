"""This module defines `Table`, the encoded rows that trees are grown on."""

import hashlib
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from treeviz.arrays import Bools, Floats, Ints, dense_ranks, owners, owners_at
from treeviz.data.schema import Schema
from treeviz.data.target import Outcomes, Target
from treeviz.lazy import cached_property
from treeviz.numerics import quantile_edges


@dataclass(frozen=True, eq=False)
class Table:
    """A `Table` holds encoded data in read-only arrays, with one element for each line.

    A line is one row, unless `counts` says that it stands for several identical rows.
    """

    schema: Schema
    x: Floats  # shape (features, lines); NaN is a missing value
    y: Floats  # class positions, or the numbers to predict
    positions: Ints  # each line's position in the dataset's frame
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
        """Return how many rows each line stands for."""
        return np.broadcast_to(np.int64(1), len(self)) if self.counts is None else self.counts

    @cached_property
    def size(self) -> int:
        """Return the number of rows, which is more than `len(table)` if some lines stand for several."""
        return len(self) if self.counts is None else int(self.counts.sum())

    @property
    def outcomes(self) -> Outcomes:
        return Outcomes(self.y, self.copies)

    def lines_of(self, rows: Ints) -> Ints:
        """Return the line of each row, where rows are numbered as if each line were repeated by its count."""
        return rows if self.counts is None else owners_at(self.counts, rows)

    def tally(self, lines: Ints) -> Ints:
        """Return how often each of the table's lines occurs in `lines`."""
        return np.bincount(lines, minlength=len(self))

    def take(self, lines: Ints) -> "Table":
        counts = None if self.counts is None else self.counts[lines]
        return Table(self.schema, self.x.take(lines, axis=1), self.y[lines], self.positions[lines], counts)

    def with_features(self, kept: list[int]) -> "Table":
        return replace(
            self, schema=replace(self.schema, features=tuple(self.schema.features[k] for k in kept)), x=self.x[kept]
        )

    def with_target(self, target: Target, y: Floats) -> "Table":
        """Return the table with another target. The two share the features' ranks, which are computed only once."""
        other = replace(self, schema=replace(self.schema, target=target), y=y)
        vars(other).update({name: getattr(self, name) for name in ("has_missing", "ranks", "rank_counts", "_distinct")})
        return other

    def part(self, copies: Ints) -> "Table":
        """Return a table with `copies[i]` of the rows of line i. Lines with no copies are left out."""
        lines = np.flatnonzero(copies)
        return self.take(lines) if self.counts is None else replace(self.take(lines), counts=copies[lines])

    def at_most(self, count: int) -> "Table":
        """Return a seeded random sample of `count` rows, or the table itself if it has no more than that."""
        if self.size <= count:
            return self
        return self.part(self.tally(self.lines_of(np.random.default_rng(0).choice(self.size, count, replace=False))))

    def has_rows_of(self, other: "Table") -> bool:
        """Return whether another table has the same values in the same order. Counts are not compared."""
        return np.array_equal(self.y, other.y) and np.array_equal(self.x, other.x, equal_nan=True)

    def written_out(self) -> "Table":
        """Return the table with a line for each row. Use it only on a sample, since counts may be huge."""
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
    def schema_naming_missing(self) -> Schema:
        """Return the schema for a tree whose edges say where the missing values of these rows go."""
        pairs = zip(self.schema.features, self.has_missing.tolist(), strict=True)
        return replace(self.schema, features=tuple(each.naming_missing() if lacks else each for each, lacks in pairs))

    @cached_property
    def category_counts(self) -> Ints:
        return np.array([len(feature.categories) for feature in self.schema.features])

    @cached_property
    def fan_outs(self) -> Floats:
        """Return how many of a feature's categories an average row takes, since a missing value takes them all."""
        fan_outs = np.ones(len(self.x))
        for feature in np.flatnonzero(self.has_missing & self.is_categorical).tolist():
            missing = np.average(np.isnan(self.x[feature]), weights=self.counts)
            fan_outs[feature] += missing * (self.category_counts[feature] - 1)
        return fan_outs

    @property
    def fan_out(self) -> float:
        """Return the most branches that an average row may take at a split on categories."""
        return float(self.fan_outs.max())

    @cached_property
    def is_categorical(self) -> Bools:
        return np.array([feature.is_categorical for feature in self.schema.features])

    @cached_property
    def is_ordinal(self) -> Bools:
        return np.array([feature.is_ordinal for feature in self.schema.features])

    @cached_property
    def ranks(self) -> NDArray[np.int32]:
        """Return each value's rank among its feature's distinct values, or -1 if it is missing.

        The rank of a category is its code.
        """
        ranks = np.full(self.x.shape, -1, dtype=np.int32)
        for feature, values in enumerate(self.x):
            known = ~np.isnan(values) if self.has_missing[feature] else slice(None)
            ranks[feature, known] = values[known] if self.is_categorical[feature] else dense_ranks(values[known])
        return ranks

    @cached_property
    def rank_counts(self) -> Ints:
        """Return the number of ranks of each feature, which is one more than its highest rank."""
        return self.ranks.max(axis=1, initial=-1).astype(np.int64) + 1

    def distinct(self, feature: int) -> tuple[Floats, Ints]:
        """Return the distinct values of a numeric feature in ascending order, and the first line that has each."""
        if feature not in self._distinct:
            lines = np.full(self.rank_counts[feature] + 1, len(self))  # the last element collects missing values
            np.minimum.at(lines, self.ranks[feature], np.arange(len(self)))
            self._distinct[feature] = self.x[feature, lines[:-1]], lines[:-1]
        return self._distinct[feature]

    def deciles(self, feature: int) -> Floats:
        """Return the edges of a numeric feature's ten equal bins, or of a bin for each value if it has no more."""
        if feature not in self._deciles:
            values, known = self.distinct(feature)[0], self.ranks[feature] >= 0
            rows = np.bincount(self.ranks[feature, known], self.copies[known])
            self._deciles[feature] = values[:-1] if len(values) <= 10 else quantile_edges(values, 10, rows)
        return self._deciles[feature]

    @cached_property
    def _deciles(self) -> dict[int, Floats]:
        return {}

    @cached_property
    def _distinct(self) -> dict[int, tuple[Floats, Ints]]:
        return {}

    @cached_property
    def fingerprint(self) -> str:
        """Return a hash of the encoded table. It leaves out the names, so it is the same in every language."""
        columns = (*self.schema.features, self.schema.target)
        digest = hashlib.sha256(repr([(each.kind, len(each.categories), each.is_ordinal) for each in columns]).encode())
        for array in self._arrays:
            digest.update(np.ascontiguousarray(array).data)
        return digest.hexdigest()
