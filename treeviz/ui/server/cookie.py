"""A cookie holds the key to a browser's workspace, so the key outlasts a connection and no link carries it."""

import secrets

from starlette.datastructures import MutableHeaders
from starlette.requests import HTTPConnection
from starlette.types import ASGIApp, Message, Receive, Scope, Send

COOKIE = "treeviz_workspace"


def new_key() -> str:
    return secrets.token_urlsafe(32)


class WorkspaceCookie:
    """This middleware gives a key to a browser that has none. The cookie ends with the browser's session."""

    def __init__(self, app: ASGIApp) -> None:
        self.app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        request = HTTPConnection(scope) if scope["type"] == "http" else None
        # Only the page sets the cookie: scripts load side by side, and a proxy may share them between visitors.
        if request is None or COOKIE in request.cookies or "text/html" not in request.headers.get("accept", ""):
            return await self.app(scope, receive, send)
        # Under SameSite=Strict a link from another site would come without the key, and get a new one in its place.
        cookie = f"{COOKIE}={new_key()}; Path=/; HttpOnly; SameSite=Lax"
        if request.url.is_secure:
            cookie += "; Secure"

        async def send_with_cookie(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                headers.append("set-cookie", cookie)
                headers["cache-control"] = "private, no-cache"
            await send(message)

        return await self.app(scope, receive, send_with_cookie)
