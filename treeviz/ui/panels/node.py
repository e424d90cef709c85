"""The selected node: its scores, its working and its rows."""

from collections.abc import Callable

import streamlit as st

from treeviz.engine.editing import finish, split_at
from treeviz.engine.growth import Progress
from treeviz.engine.splits import Split, Threshold
from treeviz.explain.working import Working
from treeviz.render import working as texts
from treeviz.render.charts import impurity
from treeviz.render.charts import node as charts
from treeviz.render.document import Heading, Paragraph
from treeviz.ui import widgets
from treeviz.ui.state import Grown
from treeviz.ui.study import Study

MOST_TIES_OFFERED = 3


def scores(working: Working) -> None:
    widgets.show(Paragraph(texts.whereabouts(working.tree, working.index)))
    if working.candidates:
        with st.container(
            height=300 if len(working.candidates) > charts.MOST_BARS_IN_VIEW else "content", border=False
        ):
            widgets.chart(charts.scores, working)
    if working.node.rows and working.tree.schema.is_regression:
        widgets.chart(charts.target_spread, working)
    elif working.node.rows and len(working.tree.schema.classes) > 1:
        widgets.chart(impurity.node_on_curves, working.tree, working.index)
    widgets.show(*texts.remarks(working))


def calculation(working: Working, split: Split) -> None:
    widgets.show(*texts.arithmetic(working, split))
    if isinstance(split, Threshold):
        widgets.chart(charts.thresholds, working, split)
    widgets.show(*texts.alternatives(working, split.feature))


def blackboard(working: Working) -> None:
    widgets.show(Paragraph(texts.whereabouts(working.tree, working.index)))
    if offered := working.offered:
        names = {feature: f"Work it out for {name}" for feature, name in widgets.feature_names(list(offered)).items()}
        key = f"worked.{hash(tuple(names.items()))}"
        calculation(working, offered[widgets.pick("Feature to work out", names, label_visibility="collapsed", key=key)])
    if working.candidates:
        widgets.show(Heading("Every candidate"), texts.candidate_table(working))
    widgets.show(*texts.remarks(working))


def rows(study: Study, working: Working) -> None:
    layer = working.layer
    widgets.show(Paragraph(texts.whereabouts(working.tree, working.index)))
    frame = study.rows(working.training.table.positions[layer.rows])
    if (layer.parts != 1).any():
        frame.insert(0, " Weight here", layer.parts)  # no column's own name starts with a space
    if len(frame):
        widgets.rows(frame.sort_index(), "node-rows", 440)


def regrown(grown: Grown, index: int, split: Split, progress: Progress) -> Grown:
    tree = finish(grown.training, split_at(grown.training, grown.tree, index, split), index, progress)
    return Grown(tree, grown.training, "a tree with your choice at a tie")


def tie_buttons(study: Study, grown: Grown, working: Working, take: Callable[[Grown], None]) -> None:
    """Lets the user take another of the tied splits, and the rest regrow below it."""
    own = working.node.split
    if not own or not working.winner or not working.ties:
        return
    others = [c.split for c in (working.winner, *working.ties) if c.split and c.feature != own.feature]
    with st.container(horizontal=True):
        for split in others[:MOST_TIES_OFFERED]:
            title = f"Take {widgets.label(study.schema.names[split.feature])} instead"
            if st.button(title, f"tie.{split.feature}", icon=":material/swap_horiz:"):
                take(study.memory.work("Regrowing", regrown, grown, working.index, split))
                st.rerun()
