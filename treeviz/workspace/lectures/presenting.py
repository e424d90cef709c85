"""This module decides what comes next in a presentation, and what is hidden while the teacher asks the classroom."""

from treeviz.draw.marks import Marks
from treeviz.engine.best_first import growth_order
from treeviz.engine.tree import Tree
from treeviz.workspace.actions.action import Action, with_view
from treeviz.workspace.derived.quizzing import quiz_of
from treeviz.workspace.derived.study import Study
from treeviz.workspace.lectures import lecturing
from treeviz.workspace.lectures.screen import Pace, Screen, ScreenOf
from treeviz.workspace.state.values import Asking
from treeviz.workspace.state.view import View
from treeviz.workspace.state.workspace import State


def is_split_hidden(study: Study) -> bool:
    """Tell whether the selected node has a split that is waiting to be revealed to the classroom."""
    return study.view.room is Asking.HIDDEN and bool(study.tree.nodes[study.selected(study.tree)].children)


def marks(tree: Tree, node: int, room: Asking | None) -> Marks:
    """Return the marks of the picture. While the classroom is asked, the tree has grown only to the selected node."""
    order = growth_order(tree) if room else []
    last = node if tree.nodes[node].children else tree.parents[node]
    if last not in order:
        return Marks(node)
    is_last_shown = room is Asking.REVEALED or last != node
    to_come = order[order.index(last) + 1 :] if is_last_shown else order[order.index(last) :]
    hidden = {child for index in to_come for child in tree.nodes[index].children}
    return Marks(node, pending=set(to_come) - hidden, hidden=hidden)


def _within_page(study: Study, screen: Screen, by: int) -> State | None:
    """Reveal or hide a split, or go to the next question or split. Return None if the page has no such step."""
    view = study.view
    if by > 0 and screen.is_at_a_node and is_split_hidden(study):
        return with_view(study.state, room=Asking.REVEALED)
    if by < 0 and screen.pace is Pace.NODES and view.room is Asking.REVEALED:
        return with_view(study.state, room=Asking.HIDDEN)
    if screen.pace is Pace.QUESTIONS:
        last = len(quiz_of(study).questions) - 1
        step = study.step(last) + by
        return with_view(study.state, step=step) if 0 <= step <= last else None
    if screen.is_at_a_node and not lecturing.lecture_of(study.state):
        tree, order = study.tree, growth_order(study.tree)
        node = study.selected(tree)
        place = order.index(node if node in order else tree.parents[node]) + by if order else -1
        return with_view(study.state, node=order[place]) if 0 <= place < len(order) else None
    return None


def advance(view: View, by: int, screen_of: ScreenOf) -> Action:
    """Go forward if `by` is 1, or back if it is -1. Only a step within a lecture can be undone."""
    turn = lecturing.move_by(by)

    def apply(study: Study) -> State:
        return _within_page(study, screen_of(study), by) or turn.apply(study)

    return Action(turn.name if view.lesson else "", apply)


def _leave(study: Study) -> State:
    return with_view(study.state, present=False, room=study.view.room if study.view.lesson else None)


LEAVE = Action("", _leave)
ASK = Action("", lambda study: with_view(study.state, room=None if study.view.room else Asking.HIDDEN))
