"""This benchmark measures in Chromium how long a user waits. Usage: python -m benchmarks.clicks [CHECKOUT ...]"""

import statistics
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
from playwright.sync_api import sync_playwright

from benchmarks.growing import table
from tests.server import CHROMIUM, QUIET, serving_checkout

# This measures the milliseconds from the next key press or click until each element has changed and been painted.
WATCH = """elements => {
  const state = (element) => element()?.textContent + element()?.getAttribute("class");
  const changed = (element, before = state(element)) => (start) => new Promise((resolve) => {
    const painted = () => setTimeout(() => resolve(performance.now() - start));
    const poll = () => requestAnimationFrame(() => (element() && state(element) !== before ? painted() : poll()));
    poll();
    setTimeout(() => resolve(NaN), 3000); // It never changed, as between two pure leaves.
  });
  const watches = elements.map((code) => changed(new Function(`return ${code}`)));
  window.waited = new Promise((resolve) => {
    const begin = ({ timeStamp }) => resolve(Promise.all(watches.map((watch) => watch(timeStamp))));
    for (const name of ["keydown", "mouseup"]) addEventListener(name, begin, { once: true, capture: true });
  });
}"""
IN_COMPONENT = """[...document.querySelectorAll("[data-testid=stBidiComponentIsolated]")]
  .map((host) => host.shadowRoot?.querySelector("{}")).find(Boolean)"""
MARK, TREE = map(IN_COMPONENT.format, (".node.selected", ".stage"))
SCORES = 'document.querySelector("[role=tabpanel]")'  # All the scores are drawn in one frame.
CHART = 'document.querySelector(".js-plotly-plot")'

# This adds up the bytes of every file that was requested before the tree appeared.
NOTE_BYTES = """() => performance.getEntriesByType("resource").filter((file) => file.startTime < treeShown)
  .reduce((bytes, file) => bytes + file.transferSize, 0)"""
NOTE_TREE = f"""(function poll() {{
  {MARK} ? (window.treeShown = performance.now()) : requestAnimationFrame(poll);
}})()"""

# This measures the milliseconds from each movement of the pointer until the frame that answers it has been painted.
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
    times = page.evaluate("answers")
    return f"median {statistics.median(times):.0f} ms, slowest {max(times):.0f} ms"


def along(target, start, end, count=30):
    """Return points on a line through an element. `start` and `end` are shares of its width and height."""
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
    print("From the release to the new tree:", waits(page, [page.mouse.up], scores=SCORES))


def waits(page, actions, **elements):
    times = []
    for action in actions:
        page.wait_for_timeout(1200)
        page.evaluate(WATCH, list(elements.values()))
        action()
        times.append(page.evaluate("window.waited"))
    return "; ".join(
        f"{name} {np.nanmedian(each):.0f} ms (slowest {np.nanmax(each):.0f})"
        for name, each in zip(elements, np.transpose(times), strict=True)
    )


def clicks(page, targets):
    """Yield a click for each target. As with a real hand, the pointer is at rest before the button goes down."""
    for target in targets:
        target.hover()
        yield lambda: (page.mouse.down(), page.mouse.up())


def node_clicks(page, nodes):
    return waits(
        page, clicks(page, (page.locator(f"#n{index}") for index in nodes)), mark=MARK, scores=SCORES, chart=CHART
    )


def visit(page, url):
    page.goto(url)
    page.locator("#n0").wait_for()
    page.wait_for_timeout(4000)


def measure(page, code, table_file):
    page.add_init_script(NOTE_TREE)
    start = time.perf_counter()
    with serving_checkout(code) as (url, _):
        page.goto(url)
        page.wait_for_function("window.treeShown")
        print(f"From the command to a tree: {time.perf_counter() - start:.2f} s")
        page.wait_for_timeout(3000)
        print(f"Fetched before it showed: {page.evaluate(NOTE_BYTES) / 1e6:.2f} MB")
        print("A click on the loan tree:", node_clicks(page, (1, 2, 3, 4, 0)))
        criteria = clicks(page, map(page.get_by_text, ("(CART)", "(ID3)", "(CART)", "(C4.5)", "(CART)")))
        print("A change of criterion:", waits(page, criteria, tree=TREE))

        visit(page, f"{url}/?data=iris&algorithm=cart&depth=3")
        print("A click on iris:", node_clicks(page, (1, 2, 3, 4, 5, 6, 0)))
        visit(page, f"{url}/?data=moons&depth=1")
        page.get_by_role("slider").first.focus()
        print("A change of depth on moons:", waits(page, [lambda: page.keyboard.press("ArrowRight")] * 4, tree=TREE))

        visit(page, url)
        start = time.perf_counter()
        page.locator("input[type=file]").set_input_files(table_file)
        page.locator("#n0", has_text=",000 rows").wait_for(timeout=60_000)
        print(f"From a 100,000 x 20 upload to its tree: {time.perf_counter() - start:.2f} s")
        page.wait_for_timeout(1000)
        print("A click on a node of it:", node_clicks(page, (1, 2, 0, 1, 2, 0)))
        if page.locator(".floor").count():
            pointing(page)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        path = Path(folder) / "large.csv"
        table(100_000)[0].round(5).to_csv(path, index=False)
        for code in sys.argv[1:] or ["."]:
            print(code)
            with playwright.chromium.launch(executable_path=CHROMIUM, args=QUIET) as browser:
                measure(browser.new_page(viewport={"width": 1366, "height": 768}, locale="en-US"), code, path)
