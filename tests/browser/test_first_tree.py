"""An upload opens as a tree that can be read."""

import re

import numpy as np
import pandas as pd
import pytest
from browsing import (
    LAPTOP,
    answered,
    box_of,
    click,
    go_back,
    press,
    says,
    switch,
    upload,
    visit,
)
from helpers import as_file, customers
from playwright.sync_api import expect

# Whole means that every node is in sight, and that no title is under 12 px.
IS_WHOLE = """stage => {
  const frame = stage.getBoundingClientRect(), bottom = Math.min(frame.bottom, innerHeight);
  const boxes = [...stage.querySelectorAll("g.node")].map(node => node.getBoundingClientRect());
  const texts = [...stage.querySelectorAll(".title[font-weight=bold]")];
  return boxes.every(b => b.left >= frame.left && b.right <= frame.right && b.top >= frame.top && b.bottom <= bottom)
    && texts.every(text => parseFloat(getComputedStyle(text).fontSize) * text.getScreenCTM().a >= 11.99);
}"""


def chain():
    """Each class has twice the rows of the next, so every split parts one from the rest: 12 leaves, 11 deep."""
    classes = np.repeat(np.arange(12), 2 ** np.arange(12)[::-1] + 3)
    return pd.DataFrame({"a long name for a measurement": classes * 1.5, "kind": [f"kind {k}" for k in classes]})


def fan():
    return pd.DataFrame({"place": [f"district number {k % 12}" for k in range(48)], "y": list("pqr") * 16})


def expect_view(page, nodes, whole=True):
    expect(page.locator("g.node")).to_have_count(nodes)
    page.wait_for_function(
        f"([stage, whole]) => ({IS_WHOLE})(stage) === whole", arg=[page.locator(".stage").element_handle(), whole]
    )


def test_a_large_upload_opens_on_a_small_tree(page):
    visit(page, "/")
    upload(page, as_file(customers()))
    says(page, re.compile(r"This is CART on Auto, with 3 leaves. It gets 8\d.*200 test rows"))
    expect_view(page, 5)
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
