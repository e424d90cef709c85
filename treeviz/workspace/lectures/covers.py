"""This module draws the picture on each lecture's card, from the table and the settings of its first slide."""

from collections.abc import Callable
from dataclasses import replace

from treeviz.data.table import Table
from treeviz.draw import covers
from treeviz.draw.backend import NoGraphviz
from treeviz.draw.thumbnail import as_image, thumbnail
from treeviz.engine.criteria import ENTROPY, GINI, MISCLASSIFICATION
from treeviz.engine.ensembles.adaboost import adaboost
from treeviz.engine.ensembles.ensemble import Boosting
from treeviz.engine.ensembles.xgboost import xgboost, xgboost_recipe
from treeviz.engine.fitting import fit
from treeviz.engine.split_rules import XGBoostRules
from treeviz.engine.training import Training
from treeviz.engine.tree import Tree
from treeviz.explain.impurity_curves import Chord
from treeviz.explain.ranking import gain_table
from treeviz.teach.lessons import FIRST_LESSON
from treeviz.workspace.derived.cache import SHARED
from treeviz.workspace.derived.study import Study
from treeviz.workspace.lectures import lecturing
from treeviz.workspace.state.workspace import State

Cover = Callable[[Training], list[str]]  # SVGs, which stand side by side


def _tree(training: Training) -> list[str]:
    return [thumbnail(fit(training))]


def _sorting(training: Training) -> list[str]:
    tree = fit(training)
    return [covers.mixed_rows(training.table), thumbnail(tree), covers.sorted_rows(training.table, tree)]


def _before_and_after_an_edit(training: Training) -> list[str]:
    """Draw the tree before and after row 12 gives the other answer to the root's question about owning a house."""
    tree, x = fit(training), training.table.x.copy()
    split = tree.nodes[0].split
    assert split
    x[split.feature, 11] = 1 - x[split.feature, 11]
    return [thumbnail(tree), *_tree(Training(replace(training.table, x=x), training.recipe))]


def _before_and_after_pruning(training: Training) -> list[str]:
    return [*_tree(training), *_tree(replace(training, recipe=replace(training.recipe, prune="chi_squared")))]


def _with_and_without_lambda(training: Training) -> list[str]:
    recipes = (xgboost_recipe(XGBoostRules(reg_lambda), max_depth=2) for reg_lambda in (0, 1, 10))
    return [
        thumbnail(xgboost(Training(training.table, each), Boosting(rounds=1, rate=1.0)).trees[0]) for each in recipes
    ]


def _with_tree(draw: Callable[[Table, Tree], str]) -> Cover:
    return lambda training: [draw(training.table, fit(training))]


COVERS: dict[str, Cover] = {
    FIRST_LESSON: _sorting,
    "entropy": lambda _: [covers.entropy_of_coins((2, 5, 8), 10)],
    "id3": lambda training: [covers.gain_bars(gain_table(training.table)["gain"].to_numpy())],
    "gini": lambda _: [covers.scaled_curves(ENTROPY.name, GINI.name)],
    "misclassification": lambda _: [
        covers.chords([Chord(each.name, 0.1, 0.4, 0.5) for each in (GINI, MISCLASSIFICATION)])
    ],
    "threshold": _with_tree(covers.histogram_with_cut),
    "xor": _with_tree(covers.regions),
    "gaps": _with_tree(covers.divided_row),
    "overfitting": _with_tree(covers.regions),
    "instability": _before_and_after_an_edit,
    "rare": _with_tree(covers.regions),
    "costs": _with_tree(covers.regions),
    "chance": _before_and_after_pruning,
    "staircase": _with_tree(covers.staircase),
    "boosting": lambda training: [covers.boosting_rounds(adaboost(training, Boosting(rounds=3, rate=1.0)))],
    "xgboost": _with_and_without_lambda,
}


def pictures(name: str) -> list[str]:
    """Return the SVGs of a lecture's cover. A lecture that has no entry in `COVERS` shows its tree."""
    study = Study(lecturing.at_slide(State(), lecturing.SHIPPED[name].slides[0]), SHARED)
    return COVERS.get(name, _tree)(study.training(study.recipe))


def as_html(name: str) -> str:
    try:
        images = "".join(map(as_image, pictures(name)))
    except NoGraphviz:  # a card can do without its tree
        images = ""
    return f'<div class="tv-cover">{images}</div>'
