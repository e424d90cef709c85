"""These tests give columns and values the user's own names, and cut columns into bins."""

import io
import json
import sqlite3
from dataclasses import replace

import pandas as pd
import pytest
from renaming import FILE, FRAME, RENAMINGS, after, opened

import treeviz
from treeviz.data.bins import read_edges
from treeviz.data.feature import CellFormat
from treeviz.draw.palette import class_colours
from treeviz.engine.manual_splits import ManualSplit
from treeviz.errors import TreevizError
from treeviz.export import saved
from treeviz.export.python_code import python_module
from treeviz.export.snippet import snippet
from treeviz.export.sql import sql_case
from treeviz.ui.pages.registry import MENU
from treeviz.workspace.actions import (
    cell_actions,
    prediction_actions,
    role_actions,
    table_actions,
    tree_editing,
    view_actions,
)
from treeviz.workspace.actions.column_actions import cut_into_bins, rename_column, rename_value, restore_names
from treeviz.workspace.derived import cache
from treeviz.workspace.derived.study import Study
from treeviz.workspace.lectures import lecture_file, lecturing
from treeviz.workspace.state.workspace import State, Upload

pytestmark = pytest.mark.usefixtures("unpacking_here")


def by_programs(tree, frame):
    module = {}
    exec(python_module(tree), module)
    with sqlite3.connect(":memory:") as database:
        frame.to_sql("rows", database)
        by_sql = [answer for (answer,) in database.execute(f"SELECT {sql_case(tree, 'sqlite')} FROM rows")]
    by_file = treeviz.open_tree(io.BytesIO(saved.to_json(tree).encode())).predict(frame).tolist()
    return [module["predict"](row) for row in frame.to_dict("records")], by_sql, by_file


def test_a_renaming_changes_words_and_no_number():
    settings = view_actions.change_view(test=25, root=0, cuts=(((0,), ManualSplit(1, 10.0)),))
    plain, named = opened(settings), opened(settings, *RENAMINGS)
    assert (named.schema.columns, named.schema.classes) == (["Gender", "fare", "deck", "Fate"], ("Lived", "Died"))
    assert named.loaded.frame["Fate"].tolist() == FRAME["srv"].map({0: "Died", 1: "Lived"}).tolist()
    assert replace(named.view, data=plain.view.data) == plain.view and named.tree.nodes == plain.tree.nodes
    assert named.parts.test.fingerprint == plain.parts.test.fingerprint
    assert class_colours(named.schema) == class_colours(plain.schema)
    assert after(named, restore_names("srv"), restore_names("sx")).state.work == plain.state.work


def test_programs_and_a_saved_tree_read_and_answer_in_the_files_words():
    study = opened(view_actions.change_view(root=0), *RENAMINGS)
    assert by_programs(study.tree, FRAME) == (FRAME["srv"].tolist(),) * 3
    again = saved.from_json(saved.to_json(study.tree).encode())
    assert (again.schema.classes, again.schema.features[0], again.recipe.root) == (
        ("Lived", "Died"),
        study.schema.features[0],
        "Gender",
    )


def test_a_saved_tree_with_names_that_do_not_fit_is_refused():
    record = saved.to_dict(opened(*RENAMINGS).tree)
    record["target"]["renamed"]["categories"] = ["Same", "Same"]
    with pytest.raises(TreevizError, match="new names do not fit"):
        saved.from_json(json.dumps(record).encode())


def test_the_snippet_grows_the_same_tree_from_the_file(tmp_path):
    study = opened(*RENAMINGS, cut_into_bins("fare", "24"), view_actions.change_view(root=0))
    (path := tmp_path / FILE.name).write_bytes(FILE.content)
    made = {}
    exec(snippet(str(path), "en", {}, study.loaded, study.roles, study.recipe, None, None), made)
    assert made["tree"].to_dict()["nodes"] == saved.to_dict(study.tree)["nodes"]


def test_a_tree_made_by_hand_and_edits_outlast_a_renaming():
    study = opened(*RENAMINGS[3:])
    study = after(
        study,
        tree_editing.start_from(study.grown, validation=False),
        rename_column("sx", "Who"),
        rename_value("sx", "ff", "Lady"),
    )
    typing = cell_actions.edit_cells(lambda now: now.edits.typing({(0, 0): "Lady", (0, 3): "1"}, lambda _: ""))
    edited = after(study, typing)
    assert dict(edited.edits.typed)[0, 0] == "ff" and set(edited.schema.features[0].categories) == {"Lady", "Man"}
    assert edited.tree.nodes[0].rows == len(FRAME) + 1
    assert [node.split for node in edited.tree.nodes] == [node.split for node in study.tree.nodes]


def test_named_classes_keep_their_names_under_another_target_and_back():
    study = opened(*RENAMINGS)
    other = after(study, role_actions.assign_roles(target="Gender"))
    assert set(other.schema.classes) == {"Man", "Woman"} and other.schema.column("srv").categories == ("Lived", "Died")
    assert (
        after(other, role_actions.assign_roles(target="Fate")).loaded.table.fingerprint
        == study.loaded.table.fingerprint
    )


@pytest.mark.parametrize(
    ("action", "sentence"),
    [
        (rename_column("fare", " "), "A name cannot be empty"),
        (rename_column("fare", "gender"), "“gender” is taken"),
        (rename_column("fare", "sx"), "“sx” is the original name of “Gender”"),
        (rename_column("fare", "x" * 101), "up to 100 characters"),
        (rename_value("srv", "1", "Died"), "“Died” is taken"),
        (rename_value("srv", "1", "0"), "“0” is the original name of “Died”"),
        (cut_into_bins("fare", "ten"), "“ten” is not a number"),
        (cut_into_bins("fare", "1e999"), "“1e999” is not a number"),
        (cut_into_bins("fare", ", ;"), "Type one threshold"),
        (cut_into_bins("fare", "1,000"), "could be one number or several"),
        (cut_into_bins("deck", "1, 3"), "runs from 1 to 3, so 3 does not divide it"),
    ],
)
def test_a_bad_name_or_edge_gets_a_sentence(action, sentence):
    with pytest.raises(TreevizError, match=sentence):
        opened(*RENAMINGS, action)


@pytest.mark.parametrize(
    ("text", "decimal", "edges"),
    [("8", ".", (8,)), ("10,5 -2.5", ".", (-2.5, 5, 10)), ("５，10、5", ".", (5, 10)), ("2,5; 7, 9", ",", (2.5, 7, 9))],
)
def test_edges_are_read_as_the_column_writes_its_numbers(text, decimal, edges):
    assert read_edges(text, CellFormat(decimal)).edges == edges


def test_a_target_in_bins_is_classified_without_its_own_numbers():
    regression = role_actions.assign_roles(target="fare", task="regression")
    edge = FRAME["fare"].sort_values().iloc[40]
    study = opened(regression, cut_into_bins("fare", f"24, {edge:g}"), prediction_actions.bring_test_file(FILE))
    expected = pd.cut(FRAME["fare"], [0, edge, 24, 99], labels=False).tolist()
    assert study.schema.classes == (f"at most {edge:g}", f"above {edge:g} up to 24", "above 24")
    assert study.loaded.table.y.tolist() == study.parts.test.y.tolist() == expected
    assert "fare" not in study.schema.names
    assert after(study, cut_into_bins("fare", "")).schema.task == "regression"


def test_programs_take_the_raw_numbers_of_a_feature_in_bins():
    study = opened(cut_into_bins("fare", "24"), rename_value("fare", "> 24", "Dear"))
    rows = pd.DataFrame({"sx": "mm", "fare": [23.9, 24, 24.1], "deck": 1})
    assert by_programs(study.tree, rows) == ([0, 0, 1],) * 3


def test_the_names_of_bins_follow_a_moved_edge_unless_they_hold_a_number():
    names = rename_value("fare", "> 24", "Dear"), rename_value("fare", "≤ 24", "To 24")
    study = opened(cut_into_bins("fare", "24"), *names, cut_into_bins("fare", "20"))
    assert study.schema.column("fare").categories == ("at most 20", "Dear")


@pytest.mark.parametrize("is_sample", [False, True])
def test_a_lecture_carries_names_and_edges(is_sample):
    if is_sample:
        changes = rename_column("species", "Kind"), rename_value("species", "setosa", "Small")
        first = Study(State(), cache.private())
        study = after(first, table_actions.choose_table("iris"), *changes, cut_into_bins("petal width", "1, 1.7"))
    else:
        study = opened(*RENAMINGS, role_actions.ignore_columns(["deck"], True), cut_into_bins("fare", "24"))
    (lecture,) = after(study, lecturing.add_slide("One", MENU.screen)).state.workspace.lectures.values()
    file = Upload("lecture.json", lecture_file.as_file(lecture, study.private))
    there = after(Study(State(), cache.private()), lecture_file.open_file(MENU.pages, file))
    there = after(there, lecturing.open_lecture(lecturing.current_own_lecture(there.state)))
    words = [[(each.name, each.categories) for each in (*s.schema.features, s.schema.target)] for s in (study, there)]
    assert words[0] == words[1] and there.tree.nodes == study.tree.nodes
