"""The charts that are drawn one way for classes and another way for numbers."""

from collections.abc import Callable
from dataclasses import dataclass

from treeviz.data.schema import Schema
from treeviz.data.table import Table
from treeviz.data.target import Task
from treeviz.draw.charts import dataset, impurity, node
from treeviz.draw.charts.base import Figure
from treeviz.explain.report import NodeReport


@dataclass(frozen=True)
class TargetCharts:
    of_table: Callable[[Table], Figure]
    of_node: Callable[[NodeReport], Figure]


_CHARTS: dict[Task, TargetCharts] = {
    "classification": TargetCharts(dataset.class_balance, impurity.node_on_curves),
    "regression": TargetCharts(dataset.number_histogram, node.target_spread),
}


def target_charts(schema: Schema) -> TargetCharts:
    return _CHARTS[schema.task]
