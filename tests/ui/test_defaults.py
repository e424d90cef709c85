"""In the app too, nothing is misread, scored unfairly or sent unseen."""

import base64
import io
import json
from itertools import product

import numpy as np
import pandas as pd
import pytest
from driver import Visit, act
from helpers import ROOT, as_file, mixed_frame, read, workbook

from treeviz.engine.manual_splits import ManualSplit
from treeviz.engine.merging import small_leaves
from treeviz.files.writing import as_csv
from treeviz.phrase.escape import for_markdown
from treeviz.ui.pages.registry import MENU
from treeviz.ui.pages.tree.leaves import rows_with_leaf
from treeviz.ui.widgets import downloads, outbox
from treeviz.workspace.actions import cell_actions, prediction_actions, role_actions, table_actions, view_actions
from treeviz.workspace.actions.tree_editing import apply_split
from treeviz.workspace.derived.ensembles import Ensembles
from treeviz.workspace.lectures import lecture_file, lecturing
from treeviz.workspace.state.workspace import Upload

pytestmark = pytest.mark.usefixtures("unpacking_here")

DOUBTFUL = "day,price,y\n" + "".join(f"0{k}/03/2024,{'1.250' if k % 2 else 980},{'pq'[k % 2]}\n" for k in range(1, 9))
COMMAS = b"Wind;Sky;Walk\n0,5;sun;go\n7,125;sun;stay\n1,5;rain;stay\n9,5;rain;stay\n1,125;sun;go\n1,25;rain;stay\n"


def test_each_question_is_asked_with_both_readings_and_then_the_table_opens():
    visit = Visit().upload(DOUBTFUL.encode())
    assert "“01/03/2024” can be read in two ways" in visit.text and visit.study.view.data == "loan"
    visit.widget("button", for_markdown("2024-03-01"))
    frame = visit.click(for_markdown("2024-01-03")).click("1250").study.loaded.frame
    assert frame.iloc[0].tolist() == [pd.Timestamp("2024-01-03"), 1250, "q"] and "two ways" not in visit.text
    assert visit.reloaded().study.loaded.frame.equals(frame)


def test_a_question_about_a_remark_and_a_changed_mind():
    content = as_file(pd.DataFrame({"age": ["see note", *range(31, 70)], "y": ["p", "q"] * 20}))
    assert "see note" not in Visit().upload(content).click("Cancel").text
    visit = Visit().upload(content).click("Take 1 such cell as missing")
    assert visit.study.loaded.frame["age"].isna().sum() == 1


def test_a_table_to_predict_is_asked_about_too():
    visit = Visit().upload(b"day,y\n2024-01-10,p\n2024-03-10,q\n").go("predict", tab="batch")
    visit.upload(b"day\n01/03/2024\n", "new.csv", "A table with the same column names").click(
        for_markdown("2024-03-01")
    )
    assert visit.app.dataframe[0].value["Predicted y"].tolist() == ["q"]


def test_a_header_belongs_to_its_sheet():
    rows = [["a", "y"], *([k / 2, "pq"[k % 2]] for k in range(6))]
    visit = Visit().upload(workbook({"One": [["A title"], *rows], "Two": rows}))
    act(visit, table_actions.change_reading(header=2), table_actions.change_reading(sheet="Two"))
    assert (visit.study.columns, len(visit.study.loaded.frame)) == (["a", "y"], 6)
    assert act(visit, table_actions.change_reading(sheet="One")).study.state.work.reading.header == 2


def test_a_typed_row_follows_its_tables_decimal_comma_and_a_category_can_be_cleared():
    visit = Visit().upload(COMMAS).go("predict", row="5")
    assert visit.widget("text_input", "Wind").value == "1,125" and "Walk = go" in visit.text
    assert "Wind is 1.25," in visit.set("text_input", "Wind", "1,250").text
    assert "Owns a house is missing" in Visit("/predict").set("selectbox", "Owns a house", "").text


def test_an_ordered_column_takes_a_new_category():
    visit = act(Visit().upload(COMMAS), role_actions.treat_column("Sky", ("rain", "sun")))
    act(visit, cell_actions.edit_cells(lambda study: study.edits.typing({(-1, 1): "snow"}, lambda _: None)))
    assert visit.study.schema.features[1].categories == ("rain", "sun", "snow")
    assert "“snow” went last" in visit.go("data", tab="edit").text


def test_a_block_that_is_too_wide_is_refused_whole():
    visit = act(Visit(), outbox._typing("loan", [{"row": -1, "column": 6, "text": "x", "excess": 2}]))
    assert "2 columns too wide" in visit.app.error[0].value and not visit.study.edits


def test_all_rows_with_their_leaf_score_as_evaluate_does():
    visit = Visit().upload(as_file(mixed_frame(0, 200, gaps=0.3)))
    test = mixed_frame(1, 80, gaps=0.3).rename(columns=str.upper)
    study = act(visit, prediction_actions.bring_test_file(Upload("test.csv", as_file(test)))).study
    rows = read(as_csv(rows_with_leaf(study)), target="y").frame
    assert rows["Set"].value_counts().to_dict() == {"Training": 200, "Test": 80}
    for name, part in (("Training", study.parts.training), ("Test", study.parts.test)):
        some = rows[rows["Set"] == name]
        assert (some["Prediction"] == some["y"]).mean() == pytest.approx(study.score(study.tree, part))


def test_rows_that_a_tree_was_made_on_never_test_it():
    visit = Visit("/build?data=diabetes&depth=3").click("Grow on from here")
    act(visit.go("evaluate"), view_actions.change_view(test=25))
    assert visit.study.parts.test is None and "cannot test it" in visit.text and "test rows" not in visit.text
    assert visit.click("Back to the algorithm's tree").study.parts.test.size == 110


def test_a_tree_made_beside_a_test_set_is_tested_on_that_set_alone():
    visit = Visit("/build?data=diabetes&depth=3&test=25").click("Grow on from here")
    assert "110 test rows" in visit.go("evaluate").text
    assert act(visit, view_actions.change_view(seed=1)).study.parts.test is None
    assert act(visit, view_actions.UNDO).study.parts.test.size == 110


def test_a_cut_made_on_all_the_rows_is_not_tested_on_some_of_them():
    visit = act(
        Visit("/?data=iris"), apply_split((), ManualSplit(0, 5.45)), view_actions.change_view(test=25)
    ).reloaded()
    assert visit.study.parts.test is None and "cannot test it" in visit.text
    assert visit.click("Back to the algorithm's tree").study.parts.test.size == 38 and visit.study.view.unseen is None


def test_a_cut_made_beside_a_test_set_is_tested_on_that_set_alone():
    visit = act(Visit("/?data=iris&test=20"), apply_split((), ManualSplit(0, 5.45)))
    assert act(visit, view_actions.change_view(test=30)).study.parts.test is None
    assert act(visit, view_actions.change_view(test=20)).reloaded().study.parts.test.size == 30


def test_copied_rows_score_out_of_bag_as_the_table_without_copies_does():
    random = np.random.default_rng(0)
    rows = pd.DataFrame(random.normal(size=(150, 3)).round(4), columns=[*"abc"]).assign(y=random.choice([*"pq"], 150))
    once, thrice = (
        Visit().upload(as_file(pd.concat([rows] * times))).go("forest", tab="regions", trees="25") for times in (1, 3)
    )
    scores = [Ensembles(each.study).forest.out_of_bag(each.study.schema.target.score)[-1] for each in (once, thrice)]
    assert scores[1] == pytest.approx(scores[0], abs=0.02) and scores[1] < 0.6
    assert "It drew 150 times" in thrice.text and "drawn as one" in thrice.text and "drawn as one" not in once.text


def machines(rows, **columns):
    """One in five of the hot ones fails, and one in fifty of the others."""
    random = np.random.default_rng(0)
    frame = pd.DataFrame({name: draw(random, rows) for name, draw in columns.items()})
    return as_file(
        frame.assign(failed=np.where(random.random(rows) < 0.02 + 0.18 * (frame["heat"] > 0.7), "yes", "no"))
    )


def measured(random, rows):
    return random.normal(size=rows).round(2)


def test_an_upload_that_no_tree_predicts_says_so_and_opens_on_its_rates():
    visit = Visit().upload(machines(1_000, heat=measured, load=measured))
    training = visit.study.loaded.rows_of(visit.study.parts.training)
    rates = (training["failed"] == "yes").groupby(training["heat"] > visit.study.tree.nodes[0].split.bound).mean()
    assert "No tree of up to 12 leaves clearly beats always guessing “no”." in visit.text
    assert "from {:g}% to {:g}% “yes”".format(*(100 * rates).round(1)) in visit.text and visit.components("leaves")
    assert not act(visit, view_actions.change_view(tab="scores")).reloaded().components("leaves")


def test_a_small_tree_with_one_answer_says_so_too():
    visit = Visit().upload(machines(400, heat=lambda random, rows: random.integers(0, 2, rows)))
    assert not visit.study.is_auto and "Every leaf predicts “no”" in visit.text and visit.components("leaves")


def test_noise_in_numbers_is_called_chance():
    noise = pd.DataFrame(np.random.default_rng(0).normal(size=(300, 3)).round(2), columns=[*"abc"])
    text = Visit().upload(as_file(noise)).text
    assert "beats always guessing the mean" in text and "may be chance" in text


def test_a_guessed_target_offers_its_rivals_by_their_whole_names():
    first = "*Sales* in thousands of units, over all of the last twelve months"
    frame = mixed_frame(0, 60).rename(columns={"a": first, "y": "shop"})
    visit = Visit().upload(as_file(frame))
    assert "The target “shop” is a guess" in visit.text
    assert visit.click(for_markdown(first)).study.schema.target.name == first and "is a guess" not in visit.text
    assert "is a guess" not in Visit().upload(as_file(frame.rename(columns={"shop": "target"}))).text


def test_a_program_is_listed_among_the_criteria_only_while_it_is_in_force():
    visit = Visit("/?algorithm=j48")
    assert visit.widget("radio", "Criterion").options[3:] == ["As Weka J48"]
    assert len(visit.set("radio", "Criterion", "cart").widget("radio", "Criterion").options) == 3
    for chosen, algorithm in (("j48", "j48"), ("", "c45")):
        visit.opening("more").widget("selectbox", "Grow the tree").set_value(chosen)
        assert visit.opening("more").study.recipe.algorithm == algorithm
    assert not Visit("/?data=sine").app.sidebar.radio


def test_a_handout_leaves_out_ignored_columns():
    visit = Visit().upload(as_file(mixed_frame(0, 30).assign(ID=[f"Pupil {k}" for k in range(30)])))
    handout = visit.download("Handout: every split worked out", "tree.downloads", "More")
    assert visit.study.loaded.ignored == ["ID"] and "Split 1" in handout and "Pupil" not in handout


def test_small_leaves_of_an_own_table_can_be_merged_before_it_is_sent():
    visit = act(Visit().upload(as_file(mixed_frame(0, 90))), view_actions.change_view(depth=4, algorithm="cart"))
    assert "leaves have under 5 rows" in visit.opening("tree.downloads").text
    visit.widget("button", "Merge small leaves").click()
    assert visit.opening("tree.downloads").study.tree.leaves > 2 and not small_leaves(visit.study.tree)


def carried(visit):
    """The lecture's file, and the cells of the tables in it."""
    content = lecture_file.as_file(visit.lecture, visit.study.private)
    files = json.loads(content)["files"]
    return content, [pd.read_parquet(io.BytesIO(base64.b64decode(file["content"]))) for file in files]


def test_a_lecture_holds_only_the_columns_the_rows_and_the_sheet_in_use():
    rows = [[f"Pupil {'x' * k}", 40 + k / 2, "pq"[k > 5]] for k in range(12)]
    visit = Visit().upload(workbook({"Marks": [["name", "mark", "y"], *rows], "Secret": [["a", "b"], ["c", "d"]]}))
    act(
        visit,
        cell_actions.edit_cells(lambda study: study.edits.deleting([-1])),
        lecturing.add_slide("Marks", MENU.screen),
    )
    content, (table,) = carried(visit)
    assert table.to_dict("list") == {"mark": [f"{row[1]:g}" for row in rows[:-1]], "y": [row[2] for row in rows[:-1]]}
    other = Visit("/lessons?tab=own").upload(content, "lecture.json", "Open a saved lecture").click("Read")
    assert other.study.tree.fingerprint == visit.study.tree.fingerprint


@pytest.mark.parametrize(("page", "address"), [("practice", {"sheet": "3"}), ("criteria", {"tab": "curves"})])
def test_a_lecture_holds_no_upload_that_its_slides_do_not_show(page, address):
    visit = act(Visit().upload(COMMAS).go(page, **address), lecturing.add_slide("No table", MENU.screen))
    assert carried(visit)[1] == []


def opened_as_slide(lecture):
    return Visit("/lessons?tab=own").upload(lecture, "old.json", "Open a saved lecture").click("Read").study


def in_format_1(content, *sheets):
    record = {
        "lecture_format": 1,
        "title": "Old",
        "slides": [{"link": "/?data=own-0", "title": "Old", "table": 0}],
        "tables": [{"file": 0, "reading": {}, "sheets": sheets}],
        "files": [{"name": "old", "content": base64.b64encode(content).decode()}],
    }
    return opened_as_slide(json.dumps(record).encode())


def test_a_lecture_of_format_1_keeps_the_reading_that_was_guessed_then():
    rows = [line.split(",") for line in DOUBTFUL.splitlines()]
    content = workbook({"Small": rows, "Large": [["a", "y"], *([k, "pq"[k % 2]] for k in range(99))]})
    assert in_format_1(content).loaded.frame.iloc[0].tolist() == [pd.Timestamp("2024-03-01"), 1.25, "q"]


def test_the_edits_of_format_1_count_subtotals_and_side_notes_but_no_footer():
    lines = [
        "shop,sold,y,,note",
        "N,10,p,,",
        "N,25,q,,see me",
        "Subtotal,35,,,",
        "S,7,p,,",
        "S,40,q,,",
        "Subtotal,47,,,",
    ]
    content = "\n".join([*lines, "Total,82,,,", "Source: the till,,,,"]).encode()
    sheet = {"name": "", "columns": 4, "target": 2, "ignore": [3], "typed": [[[-5, 1], "26"]], "deleted": [-1, -4]}
    assert in_format_1(content, sheet).edited.raw.frame["sold"].tolist() == ["10", "26", "7", "40"]


def test_the_code_for_a_table_of_format_1_opens_the_saved_tree_since_load_may_find_other_rows():
    study = in_format_1(COMMAS)
    assert 'treeviz.open_tree("tree.json")' in downloads._code("tree", study, study.grown)


def test_a_column_that_format_1_did_not_count_by_stays_out():
    lines = (f"{a},{b},{2 * k + 3},{y}\n" for k, (a, b, y) in enumerate(product("uv", "wx", "pq")))
    study = in_format_1(("a,b,Freq,y\n" + "".join(lines)).encode())
    assert (study.schema.names, study.loaded.table.size) == (["a", "b"], 8)


def test_a_tree_made_by_hand_in_format_1_keeps_its_splits_on_times_and_codes():
    lecture = (ROOT / "tests" / "fixtures" / "lecture-1-kinds.json").read_bytes()
    nodes = json.loads(lecture)["tables"][0]["chosen"]["saved"]["nodes"]
    assert [node.rows for node in opened_as_slide(lecture).tree.nodes] == [node["rows"] for node in nodes]
