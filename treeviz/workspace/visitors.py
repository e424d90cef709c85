"""This module holds the workspace of each browser that is in use, and keeps it in step with the store."""

import hashlib
import threading
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field, replace
from datetime import date, timedelta
from enum import Enum, auto
from math import inf
from pathlib import Path
from weakref import WeakValueDictionary

from cachetools import TTLCache

from treeviz import environment
from treeviz.files.limits import MEGABYTE
from treeviz.messages import Text, msg
from treeviz.workspace.derived.budget import BUDGET, SECONDS_UNUSED
from treeviz.workspace.derived.cache import Cache, private
from treeviz.workspace.state.shares import Share
from treeviz.workspace.state.url import from_link, to_link
from treeviz.workspace.state.view import DEFAULT_VIEW
from treeviz.workspace.state.workspace import State, Workspace
from treeviz.workspace.store.database import LOCKED, Database, StoreFault
from treeviz.workspace.store.merging import merged
from treeviz.workspace.store.shares import Shares
from treeviz.workspace.store.store import NO_SPACE, Conflict, Entry, Store, contents_of

DAYS_OF_A_TERM = 180  # On a server for a room, work is kept for this long after its last use.
DAYS_IN_MEMORY = 1


def _digest(text: str) -> str:
    """Hash a key or an address, neither of which the store may hold as it is."""
    return hashlib.sha256(text.encode()).hexdigest()


class Place(Enum):
    """The server runs in one of these places, which decides for how long it keeps work."""

    OWN_COMPUTER = auto()
    ROOM = auto()  # Other computers can reach it.
    CLOUD = auto()  # Its disk is emptied whenever it restarts, so nothing can be promised.


@dataclass(frozen=True)
class Browser:
    """A `Browser` is all that the server knows of whoever opens a page."""

    key: str  # the secret that opens their workspace
    address: str = ""  # on the network
    place: Place = Place.OWN_COMPUTER
    can_return: bool = True  # whether the browser keeps its key when the page is closed


@dataclass(eq=False)
class Visitor:
    """A `Visitor` holds the state that all the tabs of one browser share. A tab holds `turn` while it changes it.

    If the store fails, the work goes on in memory with a `fault` to show, and is saved as soon as it can be.
    """

    browser: Browser
    store: Store
    shares: Shares  # These are on the disk even for a browser that keeps no key.
    days: int | None  # how long the work is kept after its last use; None keeps it until it is deleted
    today: Callable[[], date] = date.today
    state: State = field(default_factory=State)
    saved: Workspace = field(default_factory=Workspace)  # the workspace as the store has it
    entry: Entry | None = None  # the store's entry for it
    fault: Text = ""
    is_read: bool = False  # whether the last look at the store succeeded
    turn: threading.Lock = field(default_factory=threading.Lock)

    @property
    def owner(self) -> str:
        """Return the workspace's name in the store. It is not the key, so a copy of the store opens no workspace."""
        return _digest(self.browser.key)

    @property
    def client(self) -> str:
        """Return the name under which the browser's network address has its share of the store."""
        return _digest(self.browser.address)

    @property
    def is_on_disk(self) -> bool:
        return self.store.database.path is not None

    @property
    def kept_until(self) -> str | None:
        """Return the last day of work that is used today. Work that was promised no end never gets one."""
        return None if self.entry and self.entry.kept_until is None else self.last_day

    @property
    def last_day(self) -> str | None:
        """Return the last day of anything that the visitor makes today, or None if it stays until it is deleted."""
        return None if self.days is None else (self.today() + timedelta(self.days)).isoformat()

    @property
    def promise(self) -> Text:
        """Return the sentences that say where the work is kept, and for how long."""
        if self.fault:
            return msg("New work is not being saved, and lasts only while this page is open.")
        if not self.browser.can_return:
            return msg("This browser keeps no cookies or site data, so your work lasts only while this page is open.")
        if not self.is_on_disk:
            return msg("This server stores nothing: your work lasts until it stops, or a day after your last visit.")
        if self.kept_until is None:
            return msg("Your work is saved as you go, and stays until you delete it.")
        return msg(
            "Your work is saved on this server as you go, and kept until {date}. Each visit extends that.",
            date=self.kept_until,
        )

    def with_time_extended(self, share: Share) -> Share:
        """Keep a share that the visitor uses today for as long as new work, unless it is kept for longer already."""
        if not (share.kept_until and self.last_day and share.kept_until < self.last_day):
            return share
        self.shares.keep_until(share.code, self.last_day)
        return replace(share, kept_until=self.last_day)

    def catch_up(self) -> bool:
        """Read the workspace if the store has another than this process last saw, and tell whether it had."""
        try:
            stored = self.store.entry(self.owner)
            is_other = (stored and stored.digest) != (self.entry and self.entry.digest)
            if is_other:
                self._load()
        except StoreFault as error:
            self.fault, self.is_read = error.message, False
            return False
        self.is_read = True
        return is_other

    def _load(self) -> None:
        """Take the stored workspace, with any work that could not be saved. Undo cannot lead back beyond this."""
        entry, stored = self.store.load(self.owner)
        has_unsaved_work = self.state.workspace != self.saved
        if self.entry and entry is None:
            # Its owner has deleted it on another copy, unless a faulty database has given way to a new one.
            has_unsaved_work = self.fault not in ("", LOCKED, NO_SPACE)
        language = self.state.language or (entry.language if entry else None)
        workspace = merged(self.state.workspace, stored, language)[0] if has_unsaved_work else stored
        latest = from_link(entry.latest) if entry and entry.latest else None
        self.state = State(latest or DEFAULT_VIEW, workspace, language=language, latest=latest)
        self.entry, self.saved = entry, stored

    def keep(self, state: State) -> bool:
        """Save a new state and make it the current one. Return False if it comes from an outdated workspace.

        While the stored workspace cannot be read it is not overwritten, and the new state stays in memory.
        """
        if self.is_read:
            try:
                self._save(state)
                self.fault = ""
            except Conflict:
                return False
            except StoreFault as error:
                self.fault = error.message
        self.state = state
        return True

    def _save(self, state: State) -> None:
        latest = to_link(state.latest) if state.latest else None
        entry = None
        if state.workspace == Workspace():
            if self.entry:
                self.store.remove(self.owner, self.entry)
        elif self.entry and state.workspace is self.saved:  # An equal one may have its lectures in another order.
            entry = Entry(self.entry.digest, latest, state.language, self.kept_until)
            if entry != self.entry:
                self.store.update(self.owner, entry)
        else:
            digest, contents = contents_of(state.workspace)
            entry = Entry(digest, latest, state.language, self.kept_until)
            self.store.save(self.owner, self.client, self.entry, entry, contents)
        self.entry, self.saved = entry, state.workspace

    def erase(self) -> None:
        """Delete the work, its history and the shares for good. Raise a `StoreFault` if the store still has any."""
        self.state, self.saved, self.entry = State(language=self.state.language), Workspace(), None
        self.shares.forget(self.owner)
        self.store.erase(self.owner)


class Visitors:
    """`Visitors` finds each browser's visitor, who is in memory while a page is open and for a while after.

    `days` is the operator's choice of how long work is kept, if there is one. With 0, nothing goes to the disk.
    """

    def __init__(self, folder: Path, max_bytes: int, days: int | None, today: Callable[[], date] = date.today) -> None:
        self._days, self._today = days, today
        self._in_memory = Store(Database(None), BUDGET.total // 2)
        self._on_disk = None if days == 0 else Store(Database(folder), max_bytes)
        self._known: WeakValueDictionary[str, Visitor] = WeakValueDictionary()
        self._recent: TTLCache[str, Visitor] = TTLCache(inf, SECONDS_UNUSED)  # so that Undo outlasts a reload
        self._caches: WeakValueDictionary[str, Cache] = WeakValueDictionary()
        self._lock = threading.Lock()

    def _new(self, browser: Browser) -> Visitor:
        lasting = self._in_memory if self._on_disk is None or browser.place is Place.CLOUD else self._on_disk
        if lasting is self._in_memory or not browser.can_return:
            return Visitor(browser, self._in_memory, Shares(lasting), DAYS_IN_MEMORY, self._today)
        days = self._days or (DAYS_OF_A_TERM if browser.place is Place.ROOM else None)
        return Visitor(browser, lasting, Shares(lasting), days, self._today)

    def find(self, browser: Browser) -> tuple[Visitor, Cache]:
        """Return a browser's visitor, and their private cache. The cache lasts only while an open page refers to it."""
        with self._lock:
            visitor = self._known.setdefault(browser.key, self._new(browser))
            visitor.browser = replace(visitor.browser, address=browser.address)
            return visitor, self._caches.setdefault(browser.key, private())

    def note_use(self, visitor: Visitor) -> None:
        """Hold a visitor who has something that the store lacks: steps to undo, or work that could not be saved."""
        with self._lock:
            if visitor.state.past or visitor.state.future or visitor.fault:
                self._recent[visitor.browser.key] = visitor

    def tidy(self, is_short_of_memory: bool) -> None:
        """Save what could not be saved, let go of visitors who have left, and delete the work whose time is up."""
        with self._lock:
            self._recent.expire()
            unsaved = [visitor for visitor in self._known.values() if visitor.fault]
            if is_short_of_memory:
                self._recent.clear()
        for visitor in unsaved:
            with visitor.turn:
                visitor.catch_up()
                visitor.keep(visitor.state)
        for store in filter(None, (self._in_memory, self._on_disk)):
            with suppress(StoreFault):  # Each visitor is told of it, and the log has it.
                store.expire(self._today())


VISITORS = Visitors(environment.data_folder(), environment.disk_megabytes() * MEGABYTE, environment.days_to_keep())
