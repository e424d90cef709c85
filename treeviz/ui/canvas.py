"""The tree on screen: clickable, zoomable and folding."""

from collections.abc import Callable, Collection, Iterable, Mapping
from collections.abc import Set as AbstractSet
from dataclasses import dataclass, field
from importlib.resources import files
from typing import Any

import streamlit as st

from treeviz.engine.training import Training
from treeviz.engine.tree import Tree
from treeviz.render import words
from treeviz.render.drawing import NoGraphviz
from treeviz.render.escape import printable
from treeviz.render.folding import fold, hidden_below
from treeviz.render.picture import Picture
from treeviz.ui import widgets
from treeviz.ui.memory import Memory
from treeviz.ui.state import session
from treeviz.ui.study import current
from treeviz.wording import shorten

MOST_NODES = 200  # Graphviz stops every other visitor's script while it lays out
_DEEPEST_KEPT = 60
_BUDGETS = (35, 27, 21, 17, 13, 11, 9, 7, 5, 3)
_SOURCES = {
    kind: (files("treeviz.ui") / "assets" / f"canvas.{kind}").read_text("utf-8") for kind in ("html", "css", "js")
}


@dataclass(frozen=True)
class Marks:
    """Nodes to stress or to play down."""

    selected: int | None = None
    lit: Collection[int] = ()
    parting: Collection[int] = ()
    muted: Collection[int] = ()
    gone: AbstractSet[int] = frozenset()
    pending: Collection[int] = ()  # shown without their question
    hidden: Collection[int] = ()
    focus: int = 0  # to keep in view, if none is selected

    def by_id(self, tree: Tree, shown: Collection[int]) -> dict[str, list[str]]:
        """A node's id starts with n, that of the edge into it with e, and those of its stub with s and t."""

        def ids(nodes: Iterable[int], kinds: str) -> list[str]:
            return [f"{kind}{index}" for index in nodes if index in shown for kind in kinds]

        return {
            "selected": ids([] if self.selected is None else [self.selected], "n"),
            "lit": ids(self.lit, "ne"),
            "parting": ids(self.parting, "n"),
            "muted": ids(self.muted, "ne"),
            "gone": ids(self.gone, "ne") + ids((k for k in shown if set(tree.nodes[k].children) <= self.gone), "st"),
            "pending": ids(self.pending, "n"),
            "hidden": ids(self.hidden, "nest") + ids(self.pending, "st"),
        }


@dataclass
class _Folds:
    tree: Tree
    opened: list[int] = field(default_factory=list)
    closed: set[int] = field(default_factory=set)
    is_unfolded: bool = False

    def apply(self, action: str, node: int) -> None:
        if action == "open":
            self.opened.append(node)
            self.closed.discard(node)
        elif action == "fold":
            self.closed.add(node)
        elif action == "unfold":
            self.opened, self.closed, self.is_unfolded = [], set(), not self.is_unfolded


def _picture(tree: Tree, shown: tuple[tuple[int, tuple[int, ...]], ...], details: Training | None) -> Picture:
    return Picture(tree, {index: list(children) for index, children in shown}, details, has_legend=False)


def _folded(memory: Memory, tree: Tree, details: Training | None, budget: int, **options: Any) -> Picture:
    shown = tuple((index, tuple(children)) for index, children in sorted(fold(tree, budget, **options).items()))
    return memory.recall(_picture, tree, shown, details)


def _budget(
    memory: Memory, tree: Tree, details: Training | None, keep: tuple[int, ...], width: int, height: int
) -> int:
    """The most nodes that fit the canvas at a readable size."""
    room = height - (34 if width > 480 else 56)  # the legend and the tools take one line or two
    for budget in _BUDGETS:
        drawn_width, drawn_height = _folded(memory, tree, details, budget, keep=keep).size
        if drawn_width <= width + 8 and drawn_height <= room + 8:  # the picture's own margin may be cut
            return budget
    return _BUDGETS[-1]


def _without_graphviz(
    key: str, picture: Picture, selected: int | None, on_select: Callable[[int], None] | None
) -> None:
    st.graphviz_chart(picture.dot)
    if on_select:
        names = {index: f"Node {index} {words.deed(picture.tree, index)}" for index in sorted(picture.shown)}
        widgets.pick("Node", names, **widgets.held(f"{key}.node", selected, on_select))


def show(
    key: str,
    tree: Tree,
    marks: Marks = Marks(),
    on_select: Callable[[int], None] | None = None,
    *,
    details: Training | None = None,
    keep: Iterable[int] = (),
    width: int = 620,
    height: int = 590,
    memory: Memory | None = None,
) -> Picture:
    """`width` is the room expected on a projector. The result is the picture as drawn, with its legend."""
    memory, scraps = memory or current().memory, session().scraps
    if key not in scraps or scraps[key].tree is not tree:
        scraps[key] = _Folds(tree)
    folds: _Folds = scraps[key]
    focus = marks.selected if marks.selected is not None else marks.focus
    kept = tuple(index for index in keep if tree.depths[index] < _DEEPEST_KEPT)[: MOST_NODES // 4]
    wanted = (focus, *kept) if tree.depths[focus] < _DEEPEST_KEPT else kept
    options = {"keep": wanted, "opened": folds.opened[-MOST_NODES // 8 :], "closed": folds.closed}
    try:
        budget = MOST_NODES if folds.is_unfolded else memory.recall(_budget, memory, tree, details, kept, width, height)
        picture = _folded(memory, tree, details, budget, **options)
        svg = picture.svg
    except NoGraphviz:
        picture = _folded(memory, tree, details, _BUDGETS[0], **options)
        _without_graphviz(key, picture, marks.selected, on_select)
        return picture

    def act() -> None:
        action: Mapping[str, Any] = st.session_state[key].get("action") or {}
        if action.get("node") not in picture.shown:
            return
        folds.apply(action["do"], action["node"])
        if action["do"] == "select" and on_select:
            on_select(action["node"])

    is_folded = any(hidden_below(tree, picture.shown, index) for index in picture.shown)
    data = {
        "svg": svg,
        "scene": hash(tree.schema),
        "height": height,
        "marks": marks.by_id(tree, picture.shown),
        "answers": {k: printable(shorten(words.prediction(tree, k), 12)) for k in marks.pending if k in picture.shown},
        "focus": focus,
        "legend": [("", "", printable(f"{tree.schema.target.name}:")), *picture.cards.legend()],
        "selectable": on_select is not None,
        "canFold": on_select is not None and focus > 0 and bool(picture.shown.get(focus)),
        "fitsAll": folds.is_unfolded,
        "unfold": "Refold" if folds.is_unfolded else "Unfold" if is_folded else "",
    }
    component = st.components.v2.component(
        "treeviz_canvas", html=_SOURCES["html"], css=_SOURCES["css"], js=_SOURCES["js"]
    )
    component(key=key, data=data, on_action_change=act)
    return Picture(tree, picture.shown, details)
