"""Questions that mark themselves."""

from dataclasses import dataclass, field
from functools import partial

import pandas as pd
import streamlit as st

from treeviz.data.dataset import Loaded
from treeviz.engine.fitting import fit
from treeviz.engine.recipes import make_recipe
from treeviz.engine.training import Training
from treeviz.engine.tree import Tree
from treeviz.errors import TreevizError
from treeviz.explain.exercises import Mark, Question, mark, questions, read_answer
from treeviz.explain.practice_tables import practice_table
from treeviz.render import exercises as texts
from treeviz.render.document import Paragraph
from treeviz.render.handouts import answer_key, worksheet
from treeviz.render.tables import frame_grid
from treeviz.ui import canvas, state, widgets
from treeviz.ui.state import session
from treeviz.ui.study import Study
from treeviz.ui.view import MOST_SEED
from treeviz.ui.widgets import bound, held
from treeviz.wording import shorten

_SOURCES = ("The sidebar's table", "A generated table")


@dataclass(frozen=True, eq=False)
class Quiz:
    title: str
    frame: pd.DataFrame
    questions: list[Question]


@dataclass
class Sitting:
    """One visitor's progress through a quiz."""

    quiz: Quiz
    number: int = 0
    answers: dict[int, float] = field(default_factory=dict)

    @property
    def question(self) -> Question:
        return self.quiz.questions[self.number]

    def mark(self, number: int) -> Mark | None:
        return mark(self.quiz.questions[number], self.answers[number]) if number in self.answers else None

    def go_to(self, number: int) -> None:
        self.number = min(max(number, 0), len(self.quiz.questions) - 1)


def _generated(number: int) -> Quiz:
    loaded = practice_table(number)
    training = Training(loaded.table, make_recipe(loaded.schema, "id3"))
    return Quiz(f"Practice table {number}", loaded.frame, questions(training, fit(training), number))


def _on_table(title: str, loaded: Loaded, training: Training, tree: Tree, seed: int) -> Quiz:
    return Quiz(
        title, loaded.frame[loaded.schema.columns].iloc[training.table.positions], questions(training, tree, seed)
    )


def sitting(study: Study) -> Sitting:
    if study.view.quiz:
        quiz = study.memory.recall(_generated, study.view.quiz)
    else:
        quiz = study.memory.recall(
            _on_table, study.title, study.loaded, study.grown.training, study.tree, study.view.seed
        )
    scraps = session().scraps
    if "sitting" not in scraps or scraps["sitting"].quiz is not quiz:
        scraps["sitting"] = Sitting(quiz)
    return scraps["sitting"]


def headline(now: Sitting) -> str:
    count = len(now.quiz.questions)
    if not count:
        return "Every row has the same target, so there is nothing to ask. Try a generated table."
    right = sum(bool(found and found.is_right) for found in map(now.mark, range(count)))
    return f"Question {now.number + 1} of {count} on {shorten(now.quiz.title)}. You have {right} right."


def source(study: Study, now: Sitting) -> None:
    quiz = now.quiz
    with st.container(horizontal=True, vertical_alignment="bottom"):
        choice = held(
            "source", _SOURCES[bool(study.view.quiz)], lambda name: state.update(quiz=_SOURCES.index(name) or None)
        )
        st.segmented_control("Questions on", _SOURCES, required=True, **choice)
        if study.view.quiz:
            st.number_input(
                "Number",
                1,
                MOST_SEED,
                width=150,
                help="The address holds it: share the link.",
                **bound("quiz", study.view.quiz),
            )
    if quiz.questions and (way := now.question.journey):
        canvas.show("practice-tree", way.tree, keep=way.ends, width=500, height=450)
    elif len(quiz.frame) <= texts.COUNTABLE_ROWS:
        widgets.show(frame_grid(quiz.frame, texts.COUNTABLE_ROWS))
    else:
        widgets.rows(quiz.frame, "table")
    with st.container(horizontal=True):
        widgets.download(
            "Worksheet", partial(worksheet, quiz.title, quiz.frame, quiz.questions), "worksheet.html", "text/html"
        )
        widgets.download("Answer key", partial(answer_key, quiz.title, quiz.questions), "answer-key.html", "text/html")


def _ask(now: Sitting, key: str) -> None:
    asked = now.question
    with st.form(key, border=False):
        if asked.choices:
            names = {choice: texts.choice_name(asked, choice) for choice in asked.choices}
            given = widgets.pick("Your answer", names, index=None, key=f"{key}.choice")
        else:
            given = st.text_input("Your answer", placeholder="such as 0.42 or 3/7", key=f"{key}.typed")
        if st.form_submit_button("Check", type="primary") and given is not None:
            now.answers.pop(now.number, None)
            try:
                now.answers[now.number] = given if asked.choices else read_answer(given)
            except TreevizError as error:
                widgets.problem(error)


def question(now: Sitting) -> None:
    if not now.quiz.questions:
        return
    key = f"answer.{id(now)}.{now.number}"
    widgets.show(Paragraph(texts.prompt(now.question), "notice"), *texts.givens(now.question))
    _ask(now, key)
    if found := now.mark(now.number):
        widgets.show(texts.feedback(now.question, found))
    with st.container(horizontal=True, vertical_alignment="center"):
        widgets.stepper("question", now.number, len(now.quiz.questions) - 1, now.go_to)
        wants_working = st.toggle("Show the working", key=f"{key}.working")
    if wants_working:
        widgets.show(*texts.solution(now.question))
