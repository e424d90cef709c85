"""This module shows the tree in use beside something that changes it, such as a table's editor or a curve."""

import streamlit as st

from treeviz.draw.marks import Marks
from treeviz.engine.tree import Tree
from treeviz.errors import TreevizError
from treeviz.explain.comparison import changes
from treeviz.ui.widgets import canvas, display, downloads
from treeviz.workspace.derived.framing import Space
from treeviz.workspace.derived.study import Study
from treeviz.workspace.state.workspace import State


def tree_of(state: State, study: Study) -> Tree | None:
    """Return the tree in use in another state, or None if that state's table cannot be used."""
    try:
        return Study(state, study.private).tree
    except TreevizError:
        return None


def show(key: str, study: Study, before: Tree | None, space: Space) -> None:
    """Show the tree in use with its scores and downloads, and mark where it differs from the tree `before`."""
    marks = Marks(difference=[new for _, new in changes(before, study.tree)] if before else ())
    picture = canvas.show(key, study.tree, space, marks, details=study.grown.training)
    with st.container(horizontal=True, vertical_alignment="center"):
        display.aside(downloads.figures(study, study.tree))
        downloads.menu(key, picture, study, study.grown)
