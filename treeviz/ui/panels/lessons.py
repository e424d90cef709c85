"""The lectures that come with treeviz."""

from collections.abc import Callable
from functools import partial

import streamlit as st

from treeviz.messages import Text, msg
from treeviz.phrase.document import Heading, Paragraph
from treeviz.teach.chapters import CHAPTERS
from treeviz.teach.lectures import Lecture
from treeviz.teach.lessons import FIRST_LESSON, LESSONS
from treeviz.ui import controls, covers, lecturing, widgets
from treeviz.ui.memory import SHARED
from treeviz.ui.printed_lecture import printed
from treeviz.ui.study import Study


def ways_to_use(study: Study, name: str, lecture: Lecture, is_first: bool = False) -> None:
    is_empty = not lecture.slides
    read, present = lecturing.open_lecture(name), lecturing.open_lecture(name, present=True)
    kind = "primary" if is_first else "secondary"
    controls.button(msg("Read"), read, key=f"lesson.{name}", type=kind, icon=":material/play_arrow:", disabled=is_empty)
    controls.button(msg("Present"), present, key=f"present.{name}", type="tertiary", disabled=is_empty)
    make = partial(printed, study, lecture)
    widgets.download(msg("To print"), make, f"lecture-{name}.html", "text/html", type="tertiary", disabled=is_empty)


def _cover(name: str) -> None:
    st.html(SHARED.recall(covers.as_html, name))


def _buttons(study: Study, name: str, lecture: Lecture) -> None:
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
        ways_to_use(study, name, lecture, is_first=name == FIRST_LESSON)


def _first_lesson(study: Study) -> None:
    lesson = LESSONS[FIRST_LESSON]
    with st.container(border=True, key="first-lesson"):
        words, picture = st.columns([2, 3], vertical_alignment="center")
        with words:
            widgets.show(Heading(lesson.title), Paragraph(msg("Start here. It takes two minutes, and no formula.")))
            _buttons(study, FIRST_LESSON, lesson)
        with picture:
            _cover(FIRST_LESSON)


def _cards(
    study: Study, key: str, lectures: dict[str, Lecture], about: Callable[[Lecture], Text] | None = None
) -> None:
    with st.container(key=f"cards-{key}"):
        for name, lecture in lectures.items():
            with st.container(border=True, height="stretch"):
                _cover(name)
                widgets.show(Heading(lecture.title), *([Paragraph(about(lecture), "aside")] if about else []))
                _buttons(study, name, lecture)


def _contents(lecture: Lecture) -> Text:
    questions = sum(slide.page == "practice" for slide in lecture.slides)
    sentence = msg("{slides} slides, {questions} of them exercises")
    return sentence.given(slides=len(lecture.slides), questions=questions)


def catalogue(study: Study) -> Text:
    """Returns the page's headline."""
    _first_lesson(study)
    _cards(study, "lessons", {name: lesson for name, lesson in LESSONS.items() if name != FIRST_LESSON})
    widgets.show(Heading(msg("Textbook chapters")))
    _cards(study, "chapters", CHAPTERS, _contents)
    sentence = msg("{lessons} short lessons and {chapters} textbook chapters, each with things to try and a question.")
    return sentence.given(chapters=len(CHAPTERS), lessons=len(LESSONS))
