"""Rows to predict, in every form, are read as the training table was."""

import io
import json

import numpy as np
import pandas as pd
import pytest
from helpers import nodes, read
from programs import by_python
from sklearn.ensemble import RandomForestClassifier

import treeviz
from treeviz.draw.palette import ACCENT


def reopened(tree):
    return treeviz.open_tree(io.BytesIO(json.dumps(tree.to_dict()).encode()))


def answers(tree, text, **options):
    return "".join(tree.predict(io.BytesIO(text.replace(" / ", "\n").encode()), **options))


SENSOR = "co,y\n" + "1,p\n" * 3 + "9,q\n" * 5 + "{},q\n"


@pytest.mark.parametrize(
    ("marker", "options"), [("-200", {"gaps": ["-200"]}), ("offline", {"types": {"co": "number"}}), ("n.d.", {})]
)
def test_the_training_tables_markers_hold_in_every_form_of_the_tree(marker, options):
    tree = treeviz.grow(read(SENSOR.format(marker), **options))
    for each in (tree, reopened(tree)):
        assert answers(each, f"co / 1 / {marker}") == "pq"
        assert by_python(each, pd.DataFrame({"co": ["1", marker]})) == ["p", "q"]
        assert "co is missing" in str(each.explain_row({"co": marker}))


def test_a_numeric_marker_holds_however_it_is_written():
    tree = reopened(treeviz.grow(read(SENSOR.format(-200), gaps=[-200])))
    assert list(tree.predict({"co": [-200.0, -199.0]})) == list(answers(tree, "co / -200.00 / -199")) == ["q", "p"]


def test_a_file_to_predict_has_options_of_its_own():
    tree = treeviz.grow(read(SENSOR.format(9)))
    assert answers(tree, "x:co / 0:1,5 / 0:-1", separator=":", decimal=",", gaps=["-1"]) == "pq"
    with pytest.raises(treeviz.TreevizError, match="Unknown option 'target'"):
        answers(tree, "co / 1", target="y")


TARGET_FIRST = "p,1,9\np,2,8\nq,8,7\nq,9,9\n"
WITH_AN_ID = "".join(f"case {k},{k},7,{'pq'[k > 4]}\n" for k in range(1, 10))
ENDS_IN_A_NAME = "".join(f"{int(k > 4)},{k},7,case {k}\n" for k in range(1, 10))


@pytest.mark.parametrize(
    ("training", "target", "rows"),
    [
        (TARGET_FIRST, 0, "q,1,9 / p,9,1"),
        (TARGET_FIRST, 0, "1,9 / 9,1"),
        (TARGET_FIRST, 0, ",1,9 / ,9,1"),
        (TARGET_FIRST, 0, "1,9, / 9,1,"),
        (WITH_AN_ID, 3, "new,1,9 / newer,9,1"),
        (WITH_AN_ID, 3, "1,9,q / 9,1,p"),
        (WITH_AN_ID, 3, "1,9 / 9,1"),
        (WITH_AN_ID, 3, ",1,9, / ,9,1,"),
        (ENDS_IN_A_NAME, 0, "1,9,new / 9,1,newer"),
    ],
)
def test_columns_without_a_header_go_by_the_training_tables_order(training, target, rows):
    tree = treeviz.grow(read(training, target=target, header=False))
    for each in (tree, reopened(tree)):
        assert list(each.predict(io.BytesIO(rows.replace(" / ", "\n").encode()))) in (["p", "q"], [0, 1])


@pytest.mark.parametrize(
    ("training", "rows", "cause"),
    [
        (TARGET_FIRST, "1,2,3,4 / 5,6,7,8", "no header and 4 columns, but the training table had 3"),
        ("a,b,y\n1,9,p\n9,1,q\n", "1,9 / 9,1 / 2,8", "has no header"),
        ("smokes,y\nsmokes,p\nnever,q\nnever,q\n", "never,1 / never,2 / smokes,3 / never,4", "has no"),
    ],
)
def test_columns_that_cannot_be_told_apart_are_refused(training, rows, cause):
    with pytest.raises(treeviz.TreevizError, match=cause):
        answers(treeviz.grow(read(training, target="y" if ",y" in training else 0)), rows)


@pytest.mark.parametrize(
    ("rows", "expected"),
    [
        ("co / 1 /  / 1 /  / ", "pqp"),
        ("Title /  / co,note /  / 1,a / , / 1,b", "qpqp"),
        ('co,note / 1,"two\nlines" / # page 2 / 1,b', "pqp"),
        ("| co | note | / |---|---| / | 1 | a | / | 9 | b |", "pq"),
    ],
)
def test_predictions_line_up_with_the_rows_of_the_sheet(rows, expected):
    assert answers(treeviz.grow(read(SENSOR.format(9))), rows) == expected


def test_an_empty_row_of_a_workbook_keeps_its_place():
    pd.DataFrame({"co": [1, None, 1]}).to_excel(file := io.BytesIO(), index=False, startrow=2)
    assert list(treeviz.grow(read(SENSOR.format(9))).predict(io.BytesIO(file.getvalue()))) == list("pqp")


LOAN = treeviz.grow(treeviz.load("loan"), "id3")
ROW = {"Age": "old", "Has a job": "yes", "Owns a house": "no", "Credit rating": "fair"}
VALUES = list(ROW.values())


@pytest.mark.parametrize(
    "rows",
    [ROW, [ROW], {k: [v] for k, v in ROW.items()}, pd.Series(ROW), VALUES, [VALUES], np.array([VALUES]), tuple(VALUES)],
)
def test_a_row_in_every_form(rows):
    assert (list(LOAN.predict(rows)), list(LOAN.apply(rows))) == (["yes"], [4])


@pytest.mark.parametrize(
    ("rows", "cause"),
    [(VALUES[:3], "4 features"), ([VALUES, VALUES[:3]], "same number"), ({"Age": "old"}, "no column"), (7, "a int")],
)
def test_rows_that_are_no_table_are_refused(rows, cause):
    with pytest.raises(treeviz.TreevizError, match=cause):
        LOAN.predict(rows)


def test_a_divided_row_ends_where_its_heaviest_part_does():
    """Of 15 applicants 9 own no house, and 6 of those have no job; 6 own one."""
    rows = pd.DataFrame({"Owns a house": [None, None, "boat"], "Has a job": ["no", None, "no"]}, index=list("abc"))
    assert [nodes(LOAN)[k]["rows"] for k in (2, 3)] == [6, 6]
    assert LOAN.apply(rows).to_dict() == {"a": 3, "b": 2, "c": 0}


def test_a_rows_path_in_words_and_in_the_picture():
    assert str(LOAN.explain_row(ROW)).splitlines()[0].startswith("For this row the tree predicts Approved = yes")
    assert "进入分支" in str(LOAN.explain_row(ROW, language="zh"))
    lit = [line.split(" id=")[1][:2] for line in LOAN.to_dot(row=ROW).splitlines() if ACCENT in line]
    assert lit == ["n0", "n1", "n4", "e1", "e4"]
    assert 'id="n4"' in LOAN.to_svg(max_nodes=1, row=ROW)
    with pytest.raises(treeviz.TreevizError, match="one row, not 2"):
        LOAN.explain_row([ROW, ROW])


def test_score_says_where_the_target_belongs():
    x, y = pd.DataFrame({"a": [1, 2, 3, 4]}), pd.Series([0, 0, 1, 1], name="sold")
    ensemble = treeviz.from_sklearn(RandomForestClassifier(3, bootstrap=False).fit(x, y), x, y)
    for model in (ensemble, treeviz.grow(treeviz.load(x.assign(sold=y), ignore=[]))):
        with pytest.raises(treeviz.TreevizError, match="as the column “sold”"):
            model.score(x, y)
        assert model.score(x.assign(sold=y)) == 1
