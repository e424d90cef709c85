"""An upload opens as a tree that can be read, and a link or a download gives what was on screen."""

import json
import re

import numpy as np
import pandas as pd
import pytest
from browsing import (
    LAPTOP,
    answered,
    box_of,
    click,
    download,
    go_back,
    navigate,
    open_tab,
    press,
    says,
    switch,
    upload,
    visit,
)
from playwright.sync_api import expect

# Whole means that every node is in sight, and that no title is under 12 px.
IS_WHOLE = """stage => {
  const frame = stage.getBoundingClientRect(), bottom = Math.min(frame.bottom, innerHeight);
  const boxes = [...stage.querySelectorAll("g.node")].map(node => node.getBoundingClientRect());
  const texts = [...stage.querySelectorAll(".title[font-weight=bold]")];
  return boxes.every(b => b.left >= frame.left && b.right <= frame.right && b.top >= frame.top && b.bottom <= bottom)
    && texts.every(text => parseFloat(getComputedStyle(text).fontSize) * text.getScreenCTM().a >= 11.99);
}"""


def customers():
    random = np.random.default_rng(0)
    frame = pd.DataFrame(
        {
            "OrderNumber": np.sort(random.choice(5_000, 800, replace=False)),
            "contract": random.choice(["month to month", "one year", "two years"], 800),
            "months with us": random.integers(1, 72, 800),
            "income": random.choice(90_000, 800, replace=False),
        }
    )
    is_likely = (frame["contract"] == "month to month") & (frame["months with us"] < 30)
    return frame.assign(left=np.where(is_likely ^ (random.random(800) < 0.15), "yes", "no"))


def chain():
    """Each class has twice the rows of the next, so every split parts one from the rest: 12 leaves, 11 deep."""
    classes = np.repeat(np.arange(12), 2 ** np.arange(12)[::-1] + 3)
    return pd.DataFrame({"a long name for a measurement": classes * 1.5, "kind": [f"kind {k}" for k in classes]})


def fan():
    return pd.DataFrame({"place": [f"district number {k % 12}" for k in range(48)], "y": list("pqr") * 16})


def as_file(frame):
    return frame.to_csv(index=False).encode()


def expect_view(page, nodes, whole=True):
    expect(page.locator("g.node")).to_have_count(nodes)
    page.wait_for_function(
        f"([stage, whole]) => ({IS_WHOLE})(stage) === whole", arg=[page.locator(".stage").element_handle(), whole]
    )


def test_a_large_upload_opens_on_auto_and_each_guess_can_be_undone(page):
    visit(page, "/")
    upload(page, as_file(customers()))
    says(page, re.compile(r"This is CART on Auto, with 3 leaves. It gets 8\d.*200 test rows"))
    expect_view(page, 5)
    press(page, "Use OrderNumber")
    expect(page.get_by_text("Ignored")).to_have_count(0)
    press(page, "Undo")
    says(page, "Ignored 1 column that looks like an ID")
    press(page, "Show the full tree")
    says(page, "100% right on its own rows")
    press(page, "Use Auto")
    press(page, "contract")
    expect(page.locator(".key")).to_contain_text("two years")


def test_the_sidebar_is_whole_on_a_laptop_and_its_link_opens_a_file(page):
    page.set_viewport_size(LAPTOP)
    visit(page, "/?algorithm=rpart")
    link = box_of(page.get_by_text("Upload your own table"))
    with page.expect_file_chooser() as chooser:
        page.mouse.click(link["x"] + link["width"] / 2, link["y"] + link["height"] / 2)
    with answered(page):
        chooser.value.set_files({"name": "table.csv", "mimeType": "text/csv", "buffer": as_file(customers())})
    expect(page.get_by_role("radio", name="As R rpart")).to_be_checked()
    assert page.get_by_test_id("stSidebarContent").evaluate("bar => bar.scrollHeight <= bar.clientHeight")


@pytest.mark.parametrize(
    ("table", "address", "nodes"),
    [(customers, "/?leaves=12", 23), (chain, "/?leaves=12&algorithm=cart", 23), (fan, "/", 13)],
)
def test_twelve_leaves_are_seen_whole(page, table, address, nodes):
    visit(page, address)
    upload(page, as_file(table()))
    expect_view(page, nodes)


def test_the_view_refits_on_a_new_tree_and_follows_the_selection(page):
    visit(page, "/?data=wine&leaves=6")
    click(page, page.locator("#n10"))
    click(page, page.locator("#n0"))
    for _ in range(7):
        page.get_by_role("button", name="Zoom in").click()
    expect_view(page, 11, whole=False)
    go_back(page)
    expect(page.locator("#n10")).to_be_in_viewport()
    switch(page, "Gini index (CART)")
    expect_view(page, 11)


def test_a_link_reopens_the_tie_the_tab_and_the_step_and_the_download_is_that_tree(page, new_visitor):
    visit(page, "/?data=watermelon&node=1")
    press(page, "Take Touch instead")
    press(page, "Play")
    page.get_by_role("button", name="Pause").click()
    with answered(page):
        page.get_by_role("slider", name="Step by step").fill("6")
    navigate(page, "Data")
    open_tab(page, "Columns")
    navigate(page, "Tree")
    student = new_visitor()
    visit(student, page.url)
    says(student, "Split 2 of")
    press(student, "Download")
    open_tab(student, "More")
    assert [node.get("feature") for node in json.loads(download(student, "JSON"))["nodes"]] == [
        *("Texture", "Touch"),
        *[None] * 4,
    ]
    assert len(re.findall(rb'<g id="n\d', download(student, "SVG"))) == 6
    expect(student.locator("g.node:visible")).to_have_count(6)


def test_a_link_reopens_the_unfolded_stubs(page, new_visitor):
    visit(page, "/?data=diabetes&depth=6")
    expect(page.locator("#n0")).to_be_visible()
    count, nodes = page.locator("g.question, g.leaf").count(), "g.question, g.leaf"
    click(page, page.locator("g.stub").first)
    expect(page.locator(nodes)).to_have_count(count + 2)
    student = new_visitor()
    visit(student, page.url)
    expect(student.locator(nodes)).to_have_text(page.locator(nodes).all_text_contents())


def test_a_link_reopens_the_controls_of_criteria(page, new_visitor):
    visit(page, "/criteria")
    switch(page, "e")
    switch(page, "Scale entropy to Gini's peak")
    open_tab(page, "Why a split gains")
    switch(page, "Gini")
    page.get_by_role("slider", name="p in the first branch").press("ArrowRight")
    expect(page).to_have_url(re.compile("chord=0.11"))
    student = new_visitor()
    visit(student, page.url)
    expect(student.get_by_role("radio", name="Gini", exact=True)).to_be_checked()
    says(student, "0.11")
    open_tab(student, "Curves")
    expect(student.get_by_label("Scale entropy to Gini's peak")).to_be_checked()
    switch(student, "Scale entropy to Gini's peak")
    says(student, "0.673 nats")


def test_one_back_leaves_a_page(page):
    visit(page, "/?data=iris&node=2")
    navigate(page, "Data")
    go_back(page)
    says(page, "petal width wins")
