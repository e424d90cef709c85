"""A feature with a branch for each of very many categories is passed over, and is named wherever it stops a tree."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from helpers import nodes, outline, report

import treeviz
from treeviz.engine.ensembles.forest import grow_forest
from treeviz.engine.fitting import grow
from treeviz.engine.search import screening
from treeviz.engine.sizing import is_small
from treeviz.explain.report import Verdict


def shops(count, gaps, *others):
    """The shop tells the class wherever it is known. Half the rows lack it if there are `gaps`."""
    random, shop = np.random.default_rng(0), np.arange(8 * count) // 2 % count
    labels = [None if gaps and row % 2 else f"s{k}" for row, k in enumerate(shop)]
    numbers = {name: shop % 2 + random.normal(0, 2, len(shop)) for name in others}
    return treeviz.load(pd.DataFrame({"shop": labels, **numbers, "y": shop % 2 == 0}), target="y", ignore=[])


@pytest.mark.parametrize(("count", "root"), [(99, "shop"), (100, "x")])
def test_the_limit_is_a_fiftieth_of_the_average_row(count, root):
    """Each of 99 branches holds 4 whole rows and a 99th of 396 others, which is 8 rows of 400."""
    assert nodes(treeviz.grow(shops(count, True, "x"), "id3", max_depth=1))[0]["feature"] == root


@pytest.mark.parametrize("algorithm", ["id3", "c45"])
def test_the_tree_is_that_of_the_other_features(algorithm, monkeypatch):
    monkeypatch.setattr(screening, "MIN_SCREENED", 1)
    data = shops(400, True, *"abcd")
    tree, without = (
        treeviz.grow(each, algorithm, max_depth=3) for each in (data, treeviz.load(data.frame, "y", ignore=["shop"]))
    )
    assert outline(tree) == outline(without)
    shop = next(each for each in report(tree).candidates if each.feature == 0)
    assert (shop.verdict, shop.gain) == (Verdict.MANY_BRANCHES, pytest.approx(0.5))
    assert "shop is passed over: each row that lacks it would be divided among 400" in str(tree.explain(0))


@pytest.mark.parametrize(
    ("algorithm", "gaps", "settings"),
    [("id3", False, {}), ("id3", True, {"root": "shop"}), ("cart", True, {}), ("j48", True, {"prune": None})],
)
def test_other_trees_still_split_on_it(algorithm, gaps, settings):
    assert nodes(treeviz.grow(shops(120, gaps, "x"), algorithm, max_depth=1, **settings))[0]["feature"] == "shop"


def test_a_forest_draws_another_feature_in_its_place():
    whole = treeviz.grow(shops(120, True, "x"), "id3", max_depth=1)._rows()
    assert [tree.features_used for tree in grow_forest(whole, 8, 1, seed=0).trees] == [{1}] * 8


@pytest.mark.parametrize(("max_nodes", "root"), [(41, 0), (40, 1)])
def test_a_feature_that_alone_would_pass_the_limit_on_nodes_is_passed_over(max_nodes, root):
    training = treeviz.grow(shops(40, False, "x"), "id3", max_depth=1)._rows()
    assert grow(replace(training, recipe=replace(training.recipe, max_nodes=max_nodes))).features_used == {root}


def test_a_split_with_many_branches_makes_a_tree_too_large_to_read():
    training = treeviz.grow(shops(40, False), "id3")._rows()
    assert not is_small(training.table, training.recipe)


@pytest.mark.parametrize(
    ("gaps", "settings", "cause"),
    [
        (True, {}, "shop is passed over: each row that lacks it would be divided among 120 branches"),
        (False, {"max_leaf_nodes": 8}, "past 8 leaves. The best feature, shop, needs 120 branches"),
    ],
)
def test_a_tree_of_one_leaf_names_the_feature_and_the_cause(gaps, settings, cause):
    with pytest.warns(UserWarning, match=cause):
        tree = treeviz.grow(shops(120, gaps), "id3", **settings)
    assert len(nodes(tree)) == 1 and cause in str(tree.explain(0))
