"""The splits that a user may pick from when growing a tree by hand."""

import numpy as np

from treeviz.engine.splits import Partition, Split, Threshold
from treeviz.explain.working import Working

MOST_CUTS = 300


def values_present(working: Working, feature: int) -> np.ndarray:
    values = working.values(feature)
    return np.unique(values[~np.isnan(values)])


def usable_features(working: Working) -> list[int]:
    """Those with at least two values here, in the table's order so as to give nothing away."""
    return [feature for feature in range(len(working.training.table.x)) if len(values_present(working, feature)) > 1]


def cuts(working: Working, feature: int) -> list[Threshold]:
    """Every midpoint or, of many, an even selection and the search's own."""
    values = values_present(working, feature)
    places = np.unique(np.linspace(0, len(values) - 2, MOST_CUTS).round().astype(int)).tolist()
    best = working.offered.get(feature)
    if isinstance(best, Threshold):
        places = sorted({*places, int(np.clip(values.searchsorted(best.bound, "right") - 1, 0, len(values) - 2))})
    return [Threshold.between(feature, values.item(place), values.item(place + 1)) for place in places]


def grouping(working: Working, feature: int, first: list[int]) -> Split | None:
    """The chosen categories against the others here. With none chosen, a branch for each."""
    if not first:
        return Partition.multiway(feature, len(working.tree.schema.features[feature].categories))
    others = [code for code in values_present(working, feature).astype(int).tolist() if code not in first]
    return Partition.in_two(feature, first, others) if others else None
