"""The header's Teach menu holds a teacher's controls, chosen to suit the view on screen."""

from functools import partial
from typing import Any

import streamlit as st

from treeviz.messages import Text, msg, plural, quoted, shorten, tr
from treeviz.phrase import words
from treeviz.phrase.document import Heading
from treeviz.phrase.escape import for_markdown
from treeviz.teach.lectures import MAX_TEXT_LENGTH, MAX_TITLE_LENGTH
from treeviz.teach.lessons import FIRST_LESSON
from treeviz.ui.frame import share_form
from treeviz.ui.pages.learn import assignments, lessons
from treeviz.ui.pages.registry import MENU
from treeviz.ui.server import session
from treeviz.ui.server.patches import remounting
from treeviz.ui.widgets import controls, display
from treeviz.ui.widgets.controls import controlled
from treeviz.workspace.actions import view_actions
from treeviz.workspace.actions.action import Action
from treeviz.workspace.derived.study import Study
from treeviz.workspace.lectures import lecturing, presenting
from treeviz.workspace.state.values import SHARED_PAGE
from treeviz.workspace.teacher import go_to_share

WIDTH = 330  # This is the width of one column, in pixels.
_SHARING = "teach.sharing"  # While the menu shows the form for sharing, this names the lecture at hand.


def _button(title: Text, action: Action, page: str | None = None, adds_slide: bool = False, **options: Any) -> None:
    """Draw a button that closes the menu and performs an action.

    It first leaves the tab that chooses questions, which neither a slide nor a presentation should show.
    """

    def press() -> None:
        _close()
        if assignments.is_choosing(session.current().view):
            session.update(tab="")
        controls.press(action, page)
        session.own().is_adding_slide = adds_slide

    st.button(str(title), on_click=press, **options)


def _close() -> None:
    remounting.reset("teach")


def _share_button(lesson: str | None) -> None:
    """Draw the button that turns the menu into the form for sharing. `lesson` names the lecture that is at hand."""
    st.button(tr("Share"), on_click=st.session_state.update, args=({_SHARING: lesson},), icon=":material/qr_code_2:")


def _for_lessons(study: Study) -> None:
    """Draw the controls for presenting, sharing or printing a lecture."""
    own = {name: lecture for name, lecture in study.state.workspace.lectures.items() if lecture.slides}
    lectures = own | lecturing.SHIPPED
    at_hand = lecturing.current_own_lecture(study.state) if study.view.tab == "own" else study.view.lesson
    titles = {name: lecture.title for name, lecture in lectures.items()}
    name = controls.local_choice(msg("Lecture"), titles, f"teach.lecture.{at_hand}", at_hand or FIRST_LESSON)
    with st.container(horizontal=True, vertical_alignment="center"):
        _button(msg("Present"), lecturing.open_lecture(name, present=True), key=f"teach.present.{name}", type="primary")
        _share_button(name)
        lessons.print_button(study, name, lectures[name], MENU, "teach")


def _present_button() -> None:
    _button(msg("Present"), view_actions.change_view(present=True), key="teach.present", type="primary")


def _for_view(study: Study, default: Text) -> None:
    """Draw the controls for presenting or sharing the current view, or adding it to a lecture under a default title."""
    state, view = study.state, study.view
    with st.container(horizontal=True, vertical_alignment="center"):
        _present_button()
        _share_button(view.lesson or lecturing.current_own_lecture(state))
        if lecture := lecturing.lecture_of(state):
            lessons.print_button(study, view.lesson, lecture, MENU, "teach")
    display.aside(msg("Large type, without the sidebar. Go on with → or a clicker, and leave with Esc."))
    if MENU.screen(study).can_ask_room:
        hint = tr("Holds back the scores and the next split, until you reveal them. The class can vote meanwhile.")
        st.toggle(tr("Ask the room"), help=hint, **controlled("room", bool(view.room), lambda _: presenting.ASK))

    draft = enumerate(state.workspace.slide_draft)
    title, text = (controlled(f"draft.{part}", each, partial(lecturing.draft_slide, part)) for part, each in draft)
    st.text_input(tr("Title of a new slide"), max_chars=MAX_TITLE_LENGTH, placeholder=str(default), **title)
    st.text_area(tr("A few lines"), max_chars=MAX_TEXT_LENGTH, height=68, **text)
    with st.container(horizontal=True, gap="xsmall"):
        _button(msg("Add this view"), lecturing.add_slide(default, MENU.screen), adds_slide=True, icon=":material/add:")
        if view.lesson in state.workspace.lectures:
            _button(msg("Put it on this slide"), lecturing.put_view_on_slide(MENU.screen))
    if name := lecturing.current_own_lecture(state):
        display.aside(msg("It goes into {lecture}.", lecture=quoted(state.workspace.lectures[name].title)))


def _confirm_new_slide(study: Study) -> None:
    """Show a toast once after a slide is added, since nothing else on the page shows that it was."""
    own, name = session.own(), lecturing.current_own_lecture(study.state)
    if own.is_adding_slide and name and not own.problem:
        lecture = study.state.workspace.lectures[name]
        count, title = len(lecture.slides), quoted(lecture.title)
        sentence = plural("{title} now has {count} slide.", "{title} now has {count} slides.", count, title=title)
        st.toast(for_markdown(sentence), icon=":material/check:")
    own.is_adding_slide = False


def menu(study: Study, page_title: Text) -> None:
    _confirm_new_slide(study)
    key, page = remounting.key_of("teach"), study.view.page
    popover = st.popover(tr("Teach"), type="tertiary", icon=":material/co_present:", key=key, on_change="rerun")
    view_title = words.titled(page_title, shorten(study.title))
    if not popover.open:
        st.session_state.pop(_SHARING, None)
        return
    if _SHARING in st.session_state:
        with popover, st.container(width=WIDTH + 50, key="share-form"), display.catching():
            share_form.show(study, view_title, st.session_state[_SHARING], _close)
        return
    with popover, st.container(horizontal=True, gap="medium", width="content"):
        if page == "practice":
            with st.container(width=WIDTH - 40), display.catching():
                display.show(Heading(msg("These questions on paper")))
                assignments.handouts(study)
        with st.container(width=WIDTH):
            if page == "lessons":
                _for_lessons(study)
            elif page == SHARED_PAGE:
                _present_button()
            else:
                _for_view(study, view_title)
            with st.container(horizontal=True):
                _button(msg("Your links"), go_to_share(""), key="teach.links", type="tertiary", icon=":material/link:")
                own, choose = view_actions.change_view(tab="own"), view_actions.change_view(tab=assignments.TAB)
                _button(msg("Your lectures"), own, "lessons", key="teach.own", type="tertiary", icon=":material/list:")
                _button(msg("Choose the questions"), choose, "practice", type="tertiary", icon=":material/checklist:")
