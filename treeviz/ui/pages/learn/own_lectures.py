"""This tab lets the visitor edit, reorder and save their own lectures."""

from dataclasses import replace
from functools import partial
from typing import Any

import streamlit as st

from treeviz.messages import Text, joined, listed, msg, plural, quoted, shorten, tr
from treeviz.phrase.escape import printable
from treeviz.teach.lectures import MAX_TASK_LENGTH, MAX_TEXT_LENGTH, MAX_TITLE_LENGTH, Lecture
from treeviz.ui.pages.entries import Menu
from treeviz.ui.pages.learn import lessons
from treeviz.ui.widgets import controls, display
from treeviz.ui.widgets.controls import controlled, pick, setter
from treeviz.workspace.actions import view_actions
from treeviz.workspace.actions.action import Action
from treeviz.workspace.derived.study import Study
from treeviz.workspace.lectures import lecture_file, lecturing
from treeviz.workspace.state.workspace import SlideWithTable

_HOW_TO_ADD = msg("To add a slide, go to any view that you want to show, and press Teach at the top.")


def _new_lecture_controls(menu: Menu) -> None:
    action_name = msg("start a lecture")

    def copy(name: str) -> Action:
        return lecturing.start_lecture(lecturing.SHIPPED[name], action_name)

    with st.container(horizontal=True, vertical_alignment="bottom"):
        lessons.file_opener(menu)
        titles = {name: lecture.title for name, lecture in lecturing.SHIPPED.items()}
        pick(msg("Or start from a lesson"), titles, None, copy, placeholder=tr("Choose one"), width=300)
        empty = lecturing.start_lecture(Lecture(msg("My lecture")), action_name)
        controls.button(msg("New lecture"), empty, icon=":material/add:")


def _slide(study: Study, name: str, lecture: Lecture) -> None:
    position = study.step(len(lecture.slides) - 1)
    slide = lecture.slides[position]
    titles = {k: joined([k + 1, shorten(each.title, 60)], ". ") for k, each in enumerate(lecture.slides)}
    with st.container(horizontal=True, vertical_alignment="bottom"):
        pick(msg("Slide"), titles, position, setter("step"))
        controls.button(msg("Show this slide"), lecturing.open_lecture(name, position + 1), key="show-slide")
        controls.button(msg("Remove"), lecturing.remove_slide(name, position), key="remove-slide", type="tertiary")

    def field(part: str) -> dict[str, Any]:
        def reword(text: str) -> Action:
            return lecturing.reword_slide(name, position, **{part: text})

        return controlled(f"slide.{name}.{position}.{part}", str(getattr(slide, part)), reword)

    st.text_input(tr("Title"), max_chars=MAX_TITLE_LENGTH, **field("title"))
    st.text_area(tr("A few lines"), max_chars=MAX_TEXT_LENGTH, **field("text"))
    st.text_input(tr("Something to try"), max_chars=MAX_TASK_LENGTH, **field("task"))


def _lecture_controls(study: Study, name: str, lecture: Lecture, menu: Menu) -> None:
    def retitle(title: str) -> Action:
        return lecturing.change_lecture(name, msg("change the title"), lambda now: replace(now, title=title))

    lectures = study.state.workspace.lectures
    with st.container(horizontal=True, vertical_alignment="bottom"):
        if len(lectures) > 1:
            titles = {k: joined([n, shorten(lectures[k].title)], ". ") for n, k in enumerate(sorted(lectures), 1)}
            pick(msg("Lecture"), titles, name, lecturing.choose_lecture, width=220)
        typed = controlled(f"title.{name}", str(lecture.title), retitle)
        st.text_input(tr("Title of the lecture"), max_chars=MAX_TITLE_LENGTH, **typed)
        save = partial(lecture_file.as_file, lecture, study.private)
        display.download(msg("Save"), save, "lecture.json", "application/json", type="primary")
        if lecture.slides:
            lessons.read_button(name)
            present = lecturing.open_lecture(name, present=True)
            controls.button(msg("Present"), present, key=f"present.{name}", type="tertiary")
            lessons.print_button(study, name, lecture, menu)
        remove = lecturing.remove_lecture(name, lecture.title)
        controls.button(msg("Remove"), remove, key="remove-lecture", type="tertiary")
    works = [slide.table for slide in lecture.slides if isinstance(slide, SlideWithTable)]
    if files := dict.fromkeys(file.name for work in works for file in (work.upload, work.test_file) if file):
        sentence = msg("The saved file carries the columns in use of {files}, with all their rows.")
        display.aside(sentence.given(files=listed(map(quoted, files))))


def _headline(lecture: Lecture | None) -> Text:
    if not lecture:
        return msg("A lecture is a list of views, each with a title and a few lines.")
    return plural(
        "{title} has {count} slide. Share it under Teach, or save it as a file.",
        "{title} has {count} slides. Share it under Teach, or save it as a file.",
        len(lecture.slides),
        title=quoted(lecture.title),
    )


def show(study: Study, menu: Menu) -> None:
    name = lecturing.current_own_lecture(study.state) or ""
    lecture = study.state.workspace.lectures.get(name)
    with st.container(horizontal=True, vertical_alignment="center"):
        display.lead(_headline(lecture))
        back = view_actions.change_view(tab="")
        controls.button(msg("All lessons"), back, key="catalogue", type="tertiary", icon=":material/arrow_back:")
    with st.container():
        if lecture:
            _lecture_controls(study, name, lecture, menu)
        if lecture and lecture.slides:
            order, slide = st.columns([2, 3], gap="medium")
            with order:
                titles = [printable(each.title) for each in lecture.slides]
                display.order("slides", titles, _HOW_TO_ADD, partial(lecturing.move_slide, name))
            with slide:
                _slide(study, name, lecture)
        else:
            display.notice(_HOW_TO_ADD)
    _new_lecture_controls(menu)
