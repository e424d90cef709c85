"""These widgets show a value from the state, and turn the visitor's input into actions."""

from collections.abc import Callable, Hashable, Mapping
from typing import Any

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from treeviz.messages import Text, current_language
from treeviz.ui.server import session
from treeviz.ui.server.patches import ordering, remounting, runtime
from treeviz.workspace.actions import view_actions
from treeviz.workspace.actions.action import Action
from treeviz.workspace.state.view import keys_of
from treeviz.workspace.state.workspace import Upload

Arguments = dict[str, Any]


def controlled(
    key: str, value: object, action: Callable[[Any], Action], argument: str = "value", options: Hashable = None
) -> Arguments:
    """Return the keyword arguments that make a Streamlit widget show `value` and report changes as actions.

    When the visitor changes the widget, `action(new_value)` is performed. `argument` names the widget's parameter for
    its initial value. The widget is replaced whenever `value` or `options` no longer match what it shows.
    """
    widget_key = f"{key}.{remounting.mounted(key, value, (options, current_language())).number}"
    last_value = value

    def on_change() -> None:
        nonlocal last_value
        # Streamlit also reports a change when a late message repeats the value of a widget that is gone.
        if st.session_state[widget_key] != last_value:
            last_value = st.session_state[widget_key]
            session.perform(action(last_value))

    return {"key": widget_key, argument: value, "on_change": on_change}


def setter(name: str) -> Callable[[Any], Action]:
    """Return a function that takes a value and returns the action that gives it to the setting `name`."""
    (key,) = keys_of(name)  # This fails on a misspelt name as soon as the control is drawn.
    return lambda chosen: view_actions.change_view(**{key: chosen})


def bound(name: str, value: object, place: str = "view") -> Arguments:
    """Return the keyword arguments that bind a Streamlit widget to the setting `name`, which now has `value`.

    A second widget for the same setting needs its own `place`, which is the prefix of its key.
    """
    return controlled(f"{place}.{name}", value, setter(name))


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
    """Draw a choice among the keys of `names` with `value` selected, and perform `action` on a new choice.

    `names` maps each option to its label. A select box shows labels as plain text, so they need no escaping there.
    """
    shown = _as_text(names)
    arguments = controlled(key or str(title), value, action, "index", tuple(shown.items()))
    arguments["index"] = list(shown).index(value) if value in shown else None
    widget(str(title), list(shown), format_func=lambda option: shown.get(option, ""), **arguments, **options)


def segments(
    title: Text, names: Mapping[Any, Text], value: object, action: Callable[[Any], Action], key: str, **options: Any
) -> None:
    """Draw a few options as buttons side by side with `value` selected, and perform `action` on a new choice."""
    shown = _as_text(names)
    arguments = controlled(key, value, action, "default", tuple(shown.items()))
    st.segmented_control(
        str(title), list(shown), required=True, format_func=lambda option: shown.get(option, ""), **arguments, **options
    )


def local_choice(title: Text, names: Mapping[Any, Text], key: str, first: object = None, **options: Any) -> Any:
    """Draw a select box whose choice is not part of the state, and return the chosen key of `names`.

    It starts on the option `first`, or on the top option if `first` is not offered.
    """
    shown = _as_text(names)
    key, value = remounting.relabelled(key, tuple(shown.values()))
    index = next((list(shown).index(each) for each in (value, first) if each in shown), 0)
    return st.selectbox(str(title), list(shown), index, lambda each: shown.get(each, ""), key, **options)


def press(action: Action, page: str | None = None) -> None:
    """Perform an action, after going to `page` if one is given."""
    if page:
        session.perform(view_actions.go_to(page))
    session.perform(action)


def button(title: Text, action: Action, page: str | None = None, **options: Any) -> None:
    """Draw a button that performs an action, after going to `page` if one is given."""
    st.button(str(title), on_click=press, args=(action, page), **options)


def pressed(title: Text, **options: Any) -> bool:
    """Draw a button, and tell whether it was just pressed.

    Use this in place of `button` when the action is slow to build or depends on the widgets drawn before it. The
    visitor's next input waits until the run that handles the press is over.
    """
    return st.button(str(title), on_click=ordering.hold_next, **options)


def stepper(name: str, step: int, last: int, titles: tuple[Text, Text]) -> None:
    """Draw the back and forward buttons that move the setting `step` between 0 and `last`."""
    for title, side, new_step in zip(titles, ("left", "right"), (step - 1, step + 1), strict=True):
        icon = f":material/chevron_{side}:"
        action = view_actions.change_view(step=new_step)
        button(title, action, key=f"{name}.{side}", icon=icon, disabled=not 0 <= new_step <= last)


def uploader(title: Text, name: str, action: Callable[[Upload], Action], **options: Any) -> None:
    """Draw a file uploader that performs `action` on the uploaded file.

    An empty uploader then replaces this one, so that the same file cannot be handled twice.
    """
    key = remounting.key_of(name)

    def on_change() -> None:
        if remounting.key_of(name) == key and (file := st.session_state.get(key)):
            session.perform(action(Upload(file.name, file.getvalue())))
            remounting.reset(name)
            runtime.forget_upload(file.file_id)

    st.file_uploader(str(title), key=key, on_change=on_change, **options)


def tabs(titles: Mapping[str, Text], chosen: str) -> DeltaGenerator:
    """Draw a bar of tabs whose choice is part of the URL, and return the container of the chosen tab."""
    names = {str(title): name for name, title in titles.items()}
    key = f"tabs.{next(iter(titles))}"
    arguments = controlled(
        key, str(titles[chosen]), lambda title: view_actions.change_view(tab=names[title]), "default", tuple(names)
    )
    return remounting.tabs(key, list(names), arguments)[list(titles).index(chosen)]
