"""This module shows a node's rows, linked to the tree, with the split that divides them."""

from collections.abc import Callable, Hashable, Mapping
from dataclasses import dataclass, field
from typing import Any

from msgspec import Raw

from treeviz.draw.scenes import rows as scenes
from treeviz.draw.scenes.rows import Purpose
from treeviz.engine.manual_splits import ManualSplit
from treeviz.engine.splits import Split
from treeviz.explain.report import NodeReport
from treeviz.messages import Text
from treeviz.templating import as_json
from treeviz.ui.server import session
from treeviz.ui.widgets import components
from treeviz.workspace.derived.study import Study

LINE_HEIGHT = 24  # pixels


@dataclass(frozen=True)
class SplitEditing:
    """This record says how the visitor may change the split that is shown."""

    keep: Callable[[ManualSplit], None] | None = None  # Without this, a moved split is only tried.
    buttons: tuple[tuple[Text, Callable[[], None]], ...] = ()
    is_binary: bool = False  # Categories can be moved from one side to the other.


def _manual_split(action: Mapping[str, Any]) -> ManualSplit:
    at = action["at"]
    return ManualSplit(int(action["feature"]), tuple(map(int, at)) if isinstance(at, list) else float(at))


@dataclass(frozen=True)
class _NodeCacheKey:
    """Nodes with the same rows and rules are equal under this key, as roots are whatever the maximum depth."""

    circumstances: Hashable
    report: NodeReport = field(compare=False)


def _scene(report: NodeReport, split: Split | None, purpose: Purpose) -> Raw:
    """Return the scene as JSON, which takes far less memory in the cache than Python objects do."""
    return Raw(as_json(scenes.scene(report, split, purpose)))


def _control(node: _NodeCacheKey, split: Split | None, is_binary: bool) -> Raw:
    return Raw(as_json(scenes.control(node.report, split, is_binary)))


def height_above_calculation(report: NodeReport, plot_height: int) -> int:
    """Return the height that the rows take above a calculation. A small table takes about one line a branch."""
    if not scenes.is_small(report):
        return plot_height
    return min(plot_height, LINE_HEIGHT * max(2, len(report.node.children)))


def way_to(study: Study, report: NodeReport) -> list[object]:
    """Name a node by its table and the branches that lead to it, which stay the same when the tree grows again."""
    return [study.view.data, *report.tree.branches_to(report.index)]


@dataclass(frozen=True)
class Rows:
    """`Rows` gives the script its data about one node, and takes the actions that the script sends back."""

    study: Study
    report: NodeReport
    split: Split | None
    purpose: Purpose
    editing: SplitEditing

    @property
    def _presses(self) -> dict[str, Callable[[], None]]:
        """Return what each button does, by its title on screen. An action arrives before a run has set the language."""
        with self.study.locale.activated():
            return {str(title): press for title, press in self.editing.buttons}

    def data(self) -> dict[str, object]:
        report, view, render = self.report, self.study.view, self.study.cache.render
        data: dict[str, object] = {
            "scene": render(_scene, report, self.split, self.purpose),
            "way": way_to(self.study, report),
            "canKeep": bool(self.editing.keep),
            "buttons": list(self._presses),
            "isChosen": view.feature is not None,
            "upright": view.y_axis,
        }
        if self.purpose.has_bars or self.purpose is Purpose.CUT:
            node = _NodeCacheKey(report.circumstances, report)
            data["control"] = render(_control, node, self.split, self.editing.is_binary)
        if view.room:  # The regions would give later splits away to the classroom.
            data["regions"] = {}
        return data

    def act(self, action: Mapping[str, Any]) -> None:
        if action["way"] != way_to(self.study, self.report):  # It was meant for a node that is no longer shown.
            return
        if action["do"] == "choose":
            session.update(feature=None if action["feature"] is None else int(action["feature"]))
        elif action["do"] == "plot":
            session.update(y_axis=int(action["feature"]))
        elif action["do"] == "cut" and self.editing.keep:
            self.editing.keep(_manual_split(action))
        elif press := self._presses.get(action["do"]):
            press()


def show(
    report: NodeReport,
    split: Split | None,
    purpose: Purpose,
    height: int,
    editing: SplitEditing = SplitEditing(),
    is_blind: bool = False,
) -> None:
    """Show a node's rows and a split of them, without scores if `is_blind`.

    The `height` applies where the panel cannot stretch to the bottom of the window.
    """
    if report.node.rows:
        rows = Rows(session.current(), report, split, purpose, editing)
        components.mount(
            "rows", f"rows.{purpose}", rows.data() | {"height": height, "isBlind": is_blind}, action=rows.act
        )
