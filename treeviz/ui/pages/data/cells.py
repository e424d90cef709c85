"""The Edit tab lets the visitor change the table's cells, beside the tree that results."""

from functools import partial

import streamlit as st

from treeviz.data.edits import Cell, Edits
from treeviz.data.parsed import Style
from treeviz.files.writing import as_csv
from treeviz.messages import Text, listed, msg, quoted
from treeviz.phrase.comparison import what_changed
from treeviz.ui.widgets import controls, display, grid, side_tree
from treeviz.workspace.actions import cell_actions
from treeviz.workspace.actions.action import with_sheet
from treeviz.workspace.derived.framing import Space
from treeviz.workspace.derived.study import Study

_DISCARD = cell_actions.edit_cells(lambda _: Edits(), msg("discard the edits"))


def _faults(study: Study, names: list[str]) -> dict[Cell, Text]:
    """Return a message for each typed cell that cannot be used. The table's original rows have negative ids."""
    rows = study.edits.rows(len(study.original.frame))
    old = msg("In row {row} of {column}, {fault} Until you correct it, the cell keeps its old value.")
    new = msg("In row {row} of {column}, {fault} Until you correct it, the cell counts as missing.")
    return {
        (row, column): (old if row < 0 else new).given(
            row=int(rows.searchsorted(row)) + 1, column=quoted(names[column]), fault=fault
        )
        for (row, column), fault in study.edited.faults.items()
    }


def _as_file(study: Study) -> bytes:
    table = study.edited.raw
    return as_csv(table.frame, Style.infer(table, study.state.work.reading).has_decimal_commas)


def _cells(study: Study) -> None:
    names = [study.schema.new_names.get(name, name) for name in study.columns]
    grid.show(study.view.data, names, study.original.frame, study.edits, study.new_labels, _faults(study, names))
    with st.container(horizontal=True):
        controls.button(msg("Reset"), _DISCARD, icon=":material/restart_alt:", disabled=not study.edits)
        display.download(msg("Download as CSV"), partial(_as_file, study), "edited.csv", "text/csv")
    for name, order in study.given_orders.items():
        if new := study.orders[name][len(order) :]:
            sentence = msg("In the order of {column}, {labels} went last. You can change the order under Columns.")
            display.aside(sentence.given(labels=listed(map(quoted, new)), column=quoted(name)))


def edit(study: Study) -> None:
    cells, result = st.columns([4, 3], gap="small")
    with cells:
        _cells(study)
    with result:
        original = side_tree.tree_of(with_sheet(study, edits=Edits()), study) if study.edits else None
        if original:
            display.notice(what_changed(original, study.tree))
        elif study.sheet.edits and not study.edits:
            with display.notice(msg("You have edited this table before. Typing here starts afresh.")):
                controls.button(msg("Go on with my edits"), cell_actions.use_edits(True))
        else:
            display.aside(msg("Click a cell, type, and press Enter. The last row adds one, and × deletes one."))
        side_tree.show("edited-tree", study, original, Space(440, 450))
