"""This module chooses the features over which a model's decision regions are plotted."""

from treeviz.engine.tree import Tree
from treeviz.explain.regions import features_to_plot
from treeviz.phrase.escape import printable
from treeviz.ui.widgets import display
from treeviz.workspace.derived.study import Study


def axes(study: Study, tree: Tree) -> tuple[tuple[int, ...], list[int]]:
    """Return the features on the axes, and all the features that could be.

    Until the visitor chooses, the axes have the features that matter most to the tree.
    """
    order = list(study.cache.get(features_to_plot, tree))
    is_plane = bool(study.schema.classes) and len(order) > 1  # A numeric target takes the second axis itself.
    if is_plane:
        order[:2] = sorted(order[:2])
    chosen = dict.fromkeys([*(feature for feature in study.view.axes if feature in order), *order])
    axis_count = 2 if is_plane else 1
    return tuple(chosen)[:axis_count], order


def axis_choices(order: list[int]) -> list[tuple[int, str]]:
    return [(feature, printable(name)) for feature, name in display.feature_names(order).items()]
