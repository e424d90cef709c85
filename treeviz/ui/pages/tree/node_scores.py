"""The Scores tab says why the selected node has its split, and how mixed its rows are.

The tab is one component, so that the browser can show another node's panel without waiting for a run.
"""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import Any
from weakref import ref

from treeviz.draw.charts.targets import target_charts
from treeviz.draw.scenes.rows import Purpose
from treeviz.engine.manual_splits import ManualSplit
from treeviz.engine.sizing import READABLE_LEAVES
from treeviz.engine.splits import Split
from treeviz.explain import building
from treeviz.explain.report import NodeReport
from treeviz.messages import Text, msg, shorten
from treeviz.phrase import report as texts
from treeviz.phrase.document import Block, Paragraph, as_html
from treeviz.phrase.escape import printable
from treeviz.templating import as_json
from treeviz.ui.pages.tree import picture
from treeviz.ui.server import look_ahead, session
from treeviz.ui.widgets import components, display, node
from treeviz.ui.widgets.component_data import LookAheadData, PanelData, ScoresData, TieData
from treeviz.ui.widgets.rows import Rows, SplitEditing, way_to
from treeviz.workspace.actions import tree_editing
from treeviz.workspace.derived.study import Study

MAX_CELLS_AHEAD = 2_000_000  # In a larger table, a node takes too long to work out on the chance of a click.


def _split_editing(study: Study, report: NodeReport, split: Split | None) -> SplitEditing:
    """Let the visitor move an inner node's split or take another feature's. At a leaf, a split is only tried."""
    own, path = report.node.split, report.tree.branches_to(report.index)
    if own is None or split is None:
        return SplitEditing()

    def keep(manual_split: ManualSplit) -> None:
        session.perform(tree_editing.apply_split(path, manual_split))

    buttons: list[tuple[Text, Callable[[], None]]] = []
    if split != own:
        buttons.append((msg("Take this split"), partial(keep, ManualSplit.from_split(split))))
    elif report.winner and (best := report.winner.split) and best != own and not report.node.ties:
        buttons.append((msg("Take the best split"), partial(keep, ManualSplit.from_split(best))))
    return SplitEditing(keep, tuple(buttons), study.recipe.is_binary)


def _rows(study: Study) -> Rows:
    report, purpose = study.selected_report, Purpose.TAUGHT if picture.is_taught(study) else Purpose.SCORES
    split = node.chosen_split(report, study.view.feature)
    return Rows(study, report, split, purpose, _split_editing(study, report, split))


def _tie(report: NodeReport, split: Split) -> TieData:
    title = msg("Take {feature} instead", feature=shorten(report.tree.schema.names[split.feature]))
    return TieData(split.feature, printable(title))


def _markup(blocks: Sequence[Block]) -> str:
    return str(as_html(blocks)) if blocks else ""


def _panel(study: Study) -> PanelData:
    """Describe the selected node. A classroom gets the rows that it was asked about, in place of reasons and curves."""
    report, render, is_taught = study.selected_report, study.cache.render, picture.is_taught(study)
    why = [Paragraph(texts.node_summary(report.tree, report.index))] if is_taught else render(texts.why, report)
    has_chart = report.node.rows and len(report.tree.schema.classes) != 1 and not is_taught
    has_remarks = not study.view.present if is_taught else report.node.split
    figure = render(target_charts(report.tree.schema).of_node, report) if has_chart else None
    return PanelData(
        node=report.index,
        way=way_to(study, report),
        why=_markup(why),
        ties=[_tie(report, split) for split in building.other_ties(report)],
        rows=_rows(study).data() if report.node.rows else None,
        how_mixed=_markup(texts.how_mixed(report) if has_chart else ()),
        chart=display.chart_data(figure, fills_window=True) if figure else None,
        remarks=_markup(render(texts.remarks, report) if has_remarks else ()),
    )


def _panel_after_click(study: Study, index: int) -> bytes:
    with study.locale.activated():
        return as_json(_panel(study.varied(node=index, feature=None)))


def _look_ahead(study: Study) -> LookAheadData | None:
    """Offer every node's panel ahead of its click, if the tree is small and no classroom must be kept guessing."""
    tree = study.tree
    if tree.leaves > READABLE_LEAVES or study.parts.training.x.size > MAX_CELLS_AHEAD or picture.is_taught(study):
        return None
    subject = ref(tree), study.locale, study.varied(node=0, feature=None).view
    return LookAheadData(look_ahead.PATH, look_ahead.offer(study, subject, _panel_after_click), len(tree))


def _act(drawn: Study, action: Mapping[str, Any]) -> None:
    """Take a gesture on the panel. That may be the panel of a node whose click has not been answered by a run yet."""
    study = drawn.varied(node=session.current().view.node)
    report = study.selected_report
    if action["do"] != "tie":
        _rows(study).act(action)
    elif action["way"] == way_to(study, report):
        for split in building.other_ties(report):
            if split.feature == action["feature"]:
                session.perform(tree_editing.break_tie(report.tree.branches_to(report.index), split))


def show(study: Study) -> None:
    height = picture.panel_height(study)
    if picture.is_taught(study):
        height -= node.summary_height(study.selected_report)
    data = ScoresData(study.tree.fingerprint, _panel(study), height, _look_ahead(study))
    components.mount("scores", "scores", data, is_isolated=False, action=partial(_act, study))
