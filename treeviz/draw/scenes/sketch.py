"""This module builds the plane on which the user draws a table's points, and the regions of the tree grown on them."""

import numpy as np

from treeviz.data import drawing
from treeviz.data.feature import Feature
from treeviz.data.target import Task
from treeviz.draw import palette
from treeviz.draw.scenes.plane import TARGET, Axis, Scene, class_inks, region
from treeviz.engine.tree import Tree


def _axes(task: Task) -> dict[int, Axis]:
    names = {**dict(enumerate(drawing.FEATURES[task])), TARGET: drawing.TARGET}
    return {k: Axis(Feature(name, "number"), 0, drawing.AXIS_MAX) for k, name in list(names.items())[:2]}


def plane(task: Task, classes: tuple[object, ...] = ()) -> Scene:
    """Return the axes and inks of the plane.

    `classes` are those of the table, which by now may have more classes than were painted.
    """
    names = list(dict.fromkeys([*map(str, classes), *drawing.CLASSES])) if task == "classification" else []
    return {
        "axes": [axis.scene(np.zeros(0), 0) for axis in _axes(task).values()],
        "inks": class_inks(names, map(palette.nth_colour, range(len(names)))),
        "classes": names,
    }


def regions(tree: Tree, task: Task) -> list[Scene]:
    """Return the region of each leaf.

    The list is empty if the columns have been given other roles or kinds, and so no longer match the plane.
    """
    schema = tree.schema.original
    is_as_drawn = list(schema.names) == drawing.FEATURES[task] and schema.task == task
    if not is_as_drawn or any(feature.is_categorical for feature in schema.features):
        return []
    return [region(tree, index, _axes(task)) for index, node in enumerate(tree.nodes) if not node.children]
