"""The lectures that come with treeviz."""

from collections.abc import Callable
from functools import partial

import streamlit as st

from treeviz.messages import Text, msg
from treeviz.phrase.document import Heading, Paragraph
from treeviz.teach.chapters import CHAPTERS
from treeviz.teach.lectures import Lecture
from treeviz.teach.lessons import LESSONS
from treeviz.ui import controls, lecturing, widgets
from treeviz.ui.printed_lecture import printed
from treeviz.ui.study import Study


def ways_to_use(study: Study, name: str, lecture: Lecture) -> None:
    is_empty = not lecture.slides
    read, present = lecturing.open_lecture(name), lecturing.open_lecture(name, present=True)
    controls.button(msg("Read"), read, key=f"lesson.{name}", icon=":material/play_arrow:", disabled=is_empty)
    controls.button(msg("Present"), present, key=f"present.{name}", type="tertiary", disabled=is_empty)
    make = partial(printed, study, lecture)
    widgets.download(msg("To print"), make, f"lecture-{name}.html", "text/html", type="tertiary", disabled=is_empty)


def _cards(study: Study, lectures: dict[str, Lecture], about: Callable[[Lecture], Text], columns: int) -> None:
    entries = list(lectures.items())
    for start in range(0, len(entries), columns):
        for column, (name, lecture) in zip(st.columns(columns), entries[start:], strict=False):
            with column.container(border=True, height="stretch", vertical_alignment="distribute"):
                widgets.show(Heading(lecture.title), Paragraph(about(lecture)))
                with st.container(horizontal=True, vertical_alignment="center"):
                    ways_to_use(study, name, lecture)


def _contents(lecture: Lecture) -> Text:
    questions = sum(slide.page == "practice" for slide in lecture.slides)
    sentence = msg("The whole chapter in {slides} slides, on the book's own table. {questions} of them are exercises.")
    return sentence.given(slides=len(lecture.slides), questions=questions)


def catalogue(study: Study) -> Text:
    """Returns the page's headline."""
    _cards(study, CHAPTERS, _contents, 2)
    _cards(study, LESSONS, lambda lesson: lesson.slides[0].text, 3)
    sentence = msg("{chapters} textbook chapters and {lessons} short lessons, each with things to try and a question.")
    return sentence.given(chapters=len(CHAPTERS), lessons=len(LESSONS))
