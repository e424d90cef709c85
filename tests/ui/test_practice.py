"""Setting work, and doing it."""

import html
import re
from itertools import product
from unittest.mock import patch

import pytest
from driver import Visit, act

from treeviz.ui.pages.registry import MENU
from treeviz.workspace.actions import view_actions
from treeviz.workspace.derived.quizzing import quiz_of
from treeviz.workspace.lectures import lecture_file, lecturing, presenting
from treeviz.workspace.state.url import from_query


def answer(visit, typed):
    return visit.set("text_input", "Your answer", typed)


def teach(visit):
    return visit.opening("teach.0")


def offered(visit):
    return {each.proto.label for kind in ("button", "download_button", "expander") for each in visit.app.get(kind)}


def on_record(visit):
    return html.unescape(re.sub(r"<[^>]+>", "|", visit.download("Download the record")))


def test_what_was_typed_is_there_on_coming_back_even_if_it_is_no_number():
    visit = answer(answer(Visit("/practice?sheet=3"), "0.673").click("Forward"), "about 0.2")
    assert "Type a number" in visit.app.error[0].value
    assert visit.go("tree").go("practice").widget("text_input", "Your answer").value == "about 0.2"
    assert (
        visit.click("Back").widget("text_input", "Your answer").value == "0.673" and "natural logarithms" in visit.text
    )


def test_an_answer_stays_with_its_question_in_any_quiz():
    visit = answer(Visit("/practice?data=loan"), "0.971")
    assert "Right: 0.971" in visit.go("practice", data="loan", ask="gini,entropy.0", step="1").text
    assert "Right" not in visit.go("practice", data="loan", ask="entropy.0", step="0", balanced="1").text


def test_the_record_has_every_try_and_outlasts_the_table():
    visit = Visit("/practice?ask=entropy.0").upload(b"a,y\nu,p\nv,q\nu,p\nu,p\n", "<b>.csv")
    answer(answer(visit, "0.562"), "0.811").click("Forward").set("toggle", "Show the calculation", True)
    answer(visit, "0.81").set("text_input", "Your name", "李 <i>")
    visit.opening("menu.0").app.button(key=f"remove.{visit.first_upload}").click()
    text = on_record(visit.run())
    assert all(each in text for each in ("Name: 李 <i>.", "<b>.csv: other", "0.562 → 0.811||Right.", "after seeing"))


def test_a_teacher_names_the_node_the_feature_and_the_split():
    visit = teach(Visit("/?data=loan&algorithm=cart&categories=one_vs_rest")).click("Choose the questions")
    visit.set("selectbox", "Add a question", "gini_index").set("selectbox", "Feature", 0).set("selectbox", "Split", 1)
    assert "Right: 0.480" in answer(visit.click("Ask only this").click("Done"), "0.48").text  # Li Hang's example 5.4
    assert visit.app.session_state.session.query["ask"] == "gini_index.0.0.1"
    visit.set("selectbox", "Dataset", "iris").set("selectbox", "Dataset", "loan")
    assert "Question 1 of 1" in visit.text


def test_the_whole_tree_is_answered_on_build_and_leaves_the_other_built_tree():
    visit = Visit("/build").click("Make this split")
    free = visit.study.tree.fingerprint
    visit.go("practice", data="loan", ask="tree").click("Grow the tree")
    assert "scores" not in visit.text and "Grow on from here" not in [each.label for each in visit.app.button]
    visit.set("selectbox", "Split on", 2).click("Make this split").click("Mark my tree")
    assert "2 of 3" in visit.text and "The algorithm would split this node" in visit.text
    visit.set("selectbox", "Split on", 1).click("Make this split").click("Mark my tree")
    assert "You have 1 right" in visit.click("Back to the questions").text
    assert visit.go("tree").study.tree.fingerprint == free and "Your tree has" in visit.text


def test_build_names_the_features_of_a_generated_table():
    visit = Visit("/practice?sheet=3&ask=tree").click("Grow the tree")
    assert visit.widget("selectbox", "Split on").options[::3] == ["Split on Sky", "Split on Distance"]


@pytest.mark.parametrize("data", ["loan", "penguins", "diabetes"])
def test_removing_one_question_leaves_the_others_as_they_were(data):
    visit = Visit(f"/practice?data={data}&tab=questions")
    before = [each.key for each in quiz_of(visit.click("One of every kind").study).questions]
    visit.app.button(key="unask.1").click()
    assert [each.key for each in quiz_of(visit.run().study).questions] == [before[0], *before[2:]]


def test_a_threshold_can_be_typed_on_build():
    visit = Visit("/practice?data=steps&depth=1&ask=tree").click("Grow the tree")
    assert (
        "Nodes that are right: 2 of 3"
        in visit.set("text_input", "Threshold", "7").click("Make this split").click("Mark my tree").text
    )
    visit.click("Make it a leaf").set("text_input", "Threshold", "5").click("Make this split")
    assert "Right: all 3" in visit.click("Mark my tree").text


@pytest.mark.parametrize(
    ("link", "controls"),
    [
        ("/practice", {"Worksheet", "Answer key", "Class set", "Choose the questions", "Your lectures", "Share"}),
        ("/lessons", {"Present", "To print", "Your lectures"}),
        ("/?lesson=id3", {"Present", "To print", "Add this view"}),
    ],
)
def test_a_teachers_controls_are_only_under_teach(link, controls):
    visit = Visit(link)
    assert not controls & offered(visit) and controls <= offered(teach(visit))


def test_a_teacher_presents_any_lesson_from_the_list():
    view = teach(Visit("/lessons")).set("selectbox", "Lecture", "zhou").click("Present").study.view
    assert (view.lesson, view.data, view.present) == ("zhou", "watermelon", True)


def test_a_slide_made_while_choosing_shows_the_question():
    visit = teach(Visit("/practice?ask=entropy.0&tab=questions")).click("Add this view")
    assert "Check" in offered(act(visit, lecturing.open_lecture(lecturing.current_own_lecture(visit.study.state))))


def test_a_student_opens_a_lecture_that_was_sent_and_finds_it_again():
    teacher = act(Visit("/?data=iris"), lecturing.add_slide("Petals", MENU.screen))
    sent = lecture_file.as_file(teacher.lecture, teacher.study.private)
    student = Visit("/lessons").upload(sent, "lecture.json", "Open a saved lecture").click("All lessons")
    student.app.button(key=f"lesson.{lecturing.current_own_lecture(student.study.state)}").click()
    assert "1 / 1: Petals" in student.run().text


def test_the_calculation_stays_open_on_a_reload_but_not_for_another_question():
    visit = Visit("/practice?data=loan").set("toggle", "Show the calculation", True)
    assert "0.971" in visit.reloaded().text and "0.971" in visit.go("tree").go("practice").text
    assert "0.971" not in visit.click("Forward").click("Back").text
    assert "0.971" not in Visit("/practice?data=loan").text
    assert "0.940" not in visit.set("toggle", "Show the calculation", True).set("selectbox", "Dataset", "tennis").text


def test_the_record_tells_a_wrong_answer_from_one_that_is_no_number():
    text = on_record(answer(answer(Visit("/practice?data=loan"), "0.673").click("Forward"), "about 0.2"))
    assert "0 of 7 right" in text and re.search(r"0\.673\|+Not yet\..*Not answered\.", text, re.DOTALL)


def test_the_record_tells_of_a_calculation_that_a_link_showed():
    assert "after seeing" in on_record(answer(Visit("/practice?data=loan&help=all"), "0.971"))


def test_the_record_counts_every_question_of_each_quiz_and_shows_the_students_tree():
    visit = answer(Visit("/practice?sheet=42"), "0.971")
    visit.go("practice", sheet="42", step="7").click("Grow the tree").click("Make this split").click("Mark my tree")
    text = on_record(answer(visit.back_to("/practice?data=loan"), "0.971"))
    assert re.search(r"Loan applications\|+1 of 7 right.*Sheet 42 \(ID3\)\|+1 of 11 right", text, re.DOTALL)
    assert re.search(r"The student's tree, as it was marked.*Sky\?", text, re.DOTALL)


def test_the_record_tells_that_the_key_or_a_presentation_showed_the_answer():
    visit = teach(Visit("/practice?data=loan"))
    with patch("streamlit.download_button") as button:
        teach(visit)
    next(call.args[1]() for call in button.call_args_list if call.args[0] == "Answer key")
    assert "1 of them after the answer was shown" in (text := on_record(answer(visit.run(), "0.971")))
    assert "after downloading the answer key" in text
    presented = teach(Visit("/practice?data=loan")).click("Present")
    assert "was presented" in on_record(answer(act(presented, presenting.LEAVE), "0.971"))


def test_undo_takes_back_a_split_of_the_students_tree_but_no_try_and_no_look_at_the_calculation():
    visit = Visit("/practice?data=loan&ask=entropy.0,tree").set("text_input", "Your name", "Ann")
    answer(visit, "0.673").set("toggle", "Show the calculation", True).click("Forward")
    visit.click("Grow the tree").click("Make this split")
    for _ in range(2):
        visit.click("Undo")
    text = on_record(answer(visit.back_to("/practice?data=loan&ask=entropy.0,tree"), "0.971"))
    assert "0.673 → 0.971||Right, after seeing" in text and "Ann" not in text and "student's tree" not in text


def with_upload(name):
    return Visit().upload(f"{name},y\nu,p\nv,q\nu,p\nu,p\n".encode(), f"{name}.csv")


@pytest.mark.parametrize("table", [{"sheet": 5}])
@pytest.mark.parametrize("page", ["practice", "build"])
def test_a_generated_quiz_is_the_same_for_everyone_though_an_upload_is_chosen(table, page):
    asks = from_query({"ask": "gini,tree,gain"}).ask
    sender = act(
        with_upload("mine").go("practice"), view_actions.change_view(algorithm="c45", notation="zhou", **table)
    )
    act(sender, view_actions.change_view(ask=asks, step=1))
    if page == "build":
        sender.click("Grow the tree")
    address, upload, text = dict(sender.app.session_state.session.query), sender.study.view.data, sender.text
    assert "data" not in address and ("Question 2 of 3" in text or "Mark my tree" in offered(sender))

    for reader, link in product((Visit, lambda: with_upload("theirs")), (address, address | {"data": "own-9"})):
        visit = reader()
        visit.app.query_params.clear()
        assert visit.go(page, **link).text == text and visit.study.locale.notation.name == "zhou"
    assert sender.go(page, **address).study.view.data == upload
