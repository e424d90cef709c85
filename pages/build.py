"""Can you grow a better tree?"""

import streamlit as st

from treeviz.ui import widgets
from treeviz.ui.panels import build, tree_answer
from treeviz.ui.session import current

study = current()
with st.container():
    attempt = tree_answer.attempt_on_build(study)
    bench = tree_answer.workbench(study, attempt) if attempt else build.workbench(study)
    marking = tree_answer.marking(study, attempt, bench) if attempt else []
    widgets.lead(tree_answer.headline(attempt, marking) if attempt else build.headline(study, bench))
picture, choices = st.columns([6, 5], gap="medium")

with picture:
    tree_answer.picture(study, attempt, bench, marking) if attempt else build.picture(study, bench)
with choices:
    tree_answer.panel(study, attempt, bench, marking) if attempt else build.panel(study, bench)
