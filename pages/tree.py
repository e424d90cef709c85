"""Why does the tree ask this?"""

import streamlit as st

from treeviz.render.working import headline
from treeviz.ui import canvas, state, widgets
from treeviz.ui.panels import downloads, growth, node
from treeviz.ui.study import current

TABS = {"scores": "Scores", "working": "Working", "rows": "Rows", "growth": "Step by step"}

study = current()
grown, tab = study.grown, widgets.chosen_tab(TABS)
working, replay = study.working(grown, study.node), growth.replay_of(grown.tree)

widgets.lead(growth.title(study, replay) if tab == "growth" else headline(working))
picture, details = st.columns([1, 1] if tab == "working" else [3, 2], gap="small")

with picture:
    rows = grown.training if study.view.detail else None
    if tab == "growth":
        drawn = canvas.show("tree", grown.tree, replay.marks, details=rows, keep=replay.nodes)
    else:
        marks, width = canvas.Marks(study.node), 510 if tab == "working" else 620
        drawn = canvas.show("tree", grown.tree, marks, lambda node: state.update(node=node), details=rows, width=width)
    with st.container(horizontal=True, vertical_alignment="center"):
        widgets.aside(downloads.figures(study, grown.tree))
        st.toggle("Histograms", **widgets.bound("detail", study.view.detail))
        downloads.menu("tree", drawn, study, grown)

with details, widgets.tabs(TABS)[1]:
    if tab == "scores":
        node.scores(working)
        node.tie_buttons(study, grown, working, lambda regrown: state.pin(regrown, study.node))
    elif tab == "working":
        with st.container(height=590, border=False):
            node.blackboard(working)
    elif tab == "rows":
        node.rows(study, working)
    else:
        growth.panel(study, replay)
