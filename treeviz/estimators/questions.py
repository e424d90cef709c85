"""This module restates a model's splits as splits on the user's own columns.

No transformer is inverted. Trial values are put through the pipeline itself, to see which way the model sends each.
"""

import warnings
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from treeviz.arrays import Floats, Ints
from treeviz.data.feature import Feature
from treeviz.engine.splits import Partition, Presence, Split, Threshold, roundings, values_present
from treeviz.estimators.pipelines import Origin

_MAX_FLOAT32 = float(np.finfo(np.float32).max)
_FAR = 1e30
_SIGN = np.int64(-(2**63))

ImportedSplit = tuple[Split, bool]  # the flag says that the split's first branch is the model's right one


def _shown(value: float, bound: float, values: Floats, noise: float = 0.0) -> float:
    """Round a threshold as far as possible while each of the sorted values stays on its side of `bound`."""
    side = values.searchsorted(bound, "right")
    candidates = [*roundings(value), *roundings(bound)]
    if abs(bound) < noise:
        candidates.insert(0, 0.0)
    return next((each for each in candidates if values.searchsorted(each, "right") == side), bound)


def _plain_threshold(feature: int, value: float, values: Floats) -> Threshold:
    """Make a threshold whose slack sends each row the same way as scikit-learn, which first rounds it to 32 bits."""
    low = np.float32(value)
    low = np.nextafter(low, np.float32(-np.inf)) if float(low) > value else low
    bound = float(low) / 2 + float(np.nextafter(low, np.float32(np.inf))) / 2
    bound = bound if np.float32(bound) == low else float(np.nextafter(bound, -np.inf))
    return Threshold(feature, value, _shown(value, bound, values), bound - value)


def _scaled_thresholds(feature: int, bounds: Floats, values: Floats) -> Iterator[Threshold | None]:
    noise = 1e-7 * values.std()  # the rounding error of scaling in 32 bits
    for bound in bounds.tolist():
        yield None if np.isnan(bound) else Threshold(feature, bound, _shown(bound, bound, values, noise))


def _ordered_bits(bits: Ints) -> Ints:
    """Map the bits of floats to integers that have the same order as the floats. The map is its own inverse."""
    return np.where(bits < 0, _SIGN - bits, bits)


def _partition(feature: int, sides: Ints, unseen: int | None, missing: int | None) -> ImportedSplit:
    groups = [tuple(np.flatnonzero(sides == side).tolist()) for side in (0, 1)]
    # The rest is the side of an unseen category or, if the model refuses one, the larger side.
    rest = int(len(groups[1]) >= len(groups[0])) if unseen is None else unseen
    if not groups[1 - rest]:
        return Presence(feature), bool(rest)
    return Partition(feature, (groups[1 - rest],), True, None if missing is None else int(missing == rest)), not rest


@dataclass(frozen=True, eq=False)
class Prober:
    """A prober puts trial values through a pipeline, to find each of the tree's splits in the user's terms."""

    model: Any  # the arrays of a fitted tree
    steps: list[Any]  # the pipeline's steps before the tree
    origins: list[Origin]  # one for each of the model's columns
    frame: pd.DataFrame  # the user's rows
    is_named: bool  # whether the pipeline takes a DataFrame

    @property
    def columns(self) -> list[int]:
        """Return the user's columns that become features. If they have no names, dropped ones keep their places too."""
        return sorted({origin.column for origin in self.origins} if self.is_named else range(self.frame.shape[1]))

    def prepared(self, frame: pd.DataFrame) -> Any:
        """Transform rows into what the tree takes: an array or a sparse matrix of 32-bit floats."""
        rows = frame if self.is_named else frame.to_numpy()
        for step in self.steps:
            rows = step.transform(rows)
        if hasattr(rows, "tocsr"):
            return rows.tocsr().astype(np.float32)
        return pd.DataFrame(rows).to_numpy(np.float32, na_value=np.nan)

    def _sides(self, column: int, values: pd.Series, nodes: Ints, rows: Ints) -> Ints:
        """Return 1 for each node that sends its trial value right, and else 0. Node k tries `values[rows[k]]`."""
        if not self.steps:
            found = values.to_numpy(np.float32, na_value=np.nan)[rows]
        else:
            trial = self.frame.iloc[np.zeros(len(values), dtype=int)].reset_index(drop=True)
            trial.isetitem(column, values)
            with warnings.catch_warnings(action="ignore"):
                found = np.ravel(self.prepared(trial)[rows, self.model.feature[nodes]])
        goes_left = found <= self.model.threshold[nodes]
        return np.where(np.isnan(found), self.model.missing_go_to_left[nodes] == 0, ~goes_left).astype(np.int64)

    def _sides_of_one(self, column: int, value: pd.Series, nodes: Ints) -> list[Any]:
        """Return the side to which each node sends one value, or None for each if the pipeline refuses the value."""
        try:
            return self._sides(column, value, nodes, np.zeros_like(nodes)).tolist()
        except (ValueError, TypeError):
            return [None] * len(nodes)

    def _sides_of_missing(self, column: int, nodes: Ints) -> list[Any]:
        """Try a missing value at each node. It is written as in the table, since an encoder tells None from NaN."""
        cells = self.frame.iloc[:, column]
        missing_cell = cells[cells.isna()].head(1).reset_index(drop=True)
        default = pd.Series([np.nan], dtype=object if cells.dtype.kind == "O" else float)
        return self._sides_of_one(column, missing_cell if len(missing_cell) else default, nodes)

    def _category_splits(self, column: int, feature: Feature, nodes: Ints) -> list[ImportedSplit]:
        labels, count = feature.categories, len(feature.categories)
        is_text = any(isinstance(label, str) for label in labels)
        values = pd.Series(labels, dtype=object if is_text else None)
        sides = self._sides(column, values, nodes.repeat(count), np.tile(np.arange(count), len(nodes)))
        new = max(map(str, labels)) + "?" if is_text else float(max(labels)) + 1
        unseen = self._sides_of_one(column, pd.Series([new], dtype=object if is_text else None), nodes)
        cases = zip(sides.reshape(-1, count), unseen, self._sides_of_missing(column, nodes), strict=True)
        return [_partition(column, *case) for case in cases]

    def _bounds(self, column: int, nodes: Ints, known: Floats) -> Floats:
        """Find by bisection the largest number that each node sends left. It is NaN if all numbers go the same way."""

        def sides(values: Floats) -> Ints:
            return self._sides(column, pd.Series(values), nodes, np.arange(len(nodes)))

        low, high = np.full(len(nodes), known[0]), np.full(len(nodes), known[-1])
        low, high = np.where(sides(low), -_FAR, low), np.where(sides(high), high, _FAR)
        divides = sides(low) < sides(high)
        left, right = _ordered_bits(low.view(np.int64)), _ordered_bits(high.view(np.int64))
        while (left + 1 < right).any():
            middle = (left >> 1) + (right >> 1) + (left & right & 1)
            is_right = sides(_ordered_bits(middle).view(np.float64))
            left, right = np.where(is_right, left, middle), np.where(is_right, middle, right)
        return np.where(divides, _ordered_bits(left).view(np.float64), np.nan)

    def _number_splits(self, origin: Origin, values: Floats, nodes: Ints) -> list[ImportedSplit]:
        column, cuts, known = origin.column, self.model.threshold[nodes].tolist(), values_present(values)
        splits: list[Threshold | None] = [None] * len(nodes)
        if origin.is_scaled and not origin.is_indicator:
            splits = list(_scaled_thresholds(column, self._bounds(column, nodes, known), known))
        elif not origin.is_indicator:
            splits = [_plain_threshold(column, cut, known) if cut < _MAX_FLOAT32 else None for cut in cuts]
        return [
            (replace(split, missing=missing), False) if split else (Presence(column), missing == 0)
            for split, missing in zip(splits, self._sides_of_missing(column, nodes), strict=True)
        ]

    def questions(self, features: tuple[Feature, ...], x: Floats) -> dict[int, ImportedSplit]:
        """Return the split of each inner node, and whether its branches are swapped."""
        by_origin, found = defaultdict(list), dict[int, ImportedSplit]()
        for node in np.flatnonzero(self.model.children_left >= 0).tolist():
            by_origin[self.origins[self.model.feature[node]]].append(node)
        positions = {column: position for position, column in enumerate(self.columns)}
        for origin, nodes in by_origin.items():
            position = positions[origin.column]
            if features[position].is_categorical:
                asked = self._category_splits(origin.column, features[position], np.array(nodes))
            else:
                asked = self._number_splits(origin, x[position], np.array(nodes))
            for node, (split, is_swapped) in zip(nodes, asked, strict=True):
                found[node] = replace(split, feature=position), is_swapped
        return found
