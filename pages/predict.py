"""What does the tree say about this row?"""

import streamlit as st

from treeviz.messages import msg
from treeviz.phrase.decision_path import headline
from treeviz.ui import controls, widgets
from treeviz.ui.panels import predict
from treeviz.ui.session import current

subject = predict.subject(current())
first_line, path = st.container(), None
picture, choices = st.columns([6, 5], gap="medium")

with choices:
    tab, body = controls.tabs({"row": msg("One row"), "batch": msg("A whole table")})
with body:
    if tab == "row":
        path = predict.typed_row(subject)
        answer = headline(path) if path else msg("Correct the row to see its prediction.")
        if path:
            predict.steps(path)
    else:
        answer = predict.whole_table(subject)
with first_line:
    widgets.lead(answer)
with picture:
    predict.picture(subject, path)
