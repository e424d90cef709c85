"""These tests cover encodings, quotes, and what a format declares."""

import datetime as dt
import decimal
import gzip
import io
import json
import subprocess
import sys
import zipfile

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pyreadstat
import pytest
from helpers import nodes, outline, read

import treeviz
from treeviz.files import limits
from treeviz.files.encodings import previews

pytestmark = pytest.mark.usefixtures("unpacking_here")

MOSTLY_NUMBERS = "身高,体重,分组\n" + "".join(f"{150 + k % 40},{45 + k % 31},{k % 2}\n" for k in range(500))
ONLY_YES_AND_NO = "n,job,y\n" + "".join(f"{k % 7},{'是否'[k % 2]},{'是否'[k % 3 > 0]}\n" for k in range(30))


def mentions_the_encoding(data):
    return any("encoding" in note or "编码" in note for note in data.notes)


@pytest.mark.parametrize("text", [MOSTLY_NUMBERS, ONLY_YES_AND_NO], ids=["numbers", "answers"])
def test_gbk_is_right_in_chinese_and_never_silently_wrong_in_english(text):
    clean, content = read(text), text.encode("gbk")
    assert read(content, language="zh").frame.equals(clean.frame)
    assert read(content).frame.equals(clean.frame) or mentions_the_encoding(read(content))
    assert not mentions_the_encoding(read(content, encoding="gbk"))
    assert not any(mentions_the_encoding(read(text, language=language)) for language in ("en", "zh"))


def test_a_table_of_chinese_words_is_a_sure_reading():
    text = treeviz.load("loan", language="zh").frame.to_csv(index=False)
    assert not mentions_the_encoding(read(text.encode("gbk"), language="zh"))


def test_a_doubtful_file_to_predict_warns_and_takes_an_encoding():
    tree, content = treeviz.grow(read("job,y\n是,p\n否,q\n")), ONLY_YES_AND_NO.encode("gbk")
    with pytest.warns(UnicodeWarning, match="encoding is uncertain"):
        tree.predict(io.BytesIO(content))
    assert "".join(tree.predict(io.BytesIO(content), encoding="gbk")) == "pq" * 15


@pytest.mark.parametrize(
    ("text", "encoding", "words"),
    [
        (MOSTLY_NUMBERS, "gb18030", ["身高", "体重", "分组"]),
        ("a,b\n" + "1,2\n" * 5000 + "3,晴天\n" * 5000, "gb18030", ["晴天"]),
        ("Größe;y\n1;ja\n", "cp1252", ["Größe"]),
    ],
    ids=["header", "late", "latin"],
)
def test_the_preview_shows_the_words_in_question(text, encoding, words):
    assert previews(text.encode(encoding))[encoding] == words


@pytest.mark.parametrize(
    ("text", "cells"),
    [
        ("'v','y'\n'a, b','p'\n'c','q'\n", ["a, b", "c"]),
        ("v;y\n'it''s';p\nplain;q\n", ["it's", "plain"]),
        ("v,y\n'it\\'s so',p\nplain,q\n", ["it's so", "plain"]),
        ("'v' 'y'\n'a b' 'p'\n'c' 'q'\n", ["a b", "c"]),
        ("v,y\n'tis,p\nO'Hara,q\n", ["'tis", "O'Hara"]),
        ("v,y\n'90s,p\n'80s,q\n", ["'90s", "'80s"]),
        ('v,y\n\'a\',"p, r"\n5\',"q"\n', ["'a'", "5'"]),
    ],
)
def test_single_quotes_and_apostrophes(text, cells):
    assert read(text, header=True).frame["v"].tolist() == cells


def test_a_late_apostrophe_within_single_quotes_is_not_dropped():
    with pytest.raises(treeviz.TreevizError, match="Line 1202 has a quote"):
        read("'v','y'\n" + "'a','p'\n'b','q'\n" * 600 + "'O'Hara','p'\n")


@pytest.mark.parametrize("separator", "\t,")
def test_orange_types_and_roles(separator):
    head = "tag|kind|legs|size|mass|w\nstring|q p|d|low\\ key high|c|c\n|class||||weight\n"
    rows = "".join(f"r|{'pq'[k % 2]}|{k % 3}|{['high', '~'][k == 5]}|{k / 2}|1\n" for k in range(8))
    data = read((head + rows).replace("|", separator))
    features = {each.name: list(each.categories) for each in data._loaded.schema.features}
    assert features == {"legs": ["0", "1", "2"], "size": ["low key", "high"], "mass": []}
    assert (len(data.frame), data.target, data.frame["size"].isna().sum()) == (8, "kind", 1)
    assert list(treeviz.grow(data).predict_proba(data.frame).columns) == ["q", "p"]
    assert "weights in “w” are not used" in " ".join(data.notes)
    assert read((head + rows).replace("|", separator), target="legs", ignore=["tag"]).target == "legs"


@pytest.mark.parametrize(
    ("text", "rows"), [("a\tb\nc\td\n\t\n1.5\tp\n2.5\tq\n", 2), ("a\tb\nc\td\nm\tc\ns\td\nc\tw\n", 4)]
)
def test_oranges_roles_may_be_empty_but_letters_are_no_roles(text, rows):
    assert len(read(text, header=True).frame) == rows


def arff(declarations, rows):
    return "@relation r\n" + "".join(f"@attribute {each}\n" for each in declarations) + "@data\n" + rows


def test_arff_keeps_the_declared_order_and_categories_without_rows():
    """As in Weka, a tie goes to the class that is declared first, and an empty branch predicts as its parent."""
    data = read(arff(["c {z, 2, m} % three", "y {no,yes,maybe}"], "2,yes\n2,yes\nz,no\nz,no\n"))
    assert outline(treeviz.grow(data, "id3")) == "c(z:no 2:yes m:no)"
    assert nodes(treeviz.grow(data, "cart", class_weight="balanced"))[0]["probabilities"] == [0.5, 0.5, 0]


def test_arff_escapes_and_a_quoted_question_mark():
    data = read(arff([r"'a\'s' {'x\ty','\u00e9\\','?'}", "y {p,q}"], "'x\\ty',p\n'é\\\\',q\n'?',p\n?,q\n"))
    assert data.frame["a's"].fillna("missing").tolist() == ["x\ty", "é\\", "?", "missing"]


@pytest.mark.parametrize(
    ("form", "cell", "moment"),
    [
        ("'MM/dd/yyyy'", "01/02/2024", "2024-01-02"),
        ("yyMMdd", "240102", "2024-01-02"),
        ("\"d MMM yyyy 'at' h:mm a\"", "'2 Jan 2024 at 3:05 PM'", "2024-01-02 15:05"),
        ("", "2024-01-02T03:04:05", "2024-01-02 03:04:05"),
    ],
)
def test_arff_dates(form, cell, moment):
    data = read(arff([f"d date {form}", "y {p,q}"], f"{cell},p\n?,q\n"))
    assert data.frame["d"].tolist() == [pd.Timestamp(moment), pd.NaT]


def test_an_arff_date_of_another_form_is_refused_and_its_order_holds_for_new_rows():
    declared = ["d date MM/dd/yyyy", "y {p,q}"]
    with pytest.raises(treeviz.TreevizError, match="Line 5 has “31/01/2024”"):
        read(arff(declared, "31/01/2024,p\n"))
    tree = treeviz.grow(read(arff(declared, "01/20/2024,p\n03/20/2024,q\n")))
    assert list(tree.predict({"d": "01/06/2024"})) == ["p"]


def parquet(column):
    file = io.BytesIO()
    if isinstance(column, pa.Array):
        pq.write_table(pa.table({"v": column, "y": list("ppqq")}), file)
    else:
        pd.DataFrame({"v": column, "y": list("ppqq")}).to_parquet(file)
    return file.getvalue()


BANDS = pd.cut([1, 2, 7, 8], [0, 5, 10])


@pytest.mark.parametrize(
    ("column", "last"),
    [
        (pa.array(list("aabb"), pa.string_view()), "b"),
        (pa.array([b"a", b"a", b"b", b"b"], pa.binary_view()), "b"),
        (pa.array([decimal.Decimal(k) / 2 for k in range(4)]), 1.5),
        (pa.array([dt.date(2024, 1, day) for day in range(1, 5)]), pd.Timestamp("2024-01-04")),
        (pa.array(np.arange(4, dtype=np.float16)), 3),
        (BANDS.astype("interval"), "(5, 10]"),
        (pd.period_range("2024-01", periods=4, freq="M"), pd.Timestamp("2024-04-01")),
        (pd.Categorical(list("aabb")), "b"),
    ],
    ids=lambda value: str(getattr(value, "type", getattr(value, "dtype", ""))),
)
def test_parquet_types(column, last):
    data = read(parquet(column))
    assert data.frame["v"].iloc[-1] == last and treeviz.grow(data).score(data.frame) == 1


def test_parquet_intervals_in_a_program_that_has_never_made_one(tmp_path):
    (tmp_path / "t").write_bytes(parquet(BANDS.astype("interval")))
    code = "import treeviz; print(treeviz.load('t').frame['v'][0])"
    assert subprocess.check_output([sys.executable, "-c", code], cwd=tmp_path, text=True).strip() == "(0, 5]"


def test_parquet_bytes_that_are_no_text_stay_apart():
    keys = pa.array([b"\xff\x00", b"\xff\x00", b"\xfe\x01", b"\xfe\x01"], pa.binary(2))
    assert read(parquet(keys), ignore=[]).frame["v"].tolist() == ["ff00", "ff00", "fe01", "fe01"]
    assert read(parquet(pa.array(["晴".encode(), b"a", b"b", "晴".encode()]))).frame["v"][0] == "晴"


def test_oranges_one_line_header():
    rows = "".join(f"r{k},{'pq'[k % 2]},{k % 3},{k / 2}\n" for k in range(8))
    data = read("mS#tag,cD#kind,D#legs,C#mass\n" + rows)
    assert (list(data.frame), data.target, data.features) == (["tag", "kind", "legs", "mass"], "kind", ["legs", "mass"])
    assert treeviz.gains(data)["threshold"].isna().tolist() == [True, False]
    assert list(read("C#level,F#level,y\n1,2,p\n3,4,q\n").frame) == ["C#level", "F#level", "y"]


def test_a_comment_after_a_sparse_row_and_a_weight():
    declared = ["a numeric", "y {p,q}"]
    assert read(arff(declared, "{0 5, 1 q} % five {or so}\n{0 2}\n")).frame.values.tolist() == [[5, "q"], [2, "p"]]
    for row in ("{0 5, 1 q}, {3}", "5,q,{3} % thrice"):
        with pytest.raises(treeviz.TreevizError, match="a weight"):
            read(arff(declared, f"{row}\n"))


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("погода,ветер,играть\n" + "солнце,слабый,да\nдождь,сильный,нет\n" * 7, "cp1251"),
        ("pogoda,ciśnienie,wyjście\n" + "słońce,średnie,żaden\ndeszcz,wysokie,każdy\n" * 7, "cp1250"),
    ],
)
def test_windows_text_of_eastern_europe(text, encoding):
    assert read(text.encode(encoding)).frame.equals(read(text).frame)


PLANTS = pd.DataFrame({"height": [1.125, 980, None, 2.5], "leaf": ["oval", "long", "long", None], "y": list("ppqq")})


def zipped(**files):
    with zipfile.ZipFile(content := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, text in files.items():
            archive.writestr(name, text)
    return content.getvalue()


@pytest.mark.parametrize(
    "content",
    [
        PLANTS.to_json(orient="records", indent=1),
        PLANTS.to_json(orient="records", lines=True),
        PLANTS.to_json(),
        PLANTS.to_json(orient="index"),
        PLANTS.to_json(orient="split"),
        json.dumps({"count": 4, "data": PLANTS.to_dict("records")}),
        gzip.compress(PLANTS.to_csv(index=False).encode()),
        zipped(**{"t/plants.csv": PLANTS.to_csv(index=False), "README.txt": "Plants", "__MACOSX/._plants.csv": "x"}),
        zipped(plants=PLANTS.to_parquet()),
    ],
    ids=["records", "lines", "by column", "by row", "split", "wrapped", "gz", "zip", "parquet in a zip"],
)
def test_records_and_archives(content):
    pd.testing.assert_frame_equal(read(content).frame, PLANTS)


def test_records_may_nest_and_differ():
    records = [{"a": {"b": 1}, "y": "p"}, {"y": "q", "a": {"b": "2"}, "c": 5}]
    assert read(json.dumps(records), target="y").frame.fillna(0).to_dict("list") == {
        "a.b": [1, 2],
        "y": ["p", "q"],
        "c": [0, 5],
    }


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (zipped(train="a,y\n1,p\n", test="a,y\n2,q\n"), "has “train” and “test”"),
        (gzip.compress(b"a,y\n1,p\n" * 99)[:-20], "damaged"),
        (gzip.compress(b"1,p\n" * 9_999), "over the limit"),
        ('[{"a": 1, "y": "p"}, {"a"', "cut short"),
        ('[{"a": [1], "y": "p"}]', "lists or records"),
        (b"$FL2" + bytes(300), "damaged"),
        (b"<stata_dta><header>" + bytes(300), "damaged"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_bad_records_and_archives_are_refused(content, cause, monkeypatch):
    monkeypatch.setattr(limits, "FILE_BYTES", 9_999)
    with pytest.raises(treeviz.TreevizError, match=cause):
        read(content)


CODED = pd.DataFrame({"income": [3.0, 1, 2, 9] * 5, "age": [*range(20, 39), 99.0], "risk": [0.0, 1] * 10})
LABELS = {
    "income": {1: "low", 2: "medium", 3: "high", 9: "refused"},
    "age": {99: "or more"},
    "risk": {0: "NA", 1: "EU"},
}


def test_spss_labels_orders_and_missing_values(tmp_path):
    about = {"missing_ranges": {"income": [9]}, "variable_measure": {"income": "ordinal"}}
    pyreadstat.write_sav(CODED, tmp_path / "t", variable_value_labels=LABELS, **about)
    data = treeviz.load(tmp_path / "t")
    income = data._loaded.schema.features[0]
    assert data.frame.head(4).fillna("?").values.T.tolist() == [
        ["high", "low", "medium", "?"],
        [20, 21, 22, 23],
        ["NA", "EU"] * 2,
    ]
    assert (income.categories, income.is_ordinal) == (("low", "medium", "high"), True)


@pytest.mark.parametrize("version", [114, 118])
def test_stata_labels(version):
    CODED.astype(int).to_stata(file := io.BytesIO(), write_index=False, value_labels=LABELS, version=version)
    assert read(file.getvalue()).frame.iloc[3].tolist() == ["refused", 23, "EU"]
