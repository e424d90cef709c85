"""Why does the tree ask this?"""

import streamlit as st

from treeviz.ui.panels import opening, tree
from treeviz.ui.session import current

study = current()

first_line = st.container(key="finding")
with st.container(key="decided"):
    height_taken = opening.show(study)
tree.show(study, first_line, height_taken)
