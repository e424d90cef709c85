"""This module lays out a tree's growth as frames: each split is scored, chosen and made, and each leaf says why it
stops.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from enum import Enum, auto

from treeviz.engine.best_first import growth_order
from treeviz.engine.progress import Progress, silent
from treeviz.engine.training import Training
from treeviz.engine.tree import Reason, Tree
from treeviz.explain.report import NodeReport

MAX_SPLITS = 24
MAX_NODES = 49
MAX_BRANCHES = 12  # only so many branches of one split get frames of their own


class Beat(Enum):
    """A `Beat` says which step of growth a frame shows."""

    START = auto()
    SCORE = auto()
    CHOOSE = auto()
    DIVIDE = auto()
    STOP = auto()


@dataclass(frozen=True)
class Frame:
    beat: Beat
    node: int
    made: int  # the number of splits made so far


def _heaviest_branches(tree: Tree, index: int) -> list[int]:
    return sorted(sorted(tree.nodes[index].children, key=lambda child: -tree.nodes[child].weight)[:MAX_BRANCHES])


def _turns(tree: Tree, order: list[int]) -> Iterator[int]:
    """Yield every node in the order of growth.

    In best-first growth, a leaf that could still be split comes at the end.
    """
    if tree.recipe.max_leaf_nodes is None or not order:
        yield from tree.depth_first()
        return
    waiting = []
    for index in order:
        leaves = [child for child in tree.nodes[index].children if not tree.nodes[child].children]
        waiting += [leaf for leaf in leaves if tree.nodes[leaf].reason == Reason.LEAF_LIMIT]
        yield from (index, *(leaf for leaf in leaves if leaf not in waiting))
    yield from waiting


@dataclass(frozen=True, eq=False)
class Film:
    training: Training
    tree: Tree
    order: list[int]  # all the splits in the order of growth; the film may cover only the first ones
    frames: list[Frame]
    nodes: list[int]  # the nodes that the film shows
    reports: dict[int, NodeReport]  # a report for each split that the film shows

    @classmethod
    def of(cls, training: Training, tree: Tree, progress: Progress = silent) -> "Film":
        order, frames, nodes = growth_order(tree), [Frame(Beat.START, 0, 0)], {0}
        reports: dict[int, NodeReport] = {}
        for index in _turns(tree, order):
            made, with_it = len(reports), nodes | {index, *_heaviest_branches(tree, index)}
            if not tree.nodes[index].children:
                if index in nodes:
                    frames.append(Frame(Beat.STOP, index, made))
                continue
            if made == MAX_SPLITS or len(with_it) > MAX_NODES:
                break
            nodes, reports[index] = with_it, NodeReport(training, tree, index)
            _ = reports[index].candidates  # runs the slow search now, while progress is reported
            frames += [
                Frame(Beat.SCORE, index, made),
                Frame(Beat.CHOOSE, index, made),
                Frame(Beat.DIVIDE, index, made + 1),
            ]
            progress(len(reports) / min(len(order), MAX_SPLITS))
        return cls(training, tree, order, frames, sorted(nodes), reports)

    @property
    def last(self) -> int:
        return len(self.reports)

    def position(self, splits: int, frame: int | None = None) -> int:
        """Return the position in the film of a frame, counted among those with so many splits made.

        By default it is the first of them or, after the last split, the end of the film.
        """
        own = [place for place, each in enumerate(self.frames) if each.made == splits]
        if frame is None:
            return own[-1] if 0 < splits == self.last else own[0]
        return own[min(frame, len(own) - 1)]

    def arrived(self, splits: int) -> set[int]:
        """Return the nodes that exist once so many splits are made."""
        return {0, *(child for index in self.order[:splits] for child in self.tree.nodes[index].children)}

    def undecided(self, position: int) -> set[int]:
        """Return the nodes that are in a frame but have not had their turn yet."""
        to_come = {frame.node for frame in self.frames[position + 1 :] if frame.beat in (Beat.CHOOSE, Beat.STOP)}
        return self.arrived(self.frames[position].made) & {*to_come, *self.order[self.last :]}

    def so_far(self, splits: int) -> Tree:
        return self.tree.cut(self.order[splits:], Reason.OPEN)
