"""In a small tree, a click shows its node before the server has heard of it, and shows what the server then sends."""

import re

import pytest
from browsing import (
    ASKS_FOR_RUN,
    HOLD_RUNS,
    all_at_once,
    answered,
    button,
    click,
    edit,
    navigate,
    open_tab,
    press,
    revisit,
    says,
    switch,
    upload,
    visit,
)
from playwright.sync_api import expect

from treeviz.messages import LANGUAGES, in_language, tr


def look_ahead(page):
    """Wait until the browser has every panel. Moving over the tree makes it ask again, if the server was busy."""
    for turn in range(1000):
        page.locator(f"#n{turn % 2}").hover()
        if page.locator("[data-looked-ahead]").count():
            return
    pytest.fail("The panels were never fetched.")


def panel(page):
    expect(page.locator(".tv-chart[aria-busy=true]:visible")).to_have_count(0)
    return [page.locator(".tv-scores").inner_text(), page.locator(".tv-scores .view").text_content()]


def before_the_server_hears(page, node):
    """Click a node, and return its panel as it was while the request for a run was held back."""
    look_ahead(page)
    page.evaluate(HOLD_RUNS, ASKS_FOR_RUN)
    page.locator(f"#n{node}").click()
    page.wait_for_function("held.length")
    shown = panel(page)
    with answered(page):
        page.evaluate("passAll()")
    return shown


@pytest.mark.parametrize("link", ["/?data=loan", "/?data=iris&algorithm=cart&depth=2", "/?data=sine&depth=2&lang=zh"])
def test_a_panel_that_was_fetched_ahead_is_the_one_that_a_link_opens(page, link):
    visit(page, link)
    for node in (2, 3):
        first, shown = panel(page), before_the_server_hears(page, node)
        expect(page).to_have_url(re.compile(f"node={node}"))
        revisit(page)
        assert first != shown == panel(page)


def test_a_panel_of_an_earlier_criterion_or_table_is_never_shown(page):
    visit(page, "/?data=loan")
    assert "0.918 bits" in before_the_server_hears(page, 1)[0]  # Li Hang, example 5.3
    switch(page, "Gini index (CART)")  # The tree has the same shape.
    assert "Gini index of 0" in before_the_server_hears(page, 1)[0]
    click(page, page.locator("#n0"))
    navigate(page, "Data")
    open_tab(page, "Edit")
    edit(page, 1, 5, "yes")
    navigate(page, "Tree")
    assert "yes: 4" in before_the_server_hears(page, 1)[0]


def test_a_tie_is_broken_on_a_panel_that_the_server_has_not_drawn(page):
    visit(page, "/?data=watermelon")
    look_ahead(page)
    all_at_once(page, page.locator("#n1").click, button(page, "Take Touch instead").click)
    expect(page.locator("#n1")).to_contain_text("Touch?")
    press(page, "Undo")
    says(page, "Why ask “Stem?” here")


def test_only_the_ticket_of_the_tree_on_screen_gets_an_answer(page):
    with page.expect_response(lambda answer: "look-ahead" in answer.url and answer.status == 200) as fetched:
        visit(page, "/?data=tennis")
        look_ahead(page)
    url, ticket = fetched.value.url, fetched.value.request.headers["treeviz-ticket"]
    assert fetched.value.headers["cache-control"] == "private, no-store"

    def status(ticket):
        return page.request.get(url, headers={"treeviz-ticket": ticket}).status

    assert [status(ticket), status(""), status(ticket[::-1])] == [200, 204, 204]
    switch(page, "Gini index (CART)")
    look_ahead(page)
    assert status(ticket) == 204


def test_a_users_words_stay_text_in_every_panel(page):
    visit(page, "/")
    upload(page, b"<u>a</u>,<u>b</u>,<u>y</u>\n" + b"<u>p,<u>p,<u>go\n<u>q,<u>q,<u>stay\n" * 2)
    assert "Take <u>b</u> instead" in panel(page)[0] and not page.locator(".tv-scores u").count()
    assert "<u>go" in before_the_server_hears(page, 1)[0] and not page.locator(".tv-scores u").count()


@pytest.mark.parametrize("language", LANGUAGES)
def test_another_features_split_is_taken_in_either_language(page, language):
    visit(page, f"/?data=loan&feature=0&lang={language}")
    with in_language(language):
        press(page, tr("Take this split"))
    assert "cuts=" in page.url
