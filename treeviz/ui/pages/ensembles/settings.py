"""This module draws the choice of ensemble and its settings, and the notes that the page's tabs share."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Any

import streamlit as st

from treeviz.engine.ensembles.ensemble import Ensemble
from treeviz.messages import Text, msg, sentences
from treeviz.phrase import words
from treeviz.phrase.document import Paragraph
from treeviz.ui.widgets import controls, display, downloads, models
from treeviz.ui.widgets.controls import pick, setter
from treeviz.ui.widgets.models import METHODS
from treeviz.workspace.actions import view_actions
from treeviz.workspace.actions.action import Action
from treeviz.workspace.derived.ensembles import Ensembles
from treeviz.workspace.derived.study import Study
from treeviz.workspace.state.changes import values_of
from treeviz.workspace.state.settings import Group
from treeviz.workspace.state.values import FOREST_SIZES, MAX_ROUNDS, Method
from treeviz.workspace.state.view import DEFAULT_VIEW

ROUNDS = (3, 6, 10, 25, 50, 100, MAX_ROUNDS)
RATES = (0.01, 0.03, 0.1, 0.3, 0.5, 1.0)
DEPTHS = range(1, 7)
LAMBDAS = (0, 0.5, 1, 2, 3, 5, 10, 20, 50, 100)
CHILD_WEIGHTS = (0, 1, 2, 5, 10, 20, 50)


def _choice(title: Text, names: Mapping[Any, Text], value: object, key: str, width: int) -> None:
    pick(title, names, value, setter(key), key=f"ensemble.{key}", width=width)


def _number(title: Text, offered: Iterable[float], value: float, key: str, width: int) -> None:
    _choice(title, {each: f"{each:g}" for each in sorted({*offered, value})}, value, key, width)


def _for_forest(ensembles: Ensembles) -> None:
    if ensembles.study.view.tab == "instability":  # That tab draws its own samples.
        return
    count = len(ensembles.study.schema.features)
    _number(msg("Trees"), FOREST_SIZES, ensembles.study.view.trees, "trees", 130)
    if ensembles.method is Method.FOREST and count > 1:
        _number(msg("Features drawn at each split"), range(1, count + 1), ensembles.features_drawn, "max_features", 270)
    if ensembles.study.view.trees > ensembles.max_trees:
        sentence = msg("For this many rows and features, the forest is limited to {count} trees.")
        display.aside(sentence.given(count=ensembles.max_trees))


def _slider(title: Text, offered: Iterable[float], value: float, key: str) -> None:
    options = sorted({*map(float, offered), value})
    arguments = controls.controlled(f"ensemble.{key}", value, setter(key), options=tuple(options))
    st.select_slider(str(title), options, format_func=lambda each: f"{each:g}", width=290, **arguments)


def _for_xgboost(ensembles: Ensembles) -> None:
    rules = ensembles.xgboost_rules
    _number(msg("Min child weight"), CHILD_WEIGHTS, rules.min_child_weight, "min_child_weight", 195)
    _slider(msg("λ shrinks leaves"), LAMBDAS, rules.reg_lambda, "reg_lambda")
    _slider(msg("γ prunes splits"), ensembles.gammas, rules.gamma, "gamma")


def _for_boosting(ensembles: Ensembles) -> None:
    _number(msg("Rounds"), ROUNDS, ensembles.chosen.rounds, "rounds", 132)
    _number(msg("Depth"), DEPTHS, ensembles.depth, "tree_depth", 110)
    _number(msg("Learning rate"), RATES, ensembles.chosen.rate, "rate", 178)
    if ensembles.can_start_at_zero(ensembles.method):
        names: dict[bool, Text] = {False: msg("the mean"), True: "0"}
        if ensembles.study.schema.classes:
            names = {False: msg("the shares"), True: msg("even odds")}
        _choice(msg("Start from"), names, ensembles.chosen.starts_at_zero, "from_zero", 200)
    if ensembles.method is Method.XGBOOST:
        _for_xgboost(ensembles)
    if ensembles.chosen.rounds > ensembles.max_rounds:
        sentence = msg("For this many rows, features and classes, boosting is limited to {count} rounds.")
        display.aside(sentence.given(count=ensembles.max_rounds))


def show(study: Study) -> None:
    if study.opened_model:
        models.warning(study)
        return
    ensembles = Ensembles(study)
    names = {method: METHODS[method] for method in ensembles.methods}
    options: dict[str, Any] = {"label_visibility": "collapsed", "wrap": True}
    with (
        st.container(key="offstage-ensemble"),
        st.container(key="inline", horizontal=True, vertical_alignment="center"),
    ):
        controls.segments(msg("Method"), names, ensembles.method, setter("ensemble"), "ensemble", **options)
        if ensembles.is_boosted:
            _for_boosting(ensembles)
        else:
            _for_forest(ensembles)


def _for_class(position: int) -> Action:
    return view_actions.change_view(positive=position, node=None, folds=())


def class_choice(model: Ensemble, output: int) -> None:
    """Let the visitor choose whose trees to see, if each round has a tree for each class."""
    if model.trees_a_round > 1:
        labels = (words.class_name(model.schema, k) for k in range(model.trees_a_round))
        names = {k: msg("The trees for {label}", label=label) for k, label in enumerate(labels)}
        pick(msg("Class"), names, output, _for_class, key="ensemble.class", label_visibility="collapsed")


def book_settings(ensembles: Ensembles) -> None:
    """Offer the textbook's settings if this table is a book's example, or say that they are in use."""
    if ensembles.book_rounds and ensembles.is_as_in_book:
        display.aside(msg("These are the book's settings. It rounds on the way, so its last digits can differ."))
    elif ensembles.book_rounds:
        default = view_actions.change_view(step=None, **values_of(DEFAULT_VIEW, Group.BOOSTING))
        controls.button(msg("Use the book's settings"), replace(default, name=msg("use the book's settings")))


def _is_cut_short(model: Ensemble) -> bool:
    return any(map(downloads.is_cut_short, model.trees))


def stop_notice(ensembles: Ensembles) -> list[Paragraph]:
    """Return a paragraph that says why boosting stopped early, or no paragraph if it did not."""
    reason = ensembles.boosted.stop if ensembles.is_boosted else None
    return [Paragraph(reason.message(len(ensembles.boosted)), "notice")] if reason else []


def notes(ensembles: Ensembles) -> None:
    """Point out where the ensemble differs from what the settings seem to ask for."""
    study, recipe = ensembles.study, ensembles.model.whole.recipe
    remarks: list[Text] = []
    if ensembles.method is Method.ADABOOST:
        sentence = msg("The trees choose by {criterion}. The sidebar's size, limits and pruning do not apply to them.")
        remarks = [sentence.given(criterion=words.recipe_name(recipe))]
    elif ensembles.is_boosted:
        remarks = [
            msg("These are regression trees, so the sidebar's criterion, size and pruning do not apply to them.")
        ]
    else:
        display.left_out_note(msg("The forest's trees grow to their full size. They do not use {missing}."), recipe)
    if study.cache.pin(_is_cut_short, ensembles.model):
        remarks.append(
            msg("Each tree stops at {count:,} nodes. The library has no such limit.", count=recipe.max_nodes)
        )
    if remarks:
        display.aside(sentences(*remarks))
    display.sampling_note()
