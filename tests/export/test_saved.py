"""A saved tree of any format opens whole, and a damaged one is refused with the place of its fault."""

import copy
import io
import json
import re

import pandas as pd
import pytest
from helpers import ROOT, nodes
from programs import by_python, varied_frame

import treeviz
from treeviz.messages import in_language

FIXTURE = ROOT / "tests" / "fixtures" / "penguins-format-1.json"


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


def test_an_rpart_tree_of_format_1_still_divides_a_row_that_lacks_a_value():
    """It has no surrogates. 26 of its 42 rows were p."""
    path = FIXTURE.with_name("rpart-format-1.json")
    tree = treeviz.open_tree(path)
    chances = tree.predict_proba(pd.DataFrame({"x": [None, 24.5], "z": 39}))["p"]
    assert chances.tolist() == pytest.approx([26 / 42, 41 / 42])
    assert_whole(tree, path)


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
        (lambda record: record.pop("features"), "at features. A value is missing"),
        (lambda record: record["nodes"].pop(), "do not form a tree"),
        (lambda record: record["nodes"][1].update(children=[0, 2]), "do not form a tree"),
        (
            lambda record: record["nodes"][0].update(threshold="1; DROP TABLE t"),
            r"at nodes\[0\].threshold. The value there has the wrong type",
        ),
        (lambda record: record["nodes"][0].update(feature="beak"), "no feature “beak”"),
        (lambda record: record["nodes"][3].update(probabilities=[1]), "probabilities"),
        (lambda record: record["nodes"][3].update(weight=1e9), "weights"),
        (lambda record: record.update(algorithm="\ud800"), "not valid JSON"),
        (lambda record: record.update(nodes=7), "damaged at nodes. "),
        (lambda record: record["settings"].update(max_depth=[]), "at settings.max_depth. "),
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


def test_a_file_with_a_byte_order_mark_opens():
    assert treeviz.open_tree(io.BytesIO(b"\xef\xbb\xbf" + FIXTURE.read_bytes())).to_dict()["format"] == 5


REMOVED = object()
WRONG_VALUES = [REMOVED, None, True, -1, 0.5, 10**400, float("nan"), "x", [], [None], [[1, 2]], {"x": None}]
PYTHON_WORDS = re.compile(r"None|True|False|Error|Expected|object|`|\$|\b(int|str|float|list|dict|tuple|nan)\b")


def paths_in(value, path=()):
    """Yield the path to each value in a JSON document. Of a list, only the first two items and the last are tried."""
    if isinstance(value, list):
        keys = sorted({0, 1, len(value) - 1} & set(range(len(value))))
    else:
        keys = list(value) if isinstance(value, dict) else []
    for key in keys:
        yield (*path, key)
        yield from paths_in(value[key], (*path, key))


def damaged(record, path, value):
    record = parent = copy.deepcopy(record)
    for key in path[:-1]:
        parent = parent[key]
    if value is REMOVED:
        del parent[path[-1]]
    else:
        parent[path[-1]] = value
    return io.BytesIO(json.dumps(record).encode())


def regression_record():
    """Return a saved tree that has the keys which the fixtures lack."""
    days = pd.date_range("2024-01-01", periods=12, tz="UTC")
    frame = pd.DataFrame({"day": days, "size": [1, 2, 3] * 4, "y": [0, 0, 2, 0, 0, 2, 7, 7, 9, 7, 7, 9.5]})
    record = treeviz.grow(treeviz.load(frame, "y", "regression", ignore=[], types={"size": 3}), max_depth=2).to_dict()
    record["features"][1]["renamed"] = {"name": "Size", "categories": ["small", "medium", "large"]}
    return record | {"width": 3, "count": "copies", "statistic": "median", "fractional_weights": True}


def penguins_record(algorithm, **settings):
    data = treeviz.load(treeviz.load("penguins").frame[["flipper_length_mm", "island", "year", "species"]])
    return treeviz.grow(data, algorithm, max_depth=1, root="flipper_length_mm", **settings).to_dict()


RECORDS = {
    "regression": regression_record,
    "surrogates and costs": lambda: penguins_record("rpart", costs={("Chinstrap", "Adelie"): 3}),
    "intervals": lambda: penguins_record("chaid"),
}


@pytest.mark.parametrize("name", ["imported-format-3", "trips-format-5", *RECORDS])
def test_damage_to_any_value_is_refused_in_plain_words_or_leaves_a_tree_that_works(name):
    record = RECORDS[name]() if name in RECORDS else json.loads(FIXTURE.with_stem(name).read_bytes())
    if name == "trips-format-5":
        record["settings"]["class_weight"] = [["a", 2.0]]
    assert treeviz.open_tree(io.BytesIO(json.dumps(record).encode()))
    for path in paths_in(record):
        refusals = []
        for value in WRONG_VALUES:
            try:
                tree = treeviz.open_tree(damaged(record, path, value))
            except treeviz.TreevizError as error:
                refusals.append(error.message)
            else:
                assert tree.to_rules() and tree.to_python() and tree.to_sql() and tree.to_dict(), (path, value)
        assert refusals, path
        if path == ("format",):
            continue
        # At least one refusal names the damaged key itself. Others may name a value that no longer agrees with it.
        key = next(part for part in reversed(path[:3]) if isinstance(part, str))
        assert any(key in str(refusal) for refusal in refusals), path
        for refusal in refusals:
            english = str(refusal)
            place = re.match(r"The saved tree is damaged at ([\w.\[\]]+)\. ", english)
            assert place and not PYTHON_WORDS.search(english), (path, english)
            with in_language("zh"):
                assert not re.search("[A-Za-z]", re.sub("“.*”", "", str(refusal).replace(place[1], "")))
