"""This module applies a tree's splits to other rows, after an edit, a new test set or a change of columns."""

from dataclasses import replace
from typing import assert_never

import numpy as np

from treeviz.data.feature import Feature
from treeviz.data.schema import Schema
from treeviz.engine.growth import Grower
from treeviz.engine.routing import Frontier
from treeviz.engine.splits import (
    NO_BRANCH,
    Intervals,
    Partition,
    Presence,
    Split,
    Threshold,
    values_present,
)
from treeviz.engine.training import Training
from treeviz.engine.tree import Reason, Tree


def _renumbered(split: Split, source: Schema, schema: Schema) -> tuple[Split, list[int]] | None:
    """Translate a split to another table's numbering, or return None if that table cannot have it.

    Also return the old branches that are left. They are the first branches of the new split.
    """
    old = source.features[split.feature]
    if old.name not in schema.names:
        return None
    position = schema.names.index(old.name)
    new = schema.features[position]
    if new.kind != old.kind:
        return None
    match split:
        case Threshold() | Presence():
            return replace(split, feature=position), [0, 1]
        case Intervals():
            cuts = tuple(replace(cut, feature=position) for cut in split.cuts)
            return replace(split, feature=position, cuts=cuts), list(range(split.branches))
        case Partition():
            return _recoded(split, old, new, position)
        case _:
            assert_never(split)


def _recoded(split: Partition, old: Feature, new: Feature, position: int) -> tuple[Split, list[int]] | None:
    """Translate a partition to a feature's new category codes. A multiway split gains a branch for a new category."""
    codes, known = {label: code for code, label in enumerate(new.categories)}, set(old.categories)
    labels = ((old.categories[code] for code in group) for group in split.groups)
    groups = [tuple(codes[label] for label in group if label in codes) for group in labels]
    if not any(groups):
        return None
    kept = [branch for branch, group in enumerate(groups) if group or branch == split.missing]
    branches = [*kept, len(groups)] if split.has_rest else kept
    missing = None if split.missing is None else branches.index(split.missing)
    if split.has_rest:
        return Partition(position, tuple(groups[branch] for branch in kept), True, missing), branches
    added = [(code,) for label, code in codes.items() if label not in known and split.branches == len(known)]
    return Partition(position, (*(groups[branch] for branch in kept), *added), missing=missing), kept


def _fitted(training: Training, frontier: Frontier, split: Split) -> Split | None:
    """Add any category that has no branch to the split's last one. Return None if it does not divide these rows."""
    values = training.table.x[split.feature, frontier.rows]
    values = values_present(values) if split.missing is None else np.unique(values)
    match split:
        case Partition():
            stranded = values[split.branch_of(values) == NO_BRANCH]
            split = replace(split, groups=(*split.groups[:-1], (*split.groups[-1], *map(int, stranded))))
        case Threshold() | Presence() | Intervals():
            pass
        case _:
            assert_never(split)
    return split if len(set(split.branch_of(values).tolist())) > 1 else None


def refitted(tree: Tree, training: Training) -> Tree:
    """Rebuild a tree's splits on the training's rows.

    Every split that was not imported then counts as the user's. A node becomes a leaf if it is pure, or if its split no
    longer applies.
    """
    old, new = tree.schema.original, training.table.schema.original  # the file's own names, which no renaming changes
    grower = Grower(replace(training, recipe=training.recipe.unlimited.unguided))
    sources, pending = {0: 0}, [training.root]
    while pending:
        frontier = pending.pop()
        grower.make_leaves(frontier, 0)
        for place, index in enumerate(frontier.nodes.tolist()):
            source = tree.nodes[sources[index]] if index in sources else None
            if source is None or source.split is None or grower.nodes[index].reason == Reason.PURE:
                continue
            rows, renumbered = frontier.at(place), _renumbered(source.split, old, new)
            if renumbered and (split := _fitted(training, rows, renumbered[0])):
                grower.attach(index, split, Reason.IMPORTED if source.reason == Reason.IMPORTED else Reason.USER)
                children = zip(grower.nodes[index].children, renumbered[1], strict=False)
                sources |= {child: source.children[branch] for child, branch in children}
                pending += grower.children(rows)
    return replace(grower.tree.compacted(), recipe=training.recipe)


def with_reasons(tree: Tree, grown: Tree) -> Tree:
    """Give each node of a refitted tree the reason that it has in a grown one, as far as the two agree."""
    changes, pending = {}, [(0, 0)]
    for new, old in pending:
        now, before = tree.nodes[new], grown.nodes[old]
        if (now.split, now.rows) == (before.split, before.rows):
            changes[new] = now._replace(reason=before.reason, ties=before.ties)
            pending += zip(now.children, before.children, strict=True)
    return tree.changed(changes)
