"""The generated Python and SQL are run, and must answer as the tree does."""

import json
import sqlite3

import numpy as np
import pandas as pd
import pytest
from helpers import ODD_TEXTS, ROOT, mixed_frame, nodes
from pytest import approx

import treeviz

FIXTURE = ROOT / "tests" / "fixtures" / "penguins-format-1.json"


def by_python(tree, frame):
    module = {}
    exec(tree.to_python(), module)
    return [module["predict"](row) for row in frame.to_dict("records")]


def by_sql(tree, frame):
    with sqlite3.connect(":memory:") as database:
        frame.to_sql("t", database, index=False)
        return [answer for (answer,) in database.execute(f"SELECT {tree.to_sql()} FROM t")]


def varied_frame(seed, classes):
    frame, random = mixed_frame(seed, 120, classes=classes), np.random.default_rng(seed)
    extra = {
        "day": pd.Timestamp("2024-01-01") + pd.to_timedelta(random.integers(0, 9, 120), "D"),
        "flag": random.random(120) < 0.5,
        "code": random.integers(1, 5, 120),
    }
    return pd.concat([pd.DataFrame(extra), frame], axis=1)


@pytest.mark.parametrize(
    ("algorithm", "classes", "settings"),
    [
        ("id3", 3, {}),
        ("j48", 3, {}),
        ("cart", 3, {}),
        ("cart", 2, {"categories": "one_vs_rest"}),
        ("cart", 0, {}),
        ("cart", 3, {"max_depth": 0}),
    ],
)
def test_programs_agree_with_the_tree_on_new_rows(algorithm, classes, settings):
    data = treeviz.load(varied_frame(0, classes), categorical=["code"], types={"a": 3})
    tree = treeviz.grow(data, algorithm, **settings)
    rows = varied_frame(1, classes)
    rows.loc[::5, "b"], rows.loc[::7, "code"] = "never seen", 99
    expected = list(tree.predict(rows))
    assert by_python(tree, rows) == expected
    assert by_sql(tree, rows) == (expected if classes else approx(expected))


@pytest.mark.parametrize("text", [*ODD_TEXTS, 'x"\n-- y', '"""'])
def test_names_cannot_break_out(text):
    frame = pd.DataFrame({text: [f"{text}1", f"{text}2"] * 2, "y": [f"{text}A", f"{text}B"] * 2})
    tree = treeviz.grow(treeviz.load(frame, "y"), "id3")
    assert by_python(tree, frame) == by_sql(tree, frame) == list(frame["y"])


def test_a_gap_stops_the_row_where_it_is_asked_for():
    tree = treeviz.grow(treeviz.load("loan"), "id3")
    rows = pd.DataFrame({"Owns a house": [None, "no"], "Has a job": ["no", None]})
    assert by_python(tree, rows) == by_sql(tree, rows) == ["yes", "no"]


def test_rules_merge_their_intervals():
    rules = treeviz.grow(treeviz.load("steps"), max_depth=2).to_rules().splitlines()
    assert rules[1] == "IF 3.5 < x ≤ 5.5 THEN y = 5.57  (2 rows, RMSE 0.23)"
    assert "(6 rows, 100% right)" in treeviz.grow(treeviz.load("loan")).to_rules()


@pytest.mark.parametrize(
    ("classes", "settings"), [(0, {}), (3, {"categories": "one_vs_rest", "class_weight": {"k0": 2}})]
)
def test_a_saved_tree_opens_whole(classes, settings, tmp_path):
    frame = varied_frame(0, classes)
    frame.loc[::4, ["b", "c"]] = None
    tree = treeviz.grow(treeviz.load(frame, categorical=["code"], types={"a": 3}), **settings)
    tree.save(tmp_path / "tree.json")
    opened = treeviz.open_tree(tmp_path / "tree.json")
    assert opened.to_dict() == tree.to_dict() and opened.to_svg() == tree.to_svg()
    assert opened.predict(frame).equals(tree.predict(frame))
    with pytest.raises(treeviz.TreevizError, match="has no rows"):
        opened.explain()


def test_format_1_still_opens():
    tree = treeviz.open_tree(FIXTURE)
    rows = pd.DataFrame({"flipper_length_mm": [181, 230], "bill_length_mm": [39.1, 50], "island": ["Dream", "Biscoe"]})
    assert list(tree.predict(rows)) == ["Adelie", "Gentoo"]
    assert nodes(tree) == json.loads(FIXTURE.read_text(encoding="utf-8"))["nodes"]


def test_format_2_still_opens():
    path = FIXTURE.with_name("iris-format-2.json")
    tree = treeviz.open_tree(path)
    assert list(tree.predict(pd.DataFrame({"petal length": [1.4, 4, 6], "petal width": [0.2, 1.3, 2]}))) == [
        "setosa",
        "versicolor",
        "virginica",
    ]
    assert tree.to_dict() == json.loads(path.read_text(encoding="utf-8"))


def test_only_a_limit_on_the_leaves_needs_format_2():
    data, released = treeviz.load("iris"), json.loads(FIXTURE.read_text(encoding="utf-8"))
    plain = treeviz.grow(data).to_dict()
    assert (plain["format"], plain["settings"].keys()) == (1, released["settings"].keys())
    assert treeviz.grow(data, max_leaf_nodes=3).to_dict()["format"] == 2


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (lambda record: record.update(format=4), "newer"),
        (lambda record: record.pop("format"), "no format number"),
        (lambda record: record.pop("features"), "'features' is missing"),
        (lambda record: record["nodes"].pop(), "do not form a tree"),
        (lambda record: record["nodes"][1].update(children=[0, 2]), "do not form a tree"),
        (lambda record: record["nodes"][0].update(threshold="1; DROP TABLE t"), "number is not valid"),
        (lambda record: record["nodes"][0].update(feature="beak"), "beak"),
        (lambda record: record["nodes"][3].update(probabilities=[1]), "probabilities"),
        (lambda record: record["nodes"][3].update(weight=1e9), "weights"),
        (lambda record: record.update(nodes=7), "damaged"),
    ],
)
def test_a_damaged_file_is_refused(damage, cause, tmp_path):
    record = json.loads(FIXTURE.read_text(encoding="utf-8"))
    damage(record)
    (tmp_path / "tree.json").write_text(json.dumps(record))
    with pytest.raises(treeviz.TreevizError, match=cause):
        treeviz.open_tree(tmp_path / "tree.json")


def test_a_cut_off_file_is_refused(tmp_path):
    (tmp_path / "tree.json").write_bytes(FIXTURE.read_bytes()[:500])
    with pytest.raises(treeviz.TreevizError, match="not valid JSON"):
        treeviz.open_tree(tmp_path / "tree.json")
