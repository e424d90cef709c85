"""Changing the cells of a small table, or starting a new one."""

import re
from dataclasses import replace
from functools import partial

import pandas as pd
import streamlit as st

from treeviz.data.edits import Edits
from treeviz.data.parsed import Style
from treeviz.draw.marks import Marks
from treeviz.engine.tree import Tree
from treeviz.errors import TreevizError
from treeviz.explain.comparison import changes
from treeviz.files.reading import Reading
from treeviz.files.text import unique_names
from treeviz.files.writing import as_csv
from treeviz.messages import Text, listed, msg, plural, quoted, sentences, tr
from treeviz.phrase.comparison import what_changed
from treeviz.phrase.document import Paragraph
from treeviz.ui import actions, canvas, controls, grid, outbox, session, widgets
from treeviz.ui.controls import held
from treeviz.ui.framing import Room
from treeviz.ui.panels import downloads
from treeviz.ui.study import Study
from treeviz.ui.workspace import Upload

_DISCARD = actions.edit_cells(lambda _: Edits(), msg("discard the edits"))


def _column_names(study: Study) -> list[str]:
    return [study.schema.new_names.get(name, name) for name in study.columns]


def _faults(study: Study) -> dict[tuple[int, int], Text]:
    rows, names = study.edits.rows(len(study.original.frame)), _column_names(study)
    old = msg("In row {row} of {column}, {fault} Until you correct it, the cell keeps its old value.")
    new = msg("In row {row} of {column}, {fault} Until you correct it, the cell counts as missing.")
    return {
        (row, column): (old if row < 0 else new).given(
            row=rows.index(row) + 1, column=quoted(names[column]), fault=fault
        )
        for (row, column), fault in study.edited.faults.items()
    }


def _unedited_tree(study: Study) -> Tree | None:
    state = study.state.with_work(sheets={study.shape: replace(study.sheet, edits=Edits())})
    try:
        return Study(state, study.private).tree
    except TreevizError:  # only the edits make the table usable
        return None


def _as_file(study: Study) -> bytes:
    table = study.edited.raw
    return as_csv(table.frame, Style.of(table, study.state.work.reading).has_decimal_commas)


def _cells(study: Study) -> None:
    faults = _faults(study)
    labels = study.new_labels
    texts = study.texts.replace(labels) if labels else study.texts
    grid.show(study.view.data, _column_names(study), texts, study.edits.respelled(labels), faults=faults, height=470)
    if faults:
        more = (
            plural("{count} more cell marked.", "{count} more cells marked.", len(faults) - 1)
            if len(faults) > 1
            else ""
        )
        widgets.show(Paragraph(sentences(next(iter(faults.values())), more), "wrong"))
    for name, order in study.given_orders.items():
        if new := study.orders[name][len(order) :]:
            said = msg("In the order of {column}, {labels} went last. You can change the order under Columns.")
            widgets.aside(said.given(labels=listed(map(quoted, new)), column=quoted(name)))
    with st.container(horizontal=True):
        controls.button(msg("Reset"), _DISCARD, icon=":material/restart_alt:", disabled=not study.edits)
        widgets.download(msg("Download as CSV"), partial(_as_file, study), "edited.csv", "text/csv")


def edit(study: Study) -> None:
    rows, columns = study.original.frame.shape
    if rows > outbox.MOST_ROWS or columns > grid.MOST_COLUMNS:
        limits = msg("Tables of up to {rows} rows and {columns} columns can be edited. This one is larger.")
        widgets.aside(limits.given(rows=outbox.MOST_ROWS, columns=grid.MOST_COLUMNS))
        return
    cells, result = st.columns([4, 3], gap="small")
    with cells:
        _cells(study)
    with result:
        marks = Marks()
        if study.edits and (original := _unedited_tree(study)):
            widgets.show(Paragraph(what_changed(original, study.tree), "notice"))
            marks = Marks(difference=[new for _, new in changes(original, study.tree)])
        elif study.sheet.edits and not study.edits:
            with widgets.notice(msg("You have edited this table before. Typing here starts afresh.")):
                controls.button(msg("Go on with my edits"), actions.use_edits(True))
        else:
            widgets.aside(msg("Click a cell, type, and press Enter. The last row adds one, and × deletes one."))
        drawn = canvas.show("edited-tree", study.tree, Room(440, 450), marks, details=study.grown.training)
        downloads.footer("edited-tree", study, study.grown, drawn)


def _use(name: str, content: str, reading: Reading, target: int | None = None) -> None:
    session.perform(actions.bring_table(Upload(name, content.encode()), reading, target, tab="edit"))
    st.rerun()


def start(study: Study) -> None:
    draft, (pasting, typing) = study.state.workspace.draft, st.columns(2, gap="medium")
    with pasting:
        text = held("pasted", draft.pasted, lambda text: actions.write_draft(pasted=text))
        st.text_area(tr("Paste cells from a spreadsheet, or any table as text"), height=340, **text)
        if controls.pressed(msg("Use the pasted table")):
            _use(tr("Pasted table"), draft.pasted, Reading())
    with typing:
        text = held("names", str(draft.names), lambda text: actions.write_draft(names=text))
        st.text_input(tr("Or name the columns, with the target last, and fill in the rows"), **text)
        names, _ = unique_names(re.split("[,，、]", str(draft.names))[: grid.MOST_COLUMNS])
        blank = pd.DataFrame(columns=range(len(names)))
        grid.show(outbox.DRAFT, names, blank, draft.cells, faults={}, height=340)
        if controls.pressed(msg("Use the typed table")):
            content = grid.cells(blank, draft.cells).to_csv(index=False, header=names)
            _use(tr("Typed table"), content, Reading(encoding="utf-8", separator=",", header=1), target=-1)
