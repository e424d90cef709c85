"""This module restates a model's splits as splits on the user's own columns.

No transformer is inverted. Trial values are put through the pipeline itself, to see which way the model sends each.
"""

import warnings
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from treeviz.arrays import Bools, Floats, Ints
from treeviz.data.feature import UNSEEN, Feature
from treeviz.engine.splits import Partition, Presence, Split, Threshold, branches_of, values_present
from treeviz.engine.tree import Node
from treeviz.errors import TreevizError
from treeviz.files.text import NUMERIC_MISSING_MARKERS, unique_names
from treeviz.importing.origins import Origin, read_feature
from treeviz.importing.source import Columns, Nodes
from treeviz.lazy import cached_property
from treeviz.messages import msg, quoted

_FAR = 1e30
_SIGN = np.int64(-(2**63))
_MAX_CATEGORY_TRIALS = 1_000_000  # splits × categories at once

Restated = tuple[Split, bool]  # The flag says that its branches are the model's the other way round.


def _scaled_threshold(source: Split, feature: int, bound: float, values: Floats) -> Threshold:
    """Return the threshold in the user's units. It is shown as 0 if only the rounding of a scaler sets it apart."""
    near = 0.0 if abs(bound) < 1e-7 * values.std() else bound
    is_strict = bool(source.as_threshold and source.as_threshold.is_strict)
    shown = Threshold(feature, near, near, bound - near, is_strict=is_strict).rounded_among(values).shown
    return Threshold(feature, bound, shown, is_strict=is_strict)


def _ordered_bits(bits: Ints) -> Ints:
    """Map the bits of floats to integers that have the same order as the floats. The map is its own inverse."""
    return np.where(bits < 0, _SIGN - bits, bits)


def _partition(feature: int, sides: Ints, unseen: int | None, missing: int | None) -> Restated:
    groups = [tuple(np.flatnonzero(sides == side).tolist()) for side in (0, 1)]
    # The rest is the side of an unseen category or, if the model refuses one, the larger side.
    rest = int(len(groups[1]) >= len(groups[0])) if unseen is None else unseen
    if not groups[1 - rest]:
        return Presence(feature), bool(rest)
    return Partition(feature, (groups[1 - rest],), True, None if missing is None else int(missing == rest)), not rest


@dataclass(frozen=True, eq=False)
class Prober:
    """A prober puts trial values through a pipeline, to find each of a model's splits in the user's terms."""

    trees: Sequence[Nodes]
    inputs: Columns  # as the model takes them
    steps: list[Any]  # the pipeline's steps before the model
    sources: list[Origin]  # one for each of the model's columns, as the pipeline hands it over
    frame: pd.DataFrame  # the user's rows, if any
    is_named: bool  # whether the pipeline takes a DataFrame

    @cached_property
    def _splits(self) -> list[Split]:
        return list(dict.fromkeys(node.split for nodes in self.trees for node in nodes if node.split))

    @cached_property
    def _origins(self) -> list[Origin]:
        """Return the origins of the model's columns, once the model itself has taken some of them as categories."""
        named = defaultdict[int, set[Any]](set)
        for split in self._splits:
            named[split.feature].update(*split.groups)
        known = {column: sorted(codes) for column, codes in named.items() if codes} | dict(self.inputs.categories)
        return [each.encoded(known[k]) if k in known else each for k, each in enumerate(self.sources)]

    @cached_property
    def columns(self) -> list[int]:
        """Return the user's columns that become features. If they have no names, dropped ones keep their places too."""
        return sorted({origin.column for origin in self.sources} if self.is_named else range(self.frame.shape[1]))

    def transformed(self, frame: pd.DataFrame) -> Any:
        """Return what the pipeline makes of some rows."""
        rows = frame if self.is_named or not self.steps else frame.to_numpy()
        for step in self.steps:
            rows = step.transform(rows)
        return rows

    def coded(self, cells: Any, column: int) -> Floats:
        """Return one of the model's columns as the numbers that its splits compare."""
        cells, labels = pd.Series(cells), self.inputs.categories.get(column)
        if labels is None:
            return cells.to_numpy(np.float64, na_value=np.nan)
        codes = pd.Index(labels, dtype=object).get_indexer(cells.astype(object))
        is_missing = codes == UNSEEN if self.inputs.unseen_is_missing else cells.isna()
        return np.where(is_missing, np.nan, codes)

    def _found(self, column: int, values: pd.Series, wanted: Iterable[int]) -> dict[int, Floats]:
        """Return some of the model's columns, for rows that have these values in one of the user's."""
        if not self.steps:
            return {k: self.coded(values, k) for k in wanted}
        trial = self.frame.iloc[np.zeros(len(values), dtype=int)].reset_index(drop=True)
        # A scaler rounds a column of 32 bits otherwise than one of 64.
        trial.isetitem(column, values.astype(np.float32) if trial.dtypes.iloc[column] == np.float32 else values)
        with warnings.catch_warnings(action="ignore"):
            rows = self.transformed(trial)
        if hasattr(rows, "tocsc"):
            return {k: self.coded(rows.tocsc()[:, [k]].toarray()[:, 0], k) for k in wanted}
        return {k: self.coded(pd.DataFrame(rows).iloc[:, k], k) for k in wanted}

    def _sides(self, column: int, values: pd.Series, splits: Sequence[Split]) -> Ints:
        """Return the branch that each split gives each value, as splits by values."""
        found = self._found(column, values, {split.feature for split in splits})
        cells = np.concatenate([found[split.feature] for split in splits])
        is_code = np.array([bool(split.groups) for split in splits]).repeat(len(values))
        cells[np.isin(cells, self.inputs.missing_numbers) & ~(is_code & self.inputs.spares_codes)] = np.nan
        cells[is_code] = np.maximum(np.trunc(cells[is_code]), UNSEEN)  # The libraries read a code as a whole number.
        return branches_of(splits, cells, np.full(len(splits), len(values))).reshape(len(splits), -1)

    def _sides_of_one(self, column: int, value: pd.Series, splits: Sequence[Split]) -> list[Any]:
        """Return the side to which each split sends one value, or None for each if the pipeline refuses the value."""
        try:
            return self._sides(column, value, splits)[:, 0].tolist()
        except (ValueError, TypeError):
            return [None] * len(splits)

    def _sides_of_missing(self, column: int, splits: Sequence[Split]) -> list[Any]:
        """Try a missing value at each split. It is written as in the table, since an encoder tells None from NaN."""
        cells = self.frame.iloc[:, column]
        missing_cell = cells[cells.isna()].head(1).reset_index(drop=True)
        default = pd.Series([np.nan], dtype=object if cells.dtype.kind == "O" else float)
        return self._sides_of_one(column, missing_cell if len(missing_cell) else default, splits)

    def _category_splits(self, column: int, feature: Feature, splits: Sequence[Split]) -> list[Restated]:
        labels = feature.categories
        is_text = any(isinstance(label, str) for label in labels)
        values, step = pd.Series(labels, dtype=object if is_text else None), _MAX_CATEGORY_TRIALS // len(labels) + 1
        sides = (
            each for k in range(0, len(splits), step) for each in self._sides(column, values, splits[k : k + step])
        )
        new = max(map(str, labels)) + "?" if is_text else float(max(labels)) + 1
        unseen = self._sides_of_one(column, pd.Series([new], dtype=object if is_text else None), splits)
        cases = zip(sides, unseen, self._sides_of_missing(column, splits), strict=True)
        return [_partition(column, *case) for case in cases]

    def _bounds(self, column: int, splits: Sequence[Split], known: Floats) -> Floats:
        """Find by bisection the largest number that each split sends first. It is NaN if all go the same way."""
        features = np.array([split.feature for split in splits])
        limits = np.array([split.as_threshold.bound if split.as_threshold else np.inf for split in splits])

        def sides(values: Floats) -> Bools:
            found = self._found(column, pd.Series(values), set(features.tolist()))
            return np.select([features == k for k in found], list(found.values())) > limits

        low, high = np.full(len(splits), known[0]), np.full(len(splits), known[-1])
        low, high = np.where(sides(low), -_FAR, low), np.where(sides(high), high, _FAR)
        divides = sides(low) < sides(high)
        left, right = _ordered_bits(low.view(np.int64)), _ordered_bits(high.view(np.int64))
        while (left + 1 < right).any():
            middle = (left >> 1) + (right >> 1) + (left & right & 1)
            is_right = sides(_ordered_bits(middle).view(np.float64))
            left, right = np.where(is_right, left, middle), np.where(is_right, middle, right)
        return np.where(divides, _ordered_bits(left).view(np.float64), np.nan)

    def _thresholds(self, origin: Origin, splits: Sequence[Split], known: Floats) -> list[Threshold | None]:
        if origin.is_indicator:
            return [None] * len(splits)
        if not origin.is_scaled:
            return [split.as_threshold and split.as_threshold.rounded_among(known) for split in splits]
        known = known if len(known) else np.zeros(1)
        pairs = zip(splits, self._bounds(origin.column, splits, known).tolist(), strict=True)
        return [None if np.isnan(bound) else _scaled_threshold(split, 0, bound, known) for split, bound in pairs]

    def _number_splits(self, origin: Origin, values: Floats, splits: Sequence[Split]) -> list[Restated]:
        thresholds = self._thresholds(origin, splits, values_present(values))
        return [
            (replace(threshold, missing=missing), False) if threshold else (Presence(origin.column), missing == 0)
            for threshold, missing in zip(thresholds, self._sides_of_missing(origin.column, splits), strict=True)
        ]

    @cached_property
    def _by_origin(self) -> dict[Origin, list[Split]]:
        by_origin = defaultdict(list)
        for split in self._splits:
            by_origin[self._origins[split.feature]].append(split)
        return by_origin

    def _taken_for_missing(self, column: int, name: str, values: Floats) -> list[float]:
        """List the numbers of a column that the model takes for missing, if some split then sends them another way."""
        splits = [s for o, own in self._by_origin.items() if o.column == column and not o.is_indicator for s in own]
        if not (splits and self.inputs.missing_numbers):
            return []
        trials = np.union1d(values_present(values), self.inputs.missing_numbers)
        if any(self._origins[split.feature].is_scaled for split in splits):  # A scaler turns some number into 0.
            centre = self._bounds(column, [Threshold(splits[0].feature, 0.0, 0.0)], trials).item()
            trials = np.union1d(trials, values_present(np.array([float(f"{centre:.6g}")])))
        found = self._found(column, pd.Series(trials), {split.feature for split in splits})
        is_lost = np.isin(list(found.values()), self.inputs.missing_numbers).any(axis=0)
        sides = self._sides(column, pd.Series(trials[is_lost]), splits) if is_lost.any() else None
        if sides is None or np.array_equal(sides, [split.branch_of(found[split.feature][is_lost]) for split in splits]):
            return []
        if any(
            side not in (None, own)
            for side, own in zip(self._sides_of_missing(column, splits), sides[:, 0], strict=True)
        ):
            fault = msg(
                "The model takes {value:g} in {column} for missing, while the pipeline fills in what is missing. One "
                "tree cannot show both. Fit it on dense columns, as from ColumnTransformer(sparse_threshold=0)."
            )
            raise TreevizError(fault.given(value=trials[is_lost][0], column=quoted(name)))
        return trials[is_lost].tolist()

    def _feature(self, column: int, name: str) -> tuple[Feature, Floats]:
        uses = [origin for origin in dict.fromkeys(self._origins) if origin.column == column]
        feature, values = read_feature(name, self.frame.iloc[:, column], uses)
        if feature.is_categorical or not (lost := self._taken_for_missing(column, name, values)):
            return feature, values
        markers = *map(feature.show, lost), *NUMERIC_MISSING_MARKERS
        feature = replace(feature, cell_format=replace(feature.cell_format, gaps=markers), names_missing=True)
        return feature, np.where(np.isin(values, lost), np.nan, values)

    @cached_property
    def encoded(self) -> tuple[tuple[Feature, ...], Floats]:
        """Return the user's columns as features, and their values in the user's rows."""
        names = unique_names(self.frame.columns)[0]
        features, x = zip(*(self._feature(column, names[column]) for column in self.columns), strict=True)
        return features, np.array(x)

    def restated(self) -> list[Nodes]:
        """Return the trees with every split in the user's terms."""
        (features, x), found = self.encoded, dict[Split, Restated]()
        for origin, splits in self._by_origin.items():
            position = self.columns.index(origin.column)
            if features[position].is_categorical:
                asked = self._category_splits(origin.column, features[position], splits)
            else:
                asked = self._number_splits(origin, x[position], splits)
            for source, (split, is_swapped) in zip(splits, asked, strict=True):
                found[source] = replace(split, feature=position), is_swapped

        def restate(node: Node) -> Node:
            if node.split is None:
                return node
            split, is_swapped = found[node.split]
            return node._replace(split=split, children=node.children[:: -1 if is_swapped else 1])

        return [list(map(restate, nodes)) for nodes in self.trees]
