"""This form, in the Teach menu, says what a link would carry before the teacher makes it."""

from collections.abc import Callable
from functools import partial

import streamlit as st

from treeviz.messages import Text, msg, quoted, shorten, tr
from treeviz.phrase import words
from treeviz.phrase.document import Heading, Paragraph
from treeviz.teach.class_sets import DEFAULT_STUDENTS, MAX_STUDENTS
from treeviz.teach.lectures import MAX_TITLE_LENGTH
from treeviz.ui.pages.learn import assignments, shared
from treeviz.ui.pages.registry import MENU
from treeviz.ui.server import session
from treeviz.ui.widgets import controls, display
from treeviz.workspace.derived.study import Study
from treeviz.workspace.lectures import lecturing
from treeviz.workspace.sharing import contents
from treeviz.workspace.sharing.contents import Subject
from treeviz.workspace.state.shares import Share, ShareKind

_Subjects = dict[Text, Callable[[], Subject]]
_WHAT_OTHERS_GET = {
    ShareKind.VIEW: msg("Whoever opens it gets their own copy to explore."),
    ShareKind.LECTURE: msg(
        "Whoever opens it gets their own copy to explore. For marks, share questions from Practice."
    ),
    ShareKind.QUIZ: msg(
        "Students give a name and answer, and you see their marks. It is practice, not a guarded exam."
    ),
}


def _subjects(study: Study, view_title: Text, lesson: str | None) -> _Subjects:
    """Return what can be shared from here, by its name. An open lecture comes first."""
    view = study.view
    subjects: _Subjects = {}
    if view.page == "practice" or view.answering:
        subjects[msg("These questions")] = partial(contents.quiz_on_screen, study, MENU.screen)
    elif view.page != "lessons":
        subjects[msg("This view")] = partial(contents.view_on_screen, study, view_title, MENU.screen)
    if lesson and (lecture := lecturing.lecture_of(study.state, lesson)):
        whole: _Subjects = {
            msg("The lecture {title}", title=quoted(lecture.title)): partial(contents.lecture, study, lesson)
        }
        subjects = {**whole, **subjects} if view.lesson else {**subjects, **whole}
    return subjects


def _sheets(study: Study) -> int:
    """Draw the choice of a sheet for each student, and return the number of different sheets, or 0 for one."""
    hint = str(assignments.about_sheets(study.view))
    if not st.toggle(tr("A sheet of their own for each student"), key="share.own", help=hint):
        return 0
    hint = tr("If more join, the sheets are given out again.")
    return st.number_input(tr("Students"), 2, MAX_STUDENTS, DEFAULT_STUDENTS, key="share.students", help=hint)


def show(study: Study, view_title: Text, lesson: str | None, close: Callable[[], None]) -> None:
    """Draw the form. `lesson` names the lecture that is at hand, and `close` closes the menu."""
    subjects = {str(name): make for name, make in _subjects(study, view_title, lesson).items()}
    if not subjects:
        display.aside(msg("Add a slide first."))
        return
    if len(subjects) > 1:
        chosen = st.radio(tr("Share"), list(subjects), format_func=partial(display.label, max_length=80))
    else:
        (chosen,) = subjects
        display.show(Heading(words.titled(msg("Share"), chosen)))
    subject, sheets, calculation = subjects[chosen](), 0, Share.calculation
    display.show(*(Paragraph(each, "notice") for each in contents.carried(subject, study.private)))
    display.aside(_WHAT_OTHERS_GET[subject.kind])
    default = shorten(str(subject.lecture.title), MAX_TITLE_LENGTH)
    title = st.text_input(tr("Name of the link"), max_chars=MAX_TITLE_LENGTH, placeholder=default, key="share.title")
    if subject.kind is ShareKind.QUIZ:
        calculation = controls.local_choice(shared.WHEN, shared.REVEALS, "share.calculation", calculation)
        sheets = _sheets(study)
    if controls.pressed(msg("Make the link"), type="primary", icon=":material/link:"):
        session.own().dismiss()
        session.perform(session.own().teacher.make(subject, title, sheets, calculation))
        close()
        st.rerun()
