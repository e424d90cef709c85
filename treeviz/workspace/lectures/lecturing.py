"""These actions open a lecture, move through its slides, and make or change the visitor's own lectures."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace

from treeviz.errors import TreevizError
from treeviz.messages import Text, msg, shorten, tr
from treeviz.teach.chapters import CHAPTERS
from treeviz.teach.lectures import MAX_SLIDES, Lecture, Slide
from treeviz.teach.lessons import LESSONS
from treeviz.workspace.actions.action import Action, with_item_moved, with_view, with_workspace
from treeviz.workspace.actions.table_actions import with_table_closed
from treeviz.workspace.derived.study import Study
from treeviz.workspace.lectures.capturing import slide_of
from treeviz.workspace.lectures.screen import ScreenOf
from treeviz.workspace.state.changes import for_same_reader
from treeviz.workspace.state.url import from_link
from treeviz.workspace.state.values import own_name
from treeviz.workspace.state.workspace import SlideWithTable, State, Work

SHIPPED = CHAPTERS | LESSONS
MAX_LECTURES = 20


def lecture_of(state: State, name: str | None = None) -> Lecture | None:
    """Return the lecture with this name, by default the open one, or None if there is none with slides."""
    name = state.view.lesson if name is None else name
    lecture = SHIPPED.get(name) or state.workspace.lectures.get(name)
    return lecture if lecture and lecture.slides else None


def number_of(state: State, lecture: Lecture) -> int:
    """Return the number, from 1, of the open slide."""
    return min(state.view.slide, len(lecture.slides))


def contains(work: Work, carried: Work) -> bool:
    """Tell whether the work on a table has everything that a slide carries, whatever else it holds."""
    same = ["upload", "drawing", "reading", "sheets"]
    same += [name for name, value in vars(carried).items() if value != getattr(Work(), name)]
    return all(getattr(work, name) == getattr(carried, name) for name in same)


def _is_worked_on(work: Work) -> bool:
    """Tell whether the visitor has changed a table that a slide lent them, or made a tree of it."""
    assert work.upload and work.lent_from and work.lent_from.upload
    as_lent = replace(work.lent_from, upload=replace(work.lent_from.upload, name=work.upload.name))
    return bool(work.last_trees) or not contains(work, as_lent)


def with_lent_table_kept(state: State) -> State:
    """Outside a lecture, make a table that a slide lent the visitor's own if they have worked on it."""
    for data, work in state.workspace.tables.items():
        if work.lent_from and not state.view.lesson and _is_worked_on(work):
            return replace(state, workspace=state.workspace.with_table(data, replace(work, lent_from=None)))
    return state


def _with_lent_table(state: State, table: Work) -> tuple[State, str]:
    """Return the state with a slide's table in the workspace, and the table's `data`.

    The visitor's own table is used if it matches, and is never changed to suit a slide. Otherwise the slide lends a
    copy, which replaces the last copy.
    """
    if own := next((data for data, work in state.workspace.tables.items() if contains(work, table)), None):
        return state, own
    assert table.upload
    tables = {data: work for data, work in with_lent_table_kept(state).workspace.tables.items() if not work.lent_from}
    named, data = replace(table.upload, name=tr("{table} (lecture)", table=table.upload.name)), own_name()
    return with_workspace(state, tables=tables | {data: replace(table, upload=named, lent_from=table)}), data


def at_slide(state: State, slide: Slide) -> State:
    """Return the state with a slide's view on screen, and the slide's table in the workspace."""
    view = from_link(slide.link)
    view = replace(for_same_reader(state.view, view), notation=view.notation or state.view.notation)
    if isinstance(slide, SlideWithTable):
        state, data = _with_lent_table(state, slide.table)
        view = replace(view, data=data)
    return replace(state, view=view)


def _at_slide_number(state: State, name: str, number: int) -> State:
    if not (lecture := lecture_of(state, name)):
        return state
    number = max(1, min(number, len(lecture.slides)))
    state = at_slide(state if state.view.lesson else with_table_closed(state), lecture.slides[number - 1])
    return replace(state, view=replace(state.view, lesson=name, slide=number))


def at_linked_slide(state: State, names_data: bool) -> State:
    """Return the state for a link to a slide.

    `names_data` tells whether the link names a table. If it does not, `lesson` and `slide` open the slide's own view.
    After Back, the slide's table may have to be lent again.
    """
    if not (lecture := lecture_of(state)):
        return state
    slide, view = lecture.slides[number_of(state, lecture) - 1], state.view
    if names_data and view.is_own and view.data not in state.workspace.uploads and isinstance(slide, SlideWithTable):
        state, data = _with_lent_table(state, slide.table)
        return replace(state, view=replace(view, data=data))
    return state if names_data else _at_slide_number(state, view.lesson, view.slide)


def open_lecture(name: str, number: int = 1, present: bool = False) -> Action:
    def apply(study: Study) -> State:
        return with_view(_at_slide_number(study.state, name, number), present=present)

    return Action(msg("open a slide"), apply)


def move_by(by: int) -> Action:
    """Move by a number of slides, or with 0 go back to the view of this slide. Beyond either end, nothing happens."""

    def apply(study: Study) -> State:
        state, lecture = study.state, lecture_of(study.state)
        number = number_of(state, lecture) + by if lecture else 0
        return (
            _at_slide_number(state, state.view.lesson, number)
            if lecture and 1 <= number <= len(lecture.slides)
            else state
        )

    return Action(msg("open a slide"), apply)


def has_left_slide(state: State, slide: Slide) -> bool:
    """Tell whether the visitor has left the slide's page or table."""
    there = from_link(slide.link)
    return state.view.page != there.page or not (state.view.data == there.data or (there.is_own and state.view.is_own))


CLOSE = Action("", lambda study: with_view(study.state, lesson="", slide=1, room=None, answering=None))


def current_own_lecture(state: State) -> str | None:
    """Return the name of the visitor's own lecture that is open, or else of the one that they worked on last."""
    lectures = state.workspace.lectures
    return state.view.lesson if state.view.lesson in lectures else next(reversed(list(lectures)), None)


def check_count(lectures: Mapping[str, Lecture]) -> None:
    """Refuse more lectures, or longer ones, than a workspace holds."""
    if len(lectures) > MAX_LECTURES or any(len(lecture.slides) > MAX_SLIDES for lecture in lectures.values()):
        fault = msg("A workspace holds {lectures} lectures of {slides} slides. Remove one, and try again.")
        raise TreevizError(fault.given(lectures=MAX_LECTURES, slides=MAX_SLIDES))


def _with_lecture(state: State, name: str | None, lecture: Lecture) -> State:
    """Store a lecture as the latest of the workspace. Without a name, it is stored as a new one."""
    lectures = {key: each for key, each in state.workspace.lectures.items() if key != name}
    lectures[name or own_name()] = lecture
    check_count(lectures)
    return with_workspace(state, lectures=lectures)


def _with_lecture_closed(state: State) -> State:
    return with_view(state, lesson="", slide=1, step=None)


def start_lecture(lecture: Lecture, name: Text) -> Action:
    """Add a lecture to the workspace. `name` is the name of the action."""
    return Action(
        name, lambda study: with_view(_with_lecture_closed(_with_lecture(study.state, None, lecture)), tab="own")
    )


def choose_lecture(name: str) -> Action:
    """Make one of the visitor's lectures the one that they work on."""

    def apply(study: Study) -> State:
        lecture = study.state.workspace.lectures.get(name)
        return _with_lecture_closed(_with_lecture(study.state, name, lecture)) if lecture else study.state

    return Action("", apply)


def remove_lecture(name: str, title: Text) -> Action:
    def apply(study: Study) -> State:
        others = {key: each for key, each in study.state.workspace.lectures.items() if key != name}
        return _with_lecture_closed(with_workspace(study.state, lectures=others))

    return Action(msg("remove {table}", table=shorten(title)), apply)


def change_lecture(name: str, action: Text, change: Callable[[Lecture], Lecture]) -> Action:
    def apply(study: Study) -> State:
        lecture = study.state.workspace.lectures.get(name)
        return _with_lecture(study.state, name, change(lecture)) if lecture else study.state

    return Action(action, apply)


def _spliced(lecture: Lecture, start: int, end: int, slides: Sequence[Slide]) -> Lecture:
    """Return the lecture with these slides in place of those from `start` up to `end`."""
    return replace(lecture, slides=(*lecture.slides[:start], *slides, *lecture.slides[end:]))


def reword_slide(name: str, place: int, **words: str) -> Action:
    def change(lecture: Lecture) -> Lecture:
        return _spliced(
            lecture, place, place + 1, [replace(each, **words) for each in lecture.slides[place : place + 1]]
        )

    return change_lecture(name, msg("change a slide"), change)


def move_slide(name: str, place: int, to: int) -> Action:
    def change(lecture: Lecture) -> Lecture:
        return replace(lecture, slides=with_item_moved(lecture.slides, place, to))

    return change_lecture(name, msg("move a slide"), change)


def remove_slide(name: str, place: int) -> Action:
    return change_lecture(name, msg("remove a slide"), lambda lecture: _spliced(lecture, place, place + 1, ()))


def add_slide(default_title: Text, screen_of: ScreenOf) -> Action:
    """Add the view on screen as a slide with the drafted words.

    It goes after the open slide of the visitor's own lecture, or else at the end of that lecture.
    """

    def apply(study: Study) -> State:
        state, name = study.state, current_own_lecture(study.state)
        lecture = state.workspace.lectures[name] if name else Lecture(msg("My lecture"))
        title, text = state.workspace.slide_draft
        is_open = state.view.lesson == name
        place = number_of(state, lecture) if is_open else len(lecture.slides)
        slide = slide_of(study, screen_of(study), title.strip() or default_title, text)
        state = _with_lecture(state, name, _spliced(lecture, place, place, [slide]))
        state = with_workspace(state, slide_draft=("", ""))
        return with_view(state, slide=place + 1) if is_open else state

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
    """Set the title (part 0) or the text (part 1) of the slide that is about to be added."""

    def apply(study: Study) -> State:
        title, lines = study.state.workspace.slide_draft
        return with_workspace(study.state, slide_draft=(title, text) if part else (text, lines))

    return Action("", apply)
