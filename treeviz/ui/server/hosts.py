"""This module decides under which host names the server answers."""

import ipaddress

import streamlit as st
from starlette.datastructures import Headers
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Receive, Scope, Send

from treeviz.messages import LANGUAGES, in_language, msg

_REFUSAL = msg("This server answers only as localhost. To serve it as {host}, start it with {option}.")


def _is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost" or host.endswith(".localhost")


def _without_port(header: str) -> str:
    name = header[1:].partition("]")[0] if header.startswith("[") else header.partition(":")[0]
    return name.lower().removesuffix(".")


def is_allowed(host: str, address: str | None, allowed: list[str]) -> bool:
    """Return whether a server that listens on `address` answers to the name `host`.

    Loopback names and the `allowed` ones always pass. If none are listed, a server on a network answers to any name.
    """
    patterns = [pattern.lower() for pattern in allowed]
    is_listed = any(host.endswith(each[1:]) if each.startswith("*") else host == each for each in patterns)
    return is_listed or _is_loopback(host) or not (allowed or _is_loopback(address or ""))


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
