"""This patch gives Streamlit a browser's requests for a run one at a time, so that no click is lost.

Streamlit stops a run as soon as another request arrives, even before that run has seen its own click. On a slow
connection or a busy server, the requests of two gestures often arrive together.
"""

import asyncio
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import partial

import streamlit as st
from google.protobuf.message import DecodeError
from starlette.datastructures import Headers
from starlette.types import ASGIApp, Message, Receive, Scope, Send
from streamlit.proto.BackMsg_pb2 import BackMsg

MAX_SECONDS_HELD = 10  # so that a run that fails, or takes very long, does not block its page
_CONNECTION = "sec-websocket-key"  # this header identifies a connection, both in the middleware and in a run
_IS_HELD = "ordering.is_held"

_admitters: dict[str, Callable[[], object]] = {}  # for each connection, the call that lets its next request in


def _starts_a_run(message: Message) -> bool:
    try:
        request = BackMsg.FromString(message.get("bytes") or b"")
    except DecodeError:  # Streamlit refuses it
        return False
    return request.HasField("rerun_script") and not request.rerun_script.fragment_id


class OneAtATime:
    """This middleware holds a request for a run until the previous run admits it."""

    def __init__(self, app: ASGIApp) -> None:
        self.app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        connection = Headers(scope=scope).get(_CONNECTION) if scope["type"] == "websocket" else None
        if connection is None:
            return await self.app(scope, receive, send)
        admitted = asyncio.Event()
        admitted.set()

        async def receive_in_turn() -> Message:
            message = await receive()
            if _starts_a_run(message):
                with suppress(TimeoutError):
                    await asyncio.wait_for(admitted.wait(), MAX_SECONDS_HELD)
                admitted.clear()
            return message

        _admitters[connection] = partial(asyncio.get_running_loop().call_soon_threadsafe, admitted.set)
        try:
            return await self.app(scope, receive_in_turn, send)
        finally:
            _admitters.pop(connection, None)


def _admit_next() -> None:
    if admit := _admitters.get(st.context.headers.get(_CONNECTION, "")):
        admit()


def hold_next() -> None:
    """Make the next request wait until this run is over.

    Use it as the callback of a button whose press is read where the button is drawn, which may be late in the run.
    """
    st.session_state[_IS_HELD] = True


@contextmanager
def admitting_next() -> Iterator[None]:
    """Admit the next request, which may stop this run: at the start of the block or, after `hold_next`, at its end."""
    is_held = st.session_state.pop(_IS_HELD, False)
    if not is_held:
        _admit_next()
    yield
    if is_held:
        _admit_next()
