"""These panels pose a quiz's questions and mark the answers, on Practice and on a student's page."""

from typing import Any

import streamlit as st

from treeviz.data.table import Table
from treeviz.draw.marks import Marks
from treeviz.errors import TreevizError
from treeviz.messages import Text, msg, msg_as, shorten, tr
from treeviz.phrase.document import Paragraph, as_html
from treeviz.phrase.tables import table_grid
from treeviz.teach import prompts, solutions
from treeviz.teach.marking import Grade, mark
from treeviz.teach.questions import COUNTABLE_ROWS, Topic
from treeviz.teach.quizzes import Quiz
from treeviz.ui.server import session
from treeviz.ui.widgets import canvas, controls, display
from treeviz.ui.widgets.controls import controlled, pick, setter
from treeviz.workspace.actions import view_actions
from treeviz.workspace.actions.answering import MAX_ANSWER_LENGTH, Attempt, open_attempt, stored_answers
from treeviz.workspace.derived.framing import Space
from treeviz.workspace.derived.quizzing import quiz_of
from treeviz.workspace.derived.study import Study
from treeviz.workspace.state.values import Help

NARROW_TABLE = 6  # features
MAX_BUTTONS = 6  # A question with more choices shows them in a select box.


def _question_index(study: Study, quiz: Quiz) -> int:
    return study.step(len(quiz.questions) - 1)


def headline(study: Study, quiz: Quiz, title: Text) -> Text:
    if not quiz.questions:
        return msg("These questions cannot be asked of this table. Choose others, or try a generated table.")
    return msg(
        "Question {number} of {total} on {table}. You have {right} right.",
        number=_question_index(study, quiz) + 1,
        total=len(quiz.questions),
        table=shorten(title),
        right=sum(each.is_right for each in stored_answers(study.state, quiz) if each),
    )


def widths(study: Study, quiz: Quiz) -> list[int]:
    """Return the relative widths of the table's and the question's columns.

    A wide table whose rows are to be counted gets more width, so that its last column stays in view.
    """
    has_picture = quiz.questions and prompts.picture_of(quiz.questions[_question_index(study, quiz)])
    is_wide = len(quiz.table) <= COUNTABLE_ROWS and len(quiz.table.x) > NARROW_TABLE and not has_picture
    return [2, 1] if is_wide else [1, 1]


def _table_html(table: Table) -> str:
    return as_html([table_grid(table)])


def material(study: Study, source: Study) -> None:
    """Show the table, or the tree if the question is about a tree. The quiz was made from the `source`."""
    quiz, attempt = quiz_of(study), open_attempt(study)
    if attempt and attempt.waits_for is None and (picture := prompts.picture_of(attempt.question)):
        tree, keep = picture
        marks = Marks(keep[0] if attempt.question.pruning else None)
        canvas.show("practice-tree", tree, Space(500, 510), marks, keep=keep)
    elif len(quiz.table) <= COUNTABLE_ROWS:
        st.html(study.cache.render(_table_html, quiz.table))
    else:
        display.rows(source.loaded.rows_of(quiz.table), "table")
    if quiz.table is source.parts.training and quiz.table.size < source.loaded.table.size:
        sentence = msg("The questions are about the {count:,} training rows, of the table's {total:,}.")
        display.aside(sentence.given(count=quiz.table.size, total=source.loaded.table.size))


def _typed_field(attempt: Attempt, key: str) -> None:
    """Draw the box for a number. On Practice, leaving it gives the answer.

    A teacher counts the tries, and a phone's box is left to look at the table. So in a shared quiz that only keeps the
    text, and Check gives it. frame.js presses Check for Enter.
    """
    typed = controlled(key, attempt.answer.typed, attempt.keep_draft if attempt.share else attempt.give_answer)
    example = tr("such as 7 or ≤ 7") if attempt.question.ranges else tr("such as 0.42 or 3/7")

    def check() -> None:
        session.perform(attempt.give_answer(st.session_state.get(typed["key"], attempt.answer.typed)))

    with st.container(
        horizontal=True, vertical_alignment="bottom", wrap=False, key="checked" if attempt.share else None
    ):
        is_settled = attempt.is_settled
        st.text_input(tr("Your answer"), placeholder=example, max_chars=MAX_ANSWER_LENGTH, disabled=is_settled, **typed)
        st.button(tr("Check"), on_click=check, type="primary", disabled=is_settled)


def _field(attempt: Attempt, number: int) -> None:
    """Draw the input for the answer, which depends on the kind of question."""
    question, answer = attempt.question, attempt.answer
    key = f"{'settled' if attempt.is_settled else 'answer'}.{question.key}"  # A disabled widget drops its last input.
    options: dict[str, Any] = {"key": key, "disabled": attempt.is_settled}
    if question.topic is Topic.TREE:
        title = msg("See your tree") if attempt.is_settled else msg_as("an answer", "Grow the tree")
        go, page = view_actions.change_view(answering=number + 1), None if attempt.share else "tree"
        controls.button(title, go, page, type="primary", icon=":material/account_tree:")
    elif len(question.choices) > MAX_BUTTONS:
        names = {choice: prompts.choice_name(question, choice) for choice in question.choices}
        pick(msg("Your answer"), names, answer.given, attempt.give_answer, placeholder=tr("Choose one"), **options)
    elif question.choices:
        names = {choice: display.label(prompts.choice_name(question, choice), 60) for choice in question.choices}
        pick(msg("Your answer"), names, answer.given, attempt.give_answer, st.radio, **options)
    else:
        _typed_field(attempt, key)


def _verdict(attempt: Attempt) -> Grade | None:
    """Show the feedback on the answer, and return its mark, or None if there is no answer to mark."""
    question, answer = attempt.question, attempt.answer
    given = answer.given if question.choices else answer.typed.strip() or None
    if question.topic is Topic.TREE and answer.tries:
        display.show(Paragraph(answer.tries[-1].text, "right" if answer.is_right else "wrong"))
    if given is None:
        return None
    try:
        grade = mark(question, given)
    except TreevizError as error:
        display.problem(error)
        return None
    if attempt.share and not question.choices and answer.typed != answer.given:
        display.aside(msg("This was not handed in.") if attempt.is_settled else msg("Press Check to hand this in."))
        return None
    again = msg("Try again, or show the calculation.") if attempt.may_see_calculation else msg("Try again.")
    display.show(solutions.feedback(question, grade, "" if attempt.is_settled else again))
    return grade


def _help(attempt: Attempt, grade: Grade | None, shown: Help | None) -> None:
    """Offer the worked solution, either whole or up to the student's mistake."""

    def toggle(title: str, kind: Help) -> None:
        st.toggle(
            title, **controlled(f"help.{kind}", shown is kind, lambda is_on: setter("help")(kind if is_on else None))
        )

    so_far = solutions.up_to(attempt.question, grade.mistake) if grade and not grade.is_right else []
    with st.container(horizontal=True):
        if grade and so_far:
            toggle(tr("Show it up to that line") if grade.mistake else tr("Show how it starts"), Help.START)
        toggle(tr("Show the calculation"), Help.ALL)
    if shown:
        display.show(*(solutions.solution(attempt.question) if shown is Help.ALL else so_far))


def _navigation(study: Study, quiz: Quiz) -> None:
    answers = stored_answers(study.state, quiz)
    signs = ((" ✓" if each.is_right else " ✗") if each and each.tries else "" for each in answers)
    names = {place: f"{place + 1}{sign}" for place, sign in enumerate(signs)}
    options: dict[str, Any] = {"label_visibility": "collapsed", "wrap": True}
    controls.segments(msg("Question"), names, _question_index(study, quiz), setter("step"), "question", **options)


def _answering(study: Study, attempt: Attempt, number: int) -> None:
    display.show(Paragraph(prompts.prompt(attempt.question), "notice"), *prompts.givens(attempt.question))
    if study.view.present:
        answer, *lines = solutions.solution(attempt.question)
        display.line_by_line(Paragraph(msg("Go on to see the calculation."), "aside"), *lines, answer)
        return
    _field(attempt, number)
    with st.container():
        grade = _verdict(attempt)
        if attempt.may_see_calculation:
            _help(attempt, grade, study.view.help)


def question(study: Study) -> None:
    if not (attempt := open_attempt(study)):
        return
    quiz = attempt.quiz
    number, last = _question_index(study, quiz), len(quiz.questions) - 1
    with st.container(key="offstage-questions"):
        if last:
            _navigation(study, quiz)
    if attempt.waits_for is None:
        _answering(study, attempt, number)
    else:
        first = attempt.waits_for + 1
        display.show(
            Paragraph(
                msg(
                    "This question shows a tree, which would give question {number} away. Try that one first.",
                    number=first,
                ),
                "notice",
            )
        )
        controls.button(msg("Go to question {number}", number=first), setter("step")(attempt.waits_for), type="primary")
    if last and not study.view.present:
        with st.container(horizontal=True):
            controls.stepper("question", number, last, (msg_as("a question", "Back"), msg_as("a question", "Forward")))
