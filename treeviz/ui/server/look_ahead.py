"""This route lets a page fetch what a click would show before the click is made, while the server has nothing to do.

A run would hold up the visitor's next click, and have the browser build the whole page again. A plain request does
neither, and a busy server can turn it down at no cost.
"""

import secrets
import threading
from collections.abc import Callable, Hashable
from contextlib import suppress
from dataclasses import dataclass
from typing import TYPE_CHECKING
from weakref import WeakValueDictionary, ref

import streamlit as st
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from treeviz.errors import TreevizError
from treeviz.ui.server import scheduling

if TYPE_CHECKING:  # The server listens before it has imported the workspace.
    from treeviz.workspace.derived.study import Study

PATH = "treeviz-look-ahead"
_OFFER = "look_ahead.offer"
_PRIVATE = {"cache-control": "private, no-store"}


@dataclass(frozen=True)
class _Offer:
    """An `_Offer` lets whoever has its ticket ask for the JSON of any node, for as long as its study is on screen."""

    ticket: str
    subject: Hashable
    study: "ref[Study]"
    answer: Callable[["Study", int], bytes]


_offers: WeakValueDictionary[str, _Offer] = WeakValueDictionary()  # Each lasts as long as its browser tab keeps it.
_answering = threading.Lock()


def offer(study: "Study", subject: Hashable, answer: Callable[["Study", int], bytes]) -> str:
    """Let this browser tab ask for `answer(study, node)`, and return the secret ticket that it must ask with.

    `subject` stands for all that the answers depend on. The ticket changes with it, so a browser may keep its answers
    for as long as it is given the same ticket.
    """
    last = st.session_state.get(_OFFER)
    ticket = last.ticket if last and last.subject == subject else secrets.token_hex(16)
    _offers[ticket] = st.session_state[_OFFER] = _Offer(ticket, subject, ref(study), answer)
    return ticket


def _look_ahead(request: Request) -> Response:
    """Answer about one node, or with no content. The ticket is in a header, which a proxy does not log."""
    found = _offers.get(request.headers.get("treeviz-ticket", ""))
    if found and (study := found.study()) and scheduling.is_idle() and _answering.acquire(blocking=False):
        try:
            with suppress(TreevizError):
                content = found.answer(study, request.path_params["node"])
                return Response(content, headers=_PRIVATE, media_type="application/json")
        finally:
            _answering.release()
    return Response(status_code=204, headers=_PRIVATE)


ROUTE = Route(f"/{{base:path}}{PATH}/{{node:int}}", _look_ahead)
