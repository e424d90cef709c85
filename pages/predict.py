"""What does the tree say about this row?"""

import streamlit as st

from treeviz.messages import msg
from treeviz.phrase.decision_path import headline
from treeviz.ui.pages.predict import predict
from treeviz.ui.server.session import current
from treeviz.ui.widgets import controls, display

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
    display.lead(answer)
with picture:
    predict.picture(subject, path)
