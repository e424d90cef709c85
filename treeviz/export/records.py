"""This module writes the record of a student's answers, for them to hand in or to keep."""

from collections.abc import Mapping, Sequence
from datetime import date

from treeviz.export import printing
from treeviz.messages import msg, sentences
from treeviz.phrase.document import Heading, Paragraph
from treeviz.teach import records
from treeviz.teach.progress import Answer
from treeviz.teach.quizzes import Quiz


def _quiz_parts(quiz: Quiz, answers: Sequence[Answer]) -> list[str]:
    content = Paragraph(records.score(answers), "task"), records.grid(answers)
    parts = [printing.section(quiz.title, content, is_unbroken=False)]
    for tree, caption in filter(None, map(records.own_tree, quiz.questions, answers)):
        parts.append(printing.together(printing.blocks([Heading(caption)]), printing.figure(printing.fitted(tree))))
    return parts


def record(student: str, quizzes: Mapping[Quiz, Sequence[Answer]], others: Sequence[Answer] = ()) -> str:
    """Return a page with every question of these quizzes and every try. `others` are from earlier quizzes."""
    about = sentences(msg("Name: {name}.", name=student or "_" * 22), msg("Date: {day}.", day=date.today()))
    parts = [printing.heading(msg("Record of answers"), about)]
    for quiz, answers in quizzes.items():
        parts += _quiz_parts(quiz, answers)
    for title in dict.fromkeys(str(each.quiz) for each in others):
        grid = records.grid([each for each in others if str(each.quiz) == title])
        parts.append(printing.section(msg("{quiz}: other questions tried", quiz=title), [grid], is_unbroken=False))
    return printing.page(msg("Record of answers"), parts)
