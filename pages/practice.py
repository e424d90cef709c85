"""Can you work it out yourself?"""

import streamlit as st

from treeviz.ui.answering import quiz_of
from treeviz.ui.panels import practice, setting_work
from treeviz.ui.session import current

study = current()
with st.container():
    quiz = quiz_of(study)
    practice.header(study, quiz)
table, question = st.columns(practice.widths(study, quiz), gap="medium")

with table:
    practice.material(study, quiz)
with question:
    (setting_work.chooser if setting_work.is_choosing(study.view) else practice.question)(study, quiz)
