"""This module writes worksheets, their answer keys, and the record of a student's answers."""

import io
from collections.abc import Sequence
from datetime import date
from zipfile import ZIP_DEFLATED, ZipFile

from treeviz.data.table import Table
from treeviz.engine.tree import Tree
from treeviz.export import printing
from treeviz.export.printing import NEW_PAGE, heading, page, section
from treeviz.messages import Text, joined, msg, sentences
from treeviz.numerics import leaders
from treeviz.phrase.document import Block, Grid, Paragraph
from treeviz.phrase.tables import MAX_COLUMNS, table_grid
from treeviz.teach import prompts, solutions
from treeviz.teach.progress import Answer
from treeviz.teach.questions import COUNTABLE_ROWS, Question, Topic
from treeviz.teach.quizzes import Quiz

FIRST_ROWS = 8  # shown of a table that is too long to count by hand
DEFAULT_ANSWER_HEIGHT = 52  # of the space to write in, in millimetres
_ANSWER_HEIGHTS = {
    Topic.ENTROPY: 28,
    Topic.GINI: 28,
    Topic.ROW: 20,
    **dict.fromkeys((Topic.WEIGHTED_ERROR, Topic.ALPHA, Topic.RESIDUAL, Topic.LEAF_VALUE, Topic.NEW_FIT), 28),
    Topic.LINK: 34,
    Topic.PRUNING: 34,
    Topic.WINNER: 70,
    Topic.TREE: 105,
}


def rows_of(table: Table) -> list[Block]:
    if len(table) <= COUNTABLE_ROWS:
        return [table_grid(table)]
    return [table_grid(table, FIRST_ROWS, MAX_COLUMNS), *printing.first_rows(FIRST_ROWS, len(table))]


def _is_students_own(tree: Tree, others: Sequence[Question]) -> bool:
    """Tell whether another question has the students grow this tree, and no leaf of it has a tie between classes."""
    is_asked = any(each.topic is Topic.TREE and each.report.tree.fingerprint == tree.fingerprint for each in others)
    leaves = [index for index, node in enumerate(tree.nodes) if node.rows and not node.children]
    return is_asked and bool((leaders(tree.answers[leaves]).sum(axis=1) == 1).all())


def _prints_a_tree(question: Question, others: Sequence[Question]) -> bool:
    needed = prompts.picture_of(question)
    return needed is not None and not _is_students_own(needed[0], others)


def posed(question: Question, others: Sequence[Question] = ()) -> tuple[list[Block], str]:
    """Return the text of a question, and the HTML that goes below it: any picture, and the space for the answer."""
    words = [Paragraph(prompts.prompt(question)), *prompts.givens(question)]
    label = "" if question.topic is Topic.TREE else msg("Answer: {answer}.", answer="_" * 24)
    space = printing.answer_space(_ANSWER_HEIGHTS.get(question.topic, DEFAULT_ANSWER_HEIGHT), label)
    needed = prompts.picture_of(question)
    if needed is None:
        return words, space
    tree, keep = needed
    if _is_students_own(tree, others):
        hint = msg("Use the tree that you grew. At a tie, take the earliest column and the lowest threshold.")
        return [*words, Paragraph(hint)], space
    return words, printing.figure(printing.fitted(tree, keep)) + space


def question_title(number: int) -> Text:
    return msg("Question {number}", number=number)


def _sheet(quiz: Quiz) -> list[str]:
    about = msg("Name: ______________________   Give scores to three decimals.")
    parts = [heading(msg("{table}: worksheet", table=quiz.title), about)]
    parts.append(section(msg("The table"), rows_of(quiz.table), is_unbroken=False))
    is_tree_shown = False
    for number, question in enumerate(quiz.questions, 1):
        if not is_tree_shown and _prints_a_tree(question, quiz.questions):
            is_tree_shown = True
            # The tree gives the earlier answers away, so it starts a page, which can be handed out later.
            if number > 1:
                parts.append(NEW_PAGE)
        words, below = posed(question, quiz.questions)
        parts.append(section(question_title(number), words, below))
    return parts


def worksheet(quiz: Quiz) -> str:
    return page(msg("{table}: worksheet", table=quiz.title), _sheet(quiz))


def answer_key(quiz: Quiz) -> str:
    title = msg("{table}: answer key", table=quiz.title)
    parts = [heading(title, msg("Scores are rounded to three decimals."))]
    for number, question in enumerate(quiz.questions, 1):
        tree = printing.figure(printing.fitted(question.report.tree)) if question.topic is Topic.TREE else ""
        words = [Paragraph(prompts.prompt(question)), *solutions.solution(question)]
        parts.append(section(question_title(number), words, tree))
    return page(title, parts)


def _brief_key(quiz: Quiz) -> str:
    rows: list[list[Text]] = [
        [str(number), prompts.prompt(each), solutions.answer(each)] for number, each in enumerate(quiz.questions, 1)
    ]
    trees = [solutions.rules(each.report.tree) for each in quiz.questions if each.topic is Topic.TREE]
    answers = section(quiz.title, [Grid(["", msg("Question"), msg("Answer")], rows, is_prose=True), *trees])
    return printing.small_print(answers)


def class_set(quizzes: Sequence[Quiz]) -> bytes:
    """Return a zip of the worksheets and their key. They are two files, so that the key is not printed by mistake."""
    sheets: list[str] = []
    for quiz in quizzes:
        if sheets:
            sheets.append(NEW_PAGE)
        sheets += _sheet(quiz)
    keys = [heading(msg("Answer key"), msg("Scores are rounded to three decimals.")), *map(_brief_key, quizzes)]
    content = io.BytesIO()
    with ZipFile(content, "w", ZIP_DEFLATED) as archive:
        archive.writestr("worksheets.html", page(msg("Class set"), sheets))
        archive.writestr("answer-key.html", page(msg("Answer key"), keys))
    return content.getvalue()


def _result(answer: Answer) -> Text:
    if not answer.is_right:
        return msg("Not yet.") if answer.tries else msg("Not answered.")
    return msg("Right, after seeing the calculation.") if answer.was_helped else msg("Right.")


def record(student: str, answers: Sequence[Answer]) -> str:
    """Return a page that lists a student's answers quiz by quiz, with every try."""
    right = sum(each.is_right for each in answers)
    score = msg("{right} of {total} right, on {day}.", right=right, total=len(answers), day=date.today())
    name = msg("Name: {name}.", name=student or "_" * 22)
    parts = [heading(msg("Record of answers"), sentences(name, score))]
    header = [msg("Question"), msg("Answers given"), msg("Result")]
    for title in dict.fromkeys(str(each.quiz) for each in answers):
        own = (each for each in answers if str(each.quiz) == title)
        rows = [[each.prompt, joined((given.text for given in each.tries), " → "), _result(each)] for each in own]
        parts.append(section(title, [Grid(header, rows, is_prose=True)], is_unbroken=False))
    return page(msg("Record of answers"), parts)
