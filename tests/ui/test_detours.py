"""Nothing that a visitor brought or made is lost, whatever detour they take through the pages and their widgets."""

from driver import Visit, act
from helpers import as_file

import treeviz
from treeviz.workspace.actions import cell_actions, view_actions

SHOP = b"Shop report\ndiscount,size,sold\n12%,5.1,no\n15%,4.9,no\n30%,6.3,yes\n45%,5.8,yes\n9%,-1,no\n"


def typing(row, column, text):
    """Return the action of typing into a cell, where the table's last row is -1."""
    return cell_actions.edit_cells(lambda study: study.edits.typing({(row, column): text}, lambda _: None))


def edited_shop():
    return act(Visit("/data?tab=edit").upload(SHOP, "shop.csv"), typing(-4, 0, "20"))


def cell(visit, row, column):
    """Return the text that the editor shows in a cell, counting from 1."""
    (grid,) = visit.components("grid")
    _, texts = grid["rows"][row - 1]
    return texts[column - 1]


def root_feature(visit):
    tree = visit.study.tree
    return tree.schema.names[tree.nodes[0].split.feature]


def test_an_upload_outlasts_use_this_tree():
    visit = Visit("/prune?tab=pruning").upload(as_file(treeviz.load("penguins").frame), "birds.csv")
    (player,) = visit.set("selectbox", "Target", "island").components("pruning")
    act(visit, view_actions.change_view(step=len(player["reel"]["frames"]) - 1)).click("Use this tree")
    act(visit, view_actions.change_view(tab="rows"))
    assert visit.widget("selectbox", "Dataset").value == visit.first_upload
    assert visit.widget("selectbox", "Target").value == "island" and "prune=" in visit.link


def test_edits_and_roles_outlast_a_file_option():
    visit = act(edited_shop(), view_actions.change_view(tab="columns")).set("selectbox", "Target", "size")
    act(visit, view_actions.change_view(tab="table")).set("toggle", "File options", True)
    assert "4 rows and 2 features, to predict size" in visit.set("text_input", "Missing-value markers", "-1").text
    assert "to predict 5.1" in visit.set("selectbox", "Header", 3).text
    assert cell(act(visit, view_actions.change_view(tab="edit")), 1, 1) == "20"


def test_edits_and_roles_outlast_the_labels_and_back():
    link, moved = '/data?data=loan&tab=edit&ignore=["Age"]', "At the root, the tree now splits on"
    visit = act(Visit(link), typing(-4, 2, "no"))
    assert f"{moved} Credit rating" in visit.text
    assert f"{moved} Credit rating" in visit.back_to(link).click("Go on with my edits").text
    visit.opening("more").set("toggle", "中文 labels", True)
    assert f"{moved} 信贷情况" in visit.text and "3 features" in visit.text and cell(visit, 12, 3) == "否"


def test_a_built_tree_outlasts_prune_and_a_reload():
    visit = Visit("/build").click("Make this split").click("Grow on from here").go("prune")
    act(visit, view_actions.change_view(tab="pruning")).set("selectbox", "Method", "pessimistic")
    assert root_feature(visit.set("slider", "Confidence (lower prunes more)", 0.24)) == "Age"
    assert "Age?" in visit.picture
    assert "only a second file can test it" in visit.go("evaluate").text
    visit = visit.set("toggle", "Balance the classes", True).go("tree").reloaded()
    link = visit.link
    assert root_feature(visit) == "Age"
    assert root_feature(visit.click("Back to the algorithm's tree")) == "Owns a house"
    assert root_feature(visit.back_to(link)) == "Age"


def test_an_edited_table_keeps_its_units():
    visit = act(edited_shop().go("predict"), view_actions.change_view(tab="batch"))
    visit.upload(b"discount\n24%\n26%\n", label="A table with the same column names")
    assert visit.reloaded().download("Download as CSV").decode().splitlines()[1:] == [
        "24%,no,1.0,0.0",
        "26%,yes,0.0,1.0",
    ]


def test_a_saved_tree_stays_open(tmp_path):
    treeviz.grow(treeviz.load("iris")).save(tmp_path / "iris.json")
    visit = Visit("/predict").upload((tmp_path / "iris.json").read_bytes(), "iris.json")
    visit = visit.go("tree").set("selectbox", "Dataset", "tennis").go("predict").reloaded()
    assert "In use: the saved tree iris.json" in visit.text
    assert "petal length" in visit.picture


def test_undo_redo_and_clearing_for_good():
    visit = edited_shop()
    link = visit.link
    assert [cell(visit.click(name), 2, 1) for name in ("Reset", "Undo", "Redo")] == ["15%", "20", "15%"]
    assert act(visit, view_actions.CLEAR).click("Undo").study.upload.name == "shop.csv"
    assert act(visit, view_actions.CLEAR).click("Delete it for good").study.view.data == "loan"
    assert visit.widget("button", "Undo").disabled
    assert "not in your workspace" in visit.reloaded(link).text


def test_edits_and_roles_outlast_a_look_at_a_sample():
    visit = edited_shop().set("selectbox", "Target", "size").set("selectbox", "Dataset", "loan")
    act(visit, typing(-4, 2, "no"), view_actions.change_view(tab="columns")).set("selectbox", "Target", "Age")
    act(visit, view_actions.change_view(tab="edit")).set("selectbox", "Dataset", visit.first_upload)
    assert "to predict size" in visit.text and cell(visit, 2, 1) == "20"
    assert "to predict Age" in visit.set("selectbox", "Dataset", "loan").text and cell(visit, 12, 3) == "no"


def test_an_upload_and_its_edits_outlast_a_change_of_language():
    visit = Visit("/data?tab=edit").upload(
        "".join(f"{k % 7},{k % 3},{'是否'[k % 7 > 2]}\n" for k in range(20)).encode()
    )
    act(visit, typing(-19, 0, "6")).click("中文")
    assert cell(visit, 2, 1) == "6" and root_feature(visit) == "第 1 列"
