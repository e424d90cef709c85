"""Where a user starts from when growing a tree by hand. Nothing here gives the search's answer away."""

from treeviz.engine.cuts import Cut, values_present
from treeviz.explain.report import NodeReport


def count_of_values(report: NodeReport, feature: int) -> int:
    return len(values_present(report.values(feature)))


def usable_features(report: NodeReport) -> list[int]:
    """Those with at least two values here, in the table's order."""
    return [feature for feature in range(len(report.training.table.x)) if count_of_values(report, feature) > 1]


def first_cut(report: NodeReport, feature: int, is_binary: bool) -> Cut:
    """The middle threshold, the first category against the rest, or a branch each."""
    values = values_present(report.values(feature))
    if not report.training.table.is_categorical[feature]:
        return Cut(feature, values.item((len(values) - 1) // 2))
    return Cut(feature, (int(values[0]),) if is_binary else ())
