"""A user's own cut stays where it was put, and the tree grows on below it."""

from dataclasses import replace

import pytest
from helpers import outline
from sklearn.tree import DecisionTreeClassifier

import treeviz
from treeviz.engine.cuts import Cut
from treeviz.engine.editing import move_cut
from treeviz.engine.fitting import fit

IRIS, MELONS = treeviz.load("iris"), treeviz.load("watermelon")


def with_cuts(data, *cuts, algorithm="cart", **settings):
    training = treeviz.grow(data, algorithm, **settings)._training
    return fit(replace(training, recipe=replace(training.recipe, cuts=cuts)))


def test_each_side_grows_as_a_table_of_its_own_rows_would():
    tree = with_cuts(IRIS, ((), Cut(0, 5.72)), max_depth=2)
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
    tree = with_cuts(wine, (way, Cut(0, 11.2)), max_leaf_nodes=3)
    assert [tree.nodes[k].rows for k in tree.nodes[tree.node_at(way)].children] == [1, 110]


@pytest.mark.parametrize("cut", [Cut(0, 99.0), Cut(0, (1,)), Cut(7, 1.0)])
def test_a_cut_that_does_not_divide_the_rows_leaves_the_node_to_the_search(cut):
    assert with_cuts(IRIS, ((), cut)).nodes == with_cuts(IRIS).nodes


def test_categories_in_two_groups_or_a_branch_each():
    grouped, each = (treeviz.Tree(with_cuts(MELONS, ((), Cut(3, at)), max_depth=1)) for at in ((2,), ()))
    assert (outline(grouped), outline(each)) == (
        "Texture(clear|faint:yes blurred:no)",
        "Texture(clear:yes faint:no blurred:no)",
    )


def test_moving_the_first_category_leaves_each_subtree_with_the_others():
    grown = treeviz.grow(MELONS, "cart", max_depth=2, root="Colour")
    training, tree = (
        grown._training,
        with_cuts(MELONS, ((), Cut(0, (0, 1))), ((0,), Cut(3, ())), ((1,), Cut(4, ())), max_depth=2),
    )
    moved = move_cut(training, tree, 0, Cut(0, (1,)))
    assert moved.nodes[0].split.groups == ((0, 2), (1,))
    assert [moved.nodes[k].split.feature for k in moved.nodes[0].children] == [4, 3]
