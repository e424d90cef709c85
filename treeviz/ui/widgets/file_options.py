"""These controls override how a file is read, and help the visitor when it cannot be read.

Throughout, `place` is the prefix of the widgets' keys, and `change` takes fields of `Reading` as keywords and returns
the action that sets them.
"""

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
from treeviz.ui.widgets.controls import controlled, pick
from treeviz.workspace.actions import role_actions, table_actions
from treeviz.workspace.actions.action import Action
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
    """Draw a control for each field of `Reading` that applies to this file."""

    def choice(name: str, title: Text, options: dict[object, Text]) -> None:
        value = getattr(reading, name)
        shown = "guess" if value is None else value

        def action(new: object) -> Action:
            return change(**{name: None if new == "guess" else new})

        pick(title, {**_GUESS, **options}, shown, action, key=f"{place}.{name}", width=122)

    is_text = not (raw and (raw.sheets or raw.is_typed))
    applies = {"encoding": is_text, "separator": is_text, "merge_spellings": can_merge}
    with st.container(horizontal=True):
        if raw and raw.sheets:
            choice("sheet", msg("Sheet"), {sheet: sheet for sheet in raw.sheets})
        for name, (title, options) in _CHOICES.items():
            if applies.get(name, True):
                choice(name, title, options)
        if reading.first_year:  # Only the answer to a question sets this, and here it can be changed.
            years = range(reading.first_year - 100, reading.first_year + 101, 100)
            choice("first_year", msg("Years start in"), {year: str(year) for year in years})
        markers = controlled(
            f"{place}.gaps", " ".join(reading.gaps or ()), lambda text: change(gaps=tuple(text.split()) or None)
        )
        hint = tr('Separated by spaces. They replace the usual ones; for empty cells only, type "".')
        st.text_input(tr("Missing-value markers"), placeholder="? NA N/A NaN null", help=hint, width=170, **markers)


def _previews(content: bytes) -> dict[str, list[str]]:
    return previews(unpacked(content))


def encodings(place: str, upload: Upload, current: str, change: Callable[..., Action]) -> None:
    """Draw a button for each encoding, labelled with the file's first words in that encoding."""
    with st.container(horizontal=True, gap="xsmall"):
        for encoding, first_words in session.own().cache.pin(_previews, upload.content).items():
            title = words.titled(REGIONAL[encoding], shorten(joined(first_words, " "), 20))
            kind = "primary" if encoding == current else "secondary"
            controls.button(for_markdown(title), change(encoding=encoding), key=f"{place}.{encoding}", type=kind)


def ask_encoding(place: str, upload: Upload, raw: Raw | None, change: Callable[..., Action]) -> None:
    """Ask which encoding is right, if the guess was uncertain."""
    if raw and (current := raw.doubtful_encoding):
        question = msg(
            "The encoding of {file} is uncertain, and was taken to be {encoding}. Which of these reads right?"
        )
        display.notice(question.given(file=shorten(upload.name), encoding=current))
        encodings(place, upload, current, change)


def of_second_file(place: str, file: SecondFile, reading: Reading, change: Callable[..., Action]) -> None:
    """Show the reading options of a test file or of a file to predict."""
    ask_encoding(place, file.upload, file.raw, change)
    if (popover := st.popover(tr("File options"), key=f"{place}.options", on_change="rerun")).open:
        with popover:
            overrides(place, reading, file.raw, change, can_merge=False)


def _ask_how_to_read(
    place: str, ambiguity: Ambiguity, answer: Callable[[Interpretation], Action], introduction: Text = ""
) -> DeltaGenerator:
    """Show both interpretations of a column as buttons, and return the container for more buttons."""
    display.notice(sentences(introduction, ambiguity.question, msg("How should it be read?")))
    with (buttons := st.container(horizontal=True, vertical_alignment="center")):
        for number, choice in enumerate((ambiguity.first, ambiguity.second)):
            controls.button(for_markdown(choice.result), answer(choice), key=f"{place}.{number}", type="primary")
    return buttons


def second_file_fault(place: str, file: SecondFile, error: TreevizError, change: Callable[..., Action]) -> None:
    """Show why a second file cannot be used, with buttons for any choice that could mend it."""
    if isinstance(error, AmbiguousError):
        _ask_how_to_read(f"{place}.reading", error.ambiguity, lambda choice: change(**{choice.argument: choice.value}))
        return
    display.problem(error.message)
    if is_undecodable(file.fault):
        encodings(place, file.upload, "", change)


def doubt(study: Study) -> None:
    """Ask about the uploaded table's encoding, if the guess was uncertain."""
    if study.upload:
        ask_encoding("encoding", study.upload, study.original, table_actions.change_reading)


def options(study: Study) -> None:
    """Show the switch for the uploaded table's reading options, and the options if it is on."""
    st.toggle(tr("File options"), **controls.bound("file_options", study.view.file_options))
    if not study.view.file_options:
        return
    overrides("reading", study.state.work.reading, study.original, table_actions.change_reading)
    edits_elsewhere = sum(len(sheet.edits) for shape, sheet in study.state.work.sheets.items() if shape != study.shape)
    if edits_elsewhere:
        sentence = plural(
            "Another sheet or separator has {count} edit of yours. Choose it again to see it.",
            "Another sheet or separator has {count} edits of yours. Choose it again to see them.",
            edits_elsewhere,
        )
        display.notice(sentence)


def refusal() -> None:
    """Show why the last action was refused, or the question that must be answered before it can be taken."""
    tab_session = session.own()
    if not tab_session.problem:
        return
    work = tab_session.refused or Work()
    upload, reading = work.upload, work.reading
    if tab_session.question:
        ambiguity, action = tab_session.question
        introduction = msg("One question before {file} opens.", file=shorten(upload.name)) if upload else ""
        buttons = _ask_how_to_read("question", ambiguity, partial(role_actions.retry_with, action), introduction)
        buttons.button(tr("Cancel"), on_click=tab_session.dismiss, type="tertiary")
        return
    display.problem(
        sentences(
            msg("{file} cannot be used.", file=upload.name) if upload else "",
            tab_session.problem,
            msg("Nothing was changed."),
        )
    )

    def read_again(**changes: Any) -> Action:
        assert upload
        return table_actions.bring_table(upload, reading.changed(**changes))

    if upload and is_undecodable(tab_session.problem):
        encodings("retry", upload, "", read_again)
    with st.container(horizontal=True):
        st.button(tr("Dismiss"), on_click=tab_session.dismiss)
        if upload and (retry := st.popover(tr("Read it another way"), key="retry", on_change="rerun")).open:
            with retry:
                raw, _ = tab_session.cache.pin(try_upload, upload, reading)
                overrides("retry", reading, raw, read_again)
