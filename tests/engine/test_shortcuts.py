"""What makes large tables and forests quick changes no result. Here it is forced on small ones."""

from dataclasses import replace

import numpy as np
import oracle
import pandas as pd
import pytest
from helpers import mixed_data, nodes
from hypothesis import given
from hypothesis import strategies as st
from pytest import MonkeyPatch, approx
from sklearn.datasets import make_classification

import treeviz
from treeviz.engine import routing
from treeviz.engine.criteria import CRITERIA
from treeviz.engine.ensembles import forest
from treeviz.engine.fitting import fit, grow, pruned
from treeviz.engine.manual_splits import ManualSplit
from treeviz.engine.progress import silent
from treeviz.engine.recipes import CART
from treeviz.engine.search import blocks, counting, screening
from treeviz.engine.search.best_splits import search, search_for_winners
from treeviz.engine.settings import make_recipe
from treeviz.engine.training import Training

SEEDS, GAPS = st.integers(0, 10_000), st.sampled_from([0, 0.2])
RECIPES = [
    (0, "cart", {}),
    (0, "rpart", {}),
    (2, "cart", {"criterion": "misclassification"}),
    (2, "c45", {"categories": "subset", "min_samples_leaf": 3}),
    (3, "cart", {"min_samples_leaf": 4}),
    (3, "cart", {"categories": "one_vs_rest", "class_weight": "balanced", "min_weight_fraction_leaf": 0.03}),
    (3, "id3", {"min_gain": 0.05}),
    (3, "j48", {}),
]


def training_of(seed, gaps, classes, algorithm, settings, rows=300):
    table = mixed_data(seed, rows, gaps, classes)._loaded.table
    return Training(table, make_recipe(table.schema, algorithm, max_depth=4, **settings))


def screen_everything(patch):
    patch.setattr(screening, "MIN_SCREENED", 1)
    patch.setattr(screening, "MIN_AT_NODE", 1)
    patch.setattr(screening, "BINS", (4, 16))


@pytest.mark.parametrize("recipe", [*RECIPES, (3, "cart", {"root": "c"})])
@pytest.mark.parametrize(("gaps", "is_counted"), [(0, False), (0.2, False), (0.2, True)])
def test_counting_and_screening_give_the_tree_that_sorting_does(recipe, gaps, is_counted, monkeypatch):
    training = training_of(1, gaps, *recipe)
    if is_counted:
        training = replace(training, table=replace(training.table, counts=np.arange(300) % 3 + 1))
    expected = grow(training).nodes
    screen_everything(monkeypatch)
    assert grow(training).nodes == expected
    monkeypatch.setattr(counting, "MIN_COUNTED", 1)
    assert grow(training).nodes == expected
    monkeypatch.setattr(blocks, "BLOCK_CELLS", 100)
    assert grow(training).nodes == expected


def test_rows_of_next_to_no_weight_are_not_lost_in_counting():
    x, y = np.repeat([[0.0], [1.0], [3.0]], 500, axis=0), np.repeat([0, 0, 1], 500)
    model = treeviz.TreeClassifier().fit(x, y, np.repeat([1, 1e-30, 1], 500))
    assert nodes(model.tree_)[0]["threshold"] == 0.5


@given(SEEDS, GAPS, st.sampled_from(list(CRITERIA.values())))
def test_no_cut_passes_its_features_ceiling(seed, gaps, criterion):
    data = mixed_data(seed, 70, gaps, classes=3 if criterion.task == "classification" else 0)
    training = Training(data._loaded.table, replace(CART, criterion=criterion.name))
    sums, rows = training.sums(training.root), oracle.rows_of(data.frame)
    with MonkeyPatch.context() as patch:
        screen_everything(patch)
        found = screening.screen(training, training.root, sums, np.ones((1, 4), dtype=bool))
    few_values, many_values = (oracle.best_division(rows, name, criterion.name, "")[0] for name in "ac")
    estimates, ceilings = found.estimates[0] * sums.gain_units, found.ceilings[0] * sums.gain_units
    assert estimates[0] == approx(few_values, abs=1e-9)  # with a bin for each value, every cut is between two
    assert estimates[2] - 1e-9 < many_values < ceilings[2] + 1e-9 < np.inf


def test_features_that_cannot_win_are_not_searched_but_a_tie_is():
    x, y = make_classification(5000, 8, n_informative=2, n_redundant=0, shuffle=False, random_state=0)
    frame = pd.DataFrame(np.hstack([x, -x])).add_prefix("x").assign(y=y)
    training = Training(treeviz.load(frame, "y")._loaded.table, CART)
    every, few = (each(training, training.root).gain[0] for each in (search, search_for_winners))
    searched = np.flatnonzero(np.isfinite(few)).tolist()
    assert searched == [every.argmax() % 8, every.argmax() % 8 + 8]
    assert (few[searched] == every[searched]).all()


@pytest.mark.parametrize("recipe", RECIPES)
@pytest.mark.parametrize(("gaps", "features", "entries"), [(0, 2, 10_000), (0, None, 200), (0.2, 1, 70)])
def test_trees_grow_together_as_each_would_alone(recipe, gaps, features, entries, monkeypatch):
    whole = training_of(2, gaps, *recipe, rows=100)
    whole = replace(whole, recipe=replace(whole.recipe, max_nodes=19, manual_splits=(((0,), ManualSplit(0, 1.2)),)))
    monkeypatch.setattr(routing, "FRONTIER_ENTRIES", entries)
    monkeypatch.setattr(routing, "SHARED_ENTRIES", entries)
    together = forest.grow_forest(whole, 5, features, seed=0)
    monkeypatch.setattr(forest, "BATCH_CELLS", 1)
    alone = forest.grow_forest(whole, 5, features, seed=0)
    assert [tree.nodes for tree in together.trees] == [tree.nodes for tree in alone.trees]


@given(SEEDS, GAPS, st.sampled_from([0, 2, 3]), st.sampled_from([0, 0.01, 0.05, 0.2, 1]))
def test_rpart_gives_up_only_on_what_it_would_prune(seed, gaps, classes, cp):
    training = training_of(seed, gaps, classes, "rpart", {"cp": cp, "min_samples_split": 6, "min_samples_leaf": 2})
    assert fit(training).nodes == pruned(training, grow(training), None, silent).nodes


def test_a_forests_progress_runs_through_its_batches(monkeypatch):
    monkeypatch.setattr(forest, "BATCH_CELLS", 3 * 300 * 7)
    told = []
    assert len(forest.grow_forest(training_of(0, 0, 3, "cart", {}), 7, 2, 0, told.append)) == 7
    assert told == sorted(told) and told[0] < 1 / 3 and told[-1] == approx(1)


@pytest.mark.parametrize(("near", "expected"), [([1.0000004, 1.0], 1.0000004), ([1.0, 1.0000004], 1.0)])
def test_j48_takes_the_first_of_values_that_it_cannot_tell_apart(near, expected):
    frame = pd.DataFrame({"x": [0.5, *near, None, 3, 4, 5], "y": list("ppppqqq")})
    assert nodes(treeviz.grow(treeviz.load(frame, "y", ignore=[]), "j48", prune=None))[0]["threshold"] == expected
