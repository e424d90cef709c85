"""The generated Python and SQL are run, and must answer as the tree does."""

import json
import re

import pandas as pd
import pytest
from helpers import ROOT, drawn_text, nodes
from programs import CASES, by_python, by_sql, varied_frame
from pytest import approx

import treeviz
from treeviz.phrase.numbers import percent

FIXTURE = ROOT / "tests" / "fixtures" / "penguins-format-1.json"


@pytest.mark.parametrize("case", CASES)
def test_programs_agree_with_the_tree(case):
    tree, rows, expected = CASES[case]()
    assert by_python(tree, rows) == approx(expected)
    assert by_sql(tree, rows) == approx(expected)


def test_the_mysql_dialect_by_name_and_by_extension(tmp_path):
    tree = treeviz.grow(treeviz.load("iris"), max_depth=1)
    tree.export(tmp_path / "iris.v2.mysql.sql")
    assert (tmp_path / "iris.v2.mysql.sql").read_text() == tree.to_sql(dialect="mariadb")
    assert "(`petal length` + 0e0) <= 2.45" in tree.to_sql(dialect="mysql")
    with pytest.raises(treeviz.TreevizError, match="postgresql"):
        tree.to_sql(dialect="oracle")


@pytest.mark.parametrize(("written", "shown"), [("{}%", "12.5%"), ("${}", "$12.5"), ("{} kg", "12.5 kg")])
def test_a_unit_stays_with_its_numbers(written, shown):
    frame = pd.DataFrame({"rate": [written.format(k) for k in (2, 11, 14, 20)], "y": list("ppqq")})
    tree = treeviz.grow(treeviz.load(frame, "y"))
    assert f"IF rate ≤ {shown} THEN" in tree.to_rules()
    assert f"{written.format(13)} or more" in drawn_text(tree.to_svg())
    assert by_python(tree, frame) == list("ppqq") and f"{written.format(12)} is 12" in tree.to_sql()
    assert f"rate is ≤ {written.format(11)}" in treeviz.grow(treeviz.load(frame, "y", types={"rate": 2})).to_rules()
    inverse = treeviz.grow(treeviz.load(frame, "rate", "regression"))
    assert f"rate = {written.format(17)}" in inverse.to_rules() and inverse.score(frame) == approx(1 - 58.5 / 168.75)


def test_nearly_all_is_not_all():
    frame = pd.DataFrame({"x": ["a"] * 9000 + ["b"] * 9, "y": ["p"] * 8999 + ["q"] * 10})
    assert re.findall(r"\S+ right", treeviz.grow(treeviz.load(frame)).to_rules()) == ["99.99% right", "100% right"]
    assert list(map(percent, [1 / 9000, 0.0005, 0.9995, 1 - 1e-15, 0])) == ["0.01%", "0.05%", "99.95%", "100%", "0%"]


def test_a_gap_divides_the_row_as_the_training_rows_did():
    """Without a job, 9 of 15 go on to be refused. Of those who own no house, 6 of 9 have no job."""
    tree = treeviz.grow(treeviz.load("loan"), "id3")
    rows = pd.DataFrame({"Owns a house": [None, None, "no", None], "Has a job": ["no", "yes", None, None]})
    assert by_python(tree, rows) == by_sql(tree, rows) == ["no", "yes", "no", "yes"]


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
    assert opened.to_dict() == tree.to_dict() and opened.to_svg() == tree.to_svg(detailed=False)
    assert opened.predict(frame).equals(tree.predict(frame))
    with pytest.raises(treeviz.TreevizError, match="has no rows"):
        opened.explain()


def assert_whole(tree, path):
    """It has all that the file has, but for what the file says of columns that no split asks about."""
    old, new = json.loads(path.read_text(encoding="utf-8")), tree.to_dict()
    asked = {node.get("feature") for node in old["nodes"]}
    assert (new["nodes"], new["target"], new["algorithm"]) == (old["nodes"], old["target"], old["algorithm"])
    assert old["settings"].items() <= new["settings"].items()
    for before, after in zip(old["features"], new["features"], strict=True):
        assert after == (before if before["name"] in asked else {"name": before["name"], "kind": before["kind"]})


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
    assert_whole(tree, path)


def test_format_3_still_opens():
    path = FIXTURE.with_name("imported-format-3.json")
    tree = treeviz.open_tree(path)
    rows = pd.DataFrame({"town": ["Rye", "rye", "Rye", None], "age": [30, 30, None, 30]})
    assert "".join(tree.predict(rows)) == "pqrp"
    assert_whole(tree, path)


def test_format_4_still_opens_and_keeps_its_odd_cells_missing():
    """Its table had “offline” and “90+” among the readings, which were both taken as missing then."""
    tree = treeviz.open_tree(FIXTURE.with_name("sensor-format-4.json"))
    rows = pd.DataFrame({"co": ["3", "38", "offline", "90+", "?"]})
    assert "".join(tree.predict(rows)) == "".join(by_python(tree, rows)) == "qpppp"
    assert tree.to_dict()["settings"]["min_weight_fraction_leaf"] == 0.1


def test_format_5_still_opens():
    path = FIXTURE.with_name("trips-format-5.json")
    tree = treeviz.open_tree(path)
    rows = pd.DataFrame({"age": ["90+", "30", "30", "30"], "leaves": ["7:05", "7:05", "19:55", "19:55"]})
    assert "".join(tree.predict(rows.assign(smoker=["No", "No", "yes", "No"]))) == "abcd"
    assert_whole(tree, path)


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (lambda record: record.update(format=6), "newer"),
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
