"""The list of lessons, and the banner that goes along with the open one."""

import streamlit as st

from treeviz.messages import msg, sentences
from treeviz.phrase.document import Heading, Paragraph
from treeviz.teach.lessons import LESSONS
from treeviz.ui import actions, controls, widgets
from treeviz.ui.address import from_address
from treeviz.ui.session import current

COLUMNS = 3


def catalogue() -> None:
    lessons = list(LESSONS.values())
    widgets.lead(
        msg("{count} short demonstrations. Each opens a page with its data and settings in place.", count=len(lessons))
    )
    for start in range(0, len(lessons), COLUMNS):
        for number, (column, lesson) in enumerate(zip(st.columns(COLUMNS), lessons[start:], strict=False), start + 1):
            with column.container(border=True, height="stretch", vertical_alignment="distribute"):
                widgets.show(Heading(f"{number}. {lesson.question}"), Paragraph(lesson.text))
                view = actions.open_view(from_address(lesson.address | {"lesson": lesson.name}))
                controls.button(
                    msg("Show me"), view, lesson.page, key=f"lesson.{lesson.name}", icon=":material/play_arrow:"
                )


def banner() -> None:
    if lesson := LESSONS.get(current().view.lesson):
        with widgets.notice(sentences(lesson.question, msg("Try this: {task}", task=lesson.task))):
            controls.button(msg("All lessons"), actions.change_view(lesson=""), "lessons", icon=":material/arrow_back:")
