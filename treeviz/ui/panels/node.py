"""The selected node: its scores, its working and its rows."""

from collections.abc import Callable
from dataclasses import replace

import streamlit as st

from treeviz.draw.charts import node as charts
from treeviz.draw.charts.targets import target_charts, thresholds
from treeviz.engine.editing import finish, split_at
from treeviz.engine.growth import Progress
from treeviz.engine.splits import Split, Threshold
from treeviz.engine.tree import Reason
from treeviz.explain.working import Working
from treeviz.messages import msg, tr
from treeviz.phrase import working as texts
from treeviz.phrase.document import Heading, Paragraph
from treeviz.ui import actions, session, widgets
from treeviz.ui.actions import Action
from treeviz.ui.controls import pick, pressed, setting
from treeviz.ui.study import Grown, Study

MOST_TIES_OFFERED = 3


def scores(working: Working) -> None:
    widgets.show(Paragraph(texts.whereabouts(working.tree, working.index)))
    if working.candidates:
        with st.container(
            height=300 if len(working.candidates) > charts.MOST_BARS_IN_VIEW else "content", border=False
        ):
            widgets.chart(charts.scores, working)
    if working.node.rows and len(working.tree.schema.classes) != 1:  # a lone class has no curve
        widgets.chart(target_charts(working.tree.schema).of_node, working)
    widgets.show(*texts.remarks(working))


def calculation(working: Working, split: Split) -> None:
    widgets.show(*texts.arithmetic(working, split))
    if isinstance(split, Threshold):
        widgets.chart(thresholds, working, split)
    widgets.show(*texts.alternatives(working, split.feature))


def blackboard(working: Working) -> None:
    widgets.show(Paragraph(texts.whereabouts(working.tree, working.index)))
    if offered := working.offered:
        names = {
            feature: msg("Work it out for {feature}", feature=name)
            for feature, name in widgets.feature_names(list(offered)).items()
        }
        feature = session.current().view.feature
        feature = feature if feature is not None and feature in offered else next(iter(offered))
        pick(msg("Feature to work out"), names, feature, setting("feature"), label_visibility="collapsed")
        calculation(working, offered[feature])
    if working.candidates:
        widgets.show(Heading(msg("Every candidate")), texts.candidate_table(working))
    widgets.show(*texts.remarks(working))


def rows(study: Study, working: Working) -> None:
    layer = working.layer
    widgets.show(Paragraph(texts.whereabouts(working.tree, working.index)))
    frame = study.rows(working.training.table.positions[layer.rows])
    if (layer.parts != 1).any():
        frame.insert(0, " " + tr("Weight here"), layer.parts)  # no column's own name starts with a space
    if len(frame):
        widgets.rows(frame.sort_index(), "node-rows", 440)


def regrown(grown: Grown, index: int, split: Split, progress: Progress) -> Grown:
    return replace(
        grown, tree=finish(grown.training, split_at(grown.training, grown.tree, index, split), index, progress)
    )


def take_tie(study: Study, working: Working, split: Split) -> Action:
    """In a grown tree the choice is a setting, which a link can hold."""
    if study.made:
        return actions.choose_tree(study.memory.work(msg("Regrowing"), regrown, study.grown, working.index, split))
    way = working.tree.branches_to(working.index)
    ties = tuple(tie for tie in study.view.ties if tie[0][: len(way)] != way)
    is_usual = working.winner and working.winner.feature == split.feature
    return actions.change_view(
        ties=ties if is_usual else (*ties, (way, split.feature)), root=study.view.root if way else None
    )


def tie_buttons(working: Working, take: Callable[[Split], Action]) -> None:
    """Lets the user take another of the tied splits, and the rest regrow below it."""
    own = working.node.split
    if not own or not working.winner or not working.ties or working.node.reason == Reason.RAISED:
        return
    others = [c.split for c in (working.winner, *working.ties) if c.split and c.feature != own.feature]
    with st.container(horizontal=True):
        for split in others[:MOST_TIES_OFFERED]:
            title = msg("Take {feature} instead", feature=widgets.label(working.tree.schema.names[split.feature]))
            if pressed(title, key=f"tie.{split.feature}", icon=":material/swap_horiz:"):
                session.perform(take(split))
                st.rerun()
