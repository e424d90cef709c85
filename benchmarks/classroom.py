"""30 visitors on one server over loopback, each acting about every 2 s. Usage: python -m benchmarks.classroom [SECONDS]

Visitors speak Streamlit's own protocol, and act by changing the address. The time is until the server has finished
the page, so it leaves out the browser's painting. For the second half, one more visitor grows forests without pause.
"""

import asyncio
import random
import sys
import tempfile
import time
from itertools import count
from urllib.parse import urlencode

import numpy as np
import psutil
import websockets
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg

from tests.server import serving

VISITORS = 30
SAMPLES = ["loan", "tennis", "watermelon3", "iris", "penguins", "wine", "moons", "sine"]
PAGES = [""] * 8 + ["data", "criteria", "compare", "build", "predict", "prune", "practice", "forest"]


async def show(socket, page, view):
    """Seconds until the page is complete, and how many exceptions it holds."""
    message, start, exceptions = BackMsg(), time.perf_counter(), 0
    message.rerun_script.query_string, message.rerun_script.page_name = urlencode(view), page
    await socket.send(message.SerializeToString())
    while True:
        answer = ForwardMsg.FromString(await asyncio.wait_for(socket.recv(), 120))
        exceptions += answer.delta.new_element.HasField("exception") or answer.HasField("page_not_found")
        if answer.HasField("script_finished") and answer.script_finished == ForwardMsg.FINISHED_SUCCESSFULLY:
            return time.perf_counter() - start, exceptions


def connect(address):
    return websockets.connect(address.replace("http", "ws") + "/_stcore/stream", max_size=None, proxy=None)


async def visitor(address, number, until, log):
    chance, page, view = random.Random(number), "", {"data": "loan"}
    await asyncio.sleep(chance.uniform(0, 2))
    async with connect(address) as socket:
        while time.monotonic() < until:
            waited, exceptions = await show(socket, page, view)
            log.append((time.monotonic(), waited, exceptions))
            await asyncio.sleep(max(0, chance.uniform(1.5, 2.5) - waited))
            choices = {"node": range(5), "depth": range(1, 7), "algorithm": ["id3", "c45", "cart"], "data": SAMPLES}
            key = chance.choice(["node", "node", "node", "depth", "algorithm", "data", "page"])
            page, view = (
                (chance.choice(PAGES), view) if key == "page" else (page, view | {key: chance.choice(choices[key])})
            )


async def hog(address, since, until):
    await asyncio.sleep(since - time.monotonic())
    async with connect(address) as socket:
        for seed in count():
            if time.monotonic() > until:
                return
            await show(socket, "forest", {"data": "diabetes", "seed": seed})


async def lesson(address, process, seconds):
    async with connect(address) as socket:
        await show(socket, "", {"data": "iris"})  # the teacher opens the app first
    start, log, memory = time.monotonic(), [], []
    half, until = start + seconds / 2, start + seconds

    async def watch():
        for _ in range(8):
            await asyncio.sleep(seconds / 8)
            memory.append(process.memory_info().rss // 2**20)

    await asyncio.gather(
        watch(), hog(address, half, until), *(visitor(address, k, until, log) for k in range(VISITORS))
    )
    moments, waits, exceptions = np.array(log).T
    for name, chosen in (("30 visitors", moments < half), ("With a heavy job beside them", moments >= half)):
        median, most, slowest = np.quantile(waits[chosen], [0.5, 0.95, 1])
        print(
            f"{name}: {chosen.sum()} answers, median {median:.2f} s, 95% within {most:.2f} s, slowest {slowest:.2f} s"
        )
    print(f"Errors: {exceptions.sum():.0f}. Memory in MB: {memory}")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder, serving(folder) as (address, server):
        asyncio.run(lesson(address, psutil.Process(server.pid), int(sys.argv[1]) if sys.argv[1:] else 120))
