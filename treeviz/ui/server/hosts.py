"""This module decides under which host names the server answers, and to which pages."""

import ipaddress
from urllib.parse import urlsplit

import streamlit as st
from starlette.datastructures import Headers
from starlette.responses import PlainTextResponse, Response
from starlette.types import ASGIApp, Receive, Scope, Send

from treeviz.messages import LANGUAGES, in_language, msg

COMMUNITY_CLOUD = "*.streamlit.app"  # No other site can point one of these names at a computer of its choice.

_REFUSAL = msg("This server answers only as localhost. To serve it as {host}, start it with {option}.")


def is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost" or host.endswith(".localhost")


def _without_port(header: str) -> str:
    name = header[1:].partition("]")[0] if header.startswith("[") else header.partition(":")[0]
    return name.lower().removesuffix(".")


def _matches(host: str, pattern: str) -> bool:
    return host.endswith(pattern[1:]) if pattern.startswith("*") else host == pattern


def page_url() -> str:
    """Return the URL of the page, which only a browser tells."""
    return st.context.url if isinstance(st.context.url, str) else ""


def is_on_community_cloud(url: str) -> bool:
    return _matches(_without_port(urlsplit(url).netloc), COMMUNITY_CLOUD)


def is_allowed(host: str, address: str | None, allowed: list[str]) -> bool:
    """Return whether a server that listens on `address` answers to the name `host`.

    Loopback names and the `allowed` ones always pass. If none are listed, those of Streamlit Community Cloud do, and a
    server on a network answers to any name.
    """
    is_listed = any(_matches(host, pattern.lower()) for pattern in allowed or [COMMUNITY_CLOUD])
    return is_listed or is_loopback(host) or not (allowed or is_loopback(address or ""))


def serves_a_room() -> bool:
    """Tell whether other computers can reach the server, directly or through a proxy."""
    return bool(st.get_option("server.allowedHosts")) or not is_loopback(st.get_option("server.address") or "")


def network_of(address: object) -> str:
    """Return what identifies a client: its address or, with IPv6, the block that one computer may choose from."""
    try:
        parsed = ipaddress.ip_address(str(address))
    except ValueError:
        return ""
    if isinstance(parsed, ipaddress.IPv4Address):
        return str(parsed)
    return str(parsed.ipv4_mapped or ipaddress.IPv6Network((int(parsed), 64), strict=False))


def is_from_another_site(headers: Headers, trusted: list[str]) -> bool:
    """Tell whether another site's page has sent a request, by the headers that browsers set and no page can."""
    origin = headers.get("origin")
    if origin is None or origin in trusted:
        return False
    if "sec-fetch-site" in headers:  # which browsers send only over HTTPS and to loopback
        return headers["sec-fetch-site"] != "same-origin"
    return _without_port(urlsplit(origin).netloc) != _without_port(headers.get("host", ""))


class OwnPages:
    """This middleware lets only the app's own pages upload a file.

    It stands in for Streamlit's XSRF cookie, which a browser does not keep for a page in another site's frame.
    """

    def __init__(self, app: ASGIApp) -> None:
        self.app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        only_reads = scope.get("method", "GET") in ("GET", "HEAD", "OPTIONS")
        if not only_reads and is_from_another_site(Headers(scope=scope), st.get_option("server.corsAllowedOrigins")):
            return await Response(status_code=403)(scope, receive, send)
        return await self.app(scope, receive, send)


class OwnHost:
    """This middleware turns away a request for another host.

    Any website can point a name of its own at 127.0.0.1, and its scripts could then use a server that is meant for this
    computer alone. Streamlit's `server.allowedHosts` guards only the WebSocket, and nothing until it is set.
    """

    def __init__(self, app: ASGIApp) -> None:
        self.app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan":
            return await self.app(scope, receive, send)
        host = _without_port(Headers(scope=scope).get("host", ""))
        if is_allowed(host, st.get_option("server.address"), st.get_option("server.allowedHosts")):
            return await self.app(scope, receive, send)
        if scope["type"] == "websocket":
            return await send({"type": "websocket.close", "code": 1008})
        lines = []
        for language in LANGUAGES:
            with in_language(language):
                lines.append(str(_REFUSAL.given(host=host, option="--server.allowedHosts")))
        return await PlainTextResponse("\n".join(lines), 403)(scope, receive, send)
