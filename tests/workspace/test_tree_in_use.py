"""These tests edit the tree in use and open saved trees, without drawing a page."""

import io
import json
import random

import pytest
from helpers import mixed_frame, outline
from pageless import PagelessVisit, act
from sklearn.tree import DecisionTreeClassifier

import treeviz
from treeviz.engine.manual_splits import ManualSplit
from treeviz.workspace.actions import role_actions, saved_trees, view_actions
from treeviz.workspace.actions.tree_editing import apply_split, grow_below, make_leaf
from treeviz.workspace.state.workspace import Upload

IRIS = "data=iris&algorithm=cart&depth=3"
TABLE = mixed_frame(0, 600).to_csv(index=False).encode()


def shape(visit):
    return outline(treeviz.Tree(visit.study.tree))


def elsewhere(visit):
    """Open the address in another browser."""
    return PagelessVisit(visit.link)


def saving(tree):
    return saved_trees.open_file(Upload("tree.json", json.dumps(tree.to_dict()).encode()))


@pytest.mark.parametrize("settings", ["depth=1", "leaves=2", "algorithm=rpart&min_split=150"])
def test_a_leaf_at_the_limit_can_still_be_grown(settings):
    visit = act(PagelessVisit(f"/?data=iris&algorithm=cart&{settings}"), grow_below((1,)))
    assert [node.rows for node in visit.study.tree.nodes] == [150, 50, 100, 54, 46]  # as in scikit-learn's guide


def test_making_a_leaf_changes_no_other_branch():
    visit = act(PagelessVisit("/build?data=moons&algorithm=cart&leaves=9"), apply_split((), ManualSplit(0, 0.5)))
    act(visit, apply_split((0,), ManualSplit(1, 0.1)), grow_below(()))

    def right_branch():
        tree = visit.study.tree
        return [tree.nodes[index].rows for index in tree.below(tree.node_at((1,)))]

    before = right_branch()
    act(visit, make_leaf((0,)))
    assert right_branch() == before and visit.study.tree.leaves < 9


def test_a_split_that_pruning_would_take_away_is_kept():
    visit = act(PagelessVisit("/?data=iris&algorithm=j48&depth=1"), apply_split((), ManualSplit(1, 2.1)))
    assert visit.study.tree.nodes[0].split.feature == 1


def test_a_moved_cut_keeps_the_splits_that_were_made_below_it_on_their_sides():
    visit = PagelessVisit("/build?data=watermelon&algorithm=cart&cuts=0~0.1,0.3~,1.4~")
    tree = act(visit, apply_split((), ManualSplit(0, (1,)))).study.tree
    assert tree.nodes[0].split.groups == ((0, 2), (1,))
    assert [tree.nodes[k].split.feature for k in tree.nodes[0].children] == [4, 3]


def asked(visit):
    tree = visit.study.tree
    return [tree.schema.names[tree.nodes[index].split.feature] for index in tree.splits]


def test_a_moved_cut_keeps_a_split_of_ones_own_in_the_algorithms_tree_and_in_a_saved_one():
    visit = act(
        PagelessVisit("/?data=iris&algorithm=cart&depth=1"),
        apply_split((1,), ManualSplit(1, 3.0)),
        apply_split((), ManualSplit(2, 3.4)),
    )
    assert asked(visit) == ["petal length", "sepal width"] and visit.study.tree.nodes[1].rows == 53
    again = act(
        PagelessVisit("/?data=iris"), saving(treeviz.Tree(visit.study.tree)), apply_split((), ManualSplit(2, 3.1))
    )
    assert asked(again) == asked(visit) and again.study.tree.nodes[1].rows == 51


def test_a_cut_outlasts_ignoring_another_column_and_a_tree_ignoring_its_own():
    visit = act(
        PagelessVisit(f"/?{IRIS}"),
        apply_split((), ManualSplit(1, 3.05)),
        role_actions.ignore_columns(["sepal length"], True),
    )
    assert asked(elsewhere(visit))[0] == "sepal width"
    own = shape(visit)
    assert len(act(visit, role_actions.ignore_columns(["sepal width"], True)).study.tree) == 1
    assert shape(act(visit, role_actions.ignore_columns(["sepal width"], False))) == own


def test_a_saved_tree_brings_back_the_types_of_its_columns():
    visit = act(PagelessVisit("/?data=penguins&algorithm=cart&depth=1"), role_actions.treat_column("body_mass_g", 3))
    saved = treeviz.Tree(
        act(visit, apply_split((), ManualSplit(visit.study.schema.names.index("body_mass_g"), ()))).study.tree
    )
    assert shape(act(PagelessVisit("/?data=penguins"), saving(saved))) == shape(visit)


@pytest.mark.parametrize("seed", range(4))
def test_a_link_gives_the_tree_after_any_edits(seed):
    chance = random.Random(seed)
    start = ["/?data=penguins&algorithm=cart&leaves=7", "/build?data=watermelon3", "/?data=penguins&algorithm=j48"]
    visit = PagelessVisit([*start, "/?data=diabetes&algorithm=rpart"][seed])
    for _ in range(12):
        tree = visit.study.tree
        node = chance.choice([k for k, each in enumerate(tree.nodes) if each.children or each.is_mixed_leaf])
        way, splits = tree.branches_to(node), visit.study.report(visit.study.grown, node).best_splits
        cuts = [apply_split(way, ManualSplit.from_split(split)) for split in splits.values()]
        act(visit, chance.choice([make_leaf(way), grow_below(way), *chance.sample(cuts, min(3, len(cuts)))]))
    assert elsewhere(visit).study.tree.nodes == visit.study.tree.nodes and visit.study.is_by_hand


def test_a_saved_tree_finds_its_target_and_its_test_share():
    visit = PagelessVisit().upload(TABLE)
    other = next(name for name in visit.study.schema.names)
    saved = treeviz.Tree(
        act(visit, role_actions.assign_roles(target=other), view_actions.change_view(test=10)).study.tree
    )
    again = act(PagelessVisit(), saving(saved)).upload(TABLE)
    assert again.study.tree.fingerprint == visit.study.tree.fingerprint and again.study.held_out == 10


def test_a_tree_from_scikit_learn_is_shown_with_its_rows():
    iris = treeviz.load("iris")
    x, y = iris.frame[iris.features], iris.frame[iris.target]
    model = DecisionTreeClassifier(max_depth=3, random_state=0).fit(x, y)
    visit = act(PagelessVisit("/?data=iris"), saving(treeviz.from_sklearn(model, x, y)))
    assert visit.study.view.start and visit.study.score(visit.study.tree, visit.study.parts.training) == model.score(
        x, y
    )


def test_an_unrelated_upload_closes_a_saved_tree():
    visit = act(PagelessVisit(), saving(treeviz.grow(treeviz.load("iris")))).upload(TABLE)
    assert visit.study.saved_tree is None and visit.study.schema.names == treeviz.load(io.BytesIO(TABLE)).features
