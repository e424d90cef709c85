"""This patch changes a widget by replacing it with one that has a new key, and never by setting its value.

A busy browser can miss a value that the server sets, and would then report its old value as if the user had chosen
it. A browser cannot miss a widget with a new key.
"""

from collections.abc import Hashable, Sequence
from typing import Any, NamedTuple

import streamlit as st
from streamlit.delta_generator import DeltaGenerator


class Mounted(NamedTuple):
    """This record describes the widget that is on the page. Its number is the last part of its key."""

    number: int
    first_value: object
    options: Hashable


def mounted(key: str, value: object, options: Hashable = None) -> Mounted:
    """Return the widget to draw. It gets a new number unless the last one shows this value and these options."""
    last = st.session_state.get(f"{key}.mounted", Mounted(0, None, None))
    name = f"{key}.{last.number}"
    if name not in st.session_state or (st.session_state[name], last.options) != (value, options):
        last = st.session_state[f"{key}.mounted"] = Mounted(last.number + 1, value, options)
    return last


def relabelled(key: str, labels: Hashable) -> tuple[str, Any]:
    """Return a key that changes with a widget's labels, and the value that the user last chose in that widget.

    The browser knows an option by its label, so the choice would otherwise be lost with a change of language.
    """
    last, name = st.session_state.get(f"{key}.name", key), f"{key}.{hash(labels)}"
    st.session_state[f"{key}.name"] = name
    return name, st.session_state.get(last)


def expander(title: str, key: str) -> Any:
    """Draw an expander that stays open when its title changes, although Streamlit then takes it for a new one."""
    last_title, was_open = st.session_state.get(f"{key}.mounted", (title, False))
    if last_title != title:
        was_open = st.session_state.get(key, False)
    st.session_state[f"{key}.mounted"] = title, was_open
    return st.expander(title, was_open, key=key, on_change="rerun")


def key_of(name: str) -> str:
    """Return the current key of a widget that `reset` can replace, such as an uploader or a popover."""
    return f"{name}.{st.session_state.get(f'{name}.turn', 0)}"


def reset(name: str) -> None:
    """Give a widget a new key, which empties an uploader and closes a popover."""
    st.session_state[f"{name}.turn"] = st.session_state.get(f"{name}.turn", 0) + 1


def tabs(key: str, titles: list[str], arguments: dict[str, Any]) -> Sequence[DeltaGenerator]:
    """Draw the tabs for which `mounted` was called with this key.

    Their default stays the tab that they first opened on, because a new default would take away the keyboard's focus.
    Empty elements give each number of tabs a position of its own in the page, because new tabs in the position of old
    ones can open on an old tab's title.
    """
    for _ in titles:
        st.empty()
    return st.tabs(titles, **arguments | {"default": st.session_state[f"{key}.mounted"].first_value})
