import numpy as np
import pytest
from helpers import mixed_data
from pytest import approx
from scipy import stats
from sklearn import metrics
from sklearn.ensemble import RandomForestClassifier, RandomForestRegressor
from sklearn.model_selection import KFold, cross_val_score

import treeviz
from treeviz.engine.ensembles.forest import grow_forest
from treeviz.engine.evaluation import FoldScores, FoldTrees, cross_validate, folds, hold_out
from treeviz.engine.prediction import predict
from treeviz.engine.settings import make_recipe
from treeviz.engine.training import Training
from treeviz.explain.results import Results


def table_of(name):
    return treeviz.load(name)._loaded.table


def test_held_out_rows_are_stratified_seeded_and_apart():
    table = table_of("imbalanced")
    rest, held = hold_out(table, 0.25, seed=1)
    assert np.bincount(held.labels).tolist() == [95, 5]
    assert sorted([*rest.positions, *held.positions]) == list(range(400))
    assert hold_out(table, 0.25, 1)[1].fingerprint == held.fingerprint != hold_out(table, 0.25, 2)[1].fingerprint


def test_every_row_is_tested_once():
    tested = [test for _, test in folds(table_of("iris"), 0)]
    assert sorted(np.concatenate([test.positions for test in tested])) == list(range(150))
    assert all(np.bincount(test.labels).tolist() == [10, 10, 10] for test in tested)


@pytest.mark.parametrize("classes", [0, 3])
def test_cutting_back_scores_as_growing_again_does(classes):
    table = mixed_data(3, rows=90, gaps=0.1, classes=classes)._loaded.table
    recipe = make_recipe(table.schema, "cart")
    grown = FoldTrees(table, recipe, 0)
    pruned = cross_validate(table, make_recipe(table.schema, "cart", ccp_alpha=0.02), 0)
    assert grown.by_alpha(np.array([0.02]), by_errors=False).values[:, 0] == approx(pruned.values)


def test_the_one_standard_error_rule():
    # The means are 0.80, 0.90, 0.88 and 0.70, and the best has a standard error of 0.03.
    scores = FoldScores(np.array([[0.8, 0.87, 0.88, 0.7], [0.8, 0.93, 0.88, 0.7]]))
    assert scores.near_best(0).tolist() == [False, True, False, False]
    assert scores.near_best(1).tolist() == [False, True, True, False]


def test_a_lead_counts_only_beyond_the_noise():
    noise = np.array([-0.02, -0.01, 0, 0.01, 0.02])
    bar = stats.t.ppf(0.975, 4) * noise.std(ddof=1) * np.sqrt(1 / 5 + 1 / 4)
    base = FoldScores(np.full(5, 0.8))
    assert [FoldScores(0.8 + noise + lead).beats(base) for lead in (0, bar * 0.98, bar * 1.02)] == [False, False, True]


def test_results_match_scikit_learns_metrics():
    for name in ("wine", "diabetes"):
        rest, held = hold_out(table_of(name), 0.4, 0)
        results = Results.of(treeviz.grow(treeviz.load(name), rows=rest.positions, max_depth=2)._tree, rest, held)
        pair = held.y, results.predicted
        if name == "wine":
            assert (results.confusion == metrics.confusion_matrix(*pair)).all()
            assert list(results.by_class["precision"]) == approx(metrics.precision_score(*pair, average=None))
            assert list(results.by_class["recall"]) == approx(metrics.recall_score(*pair, average=None))
        else:
            assert (results.rmse, results.score) == approx(
                (metrics.root_mean_squared_error(*pair), metrics.r2_score(*pair))
            )


@pytest.mark.parametrize(
    ("name", "ours", "peer"),
    [
        ("wine", treeviz.ForestClassifier(40, random_state=0), RandomForestClassifier(40, random_state=0)),
        (
            "diabetes",
            treeviz.ForestRegressor(40, random_state=0),
            RandomForestRegressor(40, max_features=3, random_state=0),
        ),
    ],
)
def test_the_forest_is_as_good_as_scikit_learns(name, ours, peer):
    data, splitter = treeviz.load(name), KFold(5, shuffle=True, random_state=0)
    mine, theirs = (
        cross_val_score(m, data.frame[data.features], data.frame[data.target], cv=splitter) for m in (ours, peer)
    )
    assert abs(mine.mean() - theirs.mean()) < max(0.02, theirs.std(ddof=1) / np.sqrt(5))


def test_out_of_bag_uses_only_rows_that_were_not_drawn():
    table = table_of("moons")
    forest = grow_forest(Training(table, make_recipe(table.schema, "cart")), 3, 1, seed=0)
    left_out = forest.training(0).sample_weight == 0
    assert 0.3 < left_out.mean() < 0.45
    assert forest.out_of_bag(table.schema.target.score)[0] == approx(
        np.mean(predict(forest.trees[0], table.x)[left_out] == table.y[left_out])
    )
