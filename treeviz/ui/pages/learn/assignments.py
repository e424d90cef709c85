"""Here a teacher chooses the practice questions, and downloads the sheets to hand out."""

from collections.abc import Mapping
from functools import partial

import streamlit as st

from treeviz.engine.tree import Tree
from treeviz.export import worksheets
from treeviz.messages import Text, joined, msg, tr
from treeviz.phrase import words
from treeviz.phrase.document import Paragraph
from treeviz.teach import prompts
from treeviz.teach.asking import EVERY_KIND, Kind, Material, kinds_for, pinned, questions, splits_on
from treeviz.teach.class_sets import DEFAULT_STUDENTS, MAX_STUDENTS
from treeviz.teach.progress import Seen
from treeviz.teach.questions import Ask, Topic
from treeviz.teach.quizzes import Quiz
from treeviz.teach.round_questions import DEFAULT_ROUND, MAX_ROUNDS
from treeviz.ui.server.patches import remounting
from treeviz.ui.widgets import controls, display
from treeviz.workspace.actions import answering, view_actions
from treeviz.workspace.actions.action import Action
from treeviz.workspace.derived import quizzing
from treeviz.workspace.derived.study import Study
from treeviz.workspace.state.values import MAX_ASKS
from treeviz.workspace.state.view import View

TAB = "questions"
MAX_NODES = 60  # The list of nodes to ask about stops at this many.
_UNSPECIFIED = -1  # This option of a select box leaves the choice open. Streamlit uses None for no selection.


def is_choosing(view: View) -> bool:
    return (view.page, view.tab) == ("practice", TAB)


def _set_questions(asks: tuple[Ask, ...], step: int = 0) -> Action:
    return view_actions.change_view(ask=asks, step=step or None)


def _optional_choice(title: Text, names: Mapping[int, Text], key: str, unspecified: Text = msg("Any")) -> int | None:
    """Draw a select box whose first option leaves the choice open, and return the choice or None."""
    chosen = controls.local_choice(title, {_UNSPECIFIED: unspecified, **names}, f"ask.{key}")
    return None if chosen == _UNSPECIFIED else chosen


def _node(tree: Tree, is_inner: bool) -> int | None:
    nodes = tree.splits if is_inner else [k for k, node in enumerate(tree.nodes) if node.rows and tree.impurity(k)]
    return _optional_choice(msg("Node"), {k: words.place_title(tree, k, 60) for k in nodes[:MAX_NODES]}, "node")


def _specified_question(material: Material, topic: Topic, kind: Kind) -> Ask:
    """Draw the inputs for a question's row, round, node, feature or split, and return what they specify."""
    row = st.number_input(tr("Row"), 1, value=None, placeholder=tr("Any")) if "row" in kind.fields else None
    if "round" in kind.fields:
        number = _optional_choice(msg("Round"), {k: str(k) for k in range(1, MAX_ROUNDS + 1)}, "round")
        if number is None and row:
            number = DEFAULT_ROUND
        return Ask(topic, number, row)
    if "row" in kind.fields:
        return Ask(topic, 0, row) if row else Ask(topic)
    if "pruned node" in kind.fields:
        return Ask(topic, _node(material.unpruned, is_inner=True))
    node = _node(material.tree, is_inner=False) if "node" in kind.fields else None
    schema = material.tree.schema
    names = {k: each.name for k, each in enumerate(schema.features) if kind.criterion or not each.is_categorical}
    if "feature" not in kind.fields or (feature := _optional_choice(msg("Feature"), names, "feature")) is None:
        return Ask(topic, node)
    splits = splits_on(material.report_by(kind.criterion, node or 0), feature) if kind.criterion else []
    offered = {position: words.branches(schema, split) for position, split in enumerate(splits)}
    position = _optional_choice(msg("Split"), offered, "split", msg("The best one")) if len(splits) > 1 else None
    return Ask(topic, node or 0, feature, position)


def _add_controls(study: Study, quiz: Quiz, asks: tuple[Ask, ...]) -> None:
    kinds, is_generated = kinds_for(quiz.table.schema.task), study.view.shows_generated_table
    with st.container(horizontal=True, vertical_alignment="bottom"):
        topic = controls.local_choice(
            msg("Add a question"), {topic: kind.title for topic, kind in kinds.items()}, "ask.topic"
        )
        ask = Ask(topic) if is_generated else _specified_question(quiz.material, topic, kinds[topic])
        can_ask = len(asks) in study.cache.get(questions, quiz.material, (*asks, ask), study.view.seed)
        is_barred = not can_ask or len(asks) >= MAX_ASKS
        controls.button(msg("Add"), _set_questions((*asks, ask), len(asks)), icon=":material/add:", disabled=is_barred)
        alone = study.cache.get(questions, quiz.material, (ask,), study.view.seed)
        controls.button(msg("Ask only this"), _set_questions((ask,)), disabled=not alone)
    if not can_ask:
        impossible = msg("This cannot be asked there. Try another node or feature.")
        display.aside(msg("It is in the list already.") if alone else impossible)


def chooser(study: Study) -> None:
    """Let the teacher choose the questions."""
    quiz = quizzing.quiz_of(study)
    is_generated = study.view.shows_generated_table
    asks = tuple(quiz.asks[k] if is_generated else pinned(quiz.asks[k], each) for k, each in quiz.by_ask.items())
    with st.container(horizontal=True):
        controls.button(msg("Done"), view_actions.change_view(tab=""), type="primary")
        controls.button(msg("One of every kind"), _set_questions(EVERY_KIND))
        controls.button(msg("The usual questions"), _set_questions(()), disabled=not study.view.ask)
    _add_controls(study, quiz, asks)
    for position, question in enumerate(quiz.questions):
        with st.container(horizontal=True, vertical_alignment="center", wrap=False):
            display.show(Paragraph(joined([position + 1, prompts.prompt(question)], ". ")))
            rest = _set_questions(asks[:position] + asks[position + 1 :])
            controls.button(msg("Remove"), rest, key=f"unask.{position}", type="tertiary", disabled=len(asks) == 1)
    display.aside(
        msg("Questions follow the sidebar's criterion, size and pruning. After Done, share them under Teach.")
    )


def _seeing_key(study: Study) -> Action:
    return answering.see_all_answers(answering.attempts(study), Seen.KEY)


def about_sheets(view: View) -> Text:
    if view.shows_generated_table:
        return msg("Each student gets another generated table, with the same kinds of question.")
    return msg("Each student gets up to a dozen other rows and four features, with the same kinds of question.")


def _class_set(study: Study) -> None:
    count = st.number_input(tr("Students"), 2, MAX_STUDENTS, DEFAULT_STUDENTS, key="students", persist_state="session")
    display.aside(about_sheets(study.view))
    make = partial(worksheets.class_set, list(quizzing.class_set(study, count).values()))
    seeing = _seeing_key(study) if study.view.shows_generated_table else None  # Only then is this sheet among them.
    display.download(msg("Worksheets and key"), make, "class-set.zip", "application/zip", seeing)


def handouts(study: Study) -> None:
    """Offer the worksheet, the answer key and the class set for download."""
    quiz, number = quizzing.quiz_of(study), study.view.sheet
    ending, is_empty = f"-{number}.html" if number else ".html", not quiz.questions
    with st.container(horizontal=True, gap="xsmall"):
        sheet, key = partial(worksheets.worksheet, quiz), partial(worksheets.answer_key, quiz)
        display.download(msg("Worksheet"), sheet, f"worksheet{ending}", "text/html", disabled=is_empty)
        display.download(
            msg("Answer key"), key, f"answer-key{ending}", "text/html", _seeing_key(study), disabled=is_empty
        )
    if worksheets.lacks_rows_for_tree(quiz):
        display.aside(worksheets.TREE_ON_SCREEN)
    if not is_empty and (sets := remounting.expander(tr("Class set"), "class-set")).open:
        with sets:
            _class_set(study)
