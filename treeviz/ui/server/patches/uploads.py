"""Streamlit takes a whole upload into memory before a page hears of it, so the budget must stand at the door."""

from contextlib import ExitStack
from http import HTTPStatus

from starlette.datastructures import Headers
from starlette.responses import Response
from starlette.types import ASGIApp, Receive, Scope, Send

from treeviz.errors import TreevizError
from treeviz.files.limits import FILE_BYTES
from treeviz.workspace.derived.budget import BUDGET

UPLOADS = "/_stcore/upload_file/"
REFUSED = HTTPStatus.INSUFFICIENT_STORAGE  # which own_words.py turns into a sentence


class WithinBudget:
    """Middleware that refuses an upload for which there is no room, without keeping any of it."""

    def __init__(self, app: ASGIApp) -> None:
        self.app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope.get("method") != "PUT" or UPLOADS not in scope["path"]:
            return await self.app(scope, receive, send)
        with ExitStack() as stack:
            try:
                stack.enter_context(BUDGET.arriving(int(Headers(scope=scope).get("content-length", FILE_BYTES))))
            except TreevizError:
                while (await receive()).get("more_body"):  # a browser reads no answer until it has sent all
                    pass
                return await Response(status_code=REFUSED)(scope, receive, send)
            return await self.app(scope, receive, send)
