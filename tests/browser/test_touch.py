"""Pointing, dragging, drawing and playing. The numbers that are read off the screen must be the library's."""

import io
import re
import time

import pandas as pd
import pytest
from browsing import (
    LAPTOP,
    answered,
    box_of,
    button,
    choose,
    click,
    download,
    navigate,
    open_tab,
    press,
    revisit,
    says,
    settle,
    slow_animations,
    upload,
    visit,
)
from playwright.sync_api import expect
from scipy.stats import entropy

import treeviz

IRIS = treeviz.load("iris")
HURRY = """() => {
    const set = setTimeout;
    window.setTimeout = (act, delay = 0, ...others) => set(act, delay / 10, ...others);
    window.stopHurrying = () => void (window.setTimeout = set);
}"""
DOTS = "paths => paths.reduce((sum, path) => sum + path.getAttribute('d').split('M').length - 1, 0)"


def centre(target):
    target.element_handle().wait_for_element_state("stable")  # a plot is laid out a frame after it is made
    box = box_of(target)
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def drag(page, start, *way):
    """The button stays down."""
    page.mouse.move(*start)
    page.mouse.down()
    for point in way:
        page.mouse.move(*point, steps=4)


def flick(page, target):
    """Drag a finger to the right and lift it at full speed. The events carry their times, so no load can slow it."""
    target.scroll_into_view_if_needed()
    (x, y), finger, start = centre(target), page.context.new_cdp_session(page), time.time()
    way = [("touchStart", 0), ("touchMove", 40), ("touchMove", 120), ("touchEnd", None)]
    for step, (kind, right) in enumerate(way):
        points = [] if right is None else [{"x": x + right, "y": y}]
        finger.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points, "timestamp": start + step / 200})


def release(page):
    with answered(page):
        page.mouse.up()


def dots(page, level):
    return page.locator(f".dots .{level}").evaluate_all(DOTS)


def ids(page, selector):
    return sorted(int(name[1:]) for name in page.locator(selector).evaluate_all("all => all.map((each) => each.id)"))


def threshold(page):
    return float(page.locator(".handle").get_attribute("aria-valuetext").split()[-1])


def assert_figures_are_of(page, frame, feature, target):
    sides = [
        side[target].value_counts().reindex(frame[target].unique(), fill_value=0)
        for _, side in frame.groupby(frame[feature] > threshold(page))
    ]
    for line, counts in zip(page.locator(".readout .branch").all(), sides, strict=True):
        assert line.locator("output").all_inner_texts() == [f"{count:,}" for count in counts]
        expect(line).to_contain_text(
            f"Entropy {entropy(counts, base=2):.3f} · Gini {1 - ((counts / counts.sum()) ** 2).sum():.3f}"
        )
    gain = entropy(sum(sides), base=2) - sum(each.sum() * entropy(each, base=2) for each in sides) / len(frame)
    expect(page.locator(".scores")).to_contain_text(f"Information gain {gain:.3f}")


def test_a_score_a_row_and_a_term_each_show_what_belongs_to_them(page):
    visit(page, "/")
    click(page, page.locator(".score", has_text="Credit rating"))
    expect(page.locator(".readout .answer")).to_have_text(["fair", "good", "excellent"])
    expect(page.locator(".scores")).to_contain_text("Information gain 0.363")
    open_tab(page, "Rows")
    expect(page.locator(".group .answer")).to_have_text(["fair", "good", "excellent"])
    page.locator(".row[data-dot='12']").hover()  # Li Hang's row 13 has a job and no house
    expect(page.locator("g.node.pointed")).to_have_count(3)
    assert ids(page, "g.node.pointed") == [0, 1, 4]
    click(page, page.locator("#n1"))
    page.mouse.move(0, 0)  # or the node under it would light its own rows
    expect(page.locator(".row[data-level=lit]")).to_have_count(9)
    open_tab(page, "Calculation")
    page.locator(".tv-fraction[data-counts]").nth(2).focus()  # 3/9
    expect(page.locator(".row[data-level=stressed]")).to_have_text(["■3", "■13", "■14"])
    page.locator(".tv-fraction[data-counts^='0:']").first.focus()  # the first class in the first branch
    expect(page.locator(".row[data-level=stressed]")).to_have_count(6)
    page.get_by_role("tab", name="Calculation").focus()
    expect(page.locator(".row[data-level=stressed]")).to_have_count(0)


def test_rows_slide_to_the_branches_of_a_score_that_is_pointed_at(page):
    page.emulate_media(reduced_motion="no-preference")
    visit(page, "/?present=1")
    with slow_animations(page):
        page.locator(".score", has_text="Credit rating").hover()
        expect(page.locator(".group .answer")).to_have_text(["fair", "good", "excellent"])
        assert page.locator(".row").evaluate_all("rows => rows.some((row) => row.getAnimations().length)")


def test_dots_move_to_the_axis_of_a_score_that_is_pointed_at_and_its_cut_waits_for_a_click(page):
    page.emulate_media(reduced_motion="no-preference")
    visit(page, "/?data=iris&depth=1")
    lit = page.locator(".dots .lit").first
    before = lit.get_attribute("d")
    page.locator(".score", has_text="sepal width").hover()
    expect(lit).not_to_have_attribute("d", before)
    expect(page.locator(".handle")).to_be_hidden()
    says(page, "Click the bar to move this cut.")


def test_a_dot_lights_its_path_and_a_node_its_dots(page):
    visit(page, "/?data=iris&algorithm=cart&depth=3&node=2")
    page.locator(".dots .faint").first.wait_for(state="attached")
    assert (dots(page, "lit"), dots(page, "faint")) == (100, 50)
    page.locator("#n3").hover()
    assert dots(page, "lit") == 54
    page.locator(".picture").press("ArrowLeft")
    row = int(re.search(r"Row (\d+)", page.locator(".tip").inner_text())[1]) - 1
    assert IRIS.frame.at[row, "petal width"] == 2.5
    assert ids(page, "g.node.pointed")[-1] == treeviz.grow(IRIS, max_depth=3).apply(IRIS)[row]


def test_the_figures_follow_a_drag_and_the_cut_is_kept(page):
    visit(page, "/?data=iris&algorithm=cart&depth=2")
    x, y = centre(page.locator(".handle b"))
    drag(page, (x, y))
    for right in (70, 0, 130):
        page.mouse.move(x + right, y)
        assert (threshold(page) == 2.45) == (right == 0)
        assert_figures_are_of(page, IRIS.frame, "petal length", "species")
    cut = threshold(page)
    assert cut > 4 and "cuts" not in page.url
    release(page)
    says(page, f"petal length ≤ {cut} was your choice")
    below = treeviz.grow(treeviz.load(IRIS.frame[IRIS.frame["petal length"] > cut]), max_depth=1).to_dict()["nodes"]
    expect(page.locator("#n2")).to_contain_text(f"{below[0]['feature']}?")
    expect(page.locator("#n2")).to_contain_text(f"{below[0]['rows']} rows")
    expect(page).to_have_url(re.compile(f"cuts=2.+{cut}"))
    press(page, "Take the best split")
    says(page, "petal length wins")


def test_a_cut_of_a_large_upload_moves_by_keys_with_exact_counts(page):
    frame = pd.DataFrame({"x": [k * 7919 % 10_007 / 8 for k in range(5000)]})
    frame["y"] = (frame["x"] + frame.index % 400 > 800).map({False: "low", True: "high"})
    visit(page, "/?test=0&depth=1&algorithm=id3")
    upload(page, frame.to_csv(index=False).encode())
    says(page, "A sample of 1,000 of the 5,000 rows")
    best = threshold(page)
    page.locator(".handle").press("PageUp")
    assert_figures_are_of(page, frame, "x", "y")
    page.keyboard.press("Escape")
    assert threshold(page) == best
    page.keyboard.press("ArrowLeft")
    with answered(page):
        page.keyboard.press("Enter")
    says(page, f"x ≤ {threshold(page)} was your choice")
    expect(page.locator(".handle")).to_be_focused()


def test_a_category_moves_to_the_other_side(page):
    visit(page, "/?data=watermelon&algorithm=cart&depth=1")
    drag(page, centre(page.locator(".chip", has_text="faint")), centre(page.locator(".chip", has_text="clear")))
    expect(page.locator(".scores")).to_contain_text("Gini index 0.403")  # 14/17 × (1 − (8/14)² − (6/14)²)
    release(page)
    says(page, "Texture (clear or faint | blurred) was your choice, with a Gini index of 0.403")
    with answered(page):
        page.locator(".chip", has_text="faint").press("Enter")
    says(page, "Texture wins")


def test_build_has_the_same_control(page):
    visit(page, "/build?data=iris")
    choose(page, "Split on", "Split on petal length")
    drag(page, centre(page.locator(".handle b")), centre(page.locator(".peak").first))
    release(page)
    says(page, "This split scores 0.918 bits")
    expect(page.get_by_role("textbox", name="Threshold")).to_have_value("2.45")
    press(page, "Make this split")
    press(page, "Make this split")
    click(page, page.locator("#n0"))
    page.locator(".handle").press("PageUp")
    with answered(page):
        page.keyboard.press("Enter")
    expect(page.locator("#n2")).to_contain_text(
        re.compile(rf"sepal length\?[^#]*{(IRIS.frame['petal length'] > threshold(page)).sum()} rows")
    )


@pytest.mark.parametrize("sample", ["loan", "iris"])
def test_the_editors_buttons_are_in_a_laptops_window(page, sample):
    page.set_viewport_size(LAPTOP)
    visit(page, f"/build?data={sample}")
    for name in ("Make this split", "Grow on from here", "Done"):
        expect(button(page, name)).to_be_in_viewport(ratio=1)


def on_plane(page, x, y):
    box = box_of(page.locator(".plane rect.axis"))
    return box["x"] + box["width"] * x / 10, box["y"] + box["height"] * (1 - y / 10)


def paint(page, *points):
    drag(page, *(on_plane(page, *point) for point in points))
    page.mouse.up()
    says(page, re.compile(rf"^{dots(page, 'lit')} rows? and"))
    settle(page)


def drawn_table(page):
    open_tab(page, "Table")
    return pd.read_csv(io.BytesIO(download(page, "Download as CSV")))


def test_painting_moving_and_erasing_points(page):
    visit(page, "/data?tab=draw")
    page.get_by_label("Paint class A").click()  # The plane's script remembers its tool from other tests.
    paint(page, (2, 2), (2, 8))
    page.get_by_label("Paint class B").click()
    paint(page, (7, 5))
    expect(page.locator(".regions path")).to_have_count(2)
    edge = page.locator("#e1").text_content()
    button(page, "Move").click()
    drag(page, on_plane(page, 7, 5), on_plane(page, 2, 9.7))
    says(page, "At the root, the tree now splits on")  # while the point is still held
    page.mouse.up()
    expect(page.locator("#n0")).to_contain_text(re.compile(r"x[12]\?"))
    expect(page.locator("#e1")).not_to_have_text(edge)
    button(page, "Erase").click()
    paint(page, (2, 9.7))
    expect(page.locator("g.node")).to_have_count(1)  # since only class A is left
    press(page, "Undo")
    press(page, "Undo")
    revisit(page)
    expect(page.locator("#e1")).to_have_text(edge)
    frame = drawn_table(page)
    root = treeviz.grow(treeviz.load(frame, "y", ignore=[]), "id3").to_dict()["nodes"][0]
    assert f"≤ {root['threshold']:g}" in edge
    assert frame.iloc[-1].tolist() == [pytest.approx(7, abs=0.05), pytest.approx(5, abs=0.05), "B"]


def test_the_plane_is_whole_on_a_laptop_and_a_curve_drawn_by_keys_gives_a_regression_tree(page):
    page.set_viewport_size(LAPTOP)
    visit(page, "/data?tab=draw")
    expect(page.locator(".plane")).to_be_in_viewport(ratio=1)
    button(page, "Curve").click()
    for key in ("Enter", "Shift+ArrowRight", "Shift+ArrowUp", "Enter"):
        page.locator(".plane").press(key)
    says(page, "2 rows and 1 feature, to predict y (a number)")
    settle(page)
    navigate(page, "Tree")
    expect(page.locator(".edge text")).to_have_text(["5", "6"])


def test_the_film_steps_plays_and_leaves_its_nodes_where_they_are(page):
    page.emulate_media(reduced_motion="no-preference")
    visit(page, "/?tab=growth")
    nodes, lit = page.locator("g.node:visible"), page.locator(".listing .lit")
    expect(nodes).to_have_count(1)
    place = box_of(page.locator("#n0 .outline"))
    page.get_by_role("button", name="Forward").dblclick()
    says(page, "Owns a house wins with 0.420 bits")
    expect(lit).to_contain_text("split = best")
    expect(page.locator(".score b")).to_have_text(
        [f"{gain:.3f}" for gain in treeviz.gains(treeviz.load("loan"))["gain"]]
    )
    page.get_by_role("button", name="Forward").click()
    expect(page.locator(".runner")).to_have_count(15)
    says(page, "2 leaves · 80% right on its own rows")
    page.get_by_role("button", name="Back", exact=True).click()
    expect(nodes).to_have_count(1)
    button(page, "Play").click()
    expect(button(page, "Pause")).to_be_visible()
    page.evaluate(HURRY)
    says(page, "This leaf predicts yes: all its rows have the same class.")
    expect(button(page, "Pause")).to_be_hidden()
    page.evaluate("stopHurrying()")
    expect(lit.first).to_have_text("if is_pure(D):")
    expect(nodes).to_have_count(5)
    expect(page).to_have_url(re.compile("step=2"))
    assert box_of(page.locator("#n0 .outline")) == pytest.approx(place, abs=3)


def test_the_film_pauses_and_says_which_regions_are_split_on_other_features(page):
    visit(page, "/?data=iris&algorithm=cart&tab=growth")
    button(page, "Play").click()
    button(page, "Pause").click()
    expect(button(page, "Play")).to_be_visible()
    page.locator(".reel input").press("End")
    says(page, "Pale regions are split further, on other features.")
    expect(page.locator(".regions .pale").first).to_be_attached()


def test_sliding_alpha_fades_the_weakest_link(page):
    visit(page, "/prune?data=iris&algorithm=cart&tab=pruning&step=0")
    expect(page.locator(".note.stressed")).to_have_text("g = 0.006522")
    expect(page.locator(".note")).to_have_count(8)
    for alpha in (0.007, 0.009, 0.014):
        page.get_by_role("slider", name="Complexity parameter").press("ArrowRight")
        left = len(treeviz.grow(IRIS, ccp_alpha=alpha).to_dict()["nodes"])
        assert page.locator("g.node:not(.gone)").count() == left
        low, high = map(float, re.findall(r"[\d.]+", page.locator(".reel output").inner_text()))
        assert low <= alpha < high
    says(page, "4 leaves · depth 3")
    press(page, "One standard error")
    click(page, page.locator(".sequence button").last)
    press(page, "Cross-validated best")
    expect(page.locator(".sequence [aria-pressed=true]")).to_contain_text("4 leaves")


def test_selection_is_linked_across_compared_trees(page):
    visit(page, "/compare?data=watermelon&against=c45")
    says(page, "The cause is a tie.")
    for node in page.locator("g.node").all():
        expect(node).to_be_in_viewport(ratio=1)
    expect(page.locator("g.difference.selected")).to_have_text([re.compile("Stem"), re.compile("Touch")])
    click(page, page.locator("#n3").last)
    expect(page.locator("g.selected")).to_have_text([re.compile("3 rows")] * 2)
    click(page, page.locator("#n4").first)  # the five curled melons, which are all hard
    expect(page.locator(".note")).to_have_text("5 of them")


def test_a_finger_drags_the_cut_on_a_phone_and_nothing_moves_for_those_who_ask(phone):
    page = phone
    page.emulate_media(reduced_motion="reduce")
    visit(page, "/?data=iris&algorithm=cart&depth=2")
    flick(page, page.locator(".handle b"))
    says(page, "was your choice")
    assert_figures_are_of(page, IRIS.frame, "petal length", "species")
    visit(page, "/?tab=growth")
    for _ in range(3):
        page.get_by_role("button", name="Forward").tap()
    expect(page.locator("g.node:visible")).to_have_count(3)
    assert page.locator(".runner").count() == 0


@pytest.mark.parametrize("dragged", [".handle b", ".stage"])
def test_the_tap_after_a_flick_is_not_lost(phone, dragged):
    visit(phone, "/?data=iris&algorithm=cart&depth=2")
    phone.evaluate("() => { window.clicks = 0; addEventListener('click', () => clicks++, { once: true }) }")
    flick(phone, phone.locator(dragged))
    phone.touchscreen.tap(3, 300)
    phone.wait_for_function("clicks")
