"""In this scene of `classroom.py`, a lecture hall joins a shared quiz and answers it, before and after a restart.

The teacher is a real browser, which uploads a table, watches the marks arrive, and downloads them at the end.
"""

import asyncio
import io
import random
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from urllib.parse import parse_qsl, urlsplit

import numpy as np
import pandas as pd
from playwright.sync_api import sync_playwright

from benchmarks.visitor import Visitor, summary
from tests import browsing
from tests.server import CHROMIUM, FRUGAL, QUIET, free_port, serving_checkout
from treeviz.data.samples import SAMPLES

SECONDS_TO_JOIN, SECONDS_BETWEEN_ANSWERS = 10, 10
QUESTIONS = (0, 1), (2, 3)  # are answered before the restart, and after it


def answer_of(student, question):
    """Return a wrong answer that nobody else gives, so that the marks show whose it is."""
    return f"{question + 2}.{student:03}1"


async def attend(visitor, number, code, files, questions):
    """Return the seconds that one student waits for the first page with its files, and for each later one."""
    chance, is_new = random.Random(number), not visitor.widgets
    await asyncio.sleep(chance.uniform(0, SECONDS_TO_JOIN))
    start = time.perf_counter()
    await visitor.arrive(files if is_new else ())
    await visitor.show("join", {"code": code, "step": questions[0]})
    waits = [time.perf_counter() - start]
    if is_new:
        waits.append(await visitor.send({"Your name": f"Student {number:03}"}, "Start"))
    for question in questions:
        await asyncio.sleep(SECONDS_BETWEEN_ANSWERS * chance.uniform(0.5, 1.5))
        waits.append(await visitor.send({"Your answer": answer_of(number, question)}, "Check"))
        waits.append(await visitor.send(pressed="Forward"))
    return waits


async def half(crowd, code, files, questions):
    asyncio.get_running_loop().set_default_executor(ThreadPoolExecutor(len(crowd)))
    waits = await asyncio.gather(*(attend(each, number, code, files, questions) for number, each in enumerate(crowd)))
    for visitor in crowd:
        await visitor.socket.close()
    return np.concatenate(waits)


def share(teacher, own_sheets):
    """Share the questions on an uploaded table, open their marks, and return the code."""
    browsing.visit(teacher, "/practice")
    browsing.upload(teacher, SAMPLES["watermelon3"].frame().to_csv(index=False).encode())
    browsing.press(teacher, "Teach")
    browsing.press(teacher, "Share")
    if own_sheets:
        browsing.switch(teacher, "A sheet of their own for each student")
        browsing.fill(teacher, "Students", str(own_sheets))
    browsing.press(teacher, "Make the link")
    browsing.open_tab(teacher, "Marks")
    return dict(parse_qsl(urlsplit(teacher.url).query))["code"]


def files_of_student(browser, url, code):
    """Return the paths that a browser with an empty cache fetches to give its name and see a question."""
    page, files = browsing.window(browser, url), []
    page.on("request", lambda request: files.append(urlsplit(request.url).path))
    browsing.visit(page, f"/join?code={code}")
    browsing.fill(page, "Your name", "Trial")
    page.context.close()
    return [path for path in files if path.startswith(("/static/", "/treeviz-"))]


def count_of_kept(teacher, students):
    marks = pd.read_csv(io.BytesIO(browsing.download(teacher, "Download the marks")), dtype=str, index_col="Student")
    return sum(
        marks.at[f"Student {number:03}", f"Q{question + 1} last answer"] == answer_of(number, question)
        for number in range(students)
        for question in np.ravel(QUESTIONS)
    )


def play(folder, students, has_own_sheets):
    with sync_playwright() as playwright, tempfile.TemporaryDirectory() as data, ThreadPoolExecutor(1) as hall:
        browser = playwright.chromium.launch(executable_path=CHROMIUM, args=[*QUIET, *FRUGAL])
        same = {"port": free_port(), "TREEVIZ_DATA_DIR": data}
        with serving_checkout(folder, **same) as (url, server):
            teacher, crowd = browsing.window(browser, url), [Visitor(url) for _ in range(students)]
            code = share(teacher, students if has_own_sheets else 0)
            files = files_of_student(browser, url, code)
            print("  joining:", summary(hall.submit(asyncio.run, half(crowd, code, files, QUESTIONS[0])).result()))
            server.kill()
        with serving_checkout(folder, **same):
            browsing.visit(teacher)
            print("  after a kill:", summary(hall.submit(asyncio.run, half(crowd, code, files, QUESTIONS[1])).result()))
            kept, errors = count_of_kept(teacher, students), sum(each.errors + each.refusals for each in crowd)
    print(f"  the marks hold {kept} of {students * np.size(QUESTIONS)} answers; {errors} errors or refusals")
