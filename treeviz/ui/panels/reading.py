"""Overriding how a file is read, and what to do when it cannot be."""

from collections.abc import Callable
from dataclasses import replace

import streamlit as st

from treeviz.errors import TreevizError
from treeviz.files.formats.delimited import ENCODINGS, SEPARATORS
from treeviz.files.raw import Raw
from treeviz.files.reading import Reading
from treeviz.messages import Text, msg, msg_as, plural, sentences, tr
from treeviz.phrase.document import Paragraph
from treeviz.ui import actions, session, widgets
from treeviz.ui.actions import Action
from treeviz.ui.controls import held, pick
from treeviz.ui.source import read_upload
from treeviz.ui.study import Study
from treeviz.ui.workspace import Upload, Work

_GUESS = {"guess": msg("Guess")}
_CHOICES: dict[str, tuple[Text, dict[object, Text]]] = {
    "encoding": (msg("Encoding"), {name: name for name in (*ENCODINGS, "cp1250", "cp1251", "latin-1")}),
    "separator": (msg("Separator"), {key: separator.name for key, separator in SEPARATORS.items()}),
    "header": (
        msg("Header"),
        {False: msg_as("no header", "None"), **{line: msg("Line {number}", number=line) for line in range(1, 31)}},
    ),
    "decimal": (msg("Decimal mark"), {".": msg("Point"), ",": msg("Comma")}),
    "day_first": (msg("01/02/2024 is"), {True: msg("1 February"), False: msg("January 2")}),
    "merge_spellings": (msg("Similar spellings"), {True: msg("Merge them all"), False: msg("Keep them apart")}),
}


def overrides(place: str, reading: Reading, raw: Raw | None, change: Callable[..., Action]) -> None:
    """`change` takes the fields of Reading."""

    def choice(name: str, title: Text, options: dict[object, Text]) -> None:
        value = getattr(reading, name)
        shown = "guess" if value is None else value
        action = lambda new: change(**{name: None if new == "guess" else new})  # noqa: E731
        pick(title, {**_GUESS, **options}, shown, action, key=f"{place}.{name}", width=132)

    with st.container(horizontal=True):
        if raw and raw.sheets:
            choice("sheet", msg("Sheet"), {sheet: sheet for sheet in raw.sheets})
        for name, (title, options) in _CHOICES.items():
            if name not in ("encoding", "separator") or not (raw and (raw.sheets or raw.is_typed)):
                choice(name, title, options)
        markers = held(
            f"{place}.gaps", " ".join(reading.gaps or ()), lambda text: change(gaps=tuple(text.split()) or None)
        )
        hint = tr('Separated by spaces. They replace the usual ones; for empty cells only, type "".')
        st.text_input(tr("Missing-value markers"), placeholder="? NA N/A NaN null", help=hint, width=132, **markers)


def options(study: Study) -> None:
    overrides("reading", study.state.work.reading, study.original, actions.change_reading)
    elsewhere = sum(len(sheet.edits) for shape, sheet in study.state.work.sheets.items() if shape != study.shape)
    if elsewhere:
        kept = plural(
            "Another sheet or separator has {count} edit of yours. Choose it again to see it.",
            "Another sheet or separator has {count} edits of yours. Choose it again to see them.",
            elsewhere,
        )
        widgets.show(Paragraph(kept, "notice"))


def _cells(upload: Upload, reading: Reading) -> Raw | None:
    try:
        return read_upload(upload, reading)
    except TreevizError:
        return None


def refusal() -> None:
    own = session.own()
    if not own.problem:
        return
    work = own.refused or Work()
    upload, reading = work.upload, work.reading
    widgets.problem(
        sentences(
            msg("{file} cannot be used.", file=upload.name) if upload else "", own.problem, msg("Nothing was changed.")
        )
    )
    with st.container(horizontal=True):
        st.button(tr("Dismiss"), on_click=own.dismiss)
        if upload and (retry := st.popover(tr("Read it another way"), key="retry", on_change="rerun")).open:
            with retry:
                raw = own.memory.hold(_cells, upload, reading)
                overrides("retry", reading, raw, lambda **new: actions.bring_table(upload, replace(reading, **new)))
