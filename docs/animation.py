"""Records the READMEs' animations from the app itself. Usage: python -m docs.animation"""

import io
import tempfile
from pathlib import Path

import numpy as np
from PIL import Image, ImageDraw
from playwright.sync_api import sync_playwright

from tests.browsing import answered, visit, window
from tests.server import CHROMIUM, QUIET, serving

WIDTH, COLOURS, FRAME_MS = 1024, 128, 70
POINTER = np.array([(0, 0), (0, 22), (6, 17), (10, 26), (14, 24), (10, 15), (17, 15)])


class Recording:
    """A screenshot has no pointer, so one is drawn in."""

    def __init__(self, page):
        self.page, self.at, self.frames = page, np.array([800.0, 650.0]), []

    def shoot(self, milliseconds=FRAME_MS):
        frame = Image.open(io.BytesIO(self.page.screenshot())).convert("RGB")
        ImageDraw.Draw(frame).polygon((POINTER + self.at).ravel().tolist(), "black", "white")
        self.frames.append((frame.resize((WIDTH, WIDTH * frame.height // frame.width), Image.LANCZOS), milliseconds))

    def glide(self, to, steps=6):
        for point in np.linspace(self.at, to, steps + 1)[1:]:
            self.at = point
            self.page.mouse.move(*self.at)
            self.shoot()

    def reach(self, target):
        box = target.bounding_box()
        self.glide((box["x"] + box["width"] / 2, box["y"] + box["height"] / 2))

    def finish(self, gesture, milliseconds):
        with answered(self.page):
            gesture()
        self.page.wait_for_timeout(700)
        self.shoot(milliseconds)

    def click(self, target, milliseconds):
        self.reach(target)
        self.finish(lambda: self.page.mouse.click(*self.at), milliseconds)

    def save(self, path):
        pictures, durations = zip(*self.frames, strict=True)
        strip = Image.fromarray(np.vstack(pictures[::5]))
        palette = strip.quantize(COLOURS, Image.Quantize.FASTOCTREE)  # one for all, so that only changes are stored
        first, *rest = (picture.quantize(palette=palette, dither=Image.Dither.NONE) for picture in pictures)
        first.save(path, save_all=True, append_images=rest, duration=durations, loop=0)


def record(page, path):
    """The first screen, and then on iris a node is clicked, its cut is dragged, and the arithmetic is opened."""
    recording = Recording(page)
    for address, milliseconds in ("/", 3000), ("/?data=iris&algorithm=cart&depth=3", 1200):
        visit(page, address)
        page.wait_for_timeout(3000)
        recording.shoot(milliseconds)
    recording.click(page.locator("#n2"), 1300)
    recording.reach(page.locator(".handle b"))
    page.mouse.down()
    recording.glide(recording.at + np.array([45, 0]), 6)
    recording.glide(recording.at - np.array([105, 0]), 14)
    recording.finish(page.mouse.up, 1800)
    recording.click(page.get_by_role("tab").nth(1), FRAME_MS)
    recording.glide((1300, 560))
    recording.shoot(3000)
    recording.save(path)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder, serving(folder) as (base, _), sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=CHROMIUM, args=QUIET)
        for locale, name in (("en-US", "tour.gif"), ("zh-CN", "tour.zh.gif")):
            record(window(browser, base, locale), Path(__file__).parent / name)
