"""A teacher at the keyboard, a student on a phone, and paper."""

from pathlib import Path

import pandas as pd
import pytest
from browsing import (
    all_at_once,
    answered,
    box_of,
    button,
    download,
    fill,
    press,
    reset,
    says,
    select,
    settle,
    visit,
)
from playwright.sync_api import expect

import treeviz
from treeviz.export import handouts, worksheets
from treeviz.phrase.notation import Locale
from treeviz.teach.asking import EVERY_KIND, Material
from treeviz.teach.quizzes import Quiz

WALKS = b"Sky,Wind,Walk\nsun,low,go\nsun,high,stay\nrain,low,stay\nrain,high,stay\ncloud,low,go\ncloud,high,go\n"
COMES_BEFORE_FOCUS = """target => Node.DOCUMENT_POSITION_PRECEDING
    & document.activeElement.compareDocumentPosition(target.getRootNode().host ?? target)"""


def tab_to(page, target):
    """Reach a control by Tab, or by Shift+Tab if it comes before the focus."""
    target.wait_for()
    element = target.element_handle()  # A locator would search the page again after every key.
    towards = "Shift+Tab" if element.evaluate(COMES_BEFORE_FOCUS) else "Tab"
    for _ in range(150):
        if element.evaluate("element => element.matches(':focus')"):
            return
        page.keyboard.press(towards)
    raise AssertionError(f"Tab does not reach {target}")


def key(page, name):
    with answered(page):
        page.keyboard.press(name)


def enter(page, name):
    tab_to(page, button(page, name))
    key(page, "Enter")


def choose_file(page, within, name, content):
    with answered(page):
        with page.expect_file_chooser() as chooser:
            tab_to(page, page.get_by_test_id(within).get_by_test_id("stFileUploaderDropzone").locator("button"))
            page.keyboard.press("Enter")
        chooser.value.set_files({"name": name, "mimeType": "text/plain", "buffer": content})


def add_slide(page, title):
    enter(page, "Teach")
    tab_to(page, page.get_by_label("Title of a new slide"))
    page.keyboard.type(title)
    key(page, "Tab")
    enter(page, "Add this view")


def test_a_lecture_is_made_saved_reopened_in_an_empty_workspace_and_presented_by_keyboard(page):
    visit(page, "/")
    choose_file(page, "stSidebar", "walks.csv", WALKS)
    add_slide(page, "The tree")
    tab_to(page, page.get_by_role("tab", name="Scores"))
    key(page, "ArrowRight")
    add_slide(page, "The <b>sum</b>")
    enter(page, "Teach")
    enter(page, "Your lectures")
    tab_to(page, page.get_by_role("button", name="Move down: The tree"))
    key(page, "Enter")
    tab_to(page, button(page, "Save"))
    with page.expect_download() as started:
        page.keyboard.press("Enter")
    content = Path(started.value.path()).read_bytes()

    reset(page, "workspace")
    visit(page, "/lessons?tab=own")
    choose_file(page, "stMain", "lecture.json", content)
    enter(page, "Present")
    says(page, "The <b>sum</b>")
    expect(page.get_by_test_id("stSidebar")).to_be_hidden()
    lines = page.locator(".st-key-lines .tv-step:visible")
    for count in range(4):
        expect(lines).to_have_count(count)
        page.keyboard.press("PageDown")
    expect(lines.last).to_contain_text("= 0.667 bits")  # 1 − ⅓ × 1, since only sunny days are mixed
    key(page, "ArrowRight")
    says(page, "The tree")
    key(page, "a")
    says(page, "Which feature should this node split on?")
    expect(page.locator("#n1")).to_be_hidden()
    key(page, " ")
    says(page, "Sky wins")
    expect(page.locator(".canvas")).to_be_in_viewport(ratio=1)
    assert box_of(page.locator(".canvas"))["height"] > 560
    key(page, "Escape")
    expect(page.get_by_test_id("stSidebar")).to_be_visible()


def test_quick_presses_are_all_taken_in_turn(page):
    """The second slide takes one press to reveal, and the fourth has lines."""
    visit(page, "/?lesson=lihang&present=1")
    expect(page.locator(".st-key-deck output")).to_have_text("1 / 15")
    for _ in range(6):
        page.keyboard.press("ArrowRight")
    expect(page.locator(".st-key-deck output")).to_have_text("4 / 15")
    expect(page.locator(".st-key-lines .tv-step:visible")).to_have_count(2)
    page.keyboard.press("Shift+ArrowRight")
    expect(page.locator(".st-key-deck output")).to_have_text("5 / 15")


def test_asking_the_room_holds_back_the_films_scores_and_the_prunings_figures(page):
    visit(page, "/?present=1&room=ask&tab=growth")
    expect(page.locator(".caption")).to_contain_text("Before the first split")
    page.keyboard.press("ArrowRight")
    expect(page.locator(".caption")).to_contain_text("Which feature")
    expect(page.locator(".ranking").get_by_text("0.420")).to_be_hidden()
    page.keyboard.press("ArrowRight")
    expect(page.locator(".ranking").get_by_text("0.420")).to_be_visible()
    visit(page, "/?lesson=zhou&slide=9&present=1")
    expect(page.locator(".stage .note")).to_have_text(["?"])
    key(page, "ArrowRight")
    expect(page.locator(".stage .note")).to_have_text(["42.9% → 71.4% ✓", "?"])


def test_a_lesson_and_a_quiz_on_a_phone(phone):
    page = phone

    def tap(target):
        page.touchscreen.tap(1, 1)  # elsewhere, or after a quick answer this would be a double tap, which acts once
        with answered(page):
            target.tap()
        assert page.get_by_test_id("stMain").evaluate("main => main.scrollWidth <= main.clientWidth")

    visit(page, "/?lesson=id3")
    tap(button(page, "Next"))
    says(page, "Each branch is a smaller table")
    tap(button(page, "Next"))
    tap(page.get_by_test_id("stMain").get_by_test_id("stRadio").get_by_text("Outlook"))
    says(page, "Right: Outlook")
    tap(button(page, "Forward"))
    tap(button(page, "Grow the tree"))
    says(page, "Mark my tree")
    says(page, "grow its whole tree")
    settle(page)
    select(page, "Split on", "Split on Outlook")
    tap(button(page, "Make this split"))
    tap(button(page, "Mark my tree"))
    says(page, "Nodes that are right: 2 of 4")
    tap(button(page, "Back to the questions"))
    says(page, "You have 1 right")


def test_an_answer_is_kept_though_check_was_not_pressed(page):
    visit(page, "/practice?data=loan")
    page.get_by_label("Your answer").fill("0.673")
    page.locator("a:visible", has_text="Tree").first.click()
    says(page, "Owns a house wins")
    visit(page, "/practice?data=loan")
    says(page, "natural logarithms")


def test_a_worksheet_is_of_the_number_that_was_just_typed(page):
    visit(page, "/practice?sheet=1")
    page.get_by_label("Number", exact=True).fill("77")
    press(page, "Teach")
    assert b"Sheet 77" in download(page, "Worksheet")


@pytest.mark.parametrize("language", ["en", "zh"])
def test_nothing_passes_the_edge_of_the_paper(browser, language):
    columns = {
        f"A rather long name for column number {k}": [f"value {(row * k) % 4} " * 3 for row in range(28)]
        for k in range(1, 21)
    }
    frame = pd.DataFrame(columns | {"y": [f"the class that is called {row % 9}" for row in range(28)]})
    tree = treeviz.grow(treeviz.load(frame, target="y", ignore=[]), "c45")
    quiz = Quiz.of("W" * 200, Material(tree._training, tree._tree), EVERY_KIND, 0)
    with Locale(language).activated():
        papers = [worksheets.worksheet(quiz), worksheets.answer_key(quiz)]
        papers.append(handouts.derivation("Wide", frame, tree._training, tree._tree))
    sheet = browser.new_page(viewport={"width": round(178 / 25.4 * 96), "height": 1000})
    sheet.emulate_media(media="print")
    for paper in papers:
        sheet.set_content(paper)
        outside = """() => [...document.querySelectorAll("td, th, span, p, h1, svg")].filter((each) => {
            const [box, room] = [each, each.closest(".sums > *, body")].map((part) => part.getBoundingClientRect());
            return box.right > room.right + 1 || box.height > 265 / 25.4 * 96;
        }).map((each) => each.textContent.slice(0, 40))"""
        assert sheet.evaluate(outside) == []
    assert "column number 20" in papers[0]
    sheet.close()


def test_a_long_table_begins_on_the_page_of_the_title(browser):
    penguins = treeviz.load("penguins")
    tree = treeviz.grow(penguins, max_depth=1)
    with browser.new_page() as sheet:
        sheet.emulate_media(media="print")
        sheet.set_content(handouts.derivation("Penguins", penguins.frame, tree._training, tree._tree))
        # Columns break as pages do, and can be measured.
        sheet.add_style_tag(content="body { height: 265mm; columns: 178mm; column-fill: auto; }")
        assert box_of(sheet.locator("tbody tr").first)["x"] == pytest.approx(box_of(sheet.locator("h1"))["x"], abs=1)


def test_a_slide_is_moved_just_after_its_title_is_typed(page):
    visit(page, "/")
    add_slide(page, "First")
    add_slide(page, "Second")
    visit(page, "/lessons?tab=own")

    def type_title():
        page.get_by_label("Title", exact=True).fill("Retitled")
        page.keyboard.press("Enter")

    all_at_once(page, type_title, page.get_by_role("button", name="Move down: First").click, spaced=True)
    visit(page, "/lessons?tab=own")
    expect(page.locator(".st-key-slides li span")).to_have_text(["Second", "Retitled"])


def test_the_answer_key_downloads_right_after_the_worksheet_and_goes_on_the_record(page):
    visit(page, "/practice?data=loan")
    press(page, "Teach")
    assert b"worksheet" in download(page, "Worksheet") and b"0.971" in download(page, "Answer key")
    visit(page, "/practice?data=loan")
    fill(page, "Your answer", "0.971")
    button(page, "Your record").click()
    assert b"after downloading the answer key" in download(page, "Download the record")
