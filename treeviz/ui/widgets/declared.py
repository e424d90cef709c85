"""This module draws the controls that are declared with the settings in `workspace/state/view.py`."""

from typing import assert_never

import streamlit as st

from treeviz.messages import Text, msg
from treeviz.ui.widgets import controls
from treeviz.workspace.derived.study import Study
from treeviz.workspace.state.settings import Choice, NumberBox, Toggle
from treeviz.workspace.state.view import DEFAULT_VIEW, SETTINGS


def offered(study: Study) -> list[str]:
    """Return the names of the settings that have a control for this table and algorithm."""
    return [
        name
        for name, setting in SETTINGS.items()
        if setting.control and setting.control.suits(study.schema) and setting.applies(study.chosen_recipe)
    ]


def _value(study: Study, name: str) -> object:
    """Return a setting's value in force.

    A setting that is an argument of the recipe is read from the recipe, which fills in the algorithm's default.
    """
    argument = SETTINGS[name].argument
    return getattr(study.chosen_recipe, argument) if argument else getattr(study.view, name)


def control(study: Study, name: str, place: str = "view") -> None:
    """Draw a setting's control. A second control for one setting needs its own `place`, the prefix of its key."""
    setting, value = SETTINGS[name], _value(study, name)
    assert setting.control
    title, hint = str(setting.control.title), str(setting.control.help) or None
    match setting.control:
        case Toggle():
            st.toggle(title, help=hint, **controls.bound(name, value, place))
        case NumberBox(step=step):
            low, high = setting.codec.bounds
            step, number_format = (step, "%d") if isinstance(low, int) else (float(step), "%g")
            st.number_input(
                title, low, high, step=step, format=number_format, help=hint, **controls.bound(name, value, place)
            )
        case Choice(names=names):
            controls.pick(title, names, value, controls.setter(name), key=f"{place}.{name}", help=hint)
        case _:
            assert_never(setting.control)


def in_force(study: Study) -> dict[Text, object]:
    """Return the title and the value of each setting with a control that differs from its default."""
    changed: dict[Text, object] = {}
    for name, setting in SETTINGS.items():
        if setting.argument:
            is_changed = setting.argument in study.arguments
        else:
            is_changed = getattr(study.view, name) != getattr(DEFAULT_VIEW, name) and name in offered(study)
        if not (setting.control and is_changed):
            continue
        value = _value(study, name)
        if isinstance(setting.control, Toggle):
            value = msg("on") if value else msg("off")
        elif isinstance(setting.control, Choice):
            value = setting.control.names[value]
        changed[setting.control.title] = value
    return changed
