"""The tree in use: edits that combine, the trees to start from, and the way back."""

import json

import pytest
from driver import Visit, act
from helpers import mixed_frame, outline
from sklearn.tree import DecisionTreeClassifier

import treeviz
from treeviz.engine.manual_splits import ManualSplit
from treeviz.workspace.actions import cell_actions, role_actions, saved_trees, tree_editing, view_actions
from treeviz.workspace.actions.tree_editing import apply_split, grow_below, make_leaf
from treeviz.workspace.state.workspace import Upload

BACK = "Back to the algorithm's tree"
IRIS = "data=iris&algorithm=cart&depth=3"
TABLE = mixed_frame(0, 600).to_csv(index=False).encode()


def shape(visit):
    return outline(treeviz.Tree(visit.study.tree))


def saving(tree):
    return saved_trees.open_file(Upload("tree.json", json.dumps(tree.to_dict()).encode()))


def test_growing_on_keeps_a_cut_and_calls_each_tree_by_its_own_name():
    visit = act(Visit(f"/?{IRIS}"), apply_split((), ManualSplit(1, 3.05)), make_leaf((0,)), make_leaf((1,)))
    assert visit.study.tree.leaves == 2
    act(visit, grow_below(())).click("Edit the tree")
    iris = treeviz.load("iris")
    x, y = iris.frame[iris.features], iris.frame[iris.target]
    sides = x["sepal width"] <= 3.05, x["sepal width"] > 3.05
    right = sum((DecisionTreeClassifier(max_depth=2).fit(x[s], y[s]).predict(x[s]) == y[s]).sum() for s in sides)
    assert f"Your tree has training accuracy {right / 150:.1%}".replace(".0%", "%") in visit.text
    assert "The algorithm's has 97.3% with 5" in visit.text
    assert "At the root, it splits on sepal width, and the algorithm's on petal length." in visit.text


@pytest.mark.parametrize("page", ["data", "compare", "evaluate", "prune", "predict", "forest", "practice"])
def test_every_page_has_the_tree_and_the_way_back_and_forth(page):
    visit = Visit("/build?trees=10").click("Make this split").go(page)
    own = shape(visit)
    assert own.startswith("Age(") and "it splits on Age, and the algorithm's on Owns a house" in visit.text
    assert shape(visit.click(BACK)).startswith("Owns a house(") and "In use" not in visit.text
    assert shape(visit.click("Back to your tree")) == own and visit.study.view.page == page


def test_build_is_the_address_of_tree_while_it_is_started_empty():
    visit = Visit("/?data=tennis").click("Edit the tree").click("An empty tree")
    assert visit.link == "/build?data=tennis&tab=edit" and len(visit.study.tree) == 1
    assert visit.click("Make this split").go("data").go("tree").link.startswith("/build?")
    assert visit.click(BACK).link.startswith("/?")


def test_another_table_starts_empty_while_building_and_each_keeps_its_tree():
    visit = Visit("/build").click("Make this split")
    own = shape(visit)
    assert len(visit.upload(TABLE).study.tree) == 1 and visit.link.startswith("/build?")
    assert shape(visit.set("selectbox", "Dataset", "loan")) == own
    assert visit.click("Done").set("selectbox", "Dataset", visit.first_upload).study.tree.splits


def test_a_tree_outlasts_a_closed_tab():
    visit = Visit("/build").click("Make this split")
    assert shape(visit.reloaded("/build").click("Back to your tree")) == shape(visit)


def asked(visit):
    tree = visit.study.tree
    return [tree.schema.names[tree.nodes[index].split.feature] for index in tree.splits]


def test_a_cut_keeps_its_categories_when_cells_are_edited_or_the_edits_switched_off():
    def sunny_side():
        tree = visit.study.tree
        return sorted(tree.schema.features[0].categories[code] for code in min(tree.nodes[0].split.groups, key=len))

    visit = act(Visit("/?data=tennis&algorithm=cart"), apply_split((), ManualSplit(0, (0,))))
    assert sunny_side() == ["Sunny"]
    act(visit, cell_actions.edit_cells(lambda study: study.edits.typing({(-14, 1): "Foggy"}, lambda _: None)))
    assert "Foggy" in visit.study.schema.features[0].categories and sunny_side() == ["Sunny"]
    assert visit.set("toggle", "Use my edits", False) and sunny_side() == ["Sunny"]


def test_the_last_tree_outlasts_an_edited_cell():
    visit = Visit("/build?data=iris").click("Make this split").click(BACK)
    act(visit, cell_actions.edit_cells(lambda study: study.edits.typing({(-1, 0): "6"}, lambda _: None)))
    assert asked(visit.click("Back to your tree")) == ["sepal length"]


@pytest.mark.parametrize("is_a_step", [False, True])
def test_one_click_goes_back_from_a_tree_that_is_pruned_and_cut(is_a_step):
    link = "/?data=iris&algorithm=cart" + ("" if is_a_step else "&prune=cost_complexity&alpha=0.05")
    visit = Visit(link)
    if is_a_step:
        visit.go("prune", tab="pruning", step="3").click("Use this tree")
    own = shape(act(visit, apply_split((), ManualSplit(0, 5.75))))
    assert shape(visit.click(BACK)) == shape(Visit(link)) and "In use" not in visit.text
    assert shape(visit.click("Back to your tree")) == own


def test_a_threshold_is_typed_as_its_column_is_written():
    rows = b"day;price;y\n2024-01-10;1,5;p\n2024-02-10;4,5;q\n2024-03-10;2,5;q\n2024-04-10;3,5;p\n"
    visit = Visit("/build").upload(rows).set("selectbox", "Split on", 1)
    visit.widget("text_input", "Threshold").set_value("2,75")
    assert visit.click("Make this split").study.tree.nodes[0].split.value == 2.75
    visit = act(visit, make_leaf(())).set("selectbox", "Split on", 0).set("text_input", "Threshold", "2024-02-01")
    assert [node.rows for node in visit.click("Make this split").study.tree.nodes] == [4, 1, 3]
    for text in ("2030-01-01", "soon", ""):
        assert visit.set("text_input", "Threshold", text).app.error and len(visit.study.tree) == 3


def test_a_tree_by_hand_outlasts_an_ignored_column_and_a_new_category():
    visit = Visit("/build").set("selectbox", "Split on", 3).click("Make this split")
    own = shape(visit)
    assert shape(act(visit, role_actions.ignore_columns(["Age"], True))) == own
    visit = Visit("/build").click("Make this split").click("Make this split")
    act(visit, cell_actions.edit_cells(lambda study: study.edits.typing({(-15, 0): "a child"}, lambda _: None)))
    tree = visit.study.tree
    assert [tree.nodes[k].rows for k in tree.splits] == [15, 4]  # the young, but for the first of them


@pytest.mark.parametrize("method", ["cost_complexity", "pessimistic", "validation_post"])
@pytest.mark.parametrize("edits", ["", "&cuts=:leaf,0=0.3,:grow"])
def test_a_step_of_pruning_is_used_as_shown_and_going_back_gives_no_third_tree(method, edits):
    link = "data=moons&algorithm=cart&depth=4"
    visit = Visit(f"/prune?{link}&tab=pruning&method={method}&step=3{edits}")
    leaves = next(line for line in visit.text.split("  ") if "training accuracy" in line).split(" · ")[0].strip()
    assert f"{visit.click('Use this tree').study.tree.leaves} leaves" == leaves and "the tree you pruned" in visit.text
    assert visit.reloaded().study.tree.nodes == visit.study.tree.nodes
    assert visit.click(BACK).study.tree.nodes == Visit(f"/?{link}").study.tree.nodes


def test_a_saved_tree_is_on_every_page_once_its_rows_are_and_can_be_edited():
    tree = treeviz.grow(treeviz.load("iris"), "cart", max_depth=2, root="sepal width")
    visit = act(Visit(), saving(tree))
    for page in ("tree", "compare", "evaluate", "prune"):
        assert "tree.json has 4 leaves, grown on 150 rows" in visit.go(page).text
    assert shape(visit.set("selectbox", "Dataset", "iris")) == outline(tree)
    assert "In use: the saved tree tree.json" in visit.go("evaluate").text
    assert f"{tree.score(treeviz.load('iris')):.1%}" in visit.text
    assert act(visit, make_leaf((0,))).study.tree.leaves == 3
    assert visit.click(BACK).study.tree.nodes == Visit("/?data=iris&algorithm=cart&depth=2").study.tree.nodes
    assert visit.set("selectbox", "Dataset", "loan").study.recipe.max_depth == 5


def test_other_rows_change_a_saved_tree_only_when_asked():
    frame = treeviz.load("iris").frame
    tree = treeviz.grow(treeviz.load(frame[::2]), "cart", max_depth=2)
    visit = act(Visit("/?data=iris"), saving(tree))
    assert visit.study.saved_tree.nodes[0].rows == 75 and "its rows were others" in visit.text
    assert visit.click("Count it again on this table").study.tree.nodes[0].rows == 150
    assert act(visit, view_actions.change_view(test=25)).study.parts.test is None


def test_a_saved_trees_typed_row_outlasts_a_change_of_dataset():
    visit = act(Visit("/predict"), saving(treeviz.grow(treeviz.load("iris"), "cart", max_depth=1)))
    visit.set("text_input", "petal length", "1.2").set("selectbox", "Dataset", "wine")
    assert visit.widget("text_input", "petal length").value == "1.2" and "setosa" in visit.text


def test_too_many_edits_are_refused_and_the_tree_stays(monkeypatch):
    monkeypatch.setattr(tree_editing, "MAX_TREE_EDITS", 2)
    visit = Visit("/build").click("Make this split")
    assert "holds 2 changes" in visit.click("Make this split").app.error[0].value and visit.study.tree.leaves == 3
