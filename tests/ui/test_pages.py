import re

import plotly.graph_objects as go
import pytest
from driver import TABS, Visit
from helpers import ODD_TABLES, as_file

import treeviz
from treeviz.draw import backend, placing
from treeviz.export.snippet import row_list
from treeviz.workspace.derived import study as studies
from treeviz.workspace.derived.cache import SHARED
from treeviz.workspace.derived.compared import compared_trees


def test_it_opens_on_the_loan_tree():
    assert "Owns a house wins with 0.420 bits, ahead of Credit rating with 0.363." in Visit().text


@pytest.mark.parametrize(
    ("link", "expected"),
    [
        ("/?data=iris&algorithm=cart&depth=3&node=2", "petal width wins with a Gini index of 0.110"),
        ("/?data=loan&labels=zh&tab=working", "0.971 − 0.551"),
        ("/data?data=penguins", "344 rows and 7 features, to predict species (3 classes), with 19 missing values"),
        ("/criteria?mix=1,1,1,1", "2.000 bits"),
        ("/prune?data=iris&algorithm=cart&cuts=2:4.25&tab=pruning", "so it recommends no size"),
        # Zhou's figure 4.6, after its first split.
        (
            "/prune?data=watermelon&test=book&root=4&tab=pruning&method=validation_pre",
            "3 leaves · depth 1 · training accuracy 70% · validation 71.4%",
        ),
        ("/criteria?data=iris", "1.585 bits"),
        ("/?data=iris&algorithm=cart&cuts=2:4.75", "petal length ≤ 4.75 was your choice"),
        ("/?data=iris&cuts=2:99,9:1,0~1", "petal length wins"),
        ("/compare?data=watermelon", "The cause is multiway against binary splits, not the criterion."),
        ("/compare?data=wine&depth=2&node=2&tab=differences", "Where flavanoids > 1.575 in A, they disagree on 4 rows"),
        ("/compare", "the trees are the same"),
        ("/compare?data=wine&tab=quality", "no winner"),
        ("/predict?data=tennis", "predicts Play = No, with probability 100%"),
        ("/prune?data=watermelon&test=book&root=4&tab=pruning&method=validation_pre", "from 3/7 to 5/7"),
        ("/evaluate?data=watermelon&test=book&prune=validation_post", "cannot test it too"),
        ("/forest?data=iris", "A forest of 50 trees"),
        ("/lessons", "Can an ID column fool the tree?"),
        ("/practice?sheet=7", "Question 1 of 11"),
        ("/?data=/etc/passwd&depth=x&node=999&types=1", "Owns a house wins"),
    ],
)
def test_a_link_opens_its_view(link, expected):
    assert expected in Visit(link).text


@pytest.mark.parametrize("table", ["watermelon_gaps", "sine", *ODD_TABLES])
def test_every_tab_of_every_page(table):
    visit = Visit(f"/?data={table}&test=25")
    if table in ODD_TABLES:
        visit.upload(as_file(ODD_TABLES[table]))
    for page, tabs in TABS.items():
        for tab in tabs:
            visit.go(page, tab=tab, test="25")
            assert not visit.app.error
            for chart in visit.charts:  # Plotly's script would pass over a wrong name without a word
                valid = go.Figure(chart).to_plotly_json()
                assert valid["layout"].keys() == chart["layout"].keys()
            assert any('class="tv-lead"' in each.proto.body for each in visit.app.get("html"))
    assert visit.study.view.data == (visit.first_upload if table in ODD_TABLES else table)


def test_a_bad_file_changes_nothing():
    visit = Visit("/?data=iris&depth=2").upload(b"a,y\n1,p\n2,q\n3,4,p\n")
    assert "Line 4 has 3 cells" in visit.app.error[0].value
    assert (visit.study.view.data, visit.study.tree.depth) == ("iris", 2)
    assert not visit.click("Dismiss").app.error


def test_an_upload_stays_with_its_visitor():
    def shared():
        return sum(len(function.cache) for function in SHARED._functions.values())

    first, before = Visit(), shared()
    first.upload(b"secret,y\nu,p\nv,q\n")
    assert "secret wins" in first.text and "secret" not in str(first.app.query_params)
    assert shared() == before
    assert "secret" not in Visit("/?data=own").text


def test_selecting_a_node_does_not_regrow_the_tree():
    visit = Visit("/?data=wine")
    tree = visit.study.tree
    assert visit.go("tree", node="2").study.tree is tree and visit.study.view.node == 2


def test_growth_stops_at_the_node_limit_and_says_so(monkeypatch):
    monkeypatch.setattr(studies, "MAX_NODES", 9)
    visit = Visit("/?data=diabetes&depth=all")
    assert len(visit.study.tree) == 9 and "limit of 9 nodes" in visit.text


def test_a_column_with_more_categories_than_the_node_limit_is_passed_over_by_name(monkeypatch):
    monkeypatch.setattr(studies, "MAX_NODES", 30)
    lines = [f"s{k % 40},{k % 40 + k % 3},{'yes' if k % 40 < 20 else 'no'}" for k in range(240)]
    visit = Visit("/").upload("\n".join(["shop,x,y", *lines]).encode()).set("radio", "Criterion", "id3")
    assert visit.study.tree.features_used == {1}
    assert "shop is passed over: a branch for each of its 40 categories" in visit.text
    assert "open_tree" in visit.opening("tree.downloads", "More").app.code[0].value  # `grow` would split on it.


def test_a_built_tree_is_used_until_it_is_switched_off():
    visit = Visit("/build").click("Make this split")
    assert "Age (young | middle-aged | old) was your choice" in visit.click("Done").go("tree", node="0").text
    assert "was your choice, with a Gini index of 0.427" in visit.set("radio", "Criterion", "cart").text
    assert "Owns a house wins" in visit.click("Back to the algorithm's tree").text


def test_without_graphviz_the_app_still_works(monkeypatch):
    def missing(*_, **__):
        raise backend.NoGraphviz("no libraries")

    monkeypatch.setattr(backend, "run", missing)
    placing._centres.cache_clear()
    visit = Visit().upload(as_file(treeviz.load("tennis").frame))
    assert visit.app.get("graphviz_chart")
    assert "Humidity wins" in visit.set("selectbox", "Node", 1).text


@pytest.mark.parametrize(
    "link",
    [
        "/?data=loan&labels=zh",
        "/?data=watermelon&test=book&root=4&prune=validation_post",
        '/?data=penguins&algorithm=rpart&alpha=0.02&test=30&balanced=1&types={"year":"category"}&ignore=["sex"]',
        "/?data=diabetes&depth=3&test=10&prune=validation_pre&min_leaf=5",
    ],
)
def test_the_python_on_show_grows_the_same_tree(link, tmp_path, monkeypatch):
    visit = Visit(link)
    code, parts, names = visit.opening("tree.downloads", "More").app.code[0].value, visit.study.parts, {}
    monkeypatch.chdir(tmp_path)
    for name, table in (("test", parts.test), ("validation", parts.validation)):
        (tmp_path / f"{name}.txt").write_text(row_list(table) if table else "")
    exec(code, names)
    assert names["tree"].to_dict() == treeviz.Tree(visit.study.tree).to_dict()


def test_a_long_group_is_listed_only_once_its_edge_has_grown():
    rows = "".join(f"district {k % 26},{'pq'[k % 2]}\n" for k in range(104))
    visit = Visit("/?algorithm=cart").upload(f"place,y\n{rows}".encode())
    assert visit.components("canvas")[0]["footnotes"][0].startswith("place, group 1: district 0,")
    assert not visit.go("tree", algorithm="cart", tab="growth").components("canvas")[0]["footnotes"]


def test_a_batch_shows_its_predictions_first_and_warns_of_unseen_categories():
    visit, label = Visit("/predict?tab=batch"), "A table with the same column names"
    visit.upload(b"Owns a house,Has a job\nyes,no\nno,no\n", label=label)
    assert visit.app.dataframe[0].value.iloc[:, 0].tolist() == ["yes", "no"] and "in doubt" not in visit.text
    assert list(visit.app.dataframe[0].value)[::3] == ["Predicted Approved", "Owns a house"]
    visit.upload(b"Owns a house,Has a job\nrents,part\nno,part\nno,no\nyes,\n", label=label)
    assert "no “rents” in “Owns a house”. So the predictions for 2 rows are in doubt." in visit.text


def test_a_batch_is_told_the_columns_that_it_needs_and_its_predictions_take_the_trees_place():
    visit = Visit("/predict?tab=batch")
    assert "It needs “Has a job” and “Owns a house”" in visit.text and visit.components("canvas")
    visit.upload(b"#,Owns a house,Has a job\n7,yes,no\n9,no,no\n", label="A table with the same column names")
    assert not visit.components("canvas")
    listed = visit.app.dataframe[0].value  # The file's own “#” stands beside the rows' numbers.
    assert (listed.index.tolist(), listed["#"].astype(int).tolist()) == ([1, 2], [7, 9])


def test_a_changed_row_no_longer_claims_its_class():
    visit = Visit("/predict?data=iris")
    assert "In the table, species is setosa" in visit.text
    assert "Before that, species was setosa" in visit.set("text_input", "petal length", "5").text


@pytest.mark.parametrize(("link", "is_said"), [("test=20", True), ("", False), ("test=20&sheet=1", False)])
def test_practice_says_when_it_leaves_the_test_rows_out(link, is_said):
    text = Visit(f"/practice?data=iris&{link}").text
    assert ("about the 120 training rows, of the table's 150" in text, "training rows, of" in text) == (is_said,) * 2


def test_without_graphviz_the_lessons_still_open(monkeypatch):
    def missing(*_, **__):
        raise backend.NoGraphviz("no libraries")

    monkeypatch.setattr(backend, "run", missing)
    placing._centres.cache_clear()
    SHARED.forget_all()
    try:
        text = Visit("/lessons").text
    finally:
        SHARED.forget_all()
    assert "How does ID3 grow a tree?" in text and "no libraries" not in text


def drawn_side_by_side(visit):
    """Give the trees that are compared, and the nodes that each one's picture shows."""
    pictures = [canvas["drawings"][0]["svg"] for canvas in visit.components("canvas")]
    return compared_trees(visit.study), [set(map(int, re.findall(r'id="n(\d+)"', svg))) for svg in pictures]


def test_trees_side_by_side_fold_the_branches_that_they_share_alike():
    """On the left ID3 spends one node more than CART. On the right both grow the same long chain."""
    left = [
        f"left,{colour},{x},{'p' if colour == 'red' else 'q'}" for x in range(40) for colour in ("red", "tan", "blue")
    ]
    right = [f"right,{colour},{x},{'uv'[x % 2]}" for x in range(40) for colour in ("red", "tan", "blue")]
    visit = Visit("/compare?depth=all&algorithm=id3&against=cart")
    compared, (ours, theirs) = drawn_side_by_side(visit.upload("\n".join(["side,colour,x,y", *left, *right]).encode()))
    assert {(one in ours, other in theirs) for one, other in compared.comparison.shared} == {
        (True, True),
        (False, False),
    }


def test_folded_trees_side_by_side_show_the_branches_of_their_first_difference():
    compared, drawn = drawn_side_by_side(Visit("/compare?data=penguins&depth=all&against=cart,c45"))
    for each, first, nodes in zip(compared.grown, compared.comparison.differences[0], drawn, strict=True):
        assert {first, *each.tree.nodes[first].children} <= nodes < set(range(len(each.tree)))
