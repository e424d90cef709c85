"""The tree in use, with the selected node or its growth beside it."""

from dataclasses import replace
from functools import partial

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from treeviz.engine.training import Training
from treeviz.messages import joined, msg, tr
from treeviz.phrase.report import headline
from treeviz.ui import canvas, controls, framing, widgets
from treeviz.ui.controls import bound, setting
from treeviz.ui.framing import Room
from treeviz.ui.panels import downloads, growth, node
from treeviz.ui.study import Study

TABS = {"scores": msg("Scores"), "working": msg("Calculation"), "rows": msg("Rows"), "growth": msg("Step by step")}
# On a projector, in pixels: the page, and what the picture takes of it.
PAGE, HALF, USUAL, MOST_BESIDE = 1050, 515, 620, 700
HEIGHT, LESSON_LINE = 590, 50


def _room(study: Study, histograms: Training | None, height_taken: int, wants_half: bool) -> tuple[Room, int]:
    """The picture's room, and the width that it takes. It gives up half the page only if that does not spoil it."""
    height = max(framing.LEAST_HEIGHT, HEIGHT - height_taken - LESSON_LINE * bool(study.view.lesson))
    frame = partial(framing.frame, study.memory, study.tree, histograms)
    usual, half = Room(USUAL, height, (MOST_BESIDE, PAGE)), Room(HALF, height)
    framed = frame(usual)
    if wants_half and (framed.budget or frame(half) == replace(framed, width=HALF)):
        return half, HALF
    return usual, framed.width


def _places(width: int) -> tuple[DeltaGenerator, DeltaGenerator]:
    """For the picture and the details, which go below if the picture needs the whole page."""
    if width > MOST_BESIDE:
        return st.container(), st.container()
    picture, details = st.columns([width, PAGE - 15 - width], gap="small")
    return picture, details


def show(study: Study, height_taken: int) -> None:
    grown, tab = study.grown, controls.chosen_tab(TABS)
    report, replay = study.report(grown, study.selected(grown.tree)), growth.replay_of(study)
    widgets.lead(growth.title(study, replay) if tab == "growth" else headline(report))

    histograms = grown.training if study.view.detail else None
    room, width = _room(study, histograms, height_taken, wants_half=tab == "working")
    picture, details = _places(width)

    with picture:
        draw = partial(canvas.show, "tree", grown.tree, room, details=histograms)
        if tab == "growth":
            on_screen = growth.so_far(study, replay)
            drawn = growth.picture_so_far(draw(replay.marks, keep=replay.nodes), on_screen.tree)
        else:
            growth.stop()
            on_screen, drawn = grown, draw(canvas.Marks(report.index), setting("node"))
        with st.container(horizontal=True, vertical_alignment="center"):
            if tab == "growth" and width > MOST_BESIDE:
                growth.buttons(replay)
            below = [msg("Scroll down for the selected node.")] * (width > MOST_BESIDE and tab != "growth")
            widgets.aside(joined([downloads.figures(study, on_screen.tree), *below], " · "))
            st.toggle(tr("Histograms"), **bound("detail", study.view.detail))
            downloads.menu("tree", drawn, study, on_screen)

    with details, controls.tabs(TABS)[1]:
        if tab == "scores":
            node.scores(report)
            node.tie_buttons(report, partial(node.take_tie, study, report))
        elif tab == "working":
            with st.container(height=room.height, border=False):
                node.worked_out(report)
        elif tab == "rows":
            node.rows(study, report)
        else:
            if width <= MOST_BESIDE:
                with st.container(horizontal=True):
                    growth.buttons(replay)
            growth.panel(study, replay)
