"""This is the page that a code leads to. A student gives their name and answers here, or votes."""

from collections.abc import Callable
from functools import partial
from typing import Any

import streamlit as st

from treeviz.export import records
from treeviz.messages import Text, msg, named, one_of, plural, sentences, shorten, tr
from treeviz.phrase.document import Heading, Paragraph
from treeviz.teach.progress import Student
from treeviz.ui.pages.learn import questions
from treeviz.ui.server import session
from treeviz.ui.server.patches import remounting
from treeviz.ui.widgets import controls, display, invitation, live
from treeviz.ui.widgets.controls import controlled
from treeviz.workspace.actions import answering, view_actions
from treeviz.workspace.actions.action import Action
from treeviz.workspace.derived.quizzing import quiz_of, shared_study
from treeviz.workspace.derived.study import Study
from treeviz.workspace.guest import go_to_code
from treeviz.workspace.sharing import copies
from treeviz.workspace.state.shares import MAX_NAME_LENGTH, Poll, Reveal, Seat, ShareKind

SECONDS_BETWEEN_LOOKS = 3
MAX_BUTTONS = 12  # A poll with more features shows them in a select box.
_MENU = "student-menu"
_WHEN_SHOWN = {
    Reveal.AT_ONCE: msg("You can see a calculation at any time, and your teacher sees if you did so before answering."),
    Reveal.AFTER_A_TRY: msg("You can see a question's calculation once you have tried it."),
    Reveal.AFTER_CLOSING: msg("You can see the calculations once your teacher has closed the quiz."),
}


def is_student(study: Study) -> bool:
    return study.state.seated_student is not None


def is_growing_tree(study: Study) -> bool:
    return is_student(study) and answering.tree_attempt(study) is not None


def is_vote(study: Study) -> bool:
    return bool(study.state.seat and study.state.seat.share.kind is ShareKind.VOTE)


def code_button() -> None:
    """Draw the button that leads from the app to this page."""
    controls.button(msg("Join with a code"), go_to_code(), type="tertiary", icon=":material/login:")


def _form(name: str, title: Text, button: Text, action: Callable[[str], Action], **options: Any) -> None:
    """Draw a box whose text is sent only by Enter or the button, and stays if it is refused."""

    def submit() -> None:
        session.perform(action(st.session_state.get(name, "")))

    with st.form(f"{name}.form", border=False):
        st.text_input(str(title), key=name, **options)
        st.form_submit_button(str(button), type="primary", on_click=submit, width="stretch")


def _ask_for_code() -> None:
    display.lead(msg("Type the code from your teacher."))
    _form("join.code", msg("Code"), msg("Open"), go_to_code, autocomplete="off")
    if joined := session.own().links()[1]:
        display.show(Heading(msg("Your answers so far")))
        for share in joined:
            controls.button(
                display.label(share.title, 60),
                go_to_code(share.code),
                key=f"joined.{share.code}",
                type="tertiary",
                icon=":material/quiz:",
            )
    controls.button(msg("Go to treeviz"), view_actions.RESTART, "tree", type="tertiary", icon=":material/arrow_back:")


def _ask_for_name(seat: Seat) -> None:
    count, title = len(seat.content.questions), shorten(seat.share.title, 80)
    display.lead(plural("{title} has {count} question.", "{title} has {count} questions.", count, title=title))
    _form("join.name", msg("Your name"), msg("Start"), session.own().guest.join, max_chars=MAX_NAME_LENGTH)
    private = msg("Your teacher sees your name and every try. Other students see neither.")
    display.aside(sentences(private, _WHEN_SHOWN[seat.share.calculation]))
    display.aside(msg("Did you begin in another browser? Go on there, or ask your teacher for your own link."))


def enter(study: Study) -> None:
    """Ask for the code, and then for the student's name."""
    with st.container(key="narrow"):
        if study.state.seat:
            _ask_for_name(study.state.seat)
        else:
            _ask_for_code()


def _record(study: Study, name: str) -> str:
    quiz = quiz_of(study)
    return records.record(name, {quiz: answering.with_blanks(quiz, answering.stored_answers(study.state, quiz))})


def _stand_up() -> None:
    remounting.reset(_MENU)
    session.perform(session.own().guest.stand_up())


def _own_menu(study: Study, seat: Seat, student: Student) -> None:
    name = controlled("student", student.name, session.own().guest.join)
    st.text_input(tr("Your name"), max_chars=MAX_NAME_LENGTH, disabled=not seat.share.is_open, **name)
    display.aside(msg("This browser finds your answers again. In another, open this link, and give it to nobody:"))
    invitation.copy_button(invitation.link(code=seat.share.code, key=student.key), "own")
    display.download(msg("Download the record"), partial(_record, study, student.name), "record.html", "text/html")
    hint = tr("Your answers stay with your teacher, and only the link above brings them back.")
    st.button(
        tr("Let another student use this browser"),
        on_click=_stand_up,
        help=hint,
        type="tertiary",
        icon=":material/logout:",
    )


def _explore_button(seat: Seat) -> None:
    may_explore = copies.may_explore(seat)
    title = msg("Explore the whole table") if seat.content.sheets else msg("Explore this table")
    controls.button(title, copies.EXPLORE, icon=":material/account_tree:", disabled=not may_explore)
    if not may_explore:
        display.aside(msg("Its tree shows the answers, so you get your own copy once you may see every calculation."))
    elif seat.share.is_open:
        display.aside(msg("Its tree shows the answers. Your teacher sees which of yours come after that."))


def answer(study: Study) -> None:
    """Pose the questions. They come before the table, which a phone shows below them."""
    seat = study.state.seat
    assert seat and seat.student
    with st.container(horizontal=True, vertical_alignment="center", key="headline"):
        quiz, source = quiz_of(study), shared_study(seat.content, study.state.labels)
        display.lead(questions.headline(study, quiz, seat.share.title))
        key, name = remounting.key_of(_MENU), display.label(seat.student.name, 24)
        menu = st.popover(name, type="tertiary", icon=":material/person:", key=key, on_change="rerun")
    if menu.open:
        with menu, st.container(width=340):
            _own_menu(study, seat, seat.student)
    with st.container(key="closed"):
        if not seat.share.is_open:
            display.notice(
                msg("Your teacher has closed this quiz. You can still see your answers and the calculations.")
            )
    asked, table = st.columns(questions.widths(study, quiz)[::-1], gap="medium")
    with asked:
        questions.question(study)
    with table:
        questions.material(study, source)
        if not source.view.sheet:
            _explore_button(seat)


def _ballot(poll: Poll, vote: int | None) -> None:
    cast = partial(session.own().guest.vote, poll)
    if len(poll.features) > MAX_BUTTONS:
        controls.pick(
            msg("Your vote"), dict(enumerate(poll.features)), vote, cast, key=poll.name, placeholder=tr("Choose one")
        )
        return
    for choice, feature in enumerate(poll.features):
        look: dict[str, Any] = {"type": "primary", "icon": ":material/check:"} if choice == vote else {}
        controls.button(
            display.label(feature, 80), cast(choice), key=f"vote.{poll.name}.{choice}", width="stretch", **look
        )


def _outcome(poll: Poll, vote: int | None) -> None:
    winners = one_of(named(shorten(poll.features[choice])) for choice in poll.winners)
    display.lead(msg("The best split is on {feature}.", feature=winners))
    if vote in poll.winners:
        display.show(Paragraph(msg("Your vote was right."), "right"))
    elif vote is not None:
        display.show(Paragraph(msg("You voted for {feature}.", feature=named(shorten(poll.features[vote]))), "wrong"))
    display.aside(msg("Keep this page open for the next question."))


def vote(study: Study) -> None:
    seat = study.state.seat
    assert seat
    poll = seat.share.poll
    with st.container(key="narrow"):
        if poll is None:
            display.lead(msg("The question will appear here when your teacher asks it."))
        elif poll.winners:
            _outcome(poll, seat.vote)
        else:
            display.lead(msg("Which feature will win?"))
            display.show(Paragraph(poll.place))
            _ballot(poll, seat.vote)
            counted = msg("Your vote is counted, without a name. You can change it until the split is revealed.")
            display.aside(msg("Votes carry no names.") if seat.vote is None else counted)
    live.watch(session.own().visitor.shares, seat.share, SECONDS_BETWEEN_LOOKS, lambda each: (each.poll, each.is_open))
