"""A node's rows on screen, linked to the tree, with the cut that divides them."""

from collections.abc import Callable, Hashable, Mapping
from dataclasses import dataclass, field
from typing import Any

from msgspec import Raw

from treeviz.draw.scenes import rows as scenes
from treeviz.draw.scenes.rows import Purpose
from treeviz.engine.cuts import ManualSplit
from treeviz.engine.splits import Split
from treeviz.explain.report import NodeReport
from treeviz.messages import Text
from treeviz.ui.server import session
from treeviz.ui.widgets import components

LINE = 24  # pixels


@dataclass(frozen=True)
class Cutting:
    """What becomes of a cut that the user has moved."""

    keep: Callable[[ManualSplit], None] | None = None  # without it, the cut is only tried
    buttons: tuple[tuple[Text, Callable[[], None]], ...] = ()
    is_binary: bool = False  # categories can change sides


def _cut(action: Mapping[str, Any]) -> ManualSplit:
    at = action["at"]
    return ManualSplit(int(action["feature"]), tuple(map(int, at)) if isinstance(at, list) else float(at))


@dataclass(frozen=True)
class _AnyNodeLike:
    """Stands for a node of any tree in the same circumstances, as a root is whatever the depth."""

    circumstances: Hashable
    report: NodeReport = field(compare=False)


def _scene(report: NodeReport, split: Split | None, purpose: Purpose) -> Raw:
    """As JSON, which takes a fraction of the memory while it is cached."""
    return Raw(components.as_json(scenes.scene(report, split, purpose)))


def _control(node: _AnyNodeLike, split: Split | None, is_binary: bool) -> Raw:
    return Raw(components.as_json(scenes.control(node.report, split, is_binary)))


def height_above_calculation(report: NodeReport, plot: int) -> int:
    """A small table is listed in a line or so for each branch."""
    if not scenes.is_small(report):
        return plot
    return min(plot, LINE * max(2, len(report.node.children)))


def show(
    report: NodeReport,
    split: Split | None,
    purpose: Purpose,
    height: int,
    cutting: Cutting = Cutting(),
    is_blind: bool = False,
) -> None:
    """The `height` is for where it cannot reach to the window's foot. If it `is_blind`, it shows no scores."""
    if not report.node.rows:
        return
    render = session.current().cache.render
    data: dict[str, object] = {"scene": render(_scene, report, split, purpose)}
    if purpose.has_bars or purpose is Purpose.CUT:
        data["control"] = render(_control, _AnyNodeLike(report.circumstances, report), split, cutting.is_binary)
    if session.current().view.room:  # they would give away the splits that are yet to come
        data["regions"] = {}
    way = [session.current().view.data, *report.tree.branches_to(report.index)]
    titles = {str(title): press for title, press in cutting.buttons}

    def act(action: Mapping[str, Any]) -> None:
        if action["way"] != way:  # it was meant for a node that is no longer on show
            return
        if action["do"] == "choose":
            session.update(feature=None if action["feature"] is None else int(action["feature"]))
        elif action["do"] == "plot":
            session.update(y_axis=int(action["feature"]))
        elif action["do"] == "cut" and cutting.keep:
            cutting.keep(_cut(action))
        elif press := titles.get(action["do"]):
            press()

    data |= {"height": height, "way": way, "canKeep": bool(cutting.keep), "buttons": [*titles], "isBlind": is_blind}
    data |= {"isChosen": session.current().view.feature is not None, "upright": session.current().view.y_axis}
    components.mount("rows", f"rows.{purpose}", data, action=act)
