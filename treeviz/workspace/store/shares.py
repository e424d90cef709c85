"""This module keeps shares in the store, with the browsers that teach them. It checks nobody's rights."""

import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

import msgspec
from msgspec import Struct

from treeviz.errors import TreevizError
from treeviz.messages import msg
from treeviz.teach.class_sets import Draw
from treeviz.workspace.state.shares import Content, Poll, Reveal, Share, ShareKind
from treeviz.workspace.state.workspace import Workspace
from treeviz.workspace.store.database import Database, StoreFault
from treeviz.workspace.store.store import Entry, Store, contents_of
from treeviz.workspace.store.tables import Words, as_text, as_words

NO_SUCH_CODE = msg("No link has this code. Check it, or ask your teacher: the link may have been deleted.")
DAMAGED = msg("What this link holds is damaged, and has been left as it is.")

_SELECT = """
    SELECT code, key, kind, title, made_on, kept_until, calculation, is_open, poll, changes
    FROM shares JOIN workspaces ON workspaces.owner = code
"""


class _Details(Struct):
    questions: list[Words]
    sheets: tuple[Draw, ...]


class _PollRecord(Struct):
    name: str
    place: Words
    features: tuple[str, ...]
    winners: tuple[int, ...]


@contextmanager
def decoding() -> Iterator[None]:
    """Turn the error of a record that makes no sense into a `StoreFault`."""
    try:
        yield
    except (ValueError, LookupError) as error:
        raise StoreFault(DAMAGED) from error


def _poll(packed: bytes) -> Poll:
    record = msgspec.json.decode(packed, type=_PollRecord)
    return Poll(record.name, as_text(record.place), record.features, record.winners)


def _share(row: tuple[Any, ...]) -> Share:
    code, key, kind, title, made_on, kept_until, calculation, is_open, poll, changes = row
    with decoding():
        words = as_text(msgspec.json.decode(title, type=Words))
        options = Reveal(calculation), bool(is_open), _poll(poll) if poll else None
        return Share(code, key, ShareKind(kind), words, made_on, kept_until, *options, changes)


def _find(connection: sqlite3.Connection, code: str) -> Share | None:
    row = connection.execute(f"{_SELECT} WHERE code = ?", (code,)).fetchone()
    return _share(row) if row else None


@dataclass(frozen=True)
class Shares:
    """`Shares` reads and writes the shares of one store. Each method does all its work, or raises an error."""

    store: Store

    @property
    def database(self) -> Database:
        return self.store.database

    def add(self, share: Share, content: Content, teacher: str, client: str) -> None:
        digest, contents = contents_of(Workspace(lectures={content.lesson: content.lecture}))
        title = msgspec.json.encode(as_words(share.title))
        details = msgspec.json.encode(_Details(list(map(as_words, content.questions)), content.sheets))
        values = share.code, share.key, share.kind, title, share.made_on, share.calculation, details
        with self.database.writing() as connection:
            self.store.write(connection, share.code, client, Entry(digest, kept_until=share.kept_until), contents)
            self.store.add_to_size(connection, share.code, len(details))
            connection.execute("INSERT INTO shares VALUES (?, ?, ?, ?, ?, ?, TRUE, NULL, 0, ?)", values)
            connection.execute("INSERT INTO teachers VALUES (?, ?)", (teacher, share.code))

    def find(self, code: str) -> Share | None:
        with self.database.reading() as connection:
            return _find(connection, code)

    def content(self, code: str) -> Content:
        _, workspace = self.store.load(code)
        with self.database.reading() as connection:
            row = connection.execute("SELECT details FROM shares WHERE code = ?", (code,)).fetchone()
        if row is None:
            raise TreevizError(NO_SUCH_CODE)
        with decoding():
            details, ((lesson, lecture),) = msgspec.json.decode(row[0], type=_Details), workspace.lectures.items()
            return Content(lecture, lesson, tuple(map(as_text, details.questions)), details.sheets)

    def _listed(self, table: str, owner: str) -> list[Share]:
        query = f"{_SELECT} JOIN {table} AS own USING (code) WHERE own.owner = ? ORDER BY own.rowid DESC"
        with self.database.reading() as connection:
            return list(map(_share, connection.execute(query, (owner,))))

    def taught_by(self, owner: str) -> list[Share]:
        """List the shares that a browser has made or opened by their private link, the latest first."""
        return self._listed("teachers", owner)

    def find_taught(self, code: str, owner: str) -> Share | None:
        """Return the share with this code, if the browser teaches it."""
        query = f"{_SELECT} JOIN teachers USING (code) WHERE code = ? AND teachers.owner = ?"
        with self.database.reading() as connection:
            row = connection.execute(query, (code, owner)).fetchone()
        return _share(row) if row else None

    def joined_by(self, owner: str) -> list[Share]:
        """List the quizzes that a browser has joined, the latest first."""
        return self._listed("seats", owner)

    @contextmanager
    def changing(self, code: str) -> Iterator[tuple[sqlite3.Connection, Share]]:
        """Run the block as one counted change of a share, which it is given as it stands."""
        with self.database.writing() as connection:
            if (share := _find(connection, code)) is None:
                raise TreevizError(NO_SUCH_CODE)
            connection.execute("UPDATE shares SET changes = changes + 1 WHERE code = ?", (code,))
            yield connection, share

    def add_teacher(self, code: str, owner: str) -> None:
        with self.changing(code) as (connection, _):
            connection.execute("INSERT OR IGNORE INTO teachers VALUES (?, ?)", (owner, code))

    def set_open(self, code: str, is_open: bool) -> None:
        with self.changing(code) as (connection, _):
            connection.execute("UPDATE shares SET is_open = ? WHERE code = ?", (is_open, code))

    def set_calculation(self, code: str, calculation: Reveal) -> None:
        with self.changing(code) as (connection, _):
            connection.execute("UPDATE shares SET calculation = ? WHERE code = ?", (calculation, code))

    def set_poll(self, code: str, poll: Poll) -> None:
        """Make a poll the current one. A revealed one that gives way starts afresh if it is asked again."""
        packed = msgspec.json.encode(_PollRecord(poll.name, as_words(poll.place), poll.features, poll.winners))
        with self.changing(code) as (connection, share):
            if (last := share.poll) and last.winners and not (poll.name == last.name and poll.winners):
                connection.execute("DELETE FROM votes WHERE code = ? AND poll = ?", (code, last.name))
            connection.execute("UPDATE shares SET poll = ? WHERE code = ?", (packed, code))

    def keep_until(self, code: str, day: str) -> None:
        with self.database.writing() as connection:
            connection.execute("UPDATE workspaces SET kept_until = ? WHERE owner = ?", (day, code))

    def delete(self, code: str) -> None:
        """Delete a share with all its answers and votes, and leave none of it on the disk."""
        self.store.erase(code)

    def forget(self, owner: str) -> None:
        """Forget what a browser teaches and has joined. A share goes with its last teacher. Answers stay."""
        with self.database.writing() as connection:
            connection.execute("DELETE FROM teachers WHERE owner = ?", (owner,))
            connection.execute("DELETE FROM seats WHERE owner = ?", (owner,))
