"""These tests work out the generated sheets, number by number. `make seeds` tries thousands."""

import os

import pytest
from students import typings, worked_out

from treeviz.teach.marking import decimals_needed, mark
from treeviz.teach.quizzes import sheet

NUMBERS = range(1, 1 + int(os.environ.get("SEEDS", 45)))
ALGORITHMS = ("id3", "c45", "cart", "id3")


def check(quiz):
    """Returns the mistakes that give the very answer, which no marking can tell from it."""
    hidden = []
    for question in (each for each in quiz.questions if each.is_score):
        right, wrong = worked_out(question)
        assert all(mark(question, typed).is_right for typed in typings(question, right)), (quiz.title, question.topic)
        for mistake, value in wrong.items():
            if abs(value - right) < 1e-12:
                hidden.append(mistake)
                continue
            typed = [f"{value:.2f}", *typings(question, value)]
            assert not any(mark(question, each).is_right for each in typed), (quiz.title, question.topic, mistake)
    return hidden


@pytest.mark.parametrize("part", range(2))
def test_a_sheet_keeps_every_mistake_apart_at_two_decimals(part):
    tables = []
    for number in NUMBERS[part::2]:
        quiz = sheet(number, ALGORITHMS[number % 4], "en")
        assert check(quiz) == []
        assert len(quiz.questions) == 11 and len(quiz.material.tree.splits) == 3
        assert not any(map(decimals_needed, quiz.questions))
        tables.append(quiz.table.fingerprint)
    assert len(set(tables)) == len(tables)
