"""The open slide's words, which stay above whatever page the reader goes to, and the menu for teaching."""

from dataclasses import replace
from functools import partial

import streamlit as st

from treeviz.messages import Text, msg, plural, quoted, shorten, tr
from treeviz.phrase import words
from treeviz.phrase.document import Block, Heading, Paragraph
from treeviz.phrase.escape import for_markdown
from treeviz.teach.lectures import LONGEST_TEXT, LONGEST_TITLE, Lecture, Slide
from treeviz.ui import actions, controls, lecturing, presenting, session, widgets
from treeviz.ui.actions import Action, viewing
from treeviz.ui.controls import held
from treeviz.ui.study import Study
from treeviz.ui.workarounds import remounting


def lines_of(slide: Slide) -> list[Block]:
    said = [Paragraph(line) for line in str(slide.text).splitlines() if line.strip()]
    return [*said, *[Paragraph(msg("Try this: {task}", task=slide.task), "task")] * bool(slide.task)]


def _buttons(study: Study, lecture: Lecture, number: int) -> None:
    is_last, is_own = number == len(lecture.slides), study.view.lesson not in lecturing.SHIPPED
    if lecturing.has_strayed(study.state, lecture.slides[number - 1]):
        controls.button(msg("Show this slide"), lecturing.turn(0), icon=":material/my_location:")
    controls.button(msg("Previous"), lecturing.turn(-1), icon=":material/chevron_left:", disabled=number == 1)
    controls.button(msg("Next"), lecturing.turn(1), icon=":material/chevron_right:", disabled=is_last, type="primary")
    to_list = Action("", lambda now: viewing(lecturing.CLOSE.apply(now), tab="own" * is_own))
    controls.button(msg("Your lectures") if is_own else msg("All lessons"), to_list, "lessons", type="tertiary")
    controls.button(msg("Close"), lecturing.CLOSE, icon=":material/close:", type="tertiary")


def banner(study: Study) -> None:
    if not (lecture := lecturing.lecture_of(study.state)):
        return
    number = lecturing.number_of(study.state, lecture)
    slide = lecture.slides[number - 1]
    with st.container(key="lecture"):
        if study.view.present:
            widgets.show(Heading(slide.title), *lines_of(replace(slide, task="")))
            return
        with st.container(horizontal=True, vertical_alignment="center", gap="xsmall", key="slide-title"):
            widgets.show(Heading(words.titled(f"{number} / {len(lecture.slides)}", slide.title)))
            _buttons(study, lecture, number)
        widgets.show(*lines_of(slide))


def _closing(action: Action, page: str | None = None) -> None:
    remounting.reset("teach")
    controls.press(action, page)


def _add(action: Action) -> None:
    _closing(action)
    session.own().is_adding_slide = True


def _adding(study: Study, page_title: Text) -> None:
    state, usual = study.state, words.titled(page_title, shorten(study.title))
    title, text = state.workspace.slide_draft
    draft = [
        held(f"draft.{part}", each, partial(lecturing.draft_slide, part)) for part, each in enumerate((title, text))
    ]
    st.text_input(tr("Title of a new slide"), max_chars=LONGEST_TITLE, placeholder=str(usual), **draft[0])
    st.text_area(tr("A few lines"), max_chars=LONGEST_TEXT, **draft[1])
    with st.container(horizontal=True):
        st.button(tr("Add this view"), on_click=_add, args=(lecturing.add_slide(usual),), icon=":material/add:")
        if study.view.lesson in state.workspace.lectures:
            st.button(tr("Put it on this slide"), on_click=_closing, args=(lecturing.TAKE_VIEW,))
    name = lecturing.in_hand(state)
    if name:
        lecture = state.workspace.lectures[name]
        widgets.aside(msg("It goes into {lecture}.", lecture=quoted(lecture.title)))
    edit = actions.change_view(tab="own"), "lessons"
    st.button(tr("Your lectures"), "teach.own", on_click=_closing, args=edit, type="tertiary", icon=":material/list:")


def _confirm(study: Study) -> None:
    """Once, since nothing else on the page shows that a slide was added."""
    state, name = study.state, lecturing.in_hand(study.state)
    own = session.own()
    is_added, own.is_adding_slide = own.is_adding_slide and not own.problem, False
    if is_added and name:
        lecture = state.workspace.lectures[name]
        said = plural(
            "{title} now has {count} slide.",
            "{title} now has {count} slides.",
            len(lecture.slides),
            title=quoted(lecture.title),
        )
        st.toast(for_markdown(said), icon=":material/check:")


def menu(study: Study, page_title: Text) -> None:
    _confirm(study)
    popover = st.popover(
        tr("Teach"), type="tertiary", icon=":material/co_present:", key=remounting.key_of("teach"), on_change="rerun"
    )
    if not popover.open:
        return
    with popover, st.container(width=380):
        start = actions.change_view(present=True)
        st.button(
            tr("Present"),
            "teach.present",
            on_click=_closing,
            args=(start,),
            type="primary",
            icon=":material/slideshow:",
        )
        widgets.aside(msg("Large type, without the sidebar. Go on with → or a clicker, and leave with Esc."))
        if presenting.can_ask(study.view):
            hint = tr("Holds back the scores and the next split, until you reveal them.")
            st.toggle(tr("Ask the room"), help=hint, **held("room", bool(study.view.room), lambda _: presenting.ASK))
        _adding(study, page_title)
