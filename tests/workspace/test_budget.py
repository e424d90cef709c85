"""These tests hold the caches and the uploads to the server's budget of memory."""

import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from treeviz import environment
from treeviz.errors import TreevizError
from treeviz.files.limits import MEGABYTE
from treeviz.workspace.derived.budget import LARGE_FILE, READING_PEAK, SECONDS_UNUSED, Budget
from treeviz.workspace.derived.cache import Cache


class Server:
    """On which each cache that holds anything takes 100 bytes."""

    def __init__(self, total, *names):
        self.now = 0
        self.budget = Budget(total, lambda: 100 * len(self.holding), lambda: self.now)
        self.caches = {name: Cache(1, 1, self.budget, is_shared=name == "samples") for name in names}
        for name in names:
            self.use(name)

    def use(self, name):
        self.now += 1
        self.caches[name].get(len, name)

    @property
    def holding(self):
        return [name for name, cache in self.caches.items() if cache.last_used is not None]


def test_the_longest_unused_go_first_and_no_more_than_must():
    server = Server(300, "a", "b", "c", "d", "e")
    server.use("a")
    server.budget.release()
    assert server.holding == ["a", "d", "e"]
    server.budget.release(needed=100)
    assert server.holding == ["a", "e"]


def test_the_latest_visitor_keeps_theirs_even_beyond_the_budget():
    server = Server(50, "a", "b", "samples")
    server.budget.release()
    assert server.holding == ["b"]


def test_what_nobody_has_used_for_long_goes_though_there_is_room():
    server = Server(1_000, "a", "b")
    server.now += SECONDS_UNUSED
    server.budget.release()
    assert server.holding == ["b"]


def test_room_is_made_before_a_large_file_is_read():
    size = LARGE_FILE + 1
    server = Server(READING_PEAK * size + 200, "a", "b", "c")
    with server.budget.reading(size):
        assert server.holding == ["b", "c"]


def test_a_small_file_does_not_wait_for_a_large_one():
    budget, is_read = Server(2**40).budget, threading.Event()

    def read(size):
        with budget.reading(size):
            is_read.set()

    with ThreadPoolExecutor() as others, budget.reading(LARGE_FILE + 1):
        others.submit(read, LARGE_FILE)
        assert is_read.wait(30)


def is_taken(budget, size, address):
    try:
        with budget.arriving(size * MEGABYTE, address):
            return True
    except TreevizError:
        return False


def test_uploads_on_their_way_count_until_they_are_over_and_no_address_takes_all_the_space():
    budget = Budget(200 * MEGABYTE, lambda: 0)
    with budget.arriving(45 * MEGABYTE, "a"):
        assert [is_taken(budget, *each) for each in ((5, "a"), (6, "a"), (55, "b"), (56, "b"))] == [True, False] * 2
    assert is_taken(budget, 100, "a")


def test_a_process_far_beyond_its_budget_takes_only_small_uploads():
    budget = Budget(200 * MEGABYTE, lambda: 300 * MEGABYTE)
    assert (is_taken(budget, 1, "a"), is_taken(budget, 2, "a"), budget.release()) == (True, False, False)


@pytest.mark.parametrize(
    ("name", "text", "least"),
    [*(("MEMORY_MB", text, 500) for text in ("2 GB", "", "499")), ("DISK_MB", "0", 1), ("KEEP_DAYS", "-1", 0)],
)
def test_a_wrong_setting_is_named(name, text, least, monkeypatch):
    monkeypatch.setenv(f"TREEVIZ_{name}", text)
    with pytest.raises(TreevizError, match=f"TREEVIZ_{name} must be a whole number of at least {least}"):
        environment.check()
