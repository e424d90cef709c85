"""The tree in use, with the selected node or its growth beside it."""

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from treeviz.explain.leaves import Leaves
from treeviz.messages import joined, msg, msg_as, tr
from treeviz.phrase import film
from treeviz.phrase.leaves import LeafWords
from treeviz.phrase.report import headline
from treeviz.ui import canvas, controls, framing, presenting, widgets
from treeviz.ui.controls import bound, setting
from treeviz.ui.framing import Room
from treeviz.ui.panels import downloads, growth, leaves, node
from treeviz.ui.study import Study

TABS = {
    "scores": msg("Scores"),
    "working": msg("Calculation"),
    "rows": msg("Rows"),
    "leaves": msg_as("a table", "Leaves"),
    "growth": msg("Step by step"),
}
# On a projector, in pixels: the page, and what the picture takes of it.
PAGE, HALF, USUAL, MOST_BESIDE = 1050, 515, 620, 700
HEIGHT = 590
LARGE = Room(600, 440)  # a tree that fits this is drawn a quarter larger for a presentation


def _room(study: Study, height_taken: int, tab: str, keep: tuple[int, ...], found: Leaves | None) -> tuple[Room, int]:
    """The picture's room, and the width that it takes. It gives up half the page only if that does not spoil it."""
    height = framing.LEAST_HEIGHT if study.view.lesson else max(framing.LEAST_HEIGHT, HEIGHT - height_taken)
    subject = canvas.subject(study.tree, study.histograms, keep, found)

    def frame(room: Room) -> framing.Framing:
        return framing.frame(study.memory, room, subject)

    if found:  # the table needs its half
        half = Room(HALF, height, (USUAL, PAGE))
        return half, frame(half).width
    if study.view.present and frame(LARGE).budget is None:
        return LARGE, HALF if tab == "working" else LARGE.width
    # A film must stay beside the picture, and a cut that is being moved must stay where it is.
    wider = (MOST_BESIDE,) if tab == "growth" else () if study.view.cuts else (MOST_BESIDE, PAGE)
    usual, half = Room(USUAL, height, wider), Room(HALF, height)
    framed = frame(usual)
    if tab in ("working", "growth") and (framed.budget or frame(half).layout == framed.layout):
        return half, HALF
    return usual, framed.width


def _places(width: int) -> tuple[DeltaGenerator, DeltaGenerator]:
    """For the picture and the details, which go below if the picture needs the whole page."""
    if width > MOST_BESIDE:
        return st.container(), st.container()
    picture, details = st.columns([width, PAGE - 15 - width], gap="small")
    return picture, details


def show(study: Study, height_taken: int) -> None:
    tabs = {name: title for name, title in TABS.items() if not (name == "leaves" and study.view.room)}
    grown, tab = study.grown, controls.chosen_tab(tabs)
    report = study.report(grown, study.selected(grown.tree))
    with st.container():
        shown = growth.showing(study) if tab == "growth" else None
        found = study.leaves(grown) if tab == "leaves" else None
        is_held_back = presenting.is_held_back(study)
        if is_held_back:
            widgets.lead(msg("Which feature should this node split on?"))
        else:
            widgets.lead(film.title(shown.film) if shown else LeafWords(found).headline if found else headline(report))

    keep = tuple(shown.film.nodes if shown else found.top if found else ())
    room, width = _room(study, height_taken, tab, keep, found)
    picture, details = _places(width)

    with picture:
        if shown:
            on_screen, drawn = growth.picture(study, shown, room)
        else:
            marks = presenting.marks(grown.tree, report.index, study.view.room)
            select, on_screen = setting("node"), grown
            drawn = canvas.show(
                "tree", grown.tree, room, marks, select, details=study.histograms, leaves=found, keep=keep
            )
        with st.container(horizontal=True, vertical_alignment="center", wrap=False):
            below = [msg("Scroll down for the selected node.")] * (width > MOST_BESIDE)
            widgets.aside(joined([downloads.figures(study, on_screen.tree), *below], " · "))
            if not study.view.present:
                st.toggle(tr("Histograms"), **bound("detail", study.view.detail))
            downloads.menu("tree", drawn, study, on_screen)

    with details, controls.tabs(tabs)[1]:
        if shown:
            growth.panel(study, shown, room.height)
        elif found:
            leaves.show(study, found, report.index, room.height)
        elif is_held_back:
            node.asked(report, room.height)
        elif tab == "working" and study.view.present:
            node.presented(report)
        elif tab == "scores":
            node.scores(study, report, room.height)
        elif tab == "working":
            node.worked_out(report, room.height)
        else:
            node.listed(study, report, room.height)
