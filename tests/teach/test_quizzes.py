import io
import itertools
import re
from dataclasses import replace
from zipfile import ZipFile

import pytest
from helpers import read

import treeviz
from treeviz.export import worksheets
from treeviz.phrase.document import as_text
from treeviz.phrase.tables import table_grid
from treeviz.teach import solutions
from treeviz.teach.asking import DEFAULT_ASKS, EVERY_KIND, Material
from treeviz.teach.class_sets import generated_sheets, sampled_sheets
from treeviz.teach.questions import Ask, Topic
from treeviz.teach.quizzes import Quiz, sheet
from treeviz.teach.whole_tree import Judgement, judged, other_answers


def quiz_on(data, algorithm="id3"):
    tree = treeviz.grow(data, algorithm, max_depth=4)
    return Quiz.of("Table", Material(tree._training, tree._tree), EVERY_KIND, 0)


def test_a_sheet_keeps_its_table():
    """Links and worksheets with its number are in students' hands."""
    assert [sheet(number, "id3", "en").table.fingerprint[:8] for number in (1, 2, 999_999)] == [
        "4c9a1fe1",
        "fce7ab23",
        "9c6cc706",
    ]


def test_a_sheet_keeps_its_questions():
    answers = [str(solutions.answer(each)) for each in sheet(42, "id3", "en").questions]
    assert answers == [
        "0.971",
        "0.420",
        "0.118",
        "0.444",
        "0.444",
        "9 (or any value from 8 to just under 10)",
        "Company",
        "5 leaves, with Company at the root",
        "yes",
        "0.138",
        "It keeps its split",
    ]


def test_a_sheet_is_the_same_in_both_languages():
    english, chinese = (sheet(5, "c45", language) for language in ("en", "zh"))
    assert [each.key for each in english.questions] == [each.key for each in chinese.questions]
    assert (english.table.schema.target.name, chinese.table.schema.target.name) == ("Bought", "购买")


@pytest.mark.parametrize(
    ("name", "algorithm"), [("loan", "id3"), ("penguins", "c45"), ("employees", "cart"), ("diabetes", "rpart")]
)
def test_a_class_gets_different_samples_of_like_difficulty(name, algorithm):
    sheets = sampled_sheets(quiz_on(treeviz.load(name), algorithm), 6, 0).values()
    assert len({each.table.fingerprint for each in sheets}) == 6
    assert {len(each.table) for each in sheets} == {12} and all(len(each.table.x) <= 4 for each in sheets)
    assert len({len(each.questions) for each in sheets}) == 1
    splits = [len(each.material.tree.splits) for each in sheets]
    assert max(splits) - min(splits) <= 1


def test_a_table_too_small_for_a_class_says_so():
    with pytest.raises(treeviz.TreevizError, match="needs a table of 9 rows"):
        sampled_sheets(quiz_on(read("a,y\nu,p\nv,q\nu,p\n")), 2, 0)
    with pytest.raises(treeviz.TreevizError, match=r"too small for that.* [1-8]?\d sheets whose answers differ"):
        sampled_sheets(quiz_on(read("a,y\n" + "".join(f"{k % 5},{'pq'[k % 2]}\n" for k in range(9)))), 100, 0)


@pytest.mark.parametrize(("name", "asks"), [("loan", DEFAULT_ASKS), ("loan", EVERY_KIND), ("tennis", DEFAULT_ASKS)])
def test_thirty_sheets_differ_in_their_rows_and_answers_and_no_question_has_one_answer(name, asks):
    quiz = replace(quiz_on(treeviz.load(name)), asks=asks)
    sheets = sampled_sheets(quiz, 30, 0).values()
    tables = {tuple(sorted(row[1:] for row in table_grid(each.table).rows)) for each in sheets}
    answers = [tuple(str(solutions.answer(question)) for question in each.questions) for each in sheets]
    assert len(tables) == len(set(answers)) == 30
    assert all(len(set(column)) > 1 for column in zip(*answers, strict=True))


def test_questions_that_cannot_differ_are_refused():
    """The first column decides alone, in any sample."""
    rows = "".join(f"{'uv'[k % 2]},{k % 7},{k % 11},{'pq'[k % 2]}\n" for k in range(60))
    quiz = quiz_on(read(f"a,b,c,y\n{rows}"))
    with pytest.raises(treeviz.TreevizError, match="question 3 would have one answer on every sheet"):
        sampled_sheets(replace(quiz, asks=tuple(map(Ask, (Topic.GAIN, Topic.GINI_INDEX, Topic.TREE)))), 8, 0)
    entropies = ((number, sheet(number, "id3", "en", (Ask(Topic.ENTROPY),))) for number in itertools.cycle((1, 2)))
    with pytest.raises(treeviz.TreevizError, match="Ask more questions"):
        generated_sheets(entropies, 3)


def test_the_key_to_a_whole_tree_has_every_tie_that_the_marking_allows():
    """Under a clear texture, Zhou's root, navel and touch each gain 0.458."""
    quiz = quiz_on(treeviz.load("watermelon"))
    (question,) = (each for each in quiz.questions if each.topic is Topic.TREE)
    training, key = question.report.training, worksheets.answer_key(quiz)
    assert all(f"Where Texture is clear, {name} (" in key for name in ("Navel", "Touch")) and "yes or no" in key
    others = [tree for tree, _ in other_answers(training, question.report.tree)]
    assert len({tree.fingerprint for tree in others}) == len(others) > 2
    assert all(set(judged(training, tree)) == {Judgement.RIGHT} for tree in others)


def test_the_key_has_two_cuts_of_one_feature_that_tie():
    (question,) = (
        each for each in quiz_on(read("x,y\n1,p\n2,q\n3,q\n4,p\n", ignore=[])).questions if each.topic is Topic.TREE
    )
    assert "At the root, x ≤ 3.5 ties" in as_text(solutions.solution(question))


@pytest.mark.parametrize(("name", "rows", "is_posed"), [("iris", 150, True), ("diabetes", 8, False)])
def test_a_whole_tree_on_paper_comes_with_every_row_or_is_left_to_the_screen(name, rows, is_posed):
    tree = treeviz.grow(treeviz.load(name), "cart", max_depth=2)
    paper = worksheets.worksheet(Quiz.of("", Material(tree._training, tree._tree), [Ask(Topic.TREE)], 0))
    assert re.findall(r'<tr><td class="tv-number">(\d+)<', paper) == [str(row + 1) for row in range(rows)]
    assert ('class="answer-space"' in paper, "Grow it on screen" in paper) == (is_posed, not is_posed)


def test_a_class_set_has_one_key_for_all_its_worksheets():
    sheets = [sheet(number, "id3", "en") for number in (7, 8, 9)]
    archive = ZipFile(io.BytesIO(worksheets.class_set(sheets)))
    papers, key = (archive.read(name).decode() for name in ("worksheets.html", "answer-key.html"))
    assert re.findall(r"<h1>Sheet (\d)", papers) == re.findall(r"<h2>Sheet (\d)", key) == ["7", "8", "9"]
    assert all(f">{solutions.answer(each.questions[1])}<" in key for each in sheets)
    assert "<svg" not in papers  # it would give the whole tree away


def test_a_worksheet_shows_the_tree_that_it_asks_about_on_a_new_page():
    paper = worksheets.worksheet(sheet(7, "id3", "en", DEFAULT_ASKS))
    assert re.search(r'class="new-page".{0,80}Question 8.*<svg', paper, re.DOTALL)
