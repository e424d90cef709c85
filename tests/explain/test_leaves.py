"""The leaves as segments, against pandas' group-by."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from helpers import mixed_data, read
from pytest import approx

import treeviz
from treeviz.explain.leaves import recipe_for_top
from treeviz.export.rules import rules_to_read
from treeviz.files.writing import as_csv
from treeviz.phrase.leaves import LeafWords


def segments(*groups):
    """Grow a tree with a leaf for each (rows, of which "bad"), named a, b, c and so on."""
    lines = [(name, label, n) for name, (rows, bad) in zip("abcdefg", groups, strict=False)
             for label, n in (("good", rows - bad), ("bad", bad))]  # fmt: skip
    return treeviz.grow(treeviz.load(pd.DataFrame(lines, columns=["x", "y", "n"]), "y", ignore=[], count="n"), "id3")


def top(tree, test=None):
    says = LeafWords(tree._leaves("bad", test))
    return "".join(str(says.rule(index))[-1] for index in says.leaves.top)


@pytest.mark.parametrize("algorithm", ["c45", "cart", "rpart"])
@pytest.mark.parametrize("seed", range(3))
def test_rates_are_those_of_the_rows_that_end_there(algorithm, seed):
    data, other = mixed_data(seed, 200, gaps=0.1), mixed_data(seed + 9, 90, gaps=0.1)
    tree = treeviz.grow(data, algorithm, max_depth=3, class_weight="balanced" if seed else None)
    for frame, found in (data.frame, tree.leaves(positive="k1")), (other.frame, tree.leaves(other.frame, "k1")):
        has_class = frame["y"] == "k1"
        groups, found = has_class.groupby(tree.apply(frame)), found[found["rows"] > 0]
        assert found["rows"].to_dict() == groups.size().to_dict()
        assert found["rate"].to_dict() == approx(groups.mean().to_dict())
        assert found["lift"].to_dict() == approx((groups.mean() / has_class.mean()).to_dict())
        assert found["captured"].to_dict() == approx((groups.sum() / has_class.sum()).to_dict())


def test_a_regression_leaf_has_its_mean_and_spread():
    data = mixed_data(0, 200, classes=0)
    tree = treeviz.grow(data, "cart", max_depth=3)
    groups, found = data.frame["y"].groupby(tree.apply(data.frame)), tree.leaves()
    assert list(found) == ["rule", "rows", "prediction", "mean", "spread"]
    assert found["mean"].to_dict() == approx(groups.mean().to_dict())
    assert found["spread"].to_dict() == approx(groups.std(ddof=0).to_dict())
    with pytest.raises(treeviz.TreevizError, match="no classes"):
        tree.leaves(positive=1)


def test_the_rarer_class_is_the_first_of_interest():
    assert list(segments((10, 4), (10, 1)).leaves()["rate"]) == approx([0.4, 0.1])
    assert list(segments((10, 9), (10, 4)).leaves()["rate"]) == approx([0.1, 0.6])


def test_conditions_on_one_feature_are_merged():
    tree = treeviz.grow(treeviz.load("iris"), "cart", max_depth=3)
    assert "2.45 < petal length ≤ 4.95 and petal width ≤ 1.75" in list(tree.leaves()["rule"])


def test_a_long_rule_keeps_every_condition():
    names = [f"a column with a long name, number {k}" for k in range(20)]
    frame = pd.DataFrame(np.eye(60, 20, dtype=int), columns=names).assign(y=["p"] * 20 + ["q"] * 40)
    tree = treeviz.grow(treeviz.load(frame, "y", ignore=[]), "cart")
    says = LeafWords(tree._leaves(None))
    assert sorted(says.conditions(tree.apply(frame).iloc[-1])) == sorted(f"{name} is 0" for name in names)


def test_a_name_is_in_the_headline_the_rules_and_the_spreadsheet():
    leaves = replace(segments((100, 60), (100, 50), (200, 10))._leaves("bad"), names={1: "=1+1"})
    says = LeafWords(leaves)
    assert str(says.headline) == (
        "The segments “=1+1” and #2 hold 50% of the training rows, and 91.7% of those with y = bad."
    )
    assert rules_to_read(leaves, "Who leaves").startswith(
        "Who leaves\n\n=1+1\nIF   x is a\nTHEN y = bad  (100 rows, 60% right)\n\nIF   x is b\n"
    )
    assert as_csv(says.spreadsheet()).decode("utf-8-sig").splitlines()[1].startswith("1,'=1+1,x is a,bad,100,0.6,")


def test_rows_with_an_unseen_category_are_listed_where_they_stop():
    found = segments((10, 4), (10, 1)).leaves(pd.DataFrame({"x": ["a", "z", "z"], "y": ["bad", "bad", "good"]}))
    assert found["rows"].to_dict() == {0: 2, 1: 1, 2: 0}
    assert found["rule"][0] == "x has a value with no branch"
    assert np.isnan(found["rate"][2])


def test_a_saved_tree_gives_its_leaves_unless_it_holds_only_weights(tmp_path):
    data, path = treeviz.load("imbalanced"), tmp_path / "tree.json"
    tree = treeviz.grow(data, "cart", max_depth=2)
    tree.save(path)
    pd.testing.assert_frame_equal(treeviz.open_tree(path).leaves(), tree.leaves())
    treeviz.grow(data, "cart", max_depth=2, class_weight="balanced").save(path)
    with pytest.raises(treeviz.TreevizError, match="Give the rows to count"):
        treeviz.open_tree(path).leaves()


@pytest.mark.parametrize(
    "groups, expected",
    [
        ([(50, 5), (50, 30), (50, 40), (50, 35), (50, 25)], "cd"),  # b has 60% against 54%, as chance may
        ([(50, 5), (50, 5), (50, 40), (50, 35), (50, 45)], "ecd"),
        ([(200, 120), (200, 100), (200, 56), (400, 20)], "ab"),  # c is above the rest, but safer than average
        ([(5, 5), (50, 30), (50, 0)], "b"),  # too few to trust
        ([(5, 5), (5, 0)], "a"),  # unless all are
        ([(50, 50), (50, 2), (50, 0)], "a"),  # b is above c, but far below the rest
        ([(50, 40), (50, 0), (50, 0)], "a"),
        ([(50, 10), (50, 10)], ""),
    ],
)
def test_the_top_leaves(groups, expected):
    assert top(segments(*groups)) == expected


def test_the_test_rows_check_the_top_and_do_not_choose_it():
    tree = segments((50, 40), (50, 5))
    test = pd.DataFrame({"x": list("abbb"), "y": ["bad", "bad", "bad", "bad"], "n": [1, 1, 1, 7]})
    assert top(tree, test) == "a"
    headline = "The top leaf holds 10% of the test rows, and 10% of those with y = bad."
    assert str(LeafWords(tree._leaves("bad", test)).headline) == headline


def test_a_tree_is_found_that_has_a_full_top_of_trusted_leaves():
    steps = "x,y\n" + "".join(f"{x},{[0, 17, 18, 19][x // 40] + 50 * (x == 0)}\n" for x in range(160))
    recipe = recipe_for_top(treeviz.grow(read(steps, task="regression", ignore=[]), "cart")._training, None)
    assert (recipe.max_leaf_nodes, recipe.min_samples_leaf) == (4, 30)
    assert recipe_for_top(treeviz.grow(treeviz.load("loan"), "cart")._training, 0) is None
