"""Each difference is put down to the setting that makes it."""

from itertools import permutations

import pandas as pd
import pytest
from helpers import mixed_data, outline, report

import treeviz
from treeviz.engine.recipes import RECIPES
from treeviz.explain.causes import CausalFactor, cause
from treeviz.explain.comparison import compare
from treeviz.phrase.causes import explanation, verdict_on
from treeviz.phrase.document import as_text


def differences(data, *trees):
    table = data._loaded.table
    for place in compare([tree._tree for tree in trees], table, table).differences:
        yield [report(tree, index) for tree, index in zip(trees, place, strict=True)]


def said(data, first, second):
    reports = next(differences(data, treeviz.grow(data, **first), treeviz.grow(data, **second)))
    return str(verdict_on(cause(*reports)))


ID3, C45, CART = ({"algorithm": name} for name in ("id3", "c45", "cart"))
CHAID = {"algorithm": "chaid", "min_samples_split": 2, "min_samples_leaf": 1}


@pytest.mark.parametrize(
    ("sample", "first", "second", "expected"),
    [
        ("wine", ID3, CART, "the criterion"),
        ("watermelon", ID3, CART, "multiway against binary splits, not the criterion"),
        ("watermelon", ID3, C45, "a tie"),  # Zhou: Stem, Navel and Touch all gain 0.458
        ("iris", CART | {"max_depth": 1}, CART, "the limit on size"),
        ("iris", CART, CART | {"ccp_alpha": 0.1}, "pruning"),
        ("iris", CART, CART | {"min_samples_leaf": 60}, "the limits on growth"),
        ("penguins", CART, CHAID, "CHAID's merging by significance"),
        ("iris", CART | {"root": "sepal width"}, CART, "a choice of yours"),
    ],
)
def test_the_cause(sample, first, second, expected):
    assert said(treeviz.load(sample), first, second) == f"The cause is {expected}."


def test_each_experiment_is_the_tree_that_the_library_grows_with_that_one_change():
    data = treeviz.load("watermelon")
    reports = next(differences(data, treeviz.grow(data, "id3"), treeviz.grow(data, "cart")))
    by_gini, in_two = cause(*reports).experiments
    assert by_gini.split == treeviz.grow(data, "id3", criterion="gini")._tree.nodes[0].split and by_gini.is_as_first
    assert in_two.split == treeviz.grow(data, "id3", categories="subset")._tree.nodes[0].split and in_two.is_as_second


def test_two_thresholds_of_one_feature_can_tie():
    """Either cut leaves one row wrong, but Gini prefers the second."""
    data = treeviz.load(pd.DataFrame({"x": [0.5 * k for k in range(7)], "y": list("ppqpqqq")}), ignore=[])
    first, second = (CART | {"criterion": name, "max_depth": 1} for name in ("misclassification", "gini"))
    assert outline(treeviz.grow(data, **first)) != outline(treeviz.grow(data, **second))
    assert said(data, first, second) == "The cause is a tie."


@pytest.mark.parametrize("seed", range(3))
def test_every_difference_between_two_algorithms_has_a_cause(seed):
    data = mixed_data(seed, 60, gaps=0.1 * seed)
    trees = [treeviz.grow(data, name, max_depth=3) for name in RECIPES]
    found = [(cause(*reports), reports) for pair in permutations(trees, 2) for reports in differences(data, *pair)]
    assert {CausalFactor.CRITERION, CausalFactor.BRANCHING} & {factor for each, _ in found for factor in each.factors}
    for each, reports in found:
        assert "The cause is" in as_text(explanation(each, *zip("AB", reports, strict=True)))
