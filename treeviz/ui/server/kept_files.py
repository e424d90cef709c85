"""This middleware keeps the responses for files that never change, so that each is compressed only once.

Otherwise every new visitor would cost the server a fifth of a second, and a class that arrives at once would wait.
"""

import asyncio

from cachetools import LRUCache
from starlette.datastructures import Headers
from starlette.responses import Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from treeviz.files.limits import MEGABYTE

SUFFIXES = (".js", ".css", ".woff2")
MAX_BYTES = 64 * MEGABYTE
ENTRY_BYTES = 1_000  # for the headers and the key, so that empty files are bounded too

Key = tuple[str, bool, str | None]  # the path, whether the browser takes gzip, and the origin that asks


def _can_be_kept(response: Response) -> bool:
    is_immutable = "immutable" in response.headers.get("cache-control", "")
    return response.status_code == 200 and is_immutable and "set-cookie" not in response.headers


class KeptFiles:
    def __init__(self, app: ASGIApp) -> None:
        self.app = app
        self._kept: LRUCache[Key, Response] = LRUCache(MAX_BYTES, lambda response: ENTRY_BYTES + len(response.body))
        self._fetching = asyncio.Lock()

    async def _fetch(self, scope: Scope, receive: Receive) -> Response:
        """Return the app's whole response, so that no slow visitor holds up those who wait for the same file."""
        messages: list[Message] = []

        async def collect(message: Message) -> None:
            messages.append(message)

        await self.app(scope, receive, collect)
        start, *parts = messages
        headers = dict(Headers(raw=start["headers"]))
        return Response(b"".join(part.get("body", b"") for part in parts), start["status"], headers)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope.get("method") != "GET" or not scope["path"].endswith(SUFFIXES):
            return await self.app(scope, receive, send)
        headers = Headers(scope=scope)
        key = scope["path"], "gzip" in headers.get("accept-encoding", ""), headers.get("origin")
        response = self._kept.get(key)
        if response is None:
            async with self._fetching:
                response = self._kept.get(key) or await self._fetch(scope, receive)
                if _can_be_kept(response):
                    self._kept[key] = response
        # Each visitor gets a copy, since middleware further out may change the headers in place.
        return await Response(response.body, response.status_code, response.headers)(scope, receive, send)
