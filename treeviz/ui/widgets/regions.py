"""The features that a model's regions are drawn over."""

from treeviz.engine.tree import Tree
from treeviz.explain.regions import features_to_plot
from treeviz.phrase.escape import printable
from treeviz.ui.widgets import display
from treeviz.workspace.derived.study import Study


def axes(study: Study, tree: Tree) -> tuple[tuple[int, ...], list[int]]:
    """The features on the axes, at first those that matter most to the tree, and all that could be."""
    order = list(study.cache.get(features_to_plot, tree))
    is_plane = bool(study.schema.classes) and len(order) > 1  # a number takes the other axis itself
    order[:2] = sorted(order[:2]) if is_plane else order[:2]
    chosen = dict.fromkeys([*(feature for feature in study.view.axes if feature in order), *order])
    return tuple(chosen)[: 1 + is_plane], order


def axis_choices(order: list[int]) -> list[tuple[int, str]]:
    return [(feature, printable(name)) for feature, name in display.feature_names(order).items()]
