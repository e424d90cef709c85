import asyncio

import pytest
from starlette.middleware.gzip import GZipMiddleware
from starlette.responses import Response

from treeviz.ui.server.kept_files import KeptFiles

SCRIPT = b"export default 1;\n" * 100
IMMUTABLE = {"cache-control": "public, immutable"}


def served(requests, status=200, headers=IMMUTABLE):
    """Send the requests all at once. Return their bodies, and how many of them reached the app."""
    reached = []

    async def app(scope, receive, send):
        reached.append(scope["path"])
        await asyncio.sleep(0)
        await Response(SCRIPT, status, headers)(scope, receive, send)

    async def get(server, path, encoding):
        sent = asyncio.Queue()
        scope = {"type": "http", "method": "GET", "path": path, "headers": [(b"accept-encoding", encoding)]}
        await server(scope, None, sent.put)
        start, body = sent.get_nowait(), sent.get_nowait()
        assert (b"added", b"outside") not in start["headers"]
        start["headers"].append((b"added", b"outside"))
        return body["body"]

    async def all_at_once():
        server = KeptFiles(GZipMiddleware(app))
        return await asyncio.gather(*(get(server, *request) for request in requests))

    return asyncio.run(all_at_once()), len(reached)


def test_a_file_is_compressed_once_and_only_for_browsers_that_ask():
    bodies, reached = served([("/a.js", b"gzip")] * 5 + [("/a.js", b"")] * 5)
    assert reached == 2 and bodies[5:] == [SCRIPT] * 5
    assert len(set(bodies[:5])) == 1 and len(bodies[0]) < len(SCRIPT) / 10


@pytest.mark.parametrize(
    ("path", "status", "headers"),
    [
        ("/media/table.csv", 200, IMMUTABLE),
        ("/a.js", 200, {"cache-control": "no-cache"}),
        ("/a.js", 206, IMMUTABLE),
        ("/a.js", 200, IMMUTABLE | {"set-cookie": "key=secret"}),
    ],
)
def test_nothing_else_is_given_to_a_second_visitor(path, status, headers):
    assert served([(path, b"")] * 2, status, headers)[1] == 2
