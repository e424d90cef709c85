"""The visitor can make a new table by pasting it, typing it or drawing it."""

import re

import pandas as pd
import streamlit as st

from treeviz.files.limits import COLUMNS
from treeviz.files.reading import Reading
from treeviz.files.text import unique_names
from treeviz.messages import msg, tr
from treeviz.ui.pages.data import sketch
from treeviz.ui.server import session
from treeviz.ui.widgets import controls, grid, outbox
from treeviz.ui.widgets.controls import controlled
from treeviz.workspace.actions import cell_actions, table_actions
from treeviz.workspace.derived.study import Study
from treeviz.workspace.state.workspace import Upload

TITLE = msg("New table")
LAST_COLUMN = -1
_METHODS = {"new": msg("Paste or type"), "draw": msg("Draw")}


def _method_choice(study: Study) -> None:
    choose = controls.setter("tab")
    controls.segments(TITLE, _METHODS, study.view.tab, choose, "offstage-way", label_visibility="collapsed")


def drawn(study: Study) -> None:
    """Show the tab for drawing a table."""
    _method_choice(study)
    sketch.show(study)


def _use(name: str, content: str, reading: Reading, target: int | None = None) -> None:
    session.perform(table_actions.bring_table(Upload(name, content.encode()), reading, target, tab="edit"))
    st.rerun()


def typed(study: Study) -> None:
    """Show the tab for pasting or typing a table."""
    _method_choice(study)
    draft = study.state.workspace.draft
    pasting, typing = st.columns(2, gap="medium")
    with pasting:
        text = controlled("pasted", draft.pasted, lambda text: cell_actions.write_draft(pasted=text))
        st.text_area(tr("Paste cells from a spreadsheet, or any table as text"), height=320, **text)
        if controls.pressed(msg("Use the pasted table")):
            _use(tr("Pasted table"), draft.pasted, Reading())
    with typing:
        text = controlled("names", str(draft.names), lambda text: cell_actions.write_draft(names=text))
        st.text_input(tr("Or name the columns, with the target last, and fill in the rows"), **text)
        names, _ = unique_names(re.split("[,，、]", str(draft.names))[:COLUMNS])
        grid.show(outbox.DRAFT, names, pd.DataFrame(), draft.cells, {}, {})
        if controls.pressed(msg("Use the typed table")):
            rows = draft.cells.texts(pd.DataFrame(), draft.cells.rows(0), range(len(names)), {})
            content = pd.DataFrame(rows, columns=names).to_csv(index=False)
            _use(tr("Typed table"), content, Reading(encoding="utf-8", separator=",", header=1), target=LAST_COLUMN)
