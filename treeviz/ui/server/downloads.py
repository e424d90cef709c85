"""This module keeps a download to the browser that asked for it.

Streamlit serves a download to whoever has its address. It makes that address from the file's media type, its name and
three samples of its bytes, so two large files that differ elsewhere would even get each other's. A ticket in the media
type makes each address unique, and tells the middleware whose file it is.
"""

import re
import secrets
import threading
from collections.abc import Callable, Mapping

from cachetools import TTLCache
from starlette.datastructures import MutableHeaders
from starlette.requests import HTTPConnection
from starlette.responses import Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from treeviz.ui.server.cookie import COOKIE, as_key

SECONDS_VALID = 60  # The browser asks for a file as soon as it is made.
MAX_TICKETS = 10_000
_TICKET = re.compile(r"; ticket=(\w+)")

_cookies: TTLCache[str, str | None] = TTLCache(MAX_TICKETS, SECONDS_VALID)  # what each ticket's browser has, if any
_lock = threading.Lock()


def with_ticket(media_type: str, cookies: Mapping[str, str]) -> tuple[str, Callable[[], None]]:
    """Return a media type that holds a new ticket, and the function to call once the file is made.

    A browser does not send a frame's cookie with a download. There, and without cookies, the file is guarded only by
    an address that cannot be guessed and soon expires.
    """
    ticket, cookie = secrets.token_hex(16), as_key(cookies.get(COOKIE))

    def validate() -> None:
        with _lock:
            _cookies[ticket] = cookie

    return f"{media_type}; ticket={ticket}", validate


def _is_valid(ticket: str, request: HTTPConnection) -> bool:
    with _lock:
        cookie = _cookies.get(ticket, "")
    return cookie is None or cookie == as_key(request.cookies.get(COOKIE))


class OwnDownloads:
    """This middleware answers "not found" in place of another browser's download, and lets no cache keep one."""

    def __init__(self, app: ASGIApp) -> None:
        self.app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http" or "/media/" not in scope["path"]:
            return await self.app(scope, receive, send)
        is_refused = False

        async def send_to_owner(message: Message) -> None:
            nonlocal is_refused
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                if ticket := _TICKET.search(headers.get("content-type", "")):
                    is_refused = not _is_valid(ticket[1], HTTPConnection(scope))
                    headers["content-type"] = _TICKET.sub("", ticket.string)
                    headers["cache-control"] = "private, no-store"
            if not is_refused:
                await send(message)

        await self.app(scope, receive, send_to_owner)
        if is_refused:
            await Response(status_code=404)(scope, receive, send)
        return None
