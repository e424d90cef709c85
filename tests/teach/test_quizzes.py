import io
import re
from zipfile import ZipFile

import pytest
from helpers import read

import treeviz
from treeviz.export import worksheets
from treeviz.teach import solutions
from treeviz.teach.asking import DEFAULT_ASKS, EVERY_KIND, Material
from treeviz.teach.quizzes import Quiz, sampled_sheets, sheet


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
    sheets = sampled_sheets(quiz_on(treeviz.load(name), algorithm), 6, 0)
    assert len({each.table.fingerprint for each in sheets}) == 6
    assert {len(each.table) for each in sheets} == {12} and all(len(each.table.x) <= 4 for each in sheets)
    assert len({len(each.questions) for each in sheets}) == 1
    splits = [len(each.material.tree.splits) for each in sheets]
    assert max(splits) - min(splits) <= 1


def test_a_table_too_small_for_a_class_says_so():
    with pytest.raises(treeviz.TreevizError, match="needs a table of 9 rows"):
        sampled_sheets(quiz_on(read("a,y\nu,p\nv,q\nu,p\n")), 2, 0)
    with pytest.raises(treeviz.TreevizError, match=r"only 8[0-4] different"):
        sampled_sheets(quiz_on(read("a,y\n" + "".join(f"{k % 5},{'pq'[k % 2]}\n" for k in range(9)))), 100, 0)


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
