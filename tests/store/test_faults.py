"""A fault of the store gets a sentence, destroys nothing, and lets the visitor work on."""

import os
import random
import signal
import sqlite3
import subprocess
import sys
from contextlib import closing, contextmanager
from pathlib import Path

import pytest
from pageless import act
from storing import WALKS, typing
from writer import rows_of

from treeviz.files.limits import MEGABYTE
from treeviz.workspace.actions import answering, prediction_actions, table_actions, view_actions
from treeviz.workspace.state.workspace import Upload
from treeviz.workspace.store import database

LONGER = WALKS + b"fog,3,stay\n" * 3_000


def fault_of(visit):
    return str(visit.session.visitor.fault)


@contextmanager
def with_setting(monkeypatch, visit, setting):
    """Give every connection of the store one more setting, which makes SQLite report a fault of the disk."""
    with monkeypatch.context() as patch:
        patch.setattr(database, "_SETTINGS", (*database._SETTINGS, setting))
        visit.session.visitor.store.database.close()
        yield
    visit.session.visitor.store.database.close()


@contextmanager
def full(server, visit, monkeypatch):
    with with_setting(monkeypatch, visit, "max_page_count = 1"):
        yield "disk is full"


@contextmanager
def read_only(server, visit, monkeypatch):
    with with_setting(monkeypatch, visit, "query_only = ON"):
        yield "may not write"


@contextmanager
def locked(server, visit, monkeypatch):
    monkeypatch.setattr(database, "SECONDS_TO_WAIT", 0.01)
    visit.session.visitor.store.database.close()
    with closing(sqlite3.connect(server.file)) as other_program:
        other_program.execute("BEGIN IMMEDIATE")
        yield "has locked the database"


@contextmanager
def replaced(server, visit, change):
    """Change the bytes of the database, see that they stay so, and put the old ones back."""
    visit.session.visitor.store.database.close()
    sound = server.file.read_bytes()
    server.file.write_bytes(change(sound))
    yield
    server.visitors.tidy(False)
    visit.session.visitor.store.database.close()
    assert server.file.read_bytes() == change(sound)
    server.file.write_bytes(sound)


@contextmanager
def no_database(server, visit, monkeypatch):
    with replaced(server, visit, lambda sound: b"something else " + sound):
        yield "is damaged"


@contextmanager
def cut_short(server, visit, monkeypatch):
    with replaced(server, visit, lambda sound: sound[: len(sound) // 2]):
        yield "is damaged"


@contextmanager
def newer(server, visit, monkeypatch):
    with replaced(server, visit, lambda sound: sound[:63] + b"\x63" + sound[64:]):  # where SQLite has `user_version`
        yield "newer treeviz"


@pytest.mark.parametrize("fault", [full, read_only, locked, no_database, cut_short, newer])
def test_work_goes_on_through_a_fault_and_is_saved_once_it_is_mended(server, monkeypatch, fault):
    visit = server.visit().upload(WALKS, "before.csv")
    with fault(server, visit, monkeypatch) as sentence:
        visit.upload(LONGER, "during.csv").session.refresh()
        assert sentence in fault_of(visit) and "not being saved" in str(visit.session.visitor.promise)
        assert len(visit.study.loaded.table) == 3_006
    server.visitors.tidy(False)  # The visitor need not click again.
    assert (fault_of(visit), server.names()) == ("", ["before.csv", "during.csv"])


def test_work_made_while_the_store_cannot_be_read_joins_the_stored_work(server, monkeypatch):
    first = server.visit().upload(WALKS, "before.csv")
    with no_database(server, first, monkeypatch):
        visit = server.start().visit().upload(LONGER, "during.csv")
        assert "is damaged" in fault_of(visit) and len(visit.study.state.workspace.uploads) == 1
    visit.session.refresh()
    assert (visit.study.upload.name, server.names()) == ("during.csv", ["during.csv", "before.csv"])


def test_edits_of_a_sample_made_while_the_store_cannot_be_read_do_not_replace_the_stored_ones(server, monkeypatch):
    first = act(server.visit(), typing(-1, 0, "before"))
    with no_database(server, first, monkeypatch):
        visit = act(server.start().visit(), typing(-1, 0, "during"))
    visit.session.refresh()
    tables = server.start().visit().study.state.workspace.tables.values()
    assert [sheet.edits.typed[0][1] for work in tables for sheet in work.sheets.values()] == ["during", "before"]


def test_work_is_saved_again_once_a_damaged_database_has_been_moved_away(server):
    visit = server.visit().upload(WALKS)
    visit.session.visitor.store.database.close()
    server.file.write_bytes(b"damaged" * 1_000)
    visit.session.refresh()
    server.file.rename(server.folder / "damaged")
    visit.session.refresh()
    assert server.names() == ["table.csv"]


@pytest.mark.parametrize(("old", "new"), [(b"cloud,7,go", b"cloud,8,go"), (b"table.csv", b"fable.csv")])
def test_a_changed_byte_is_noticed_and_the_work_is_not_overwritten(server, old, new):
    with replaced(server, server.visit().upload(WALKS), lambda sound: sound.replace(old, new)):
        visit = act(server.start().visit(), answering.sign("me"))
        assert "Your stored work is damaged" in fault_of(visit) and not visit.study.state.workspace.uploads
        visit.session.visitor.store.database.close()


def test_a_sound_upload_mends_a_damaged_copy_of_the_same_file(server):
    server.visit(key="first").upload(WALKS).session.visitor.store.database.close()
    server.file.write_bytes(server.file.read_bytes().replace(b"cloud,7,go", b"cloud,8,go"))
    assert server.names("first") == []
    server.visit(key="second").upload(WALKS)
    assert server.names("first") == server.names("second") == ["table.csv"]


def test_an_idle_page_is_saved_when_the_fault_ends_even_if_memory_was_short(server, monkeypatch):
    visit = server.visit().upload(WALKS, "before.csv")
    with locked(server, visit, monkeypatch):
        visit.upload(LONGER, "during.csv")
        server.visitors.tidy(is_short_of_memory=True)
    server.visitors.tidy(False)
    assert server.names() == ["before.csv", "during.csv"]


def test_a_copy_that_met_a_lock_does_not_bring_back_what_was_deleted_on_another(server, monkeypatch):
    visit, first_copy = server.visit().upload(WALKS), server.visitors
    with locked(server, visit, monkeypatch):
        act(visit, typing(-1, 1, "5"))
    server.start().visit().session.erase()
    first_copy.tidy(False)
    assert server.names() == [] and not visit.session.visitor.state.workspace.uploads


def test_a_folder_that_cannot_be_made_is_named_as_the_cause(server):
    server.folder.write_text("a file in its place")
    assert "may not write to its data folder" in fault_of(server.visit().upload(WALKS))


def test_a_failed_deletion_says_so(server, monkeypatch):
    visit = server.visit().upload(WALKS)
    with read_only(server, visit, monkeypatch):
        visit.session.erase()
    assert "could not be deleted" in str(visit.session.notice) and server.names() == ["table.csv"]


def test_text_that_is_no_unicode_harms_no_stored_work(server):
    visit = act(server.visit().upload(WALKS), answering.sign("half a pair: \ud83d"))
    assert "cannot be stored" in fault_of(visit) and not fault_of(act(visit, view_actions.UNDO))
    assert server.names() == ["table.csv"]


def brings(server, key, address, kilobytes):
    rows = Upload("rows.csv", random.Random(key).randbytes(kilobytes * 1024))
    return not fault_of(act(server.visit(key=key, address=address), prediction_actions.bring_rows(rows)))


def test_no_client_can_shut_the_others_out(server):
    server.start(max_bytes=20 * MEGABYTE)
    assert sum(brings(server, f"large {n}", "greedy", 2_000) for n in range(5)) == 2  # a quarter of the space
    assert brings(server, "classmate", "greedy", 10)
    assert sum(brings(server, f"small {n}", "greedy", 1_000) for n in range(12)) == 6  # up to half
    assert brings(server, "teacher", "elsewhere", 2_000)
    assert sum(brings(server, f"crowd {n}", f"address {n}", 2_000) for n in range(6)) == 3  # up to nine tenths
    assert brings(server, "student", "at home", 10)
    server.visitors.tidy(False)
    assert len(server.bytes_on_disk()) < 20 * MEGABYTE


def test_a_thousand_small_visits_leave_space_for_the_next(server):
    server.start(max_bytes=20 * MEGABYTE)
    visits = (act(server.visit(key=f"visit {n}"), answering.sign(str(n))) for n in range(1_000))
    assert not any(map(fault_of, visits)) and brings(server, "next", "", 500)


def test_removing_a_table_that_does_not_fit_saves_the_rest(server):
    visit = server.start(max_bytes=MEGABYTE).visit().upload(WALKS)
    small = visit.study.view.data
    large = visit.upload(WALKS + b"fog,3,stay\n" * 60_000, "large.csv").study.view.data
    act(visit, table_actions.on_table(small, typing(-1, 1, "5")))
    assert "no more space" in fault_of(visit)
    act(visit, table_actions.remove_table(large, ""), view_actions.change_view(data=small))
    assert fault_of(visit) == "" and len(server.start().visit(visit.link).study.edits) == 1


@pytest.mark.skipif(sys.platform != "linux", reason="It forks.")
def test_every_confirmed_action_outlasts_a_kill_in_the_middle_of_writing(server):
    chance, program = random.Random(0), [sys.executable, Path(__file__).parents[1] / "writer.py"]
    environment = os.environ | {"TREEVIZ_DATA_DIR": str(server.folder)}
    with subprocess.Popen(program, env=environment, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as parent:
        for _ in range(int(os.environ.get("KILLS", 25))):
            print(file=parent.stdin, flush=True)
            child, *confirmed = (int(parent.stdout.readline()) for _ in range(2 + chance.randrange(4)))
            sum(range(chance.randrange(300_000)))  # to strike at another point of the next write
            os.kill(child, signal.SIGKILL)
            confirmed += map(int, iter(parent.stdout.readline, "ended\n"))
            visit = server.start().visit()
            workspace = visit.study.state.workspace
            assert fault_of(visit) == "" and int(workspace.student) - confirmed[-1] in (0, 1)
            assert workspace.to_predict == rows_of(int(workspace.student))
            visit.session.visitor.store.database.close()
    with closing(sqlite3.connect(server.file)) as connection:
        assert connection.execute("PRAGMA integrity_check").fetchall() == [("ok",)]
        assert connection.execute("SELECT count(*) FROM files").fetchall() == [(2,)]  # the document and one file
