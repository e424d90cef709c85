"""The selected node: its scores, its calculation and its rows."""

from collections.abc import Callable
from dataclasses import replace

import streamlit as st

from treeviz.draw.charts import node as charts
from treeviz.draw.charts.targets import target_charts, thresholds
from treeviz.engine.editing import finish, split_at
from treeviz.engine.growth import Progress
from treeviz.engine.splits import Split, Threshold
from treeviz.engine.tree import Reason
from treeviz.explain.report import NodeReport
from treeviz.messages import msg, tr
from treeviz.phrase import report as texts
from treeviz.phrase.document import Heading, Paragraph
from treeviz.ui import actions, session, widgets
from treeviz.ui.actions import Action
from treeviz.ui.controls import pick, pressed, setting
from treeviz.ui.panels import reader
from treeviz.ui.study import Grown, Study

MOST_TIES_OFFERED = 3


def scores(report: NodeReport) -> None:
    widgets.show(Paragraph(texts.node_summary(report.tree, report.index)))
    if report.candidates:
        with st.container(height=300 if len(report.candidates) > charts.MOST_BARS_IN_VIEW else "content", border=False):
            widgets.chart(charts.scores, report)
    if report.node.rows and len(report.tree.schema.classes) != 1:  # a lone class has no curve
        widgets.chart(target_charts(report.tree.schema).of_node, report)
    widgets.show(*texts.remarks(report))


def calculation(report: NodeReport, split: Split) -> None:
    widgets.show(*texts.arithmetic(report, split))
    if isinstance(split, Threshold):
        widgets.chart(thresholds, report, split)
    widgets.show(*texts.alternatives(report, split.feature))


def worked_out(report: NodeReport) -> None:
    widgets.show(Paragraph(texts.node_summary(report.tree, report.index)))
    if best_splits := report.best_splits:
        names = {
            feature: msg("Calculate for {feature}", feature=name)
            for feature, name in widgets.feature_names(list(best_splits)).items()
        }
        feature = session.current().view.feature
        feature = feature if feature is not None and feature in best_splits else next(iter(best_splits))
        with st.container(horizontal=True, gap="xsmall"):
            pick(msg("Feature to calculate for"), names, feature, setting("feature"), label_visibility="collapsed")
            reader.notation(session.current(), "calculation", is_titled=False, width=225)
        calculation(report, best_splits[feature])
    if report.candidates:
        widgets.show(Heading(msg("Every candidate")), texts.candidate_table(report))
    widgets.show(*texts.remarks(report))


def rows(study: Study, report: NodeReport) -> None:
    layer = report.layer
    widgets.show(Paragraph(texts.node_summary(report.tree, report.index)))
    frame = study.rows(report.training.table.positions[layer.rows])
    if (layer.parts != 1).any():
        frame.insert(0, " " + tr("Weight here"), layer.parts)  # no column's own name starts with a space
    if len(frame):
        widgets.rows(frame.sort_index(), "node-rows", 440)


def regrown(grown: Grown, index: int, split: Split, progress: Progress) -> Grown:
    return replace(
        grown, tree=finish(grown.training, split_at(grown.training, grown.tree, index, split), index, progress)
    )


def take_tie(study: Study, report: NodeReport, split: Split) -> Action:
    """In a grown tree the choice is a setting, which a link can hold."""
    if study.made:
        return actions.choose_tree(study.memory.work(msg("Regrowing"), regrown, study.grown, report.index, split))
    branches = report.tree.branches_to(report.index)
    ties = tuple(tie for tie in study.view.ties if tie[0][: len(branches)] != branches)
    is_usual = report.winner and report.winner.feature == split.feature
    return actions.change_view(
        ties=ties if is_usual else (*ties, (branches, split.feature)), root=study.view.root if branches else None
    )


def tie_buttons(report: NodeReport, take: Callable[[Split], Action]) -> None:
    """Lets the user take another of the tied splits, and the rest regrow below it."""
    own = report.node.split
    if not own or not report.winner or not report.ties or report.node.reason == Reason.RAISED:
        return
    others = [c.split for c in (report.winner, *report.ties) if c.split and c.feature != own.feature]
    with st.container(horizontal=True):
        for split in others[:MOST_TIES_OFFERED]:
            title = msg("Take {feature} instead", feature=widgets.label(report.tree.schema.names[split.feature]))
            if pressed(title, key=f"tie.{split.feature}", icon=":material/swap_horiz:"):
                session.perform(take(split))
                st.rerun()
