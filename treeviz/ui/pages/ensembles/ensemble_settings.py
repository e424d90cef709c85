"""The kind of ensemble and its settings, in one line above the tabs."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Any

import streamlit as st

from treeviz.engine.ensembles.ensemble import Ensemble
from treeviz.messages import Text, msg, sentences
from treeviz.phrase import words
from treeviz.phrase.document import Paragraph
from treeviz.ui.widgets import controls, display, downloads
from treeviz.ui.widgets.controls import pick, setting
from treeviz.workspace.actions import actions
from treeviz.workspace.actions.actions import Action
from treeviz.workspace.derived.ensembles import Ensembles
from treeviz.workspace.derived.study import Study
from treeviz.workspace.state.changes import values_of
from treeviz.workspace.state.settings import Group
from treeviz.workspace.state.values import FOREST_SIZES, MAX_ROUNDS, Method
from treeviz.workspace.state.view import DEFAULT_VIEW

METHODS = {
    Method.BAGGING: msg("Bagging"),
    Method.FOREST: msg("Random forest"),
    Method.ADABOOST: msg("AdaBoost"),
    Method.GRADIENT: msg("Gradient boosting"),
}
ROUNDS = (3, 6, 10, 25, 50, 100, MAX_ROUNDS)
RATES = (0.01, 0.03, 0.1, 0.3, 0.5, 1.0)
DEPTHS = range(1, 7)


def _choice(title: Text, names: Mapping[Any, Text], value: object, key: str, width: int) -> None:
    pick(title, names, value, setting(key), key=f"ensemble.{key}", width=width)


def _number(title: Text, offered: Iterable[float], value: float, key: str, width: int) -> None:
    _choice(title, {each: f"{each:g}" for each in sorted({*offered, value})}, value, key, width)


def _for_forest(of: Ensembles) -> None:
    if of.study.view.tab == "instability":  # which draws its own samples
        return
    count = len(of.study.schema.features)
    _number(msg("Trees"), FOREST_SIZES, of.study.view.trees, "trees", 130)
    if of.method is Method.FOREST and count > 1:
        _number(msg("Features drawn at each split"), range(1, count + 1), of.features_drawn, "max_features", 270)
    if of.study.view.trees > of.max_trees:
        sentence = msg("For this many rows and features, the forest is limited to {count} trees.")
        display.aside(sentence.given(count=of.max_trees))


def _for_boosting(of: Ensembles) -> None:
    _number(msg("Rounds"), ROUNDS, of.chosen.rounds, "rounds", 132)
    _number(msg("Depth"), DEPTHS, of.depth, "tree_depth", 110)
    _number(msg("Learning rate"), RATES, of.chosen.rate, "rate", 178)
    if not of.study.schema.classes:
        _choice(msg("Start from"), {False: msg("the mean"), True: "0"}, of.chosen.starts_at_zero, "from_zero", 200)
    if of.chosen.rounds > of.max_rounds:
        sentence = msg("For this many rows, features and classes, boosting is limited to {count} rounds.")
        display.aside(sentence.given(count=of.max_rounds))


def show(study: Study) -> None:
    of = Ensembles(study)
    names = {method: METHODS[method] for method in of.methods}
    look: dict[str, Any] = {"label_visibility": "collapsed", "wrap": True}
    with (
        st.container(key="offstage-ensemble"),
        st.container(key="inline", horizontal=True, vertical_alignment="center"),
    ):
        controls.segments(msg("Method"), names, of.method, setting("ensemble"), "ensemble", **look)
        (_for_boosting if of.is_boosted else _for_forest)(of)


def _for_class(position: int) -> Action:
    return actions.change_view(positive=position, node=None, folds=())


def class_choice(of: Ensembles) -> None:
    """Where a round has a tree for each class."""
    if of.trees_a_round > 1:
        schema = of.study.schema
        names = {k: msg("The trees for {label}", label=words.class_name(schema, k)) for k in range(of.trees_a_round)}
        pick(msg("Class"), names, of.output, _for_class, key="ensemble.class", label_visibility="collapsed")


def way_to_book(of: Ensembles) -> None:
    if of.book_rounds and of.is_as_in_book:
        display.aside(msg("These are the book's settings. It rounds on the way, so its last digits can differ."))
    elif of.book_rounds:
        default = actions.change_view(step=None, **values_of(DEFAULT_VIEW, Group.BOOSTING))
        controls.button(msg("Use the book's settings"), replace(default, name=msg("use the book's settings")))


def _is_cut_short(model: Ensemble) -> bool:
    return any(map(downloads.is_cut_short, model.trees))


def stop(of: Ensembles) -> list[Paragraph]:
    reason = of.boosted.stop if of.is_boosted else None
    return [Paragraph(reason.said(len(of.boosted)), "notice")] if reason else []


def notes(of: Ensembles) -> None:
    """Where the ensemble is not what the settings seem to ask for."""
    study, recipe, said = of.study, of.model.whole.recipe, list[Text]()
    if of.method is Method.ADABOOST:
        own = msg("The trees choose by {criterion}. The sidebar's size, limits and pruning do not apply to them.")
        said = [own.given(criterion=words.recipe_name(recipe))]
    elif of.method is Method.GRADIENT:
        said = [msg("These are regression trees, so the sidebar's criterion, size and pruning do not apply to them.")]
    else:
        display.left_out_note(msg("The forest's trees grow to their full size. They do not use {missing}."), recipe)
    if study.cache.pin(_is_cut_short, of.model):
        said.append(msg("Each tree stops at {count:,} nodes. The library has no such limit.", count=recipe.max_nodes))
    if said:
        display.aside(sentences(*said))
    display.sampling_note()
