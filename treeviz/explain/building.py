"""The splits that a user may pick from when growing a tree by hand."""

import numpy as np

from treeviz.engine.splits import Partition, Split, Threshold
from treeviz.explain.report import NodeReport

MOST_CUTS = 300


def values_present(report: NodeReport, feature: int) -> np.ndarray:
    values = report.values(feature)
    return np.unique(values[~np.isnan(values)])


def usable_features(report: NodeReport) -> list[int]:
    """Those with at least two values here, in the table's order so as to give nothing away."""
    return [feature for feature in range(len(report.training.table.x)) if len(values_present(report, feature)) > 1]


def cuts(report: NodeReport, feature: int) -> list[Threshold]:
    """Every midpoint or, of many, an even selection and the search's own."""
    values = values_present(report, feature)
    places = np.unique(np.linspace(0, len(values) - 2, MOST_CUTS).round().astype(int)).tolist()
    best = report.best_splits.get(feature)
    if isinstance(best, Threshold):
        places = sorted({*places, int(np.clip(values.searchsorted(best.bound, "right") - 1, 0, len(values) - 2))})
    return [Threshold.between(feature, values.item(place), values.item(place + 1)) for place in places]


def grouping(report: NodeReport, feature: int, first: list[int]) -> Split | None:
    """The chosen categories against the others here. With none chosen, a branch for each."""
    if not first:
        return Partition.multiway(feature, len(report.tree.schema.features[feature].categories))
    others = [code for code in values_present(report, feature).astype(int).tolist() if code not in first]
    return Partition.in_two(feature, first, others) if others else None
