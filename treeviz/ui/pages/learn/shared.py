"""This is the teacher's page of a share. It shows the code to the classroom, and the marks to the teacher."""

from collections.abc import Callable
from functools import partial

import streamlit as st

from treeviz.draw import gradebook
from treeviz.errors import TreevizError
from treeviz.files.writing import as_csv
from treeviz.messages import Text, joined, msg, plural, sentences, shorten, tr
from treeviz.phrase import words
from treeviz.phrase.document import Heading, Paragraph
from treeviz.teach import records
from treeviz.teach.progress import Student
from treeviz.ui.pages.entries import Page, under_headline
from treeviz.ui.server import session
from treeviz.ui.server.patches import remounting
from treeviz.ui.widgets import canvas, components, controls, display, invitation, live
from treeviz.workspace.actions.action import Action
from treeviz.workspace.actions.answering import with_blanks
from treeviz.workspace.derived.framing import Space
from treeviz.workspace.derived.quizzing import shared_quiz
from treeviz.workspace.derived.study import Study
from treeviz.workspace.sharing import contents
from treeviz.workspace.sharing.contents import Subject
from treeviz.workspace.state.shares import Reveal, Share, ShareKind, spell_code
from treeviz.workspace.state.values import SHARED_PAGE
from treeviz.workspace.teacher import DELETED, NOT_YOURS, go_to_share

SECONDS_BETWEEN_LOOKS = 2
WHEN = msg("Students may see a calculation")
REVEALS = {
    Reveal.AT_ONCE: msg("At any time"),
    Reveal.AFTER_A_TRY: msg("After a first try"),
    Reveal.AFTER_CLOSING: msg("Once I close the link"),
}


def _share(study: Study) -> Share | None:
    """Return the share that the view names if it is the teacher's, or without a name their latest."""
    teacher = session.own().teacher
    return teacher.share(study.view.code) if study.view.code else next(iter(teacher.shares), None)


def _open_share(study: Study) -> Share:
    if not (share := _share(study)):  # Another tab has just deleted it.
        raise TreevizError(NOT_YOURS)
    return share


def is_quiz(study: Study) -> bool:
    share = _share(study)
    return share is not None and share.kind is ShareKind.QUIZ


def _watch(share: Share) -> None:
    live.watch(session.own().visitor.shares, share, SECONDS_BETWEEN_LOOKS, lambda each: each.changes)


def _confirmed(title: Text, question: Text, answer: Text, action: Action) -> None:
    """Draw a button that asks before it does what Undo cannot take back."""

    def confirm() -> None:
        remounting.reset(str(title))
        session.perform(action)

    key = remounting.key_of(str(title))
    with st.popover(str(title), icon=":material/delete:", type="tertiary", key=key), st.container(width=300):
        display.show(Paragraph(question))
        st.button(str(answer), on_click=confirm, type="primary")


def _controls(study: Study) -> None:
    """Draw the choice among the teacher's shares, and what they can do with the open one."""
    teacher, share = session.own().teacher, _open_share(study)
    names = {
        each.code: joined([shorten(each.title), spell_code(each.code), each.made_on], " · ") for each in teacher.shares
    }
    with st.container(horizontal=True, vertical_alignment="center", key="offstage-share"):
        if len(names) > 1:
            go: Callable[[str], Action] = partial(go_to_share, tab=study.view.tab)
            controls.pick(msg("Your links"), names, share.code, go, label_visibility="collapsed", width=380)
        if share.is_open:
            hint = tr("Nobody new can open it, and it takes no more answers. You can open it again.")
            controls.button(
                msg("Close the link"), teacher.set_open(share.code, False), icon=":material/lock:", help=hint
            )
        else:
            controls.button(msg("Open it again"), teacher.set_open(share.code, True), icon=":material/lock_open:")
        private = st.popover(
            tr("Private link"), icon=":material/key:", type="tertiary", key="private", on_change="rerun"
        )
        question = msg(
            "Delete this link with all its answers? Undo cannot bring it back. Students keep their own copies."
        )
        _confirmed(msg("Delete the link"), question, msg("Yes, delete it"), teacher.delete(share.code))
    if private.open:
        with private, st.container(width=360):
            display.show(
                Paragraph(msg("This opens the page that you see, in any browser. Keep it from your students."))
            )
            invitation.copy_button(invitation.link(SHARED_PAGE, code=share.code, key=share.key), "private")


def layout(study: Study, page: Page) -> None:
    if share := _share(study):
        under_headline(study, page, _controls)
        if share.kind is ShareKind.QUIZ and share.is_open:
            session.own().teacher.prepare(share.code, study.state.labels)
    elif study.view.code:
        display.lead(msg("The link is deleted, with its answers.") if study.view.tab == DELETED else NOT_YOURS)
        controls.button(msg("Your links"), go_to_share(""), icon=":material/link:")
    else:
        display.lead(msg("You have shared nothing yet."))
        display.show(Paragraph(msg("Go to a view, a lecture or Practice, and press Share under Teach.")))


def _lifetime(share: Share) -> Text:
    if session.own().visitor.shares.database.path is None:
        return msg("This server stores nothing, so the link and its answers last only until it stops.")
    return msg("It is kept until {date}. Each use extends that.", date=share.kept_until) if share.kept_until else ""


def _about(study: Study, share: Share) -> list[Text]:
    if share.kind is ShareKind.VOTE:
        return [msg("It carries the question that you ask the room, and none of your rows.")]
    content = session.own().teacher.content(share.code)
    sheets = msg("There are {count} sheets, given out in the order of joining.", count=len(content.sheets))
    return [*contents.carried(Subject(share.kind, content.lecture), study.private), sheets if content.sheets else ""]


def link(study: Study) -> Text:
    teacher, share = session.own().teacher, _open_share(study)
    title = shorten(share.title, 80)
    if not share.is_open:
        display.show(Paragraph(msg("Its code, {code}, lets nobody new in.", code=spell_code(share.code))))
    else:
        with st.container():
            invitation.advice()
        components.mount("invitation", "invitation", invitation.data(share.code))
    with st.container(horizontal=True, gap="large", key="offstage-about"):
        with st.container():
            invitation.copy_button(invitation.link(code=share.code), "class")
            display.aside(sentences(*_about(study, share), _lifetime(share)))
        if share.kind is ShareKind.QUIZ:
            choose = partial(teacher.set_calculation, share.code)
            with st.container():
                controls.pick(WHEN, REVEALS, share.calculation, choose, st.radio, horizontal=True)
    if not share.is_open:
        return msg("{title} is closed.", title=title)
    if share.kind is not ShareKind.QUIZ:
        return msg("{title} is open to anyone with this code.", title=title)
    _watch(share)
    count = teacher.count_of_students(share.code)
    return plural("{title}: {count} student has joined.", "{title}: {count} students have joined.", count, title=title)


def marks(study: Study) -> Text:
    teacher, share = session.own().teacher, _open_share(study)
    book = teacher.gradebook(share.code)

    def as_it_stands() -> bytes:
        return as_csv(teacher.gradebook(share.code).frame())

    students, questions = st.columns(2, gap="medium")
    with students:
        with st.container(horizontal=True, vertical_alignment="center"):
            name = f"marks-{spell_code(share.code)}.csv"
            display.download(
                msg("Download the marks"), as_it_stands, name, "text/csv", type="primary", disabled=not book.students
            )
        with st.container(key="gradebook"):
            st.html(gradebook.as_html(book))
        display.aside(gradebook.KEY)
    with questions, st.container(key="mistakes"):
        display.show(book.summary())
    _watch(share)
    return words.titled(shorten(share.title, 80), book.headline)


def _student_details(study: Study, share: Share, student: Student) -> None:
    teacher = session.own().teacher
    content = teacher.content(share.code)
    quiz = shared_quiz(content, content.sheet_of(student), study.state.labels)
    answers = with_blanks(quiz, [student.answers.get(place) for place in range(len(quiz.questions))])
    display.show(Heading(quiz.title), records.grid(answers))
    for tree, caption in filter(None, map(records.own_tree, quiz.questions, answers)):
        display.show(Heading(caption))
        canvas.show("students-tree", tree, Space(640, 400), cache=study.private)
    display.aside(msg("If this student has lost their answers, send them this link, and send it to nobody else:"))
    invitation.copy_button(invitation.link(code=share.code, key=student.key), "student")
    question = msg("Remove this student with all their answers? Undo cannot bring them back.")
    _confirmed(
        msg("Remove this student"), question, msg("Yes, remove them"), teacher.remove_student(share.code, student)
    )


def one_student(study: Study) -> Text:
    share = _open_share(study)
    book = session.own().teacher.gradebook(share.code)
    if not book.students:
        return book.headline
    names = {book.students[place].number: book.names[place] for place in book.order}
    number = controls.local_choice(msg("Student"), names, f"student.{share.code}", width=320)
    student = next(each for each in book.students if each.number == number)
    _student_details(study, share, student)
    return words.titled(names[number], records.score(book.answers_of(student)))
