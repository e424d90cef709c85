"""This middleware holds uploads to the memory budget.

A page cannot do that, because Streamlit reads a whole upload into memory before any page hears of it.
"""

from contextlib import ExitStack
from http import HTTPStatus

from starlette.requests import HTTPConnection
from starlette.responses import Response
from starlette.types import ASGIApp, Receive, Scope, Send

from treeviz.errors import TreevizError
from treeviz.files.limits import FILE_BYTES
from treeviz.ui.server.hosts import network_of
from treeviz.workspace.derived.budget import BUDGET

REFUSED = HTTPStatus.INSUFFICIENT_STORAGE  # patches/own_words.py turns this status into a sentence


class WithinBudget:
    """This middleware refuses an upload that does not fit the budget, and keeps none of it."""

    def __init__(self, app: ASGIApp) -> None:
        self.app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope.get("method") != "PUT":  # only uploads use this method
            return await self.app(scope, receive, send)
        request = HTTPConnection(scope)
        size = int(request.headers.get("content-length", FILE_BYTES))
        with ExitStack() as stack:
            try:
                stack.enter_context(BUDGET.arriving(size, network_of(request.client and request.client.host)))
            except TreevizError:
                while (await receive()).get("more_body"):  # a browser reads no answer until it has sent everything
                    pass
                return await Response(status_code=REFUSED)(scope, receive, send)
            return await self.app(scope, receive, send)
