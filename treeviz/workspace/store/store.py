"""The `Store` keeps each workspace under its owner's name, within a bound on the disk.

A workspace's document is stored like its files: once, under the digest of its content. So that digest also tells
whether another copy of treeviz has changed the workspace.
"""

import hashlib
import sqlite3
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import date

from treeviz.files.limits import MEGABYTE
from treeviz.messages import msg
from treeviz.workspace.state.workspace import Workspace
from treeviz.workspace.store import document
from treeviz.workspace.store.database import NEWER, Database, StoreFault

SMALL = MEGABYTE  # Answers, lectures and a class's tables are smaller than this.
MIN_BYTES = 4_096  # A workspace counts for at least one page of the database.
# These are the shares of the bound that one client's workspaces, and everyone's, may fill. Small ones may fill more, so
# that large uploads never leave a class without space for its answers.
SHARES_FOR_LARGE, SHARES_FOR_SMALL = (0.25, 0.9), (0.5, 1.0)

NO_SPACE = msg("The server has no more space for you. Remove a table under Workspace.")
UNREADABLE = msg("Your stored work is damaged, and has been left as it is.")

_ENTRY = "SELECT document, latest, language, kept_until FROM workspaces WHERE owner = ?"
_SAVE = """
    INSERT INTO workspaces (owner, document, latest, language, kept_until, client, size)
    VALUES (:owner, :digest, :latest, :language, :kept_until, :client, :size)
    ON CONFLICT (owner) DO UPDATE SET
        document = :digest, latest = :latest, language = :language, kept_until = :kept_until,
        client = :client, size = :size
"""
# A stored file that differs from this one, though it has the same digest, is damaged and is mended.
_ADD_FILE = """
    INSERT INTO files VALUES (?, ?)
    ON CONFLICT (digest) DO UPDATE SET content = excluded.content WHERE content != excluded.content
"""
_UPDATE = "UPDATE workspaces SET latest = :latest, language = :language, kept_until = :kept_until WHERE owner = :owner"


@dataclass(frozen=True)
class Entry:
    """An `Entry` says what the store holds for one owner. It is quick to read and to write."""

    digest: str  # of the workspace's document
    latest: str | None = None  # the link to the owner's latest work
    language: str | None = None
    kept_until: str | None = None  # the last day, as 2027-06-30; None keeps it until it is deleted


class Conflict(Exception):
    """Another copy of treeviz has changed the workspace since it was read."""


def contents_of(workspace: Workspace) -> tuple[str, dict[str, bytes]]:
    """Return the digest of a workspace's document, and the document and the files by their digests."""
    try:
        packed = document.pack(workspace)
    except UnicodeEncodeError as error:
        raise StoreFault(msg("Some typed text holds half a character, which cannot be stored. Undo it.")) from error
    digest = hashlib.sha256(packed.document).hexdigest()
    return digest, {digest: packed.document, **packed.files}


def _entry(connection: sqlite3.Connection, owner: str) -> Entry | None:
    row = connection.execute(_ENTRY, (owner,)).fetchone()
    return Entry(*row) if row else None


def _check_unchanged(connection: sqlite3.Connection, owner: str, old: Entry | None) -> None:
    stored = _entry(connection, owner)
    if (stored and stored.digest) != (old and old.digest):
        raise Conflict(owner)


def _number(connection: sqlite3.Connection, query: str, *values: object) -> int:
    return connection.execute(query, values).fetchone()[0]


class Store:
    """A `Store` holds up to `max_bytes`. Each of its methods either does all its work or raises a `StoreFault`."""

    def __init__(self, database: Database, max_bytes: int) -> None:
        self.database, self.max_bytes = database, max_bytes

    def entry(self, owner: str) -> Entry | None:
        with self.database.reading() as connection:
            return _entry(connection, owner)

    def load(self, owner: str) -> tuple[Entry | None, Workspace]:
        with self.database.reading() as connection:
            entry = _entry(connection, owner)
            query = "SELECT digest, content FROM uses JOIN files USING (digest) WHERE owner = ?"
            files = dict(connection.execute(query, (owner,)))
        if entry is None:
            return None, Workspace()
        text = files.get(entry.digest, b"")
        if hashlib.sha256(text).hexdigest() != entry.digest:
            raise StoreFault(UNREADABLE)
        try:
            return entry, document.unpack(document.Packed(text, files))
        except document.NewerFormat as error:
            raise StoreFault(NEWER) from error
        except ValueError as error:
            raise StoreFault(UNREADABLE) from error

    def _check_space(self, connection: sqlite3.Connection, client: str, growth: int, is_small: bool) -> None:
        """Refuse to let a workspace grow beyond its client's share, or beyond the bound."""
        if growth <= 0:
            return
        of_client = _number(connection, "SELECT total(size) FROM workspaces WHERE client = ?", client)
        of_all = _number(connection, "PRAGMA page_count") * _number(connection, "PRAGMA page_size")
        client_share, total_share = SHARES_FOR_SMALL if is_small else SHARES_FOR_LARGE
        if of_client + growth > client_share * self.max_bytes or of_all + growth > total_share * self.max_bytes:
            raise StoreFault(NO_SPACE)

    def add_to_size(self, connection: sqlite3.Connection, owner: str, growth: int) -> None:
        """Count a few more bytes that other tables hold for an owner, or refuse them."""
        (client,) = connection.execute("SELECT client FROM workspaces WHERE owner = ?", (owner,)).fetchone()
        self._check_space(connection, client, growth, is_small=True)
        connection.execute("UPDATE workspaces SET size = size + ? WHERE owner = ?", (growth, owner))

    def write(
        self, connection: sqlite3.Connection, owner: str, client: str, entry: Entry, contents: Mapping[str, bytes]
    ) -> None:
        """Write a workspace, as part of a transaction."""
        size = max(MIN_BYTES, sum(map(len, contents.values())))
        growth = size - _number(connection, "SELECT total(size) FROM workspaces WHERE owner = ?", owner)
        self._check_space(connection, client, growth, is_small=size <= SMALL)
        connection.execute(_SAVE, {**vars(entry), "owner": owner, "client": client, "size": size})
        used = {digest for (digest,) in connection.execute("SELECT digest FROM uses WHERE owner = ?", (owner,))}
        for digest in used - contents.keys():
            connection.execute("DELETE FROM uses WHERE owner = ? AND digest = ?", (owner, digest))
        for digest in contents.keys() - used:
            connection.execute(_ADD_FILE, (digest, contents[digest]))
            connection.execute("INSERT INTO uses VALUES (?, ?)", (owner, digest))

    def save(self, owner: str, client: str, old: Entry | None, new: Entry, contents: Mapping[str, bytes]) -> None:
        """Replace a workspace, or raise a `Conflict` if the stored one is no longer the `old` one."""
        with self.database.writing() as connection:
            _check_unchanged(connection, owner, old)
            self.write(connection, owner, client, new, contents)

    def update(self, owner: str, entry: Entry) -> None:
        """Change the entry of a workspace whose document is the same, or raise a `Conflict`."""
        with self.database.writing() as connection:
            _check_unchanged(connection, owner, entry)
            connection.execute(_UPDATE, {**vars(entry), "owner": owner})

    def remove(self, owner: str, old: Entry) -> None:
        """Remove a workspace that has become empty, or raise a `Conflict`."""
        with self.database.writing() as connection:
            _check_unchanged(connection, owner, old)
            connection.execute("DELETE FROM workspaces WHERE owner = ?", (owner,))

    def erase(self, owner: str) -> None:
        """Delete whatever an owner has, even if it cannot be read, and leave none of it on the disk."""
        with self.database.writing() as connection:
            connection.execute("DELETE FROM workspaces WHERE owner = ?", (owner,))
        self.database.flush()

    def expire(self, today: date) -> None:
        """Delete the workspaces whose last day is over."""
        with self.database.writing() as connection:
            connection.execute("DELETE FROM workspaces WHERE kept_until < ?", (today.isoformat(),))
        self.database.flush()
