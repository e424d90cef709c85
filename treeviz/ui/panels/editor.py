"""Changing the cells of a small table, or starting a new one."""

from dataclasses import replace
from functools import partial

import pandas as pd
import streamlit as st

from treeviz.data.layout import unique_names
from treeviz.data.options import Reading
from treeviz.explain.comparison import changes
from treeviz.render.comparison import what_changed
from treeviz.render.document import Paragraph
from treeviz.render.escape import as_csv
from treeviz.ui import canvas, state, widgets
from treeviz.ui.panels import downloads
from treeviz.ui.state import Edit, Upload, session
from treeviz.ui.study import Study

MOST_ROWS = 500
MOST_COLUMNS = 40
BLANK_ROWS = 6


def _as_text(frame: pd.DataFrame) -> pd.DataFrame:
    return frame.astype("str").set_axis(pd.RangeIndex(1, len(frame) + 1))


def _apply(study: Study, base: pd.DataFrame, key: str) -> None:
    """The editor reports every change since it was given `base`."""
    reported, cells = st.session_state[key], base.reset_index(drop=True)
    for row, values in reported["edited_rows"].items():
        for name, value in values.items():
            cells.loc[int(row), name] = value
    added = pd.DataFrame(reported["added_rows"], columns=cells.columns, dtype="str")
    cells = pd.concat([cells.drop(index=reported["deleted_rows"]), added], ignore_index=True)
    # The roles are fixed, so that one changed cell cannot change a guess.
    view = replace(study.view, target=study.schema.target.name, ignore=tuple(study.loaded.ignored), node=0)
    view = view if study.state.edit or view.task else replace(view, task=study.schema.task)
    state.replace_state(replace(study.state, view=view, edit=Edit(cells), pinned=None))


def _reset() -> None:
    session().scraps.pop("editor", None)
    state.replace_state(replace(session().state, edit=None, pinned=None))


def _grid(study: Study) -> None:
    scraps, source = session().scraps, (study.view.data, study.view.labels, study.upload)
    key, base, made_for = scraps.get("editor", (None, None, None))
    if made_for != source or key not in st.session_state:
        base = _as_text(study.state.edit.cells if study.state.edit else study.loaded.frame)
        key = f"editor.{id(base)}"
        scraps["editor"] = key, base, source
    st.data_editor(
        base,
        key=key,
        on_change=partial(_apply, study, base, key),
        num_rows="dynamic",
        height=500,
        row_height=28,
        hide_index=False,
        placeholder="",
    )


def edit(study: Study) -> None:
    rows, columns = study.loaded.frame.shape
    if not study.state.edit and (rows > MOST_ROWS or columns > MOST_COLUMNS):
        widgets.aside(f"Tables of up to {MOST_ROWS} rows and {MOST_COLUMNS} columns can be edited. This one is larger.")
        return
    cells, result = st.columns([4, 3], gap="small")
    with cells:
        _grid(study)
        with st.container(horizontal=True):
            st.button("Reset", on_click=_reset, icon=":material/restart_alt:", disabled=not study.state.edit)
            widgets.download("Download as CSV", lambda: as_csv(study.loaded.frame), "edited.csv", "text/csv")
    with result:
        marks = canvas.Marks()
        if study.state.edit:
            original = Study(replace(study.state, edit=None, pinned=None), study.private).tree
            widgets.show(Paragraph(what_changed(original, study.tree), "notice"))
            marks = canvas.Marks(parting=[new for _, new in changes(original, study.tree)])
        else:
            widgets.aside("Double-click a cell to change it. Add a row at the bottom, or select rows and press Delete.")
        downloads.footer(
            "edited-tree", study, study.grown, canvas.show("edited-tree", study.tree, marks, width=440, height=450)
        )


def _use_text() -> None:
    state.use_upload(Upload("Pasted table", st.session_state.pasted.encode()))
    state.update(tab="edit")


def _use_cells(cells: pd.DataFrame) -> None:
    state.use_upload(
        Upload("Typed table", cells.to_csv(index=False).encode(), Reading(encoding="utf-8", separator=",", header=1))
    )
    state.update(tab="edit", target=cells.columns[-1])


def start() -> None:
    pasting, typing = st.columns(2, gap="medium")
    with pasting, st.form("paste", border=False):
        st.text_area("Paste cells from a spreadsheet, or any table as text", key="pasted", height=340)
        st.form_submit_button("Use the pasted table", on_click=_use_text)
    with typing:
        typed = st.text_input(
            "Or name the columns, with the target last, and fill in the rows", "Weather, Weekend, Walk"
        )
        names, _ = unique_names(typed.replace("，", ",").split(",")[:MOST_COLUMNS])
        blank = pd.DataFrame(index=range(BLANK_ROWS), columns=names, dtype="str")
        cells = st.data_editor(blank, key=f"blank.{hash(typed)}", num_rows="dynamic", placeholder="")
        st.button("Use the typed table", on_click=_use_cells, args=(cells,))
