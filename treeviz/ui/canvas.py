"""The tree on screen: clickable, zoomable and folding."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from typing import Any

import streamlit as st

from treeviz.draw.drawing import NoGraphviz
from treeviz.draw.folding import fold, hidden_below
from treeviz.draw.marks import NO_MARKS, Marks
from treeviz.draw.picture import Picture
from treeviz.draw.scenes.canvas import Tools, folding_tool, scene
from treeviz.draw.scenes.plane import inks
from treeviz.engine.training import Training
from treeviz.engine.tree import Tree
from treeviz.explain.leaves import Leaves
from treeviz.messages import msg, shorten, tr
from treeviz.phrase import words
from treeviz.phrase.document import Paragraph
from treeviz.phrase.escape import printable
from treeviz.phrase.targets import prediction
from treeviz.ui import components, controls, framing, session, widgets
from treeviz.ui.actions import Action
from treeviz.ui.framing import Room
from treeviz.ui.memory import Memory
from treeviz.ui.reel import Reel
from treeviz.ui.view import Folds

MOST_NODES = 200  # Graphviz stops every other visitor's script while it lays out
_DEEPEST_KEPT = 60


def _folds(slot: int) -> Folds:
    return next(iter(session.current().view.folds[slot:]), Folds())


def _refold(slot: int, action: str, node: int) -> None:
    folds = [_folds(each) for each in range(max(slot + 1, len(session.current().view.folds)))]
    own = folds[slot]
    outcomes = {"open": own.opening(node), "fold": own.closing(node), "unfold": Folds(is_unfolded=not own.is_unfolded)}
    folds[slot] = outcomes.get(action, own)
    session.update(folds=tuple(folds) if any(each != Folds() for each in folds) else ())


def _tools(can_fold: bool, is_folded: bool, is_unfolded: bool) -> Tools:
    return {
        "fold": folding_tool() if can_fold else None,
        "unfold": {"textContent": tr("Refold") if is_unfolded else tr("Unfold")} if is_folded or is_unfolded else None,
    }


def _without_graphviz(
    key: str, picture: Picture, selected: int | None, on_select: Callable[[int], Action] | None
) -> None:
    st.graphviz_chart(picture.dot)
    if on_select:
        asks, stops = msg("Node {number} splits on {split}"), msg("Node {number} stops and predicts {prediction}")
        names = {
            index: words.about_node(picture.tree, index, asks, stops).given(number=index)
            for index in sorted(picture.shown)
        }
        controls.pick(msg("Node"), names, selected, on_select, key=f"{key}.node")


def show(
    key: str,
    tree: Tree,
    room: Room,
    marks: Marks = NO_MARKS,
    on_select: Callable[[int], Action] | None = None,
    *,
    details: Training | None = None,
    leaves: Leaves | None = None,
    keep: Iterable[int] = (),
    slot: int = 0,
    memory: Memory | None = None,
    reel: Reel | None = None,
) -> Picture:
    """Returns the picture as drawn, with its legend. Each canvas of a page has a `slot` for its folds."""
    memory = memory or session.current().memory
    focus = marks.centre
    kept = tuple(index for index in keep if tree.depths[index] < _DEEPEST_KEPT)[: MOST_NODES // 4]
    framed = framing.frame(memory, tree, details, room, kept, leaves)
    folds = _folds(slot) if framed.can_fold else Folds()
    shown = fold(
        tree,
        MOST_NODES if folds.is_unfolded else framed.budget,
        (focus, *kept) if tree.depths[focus] < _DEEPEST_KEPT else kept,
        folds.opened,
        folds.closed.difference(tree.path_to(focus)[:-1]),
    )
    picture = framing.picture(memory, tree, shown, details, framed.layout, leaves)
    try:
        svg = picture.svg
    except NoGraphviz:
        _without_graphviz(key, picture, marks.selected, on_select)
        return picture

    def act(action: Mapping[str, Any]) -> None:
        if action.get("node") not in shown:
            return
        if action["do"] != "select":
            _refold(slot, action["do"], action["node"])
        elif on_select:
            session.perform(on_select(action["node"]))

    is_folded = any(hidden_below(tree, shown, index) for index in shown)
    can_fold = framed.can_fold and on_select is not None and focus > 0 and bool(shown.get(focus))
    frames = reel.marks if reel else {}
    pending = {index for each in (marks, *frames.values()) for index in each.pending if index in shown}
    data = {
        "svg": svg,
        **scene(picture, _tools(can_fold, is_folded, folds.is_unfolded)),
        "height": room.height_for(picture, framed.width),
        "footnotes": len(picture.footnotes),
        "marks": marks.among(shown),
        "reel": reel and {"id": reel.id, "marks": {frame: each.among(shown) for frame, each in frames.items()}},
        "inks": inks(tree.schema) if reel else [],
        "answers": {k: printable(shorten(prediction(tree, k), 12)) for k in sorted(pending)},
        "focus": focus,
        "selectable": on_select is not None,
        "fitsAll": folds.is_unfolded,
        "mayShrink": framed.budget is None or bool(kept and not on_select),  # a row's path is read from end to end
    }
    components.mount("canvas", key, data, action=act)
    widgets.show(*(Paragraph(note, "aside") for node, note in picture.footnotes if node not in marks.hidden))
    return replace(picture, has_legend=True)
