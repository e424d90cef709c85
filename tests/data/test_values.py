"""No cell is turned into something else. Where a column has two readings, the refusal offers both."""

import io
import pickle

import numpy as np
import pandas as pd
import pytest
from helpers import read, workbook

import treeviz
from treeviz.cli import main
from treeviz.errors import AmbiguousError
from treeviz.files.writing import as_csv

pytestmark = pytest.mark.usefixtures("unpacking_here")

AGES = [str(age) for age in range(31, 76)]


def text_of(cells, separator="\t", name="v"):
    lines = [f'"{cell}"{separator}{"pq"[row % 2]}' for row, cell in enumerate(cells)]
    return "\n".join([f"{name}{separator}y", *lines])


def values(cells, separator="\t", **options):
    return [None if pd.isna(each) else each for each in read(text_of(cells, separator), **options).frame["v"]]


def dates(*texts):
    return list(map(pd.Timestamp, texts))


def minutes(*counts):
    return [pd.Timedelta(minutes=count) for count in counts]


@pytest.mark.parametrize(
    "cells",
    [
        [*map(str, range(1, 23)), "X", "Y"],
        ["K", *map(str, range(1, 13))] * 2,
        ["None", *map(str, range(1, 15))] * 2,
        ["mW"] * 20 + ["MW"] * 2,
        ["MB"] * 20 + ["Mb"],
        ["01067", "10115", "80331"],
        [*map(str, range(10_000, 10_300)), "01067"],
    ],
)
def test_labels_stay_as_they_are_written(cells):
    assert values(cells) == cells


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        (["1.2 kg", "800 g", "3 kg"], [1.2, 0.8, 3]),
        (["1 year", "2 years", "6 months", "3 years"], [1, 2, 0.5, 3]),
        (["60K", "75K", "1.2M"], [60, 75, 1200]),
        (["$1.2K", "$950", "$3K"], [1200, 950, 3000]),
        (["2,50,000", "75,000"], [250_000, 75_000]),
        (["2023.1", "2023.9", "2023.10"], dates("2023-01", "2023-09", "2023-10")),
        (["01", "02", "12"], [1, 2, 12]),
        ([*AGES, "90+", "<18"], [*range(31, 76), 90, 17]),
        ([*AGES, "1.25", "<0.5", "≥ 99"], [*range(31, 76), 1.25, 0.49, 99]),
        (["3", "Unknown", "不详", "N/A", "4"], [3, None, None, None, 4]),
        (["7:05", "12:00 AM", "1:30 pm", "下午3:00", "27:15"], minutes(425, 0, 810, 900, 1635)),
        (["1h 30m", "45m", "2h 5m", "1 day, 0:00:00"], minutes(90, 45, 125, 1440)),
        (["45:00", "59:30", "1:02:00"], minutes(45, 59.5, 62)),
        (["1/15/55", "3/20/99", "7/30/04"], dates("1955-01-15", "1999-03-20", "2004-07-30")),
        (["1/15/28", "3/20/55", "7/30/78", "7/30/99"], dates("1928-01-15", "1955-03-20", "1978-07-30", "1999-07-30")),
        (
            ["2024-03-01T09:00+09:00", "2024-03-01T08:00-05:00", "2024-03-01 10:00 +0900"],
            dates("2024-03-01 09:00", "2024-03-01 22:00", "2024-03-01 10:00"),
        ),
    ],
)
def test_values_keep_their_meaning_and_their_order(cells, expected):
    assert values(cells) == expected


@pytest.mark.parametrize("form", ["{}/1/{}", "01/{}/{}"])
def test_the_first_of_each_month_in_either_order(form):
    cells = [form.format(month, year) for year in (2023, 2024) for month in range(1, 13)]
    assert values(cells) == list(pd.date_range("2023-01-01", periods=24, freq="MS"))


@pytest.mark.parametrize(
    ("cells", "separator", "expected"),
    [
        (["1.250 €", "12.500 €", "980 €"], ";", [1250, 12500, 980]),
        (["1.250", "980"], ";", [1250, 980]),
        (["1,250", "980"], ",", [1250, 980]),
        (["1.250", "2.375"], ",", [1.25, 2.375]),
        (["1.125", "2", "3.375"], ",", [1.125, 2, 3.375]),
        (["1,250", "2,375"], ";", [1.25, 2.375]),
    ],
)
def test_a_mark_that_could_be_either_follows_the_evidence(cells, separator, expected):
    assert values(cells, separator) == expected


@pytest.mark.parametrize(
    ("cells", "separator", "first", "second"),
    [
        (["1.250", "980"], ",", 1.25, 1250),
        (["1.250", "2.500"], ";", 1.25, 1250),
        (["1,250", "980"], ";", 1250, 1.25),
        (["01/02/2024", "03/04/2024"], ",", *dates("2024-02-01", "2024-01-02")),
        (["see note", *AGES], ",", None, "see note"),
        (["None", *AGES], ",", None, "None"),
        (["<50", *AGES], ",", None, "<50"),
    ],
)
def test_two_readings_are_refused_with_the_argument_for_each(cells, separator, first, second):
    with pytest.raises(AmbiguousError, match="“v”") as refusal:
        values(cells, separator)
    choices = pickle.loads(pickle.dumps(refusal.value)).ambiguity
    for choice, expected in ((choices.first, first), (choices.second, second)):
        assert f"{choice.argument}=" in str(refusal.value)
        assert values(cells, separator, **{choice.argument: choice.value})[0] == expected


def test_years_that_may_lie_ahead_are_asked_about():
    year = pd.Timestamp.now().year + 12
    cells = [f"1/15/{year % 100:02}", f"1/16/{year % 100:02}"]
    with pytest.raises(treeviz.TreevizError, match=f"first_year={year} .* first_year={year - 100} "):
        values(cells)
    assert values(cells, first_year=year - 100)[0].year == year - 100


def test_the_command_names_its_own_options(tmp_path, capsys):
    (tmp_path / "t.csv").write_text(text_of(["01/02/2024", "03/04/2024"]))
    assert main(["grow", str(tmp_path / "t.csv")]) == 2
    assert "--day-first for “2024-02-01”, or --no-day-first for “2024-01-02”" in capsys.readouterr().err


def test_a_column_that_is_not_used_is_not_asked_about():
    frame = pd.DataFrame({"age": ["see note", *AGES], "x": np.arange(46) / 2, "y": ["p", "q"] * 23})
    assert treeviz.load(frame, ignore=["age"]).features == ["x"]
    assert treeviz.load(frame.rename(columns={"age": "InvoiceNo"})).features == ["x"]


def test_a_declared_category_is_a_value():
    frame = pd.DataFrame({"x": np.arange(9) / 2, "y": pd.Categorical(["NA", "EU", "eu"] * 3)})
    assert treeviz.grow(treeviz.load(frame)).predict(frame).tolist() == ["NA", "EU", "eu"] * 3


def tree_of(low, high, **options):
    return treeviz.grow(read(text_of([low, high] * 2), **options))


def test_a_workbooks_percentages_are_read_as_the_tree_knows_them():
    sheet = workbook({"New": [["v", "shop"], [0.1, "a"], [0.55, "b"]]}, formats={"A": "0%"})
    for tree in (tree_of("10%", "50%"), tree_of("0.1", "0.5")):
        assert list(tree.predict(io.BytesIO(sheet))) == ["p", "q"]
    pd.DataFrame({"v": [0.1, 0.55]}).to_excel(file := io.BytesIO(), engine="odf", index=False)
    with pytest.raises(treeviz.TreevizError, match="“v” holds percentages"):
        tree_of("10%", "50%").predict(io.BytesIO(file.getvalue()))


def test_a_workbooks_text_may_have_thousands_where_its_numbers_cannot():
    assert read(workbook({"A": [["v", "y"], [2.125, "p"], [980, "q"]]})).frame["v"].tolist() == [2.125, 980]
    with pytest.raises(AmbiguousError):
        read(workbook({"A": [["v", "y"], ["2.125", "p"], ["980", "q"]]}))


def test_a_workbooks_numbers_have_no_decimal_comma():
    sheet = workbook({"New": [["v", "shop"], [1.125, "a"], [7.375, "b"]]})
    assert list(tree_of("1,5", "8,5", decimal=",").predict(io.BytesIO(sheet))) == ["p", "q"]


@pytest.mark.parametrize(
    ("low", "high", "rows"),
    [
        ("1 kg", "3 kg", ["1900 g", "2100 g"]),
        ("60K", "90K", ["70", "80"]),
        ("60000", "90000", ["70K", "0.1M"]),
        ("1,5", "2,5", ["1,250", "1.250"]),
        ("1950-01-15", "1990-01-15", ["1/15/48", "1/15/99"]),
        ("2024-03-01T08:00+08:00", "2024-03-01T12:00+08:00", ["2024-03-01T01:00Z", "2024-03-01T03:00Z"]),
        ("45:00", "1:15:00", ["59:00", "1:01:00"]),
    ],
)
def test_rows_to_predict_are_read_in_the_same_terms_by_a_saved_tree(low, high, rows, tmp_path):
    tree_of(low, high).save(tmp_path / "tree.json")
    assert list(treeviz.open_tree(tmp_path / "tree.json").predict({"v": rows})) == ["p", "q"]


def test_a_symbol_in_another_case_is_unseen_and_said_to_be():
    with pytest.warns(UserWarning, match="no “MW” in “v”. So the prediction for 1 row"):
        assert tree_of("mW", "kW").apply({"v": ["MW", "kW"]}).tolist() == [0, 2]


def test_a_refused_cell_is_named_by_its_row():
    with pytest.raises(treeviz.TreevizError, match="In row 3 of “v”, “tall” is not a number"):
        tree_of("1", "2").predict({"v": ["1", "2", "tall"]})


def test_a_time_can_be_the_target():
    frame = pd.DataFrame({"km": np.arange(20) / 2, "time": [f"{1 + k // 10}:{k:02}:00" for k in range(20)]})
    tree = treeviz.grow(treeviz.load(frame, "time"), max_depth=1)
    assert "time = 1:04:30" in tree.to_rules() and tree.score(frame) > 0.99


def test_a_whole_number_that_is_both_a_name_and_a_position_is_refused():
    frame = pd.DataFrame({1: np.arange(8) / 2, 2: list("ab") * 4, 3: np.arange(8) / 3})
    with pytest.raises(treeviz.TreevizError, match='Write "2" or "3"'):
        treeviz.load(frame, target=2)
    assert [treeviz.load(frame, target=each).target for each in ("2", 3, 0)] == ["2", "3", "1"]


@pytest.mark.parametrize("mark", ".,")
def test_a_downloaded_table_reads_back_the_same(mark):
    columns = {
        "=cost": ["-$15", "$20", f"-$7{mark}5", "$3"],
        "text": ["=1+1", "'=1+1", "@home", "- see above"],
        "ratio": [1.125, 2.375, 1.625, 9.875],
        "at": ["7:05:00", "9:30:15", "27:00:00", "0:00:01"],
        "y": ["+ve", "-ve"] * 2,
    }
    data = treeviz.load(pd.DataFrame(columns), ignore=[])
    for frame in (pd.DataFrame(columns), data.frame):
        pd.testing.assert_frame_equal(read(as_csv(frame, mark == ","), ignore=[]).frame, data.frame)
