"""Widgets are replaced, and never told a value.

A busy browser can miss a value that the server sets, and would report its old one as if the user had chosen it. It
cannot miss a widget with a new key.
"""

from collections.abc import Hashable, Sequence
from typing import Any, NamedTuple

import streamlit as st
from streamlit.delta_generator import DeltaGenerator


class Mounted(NamedTuple):
    number: int
    first_value: object
    options: Hashable


def mounted(key: str, value: object, options: Hashable = None) -> Mounted:
    """A widget keeps its number for as long as it shows the right value and options."""
    last = st.session_state.get(f"{key}.mounted", Mounted(0, None, None))
    name = f"{key}.{last.number}"
    if name not in st.session_state or (st.session_state[name], last.options) != (value, options):
        last = st.session_state[f"{key}.mounted"] = Mounted(last.number + 1, value, options)
    return last


def relabelled(key: str, labels: Hashable) -> tuple[str, Any]:
    """The key and the value of a widget that keeps its own value. The browser knows an option by its label."""
    last, name = st.session_state.get(f"{key}.name", key), f"{key}.{hash(labels)}"
    st.session_state[f"{key}.name"] = name
    return name, st.session_state.get(last)


def expander(title: str, key: str) -> Any:
    """To Streamlit, one with another title is another, so it is told whether the last was open."""
    last_title, was_open = st.session_state.get(f"{key}.mounted", (title, False))
    if last_title != title:
        was_open = st.session_state.get(key, False)
    st.session_state[f"{key}.mounted"] = title, was_open
    return st.expander(title, was_open, key=key, on_change="rerun")


def key_of(name: str) -> str:
    """For a widget that `reset` can clear: an uploader, or a popover."""
    return f"{name}.{st.session_state.get(f'{name}.turn', 0)}"


def reset(name: str) -> None:
    st.session_state[f"{name}.turn"] = st.session_state.get(f"{name}.turn", 0) + 1


def tabs(key: str, titles: list[str], arguments: dict[str, Any]) -> Sequence[DeltaGenerator]:
    """Of a mounted widget. Its default stays the first, since tabs with another would lose the keyboard's focus.

    Each number of tabs has a place of its own: new tabs in the place of old ones can open by an old one's title.
    """
    for _ in titles:
        st.empty()
    return st.tabs(titles, **arguments | {"default": st.session_state[f"{key}.mounted"].first_value})
