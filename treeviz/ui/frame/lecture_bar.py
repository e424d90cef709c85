"""The lecture bar keeps the open slide's text above whatever page the reader goes to."""

from dataclasses import replace

import streamlit as st

from treeviz.messages import msg
from treeviz.phrase import words
from treeviz.phrase.document import Heading
from treeviz.teach.lectures import Lecture
from treeviz.ui.widgets import controls, display
from treeviz.workspace.actions.action import Action, with_view
from treeviz.workspace.derived.study import Study
from treeviz.workspace.lectures import lecturing
from treeviz.workspace.lectures.printout import lines_of


def _buttons(study: Study, lecture: Lecture, number: int) -> None:
    is_last, is_own = number == len(lecture.slides), study.view.lesson not in lecturing.SHIPPED
    if lecturing.has_left_slide(study.state, lecture.slides[number - 1]):
        controls.button(msg("Show this slide"), lecturing.move_by(0), icon=":material/my_location:")
    controls.button(msg("Previous"), lecturing.move_by(-1), icon=":material/chevron_left:", disabled=number == 1)
    controls.button(
        msg("Next"), lecturing.move_by(1), icon=":material/chevron_right:", disabled=is_last, type="primary"
    )
    to_list = Action("", lambda now: with_view(lecturing.CLOSE.apply(now), tab="own" if is_own else ""))
    controls.button(msg("Your lectures") if is_own else msg("All lessons"), to_list, "lessons", type="tertiary")
    controls.button(msg("Close"), lecturing.CLOSE, icon=":material/close:", type="tertiary")


def banner(study: Study) -> None:
    """Show the open slide's title and text, if a lecture is open."""
    if not (lecture := lecturing.lecture_of(study.state)):
        return
    number = lecturing.number_of(study.state, lecture)
    slide = lecture.slides[number - 1]
    with st.container(key="lecture"):
        if study.view.present:
            display.show(Heading(slide.title), *lines_of(replace(slide, task="")))
            return
        with st.container(horizontal=True, vertical_alignment="center", gap="xsmall", key="slide-title"):
            display.show(Heading(words.titled(f"{number} / {len(lecture.slides)}", slide.title)))
            _buttons(study, lecture, number)
        display.show(*lines_of(slide))
