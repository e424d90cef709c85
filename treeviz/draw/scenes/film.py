"""This module builds the frames of the film of a tree's growth.

Each frame has its caption, its bars, its regions and the lines of the book's pseudocode that are running.
"""

from dataclasses import dataclass, field

import numpy as np

from treeviz.arrays import apportioned
from treeviz.draw.marks import Marks
from treeviz.draw.scenes import scores
from treeviz.draw.scenes.plane import TARGET, Axis, Scene, axis_scene, column, inks, inks_of, region
from treeviz.engine.tree import Tree
from treeviz.explain.dots import dots
from treeviz.explain.film import Beat, Film, Frame
from treeviz.explain.listing import listing_of
from treeviz.messages import tr
from treeviz.phrase import film as texts
from treeviz.phrase.escape import printable
from treeviz.phrase.report import node_summary

MAX_BARS = 6
MAX_DOTS = 600
MAX_RUNNERS = 48
SECONDS = {Beat.START: 0.6, Beat.SCORE: 1.2, Beat.CHOOSE: 1.8, Beat.DIVIDE: 1.2, Beat.STOP: 1.6}

Pair = tuple[int, int]  # the features along the X and the Y axis


def _runners(tree: Tree, index: int) -> tuple[tuple[int, int], ...]:
    """Return the dots that run from a node to its children, each as (child, class).

    There is a dot for each row or, if the rows are many, fewer dots in the same proportions.
    """
    children = [tree.nodes[child] for child in tree.nodes[index].children]
    weights = np.array([child.counts if tree.schema.classes else [child.weight] for child in children])
    counts = np.reshape(apportioned(weights.ravel(), min(MAX_RUNNERS, tree.nodes[index].rows)), weights.shape)
    cells = ((tree.nodes[index].children[branch], ink) for branch, ink in np.argwhere(counts).tolist())
    return tuple(cell for cell, count in zip(cells, counts[counts > 0].tolist(), strict=True) for _ in range(count))


def marks(film: Film) -> dict[int, Marks]:
    everyone = frozenset(range(len(film.tree)))
    hidden = [everyone - film.arrived(splits) for splits in range(film.last + 1)]
    return {
        position: Marks(
            None if frame.beat is Beat.START else frame.node,
            pending=film.undecided(position),
            hidden=hidden[frame.made],
            runners=_runners(film.tree, frame.node) if frame.beat is Beat.DIVIDE else (),
        )
        for position, frame in enumerate(film.frames)
    }


@dataclass
class _Map:
    """A `_Map` collects the regions that the frames show.

    The two default axes cannot show a split on a third feature, so for such a split the X axis changes to that feature.
    """

    film: Film
    default_axes: Pair
    axes: dict[int, Axis] = field(default_factory=dict)
    regions: dict[tuple[Pair, int, bool], int] = field(default_factory=dict)  # the number of each region

    def _asked_above(self, index: int) -> list[int]:
        tree = self.film.tree
        return [split.feature for step in tree.path_to(index)[:-1] if (split := tree.nodes[step].split)]

    def _is_on_default_axes(self, index: int) -> bool:
        return set(self._asked_above(index)) <= set(self.default_axes)

    def _whole(self, frame: Frame) -> list[tuple[int, bool]]:
        """List the deepest nodes that the default axes can tell apart.

        Each comes with whether it is split further on other features.
        """
        tree, made = self.film.tree, self.film.order[: frame.made]
        shown = {index for index in self.film.arrived(frame.made) if self._is_on_default_axes(index)}
        return [(k, k in made) for k in sorted(shown) if k not in made or tree.nodes[k].children[0] not in shown]

    def _pair_for(self, features: list[int]) -> Pair:
        """Choose the axes for a node from the `features` on the path to it, of which the last is its parent's."""
        return self.default_axes if features[-1] in self.default_axes else (features[-1], self.default_axes[1])

    def frame_scene(self, frame: Frame) -> Scene:
        tree, index = self.film.tree, frame.node
        is_split = frame.beat in (Beat.CHOOSE, Beat.DIVIDE)
        subject = tree.nodes[index].children[0] if is_split else index
        if self._is_on_default_axes(subject) or frame == self.film.frames[-1]:
            pair, shown = self.default_axes, self._whole(frame)
        else:
            nodes = tree.nodes[index].children if frame.beat is Beat.DIVIDE else (index,)
            pair, shown = self._pair_for(self._asked_above(subject)), [(node, False) for node in nodes]
        for position in set(pair) - self.axes.keys():
            self.axes[position] = Axis.of(*column(self.film.training.table, position))
        keys = ((pair, node, is_pale) for node, is_pale in shown if node in self.film.nodes)
        return {"axes": pair, "regions": [self.regions.setdefault(key, len(self.regions)) for key in keys]}

    def region_scenes(self) -> list[Scene]:
        return [
            region(self.film.tree, node, {k: self.axes[k] for k in pair}) | {"isPale": is_pale}
            for pair, node, is_pale in self.regions
        ]


def scene(film: Film, features: tuple[int, ...]) -> Scene:
    """Build the scene of a film, with the `features` on the axes. With one feature, the target takes the other axis."""
    tree, plane = film.tree, _Map(film, (features[0], features[1] if len(features) > 1 else TARGET))
    sample = dots(film.training, tree, film.training.root, MAX_DOTS)
    frames = [
        {
            "beat": frame.beat.name.lower(),
            "subject": frame.node,
            "isEnd": frame == film.frames[-1],
            "text": printable(texts.caption(film, frame)),
            "lines": texts.lines_at_work(film, frame),
            **plane.frame_scene(frame),
        }
        for frame in film.frames
    ]
    is_sampled = sample.table.size < film.training.table.size
    paths = {path: number for number, path in enumerate(dict.fromkeys(sample.paths))}
    return {
        "frames": frames,
        "bars": {index: scores.bars(report, MAX_BARS) for index, report in film.reports.items()},
        "summaries": {index: printable(node_summary(tree, index)) for index in film.nodes},
        "listing": listing_of(tree.recipe).lines,
        "hasNumbers": not film.training.table.is_categorical.all(),
        "inks": inks(tree.schema),
        "dots": {"inks": inks_of(sample.table), "ways": [paths[path] for path in sample.paths], "paths": list(paths)},
        "axes": {position: axis_scene(axis, sample.table, position) for position, axis in plane.axes.items()},
        "regions": plane.region_scenes(),
        "words": {
            "x": tr("X axis"),
            "y": tr("Y axis"),
            "listing": tr("The algorithm as the books write it"),
            "noLine": tr("A setting or your own choice decided this, and no line below."),
            "pale": tr("Pale regions are split further, on other features."),
            "sample": tr("The points are a sample of {count:,} rows.", count=sample.table.size) if is_sampled else "",
        },
    }
