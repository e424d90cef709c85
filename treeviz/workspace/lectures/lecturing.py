"""Going through a lecture, and making one."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from treeviz.errors import TreevizError
from treeviz.messages import Text, msg, shorten, tr
from treeviz.teach.chapters import CHAPTERS
from treeviz.teach.lectures import MAX_SLIDES, Lecture, Slide
from treeviz.teach.lessons import LESSONS
from treeviz.workspace.actions.actions import Action, keeping, leaving, viewing
from treeviz.workspace.derived.study import Study
from treeviz.workspace.lectures.capturing import slide_of
from treeviz.workspace.lectures.screen import ScreenOf
from treeviz.workspace.state.changes import (
    for_same_reader,
)
from treeviz.workspace.state.url import from_query
from treeviz.workspace.state.values import own_name
from treeviz.workspace.state.view import View
from treeviz.workspace.state.workspace import SlideWithTable, State, Work

SHIPPED = CHAPTERS | LESSONS
MAX_LECTURES = 20


def lecture_of(state: State, name: str | None = None) -> Lecture | None:
    """Without a name, the one that is open."""
    name = state.view.lesson if name is None else name
    lecture = SHIPPED.get(name) or state.workspace.lectures.get(name)
    return lecture if lecture and lecture.slides else None


def number_of(state: State, lecture: Lecture) -> int:
    return min(state.view.slide, len(lecture.slides))


def _is_like(work: Work, carried: Work) -> bool:
    """Whatever else it holds, it has all that the slide carries."""
    same = ["upload", "drawing", "reading", "sheets"]
    same += [name for name, value in vars(carried).items() if value != getattr(Work(), name)]
    return all(getattr(work, name) == getattr(carried, name) for name in same)


def _is_worked_on(work: Work) -> bool:
    assert work.upload and work.lent_from and work.lent_from.upload
    as_lent = replace(work.lent_from, upload=replace(work.lent_from.upload, name=work.upload.name))
    return bool(work.last_trees) or not _is_like(work, as_lent)


def _lending(state: State, table: Work) -> tuple[State, str]:
    """The visitor's own table is never changed to suit a slide.

    One table is on loan at a time. If it was worked on and kept when its lecture closed, it becomes their own.
    """
    if own := next((data for data, work in state.workspace.tables.items() if _is_like(work, table)), None):
        return state, own
    assert table.upload
    tables = {
        data: replace(work, lent_from=None)
        for data, work in state.workspace.tables.items()
        if not work.lent_from or (not state.view.lesson and _is_worked_on(work))
    }
    named, data = replace(table.upload, name=tr("{table} (lecture)", table=table.upload.name)), own_name()
    return keeping(state, tables=tables | {data: replace(table, upload=named, lent_from=table)}), data


def view_of(slide: Slide) -> View:
    return from_query(slide.query, slide.page)


def at_slide(state: State, slide: Slide) -> State:
    view = view_of(slide)
    view = replace(for_same_reader(state.view, view), notation=view.notation or state.view.notation)
    if isinstance(slide, SlideWithTable):
        state, data = _lending(state, slide.table)
        view = replace(view, data=data)
    return replace(state, view=view)


def _at(state: State, name: str, number: int) -> State:
    if not (lecture := lecture_of(state, name)):
        return state
    number = max(1, min(number, len(lecture.slides)))
    state = at_slide(state if state.view.lesson else leaving(state), lecture.slides[number - 1])
    return replace(state, view=replace(state.view, lesson=name, slide=number))


def linked(state: State, names_data: bool) -> State:
    """A link to a slide needs no more than `lesson` and `slide`. After Back, its table may have to be lent again."""
    if not (lecture := lecture_of(state)):
        return state
    slide, view = lecture.slides[number_of(state, lecture) - 1], state.view
    if names_data and view.is_own and view.data not in state.workspace.uploads and isinstance(slide, SlideWithTable):
        state, data = _lending(state, slide.table)
        return replace(state, view=replace(view, data=data))
    return state if names_data else _at(state, view.lesson, view.slide)


def open_lecture(name: str, number: int = 1, present: bool = False) -> Action:
    def apply(study: Study) -> State:
        state = _at(study.state, name, number)
        return viewing(state, present=present)

    return Action(msg("open a slide"), apply)


def turn(by: int) -> Action:
    """By 0, back to the view of this slide. At either end, nothing happens."""

    def apply(study: Study) -> State:
        state, lecture = study.state, lecture_of(study.state)
        number = number_of(state, lecture) + by if lecture else 0
        return _at(state, state.view.lesson, number) if lecture and 1 <= number <= len(lecture.slides) else state

    return Action(msg("open a slide"), apply)


def has_strayed(state: State, slide: Slide) -> bool:
    there = view_of(slide)
    return state.view.page != there.page or not (state.view.data == there.data or (there.is_own and state.view.is_own))


CLOSE = Action("", lambda study: viewing(study.state, lesson="", slide=1, room=None, answering=None))


def in_hand(state: State) -> str | None:
    """The visitor's own lecture that is open, or else the one that they worked on last."""
    lectures = state.workspace.lectures
    return state.view.lesson if state.view.lesson in lectures else next(reversed(list(lectures)), None)


def _with_lecture(state: State, name: str | None, lecture: Lecture) -> State:
    """It becomes the last. Without a name, it is a new one."""
    lectures = dict(state.workspace.lectures)
    name = name or own_name()
    lectures.pop(name, None)
    if len(lectures) >= MAX_LECTURES or len(lecture.slides) > MAX_SLIDES:
        fault = msg("A workspace holds {lectures} lectures of {slides} slides. Remove one, and try again.")
        raise TreevizError(fault.given(lectures=MAX_LECTURES, slides=MAX_SLIDES))
    return keeping(state, lectures=lectures | {name: lecture})


def _closed(state: State) -> State:
    return viewing(state, lesson="", slide=1, step=None)


def start_lecture(lecture: Lecture, name: Text) -> Action:
    return Action(name, lambda study: viewing(_closed(_with_lecture(study.state, None, lecture)), tab="own"))


def choose_lecture(name: str) -> Action:
    def apply(study: Study) -> State:
        lecture = study.state.workspace.lectures.get(name)
        return _closed(_with_lecture(study.state, name, lecture)) if lecture else study.state

    return Action("", apply)


def remove_lecture(name: str, title: Text) -> Action:
    def apply(study: Study) -> State:
        others = {key: each for key, each in study.state.workspace.lectures.items() if key != name}
        return _closed(keeping(study.state, lectures=others))

    return Action(msg("remove {table}", table=shorten(title)), apply)


def change_lecture(name: str, action: Text, change: Callable[[Lecture], Lecture]) -> Action:
    def apply(study: Study) -> State:
        lecture = study.state.workspace.lectures.get(name)
        return _with_lecture(study.state, name, change(lecture)) if lecture else study.state

    return Action(action, apply)


def _spliced(lecture: Lecture, start: int, end: int, slides: Sequence[Slide]) -> Lecture:
    return replace(lecture, slides=(*lecture.slides[:start], *slides, *lecture.slides[end:]))


def reword_slide(name: str, place: int, **words: str) -> Action:
    def change(lecture: Lecture) -> Lecture:
        return _spliced(
            lecture, place, place + 1, [replace(each, **words) for each in lecture.slides[place : place + 1]]
        )

    return change_lecture(name, msg("change a slide"), change)


def remove_slide(name: str, place: int) -> Action:
    return change_lecture(name, msg("remove a slide"), lambda lecture: _spliced(lecture, place, place + 1, ()))


def add_slide(default_title: Text, screen_of: ScreenOf) -> Action:
    """The view with the words of the draft: after the open slide of the visitor's own lecture, or else at its end."""

    def apply(study: Study) -> State:
        state, name = study.state, in_hand(study.state)
        lecture = state.workspace.lectures[name] if name else Lecture(msg("My lecture"))
        title, text = state.workspace.slide_draft
        is_open = state.view.lesson == name
        place = number_of(state, lecture) if is_open else len(lecture.slides)
        state = _with_lecture(
            state,
            name,
            _spliced(lecture, place, place, [slide_of(study, screen_of(study), title.strip() or default_title, text)]),
        )
        state = keeping(state, slide_draft=("", ""))
        return viewing(state, slide=place + 1) if is_open else state

    return Action(msg("add a slide"), apply)


def put_view_on_slide(screen_of: ScreenOf) -> Action:
    """Give the open slide of the visitor's own lecture the view on screen, and keep its words."""

    def apply(study: Study) -> State:
        state, name = study.state, study.view.lesson
        lecture = state.workspace.lectures.get(name)
        if not (lecture and lecture.slides):
            return state
        number = number_of(state, lecture)
        old = lecture.slides[number - 1]
        new = slide_of(study, screen_of(study), old.title, old.text, old.task)
        return _with_lecture(state, name, _spliced(lecture, number - 1, number, [new]))

    return Action(msg("change a slide"), apply)


def draft_slide(part: int, text: str) -> Action:
    """Its title, or its lines, before it is added."""

    def apply(study: Study) -> State:
        title, lines = study.state.workspace.slide_draft
        return keeping(study.state, slide_draft=(title, text) if part else (text, lines))

    return Action("", apply)
