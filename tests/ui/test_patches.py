"""What each workaround assumes of Streamlit. When one of these fails, mend that workaround or delete it.

What they do for a visitor is tried in tests/browser.
"""

import asyncio
import gzip
import json
import re
import tomllib
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import fields
from pathlib import Path
from types import SimpleNamespace
from unittest.mock import AsyncMock

import pytest
import streamlit as st
from helpers import ROOT
from starlette.datastructures import Headers
from starlette.formparsers import MultiPartParser
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from streamlit.runtime.forward_msg_cache import create_reference_msg
from streamlit.runtime.memory_uploaded_file_manager import MemoryUploadedFileManager
from streamlit.runtime.scriptrunner import ScriptRunContext, StopException
from streamlit.runtime.scriptrunner_utils.script_requests import RerunData, ScriptRequests, ScriptRequestType
from streamlit.runtime.uploaded_file_manager import UploadedFileRec
from streamlit.testing.v1 import AppTest

from treeviz.ui.server.patches import ordering, runtime
from treeviz.ui.server.patches.bundles import Bundles
from treeviz.ui.server.patches.own_words import WORDS

HERE = ROOT / "treeviz" / "ui" / "workarounds"


def run_apart(coroutine):
    with ThreadPoolExecutor() as thread:  # after a browser test, Playwright's event loop runs in this one
        return thread.submit(asyncio.run, coroutine).result()


def test_nothing_else_leans_on_streamlits_internals():
    internals = re.compile(r"streamlit\.(runtime|proto|elements|config)|data-test|\.st[A-Z-]|starlette\.formparsers")
    paths = [path for folder in ("treeviz", "pages") for path in (ROOT / folder).rglob("*")] + [ROOT / "app.py"]
    sources = [path for path in paths if path.suffix in (".py", ".js", ".css", ".html")]
    assert {path.parent for path in sources if internals.search(path.read_text("utf-8"))} == {HERE}


def test_streamlits_page_has_every_element_that_we_name():
    ours = "".join(path.read_text("utf-8") for path in HERE.iterdir() if path.suffix in (".css", ".js"))
    names = {*re.findall(r"\bst[A-Z]\w+|data-test-[\w-]+|CONNECTED|pushState|st-key-", ours)}
    bundle = b"".join(path.read_bytes() for path in (Path(st.__file__).parent / "static").rglob("*.js"))
    assert len(names) > 15 and [name for name in names if name.encode() not in bundle] == []


def test_every_option_that_we_set_exists():
    config = tomllib.loads((ROOT / ".streamlit" / "config.toml").read_text("utf-8"))
    for section in ("server", "global", "client", "runner"):
        for name, value in config[section].items():
            assert type(st.get_option(f"{section}.{name}")) in (type(value), type(None))


def test_a_second_message_still_cuts_a_run_short():
    requests = ScriptRequests()
    assert requests.on_scriptrunner_yield() is None
    requests.request_rerun(RerunData())
    assert requests.on_scriptrunner_yield().type == ScriptRequestType.RERUN


@pytest.mark.parametrize(
    ("message", "is_held"),
    [
        (BackMsg(rerun_script={}), True),
        (BackMsg(rerun_script={"fragment_id": "clock"}), False),
        (BackMsg(stop_script=True), False),
    ],
)
def test_the_gate_knows_which_messages_start_a_run(message, is_held):
    assert ordering._starts_a_run({"bytes": message.SerializeToString()}) == is_held


def test_a_run_knows_that_it_came_by_back_or_forward():
    assert "is_history_navigation" in {field.name for field in fields(ScriptRunContext)}
    assert BackMsg(rerun_script={"is_history_navigation": True}).rerun_script.is_history_navigation


def test_an_upload_is_kept_until_we_forget_it(monkeypatch):
    assert {"uploaded_file_mgr", "session_id"} <= {field.name for field in fields(ScriptRunContext)}
    files = MemoryUploadedFileManager("/upload")
    files.add_file("page", UploadedFileRec("file", "table.csv", "text/csv", b"a,b"))
    monkeypatch.setattr(
        runtime, "get_script_run_ctx", lambda: SimpleNamespace(uploaded_file_mgr=files, session_id="page")
    )
    assert files.get_files("page", ["file"])
    runtime.forget_upload("file")
    assert not files.get_files("page", ["file"])


def test_an_upload_goes_to_disk_unless_we_keep_it_in_memory(monkeypatch):
    async def body():
        yield b'--x\r\nContent-Disposition: form-data; name="f"; filename="f"\r\n\r\n' + bytes(2**21) + b"\r\n--x--\r\n"

    def is_on_disk():
        parser = MultiPartParser(Headers({"content-type": "multipart/form-data; boundary=x"}), body())
        form = run_apart(parser.parse())
        with form["f"].file as file:
            return file._rolled

    monkeypatch.setattr(MultiPartParser, "spool_max_size", MultiPartParser.spool_max_size)
    assert is_on_disk()
    runtime.keep_uploads_in_memory(2**22)
    assert not is_on_disk()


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


def test_streamlit_still_has_the_words_that_are_translated():
    scripts = "".join(path.read_text("utf-8") for path in (Path(st.__file__).parent / "static").rglob("*.js"))
    # It puts these together from parts.
    composed = {"Press Enter to apply", "Press Enter to submit form", "+Enter to apply", "results"}
    pieces = {piece.strip() for words in WORDS.values() for word in words for piece in re.split("{.}", word.english)}
    assert [piece for piece in pieces - composed if piece not in scripts] == []


def fetch(path, encodings="gzip"):
    """None if it was passed on."""
    sent, scope = (
        [],
        {"type": "http", "method": "GET", "path": path, "headers": [(b"accept-encoding", encodings.encode())]},
    )
    run_apart(Bundles(AsyncMock())(scope, AsyncMock(), AsyncMock(side_effect=sent.append)))
    return sent[1]["body"] if sent else None


def test_streamlits_script_is_served_as_it_is_on_disk():
    static = Path(st.__file__).parent / "static"
    (name,) = re.findall(r'src="\./(static/js/index[^"]+)"', (static / "index.html").read_text("utf-8"))
    assert gzip.decompress(fetch(f"/base/{name}")) == fetch(f"/{name}", "") == (static / name).read_bytes()


@pytest.mark.parametrize("path", ["/", "/static/js/none.js", "/static/treeviz/bundles.py", "/static/treeviz/../cli.py"])
def test_nothing_else_is_served_from_memory(path):
    assert fetch(path) is None


def test_the_browser_knows_the_messages_that_ask_for_a_run_and_end_it():
    asks, over = BackMsg(rerun_script={}), ForwardMsg(session_status_changed={"script_is_running": False})
    goes_on = ForwardMsg(script_finished="FINISHED_EARLY_FOR_RERUN", hash="x", metadata={"cacheable": True})
    ends = (",".join(map(str, each.SerializeToString()[-2:])) for each in (over, goes_on))
    as_bytes = json.dumps([asks.SerializeToString()[0], *ends])
    assert as_bytes in (HERE / "batching.js").read_text("utf-8")


@pytest.mark.parametrize(("ending", "drawn"), [(None, 2), (ValueError(), 2), (StopException(), 0)])
def test_a_quick_run_sends_its_elements_last_unless_it_is_given_up(ending, drawn, monkeypatch):
    assert "_enqueue" in {field.name for field in fields(ScriptRunContext)}
    sent, address = [], ForwardMsg(page_info_changed={})
    block, known = ForwardMsg(delta={}, metadata={"delta_path": [0, 0]}), ForwardMsg(hash="x")
    known.metadata.delta_path[:] = [0, 0, 0]
    elements = [block, create_reference_msg(known)]
    run = SimpleNamespace(_enqueue=sent.append)
    monkeypatch.setattr(runtime, "get_script_run_ctx", lambda: run)
    monkeypatch.setattr(runtime, "MAX_SECONDS_HELD", 1_000)
    with suppress(ValueError, StopException), runtime.sending_together():
        for message in (*elements, address):
            run._enqueue(message)
        if ending:
            raise ending
    assert sent == [address, *elements[:drawn]]


def test_a_slow_run_sends_what_it_has(monkeypatch):
    sent = []
    run = SimpleNamespace(_enqueue=sent.append)
    monkeypatch.setattr(runtime, "get_script_run_ctx", lambda: run)
    monkeypatch.setattr(runtime, "MAX_SECONDS_HELD", -1)
    with runtime.sending_together():
        run._enqueue(ForwardMsg(delta={}, metadata={"delta_path": [0, 0]}))
        assert len(sent) == 1
