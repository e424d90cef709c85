"""This module defines a split as the user asks for it, which becomes a real split only given a node's rows."""

from dataclasses import dataclass
from typing import assert_never

import numpy as np

from treeviz.arrays import Ints
from treeviz.data.table import Table
from treeviz.engine.split_rules import SplitRules
from treeviz.engine.splits import Intervals, Partition, Presence, Split, Threshold, values_present


@dataclass(frozen=True)
class ManualSplit:
    feature: int
    at: float | tuple[int, ...]  # a threshold, the categories of one of two branches, or () for a multiway split
    is_exact: bool = False  # the threshold was typed, and stays at that value

    @classmethod
    def from_split(cls, split: Split) -> "ManualSplit":
        """Return the manual split that asks for a given split."""
        match split:
            case Threshold():
                return cls(split.feature, split.bound)
            case Partition():
                return cls(split.feature, split.groups[0] if split.branches == 2 else ())
            case Presence() | Intervals():
                return cls(split.feature, ())
            case _:
                assert_never(split)

    def resolve(self, table: Table, rows: Ints, rules: SplitRules) -> Split | None:
        """Return the real split for some rows of a table, or None if it would not divide them.

        A threshold that is not exact moves to where the search would put it, between the same two values.
        """
        if self.feature >= len(table.x) or table.is_categorical[self.feature] != isinstance(self.at, tuple):
            return None
        values = values_present(table.x[self.feature, rows])
        if not isinstance(self.at, tuple):
            below = int(values.searchsorted(self.at, "right"))
            if not 0 < below < len(values):
                return None
            if self.is_exact:
                return Threshold(self.feature, self.at, self.at)
            return rules.threshold(table, self.feature, values.item(below - 1), values.item(below))
        feature = table.schema.features[self.feature]
        if not self.at:
            return Partition.multiway(self.feature, len(feature.categories)) if len(values) > 1 else None
        is_named, codes = np.isin(values, self.at), values.astype(int)
        some, others = codes[is_named].tolist(), codes[~is_named].tolist()
        if not (some and others):
            return None
        if not feature.is_ordinal:
            return Partition.in_two(self.feature, some, others)
        lower, upper = sorted((some, others))
        keeps_order = lower[-1] < upper[0]
        return Partition.between(self.feature, lower[-1], upper[0], len(feature.categories)) if keeps_order else None
