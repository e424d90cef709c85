"""These controls set the reader's preferences: the language, the samples' labels and the notation."""

from functools import partial
from typing import Any

import streamlit as st

from treeviz.messages import CHINESE, ENGLISH, LANGUAGES, Text, current_language, msg, tr
from treeviz.phrase import words
from treeviz.phrase.notation import NOTATIONS
from treeviz.ui.server import session
from treeviz.ui.widgets.controls import controlled, pick
from treeviz.workspace.actions import view_actions
from treeviz.workspace.actions.action import Action
from treeviz.workspace.derived.study import Study


def language() -> None:
    """Draw the button that switches language. It is labelled in the other language, for those who need that one."""
    other = next(each for each in LANGUAGES if each != current_language())
    switch = partial(session.switch_language, other)
    st.button(LANGUAGES[other], "language", on_click=switch, type="tertiary", icon=":material/translate:")


def labels(study: Study) -> None:
    """Offer Chinese labels for a Chinese book's sample, and for any sample to a visitor who reads Chinese."""
    reads_chinese = CHINESE in (study.locale.language, study.state.labels)
    if not (study.sample and study.chinese and (study.sample.is_chinese or reads_chinese)):
        return

    def choose(is_chinese: bool) -> Action:
        """Store no choice if the labels are in the page's language, so that they keep following that language."""
        chosen = CHINESE if is_chinese else ENGLISH
        return view_actions.change_view(labels=None if chosen == study.locale.language else chosen)

    st.toggle(tr("中文 labels"), **controlled("labels", study.state.labels == CHINESE, choose))


def notation(study: Study, place: str, is_titled: bool = True, **options: Any) -> None:
    """Draw the choice of notation. If its title is hidden, each option begins with that title."""
    title, default = msg("Notation"), study.varied(notation=None).locale.notation
    names: dict[str, Text] = {"": msg("{notation} (auto)", notation=default.title)}
    names |= {name: each.title for name, each in NOTATIONS.items()}
    pick(
        title,
        names if is_titled else {name: words.titled(title, text) for name, text in names.items()},
        study.view.notation or "",
        lambda name: view_actions.change_view(notation=name or None),
        key=f"{place}.notation",
        label_visibility="visible" if is_titled else "collapsed",
        **options,
    )
