"""This module derives the trees of the Compare page, the node that is selected and the difference that is shown."""

from bisect import bisect_right
from dataclasses import dataclass, replace
from itertools import accumulate, combinations

from treeviz.draw import ranking
from treeviz.engine.recipes import CART, Recipe, recipes_for
from treeviz.explain.causes import Cause, cause
from treeviz.explain.comparison import Comparison, compare
from treeviz.explain.report import NodeReport
from treeviz.lazy import cached_property
from treeviz.messages import Text, msg
from treeviz.phrase import words
from treeviz.phrase.comparison import LETTERS
from treeviz.workspace.derived.study import Grown, Study

Pair = tuple[int, int]  # the positions of two trees
Twins = dict[int, int]  # nodes that the same questions lead to, by the position of their tree

UNEDITED = "unedited"  # the rival of a tree made by hand
DEPTHS = {
    "": msg("Same size"),
    **{str(depth): msg("Depth {depth}", depth=depth) for depth in range(1, 13)},
    "all": msg("Any depth"),
}


@dataclass(frozen=True, eq=False)
class Compared:
    """`Compared` holds the tree in use and its rivals, in that order in `grown`."""

    study: Study
    rivals: list[str]
    grown: list[Grown]

    @property
    def names(self) -> list[Text]:
        own, titles = self.grown[0], rival_titles(self.study)
        title = msg("the tree you pruned") if self.study.view.pruned else words.recipe_name(own.tree.recipe)
        names = own.origin or title, *(titles[each.split(":")[0]] for each in self.rivals)
        return [words.titled(letter, name) for letter, name in zip(LETTERS, names, strict=False)]

    def _compare(self, *positions: int) -> Comparison:
        trees = tuple(self.grown[position].tree for position in positions)
        return self.study.cache.get(compare, trees, self.study.parts.training, self.study.loaded.table)

    @cached_property
    def comparison(self) -> Comparison:
        """Return the comparison of all the trees at once."""
        return self._compare(*range(len(self.grown)))

    @cached_property
    def pairs(self) -> dict[Pair, Comparison]:
        return {pair: self._compare(*pair) for pair in combinations(range(len(self.grown)), 2)}

    @cached_property
    def differences(self) -> list[Twins]:
        """Return the places where trees differ: first those that all trees reach, then those that only two reach."""
        common = [dict(enumerate(place)) for place in self.comparison.differences]
        known = {node for twins in common for node in twins.items()}
        own = (
            dict(zip(pair, at, strict=True)) for pair, comparison in self.pairs.items() for at in comparison.differences
        )
        return common + [twins for twins in own if known.isdisjoint(twins.items())]

    def twins(self, position: int, index: int) -> Twins:
        """Return a node together with the nodes of the other trees that the same questions lead to."""
        places = (
            dict(zip(pair, at, strict=True)) for pair, comparison in self.pairs.items() for at in comparison.places
        )
        return {position: index} | {k: node for at in places if at.get(position) == index for k, node in at.items()}

    def first_difference(self, pair: Pair) -> Twins:
        return next((self.twins(pair[0], place[0]) for place in self.pairs[pair].differences), {})

    def differing_pairs(self, twins: Twins) -> list[Pair]:
        """Return the pairs of trees that differ at a place."""
        return [
            pair for pair, comparison in self.pairs.items() if tuple(map(twins.get, pair)) in comparison.differences
        ]

    @property
    def starts(self) -> list[int]:
        """Return the number of each tree's root, and then the total.

        The URL numbers the nodes of all trees in a row.
        """
        return [0, *accumulate(len(each.tree) for each in self.grown)]

    @cached_property
    def selected(self) -> tuple[int, int] | None:
        """Return the position of the tree that has the selected node, and the node's index in it."""
        number = self.study.view.node
        if number is None or number >= self.starts[-1]:
            return None
        position = bisect_right(self.starts, number) - 1
        return position, number - self.starts[position]

    @cached_property
    def difference(self) -> Twins:
        """Return the difference to show: the nearest at or above the selected node, or else the view's step."""
        if self.selected:
            position, index = self.selected
            path = self.grown[position].tree.path_to(index)
            if above := [twins for twins in self.differences if twins.get(position) in path]:
                return above[-1]
        return self.differences[self.study.step(len(self.differences) - 1)] if self.differences else {}

    @cached_property
    def focus(self) -> Twins:
        """Return the nodes whose features are ranked."""
        return self.twins(*self.selected) if self.selected else self.difference or self.twins(0, 0)

    def report(self, twins: Twins, position: int | None = None) -> NodeReport:
        """Return the report on one tree's node, by default that of the first tree among the twins."""
        position = min(twins) if position is None else position
        return self.study.report(self.grown[position], twins[position])

    def cause(self, twins: Twins, pair: Pair) -> Cause:
        return self.study.cache.get(cause, *(self.report(twins, position) for position in pair))

    @property
    def unused(self) -> list[str]:
        """Return the textbook algorithms whose criterion none of the trees uses."""
        used = {(each.tree.recipe.criterion, each.tree.recipe.by_ratio) for each in self.grown}
        books = (recipe for recipe in recipes_for(self.study.schema.task).values() if not recipe.program)
        return [recipe.algorithm for recipe in books if (recipe.criterion, recipe.by_ratio) not in used]

    @property
    def third(self) -> str:
        """Return the rival to add as a third tree."""
        taken = *self.rivals, self.study.recipe.algorithm
        return next((name for name in (*self.unused, *_recipes(self.study)) if name not in taken), "cart:2")

    def rankings(self) -> list[ranking.Ranking]:
        """Rank the features by each tree's criterion. Other textbook criteria fill the list up to three rankings."""
        study, here = self.study, self.report(self.focus)
        searches: dict[Recipe, list[int]] = {}
        for position, grown in enumerate(self.grown):
            searches.setdefault(grown.training.recipe.unguided.unlimited.unpruned, []).append(position)
        first, *others = searches.items()
        spare = [(_rival(study, name), list[int]()) for name in self.unused[: len(LETTERS) - len(searches)]]

        def ranked(recipe: Recipe, positions: list[int]) -> ranking.Ranking:
            splits = {LETTERS[k]: self.report(self.focus, k).node.split if k in self.focus else None for k in positions}
            return ranking.of_search(study.report(Grown(here.tree, study.training(recipe)), here.index), splits)

        return [ranked(*each) for each in (first, *spare, *others)]


def _recipes(study: Study) -> dict[str, Recipe]:
    """Return the possible rivals by name: each algorithm, and CART under each of its other criteria."""
    own, rivals = study.recipe, {}
    limits = {key: getattr(own, key) for key in ("max_depth", "max_leaf_nodes", "max_nodes", "class_weight")}
    for name, recipe in recipes_for(study.schema.task).items():
        rivals[name] = replace(recipe, **limits)
        if name == CART.algorithm:
            rivals |= {k: replace(rivals[name], criterion=k) for k in recipe.criteria if k != recipe.criterion}
    return {UNEDITED: study.algorithms_recipe} | rivals if study.is_by_hand or study.view.pruned else rivals


def rival_titles(study: Study) -> dict[str, Text]:
    unedited = msg("the algorithm's tree")
    return {name: unedited if name == UNEDITED else words.recipe_name(each) for name, each in _recipes(study).items()}


def _rival(study: Study, rival: str) -> Recipe:
    """Return a rival's recipe. Its name may be followed by ":" and a depth, which replaces the sidebar's size."""
    name, _, depth = rival.partition(":")
    recipe = _recipes(study)[name]
    return replace(recipe.unlimited, max_depth=None if depth == "all" else int(depth)) if depth else recipe


def compared_trees(study: Study) -> Compared:
    options = _recipes(study)
    rivals = [
        each for each in study.view.against if each.partition(":")[0] in options and each.partition(":")[2] in DEPTHS
    ]
    default = (
        name for name in (UNEDITED, CART.algorithm, *options) if name in options.keys() - {study.recipe.algorithm}
    )
    rivals = rivals or [next(default)]
    return Compared(study, rivals, [study.grown, *(study.grow(_rival(study, rival)) for rival in rivals)])
