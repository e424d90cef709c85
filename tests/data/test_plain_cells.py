"""Plain columns are read in a quicker way than the others, and to the same values."""

from datetime import datetime

import numpy as np
import pandas as pd
import pytest
from helpers import read
from hypothesis import given
from hypothesis import strategies as st

import treeviz

FLOATS = st.lists(st.floats(-1e12, 1e12), min_size=3, max_size=20)
MOMENTS = st.lists(st.datetimes(datetime(1000, 1, 1), datetime(2999, 1, 1)), min_size=3, max_size=20)


def column(cells, **options):
    text = "x;y\n" + "".join(f"{cell};{'pq'[row % 2]}\n" for row, cell in enumerate(cells))
    return read(text, header=True, separator=";", target="y", ignore=[], **options).frame["x"]


@given(FLOATS, st.sampled_from(".,"), st.sampled_from(["{}", "{}\xa0", "{} kg"]), st.sampled_from([[], ["NA"]]))
def test_numbers_are_those_that_python_wrote(numbers, mark, form, missing):
    cells = [form.format(repr(number).replace(".", mark)) for number in numbers]
    np.testing.assert_array_equal(column(cells + missing), numbers + [np.nan] * len(missing))


@given(MOMENTS, st.sampled_from(["%Y-%m-%d", "%Y-%m-%d %H:%M", "%Y-%m-%dT%H:%M:%S", "%Y/%m/%d %H:%M:%S"]))
def test_dates_are_those_that_python_wrote(moments, form):
    cells = [moment.strftime(form) for moment in moments]
    assert column(cells).tolist() == [datetime.strptime(cell, form) for cell in cells]


@pytest.mark.parametrize(
    ("common", "odd", "options"),
    [
        ("1.5", "nan", {}),
        ("1.5", "-200", {"gaps": ["-200"]}),
        ("1.5", "", {}),
        ("2024-01-31", "2024-02-30", {"types": {"x": "date"}}),
    ],
)
def test_a_late_missing_value_is_found(common, odd, options):
    assert column([common] * 3_000 + [odd], **options).isna().tolist() == [False] * 3_000 + [True]


def test_the_type_is_told_from_cells_below_many_missing_values():
    assert column([""] * 3_000 + ["1.5", "2.5"]).sum() == 4


@given(
    st.lists(st.sampled_from(["a", " a", "b\xa0", "b", "c", "é", "e\u0301", "NA", "", None]), max_size=20),
    st.sampled_from(["str", "category", object]),
    st.sampled_from(["p", None]),
)
def test_labels_are_coded_in_order_of_first_appearance(cells, dtype, first_class):
    cells = ["z", "c", *cells]
    frame = pd.DataFrame({"x": pd.Series(cells, dtype=dtype), "y": [first_class] + ["q"] * (len(cells) - 1)})
    table = treeviz.load(frame, "y", ignore=[])._loaded.table
    tidy = {" a": "a", "b\xa0": "b", "e\u0301": "é", "NA": "NA" if dtype == "category" else None, "": None}
    labels = [tidy.get(cell, cell) for cell in cells[first_class is None :]]
    categories = tuple(dict.fromkeys(filter(None, labels)))
    assert table.schema.features[0].categories == categories
    np.testing.assert_array_equal(table.x[0], [categories.index(label) if label else np.nan for label in labels])
