"""The canvas shows a tree that the visitor can click, zoom and fold."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from typing import Any

import streamlit as st

from treeviz.draw.backend import NoGraphviz
from treeviz.draw.dot import as_dot
from treeviz.draw.fitting import Fitting
from treeviz.draw.folding import fold, hidden_below
from treeviz.draw.marks import NO_MARKS, Marks
from treeviz.draw.picture import Picture
from treeviz.draw.scenes.canvas import Offer, Tools, drawings, folding_tool, scene, verdict
from treeviz.draw.scenes.plane import inks
from treeviz.engine.training import Training
from treeviz.engine.tree import Tree
from treeviz.explain.leaves import Leaves
from treeviz.messages import msg, tr
from treeviz.phrase import words
from treeviz.ui.server import session
from treeviz.ui.widgets import components, controls
from treeviz.ui.widgets.reel import Reel
from treeviz.workspace.actions.action import Action
from treeviz.workspace.derived import framing
from treeviz.workspace.derived.cache import Cache
from treeviz.workspace.derived.framing import Framing, Space, TreeToDraw
from treeviz.workspace.state.values import Folds

MAX_NODES = 1_000  # Graphviz blocks every other visitor's script while it lays out a tree.
MAX_KEPT, _MAX_KEPT_DEPTH = 50, 60


def _folds(slot: int) -> Folds:
    folds = session.current().view.folds
    return folds[slot] if slot < len(folds) else Folds()


def _refold(slot: int, action: str, node: int) -> None:
    """Open or fold a node of the canvas in this slot, or switch that canvas to or from the whole tree."""
    folds = [_folds(each) for each in range(max(slot + 1, len(session.current().view.folds)))]
    own = folds[slot]
    outcomes = {
        "open": own.with_opened(node),
        "fold": own.with_closed(node),
        "unfold": Folds(is_unfolded=not own.is_unfolded),
    }
    folds[slot] = outcomes.get(action, own)
    session.update(folds=tuple(folds) if any(each != Folds() for each in folds) else ())


def _tools(can_fold: bool, is_folded: bool, is_overview: bool) -> Tools:
    whole = {"textContent": tr("Top levels") if is_overview else tr("Whole tree")}
    return {"fold": folding_tool() if can_fold else None, "unfold": whole if is_folded or is_overview else None}


def _without_graphviz(
    key: str, picture: Picture, selected: int | None, on_select: Callable[[int], Action] | None
) -> None:
    """Let the browser lay out the tree, with a list of nodes in place of clicking them."""
    st.graphviz_chart(as_dot(replace(picture, has_legend=True)))
    if on_select:
        for_split, for_leaf = (
            msg("Node {number} splits on {split}"),
            msg("Node {number} stops and predicts {prediction}"),
        )
        names = {
            index: words.about_node(picture.tree, index, for_split, for_leaf).given(number=index)
            for index in sorted(picture.shown)
        }
        controls.pick(msg("Node"), names, selected, on_select, key=f"{key}.node")


def _picture(subject: TreeToDraw, shown: tuple[tuple[int, tuple[int, ...]], ...]) -> Picture:
    nodes = {index: list(children) for index, children in shown}
    return Picture(subject.tree, nodes, subject.details, has_legend=False, leaves=subject.leaves)


def _overview(picture: Picture, space: Space, width: int) -> tuple[Offer]:
    fitting = Fitting([picture])
    layout = fitting.overview(space.inside(width, len(picture.wording.footnotes)))
    return (Offer(layout, fitting.size(layout)),)


def subject(tree: Tree, details: Training | None, keep: Iterable[int] = (), leaves: Leaves | None = None) -> TreeToDraw:
    """Describe a tree for `framing.frame`. `keep` lists the nodes that must not be folded away."""
    kept = tuple(index for index in keep if tree.depths[index] < _MAX_KEPT_DEPTH)[:MAX_KEPT]
    return TreeToDraw(tree, details, kept, leaves)


def show(
    key: str,
    tree: Tree,
    space: Space,
    marks: Marks = NO_MARKS,
    on_select: Callable[[int], Action] | None = None,
    *,
    details: Training | None = None,
    leaves: Leaves | None = None,
    keep: Iterable[int] = (),
    slot: int = 0,
    cache: Cache | None = None,
    reel: Reel | None = None,
    framed: Framing | None = None,
) -> Picture:
    """Draw a tree, and return its picture with a legend.

    Each canvas on a page needs its own `slot`, under which the view stores its folded nodes. Trees that stand side by
    side share one `framed`. With a `reel`, the marks follow a player's frames.
    """
    cache, focus = cache or session.current().cache, marks.centre
    tree_subject = subject(tree, details, keep, leaves)
    tree_subject = tree_subject._replace(has_notes=reel is not None and any(each.notes for each in reel.marks.values()))
    framed, folds = framed or framing.frame(cache, space, tree_subject), _folds(slot)
    is_overview = folds.is_unfolded and framed.budget is not None
    shown = fold(
        tree,
        MAX_NODES if is_overview else framed.budget,
        (focus, *tree_subject.keep) if tree.depths[focus] < _MAX_KEPT_DEPTH else tree_subject.keep,
        folds.opened,
        folds.closed.difference(tree.path_to(focus)[:-1]),
    )
    nodes = tuple((index, tuple(children)) for index, children in sorted(shown.items()))
    measured = (each for each in framed.pictures if each.tree is tree and each.shown == shown)
    picture = next(measured, None) or cache.render(
        _picture, tree_subject._replace(details=None) if is_overview else tree_subject, nodes
    )
    try:
        offers = cache.render(_overview, picture, space, framed.width) if is_overview else framed.offers
        drawn = cache.render(drawings, picture, offers, is_large=is_overview)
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
    can_fold = on_select is not None and focus > 0 and bool(shown.get(focus))
    frames = reel.marks if reel else {}
    pending = {index for each in (marks, *frames.values()) for index in each.pending if index in shown}
    data = {
        "drawings": drawn,
        **scene(picture, _tools(can_fold, is_folded and framed.budget is not None, is_overview), marks.hidden),
        "height": space.height,
        "hasNeighbours": len(framed.keeps) > 1,
        "marks": marks.among(shown),
        "reel": reel and {"id": reel.id, "marks": {frame: each.among(shown) for frame, each in frames.items()}},
        "inks": inks(tree.schema) if reel else [],
        "answers": {index: verdict(picture, index) for index in sorted(pending)},
        "focus": focus,
        "selectable": on_select is not None,
        "isOverview": is_overview,
    }
    components.mount("canvas", key, data, action=act)
    return replace(picture, has_legend=True, layout=offers[0].layout if is_overview else framed.layout)
