"""This module writes worksheets and their answer keys."""

import io
from collections.abc import Sequence
from zipfile import ZIP_DEFLATED, ZipFile

from treeviz.data.table import Table
from treeviz.engine.tree import Tree
from treeviz.export import printing
from treeviz.export.printing import NEW_PAGE, heading, page, section
from treeviz.messages import Text, msg
from treeviz.numerics import leaders
from treeviz.phrase.document import Block, Grid, Paragraph
from treeviz.phrase.tables import MAX_COLUMNS, table_grid
from treeviz.teach import prompts, solutions
from treeviz.teach.questions import COUNTABLE_ROWS, Question, Topic
from treeviz.teach.quizzes import Quiz

FIRST_ROWS = 8  # shown of a table that is too long to count by hand
MAX_ROWS = 200  # of a table that is printed whole, for a question on the whole tree
TREE_ON_SCREEN = msg(
    "The whole tree needs all the rows, and over {count} are not printed. Grow it on screen.", count=MAX_ROWS
)
DEFAULT_ANSWER_HEIGHT = 52  # of the space to write in, in millimetres
_ANSWER_HEIGHTS = {
    Topic.ENTROPY: 28,
    Topic.GINI: 28,
    Topic.ROW: 20,
    **dict.fromkeys((Topic.WEIGHTED_ERROR, Topic.ALPHA, Topic.RESIDUAL, Topic.LEAF_VALUE, Topic.NEW_FIT), 28),
    **dict.fromkeys((Topic.HESSIAN, Topic.STRUCTURE_SCORE, Topic.XGBOOST_GAIN, Topic.LEAF_WEIGHT), 28),
    Topic.LINK: 34,
    Topic.PRUNING: 34,
    Topic.WINNER: 70,
    Topic.TREE: 105,
}


def rows_of(table: Table) -> list[Block]:
    if len(table) <= COUNTABLE_ROWS:
        return [table_grid(table)]
    shown = [table_grid(table, FIRST_ROWS, MAX_COLUMNS), *printing.first_rows(FIRST_ROWS, len(table))]
    narrowed = msg("They have {count} of the {total:,} features.", count=MAX_COLUMNS, total=len(table.x))
    return [*shown, Paragraph(narrowed, "aside")] if len(table.x) > MAX_COLUMNS else shown


def _can_be_posed(question: Question) -> bool:
    """Tell whether paper can hold all that a question needs. Only a whole tree needs every row of a long table."""
    return question.topic is not Topic.TREE or len(question.report.training.table) <= MAX_ROWS


def lacks_rows_for_tree(quiz: Quiz) -> bool:
    return not all(map(_can_be_posed, quiz.questions))


def table_of(quiz: Quiz) -> list[str]:
    """Return the parts that show a quiz's table. It is whole if the students are to count its rows."""
    is_grown = any(each.topic is Topic.TREE and _can_be_posed(each) for each in quiz.questions)
    if is_grown or len(quiz.table) <= COUNTABLE_ROWS:
        return printing.tables(table_grid(quiz.table))
    return [printing.blocks(rows_of(quiz.table))]


def _is_students_own(tree: Tree, others: Sequence[Question]) -> bool:
    """Tell whether another question has the students grow this tree, and no leaf of it has a tie between classes."""
    grown = (each.report.tree for each in others if each.topic is Topic.TREE and _can_be_posed(each))
    is_asked = any(each.fingerprint == tree.fingerprint for each in grown)
    leaves = [index for index, node in enumerate(tree.nodes) if node.rows and not node.children]
    return is_asked and bool((leaders(tree.answers[leaves]).sum(axis=1) == 1).all())


def _prints_a_tree(question: Question, others: Sequence[Question]) -> bool:
    needed = prompts.picture_of(question)
    return needed is not None and not _is_students_own(needed[0], others)


def posed(question: Question, others: Sequence[Question] = ()) -> tuple[list[Block], str]:
    """Return the text of a question, and the HTML that goes below it: any picture, and the space for the answer."""
    if not _can_be_posed(question):
        return [Paragraph(prompts.prompt(question)), Paragraph(TREE_ON_SCREEN, "aside")], ""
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
    first_rows, *more_rows = table_of(quiz)
    parts = [heading(msg("{table}: worksheet", table=quiz.title), about), section(msg("The table"), [], first_rows)]
    parts += more_rows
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
    return printing.page_of_sheets(msg("{table}: worksheet", table=quiz.title), [(quiz.title, _sheet(quiz))])


def answer_key(quiz: Quiz) -> str:
    title = msg("{table}: answer key", table=quiz.title)
    parts = [heading(title, msg("Scores are rounded to three decimals."))]
    for number, question in enumerate(quiz.questions, 1):
        asked, (answer, *working) = Paragraph(prompts.prompt(question)), solutions.solution(question)
        if question.topic is Topic.TREE:  # Its ties may take more than a page.
            tree = printing.figure(printing.fitted(question.report.tree))
            parts += [section(question_title(number), [asked, answer], tree), printing.blocks(working)]
        else:
            parts.append(section(question_title(number), [asked, answer, *working]))
    return page(title, parts)


def _brief_key(quiz: Quiz) -> str:
    rows: list[list[Text]] = [
        [str(number), prompts.prompt(each), solutions.answer(each)] for number, each in enumerate(quiz.questions, 1)
    ]
    trees = [block for each in quiz.questions if each.topic is Topic.TREE for block in solutions.working(each)]
    answers = section(quiz.title, [Grid(["", msg("Question"), msg("Answer")], rows, is_prose=True)])
    return printing.small_print(answers, printing.blocks(trees))


def class_set(quizzes: Sequence[Quiz]) -> bytes:
    """Return a zip of the worksheets and their key. They are two files, so that the key is not printed by mistake."""
    sheets = [(quiz.title, _sheet(quiz)) for quiz in quizzes]
    keys = [heading(msg("Answer key"), msg("Scores are rounded to three decimals.")), *map(_brief_key, quizzes)]
    content = io.BytesIO()
    with ZipFile(content, "w", ZIP_DEFLATED) as archive:
        archive.writestr("worksheets.html", printing.page_of_sheets(msg("Class set"), sheets))
        archive.writestr("answer-key.html", page(msg("Answer key"), keys))
    return content.getvalue()
