"""Can you work it out yourself?"""

import streamlit as st

from treeviz.ui import widgets
from treeviz.ui.panels import practice
from treeviz.ui.session import current

study = current()
attempt = practice.current_attempt(study)
first_line = st.container()
table, question = st.columns(2, gap="medium")

with table:
    practice.source(study, attempt)
with question:
    practice.question(attempt)
with first_line:
    widgets.lead(practice.headline(attempt))
