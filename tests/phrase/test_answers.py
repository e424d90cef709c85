"""These tests read the words on edges and in rules as a person would, and compare the result with the router."""

import re

import numpy as np
import pandas as pd
import pytest
from sklearn.tree import DecisionTreeClassifier

import treeviz
from treeviz.engine.routing import rows_reaching
from treeviz.explain.leaves import Leaves
from treeviz.phrase.answers import EdgeAnswer, answer
from treeviz.phrase.leaves import LeafWords

GRADES = list("uvwxyz")


def table(seed, missing=0.0, size=160):
    rng = np.random.default_rng(seed)
    frame = pd.DataFrame(
        {
            "flag": rng.integers(0, 2, size),
            "class": rng.integers(1, 4, size),
            "visits": rng.poisson(2, size) ** 2,
            "balance": rng.integers(-40, 40, size) * 5,
            "fare": rng.normal(30, 9, size).round(4),
            "town": rng.choice(list("abcdefghijk"), size),
            "grade": rng.choice(GRADES, size),
            "day": pd.Timestamp("2024-01-01") + pd.to_timedelta(rng.integers(0, 90, size), "D"),
        }
    )
    return frame.mask(rng.random(frame.shape) < missing).assign(y=rng.choice(["p", "q"], size))


def holds(text, cell):
    """Tell whether a cell is what the words say."""
    if text.endswith(" or missing"):
        return pd.isna(cell) or holds(text.removesuffix(" or missing"), cell)
    if text.endswith("missing") or pd.isna(cell):
        return text == "missing" if pd.isna(cell) else text == "not missing"
    if " and " in text:
        return all(holds(side, cell) for side in text.split(" and "))
    if text.startswith("not "):
        return not holds(text[4:], cell)
    read = str if isinstance(cell, str) else pd.Timestamp if isinstance(cell, pd.Timestamp) else float
    forms = {
        r"≤ (\S+)|(\S+) or less": lambda highest: cell <= highest,
        r"> (\S+)": lambda bound: cell > bound,
        r"< (\S+)": lambda bound: cell < bound,
        r"≥ (\S+)": lambda lowest: cell >= lowest,
        r"(\S+) or more": lambda lowest: cell >= lowest,
        r"(\S+) to (\S+)": lambda lowest, highest: lowest <= cell <= highest,
        r"(\S+) < ≤ (\S+)": lambda bound, highest: bound < cell <= highest,
    }
    for pattern, test in forms.items():
        if found := re.fullmatch(pattern, text):
            return test(*map(read, filter(None, found.groups())))
    return cell in map(read, re.split(", | or ", text))


def check_edges(tree, frame, x):
    for parent in tree.splits:
        node = tree.nodes[parent]
        name = tree.schema.names[node.split.feature]
        texts = [answer(tree, child).text for child in node.children]
        for branch, child in enumerate(node.children):
            text = "not " + texts[1 - branch] if texts[branch] == "any other" else texts[branch]
            arrived = set(rows_reaching(tree, x, child).rows)
            for row in rows_reaching(tree, x, parent).rows:
                if pd.notna(cell := frame[name].iloc[row]) or node.split.missing is not None:
                    assert holds(text, cell) == (row in arrived), (name, texts, cell)
            assert name == "fare" or ".5" not in text


def grown(frame, algorithm, **settings):
    return treeviz.grow(treeviz.load(frame, "y", ignore=[], types={"grade": GRADES}), algorithm, **settings)


@pytest.mark.parametrize(
    ("seed", "algorithm", "settings"),
    [
        (0, "cart", {}),
        (1, "cart", {"categories": "one_vs_rest"}),
        (2, "c45", {}),
        (3, "j48", {}),
        (4, "rpart", {}),
        (5, "chaid", {"significance": 1, "min_samples_split": 20, "min_samples_leaf": 3}),
    ],
)
def test_an_edge_is_true_of_just_the_rows_that_take_it(seed, algorithm, settings, tmp_path):
    frame = table(seed, missing=0.03)
    tree = grown(frame, algorithm, max_depth=6, **settings)
    tree.save(tmp_path / "tree.json")
    assert len(tree._tree) > 5
    for each in (tree, treeviz.open_tree(tmp_path / "tree.json")):
        check_edges(each._tree, frame, tree._training.table.x)


def test_an_imported_tree_says_where_missing_values_go():
    frame = table(5, missing=0.15)
    x = frame[["flag", "class", "visits", "balance", "fare"]]
    tree = treeviz.from_sklearn(DecisionTreeClassifier(random_state=0).fit(x, frame["y"]), x, frame["y"])
    check_edges(tree._tree, frame, x.to_numpy().T)


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("categories", ["subset", "one_vs_rest"])
def test_a_rule_picks_out_the_rows_of_its_leaf(seed, categories):
    frame = table(seed)
    tree = grown(frame, "cart", max_depth=7, categories=categories)
    says, ends = LeafWords(Leaves.of(tree._tree, None, None)), tree.apply(frame)
    for leaf in tree._tree.leaves_in_order():
        lines, meets = says.conditions(leaf), pd.Series(True, frame.index)
        names = [next(name for name in frame if f"{name} " in line) for line in lines]
        for name, line in zip(names, lines, strict=True):
            text = line.replace(f"{name} ", "").removeprefix("is ")
            meets &= np.array([holds(text, cell) for cell in frame[name]])
        assert len(set(names)) == len(names)
        assert meets.equals(ends == leaf), lines


@pytest.mark.parametrize(
    ("values", "classes", "expected"),
    [
        ([0, 1], "pq", ["0", "1"]),
        ([1, 2, 3], "ppq", ["1 or 2", "3"]),
        ([0, 1, 2, 3, 80], "pppqq", ["0 to 2", "3 or more"]),
        ([18, 30, 31, 90], "ppqq", ["30 or less", "31 or more"]),
        ([0, 1, 2, 3, 4, 5], "pppqpp", ["0 to 2", "3 or more", "3", "4 or 5"]),
        (["$0", "$1", "$2"], "pqq", ["$0", "$1 or $2"]),
        ([26.25, 26.2875], "pq", ["≤ 26.269", "> 26.269"]),
        (list("abcde"), "pqqqq", ["a", "not a"]),
        (list("abcdef"), "ppqqqq", ["a or b", "any other"]),
    ],
)
def test_the_wording(values, classes, expected):
    tree = treeviz.grow(treeviz.load(pd.DataFrame({"x": values, "y": list(classes)}), "y", ignore=[]), "cart")._tree
    assert [answer(tree, child).text for child in range(1, len(tree))] == expected


def test_a_category_that_went_elsewhere_is_not_named():
    frame = pd.DataFrame({"x": list("aaaabbc"), "y": list("ppppqqr")})
    tree = treeviz.grow(treeviz.load(frame, "y", ignore=[]), "cart", categories="one_vs_rest")._tree
    assert [answer(tree, child) for child in (2, 3, 4)] == [
        EdgeAnswer("b or c", 2),
        EdgeAnswer("b", 1),
        EdgeAnswer("c", 1),
    ]


def test_a_saved_tree_keeps_no_end_that_could_be_one_rows_value():
    frame = pd.DataFrame({"pay": [31_007, 40_000, 52_000, 987_654], "y": list("ppqq")})
    saved = str(treeviz.grow(treeviz.load(frame, "y", ignore=[]), "cart").to_dict())
    assert "31007" not in saved
    assert "987654" not in saved


@pytest.mark.parametrize(("value", "branch"), [(2, "1 or 2"), (2.4, "≤ 2.5"), (3, "3"), (7, "> 2.5")])
def test_a_rows_path_uses_an_edges_words_only_where_they_hold(value, branch):
    tree = treeviz.grow(treeviz.load(pd.DataFrame({"x": [1, 2, 3], "y": list("ppq")}), "y", ignore=[]), "cart")
    assert f"x is {value}, so it takes the branch “{branch}”." in str(tree.explain_row({"x": value}))
