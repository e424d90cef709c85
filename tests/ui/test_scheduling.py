import threading
from concurrent.futures import ThreadPoolExecutor

from treeviz.ui.server import scheduling


def draw(log, name):
    with scheduling.drawing_a_page():
        log.append(name)


def wait_until_queued(count, line=scheduling._quick):
    while len(line) < count:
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


def test_very_slow_work_waits_for_slow_work_that_came_later(monkeypatch):
    monkeypatch.setattr(scheduling, "SECONDS_IN_LINE", 60)
    monkeypatch.setattr(scheduling, "SECONDS_OF_TURN", 0)
    clock, log, is_slow, may_finish = threading.local(), [], threading.Event(), threading.Event()
    monkeypatch.setattr(scheduling.time, "thread_time", lambda: getattr(clock, "seconds", 0))

    def upload():
        with scheduling.drawing_a_page():
            scheduling.give_way()
            is_slow.set()
            assert may_finish.wait(30)
            log.append("upload")

    with ThreadPoolExecutor(1) as visitors, scheduling.drawing_a_page():
        clock.seconds = 2 * scheduling.SECONDS_OF_SLOW
        scheduling.give_way()
        visitors.submit(upload)
        assert is_slow.wait(30)
        threading.Timer(0.05, may_finish.set).start()
        scheduling.give_way()
        log.append("forest")
    assert log == ["upload", "forest"]


def test_uploads_wait_for_one_another_but_a_click_waits_for_none_of_them(monkeypatch):
    monkeypatch.setattr(scheduling, "SECONDS_OF_UPLOAD", 60)
    log = []

    def upload():
        with scheduling.bringing_a_file():
            draw(log, "second upload")

    with ThreadPoolExecutor(2) as visitors, scheduling.bringing_a_file():
        visitors.submit(upload)
        wait_until_queued(2, scheduling._uploads)
        visitors.submit(draw, log, "click").result(30)
        log.append("first upload")
    assert log == ["click", "first upload", "second upload"]
