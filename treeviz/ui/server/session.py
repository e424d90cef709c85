"""This module ties a `Session` to Streamlit. A widget changes nothing except through `perform`."""

from contextlib import nullcontext
from typing import Any

import streamlit as st

from treeviz.messages import ENGLISH, tr
from treeviz.ui.server import hosts
from treeviz.ui.server.cookie import as_key, key_in, new_key
from treeviz.ui.server.patches import runtime
from treeviz.workspace.actions import view_actions
from treeviz.workspace.actions.action import Action
from treeviz.workspace.derived.study import Study
from treeviz.workspace.session import Session
from treeviz.workspace.state.url import LANGUAGE_KEY, language_of
from treeviz.workspace.state.view import VIEW_FIELDS
from treeviz.workspace.visitors import Browser, Place


def key_in_cookie() -> str | None:
    return key_in(st.context.cookies)


def _place(address: str) -> Place:
    if hosts.is_on_community_cloud(hosts.page_url()):
        return Place.CLOUD
    # Streamlit gives no address for this computer, but does give one that a proxy has passed on.
    return Place.ROOM if hosts.serves_a_room() or address else Place.OWN_COMPUTER


def _open(key: str | None) -> None:
    """Open the workspace that has this key or, without one, a workspace that lasts as long as the page."""
    address = hosts.network_of(st.context.ip_address)
    browser = Browser(key or new_key(), address, _place(address), can_return=key is not None)
    st.session_state.session, st.session_state.cookie = Session.open(browser), key_in_cookie()


def begin_run() -> Session:
    """Return the session of this run, which is new unless the connection has the cookie that the last one had.

    Streamlit lets any connection take over a disconnected page by its id, which a proxy's log may hold.
    """
    if "session" not in st.session_state or st.session_state.cookie != key_in_cookie():
        _open(key_in_cookie())
        st.session_state.awaits_key = key_in_cookie() is None and bool(hosts.page_url())  # Only a browser can be asked.
    return own()


def awaits_key() -> bool:
    """Tell whether the browser sent no cookie, and has yet to say whether it keeps a key elsewhere."""
    return st.session_state.awaits_key


def take_key(found: object) -> None:
    if awaits_key():
        _open(as_key(found))
        st.session_state.awaits_key = False


def own() -> Session:
    """Return the session of the browser tab that this run is for."""
    return st.session_state.session


def current() -> Study:
    """Return the study of this browser tab, which derives the table and the trees from the current state."""
    return own().study


def _is_arriving() -> bool:
    """Tell whether this run comes from a link, Back or Forward. In any other run the browser's URL may be stale."""
    return own().query is None or runtime.came_by_history()


def language() -> str:
    """Return the language of this run.

    The menu needs it before any action is taken, so Undo never changes it. The URL decides first, then the language
    that another tab of this browser last used, then the browser's own language.
    """
    session = own()
    if _is_arriving():
        linked = language_of(st.query_params.get(LANGUAGE_KEY))
        remembered = session.visitor.state.language if session.query is None else None
        browser = language_of(st.context.locale)
        session.language = linked or remembered or (None if browser == ENGLISH else browser)
    return session.language or ENGLISH


def switch_language(language: str) -> None:
    own().language = language


def perform(action: Action) -> None:
    """Queue an action, which `settle` takes before the page is drawn."""
    own().pending.append(action)


@VIEW_FIELDS.alone
def update(**changes: Any) -> None:
    """Queue a change of the view's settings."""
    perform(view_actions.change_view(**changes))


def settle(path: str) -> None:
    """Follow the URL if it is new, take the waiting actions, and write the URL of the view that results."""
    session = own()
    written = session.query
    has_files = session.visitor.state.workspace.uploads or session.brings_a_file
    with st.spinner(tr("Reading the table…")) if has_files else nullcontext(), session.visitor.turn:
        if _is_arriving():
            session.follow(path, st.query_params.to_dict())
        else:
            session.refresh()
        session.take_waiting()
    # The browser may show either the query that was last written or the one that it sent.
    if written != session.query or st.query_params.to_dict() != session.query:
        st.query_params.from_dict(session.query or {})
    session.forget_earlier_tables()
