"""A model's answers over two features, or along one."""

from functools import partial

import numpy as np
import streamlit as st

from treeviz.data.table import Table
from treeviz.draw.charts.base import Figure
from treeviz.draw.charts.targets import target_charts
from treeviz.engine.forest import Forest
from treeviz.engine.prediction import predict
from treeviz.engine.tree import Tree
from treeviz.explain.regions import Regions, features_to_plot, regions
from treeviz.messages import listed, msg, sentences, shorten, shorten_among
from treeviz.ui import actions, widgets
from treeviz.ui.actions import Action
from treeviz.ui.controls import pick
from treeviz.ui.study import Study


def axes(study: Study, tree: Tree) -> tuple[tuple[int, ...], list[int]]:
    """The features on the axes, at first those that matter most to the tree, and all that could be."""
    order = list(study.memory.recall(features_to_plot, tree))
    is_plane = bool(study.schema.classes) and len(order) > 1  # a number takes the other axis itself
    order[:2] = sorted(order[:2]) if is_plane else order[:2]
    chosen = dict.fromkeys([*(feature for feature in study.view.axes if feature in order), *order])
    return tuple(chosen)[: 1 + is_plane], order


def choose_axes(study: Study, tree: Tree) -> tuple[int, ...]:
    chosen, order = axes(study, tree)
    titles = [msg("X axis"), msg("Y axis")][: len(chosen)]

    def choose(position: int, feature: int) -> Action:
        return actions.change_view(axes=(*chosen[:position], feature, *chosen[position + 1 :]))

    for position, (title, column) in enumerate(zip(titles, st.columns(len(titles)), strict=True)):
        names = widgets.feature_names([feature for feature in order if feature not in chosen[:position]])
        with column:
            pick(title, names, chosen[position], partial(choose, position))
    return chosen


def _drawn(model: Tree | Forest, table: Table, features: tuple[int, ...], height: int) -> tuple[Regions, Figure]:
    found = regions(model.predict if isinstance(model, Forest) else partial(predict, model), table, features)
    return found, target_charts(table.schema).regions(found, height)


def plot(study: Study, key: str, model: Tree | Forest, features: tuple[int, ...], height: int) -> Regions:
    found, figure = study.memory.render(_drawn, model, study.parts.training, features, height, is_large=True)
    widgets.plot(figure, key)
    return found


def footnote(found: Regions) -> None:
    features = found.points.schema.features
    held = [
        f"{shorten_among(features[k].name, (each.name for each in features))} = {shorten(features[k].show(v))}"
        for k, v in found.held.items()
        if not np.isnan(v)
    ]
    notes = [
        msg("The other features are held at their median or commonest value: {values}.", values=listed(held, 4))
    ] * bool(held)
    notes += [msg("The points are a sample of {count:,} rows.", count=len(found.points))] * found.is_sample
    if notes:
        widgets.aside(sentences(*notes))
