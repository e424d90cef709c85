"""The figures of Evaluate, against plain counting."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from helpers import mixed_data, mixed_frame
from pytest import approx

import treeviz
from treeviz.explain.glance import glances
from treeviz.explain.permutation import permuted
from treeviz.explain.results import Results
from treeviz.explain.thresholds import STEPS, Thresholds


def scored(seed, classes):
    """Return a tree, its results on a table with counts, and that table written out row by row."""
    tree = treeviz.grow(mixed_data(seed, 150, classes=classes), "cart", max_depth=3)
    frame = mixed_frame(seed + 9, 60, classes=classes)
    counts = np.random.default_rng(seed).integers(1, 4, len(frame))
    table = replace(tree._table(frame, {}), counts=counts)
    rows = frame.loc[frame.index.repeat(counts)].reset_index(drop=True)
    return tree, Results.of(tree._tree, tree._training.table, table), rows


@pytest.mark.parametrize("seed", range(3))
def test_the_matrix_has_actual_classes_down_and_predicted_ones_across(seed):
    tree, results, rows = scored(seed, 3)
    classes, predicted = results.table.schema.classes, tree.predict(rows)
    expected = np.array([[((rows["y"] == a) & (predicted == p)).sum() for p in classes] for a in classes])
    assert results.confusion.tolist() == expected.tolist()
    assert [[results.in_cell(a, p).size for p in range(3)] for a in range(3)] == expected.tolist()
    assert list(results.by_class["recall"]) == approx(expected.diagonal() / expected.sum(axis=1))
    assert results.table.take(results.mistakes).size == (rows["y"] != predicted).sum()


@pytest.mark.parametrize("classes, positive", [(2, 0), (2, 1), (3, 1)])
@pytest.mark.parametrize("seed", range(3))
def test_every_threshold_gives_what_counting_gives(seed, classes, positive):
    tree, results, rows = scored(seed, classes)
    label, found = results.table.schema.classes[positive], Thresholds.of(results, positive)
    chances, has_class = tree.predict_proba(rows)[label].to_numpy(), (rows["y"] == label).to_numpy()
    sides = (False, True) if (classes, positive) == (2, 1) else (True, False)
    for threshold in range(0, STEPS + 1, 25):
        called, place = chances >= threshold / STEPS - 1e-12, found.place(threshold)
        expected = [[((has_class == a) & (called == p)).sum() for p in sides] for a in sides]
        assert found.matrices[place].tolist() == expected
        assert [[found.in_cell(threshold, a, p).size for p in range(2)] for a in range(2)] == expected
        assert found.called[place] == approx(called.mean())
        assert found.precision[place] == approx(has_class[called].mean() if called.any() else np.nan, nan_ok=True)
    pairs = np.sign(chances[has_class][:, None] - chances[~has_class])
    assert found.area == approx((pairs.mean() + 1) / 2)
    if classes == 2:
        assert found.matrices[found.place(found.default)].tolist() == results.confusion.tolist()


def test_residuals_and_the_furthest_rows():
    tree, results, rows = scored(0, 0)
    residuals = rows["y"] - tree.predict(rows)
    assert results.rmse == approx((residuals**2).mean() ** 0.5)
    assert abs(results.residuals[results.mistakes[0]]) == approx(residuals.abs().max())


def test_shuffling_the_one_feature_that_matters_leaves_a_coin_toss():
    random = np.random.default_rng(0)
    frame = pd.DataFrame({"noise": random.random(2000), "x": random.choice(["l", "r"], 2000)})
    tree = treeviz.grow(treeviz.load(frame.assign(y=frame["x"] == "l"), "y", ignore=[]), "cart")
    found = permuted(tree._tree, tree._training.table, 0)
    assert (found.drops[0], found.drops[1]) == (0, approx(0.5, abs=0.02))


def test_a_feature_that_gives_the_target_away_is_noticed():
    random = np.random.default_rng(0)
    left = random.random(600) < 0.2
    columns = {
        "copy": np.where(left, "closed", "open"),
        "filled in afterwards": np.where(left, random.random(600), np.nan),
        "strong": left + random.normal(size=600) / 2,
        "names": [f"n{k}" for k in range(600)],
        "constant": 1,
    }
    data = treeviz.load(pd.DataFrame(columns).assign(left=left), "left", ignore=[])
    assert [glance.leak for glance in glances(data._loaded.table)] == [1, 1, None, None, None]
