"""Can you work it out yourself?"""

import streamlit as st

from treeviz.ui import widgets
from treeviz.ui.panels import practice
from treeviz.ui.session import current

study = current()
sitting = practice.sitting(study)
first_line = st.container()
table, question = st.columns(2, gap="medium")

with table:
    practice.source(study, sitting)
with question:
    practice.question(sitting)
with first_line:
    widgets.lead(practice.headline(sitting))
