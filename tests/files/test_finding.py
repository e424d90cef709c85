"""The table is found among whatever else a sheet or a workbook holds."""

import io

import pandas as pd
import pytest
from helpers import read, workbook

import treeviz

pytestmark = pytest.mark.usefixtures("unpacking_here")

NAMES = ["shop", "visits", "sales", "open"]
ROWS = [[["north", "south", "west"][k % 3], 10 + 3 * k, 2.5 * k + 1, "yes" if k % 2 else "no"] for k in range(12)]
CODEBOOK = [["Column", "Meaning"], ["shop", "where it is"], ["visits", "a day"], ["sales", "in euros"]]
SUMMARY = [["Median", 26.5], ["Largest", 43], ["Smallest", 10]]


def sums(label, rows, last=""):
    return [label, sum(row[1] for row in rows), sum(row[2] for row in rows), last]


def as_text(rows):
    return "\n".join(",".join(map(str, [*row, *[""] * (max(map(len, rows)) - len(row))])) for row in rows)


SHEETS = {
    "a codebook above": [*CODEBOOK, [], NAMES, *ROWS],
    "a long codebook above": [
        *CODEBOOK,
        *([f"term {'x' * k}", f"means {'y' * k}"] for k in range(40)),
        [],
        NAMES,
        *ROWS,
    ],
    "a codebook below": [NAMES, *ROWS, [], ["Notes"], *CODEBOOK],
    "figures below": [NAMES, *ROWS, [], *SUMMARY],
    "a smaller table first": [
        ["town", "people", "area", "coast"],
        ["Ely", 20, 5, "x"],
        ["Rye", 9, 4, "z"],
        [],
        NAMES,
        *ROWS,
    ],
    "a smaller table last": [NAMES, *ROWS, [], ["town", "people", "area", "coast"], ["Ely", 20, 5, "x"]],
    "two regions": [["East"], NAMES, *ROWS[:6], [], ["West"], NAMES, *ROWS[6:]],
    "a header on every page": [each for k in range(0, 12, 3) for each in (NAMES, *ROWS[k : k + 3])],
    "a header in capitals": [NAMES, *ROWS[:6], [name.upper() for name in NAMES], *ROWS[6:]],
    "two regions with notes": [NAMES, *ROWS[:6], [], *SUMMARY, [], NAMES, *ROWS[6:], [], *SUMMARY],
    "titles between the rows": [NAMES, ["Spring"], *ROWS[:6], ["Summer"], *ROWS[6:]],
    "a row to classify": [NAMES, *ROWS, [], ["Classify this:"], [], NAMES, ["west", 12, 4, "?"]],
    "an empty row after each": [each for row in (NAMES, *ROWS) for each in (row, [])],
    "a survey's second row": [NAMES, ["Response", "Open-Ended", "Open-Ended", "Response"], *ROWS],
    "a survey's three rows": [NAMES, ["Where?", "How often?", "How much?", "Is it open?"], list("abcd"), *ROWS],
    "subtotals": [
        NAMES,
        *ROWS[:5],
        sums("Subtotal", ROWS[:5]),
        *ROWS[5:],
        sums("Subtotal", ROWS[5:]),
        sums("Total", ROWS),
    ],
    "named subtotals": [NAMES, *ROWS[:5], sums("East Total", ROWS[:5]), *ROWS[5:], sums("West 小计", ROWS[5:])],
    "subtotals with no label": [NAMES, *ROWS[:5], sums("", ROWS[:5]), *ROWS[5:], sums("", ROWS[5:])],
    "sums with no label": [NAMES, *ROWS, sums("", ROWS)],
    "sums in another language": [NAMES, *ROWS, sums("Итого", ROWS)],
    "figures of each column": [NAMES, *ROWS, ["Mittelwert", 26.5, 14.75], ["Max", 43, 28.5], ["SD", 10.8, 9.01]],
    "a grand total of more rows": [NAMES, *ROWS, ["Grand Total", 159, 88.5, "all"]],
    "signatures": [NAMES, *ROWS, ["制表人：", "王老师", "日期：", "2024-01-01"]],
    "a total on top": [NAMES, sums("Total", ROWS), *ROWS],
    "working beside it": [[*NAMES, "", "Entropy", 0.97], [*ROWS[0], "", "Gain", 0.2], *ROWS[1:]],
}


@pytest.mark.parametrize("name", SHEETS)
def test_the_main_block_is_the_table(name):
    expected = pd.DataFrame(ROWS, columns=NAMES)
    pd.testing.assert_frame_equal(read(as_text(SHEETS[name])).frame, expected, check_dtype=False)


@pytest.mark.parametrize(
    "more",
    [
        [["Total", 45, 32, "yes"]],
        [["Total Energies", 450, 320, "yes"]],
        [["Average", 26, 15, "no"], ["Average", 3, 4, "yes"]],
        [[], ["east", 900, 800, "maybe"], ["east", 950, 850, "maybe"]],
        [[], ["", "", 7, "no"]],
        [[], ["east", "absent", "", "maybe"], *ROWS[:3]],
        [["Max", 20, 5, "no"]],
        [[], ["east", "unknown", "unknown", "no"], ["east", 1, 2, "no"]],
    ],
)
def test_rows_that_only_look_like_something_else_stay(more):
    assert len(read(as_text([NAMES, *ROWS, *more])).frame) == len(ROWS) + sum(map(bool, more))


def test_a_last_row_of_exact_sums_goes_from_a_table_of_numbers():
    rows = [[3, 1.5], [8, 2.5], [4, 7], [9, 1]]
    assert [len(read(as_text([["a", "y"], *rows, last])).frame) for last in ([24, 12], [24, 13])] == [4, 5]


def test_a_header_line_chooses_its_own_block():
    assert list(read(as_text(SHEETS["a codebook above"]), header=1).frame) == ["Column", "Meaning"]


GROUPED = [["Before", None, "After", None, "Result"], ["weight", "pulse", "weight", "pulse", None]]
TRIAL = [[70 + 1.5 * k, 60 + 2 * k, 68 + 1.25 * k, 58 + 3 * k, "better" if k > 6 else "same"] for k in range(14)]


@pytest.mark.parametrize("merged", [["A1:B1", "C1:D1", "E1:E2"], []])
def test_groups_of_columns_give_their_names_to_the_parts(merged):
    content = workbook({"Trial": GROUPED + TRIAL}, merged)
    data = read(content)
    assert list(data.frame) == ["Before weight", "Before pulse", "After weight", "After pulse", "Result"]
    assert list(treeviz.grow(data).predict(io.BytesIO(content))) == [row[-1] for row in TRIAL]


def test_a_question_with_a_column_for_each_option():
    top = [["Age", "Which fruit?", "", "Buy?"], ["Response", "apple", "pear", "Response"]]
    rows = [
        [20 + 3 * k, "apple" if k % 2 else "", "pear" if k % 3 else "", "yes" if k % 4 else "no"] for k in range(12)
    ]
    frame = read(as_text(top + rows)).frame
    assert (list(frame), len(frame)) == (["Age", "apple", "pear", "Buy?"], 12)


def test_the_sheet_with_the_data_wins_and_of_equals_the_first():
    about = [*CODEBOOK, *([f"term {'x' * k}", f"means {'y' * k}"] for k in range(40))]
    data = read(workbook({"About": about, "2023": [NAMES, *ROWS[:9]], "2024": [NAMES, *ROWS]}))
    assert len(data.frame) == 9 and "“2023”" in data.notes[0]


def test_rows_to_predict_are_on_the_sheet_that_names_the_columns():
    tree = treeviz.grow(read(as_text([NAMES, *ROWS]), target="shop"))
    content = workbook({"Other": [["a", "b"], *([k, k] for k in range(50))], "New": [NAMES[1:], ROWS[1][1:]]})
    assert list(tree.predict(io.BytesIO(content))) == ["south"]


def test_a_formula_without_a_result_is_named():
    with pytest.raises(treeviz.TreevizError, match="Cell B3 holds a formula"):
        read(workbook({"Sheet": [["a", "b", "y"], [1, 2, "p"], [2, "=A3*2", "q"], [3, 6, "q"]]}))


@pytest.mark.parametrize(
    "text",
    [
        "dose,outcome / placebo,worse / 5,same / 10,better / 20,better / 5,same",
        "rooms,type,area / Studio,loft,Soho" + " / 1,flat,Bow / 2,house,Kew" * 9,
        "name,rooms,grade / Al,1,A / Bo,2,B / Cy,1,A / Di,2,B /  / Ed,many,F / Flo,1,A / Gus,2,B",
        "name,rooms,grade / Al,1,A / Bo,2,B / Cy,1,A / Di,2,B /  / Ed,many,F",
        "hours,score,rating / 1,40,Poor / 2,50,Poor / 3,60,Average / 4,70,Good / 5,80,Good",
        "rating,hours,score / Poor,1,40 / Poor,2,50 / Average,3,60 / Good,4,70 / Good,5,80",
    ],
)
def test_one_odd_row_is_still_a_row(text):
    rows = [row for row in text.split(" / ") if row]
    assert len(read(text.replace(" / ", "\n"), ignore=[]).frame) == len(rows) - 1


@pytest.mark.parametrize(
    "rows", [["no,no,go", "yes,yes,stay"] * 2, ["low,low,no", "mid,high,yes", "high,mid,yes", "high,high,yes"]]
)
def test_a_short_tables_first_row_is_data_though_it_repeats_a_label_that_no_other_row_has(rows):
    frame = treeviz.load(io.BytesIO("\n".join(["wind,rain,class", *rows]).encode())).frame
    assert [",".join(row) for row in frame.to_numpy()] == rows
