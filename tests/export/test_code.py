"""The generated Python and SQL are run, and must answer as the tree does."""

import re

import pandas as pd
import pytest
from helpers import ROOT, drawn_text
from programs import CASES, by_python, by_sql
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
