"""From a notebook's call to a waterfall, and on to the split that a bar comes from."""

import subprocess
import sys
from pathlib import Path
from urllib.parse import urlsplit

import psutil
from browsing import PROJECTOR, click, says, watch
from playwright.sync_api import expect

PROGRAM = """
import treeviz, xgboost
from fitted import classes, customers

x, y = customers()
model = xgboost.XGBClassifier(n_estimators=8, max_depth=2, enable_categorical=True).fit(x, classes(y, 2))
frame = x.assign(leaves=classes(y, 2).map({0: "no", 1: "yes"}))
links = [treeviz.show(*each, browser=False).url for each in ((model, frame), (frame.head(9),))]
print(*links, f"{model.predict_proba(x)[0, 1]:.1%}".replace(".0%", "%"), flush=True)
input()
"""

SHOWS_WHOLE_LINES = """list => {
    const edge = list.parentElement.getBoundingClientRect().bottom;
    const ends = [...list.children].map((line) => line.getBoundingClientRect().bottom);
    return ends.at(-1) > edge + 1 && ends.some((end) => Math.abs(end - edge) < 1);
}"""


def test_a_model_goes_from_python_to_a_waterfall_and_the_app_ends_with_python(browser, tmp_path, monkeypatch):
    monkeypatch.setenv("TREEVIZ_DATA_DIR", str(tmp_path))
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen([sys.executable, "-c", PROGRAM], cwd=Path(__file__).parents[1], **pipes) as notebook:
        try:
            of_model, of_table, chance = notebook.stdout.readline().split()
            (server,) = psutil.Process(notebook.pid).children()
            assert urlsplit(of_model).netloc == urlsplit(of_table).netloc and urlsplit(of_model).hostname == "127.0.0.1"
            page = watch(browser.new_context(viewport=PROJECTOR, locale="en-US").new_page())
            page.goto(of_model)
            expect(page.locator(".tv-level").last).to_contain_text(chance, timeout=60_000)
            click(page, page.locator(".tv-bars button").first)
            expect(page.locator(".tv-bars [aria-pressed=true]")).to_have_count(1)
            says(page, "Its calculation in tree")
            page.wait_for_function(SHOWS_WHOLE_LINES, arg=page.locator(".terms").element_handle())
            click(page, page.locator(".terms button").first)
            says(page, "has a gain of")
            page.reload()
            says(page, "has a gain of")
            page.goto(of_table)
            expect(page.get_by_role("combobox", name="Dataset")).to_have_value("Table from Python")
            page.context.close()
        finally:
            notebook.kill()
    assert psutil.wait_procs([server], timeout=30)[1] == [] or server.status() == psutil.STATUS_ZOMBIE
