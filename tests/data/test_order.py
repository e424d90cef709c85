"""Ordered categories split as their ranks would."""

import numpy as np
import pandas as pd
import pytest
from helpers import nodes, outline, read
from pytest import approx
from sklearn.tree import DecisionTreeRegressor

import treeviz

pytestmark = pytest.mark.usefixtures("unpacking_here")

LEVELS = ["low", "medium", "high"]
TABLE = "level,y\nhigh,p\nlow,p\nmedium,q\nlow,p\nmedium,q\n"


def test_a_split_in_two_keeps_to_the_order():
    assert outline(treeviz.grow(read(TABLE), max_depth=1)) == "level(high|low:p medium:q)"
    ordered = read(TABLE, types={"level": LEVELS})
    for categories in ("subset", "one_vs_rest"):
        assert outline(treeviz.grow(ordered, max_depth=1, categories=categories)) == "level(low:p medium|high:q)"


def test_branches_are_drawn_in_the_order():
    assert outline(treeviz.grow(read(TABLE, types={"level": LEVELS}), "id3")) == "level(low:p medium:q high:p)"


@pytest.mark.parametrize("seed", range(5))
def test_an_ordered_pandas_category_splits_as_scikit_learn_splits_its_codes(seed):
    random = np.random.default_rng(seed)
    codes, y = random.integers(0, 7, 80), random.normal(size=80)
    frame = pd.DataFrame({"size": pd.Categorical.from_codes(codes, list("gbfacde"), ordered=True), "y": y})
    peer = DecisionTreeRegressor(max_depth=2).fit(codes[:, None], y)
    tree = treeviz.grow(treeviz.load(frame, "y"), max_depth=2)
    assert list(tree.predict(frame)) == approx(peer.predict(codes[:, None]))


def test_the_order_may_be_spelled_in_another_case():
    assert nodes(treeviz.grow(read(TABLE, types={"level": ["LOW", "Medium", "high"]}), "id3"))[0]["categories"] == [
        [level] for level in LEVELS
    ]


def test_an_order_must_be_complete():
    with pytest.raises(treeviz.TreevizError, match="leaves out “medium”"):
        read(TABLE, types={"level": ["low", "high"]})


def test_a_saved_tree_keeps_the_order(tmp_path):
    tree = treeviz.grow(treeviz.load("employees"))
    tree.save(tmp_path / "tree.json")
    assert treeviz.open_tree(tmp_path / "tree.json").to_rules() == tree.to_rules()
    assert "salary is 36K-40K to 66K-70K" in tree.to_rules()
