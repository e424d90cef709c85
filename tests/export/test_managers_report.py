"""The report for a manager says what the tree's own predictions bear out."""

import html
import re

import pandas as pd
import pytest
from helpers import ODD_TABLES, ODD_TEXTS, customers

import treeviz
from treeviz.engine.recipes import recipes_for

FRAME = customers()
TEST = FRAME[600:]


def text_of(page):
    return " ".join(html.unescape(re.sub(r"<style>.*?</style>|<[^>]+>", " ", page, flags=re.DOTALL)).split())


@pytest.fixture(scope="module")
def tree():
    return treeviz.grow(treeviz.load(FRAME), rows=range(600), max_leaf_nodes=4, costs={("yes", "no"): 4})


def test_its_matrix_and_cost_are_those_of_the_test_rows(tree):
    said, counts = text_of(tree.to_report(TEST, title="Who leaves")), pd.crosstab(TEST["left"], tree.predict(TEST))
    cost = 4 * counts.at["yes", "no"] + counts.at["no", "yes"]
    guessing = min(4 * counts.loc["yes"].sum(), counts.loc["no"].sum())
    assert re.search(rf"On 200 test rows, the tree's errors cost {cost}\. Always guessing \w+ costs {guessing}\.", said)
    assert f"{counts.at['yes', 'no']} × 4" in said and "wherever its rate is above 20%" in said
    parts = ["Who leaves", "Segments", "Errors", "Cumulative gains", "Feature importance", "Left out: OrderNumber"]
    assert sorted(parts, key=said.index) == parts and "flatter" not in said


def test_without_test_rows_it_warns(tree):
    assert "the scores flatter it" in text_of(tree.to_report())


def test_it_is_small_and_holds_no_script_no_address_and_no_rows(tree):
    page = tree.to_report(TEST)
    assert len(page) < 200_000 and not re.search(r'<script|(src|href)="(?!#|data:)', page)
    assert [each for each in FRAME["income"][FRAME["income"] > 10_000] if f"{each:,}" in text_of(page)] == []


@pytest.mark.parametrize("name", ODD_TABLES)
def test_every_table_has_a_report_by_every_algorithm(name):
    data = treeviz.load(ODD_TABLES[name], "y", ignore=[])
    for algorithm in recipes_for(data.task):
        tree = treeviz.grow(data, algorithm, max_depth=2)
        said = text_of(tree.to_report(data))
        assert "Segments" in said and not re.search(r"\b(nan|inf|None)\b", said), algorithm


def test_users_text_stays_text():
    frame = pd.DataFrame({"<i>a": ODD_TEXTS * 4, "<u>y": ["<s>", "<s>", "</style>"] * 12})
    tree = treeviz.grow(treeviz.load(frame, "<u>y", ignore=[]), "id3", costs={("</style>", "<s>"): 3})
    page = tree.to_report(frame, title="<img src=x>")
    assert not re.search(r"<(img|u|s)\b|<i>a|<b>x", page) and "<i>a is <b>x</b>" in text_of(page)
