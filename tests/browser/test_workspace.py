"""Nothing that a visitor brought or made is lost, whatever detour they take."""

import re

import pytest
from browsing import (
    PASTE,
    answered,
    button,
    cell,
    choose,
    download,
    edit,
    ends_a_run,
    fill,
    go_back,
    navigate,
    open_tab,
    press,
    says,
    settle,
    switch,
    upload,
    visit,
    watch,
)
from playwright.sync_api import expect

import treeviz

PENGUINS = treeviz.load("penguins").frame.to_csv(index=False).encode()
SHOP = b"Shop report\ndiscount,size,sold\n12%,5.1,no\n15%,4.9,no\n30%,6.3,yes\n45%,5.8,yes\n9%,-1,no\n"


def shows_dataset(page, name):
    expect(page.get_by_role("combobox", name="Dataset")).to_have_value(name)


def edit_shop(page):
    visit(page, "/data?tab=edit")
    upload(page, SHOP, "shop.csv")
    edit(page, 2, 1, "20")
    expect(page.locator("#e1")).to_contain_text("25% or less")


def test_an_upload_outlasts_use_this_tree(page):
    visit(page, "/prune?tab=pruning")
    upload(page, PENGUINS, "birds.csv")
    choose(page, "Target", "island")
    press(page, "End")
    press(page, "Use this tree")
    open_tab(page, "Rows")
    shows_dataset(page, "birds.csv")
    expect(page.get_by_role("combobox", name="Target")).to_have_value("island")
    expect(page).to_have_url(re.compile("prune="))


def test_edits_and_roles_outlast_a_look_at_a_sample(page):
    edit_shop(page)
    choose(page, "Target", "size")
    choose(page, "Dataset", "Loan applications")
    edit(page, 12, 3, "no")
    open_tab(page, "Columns")
    choose(page, "Target", "Age")
    open_tab(page, "Edit")
    choose(page, "Dataset", "shop.csv")
    says(page, "to predict size")
    expect(cell(page, 2, 1)).to_have_text("20")
    choose(page, "Dataset", "Loan applications")
    says(page, "to predict Age")
    expect(cell(page, 12, 3)).to_have_text("no")


def test_edits_and_roles_outlast_a_file_option(page):
    edit_shop(page)
    open_tab(page, "Columns")
    choose(page, "Target", "size")
    open_tab(page, "Table")
    switch(page, "File options")
    fill(page, "Missing-value markers", "-1")
    says(page, "4 rows and 2 features, to predict size")
    choose(page, "Header", "Line 3")
    says(page, "to predict 5.1")
    open_tab(page, "Edit")
    expect(cell(page, 1, 1)).to_have_text("20")


def test_edits_and_roles_outlast_the_labels_and_back(page):
    visit(page, '/data?data=loan&tab=edit&ignore=["Age"]')
    edit(page, 12, 3, "no")
    says(page, "At the root, the tree now splits on Credit rating")
    go_back(page)
    press(page, "Go on with my edits")
    says(page, "At the root, the tree now splits on Credit rating")
    switch(page, "More settings")
    switch(page, "中文 labels")
    says(page, "At the root, the tree now splits on 信贷情况")
    says(page, "3 features")
    expect(cell(page, 12, 3)).to_have_text("否")


def test_a_built_tree_outlasts_prune_and_a_reload(page):
    visit(page, "/build")
    press(page, "Make this split")
    press(page, "Grow on from here")
    navigate(page, "Evaluate", "Overfitting")
    open_tab(page, "Pruning, step by step")
    choose(page, "Method", "Pessimistic error (C4.5)")
    with answered(page):
        page.get_by_role("slider", name="Confidence").press("ArrowLeft")
    expect(page.locator("#n0")).to_contain_text("Age?")
    navigate(page, "Evaluate")
    says(page, "only a second file can test it")
    switch(page, "Balance the classes")
    navigate(page, "Tree")
    visit(page)
    expect(page.locator("#n0")).to_contain_text("Age?")
    press(page, "Back to the algorithm's tree")
    expect(page.locator("#n0")).to_contain_text("Owns a house?")
    go_back(page)
    expect(page.locator("#n0")).to_contain_text("Age?")


def test_typing_quickly_loses_no_cell(page):
    visit(page, "/data?data=penguins&tab=edit")
    texts = [f"{40 + row}.25" for row in range(14)]
    cell(page, 1, 2).click()
    page.keyboard.type("\n".join(texts) + "\n", delay=25)
    expect(page.locator(".grid .edited")).to_have_text(texts)
    visit(page)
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


def test_an_edit_keeps_the_rows_that_have_no_target(page):
    """Eleven penguins have no sex on record."""
    visit(page, "/data?data=penguins&target=sex&tab=edit")
    edit(page, 1, 2, "40")
    says(page, "333 rows")
    choose(page, "Target", "species")
    says(page, "344 rows")


def test_an_edited_table_keeps_its_units(page):
    edit_shop(page)
    navigate(page, "Predict")
    open_tab(page, "A whole table")
    upload(page, b"discount\n24%\n26%\n", within="stMain")
    visit(page)
    assert download(page, "Download as CSV").decode().splitlines()[1:] == ["24%,no,1.0,0.0", "26%,yes,0.0,1.0"]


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
        choose(page, "Dataset", "Loan applications")


def test_a_saved_tree_stays_open(page, tmp_path):
    treeviz.grow(treeviz.load("iris")).save(tmp_path / "iris.json")
    visit(page, "/predict")
    press(page, "Open a saved tree")
    upload(page, (tmp_path / "iris.json").read_bytes(), "iris.json", within="stPopoverBody")
    navigate(page, "Tree")
    choose(page, "Dataset", "Play tennis")
    navigate(page, "Predict")
    visit(page)
    expect(page.get_by_test_id("stSidebar")).to_contain_text("In use: the saved tree iris.json")
    expect(page.locator("#n0")).to_contain_text("petal length")


def test_the_limits_on_growth_outlast_the_criterion(page):
    visit(page, "/?data=iris")
    switch(page, "More settings")
    fill(page, "Min rows in a leaf", "40")
    fill(page, "Min rows to split", "120")
    switch(page, "Gini index (CART)")
    says(page, "2 leaves")
    expect(page.get_by_label("Min rows in a leaf", exact=True)).to_have_value("40")
    expect(page.get_by_label("Min rows to split", exact=True)).to_have_value("120")


def test_work_outlasts_a_dropped_connection(page):
    page.add_init_script("WebSocket = class extends WebSocket { constructor(...all) { window.line = super(...all) } }")
    edit_shop(page)
    page.context.set_offline(True)
    try:
        page.evaluate("line.close()")
        expect(button(page, "Reset")).to_be_disabled()
        cell(page, 3, 1).click()
        page.keyboard.type("40%\n")
    finally:
        page.context.set_offline(False)
    expect(page.locator("#e1")).to_contain_text("30% or less")
    expect(page.locator(".grid .edited")).to_have_text(["20", "40%"])
    with page.expect_websocket() as reopened:
        page.evaluate("line.close()")
    reopened.value.wait_for_event("framereceived", ends_a_run)
    press(page, "Undo")
    expect(page.locator("#e1")).to_contain_text("25% or less")


def test_a_copied_link_opens_the_table_in_this_browser_only(page, new_visitor):
    edit_shop(page)
    (key,) = (cookie for cookie in page.context.cookies() if cookie["name"] == "treeviz_workspace")
    assert key["httpOnly"] and key["value"] not in page.url
    with watch(page.context.new_page()) as other_tab:
        visit(other_tab, page.url)
        edit(other_tab, 1, 1, "11%")
    edit(page, 4, 1, "50%")
    expect(page.locator(".grid .edited")).to_have_text(["11%", "20", "50%"])
    stranger = new_visitor()
    visit(stranger, page.url)
    says(stranger, "an uploaded table that is not in your workspace")
    shows_dataset(stranger, "Loan applications")


def test_undo_redo_and_clearing(page):
    edit_shop(page)
    address = page.url
    press(page, "Reset")
    expect(cell(page, 2, 1)).to_have_text("15%")
    press(page, "Undo")
    expect(cell(page, 2, 1)).to_have_text("20")
    press(page, "Redo")
    expect(cell(page, 2, 1)).to_have_text("15%")
    for way_on, dataset in (("Undo", "shop.csv"), ("Delete it for good", "Loan applications")):
        press(page, "Workspace")
        press(page, "Clear the workspace")
        expect(button(page, "Clear the workspace")).to_be_hidden()
        press(page, way_on)
        shows_dataset(page, dataset)
    expect(button(page, "Undo")).to_be_disabled()
    visit(page, address)
    says(page, "not in your workspace")


def test_a_double_click_acts_once(page):
    """The second click comes after the server's answer to the first, when the button would act anew."""
    visit(page, "/build")
    press(page, "Make this split")
    button(page, "Make this split").hover()
    page.mouse.down(click_count=2)
    page.mouse.up(click_count=2)
    switch(page, "Gain ratio (C4.5)")
    expect(page.locator("g.node")).to_have_count(4)


def test_two_tabs_each_keep_their_new_row(page):
    visit(page, "/data?data=loan&tab=edit")
    edit(page, 1, 1, "old")
    other = watch(page.context.new_page())
    visit(other, page.url)
    edit(page, 16, 1, "first")
    edit(other, 16, 1, "second")
    other.close()
    visit(page)
    assert {cell(page, row, 1).inner_text() for row in (16, 17)} == {"first", "second"}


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
