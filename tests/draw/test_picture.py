import io
import json
import re
from itertools import combinations
from xml.etree import ElementTree

import numpy as np
import pandas as pd
import pygraphviz
import pytest
from helpers import ODD_TEXTS, drawn_text, mixed_data, mixed_frame, nodes
from PIL import Image
from scipy import ndimage

import treeviz
from treeviz.assets import FOLDER
from treeviz.draw.fitting import EVERY_LAYOUT, Fitting
from treeviz.draw.folding import fold
from treeviz.draw.lettering import Font
from treeviz.draw.picture import Parts, Picture
from treeviz.engine.splits import Threshold
from treeviz.explain.leaves import Leaves
from treeviz.export import handouts, worksheets
from treeviz.files.writing import as_csv
from treeviz.messages import shorten_among
from treeviz.teach.asking import EVERY_KIND, Material
from treeviz.teach.quizzes import Quiz


def odd_tree(text):
    frame = pd.DataFrame({text: [f"{text}1", f"{text}2"] * 4, "y": [f"{text}A", f"{text}B"] * 4})
    return treeviz.grow(treeviz.load(frame, "y"), "id3")


@pytest.mark.parametrize("text", ODD_TEXTS)
def test_text_is_drawn_as_typed(text):
    svg = odd_tree(text).to_svg(detailed=True)
    assert all(label in drawn_text(svg) for label in (f"{text}?", f"{text}1", f"{text}B"))
    tags = {element.tag.rpartition("}")[2] for element in ElementTree.fromstring(svg).iter()}
    assert tags <= {"svg", "g", "title", "text", "path", "polygon", "rect"}


def test_each_edge_names_the_rows_that_it_leads_to():
    """In Quinlan's table, 5 days are sunny (2 of them yes), 4 overcast (all yes) and 5 rainy (3 yes)."""
    data = treeviz.load("tennis")
    svg = ElementTree.fromstring(treeviz.grow(data, "id3", max_depth=1).to_svg())
    parts = {part.get("id"): part for part in svg.iterfind(".//{*}g")}
    found = {}
    for child in "123":
        edge, leaf = parts[f"e{child}"], parts[f"n{child}"]
        assert edge.findtext("{*}title") == edge.findtext("{*}text")
        found[edge.findtext("{*}text").lower()] = (
            leaf.findall("{*}text")[-1].text,
            leaf.findtext("{*}title").split(" · ")[-1].lower(),
        )
    assert found == {
        "sunny": ("3 of 5 rows", "no: 3, yes: 2"),
        "overcast": ("all 4 rows", "yes: 4"),
        "rain": ("3 of 5 rows", "no: 2, yes: 3"),
    }


@pytest.mark.parametrize("text", ["a\0b", "a\x1bb", "a\nb", "a" * 40_000, "a שלום"])
def test_awkward_text_does_not_blank_a_node(text):
    assert drawn_text(odd_tree(text).to_svg()).count("4 rows") == 2


def lines_of(svg, part):
    return [text.text for text in ElementTree.fromstring(svg).iterfind(f".//*[@id='{part}']/{{*}}text")]


def test_a_long_name_wraps_and_only_an_endless_one_is_left_to_the_hover():
    name = "a rather long name for just one column of a table"
    svg = odd_tree(name).to_svg()
    assert " ".join(lines_of(svg, "n0")[:-1]) == f"{name}?" and " ".join(lines_of(svg, "e1")) == f"{name}1"
    endless = " ".join([name] * 4)
    svg = odd_tree(endless).to_svg()
    assert "…" in drawn_text(svg) and f"<title>{endless}?" in svg


def stripes_of(svg, node):
    """Return the colour of each stripe of a band, and the x of its two sides where it leaves its parent."""
    found = []
    for path in ElementTree.fromstring(svg).iterfind(f".//*[@id='b{node}']/{{*}}path[@fill-opacity]"):
        points = re.findall(r"([\d.]+),[\d.]+", path.get("d"))
        found.append((path.get("fill"), float(points[0]), float(points[-1])))
    return found


def test_bands_are_as_wide_as_their_rows_and_leave_their_node_side_by_side():
    """By outlook, Quinlan's days divide into 3 no and 2 yes, 4 yes, and 2 no and 3 yes."""
    svg = treeviz.grow(treeviz.load("tennis"), "id3", max_depth=1).to_svg()
    stripes = [stripe for node in (1, 2, 3) for stripe in stripes_of(svg, node)]
    colours, lefts, rights = zip(*stripes, strict=True)
    a_row = (rights[-1] - lefts[0]) / 14
    assert (np.subtract(rights, lefts) / a_row).tolist() == pytest.approx([3, 2, 4, 2, 3], abs=0.03)
    assert lefts[1:] == pytest.approx(rights[:-1], abs=0.11)
    assert [colours.index(colour) for colour in colours] == [0, 1, 1, 0, 1]


def test_the_bands_of_a_regression_are_shaded_by_their_means():
    frame = pd.DataFrame({"x": list("aabbcc"), "y": [0.5, 0.5, 9.5, 9.5, 0.5, 0.5]})
    tree = treeviz.grow(treeviz.load(frame, "y", task="regression"), "cart", categories="multiway")
    (a,), (b,), (c,) = (stripes_of(tree.to_svg(), node) for node in (1, 2, 3))
    assert a[0] == c[0] != b[0]


@pytest.mark.parametrize(
    ("target", "classes", "said"),
    [
        ("Approved", ["no", "yes"], "Approved: no"),
        ("Survived", [0, 1], "Survived: 0"),
        ("income", ["<=50K", ">50K"], "income: <=50K"),
        ("next", ["sunny", "rainy"], "next: sunny"),
        ("Survived", ["Died", "Survived"], "Died"),
        ("Would you recommend us to a friend", ["no", "yes"], "Prediction: no"),
    ],
)
def test_a_leaf_cannot_be_taken_for_an_answer(target, classes, said):
    frame = pd.DataFrame({"today": ["sunny", "rainy"] * 2, target: classes * 2})
    assert lines_of(treeviz.grow(treeviz.load(frame, target), "id3").to_svg(), "n1")[0] == said


def test_the_dots_of_a_png_can_be_counted(tmp_path):
    """Li Hang's 6 refused applicants are drawn at the root, at "Has a job" and in a leaf. One dot is the legend's."""
    treeviz.grow(treeviz.load("loan"), "id3").export(tmp_path / "tree.png")
    pixels = np.array(Image.open(tmp_path / "tree.png").convert("RGB"))
    orange = ndimage.binary_erosion((pixels == (0xE6, 0x9F, 0x00)).all(axis=2), iterations=3)  # without the outlines
    assert ndimage.label(orange)[1] == 3 * 6 + 1


def test_a_few_rows_stand_in_their_order_about_the_cut():
    frame = pd.DataFrame({"x": [0.1, 0.2, 0.3, 0.6, 0.7, 0.8, 0.9], "y": list("pppqqpq")})
    svg = ElementTree.fromstring(treeviz.grow(treeviz.load(frame, "y", ignore=[]), max_depth=1).to_svg())
    marks = sorted(svg.iterfind(".//*[@class='along']/{*}rect"), key=lambda mark: float(mark.get("x")))
    names = {"#e69f00": "p", "#0072b2": "q", "#1f2430": "|"}
    assert "".join(names[mark.get("fill")] for mark in marks) == "ppp|qqpq"


def test_of_two_groups_one_is_named_in_full_and_a_long_one_is_any_other():
    frame = pd.DataFrame({"tree": [f"tree{k}" for k in range(12)] * 2, "y": (["p"] * 5 + ["q"] * 7) * 2})
    text = drawn_text(treeviz.grow(treeviz.load(frame, ignore=[])).to_svg())
    assert re.findall(r"tree\d+|any other", text) == ["tree0", "tree1", "tree2", "tree3", "tree4", "any other"]


@pytest.mark.parametrize("count", [7, 60])
def test_a_reader_can_tell_where_every_category_goes(count):
    names = [f"district {k:03}" for k in range(2 * count)]
    frame = pd.DataFrame({"place": names * 2, "y": (["p"] * count + ["q"] * count) * 2})
    tree = treeviz.grow(treeviz.load(frame, ignore=[]))
    text = drawn_text(tree.to_svg())
    assert sorted(re.findall(r"district ?(\d{3})", text)) == [name[-3:] for name in names[:count]]
    assert "any other" in text and "more" not in text + str(tree)


BOX = "x", "y", "width", "height"
LONG = "How satisfied are you with the {} that you received from our team this year"


def test_long_names_keep_the_words_that_tell_them_apart():
    columns = {LONG.format("price"): list("aabb"), LONG.format("advice"): [LONG.format(k) for k in ("rum", "jam") * 2]}
    frame = pd.DataFrame(columns).assign(y=[LONG.format(k) for k in ("good", "poor", "poor", "poor")])
    tree = treeviz.grow(treeviz.load(frame, "y"), "id3")
    text = drawn_text(tree.to_svg())
    assert [text.count(word) for word in ("price", "advice", "rum", "jam", "good", "poor")] == [1, 1, 1, 1, 2, 3]
    assert re.search(r"price.* wins .*tied with .*advice", str(tree.explain()))


@pytest.mark.parametrize("max_length", [12, 30])
@pytest.mark.parametrize(
    "stem", [LONG, "请问您对本公司今年提供的各项产品与{}方面的总体情况是否感到满意呢，请在下面的选项中选择一项"]
)
def test_no_two_names_are_shortened_alike(stem, max_length):
    names = [stem.format(f"{a} and the {b}") for a in ("price", "prices", "1") for b in ("x", "y", "xy")]
    assert len({shorten_among(name, names, max_length) for name in names}) == len(names)


@pytest.mark.parametrize("knows_its_span", [True, False])
def test_a_legend_keeps_to_the_values_of_the_table(knows_its_span):
    frame = pd.DataFrame({"x": range(40), "y": [0.5] * 36 + [100, 200, 300, 900]})
    record = treeviz.grow(treeviz.load(frame, ignore=[])).to_dict()
    if not knows_its_span:
        del record["target"]["span"]
    svg = treeviz.open_tree(io.BytesIO(json.dumps(record).encode())).to_svg()
    legend = [text.text for text in ElementTree.fromstring(svg).findall("{*}text")]
    # From a round number, or else from the lowest answer, up to the mean and 1.6 standard deviations.
    assert legend == (["y:", "0", "138.5", "≥ 276.9"] if knows_its_span else ["y:", "0.5", "138.7", "≥ 276.9"])


@pytest.mark.parametrize("has_rates", [False, True])
def test_layouts_that_share_their_parts_are_drawn_as_each_would_be_alone(has_rates):
    frame = mixed_frame(0, 300).add_prefix("a name that is long enough to wrap ")
    grown, parts = treeviz.grow(treeviz.load(frame, frame.columns[-1], ignore=[]), max_depth=3), Parts()
    tree, training = grown._tree, grown._training
    leaves = Leaves.of(tree, 0, training.table, None) if has_rates else None
    picture = Picture(tree, fold(tree, None), training, leaves=leaves)
    for layout in EVERY_LAYOUT:
        assert picture.in_layout(layout, parts).svg == picture.in_layout(layout).svg


@pytest.mark.parametrize("layout", [*EVERY_LAYOUT, "overview"], ids=str)
def test_every_layout_draws_every_answer_and_nothing_over_another(layout):
    for tree, budget in (treeviz.grow(treeviz.load("watermelon"), "id3"), None), (treeviz.grow(mixed_data(0, 300)), 30):
        picture = Picture(tree._tree, fold(tree._tree, budget), tree._training, has_legend=False)
        picture = picture.in_layout(Fitting([picture]).overview((300, 200)) if layout == "overview" else layout)
        svg = ElementTree.fromstring(picture.svg)
        boxes = np.array([[float(box.get(name)) for name in BOX] for box in svg.iterfind(".//*[@class='outline']")])
        starts, ends = boxes[:, :2], boxes[:, :2] + boxes[:, 2:]
        assert len(boxes) == 2 * len(picture.shown) - 1 + len(svg.findall(".//*[@class='node stub']"))
        assert (starts >= 0).all() and (ends <= picture.size).all()
        pairs = combinations(range(len(boxes)), 2)
        assert all(((ends[a] <= starts[b]) | (ends[b] <= starts[a])).any() for a, b in pairs)


def test_graphviz_draws_the_dot_with_the_pictures_words():
    dot = treeviz.grow(treeviz.load("iris"), max_depth=2).to_dot(detailed=True)
    graph = pygraphviz.AGraph(string=dot)
    assert (len(graph.nodes()), len(graph.edges())) == (5, 4)
    text = drawn_text(graph.draw(format="svg", prog="dot"))
    assert all(words in text for words in ("petal length?", "≤ 2.45", "setosa", "all 50 rows"))


def test_stubs_count_every_folded_node():
    tree = treeviz.grow(treeviz.load("diabetes"))
    svg = tree.to_svg(max_nodes=40)
    shown = len(re.findall(r'id="n\d+"', svg))
    assert shown <= 40
    assert shown + sum(map(int, re.findall(r"\+ (\d+) node", drawn_text(svg)))) == len(nodes(tree))
    assert tree.to_dot(max_nodes=None).count(" id=n") == len(nodes(tree))


def test_many_branches_open_a_dozen_at_a_time():
    tree = treeviz.grow(treeviz.load("iris", categorical=["petal length"]), "id3", max_depth=1)._tree
    assert [len(fold(tree, 9, opened=[0] * clicks)[0]) for clicks in range(4)] == [8, 20, 32, 43]
    assert 43 in fold(tree, 9, keep=[43])


@pytest.mark.parametrize("classes", [0, 3])
def test_every_threshold_has_its_histogram_unless_they_are_declined(classes):
    tree = treeviz.grow(mixed_data(0, 200, 0.1, classes), max_depth=4)
    thresholds = sum(isinstance(node.split, Threshold) for node in tree._tree.nodes)
    assert tree.to_svg().count('class="cut"') == thresholds > 0
    assert 'class="cut"' not in tree.to_svg(detailed=False)


@pytest.mark.parametrize(
    ("extension", "start"), [("png", b"\x89PNG"), ("pdf", b"%PDF"), ("SVG", b"<svg"), ("dot", b"digraph")]
)
def test_export_by_extension(extension, start, tmp_path):
    treeviz.grow(treeviz.load("loan", language="zh")).export(tmp_path / f"tree.{extension}")
    assert (tmp_path / f"tree.{extension}").read_bytes().startswith(start)


def test_a_downloaded_table_holds_no_formula():
    frame = pd.DataFrame({"=a": ["=1+1", "@x", "-2", "+", "-x", " =y", None], "n": -1.5})
    lines = as_csv(frame).decode("utf-8-sig").splitlines()
    assert [line.rpartition(",")[0] for line in lines] == ["'=a", "'=1+1", "'@x", "-2", "+", "'-x", "' =y", ""]


def test_handouts_are_self_contained_and_inert():
    tree = odd_tree("<img src=x>")
    frame = pd.DataFrame({"<img src=x>": ["<script>"]})
    quiz = Quiz.of("<i>", Material(tree._training, tree._tree), EVERY_KIND, 0)
    pages = [
        handouts.derivation("<i>", frame, tree._training, tree._tree),
        worksheets.worksheet(quiz),
        worksheets.answer_key(quiz),
    ]
    pages[1] = (
        pages[1].replace((FOLDER / "printed_sheets.js").read_text("utf-8"), "").replace('<script type="module"></', "")
    )
    assert all("&lt;img src=x&gt;" in page and not re.search(r"<(img|script|link|i)\b|url\(", page) for page in pages)
    assert not re.search("Answer: [^_]", pages[1]) and pages[2].count("Answer:") == len(quiz.questions)


def test_a_large_trees_handout_says_that_it_is_cut():
    data = treeviz.load("diabetes")
    tree = treeviz.grow(data)
    page = handouts.derivation("Diabetes", data.frame, tree._training, tree._tree)
    assert "cut to its top levels" in page and "first 40 of 442 rows" in page


@pytest.mark.parametrize(
    ("name", "lines"),
    [
        ("wage-increase-first-year", ["wage-increase-", "first-year"]),
        ("YearsWithCurrManager", ["YearsWith", "CurrManager"]),
        ("Sepal.Length.centimetres", ["Sepal.Length.", "centimetres"]),
        ("free_sulfur_dioxide_mg", ["free_sulfur_", "dioxide_mg"]),
        ("Masters or Assoc-acdm", ["Masters or", "Assoc-acdm"]),
        ("since the 2004-05-31", ["since the", "2004-05-31"]),
    ],
)
def test_a_long_name_breaks_between_its_words(name, lines):
    assert Font(14).wrapped(name, 105) == lines


@pytest.mark.parametrize(
    "lines",
    [
        ["#1 OverTime is Yes and", "MonthlyIncome ≤ 3751.5"],
        ["#2 OverTime = No 且", "TotalWorkingYears > 2.5"],
        ["Department is Sales and", "EnvironmentSatisfaction is low"],
    ],
)
def test_a_condition_or_name_that_fits_a_wide_line_stays_whole(lines):
    assert Font(14).wrapped(" ".join(lines), 220) == lines


@pytest.mark.parametrize(("last", "is_shared"), [(None, True), ("u", False)])
def test_fractions_of_rows_are_explained_where_there_are_any(last, is_shared):
    """Two in three of the known values are u, so the row without one adds two thirds to that branch."""
    frame = pd.DataFrame({"a": ["u", "u", "v", last], "y": list("ppqp")})
    grown = treeviz.grow(treeviz.load(frame, "y"), "id3")
    tree, table = grown._tree, grown._training.table
    whole, root_alone = (Picture(tree, shown).svg for shown in (fold(tree, None), {0: []}))
    assert ("2.67 rows" in whole, "is shared" in whole) == (is_shared, is_shared)
    with_rates = Picture(tree, fold(tree, None), leaves=Leaves.of(tree, 0, table, None)).svg
    assert "is shared" not in root_alone + with_rates


def test_a_row_without_a_value_keeps_its_dot():
    """The two rows without an x go half to each side, so every count is whole."""
    frame = pd.DataFrame({"x": [0.1, 0.2, 0.8, 0.9, None, None], "y": list("ppqqpp")})
    svg = ElementTree.fromstring(treeviz.grow(treeviz.load(frame, "y", ignore=[]), max_depth=1).to_svg())
    assert len(svg.findall(".//*[@id='n0']/{*}rect[@width='8']")) == 6


def test_endless_answers_are_not_shortened_alike():
    frame = pd.DataFrame({"x": [f"{LONG * 2} {word} {LONG * 2}" for word in ("rum", "jam")] * 2, "y": list("pqpq")})
    svg = treeviz.grow(treeviz.load(frame, "y", ignore=[]), "id3").to_svg()
    assert "rum" in "".join(lines_of(svg, "e1")) and "jam" in "".join(lines_of(svg, "e2"))


def test_a_stub_of_a_regression_gives_the_range_of_its_leaves():
    frame = pd.DataFrame({"x": range(8), "y": [1.5, 1.5, 2.5, 2.5, 70.5, 70.5, 90.5, 90.5]})
    svg = treeviz.grow(treeviz.load(frame, "y", "regression", ignore=[])).to_svg(max_nodes=3)
    assert lines_of(svg, "s1") + lines_of(svg, "s2") == ["1.5 to 2.5", "+ 2 nodes", "70.5 to 90.5", "+ 2 nodes"]
