"""Each test here fails if its patch is taken out. The patches that need a browser are tested in tests/browser."""

import asyncio
import gc
import re
import tomllib
from concurrent.futures import ThreadPoolExecutor

import pytest
import streamlit as st
from helpers import ROOT
from starlette.datastructures import Headers
from starlette.formparsers import MultiPartParser
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.testing.v1 import AppTest

from treeviz.ui.server import housekeeping
from treeviz.ui.server.patches.ordering import OneAtATime

PATCHES = ROOT / "treeviz" / "ui" / "server" / "patches"
RUN = BackMsg(rerun_script={})


def run_in_a_thread(coroutine):
    with ThreadPoolExecutor() as thread:  # after a browser test, Playwright's event loop runs in the main thread
        return thread.submit(asyncio.run, coroutine).result()


def files_outside_the_patches_with(pattern):
    paths = [ROOT / "app.py", *(ROOT / "treeviz").rglob("*"), *(ROOT / "pages").rglob("*")]
    sources = [path for path in paths if path.suffix in (".py", ".js", ".css", ".html") and path.parent != PATCHES]
    return {path.name for path in sources if re.search(pattern, path.read_text("utf-8"))}


def test_only_the_patches_import_streamlits_internals():
    assert not files_outside_the_patches_with(r"streamlit\.(runtime|proto|elements|config|file_util)|formparsers")


def test_few_other_files_name_the_elements_of_streamlits_page():
    styles = {"opening.css", "restyling.css", "presenting.css", "joining.css"}
    scripts = {"frame.js", "deck.js", "settling.js"}
    assert files_outside_the_patches_with(r"data-test|\.st[A-Z]") <= styles | scripts


def test_every_option_that_we_set_exists():
    config = tomllib.loads((ROOT / ".streamlit" / "config.toml").read_text("utf-8"))
    for section in ("server", "global", "client", "runner"):
        for name, value in config[section].items():
            assert type(st.get_option(f"{section}.{name}")) in (type(value), type(None))


@pytest.mark.parametrize(
    ("second", "is_held"),
    [(RUN, True), (BackMsg(rerun_script={"fragment_id": "clock"}), False), (BackMsg(stop_script=True), False)],
    ids=["run", "fragment", "stop"],
)
def test_only_a_request_for_a_run_waits_for_the_run_before_it(second, is_held):
    sent, received = [RUN, second], []

    async def browser():
        return {"type": "websocket.receive", "bytes": sent.pop(0).SerializeToString()}

    async def server(_scope, receive, _send):
        await receive()
        waiting = asyncio.ensure_future(receive())
        done, _ = await asyncio.wait([waiting], timeout=0.05)
        received.extend(done)

    run_in_a_thread(OneAtATime(server)({"type": "websocket", "headers": [(b"sec-websocket-key", b"k")]}, browser, None))
    assert bool(received) != is_held


def test_a_running_server_keeps_an_upload_off_the_disk(monkeypatch):
    async def body():
        yield b'--x\r\nContent-Disposition: form-data; name="f"; filename="f"\r\n\r\n' + bytes(2**21) + b"\r\n--x--\r\n"

    async def goes_to_disk():
        form = await MultiPartParser(Headers({"content-type": "multipart/form-data; boundary=x"}), body()).parse()
        with form["f"].file as file:
            return file.name is not None

    async def goes_to_disk_while_serving():
        async with housekeeping.lifespan(lambda: None, None):
            return await goes_to_disk()

    monkeypatch.setattr(MultiPartParser, "spool_max_size", MultiPartParser.spool_max_size)
    monkeypatch.setattr(gc, "set_threshold", lambda *_: None)
    assert run_in_a_thread(goes_to_disk())
    assert not run_in_a_thread(goes_to_disk_while_serving())


def test_a_widget_takes_a_new_value_only_if_it_is_replaced():
    def page():
        import streamlit as st

        from treeviz.ui.server.patches import remounting

        value = st.session_state.get("value", 1)
        st.number_input("Kept", value=value, key="kept")
        st.number_input("Replaced", value=value, key=f"replaced.{remounting.mounted('replaced', value).number}")

    app = AppTest.from_function(page, default_timeout=60).run()
    app.session_state["value"] = 2
    assert [each.value for each in app.run().number_input] == [1, 2]


def test_an_uploader_is_empty_after_a_reset():
    def page():
        import streamlit as st

        from treeviz.ui.server.patches import remounting

        st.text(bool(st.file_uploader("Table", key=remounting.key_of("table"))))
        st.button("Reset", on_click=remounting.reset, args=("table",))

    app = AppTest.from_function(page, default_timeout=60).run()
    assert app.file_uploader[0].set_value(("table.csv", b"a,b", "text/csv")).run().text[0].value == "True"
    assert app.button[0].click().run().text[0].value == "False"
