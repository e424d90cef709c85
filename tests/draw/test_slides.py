"""These tests put a tree on a slide or a page."""

import re
import struct
from xml.etree import ElementTree

import pandas as pd
import pytest
from helpers import ODD_TEXTS, drawn_text, mixed_data

import treeviz


def exported(tmp_path, tree, name="tree.svg", **options):
    tree.export(tmp_path / name, **options)
    return (tmp_path / name).read_bytes()


def smallest_text(svg):
    """Return the smallest font size, in points on the page."""
    return min(map(float, re.findall(rb'font-size="([\d.]+)"', svg)))


def place(svg, node):
    text = ElementTree.fromstring(svg).find(f".//*[@id='n{node}']//{{*}}text")
    return float(text.get("x")), float(text.get("y"))


@pytest.mark.parametrize("depth", [1, 4, None])
@pytest.mark.parametrize("shape, size", [("slide", (960, 540)), ("page", (595, 842))])
def test_any_tree_fills_the_shape_and_stays_readable(tmp_path, depth, shape, size):
    data = mixed_data(0, 600)
    svg = exported(tmp_path, treeviz.grow(data, "cart", max_depth=depth), shape=shape, test=mixed_data(1, 200).frame)
    root = ElementTree.fromstring(svg)
    assert (int(root.get("width")[:-2]), int(root.get("height")[:-2])) == size
    assert smallest_text(svg) >= 8.9
    assert "of the test" in drawn_text(svg) and "Test: " in drawn_text(svg)


def test_a_slide_is_a_full_hd_png(tmp_path):
    png = exported(tmp_path, treeviz.grow(treeviz.load("iris"), "cart"), "tree.png", shape="slide")
    assert struct.unpack(">II", png[16:24]) == (1920, 1080)


@pytest.mark.parametrize("shape", [None, "slide"])
def test_the_direction(tmp_path, shape):
    tree = treeviz.grow(treeviz.load("loan"), "id3")
    down, right = (exported(tmp_path, tree, shape=shape, direction=each) for each in ("down", "right"))
    assert place(down, 0)[1] < min(place(down, 1)[1], place(down, 2)[1]) - 30
    assert place(right, 0)[0] < min(place(right, 1)[0], place(right, 2)[0]) - 60
    with pytest.raises(treeviz.TreevizError, match="direction"):
        exported(tmp_path, tree, direction="up")


@pytest.mark.parametrize("odd", ODD_TEXTS)
def test_users_text_stays_text_on_a_slide(tmp_path, odd):
    tree = treeviz.grow(treeviz.load(pd.DataFrame({"x": [odd, "b"] * 2, "y": ["p", "q"] * 2}), "y", ignore=[]), "id3")
    text = drawn_text(exported(tmp_path, tree, shape="slide", positive="p", title=f"About {odd}"))
    assert text.startswith(f"About {odd}") and f"x is {odd}" in text
    assert exported(tmp_path, tree, "tree.png", shape="slide", title=odd).startswith(b"\x89PNG")


@pytest.mark.parametrize("shape", ["slide", "page"])
@pytest.mark.parametrize("count", [3, 24])
def test_a_segments_rule_has_a_line_for_every_condition(tmp_path, shape, count):
    """Only a row with every box ticked is a hit, and each other row lacks one."""
    names = [f"box {k}" for k in range(count)]
    rows = [["off" if k == lacking else "on" for k in range(count)] for lacking in range(count + 1)] * 40
    frame = pd.DataFrame(rows, columns=names)
    tree = treeviz.grow(
        treeviz.load(frame.assign(y=["hit" if "off" not in row else "miss" for row in rows]), "y"), "id3"
    )
    svg = ElementTree.fromstring(exported(tmp_path, tree, shape=shape, positive="hit"))
    _, *conditions, _ = svg.findall(".//*[@class='segment']/{*}text")
    assert sorted(line.text for line in conditions) == sorted(f"{name} is on" for name in names)
    assert all(0 < float(line.get("y")) < int(svg.get("height")[:-2]) for line in conditions)


def test_an_endless_list_of_categories_leaves_the_tree_its_space(tmp_path):
    frame = pd.DataFrame({"x": [f"district {k}" for k in range(800)] * 2, "y": list("pq") * 800})
    svg = exported(tmp_path, treeviz.grow(treeviz.load(frame, "y", ignore=[])), shape="slide", positive="p")
    assert float(ElementTree.fromstring(svg).find(".//*[@id='n0']/{*}text").get("font-size")) >= 9


def test_a_folded_tree_keeps_the_segments_that_its_title_speaks_of(tmp_path):
    tree = treeviz.grow(treeviz.load("diabetes"), "cart", max_depth=6, min_samples_leaf=5)
    svg = ElementTree.fromstring(exported(tmp_path, tree, shape="slide", test=treeviz.load("diabetes").frame))
    leaves = " ".join(text.text for text in svg.iterfind(".//*[@class='node leaf']/{*}text"))
    assert svg.findall(".//*[@class='node stub']")
    assert len(re.findall(r"#\d", leaves)) == len(svg.findall(".//*[@class='segment']")) > 0
