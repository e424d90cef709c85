"""Surrogate splits, on a table that is small enough to count by hand. test_rpart.py compares them with R's."""

import pandas as pd
import pytest
from helpers import nodes
from programs import by_python, by_sql
from pytest import approx

import treeviz

SIZES = range(40)


@pytest.fixture(scope="module")
def tree():
    """Its size parts 25 rows from 15. The price falls with the size but for two rows, and the colour misses four."""
    prices = [{0: 1, 1: 2}.get(size, 100 - size) for size in SIZES]
    colours = ["red"] * 23 + ["blue"] * 15 + ["red"] * 2
    frame = pd.DataFrame({"size": SIZES, "price": prices, "colour": colours, "y": list("p" * 25 + "q" * 15)})
    return treeviz.grow(treeviz.load(frame, "y", ignore=[]), "rpart")


def test_a_node_lists_its_surrogates_by_agreement(tree):
    found = [(each["feature"], each["agreement"], each["adjusted"]) for each in nodes(tree)[0]["surrogates"]]
    assert found == [("price", approx(38 / 40), approx(13 / 15)), ("colour", approx(36 / 40), approx(11 / 15))]
    assert "price ≥ 75.5 0.950 0.867" in " ".join(str(tree.explain(0)).split())


def test_a_row_follows_the_first_that_it_has_and_else_the_larger_side(tree):
    rows = pd.DataFrame(
        [
            (30, 90, "red"),
            (None, 90, "blue"),
            (None, 60, "red"),
            (None, None, "blue"),
            (None, None, "green"),
            (24.5, 90, "red"),
        ],
        columns=["size", "price", "colour"],
    )
    assert list(tree.predict(rows)) == by_python(tree, rows) == by_sql(tree, rows) == list("qpqqpq")
    assert tree.predict_proba(rows).max(axis=1).tolist() == [1] * 6
    said = [str(tree.explain_row(rows[k : k + 1])) for k in (0, 3, 4)]
    assert ["surrogate" in said[0], "colour" in said[1], "larger side" in said[2]] == [False, True, True]


def test_new_rows_need_no_column_of_a_surrogate(tree):
    rows = pd.DataFrame({"size": [30, None]})
    assert list(tree.predict(rows)) == by_python(tree, rows) == ["q", "p"]


def test_a_surrogates_contribution_goes_to_the_feature_that_it_stands_in_for(tree):
    row = pd.DataFrame({"size": [None], "price": [60], "colour": ["red"]})
    assert tree.contributions(row, "q").iloc[0].to_dict() == approx(
        {"size": 25 / 40, "price": 0, "colour": 0, "(base)": 15 / 40}
    )
