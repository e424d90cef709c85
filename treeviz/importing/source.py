"""A `SourceModel` is another library's model as a reader finds it. Its splits ask about the model's own columns."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field

from treeviz.data.feature import Label
from treeviz.engine.ensembles.fitted import Assembly, XGBoostOrigin
from treeviz.engine.search.gradients import MAX_FLOAT32
from treeviz.engine.splits import Partition, Presence, Split, Threshold
from treeviz.engine.tree import Node, Reason
from treeviz.errors import TreevizError
from treeviz.files import limits
from treeviz.messages import Text, msg

MIN_WEIGHT = 1e-30

ONE_CLASS = msg("only one class")

Nodes = Sequence[Node]
Fork = tuple[Split, tuple[int, int]]  # a split, and the node that each of its branches leads to


@dataclass(frozen=True)
class Columns:
    """`Columns` says what a model makes of the table that it is given, before its trees see it."""

    width: int
    names: Sequence[str] = ()
    # The categories of a column, in the order of their codes. They are None if the model does not hold them.
    categories: Mapping[int, Sequence[Label] | None] = field(default_factory=dict)
    unseen_is_missing: bool = True  # or else a new category goes with those that a split does not name
    missing_numbers: tuple[float, ...] = ()  # numbers that the model takes for a missing value
    spares_codes: bool = False  # A category's code is never one of those.


@dataclass(frozen=True, eq=False)
class SourceModel:
    title: str
    columns: Columns
    trees: Sequence[Nodes]  # round after round
    assembly: Assembly
    classes: int = 0
    xgboost: XGBoostOrigin | None = None


def cannot_show(model: str, what: Text) -> TreevizError:
    return TreevizError(msg("This {model} has {what}, which treeviz cannot show truly.", model=model, what=what))


def at_threshold(split: Threshold, left: int, right: int) -> Fork:
    """Return the fork of a threshold. One that is beyond every number asks only whether the value is missing."""
    if abs(split.value) < MAX_FLOAT32:
        return split, (left, right)
    return Presence(split.feature), (left, right) if split.value > 0 else (right, left)


def in_32_bits(column: int, value: float, missing: int, is_strict: bool = False) -> Threshold:
    if abs(value) >= MAX_FLOAT32:
        return Threshold(column, value, value)
    bound = Threshold.in_32_bits(column, value, is_strict)
    return Threshold(column, value, value, bound.slack, missing, is_strict)


def by_category(column: int, codes: Collection[int], named: int, other: int, missing_is_named: bool) -> Fork:
    """Return the fork that sends some categories to the node `named`, and any other to the node `other`."""
    if not codes:
        return Presence(column), (other, named)
    return Partition(column, (tuple(sorted(codes)),), True, int(not missing_is_named)), (named, other)


def score_nodes(forks: Mapping[int, Fork], scores: Sequence[float], weights: Sequence[float]) -> Nodes:
    """Return the nodes of a boosted tree, level by level. Raise a ValueError or a LookupError if they form no tree.

    Only the leaves' scores and weights are read, since the libraries differ in what they keep above those. Not all
    of them count rows, so a leaf's weight stands in for its count.
    """
    order, depths = [0], {0: 0}
    for index in order:
        for child in forks[index][1] if index in forks else ():
            if child in depths or child < 0:
                raise ValueError(child)
            depths[child] = depths[index] + 1
            order.append(child)
    limits.check_model(depth=depths[order[-1]])

    places, nodes = {index: place for place, index in enumerate(order)}, dict[int, Node]()
    for index in reversed(order):
        if index in forks:
            split, children = forks[index]
            weight = sum(nodes[child].weight for child in children)
            score = sum(nodes[child].weight / weight * nodes[child].answer[0] for child in children)
            fork = split, tuple(places[child] for child in children)
            rows = sum(nodes[child].rows for child in children)
            nodes[index] = Node(rows, weight, (score,), 0.0, Reason.IMPORTED, *fork)
        elif abs(scores[index]) <= MAX_FLOAT32 and 0 <= weights[index] <= MAX_FLOAT32:
            weight = max(weights[index], MIN_WEIGHT)  # so that every node has shares
            nodes[index] = Node(
                max(1, round(min(weight, limits.COUNTED_ROWS))), weight, (scores[index],), 0.0, Reason.IMPORTED
            )
        else:
            raise ValueError(index)
    return [nodes[index] for index in order]
