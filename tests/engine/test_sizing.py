"""Best-first growth, the size that Auto takes, choices at ties, and a tree moved to other rows."""

from dataclasses import replace
from functools import partial

import numpy as np
import pandas as pd
import pytest
from helpers import mixed_data, nodes, outline
from hypothesis import given, settings
from hypothesis import strategies as st
from pytest import approx
from sklearn.datasets import make_classification, make_friedman1
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

import treeviz
from treeviz.engine.best_first import growth_order
from treeviz.engine.editing import finish, root_only
from treeviz.engine.evaluation import folds
from treeviz.engine.fitting import fit, grow, grow_sizes
from treeviz.engine.refitting import refitted
from treeviz.engine.settings import make_recipe
from treeviz.engine.sizing import Finding, auto_size, has_one_answer, is_small
from treeviz.engine.training import Training
from treeviz.engine.tree import Reason

SEEDS, GAPS = st.integers(0, 10_000), st.sampled_from([0, 0.2])
ALGORITHMS = st.sampled_from(["id3", "c45", "cart"])
peer = partial(DecisionTreeRegressor, random_state=0)


def numbers(is_regression):
    """The classes are noisy, since nearly pure nodes have ties, which scikit-learn breaks at random."""
    x, y = make_friedman1(500, 6, random_state=1)
    if not is_regression:
        x, y = make_classification(900, 6, n_informative=4, n_redundant=0, flip_y=0.3, random_state=1)
    frame = pd.DataFrame(x.astype("float32").astype(float)).add_prefix("x")
    return frame, y, treeviz.load(frame.assign(y=y), "y")


def training_of(data, algorithm="cart", **chosen):
    table = data._loaded.table
    return Training(table, make_recipe(table.schema, algorithm, **chosen))


@pytest.mark.parametrize("leaves", [2, 5, 9])
@pytest.mark.parametrize("depth", [None, 3])
def test_the_trees_of_scikit_learn(leaves, depth):
    limits = {"max_leaf_nodes": leaves, "max_depth": depth, "min_samples_leaf": 10}
    x, y, _ = numbers(False)
    for criterion in ("gini", "entropy"):
        ours = treeviz.TreeClassifier(criterion=criterion, **limits).fit(x, y)
        theirs = DecisionTreeClassifier(criterion=criterion, random_state=0, **limits).fit(x, y)
        assert ours.predict_proba(x) == approx(theirs.predict_proba(x))
    x, y, data = numbers(True)
    theirs = peer(**limits).fit(x, y)
    assert list(treeviz.grow(data, **limits).predict(x)) == approx(theirs.predict(x))


def test_growth_is_replayed_in_scikit_learns_order():
    x, y, data = numbers(True)
    tree = grow(training_of(data, max_leaf_nodes=9))
    theirs = peer(max_leaf_nodes=9).fit(x, y).tree_
    in_order = sorted(np.flatnonzero(theirs.children_left > 0), key=lambda index: theirs.children_left[index])
    assert [tree.nodes[index].rows for index in growth_order(tree)] == theirs.n_node_samples[in_order].tolist()


def test_a_split_with_too_many_branches_is_passed_over():
    """Under a = u, b has four branches and removes more. Under a = v, c has two."""
    rows = [("u", b, "m", y) for b, y in zip("pqrs", "KLKL", strict=True)] * 3 + [("v", "p", "m", "M")] * 9
    data = treeviz.load(pd.DataFrame([*rows, ("v", "p", "n", "N")], columns=list("abcy")))
    grown = {size: treeviz.grow(data, "id3", root="a", max_leaf_nodes=size) for size in (4, 5)}
    assert outline(grown[4]) == "a(u:K v:c(m:M n:N))"
    assert outline(grown[5]) == "a(u:b(p:K q:L r:K s:L) v:M)"
    assert "would take the tree past 4 leaves" in str(grown[4].explain(1))


@given(SEEDS, GAPS, st.sampled_from(["id3", "c45", "cart", "j48"]))
def test_with_capacity_for_every_leaf_it_is_the_full_tree(seed, gaps, algorithm):
    data = mixed_data(seed, 20, gaps)
    assert nodes(treeviz.grow(data, algorithm, max_leaf_nodes=10_000)) == nodes(treeviz.grow(data, algorithm))


@settings(max_examples=settings().max_examples * 2 // 3)
@given(SEEDS, GAPS, ALGORITHMS)
def test_sizes_grown_together_are_those_grown_alone(seed, gaps, algorithm):
    data, sizes = mixed_data(seed, gaps=gaps), (2, 3, 5, 8)
    for size, tree in zip(sizes, grow_sizes(training_of(data, algorithm), sizes), strict=True):
        alone = training_of(data, algorithm, max_leaf_nodes=size)
        assert tree.leaves <= size
        assert tree.nodes == grow(alone).nodes == finish(alone, root_only(alone)).nodes


def test_a_forest_keeps_to_its_leaves():
    x, y, _ = numbers(False)
    forest = treeviz.ForestClassifier(3, max_leaf_nodes=4, random_state=0).fit(x, y)
    assert [tree.leaves for tree in forest._forest.trees] == [4, 4, 4]


@pytest.mark.parametrize("leaves", [1, 2.5, "auto"])
def test_a_limit_that_is_no_count_is_refused(leaves):
    with pytest.raises(treeviz.TreevizError, match="max_leaf_nodes must be a whole number of 2 or more"):
        treeviz.grow(treeviz.load("loan"), max_leaf_nodes=leaves)


def auto(data, algorithm="cart", **chosen):
    training = training_of(data, algorithm, **chosen)
    return auto_size(training.table, training.table, training.recipe, 0)


def drawn(target, seed=0, rows=1_000):
    """The target is a function of three columns of noise, and of a random number from 0 to 1 for each row."""
    random = np.random.default_rng(seed)
    frame = pd.DataFrame(random.normal(size=(rows, 3)).round(2), columns=list("abc"))
    return treeviz.load(frame.assign(y=target(frame, random.random(rows))), "y")


def rare_class(x, luck):
    return luck < np.where(x["a"] > 0.7, 0.2, 0.02)


def test_auto_takes_the_smallest_tree_within_one_standard_error():
    data = numbers(True)[2]
    table, sizes = data._loaded.table, range(2, 13)
    errors = [
        [np.mean((peer(max_leaf_nodes=k).fit(rows.x.T, rows.y).predict(test.x.T) - test.y) ** 2) for k in sizes]
        for rows, test in folds(table, 0)
    ]
    means, spreads = np.mean(errors, axis=0), np.std(errors, axis=0, ddof=1) / np.sqrt(5)
    expected = sizes[np.flatnonzero(means <= means.min() + spreads[means.argmin()])[0]]
    assert auto(data).leaves == expected and 2 < expected < sizes[means.argmin()]


@pytest.mark.parametrize(("algorithm", "values", "leaves"), [("cart", 5, 2), ("id3", 5, 5), ("id3", 15, 15)])
def test_auto_never_takes_the_bare_root(algorithm, values, leaves):
    """The feature says nothing, so no tree beats the root."""
    frame = pd.DataFrame({"a": [f"v{k % values}" for k in range(300)], "y": ["p"] * 270 + ["q"] * 30})
    data = treeviz.load(frame)
    assert treeviz.grow(data, algorithm, max_leaf_nodes=auto(data, algorithm).leaves)._tree.leaves == leaves


def test_auto_passes_over_a_tree_with_one_answer_that_scores_as_well():
    """Where a and b are both high, just over half the rows are of the rarer class."""
    data = drawn(lambda x, luck: luck < np.where(x["a"] > 0, np.where(x["b"] > 0.5, 0.55, 0.3), 0.1), seed=1)
    table, size = data._loaded.table, auto(data)
    scores = np.array(
        [
            [DecisionTreeClassifier(max_leaf_nodes=k).fit(a.x.T, a.y).score(b.x.T, b.y) for k in range(2, 13)]
            for a, b in folds(table, 0)
        ]
    )
    means = scores.mean(axis=0)
    is_near_best = means >= means.max() - scores[:, means.argmax()].std(ddof=1) / np.sqrt(5)
    assert is_near_best[0] and has_one_answer(grow(training_of(data, max_leaf_nodes=2)))
    assert size.finding is Finding.TELLS_APART and is_near_best[size.leaves - 2]
    assert treeviz.grow(data, max_leaf_nodes=size.leaves).predict(data).nunique() == 2


def test_a_class_that_is_nowhere_the_majority_has_its_rates_shown_or_else_its_weight_raised():
    size = auto(drawn(rare_class))
    assert (size.leaves, size.finding) == (2, Finding.RATES_DIFFER)
    assert auto(drawn(rare_class), class_weight="balanced").finding is Finding.TELLS_APART


def test_a_rare_class_that_has_a_place_of_its_own_is_found():
    size = auto(drawn(lambda x, _: x["a"] > 1.8))
    assert (size.leaves, size.finding) == (2, Finding.BEATS_GUESSING)


@pytest.mark.parametrize("noise", [lambda _, luck: luck < 0.5, lambda _, luck: luck < 0.1, lambda _, luck: luck])
def test_auto_seldom_finds_anything_in_noise(noise):
    assert sum(auto(drawn(noise, seed, 200)).finding is Finding.NOTHING for seed in range(5)) >= 4


@given(SEEDS, st.integers(8, 30), ALGORITHMS)
def test_small_means_twelve_leaves_at_most(seed, rows, algorithm):
    training = training_of(mixed_data(seed, rows), algorithm)
    assert is_small(training.table, training.recipe) == (grow(training).leaves <= 12)


def test_a_choice_counts_only_at_a_tie():
    """In Zhou's table, Stem, Navel and Touch tie at 0.458 bits where the texture is clear. Colour has 0.043."""
    training = training_of(treeviz.load("watermelon"), "id3")
    names = training.table.schema.names

    def asked(name, **limits):
        recipe = replace(training.recipe, tie_choices=(((0,), names.index(name)),), **limits)
        node = fit(Training(training.table, recipe)).nodes[1]
        return names[node.split.feature], node.reason

    assert asked("Touch") == asked("Touch", max_leaf_nodes=9) == ("Touch", Reason.USER)
    assert asked("Colour") == ("Stem", Reason.SEARCH)


@settings(max_examples=settings().max_examples * 2 // 3)
@given(SEEDS, GAPS, ALGORITHMS)
def test_a_tree_moved_to_its_own_rows_in_another_order_answers_alike(seed, gaps, algorithm):
    data = mixed_data(seed, gaps=gaps)
    tree = treeviz.grow(data, algorithm, max_depth=3)
    shuffled = treeviz.load(data.frame.sample(frac=1, random_state=seed)[list("dcbay")], "y", ignore=[])
    moved = treeviz.Tree(refitted(tree._tree, training_of(shuffled, algorithm)))
    expected = tree.predict_proba(data.frame)
    assert moved.predict_proba(data.frame)[expected.columns].to_numpy() == approx(expected.to_numpy())


def test_a_moved_tree_follows_the_columns_and_categories():
    data = treeviz.load("tennis")
    tree = treeviz.grow(data, "id3")._tree
    frame = data.frame.replace({"Overcast": "Fog"}).drop(columns="Wind")
    moved = treeviz.Tree(refitted(tree, training_of(treeviz.load(frame), "id3")))
    assert outline(moved) == "Outlook(Sunny:Humidity(High:No Normal:Yes) Rain:Yes Fog:Yes)"
