"""This module shows a progress bar when work turns out slow."""

import time
from collections.abc import Iterator
from contextlib import contextmanager

import streamlit as st

from treeviz.engine.progress import Progress
from treeviz.messages import Text, tr
from treeviz.ui.server import scheduling

SECONDS_BEFORE_BAR = 0.3
SECONDS_BETWEEN_UPDATES = 0.1


@contextmanager
def progress_bar(task: Text) -> Iterator[Progress]:
    """Show a task's progress. Each update also lets Streamlit stop the task if the visitor has moved on."""
    slot = st.empty()
    due = time.monotonic() + SECONDS_BEFORE_BAR

    def report(done: float) -> None:
        nonlocal due
        scheduling.give_way()
        if time.monotonic() >= due:
            slot.progress(min(1.0, done), tr("{task}…", task=task))
            due = time.monotonic() + SECONDS_BETWEEN_UPDATES

    yield report
    slot.empty()
