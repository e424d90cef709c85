"""This module makes the poll about the node on screen, and picks the bars that show its votes."""

import hashlib
from collections import Counter

from treeviz.phrase.report import node_summary
from treeviz.workspace.derived.study import Study
from treeviz.workspace.state.shares import Poll
from treeviz.workspace.state.values import Asking

MAX_BARS = 8


def poll_of(study: Study) -> Poll | None:
    """Return the poll about the selected node, or None if it has no split. The winners are left out until revealed."""
    tree, index = study.tree, study.selected(study.tree)
    if not (split := tree.nodes[index].split):
        return None
    report = study.selected_report
    features = sorted(report.best_splits)
    best = [each.feature for each in (report.winner, *report.ties) if each] or [split.feature]
    winners = tuple(map(features.index, best)) if study.view.room is Asking.REVEALED else ()
    facts = report.training.table.fingerprint, tree.recipe.algorithm, tree.recipe.criterion, report.way, features
    name = hashlib.sha256(repr(facts).encode()).hexdigest()[:20]
    return Poll(name, node_summary(tree, index), tuple(tree.schema.names[each] for each in features), winners)


def bars(poll: Poll, tally: Counter[int]) -> list[int]:
    """Return the positions of the features that get a bar, which are the winners and those with most votes."""
    ranked = sorted(range(len(poll.features)), key=lambda choice: (choice not in poll.winners, -tally[choice]))
    return sorted(ranked[:MAX_BARS])
