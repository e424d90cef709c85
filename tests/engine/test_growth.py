import numpy as np
import oracle
import pandas as pd
import pytest
from helpers import mixed_data, mixed_frame, nodes, outline, report
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx
from sklearn.datasets import make_classification, make_regression
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

import treeviz
from treeviz.engine import routing
from treeviz.engine.search import blocks

SEEDS, GAPS = st.integers(0, 10_000), st.sampled_from([0, 0.2])
RECIPES = [
    ("id3", "entropy"),
    ("c45", "entropy"),
    ("cart", "gini"),
    ("cart", "misclassification"),
    ("cart", "squared_error"),
]


def shape(node):
    feature, weight, below = node
    return str(feature), round(weight + 1e-9, 6), sorted(map(shape, below))


def as_oracle_node(found, index=0):
    node = found[index]
    return node.get("feature"), node["weight"], [as_oracle_node(found, k) for k in node["children"] if found[k]["rows"]]


@given(SEEDS, GAPS, st.sampled_from(RECIPES), st.sampled_from([1, 3]), st.sampled_from([0, 0.1]))
def test_whole_trees_match_the_oracle(seed, gaps, recipe, least, fraction):
    algorithm, criterion = recipe
    data = mixed_data(seed, gaps=gaps, classes=0 if criterion == "squared_error" else 3)
    limits = {"max_depth": 4, "min_samples_leaf": least, "min_weight_fraction_leaf": fraction}
    tree = treeviz.grow(data, algorithm, criterion=criterion, categories="multiway", **limits)
    rows = oracle.rows_of(data.frame)
    expected = oracle.grow(rows, data.features, criterion, algorithm == "c45", 4, least, fraction * len(rows))
    assert shape(as_oracle_node(nodes(tree))) == shape(expected)


def mostly_missing():
    random, rows = np.random.default_rng(0), 400
    cells = np.where(random.random((rows, 4)) < 0.7, None, random.choice(list("abcdef"), (rows, 4)))
    return pd.DataFrame(cells).add_prefix("x").assign(y=random.choice(["p", "q"], rows))


def test_a_node_that_holds_only_slivers_of_its_rows_is_a_leaf():
    data = treeviz.load(mostly_missing(), target="y", ignore=[])
    tree = treeviz.grow(data, "id3")
    expected = oracle.grow(oracle.rows_of(data.frame), data.features, "entropy", False, 4)
    assert shape(as_oracle_node(nodes(tree))) == shape(expected)
    index, thin = next((k, node) for k, node in enumerate(nodes(tree)) if node["reason"] == "thin")
    assert 1 <= thin["weight"] < 0.02 * thin["rows"]
    assert "less than 2% of each comes here" in str(tree.explain(index))


def test_j48_splits_slivers_as_weka_does():
    shop = np.tile(np.arange(120), 8)
    kind = np.arange(len(shop)) // 120 % 2
    known = pd.DataFrame({"shop": [f"s{k}" for k in shop], "kind": kind == 1, "y": (shop + kind) % 2 == 1})
    data = treeviz.load(pd.concat([known, known.assign(shop=None)]), target="y", ignore=[])
    _, first, *_ = nodes(treeviz.grow(data, "j48", prune=None, root="shop"))
    assert (first["feature"], first["weight"], first["rows"]) == ("kind", approx(16), 968)


@pytest.mark.parametrize("gaps", [False, True])
def test_small_weights_do_not_make_a_node_thin(gaps):
    frame = mostly_missing() if gaps else mostly_missing().fillna("g")
    x, y, weights = frame.drop(columns="y"), frame["y"], np.random.default_rng(0).uniform(0.5, 1, len(frame))
    usual, small = (treeviz.TreeClassifier("id3").fit(x, y, weights * scale).tree_ for scale in (1, 2.0**-30))
    reasons = [node["reason"] for node in nodes(small)]
    assert reasons == [node["reason"] for node in nodes(usual)]
    assert ("thin" in reasons) == gaps


@given(SEEDS, GAPS, st.sampled_from([0, 2, 4]), st.sampled_from(["subset", "one_vs_rest"]))
def test_binary_splits_of_categories_are_the_best_possible(seed, gaps, classes, categories):
    data = mixed_data(seed, gaps=gaps, classes=classes)
    criterion, rows = "gini" if classes else "squared_error", oracle.rows_of(data.frame)
    for candidate in report(treeviz.grow(data, categories=categories, max_depth=1)).candidates:
        best = oracle.best_division(rows, data.features[candidate.feature], criterion, categories)
        assert candidate.gain == approx(best[0], abs=1e-9)


@pytest.mark.parametrize(
    ("criterion", "settings"),
    [
        ("gini", {}),
        ("entropy", {"min_samples_split": 60}),
        ("gini", {"class_weight": "balanced"}),
        ("squared_error", {}),
    ],
)
def test_numeric_trees_match_scikit_learn(criterion, settings):
    is_regression = criterion == "squared_error"
    make = (
        make_regression
        if is_regression
        else lambda *a, **k: make_classification(*a, n_classes=3, weights=[0.5, 0.3], **k)
    )
    x, y = make(1500, 6, n_informative=4, random_state=2)  # free of ties, which the peer breaks at random
    frame = pd.DataFrame(x.astype(np.float32)).add_prefix("x")
    settings = settings | {"criterion": criterion, "max_depth": 4, "min_samples_leaf": 20}
    peer = (DecisionTreeRegressor if is_regression else DecisionTreeClassifier)(**settings, random_state=0).fit(
        frame, y
    )
    tree = treeviz.grow(treeviz.load(frame.assign(y=y)), **settings)
    assert len(nodes(tree)) == peer.tree_.node_count
    if is_regression:
        assert tree.predict(frame).to_numpy() == approx(peer.predict(frame))
        assert tree.score(frame.assign(y=y)) == approx(peer.score(frame, y))
    else:
        assert tree.predict_proba(frame)[[0, 1, 2]].to_numpy() == approx(peer.predict_proba(frame))


@given(SEEDS, GAPS)
def test_a_class_weight_equals_repeating_its_rows(seed, gaps):
    frame = mixed_frame(seed, gaps=gaps, classes=2)
    repeated = pd.concat([frame, frame[frame["y"] == "k0"]])
    weighted = treeviz.grow(treeviz.load(frame, ignore=[]), "c45", class_weight={"k0": 2}, max_depth=2)
    assert outline(weighted) == outline(treeviz.grow(treeviz.load(repeated, ignore=[]), "c45", max_depth=2))


@pytest.mark.parametrize("algorithm", ["id3", "cart", "j48"])
def test_batch_sizes_do_not_change_the_tree(algorithm, monkeypatch):
    data = mixed_data(1, rows=150, gaps=0.15)
    usual = treeviz.grow(data, algorithm, max_depth=4)
    monkeypatch.setattr(blocks, "BLOCK_CELLS", 9)
    monkeypatch.setattr(routing, "FRONTIER_ENTRIES", 20)
    monkeypatch.setattr(routing, "SHARED_ENTRIES", 20)
    batched = treeviz.grow(data, algorithm, max_depth=4)
    by_branches = {batched._tree.branches_to(k): k for k in range(len(batched._tree))}
    assert outline(batched) == outline(usual)
    assert batched.predict_proba(data).to_numpy() == approx(usual.predict_proba(data).to_numpy())
    assert list(batched.apply(data)) == [by_branches[usual._tree.branches_to(k)] for k in usual.apply(data)]


def test_zero_gain_splits_unless_told_not_to():
    data = treeviz.load("xor")
    assert treeviz.grow(data).score(data) == 1
    for settings in ({"min_gain": 0.01}, {"criterion": "misclassification"}):
        assert [node["reason"] for node in nodes(treeviz.grow(data, **settings))] == ["low_gain"]


def test_a_tree_thousands_deep(tmp_path):
    frame = pd.DataFrame({"x": np.arange(2001) / 2, "y": list("ab") * 1000 + ["a"]})
    tree = treeviz.grow(treeviz.load(frame))
    assert tree._tree.depth == 2000
    tree.save(tmp_path / "deep.json")
    assert treeviz.open_tree(tmp_path / "deep.json").score(frame) == 1
    assert "nodes" in tree.to_svg()
    assert len(str(tree).splitlines()) == 4001
    module = {}
    exec(tree.to_python(), module)
    assert [module["predict"]({"x": x}) for x in (999, 999.5, 1000)] == ["a", "b", "a"]


@pytest.mark.parametrize(
    "values", [(1.0, np.nextafter(1.0, 2)), (1.6e308, 1.7e308), (-1.7e308, 1.7e308), (0.0, 5e-324), (1e16, 1e16 + 2)]
)
def test_neighbouring_and_huge_values_are_told_apart(values):
    frame = pd.DataFrame({"x": values, "y": ["a", "b"]})
    tree = treeviz.grow(treeviz.load(frame))
    assert list(tree.predict(frame)) == ["a", "b"]
    assert "x?" in tree.to_svg(detailed=True)


@pytest.mark.parametrize(("scale", "offset"), [(1, 1e9), (1e-200, 0), (1e200, 0), (1e307, 0), (-1e-9, 1)])
def test_the_size_of_the_target_changes_nothing(scale, offset):
    frame = treeviz.load("steps").frame
    moved = frame.assign(y=frame["y"] * scale + offset)
    tree = treeviz.grow(treeviz.load(moved, task="regression"), max_depth=2)
    assert [node["threshold"] for node in nodes(tree)[:3]] == [5.5, 3.5, 7.5]
    assert (nodes(tree)[1]["prediction"] - offset) / scale == approx(5.06, rel=1e-6)
    assert tree.score(moved) == approx(1 - (0.0854 + 0.1058 + 0.36125 + 0.301267) / 27.63236, abs=1e-5)
    assert "x wins" in str(tree.explain())


@pytest.mark.parametrize("algorithm", ["id3", "c45", "cart", "j48", "rpart"])
def test_nothing_to_split_on(algorithm):
    constant = treeviz.load(pd.DataFrame({"a": 1.5, "b": "k", "y": list("ppq") * 10}))
    one_class = treeviz.load(pd.DataFrame({"a": np.arange(30) / 7, "y": "p"}))
    assert [nodes(treeviz.grow(data, algorithm))[0]["reason"] for data in (constant, one_class)] == ["no_split", "pure"]
    assert list(treeviz.gains(constant)["gain"]) == [0, 0]


def test_dozens_of_categories_with_many_classes():
    codes = np.random.default_rng(0).integers(0, 60, 1200)
    frame = pd.DataFrame({"a": [f"c{code}" for code in codes], "y": [f"k{code % 20}" for code in codes]})
    tree = treeviz.grow(treeviz.load(frame))
    assert tree.score(frame) == 1
    assert "not every subset is tried" in str(tree.explain())


def test_a_many_valued_column_that_is_mostly_missing():
    frame = mixed_frame(0, rows=400).assign(cabin=[f"c{row}" if row < 80 else None for row in range(400)])
    data = treeviz.load(frame, "y", ignore=[])
    tree = treeviz.grow(data, "id3", root="cabin", max_depth=3)
    assert sum(node["weight"] for node in nodes(tree) if not node["children"]) == approx(400)
    assert tree.predict_proba(frame).sum(axis=1).to_numpy() == approx(np.ones(400))


def test_one_against_the_rest_sends_a_new_category_to_the_rest():
    frame = pd.DataFrame({"a": list("pppqqr"), "y": list("xxxzzz")})
    grown = {kind: treeviz.grow(treeviz.load(frame), categories=kind) for kind in ("one_vs_rest", "subset")}
    chances = {kind: tree.predict_proba(pd.DataFrame({"a": ["new"]})).loc[0, "z"] for kind, tree in grown.items()}
    assert chances == {"one_vs_rest": 1, "subset": 0.5}


@pytest.mark.parametrize(
    ("sample", "algorithm", "settings", "cause"),
    [
        ("loan", "c5", {}, "Unknown algorithm"),
        ("loan", "cart", {"depth": 2}, "Unknown setting 'depth'"),
        ("loan", "cart", {"criterion": "squared_error"}, "does not fit classification"),
        ("steps", "cart", {"criterion": "gini"}, "does not fit regression"),
        ("steps", "id3", {}, "predicts classes"),
        ("loan", "c45", {"criterion": "gini"}, "needs entropy"),
        ("loan", "cart", {"max_depth": -1}, "max_depth must"),
        ("loan", "cart", {"min_gain": float("nan")}, "min_gain must"),
        ("loan", "cart", {"min_weight_fraction_leaf": 0.6}, "from 0 to 0.5"),
        ("loan", "cart", {"class_weight": {"maybe": 2}}, "maybe"),
        ("loan", "cart", {"prune": "cost_complexity"}, "ccp_alpha"),
        ("loan", "cart", {"prune": "validation_pre"}, "Validation rows"),
        ("loan", "cart", {"rows": [99]}, "from 0 to 14"),
        ("loan", "cart", {"root": "Age", "min_samples_leaf": 6}, "Age cannot split"),
    ],
)
def test_bad_settings_are_refused(sample, algorithm, settings, cause):
    with pytest.raises(treeviz.TreevizError, match=cause):
        treeviz.grow(treeviz.load(sample), algorithm, **settings)
