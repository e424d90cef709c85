import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from treeviz.lazy import cached_property
from treeviz.messages import in_language
from treeviz.workspace.derived.cache import Cache


def test_only_the_latest_results_are_kept():
    cache, calls = Cache(small=2, large=1), []
    for value in (1, 2, 1, 3, 2):
        cache.get(calls.append, value)
    assert calls == [1, 2, 3, 2]


def test_what_many_ask_for_at_once_is_computed_once():
    cache, asking, all_ask = Cache(small=2, large=1), set(), threading.Event()

    class Argument:
        def __hash__(self):
            asking.add(threading.get_ident())
            if len(asking) == 8:
                all_ask.set()
            return 0

    def slow(_):
        assert all_ask.wait(30)
        return object()

    argument = Argument()
    with ThreadPoolExecutor(8) as pool:
        assert len(set(pool.map(lambda _: cache.get(slow, argument), range(8)))) == 1


def test_finished_text_is_kept_for_each_language_and_numbers_for_all():
    cache, calls = Cache(small=4, large=1), []
    for language in ("en", "xx", "en"):
        with in_language(language):
            cache.render(calls.append, "text")
            cache.get(calls.append, "numbers")
    assert calls == ["text", "numbers", "text"]


def test_work_that_was_stopped_can_be_taken_up_again():
    cache, answers = Cache(small=2, large=1), iter([0, 4])

    def quarter():
        return 1 / next(answers)

    with pytest.raises(ZeroDivisionError):
        cache.get(quarter)
    assert cache.get(quarter) == 0.25


def test_one_visitors_lazy_value_does_not_block_anothers():
    both = threading.Barrier(2, timeout=10)

    class Visitor:
        @cached_property
        def place(self):
            return both.wait()

    with ThreadPoolExecutor(2) as pool:
        assert sorted(pool.map(lambda visitor: visitor.place, [Visitor(), Visitor()])) == [0, 1]
