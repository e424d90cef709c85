import math

import pytest
from helpers import mixed_data
from pytest import approx

import treeviz
from treeviz.phrase.document import as_text
from treeviz.teach import prompts
from treeviz.teach.exercises import Mark, Mistake, Topic, mark, questions, read_answer
from treeviz.teach.practice_tables import practice_table


def asked(data, topic, feature=None):
    tree = treeviz.grow(data, "cart")
    for seed in range(50):
        question = next(q for q in questions(tree._training, tree._tree, seed) if q.topic == topic)
        if feature is None or data.features[question.split.feature] == feature:
            return question
    raise AssertionError(feature)


@pytest.mark.parametrize(
    ("typed", "value"), [("0.42", 0.42), (" 0,42 ", 0.42), ("3/7", 3 / 7), ("４２％", 0.42), (".5", 0.5)]
)
def test_answers_as_people_type_them(typed, value):
    assert read_answer(typed) == approx(value)


@pytest.mark.parametrize("typed", ["", "half", "1/0", "nan", "1/2/3", "2**9"])
def test_other_answers_are_refused(typed):
    with pytest.raises(treeviz.TreevizError, match="Type a number"):
        read_answer(typed)


@pytest.mark.parametrize(
    ("topic", "answer", "expected"),
    [
        (Topic.GAIN, 0.36, Mark(True)),
        (Topic.GAIN, 0.35, Mark(False)),
        (Topic.GAIN, 0.363 * math.log(2), Mark(False, Mistake.NATURAL_LOG)),
        (Topic.GAIN, 0.971 - (0.722 + 0.918 + 0) / 3, Mark(False, Mistake.UNWEIGHTED)),
        (Topic.GAIN, 0.608, Mark(False, Mistake.CONDITIONAL_ENTROPY)),
        (Topic.GAIN_RATIO, 0.232, Mark(True)),
        (Topic.GAIN_RATIO, 0.363 / 0.971, Mark(False, Mistake.DIVIDED_BY_ENTROPY)),
        (Topic.GINI_INDEX, 5 / 15 * 0.32 + 6 / 15 * 4 / 9, Mark(True)),
        (Topic.GINI_INDEX, 0.48 - 0.284, Mark(False, Mistake.GINI_DECREASE)),
    ],
)
def test_marking_the_credit_rating_of_the_loan_table(topic, answer, expected):
    assert mark(asked(treeviz.load("loan"), topic, "Credit rating"), answer) == expected


def test_any_tied_feature_and_any_equal_threshold_is_right():
    iris = treeviz.load("iris")
    assert [mark(asked(iris, Topic.WINNER), feature).is_right for feature in range(4)] == [False, False, True, True]
    assert [mark(asked(iris, Topic.THRESHOLD), cut).is_right for cut in (1.8, 1.9, 2.45, 3)] == [
        False,
        True,
        True,
        False,
    ]


@pytest.mark.parametrize("number", range(1, 13))
def test_generated_tables_are_small_and_have_a_clear_winner(number):
    frame = practice_table(number).frame
    best, second = treeviz.gains(treeviz.load(frame, ignore=[]))["gain"].nlargest(2)
    assert len(frame) == 10 and best - second >= 0.08
    assert frame.equals(practice_table(number).frame) and not frame.equals(practice_table(number + 3).frame)


@pytest.mark.parametrize("classes", [0, 3])
def test_every_questions_own_answer_is_right(classes):
    tree = treeviz.grow(mixed_data(0, 50, 0.1, classes), max_depth=2)
    found = questions(tree._training, tree._tree, 0)
    assert len(found) == (8 if classes else 5)
    for question in found:
        assert mark(question, question.right[0] if question.choices else question.value).is_right
        assert str(prompts.prompt(question)).endswith("?")
        assert str(prompts.answer(question)) in as_text([*prompts.givens(question), *prompts.solution(question)])
