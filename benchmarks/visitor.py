"""This module simulates a visitor without a browser, in Streamlit's own protocol. Hundreds of them fit on one core."""

import asyncio
import json
import re
import time
from urllib.parse import urlencode, urljoin, urlsplit

import numpy as np
import requests
import websockets
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg

MAX_SECONDS = 300
RUNS_CACHED = 3  # a large element is remembered for this many runs, and by a real browser for more


def summary(waits):
    median, p95, slowest = np.quantile(waits, [0.5, 0.95, 1])
    return f"{len(waits)} answers, median {median:.2f} s, 95% within {p95:.2f} s, slowest {slowest:.2f} s"


async def skip_chunks(reader):
    """Read to the end of a body that is sent in chunks, as a large file is when middleware compresses it."""
    while size := int(await reader.readline(), 16):
        await reader.readexactly(size + len(b"\r\n"))
    await reader.readline()


class Visitor:
    def __init__(self, url):
        self.url, self.http = url, requests.Session()
        self.http.trust_env = False
        self.uploader = self.session = None
        self.cached, self.errors, self.refusals = [], 0, 0
        self.elements = {}  # by their hashes, since the server only names one that it has sent before
        self.offer, self.looked_ahead = None, set()  # the page's offer of panels, and those that have been fetched
        self.widgets, self.place = {}, {}  # the id of each label on the page, and the page's name and query

    async def fetch(self, files):
        """Fetch files on one bare connection, since an HTTP client would spend more time on each than the server."""
        place = urlsplit(self.url)
        reader, writer = await asyncio.open_connection(place.hostname, place.port, limit=2**22)
        for path in files:
            writer.write(f"GET {path} HTTP/1.1\r\nHost: {place.netloc}\r\nAccept-Encoding: gzip\r\n\r\n".encode())
            head = await reader.readuntil(b"\r\n\r\n")
            self.errors += not head.startswith(b"HTTP/1.1 200")
            if length := re.search(rb"(?i)content-length: (\d+)", head):
                await reader.readexactly(int(length[1]))
            else:
                await skip_chunks(reader)
        writer.close()

    async def arrive(self, files=()):
        for path in ("/", "/_stcore/health"):  # these two set the cookies
            page = await asyncio.to_thread(self.http.get, self.url + path, headers={"accept": "text/html"})
            self.errors += not page.ok
        await self.fetch(files)
        cookies = {"cookie": "; ".join(f"{name}={value}" for name, value in self.http.cookies.items())}
        stream = self.url.replace("http", "ws") + "/_stcore/stream"
        self.socket = await websockets.connect(
            stream, additional_headers=cookies, max_size=None, proxy=None, open_timeout=MAX_SECONDS, ping_interval=None
        )

    async def leave(self):
        await self.socket.close()
        self.http.close()

    async def _answers(self, request):
        await self.socket.send(request.SerializeToString())
        async with asyncio.timeout(MAX_SECONDS):
            async for frame in self.socket:
                yield ForwardMsg.FromString(frame)
        raise ConnectionError("The server has closed the connection.")

    async def _run(self, **request):
        """Ask for a run, and return the seconds until the page is complete."""
        start, cached, self.offer = time.perf_counter(), [], None
        hashes = {each for run in self.cached for each in run}
        async for answer in self._answers(BackMsg(rerun_script={**request, "cached_message_hashes": hashes})):
            kind, element = answer.WhichOneof("type"), answer.delta.new_element
            if answer.metadata.cacheable or kind == "ref_hash":
                cached.append(answer.ref_hash or answer.hash)
                element = self.elements.setdefault(cached[-1], element)
            if (name := element.WhichOneof("type")) in ("button", "text_input"):
                self.widgets[getattr(element, name).label] = getattr(element, name).id
            if element.bidi_component.component_name == "treeviz_scores":
                self.offer = json.loads(element.bidi_component.bytes)["lookAhead"]
            if kind == "page_info_changed":
                self.place["query_string"] = answer.page_info_changed.query_string
            self.errors += kind == "page_not_found" or element.HasField("exception")
            self.refusals += element.HasField("alert")
            self.session = self.session or answer.new_session.initialize.session_id
            self.uploader = self.uploader or element.file_uploader.id
            if kind == "script_finished" and answer.script_finished == ForwardMsg.FINISHED_SUCCESSFULLY:
                break
        self.cached = [*self.cached, cached][-RUNS_CACHED:]
        return time.perf_counter() - start

    async def show(self, page, view):
        """Open a view by its URL, as Back does. The server then does the same work as for a click that leads there."""
        self.place = {"page_name": page, "query_string": urlencode(view)}
        return await self._run(**self.place, is_history_navigation=True)

    async def look_ahead(self):
        """Fetch the panels of a small tree as a browser does: after a pause, and until the server declines."""
        await asyncio.sleep(0.4)
        for node in range(self.offer["nodes"] if self.offer else 0):
            if (panel := (self.offer["ticket"], node)) not in self.looked_ahead:
                # The server closes an idle connection after 5 s, and only a browser would try again on a new one.
                headers = {"treeviz-ticket": self.offer["ticket"], "connection": "close"}
                url = f"{self.url}/{self.offer['path']}/{node}"
                if (await asyncio.to_thread(self.http.get, url, headers=headers)).status_code != 200:
                    return
                self.looked_ahead.add(panel)

    async def send(self, typed=None, pressed=None):
        """Type texts into the boxes that have these labels, and press the button that has this one."""
        widgets = [{"id": self.widgets[label], "string_value": text} for label, text in (typed or {}).items()]
        widgets += [{"id": self.widgets[pressed], "trigger_value": True}] if pressed else []
        return await self._run(**self.place, widget_states={"widgets": widgets})

    async def upload(self, content):
        """Upload a table in the sidebar, and return the seconds until the page shows its tree or a refusal."""
        start, name = time.perf_counter(), "table.csv"
        async for answer in self._answers(
            BackMsg(file_urls_request={"file_names": [name], "session_id": self.session})
        ):
            if answer.HasField("file_urls_response"):
                (urls,) = answer.file_urls_response.file_urls
                break
        token = {"X-Xsrftoken": self.http.cookies.get("_streamlit_xsrf", "")}  # which an earlier release asks for
        place = urljoin(self.url, urls.upload_url)
        sent = await asyncio.to_thread(self.http.put, place, files={"file": (name, content)}, headers=token)
        if sent.ok:
            file = {"name": name, "size": len(content), "file_id": urls.file_id, "file_urls": urls}
            widget = {"id": self.uploader, "file_uploader_state_value": {"uploaded_file_info": [file]}}
            self.uploader = None
            await self._run(widget_states={"widgets": [widget]})
        self.refusals += not sent.ok
        return time.perf_counter() - start
