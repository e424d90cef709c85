"""What is in the table?"""

import streamlit as st

from treeviz.messages import msg
from treeviz.phrase.tables import data_summary
from treeviz.ui.pages.data import dataset, editor, sketch
from treeviz.ui.server.session import current
from treeviz.ui.widgets import controls, display

TABS = {"table": msg("Table"), "columns": msg("Columns"), "edit": msg("Edit"), "new": msg("New table")}
WAYS = {"new": msg("Paste or type"), "draw": msg("Draw")}

study = current()
is_drawing = study.view.tab == "draw"

display.lead(sketch.INVITATION if is_drawing and not study.state.work.drawing else data_summary(study.loaded))
with st.container():
    dataset.guessed_count(study)
tab, body = controls.tabs(TABS, default="new" if is_drawing else "table")

with body:
    if tab == "new":
        way = controls.setting("tab")
        controls.segments(TABS[tab], WAYS, study.view.tab, way, "offstage-way", label_visibility="collapsed")
        (sketch.show if is_drawing else editor.start)(study)
    else:
        {"table": dataset.overview, "columns": dataset.roles, "edit": editor.edit}[tab](study)
