"""Actions, Undo and the bounds, on the app without a browser."""

import io
from itertools import pairwise

import pandas as pd
import pytest
from driver import Visit
from helpers import mixed_frame

import treeviz
from treeviz.workspace.actions import cell_actions, table_actions, view_actions
from treeviz.workspace.state import history

SMALL = treeviz.load("tennis").frame.to_csv(index=False).encode()
LARGE = mixed_frame(0, 200).to_csv(index=False).encode()


def act(visit, action):
    visit.app.session_state.session.pending.append(action)
    return visit.run()


def typing(row, column, text):
    return cell_actions.edit_cells(lambda study: study.edits.typing({(row, column): text}, lambda _: None))


def test_what_an_upload_filled_in_does_not_follow_to_a_sample():
    recipe = Visit().upload(LARGE).set("selectbox", "Dataset", "wine").study.recipe
    assert (recipe.algorithm, recipe.max_depth, recipe.max_leaf_nodes) == ("id3", 5, None)


def test_the_full_tree_and_auto_buttons_bind_no_other_table():
    visit = Visit().upload(LARGE).click("Show the full tree")
    assert visit.study.recipe.max_depth is None and visit.study.tree.leaves > 12
    assert visit.upload(LARGE, "next.csv").study.is_auto
    assert visit.set("selectbox", "Dataset", visit.first_upload).study.tree.leaves > 12
    assert visit.click("Use Auto").study.is_auto
    assert visit.set("selectbox", "Dataset", "loan").study.recipe.max_depth == 5
    assert visit.set("selectbox", "Dataset", visit.first_upload).study.is_auto


def test_a_pruned_tree_binds_no_other_table_and_gives_way_to_the_full_one():
    visit = Visit("/?leaves=auto").upload(LARGE).go("prune", tab="pruning", step="1").click("Use this tree")
    assert visit.study.recipe.prune == "cost_complexity"
    assert visit.upload(LARGE, "next.csv").study.recipe.prune is None
    assert visit.set("selectbox", "Dataset", visit.first_upload).study.recipe.prune == "cost_complexity"
    full = treeviz.grow(treeviz.load(io.BytesIO(LARGE)), "cart")
    assert visit.go("tree").click("Show the full tree").study.tree.leaves == len(full.to_rules().splitlines())
    assert visit.set("selectbox", "Dataset", "loan").study.is_auto


def test_an_upload_in_the_middle_of_growth_opens_finished_and_its_undo_is_pointed_out():
    visit = Visit("/?tab=growth&step=1").upload(LARGE)
    assert visit.study.is_auto and visit.study.view.tab == "" and not visit.components("film")
    assert "Undo has taken table.csv out of your workspace" in visit.click("Undo").text
    assert visit.click("Bring it back").study.view.data == visit.first_upload


def test_the_number_of_leaves_outlasts_a_look_at_the_depth():
    visit = Visit("/?data=wine&leaves=30").set("segmented_control", "Size", "Depth")
    assert visit.set("segmented_control", "Size", "Leaves").study.recipe.max_leaf_nodes == 30


@pytest.mark.parametrize("link", ["/build", "/data?tab=edit"])
def test_there_is_one_undo(link):
    assert [each.label for each in Visit(link).app.button].count("Undo") == 1


def test_a_cell_that_arrives_late_goes_to_its_own_table():
    visit = act(Visit("/?data=iris"), table_actions.on_table("tennis", typing(-1, 0, "Fog")))
    assert visit.study.view.data == "iris" and not visit.study.edits
    assert visit.set("selectbox", "Dataset", "tennis").study.edited.raw.frame.iat[-1, 0] == "Fog"
    assert (
        "no longer in your workspace"
        in act(visit, table_actions.on_table("own-1", typing(-1, 0, "x"))).app.error[0].value
    )


def test_the_editor_offers_the_edits_that_a_link_left_out():
    visit = act(Visit("/?data=tennis"), typing(-1, 0, "Fog"))
    visit.set("toggle", "Use my edits", False).go("data", tab="edit")
    assert len(visit.click("Go on with my edits").study.edits) == 1


def test_a_tables_own_settings_stay_with_it():
    visit = Visit("/?data=watermelon&ties=0.5&test=10").upload(LARGE)
    assert (visit.study.view.ties, visit.study.held_out) == ((), 10)
    assert visit.set("selectbox", "Dataset", "loan").study.held_out == 0
    view = visit.set("selectbox", "Dataset", "watermelon").study.view
    assert (view.ties, view.test) == ((((0,), 5),), 10)


def test_size_is_one_control_and_remembers_the_depth():
    visit = Visit("/?data=wine&depth=1").set("button_group", "Size", "Leaves").set("select_slider", "Max leaves", 5)
    assert (visit.study.tree.leaves, visit.study.recipe.max_depth) == (5, None)
    assert visit.set("button_group", "Size", "Depth").study.tree.leaves == 2


def test_every_change_can_be_undone_and_redone():
    visit = Visit("/build")
    steps = [
        lambda: visit.click("Make this split"),
        lambda: visit.set("radio", "Criterion", "cart"),
        lambda: act(visit, typing(-1, 0, "young")),
        lambda: visit.upload(SMALL),
        lambda: visit.set("selectbox", "Target", "Wind"),
        lambda: act(visit, table_actions.change_reading(header=False)),
        lambda: act(visit, table_actions.remove_table(visit.first_upload, "table.csv")),
        lambda: act(visit, view_actions.CLEAR),
    ]

    def seen():
        return visit.study.state.workspace, visit.study.view, visit.study.tree.fingerprint

    states = [seen()] + [step() and seen() for step in steps]
    assert all(one != other for one, other in pairwise(states))
    assert [visit.click("Undo") and seen() for _ in steps] == states[-2::-1]
    assert [visit.click("Redo") and seen() for _ in steps] == states[1:]


def test_a_refused_change_leaves_no_trace():
    visit = Visit("/data").upload(SMALL)
    before = visit.study.state
    act(visit, cell_actions.edit_cells(lambda study: study.edits.deleting(range(-14, 0))))
    assert "no rows" in visit.app.error[0].value and visit.study.state == before


def test_a_link_to_a_sample_draws_the_books_table_whatever_was_edited():
    visit = act(Visit(), typing(-4, 2, "no"))
    assert "Credit rating wins" in visit.text
    visit.go("lessons").widget("button", "Read").click()
    assert "Owns a house wins" in act(visit.run().go("tree"), view_actions.change_view(tab="scores")).text
    assert "Credit rating wins" in visit.set("toggle", "Use my edits", True).text


def test_each_sheet_keeps_its_own_edits():
    book = io.BytesIO()
    with pd.ExcelWriter(book) as writer:
        for name in ("first", "second"):
            pd.DataFrame({"a": [1, 2, 3], "y": list("pqq")}).to_excel(writer, sheet_name=name, index=False)
    visit = act(Visit("/data?file_options=1").upload(book.getvalue()), typing(-1, 0, "9"))
    assert list(visit.set("selectbox", "Sheet", "second").study.loaded.frame["a"]) == [1, 2, 3]
    assert "Another sheet or separator has 1 edit of yours" in visit.text
    assert list(visit.set("selectbox", "Sheet", "first").study.loaded.frame["a"]) == [1, 2, 9]


def test_an_edit_changes_no_guess():
    visit = Visit().upload(b"id,x,y\n" + b"".join(b"%d,%d,%d\n" % (k, k % 4, k % 2) for k in range(8)))
    for edit in (typing(-1, 0, "0"), typing(-2, 0, "0"), typing(-1, 2, "0.5")):
        act(visit, edit)
    assert (visit.study.schema.names, visit.study.schema.task) == (["x"], "classification")


def test_a_built_tree_follows_an_edit_and_the_labels():
    visit = Visit("/build").click("Make this split")
    act(act(visit, typing(-1, 0, "young")), view_actions.change_view(labels="zh"))
    assert "Where 年龄 is 青年: 6 rows" in visit.text


def test_a_tree_pruned_part_of_the_way_is_used_as_it_was_shown():
    visit = Visit("/prune?data=moons&algorithm=cart&tab=pruning&method=validation_pre")
    figures = next(line for line in visit.text.split("  ") if "training accuracy" in line)
    leaves, _, training, validation = figures.strip().split(" · ")
    said = f"{leaves} · {training.split()[-1]} right on its own rows, {validation.split()[-1]} on validation rows"
    assert said in visit.click("Use this tree").text and visit.study.view.start


def test_answers_and_a_typed_row_outlast_a_change_of_page():
    visit = Visit("/practice")
    visit.widget("text_input", "Your answer").set_value("0.971")
    visit.click("Check").go("predict").set("selectbox", "Owns a house", "yes")
    assert "You have 1 right" in visit.go("practice").text
    assert "Approved = yes" in visit.go("predict").text


@pytest.mark.parametrize(
    ("link", "sentence"),
    [
        ("/forest?data=iris&leaves=3&trees=10", "They do not use the sidebar's size."),
        ("/forest?data=iris&algorithm=j48&root=1&tab=instability", "use your tree or the sidebar's pruning."),
    ],
)
def test_a_page_says_which_settings_it_leaves_out(link, sentence):
    assert sentence in Visit(link).text


def test_a_full_workspace_refuses_more_and_keeps_what_it_has(monkeypatch):
    monkeypatch.setattr(history, "MAX_TABLES", 2)
    visit = Visit().upload(SMALL).upload(LARGE).upload(SMALL).upload(SMALL, "third.csv")
    assert "up to 2 tables" in visit.app.error[0].value
    assert [file.name for file in visit.study.state.workspace.uploads.values()] == ["table.csv", "table.csv (2)"]
