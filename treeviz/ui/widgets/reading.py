"""Overriding how a file is read, and what to do when it cannot be."""

from collections.abc import Callable
from functools import partial
from typing import Any

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from treeviz.errors import Ambiguity, AmbiguousError, Interpretation, TreevizError
from treeviz.files.encodings import REGIONAL, UNICODE, is_undecodable, previews
from treeviz.files.formats.delimited import SEPARATORS
from treeviz.files.raw import Raw
from treeviz.files.reading import Reading
from treeviz.files.sources import unpacked
from treeviz.messages import Text, joined, msg, msg_as, plural, sentences, shorten, tr
from treeviz.phrase import words
from treeviz.phrase.escape import for_markdown
from treeviz.ui.server import session
from treeviz.ui.widgets import controls, display
from treeviz.ui.widgets.controls import held, pick
from treeviz.workspace.actions import actions
from treeviz.workspace.actions.actions import Action
from treeviz.workspace.derived.second_file import SecondFile
from treeviz.workspace.derived.source import try_upload
from treeviz.workspace.derived.study import Study
from treeviz.workspace.state.workspace import Upload, Work

_GUESS = {"guess": msg("Guess")}
_CHOICES: dict[str, tuple[Text, dict[object, Text]]] = {
    "encoding": (msg("Encoding"), {name: name for name in (*UNICODE, *REGIONAL, "latin-1")}),
    "separator": (msg("Separator"), {key: separator.name for key, separator in SEPARATORS.items()}),
    "header": (
        msg("Header"),
        {False: msg_as("no header", "None"), **{line: msg("Line {number}", number=line) for line in range(1, 31)}},
    ),
    "decimal": (msg("Decimal mark"), {".": msg("Point"), ",": msg("Comma")}),
    "day_first": (msg("01/02/2024 is"), {True: msg("1 February"), False: msg("January 2")}),
    "merge_spellings": (msg("Similar spellings"), {True: msg("Merge them all"), False: msg("Keep them apart")}),
}


def overrides(
    place: str, reading: Reading, raw: Raw | None, change: Callable[..., Action], can_merge: bool = True
) -> None:
    """`change` takes the fields of Reading."""

    def choice(name: str, title: Text, options: dict[object, Text]) -> None:
        value = getattr(reading, name)
        shown = "guess" if value is None else value
        action = lambda new: change(**{name: None if new == "guess" else new})  # noqa: E731
        pick(title, {**_GUESS, **options}, shown, action, key=f"{place}.{name}", width=122)

    is_text = not (raw and (raw.sheets or raw.is_typed))
    applies = {"encoding": is_text, "separator": is_text, "merge_spellings": can_merge}
    with st.container(horizontal=True):
        if raw and raw.sheets:
            choice("sheet", msg("Sheet"), {sheet: sheet for sheet in raw.sheets})
        for name, (title, options) in _CHOICES.items():
            if applies.get(name, True):
                choice(name, title, options)
        if reading.first_year:  # only a question sets it, and here it can be changed
            years = range(reading.first_year - 100, reading.first_year + 101, 100)
            choice("first_year", msg("Years start in"), {year: str(year) for year in years})
        markers = held(
            f"{place}.gaps", " ".join(reading.gaps or ()), lambda text: change(gaps=tuple(text.split()) or None)
        )
        hint = tr('Separated by spaces. They replace the usual ones; for empty cells only, type "".')
        st.text_input(tr("Missing-value markers"), placeholder="? NA N/A NaN null", help=hint, width=170, **markers)


def _previews(content: bytes) -> dict[str, list[str]]:
    return previews(unpacked(content))


def encodings(place: str, upload: Upload, taken: str, change: Callable[..., Action]) -> None:
    """A button for each encoding, with the file's first words as it reads them."""
    with st.container(horizontal=True, gap="xsmall"):
        for encoding, found in session.own().cache.pin(_previews, upload.content).items():
            title = words.titled(REGIONAL[encoding], shorten(joined(found, " "), 20))
            kind = "primary" if encoding == taken else "secondary"
            controls.button(for_markdown(title), change(encoding=encoding), key=f"{place}.{encoding}", type=kind)


def ask_encoding(place: str, upload: Upload, raw: Raw | None, change: Callable[..., Action]) -> None:
    if raw and (taken := raw.doubtful_encoding):
        question = msg(
            "The encoding of {file} is uncertain, and was taken to be {encoding}. Which of these reads right?"
        )
        display.notice(question.given(file=shorten(upload.name), encoding=taken))
        encodings(place, upload, taken, change)


def of_second_file(place: str, file: SecondFile, own: Reading, change: Callable[..., Action]) -> None:
    ask_encoding(place, file.upload, file.raw, change)
    if (popover := st.popover(tr("File options"), key=f"{place}.options", on_change="rerun")).open:
        with popover:
            overrides(place, own, file.raw, change, can_merge=False)


def ask(
    place: str, ambiguity: Ambiguity, answer: Callable[[Interpretation], Action], lead: Text = ""
) -> DeltaGenerator:
    """Show both readings of a column, each as a button. Returns the place for more buttons."""
    display.notice(sentences(lead, ambiguity.question, msg("How should it be read?")))
    with (buttons := st.container(horizontal=True, vertical_alignment="center")):
        for number, choice in enumerate((ambiguity.first, ambiguity.second)):
            controls.button(for_markdown(choice.result), answer(choice), key=f"{place}.{number}", type="primary")
    return buttons


def second_file_fault(place: str, file: SecondFile, error: TreevizError, change: Callable[..., Action]) -> None:
    if isinstance(error, AmbiguousError):
        ask(f"{place}.reading", error.ambiguity, lambda choice: change(**{choice.argument: choice.value}))
        return
    display.problem(error.message)
    if is_undecodable(file.fault):
        encodings(place, file.upload, "", change)


def doubt(study: Study) -> None:
    if study.upload:
        ask_encoding("encoding", study.upload, study.original, actions.change_reading)


def options(study: Study) -> None:
    """Show a switch, and the options if it is on."""
    st.toggle(tr("File options"), **controls.bound("file_options", study.view.file_options))
    if not study.view.file_options:
        return
    overrides("reading", study.state.work.reading, study.original, actions.change_reading)
    elsewhere = sum(len(sheet.edits) for shape, sheet in study.state.work.sheets.items() if shape != study.shape)
    if elsewhere:
        kept = plural(
            "Another sheet or separator has {count} edit of yours. Choose it again to see it.",
            "Another sheet or separator has {count} edits of yours. Choose it again to see them.",
            elsewhere,
        )
        display.notice(kept)


def refusal() -> None:
    own = session.own()
    if not own.problem:
        return
    work = own.refused or Work()
    upload, reading = work.upload, work.reading
    if own.question:
        ambiguity, action = own.question
        lead = msg("One question before {file} opens.", file=shorten(upload.name)) if upload else ""
        buttons = ask("question", ambiguity, partial(actions.interpreting, action), lead)
        buttons.button(tr("Cancel"), on_click=own.dismiss, type="tertiary")
        return
    display.problem(
        sentences(
            msg("{file} cannot be used.", file=upload.name) if upload else "", own.problem, msg("Nothing was changed.")
        )
    )

    def again(**changes: Any) -> Action:
        assert upload
        return actions.bring_table(upload, reading.changed(**changes))

    if upload and is_undecodable(own.problem):
        encodings("retry", upload, "", again)
    with st.container(horizontal=True):
        st.button(tr("Dismiss"), on_click=own.dismiss)
        if upload and (retry := st.popover(tr("Read it another way"), key="retry", on_change="rerun")).open:
            with retry:
                raw, _ = own.cache.pin(try_upload, upload, reading)
                overrides("retry", reading, raw, again)
