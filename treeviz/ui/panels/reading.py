"""Overriding how a file is read, and what to do when it cannot be."""

from dataclasses import replace

import streamlit as st

from treeviz.data.formats.delimited import ENCODINGS, SEPARATORS
from treeviz.data.options import Reading
from treeviz.data.raw import Raw
from treeviz.errors import TreevizError
from treeviz.ui import state, widgets
from treeviz.ui.state import Upload
from treeviz.ui.study import read_upload

_GUESS = {"guess": "Guess"}
_CHOICES: dict[str, tuple[str, dict[object, str]]] = {
    "encoding": ("Encoding", {name: name for name in (*ENCODINGS, "cp1250", "cp1251", "latin-1")}),
    "separator": ("Separator", {key: separator.name.capitalize() for key, separator in SEPARATORS.items()}),
    "header": ("Header", {False: "None", **{line: f"Line {line}" for line in range(1, 31)}}),
    "decimal": ("Decimal mark", {".": "Point", ",": "Comma"}),
    "day_first": ("01/02/2024 is", {True: "1 February", False: "January 2"}),
    "merge_spellings": ("Similar spellings", {True: "Merge them all", False: "Keep them apart"}),
}


def overrides(upload: Upload, raw: Raw | None, target: str | None = None) -> None:
    def change(**changes: object) -> None:
        reading: Reading = replace(upload.reading, **changes)  # type: ignore[arg-type]
        keeps_columns = not changes.keys() & {"encoding", "separator", "header", "sheet"}
        state.use_upload(replace(upload, reading=reading), target if keeps_columns else None)

    def choice(name: str, title: str, options: dict[object, str]) -> None:
        value = getattr(upload.reading, name)
        report = lambda chosen: change(**{name: None if chosen == "guess" else chosen})  # noqa: E731
        held = widgets.held(f"reading.{name}.{id(upload)}", "guess" if value is None else value, report)
        widgets.pick(title, {**_GUESS, **options}, width=132, **held)

    with st.container(horizontal=True):
        if raw and raw.sheets:
            choice("sheet", "Sheet", {sheet: sheet for sheet in raw.sheets})
        for name, (title, options) in _CHOICES.items():
            if name not in ("encoding", "separator") or not (raw and (raw.sheets or raw.is_typed)):
                choice(name, title, options)
        markers = widgets.held(
            f"reading.gaps.{id(upload)}",
            " ".join(upload.reading.gaps or ()),
            lambda text: change(gaps=tuple(text.split()) or None),
        )
        hint = 'Separated by spaces. They replace the usual ones; for empty cells only, type "".'
        st.text_input("Gap markers", placeholder="? NA N/A NaN null", help=hint, width=132, **markers)


def _cells(upload: Upload) -> Raw | None:
    try:
        return read_upload(upload)
    except TreevizError:
        return None


def refusal() -> None:
    own = state.session()
    if not own.problem:
        return
    upload = own.refused.upload if own.refused and own.refused.upload is not own.state.upload else None
    subject = f"{upload.name} cannot be used. " if upload else ""
    widgets.problem(subject + own.problem + " Nothing was changed." * bool(own.refused))
    with st.container(horizontal=True):
        st.button("Dismiss", on_click=own.dismiss)
        if upload and (retry := st.popover("Read it another way", key="retry", on_change="rerun")).open:
            with retry:
                raw = own.memory.hold(_cells, upload)
                overrides(upload, raw)
                if raw:
                    target = widgets.held("reading.target", None, lambda name: state.use_upload(upload, name))
                    st.selectbox("Column to predict", list(raw.frame.columns), index=None, **target)
