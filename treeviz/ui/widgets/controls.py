"""Widgets that show a value of the state, and turn what the user does to them into actions."""

from collections.abc import Callable, Hashable, Mapping
from typing import Any

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from treeviz.messages import Text, current_language
from treeviz.ui.server import session
from treeviz.ui.server.patches import ordering, remounting, runtime
from treeviz.workspace.actions import actions
from treeviz.workspace.actions.actions import Action
from treeviz.workspace.state.view import keys_of
from treeviz.workspace.state.workspace import Upload

Arguments = dict[str, Any]


def held(
    key: str, value: object, action: Callable[[Any], Action], argument: str = "value", options: Hashable = None
) -> Arguments:
    """Arguments for a widget, which takes its first value as `argument`."""
    name = f"{key}.{remounting.mounted(key, value, (options, current_language())).number}"
    known = value

    def take() -> None:
        nonlocal known
        # Streamlit also reports a change when a late message repeats the value of a widget that is gone.
        if st.session_state[name] != known:
            known = st.session_state[name]
            session.perform(action(known))

    return {"key": name, argument: value, "on_change": take}


def setting(name: str) -> Callable[[Any], Action]:
    """Return a function that makes the action of setting one key of the view."""
    (key,) = keys_of(name)  # which refuses a misspelt name as soon as the control is drawn
    return lambda chosen: actions.change_view(**{key: chosen})


def bound(name: str, value: object, place: str = "view") -> Arguments:
    """The same, for one key of the view. A second widget for a key needs a `place` of its own."""
    return held(f"{place}.{name}", value, setting(name))


def _as_text(names: Mapping[Any, Text]) -> dict[Any, str]:
    return {option: str(name) for option, name in names.items()}


def pick(
    title: Text,
    names: Mapping[Any, Text],
    value: object,
    action: Callable[[Any], Action],
    widget: Callable[..., Any] = st.selectbox,
    *,
    key: str = "",
    **options: Any,
) -> None:
    """One of a list. Its entries are plain text, so they need no escaping."""
    shown = _as_text(names)
    arguments = held(key or str(title), value, action, "index", tuple(shown.items()))
    arguments["index"] = list(shown).index(value) if value in shown else None
    widget(str(title), list(shown), format_func=lambda option: shown.get(option, ""), **arguments, **options)


def segments(
    title: Text, names: Mapping[Any, Text], value: object, action: Callable[[Any], Action], key: str, **options: Any
) -> None:
    """One of a few, side by side."""
    shown = _as_text(names)
    arguments = held(key, value, action, "default", tuple(shown.items()))
    st.segmented_control(
        str(title), list(shown), required=True, format_func=lambda option: shown.get(option, ""), **arguments, **options
    )


def ask(title: Text, names: Mapping[Any, Text], key: str, first: object = None, **options: Any) -> Any:
    """One of a list, where the choice is no action. It opens on `first`, or else on the top one."""
    shown = _as_text(names)
    key, value = remounting.relabelled(key, tuple(shown.values()))
    index = next((list(shown).index(each) for each in (value, first) if each in shown), 0)
    return st.selectbox(str(title), list(shown), index, lambda each: shown.get(each, ""), key, **options)


def press(action: Action, page: str | None = None) -> None:
    """With a `page`, it leads there."""
    if page:
        session.perform(actions.go_to(page))
    session.perform(action)


def button(title: Text, action: Action, page: str | None = None, **options: Any) -> None:
    st.button(str(title), on_click=press, args=(action, page), **options)


def pressed(title: Text, **options: Any) -> bool:
    """For a button whose action takes work, or depends on the widgets before it. The next gesture waits for its run."""
    return st.button(str(title), on_click=ordering.hold_next, **options)


def stepper(name: str, step: int, last: int, titles: tuple[Text, Text]) -> None:
    for title, side, to in zip(titles, ("left", "right"), (step - 1, step + 1), strict=True):
        icon = f":material/chevron_{side}:"
        button(title, actions.change_view(step=to), key=f"{name}.{side}", icon=icon, disabled=not 0 <= to <= last)


def uploader(title: Text, name: str, action: Callable[[Upload], Action], **options: Any) -> None:
    """The file moves to the workspace and a fresh uploader takes this one's place, so it cannot be taken twice."""
    key = remounting.key_of(name)

    def take() -> None:
        if remounting.key_of(name) == key and (file := st.session_state.get(key)):
            session.perform(action(Upload(file.name, file.getvalue())))
            remounting.reset(name)
            runtime.forget_upload(file.file_id)

    st.file_uploader(str(title), key=key, on_change=take, **options)


def tabs(titles: Mapping[str, Text], chosen: str) -> DeltaGenerator:
    """Draw a bar of tabs whose choice is part of the URL, and return the body of the chosen one."""
    names = {str(title): name for name, title in titles.items()}
    key = f"tabs.{next(iter(titles))}"
    arguments = held(
        key, str(titles[chosen]), lambda title: actions.change_view(tab=names[title]), "default", tuple(names)
    )
    return remounting.tabs(key, list(names), arguments)[list(titles).index(chosen)]
