"""The visitor can draw a table as points on a plane, beside the tree that results."""

from typing import Any

import streamlit as st

from treeviz.data import drawing
from treeviz.draw.scenes import sketch as scenes
from treeviz.messages import msg, plural, tr
from treeviz.phrase.comparison import what_a_stroke_changed
from treeviz.ui.widgets import components, controls, display, outbox, side_tree
from treeviz.workspace.actions import table_actions
from treeviz.workspace.derived.framing import Space
from treeviz.workspace.derived.study import Study
from treeviz.workspace.state.workspace import State

HEIGHT = 560
INVITATION = msg("Paint some points, and the tree follows. The drawing becomes a table like any other.")


def _plane(study: Study) -> dict[str, Any]:
    """Return the plane's data. A blank plane is labelled with the table that its first stroke will create."""
    if not (task := study.state.work.drawing):
        planes = {each: scenes.plane(each) for each in drawing.FEATURES}
        return {"table": study.state.next_table, "planes": planes, "points": [], "regions": []}
    return {
        "table": study.view.data,
        "planes": {task: scenes.plane(task, study.schema.original.classes)},
        "points": drawing.points_of(study.edited.raw.frame),
        "regions": scenes.regions(study.tree, task),
    }


def _canvas(study: Study) -> None:
    words = {
        "curve": tr("Curve"),
        "paint": tr("Paint class {label}", label="#"),
        "move": tr("Move"),
        "erase": tr("Erase"),
        "clear": tr("Start again"),
        "plane": tr("The plane. The arrow keys move the brush, and Enter uses it."),
        "blank": tr("Click or drag here"),
        "full": tr("A drawing holds up to {count} points. Erase some to add more.", count=drawing.MAX_POINTS),
    }
    fixed = {"brushes": drawing.CLASSES, "reach": drawing.AXIS_MAX, "most": drawing.MAX_POINTS, "height": HEIGHT}
    plane = _plane(study)
    components.mount("sketch", "sketch", plane | fixed | {"confirmed": outbox.confirmed(), "words": words})
    if off := drawing.count_off_plane(plane["points"]):
        display.aside(plural("{count} edited row lies off the plane.", "{count} edited rows lie off the plane.", off))


def _tree(study: Study) -> None:
    step = study.state.past[-1] if study.state.past else None
    before = None
    if step and step.action == table_actions.DRAW and step.view.data == study.view.data:
        before = side_tree.tree_of(State(study.view, step.workspace), study)
    with st.container():  # The container keeps the picture's position when the remark comes or goes.
        if before:
            display.aside(what_a_stroke_changed(before, study.tree))
    side_tree.show("drawn-tree", study, before, Space(500, HEIGHT - 30))


def _first_steps(study: Study) -> None:
    display.aside(
        msg(
            "Paint two to four classes with the brushes A to D, or choose Curve and draw a line for a regression tree. "
            "Then move one point, and see how much of the tree changes."
        )
    )
    for data, work in study.state.workspace.tables.items():
        if work.drawing and work.upload:
            title = msg("Go on with {table}", table=display.label(work.upload.name))
            controls.button(title, table_actions.choose_table(data), key=f"drawing.{data}")


def show(study: Study) -> None:
    plane, result = st.columns([26, 25], gap="small")
    with plane:
        _canvas(study)
    with result:
        if study.state.work.drawing:
            _tree(study)
        else:
            _first_steps(study)
