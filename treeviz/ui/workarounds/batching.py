"""A quick run reaches the browser in one piece.

Streamlit sends each element as it is made, and the browser builds the whole page anew after every few.
"""

import asyncio

from starlette.types import ASGIApp, Message, Receive, Scope, Send
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg

MOST_SECONDS_HELD = 0.15  # after which a slow run shows what it has


class _Batch:
    """Of one connection."""

    def __init__(self, send: Send) -> None:
        self._send = send
        self._held: list[Message] = []
        self._deadline: asyncio.Task[None] | None = None
        self._turn = asyncio.Lock()

    async def _flush(self) -> None:
        async with self._turn:
            held, self._held = self._held, []
            for message in held:
                await self._send(message)

    async def _flush_when_due(self) -> None:
        await asyncio.sleep(MOST_SECONDS_HELD)
        self._deadline = None
        try:
            await self._flush()
        except (OSError, RuntimeError):  # the browser has gone, which Streamlit finds out for itself
            return

    def stop_waiting(self) -> None:
        if self._deadline:
            self._deadline.cancel()
        self._deadline = None

    async def send(self, message: Message) -> None:
        content = ForwardMsg.FromString(message.get("bytes") or b"")
        kind = content.WhichOneof("type")
        if kind == "new_session" and not self._deadline:
            self._deadline = asyncio.create_task(self._flush_when_due())
        elif kind is None or (
            kind == "session_status_changed" and not content.session_status_changed.script_is_running
        ):
            self.stop_waiting()
        self._held.append(message)
        if not self._deadline:
            await self._flush()


class InOnePiece:
    """Middleware that holds a run's messages until it is over."""

    def __init__(self, app: ASGIApp) -> None:
        self.app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "websocket":
            return await self.app(scope, receive, send)
        batch = _Batch(send)
        try:
            return await self.app(scope, receive, batch.send)
        finally:
            batch.stop_waiting()
