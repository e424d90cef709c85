"""These controls choose the test rows, which are a share of the table or a second file."""

from typing import Any

import streamlit as st

from treeviz.messages import Text, msg, shorten
from treeviz.phrase.document import Bullets
from treeviz.phrase.numbers import percent
from treeviz.ui.widgets import controls, display, file_options
from treeviz.ui.widgets.controls import pick, setter
from treeviz.workspace.actions import prediction_actions, view_actions
from treeviz.workspace.derived.predictor import Predictor
from treeviz.workspace.derived.second_file import TestFile
from treeviz.workspace.derived.study import DEFAULT_HELD_OUT, Study
from treeviz.workspace.state.values import BOOK_SPLIT, MAX_HELD_OUT, TEST_FILE, HeldOut

MIN_STEADY_ROWS = 40  # With fewer, one row is over a tenth of the default test set.
_SEEN = msg(
    "Your tree was made with these rows in view, so they cannot test it and none are held out. Test it on a second "
    "file, or hold rows out before you make a tree."
)


def title(study: Study, test: HeldOut) -> Text:
    """Return the name of a test set: its file, the book's rows or its percentage."""
    if test == TEST_FILE and (file := study.state.work.test_file):
        return shorten(file.name)
    return msg("The book's rows") if test == BOOK_SPLIT else f"{test}%"


def choice(study: Study, place: str) -> None:
    """Draw the list of test sets, if there is more than one to choose from."""
    shares = set(range(0, MAX_HELD_OUT + 1, 5)) if study.can_divide else {0}
    if isinstance(study.chosen_test, int):
        shares.add(study.chosen_test)
    offered: list[HeldOut] = []
    if study.state.work.test_file:
        offered.append(TEST_FILE)
    if study.book_rows:
        offered.append(BOOK_SPLIT)
    offered += sorted(shares)
    names = {test: title(study, test) for test in offered}
    if len(names) > 1:
        chosen = TEST_FILE if study.test_file else study.chosen_test
        pick(msg("Test set"), names, chosen, setter("test"), key=f"{place}.test")


def unfair(study: Study) -> None:
    """Explain that no rows are held out, if the visitor made the tree with the test rows in view."""
    if study.lacks_fair_test:
        display.notice(_SEEN)


def offer(study: Study, **options: Any) -> None:
    """Offer to hold out a test set, if there is none and the table can give a fair one."""
    if study.parts.test is None and study.can_divide and not study.has_seen(DEFAULT_HELD_OUT):
        text = msg("Hold out {share} as a test set", share=percent(DEFAULT_HELD_OUT / 100))
        controls.button(text, view_actions.change_view(test=DEFAULT_HELD_OUT), **options)


def has_enough_rows(study: Study) -> bool:
    """Tell whether the table is large enough for a steady test score."""
    return study.loaded.table.size >= MIN_STEADY_ROWS


def unused_file(test_file: TestFile | None) -> None:
    """Warn if a test file was uploaded but cannot be used."""
    if test_file and not test_file.table:
        sentence = msg("{file} is not in use as the test set. The tab Test set says why.")
        display.warning(sentence.given(file=shorten(test_file.file.upload.name)))


def _choice_for_model(study: Study) -> None:
    if study.state.work.test_file:
        names = {TEST_FILE: title(study, TEST_FILE), 0: msg("The table's rows")}
        pick(msg("Test set"), names, TEST_FILE if study.view.test == TEST_FILE else 0, setter("test"), key="model.test")
    display.aside(msg("The model has been fitted already, so only rows that it has never seen can test it."))


def settings(predictor: Predictor) -> None:
    """Draw the Test set tab, with the share to hold out and the uploader for a second file."""
    study = predictor.study
    share, file = st.columns([2, 3], gap="large")
    with share:
        if predictor.opened:
            _choice_for_model(study)
        else:
            choice(study, "evaluate")
            display.aside(msg("A share is drawn at random from the table, and the tree is grown on the rest."))
    with file:
        controls.uploader(
            msg("Or a second file, with the same columns"), "test_file", prediction_actions.bring_test_file
        )
        if not predictor.opened:
            display.aside(msg("The tree is then grown on the whole table. Every page tests it on this file."))
        if test_file := predictor.test_file:
            file_options.of_second_file(
                "test", test_file.file, study.state.work.test_reading, prediction_actions.change_test_reading
            )
            if test_file.fault:
                file_options.second_file_fault(
                    "test", test_file.file, test_file.fault, prediction_actions.change_test_reading
                )
            display.show(Bullets(test_file.notes))
