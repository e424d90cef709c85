"""Can you grow a better tree?"""

import streamlit as st

from treeviz.ui import widgets
from treeviz.ui.panels import build
from treeviz.ui.study import current

study = current()
bench = build.workbench(study)

widgets.lead(build.headline(study, bench))
picture, controls = st.columns([6, 5], gap="medium")

with picture:
    build.picture(study, bench)
with controls:
    build.controls(study, bench)
