"""Nothing that a visitor brought or made is lost, whatever detour they take."""

import pytest
from browsing import (
    PASTE,
    answered,
    button,
    cell,
    edit,
    ends_a_run,
    go_back,
    navigate,
    open_tab,
    press,
    reconnect,
    revisit,
    says,
    settle,
    upload,
    visit,
    watch,
)
from playwright.sync_api import expect

SHOP = b"Shop report\ndiscount,size,sold\n12%,5.1,no\n15%,4.9,no\n30%,6.3,yes\n45%,5.8,yes\n9%,-1,no\n"


def shows_dataset(page, name):
    expect(page.get_by_role("combobox", name="Dataset")).to_have_value(name)


def edit_shop(page):
    visit(page, "/data?tab=edit")
    upload(page, SHOP, "shop.csv")
    edit(page, 2, 1, "20")
    expect(page.locator("#e1")).to_contain_text("25% or less")


def test_typing_quickly_loses_no_cell(page):
    visit(page, "/data?data=iris&depth=1&tab=edit")
    texts = [f"{40 + row}.25" for row in range(10)]
    cell(page, 1, 2).click()
    page.keyboard.type("\n".join(texts) + "\n", delay=25)
    expect(page.locator(".grid .edited")).to_have_text(texts)
    revisit(page)
    expect(page.locator(".grid .edited")).to_have_text(texts)


@pytest.mark.parametrize(
    "leave", ["link => { link.focus(); link.click(); }", "() => history.go(-2)"], ids=["tap", "back"]
)
def test_a_half_typed_cell_is_kept_on_leaving_the_page(page, leave):
    visit(page, "/?data=iris&depth=1")
    navigate(page, "Data")
    open_tab(page, "Edit")
    cell(page, 3, 3).click()
    page.keyboard.type("2.1")
    page.locator("a:visible", has_text="Tree").first.evaluate(leave)
    says(page, "Why ask")
    expect(page.locator("#e1")).to_contain_text("≤ 2.55")
    expect(page.get_by_test_id("stException")).to_have_count(0)


def test_the_grid_has_a_spreadsheets_keys(page):
    visit(page, "/data?data=iris&depth=1&tab=edit")
    first, second = cell(page, 1, 1), cell(page, 2, 1)
    second.click()
    page.keyboard.type("99")
    page.keyboard.press("Escape")
    expect(second).to_have_text("4.9")
    for key in ("F2", "5", "Shift+Enter"):  # F2 keeps the text, and Shift+Enter goes up.
        page.keyboard.press(key)
    expect(first).to_be_focused()
    page.keyboard.type("5.1")  # This is what the cell holds, so it is no edit.
    page.keyboard.press("Enter")
    page.keyboard.press("Escape")
    expect(page.locator(".grid td:focus")).to_have_count(0)
    expect(page.locator(".grid .edited")).to_have_text(["4.95"])


def test_back_returns_from_a_tab_that_opened_before_the_click_ended(page):
    visit(page, "/?data=iris&depth=1")
    navigate(page, "Data")
    address = page.url
    page.get_by_role("tab", name="Edit").hover()
    with answered(page):
        page.mouse.down()
    page.mouse.up()
    go_back(page)
    expect(page).to_have_url(address)


def test_a_cell_that_is_no_number_is_pointed_at(page):
    visit(page, "/data?data=iris&depth=1&tab=edit")
    for text in ("5,1", "abc"):
        edit(page, 3, 3, text)
        says(page, f"In row 3 of “petal length”, “{text}” is not a number")
        expect(page.locator(".grid .fault")).to_have_text([text])
        expect(page.locator("#e1")).to_contain_text("≤ 2.45")


def test_an_upload_on_the_data_page_is_shown(page):
    visit(page, "/data?tab=edit")
    for tab, text in {"Table": "How it was read", "Columns": "Treat as", "New table": "Paste cells"}.items():
        open_tab(page, tab)
        upload(page, SHOP, f"{tab}.csv")
        shows_dataset(page, f"{tab}.csv")
        expect(page.get_by_role("tabpanel").get_by_text(text)).to_be_visible()


def test_work_outlasts_a_dropped_connection(page):
    edit_shop(page)
    # The page reconnects once the server answers this. Taking it offline could also hold up the socket's closing.
    with page.route("**/_stcore/health", lambda request: request.abort()):
        page.evaluate("socket.close()")
        expect(button(page, "Reset")).to_be_disabled()
        cell(page, 3, 1).click()
        page.keyboard.type("40%\n")
    expect(page.locator("#e1")).to_contain_text("30% or less")
    expect(page.locator(".grid .edited")).to_have_text(["20", "40%"])
    reconnect(page).wait_for_event("framereceived", ends_a_run)
    press(page, "Undo")
    expect(page.locator("#e1")).to_contain_text("25% or less")


def test_a_copied_link_opens_the_table_in_this_browser_only_and_two_tabs_each_keep_their_edits(page, new_visitor):
    edit_shop(page)
    (key,) = (cookie for cookie in page.context.cookies() if cookie["name"] == "treeviz_workspace")
    assert key["httpOnly"] and key["value"] not in page.url
    with watch(page.context.new_page()) as other_tab:
        visit(other_tab, page.url)
        edit(other_tab, 1, 1, "11%")
        edit(page, 4, 1, "50%")
        expect(page.locator(".grid .edited")).to_have_text(["11%", "20", "50%"])
        edit(page, 6, 2, "7.1")
        edit(other_tab, 6, 2, "7.2")  # This tab has not heard of the first new row.
    revisit(page)
    assert {cell(page, row, 2).inner_text() for row in (6, 7)} == {"7.1", "7.2"}
    stranger = new_visitor("phone")
    visit(stranger, page.url)
    says(stranger, "an uploaded table that is not in your workspace")
    expect(stranger.locator(".tv-lead").first).to_contain_text("15 rows and 4 features")


def test_the_grid_follows_undo_and_the_menu_closes_on_clearing(page):
    edit_shop(page)
    press(page, "Reset")
    expect(cell(page, 2, 1)).to_have_text("15%")
    press(page, "Undo")
    expect(cell(page, 2, 1)).to_have_text("20")
    press(page, "Workspace")
    press(page, "Clear the workspace")
    expect(button(page, "Clear the workspace")).to_be_hidden()
    press(page, "Undo")
    shows_dataset(page, "shop.csv")


def test_a_pasted_block_arrives_whole_or_not_at_all(page):
    visit(page, "/data?data=loan&tab=edit")
    block = "old\tno\tno\tfair\tyes\nyoung\tno\tno\tgood\tno\n"
    with answered(page):
        cell(page, 16, 2).evaluate(PASTE, block)
    says(page, "1 column too wide")
    expect(cell(page, 16, 2)).to_have_text("")
    with answered(page):
        cell(page, 16, 1).evaluate(PASTE, block)
    says(page, "17 rows and 4 features")


def test_a_typed_table_and_its_draft(page):
    visit(page, "/data?tab=new")
    for row, texts in enumerate([("sun", "yes", "go"), ("rain", "yes", "stay")], 1):
        cell(page, row, 1).click()
        for text in texts:
            page.keyboard.type(text)
            page.keyboard.press("Tab")
    expect(cell(page, 2, 3)).to_have_text("stay")
    open_tab(page, "Table")
    open_tab(page, "New table")
    cell(page, 2, 3).click()
    page.keyboard.type("read")
    button(page, "Use the typed table").click()
    expect(page.locator("#n2")).to_contain_text("read")
    settle(page)
    with answered(page):
        page.get_by_role("button", name="Delete row 1").click()
    says(page, "1 row and 2 features")
