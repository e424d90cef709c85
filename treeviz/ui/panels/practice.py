"""Questions that mark themselves."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import partial

import pandas as pd
import streamlit as st

from treeviz.data.dataset import Dataset
from treeviz.engine.fitting import fit
from treeviz.engine.settings import make_recipe
from treeviz.engine.training import Training
from treeviz.engine.tree import Tree
from treeviz.errors import TreevizError
from treeviz.export.handouts import answer_key, worksheet
from treeviz.messages import Text, msg, msg_as, shorten, tr
from treeviz.phrase.document import Paragraph
from treeviz.phrase.tables import frame_grid
from treeviz.teach import prompts as texts
from treeviz.teach.exercises import Mark, Question, mark, questions, read_answer
from treeviz.teach.practice_tables import practice_table
from treeviz.ui import actions, canvas, controls, session, widgets
from treeviz.ui.controls import bound
from treeviz.ui.framing import Room
from treeviz.ui.study import Study
from treeviz.ui.view import MOST_SEED

_SOURCES = {"sidebar": msg("The sidebar's table"), "generated": msg("A generated table")}


@dataclass(frozen=True, eq=False)
class Quiz:
    key: str  # the same for the same questions, so that answers find their way back to them
    title: Text
    frame: pd.DataFrame
    questions: list[Question]


@dataclass(frozen=True)
class Attempt:
    """One visitor's progress through a quiz."""

    quiz: Quiz
    number: int
    answers: Mapping[tuple[str, int], float]

    @property
    def question(self) -> Question:
        return self.quiz.questions[self.number]

    def mark(self, number: int) -> Mark | None:
        given = self.answers.get((self.quiz.key, number))
        return None if given is None else mark(self.quiz.questions[number], given)


def _generated(number: int, labels: str) -> Quiz:
    loaded = practice_table(number, labels)
    training = Training(loaded.table, make_recipe(loaded.schema, "id3"))
    return Quiz(
        str(number),
        msg("Practice table {number}", number=number),
        loaded.frame,
        questions(training, fit(training), number),
    )


def _on_table(title: Text, loaded: Dataset, training: Training, tree: Tree, seed: int) -> Quiz:
    key = f"{training.table.fingerprint} {tree.fingerprint} {hash((training.recipe.class_weight, seed))}"
    frame = loaded.rows_of(training.table)[[*loaded.schema.columns, *filter(None, [loaded.schema.count])]]
    return Quiz(key, title, frame, questions(training, tree, seed))


def current_attempt(study: Study) -> Attempt:
    if study.view.quiz:
        quiz = study.memory.recall(_generated, study.view.quiz, study.state.labels)
    else:
        quiz = study.memory.recall(
            _on_table, study.title, study.loaded, study.grown.training, study.tree, study.view.seed
        )
    return Attempt(quiz, study.step(max(0, len(quiz.questions) - 1)), study.state.workspace.answers)


def headline(attempt: Attempt) -> Text:
    count = len(attempt.quiz.questions)
    if not count:
        return msg("Every row has the same target, so there is nothing to ask. Try a generated table.")
    right = sum(bool(found and found.is_right) for found in map(attempt.mark, range(count)))
    return msg(
        "Question {number} of {total} on {table}. You have {right} right.",
        number=attempt.number + 1,
        total=count,
        table=shorten(attempt.quiz.title),
        right=right,
    )


def source(study: Study, attempt: Attempt) -> None:
    quiz = attempt.quiz
    with st.container(horizontal=True, vertical_alignment="bottom"):
        controls.segments(
            msg("Questions on"),
            _SOURCES,
            "generated" if study.view.quiz else "sidebar",
            lambda name: actions.change_view(quiz=1 if name == "generated" else None),
            key="source",
        )
        if study.view.quiz:
            st.number_input(
                tr("Number"),
                1,
                MOST_SEED,
                width=150,
                help=tr("The address holds it: share the link."),
                **bound("quiz", study.view.quiz),
            )
    if quiz.questions and (path := attempt.question.decision_path):
        canvas.show("practice-tree", path.tree, Room(500, 450), keep=path.ends)
    elif len(quiz.frame) <= texts.COUNTABLE_ROWS:
        widgets.show(frame_grid(quiz.frame, texts.COUNTABLE_ROWS))
    else:
        widgets.rows(quiz.frame, "table")
    with st.container(horizontal=True):
        widgets.download(
            msg("Worksheet"), partial(worksheet, quiz.title, quiz.frame, quiz.questions), "worksheet.html", "text/html"
        )
        widgets.download(
            msg("Answer key"), partial(answer_key, quiz.title, quiz.questions), "answer-key.html", "text/html"
        )


def _ask(attempt: Attempt, key: str) -> None:
    asked = attempt.question
    with st.form(key, border=False):
        if asked.choices:
            names = {choice: texts.choice_name(asked, choice) for choice in asked.choices}
            given = controls.ask(msg("Your answer"), names, is_open=True, key=f"{key}.choice")
        else:
            given = st.text_input(tr("Your answer"), placeholder=tr("such as 0.42 or 3/7"), key=f"{key}.typed")
        if controls.pressed(msg("Check"), st.form_submit_button, type="primary") and given is not None:
            try:
                session.perform(
                    actions.answer(attempt.quiz.key, attempt.number, given if asked.choices else read_answer(given))
                )
                st.rerun()
            except TreevizError as error:
                widgets.problem(error)


def question(attempt: Attempt) -> None:
    if not attempt.quiz.questions:
        return
    key = f"answer.{hash(attempt.quiz.key)}.{attempt.number}"
    widgets.show(Paragraph(texts.prompt(attempt.question), "notice"), *texts.givens(attempt.question))
    _ask(attempt, key)
    if found := attempt.mark(attempt.number):
        widgets.show(texts.feedback(attempt.question, found))
    with st.container(horizontal=True, vertical_alignment="center"):
        titles = msg_as("a question", "Back"), msg_as("a question", "Forward")
        controls.stepper("question", attempt.number, len(attempt.quiz.questions) - 1, titles=titles)
        wants_calculation = st.toggle(tr("Show the calculation"), key=f"{key}.working")
    if wants_calculation:
        widgets.show(*texts.solution(attempt.question))
