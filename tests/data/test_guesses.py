"""These tests check which column is taken as the target, and which columns as identifiers."""

import numpy as np
import pandas as pd
import pytest

import treeviz

ROWS = 240
RANDOM = np.random.default_rng(0)
COLUMNS = {
    "answer": RANDOM.choice(["Yes", "No"], ROWS),
    "finding": RANDOM.choice(["absent", "present"], ROWS),
    "kind": RANDOM.choice(["oak", "elm", "ash"], ROWS),
    "count": RANDOM.integers(0, 18, ROWS),
    "amount": RANDOM.normal(50, 9, ROWS).round(2),
    "distinct": RANDOM.choice(90_000, ROWS, replace=False),
    "rising": np.sort(RANDOM.choice(900, ROWS, replace=False)),
    "ticket": [f"T {k}" for k in RANDOM.integers(0, 500, ROWS)],
    "berth": [f"B{k}" if k < 150 else None for k in RANDOM.integers(0, 500, ROWS)],
    "town": [f"town {k}" for k in RANDOM.integers(0, 40, ROWS)],
    "clock": [f"{k // 60}:{k % 60:02}" for k in range(ROWS)],
    "flag": RANDOM.integers(0, 2, ROWS),
}


def table(columns):
    pairs = (column.split("=") for column in columns.split(", "))
    return pd.DataFrame({name: COLUMNS[kind] for name, kind in pairs})


@pytest.mark.parametrize(
    ("columns", "target"),
    [
        ("age=amount, left=answer, role=kind, years=count", "left"),
        ("rownames=rising, lesion=finding, age=amount, start=count", "lesion"),
        ("smoker=answer, age=count, charges=amount", "charges"),
        ("returned=answer, price=amount, town=kind, order id=rising", "returned"),
        ("windy=answer, heat=amount, sport=kind", "sport"),
        ("mileage=amount, cylinders=count, model=ticket", "mileage"),
        ("height=amount, tree=kind, remark text=ticket", "tree"),
        ("height=amount, label=ticket, tree=kind", "tree"),
        ("class=kind, hours=count, passed=answer", "passed"),
        ("class=kind, sporty=answer, hours=count, passed=answer", "passed"),
        ("class=kind, hours=count, admitted=flag", "admitted"),
        ("class=kind, hours=count, final score=amount", "final score"),
        ("class=kind, hours=count, FinalGrade=amount", "FinalGrade"),
        ("class=kind, hours=count, remarks=kind", "class"),
        ("class=kind, speed=amount, compass=kind", "class"),
        ("class=kind, alcohol=amount, ash=amount", "class"),
        ("class=kind, first vote=answer, second vote=answer", "class"),
        ("Survived=answer, age=amount, alone=answer", "Survived"),
    ],
)
def test_the_target(columns, target):
    assert treeviz.load(table(columns)).target == target


def test_a_last_column_that_names_a_few_rows_is_no_target():
    assert treeviz.load(table("height=amount, tree=kind, plot=ticket").head(14)).target == "tree"


@pytest.mark.parametrize(
    "column",
    [
        *("EmployeeNumber=rising", "order no.=distinct", "Invoice #=distinct", "index=distinct"),
        *("Unnamed: 0.1=rising", "Ticket=ticket", "Cabin=berth"),
    ],
)
def test_a_column_that_names_a_record_is_ignored_with_a_note(column):
    frame, name = table(f"age=amount, {column}, y=answer"), column.partition("=")[0]
    data = treeviz.load(frame)
    assert data.features == ["age"] and f"Ignored “{name}”" in " ".join(data.notes)
    assert treeviz.load(frame, ignore=[]).features == ["age", name]


@pytest.mark.parametrize(
    "column",
    ["income=distinct", "income=rising", "NO=distinct", "Number=count", "floor no=count", "town=town", "at=clock"],
)
def test_a_feature_with_many_values_stays(column):
    assert len(treeviz.load(table(f"{column}, age=amount, y=answer")).features) == 2


@pytest.mark.parametrize(
    ("name", "values", "is_id"),
    [
        ("hour", range(24), False),
        ("Week number", range(1, 53), False),
        ("cell_number", RANDOM.choice(9_000, 60, replace=False), False),
        ("cell_number", 1000 + 37 * np.arange(40), False),
        ("cell_number", 13_000_000_000 + RANDOM.choice(10**9, 40), True),
        ("income", [f"{60 + 15 * k}K" for k in range(10)], False),
        ("day", [0, 7, 14, 21, 28, 35], False),
        ("Day", [1, 2, 8, 9, 11], True),
        ("No.", [3, 4, 7, 12, 13, 20], True),
        ("Patient", range(51, 61), True),
        ("rownames", [2, 5, 6, 30], True),
    ],
)
def test_a_first_column_is_an_id_only_if_it_numbers_the_rows(name, values, is_id):
    frame = pd.DataFrame({name: values}).assign(x=lambda rows: rows.index % 2 / 2, y="p")
    assert (name not in treeviz.load(frame, "y").features) == is_id


@pytest.mark.parametrize(
    ("name", "task"), [("label", "classification"), ("类别", "classification"), ("rings", "regression")]
)
def test_many_whole_numbers_are_classes_under_a_name_that_says_so(name, task):
    assert treeviz.load(pd.DataFrame({"x": np.arange(48) / 2, name: np.arange(48) % 12 + 1})).task == task
