"""Presenting: what comes next when the teacher goes on, and what is held back while they ask the room."""

from treeviz.draw.marks import Marks
from treeviz.engine.best_first import growth_order
from treeviz.engine.tree import Tree
from treeviz.workspace.actions.actions import Action, viewing
from treeviz.workspace.actions.answering import quiz_of
from treeviz.workspace.derived.study import Study
from treeviz.workspace.lectures import lecturing
from treeviz.workspace.state.view import Asking, View
from treeviz.workspace.state.workspace import State


def is_at_a_node(view: View) -> bool:
    is_explained = view.tab != "growth" and not view.is_editing and (view.tab != "leaves" or bool(view.room))
    return view.page == "tree" and is_explained


def can_ask(view: View) -> bool:
    return is_at_a_node(view) or (view.page, view.tab) in (("tree", "growth"), ("prune", "pruning"))


def is_held_back(study: Study) -> bool:
    """Whether the selected node's split is waiting to be revealed."""
    is_asked = study.view.room is Asking.HIDDEN and is_at_a_node(study.view)
    return is_asked and bool(study.tree.nodes[study.selected(study.tree)].children)


def marks(tree: Tree, node: int, room: Asking | None) -> Marks:
    """While the room is asked, the tree has grown only as far as the selected node."""
    order = growth_order(tree) if room else []
    last = node if tree.nodes[node].children else tree.parents[node]
    if last not in order:
        return Marks(node)
    to_come = order[order.index(last) + (room is Asking.REVEALED or last != node) :]
    hidden = {child for index in to_come for child in tree.nodes[index].children}
    return Marks(node, pending=set(to_come) - hidden, hidden=hidden)


def _within_page(study: Study, by: int) -> State | None:
    """The next question or, unless a lecture leads the way, the next split."""
    view = study.view
    if by > 0 and is_held_back(study):
        return viewing(study.state, room=Asking.REVEALED)
    if by < 0 and view.room is Asking.REVEALED and is_at_a_node(view) and view.tab != "working":
        return viewing(study.state, room=Asking.HIDDEN)
    if view.page == "practice":
        last = len(quiz_of(study).questions) - 1
        step = study.step(last) + by
        return viewing(study.state, step=step) if 0 <= step <= last else None
    if is_at_a_node(view) and not lecturing.lecture_of(study.state):
        tree, order = study.tree, growth_order(study.tree)
        node = study.selected(tree)
        place = order.index(node if node in order else tree.parents[node]) + by if order else -1
        return viewing(study.state, node=order[place]) if 0 <= place < len(order) else None
    return None


def going(view: View, by: int) -> Action:
    """On by 1, or back by -1. Only another slide is something to undo."""
    turn = lecturing.turn(by)
    return Action(turn.name if view.lesson else "", lambda study: _within_page(study, by) or turn.apply(study))


def _leave(study: Study) -> State:
    return viewing(study.state, present=False, room=study.view.room if study.view.lesson else None)


LEAVE = Action("", _leave)
ASK = Action("", lambda study: viewing(study.state, room=None if study.view.room else Asking.HIDDEN))
