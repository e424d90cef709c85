"""Can you work it out yourself?"""

import streamlit as st

from treeviz.ui.pages.learn import practice, setting_work
from treeviz.ui.server.session import current
from treeviz.workspace.actions.answering import quiz_of

study = current()
with st.container():
    quiz = quiz_of(study)
    practice.header(study, quiz)
table, question = st.columns(practice.widths(study, quiz), gap="medium")

with table:
    practice.material(study, quiz)
with question:
    (setting_work.chooser if setting_work.is_choosing(study.view) else practice.question)(study, quiz)
