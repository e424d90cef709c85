"""Each page's main journey, in Chromium."""

import re

from browsing import (
    box_of,
    button,
    choose,
    click,
    download,
    edit,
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
from treeviz.teach.lessons import LESSONS


def click_point(page, point):
    point.wait_for(state="attached")
    settle(page)
    box = box_of(point)
    page.mouse.move(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2, steps=3)
    page.locator(".hoverlayer .hovertext").wait_for(state="attached")  # Plotly clicks only a hovered point
    page.mouse.down()
    page.mouse.up()


def test_upload_grow_select_and_take_it_along(page):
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


def test_one_upload_after_another(page):
    visit(page, "/")
    for name in ("first", "second"):
        upload(page, f"{name},y\nu,p\nv,q\n".encode(), f"{name}.csv")
        says(page, f"{name} wins")
    open_tab(page, "Calculation")
    says(page, "A = second")
    revisit(page)
    says(page, "A = second")


def test_zoom_fold_keyboard_and_the_back_button(page):
    visit(page, "/?data=diabetes&depth=6")
    nodes, world = page.locator("g.node:not(.stub)"), page.locator(".stage > svg > g")
    expect(nodes.first).to_be_in_viewport()
    settle(page)
    assert box_of(page.locator("#n0 text").last)["height"] >= 12
    count = nodes.count()
    click(page, page.locator("g.stub").first)
    expect(nodes).to_have_count(count + 2)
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


def test_editing_a_cell_moves_the_root(page):
    visit(page, "/data?tab=edit")
    expect(page.locator("#n0")).to_contain_text("Owns a house")
    edit(page, 12, 3, "no")
    says(page, "At the root, the tree now splits on Credit rating")
    press(page, "Reset")
    expect(page.locator("#n0")).to_contain_text("Owns a house")


def test_a_pasted_table(page):
    visit(page, "/data?tab=new")
    page.get_by_role("textbox", name="Paste cells").fill("天气\t出门\n晴\t是\n雨\t否\n晴\t是")
    button(page, "Use the pasted table").click()
    expect(page.locator("#n0")).to_contain_text("天气?")


def test_criteria(page):
    visit(page, "/criteria")
    says(page, "0.971 bits")
    page.get_by_text("Three options").click()
    says(page, "1.585 bits")
    page.locator(".ternary").first.wait_for(state="attached")
    open_tab(page, "Glossary")
    says(page, "基尼指数")


def test_compare(page):
    visit(page, "/compare")
    says(page, "the trees are the same")
    press(page, "Entropy against Gini")
    says(page, "first differ at the root. The cause is the criterion.")
    expect(page.locator("g.difference")).to_have_count(2)
    open_tab(page, "Which is better")
    says(page, "Cross-validated accuracy")


def test_build(page):
    visit(page, "/build")
    choose(page, "Split on", "Split on Credit rating")
    says(page, "scores 0.363 bits")
    press(page, "Make this split")
    expect(page.locator("g.node")).to_have_count(4)
    click(page, page.locator("#n0"))
    press(page, "Grow on from here")
    says(page, "Your tree has training accuracy 100%")
    press(page, "Undo")
    expect(page.locator("g.node")).to_have_count(4)


def test_predict_a_row_a_table_and_with_a_saved_tree(page, tmp_path):
    visit(page, "/predict")
    says(page, "Approved = no")
    expect(page.locator("g.node.lit")).to_have_count(3)
    choose(page, "Owns a house", "yes")
    says(page, "Approved = yes")
    open_tab(page, "A whole table")
    upload(page, b"Has a job,Owns a house\nyes,no\nno,\n", within="stMain")
    says(page, "Predicted 2 rows")
    assert download(page, "Download as CSV").decode("utf-8-sig").splitlines()[1:] == [
        "yes,no,yes,0.0,1.0",
        "no,,no,0.6,0.4",
    ]
    treeviz.grow(treeviz.load("iris")).save(tmp_path / "iris.json")
    press(page, "Open a saved tree")
    upload(page, (tmp_path / "iris.json").read_bytes(), "iris.json", within="stPopoverBody")
    expect(page.locator("#n0")).to_contain_text("petal length")


def test_prune(page):
    visit(page, "/prune?data=watermelon")
    click_point(page, page.locator(".scatterlayer .trace").last.locator(".point").nth(1))
    expect(page).to_have_url(re.compile("depth=1"))
    open_tab(page, "Pruning, step by step")
    press(page, "Set up Zhou's example")
    says(page, "from 3/7 to 5/7")
    press(page, "End")
    expect(page.locator("g.node.gone")).to_have_count(6)
    press(page, "Use this tree")
    says(page, "7 leaves · 80% right on its own rows, 71.4% on validation rows")


def test_forest(page):
    visit(page, "/forest?data=wine")
    says(page, "A forest of 50 trees has accuracy")
    open_tab(page, "Inside a tree")
    says(page, "In tree 1 of the forest")
    page.locator("#n1").click()
    says(page, re.compile("^Where "))


def test_practice(page):
    visit(page, "/practice")
    for answer, reply in (("0,673", "natural logarithms"), ("34/35", "Right: 0.971")):
        page.get_by_role("textbox", name="Your answer").fill(answer)
        press(page, "Check")
        says(page, reply)
    press(page, "Teach")
    assert b"Question 7" in download(page, "Worksheet")


def test_a_lesson_leads_through_its_pages_and_back_to_the_list(page):
    visit(page, "/lessons")
    click(page, page.locator(".st-key-lesson-entropy button"))
    for number, slide in enumerate(LESSONS["entropy"].slides):
        if number:
            press(page, "Next")
        says(page, str(slide.text))
        expect(page).to_have_url(re.compile(rf"/{slide.page}\?data={slide.query['data']}"))
    go_back(page)
    says(page, "2 / 3: From coins to a table")
    press(page, "All lessons")
    says(page, "short lessons")
