"""The tree, its saved file, its Python and its SQL give one answer for every row, however much the row lacks."""

import io
import json
import sqlite3
from itertools import cycle, product

import numpy as np
import pandas as pd
import pytest
from helpers import read
from hypothesis import given
from hypothesis import strategies as st
from programs import COSTS, LENIENT_CHAID, by_python, by_sql, with_gaps
from pytest import approx

import treeviz
from treeviz.engine.recipes import RECIPES, recipes_for
from treeviz.export import sql


def reopened(tree):
    return treeviz.open_tree(io.BytesIO(json.dumps(tree.to_dict()).encode()))


@given(
    seed=st.integers(0, 999),
    recipe=st.sampled_from([*zip(RECIPES, cycle([3, 2, 4]), strict=False), *product(recipes_for("regression"), [0])]),
    depth=st.integers(1, 5),
    share=st.sampled_from([0.1, 0.5, 0.9]),
    has_costs=st.booleans(),
)
def test_every_form_of_a_tree_gives_the_same_prediction(seed, recipe, depth, share, has_costs):
    settings = (LENIENT_CHAID if recipe[0] == "chaid" else {}) | ({"costs": COSTS} if has_costs and recipe[1] else {})
    tree, rows, expected = with_gaps(*recipe, seed, share, max_depth=depth, **settings)
    for form in (by_python, by_sql, lambda tree, rows: list(tree.predict(rows))):
        assert form(reopened(tree), rows) == approx(expected)


def test_a_large_tree_stays_within_sqlites_limits():
    random = np.random.default_rng(0)
    frame = pd.DataFrame(random.normal(size=(1500, 3)), columns=["a", "b", "y"])
    tree, rows = treeviz.grow(treeviz.load(frame)), frame.head(20).mask(random.random((20, 3)) < 0.4)
    assert by_sql(tree, rows) == approx(list(tree.predict(rows))) == by_python(tree, rows)


def shops(count, is_ordered):
    """Return a table, and its rows with some cells missing and some shops unseen."""
    random, names = np.random.default_rng(0), [f"s{k}" for k in range(count)]
    shop, x = random.permutation(np.arange(6 * count) % count), random.normal(size=6 * count)
    y = x / 9 + shop / count * 5 + random.normal(size=count)[shop]
    frame = pd.DataFrame({"shop": pd.Categorical.from_codes(shop, names, is_ordered), "x": x, "y": y})
    rows = frame.astype({"shop": object}).mask(random.random(frame.shape) < 0.2)
    rows.loc[::9, "shop"] = "new"
    return treeviz.load(frame, target="y", ignore=[]), rows


@pytest.mark.parametrize("algorithm", ["cart", "rpart", "chaid"])
def test_python_cuts_a_long_order_of_categories_by_naming_one(algorithm):
    data, rows = shops(60, is_ordered=True)
    tree = treeviz.grow(data, algorithm, max_depth=6)
    for each in (tree, reopened(tree)):
        assert by_python(each, rows) == approx(list(tree.predict(rows)))
    assert algorithm == "chaid" or ("'through': 's" in tree.to_python() and "'categories'" not in tree.to_python())


def test_sql_does_not_repeat_a_split_and_its_surrogates_for_each_node_below():
    data, rows = shops(60, is_ordered=False)
    tree = treeviz.grow(data, "rpart", cp=0, min_samples_split=4, min_samples_leaf=2)
    assert by_sql(tree, rows) == approx(list(tree.predict(rows)))
    assert len(tree._tree.splits) <= tree.to_sql().count("WHEN CASE WHEN") <= 2 * len(tree._tree.splits)


@pytest.mark.parametrize("nested", [0, 1])
def test_sql_follows_surrogates_where_it_may_nest_no_further(nested, monkeypatch):
    monkeypatch.setattr(sql, "_MAX_NESTED", nested)
    data, rows = shops(60, is_ordered=False)
    tree = treeviz.grow(data, "rpart", cp=0, min_samples_split=4, min_samples_leaf=2)
    assert by_sql(tree, rows) == approx(list(tree.predict(rows)))


def test_the_python_module_reads_cells_as_the_file_had_them():
    cells = ["1.250,5 kg", "980 kg", "700 g", "2.000 kg", "unknown", "12,25 kg"]
    text = "v;y\n" + "".join(f"{cell};{label}\n" for cell, label in zip(cells, "abcdaf", strict=True))
    tree, rows = treeviz.grow(read(text)), pd.read_csv(io.StringIO(text), sep=";")
    assert by_python(tree, rows) == list(tree.predict(rows)) == list("abcdaf")
    with pytest.raises(ValueError, match="'3 m' is not a number"):
        by_python(tree, pd.DataFrame({"v": ["3 m"]}))


def test_sqlite_gives_no_answer_for_a_column_that_it_lacks_or_cannot_read():
    tree = treeviz.grow(read("age, work, y\n20, a, p\n21, b, q\n22, a, p\n23, b, q\n"))
    rows = pd.DataFrame({" work": ["a", "b"]})
    assert by_sql(tree, rows) == [None, None]
    with pytest.raises(sqlite3.OperationalError, match="no such column"):
        by_sql(tree, rows, "sqlite")
    numbers = treeviz.grow(read("v,y\n9,p\n100,q\n"))
    assert by_sql(numbers, pd.DataFrame({"v": ["9", "100", "1e-5", "1,200", "", "-", "1-2"]})) == [*"pqp", *[None] * 4]


def test_a_saved_tree_holds_only_what_it_asks_about():
    frame = pd.DataFrame(
        {
            "mail": [f"user{k % 9}@example.org" for k in range(45)],
            "debt": [7_654_321 + k % 5 for k in range(45)],
            "age": [*map(str, range(31, 75)), "ask his doctor"],
            "pay": [*range(41_000, 63_000, 500), 187_345],
        }
    )
    tree = treeviz.grow(treeviz.load(frame, types={"age": "number", "debt": 2}), root="age", max_depth=1)
    for sent in (json.dumps(tree.to_dict()), tree.to_python(), tree.to_sql(), tree.to_html()):
        assert [each for each in ("example.org", "765432", "doctor", "187345", "187,345") if each in sent] == []
    assert reopened(tree).predict(frame).equals(tree.predict(frame))


def test_a_category_that_holds_a_comma_is_quoted():
    frame = pd.DataFrame({"drink": ["tea, coffee", "milk", "water"] * 2, "y": list("aab") * 2})
    assert treeviz.grow(treeviz.load(frame)).leaves()["rule"].iloc[0] == "drink is “tea, coffee” or milk"


@pytest.mark.parametrize("cells", [["9:00 am", "1:30 pm"], ["1h 30m", "2h 5m"], ["2023-01", "2023-02"]])
def test_the_python_module_reads_the_times_of_its_own_table(cells):
    frame = pd.DataFrame({"v": cells * 2, "y": list("pq") * 2})
    assert by_python(treeviz.grow(treeviz.load(frame)), frame) == list("pqpq")


def test_sql_knows_the_other_cases_of_a_word_with_an_accent():
    tree = treeviz.grow(read("v,y\nKöln,p\nBonn,q\nBonn,q\n"))
    assert by_sql(tree, pd.DataFrame({"v": ["köln", "KÖLN", "bonn"]})) == list("ppq")
