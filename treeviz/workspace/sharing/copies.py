"""These actions give whoever opens a share a copy of their own, in their workspace."""

import hashlib
from dataclasses import replace

from treeviz.messages import msg
from treeviz.teach.progress import Seen
from treeviz.workspace.actions import answering
from treeviz.workspace.actions.action import Action, with_workspace
from treeviz.workspace.actions.table_actions import with_settings_kept, with_table_opened
from treeviz.workspace.derived.study import Study
from treeviz.workspace.lectures import lecturing
from treeviz.workspace.state.changes import on_page
from treeviz.workspace.state.settings import Group
from treeviz.workspace.state.shares import Seat, ShareKind
from treeviz.workspace.state.url import from_link
from treeviz.workspace.state.values import OWN
from treeviz.workspace.state.workspace import SlideWithTable, State

_OPEN = msg("open a shared link")


def _own_name(seat: Seat) -> str:
    """Return the name of the copy, by which a link that is opened again finds it. It does not give the code away."""
    return OWN + hashlib.sha256(seat.share.code.encode()).hexdigest()[:12]


def _with_view(state: State, seat: Seat, page: str | None = None) -> State:
    """Open a share's one slide, or its table on another page. A copy that was changed opens as it was left."""
    (slide,) = seat.content.lecture.slides
    shared = from_link(slide.link)
    view, data = on_page(shared, page or shared.page), _own_name(seat)
    if not isinstance(slide, SlideWithTable):
        return replace(state, view=view)
    assert slide.table.upload
    if copy := state.workspace.tables.get(data):
        if not lecturing.contains(copy, replace(slide.table, upload=copy.upload)):
            return with_table_opened(replace(state, view=on_page(state.view, view.page)), data)
        return replace(state, view=replace(view, data=data))
    copy = replace(slide.table, upload=state.workspace.with_free_name(slide.table.upload))
    state = replace(state, workspace=state.workspace.with_table(data, copy), view=replace(view, data=data))
    return with_settings_kept(state, Group.PER_TABLE, Group.GROWTH)


def _with_lecture(study: Study, seat: Seat) -> State:
    name, state = seat.content.lesson or _own_name(seat), study.state
    if not lecturing.lecture_of(state, name):
        lectures = {**state.workspace.lectures, name: seat.content.lecture}
        lecturing.check_count(lectures)
        state = with_workspace(state, lectures=lectures)
    return lecturing.open_lecture(name).apply(Study(state, study.private))


def opening(seat: Seat | None) -> Action | None:
    """Return the action that opens a shared view or lecture. A quiz and a vote stay on their page."""
    if seat and seat.share.kind is ShareKind.VIEW:
        return Action(_OPEN, lambda study: _with_view(study.state, seat))
    if seat and seat.share.kind is ShareKind.LECTURE:
        return Action(_OPEN, lambda study: _with_lecture(study, seat))
    return None


def may_explore(seat: Seat) -> bool:
    """Tell whether a student may open the table of a shared quiz, whose tree shows the answers."""
    answers = seat.student.answers if seat.student else {}
    return all(seat.share.reveals(answers.get(place)) for place in range(len(seat.content.questions)))


def _explore(study: Study) -> State:
    if not (study.state.seat and study.state.seat.student and may_explore(study.state.seat)):
        return study.state
    state = answering.see_all_answers(answering.attempts(study), Seen.TABLE).apply(study)
    return _with_view(state, study.state.seat, "tree")


EXPLORE = Action(_OPEN, _explore)
