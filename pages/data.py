"""What is in the table?"""

import streamlit as st

from treeviz.messages import msg
from treeviz.phrase.tables import data_summary
from treeviz.ui import controls, widgets
from treeviz.ui.panels import dataset, editor, reading, sketch
from treeviz.ui.session import current

study = current()
file_tab = {"file": msg("File options")} if study.upload and not study.state.work.drawing else {}
tabs = {
    "table": msg("Table"),
    "columns": msg("Columns"),
    **file_tab,
    "edit": msg("Edit"),
    "new": msg("New table"),
    "draw": msg("Draw"),
}

widgets.lead(sketch.headline(study) if controls.chosen_tab(tabs) == "draw" else data_summary(study.loaded))
with st.container():
    dataset.guessed_count(study)
tab, body = controls.tabs(tabs)

with body:
    if tab == "columns":
        dataset.roles(study)
    elif tab == "edit":
        editor.edit(study)
    elif tab == "new":
        editor.start(study)
    elif tab == "draw":
        sketch.show(study)
    else:
        if tab == "file":
            reading.options(study)
        dataset.overview(study)
