"""Each format of the store and of a downloaded workspace opens whole. Never regenerate a released fixture."""

import io
import json
import shutil
import sqlite3
from contextlib import closing
from zipfile import ZIP_BZIP2, ZIP_DEFLATED, ZipFile

import pytest
from helpers import ROOT
from pageless import act
from storing import WALKS, answer, plain, take_offer, typing, with_every_kind_of_work

from treeviz.engine.manual_splits import ManualSplit
from treeviz.teach import prompts
from treeviz.teach.progress import Seen
from treeviz.ui.pages.registry import MENU
from treeviz.workspace import workspace_file
from treeviz.workspace.actions import answering, tree_editing, view_actions
from treeviz.workspace.state.workspace import Upload, Workspace
from treeviz.workspace.store import database, document

FIXTURES = ROOT / "tests" / "fixtures"


def opening(content):
    return workspace_file.open_file(MENU.pages, Upload("workspace.zip", content))


def with_store(server, version):
    server.folder.mkdir()
    shutil.copy(FIXTURES / f"store-{version}.sqlite3", server.file)
    return server


def assert_has_the_fixtures_work(visit):
    """The fixtures hold what `with_every_kind_of_work` made when they were written."""
    study, workspace = visit.study, visit.study.state.workspace
    assert (visit.session.visitor.fault, visit.session.problem, visit.session.notice) == ("", "", "")
    assert study.upload == Upload("walks.csv", WALKS) and study.schema.names == ["天气", "Wind"]
    assert [node.rows for node in study.tree.nodes[:3]] == [6, 4, 2]  # Wind is 1, 2, 1 and the typed 3, or 8 and 9.
    assert (len(study.parts.test), study.state.work.captions[""].titles) == (2, (("Walk", "Who walks?"),))
    (answer,) = workspace.answers.values()
    assert [(each.given, each.is_right) for each in answer.tries] == [("0.5", False), ("0.971", True)]
    own, copied = workspace.lectures.values()
    assert (own.slides[0].title, own.slides[0].table.upload.name, len(copied.slides) > 2) == (
        "Tennis <b>",
        "Play tennis",
        True,
    )
    assert (workspace.student, workspace.draft.pasted, workspace.to_predict.name) == ("学生", "a,b", "more.csv")
    assert len(workspace.tables) == 4 and workspace.saved_tree_row == {"petal length": "2"}


@pytest.mark.parametrize("version", range(1, len(database.MIGRATIONS) + 1))
def test_a_store_of_each_format_opens_whole(server, version):
    assert_has_the_fixtures_work(take_offer(with_store(server, version).visit()))


@pytest.mark.parametrize("version", range(2, len(database.MIGRATIONS) + 1))
def test_a_store_keeps_its_shares_with_their_sheets_marks_and_votes(server, version):
    teacher = with_store(server, version).visit().session.teacher
    vote, quiz = teacher.shares
    marks = teacher.gradebook(quiz.code).frame()
    assert marks[["Student", "Sheet number", "Q1", "Q1 tries"]].to_numpy().tolist() == [["李明", 1, 1, 2]]
    student = server.visit(f"/join?code={quiz.code}", "student")
    first = answering.attempts(student.study)[0]
    assert (str(prompts.prompt(first.question)), f"{first.question.value:.3f}") == (
        str(first.answer.prompt),
        first.answer.typed,
    )
    assert teacher.tally(vote.code, vote.poll) == {2: 1} and vote.poll.features[2] == "Owns a house"


def test_format_1_saw_an_answer_by_its_calculation(server):
    content = rewritten(lambda parsed: next(iter(parsed["answers"].values())).update(was_helped=True))
    (helped,) = act(server.visit(), opening(content)).study.state.workspace.answers.values()
    assert helped.seen is Seen.CALCULATION


@pytest.mark.parametrize("version", range(1, document.FORMAT + 1))
def test_a_download_of_each_format_opens_whole(server, version):
    assert_has_the_fixtures_work(act(server.visit(), opening((FIXTURES / f"workspace-{version}.zip").read_bytes())))


@pytest.mark.parametrize("last", ["UPDATE workspaces SET note = 'new'", "UPDATE no_such_table SET note = 'new'"])
def test_a_migration_of_the_tables_runs_once_and_wholly_or_not_at_all(server, monkeypatch, last):
    released = database.MIGRATIONS
    with_store(server, len(released))
    monkeypatch.setattr(database, "MIGRATIONS", [*released, ("ALTER TABLE workspaces ADD COLUMN note TEXT", last)])
    faults = [server.start().visit().session.visitor.fault for _ in range(2)]
    with closing(sqlite3.connect(server.file)) as connection:
        (version,) = connection.execute("PRAGMA user_version").fetchone()
        columns = [row[1] for row in connection.execute("PRAGMA table_info(workspaces)")]
    has_run = "no_such_table" not in last
    assert (version - len(released), "note" in columns, not any(faults)) == (has_run,) * 3
    if not has_run:
        monkeypatch.setattr(database, "MIGRATIONS", released)
    assert_has_the_fixtures_work(take_offer(server.start().visit()))


def test_a_document_is_migrated_as_it_is_read_and_an_older_release_then_leaves_it_alone(server, monkeypatch):
    with_store(server, 1)
    with monkeypatch.context() as later_release:
        later_release.setitem(document.MIGRATIONS, document.FORMAT, lambda old: old | {"student": old["student"] * 2})
        later_release.setattr(document, "FORMAT", document.FORMAT + 1)
        server.visit().upload(b"a,b\n1,x\n2,y\n")
        assert server.start().visit().study.state.workspace.student == "学生学生"
    assert "newer treeviz" in str(server.start().visit().session.visitor.fault)


def test_a_download_opens_in_another_browser_at_the_same_view_and_a_second_time_adds_nothing(server):
    visit = with_every_kind_of_work(server.visit())
    content, other = workspace_file.as_file(visit.study.state), server.visit(key="other")
    for _ in range(2):
        act(other, opening(content))
        assert other.link == visit.link
        assert plain(other.study.state.workspace) == plain(visit.study.state.workspace)


def test_opening_a_download_replaces_nothing_and_can_be_undone(server):
    visit = act(server.visit().upload(WALKS), typing(-1, 1, "old"))
    content = workspace_file.as_file(visit.study.state)
    before = act(visit, typing(-1, 1, "new")).study.state.workspace
    tables = act(visit, opening(content)).study.state.workspace.tables.values()
    typed = {work.upload.name: sheet.edits.typed[0][1] for work in tables for sheet in work.sheets.values()}
    assert typed == {"table.csv": "new", "table.csv (2)": "old"} and visit.study.upload.name == "table.csv (2)"
    assert len(act(visit, opening(content)).study.state.workspace.tables) == 2
    assert act(visit, view_actions.UNDO).study.state.workspace == before


@pytest.mark.parametrize(
    ("sample", "split", "language", "name"),
    [
        ("tennis", ManualSplit(1, ()), None, "Play tennis (other version)"),
        ("loan", ManualSplit(0, ()), "zh", "贷款申请（另一版本）"),
        ("penguins", ManualSplit(6, 2008.5), None, "Penguins (other version)"),  # As an upload it would get Auto.
    ],
)
def test_where_both_have_work_on_a_sample_both_are_kept(server, sample, split, language, name):
    theirs, mine = (server.visit(f"/?data={sample}", key) for key in "ab")
    for visit, row in ((theirs, -1), (mine, -2)):
        visit.session.language = language
        act(visit, typing(row, 1, ""))
    act(theirs, tree_editing.start_from(theirs.study.grown, validation=False), tree_editing.apply_split((), split))
    own = mine.study.state.work
    for _ in range(2):
        act(mine, opening(workspace_file.as_file(theirs.study.state)))
        workspace = mine.study.state.workspace
        assert [upload.name for upload in workspace.uploads.values()] == [name] and workspace.work(sample) == own
        assert (mine.study.edits, mine.study.tree.nodes) == (theirs.study.edits, theirs.study.tree.nodes)
    act(mine, tree_editing.TO_THE_ALGORITHM)
    assert act(mine, tree_editing.last_tree(mine.study)).study.tree.nodes == theirs.study.tree.nodes


def test_of_two_answers_to_one_question_the_right_one_is_kept(server):
    right, wrong = (answer(server.visit("/?data=tennis", given), 0, given) for given in ("0.94", "0.5"))
    act(wrong, opening(workspace_file.as_file(right.study.state)))
    assert [each.given for each in wrong.study.state.workspace.answers.values()] == ["0.94"]


def test_a_download_is_told_from_a_zipped_table():
    zipped = io.BytesIO()
    with ZipFile(zipped, "w") as archive:
        archive.writestr("walks.csv", WALKS)
    contents = (FIXTURES / "workspace-1.zip").read_bytes(), zipped.getvalue(), WALKS
    assert [workspace_file.is_workspace(Upload("file", each)) for each in contents] == [True, False, False]


def rewritten(change=None, without="", method=ZIP_DEFLATED):
    """Return the fixture's file with its document changed, or without the members whose names begin so."""
    file = io.BytesIO()
    with ZipFile(FIXTURES / "workspace-1.zip") as old, ZipFile(file, "w", method) as new:
        for name in old.namelist():
            content = old.read(name)
            if change and name == workspace_file.DOCUMENT:
                parsed = json.loads(content)
                change(parsed)
                content = json.dumps(parsed)
            if not (without and name.startswith(without)):
                new.writestr(name, content)
    return file.getvalue()


def first_slide(parsed):
    return next(iter(parsed["lectures"].values()))["slides"][0]


@pytest.mark.parametrize(
    ("make", "sentence"),
    [
        (lambda: WALKS, "not a workspace"),
        (lambda: rewritten()[:-200], "not a workspace"),
        (lambda: rewritten(without="workspace"), "not a workspace"),
        (lambda: rewritten(method=ZIP_BZIP2), "not a workspace"),  # which cannot be unpacked within a bound
        (lambda: rewritten(without="files"), "not a workspace"),
        (lambda: rewritten(lambda parsed: parsed["tables"].update(unknown={})), "not a workspace"),
        (lambda: rewritten(lambda parsed: parsed["tables"].update({"own-2": {}})), "not a workspace"),
        (lambda: rewritten(lambda parsed: first_slide(parsed).update(link="/nowhere")), "not a workspace"),
        (lambda: rewritten(lambda parsed: first_slide(parsed).update(title={"zh": "题"})), "not a workspace"),
        (lambda: rewritten(lambda parsed: parsed.update(student=" " * 60_000_000)), "not a workspace"),
        (lambda: rewritten(lambda parsed: parsed.update(workspace_format=99)), "format 99, which is newer"),
    ],
)
def test_a_bad_file_is_refused_and_changes_nothing(server, make, sentence):
    server.visit(key="owner of the same files").upload(WALKS)
    visit = act(server.visit(), opening(make()))
    assert sentence in str(visit.session.problem) and visit.study.state.workspace == Workspace()
