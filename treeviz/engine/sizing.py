"""This module chooses a number of leaves that a person can read, and finds whether such a tree predicts anything."""

from dataclasses import dataclass, replace
from enum import Enum, auto

from treeviz.data.table import Table
from treeviz.engine.evaluation import MIN_ROWS_TO_DIVIDE
from treeviz.engine.fitting import grow, grow_sizes
from treeviz.engine.progress import Progress, silent
from treeviz.engine.recipes import Recipe
from treeviz.engine.skill import skill_by_size
from treeviz.engine.training import Training
from treeviz.engine.tree import Reason, Tree

READABLE_LEAVES = 12
FIRST_LOOK = 2_000  # this many rows are enough to show that most large tables have a large tree


class Finding(Enum):
    """A `Finding` says what a readable tree can do on rows that it has not seen."""

    BEATS_GUESSING = auto()
    TELLS_APART = auto()  # it finds rows of more than one class, and is about as accurate as guessing
    RATES_DIFFER = auto()  # its predictions are of no use, but a class is more common in some leaves
    NOTHING = auto()


@dataclass(frozen=True)
class AutoSize:
    leaves: int
    finding: Finding | None = None  # None if there were no sizes to cross-validate

    @property
    def is_no_better_than_guessing(self) -> bool:
        return self.finding in (Finding.RATES_DIFFER, Finding.NOTHING)


def is_small(table: Table, recipe: Recipe, progress: Progress = silent) -> bool:
    """Tell whether the full tree is readable. Growth is given up as soon as the tree has too many leaves for that."""
    bounded = replace(recipe.unlimited.unguided, max_leaf_nodes=READABLE_LEAVES + 1)
    for rows in dict.fromkeys([table.at_most(FIRST_LOOK), table]):
        tree = grow(Training(rows, bounded), progress)
        if tree.leaves > READABLE_LEAVES or any(node.reason == Reason.LEAF_LIMIT for node in tree.nodes):
            return False
    return True


def has_one_answer(tree: Tree) -> bool:
    """Tell whether all the leaves that hold rows predict the same."""
    leaves = [index for index, node in enumerate(tree.nodes) if node.rows and not node.children]
    return len(set(tree.schema.target.decide(tree.answers[leaves]).tolist())) == 1


def auto_size(table: Table, sample: Table, recipe: Recipe, seed: int, progress: Progress = silent) -> AutoSize:
    """Take the smallest readable tree that beats chance and scores as well as any, by cross-validating `sample`.

    If there is none, the leaves' rates choose the size. The bare root is no candidate, so a root whose split has too
    many branches to be readable gets that split alone.
    """
    readable = range(2, READABLE_LEAVES + 1)
    trees = dict(zip(readable, grow_sizes(Training(table, recipe), readable), strict=True))
    sizes = [size for size, tree in trees.items() if tree.splits]
    if not sizes:
        stump = grow(Training(table, replace(recipe.unlimited, max_depth=1)))
        return AutoSize(max(READABLE_LEAVES, stump.leaves))
    if sample.size < MIN_ROWS_TO_DIVIDE:
        return AutoSize(sizes[0])

    predictions, rates = skill_by_size(sample, recipe, sizes, seed, progress)
    useful = predictions.scores.near_best() & predictions.beats_chance
    useful &= [not has_one_answer(trees[size]) for size in sizes]
    if not recipe.class_weight:  # class weights give up accuracy on purpose
        useful &= predictions.matches_guessing
    if useful.any():
        first = int(useful.argmax())
        is_ahead = rates is None or predictions.beats_guessing[first]
        return AutoSize(sizes[first], Finding.BEATS_GUESSING if is_ahead else Finding.TELLS_APART)
    if rates:
        informative = rates.scores.near_best() & rates.beats_chance
        if informative.any():
            return AutoSize(sizes[informative.argmax()], Finding.RATES_DIFFER)
    return AutoSize(sizes[0], Finding.NOTHING)
