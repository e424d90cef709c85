"""A cookie holds the key to a browser's workspace, so the key outlasts the page and no link carries it."""

import re
import secrets
from collections.abc import Mapping

from starlette.datastructures import MutableHeaders
from starlette.requests import HTTPConnection
from starlette.types import ASGIApp, Message, Receive, Scope, Send

COOKIE = "treeviz_workspace"
# A page in another site's frame gets only this cookie, which the browser keeps apart for each such site.
FRAME_COOKIE = "treeviz_frame"
SECONDS_KEPT = 400 * 24 * 3600  # Browsers keep no cookie for longer, so each visit sets it again.


def new_key() -> str:
    return secrets.token_urlsafe(32)


def as_key(value: object) -> str | None:
    """Return a value from the browser if it has the form of a key. A short one could be guessed."""
    return value if isinstance(value, str) and re.fullmatch(r"[\w-]{43}", value, re.ASCII) else None


def key_in(cookies: Mapping[str, str]) -> str | None:
    return as_key(cookies.get(COOKIE)) or as_key(cookies.get(FRAME_COOKIE))


def _cookies_for(request: HTTPConnection) -> list[str]:
    common = f"{key_in(request.cookies) or new_key()}; Max-Age={SECONDS_KEPT}; Path=/; HttpOnly"
    cookies = [f"{COOKIE}={common}; SameSite=Lax" + ("; Secure" if request.url.is_secure else "")]
    if request.headers.get("sec-fetch-dest") == "iframe":  # Browsers send this only where a Secure cookie works.
        cookies.append(f"{FRAME_COOKIE}={common}; SameSite=None; Secure; Partitioned")
    return cookies


class WorkspaceCookie:
    """This middleware gives a key to a browser that has none, and renews the cookie of one that has."""

    def __init__(self, app: ASGIApp) -> None:
        self.app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        # Another site's POST comes without the key, and must not get a new one in its place. Nor must its links, which
        # is why the cookie is not SameSite=Strict.
        request = HTTPConnection(scope) if scope.get("method") == "GET" else None
        # Only the page sets the cookie: scripts load side by side, and a proxy may share them between visitors.
        if request is None or "text/html" not in request.headers.get("accept", ""):
            return await self.app(scope, receive, send)

        async def send_with_cookie(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                for cookie in _cookies_for(request):
                    headers.append("set-cookie", cookie)
                headers["cache-control"] = "private, no-cache"  # A proxy must not give it to the next visitor.
            await send(message)

        return await self.app(scope, receive, send_with_cookie)
