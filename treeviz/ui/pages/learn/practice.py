"""The Practice page asks questions and marks the answers."""

from functools import partial
from typing import Any

import streamlit as st

from treeviz.draw.marks import Marks
from treeviz.errors import TreevizError
from treeviz.export import printing, worksheets
from treeviz.messages import Text, msg, msg_as, shorten, tr
from treeviz.phrase import words
from treeviz.phrase.document import Heading, Paragraph
from treeviz.phrase.tables import table_grid
from treeviz.teach import prompts, solutions
from treeviz.teach.marking import Grade, mark
from treeviz.teach.progress import Answer
from treeviz.teach.questions import COUNTABLE_ROWS, Topic
from treeviz.teach.quizzes import Quiz
from treeviz.ui.pages.entries import Page
from treeviz.ui.widgets import canvas, controls, display
from treeviz.ui.widgets.controls import bound, controlled, pick, setter
from treeviz.workspace.actions import view_actions
from treeviz.workspace.actions.action import Action
from treeviz.workspace.actions.answering import MAX_ANSWER_LENGTH, Attempt, quiz_of, sign
from treeviz.workspace.derived.framing import Space
from treeviz.workspace.derived.study import Study
from treeviz.workspace.lectures.printout import Printout
from treeviz.workspace.state.values import MAX_SEED, Help
from treeviz.workspace.state.view import View

NARROW_TABLE = 6  # features
MAX_BUTTONS = 6  # A question with more choices shows them in a select box.
_SOURCES = {False: msg("The sidebar's table"), True: msg("A generated table")}


def _question_index(study: Study, quiz: Quiz) -> int:
    return study.step(len(quiz.questions) - 1)


def _answers(study: Study, quiz: Quiz) -> list[Answer | None]:
    return [study.state.workspace.answers.get(question.key) for question in quiz.questions]


def _headline(study: Study, quiz: Quiz) -> Text:
    if not quiz.questions:
        return msg("These questions cannot be asked of this table. Choose others, or try a generated table.")
    return msg(
        "Question {number} of {total} on {table}. You have {right} right.",
        number=_question_index(study, quiz) + 1,
        total=len(quiz.questions),
        table=shorten(quiz.title),
        right=sum(each.is_right for each in _answers(study, quiz) if each),
    )


def _header(study: Study, quiz: Quiz) -> None:
    workspace = study.state.workspace
    with st.container(horizontal=True, vertical_alignment="center"):
        display.lead(_headline(study, quiz))
        record = st.popover(tr("Your record"), type="tertiary", icon=":material/assignment_turned_in:")
    with record, st.container(width=340):
        st.text_input(tr("Your name"), max_chars=100, **controlled("student", workspace.student, sign))
        display.aside(msg("The record lists every question that you have tried in this workspace, with each answer."))
        make = partial(worksheets.record, workspace.student, list(workspace.answers.values()))
        display.download(msg("Download the record"), make, "record.html", "text/html", disabled=not workspace.answers)


def _source(view: View) -> None:
    controls.segments(msg("Questions on"), _SOURCES, bool(view.sheet), _use_generated_table, "source")
    if view.sheet:
        hint = tr("The address holds it: share the link.")
        st.number_input(tr("Number"), 1, MAX_SEED, width=150, help=hint, **bound("sheet", view.sheet))


def _use_generated_table(is_generated: bool) -> Action:
    return view_actions.change_view(sheet=1 if is_generated else None)


def _widths(study: Study, quiz: Quiz) -> list[int]:
    """Return the relative widths of the table's and the question's columns.

    A wide table whose rows are to be counted gets more width, so that its last column stays in view.
    """
    has_picture = quiz.questions and prompts.picture_of(quiz.questions[_question_index(study, quiz)])
    is_wide = len(quiz.table) <= COUNTABLE_ROWS and len(quiz.table.x) > NARROW_TABLE and not has_picture
    return [2, 1] if is_wide else [1, 1]


def _material(study: Study, quiz: Quiz) -> None:
    """Show the table, or the tree if the question is about a tree."""
    with st.container(key="offstage-source", horizontal=True, vertical_alignment="bottom"):
        if not study.view.lesson:  # In a lecture, the slide chooses the table.
            _source(study.view)
    question = quiz.questions[_question_index(study, quiz)] if quiz.questions else None
    if question and (picture := prompts.picture_of(question)):
        tree, keep = picture
        canvas.show("practice-tree", tree, Space(500, 510), Marks(keep[0] if question.pruning else None), keep=keep)
    elif len(quiz.table) <= COUNTABLE_ROWS:
        display.show(table_grid(quiz.table))
    else:
        display.rows(study.loaded.rows_of(quiz.table), "table")
    if quiz.table is study.parts.training and quiz.table.size < study.loaded.table.size:
        sentence = msg("The questions are about the {count:,} training rows, of the table's {total:,}.")
        display.aside(sentence.given(count=quiz.table.size, total=study.loaded.table.size))


def _field(attempt: Attempt, number: int) -> None:
    """Draw the input for the answer, which depends on the kind of question."""
    question, answer, key = attempt.question, attempt.answer, f"answer.{attempt.question.key}"
    if question.topic is Topic.TREE:
        go = view_actions.change_view(answering=number + 1)
        controls.button(
            msg_as("an answer", "Grow the tree"), go, "tree", type="primary", icon=":material/account_tree:"
        )
    elif len(question.choices) > MAX_BUTTONS:
        names = {choice: prompts.choice_name(question, choice) for choice in question.choices}
        pick(msg("Your answer"), names, answer.given, attempt.give_answer, key=key, placeholder=tr("Choose one"))
    elif question.choices:
        names = {choice: display.label(prompts.choice_name(question, choice), 60) for choice in question.choices}
        pick(msg("Your answer"), names, answer.given, attempt.give_answer, st.radio, key=key)
    else:
        with st.container(horizontal=True, vertical_alignment="bottom", wrap=False):
            typed = controlled(key, answer.typed, attempt.give_answer)
            st.text_input(
                tr("Your answer"), placeholder=tr("such as 0.42 or 3/7"), max_chars=MAX_ANSWER_LENGTH, **typed
            )
            controls.pressed(msg("Check"), type="primary")  # Leaving the box already submits the answer.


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
    display.show(solutions.feedback(question, grade))
    return grade


def _help(attempt: Attempt, grade: Grade | None, shown: Help | None) -> None:
    """Offer the worked solution, either whole or up to the student's mistake."""

    def toggle(title: str, kind: Help) -> None:
        st.toggle(
            title, **controlled(f"help.{kind}", shown is kind, lambda is_on: attempt.show_help(kind if is_on else None))
        )

    so_far = solutions.up_to(attempt.question, grade.mistake) if grade and not grade.is_right else []
    with st.container(horizontal=True):
        if grade and so_far:
            toggle(tr("Show it up to that line") if grade.mistake else tr("Show how it starts"), Help.START)
        toggle(tr("Show the calculation"), Help.ALL)
    if shown:
        display.show(*(solutions.solution(attempt.question) if shown is Help.ALL else so_far))


def _navigation(study: Study, quiz: Quiz) -> None:
    signs = ((" ✓" if each.is_right else " ✗") if each and each.tries else "" for each in _answers(study, quiz))
    names = {place: f"{place + 1}{sign}" for place, sign in enumerate(signs)}
    options: dict[str, Any] = {"label_visibility": "collapsed", "wrap": True}
    controls.segments(msg("Question"), names, _question_index(study, quiz), setter("step"), "question", **options)


def question(study: Study) -> None:
    quiz = quiz_of(study)
    if not quiz.questions:
        return
    number = _question_index(study, quiz)
    attempt = Attempt.of(study.state, quiz, quiz.questions[number])
    asked = attempt.question
    with st.container(key="offstage-questions"):
        if len(quiz.questions) > 1:
            _navigation(study, quiz)
    display.show(Paragraph(prompts.prompt(asked), "notice"), *prompts.givens(asked))
    if study.view.present:
        answer, *lines = solutions.solution(asked)
        display.line_by_line(Paragraph(msg("Go on to see the calculation."), "aside"), *lines, answer)
        return
    _field(attempt, number)
    with st.container():
        _help(attempt, _verdict(attempt), study.view.help)
    if len(quiz.questions) > 1:
        with st.container(horizontal=True):
            titles = msg_as("a question", "Back"), msg_as("a question", "Forward")
            controls.stepper("question", number, len(quiz.questions) - 1, titles)


def layout(study: Study, page: Page) -> None:
    with st.container():
        quiz = quiz_of(study)
        _header(study, quiz)
    table, asked = st.columns(_widths(study, quiz), gap="medium")
    with table:
        _material(study, quiz)
    with asked:
        page.open_tab(study).show(study)


def print_questions(study: Study) -> Printout:
    quiz = quiz_of(study)
    parts, answers = [printing.blocks(worksheets.rows_of(quiz.table))], []
    for number, asked in enumerate(quiz.questions, 1):
        title = worksheets.question_title(number)
        blocks, space_to_answer = worksheets.posed(asked, quiz.questions)
        parts.append(printing.together(printing.blocks([Heading(title), *blocks]), space_to_answer))
        answers.append(words.titled(title, solutions.answer(asked)))
    return Printout(parts, answers)
