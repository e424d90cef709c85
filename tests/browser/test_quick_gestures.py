"""Each gesture counts, in its order, however soon the next one follows."""

import re
from functools import partial

import pytest
from browsing import all_at_once, button, cell, edit, go_back, labelled, press, says, select, settle, visit
from playwright.sync_api import expect

# Spacing lets the page be drawn anew between two gestures, which matters where the second uses what the first changes.
both_ways = pytest.mark.parametrize("spaced", [False, True], ids=["together", "spaced"])


@pytest.fixture
def spaced():
    return False


@pytest.fixture
def quickly(page, spaced):
    """Make gestures at once and then open More settings, which changes nothing but sends the old URL and widgets."""

    def make(*gestures):
        all_at_once(page, *gestures, labelled(page, "More settings").click, spaced=spaced)
        expect(page.get_by_label("Min rows in a leaf", exact=True)).to_be_visible()
        settle(page)

    return make


@both_ways
def test_a_setting_is_not_taken_back_by_the_old_url(page, quickly):
    visit(page, "/?data=iris&depth=1")
    quickly(labelled(page, "Gini index (CART)").click)
    expect(page.get_by_role("radio", name="Gini index (CART)")).to_be_checked()
    expect(page).to_have_url(re.compile("algorithm=cart"))


def test_the_url_follows_a_changed_mind(page, quickly):
    visit(page, "/?data=iris&depth=1&tab=rows")
    url = page.url
    quickly(*(page.get_by_role("tab", name=name).click for name in ("Scores", "Rows")))
    expect(page).to_have_url(url)


@both_ways
def test_a_change_of_page_is_not_taken_back_by_the_old_page(page, spaced):
    visit(page, "/data?data=iris&depth=1&tab=columns")
    url = page.url
    leave = page.get_by_role("navigation").get_by_role("link", name="Tree", exact=True).click
    all_at_once(page, leave, labelled(page, "More settings").click, spaced=spaced)
    says(page, "Why ask")
    expect(page).to_have_url("/?data=iris&depth=1")
    go_back(page)
    expect(page).to_have_url(url)


@both_ways
def test_every_press_counts(page, quickly):
    visit(page, "/data?data=iris&depth=1&tab=edit")
    for row in (1, 2, 3):
        edit(page, row, 1, "7.25")
    quickly(*[button(page, "Undo").click] * 2)
    expect(page.locator(".grid .edited")).to_have_count(1)


@both_ways
def test_a_split_is_made_on_the_feature_just_chosen(page, quickly):
    visit(page, "/build")
    quickly(partial(select, page, "Split on", "Split on Credit rating"), button(page, "Make this split").click)
    expect(page.locator("#n0")).to_contain_text("Credit rating")
    expect(page.locator("g.node")).to_have_count(4)


@both_ways
def test_a_press_acts_on_the_node_that_was_selected(page, quickly):
    visit(page, "/build")
    press(page, "Make this split")
    select_root = page.locator("#n0").click
    quickly(button(page, "Make this split").click, select_root)
    expect(page.locator("g.node")).to_have_count(6)
    expect(button(page, "Make it a leaf")).to_be_enabled()


def test_an_answer_is_marked(page, quickly):
    """Li Hang gives the entropy of the loan table as 0.971."""
    visit(page, "/practice")
    page.get_by_label("Your answer").fill("0.971")
    quickly(button(page, "Check").click)
    says(page, "You have 1 right")


def test_a_pasted_table_is_used(page, quickly):
    visit(page, "/data?tab=new")
    text = page.get_by_label("Paste cells")
    text.fill("sky,walk\nsun,go\nrain,stay\n")
    quickly(text.blur, button(page, "Use the pasted table").click)
    says(page, "2 rows and 1 feature")


def test_a_cell_comes_before_the_tap_that_ends_it(page, quickly):
    visit(page, "/data?data=iris&depth=1&tab=edit")
    edit(page, 1, 1, "7.25")
    cell(page, 2, 1).click()
    page.keyboard.type("8.25")
    quickly(partial(button(page, "Undo").evaluate, "undo => { undo.focus(); undo.click(); }"))
    expect(page.locator(".grid .edited")).to_have_text(["7.25"])


def test_an_upload_is_taken_once(page, quickly):
    visit(page, "/data?data=iris")
    file = {"name": "walks.csv", "mimeType": "text/csv", "buffer": b"sky,walk\nsun,go\nrain,stay\n"}
    quickly(partial(page.locator("input[type=file]").set_input_files, file))
    says(page, "2 rows and 1 feature")


def move_the_cut(page):
    page.locator(".handle").press("ArrowRight")
    page.keyboard.press("Enter")


@both_ways
def test_a_split_is_made_at_the_cut_just_moved(page, quickly):
    visit(page, "/build?data=steps")
    quickly(partial(move_the_cut, page), button(page, "Make this split").click)
    expect(page.locator("#e1")).to_contain_text("1 to 6")


def test_the_last_of_several_cuts_counts(page, quickly):
    visit(page, "/?data=steps&depth=1")
    quickly(*[partial(move_the_cut, page)] * 2)
    says(page, "x ≤ 7.5 was your choice")
    expect(page.locator(".handle")).to_have_attribute("aria-valuetext", "≤ 7.5")
