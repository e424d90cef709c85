"""χ² pruning, as Russell and Norvig give it, undoes the splits whose branches differ no more than chance would."""

from collections.abc import Container
from dataclasses import dataclass

from treeviz.engine.pruning.steps import Pruning, PruningStep
from treeviz.engine.significance import GroupTest, split_test
from treeviz.engine.training import Training
from treeviz.engine.tree import Reason, Tree


@dataclass(frozen=True)
class Tested(PruningStep):
    """This step tests the split of a node whose children are all leaves."""

    test: GroupTest


def _tests(training: Training, tree: Tree) -> dict[int, GroupTest]:
    return {
        index: split_test(training, frontier.at(place), split)
        for frontier in training.at_splits(tree)
        for place, index in enumerate(frontier.nodes.tolist())
        if (split := tree.nodes[index].split)
    }


def chi_squared(training: Training, tree: Tree, spared: Container[int] = ()) -> Pruning[Tested]:
    """From the leaves up, prune each split that is not significant. One above a split that stays is never tested."""
    tests, standing, steps = _tests(training, tree), set(tree.splits), []
    for index in sorted(tree.splits, key=lambda index: -tree.depths[index]):
        if index in spared or not standing.isdisjoint(tree.nodes[index].children):
            continue
        is_kept = tests[index].is_significant(training.recipe.significance)
        changes = {} if is_kept else {index: tree.nodes[index].as_leaf(Reason.PRUNED)}
        standing -= changes.keys()
        steps.append(Tested(index, changes, tests[index]))
    return Pruning(tree, steps)
