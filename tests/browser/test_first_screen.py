"""The Tree page in a laptop's window: what is whole in it, and what its buttons do."""

import pandas as pd
import pytest
from browsing import LAPTOP, button, navigate, press, says, upload, visit
from playwright.sync_api import expect

CURVES = ".js-plotly-plot"


@pytest.fixture
def laptop(page):
    page.set_viewport_size(LAPTOP)
    return page


def expect_whole(page, *selectors):
    for selector in selectors:
        page.locator(selector).first.wait_for()
        for each in page.locator(f"{selector}:visible").all():
            expect(each).to_be_in_viewport(ratio=1)


def test_the_bars_and_the_curves_are_whole_and_follow_the_window(laptop):
    visit(laptop, "/")
    expect(laptop.locator(".score:visible b")).to_have_text(["0.420", "0.363", "0.324", "0.083"])
    expect_whole(laptop, ".score", CURVES)
    laptop.set_viewport_size({"width": 1366, "height": 560})
    expect_whole(laptop, ".score", CURVES)


def test_of_many_features_the_last_wait_behind_a_button(laptop):
    columns = {f"feature {k}": ["ab"[row // (k + 1) % 2] for row in range(60)] for k in range(20)}
    visit(laptop, "/?depth=1")
    upload(laptop, pd.DataFrame(columns | {"y": ["no", "yes"] * 30}).to_csv(index=False).encode())
    expect_whole(laptop, ".score", ".more", CURVES)
    button(laptop, f"Show {20 - laptop.locator('.score:visible').count()} more").click()
    expect(laptop.locator(".score:visible")).to_have_count(20)


def test_two_features_show_their_regions_and_the_cut(laptop):
    visit(laptop, "/?data=moons&depth=2")
    expect(laptop.locator(".regions path")).to_have_count(4)
    expect_whole(laptop, ".score", ".plane", ".handle b", ".scores")
    expect(laptop.locator(".tv-chart")).not_to_be_in_viewport()


def test_play_starts_the_film_once_for_each_press(page):
    visit(page, "/?data=watermelon")
    press(page, "Play")
    expect(button(page, "Pause")).to_be_visible()
    navigate(page, "Data")
    says(page, "17 rows and 6 features")  # The run that has just ended may have been one of the film's.
    navigate(page, "Tree")
    expect(page.locator(".reel .play")).to_have_text("Play")
    press(page, "Back to the finished tree")
    says(page, "Why ask “Texture?” first")
    press(page, "Play")
    expect(button(page, "Pause")).to_be_visible()
