import threading
from concurrent.futures import ThreadPoolExecutor

from treeviz.ui.server import scheduling


def draw(log, name):
    with scheduling.drawing_a_page():
        log.append(name)


def wait_until_queued(count):
    while len(scheduling._quick) < count:
        threading.Event().wait(0.001)


def test_pages_are_drawn_in_the_order_of_their_coming(monkeypatch):
    monkeypatch.setattr(scheduling, "SECONDS_OF_TURN", 60)
    log = []
    with ThreadPoolExecutor(5) as visitors, scheduling.drawing_a_page():
        for name in range(1, 6):
            visitors.submit(draw, log, name)
            wait_until_queued(name + 1)
        log.append(0)
    assert log == [0, 1, 2, 3, 4, 5]


def test_a_page_that_is_stuck_holds_up_nobody():
    log = []
    with ThreadPoolExecutor(1) as visitors, scheduling.drawing_a_page():
        visitors.submit(draw, log, "other").result(30)
    assert log == ["other"]


def test_slow_pages_all_finish_though_each_needs_the_others(monkeypatch):
    monkeypatch.setattr(scheduling, "SECONDS_IN_LINE", 0.01)
    monkeypatch.setattr(scheduling, "SECONDS_OF_TURN", 0)
    everyone = threading.Barrier(4, timeout=30)

    def slow(_):
        with scheduling.drawing_a_page():
            scheduling.give_way()
            return everyone.wait()

    with ThreadPoolExecutor(4) as visitors:
        assert sorted(visitors.map(slow, range(4))) == [0, 1, 2, 3]
    assert scheduling._quick == scheduling._slow == []


def test_the_server_is_idle_only_after_a_pause_between_pages(monkeypatch):
    monkeypatch.setattr(scheduling, "SECONDS_OF_QUIET", -1)
    with scheduling.drawing_a_page():
        assert not scheduling.is_idle()
    assert scheduling.is_idle()
    monkeypatch.setattr(scheduling, "SECONDS_OF_QUIET", 60)
    assert not scheduling.is_idle()
