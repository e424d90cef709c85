"""These journeys need a browser. Those that use only Streamlit's widgets are in tests/ui/test_journeys.py."""

import re

from browsing import (
    box_of,
    button,
    click,
    download,
    go_back,
    navigate,
    open_tab,
    press,
    revisit,
    says,
    settle,
    upload,
    visit,
)
from playwright.sync_api import expect

import treeviz


def click_point(page, point):
    point.wait_for(state="attached")
    settle(page)
    box = box_of(point)
    page.mouse.move(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2, steps=3)
    page.locator(".hoverlayer .hovertext").wait_for(state="attached")  # Plotly clicks only a hovered point
    page.mouse.down()
    page.mouse.up()


def test_upload_grow_select_and_take_it_along(page):
    page.emulate_media(reduced_motion="no-preference")
    visit(page, "/")
    says(page, "Owns a house wins with 0.420 bits")
    upload(page, treeviz.load("penguins").frame.to_csv(index=False).encode())
    says(page, "flipper_length_mm wins")
    page.get_by_text("Gini index (CART)").click()
    says(page, "wins with a Gini decrease")
    settle(page)
    page.locator("#n1").click()
    says(page, "bill_length_mm wins")
    navigate(page, "Data")
    says(page, "344 rows and 7 features")
    navigate(page, "Tree")
    says(page, "Where flipper_length_mm ≤ 206.5")
    press(page, "Download")
    assert download(page, "PNG").startswith(b"\x89PNG")
    open_tab(page, "More")
    assert b"Split 1" in download(page, "Handout")
    page.context.grant_permissions(["clipboard-read"])
    button(page, "Copy the code").click()
    expect(button(page, "Copied")).to_be_visible()
    assert "treeviz.load('table.csv'" in page.evaluate("navigator.clipboard.readText()")


def test_zoom_fold_keyboard_and_the_back_button(page):
    visit(page, "/?data=diabetes&depth=6")
    nodes, world = page.locator("g.node:not(.stub)"), page.locator(".stage > svg > g")
    expect(nodes.first).to_be_in_viewport()
    settle(page)
    assert box_of(page.locator("#n0 text").last)["height"] >= 12
    count = nodes.count()
    click(page, page.locator("g.stub").first)
    expect(nodes).to_have_count(count + 2)
    drawn = nodes.all_text_contents()
    revisit(page)
    expect(nodes).to_have_text(drawn)
    page.get_by_role("button", name="Zoom out").click()
    zoomed = world.get_attribute("transform")
    page.locator("#n0").focus()
    page.keyboard.press("ArrowDown")
    page.keyboard.press("Enter")
    expect(page).to_have_url(re.compile("node=[12]"))
    says(page, "Where s5")
    expect(world).to_have_attribute("transform", zoomed)
    press(page, "Fold")
    expect(nodes).not_to_have_count(count + 2)
    go_back(page)
    go_back(page)
    says(page, "Why ask “s5?” first")


def test_text_stays_text(page):
    name, label = ":red[x] ![i](http://example.invalid/i) <b>$a_1$ -> :smile:", "<img src=http://example.invalid/>"
    visit(page, "/predict")
    says(page, "For this row")
    upload(page, f"{name},y\n__u__,{label}\nv,q\n".encode())
    says(page, f"y = {label}")
    shown = page.get_by_test_id("stMain").get_by_test_id("stWidgetLabel").last.inner_text()
    assert shown.replace("\u2060", "").startswith(name[:29])
    page.locator(".ytick", has_text=label[:17]).first.wait_for(state="attached")
    upload(page, b"a,y\n1,p\n2,q\n3,4,p\n", "__a__ www.b.org c@d.org -> :smile:.csv")
    expect(page.get_by_test_id("stAlert")).to_contain_text("cannot be used")
    assert "__a__ www.b.org c@d.org -> :smile:.csv" in page.get_by_test_id("stAlert").inner_text().replace("\u2060", "")
    expect(page.get_by_test_id("stMain").locator("img, a[href]:not([data-page])")).to_have_count(0)


def test_a_point_of_the_curve_sets_the_size(page):
    visit(page, "/prune?data=watermelon")
    click_point(page, page.locator(".scatterlayer .trace").last.locator(".point").nth(1))
    expect(page).to_have_url(re.compile("depth=1"))


def test_zhous_pruning_is_played_to_its_end_and_used(page):
    visit(page, "/prune?data=watermelon&tab=pruning")
    press(page, "Set up Zhou's example")
    press(page, "End")
    expect(page.locator("g.node.gone")).to_have_count(6)
    press(page, "Use this tree")
    says(page, "7 leaves · 80% right on its own rows, 71.4% on validation rows")


def test_a_name_that_is_left_for_another_column_is_kept(page):
    visit(page, "/data?tab=columns")
    page.get_by_label("Name for yes", exact=True).fill("Granted")
    button(page, "Rename or change Age").click()
    page.locator("input[aria-label='Column name'][value=Age]").wait_for()  # The old box may stay for a moment.
    says(page, "Granted (yes)")
