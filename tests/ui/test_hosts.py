from contextlib import closing
from http.client import HTTPConnection
from urllib.parse import urlsplit

import pytest
from server import serving
from starlette.datastructures import Headers

from treeviz.ui.server.hosts import is_allowed, is_from_another_site, network_of


@pytest.mark.parametrize(
    ("host", "address", "listed", "expected"),
    [
        ("localhost", "127.0.0.1", [], True),
        ("::1", "localhost", [], True),
        ("other.example", "127.0.0.1", [], False),
        ("127.0.0.1.example", "::1", [], False),
        ("trees.example", "127.0.0.1", ["*.example"], True),
        ("trees.streamlit.app", "127.0.0.1", [], True),
        ("trees.streamlit.app", "127.0.0.1", ["trees.example"], False),
        ("room.example", "0.0.0.0", [], True),
        ("room.example", "0.0.0.0", ["trees.example"], False),
    ],
)
def test_the_hosts_that_are_allowed(host, address, listed, expected):
    assert is_allowed(host, address, listed) == expected


@pytest.mark.parametrize(
    ("headers", "expected"),
    [
        ({}, False),
        ({"origin": "http://trees.example:8501"}, False),
        ({"origin": "https://public.example", "sec-fetch-site": "same-origin"}, False),  # behind a proxy
        ({"origin": "https://trusted.example", "sec-fetch-site": "cross-site"}, False),
        ({"origin": "http://other.example"}, True),
        ({"origin": "null"}, True),
        ({"origin": "https://trees.example:444", "sec-fetch-site": "same-site"}, True),
    ],
)
def test_which_pages_belong_to_another_site(headers, expected):
    assert (
        is_from_another_site(Headers({"host": "trees.example:8501", **headers}), ["https://trusted.example"])
        == expected
    )


def test_one_computer_is_one_client_whichever_of_its_addresses_it_uses():
    addresses = "2001:db8::1", "2001:db8::2:1", "2001:db8:0:1::1", "192.0.2.1", "::ffff:192.0.2.1", "192.0.2.2", None
    networks = list(map(network_of, addresses))
    assert [networks.index(each) for each in networks] == [0, 0, 2, 3, 3, 5, 6]


def test_a_server_on_loopback_answers_only_to_its_own_name_and_pages_and_renews_its_cookie(tmp_path):
    socket = {"Connection": "Upgrade", "Upgrade": "websocket", "Sec-WebSocket-Version": "13"}
    socket["Sec-WebSocket-Key"] = "AAAAAAAAAAAAAAAAAAAAAA=="
    with serving(tmp_path) as (base, _):
        port = urlsplit(base).port

        def ask(method, path, headers):
            with closing(HTTPConnection("127.0.0.1", port)) as connection:
                connection.request(method, path, headers=headers)
                return connection.getresponse()

        def status(host, path, **headers):
            return ask("GET", path, {"Host": f"{host}:{port}", **headers}).status

        def cookie(method="GET", **headers):
            return ask(method, "/", {"Accept": "text/html", **headers}).getheader("Set-Cookie")

        for host, page, stream in (("localhost", 200, 101), ("[::1]", 200, 101), ("other.example", 403, 403)):
            assert (status(host, "/"), status(host, "/_stcore/stream", **socket)) == (page, stream)
        # 400 is Streamlit's own answer to an upload for a page that it does not know.
        for origin, expected in ((base, 400), ("http://other.example", 403)):
            assert ask("PUT", "/_stcore/upload_file/a/b", {"Origin": origin, "Content-Length": "0"}).status == expected
        first = cookie()
        assert "Max-Age=34560000" in first and "Secure" not in first and first != cookie()
        assert cookie(Cookie=first.partition(";")[0], **{"X-Forwarded-Proto": "https"}) == f"{first}; Secure"
        assert "=guess;" not in cookie(Cookie="treeviz_workspace=guess")
        assert cookie("POST") is None  # Another site's form comes without the key, and must not replace it.
