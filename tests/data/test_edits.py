import io
from dataclasses import replace

import pandas as pd
import pytest

from treeviz.data.dataset import build
from treeviz.data.edits import Edits, edited, text_at
from treeviz.data.roles import Roles
from treeviz.files.reading import Reading
from treeviz.files.sources import read_source


def after(source, change):
    """Return the table after a change to its edits, and the cells that do not fit their columns."""
    reading = Reading()
    raw = read_source(io.BytesIO(source.encode()) if isinstance(source, str) else source, reading)
    edits = change(Edits(), lambda cell: text_at(raw.frame, cell))
    found = edited(raw, build(raw, reading, Roles(-1)), (), edits)
    return build(found.raw, reading, Roles(-1)), list(found.faults)


@pytest.mark.parametrize(
    ("cells", "typed", "value"),
    [
        ("5.1 4.9", "6", 6),
        ("5.1 4.9", "1,200.5", 1200.5),
        ("5,1 4,9", "6,5", 6.5),
        ("12% 15%", "20%", 20),
        ("12% 15%", "20", 20),
        ("$12 $15", "9.5", 9.5),
        ("3kg 4kg", "5 kg", 5),
        ("3kg 4kg", "500 g", 0.5),
        ("5,1 4,9", "1,250", 1.25),
        ("7:05 19:30", "8:15", pd.Timedelta(minutes=495)),
        ("13/01/2024 14/01/2024", "02/03/2024", pd.Timestamp("2024-03-02")),
        ("01/13/2024 01/14/2024", "02/03/2024", pd.Timestamp("2024-02-03")),
        ("01/13/2024 01/14/2024", "2024-02-03", pd.Timestamp("2024-02-03")),
        ("5.1 4.9", "?", None),
        ("5.1 4.9", "", None),
        ("red blue", "5", "5"),
    ],
)
def test_a_typed_cell_is_read_as_its_column_is(cells, typed, value):
    text = "v\tw\ty\n" + "".join(f"{cell}\tu\t{y}\n" for cell, y in zip(cells.split(), "pq", strict=True))
    before, _ = after(text, lambda edits, _: edits)
    loaded, faults = after(text, lambda edits, was: edits.typing({(-2, 0): typed}, was))
    found = loaded.frame["v"]
    assert (None if pd.isna(found[0]) else found[0], found[1], faults) == (value, before.frame["v"][1], [])
    assert replace(loaded.schema.features[0].cell_format, markers=()) == before.schema.features[0].cell_format


@pytest.mark.parametrize(
    ("cells", "typed"),
    [
        *(("5.1 4.9", text) for text in ("5,1", "abc", "inf", "1e999", "12%")),
        *(
            ("5,1 4,9", "6.5"),
            ("3kg 4kg", "5 cm"),
            ("7:05 19:30", "soon"),
            ("2024-01-13 2024-01-14", "01/02/2024"),
            ("2024-01-13 2024-01-14", "soon"),
        ),
    ],
)
def test_a_cell_that_does_not_fit_keeps_its_value_and_is_named(cells, typed):
    text = "v\ty\n" + "".join(f"{cell}\t{y}\n" for cell, y in zip(cells.split(), "pq", strict=True))
    loaded, faults = after(text, lambda edits, was: edits.typing({(-1, 0): typed}, was))
    assert faults == [(-1, 0)]
    assert loaded.frame.equals(after(text, lambda edits, _: edits)[0].frame)


def test_rows_come_and_go_in_a_table_that_has_types():
    frame = pd.DataFrame({"n": [1, 2, 3], "day": pd.date_range("2024-01-01", periods=3), "ok": True, "y": [0, 1, 0]})
    typed = {(0, 0): "2.5", (0, 1): "2025-05-06", (0, 2): "False", (0, 3): "1", (4, 0): "7"}
    loaded, _ = after(frame, lambda edits, was: edits.typing(typed, was).deleting([-2, 4]))
    assert loaded.frame.to_dict("list") == {
        "n": [1, 3, 2.5],
        "day": list(pd.to_datetime(["2024-01-01", "2024-01-03", "2025-05-06"])),
        "ok": ["True", "True", "False"],
        "y": [0, 0, 1],
    }


def test_a_cell_typed_back_is_no_edit():
    def was(_):
        return "old"

    assert Edits().typing({(-1, 0): "new"}, was).typing({(-1, 0): "old"}, was) == Edits()
