"""The trees that are compared, the node that is selected among them, and the difference on show."""

from bisect import bisect_right
from dataclasses import dataclass, replace
from itertools import accumulate

from treeviz.engine.recipes import CART, Recipe, recipes_for
from treeviz.engine.settings import make_recipe
from treeviz.explain.causes import Cause, cause, differ
from treeviz.explain.comparison import Comparison, Place, compare
from treeviz.lazy import cached_property
from treeviz.messages import Text, msg
from treeviz.phrase import comparison as texts
from treeviz.phrase import words
from treeviz.phrase.causes import Lettered
from treeviz.ui.study import Grown, Study

DEPTHS = {
    "": msg("Same size"),
    **{str(depth): msg("Depth {depth}", depth=depth) for depth in range(1, 13)},
    "all": msg("Any depth"),
}


@dataclass(frozen=True, eq=False)
class Compared:
    study: Study
    rivals: list[str]
    grown: list[Grown]
    found: Comparison

    @property
    def names(self) -> list[Text]:
        titles = (each.origin or words.recipe_name(each.tree.recipe) for each in self.grown)
        return [words.titled(letter, title) for letter, title in zip(texts.LETTERS, titles, strict=False)]

    @property
    def starts(self) -> list[int]:
        """In the address, the nodes are numbered on from one tree to the next."""
        return [0, *accumulate(len(each.tree) for each in self.grown)]

    @cached_property
    def selected(self) -> tuple[int, int] | None:
        """A tree's position, and its node."""
        number = self.study.view.node
        if number is None or number >= self.starts[-1]:
            return None
        position = bisect_right(self.starts, number) - 1
        return position, number - self.starts[position]

    @cached_property
    def place(self) -> Place | None:
        """The difference on show: that at or above the selected node, or else the one that was asked for."""
        places = self.found.differences
        if self.selected:
            position, index = self.selected
            path = self.grown[position].tree.path_to(index)
            if above := [place for place in places if place[position] in path]:
                return above[0]
        return places[self.study.step(len(places) - 1)] if places else None

    def reports(self, place: Place) -> list[Lettered]:
        nodes = zip(texts.LETTERS, self.grown, place, strict=False)
        return [(letter, self.study.report(grown, index)) for letter, grown, index in nodes]

    def causes(self, place: Place) -> list[tuple[Cause, Lettered, Lettered]]:
        """For each tree that differs there from the first."""
        first, *others = self.reports(place)
        differing = [each for each in others if differ(first[1], each[1])]
        return [(self.study.memory.recall(cause, first[1], each[1]), first, each) for each in differing]


def possible_rivals(study: Study) -> dict[str, Recipe]:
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
    usual, own = possible_rivals(study)[name], study.recipe
    size = {"max_depth": own.max_depth, "max_leaf_nodes": own.max_leaf_nodes}
    size = {"max_depth": None if depth == "all" else int(depth)} if depth else size
    recipe = make_recipe(
        study.schema, usual.algorithm, criterion=usual.criterion, class_weight=own.class_weight, **size
    )
    return study.grow(replace(recipe, max_nodes=own.max_nodes))


def compared_trees(study: Study) -> Compared:
    options = possible_rivals(study)
    rivals = [
        each for each in study.view.against if each.partition(":")[0] in options and each.partition(":")[2] in DEPTHS
    ]
    rivals = rivals or [next(name for name in (CART.algorithm, *options) if name != study.recipe.algorithm)]
    grown = [study.grown, *(_rival_tree(study, rival) for rival in rivals)]
    return Compared(
        study,
        rivals,
        grown,
        study.memory.recall(compare, tuple(each.tree for each in grown), study.parts.training, study.loaded.table),
    )
