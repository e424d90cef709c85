"""From a table to its segments, their evaluation and a page to send, in Chromium."""

import io
import struct

import numpy as np
import pandas as pd
import pytest
from browsing import (
    LAPTOP,
    all_at_once,
    answered,
    box_of,
    button,
    choose,
    click,
    download,
    fill,
    navigate,
    open_tab,
    press,
    revisit,
    says,
    upload,
    visit,
)
from helpers import COUNTED_PLANS, ODD_TEXTS, mixed_data, mixed_frame
from playwright.sync_api import expect
from programs import COSTS, LENIENT_CHAID

import treeviz
from treeviz.phrase.leaves import LeafWords

FILL_THE_FORM = """texts => {
    for (const label of document.querySelectorAll("#fields label")) {
        const [field, text] = [label.querySelector("input, select"), texts[label.querySelector("span").textContent]];
        field.value = field.options ? [...field.options].find((option) => option.label === text).value : text;
        field.dispatchEvent(new Event("input", { bubbles: true }));
    }
}"""


def leaf_lines(page):
    return page.locator("tbody[data-node]")


def cells(page):
    return page.locator(".matrix td button")


def test_from_a_counted_table_to_its_segments_on_a_slide(page):
    visit(page, "/?tab=leaves")
    upload(page, COUNTED_PLANS)
    says(page, "The top 2 leaves hold")  # of a quarter's customers fewer leave than of all
    expect(leaf_lines(page)).to_contain_text(["#1plan is week", "#2plan is month", "plan is quarter", "plan is year"])
    page.get_by_role("button", name="Rate").first.click(click_count=2)
    expect(leaf_lines(page).first).to_contain_text("plan is year")
    click(page, leaf_lines(page).first)
    expect(page.locator("g.node.selected")).to_have_id("n4")
    rows = pd.read_csv(io.BytesIO(download(page, "Selected rows")))
    assert (set(rows["plan"]), rows["Freq"].sum()) == ({"year"}, 200)

    choose(page, "Class of interest", "no")
    press(page, "Download")
    assert struct.unpack(">II", download(page, "PNG")[16:24]) == (1920, 1080)
    open_tab(page, "Web page")
    expect(page.frame_locator(".preview iframe").locator("header")).to_contain_text("of those with left = no.")
    assert b"of those with left = no." in download(page, "HTML")


def test_a_name_and_a_title_go_into_what_is_sent(page):
    page.set_viewport_size(LAPTOP)
    visit(page, "/?tab=leaves")
    upload(page, COUNTED_PLANS)
    leaf_lines(page).first.get_by_role("button", name="Name it").click()
    page.keyboard.type("<b>Weekly</b>")
    all_at_once(page, leaf_lines(page).nth(1).get_by_role("button", name="Name it").click)
    page.keyboard.type("Monthly")  # in a field that has outlasted the answer to the first name
    navigate(page, "Evaluate")
    navigate(page, "Tree")
    says(page, "The segments “<b>Weekly</b>” and “Monthly” hold")
    leaf_lines(page).first.get_by_role("button", name="Rename").click()
    page.keyboard.type("A slip")
    page.keyboard.press("Escape")

    press(page, "Download")
    expect(page.locator(".preview img")).to_be_in_viewport(ratio=1)
    expect(button(page, "Download PNG")).to_be_in_viewport(ratio=1)
    open_tab(page, "Rules")
    page.get_by_label("Title", exact=True).fill("Short plans lose customers")
    assert download(page, "TXT").decode().startswith("Short plans lose customers\n\n<b>Weekly</b>\nIF   plan is week")
    expect(leaf_lines(page).first).to_contain_text("#1<b>Weekly</b>plan is week")


def test_a_cell_of_the_matrix_shows_its_rows_and_is_in_the_link(page):
    visit(page, "/evaluate?data=imbalanced&algorithm=cart&depth=1&test=50")
    click(page, cells(page).nth(2))
    says(page, "10 rows of faulty, predicted as sound")
    expect(page.get_by_test_id("stDataFrame").locator("[role=grid]")).to_have_attribute("aria-rowcount", "11")
    revisit(page)
    says(page, "10 rows of faulty, predicted as sound")


def test_the_matrix_follows_the_threshold(page):
    visit(page, "/evaluate?test=0&tab=threshold")
    upload(page, COUNTED_PLANS)
    expect(cells(page)).to_have_text(["456", "80", "144", "120"])
    slider = page.get_by_role("slider", name="Predict yes")
    box = box_of(slider)
    page.mouse.move(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)
    page.mouse.down()
    page.mouse.move(box["x"] + box["width"] * 0.35, box["y"] + box["height"] / 2, steps=4)
    expect(cells(page)).to_have_text(["336", "200", "64", "200"])
    with answered(page):
        page.mouse.up()
    with answered(page):
        slider.press("ArrowLeft")
    revisit(page)
    says(page, "a threshold of 30% finds 98.5% of class yes, with a precision of 43.3%")
    press(page, "Reset")
    expect(cells(page)).to_have_text(["456", "80", "144", "120"])


def test_from_a_cost_to_a_report(page):
    """At three to one, a plan is called yes if over a quarter leave: all but the year's."""
    visit(page, "/evaluate?test=0&depth=1")
    upload(page, COUNTED_PLANS)
    fill(page, "Cost of taking yes for no", "3")
    expect(cells(page)).to_have_text(["196", "340", "4", "260"])
    revisit(page)
    says(page, "the tree's errors cost 352. Always guessing yes costs 536.")
    press(page, "Report")
    expect(page.frame_locator(".preview iframe").locator("body")).to_contain_text("yes taken for no costs 3")
    assert b"errors cost 352" in download(page, "HTML")


def test_columns_are_ignored_together_and_put_in_order(page):
    frame = mixed_frame(0, 200, classes=2)
    visit(page, "/data?tab=columns")
    upload(page, frame.assign(outcome=frame["y"].str.upper())[["outcome", *frame]].to_csv(index=False).encode())
    says(page, "outcome alone predicts y almost perfectly")
    page.get_by_role("checkbox", name="outcome").click()
    page.get_by_role("checkbox", name="a", exact=True).click(modifiers=["Shift"])
    press(page, "Ignore the ticked columns")
    says(page, "200 rows and 3 features")
    expect(page.get_by_text("almost perfectly")).to_have_count(0)

    press(page, "Rename or change b")
    choose(page, "Treat as", "Ordered categories")
    first, second, *others = page.locator("li span").all_inner_texts()
    click(page, button(page, f"Move down: {first}"))
    revisit(page)
    says(page, " < ".join([second, first, *others]))


@pytest.fixture(scope="module")
def offline(browser):
    with browser.new_context(offline=True) as context:
        yield context.new_page()


@pytest.fixture
def opened(offline, tmp_path):
    """Return a function that opens HTML from a file, with no network."""
    faults = []

    def note(fault):
        faults.append(str(fault))

    def open_file(text):
        (tmp_path / "tree.html").write_text(text, encoding="utf-8")
        offline.goto((tmp_path / "tree.html").as_uri())
        return offline

    for event in ("pageerror", "console"):
        offline.on(event, note)
    yield open_file
    for event in ("pageerror", "console"):
        offline.remove_listener(event, note)
    assert faults == []


@pytest.mark.parametrize("algorithm", ["c45", "cart"])
def test_the_form_of_the_page_takes_a_row_where_the_library_does(opened, algorithm):
    frame = mixed_frame(0, 120)
    frame["c"] = pd.Timestamp("2024-03-01") + pd.to_timedelta((frame["c"] * 10).round(), "D")
    tree = treeviz.grow(treeviz.load(frame, "y", ignore=[]), algorithm, max_depth=4)
    page, said = opened(tree.to_html()), LeafWords(tree._leaves(None))
    page.get_by_role("button", name="Clear").click()
    expect(page.locator("#node")).to_contain_text("the row takes every branch here.")
    for node, row in frame.groupby(tree.apply(frame)).first().iterrows():
        page.evaluate(FILL_THE_FORM, {name: str(value).split()[0] for name, value in row.items()})
        expect(page.locator("#node li")).to_have_text(said.conditions(node))
        expect(page.locator("g.node.selected")).to_have_id(f"n{node}")


@pytest.mark.parametrize(
    ("classes", "settings"),
    [
        (3, {}),
        (0, {}),
        (3, {"costs": COSTS}),
        (0, {"algorithm": "rpart"}),
        (0, {"algorithm": "chaid", **LENIENT_CHAID}),
    ],
)
def test_the_form_predicts_as_the_tree_does_with_fields_left_empty(opened, classes, settings):
    tree = treeviz.grow(mixed_data(0, 120, 0.1, classes), max_depth=3, **settings)
    page, rows = opened(tree.to_html()), mixed_frame(1, 12, 0.5, classes)
    for row, expected in zip(rows.to_dict("records"), tree.predict(rows), strict=True):
        page.evaluate(FILL_THE_FORM, {name: "" if pd.isna(value) else str(value) for name, value in row.items()})
        found = page.locator("#node .answer").inner_text().removeprefix("Predicts y = ")
        assert found == expected if classes else float(found) == pytest.approx(expected, abs=0.005)


def test_the_page_folds_zooms_and_selects_in_a_notebook(opened):
    page = opened(treeviz.grow(treeviz.load("loan"), "id3").to_html()._repr_html_()).frame_locator("iframe")
    page.locator("#n1").click()
    expect(page.locator("#node li")).to_have_text("Owns a house is no")
    page.get_by_role("button", name="Fold").click()
    expect(page.locator("g.node:visible")).to_have_count(3)
    leaf_lines(page).first.click()
    expect(page.locator("g.node:visible")).to_have_count(5)
    width = box_of(page.locator("#n0"))["width"]
    page.get_by_role("button", name="Zoom in").click()
    assert box_of(page.locator("#n0"))["width"] > width


def test_a_large_tree_is_sent_whole(opened):
    page = opened(treeviz.grow(treeviz.load("diabetes"), "cart", max_depth=6).to_html())
    expect(page.locator("g.stub")).to_have_count(0)
    for leaf in page.locator("g.leaf").first, page.locator("g.leaf").last:
        expect(leaf).to_be_in_viewport(ratio=0.9)


def test_users_text_stays_text_in_the_page(opened):
    texts = [*ODD_TEXTS, "</script><img src=x>", "<!--"]
    frame = pd.DataFrame({"</title><i>": texts * 2, "<u>y": np.resize(["<s>", "</style>"], len(texts)).tolist() * 2})
    page = opened(treeviz.grow(treeviz.load(frame, "<u>y", ignore=[]), "id3").to_html())
    expect(page.locator("h1")).to_have_text("A decision tree for <u>y")
    assert set(page.locator("option").all_text_contents()) == {"", *texts, "any other"}
    expect(leaf_lines(page).filter(has_text="</title><i> is </script><img src=x>")).to_have_count(1)
    page.locator("#fields select").select_option(label="<!--")
    expect(page.locator("#node li")).to_have_text("</title><i> is <!--")
    expect(page.locator("img, u, s")).to_have_count(0)
