"""Files as people save and type them give the clean table."""

import csv
import io

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest
import xlwt
from helpers import read, workbook
from hypothesis import given, settings
from hypothesis import strategies as st

import treeviz

pytestmark = pytest.mark.usefixtures("unpacking_here")


def clean_table(seed, words=("red", "dark blue", 'say "hi", twice')):
    random = np.random.default_rng(seed)
    return pd.DataFrame(
        {
            "price": random.integers(0, 3_000_000, 24) / 100,
            "colour": random.permutation(np.resize(words, 24)),
            "day": pd.Timestamp("2024-01-13") + pd.to_timedelta([0, *random.integers(0, 300, 23)], "D"),
            "sold": random.permutation(["yes", "no"] * 12),
        }
    ).astype({"day": "datetime64[us]"})


def assert_same(data, frame, target=None):
    pd.testing.assert_frame_equal(data.frame, frame, check_dtype=False)
    assert data.target == (target or frame.columns[-1])


MONEY = [
    "{:.2f}".format,
    "${:,.2f}".format,
    lambda value: f"{value:.2f}".replace(".", ","),
    lambda value: f"{value:,.2f} €".translate(str.maketrans(",.", ".,")),
    lambda value: f"{value:,.2f}".translate(str.maketrans(",.", "\xa0,")),
]
DATES = ["%Y-%m-%d", "%d/%m/%Y", "%m/%d/%Y", "%d.%m.%Y", "%d %b %Y", "%B %d, %Y", "%Y/%m/%d", "%Y-%m-%dT00:00:00+08:00"]
ABOVE = [
    [],
    [["Sales report"], []],
    [["Exported:", "2024-05-01"], ["By:", "shop"], []],
    [["Sales", "", "", ""]],
    [["# a", "b", "c", "d"]],
]
BELOW = [[], [[], ["", "", "", ""]], [["Total", "", "", ""]], [["注：数据来自商店", "", "", ""]]]


@settings(max_examples=2 * settings().max_examples)  # since it has so many choices to combine
@given(
    seed=st.integers(0, 999),
    separator=st.sampled_from(",;\t|，"),
    money=st.sampled_from(MONEY),
    dates=st.sampled_from(DATES),
    above=st.sampled_from(ABOVE),
    below=st.sampled_from(BELOW),
    ending=st.sampled_from(["\n", "\r\n", "\r"]),
    encoding=st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]),
    pad=st.sampled_from(["", " "]),
)
def test_delimited_text_in_every_form(seed, separator, money, dates, above, below, ending, encoding, pad):
    frame, text = clean_table(seed), io.StringIO()
    rows = [[money(price), pad + colour + pad, day.strftime(dates), sold] for price, colour, day, sold in frame.values]
    csv.writer(text, delimiter=separator, lineterminator=ending).writerows(
        [*above, frame.columns, *rows[:9], [], *rows[9:], *below]
    )
    assert_same(read(text.getvalue().encode(encoding)), frame)


@pytest.mark.parametrize("encoding", ["gbk", "utf-8", "utf-16"])
def test_chinese_text(encoding):
    frame = treeviz.load("watermelon3", language="zh").frame
    assert_same(read(frame.to_csv(index=False).encode(encoding)), frame)


@pytest.mark.parametrize("name", ["iris", "tennis", "loan", "watermelon3", "diabetes"])
def test_a_missing_header_is_noticed(name):
    frame = treeviz.load(name).frame
    assert read(frame.to_csv(index=False, header=False)).frame.shape == frame.shape
    assert_same(read(frame.to_csv(index=False)), frame)


@pytest.mark.parametrize("seed", range(3))
def test_aligned_columns_and_a_saved_index(seed):
    frame = clean_table(seed, ("red", "dark blue"))
    assert_same(
        read("\n".join("".join(f"{cell!s:<22}" for cell in row) for row in [frame.columns, *frame.values])), frame
    )
    data = read(frame.sample(20, random_state=seed).to_csv())
    assert data.features == ["price", "colour", "day"]


@pytest.mark.parametrize("form", ["xlsx", "ods", "parquet", "xls"])
def test_binary_formats_are_told_by_content(form):
    frame, file = clean_table(0), io.BytesIO()
    if form == "parquet":
        frame.to_parquet(file)
    elif form == "xls":
        sheet = (book := xlwt.Workbook()).add_sheet("data")
        for row, cells in enumerate([frame.columns, *frame.astype({"day": str}).values]):
            for column, cell in enumerate(cells):
                sheet.write(row, column, cell)
        book.save(file)
    else:
        with pd.ExcelWriter(file, engine={"xlsx": "openpyxl", "ods": "odf"}[form]) as writer:
            pd.DataFrame().to_excel(writer, sheet_name="empty")
            frame.to_excel(writer, sheet_name="data", index=False, startrow=2, startcol=1)
            frame.head(9).to_excel(writer, sheet_name="part", index=False)
        assert_same(read(file.getvalue(), sheet="part"), frame.head(9))
    assert_same(read(file.getvalue()), frame)


def test_a_long_file_keeps_each_cell_in_its_place():
    frame = pd.DataFrame({"a": np.arange(1300) / 4, "b": np.arange(1300) % 7, "y": np.resize(["p", "q", "r"], 1300)})
    frame["note"] = frame["y"].where(frame["b"] == 0)
    rows = [row.rstrip(",") for row in frame.to_csv(index=False).splitlines()]
    rows[700:700] = [rows[0], "# page 2"]
    rows[3:300] = [row + "," * (3 - row.count(",")) for row in rows[3:300]]
    data = read("\n".join(rows))
    assert_same(data, frame, "y")
    assert "at line 701 and 702" in " ".join(data.notes)


def test_a_cover_sheet_is_passed_over():
    frame, file = clean_table(0), io.BytesIO()
    with pd.ExcelWriter(file, engine="openpyxl") as writer:
        cover = pd.DataFrame([["Sales", ""], ["By:", "shop"], ["Date:", "2024-05-01"]])
        cover.to_excel(writer, sheet_name="cover", header=False, index=False)
        frame.to_excel(writer, sheet_name="data", index=False)
    assert_same(read(file.getvalue()), frame)


def test_merged_cells_fill_their_rows():
    rows = [
        ["班级", "成绩", None, "等级"],
        [None, "语文", "数学"],
        ["一", 1.234, 7, "A"],
        [None, 2.345, 8, "B"],
        ["二", 3.5, 9, "A"],
    ]
    frame = read(workbook({"Sheet": rows}, ["A1:A2", "B1:C1", "D1:D2", "A3:A4"])).frame
    assert frame.to_dict("list") == {
        "班级": list("一一二"),
        "语文": [1.234, 2.345, 3.5],
        "数学": [7, 8, 9],
        "等级": list("ABA"),
    }


def test_arff():
    text = """% a comment
@RELATION r
@attribute 'région code' {NA, 'a, b', na}
@attribute size numeric
@attribute doors {2,4}
@attribute class {yes,no}
@DATA
NA,1.5,2,yes
'a, b', ?, 4, no % a remark
{0 na, 3 no}
"""
    data = read(text)
    assert data.frame.fillna(-1).values.tolist() == [["NA", 1.5, 2, "yes"], ["a, b", -1, 4, "no"], ["na", 0, 2, "no"]]
    assert treeviz.gains(data)["threshold"].notna().tolist() == [False, True, False]


def lines(text):
    return text.replace(" / ", "\n")


@pytest.mark.parametrize(
    ("text", "columns", "rows"),
    [
        ("sep=; / a,b;y / 1;p / 2;q", ["a,b", "y"], 2),
        ("a,a,,y / 1,2,3,p / 4,5,6,q", ["a", "a (2)", "Column 3", "y"], 2),
        ("a,b,y / cm,kg, / 1,2,p / 3,4,q / 5,6,p", ["a", "b", "y"], 3),
        ("| a | y | / |---|---| / | 1 | p | / | 2 | q |", ["a", "y"], 2),
        ("a y / r1 1.5 p / r2 2.5 q", ["Column 1", "a", "y"], 2),
        (
            "姓名,语文,数学,等级 / 张,缺考,缺考,差 / 李,80,70,良 / 王,60,75,良 / 赵,50,40,差",
            ["姓名", "语文", "数学", "等级"],
            4,
        ),
        ("kids,rooms,y / 3+,5+,p / 1,2,q / 2,3,q / 1,4,p", ["kids", "rooms", "y"], 4),
        ("Iris data, Fisher, 1936 / len,wid,kind / 1,2,p / 3,4,q / 5,6,p", ["len", "wid", "kind"], 3),
        ("land,pop2010,pop2020 / A,1.2,2.2 / B,1.5,2.7", ["land", "pop2010", "pop2020"], 2),
        ("land,2019,2021 / A,1.2,2.2 / B,1.5,2.7", ["land", "2019", "2021"], 2),
        ("性别,吸烟,患病" + " / 男,吸烟,患病 / 女,不吸烟,健康" * 9, ["性别", "吸烟", "患病"], 18),
        ("3+,1.5,p / 1,2.5,q / 2,0.5,p", ["Column 1", "Column 2", "Column 3"], 3),
        ("cut,age,y / partial,61,p / partial,52,q / total,43,p / total,74,q", ["cut", "age", "y"], 4),
        (",天气数据, / 天气,风,玩 / 晴,强,否 / 雨,弱,是", ["天气", "风", "玩"], 2),
        ("学号,1,2,3 / 101,3,2,3 / 102,1,4,5", ["学号", "1", "2", "3"], 2),
        ("x z y / 1,5 2,5 p / 3,5 0,5 q", ["x", "z", "y"], 2),
        ("Sales report / 1\t2.5 / 3\t4.5 / 5\t6.5", ["Column 1", "Column 2"], 3),
        ("a\tb\ty / 1\t2\tp / 3\t4\tq / 5\t6\tp / By: Ann", ["a", "b", "y"], 3),
        (
            "Sales report / sky\t\twind\ty / Sunny\t\tWeak\tp / Overcast\tCalm\tq / Rain\t\tCalm\tp",
            ["sky", "wind", "y"],
            3,
        ),
        ("a,b / ?,−3 / 1,2 / 3,4 / 5,6", ["a", "b"], 4),
        ("land,２０１９,２０２１ / A,1.2,2.2 / B,1.5,2.7", ["land", "２０１９", "２０２１"], 2),
        ('y\ttext / p\t"hello there / q\tbye / p\thi', ["y", "text"], 3),
    ],
)
def test_layouts(text, columns, rows):
    frame = read(lines(text)).frame
    assert (list(frame.columns), len(frame)) == (columns, rows)


@pytest.mark.parametrize(
    ("last", "is_data"),
    [("Total,9,", False), ("By Ann,,", False), ("total,7,q", True), ("a,,", True), ("12,,", True)],
)
def test_the_last_row_stays_unless_it_is_a_total_or_a_remark(last, is_data):
    frame = read(lines(f"cut,age,y / a,1,p / b,3,q / a,5,p / {last}"), target="cut").frame
    assert frame["cut"].tolist() == ["a", "b", "a", *last.split(",")[:is_data]]


@pytest.mark.parametrize(
    ("rows", "last", "is_data"),
    [
        ("Good,1,1 / Poor,2,0 / Good,4,0 / Poor,7,0", "Average,5,1", True),
        ("Good,1,1 / Poor,2,0 / Good,4,0 / Poor,7,0", "Average,,1", True),
        ("Good,1,1 / Poor,2,1 / Good,4,1 / Poor,8,0", "Average,4,1", True),
        ("Good,1,1 / Poor,2,0 / Good,4,0 / Poor,7,0", "Average,3.5,0.25", False),
        ("Good,1,p / Fair,2,q / Poor,9,p", "Average,7,q", True),
        ("partial,61,1 / none,52,0 / partial,43,1", "Total,50,0", True),
        ("a,1,1 / b,2,0 / a,4,0 / b,7,1", "Total,14,2", False),
        ("a,1,1 / b,2,0 / a,4,0 / b,7,1", "Total,90,12", False),
        ("a,5,0.2 / b,-2,0.4 / c,1,0.9", "Total,4,0.55", False),
        ("张,80,71 / 李,61,75 / 王,50,42", "平均分,64,63", False),
        ("张,80,71 / 李,61,75 / 王,50,42", "合计,191,188 / 平均,63.7,62.7", False),
        ("1,80,71 / 2,61,75 / 3,50,42", "Mean,1,1", False),
    ],
)
def test_a_row_of_totals_must_add_up(rows, last, is_data):
    data = read(lines(f"name,x,y / {rows} / {last}"))
    assert len(data.frame) == rows.count("/") + 1 + is_data
    assert ("up others" in " ".join(data.notes)) != is_data


def test_a_word_among_a_few_numbered_classes_is_a_class():
    frame = read(lines("x,y / 1,0 / 2,1 / 3,0 / 4,1 / 5,other")).frame
    assert frame["y"].tolist() == ["0", "1", "0", "1", "other"]


@pytest.mark.parametrize(
    ("text", "values"),
    [
        ("v\tw\ty / 1,250\t0,5\tp / 2,500\t1,5\tq", [1.25, 2.5]),
        ("v\tw\ty / 1,250\t0.5\tp / 2,500\t1.5\tq", [1250, 2500]),
        ("v;y / 1,250;p / 2,500;q", [1.25, 2.5]),
        (
            "v,w,y / 01/02/2024,01/30/2024,p / 03/04/2024,03/30/2024,q",
            [pd.Timestamp("2024-01-02"), pd.Timestamp("2024-03-04")],
        ),
    ],
)
def test_the_rest_of_the_table_settles_a_doubtful_column(text, values):
    assert read(lines(text)).frame["v"].tolist() == values


def column_of(cells, **options):
    data = read("\n".join(["v\ty", *(f"{cell}\t{'pq'[row % 2]}" for row, cell in enumerate(cells))]), **options)
    return [None if pd.isna(value) else value for value in data.frame["v"]], " ".join(data.notes)


@pytest.mark.parametrize(
    ("cells", "values", "note"),
    [
        (["1", "", "?", "NA", "N/A", "NaN", "null", "-", "2"], [1, *[None] * 7, 2], "as missing values"),
        (["None", "+", "-", "None"], ["None", "+", "-", "None"], ""),
        (["1", "2", "3+"], ["1", "2", "3+"], "“3+” in row 3"),
        (["31", "unknown", "45", "27"], [31, None, 45, 27], "Took “unknown” as missing"),
        ([*range(20), "1o"], [*map(str, range(20)), "1o"], "“1o”"),
        ([*range(12), *["n.d."] * 5], [*range(12), *[None] * 5], "Took “n.d.” as missing"),
        (["2", "4", "more"] * 3, ["2", "4", "more"] * 3, "as categories"),
        (["No", "NO ", "Yes", "YES", "Yes"], ["No", "No", "Yes", "Yes", "Yes"], "“NO” as “No”"),
        (["12%", "7.5%"], [12, 7.5], "in %"),
        (["12%", "0.5", "9%"], ["12%", "0.5", "9%"], "as categories"),
        (["1.2万", "3万", "8000"], [12_000, 30_000, 8_000], "1.2万 is 12000"),
        (["$5", "(2)", "−1", "１２"], [5, -2, -1, 12], "in $"),
        (["1,234", "2,500"], [1234, 2500], "1,234 is 1234"),
        (["٣", "٤"], ["٣", "٤"], ""),
        (["２０２４-01-02", "２０２４-01-03"], [pd.Timestamp("2024-01-02"), pd.Timestamp("2024-01-03")], "as dates"),
        (["10²", "10³"], ["10²", "10³"], ""),
        (["110101199003070011", "110101199003070012"], ["110101199003070011", "110101199003070012"], ""),
        (["Yes", "Yes", "yes ", "No"], ["Yes", "Yes", "Yes", "No"], "“yes” as “Yes”"),
        (["Red", "red"] * 3, ["Red", "red"] * 3, "kept similar spellings apart"),
        (["AA"] * 12 + ["Aa", "aa"], ["AA"] * 12 + ["Aa", "aa"], "kept similar spellings apart"),
        (["01.02.2024", "03.04.2024"], [pd.Timestamp("2024-02-01"), pd.Timestamp("2024-04-03")], "as dates"),
        (["24/01/15", "23/12/31"], [pd.Timestamp("2024-01-15"), pd.Timestamp("2023-12-31")], "two digits"),
        (
            ["2024年1月5号", "2024/1/5 下午3:20"],
            [pd.Timestamp("2024-01-05"), pd.Timestamp("2024-01-05 15:20")],
            "as dates",
        ),
    ],
)
@pytest.mark.parametrize("storage", ["pyarrow", "python"])  # each has its own regex engine
def test_cells(cells, values, note, storage):
    with pd.option_context("mode.string_storage", storage):
        found, notes = column_of(cells)
    assert found == values and note in notes


@pytest.mark.parametrize(
    ("cells", "options", "values"),
    [
        (["AA", "Aa", "AA"], {"merge_spellings": True}, ["AA"] * 3),
        (["Yes", "Yes", "yes"], {"merge_spellings": False}, ["Yes", "Yes", "yes"]),
        (["NA", "EU"], {"gaps": []}, ["NA", "EU"]),
        (["-999.0", "1"], {"gaps": [-999]}, [None, 1]),
        (["1,234", "2,500"], {"decimal": ","}, [1.234, 2.5]),
        (["1", "3+"], {"types": {"v": "number"}}, [1, None]),
        (["45292", "20240301"], {"types": {"v": "date"}}, [pd.Timestamp("2024-01-01"), pd.Timestamp("2024-03-01")]),
        (["007", "7"], {"categorical": ["v"]}, ["007", "7"]),
        (["01/02/2024"] * 2, {"day_first": False}, [pd.Timestamp("2024-01-02")] * 2),
    ],
)
def test_overrides(cells, options, values):
    assert column_of(cells, **options)[0] == values


def test_a_date_threshold_is_shown_as_a_date():
    assert "day ≤ 2024-01-11" in str(treeviz.grow(read(lines("day,y / 2024-01-10,p / 2024-01-12,q"))))


def test_guesses():
    count = 40
    random = np.random.default_rng(0)
    frame = pd.DataFrame(
        {
            "row": range(1, count + 1),
            "Survived": [0, 1] * 19 + [None, 1],
            "customerID": random.permutation(count) * 7,
            "who": [f"person {k}" for k in range(count)],
            "ACID": random.permutation(count) * 3,
            "weight": random.normal(size=count),
        }
    )
    data = treeviz.load(frame)
    assert (data.target, data.task, data.features, len(data.frame)) == (
        "Survived",
        "classification",
        ["ACID", "weight"],
        39,
    )
    assert "Left out 1 row without" in " ".join(data.notes)
    assert treeviz.load(frame.drop(columns="Survived").assign(备注=None, note="x")).task == "regression"
    assert treeviz.load(frame[["row", "weight"]]).features == ["row"]
    assert "39 different values" in " ".join(treeviz.load(frame, ignore=[]).notes)


def test_every_pandas_type_predicts_its_own_rows():
    columns = [
        pd.array([1, 1, 2, None], "Int64"),
        pd.array([True, True, False, None], "boolean"),
        pd.Categorical([3, 3, 4, 4]),
        pd.Categorical(pd.to_datetime(["2024-01-01"] * 2 + ["2024-02-01"] * 2)),
        pd.date_range("2024-01-01", periods=4, tz="Asia/Shanghai"),
        pd.to_timedelta([1, 2, 3, 4], "h"),
        pd.array([[1], [1], [2], [2]], object),
        pd.array(["u", "u", "v", "v"], pd.ArrowDtype(pa.string())),
    ]
    for column in columns:
        frame = pd.DataFrame({"v": column, "y": ["0", "0", "1", "1"]}).set_axis(list("wxyz"))
        assert treeviz.grow(treeviz.load(frame)).predict(frame).head(3).equals(frame["y"].head(3))


@pytest.mark.parametrize(
    ("training", "rows", "expected"),
    [
        ("Sky,y / Sunny,p / Rain,q", "title /  / extra,sky  / 1,SUNNY / 2, rain", "pq"),
        ("kids,y / 1,p / 3+,q / 2,p / 3+,q", "kids / 3+ / 1 / 2", "qpp"),
        ("t,y / total,p / light snow,q", "t / light snow / light snow / total", "qqp"),
        ("price;y / 950,5;p / 1.200,5;q", "price / 2.400 / 3,5", "qp"),
        ("day,y / 01/20/2024,p / 02/20/2024,q", "day / 03/01/2024", "q"),
        ("1.5,p / 5.5,q / 1.2,p / 6.1,q", "5.9,x", "q"),
        ("ok,y / TRUE,p / FALSE,q", "ok / 0 / true", "qp"),
    ],
)
def test_a_table_to_predict_is_read_in_the_training_tables_terms(training, rows, expected):
    assert "".join(treeviz.grow(read(lines(training))).predict(io.BytesIO(lines(rows).encode()))) == expected


@pytest.mark.parametrize(
    ("rows", "cause"),
    [("other / 1", "no column “size”"), ("size / big", "“big” is not a number"), ("size / 1.9kg", "number in cm")],
)
def test_a_table_that_cannot_be_predicted(rows, cause):
    with pytest.raises(treeviz.TreevizError, match=cause):
        treeviz.grow(read(lines("size,y / 150cm,p / 190cm,q"))).predict(io.BytesIO(lines(rows).encode()))


@pytest.mark.parametrize(
    ("content", "options", "cause"),
    [
        (b"", {}, "empty"),
        (b"a,b,y\n", {}, "no rows"),
        (b"name\nAmy Lee\nBob Ray\nCy Day\n", {}, "one column"),
        (b"\x89PNG\r\n\x1a\n\0\0" + bytes(range(256)), {}, "not text"),
        (b"PK\x03\x04" + bytes(99), {}, "damaged"),
        (b"\xd0\xcf\x11\xe0" + bytes(600), {}, "damaged"),
        (b'{"format": 1,\n"nodes": []}', {}, "JSON, but not a list of records"),
        (b"a  b  y\n1  2  p\n3  4  q\n5     p\n7  8  q\n", {}, "Line 4 has only 2"),
        (b"PAR1" + bytes(99), {}, "damaged"),
        (b"a,y\n1,p\n\n2,q\n3,4,p\n5,q\n", {}, "Line 5 has 3 cells"),
        (b"sky,wind,y\nrain, heavy,weak,p\nsun,calm,q\nsun,calm,q\n", {}, "Line 2 has 4 cells"),
        (b'a,y\n1,p\n"2,q\n3,p\n', {}, "Line 3 has a quote"),
        (b"a,y\n1,p\n-inf,q\n", {}, "“a” holds an infinite"),
        (b"a,y\n1,p\n2,q\n", {"target": "z"}, "no column “z”"),
        (b"a,y\n1,p\n2,q\n", {"task": "regression"}, "needs numbers"),
        (b"a,y\n1,p\n2,q\n", {"encoding": "klingon"}, "Unknown encoding"),
        (b"a,y\nu,p\nv,q\n", {"types": {"a": 2}}, "No cell of “a”"),
        (b"a,y\n" + b"".join(b"1,k%d\n" % k for k in range(101)), {"target": "y"}, "101 classes"),
        (b"a,y\n" + b"".join(b"j%d,k%d\n" % (k, k) for k in range(101)), {}, "Every column holds over 100"),
        (b"c," * 1500 + b"y\n", {}, "1,000 columns"),
        (b"a,y\n" + b"1,p\n" * 1_000_300, {}, "1,000,000 rows"),
        (workbook({"Sheet": [["a", "y"], [1, "p"]]}, ALL1000000=1), {}, "far-off cells"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_bad_input_is_refused_with_its_cause(content, options, cause):
    with pytest.raises(treeviz.TreevizError, match=cause):
        read(content, **options)
