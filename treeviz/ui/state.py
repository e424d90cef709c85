"""One visitor's choices. Widgets change them only through `update`."""

from dataclasses import dataclass, field, replace
from typing import Any

import pandas as pd
import streamlit as st

from treeviz.data.options import Reading
from treeviz.engine.training import Training
from treeviz.engine.tree import Tree
from treeviz.ui.memory import Memory, private
from treeviz.ui.view import OWN, ROLE_KEYS, USUAL, View, changed, from_address, grows_alike, to_address


@dataclass(frozen=True, eq=False)
class Upload:
    name: str
    content: bytes = field(repr=False)
    reading: Reading = field(default_factory=Reading)


@dataclass(frozen=True, eq=False)
class Edit:
    """The cells of a table after the visitor changed them, as text."""

    cells: pd.DataFrame


@dataclass(frozen=True, eq=False)
class Grown:
    tree: Tree
    training: Training
    origin: str = ""  # how it was made, if not by the sidebar's settings alone


@dataclass(frozen=True)
class State:
    view: View
    upload: Upload | None = None
    edit: Edit | None = None
    pinned: Grown | None = None  # stands in for the sidebar's tree until the data or a setting changes

    @property
    def is_private(self) -> bool:
        return self.view.data == OWN or self.edit is not None


@dataclass
class Session:
    state: State
    sound: State  # the last one whose table could be read
    address: dict[str, str] = field(default_factory=dict)  # as last written
    is_touched: bool = False  # by a widget, since the address was written
    problem: str = ""
    refused: State | None = None  # the state that had the problem
    memory: Memory = field(default_factory=private)
    tabs: dict[str, str] = field(default_factory=dict)  # the open one of each page, by its first
    scraps: dict[str, Any] = field(default_factory=dict)  # what single panels keep

    def dismiss(self) -> None:
        self.problem, self.refused = "", None


def session() -> Session:
    if "session" not in st.session_state:
        st.session_state.session = Session(State(View()), State(View()))
    return st.session_state.session


def replace_state(state: State) -> None:
    own = session()
    own.state, own.is_touched = state, True
    if not grows_alike(state.view, own.sound.view) or (state.upload, state.edit) != (own.sound.upload, own.sound.edit):
        own.dismiss()


def _with_view(state: State, view: View) -> State:
    is_same_table = (view.data, view.labels) == (state.view.data, state.view.labels)
    return State(
        view,
        state.upload,
        state.edit if is_same_table else None,
        state.pinned if grows_alike(view, state.view) else None,
    )


def update(**changes: Any) -> None:
    state = session().state
    replace_state(_with_view(state, changed(state.view, **changes)))


def open_view(view: View) -> None:
    """Start afresh from a view, as a link does."""
    replace_state(State(view, session().state.upload))


def use_upload(upload: Upload, target: str | None = None) -> None:
    view = changed(replace(session().state.view, data=""), data=OWN, target=target)
    replace_state(State(view, upload))


def pin(grown: Grown | None, node: int = 0) -> None:
    state = session().state
    replace_state(replace(state, view=replace(state.view, node=node), pinned=grown))


def read_address() -> None:
    """Follow a link, or the browser's back and forward buttons. A change of page only empties the address."""
    own, address = session(), st.query_params.to_dict()
    if not address or address == own.address or own.is_touched:
        return
    view, state = from_address(address), own.state
    if address.get("data") == OWN:
        # In another visitor's browser there is no such table, and the usual sample takes its place.
        roles = {key: getattr(state.view, key) for key in ROLE_KEYS if state.view.data == OWN}
        view = replace(view, data=OWN, **roles)
        view = view if state.upload else changed(view, data=USUAL.data)
    replace_state(_with_view(state, view))
    if address.get("data") == OWN and not state.upload:
        own.problem = "This address is for an uploaded table, and uploads are not kept. Upload the file again."


def write_address() -> None:
    own = session()
    own.address, own.is_touched = to_address(own.state.view), False
    if st.query_params.to_dict() != own.address:
        st.query_params.from_dict(own.address)
