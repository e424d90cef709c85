"""The pages say where work is kept, offer it again, and give a download to its owner alone."""

import asyncio
import time
from concurrent.futures import ThreadPoolExecutor
from unittest.mock import patch

import pytest
from driver import Visit
from starlette.responses import Response
from streamlit.runtime.media_file_storage import MediaFileKind
from streamlit.runtime.memory_media_file_storage import MemoryMediaFileStorage

from treeviz.ui.server import downloads
from treeviz.ui.server.cookie import COOKIE, new_key
from treeviz.workspace.state.workspace import Workspace
from treeviz.workspace.visitors import Visitors

TABLE = b"sky,walk\nsun,go\nrain,stay\n"


@pytest.mark.parametrize(("is_a_room", "sentence"), [(False, "until you delete it"), (True, "and kept until 20")])
def test_the_menu_says_for_how_long_work_is_kept(is_a_room, sentence):
    with patch("treeviz.ui.server.hosts.serves_a_room", lambda: is_a_room):
        assert sentence in Visit().upload(TABLE).opening("menu.0").text


def test_a_server_that_stores_nothing_says_so_as_soon_as_there_is_work(tmp_path, monkeypatch):
    monkeypatch.setattr("treeviz.workspace.session.VISITORS", Visitors(tmp_path, 2**30, days=0))
    visit = Visit("/build")
    assert "stores nothing" not in visit.text and "stores nothing" in visit.click("Make this split").text
    assert "stores nothing" not in visit.click("Dismiss").text


def test_a_fault_of_the_store_stays_on_every_page(tmp_path, monkeypatch):
    (tmp_path / "workspaces.sqlite3").write_bytes(b"something else " * 100)
    monkeypatch.setattr("treeviz.workspace.session.VISITORS", Visitors(tmp_path, 2**30, None))
    (error,) = Visit().upload(TABLE).go("practice").app.error
    assert "is damaged" in error.value and "download it under Workspace" in error.value


def test_the_offer_shows_names_as_text_and_lets_the_work_be_deleted():
    visit = Visit().upload(TABLE, "![a](b).csv").reloaded("/")
    assert visit.widget("button", r"Continue with \!\[a\]\(b\)\.csv")
    text = visit.click("Yes, delete everything").text
    assert "Welcome back" not in text and "has been deleted" in text
    assert visit.reloaded().study.state.workspaces == [Workspace()]


def test_a_connection_with_another_cookie_does_not_get_the_pages_workspace():
    visit = Visit().upload(TABLE)
    visit.key = new_key()
    assert visit.run().study.state.workspace == Workspace()


def test_two_large_downloads_that_differ_in_one_byte_get_different_addresses():
    storage, files = (
        MemoryMediaFileStorage("/media"),
        [bytes(100_000) + each + bytes(2_000_000) for each in (b"a", b"b")],
    )

    def addresses(media_type):
        return {storage.load_and_get_id(file, media_type(), MediaFileKind.DOWNLOADABLE, "rows.csv") for file in files}

    assert len(addresses(lambda: "text/csv")) == 1  # Once this fails, Streamlit hashes the whole file.
    assert len(addresses(lambda: downloads.with_ticket("text/csv", {})[0])) == 2


def fetched(media_type, cookie):
    sent = []

    async def send(message):
        sent.append(message)

    scope = {"type": "http", "path": "/base/media/1", "headers": [(b"cookie", f"{COOKIE}={cookie}".encode())]}
    with ThreadPoolExecutor() as thread:  # This one may have Playwright's event loop.
        thread.submit(
            asyncio.run, downloads.OwnDownloads(Response("rows", media_type=media_type))(scope, None, send)
        ).result()
    return sent[0]["status"], sent[1]["body"], dict(sent[0]["headers"])


def test_a_download_goes_to_its_owner_for_a_minute_and_into_no_cache():
    owner = new_key()
    media_type, validate = downloads.with_ticket("text/csv", {COOKIE: owner})
    validate()
    status, body, headers = fetched(media_type, owner)
    assert (status, body, headers[b"cache-control"]) == (200, b"rows", b"private, no-store")
    assert headers[b"content-type"] == b"text/csv; charset=utf-8"
    assert fetched(media_type, new_key())[:2] == fetched(media_type, "")[:2] == (404, b"")
    downloads._cookies.expire(time.monotonic() + downloads.SECONDS_VALID + 1)
    assert fetched(media_type, owner)[0] == 404
