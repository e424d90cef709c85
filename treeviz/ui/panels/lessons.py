"""The list of lessons, and the banner that goes along with the open one."""

import streamlit as st

from treeviz.explain.lessons import LESSONS, Lesson
from treeviz.render.document import Heading, Paragraph
from treeviz.ui import state, widgets
from treeviz.ui.study import current
from treeviz.ui.view import from_address

COLUMNS = 3


def _start(lesson: Lesson) -> None:
    state.open_view(from_address(lesson.address | {"lesson": lesson.name}))
    st.switch_page(st.session_state.pages[lesson.page])


def _leave() -> None:
    state.update(lesson="")
    st.switch_page(st.session_state.pages["lessons"])


def catalogue() -> None:
    lessons = list(LESSONS.values())
    widgets.lead(f"{len(lessons)} short demonstrations. Each opens a page with its data and settings in place.")
    for start in range(0, len(lessons), COLUMNS):
        for number, (column, lesson) in enumerate(zip(st.columns(COLUMNS), lessons[start:], strict=False), start + 1):
            with column.container(border=True, height="stretch", vertical_alignment="distribute"):
                widgets.show(Heading(f"{number}. {lesson.question}"), Paragraph(lesson.text))
                st.button(
                    "Show me", f"lesson.{lesson.name}", on_click=_start, args=(lesson,), icon=":material/play_arrow:"
                )


def banner() -> None:
    if lesson := LESSONS.get(current().view.lesson):
        text, way_back = st.columns([5, 1], vertical_alignment="center")
        with text:
            widgets.show(Paragraph(f"{lesson.question} Try this: {lesson.task}", "notice"))
        way_back.button("All lessons", on_click=_leave, icon=":material/arrow_back:")
