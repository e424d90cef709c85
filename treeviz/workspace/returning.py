"""This module remembers where a visitor's work stands, and leads them back to it.

A tree made by hand is part of the view, so three places keep it. `State.latest` is the whole view, which Continue
opens. `Work.settings` is what its table opens with. `Work.last_trees` has it for when another tree is put to use. Only
what the visitor does changes them: a link or an old tab that is merely opened does not.
"""

from dataclasses import dataclass, replace
from enum import Enum, auto

from treeviz.messages import Text, msg
from treeviz.phrase.words import titled
from treeviz.teach.lectures import Lecture
from treeviz.workspace.actions.action import Action
from treeviz.workspace.actions.table_actions import with_settings_kept, with_table_opened
from treeviz.workspace.derived.study import Study
from treeviz.workspace.guest import go_to_code
from treeviz.workspace.lectures.lecturing import choose_lecture
from treeviz.workspace.state.changes import for_same_reader
from treeviz.workspace.state.settings import Group, Keys
from treeviz.workspace.state.shares import Share, ShareKind
from treeviz.workspace.state.values import JOIN, SHARED_PAGE
from treeviz.workspace.state.view import View, differ, keys_of
from treeviz.workspace.state.workspace import Draft, State, Work, Workspace
from treeviz.workspace.teacher import go_to_share

MAX_LINKS = 3  # are offered of those that the visitor teaches, and of those that they have joined
_GO_BACK = msg("go back to your work")


def _work_shown(view: View, workspace: Workspace) -> str:
    """Return the name of the visitor's lecture, quiz or table that a view shows, or "" if it shows no such work."""
    if view.page in (JOIN, SHARED_PAGE):
        return ""
    if view.is_own and view.data not in workspace.tables and not view.shows_generated_table:
        return ""
    if view.lesson in workspace.lectures:
        return view.lesson
    if (view.page == "practice" or view.answering) and view.quiz_name in workspace.quizzes:
        return view.quiz_name
    is_changed = view.is_own or view.mine or view.names_own_tree or view.ask
    return view.data if is_changed and view.data in workspace.tables else ""


def with_latest_noted(state: State, is_visitors_doing: bool) -> State:
    """Return the state with its view as the latest, if the visitor chose it and it shows their own work."""
    views = (state.view, state.latest) if is_visitors_doing else (state.latest,)
    return replace(state, latest=next((view for view in views if view and _work_shown(view, state.workspace)), None))


def with_settings_noted(before: State, state: State) -> State:
    """Store with a table the settings that the visitor has just changed, and no others that their tab happens to have.

    Undo and Redo need none of this, since they bring back the workspace too.
    """
    view = state.view
    if view.data != before.view.data or view.lesson or len(state.past) != len(before.past):
        return state
    keys: list[Keys] = [key for key in keys_of(Group.PER_TABLE) if differ(before.view, view, key)]
    if differ(before.view, view, Group.OWN_TREE) or (view.names_own_tree and differ(before.view, view, Group.GROWTH)):
        keys += [Group.OWN_TREE, Group.GROWTH]  # A tree's edits mean something only under these.
    return with_settings_kept(state, *keys) if keys else state


class Kind(Enum):
    TABLE = auto()
    LECTURE = auto()
    QUIZ = auto()
    LINK = auto()


@dataclass(frozen=True)
class Offer:
    """An `Offer` names one piece of the visitor's work, and holds the action that opens it."""

    kind: Kind
    title: Text
    action: Action


def _going_to(view: View) -> Action:
    def apply(study: Study) -> State:
        there = for_same_reader(study.view, view)
        return replace(study.state, view=replace(there, notation=view.notation or there.notation))

    return Action(_GO_BACK, apply)


def _table(data: str, workspace: Workspace) -> Offer:
    opening = Action(_GO_BACK, lambda study: with_table_opened(study.state, data))
    return Offer(Kind.TABLE, workspace.title_of(data), opening)


def _lecture(name: str, lecture: Lecture) -> Offer:
    def apply(study: Study) -> State:
        chosen = choose_lecture(name).apply(study)
        return _going_to(View(page="lessons", tab="own")).apply(Study(chosen, study.private))

    return Offer(Kind.LECTURE, lecture.title, Action(_GO_BACK, apply))


def _quiz(view: View, workspace: Workspace) -> Offer:
    subject = msg("Sheet {number}", number=view.sheet) if view.sheet else workspace.title_of(view.data)
    return Offer(Kind.QUIZ, titled(msg("Practice"), subject), _going_to(view))


def _is_incidental(work: Work | None) -> bool:
    """Tell whether a table is in the workspace only because a slide lent it, or for the settings of a sample."""
    if work is None:
        return False
    return bool(work.lent_from) or (not work.settings.ask and replace(work, settings=View(), overrides={}) == Work())


def offers(state: State) -> list[Offer]:
    """List the visitor's work, the latest first. That one opens at the very view where it was left."""
    workspace = state.workspace
    quizzes = [view for view in workspace.quizzes.values() if _work_shown(view, workspace)]
    listed = {data: _table(data, workspace) for data in reversed(list(workspace.tables))}
    listed |= {name: _lecture(name, lecture) for name, lecture in reversed(list(workspace.lectures.items()))}
    listed |= {view.quiz_name: _quiz(view, workspace) for view in reversed(quizzes)}
    if workspace.draft != Draft():
        listed["draft"] = Offer(Kind.TABLE, msg("New table"), _going_to(View(page="data", tab="new")))
    first = []
    if state.latest and (offer := listed.pop(_work_shown(state.latest, workspace), None)):
        first.append(replace(offer, action=_going_to(state.latest)))
    return first + [offer for name, offer in listed.items() if not _is_incidental(workspace.tables.get(name))]


def offers_of_links(taught: list[Share], joined: list[Share]) -> list[Offer]:
    """List the marks of the visitor's latest shared quizzes, and their answers to those of a teacher."""
    quizzes = [share for share in taught if share.kind is ShareKind.QUIZ][:MAX_LINKS]
    marks = [Offer(Kind.LINK, titled(msg("Marks"), each.title), go_to_share(each.code, "marks")) for each in quizzes]
    return marks + [Offer(Kind.QUIZ, each.title, go_to_code(each.code)) for each in joined[:MAX_LINKS]]
