"""What the pages of a share show to its teacher and to its students."""

import pytest
from driver import Visit
from helpers import ODD_TEXTS
from sharing import CLASS

from treeviz.ui.server import addresses

LAN = ["192.168.1.5", "172.17.0.1"]


def share(visit, **choices):
    """Make a link by the form in the Teach menu, and return its code."""
    menu = "teach.0"
    visit.opening(menu).widget("button", "Share").click()
    visit.opening(menu)
    for label, value in choices.items():
        visit.widget("selectbox", label).set_value(value)
    visit.widget("button", "Make the link").click()
    return visit.opening(menu).study.view.code


def student(code, name="Ann", language="en"):
    visit = Visit(f"/join?code={code}&lang={language}")
    visit.app.text_input[0].set_value(name)
    next(each for each in visit.app.button if each.proto.is_form_submitter).click()
    return visit.run()


def controls(visit):
    kinds = "button", "download_button", "toggle", "selectbox", "file_uploader"
    return {each.proto.label for kind in kinds for each in visit.app.get(kind)}


def test_a_student_has_no_key_no_settings_and_nobody_elses_answers():
    code = share(Visit("/practice?ask=entropy.0").upload(CLASS))
    student(code, "Bob").set("text_input", "Your answer", "0.123").click("Check")
    ann = student(code)
    for visit in (ann, ann.reloaded(f"/join?code={code}&help=all&present=1")):
        assert controls(visit) == {"中文", "Check", "Back", "Forward", "Explore this table"}
        assert not any(text in visit.text for text in ("0.971", "0.123", "Bob", "secret"))
    assert "Not yet." in ann.set("text_input", "Your answer", "0.5").click("Check").text
    assert "Answer: 0.971" in ann.set("toggle", "Show the calculation", True).text
    assert "cannot open" in ann.reloaded(f"/shared?code={code}&tab=marks").text


def test_a_half_typed_answer_is_kept_but_is_no_try():
    ann = student(share(Visit("/practice?data=loan"))).set("text_input", "Your answer", "0.")
    ann = ann.click("Forward").reloaded().click("Back")
    assert ann.widget("text_input", "Your answer").value == "0." and "Press Check" in ann.text
    assert "Show the calculation" not in controls(ann) and not ann.study.state.seat.student.answers[0].tries


def test_a_student_grows_the_whole_tree_and_the_teacher_sees_it():
    teacher = Visit("/practice?data=loan&ask=tree")
    code = share(teacher, **{"Students may see a calculation": "after_closing"})
    ann = student(code).click("Grow the tree").set("selectbox", "Split on", 2).click("Make this split")
    assert "2 of 3" in ann.click("Mark my tree").text and "Show the scores" not in controls(ann)
    ann = ann.reloaded().set("selectbox", "Split on", 1).click("Make this split").click("Mark my tree")
    assert "You have 1 right" in ann.click("Back to the questions").text
    assert "The algorithm would split this node" in teacher.reloaded(f"/shared?code={code}&tab=marks").text
    looking = teacher.reloaded(f"/shared?code={code}&tab=student")
    assert "Ann: 1 of 1 right" in looking.text and "Has a job" in looking.picture


def test_a_long_table_comes_with_its_rows_and_the_teachers_notation():
    ann = student(share(Visit("/practice?data=penguins&test=25&notation=zhou&ask=entropy.0")))
    assert len(ann.app.dataframe[0].value) == 258 and "258 training rows" in ann.text
    assert (
        "Ent("
        in ann.set("text_input", "Your answer", "1").click("Check").set("toggle", "Show the calculation", True).text
    )


def test_names_stay_text_on_every_page():
    teacher = Visit("/practice?data=loan")
    code = share(teacher)
    for name in ("<img src=x onerror=alert(1)>", *(text for text in ODD_TEXTS if text.strip())):
        assert "Question 1" in student(code, name[:60]).text
    for tab in ("marks", "student"):
        visit = teacher.reloaded(f"/shared?code={code}&tab={tab}")
        assert not any("<img" in each.proto.body for each in visit.app.get("html"))
    assert "<img src=x onerror=alert(1)>" in teacher.reloaded(f"/shared?code={code}&tab=marks").text


def test_a_student_and_a_teacher_find_their_way_back_from_the_first_page():
    teacher = Visit("/practice?data=loan")
    ann = student(share(teacher)).set("text_input", "Your answer", "0.971").click("Check")
    assert "You have 1 right" in ann.reloaded("/").click("Continue with Loan applications").text
    assert "1 of 1 answers right" in teacher.reloaded("/").click("Continue with Marks\\: Loan applications").text


def test_a_wrong_code_says_so_and_the_right_one_still_opens():
    code, visit = share(Visit("/?data=iris&depth=2")), Visit("/lessons").click("Join with a code")
    visit.widget("text_input", "Code").set_value("22222222")
    assert "No link has this code" in visit.click("Open").app.error[0].value
    visit.widget("text_input", "Code").set_value(code.lower())
    assert visit.click("Open").link == "/?data=iris&depth=2" and not visit.app.error


def test_a_server_for_this_computer_alone_says_how_to_let_the_room_in(monkeypatch):
    teacher = Visit("/")
    monkeypatch.setattr("treeviz.ui.server.hosts.serves_a_room", lambda: False)
    monkeypatch.setattr(addresses, "room_bases", lambda base: [])
    code = share(teacher)
    assert "treeviz --server.address 0.0.0.0" in teacher.text
    monkeypatch.setattr(addresses, "room_bases", lambda base: [f"http://{each}:8501" for each in LAN])
    assert f"http://192.168.1.5:8501/join?code={code}" in teacher.run().text and "0.0.0.0" not in teacher.text
    teacher.set("selectbox", "Address", "http://172.17.0.1:8501")
    assert teacher.components("invitation")[0]["address"] == "172.17.0.1:8501/join"


@pytest.mark.parametrize(
    ("base", "listening", "allowed", "bases"),
    [
        ("http://localhost:8501", "127.0.0.1", [], []),
        ("http://127.0.0.1:8501/trees", "0.0.0.0", [], [f"http://{each}:8501/trees" for each in LAN]),
        ("http://10.1.2.3:8501", "0.0.0.0", [], ["http://10.1.2.3:8501"]),
        ("https://trees.example.org/a", "127.0.0.1", ["trees.example.org"], ["https://trees.example.org/a"]),
        ("http://localhost:8501", "0.0.0.0", ["trees.example.org"], []),
    ],
)
def test_a_link_names_an_address_that_other_computers_can_reach(monkeypatch, base, listening, allowed, bases):
    monkeypatch.setattr(addresses, "own_addresses", lambda: LAN)
    assert addresses.bases_for_room(base, listening, allowed) == bases
