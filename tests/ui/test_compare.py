"""Compare's two views: the rankings, each pair of trees, the examples and the class mix."""

import html
import re
from itertools import combinations

import numpy as np
import pytest
from driver import Visit, act
from sklearn.tree import DecisionTreeRegressor

import treeviz
from treeviz.workspace.actions.prediction_actions import bring_test_file
from treeviz.workspace.actions.table_actions import choose_table
from treeviz.workspace.actions.view_actions import change_view
from treeviz.workspace.derived.compared import compared_trees
from treeviz.workspace.state.workspace import Upload


def rankings(visit):
    """Give each column's title, and its rows as they read. A row whose place has changed ends in a star."""
    (body,) = (each.proto.body for each in visit.app.get("html") if 'class="tv-rankings"' in each.proto.body)

    def read(look, row):
        return " ".join(html.unescape(re.sub("<[^>]+>", "", row)).split()) + " *" * ("tv-moved" in look)

    return {
        title: [read(*row) for row in re.findall('<li class="(.*?)">(.*?)</li>', rows)]
        for title, rows in re.findall("<header>(.*?)</header>(.*?)</section>", body)
    }


def notes(visit):
    return [{int(k): note["text"] for k, note in each["marks"]["notes"].items()} for each in visit.components("canvas")]


def test_the_first_screen_ranks_by_all_three_criteria():
    """The gains and Gini indices are those of Li Hang's examples 5.2 and 5.4."""
    assert rankings(Visit("/compare")) == {
        "A: Information gain, bits (higher is better)": [
            "1 Owns a house chosen by A 0.420",
            "2 Credit rating 0.363",
            "3 Has a job 0.324",
            "4 Age 0.083",
        ],
        "Gain ratio (higher is better)": [
            "1 Owns a house 0.433",
            "2 Has a job 0.352 *",
            "3 Credit rating 0.232 *",
            "4 Age 0.052",
        ],
        "B: Gini index (lower is better)": [
            "1 Owns a house chosen by B 0.267",
            "2 Has a job 0.320",
            "2 Credit rating 0.320 *",
            "4 Age 0.440",
        ],
    }


def test_the_rankings_are_of_the_first_difference_or_of_the_selected_node():
    """Zhou: among the clear melons three features gain 0.458, and at the root Texture gains 0.381."""
    visit = Visit("/compare?data=watermelon&against=c45")
    gain, _, ratio = rankings(visit).values()
    assert gain[:3] == ["1 Stem chosen by A 0.458", "1 Touch 0.458", "1 Navel 0.458"]
    assert ratio[0] == "1 Touch chosen by B 0.499" and "where Texture is clear (9 rows)" in visit.text
    gain, *_ = rankings(act(visit, change_view(node=0))).values()
    assert gain[0] == "1 Texture chosen by A 0.381"
    assert "There is nothing to rank where Texture is blurred" in act(visit, change_view(node=3)).text


def test_a_feature_that_leads_and_may_not_compete_says_why():
    rows = [f"{'u' if k < 3 else 'v'},{'abcd'[k // 4]},{'ppppppqqppqqqqqq'[k]}" for k in range(16)]
    visit = Visit("/compare?algorithm=c45&depth=1").upload("\n".join(["rare,group,y", *rows]).encode())
    first, second = next(iter(rankings(visit).values()))
    assert first.startswith("1 rare Gain is below the average") and second.startswith("2 group chosen by A")


def test_a_numeric_target_is_ranked_by_the_squared_error_that_scikit_learn_leaves():
    frame = treeviz.load("diabetes").frame
    x, y = frame[["s5"]], frame.iloc[:, -1]
    left = np.sum((y - DecisionTreeRegressor(max_depth=1).fit(x, y).predict(x)) ** 2)
    ((title, rows),) = rankings(Visit("/compare?data=diabetes&depth=1&against=cart:2&node=0")).items()
    assert (title, rows[0]) == ("A, B: Squared error (lower is better)", f"1 s5 chosen by A, B {left:,.0f}")


def test_criteria_ranks_with_a_branch_for_each_category():
    """Zhou's section 4.2.1."""
    gain, _, gini = rankings(Visit("/criteria?data=watermelon&tab=ranking")).values()
    assert gain[:2] == ["1 Texture 0.381", "2 Navel 0.289"] and gain[-1] == "6 Touch 0.006"
    assert gini[0] == "1 Texture 0.277"


def test_two_rivals_that_part_below_a_difference_from_the_first_tree():
    """ID3 and C4.5 share the root of the watermelons, which CART splits in two."""
    visit = Visit("/compare?data=watermelon&algorithm=cart&against=id3,c45")
    assert notes(visit) == [{0: "≠ B, C"}, {0: "≠ A", 1: "≠ C"}, {0: "≠ A", 1: "≠ B"}]
    assert "A ≠ B" in visit.text and "A ≠ C" in visit.text and "B ≠ C" not in visit.text
    visit.click("B ≠ C: a tie")
    assert "B splits on Stem" in visit.text and "C splits on Touch" in visit.text and "A ≠ B" not in visit.text
    assert "C splits on Touch" in visit.reloaded().text


@pytest.mark.parametrize("data", ["penguins", "watermelon_gaps", "imbalanced"])
def test_three_trees_have_just_the_differences_that_their_pairs_have_alone(data):
    study, names = Visit(f"/?data={data}&algorithm=cart&test=0").study, ("cart", "id3", "c45")
    three = compared_trees(study.varied(against=names[1:]))
    listed = [(pair, *map(twins.get, pair)) for twins in three.differences for pair in three.differing_pairs(twins)]
    alone = [
        ((one, other), *place)
        for one, other in combinations(range(3), 2)
        for place in compared_trees(study.varied(algorithm=names[one], against=(names[other],))).comparison.differences
    ]
    assert sorted(listed) == sorted(alone) != []


@pytest.mark.parametrize("algorithm", ["id3", "c45", "cart"])
def test_the_three_criteria_of_the_books_are_one_click_away(algorithm):
    visit = Visit(f"/compare?algorithm={algorithm}").click("Add a third")
    assert sorted(each.tree.recipe.algorithm for each in compared_trees(visit.study).grown) == ["c45", "cart", "id3"]


def test_where_the_trees_are_the_same_a_sample_is_offered_on_which_no_two_are():
    visit = Visit("/compare").click("See it on Watermelon 3.0")
    assert all(each.differences for each in compared_trees(visit.study).pairs.values())
    assert [rows[0].split()[1] for rows in rankings(visit).values()] == ["Texture", "Sugar", "Texture"]
    for other in (visit, Visit("/compare?lesson=gini")):
        assert not [each for each in other.app.button if each.label.startswith("See it on")]


def test_an_example_leaves_a_table_its_pruning_and_its_test_file():
    table = "\n".join(["size,sold", *(f"{k},{'yes' if k > 9 or k == 3 else 'no'}" for k in range(20))]).encode()
    visit = Visit("/compare").upload(table)
    test_file = bring_test_file(Upload("later.csv", b"size,sold\n1,no\n15,yes\n16,no\n"))
    data = act(visit, change_view(prune="cost_complexity", alpha=0.07), test_file).study.view.data

    def kept():
        study = visit.study
        return (
            study.view.data,
            study.recipe.algorithm,
            study.recipe.ccp_alpha,
            study.parts.test and study.parts.test.size,
        )

    assert kept() == (data, "id3", 0.07, 3)
    for back in (lambda: visit.click("Undo"), lambda: act(visit, choose_table(data))):
        visit.click("Entropy against Gini")
        assert kept() == ("wine", "cart", None, None)
        assert "Entropy against Gini" not in [each.label for each in visit.app.button]
        back()
        assert kept() == (data, "id3", 0.07, 3)


def test_a_tree_made_by_hand_meets_the_algorithms_tree_under_the_same_settings():
    visit = Visit("/compare?data=iris&algorithm=cart&criterion=entropy&min_leaf=20&depth=3&cuts=0:5.45&tab=quality")
    usual = treeviz.grow(treeviz.load("iris"), "cart", criterion="entropy", min_samples_leaf=20, max_depth=3)._tree
    own, rival = (each.tree for each in compared_trees(visit.study).grown)
    assert own is visit.study.tree and [node.split for node in rival.nodes] == [node.split for node in usual.nodes]
    assert "The cause is a choice of yours." in visit.text and "B: the algorithm's tree" in visit.text
    assert "B: Information gain (ID3)" in act(visit, change_view(against=("id3",))).text


@pytest.mark.parametrize("link", ["/criteria", "/criteria?mix=6,9", "/criteria?mix=1,1"])
def test_the_class_mix_follows_the_table(link):
    visit = Visit(link).set("selectbox", "Dataset", "iris")
    assert "1.585 bits" in visit.text and "mix" not in visit.app.session_state.session.query


def test_this_table_is_no_fixed_mix_in_a_link():
    visit = Visit("/criteria?mix=1,1").set("button_group", "Class mix", "This table")
    assert "0.971 bits" in visit.text and "mix" not in visit.app.session_state.session.query


def test_a_grid_takes_the_focus_and_has_no_header_without_text():
    visit = Visit("/compare?data=watermelon3&against=c45,cart")
    bodies = "".join(each.proto.body for each in visit.app.get("html"))
    assert 'tv-prose" tabindex="0"' in bodies and "<td></td></tr></thead>" in bodies and "<th></th>" not in bodies
