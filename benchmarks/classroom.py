"""This benchmark times how long one server takes to finish the pages of a lecture hall, over loopback.

Usage: python -m benchmarks.classroom [SCENE ...] [--visitors N] [--seconds N] [--code FOLDER ...] [--at URL]
"""

import argparse
import asyncio
import random
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import asynccontextmanager
from itertools import count
from urllib.parse import parse_qsl, urlsplit

import numpy as np
import psutil
from playwright.async_api import async_playwright

from benchmarks import quiz
from benchmarks.growing import table
from benchmarks.visitor import Visitor, summary
from tests.server import CHROMIUM, QUIET, serving_checkout

SECONDS_BETWEEN_ACTS = 5
SAMPLES = ["loan", "tennis", "watermelon3", "iris", "penguins", "wine", "moons", "sine"]
PAGES = [""] * 8 + ["data", "criteria", "compare", "build", "predict", "prune", "practice", "forest"]
CHOICES = {"node": range(5), "depth": range(1, 7), "algorithm": ["id3", "c45", "cart"], "data": SAMPLES}
LINK = {"data": "iris", "algorithm": "cart", "depth": 3}
ROWS_PER_MEGABYTE = 6_200


@asynccontextmanager
async def visiting(url, crowd, files=()):
    crowd.append(visitor := Visitor(url))
    await visitor.arrive(files)
    yield visitor
    await visitor.leave()


async def wander(url, number, until, crowd):
    chance, page, view, waits = random.Random(number), "", {"data": "loan"}, []
    await asyncio.sleep(chance.uniform(0, SECONDS_BETWEEN_ACTS))
    async with visiting(url, crowd) as visitor:
        while time.monotonic() < until:
            waits.append(await visitor.show(page, view))
            pause = asyncio.sleep(max(0, SECONDS_BETWEEN_ACTS * chance.uniform(0.75, 1.25) - waits[-1]))
            await asyncio.gather(pause, visitor.look_ahead())
            key = chance.choice(["node", "node", "node", "depth", "algorithm", "data", "page"])
            page, view = (
                (chance.choice(PAGES), view) if key == "page" else (page, view | {key: chance.choice(CHOICES[key])})
            )
    return waits


async def wandering(url, options, crowd):
    """Have each visitor change the page, the sample or a setting about every 5 s."""
    until = time.monotonic() + options.seconds
    return np.concatenate(await asyncio.gather(*(wander(url, k, until, crowd) for k in range(options.visitors))))


async def hogged(url, options, crowd):
    """Have the visitors wander while one more grows new forests without pause."""
    others = asyncio.create_task(wandering(url, options, crowd))
    async with visiting(url, crowd) as hog:
        seeds = count()
        while not others.done():
            await hog.show("forest", {"data": "diabetes", "seed": next(seeds)})
    return others.result()


async def files_of_page(url):
    """Return the paths that a browser with an empty cache fetches for the first page, its chart included."""
    async with async_playwright() as playwright:
        page = await (await playwright.chromium.launch(executable_path=CHROMIUM, args=QUIET)).new_page()
        files = []
        page.on("request", lambda request: files.append(urlsplit(request.url).path))
        await page.goto(url)
        await page.locator(".js-plotly-plot").first.wait_for(state="attached")
        return [path for path in files if path.startswith(("/static/", "/treeviz-")) and "." in path]


async def arriving(url, options, crowd):
    """Have all the visitors open one link within ten seconds, and fetch all its files as with an empty cache."""
    files = await files_of_page(url)

    async def arrive(delay):
        await asyncio.sleep(delay)
        start = time.perf_counter()
        async with visiting(url, crowd, files) as visitor:
            await visitor.show("", LINK)
            return time.perf_counter() - start

    return await asyncio.gather(*map(arrive, np.random.default_rng(0).uniform(0, 10, options.visitors)))


def csv(megabytes, seed):
    return table(megabytes * ROWS_PER_MEGABYTE, seed=seed)[0].round(5).to_csv(index=False).encode()


async def uploading(url, options, crowd):
    """Have 30 visitors upload different files of 1 MB at once."""

    async def upload(content):
        async with visiting(url, crowd) as visitor:
            await visitor.show("", {})
            return await visitor.upload(content)

    return await asyncio.gather(*map(upload, [csv(1, seed) for seed in range(30)]))


async def filling(url, options, crowd):
    """Have ten visitors upload a file of 21 MB one after another, and keep their pages open."""
    waits = []
    for seed in range(10):
        crowd.append(visitor := Visitor(url))
        await visitor.arrive()
        await visitor.show("", {})
        waits.append(await visitor.upload(csv(21, seed)))
    return waits


async def forests(url, options, crowd):
    """Have five visitors open a forest at once, each on their own 10,000 rows with half the cells missing."""
    for seed in range(5):
        frame, x, _ = table(10_000, seed=seed)
        frame.iloc[:, :-1] = np.where(np.random.default_rng(seed).random(x.shape) < 0.5, np.nan, x.round(5))
        crowd.append(visitor := Visitor(url))
        await visitor.arrive()
        await visitor.show("", {})
        await visitor.upload(frame.to_csv(index=False).encode())
    return await asyncio.gather(*(each.show("forest", parse_qsl(each.place["query_string"])) for each in crowd[-5:]))


SCENES = {scene.__name__: scene for scene in (wandering, hogged, arriving, uploading, filling, forests)}
# These start their own servers, and say whether each student has a sheet of their own.
QUIZ_SCENES = {"answering": False, "own_sheets": True}


async def play(scene, url, options, server=None):
    asyncio.get_running_loop().set_default_executor(ThreadPoolExecutor(options.visitors))
    async with visiting(url, crowd := []) as teacher:  # a teacher opens the app before the class
        await teacher.show("", LINK)
        await asyncio.sleep(5)
    playing, megabytes = asyncio.create_task(SCENES[scene](url, options, crowd)), []
    while server and not playing.done():
        megabytes.append(psutil.Process(server.pid).memory_info().rss / 2**20)
        await asyncio.wait([playing], timeout=0.1)
    waits = await playing
    memory = f"; memory from {megabytes[0]:,.0f} MB to at most {max(megabytes):,.0f} MB" if server else ""
    print(
        f"  {scene}: {summary(waits)};",
        f"{sum(each.errors for each in crowd)} errors, {sum(each.refusals for each in crowd)} refusals{memory}",
    )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("scenes", nargs="*", default=[*SCENES, *QUIZ_SCENES], help=", ".join([*SCENES, *QUIZ_SCENES]))
    parser.add_argument("--visitors", type=int, default=200)
    parser.add_argument("--seconds", type=int, default=60)
    parser.add_argument("--code", nargs="+", default=["."], help="checkouts to compare, each on a new server")
    parser.add_argument("--at", help="a server of your own that is running, such as a proxy before several copies")
    options = parser.parse_args()
    for code in [options.at] if options.at else options.code:
        print(code)
        for scene in options.scenes:
            if scene in QUIZ_SCENES:
                print(f"  {scene}" + (" needs a server that it can restart" if options.at else ""))
                if not options.at:
                    quiz.play(code, options.visitors, QUIZ_SCENES[scene])
            elif options.at:
                asyncio.run(play(scene, options.at, options))
            else:
                with serving_checkout(code) as (url, server):
                    asyncio.run(play(scene, url, options, server))
