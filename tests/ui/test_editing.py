"""Editing a table that is larger than a page of the grid."""

import numpy as np
import pandas as pd
import pytest
from driver import Visit, act

from treeviz.ui.widgets import outbox
from treeviz.workspace.actions import column_actions, view_actions

RANDOM = np.random.default_rng(0)
TABLE = pd.DataFrame({"x": RANDOM.integers(100, size=1200), "kind": RANDOM.choice(list("abc"), 1200)})
TABLE["y"] = np.where((TABLE.x > 50) ^ (RANDOM.random(1200) < 0.1), "yes", "no")


def editing(table=TABLE):
    return Visit("/data?tab=edit&algorithm=cart&depth=3").upload(table.to_csv(index=False).encode())


def send(visit, *changes):
    """Take changes as the grid sends them, where the table's last row is -1."""
    return act(visit, outbox._typing(visit.study.view.data, changes))


def page(visit):
    """Give the first row's number, and the texts of the rows on show."""
    (grid,) = visit.components("grid")
    first, stop = (grid["pages"][0][end] - grid["offset"] for end in ("first", "stop"))
    return grid["pages"][0]["first"] + 1, [texts for _, texts in grid["rows"][first:stop]]


def test_an_edited_table_gives_the_tree_of_the_same_change_in_the_file():
    visit = editing()
    before = visit.study.tree.fingerprint
    send(visit, {"row": -1200}, {"row": -150})
    send(visit, {"row": -700, "column": 0, "text": "0.5"}, {"row": -3, "column": 1, "text": "d"})
    # A block from row 901 to two rows past the end, of which the browser has only the first.
    lines = [("7", "d", "yes")] * 301
    cells = ((down, *cell) for down, line in enumerate(lines) for cell in enumerate(line))
    send(visit, *({"row": -300, "below": down, "column": k, "text": text} for down, k, text in cells))

    changed = TABLE.astype(str)
    changed.loc[500, "x"] = "0.5"
    changed = pd.concat([changed[1:900], pd.DataFrame(lines, columns=TABLE.columns)])
    from_file = editing(changed).study
    assert visit.study.loaded.frame.equals(from_file.loaded.frame)
    assert visit.study.tree.fingerprint == from_file.tree.fingerprint != before


@pytest.mark.parametrize(("start", "first", "count"), [(1, 1, 100), (777, 777, 100), (1150, 1150, 50), (9999, 1199, 1)])
def test_the_address_names_the_page(start, first, count):
    visit = act(send(editing(), {"row": -1200}), view_actions.change_view(corner=(start, 1))).reloaded()
    assert page(visit) == (first, TABLE.astype(str)[first : first + count].to_numpy().tolist())
    assert len(visit.components("grid")[0]["rows"]) <= 160


def test_undo_returns_to_the_page_of_the_edit():
    visit = send(act(editing(), view_actions.change_view(corner=(801, 1))), {"row": -400, "column": 1, "text": "z"})
    assert page(visit)[1][0][1] == "z"
    first, rows = page(act(visit, view_actions.change_view(corner=(1, 1)), view_actions.UNDO))
    assert (first, rows[0][1]) == (801, TABLE.kind[800])


def test_a_later_page_has_the_users_names_for_values():
    visit = act(editing(), column_actions.rename_value("y", "yes", "Sold"), view_actions.change_view(corner=(1101, 1)))
    send(visit, *({"row": row, "column": 2, "text": "Sold"} for row in range(-50, 0)))
    assert [row[2] for row in page(visit)[1]] == [*TABLE.y[1100:1150].replace("yes", "Sold"), *["Sold"] * 50]
    assert [text for _, text in visit.study.edits.typed] == ["yes"] * sum(TABLE.y[1150:] == "no")


def test_more_typed_cells_than_the_limit_are_refused_whole(monkeypatch):
    monkeypatch.setattr(outbox, "MAX_TYPED_CELLS", 2)
    visit = send(Visit("/data?tab=edit"), *({"row": -k, "column": 0, "text": "new"} for k in (1, 2, 3)))
    assert "holds 2 typed cells" in visit.app.error[0].value and not visit.study.edits


@pytest.mark.parametrize(
    ("query", "has_options", "component"),
    [("", False, ""), ("file_options=1", True, ""), ("tab=new", False, "grid"), ("tab=draw", False, "sketch")],
)
def test_four_tabs_hold_what_a_link_names(query, has_options, component):
    visit = Visit(f"/data?{query}").upload(b"a,y\n1,p\n2,q\n")
    assert [each.label for each in visit.app.tabs] == ["Table", "Columns", "Edit", "New table"]
    assert any(each.label == "Separator" for each in visit.app.selectbox) == has_options
    assert [name for name in ("grid", "sketch") if visit.components(name)] == component.split()
