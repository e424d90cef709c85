"""This module gives the tree's picture its space on the page, and the lines above and below it."""

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from treeviz.engine.tree import Tree
from treeviz.explain.leaves import Leaves
from treeviz.messages import Text, joined, msg
from treeviz.phrase import finding
from treeviz.ui.pages.tree import notes
from treeviz.ui.widgets import canvas, display, downloads
from treeviz.workspace.derived import framing
from treeviz.workspace.derived.framing import Space
from treeviz.workspace.derived.study import Study

# These are pixels on a projector.
PAGE_WIDTH, HALF_WIDTH, DEFAULT_WIDTH, MAX_WIDTH_BESIDE = 1050, 515, 620, 700
HEIGHT, HINT_HEIGHT = 585, 24
LARGE = Space(600, 440)  # A tree that fits this is drawn a quarter larger for a presentation.
_NOTES_HEIGHT = "tree.notes_height"  # `top` records it in each run, for the tabs that are drawn later.


def is_taught(study: Study) -> bool:
    """Tell whether a classroom is following node by node, and so must not see the outcome first."""
    return bool(study.view.present or study.view.room)


def top(study: Study, is_film: bool = False) -> DeltaGenerator:
    """Show the notes on what was decided for the visitor, and return the container above them for the headline."""
    first_line = st.container(key="finding")
    with st.container(key="decided"):
        st.session_state[_NOTES_HEIGHT] = notes.show(study, is_film)
    return first_line


def height(study: Study) -> int:
    """Return the height that the notes or a slide's text leave for the picture."""
    if study.view.lesson:
        return framing.MIN_HEIGHT
    return max(framing.MIN_HEIGHT, HEIGHT - max(0, st.session_state[_NOTES_HEIGHT] - HINT_HEIGHT))


def _framed(study: Study, space: Space, keep: tuple[int, ...] = (), leaves: Leaves | None = None) -> framing.Framing:
    return framing.frame(study.cache, space, canvas.subject(study.tree, study.grown.training, keep, leaves))


def _is_large(study: Study, keep: tuple[int, ...] = ()) -> bool:
    return study.view.present and _framed(study, LARGE, keep).budget is None


def panel_height(study: Study) -> int:
    """Return the height of the picture beside a node's tabs."""
    return LARGE.height if _is_large(study) else height(study)


def _half_if_same_layout(study: Study, default: Space, keep: tuple[int, ...] = ()) -> tuple[Space, int]:
    """Return half of the page as the picture's space and width, unless that would make its layout denser."""
    half, framed = Space(HALF_WIDTH, default.height), _framed(study, default, keep)
    if framed.budget or _framed(study, half, keep).layout == framed.layout:
        return half, HALF_WIDTH
    return default, framed.width


def beside_node(study: Study, wants_half: bool) -> tuple[Space, int]:
    """Return the picture's space beside a node's tabs, and the width that it takes."""
    if _is_large(study):
        return LARGE, HALF_WIDTH if wants_half else LARGE.width
    # A threshold that is being dragged must stay where it is.
    default = Space(DEFAULT_WIDTH, height(study), () if study.view.cuts else (MAX_WIDTH_BESIDE, PAGE_WIDTH))
    return _half_if_same_layout(study, default) if wants_half else (default, _framed(study, default).width)


def beside_leaves(study: Study, leaves: Leaves) -> tuple[Space, int]:
    half = Space(HALF_WIDTH, height(study), (DEFAULT_WIDTH, PAGE_WIDTH))
    return half, _framed(study, half, tuple(leaves.top), leaves).width


def beside_film(study: Study, keep: tuple[int, ...]) -> tuple[Space, int]:
    if _is_large(study, keep):
        return LARGE, LARGE.width
    return _half_if_same_layout(study, Space(DEFAULT_WIDTH, height(study), (MAX_WIDTH_BESIDE,)), keep)


def columns(width: int) -> tuple[DeltaGenerator, DeltaGenerator]:
    """Return the containers of the picture and the details, which go below if the picture needs the whole page."""
    if width > MAX_WIDTH_BESIDE:
        return st.container(), st.container()
    picture, details = st.columns([width, PAGE_WIDTH - 15 - width], gap="small")
    return picture, details


def hint(study: Study, text: Text) -> DeltaGenerator:
    """Show a hint for a newcomer, except in a classroom, on a slide or under notes, and return its container."""
    with (above_picture := st.container(key="hint")):
        if not (is_taught(study) or study.view.lesson or st.session_state[_NOTES_HEIGHT]):
            display.aside(text if study.tree.splits else msg("Press “Edit the tree” to try a question of your own."))
    return above_picture


def buttons() -> DeltaGenerator:
    """Return the container for the row of buttons under the picture."""
    return st.container(horizontal=True, vertical_alignment="center", wrap=False, key="tree-actions")


def figures(study: Study, tree: Tree, width: int) -> None:
    """Show the tree's size and scores under a picture of this width."""
    parts = study.parts
    sets = {msg("{score} on validation rows"): parts.validation, msg("{score} on test rows"): parts.test}
    held_out = {clause: study.score(tree, table) for clause, table in sets.items() if table}
    clauses = [finding.figures(tree, study.score(tree, parts.training), held_out)]
    if downloads.is_cut_short(tree):
        clauses.append(msg("growth stopped at the limit of {count:,} nodes", count=tree.recipe.max_nodes))
    if width > MAX_WIDTH_BESIDE:
        clauses.append(msg("Scroll down for the selected node."))
    display.aside(joined(clauses, " · "))
