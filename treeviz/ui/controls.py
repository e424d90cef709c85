"""Widgets that show a value of the state, and turn what the user does to them into actions."""

from collections.abc import Callable, Hashable, Mapping
from typing import Any, NamedTuple

import streamlit as st
from streamlit.delta_generator import DeltaGenerator
from streamlit.runtime.memory_uploaded_file_manager import MemoryUploadedFileManager
from streamlit.runtime.scriptrunner import get_script_run_ctx

from treeviz.ui import actions, session
from treeviz.ui.actions import Action
from treeviz.ui.workspace import Upload

Arguments = dict[str, Any]

UNREAD_PRESS = "unread_press"


class _Mounted(NamedTuple):
    number: int
    first_value: object
    options: Hashable


def _mounted(key: str, value: object, options: Hashable = None) -> _Mounted:
    """A widget lasts for as long as it shows the right value, and is then replaced.

    It is never told a value. A busy browser can miss that, and would report its old one as if the user had chosen it.
    """
    last = st.session_state.get(f"{key}.mounted", _Mounted(0, None, None))
    name = f"{key}.{last.number}"
    if name not in st.session_state or (st.session_state[name], last.options) != (value, options):
        last = st.session_state[f"{key}.mounted"] = _Mounted(last.number + 1, value, options)
    return last


def held(
    key: str, value: object, action: Callable[[Any], Action], argument: str = "value", options: Hashable = None
) -> Arguments:
    """Arguments for a widget, which takes its first value as `argument`."""
    name = f"{key}.{_mounted(key, value, options).number}"
    known = value

    def take() -> None:
        nonlocal known
        # Streamlit also reports a change when a late message repeats the value of a widget that is gone.
        if st.session_state[name] != known:
            known = st.session_state[name]
            session.perform(action(known))

    return {"key": name, argument: value, "on_change": take}


def setting(name: str) -> Callable[[Any], Action]:
    """The action that sets one key of the view."""
    return lambda chosen: actions.change_view(**{name: chosen})


def bound(name: str, value: object, place: str = "view", argument: str = "value") -> Arguments:
    """The same, for one key of the view. A second widget for a key needs a `place` of its own."""
    return held(f"{place}.{name}", value, setting(name), argument)


def pick(
    title: str,
    names: Mapping[Any, str],
    value: object,
    action: Callable[[Any], Action],
    widget: Callable[..., Any] = st.selectbox,
    *,
    key: str = "",
    **options: Any,
) -> None:
    """One of a list. Its entries are plain text, so they need no escaping."""
    arguments = held(key or title, value, action, "index", tuple(names.items()))
    arguments["index"] = list(names).index(value) if value in names else None
    widget(title, list(names), format_func=lambda option: names.get(option, ""), **arguments, **options)


def ask(title: str, names: Mapping[Any, str], **options: Any) -> Any:
    """One of a list, where the choice matters only to this run."""
    return st.selectbox(title, list(names), format_func=lambda option: names.get(option, ""), **options)


def button(title: str, action: Action, page: str | None = None, **options: Any) -> None:
    """With a `page`, it leads there."""

    def press() -> None:
        session.perform(action)
        if page:
            st.switch_page(st.session_state.pages[page])

    st.button(title, on_click=press, **options)


def pressed(title: str, widget: Callable[..., bool] = st.button, **options: Any) -> bool:
    """For a button whose action takes work, or depends on the widgets before it. The next gesture waits for its run."""
    return widget(title, on_click=lambda: st.session_state.update({UNREAD_PRESS: True}), **options)


def _go_to(step: int) -> None:
    session.update(step=step)


def stepper(name: str, step: int, last: int, go_to: Callable[[int], None] = _go_to) -> None:
    """Back and Forward."""
    for title, side, to in (("Back", "left", step - 1), ("Forward", "right", step + 1)):
        icon = f":material/chevron_{side}:"
        st.button(title, f"{name}.{title}", on_click=go_to, args=(to,), icon=icon, disabled=not 0 <= to <= last)


def uploader(title: str, name: str, action: Callable[[Upload], Action], **options: Any) -> None:
    """The file moves to the workspace and a fresh uploader takes this one's place, so it cannot be taken twice."""
    turn = st.session_state.get(f"{name}.turn", 0)

    def take() -> None:
        is_unused = st.session_state.get(f"{name}.turn", 0) == turn
        if is_unused and (file := st.session_state.get(f"{name}.{turn}")):
            session.perform(action(Upload(file.name, file.getvalue())))
            st.session_state[f"{name}.turn"] = turn + 1
            run = get_script_run_ctx()  # Streamlit would keep the file for as long as the page is open
            if run and isinstance(run.uploaded_file_mgr, MemoryUploadedFileManager):
                run.uploaded_file_mgr.remove_file(run.session_id, file.file_id)

    st.file_uploader(title, key=f"{name}.{turn}", on_change=take, **options)


def chosen_tab(titles: Mapping[str, str]) -> str:
    tab = session.current().view.tab
    return tab if tab in titles else next(iter(titles))


def tabs(titles: Mapping[str, str]) -> tuple[str, DeltaGenerator]:
    """Tabs whose choice is part of the address. Only the open one is drawn."""
    names, chosen, key = (
        {title: name for name, title in titles.items()},
        chosen_tab(titles),
        f"tabs.{next(iter(titles))}",
    )
    arguments = held(key, titles[chosen], lambda title: actions.change_view(tab=names[title]), "default", tuple(names))
    # Another default would make them other tabs, which would not have the keyboard's focus.
    arguments["default"] = st.session_state[f"{key}.mounted"].first_value
    # Each number of tabs has a place of its own. New tabs in the place of old ones can open by an old one's title.
    for _ in titles:
        st.empty()
    return chosen, st.tabs(list(names), **arguments)[list(titles).index(chosen)]
