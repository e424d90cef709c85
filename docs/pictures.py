"""This script makes every picture of the manual, by following the guides. Usage: python -m docs.pictures

It follows each guide once in each language, and so needs Chromium and a Chinese font.
"""

import io
import re
import tempfile
from contextlib import chdir, redirect_stdout
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from PIL import Image
from playwright.sync_api import Browser, FloatRect, Locator, Page, ViewportSize, sync_playwright

from tests import browsing as user
from tests.server import CHROMIUM, QUIET, serving
from treeviz.data.labels import LOAN, TENNIS, relabelled
from treeviz.messages import CHINESE, ENGLISH, LANGUAGES, current_language, in_language, msg_as, plural, tr

GUIDES = Path(__file__).parent / "guides"
IMAGES = Path(__file__).parent / "images"
WINDOW = ViewportSize(width=1366, height=768)
SCALE = 1.5  # pixels of a picture for each pixel of the page, so that text stays sharp
MAX_WIDTH = 1600
MARGIN = 4
EVEN_LETTERS = "--font-render-hinting=none"  # Hinting spaces the letters unevenly at this scale.
FADE_MS = 1000  # Charts and hover effects give no sign when they have finished.

# The app's catalogue translates its own labels. These are the other words that the steps type or look for.
CUSTOMERS = {
    **{"Customer ID": "客户编号", "Contract": "合同", "monthly": "按月", "yearly": "按年", "Monthly bill": "月费"},
    **{"Months with us": "使用月数", "Support calls": "客服来电次数", "Left": "是否流失", "yes": "是", "no": "否"},
}
TYPED = {
    **{"New": "新客户", "Often calling": "常找客服", "High bills": "月费较高"},
    **{"Three kinds of customer leave": "三类客户最容易流失"},
}
PARTS_OF_QUESTIONS = {"What is the entropy": "单位：比特", "Gini impurity of Play": "的基尼值"}
WORDS = {ENGLISH: {}, CHINESE: LOAN | TENNIS | CUSTOMERS | TYPED | PARTS_OF_QUESTIONS}


def word(english: str) -> str:
    return WORDS[current_language()].get(english, english)


def file_name(stem: str, extension: str) -> str:
    """Name a file for the current language, such as loan.png or loan.zh.png."""
    language = current_language()
    return f"{stem}.{extension}" if language == ENGLISH else f"{stem}.{language}.{extension}"


def save(png: bytes, name: str, max_width: int = MAX_WIDTH) -> None:
    """Save a picture with a palette, which makes it about a third of the size."""
    picture = Image.open(io.BytesIO(png)).convert("RGB")
    picture.thumbnail((max_width, picture.height), Image.Resampling.LANCZOS)
    picture = picture.quantize(256, Image.Quantize.MAXCOVERAGE, kmeans=2, dither=Image.Dither.NONE)
    picture.save(IMAGES / file_name(name, "png"), optimize=True)


def around(parts: tuple[Locator, ...]) -> FloatRect:
    """Return the smallest rectangle that holds all the parts, with a margin."""
    boxes = [user.box_of(part.first) for part in parts]
    left, top = (min(box[side] for box in boxes) - MARGIN for side in "xy")
    right = max(box["x"] + box["width"] for box in boxes) + MARGIN
    bottom = max(box["y"] + box["height"] for box in boxes) + MARGIN
    return {"x": left, "y": top, "width": right - left, "height": bottom - top}


def shoot(page: Page, name: str, *parts: Locator) -> None:
    """Save a picture of some parts of the page, or else of the whole window."""
    page.mouse.move(page.evaluate("innerWidth") - 1, 0)
    page.evaluate("document.activeElement.blur()")
    page.wait_for_timeout(FADE_MS)
    save(page.screenshot(clip=around(parts) if parts else None), name)


def new_visitor(browser: Browser, base: str, url: str = "/") -> Page:
    locale = current_language()
    context = browser.new_context(viewport=WINDOW, device_scale_factor=SCALE, base_url=base, locale=locale)
    page: Page = user.watch(context.new_page())
    user.visit(page, url)
    return page


def student(browser: Browser, base: str) -> None:
    page = new_visitor(browser, base)
    shoot(page, "app")
    shoot(page, "loan", *page.locator("g.node").all())
    user.open_tab(page, tr("Calculation"))
    user.choose(page, tr("Feature to calculate for"), tr("Calculate for {feature}", feature=word("Has a job")))
    shoot(page, "calculation", page.get_by_text(tr("At the root")), page.get_by_text(tr("Could it be chance?")))
    user.navigate(page, tr("Learn"), tr("Practice"))
    user.fill(page, tr("Your answer"), "0.673")
    question, advice = page.get_by_text(word("What is the entropy")), page.get_by_text("ln x / ln 2")
    shoot(page, "practice", question, advice, user.button(page, tr("Check")))
    page.context.close()


def teacher(browser: Browser, base: str) -> None:
    page = new_visitor(browser, base)
    user.choose(page, tr("Dataset"), tr("Play tennis"))
    user.press(page, tr("Teach"))
    user.press(page, tr("Present"))
    with user.answered(page):
        page.keyboard.press("a")
    user.press(page, tr("Take votes"))
    code = page.locator(".code").inner_text()
    students = [new_visitor(browser, base, f"/join?code={code}") for _ in range(3)]
    for phone, feature in zip(students, ("Outlook", "Humidity", "Outlook"), strict=True):
        user.press(phone, word(feature))
    user.says(page, str(plural("{count} vote", "{count} votes", len(students))))
    user.press(page, tr("Reveal"))
    shoot(page, "votes", page.locator(".votes"))
    user.open_tab(page, tr("Calculation"))
    user.press(page, tr("End the voting"))
    for _ in range(3):
        page.keyboard.press("ArrowRight")
    shoot(page, "presenting")

    with user.answered(page):
        page.keyboard.press("Escape")
    user.navigate(page, tr("Learn"), tr("Practice"))
    for name in tr("Teach"), tr("Share"), tr("Make the link"):
        user.press(page, name)
    code = page.locator(".code").inner_text()
    answers = ("0.94", "0.048"), ("0.652", "0.048"), ("0.652", "0.892")
    for number, (phone, typed) in enumerate(zip(students, answers, strict=True), start=1):
        user.visit(phone, f"/join?code={code}")
        user.fill(phone, tr("Your name"), f"{tr('Student')} {number}")
        for answer in typed:
            user.fill(phone, tr("Your answer"), answer)
            user.press(phone, str(msg_as("a question", "Forward")))
        phone.context.close()
    user.open_tab(page, tr("Marks"))
    shoot(page, "marks", page.get_by_role("tablist"), page.get_by_text(word("Gini impurity of Play")))
    page.context.close()


def customers(count: int = 3000) -> pd.DataFrame:
    """Make up the analyst's table. Three kinds of customer are likely to leave."""
    random = np.random.default_rng(0)
    contract = random.choice(["monthly", "yearly"], count)
    months, calls, bill = random.integers(1, 49, count), random.poisson(1.7, count), random.integers(20, 111, count)
    is_monthly = contract == "monthly"
    kinds = [is_monthly & (months <= 12), is_monthly & (calls >= 3), ~is_monthly & (bill > 90)]
    has_left = random.random(count) < np.select(kinds, [0.62, 0.42, 0.27], 0.05)
    columns = {"Contract": contract, "Months with us": months, "Support calls": calls, "Monthly bill": bill}
    return pd.DataFrame({"Customer ID": range(1, count + 1), **columns, "Left": np.where(has_left, "yes", "no")})


def analyst(browser: Browser, base: str) -> None:
    table = GUIDES / file_name("customers", "csv")
    rows = relabelled(customers(), WORDS[current_language()])
    rows.to_csv(table, index=False, lineterminator="\n", encoding="utf-8-sig")  # Excel needs the mark to read Chinese.
    page = new_visitor(browser, base)
    user.upload(page, table.read_bytes(), table.name)
    shoot(page, "upload")
    user.open_tab(page, str(msg_as("a table", "Leaves")))
    user.press(page, tr("Grow {size} leaves of {least} rows or more, for a top {count}", size=7, least=30, count=3))
    for name in "New", "Often calling", "High bills":
        user.labelled(page, tr("Name it")).click()
        page.keyboard.type(word(name))
        with user.answered(page):
            page.keyboard.press("Enter")
    shoot(page, "leaves", page.get_by_role("tablist"), page.locator("tbody[data-node]").nth(2))
    user.press(page, tr("Download"))
    user.fill(page, tr("Title"), word("Three kinds of customer leave"))
    save(user.download(page, tr("Download {format}", format="PNG")), "slide")
    page.context.close()


def python_user(browser: Browser) -> None:
    """Run the guide's own examples in the current folder, and keep what they draw. Both languages share them."""
    names: dict[str, Any] = {}
    with redirect_stdout(io.StringIO()):
        for code in re.findall(r"```python\n(.*?)```", (GUIDES / "python.md").read_text("utf-8"), re.DOTALL):
            exec(code, names)
    save(Path("penguins.png").read_bytes(), "penguins", max_width=900)
    page = browser.new_page(viewport={"width": 760, "height": 600}, device_scale_factor=SCALE)
    page.set_content(f'<body style="font-family: sans-serif"><main>{names["waterfall"]._repr_html_()}</main>')
    shoot(page, "waterfall", page.locator("main"))


def main() -> None:
    with tempfile.TemporaryDirectory() as folder, serving(folder) as (base, _), sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=CHROMIUM, args=[*QUIET, EVEN_LETTERS])
        for language in LANGUAGES:
            with in_language(language):
                for follow in student, teacher, analyst:
                    follow(browser, base)
        with chdir(folder):
            python_user(browser)


if __name__ == "__main__":
    main()
