"""This tab lists the lectures to read: the built-in ones, and those in the visitor's workspace."""

from functools import partial

import streamlit as st

from treeviz.messages import msg
from treeviz.phrase.document import Heading, Paragraph
from treeviz.teach.chapters import CHAPTERS
from treeviz.teach.lectures import Lecture
from treeviz.teach.lessons import FIRST_LESSON, LESSONS
from treeviz.ui.pages.entries import Menu
from treeviz.ui.pages.learn import join
from treeviz.ui.widgets import controls, display
from treeviz.workspace.derived.cache import SHARED
from treeviz.workspace.derived.study import Study
from treeviz.workspace.lectures import covers, lecture_file, lecturing, printout


def read_button(name: str) -> None:
    kind, read = "primary" if name == FIRST_LESSON else "secondary", lecturing.open_lecture(name)
    controls.button(msg("Read"), read, key=f"lesson.{name}", type=kind, icon=":material/play_arrow:")


def file_opener(menu: Menu) -> None:
    controls.uploader(
        msg("Open a saved lecture"), "lecture-file", partial(lecture_file.open_file, menu.pages), width=330
    )


def print_button(study: Study, name: str, lecture: Lecture, menu: Menu, place: str = "") -> None:
    make = partial(printout.as_html, study, lecture, menu.printout)
    display.download(msg("To print"), make, f"lecture-{name}.html", "text/html", key=f"print.{place}", type="tertiary")


def _cards(key: str, lectures: dict[str, Lecture]) -> None:
    with st.container(key=f"cards-{key}"):
        for name, lecture in lectures.items():
            with st.container(border=True, height="stretch"):
                if name in lecturing.SHIPPED:
                    st.html(SHARED.get(covers.as_html, name))
                questions = sum(slide.page == "practice" for slide in lecture.slides)
                about = msg(
                    "{slides} slides, {questions} of them exercises", slides=len(lecture.slides), questions=questions
                )
                if name in CHAPTERS:
                    display.show(Heading(lecture.title), Paragraph(about, "aside"))
                else:
                    display.show(Heading(lecture.title))
                read_button(name)


def catalogue(study: Study, menu: Menu) -> None:
    sentence = msg("{lessons} short lessons and {chapters} textbook chapters, each with things to try and a question.")
    with st.container(horizontal=True, vertical_alignment="center", key="headline"):
        display.lead(sentence.given(chapters=len(CHAPTERS), lessons=len(LESSONS)))
        join.code_button()
    with st.container(border=True, key="first-lesson"):
        words, picture = st.columns([2, 3], vertical_alignment="center")
        with words:
            start = msg("Start here. It takes two minutes, and no formula.")
            display.show(Heading(LESSONS[FIRST_LESSON].title), Paragraph(start))
            read_button(FIRST_LESSON)
        picture.html(SHARED.get(covers.as_html, FIRST_LESSON))
    _cards("lessons", {name: lesson for name, lesson in LESSONS.items() if name != FIRST_LESSON})
    display.show(Heading(msg("Textbook chapters")))
    _cards("chapters", CHAPTERS)
    display.show(Heading(msg("Were you sent a lecture?")))
    _cards("own", {name: lecture for name, lecture in study.state.workspace.lectures.items() if lecture.slides})
    file_opener(menu)
