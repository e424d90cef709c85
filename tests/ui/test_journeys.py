"""Each page's main journey, where it needs only Streamlit's own widgets."""

import io
import json
import re

import pandas as pd
from driver import Visit, act
from helpers import COUNTED_PLANS, as_file, customers

import treeviz
from treeviz.explain.building import other_ties
from treeviz.teach.lessons import LESSONS
from treeviz.workspace.actions import tree_editing
from treeviz.workspace.actions.view_actions import change_view

BATCH = "A table with the same column names"


def press_containing(visit, words):
    next(each for each in visit.app.button if words in each.label).click()
    return visit.run()


def drawn_nodes(visit):
    return len(re.findall(r'id="n\d', visit.picture))


def test_one_upload_after_another():
    visit = Visit()
    for name in ("first", "second"):
        assert f"{name} wins" in visit.upload(f"{name},y\nu,p\nv,q\n".encode(), f"{name}.csv").text
    assert "A = second" in act(visit, change_view(tab="working")).reloaded().text


def test_each_guess_about_a_large_upload_can_be_undone():
    visit = Visit().upload(as_file(customers()))
    assert "Ignored" not in visit.click("Use OrderNumber").text
    assert "Ignored 1 column that looks like an ID" in visit.click("Undo").text
    assert "100% right on its own rows" in visit.click("Show the full tree").text
    assert "on Auto, with 3 leaves" in visit.click("Use Auto").text


def test_a_doubtful_encoding_is_chosen_from_previews_and_the_choice_stays():
    rows = "".join(f"{150 + k % 40},{45 + k % 31},{int(k % 40 > 20)}\n" for k in range(400))
    visit = Visit("/data").upload(f"身高,体重,分组\n{rows}".encode("gbk"))
    assert "The encoding of table.csv is uncertain" in visit.text
    visit = press_containing(visit, "身高").reloaded()
    assert "to predict 分组" in visit.text and "uncertain" not in visit.text
    assert "Which of these reads right?" in visit.click("Undo").text


def test_a_file_that_is_not_in_the_languages_encoding_offers_the_others():
    content = "ville;âge;réponse\nOrléans;12;été\nNîmes;3;hiver\n".encode("cp1252")
    visit = Visit("/?lang=zh")
    visit.upload(content, label=visit.app.sidebar.file_uploader[0].label)
    assert press_containing(visit, "西欧文字：âge").study.schema.target.name == "réponse"


def test_a_pasted_table():
    visit = Visit("/data?tab=new")
    visit.app.text_area[0].set_value("天气\t出门\n晴\t是\n雨\t否\n晴\t是")
    assert "天气?" in visit.click("Use the pasted table").picture


def test_a_cut_outlasts_another_page_and_a_reload():
    visit = Visit("/?data=iris&algorithm=cart&cuts=2:4.75").go("data").go("tree").reloaded()
    assert "petal length ≤ 4.75 was your choice" in visit.text


def test_the_limits_on_growth_outlast_the_criterion():
    visit, limits = Visit("/?data=iris"), {"Min rows in a leaf": 40, "Min rows to split": 120}
    for label, limit in limits.items():
        visit.opening("more").widget("number_input", label).set_value(limit)
        visit.opening("more")
    assert "2 leaves" in visit.set("radio", "Criterion", "cart").opening("more").text
    assert {label: visit.widget("number_input", label).value for label in limits} == limits


def test_a_link_reopens_the_tie_the_tab_and_the_step_and_the_download_is_that_tree():
    visit = Visit("/?data=watermelon&node=1")
    touch = next(split for split in other_ties(visit.study.selected_report) if split.feature == 5)
    act(visit, tree_editing.break_tie(visit.study.tree.branches_to(1), touch)).click("Play")
    student = Visit(act(visit, change_view(step=2)).go("data").go("tree").link)
    assert (student.study.view.tab, student.study.view.step) == ("growth", 2)
    saved = json.loads(student.download("JSON", "tree.downloads", "More"))
    assert [node.get("feature") for node in saved["nodes"]] == ["Texture", "Touch", None, None, None, None]
    assert len(re.findall(rb'<g id="n\d', student.download("SVG", "tree.downloads", "More"))) == 6


def test_the_table_of_leaves_counts_the_rows_of_each_set_and_follows_the_class_of_interest():
    visit = Visit("/?tab=leaves").upload(COUNTED_PLANS).set("selectbox", "Class of interest", 0)
    assert "On 200 test rows" in visit.go("evaluate").text
    visit = visit.go("tree").reloaded()
    table = pd.read_csv(io.BytesIO(visit.download("Table of leaves")))
    assert (table["Rule"][0], table["Training: Rows"].sum(), table["Test: Rows"].sum()) == ("plan is year", 600, 200)
    assert "of those with left = no." in visit.text


def test_build():
    visit = Visit("/build").set("selectbox", "Split on", 3)
    assert "scores 0.363 bits" in visit.text and drawn_nodes(visit.click("Make this split")) == 4
    assert "Your tree has training accuracy 100%" in act(visit, change_view(node=0)).click("Grow on from here").text
    assert drawn_nodes(visit.click("Undo")) == 4


def test_the_feature_being_tried_outlasts_another_page_and_a_change_of_language():
    visit = Visit("/build").set("selectbox", "Split on", 1).go("data").go("tree")
    assert "scores 0.324 bits" in visit.text
    assert "有工作？" in visit.click("中文").click("就这样划分").picture


def test_each_feature_keeps_the_threshold_that_was_tried_on_it():
    visit, thresholds = Visit("/build?data=iris"), {0: "6.05", 1: "2.55"}
    for feature, threshold in thresholds.items():
        visit.set("selectbox", "Split on", feature).set("text_input", "Threshold", threshold)
    for feature, threshold in thresholds.items():
        assert visit.set("selectbox", "Split on", feature).widget("text_input", "Threshold").value == threshold


def test_compare():
    visit = Visit("/compare").click("Entropy against Gini")
    assert "first differ at the root. The cause is the criterion." in visit.text
    assert "Cross-validated accuracy" in act(visit, change_view(tab="quality")).text


def test_criteria():
    visit = Visit("/criteria").set("button_group", "Class mix", "Three options")
    assert "1.585 bits" in visit.text and "基尼指数" in act(visit, change_view(tab="glossary")).text


def test_a_link_reopens_the_controls_of_criteria():
    scaling = "Scale entropy to Gini's peak"
    visit = Visit("/criteria").set("button_group", "Logarithm base", "e").set("toggle", scaling, True)
    act(visit, change_view(tab="chord")).set("radio", "Measure", "gini").set("slider", "p in the first branch", 0.11)
    student = Visit(visit.link)
    assert student.widget("slider", "p in the first branch").value == 0.11
    assert student.widget("radio", "Measure").value == "gini" and student.text == visit.text
    assert act(student, change_view(tab="curves")).widget("toggle", scaling).value
    assert "0.673 nats" in student.set("toggle", scaling, False).text


def test_predict_a_row_and_a_table():
    visit = Visit("/predict")
    assert "Approved = no" in visit.text and "Approved = yes" in visit.set("selectbox", "Owns a house", "yes").text
    act(visit, change_view(tab="batch")).upload(b"Has a job,Owns a house\nyes,no\nno,\n", label=BATCH)
    assert "Predicted 2 rows" in visit.text
    assert visit.download("Download as CSV").decode().splitlines()[1:] == ["yes,no,yes,0.0,1.0", "no,,no,0.6,0.4"]


def test_rows_to_predict_keep_their_markers_their_places_and_their_options():
    sensor = b"co,site,alarm\n" + b"1,a,no\n" * 3 + b"9,a,yes\n" * 5 + b"-200,a,yes\n"
    visit = Visit("/data?file_options=1").upload(sensor).set("text_input", "Missing-value markers", "-200")
    assert "co is missing, so it divides" in visit.go("predict").set("text_input", "co", "-200").text
    act(visit, change_view(tab="batch")).upload(b"co;site\n1,500;a\n\n-200;a\n", label=BATCH)
    visit.opening("rows.options").widget("selectbox", "Decimal mark").set_value(".")
    predicted = pd.read_csv(io.BytesIO(visit.opening("rows.options").reloaded().download("Download as CSV")))
    assert predicted["Predicted alarm"].fillna("").tolist() == ["yes", "", "yes"]


def test_practice():
    visit = Visit("/practice")
    for answer, reply in (("0,673", "natural logarithms"), ("34/35", "Right: 0.971")):
        visit.widget("text_input", "Your answer").set_value(answer)
        assert reply in visit.click("Check").text
    assert "Question 7" in visit.download("Worksheet", "teach.0")


def test_a_reload_of_a_generated_quiz_keeps_the_upload_that_its_link_does_not_name():
    visit = Visit("/practice").upload(as_file(treeviz.load("tennis").frame), "walks.csv")
    visit = visit.set("button_group", "Questions on", True).reloaded()
    assert "data=" not in visit.link and "Question 1 of 11 on Sheet 1" in visit.text
    assert "on walks.csv" in visit.set("button_group", "Questions on", False).text


def test_a_lesson_leads_through_its_pages_and_back_to_the_list():
    visit, links = Visit("/lessons"), []
    visit.app.button(key="lesson.entropy").click()
    visit.run()
    for number, slide in enumerate(LESSONS["entropy"].slides):
        if number:
            visit.click("Next")
        assert str(slide.text) in visit.text and visit.link.startswith(f"/{slide.page}?data={slide.query['data']}")
        links.append(visit.link)
    assert "2 / 3: From coins to a table" in visit.back_to(links[1]).text
    assert "short lessons" in visit.click("All lessons").text
