"""Each test here fails if its patch is taken out. test_quick_gestures.py does the same for the order of gestures."""

import re
from contextlib import suppress
from pathlib import Path

from browsing import (
    all_at_once,
    answered,
    button,
    choose,
    ends_a_run,
    go_back,
    navigate,
    press,
    reconnect,
    says,
    settle,
    switch,
    trickling,
    upload,
    visit,
)
from playwright.sync_api import TimeoutError, expect

# This script notes the most lists of tabs that any one frame shows.
COUNT_TAB_LISTS = """window.tabLists = 0;
(function look() {
  const shown = [...document.querySelectorAll("[role=tablist]")].filter((list) => list.checkVisibility());
  tabLists = Math.max(tabLists, shown.length);
  window.nextLook = requestAnimationFrame(look);
})()"""


def test_the_second_click_of_a_double_click_does_nothing(page):
    visit(page, "/build")
    press(page, "Make this split")
    button(page, "Make this split").hover()
    page.mouse.down(click_count=2)
    page.mouse.up(click_count=2)
    switch(page, "Gain ratio (C4.5)")
    expect(page.locator("g.node")).to_have_count(4)


def test_back_takes_back_one_whole_gesture(page):
    visit(page, "/data?data=iris&depth=1&tab=columns")
    url = page.url
    navigate(page, "Tree")
    go_back(page)
    expect(page).to_have_url(url)
    expect(page.get_by_role("tab", name="Columns")).to_have_attribute("aria-selected", "true")


def test_the_first_click_after_a_lost_connection_counts(page):
    visit(page, "/build")
    reopened = reconnect(page)
    with suppress(TimeoutError):  # without the patch, no run comes
        reopened.wait_for_event("framereceived", ends_a_run)
    press(page, "Make this split")
    expect(page.locator("g.node")).to_have_count(4)


def test_a_download_just_after_a_change_is_the_new_file(page):
    visit(page, "/prune?data=loan")
    by_leaves = page.get_by_test_id("stMain").get_by_text("Leaves", exact=True)
    with page.expect_download() as started:
        all_at_once(page, lambda: (by_leaves.click(), button(page, "CSV").click()))
    assert Path(started.value.path()).read_text("utf-8-sig").startswith("Max leaves")


def test_streamlit_keeps_no_copy_of_an_upload(page):
    visit(page, "/")
    upload(page, b"sky,walk\nsun,go\nrain,stay\n")
    says(page, "sky wins")
    metrics = page.request.get("/_stcore/metrics?families=cache_memory_bytes").text()
    assert "cache_memory_bytes" in metrics and "UploadedFileManager" not in metrics


def test_a_choice_and_an_open_expander_outlast_a_change_of_language(page):
    visit(page, "/practice?data=loan&tab=questions")
    switch(page, "More settings")
    choose(page, "Add a question", "A feature's gain ratio")
    press(page, "中文")
    expect(page.get_by_label("随机种子", exact=True)).to_be_visible()
    expect(page.get_by_test_id("stMain").get_by_role("combobox").first).to_have_value(re.compile("增益"))
    press(page, "English")
    expect(page.get_by_role("combobox", name="Add a question")).to_have_value("A feature's gain ratio")


def test_tabs_keep_the_keyboard(page):
    visit(page, "/")
    page.get_by_role("tab", name="Scores").focus()
    for name in ("Calculation", "Rows"):
        with answered(page):
            page.keyboard.press("ArrowRight")
        expect(page.get_by_role("tab", name=name)).to_be_focused()


def test_the_open_tab_stays_when_one_before_it_goes_and_the_old_tabs_are_never_seen_with_the_new(page):
    visit(page, "/evaluate?data=loan&tab=test")
    tabs, opened = page.get_by_role("tab"), page.get_by_role("tab", selected=True)
    count, title = tabs.count(), opened.inner_text()
    page.evaluate(COUNT_TAB_LISTS)
    with trickling(page):
        choose(page, "Dataset", "Diabetes (regression)")  # a regression has no tab for a threshold
    expect(tabs).to_have_count(count - 1)
    settle(page)
    expect(opened).to_have_text(title)
    assert page.evaluate("cancelAnimationFrame(nextLook), tabLists") == 1


def test_streamlits_own_words_are_in_chinese(page):
    def is_chinese(target):
        expect(target.first).to_contain_text(re.compile("[一-鿿]"))
        assert re.findall("[A-Z][a-z]+", " ".join(target.all_inner_texts())) == []  # icons have names in lower case

    visit(page, "/data?data=loan&tab=table&lang=zh")
    is_chinese(page.get_by_test_id("stFileUploaderDropzone").locator("button p"))
    page.get_by_role("combobox", name="数据集").fill("xyz")
    expect(page.get_by_role("option")).to_have_text("没有匹配项")
    page.keyboard.press("Escape")
    page.get_by_test_id("stMainMenu").get_by_role("button").click()
    is_chinese(page.get_by_test_id("stMainMenuList"))
    page.keyboard.press("Escape")
    table = page.get_by_test_id("stDataFrame").first
    table.hover()
    table.get_by_role("button", name="Search").hover()
    is_chinese(page.get_by_role("tooltip"))
    table.get_by_role("button", name="Search").click()
    is_chinese(page.locator(".gdg-search-status"))
