"""Can you grow a better tree?"""

import streamlit as st

from treeviz.ui import widgets
from treeviz.ui.panels import build
from treeviz.ui.session import current

study = current()
bench = build.workbench(study)

widgets.lead(build.headline(study, bench))
picture, choices = st.columns([6, 5], gap="medium")

with picture:
    build.picture(study, bench)
with choices:
    build.panel(study, bench)
