"""Compare's two views on a laptop."""

import pytest
from browsing import LAPTOP, answered, open_tab, press, switch, visit
from playwright.sync_api import expect


def test_the_rankings_and_three_trees_are_on_the_first_screen(page):
    page.set_viewport_size(LAPTOP)
    visit(page, "/compare")
    press(page, "See it on Watermelon 3.0")
    expect(page.locator("g.difference")).to_have_count(3)
    expect(page.locator(".tv-rankings section")).to_have_count(3)
    for part in page.locator(".tv-rankings, g.node > .outline").all():
        expect(part).to_be_in_viewport(ratio=1)


def moves_by_keyboard(page, name, key, values):
    slider = page.get_by_role("slider", name=name)
    slider.focus()
    for value in values:
        with answered(page):
            page.keyboard.press(key)
        expect(slider).to_have_value(value)
        expect(slider).to_be_focused()


@pytest.mark.parametrize(("link", "values"), [("", "543"), ("?mix=2,0", "10"), ("?mix=50,3", ["49", "48"])])
def test_the_sliders_of_a_mix_keep_the_keyboard(page, link, values):
    visit(page, f"/criteria{link}")
    moves_by_keyboard(page, "Rows of A", "ArrowLeft", values)


def test_the_charts_of_criteria_are_whole_and_the_chords_sliders_keep_the_keyboard(page):
    page.set_viewport_size(LAPTOP)
    visit(page, "/criteria")
    expect(page.locator(".js-plotly-plot")).to_be_in_viewport(ratio=1)
    switch(page, "Three options")
    page.locator(".ternary").first.wait_for(state="attached")
    open_tab(page, "Why a split gains")
    expect(page.locator(".js-plotly-plot")).to_be_in_viewport(ratio=1)
    moves_by_keyboard(page, "p in the first branch", "ArrowRight", ["0.11", "0.12"])


def test_a_tab_at_the_foot_of_the_window_is_scrolled_to_so_that_its_body_is_seen(page):
    page.set_viewport_size(LAPTOP)
    visit(page, "/compare")
    open_tab(page, "Rows that differ")
    expect(page.get_by_text("the same prediction for every row")).to_be_in_viewport(ratio=1)
