from http.client import HTTPConnection
from urllib.parse import urlsplit

import pytest
from server import serving

from treeviz.ui.server.hosts import is_allowed


@pytest.mark.parametrize(
    ("host", "address", "listed", "expected"),
    [
        ("localhost", "127.0.0.1", [], True),
        ("::1", "localhost", [], True),
        ("other.example", "127.0.0.1", [], False),
        ("127.0.0.1.example", "::1", [], False),
        ("trees.example", "127.0.0.1", ["*.example"], True),
        ("room.example", "0.0.0.0", [], True),
        ("room.example", "0.0.0.0", ["trees.example"], False),
    ],
)
def test_the_hosts_that_are_allowed(host, address, listed, expected):
    assert is_allowed(host, address, listed) == expected


def test_a_server_on_loopback_answers_only_to_its_own_name(tmp_path):
    socket = {"Connection": "Upgrade", "Upgrade": "websocket", "Sec-WebSocket-Version": "13"}
    socket["Sec-WebSocket-Key"] = "AAAAAAAAAAAAAAAAAAAAAA=="
    with serving(tmp_path) as (base, _):
        port = urlsplit(base).port

        def status(host, path, **headers):
            connection = HTTPConnection("127.0.0.1", port)
            connection.request("GET", path, headers={"Host": f"{host}:{port}", **headers})
            found = connection.getresponse().status
            connection.close()
            return found

        for host, page, stream in (("localhost", 200, 101), ("[::1]", 200, 101), ("other.example", 403, 403)):
            assert (status(host, "/"), status(host, "/_stcore/stream", **socket)) == (page, stream)
