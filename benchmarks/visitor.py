"""A visitor without a browser, who speaks Streamlit's own protocol. Hundreds of them fit on one core."""

import asyncio
import time
from urllib.parse import urlencode, urljoin

import requests
import websockets
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg

MOST_SECONDS = 120
RUNS_CACHED = 3  # for which a browser keeps a large element, and says so with each request


class Visitor:
    def __init__(self, address):
        self.address, self.http = address, requests.Session()
        self.http.trust_env = False
        self.uploader = self.session = None
        self.cached, self.errors, self.refusals = [], 0, 0

    def fetch(self, files):
        """As they come, without unpacking them."""
        for path in ("/", "/_stcore/health", *files):
            with self.http.get(self.address + path, headers={"accept": "text/html"}, stream=True) as response:
                self.errors += not response.ok
                response.raw.read()

    async def arrive(self, files=()):
        await asyncio.to_thread(self.fetch, files)
        cookies = {"cookie": "; ".join(f"{name}={value}" for name, value in self.http.cookies.items())}
        stream = self.address.replace("http", "ws") + "/_stcore/stream"
        self.socket = await websockets.connect(
            stream, additional_headers=cookies, max_size=None, proxy=None, open_timeout=MOST_SECONDS, ping_interval=None
        )

    async def leave(self):
        await self.socket.close()
        self.http.close()

    async def _answers(self, request):
        await self.socket.send(request.SerializeToString())
        async with asyncio.timeout(MOST_SECONDS):
            async for frame in self.socket:
                yield ForwardMsg.FromString(frame)
        raise ConnectionError("The server has closed the connection.")

    async def _run(self, **request):
        """Seconds until the page is complete."""
        start, cached = time.perf_counter(), []
        hashes = {each for run in self.cached for each in run}
        async for answer in self._answers(BackMsg(rerun_script={**request, "cached_message_hashes": hashes})):
            kind, element = answer.WhichOneof("type"), answer.delta.new_element
            if answer.metadata.cacheable or kind == "ref_hash":
                cached.append(answer.ref_hash or answer.hash)
            self.errors += kind == "page_not_found" or element.HasField("exception")
            self.refusals += element.HasField("alert")
            self.session = self.session or answer.new_session.initialize.session_id
            self.uploader = self.uploader or element.file_uploader.id
            if kind == "script_finished" and answer.script_finished == ForwardMsg.FINISHED_SUCCESSFULLY:
                break
        self.cached = [*self.cached, cached][-RUNS_CACHED:]
        return time.perf_counter() - start

    async def show(self, page, view):
        """By its address, as after Back. The server then does all that the gesture would make it do."""
        return await self._run(page_name=page, query_string=urlencode(view), is_history_navigation=True)

    async def upload(self, content):
        """Into the sidebar. Seconds until the page shows the table's tree, or a refusal."""
        start, name = time.perf_counter(), "table.csv"
        async for answer in self._answers(
            BackMsg(file_urls_request={"file_names": [name], "session_id": self.session})
        ):
            if answer.HasField("file_urls_response"):
                (urls,) = answer.file_urls_response.file_urls
                break
        token = {"X-Xsrftoken": self.http.cookies["_streamlit_xsrf"]}
        place = urljoin(self.address, urls.upload_url)
        sent = await asyncio.to_thread(self.http.put, place, files={"file": (name, content)}, headers=token)
        if sent.ok:
            file = {"name": name, "size": len(content), "file_id": urls.file_id, "file_urls": urls}
            widget = {"id": self.uploader, "file_uploader_state_value": {"uploaded_file_info": [file]}}
            self.uploader = None
            await self._run(widget_states={"widgets": [widget]})
        self.refusals += not sent.ok
        return time.perf_counter() - start
