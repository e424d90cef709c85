"""This module marks a student's tree. Each node is judged on the rows that reach it, whatever went wrong above."""

import math
from collections import deque
from collections.abc import Iterator
from dataclasses import replace
from enum import Enum

from treeviz.engine.editing import cut_back, finish, root_only, split_at
from treeviz.engine.growth import Grower
from treeviz.engine.progress import Progress, silent, watched
from treeviz.engine.splits import Split
from treeviz.engine.training import Training
from treeviz.engine.tree import Reason, Tree
from treeviz.explain.report import NodeReport
from treeviz.messages import msg
from treeviz.numerics import TOLERANCE


class Judgement(Enum):
    """A judgement is the verdict on one node. Its value is the sentence that the student is shown."""

    RIGHT = msg("This node is right, for the rows that reach it.")
    OTHER_FEATURE = msg("Another feature scores better here.")
    OTHER_BRANCHES = msg("The feature is right, but the algorithm gives it another number of branches.")
    OTHER_CUT = msg("The feature is right, but another cut of it scores better.")
    SHOULD_STOP = msg("The algorithm stops here, so this should be a leaf.")
    SHOULD_SPLIT = msg("The algorithm would split this node.")


def by_hand(training: Training, tree: Tree) -> Training:
    """Adapt the recipe to be followed node by node: drop pruning, and turn a limit on leaves into the tree's depth."""
    recipe = training.recipe.unpruned.unguided
    depth = recipe.max_depth if recipe.max_leaf_nodes is None else tree.depth
    return replace(training, recipe=replace(recipe, max_depth=depth, max_leaf_nodes=None))


def model_answer(training: Training) -> Tree:
    return finish(training, root_only(training))


def _tied_splits(report: NodeReport) -> Iterator[Split]:
    """Yield the splits that score as well as a node's own: those of tied features, and other cuts of one feature."""
    for best in (each.split for each in (report.winner, *report.ties) if each and each.split):
        scores = dict(report.every_split(best.feature))
        top = (min if report.scale.is_remainder else max)(scores.values())
        tolerance = TOLERANCE * report.scale.impurity * report.scale.factor
        equals = [split for split, score in scores.items() if math.isclose(score, top, abs_tol=tolerance)]
        yield from (split for split in dict.fromkeys([best, *equals]) if split != report.node.split)


def other_answers(training: Training, tree: Tree) -> Iterator[tuple[Tree, int]]:
    """Yield each tree that takes another split at a tie, with the node where it does.

    The ties of the given tree come first, and then those that such a choice leads to.
    """
    waiting = deque([(tree, tree.splits)])
    while waiting:
        tree, nodes = waiting.popleft()
        for index in nodes:
            for split in _tied_splits(NodeReport(training, tree, index)):
                other = finish(training, split_at(training, tree, index, split))
                node = other.node_at(tree.branches_to(index))
                yield other, node
                waiting.append(
                    (other, [each for each in other.below(node) if each != node and other.nodes[each].split])
                )


def _would_split(report: NodeReport) -> bool:
    depth = int(report.tree.depths[report.index])
    may_split = Grower(report.training, cut_back(report.tree, report.index)).make_leaves(report.frontier, depth)
    return bool(may_split[0]) and report.winner is not None


def _judge(report: NodeReport) -> Judgement:
    split = report.node.split
    if split is None:
        return Judgement.SHOULD_SPLIT if report.node.reason == Reason.OPEN and report.winner else Judgement.RIGHT
    if not (report.winner and _would_split(report)):
        return Judgement.SHOULD_STOP
    best = next((each.split for each in (report.winner, *report.ties) if each.feature == split.feature), None)
    if best is None:
        return Judgement.OTHER_FEATURE
    if best.branches != split.branches:
        return Judgement.OTHER_BRANCHES
    own, theirs = report.calculation(split), report.calculation(best)
    is_tied = math.isclose(own.gain, theirs.gain, abs_tol=TOLERANCE * report.whole.impurity)
    return Judgement.RIGHT if is_tied else Judgement.OTHER_CUT


def judged(training: Training, tree: Tree, progress: Progress = silent) -> list[Judgement]:
    """Judge each node of a tree."""
    return [_judge(NodeReport(training, tree, index)) for index in watched(range(len(tree)), progress)]


def wrong_nodes(found: list[Judgement]) -> list[int]:
    return [index for index, each in enumerate(found) if each is not Judgement.RIGHT]
