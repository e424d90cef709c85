"""Each browser's workspace. A cookie holds its key, so it outlasts a page and a connection, and no link carries it."""

import secrets
import threading
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from math import inf
from weakref import WeakValueDictionary

from cachetools import TTLCache
from starlette.datastructures import MutableHeaders
from starlette.requests import HTTPConnection
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from treeviz.errors import TreevizError
from treeviz.files.limits import MEGABYTE
from treeviz.messages import msg
from treeviz.ui import history
from treeviz.ui.memory import Memory, private
from treeviz.ui.workspace import State, Workspace

COOKIE = "treeviz_workspace"
HOURS_KEPT = 12
SERVER_BYTES = 2_000 * MEGABYTE
LEAST_BYTES = MEGABYTE  # that a workspace counts for, which bounds their number


def new_key() -> str:
    return secrets.token_urlsafe(32)


class WorkspaceCookie:
    """Middleware that gives a key to a browser without one. The cookie ends with the browser's session."""

    def __init__(self, app: ASGIApp) -> None:
        self.app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        request = HTTPConnection(scope) if scope["type"] == "http" else None
        # Only with the page itself: scripts and fonts load side by side, and a proxy may share them between visitors.
        if request is None or COOKIE in request.cookies or "text/html" not in request.headers.get("accept", ""):
            return await self.app(scope, receive, send)
        # Under SameSite=Strict a link from another site would come without the key, and get a new one in its place.
        cookie = f"{COOKIE}={new_key()}; Path=/; HttpOnly; SameSite=Lax" + "; Secure" * request.url.is_secure

        async def send_with_cookie(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                headers.append("set-cookie", cookie)
                headers["cache-control"] = "private, no-cache"
            await send(message)

        return await self.app(scope, receive, send_with_cookie)


@dataclass(eq=False)
class Visitor:
    """All the tabs of a browser share one, and take turns to change it."""

    key: str
    state: State = field(default_factory=State)
    size: int = 0
    turn: threading.Lock = field(default_factory=threading.Lock)


def _size(state: State) -> int:
    has_work = any(workspace != Workspace() for workspace in state.workspaces)
    return max(LEAST_BYTES, history.size(state)) if has_work else 0


class Visitors:
    """A visitor lasts while a page of theirs is open and, if they have work, for HOURS_KEPT after they last acted."""

    def __init__(self, clock: Callable[[], float] = time.monotonic) -> None:
        self._known: WeakValueDictionary[str, Visitor] = WeakValueDictionary()
        self._kept: TTLCache[str, Visitor] = TTLCache(inf, HOURS_KEPT * 3600, clock)
        self._memories: WeakValueDictionary[str, Memory] = WeakValueDictionary()
        self._lock = threading.Lock()

    def find(self, key: str) -> tuple[Visitor, Memory]:
        """What is derived from a workspace lasts only while a page holds on to it."""
        with self._lock:
            return self._known.setdefault(key, Visitor(key)), self._memories.setdefault(key, private())

    def keep(self, visitor: Visitor, state: State) -> None:
        """When the server is full, new work is refused. Nobody's is dropped to make room."""
        before = visitor.state
        is_same = (state.workspace, len(state.past)) == (before.workspace, len(before.past))
        size = visitor.size if is_same else _size(state)
        with self._lock:
            growth = size - visitor.size
            if growth > 0 and growth + sum(each.size for each in self._known.values()) > SERVER_BYTES:
                raise TreevizError(
                    msg("The server has no room for more work. Clear your workspace, or try again later.")
                )
            visitor.state, visitor.size = state, size
            if size:
                self._kept[visitor.key] = visitor
            else:
                self._kept.pop(visitor.key, None)

    def expire(self) -> None:
        with self._lock:
            self._kept.expire()


VISITORS = Visitors()
