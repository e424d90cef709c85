"""A manual split stays where it was put, and the tree grows on below it."""

from dataclasses import replace

import pytest
from helpers import outline
from sklearn.tree import DecisionTreeClassifier

import treeviz
from treeviz.engine.editing import edited, root_only
from treeviz.engine.evaluation import hold_out
from treeviz.engine.fitting import fit
from treeviz.engine.manual_splits import ManualSplit
from treeviz.engine.training import Training
from treeviz.engine.tree_edits import EditMark

IRIS, MELONS = treeviz.load("iris"), treeviz.load("watermelon")


def with_cuts(data, *cuts, algorithm="cart", **settings):
    training = treeviz.grow(data, algorithm, **settings)._training
    return fit(replace(training, recipe=replace(training.recipe, manual_splits=cuts)))


def test_each_side_grows_as_a_table_of_its_own_rows_would():
    tree = with_cuts(IRIS, ((), ManualSplit(0, 5.72)), max_depth=2)
    assert tree.nodes[0].split.value == 5.75
    frame = IRIS.frame
    for child, rows in zip(
        tree.nodes[0].children, (frame["sepal length"] <= 5.75, frame["sepal length"] > 5.75), strict=True
    ):
        peer = DecisionTreeClassifier(max_depth=1).fit(frame[rows][IRIS.features], frame[rows][IRIS.target]).tree_
        assert sorted(tree.nodes[k].rows for k in tree.nodes[child].children) == sorted(peer.n_node_samples[1:])


def test_a_poor_cut_keeps_its_place_in_a_tree_that_grows_best_first():
    wine = treeviz.load("wine")
    usual = with_cuts(wine, max_leaf_nodes=3)
    (way,) = (usual.branches_to(index) for index in usual.splits[1:])
    tree = with_cuts(wine, (way, ManualSplit(0, 11.2)), max_leaf_nodes=3)
    assert [tree.nodes[k].rows for k in tree.nodes[tree.node_at(way)].children] == [1, 110]


@pytest.mark.parametrize("cut", [ManualSplit(0, 99.0), ManualSplit(0, (1,)), ManualSplit(7, 1.0)])
def test_a_manual_split_that_does_not_divide_the_rows_leaves_the_node_to_the_search(cut):
    assert with_cuts(IRIS, ((), cut)).nodes == with_cuts(IRIS).nodes


def test_categories_in_two_groups_or_a_branch_each():
    grouped, each = (treeviz.Tree(with_cuts(MELONS, ((), ManualSplit(3, at)), max_depth=1)) for at in ((2,), ()))
    assert (outline(grouped), outline(each)) == (
        "Texture(clear|faint:yes blurred:no)",
        "Texture(clear:yes faint:no blurred:no)",
    )


def test_a_typed_threshold_stays_where_it_was_typed():
    tree = with_cuts(IRIS, ((), ManualSplit(0, 5.72, is_exact=True)), max_depth=1)
    assert (tree.nodes[0].split.value, tree.nodes[1].rows) == (5.72, (IRIS.frame["sepal length"] <= 5.72).sum())


def by_hand(data, edits, algorithm, prune=None, **settings):
    """Give the tree that the edits make of an empty one, and the algorithm's."""
    training, validation = treeviz.grow(data, algorithm, **settings)._training, None
    if prune:
        rows, validation = hold_out(training.table, 0.3, 0)
        training = Training(rows, replace(training.recipe, prune=prune))
    return edited(training, root_only(training), edits, validation), fit(training, validation)


SETTINGS = [
    {"algorithm": "id3", "max_depth": 2},
    {"algorithm": "cart", "max_leaf_nodes": 6},
    {"algorithm": "cart", "ccp_alpha": 0.02},
    {"algorithm": "j48"},
    {"algorithm": "rpart"},
    {"algorithm": "cart", "prune": "validation_pre"},
    {"algorithm": "cart", "prune": "validation_post"},
]


@pytest.mark.parametrize("settings", SETTINGS, ids=str)
@pytest.mark.parametrize("name", ["penguins", "moons"])
def test_growing_on_from_an_empty_tree_gives_the_algorithms(name, settings):
    own, theirs = by_hand(treeviz.load(name), (((), EditMark.GROW),), **settings)
    assert own.nodes == theirs.nodes and own.splits


@pytest.mark.parametrize("settings", SETTINGS, ids=str)
def test_a_poor_split_by_hand_outlasts_pruning_while_what_grows_below_it_is_pruned(settings):
    moons, edits = treeviz.load("moons"), (((), ManualSplit(0, -0.9, is_exact=True)), ((), EditMark.GROW))
    own, _ = by_hand(moons, edits, **settings)
    assert own.nodes[0].split.value == -0.9 and 2 < own.leaves < by_hand(moons, edits, "cart")[0].leaves


def test_an_edit_whose_node_is_gone_is_passed_over():
    own, _ = by_hand(
        IRIS, (((), ManualSplit(2, 2.45)), ((1, 0), ManualSplit(3, 1.0)), ((0,), ManualSplit(2, 9.0))), "cart"
    )
    assert [node.rows for node in own.nodes] == [150, 50, 100]
