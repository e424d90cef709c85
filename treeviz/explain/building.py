"""This module finds the splits that a user may take at a node in place of its own."""

from treeviz.engine.manual_splits import ManualSplit
from treeviz.engine.splits import Split, values_present
from treeviz.engine.tree import Reason
from treeviz.explain.report import NodeReport

MAX_TIES_OFFERED = 3


def count_of_values(report: NodeReport, feature: int) -> int:
    return len(values_present(report.values(feature)))


def usable_features(report: NodeReport) -> list[int]:
    """List the features that have at least two values at the node, in the table's order."""
    return [feature for feature in range(len(report.training.table.x)) if count_of_values(report, feature) > 1]


def starting_split(report: NodeReport, feature: int, is_binary: bool) -> ManualSplit:
    """Return a neutral split to start from, which does not give the best one away.

    It is the middle threshold, the first category against the rest, or a branch for each category.
    """
    values = values_present(report.values(feature))
    if not report.training.table.is_categorical[feature]:
        return ManualSplit(feature, values.item((len(values) - 1) // 2))
    return ManualSplit(feature, (int(values[0]),) if is_binary else ())


def other_ties(report: NodeReport) -> list[Split]:
    """List a few splits on other features that tie for the best score at the node."""
    own = report.node.split
    if not own or not report.winner or not report.ties or report.node.reason == Reason.RAISED:
        return []
    return [c.split for c in (report.winner, *report.ties) if c.split and c.feature != own.feature][:MAX_TIES_OFFERED]
