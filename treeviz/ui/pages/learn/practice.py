"""The Practice page asks questions about the sidebar's table or a generated one, and keeps a record of the answers."""

from functools import partial

import streamlit as st

from treeviz.export import printing, records, worksheets
from treeviz.messages import msg, tr
from treeviz.phrase import words
from treeviz.phrase.document import Heading
from treeviz.teach import solutions
from treeviz.ui.pages.entries import Page
from treeviz.ui.pages.learn import questions
from treeviz.ui.widgets import controls, display
from treeviz.ui.widgets.controls import bound, controlled
from treeviz.workspace.actions import answering, view_actions
from treeviz.workspace.actions.action import Action
from treeviz.workspace.derived.quizzing import quiz_of
from treeviz.workspace.derived.study import Study
from treeviz.workspace.lectures.printout import Printout
from treeviz.workspace.state.values import MAX_SEED
from treeviz.workspace.state.view import View

_SOURCES = {False: msg("The sidebar's table"), True: msg("A generated table")}


def _record(study: Study) -> str:
    return records.record(study.state.workspace.student, *answering.on_record(study))


def _header(study: Study) -> None:
    workspace = study.state.workspace
    with st.container(horizontal=True, vertical_alignment="center"):
        quiz = quiz_of(study)
        display.lead(questions.headline(study, quiz, quiz.title))
        record = st.popover(tr("Your record"), type="tertiary", icon=":material/assignment_turned_in:")
    with record, st.container(width=340):
        st.text_input(tr("Your name"), max_chars=100, **controlled("student", workspace.student, answering.sign))
        display.aside(msg("The record lists these questions and any others that you have tried, with each answer."))
        make = partial(_record, study)
        display.download(msg("Download the record"), make, "record.html", "text/html", disabled=not workspace.answers)


def _use_generated_table(is_generated: bool) -> Action:
    return view_actions.change_view(sheet=1 if is_generated else None)


def _source(view: View) -> None:
    controls.segments(msg("Questions on"), _SOURCES, bool(view.sheet), _use_generated_table, "source")
    if view.sheet:
        hint = tr("The address holds it: share the link.")
        st.number_input(tr("Number"), 1, MAX_SEED, width=150, help=hint, **bound("sheet", view.sheet))


def layout(study: Study, page: Page) -> None:
    with st.container():
        _header(study)
    table, asked = st.columns(questions.widths(study, quiz_of(study)), gap="medium")
    with table:
        with st.container(key="offstage-source", horizontal=True, vertical_alignment="bottom"):
            if not study.view.lesson:  # In a lecture, the slide chooses the table.
                _source(study.view)
        questions.material(study, study)
        if study.view.is_beyond_the_books and not study.view.sheet:
            display.aside(msg("Practice follows the books, so it leaves out costs, and takes CART in place of CHAID."))
    with asked:
        page.open_tab(study).show(study)


def print_questions(study: Study) -> Printout:
    quiz = quiz_of(study)
    parts, answers = worksheets.table_of(quiz), []
    for number, asked in enumerate(quiz.questions, 1):
        title = worksheets.question_title(number)
        blocks, space_to_answer = worksheets.posed(asked, quiz.questions)
        parts.append(printing.together(printing.blocks([Heading(title), *blocks]), space_to_answer))
        answers.append(words.titled(title, solutions.answer(asked)))
    return Printout(parts, answers=answers)
