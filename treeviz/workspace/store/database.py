"""This module opens the SQLite database, brings its tables up to date, and puts its faults into words."""

import logging
import sqlite3
import threading
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from errno import EDQUOT, ENOSPC
from pathlib import Path

from treeviz.errors import TreevizError
from treeviz.messages import Text, msg

FILE_NAME = "workspaces.sqlite3"
SECONDS_TO_WAIT = 5  # for another copy of treeviz to finish writing

# Each entry takes the tables from one format to the next, so the format is the number of entries that have been run.
# Never change an entry that has been released: add one, and a fixture.
MIGRATIONS = [
    (
        # `files` holds uploads and documents under their SHA-256, and `uses` says which workspace needs which. `owner`
        # and `client` are hashes of a browser's key and address. `latest` is the link to the workspace's last view.
        "CREATE TABLE files (digest TEXT PRIMARY KEY, content BLOB NOT NULL)",
        """CREATE TABLE workspaces (
            owner TEXT PRIMARY KEY, document TEXT NOT NULL, latest TEXT, language TEXT, kept_until TEXT,
            client TEXT NOT NULL, size INTEGER NOT NULL)""",
        "CREATE INDEX workspaces_by_date ON workspaces (kept_until)",
        "CREATE INDEX workspaces_by_client ON workspaces (client, size)",
        """CREATE TABLE uses (
            owner TEXT REFERENCES workspaces ON DELETE CASCADE, digest TEXT,
            PRIMARY KEY (owner, digest)) WITHOUT ROWID""",
        "CREATE INDEX uses_by_digest ON uses (digest)",
        """CREATE TRIGGER delete_unused_file AFTER DELETE ON uses
            WHEN NOT EXISTS (SELECT 1 FROM uses WHERE digest = old.digest)
            BEGIN DELETE FROM files WHERE digest = old.digest; END""",
    ),
    (
        # A share's content is stored like a workspace, with its code as the owner. All the rest goes when that does.
        # A `key` is the secret of a private link. `details` holds a quiz's questions and sheets, `calculation` says
        # when students may see one, and `seats` says which student an owner is.
        """CREATE TABLE shares (
            code TEXT PRIMARY KEY REFERENCES workspaces ON DELETE CASCADE, key TEXT NOT NULL, kind TEXT NOT NULL,
            title TEXT NOT NULL, made_on TEXT NOT NULL, calculation TEXT NOT NULL, is_open INTEGER NOT NULL, poll TEXT,
            changes INTEGER NOT NULL, details TEXT NOT NULL)""",
        """CREATE TABLE teachers (
            owner TEXT, code TEXT REFERENCES shares ON DELETE CASCADE, PRIMARY KEY (owner, code))""",
        "CREATE INDEX teachers_by_code ON teachers (code)",
        """CREATE TRIGGER delete_share_without_teacher AFTER DELETE ON teachers
            WHEN NOT EXISTS (SELECT 1 FROM teachers WHERE code = old.code)
            BEGIN DELETE FROM workspaces WHERE owner = old.code; END""",
        """CREATE TABLE students (
            code TEXT REFERENCES shares ON DELETE CASCADE, number INTEGER, name TEXT NOT NULL, key TEXT NOT NULL,
            PRIMARY KEY (code, number)) WITHOUT ROWID""",
        """CREATE TABLE seats (
            owner TEXT, code TEXT, number INTEGER NOT NULL, PRIMARY KEY (owner, code),
            FOREIGN KEY (code, number) REFERENCES students ON DELETE CASCADE)""",
        "CREATE INDEX seats_by_student ON seats (code, number)",
        """CREATE TABLE answers (
            code TEXT, number INTEGER, question INTEGER, answer TEXT NOT NULL, PRIMARY KEY (code, number, question),
            FOREIGN KEY (code, number) REFERENCES students ON DELETE CASCADE)""",
        """CREATE TABLE votes (
            code TEXT REFERENCES shares ON DELETE CASCADE, poll TEXT, owner TEXT, choice INTEGER NOT NULL,
            PRIMARY KEY (code, poll, owner)) WITHOUT ROWID""",
    ),
]
_SETTINGS = (
    "foreign_keys = ON",
    "secure_delete = ON",  # What is deleted is overwritten.
    # A commit outlasts the process without waiting for the disk. Only `flush` waits for it.
    "synchronous = NORMAL",
    "wal_autocheckpoint = 0",
)

FULL = msg("The server's disk is full.")
READ_ONLY = msg("treeviz may not write to its data folder.")
LOCKED = msg("Another program has locked the database in which treeviz keeps work.")
DAMAGED = msg("The database in which treeviz keeps work is damaged, and has been left as it is.")
NEWER = msg("The stored work was written by a newer treeviz, and has been left as it is. Upgrade treeviz to open it.")
DISK_FAILS = msg("The server's disk is full or failing.")
_SQLITE_FAULTS = {
    sqlite3.SQLITE_FULL: FULL,
    sqlite3.SQLITE_IOERR: DISK_FAILS,
    **dict.fromkeys((sqlite3.SQLITE_READONLY, sqlite3.SQLITE_CANTOPEN, sqlite3.SQLITE_PERM), READ_ONLY),
    **dict.fromkeys((sqlite3.SQLITE_BUSY, sqlite3.SQLITE_LOCKED, sqlite3.SQLITE_PROTOCOL), LOCKED),
}


class StoreFault(TreevizError):
    """The store could not be read or written. It is as it was before."""


def _in_words(error: sqlite3.Error | OSError) -> Text:
    if isinstance(error, OSError):
        return FULL if error.errno in (ENOSPC, EDQUOT) else READ_ONLY
    primary_code = getattr(error, "sqlite_errorcode", 0) & 0xFF
    return _SQLITE_FAULTS.get(primary_code, DAMAGED)


def _make_private(path: Path) -> None:
    """See that the file exists, for its owner alone. SQLite gives its side files the same rights."""
    if not path.exists():
        path.parent.mkdir(0o700, parents=True, exist_ok=True)
        path.touch(0o600)
    with suppress(OSError):  # A copy from a backup may have other rights, and may lie on a read-only disk.
        path.chmod(path.stat().st_mode & 0o700)


def _format_of(connection: sqlite3.Connection) -> int:
    (version,) = connection.execute("PRAGMA user_version").fetchone()
    if version > len(MIGRATIONS):
        raise StoreFault(NEWER)
    return version


def _migrate(connection: sqlite3.Connection) -> None:
    """Run the migrations that are due, all or none. Another copy of treeviz may be doing the same."""
    connection.execute("PRAGMA auto_vacuum = FULL")  # The file shrinks when work is deleted.
    connection.execute("PRAGMA journal_mode = WAL")  # Readers and the writer do not wait for each other.
    with connection:
        connection.execute("BEGIN IMMEDIATE")
        for statements in MIGRATIONS[_format_of(connection) :]:
            for statement in statements:
                connection.execute(statement)
        connection.execute(f"PRAGMA user_version = {len(MIGRATIONS)}")


class Database:
    """A `Database` is one file in a folder or, without a folder, lives in memory. It is opened on first use.

    After a fault it is opened anew, so the fault can be mended while the server runs.
    """

    def __init__(self, folder: Path | None) -> None:
        self.path = folder / FILE_NAME if folder else None
        self._connection: sqlite3.Connection | None = None
        self._lock = threading.Lock()
        self._fault: Text = ""  # the last one, until a write succeeds

    def _open(self) -> sqlite3.Connection:
        if self.path and not self.path.exists():  # SQLite would go on writing to a file that has been deleted.
            self._close()
        if self._connection is None:
            if self.path:
                _make_private(self.path)
            self._connection = sqlite3.connect(self.path or ":memory:", isolation_level=None, check_same_thread=False)
            self._set_patience(self._connection)
            if _format_of(self._connection) < len(MIGRATIONS):
                _migrate(self._connection)
            for setting in _SETTINGS:
                self._connection.execute(f"PRAGMA {setting}")
        return self._connection

    def _set_patience(self, connection: sqlite3.Connection) -> None:
        """Wait for a lock, unless that has just been in vain. Every click would be slow while the lock lasts."""
        connection.execute(f"PRAGMA busy_timeout = {0 if self._fault == LOCKED else int(SECONDS_TO_WAIT * 1000)}")

    def _close(self) -> None:
        if self._connection and self.path:
            self._connection.close()
            self._connection = None

    @contextmanager
    def _connected(self) -> Iterator[sqlite3.Connection]:
        with self._lock:
            try:
                yield self._open()
            except StoreFault as fault:
                if fault.message == NEWER:  # A mere refusal leaves it open, since closing it waits for the disk.
                    self._close()
                raise
            except (sqlite3.Error, OSError) as error:
                self._close()
                if self._fault != _in_words(error):
                    logging.getLogger(__name__).error("%s: %s", self.path, error)
                self._fault = _in_words(error)
                raise StoreFault(self._fault) from error

    @contextmanager
    def reading(self) -> Iterator[sqlite3.Connection]:
        """Run the block on one consistent state of the database, or raise a `StoreFault`."""
        with self._connected() as connection, connection:
            connection.execute("BEGIN")
            _format_of(connection)  # A newer copy of treeviz may have migrated it meanwhile.
            yield connection

    @contextmanager
    def writing(self) -> Iterator[sqlite3.Connection]:
        """Commit all that the block writes or, if it raises an error, none of it."""
        with self._connected() as connection:
            with connection:
                connection.execute("BEGIN IMMEDIATE")
                _format_of(connection)
                yield connection
            self._fault = ""
            self._set_patience(connection)

    def flush(self) -> None:
        """Move the write-ahead log into the database and empty it.

        Only then is a change safe from a power cut, and deleted work gone from the log.
        """
        if self.path is None:
            return
        # The slow part has a connection of its own, so that nobody waits for it. Any fault comes up again below.
        with suppress(sqlite3.Error), closing(sqlite3.connect(self.path)) as aside:
            aside.execute("PRAGMA wal_checkpoint(PASSIVE)")
        with self._connected() as connection:
            connection.execute("PRAGMA busy_timeout = 0")  # If another copy is busy, the next flush will do it.
            connection.execute("PRAGMA wal_checkpoint(TRUNCATE)")
            self._set_patience(connection)

    def close(self) -> None:
        with self._lock:
            self._close()
