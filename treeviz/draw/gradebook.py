"""This module draws a gradebook as a table of signs, with a row for each student and a column for each question."""

from typing import NamedTuple

from treeviz.messages import msg, sentences
from treeviz.phrase.escape import printable
from treeviz.teach import records
from treeviz.teach.gradebook import RIGHT, Gradebook
from treeviz.teach.progress import Answer
from treeviz.templating import render

KEY = msg("✓ right · ✗ not yet · (✓) right after seeing the answer · a small number counts the tries")


class _Cell(NamedTuple):
    style: str = ""
    sign: str = ""
    tries: int = 0
    title: str = ""


def _cell(answer: Answer) -> _Cell:
    if not answer.tries:
        return _Cell()
    if not answer.is_right:
        style, sign = "wrong", "✗"
    else:
        style, sign = ("helped", "(✓)") if answer.seen else ("right", "✓")
    return _Cell(style, sign, len(answer.tries), printable(sentences(records.result(answer), records.tries(answer))))


def as_html(book: Gradebook) -> str:
    rows = []
    for place in book.order:
        answers = book.answers_of(book.students[place])
        rows.append((printable(book.names[place]), sum(each.is_right for each in answers), list(map(_cell, answers))))
    questions = list(map(printable, book.questions))
    return render("gradebook.html", student=msg("Student"), right=RIGHT, questions=questions, rows=rows)
