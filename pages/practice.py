"""Can you work it out yourself?"""

import streamlit as st

from treeviz.ui import widgets
from treeviz.ui.answering import quiz_of
from treeviz.ui.panels import practice, setting_work
from treeviz.ui.session import current

study = current()
with st.container():
    quiz = quiz_of(study)
    widgets.lead(practice.headline(study, quiz))
table, question = st.columns(practice.widths(study, quiz), gap="medium")

with table:
    with st.container(key="offstage-source"):
        setting_work.source(study)
    practice.material(study, quiz)
with question:
    practice.question(study, quiz)
with st.container(key="offstage-handouts"):
    setting_work.handouts(study, quiz)
