"""How long a user waits, measured in Chromium. Usage: python -m benchmarks.clicks"""

import statistics
import tempfile
import time
from pathlib import Path

import numpy as np
from playwright.sync_api import sync_playwright

from benchmarks.growing import table
from tests.server import CHROMIUM, QUIET, serving

# Milliseconds from the next press of a key or the mouse until the page's text has changed and been painted.
WATCH = """selector => {
  const text = () => document.querySelectorAll(selector)[0]?.textContent, before = text();
  window.waited = new Promise(resolve => {
    const begin = () => {
      const start = performance.now();
      const finish = () => resolve(performance.now() - start);
      const poll = () => requestAnimationFrame(text() && text() !== before ? finish : poll);
      poll();
    };
    for (const name of ["keydown", "mouseup"]) addEventListener(name, begin, {once: true, capture: true});
  });
}"""


# Milliseconds from each movement of the pointer until the frame that answers it has been painted.
WATCH_MOVES = """() => {
  window.answers = [];
  window.onpointermove = (event) =>
    requestAnimationFrame(() => setTimeout(() => answers.push(performance.now() - event.timeStamp)));
}"""


def frames(page, points):
    page.evaluate(WATCH_MOVES)
    for point in points:
        page.mouse.move(*point)
        page.wait_for_timeout(60)
    found = page.evaluate("answers")
    return f"median {statistics.median(found):.0f} ms, slowest {max(found):.0f} ms"


def along(target, start, end, count=30):
    """Points on a line through an element, from and to shares of its width and height."""
    box = target.bounding_box()
    shares = np.linspace(start, end, count)
    return (shares * (box["width"], box["height"]) + (box["x"], box["y"])).tolist()


def pointing(page):
    page.wait_for_timeout(2000)
    plot, floor = page.locator(".axes rect"), along(page.locator(".floor"), (0.1, 0.5), (0.9, 0.5))
    print("Pointing at its dots:", frames(page, along(plot, (0.2, 0.5), (0.8, 0.5))))
    print("Pointing at its scores:", frames(page, along(page.locator(".bars"), (0.5, 0.1), (0.5, 0.8), 4) * 5))
    page.mouse.move(*floor[0])
    page.mouse.down()
    print("Dragging its cut:", frames(page, floor))
    print("From the release to the new tree:", waits(page, ".tv-lead", [page.mouse.up]))


def waits(page, selector, actions):
    found = []
    for action in actions:
        page.wait_for_timeout(1200)
        page.evaluate(WATCH, selector)
        action()
        found.append(page.evaluate("window.waited") / 1000)
    return f"median {statistics.median(found):.2f} s, slowest {max(found):.2f} s"


def node_clicks(page):
    selector = '[data-testid="stTabs"] .tv-plain'
    return waits(page, selector, [page.locator(f"#n{index}").click for index in (1, 2, 0, 1, 2)])


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        path = Path(folder) / "large.csv"
        table(100_000)[0].round(5).to_csv(path, index=False)
        browser = playwright.chromium.launch(executable_path=CHROMIUM, args=QUIET)
        page, start = browser.new_page(viewport={"width": 1366, "height": 768}, locale="en-US"), time.perf_counter()
        with serving(folder) as (address, _):
            page.goto(address)
            page.locator("#n0").wait_for()
            print(f"From the command to a tree: {time.perf_counter() - start:.2f} s")

            page.goto(f"{address}/?data=moons&depth=1")
            page.locator("#n0").wait_for()
            print("A click on a node of a sample:", node_clicks(page))
            page.get_by_role("slider").first.focus()
            deeper = [lambda: page.keyboard.press("ArrowRight")] * 4
            print(
                "A change of depth:", waits(page, '[data-testid="stMain"] [data-testid="stColumn"] .tv-aside', deeper)
            )

            page.goto(address)
            page.locator("#n0").wait_for()
            page.wait_for_timeout(3000)
            start = time.perf_counter()
            page.locator("input[type=file]").set_input_files(path)
            page.locator("#n0", has_text="75,000 rows").wait_for(timeout=60_000)
            print(f"From a 100,000 x 20 upload to its tree on Auto: {time.perf_counter() - start:.2f} s")
            print("A click on a node of it:", node_clicks(page))
            page.locator("#n0").click()
            pointing(page)
