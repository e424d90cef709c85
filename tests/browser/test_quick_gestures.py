"""Each gesture counts, in its order, however soon the next one follows."""

import re
from functools import partial

from browsing import all_at_once, button, cell, edit, labelled, press, says, select, visit
from playwright.sync_api import expect


def then_more_settings(page, *gestures):
    """Opening them changes nothing, but comes with the address as it was."""
    all_at_once(page, *gestures, labelled(page, "More settings").click)
    expect(page.get_by_label("Rows needed in a leaf", exact=True)).to_be_visible()


def test_a_setting_is_not_taken_back_by_the_old_address(page):
    visit(page, "/?data=iris&depth=1")
    then_more_settings(page, labelled(page, "Gini index (CART)").click)
    expect(page.get_by_role("radio", name="Gini index (CART)")).to_be_checked()
    expect(page).to_have_url(re.compile("algorithm=cart"))


def test_the_address_follows_a_changed_mind(page):
    visit(page, "/?data=iris&depth=1")
    address, toggle = page.url, labelled(page, "Histograms")
    all_at_once(page, toggle.click, toggle.click, labelled(page, "More settings").click)
    expect(page.get_by_label("Rows needed in a leaf", exact=True)).to_be_visible()
    expect(page).to_have_url(address)


def test_every_press_counts(page):
    visit(page, "/data?data=iris&depth=1&tab=edit")
    for row in (1, 2, 3, 4):
        edit(page, row, 1, "7.25")
    then_more_settings(page, *[button(page, "Undo").click] * 3)
    expect(page.locator(".grid .edited")).to_have_count(1)


def test_a_split_is_made_on_the_feature_just_chosen(page):
    visit(page, "/build")
    then_more_settings(page, partial(select, page, "Ask about", "Credit rating"), button(page, "Make this split").click)
    expect(page.locator("#n0")).to_contain_text("Credit rating")
    expect(page.locator("g.node")).to_have_count(4)


def test_a_press_acts_on_the_node_that_was_selected(page):
    visit(page, "/build")
    press(page, "Make this split")
    select_root = page.locator("#n0").click
    then_more_settings(page, button(page, "Make this split").click, select_root)
    expect(page.locator("g.node")).to_have_count(6)
    expect(button(page, "Cut back to a leaf")).to_be_visible()


def test_an_answer_is_marked(page):
    """Li Hang gives the entropy of the loan table as 0.971."""
    visit(page, "/practice")
    page.get_by_label("Your answer").fill("0.971")
    then_more_settings(page, button(page, "Check").click)
    says(page, "You have 1 right")


def test_a_pasted_table_is_used(page):
    visit(page, "/data?tab=new")
    text = page.get_by_label("Paste cells")
    text.fill("sky,walk\nsun,go\nrain,stay\n")
    then_more_settings(page, text.blur, button(page, "Use the pasted table").click)
    says(page, "2 rows and 1 feature")


def test_a_cell_comes_before_the_tap_that_ends_it(page):
    visit(page, "/data?data=iris&depth=1&tab=edit")
    edit(page, 1, 1, "7.25")
    cell(page, 2, 1).click()
    page.keyboard.type("8.25")
    then_more_settings(page, partial(button(page, "Undo").evaluate, "undo => { undo.focus(); undo.click(); }"))
    expect(page.locator(".grid .edited")).to_have_text(["7.25"])
