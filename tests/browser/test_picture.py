"""The tree's picture in windows of different sizes."""

import pytest
from browsing import LAPTOP, box_of, upload, visit
from playwright.sync_api import expect
from sklearn.datasets import load_diabetes
from sklearn.tree import DecisionTreeRegressor

DIABETES = load_diabetes(return_X_y=True)

# For each canvas: how many nodes reach out of it or of the window, the least size of a title, and its least padding.
MEASURES = """stages => stages.map(stage => {
    const frame = stage.getBoundingClientRect(), nodes = [...stage.querySelectorAll("g.node")];
    const size = (text) => parseFloat(getComputedStyle(text).fontSize) * text.getScreenCTM().a;
    const isOut = ({ left, right, top, bottom }) =>
        left < frame.left || top < frame.top || right > Math.min(frame.right, innerWidth) || bottom > frame.bottom;
    const paddings = [...stage.querySelectorAll(":is(.node, .edge) > text")].map((text) => {
        const [own, box] = [text, text.parentNode.querySelector(".outline")].map((it) => it.getBoundingClientRect());
        return Math.min(own.left - box.left, box.right - own.right) / size(text);
    });
    return {
        out: nodes.filter((node) => isOut(node.getBoundingClientRect())).length,
        title: Math.min(...nodes.map((node) => Math.max(...[...node.querySelectorAll("text")].map(size)))),
        padding: Math.min(...paddings),
        root: stage.querySelector("#n0 .outline").getScreenCTM().a,
        counts: stage.querySelector(".count") !== null,
    };
})"""


def measures(page):
    return page.locator(".stage").evaluate_all(MEASURES)


@pytest.mark.parametrize("link", ["?data=diabetes&leaves=12", "?data=watermelon&lang=zh"])
@pytest.mark.parametrize(
    ("window", "sizes"), [("main", [(1366, 768, 12), (1366, 650, 10), (1920, 1080, 12)]), ("phone", [(390, 844, 10)])]
)
def test_a_dozen_leaves_fit_the_window_as_it_changes(new_visitor, window, sizes, link):
    page = new_visitor(window)
    visit(page, f"/{link}")
    for width, height, least in sizes:
        page.set_viewport_size({"width": width, "height": height})
        if window == "main":
            expect(page.locator(".canvas")).to_be_in_viewport(ratio=1)
        page.wait_for_function(
            f"([stage, least]) => ({MEASURES})([stage]).every(each => !each.out && each.title >= least)",
            arg=[page.locator(".stage").element_handle(), least],
        )
        assert measures(page)[0]["padding"] > 0.4


def test_trees_side_by_side_share_a_layout_and_a_scale(page):
    visit(page, "/compare?data=wine&depth=3")
    expect(page.locator("#n0")).to_have_count(2)
    first, second = measures(page)
    assert first["root"] == pytest.approx(second["root"], rel=0.01) and first["counts"] == second["counts"]
    assert not first["out"] and not second["out"] and min(first["title"], second["title"]) >= 12
    for stage in page.locator(".stage").all():  # still a tree, with its root between its children
        root, one, other = (box_of(stage.locator(f"#n{k}")) for k in range(3))
        assert one["y"] < root["y"] < other["y"] or one["x"] < root["x"] < other["x"]


def test_trees_side_by_side_keep_one_scale_where_only_one_has_a_footnote(page):
    page.set_viewport_size(LAPTOP)
    visit(page, "/compare?algorithm=cart&depth=3&against=cart:1")
    # Only the deeper tree asks for the size, which one row lacks.
    rows = [
        f"{side},{size}.5,{'pqr'[size // 7] if side == 'left' else 's'}"
        for side in ("left", "right")
        for size in range(21)
    ]
    upload(page, "\n".join(["side,size,y", *rows, "left,,p"]).encode())
    expect(page.locator(".footnotes p")).to_have_count(1)
    first, second = measures(page)
    assert first["root"] == pytest.approx(second["root"], rel=0.01) and first["counts"] == second["counts"]


def test_a_large_tree_is_seen_whole_and_read_on_zoom(page):
    visit(page, "/?data=diabetes&algorithm=cart&depth=7")
    page.get_by_role("button", name="Whole tree").click()
    expect(page.locator("g.leaf")).to_have_count(int(DecisionTreeRegressor(max_depth=7).fit(*DIABETES).get_n_leaves()))
    expect(page.locator("g.stub")).to_have_count(0)
    (whole,) = measures(page)
    assert not whole["out"] and whole["title"] < 6
    page.locator("[data-do=in]").evaluate("zoom => { for (let k = 0; k < 8; k++) zoom.click() }")
    assert measures(page)[0]["title"] >= 12
    page.get_by_text("Top levels").click()
    expect(page.locator("g.stub").first).to_be_visible()
