"""A node's rows on screen, linked to the tree, with the cut that divides them."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

from treeviz.draw.scenes import rows as scenes
from treeviz.draw.scenes.rows import Purpose
from treeviz.engine.cuts import Cut
from treeviz.engine.splits import Split
from treeviz.explain.report import NodeReport
from treeviz.messages import Text, msg
from treeviz.ui import components, session

LINE = 24  # pixels
_DRAG = msg("Drag the cut, or use the arrow keys and Enter.")
_MOVE = msg("Drag or click a category to move it.")


@dataclass(frozen=True)
class Cutting:
    """What becomes of a cut that the user has moved."""

    keep: Callable[[Cut], None] | None = None  # without it, the cut is only tried
    buttons: tuple[tuple[Text, Callable[[], None]], ...] = ()
    is_binary: bool = False  # categories can change sides


def _cut(action: Mapping[str, Any]) -> Cut:
    at = action["at"]
    return Cut(int(action["feature"]), tuple(map(int, at)) if isinstance(at, list) else float(at))


def height_above_calculation(report: NodeReport, plot: int) -> int:
    """A small table is listed in a line or so for each branch."""
    if not scenes.is_small(report):
        return plot
    return min(plot, LINE * max(2, len(report.node.children)))


def show(report: NodeReport, split: Split | None, purpose: Purpose, height: int, cutting: Cutting = Cutting()) -> None:
    if not report.node.rows:
        return
    scene = session.current().memory.render(scenes.scene, report, split, purpose, cutting.is_binary)
    way = [session.current().view.data, *report.tree.branches_to(report.index)]
    titles = {str(title): press for title, press in cutting.buttons}

    def act(action: Mapping[str, Any]) -> None:
        if action["way"] != way:  # it was meant for a node that is no longer on show
            return
        if action["do"] == "choose":
            session.update(feature=int(action["feature"]))
        elif action["do"] == "cut" and cutting.keep:
            cutting.keep(_cut(action))
        elif press := titles.get(action["do"]):
            press()

    hint = _DRAG if "sweep" in scene else _MOVE if "moves" in scene else ""
    data = scene | {
        "height": height,
        "way": way,
        "canKeep": cutting.keep is not None,
        "buttons": [{"text": title, "action": {"do": title}} for title in titles],
        "words": scene["words"] | {"hint": str(hint)},
    }
    components.mount("rows", f"rows.{purpose}", data, action=act)
