"""Why does the tree ask this?"""

from functools import partial

import streamlit as st

from treeviz.render.working import headline
from treeviz.ui import canvas, state, widgets
from treeviz.ui.panels import dataset, downloads, growth, node
from treeviz.ui.study import current

TABS = {"scores": "Scores", "working": "Working", "rows": "Rows", "growth": "Step by step"}

study = current()
grown, tab = study.grown, widgets.chosen_tab(TABS)
working, replay = study.working(grown, study.node), growth.replay_of(grown.tree)

with st.container():
    is_warned = dataset.many_values_warning(study)
    widgets.lead(growth.title(study, replay) if tab == "growth" else headline(working))
height = 590 - 50 * (is_warned + bool(study.view.lesson))
picture, details = st.columns([1, 1] if tab == "working" else [3, 2], gap="small")

with picture:
    draw = partial(
        canvas.show, "tree", grown.tree, details=grown.training if study.view.detail else None, height=height
    )
    if tab == "growth":
        drawn = draw(replay.marks, keep=replay.nodes)
    else:
        drawn = draw(canvas.Marks(study.node), lambda k: state.update(node=k), width=510 if tab == "working" else 620)
    with st.container(horizontal=True, vertical_alignment="center"):
        widgets.aside(downloads.figures(study, growth.so_far(study, replay) if tab == "growth" else grown.tree))
        st.toggle("Histograms", **widgets.bound("detail", study.view.detail))
        downloads.menu("tree", drawn, study, grown)

with details, widgets.tabs(TABS)[1]:
    if tab == "scores":
        node.scores(working)
        node.tie_buttons(study, grown, working, lambda regrown: state.pin(regrown, study.node))
    elif tab == "working":
        with st.container(height=height, border=False):
            node.blackboard(working)
    elif tab == "rows":
        node.rows(study, working)
    else:
        growth.panel(study, replay)
