"""Copies of a row stay on one side of a split, and twins that may be chance do not."""

import numpy as np
import pandas as pd
from pytest import approx

import treeviz
from treeviz.engine.copies import originals
from treeviz.engine.evaluation import cross_validate, folds, hold_out
from treeviz.engine.recipes import RECIPES


def table_of(cells, times):
    frame = pd.DataFrame(cells).add_prefix("x").assign(y=np.random.default_rng(1).choice(["p", "q"], len(cells)))
    return treeviz.load(pd.concat([frame] * times), "y", ignore=[])._loaded.table


def test_random_labels_score_as_chance_however_often_they_are_copied():
    table = table_of(np.random.default_rng(0).normal(size=(300, 4)), 3)
    for rest, held in (hold_out(table, 0.25, 0), *folds(table, 0)):
        assert not set(rest.x[0]) & set(held.x[0]) and rest.size + held.size == 900
    assert hold_out(table, 0.25, 0)[1].size == approx(225, rel=0.2)
    assert cross_validate(table, RECIPES["cart"], 0).mean == approx(0.5, abs=0.08)


def test_parts_keep_their_size_and_their_classes_shares_where_some_rows_are_copied():
    """Of 400 rows, 100 are p. A quarter has 25 p and 75 q, and a fifth has 20 and 60."""
    x = np.concatenate([np.arange(10).repeat(4), np.arange(10, 70), np.arange(70, 90).repeat(5), np.arange(90, 290)])
    frame = pd.DataFrame({"x": x + 0.5, "z": x * 0.3, "y": np.where(x < 70, "p", "q")})
    table = treeviz.load(frame, "y", ignore=[])._loaded.table
    for seed in range(10):
        parts = [hold_out(table, 0.25, seed), *folds(table, seed)]
        assert [np.bincount(held.y.astype(int)).tolist() for _, held in parts] == [[25, 75], *[[20, 60]] * 5]
        assert not any(set(rest.x[0]) & set(held.x[0]) for rest, held in parts)


def test_copies_of_many_small_categories_are_found_too():
    assert (originals(table_of(np.random.default_rng(0).choice(list("ab"), (200, 10)), 3)) >= 0).all()


def test_twins_by_chance_are_left_to_fall_where_they_may():
    for columns in (2, 10):
        assert originals(table_of(np.random.default_rng(0).choice(list("ab"), (600, columns)), 1)) is None


def test_a_few_kinds_of_row_are_no_copies_however_alike_their_columns_are():
    assert originals(table_of(np.repeat(list("abc"), 8).reshape(3, 8), 100)) is None
