"""Charts of one node."""

from treeviz.draw import palette
from treeviz.draw.charts.base import Figure, axis, feature_axis, figure, target_bars, upright
from treeviz.explain.report import NodeReport
from treeviz.messages import msg, msg_as


def target_spread(report: NodeReport) -> Figure:
    table, layer, root = report.training.table, report.layer, report.training.root
    traces = [
        target_bars(table, root.rows, root.parts, msg("All rows"), palette.translucent(palette.LINE, 0.4)),
        target_bars(table, layer.rows, layer.parts, msg("This node (dashed: its mean)"), palette.NUMBERS),
    ]
    mean = upright(report.node.answer[0], palette.ACCENT)
    return figure(
        traces,
        220,
        barmode="overlay",
        xaxis=feature_axis(table.schema.target),
        yaxis=axis(msg_as("a count", "Rows")),
        shapes=[mean],
    )
