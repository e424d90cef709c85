"""Two or three trees on the same rows."""

from dataclasses import dataclass, replace
from functools import partial

import numpy as np
import streamlit as st

from treeviz.data.samples import SAMPLES
from treeviz.data.vectorizing import decoded
from treeviz.draw import palette
from treeviz.draw.charts import evaluation
from treeviz.engine.prediction import importances
from treeviz.engine.recipes import CART, Recipe, recipes_for
from treeviz.engine.settings import make_recipe
from treeviz.explain.comparison import Comparison, compare
from treeviz.messages import Text, msg, tr
from treeviz.phrase import comparison as texts
from treeviz.phrase import words
from treeviz.phrase.document import Paragraph
from treeviz.ui import actions, canvas, controls, session, widgets
from treeviz.ui.actions import Action
from treeviz.ui.controls import pick, setting
from treeviz.ui.framing import Room
from treeviz.ui.panels import downloads
from treeviz.ui.study import Grown, Study
from treeviz.ui.view import View

_DEPTHS = {
    "": msg("Same size"),
    **{str(depth): msg("Depth {depth}", depth=depth) for depth in range(1, 13)},
    "all": msg("Any depth"),
}
_WHERE_THEY_PART = View(data="wine", algorithm="id3", depth=2, against=("cart",))
MOST_DIFFERENCES = 30


@dataclass(frozen=True)
class Compared:
    study: Study
    rivals: list[str]
    grown: list[Grown]
    found: Comparison

    @property
    def names(self) -> list[Text]:
        titles = (each.origin or words.recipe_name(each.tree.recipe) for each in self.grown)
        return [words.titled(letter, title) for letter, title in zip(texts.LETTERS, titles, strict=False)]


def _rivals(study: Study) -> dict[str, Recipe]:
    """Every recipe by its name, and CART under every other criterion by the criterion's."""
    rivals: dict[str, Recipe] = {}
    for name, recipe in recipes_for(study.schema.task).items():
        others = [each for each in recipe.criteria if each != recipe.criterion and name == CART.algorithm]
        rivals |= {name: recipe} | {each: replace(recipe, criterion=each) for each in others}
    return rivals


def _rival_tree(study: Study, rival: str) -> Grown:
    """A rival has its algorithm's usual settings, with the sidebar's size and class weights.

    It is written as its name, which may be followed by ":" and a depth.
    """
    name, _, depth = rival.partition(":")
    usual, own = _rivals(study)[name], study.recipe
    size = {"max_depth": own.max_depth, "max_leaf_nodes": own.max_leaf_nodes}
    size = {"max_depth": None if depth == "all" else int(depth)} if depth else size
    recipe = make_recipe(
        study.schema, usual.algorithm, criterion=usual.criterion, class_weight=own.class_weight, **size
    )
    return study.grow(replace(recipe, max_nodes=own.max_nodes))


def compared_trees(study: Study) -> Compared:
    options = _rivals(study)
    rivals = [
        each for each in study.view.against if each.partition(":")[0] in options and each.partition(":")[2] in _DEPTHS
    ]
    rivals = rivals or [next(name for name in (CART.algorithm, *options) if name != study.recipe.algorithm)]
    grown = [study.grown, *(_rival_tree(study, rival) for rival in rivals)]
    return Compared(
        study,
        rivals,
        grown,
        study.memory.recall(compare, tuple(each.tree for each in grown), study.parts.training, study.loaded.table),
    )


def headline(compared: Compared) -> None:
    with st.container(horizontal=True, vertical_alignment="center"):
        widgets.lead(texts.headline([each.tree for each in compared.grown], compared.found))
        if not compared.found.differences:
            title = msg("See them differ on {table}", table=SAMPLES[_WHERE_THEY_PART.data].title)
            controls.button(title, actions.open_view(_WHERE_THEY_PART))
        if len(compared.rivals) == 1:
            third = next(
                (
                    name
                    for name in _rivals(compared.study)
                    if name not in (*compared.rivals, compared.study.recipe.algorithm)
                ),
                "cart:2",
            )
            st.button(
                tr("Add a third"),
                on_click=partial(session.update, against=(*compared.rivals, third)),
                icon=":material/add:",
            )
        else:
            st.button(
                tr("Only two"),
                on_click=partial(session.update, against=(compared.rivals[0],)),
                icon=":material/remove:",
            )


def _rival_controls(compared: Compared, position: int) -> None:
    name, _, depth = compared.rivals[position].partition(":")

    def change(name: str, depth: str) -> Action:
        rivals = list(compared.rivals)
        rivals[position] = f"{name}:{depth}".removesuffix(":")
        return actions.change_view(against=tuple(rivals))

    letter = texts.LETTERS[position + 1]
    names = {key: words.titled(letter, words.recipe_name(recipe)) for key, recipe in _rivals(compared.study).items()}
    pick(
        msg("Criterion of {tree}", tree=letter), names, name, partial(change, depth=depth), label_visibility="collapsed"
    )
    pick(
        msg("Depth of {tree}", tree=letter),
        _DEPTHS,
        depth,
        partial(change, name),
        label_visibility="collapsed",
        width=125,
    )


def pictures(compared: Compared) -> None:
    count = len(compared.grown)
    for position, (grown, column) in enumerate(zip(compared.grown, st.columns(count, gap="xsmall"), strict=True)):
        top = column.container(horizontal=True, vertical_alignment="center", gap="xsmall", wrap=False)
        difference = [place[position] for place in compared.found.differences]
        marks = canvas.Marks(
            difference=difference,
            muted=[place[position] for place in compared.found.shared if difference],
            focus=[*difference, 0][0],
        )
        key = f"tree-{texts.LETTERS[position]}"
        with column:
            picture = canvas.show(key, grown.tree, Room(1030 // count, 390), marks, keep=difference[:1], slot=position)
        with top:
            if position:
                _rival_controls(compared, position - 1)
            else:
                widgets.show(Paragraph(compared.names[0]))
            downloads.menu(key, picture, compared.study, grown, is_small=True)


def reasons(compared: Compared) -> None:
    places, tree = compared.found.differences[:MOST_DIFFERENCES], compared.grown[0].tree
    if not places:
        widgets.aside(msg("They have the same splits and divide the rows alike, so there is nothing to explain."))
        return
    place = places[compared.study.step(len(places) - 1)]
    if len(places) > 1:
        names = {
            k: msg("≠ {place} (node {number})", place=words.place(tree, each[0]), number=each[0])
            for k, each in enumerate(places)
        }
        pick(msg("Where they differ"), names, places.index(place), setting("step"), label_visibility="collapsed")
    widgets.show(
        *texts.difference(
            [compared.study.report(grown, index) for grown, index in zip(compared.grown, place, strict=True)]
        )
    )


def scoreboard(compared: Compared) -> None:
    study, trees = compared.study, [each.tree for each in compared.grown]
    is_chosen = [each.origin or each.tree.recipe != each.tree.recipe.unguided for each in compared.grown]
    folds = [None if chosen else study.folds(tree.recipe) for chosen, tree in zip(is_chosen, trees, strict=True)]
    training = [study.score(tree, study.parts.training) for tree in trees]
    widgets.show(
        texts.scoreboard(compared.names, trees, training, folds), Paragraph(texts.conclusion(folds, compared.found))
    )
    widgets.aside(msg("Cross-validation uses five folds. ± is the standard deviation between them."))
    widgets.sampling_note()


def importance(compared: Compared) -> None:
    series = {
        name: (
            compared.study.memory.recall(importances, each.tree),
            palette.criterion_colour(each.tree.recipe.measure, each.tree.recipe.by_ratio),
        )
        for name, each in zip(compared.names, compared.grown, strict=True)
    }
    widgets.plot(evaluation.importances(compared.study.schema, series), "importances")


def disagreements(compared: Compared) -> None:
    study, differs = compared.study, np.flatnonzero(compared.found.differs)
    if not len(differs):
        widgets.aside(msg("The trees make the same prediction for every row."))
        return
    frame = study.rows(differs)
    for position, predicted in enumerate(compared.found.predictions):
        frame.insert(
            position,
            " " + tr("{tree} predicts", tree=texts.LETTERS[position]),
            decoded(study.schema.target, predicted[differs]).array,
        )
    widgets.rows(frame, "disagreements")
