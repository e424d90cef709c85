"""Each frame of a tree's growth: its words, its bars, its regions and the book's lines that are at work."""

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
    """A dot for each row or, of many, in their proportions."""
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
    """The regions of the frames. Two axes cannot show a split on a third feature, so the axes turn to that one."""

    film: Film
    usual: Pair
    axes: dict[int, Axis] = field(default_factory=dict)
    regions: dict[tuple[Pair, int, bool], int] = field(default_factory=dict)  # each with its number

    def _asked_above(self, index: int) -> list[int]:
        tree = self.film.tree
        return [split.feature for step in tree.path_to(index)[:-1] if (split := tree.nodes[step].split)]

    def _is_on_usual(self, index: int) -> bool:
        return set(self._asked_above(index)) <= set(self.usual)

    def _whole(self, frame: Frame) -> list[tuple[int, bool]]:
        """The last nodes that the usual axes can tell apart, and whether each is split further on other features."""
        tree, made = self.film.tree, self.film.order[: frame.made]
        shown = {index for index in self.film.arrived(frame.made) if self._is_on_usual(index)}
        return [(k, k in made) for k in sorted(shown) if k not in made or tree.nodes[k].children[0] not in shown]

    def _pair_for(self, features: list[int]) -> Pair:
        """For a node that is reached by asking about these, the last of which is its parent's."""
        return self.usual if features[-1] in self.usual else (features[-1], self.usual[1])

    def of(self, frame: Frame) -> Scene:
        tree, index = self.film.tree, frame.node
        is_split = frame.beat in (Beat.CHOOSE, Beat.DIVIDE)
        subject = tree.nodes[index].children[0] if is_split else index
        if self._is_on_usual(subject) or frame == self.film.frames[-1]:
            pair, shown = self.usual, self._whole(frame)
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
    """With one feature, the target takes the other axis."""
    tree, plane = film.tree, _Map(film, (features[0], features[1] if len(features) > 1 else TARGET))
    found = dots(film.training, tree, film.training.root, MAX_DOTS)
    frames = [
        {
            "beat": frame.beat.name.lower(),
            "subject": frame.node,
            "isEnd": frame == film.frames[-1],
            "text": printable(texts.caption(film, frame)),
            "lines": texts.lines_at_work(film, frame),
            **plane.of(frame),
        }
        for frame in film.frames
    ]
    paths = {path: number for number, path in enumerate(dict.fromkeys(found.paths))}
    return {
        "frames": frames,
        "bars": {index: scores.bars(report, MAX_BARS) for index, report in film.reports.items()},
        "summaries": {index: printable(node_summary(tree, index)) for index in film.nodes},
        "listing": listing_of(tree.recipe).lines,
        "hasNumbers": not film.training.table.is_categorical.all(),
        "inks": inks(tree.schema),
        "dots": {"inks": inks_of(found.table), "ways": [paths[path] for path in found.paths], "paths": list(paths)},
        "axes": {position: axis_scene(axis, found.table, position) for position, axis in plane.axes.items()},
        "regions": plane.region_scenes(),
        "words": {
            "x": tr("X axis"),
            "y": tr("Y axis"),
            "listing": tr("The algorithm as the books write it"),
            "noLine": tr("A setting or your own choice decided this, and no line below."),
            "pale": tr("Pale regions are split further, on other features."),
            "sample": tr("The points are a sample of {count:,} rows.", count=found.table.size)
            * (found.table.size < film.training.table.size),
        },
    }
