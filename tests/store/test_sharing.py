"""A teacher shares something by a code, students answer it, and the marks are the teacher's alone."""

import csv
import io
import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from datetime import date

import pytest
from pageless import act
from sharing import CLASS, hand_in, joined, shared, shared_quiz, tries_of
from storing import answer, typing

from treeviz import TreevizError
from treeviz.files.writing import as_csv
from treeviz.teach import prompts
from treeviz.ui.pages.registry import MENU
from treeviz.workspace import guest, workspace_file
from treeviz.workspace.actions import answering, view_actions
from treeviz.workspace.derived.quizzing import class_set, quiz_of
from treeviz.workspace.lectures import lecturing, presenting
from treeviz.workspace.sharing import contents, copies, polls
from treeviz.workspace.state.shares import Reveal, read_code
from treeviz.workspace.state.workspace import Upload, Workspace
from treeviz.workspace.store import database
from treeviz.workspace.visitors import Place

ASKED = "entropy.0,gain.0.2,winner.0"  # The book's answers are 0.971, 0.420 and the third feature.


@pytest.fixture
def teacher(server):
    visit = server.visit("/practice").upload(CLASS, "class.csv")
    return visit.back_to(f"/practice?data={visit.study.view.data}&ask={ASKED}")


def student(server, code, name="Ann", **browser):
    return joined(server.visit(f"/join?code={code}", name, **browser), name)


def marks(visit, code):
    content = as_csv(visit.session.teacher.gradebook(code).frame()).decode("utf-8-sig")
    return {row["Student"]: row for row in csv.DictReader(io.StringIO(content))}


def problem(visit):
    return str(visit.session.problem)


def test_students_get_the_teachers_questions_and_their_marks_outlast_a_restart(server, teacher):
    asked = [question.key for question in quiz_of(teacher.study).questions]
    code = shared_quiz(teacher)
    ann, bob = student(server, code), student(server, code, "Bob")
    assert [question.key for question in quiz_of(ann.study).questions] == asked
    hand_in(hand_in(hand_in(ann, 0, "0.971"), 1, "0.551"), 1, "0.42")
    hand_in(hand_in(hand_in(bob, 0, "0.673"), 1, "half"), 2, 2)
    assert tries_of(server.start().visit(f"/join?code={code}", "Ann")) == [["0.971"], ["0.551", "0.42"], []]
    columns = "Right", "Out of", "Right at the first try", "Q1", "Q2", "Q3", "Q2 tries", "Q3 last answer"
    assert {name: [row[each] for each in columns] for name, row in marks(server.visit(), code).items()} == {
        "Ann": ["2", "3", "1", "1", "1", "", "2", ""],
        "Bob": ["1", "3", "1", "0", "", "1", "0", "House"],
    }


def test_a_link_says_what_it_carries_and_carries_nothing_else(server, teacher):
    act(teacher, typing(-1, 0, "secret-new"), typing(0, 1, "old"))
    subject = contents.view_on_screen(
        teacher.back_to(f"/?data={teacher.study.view.data}&depth=1").study, "", MENU.screen
    )
    (sentence,) = contents.carried(subject, teacher.study.private)
    assert "with the columns Age, Job, House, Credit and Loan. It leaves out Pupil." in sentence
    tree, code = teacher.study.tree, shared(teacher, subject)
    reader = server.visit(f"/join?code={code}", "reader")
    assert (reader.study.view.page, reader.study.tree.nodes) == ("tree", tree.nodes)
    assert reader.study.columns == ["Age", "Job", "House", "Credit", "Loan"]
    act(teacher, view_actions.CLEAR).session.visitor.store.database.flush()
    assert b"secret-" not in server.bytes_on_disk()


def test_a_copy_is_the_readers_own_and_is_found_again_by_the_link(server, teacher):
    code = shared(teacher, contents.view_on_screen(teacher.study, "", MENU.screen))
    reader = act(server.visit(f"/join?code={code}", "reader"), typing(0, 0, "old"))
    again = reader.reloaded(f"/join?code={code}").study
    assert (len(again.state.workspace.uploads), len(again.edits)) == (1, 1)
    assert not server.visit(f"/join?code={code}", "other").study.edits
    act(teacher, teacher.session.teacher.delete(code))
    assert server.names("reader") == ["class.csv"]


@pytest.mark.parametrize("name", ["own", "zhou"])
def test_a_shared_lecture_opens_at_its_first_slide_in_the_readers_language(server, teacher, name):
    act(teacher, lecturing.add_slide("Our class", MENU.screen))
    name = lecturing.current_own_lecture(teacher.study.state) if name == "own" else name
    code = shared(teacher, contents.lecture(teacher.study, name))
    for _ in range(2):
        state = server.visit(f"/join?code={code}", "reader").study.state
        assert (
            lecturing.lecture_of(state).slides[0].title
            == lecturing.lecture_of(teacher.study.state, name).slides[0].title
        )
        assert (state.view.slide, len(state.workspace.lectures)) == (1, int(name != "zhou"))


def test_nothing_that_a_student_does_takes_a_try_back_or_makes_one_right(server, teacher):
    own = answer(server.visit(key="forger").upload(CLASS).back_to("/practice"), 0, "0.971")
    code = shared_quiz(teacher)
    ann = hand_in(student(server, code), 0, "0.5")
    forged = workspace_file.open_file(MENU.pages, Upload("w.zip", workspace_file.as_file(own.study.state)))
    act(ann, view_actions.UNDO, forged, view_actions.UNDO, view_actions.REDO, view_actions.CLEAR)
    assert tries_of(ann.back_to(f"/join?code={code}&ask=gini&data=iris&present=1")) == [["0.5"], [], []]
    assert ann.link == f"/join?code={code}"
    ann.session.erase()
    assert (
        marks(teacher, code)["Ann"]["Q1"] == "0" and ann.back_to(f"/join?code={code}").study.state.seat.student is None
    )


@pytest.mark.parametrize(
    ("reveal", "allowed"),
    [
        (Reveal.AT_ONCE, [True, True, True]),
        (Reveal.AFTER_A_TRY, [False, True, True]),
        (Reveal.AFTER_CLOSING, [False, False, True]),
    ],
)
def test_the_teacher_chooses_when_the_calculation_is_seen_and_sees_who_looked(server, teacher, reveal, allowed):
    code = shared_quiz(teacher, calculation=reveal)
    ann = student(server, code)

    def may_see():
        return answering.open_attempt(ann.back_to(f"/join?code={code}&help=all").study).may_see_calculation

    before, after = may_see(), hand_in(ann, 0, "0.5") and may_see()
    hand_in(ann, 0, "0.971")
    act(teacher, teacher.session.teacher.set_open(code, False))
    assert [before, after, may_see()] == allowed
    assert marks(teacher, code)["Ann"]["Right after seeing the answer"] == str(int(after))


def test_the_table_can_be_explored_only_once_its_answers_may_be_seen(server, teacher):
    code = shared_quiz(teacher)
    ann = act(student(server, code), copies.EXPLORE)
    assert ann.study.state.workspace == Workspace()
    act(hand_in(hand_in(hand_in(ann, 0, "0.971"), 1, "0.1"), 2, 2), copies.EXPLORE)
    assert (ann.study.view.page, ann.study.tree.nodes[0].split.feature) == ("tree", 2)
    hand_in(ann.back_to(f"/join?code={code}"), 1, "0.42")
    assert [marks(teacher, code)["Ann"][each] for each in ("Right", "Right after seeing the answer")] == ["3", "1"]


def test_a_question_that_shows_the_tree_waits_for_those_that_it_would_give_away(server):
    ann = student(server, shared_quiz(server.visit("/practice?ask=row,tree,winner.0")))
    assert [each.waits_for for each in answering.attempts(ann.study)] == [1, 2, None]
    assert answering.tree_attempt(ann.back_to(f"{ann.link}&answering=2").study) is None
    assert [each.waits_for for each in answering.attempts(hand_in(ann, 2, 0).study)] == [1, None, None]


@pytest.mark.parametrize("link", ["/practice?data=loan", "/practice?sheet=42&ask=gain,gini_index"])
def test_each_student_has_a_sheet_of_their_own_also_after_a_restart(server, link):
    teacher = server.visit(link)
    code = shared_quiz(teacher, sheets=3)

    def sheets():
        quizzes = [quiz_of(student(server, code, name).study) for name in "ABCD"]
        return [
            (each.table.fingerprint, [str(prompts.prompt(question)) for question in each.questions]) for each in quizzes
        ]

    before = sheets()
    assert len({table for table, _ in before}) == 3 and before[3] == before[0]
    assert server.start() and sheets() == before
    assert [row["Sheet number"] for row in marks(server.visit(), code).values()] == ["1", "2", "3", "1"]


def test_a_closed_link_takes_no_answer_and_no_newcomer_until_it_is_opened_again(server, teacher):
    code = shared_quiz(teacher)
    ann = hand_in(student(server, code), 0, "0.5")
    late = answering.attempts(ann.study)[0].give_answer("0.971")
    act(teacher, teacher.session.teacher.set_open(code, False))
    assert "too late" in problem(act(ann, late)) and tries_of(ann) == [["0.5"], [], []]
    assert "closed" in problem(server.visit(f"/join?code={code}", "Bob"))
    act(teacher, teacher.session.teacher.set_open(code, True))
    assert tries_of(act(ann, late))[0] == ["0.5", "0.971"]


def test_a_deleted_link_and_a_removed_student_leave_nothing(server, teacher):
    code = shared_quiz(teacher)
    ann, prank = (hand_in(student(server, code, name), 0, "0.5") for name in ("Annabel", "Prankster"))
    late = answering.attempts(prank.study)[0].give_answer("0.6")
    act(teacher, teacher.session.teacher.remove_student(code, prank.study.state.seat.student))
    student(server, code, "Next")  # who gets the number that has become free
    assert "removed" in problem(act(prank, late)) and [row["Q1"] for row in marks(teacher, code).values()] == ["0", ""]
    act(teacher, teacher.session.teacher.delete(code))
    ann.session.refresh()
    assert "No link has this code" in problem(ann) and ann.study.state.seat is None
    assert not any(text in server.bytes_on_disk() for text in (b"Annabel", b"Prankster", code.encode()))


def test_only_the_teacher_and_the_private_link_open_the_marks(server, teacher):
    code = shared_quiz(teacher)
    ann, key = student(server, code), teacher.session.teacher.share(code).key
    for wrong in ("", key[:-1], ann.study.state.seat.student.key, "é"):
        stranger = ann.reloaded(f"/shared?code={code}&key={wrong}")
        with pytest.raises(TreevizError, match="cannot open"):
            marks(stranger, code)
        assert "cannot open" in problem(act(stranger, stranger.session.teacher.delete(code)))
    at_home = server.visit(f"/shared?code={code}&key={key}", "at home")
    assert list(marks(at_home, code)) == ["Ann"] and key not in at_home.link
    teacher.session.erase()
    assert list(marks(at_home, code)) == ["Ann"]
    at_home.session.erase()
    assert code.encode() not in server.bytes_on_disk()


def test_a_name_opens_nobodys_answers_but_a_students_own_link_does(server, teacher):
    code = shared_quiz(teacher)
    ann = hand_in(student(server, code), 0, "0.5")
    assert tries_of(joined(server.visit(f"/join?code={code}", "namesake"), "Ann")) == [[], [], []]
    phone = server.visit(f"/join?code={code}&key={ann.study.state.seat.student.key}", "phone")
    at_once = [answering.attempts(each.study)[0].give_answer(given) for each, given in ((ann, "0.6"), (phone, "0.7"))]
    act(ann, at_once[0]), act(phone, at_once[1])
    assert tries_of(ann)[0] == ["0.5", "0.6", "0.7"] and list(marks(teacher, code)) == ["Ann", "Ann (2)"]
    assert act(ann, ann.session.guest.stand_up()).study.state.seat.student is None
    assert [str(offer.title) for offer in server.visit(key="phone").session.offers()] == ["class.csv"]


def test_an_address_that_keeps_guessing_learns_nothing_and_its_students_go_on(server, teacher, monkeypatch):
    monkeypatch.setattr(guest, "MAX_MISSES", 6)
    code, school = shared_quiz(teacher), {"address": "192.0.2.77"}
    ann = student(server, code, **school)
    assert "No link has this code" in problem(server.visit("/join?code=22222222", "guesser", **school))
    for number in range(6):
        server.visit(f"/join?code=3333333{number}", "guesser", **school)
    assert "Too many wrong codes" in problem(server.visit(f"/join?code={code}", "guesser", **school))
    assert tries_of(hand_in(ann.reloaded(), 0, "0.5"))[0] == ["0.5"]
    assert problem(student(server, code, "Bob", address="192.0.2.78")) == ""


@pytest.mark.parametrize(
    "typed", ["k7qm-2xpa", " K7QM 2XPA ", "Ｋ７ＱＭ－２ＸＰＡ", "http://host/join?code=K7QM2XPA&lang=zh"]
)
def test_a_code_as_people_type_it(typed):
    assert read_code(typed) == "K7QM2XPA"


def test_names_and_answers_stay_text_in_a_spreadsheet(server, teacher):
    code = shared_quiz(teacher)
    for name in ("=1+1", "@SUM(A1)", "007", "20231234567890123", "1e5", 'a,"b"\n\tc', "李明"):
        hand_in(student(server, code, name), 0, "3/7")
    found = marks(teacher, code)
    assert set(found) == {"'=1+1", "'@SUM(A1)", "'007", "'20231234567890123", "'1e5", 'a,"b" c', "李明"}
    assert found["李明"]["Q1 last answer"] == "'3/7"
    assert "Type your name" in problem(student(server, code, " \t"))


def test_the_commonest_mistake_counts_students_and_not_tries(server, teacher):
    code = shared_quiz(teacher)
    given = {"A": ["0.292", "0.29", "0.2923"], "B": ["0.673", "0.971"], "C": ["0.67"]}
    for name, tries in given.items():
        visit = hand_in(student(server, code, name), 1, {"A": "0.9", "B": "0,90", "C": ".9"}[name])
        for each in tries:
            hand_in(visit, 0, each)
    rows = [[str(cell) for cell in row[2:]] for row in teacher.session.teacher.gradebook(code).summary().rows]
    assert rows[0][0] == "1/3" and rows[0][1].startswith("2 students were told: “That is what natural logarithms")
    assert rows[1:] == [["0/3", "3 students answered “0.9”."], ["–", ""]]


def test_a_hall_that_joins_and_answers_at_once_on_two_copies_loses_nothing(server, teacher):
    code = shared_quiz(teacher)
    hall = [server.visit(f"/join?code={code}", f"a{k}") for k in range(20)]
    hall += [server.start().visit(f"/join?code={code}", "b")] + [
        server.visit(f"/join?code={code}", f"b{k}") for k in range(19)
    ]
    with ThreadPoolExecutor(8) as threads:
        list(threads.map(lambda k: hand_in(joined(hall[k], f"S{k}"), 0, f"2.{k}"), range(40)))
    found = marks(server.start().visit(), code)
    assert {name: row["Q1 last answer"] for name, row in found.items()} == {f"S{k}": f"2.{k}" for k in range(40)}


def test_an_answer_that_cannot_be_stored_is_not_shown_as_marked(server, teacher, monkeypatch):
    monkeypatch.setattr(database, "SECONDS_TO_WAIT", 0)
    code = shared_quiz(teacher)
    ann = student(server.start(), code)
    with closing(sqlite3.connect(server.file)) as other_program:
        other_program.execute("BEGIN IMMEDIATE")
        assert "locked" in problem(hand_in(ann, 0, "0.971")) and tries_of(ann) == [[], [], []]
    assert tries_of(hand_in(ann, 0, "0.971"))[0] == ["0.971"]


def test_on_a_server_for_a_room_a_link_lasts_for_a_term_after_its_last_use(server):
    code = shared_quiz(server.visit("/practice", place=Place.ROOM))
    server.today = date(2027, 6, 1)
    student(server, code, place=Place.ROOM)
    for day, is_there in ((date(2027, 11, 28), True), (date(2027, 11, 29), False)):
        server.today = day
        server.visitors.tidy(is_short_of_memory=False)
        assert (code.encode() in server.bytes_on_disk()) == is_there


def test_each_browser_has_one_vote_until_the_split_is_revealed(server):
    teacher = server.visit("/?room=ask")
    desk = teacher.session.teacher
    code, poll = act(teacher, desk.take_votes()).study.view.votes, polls.poll_of(teacher.study)
    desk.publish(code, poll)
    ann, bob = (server.visit(f"/join?code={code}", name) for name in ("Ann", "Bob"))
    assert ann.study.state.seat.share.poll.winners == ()
    (
        act(ann, ann.session.guest.vote(poll, 0), ann.session.guest.vote(poll, 2)),
        act(bob, bob.session.guest.vote(poll, 3)),
    )
    revealed = polls.poll_of(act(teacher, presenting.advance(teacher.study.view, 1, MENU.screen)).study)
    desk.publish(code, revealed)
    assert "too late" in problem(act(bob, bob.session.guest.vote(poll, 2)))
    assert (desk.tally(code, revealed), [revealed.features[k] for k in revealed.winners]) == (
        {2: 1, 3: 1},
        ["Owns a house"],
    )
    following = polls.poll_of(act(teacher, presenting.advance(teacher.study.view, 1, MENU.screen)).study)
    assert (desk.tally(code, following), following.winners) == ({}, ())
    desk.publish(code, following)
    assert desk.tally(code, poll) == {}  # Asked again, it could otherwise be won by changing a vote.
    assert act(teacher, lecturing.open_lecture("lihang", 2)).study.view.votes == code
    assert act(teacher.reloaded("/"), desk.take_votes()).study.view.votes == code
    assert act(teacher, desk.end_votes(code), desk.take_votes()).study.view.votes not in (code, "")


@pytest.mark.parametrize("sample", ["residuals", "adaboost"])
@pytest.mark.parametrize("sheets", [0, 2])
def test_an_edited_example_of_boosting_is_shared_with_the_books_settings(server, sample, sheets):
    teacher = act(server.visit(f"/practice?data={sample}"), typing(0, 0, "0.5"))
    own = quiz_of(teacher.study)
    theirs = quiz_of(student(server, shared_quiz(teacher, sheets=sheets)).study)
    assert (theirs.asks, theirs.material.boosting) == (own.asks, own.material.boosting)
    assert sheets or [each.key for each in theirs.questions] == [each.key for each in own.questions]


def test_every_generated_sheet_has_the_same_questions(server):
    """The twelfth table from this one on has only five splits to ask about."""
    teacher = server.visit("/practice?sheet=6&ask=gain,gain,gain,gain,gain,gain,entropy")
    assert {tuple(quiz.by_ask) for quiz in class_set(teacher.study, 12).values()} == {tuple(range(7))}


def test_an_old_tab_neither_spoils_a_right_answer_nor_answers_for_the_next_student(server, teacher):
    code = shared_quiz(teacher)
    ann = student(server, code)
    old_tab = ann.reloaded()
    late = [attempt.give_answer("0.5") for attempt in answering.attempts(old_tab.study)[:2]]
    hand_in(ann, 0, "0.971")
    assert tries_of(act(old_tab, late[0]))[0] == ["0.971"]
    joined(act(ann, ann.session.guest.stand_up()), "Bob")
    old_tab.session.refresh()
    assert tries_of(act(old_tab, late[1])) == [[], [], []]


def test_a_classmates_address_shows_a_newcomer_no_calculation(server, teacher):
    code = shared_quiz(teacher, calculation=Reveal.AT_ONCE)
    hand_in(joined(server.visit(f"/join?code={code}&help=all", "Bob"), "Bob"), 0, "0.971")
    assert marks(teacher, code)["Bob"]["Right at the first try"] == "1"


def test_undoing_a_clearing_loses_no_try_from_before_or_after_it(server):
    visit = act(answer(server.visit("/practice"), 0, "0.5"), view_actions.CLEAR)
    assert tries_of(act(answer(visit, 0, "0.971"), view_actions.UNDO))[0] == ["0.5", "0.971"]
