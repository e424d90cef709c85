"""These functions make one view from another, by the rules that its settings declare."""

from collections.abc import Collection, Mapping
from dataclasses import replace
from typing import Any

from treeviz.workspace.state.settings import Cause, Change, Group, Keys
from treeviz.workspace.state.view import DEFAULT_VIEW, SETTINGS, VIEW_FIELDS, View, keys_of


def _parts_of(names: Collection[str]) -> list[str]:
    """Return the names of the settings that are declared as `part_of` any of these."""
    return [name for name, setting in SETTINGS.items() if setting.part_of in names]


def values_of(view: View, *keys: Keys) -> dict[str, Any]:
    """Return the values of these settings or groups, by name."""
    return {name: getattr(view, name) for name in keys_of(*keys)}


def with_values_of(source: View, view: View, *keys: Keys) -> View:
    """Copy some settings from `source` into `view`, with those that are `part_of` them. Nothing is reset."""
    return replace(view, **values_of(source, *keys, *_parts_of(keys_of(*keys))))


def with_defaults(view: View, *keys: Keys) -> View:
    return with_values_of(DEFAULT_VIEW, view, *keys)


def with_defaults_on_every_page(view: View, *keys: Keys) -> View:
    elsewhere = {page: with_defaults(place, *keys) for page, place in view.elsewhere.items()}
    return replace(with_defaults(view, *keys), elsewhere=elsewhere)


def for_same_reader(old: View, new: View) -> View:
    """Return the new view with the labels, notation and presenting mode of the old one."""
    return with_values_of(old, new, Group.READER)


def on_page(view: View, page: str) -> View:
    """Return the view on another page, at the tab, node and step where the visitor left that page."""
    if page == view.page:
        return view
    left = with_values_of(view, DEFAULT_VIEW, Group.PLACE)
    view = with_values_of(view.elsewhere.get(page, DEFAULT_VIEW), view, Group.PLACE)
    return replace(view, page=page, answering=None, elsewhere={**view.elsewhere, view.page: left})


def reset_after(view: View, *causes: Cause) -> View:
    """Reset the settings that these changes leave meaningless."""
    happened = set(causes)
    everywhere = [name for name, setting in SETTINGS.items() if happened.intersection(setting.resets_with)]
    here = [name for name, setting in SETTINGS.items() if happened.intersection(setting.resets_here_with)]
    return with_defaults(with_defaults_on_every_page(view, *everywhere), *here)


def _causes(view: View, changes: Mapping[str, Any]) -> list[Cause]:
    """List each setting that gets another value, with its groups. Another table also brings every `Change`."""
    causes: list[Cause] = []
    for name, value in changes.items():
        if value != getattr(view, name):
            causes += [name, *SETTINGS[name].groups]
    return [*causes, *Change] if "data" in causes else causes


@VIEW_FIELDS.after_one  # This only lets mypy check the changes.
def changed(view: View, /, **changes: Any) -> View:
    """Return the view with these changes, and without the choices that they leave meaningless."""
    asked = replace(view, **changes)
    adapted: dict[str, Any] = {name: setting.adapt(view, asked) for name, setting in SETTINGS.items() if setting.adapt}
    after_resets = reset_after(replace(view, **adapted), *_causes(view, changes))
    # The changes come last, so that no reset undoes one of them.
    return replace(with_defaults(after_resets, *_parts_of(changes)), **changes)
