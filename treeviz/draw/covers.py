"""This module draws the small pictures on the lessons' cards.

The pictures have no words, no background and no dark lines, so they suit both the light and the dark theme.
"""

from collections.abc import Iterable, Sequence
from itertools import pairwise, product

import numpy as np

from treeviz.arrays import Floats
from treeviz.data.table import Table
from treeviz.draw import palette
from treeviz.draw.palette import with_opacity
from treeviz.draw.shapes import Box, Curve, Paint, Point, Polygon, Shape, ShapeGroup, straight
from treeviz.draw.svg import as_svg
from treeviz.engine.criteria import CRITERIA, ENTROPY
from treeviz.engine.ensembles.adaboost import AdaBoost
from treeviz.engine.prediction import end_nodes
from treeviz.engine.tree import Tree
from treeviz.explain.decision_path import typical_row
from treeviz.explain.impurity_curves import Chord, Curves
from treeviz.explain.regions import Cells, Regions, thresholds_on

WIDTH, HEIGHT, MARGIN = 240, 120, 8
LEFT, RIGHT, TOP, BOTTOM = MARGIN, WIDTH - MARGIN, MARGIN, HEIGHT - MARGIN
SHARES = np.linspace(0, 1, 61)
BINS = 24
PITCH = 19  # the distance between the dots that stand for rows


def _svg(parts: Iterable[Shape], width: float = WIDTH) -> str:
    return as_svg(ShapeGroup(list(parts), width, HEIGHT))


def _across(values: Floats, span: Floats) -> Floats:
    return np.interp(values, (span.min(), span.max()), (LEFT, RIGHT))


def _up(values: Floats, span: Floats) -> Floats:
    return np.interp(values, (span.min(), span.max()), (BOTTOM, TOP))


def _line(points: Iterable[Point], colour: str, thickness: float = 2.5, is_dashed: bool = False) -> Curve:
    corners = list(points)
    spline = [corners[0], *(point for start, end in pairwise(corners) for point in straight(start, end))]
    return Curve(spline, Paint(None, colour, thickness, is_dashed))


def _dot(x: float, y: float, radius: float, colour: str, is_round: bool = True) -> Box:
    return Box(x - radius, y - radius, 2 * radius, 2 * radius, Paint(colour), radius if is_round else radius / 4)


def _row_dot(table: Table, line: int, x: float, y: float, radius: float, opacity: float = 1) -> Box:
    """Draw one row as a dot in its class's colour. The second class is square, as it is in the tree's picture."""
    label = int(table.labels[line])
    return _dot(x, y, radius, with_opacity(palette.class_colours(table.schema)[label], opacity), label != 1)


def _arrow(x: float) -> list[Shape]:
    middle = HEIGHT / 2
    head = (x + 17, middle - 6), (x + 24, middle), (x + 17, middle + 6)
    return [_line([(x, middle), (x + 24, middle)], palette.LINE, 2), _line(head, palette.LINE, 2)]


def mixed_rows(table: Table) -> str:
    """Draw up to 15 rows in the table's order, with an arrow that points on to a tree."""
    places = ((14 + PITCH * column, HEIGHT / 2 + PITCH * row) for row, column in product((-1, 0, 1), range(5)))
    dots = (_row_dot(table, line, *place, 7) for line, place in zip(range(len(table)), places, strict=False))
    return _svg([*dots, *_arrow(116)], 150)


def sorted_rows(table: Table, tree: Tree) -> str:
    """Draw the rows of a table as a tree sorts them, with one line of dots for each leaf."""
    ends = end_nodes(tree, table.x)
    leaves = [index for index in tree.depth_first() if index in ends]
    parts = _arrow(10)
    for place, leaf in enumerate(leaves):
        y = HEIGHT / 2 + 1.5 * PITCH * (place - (len(leaves) - 1) / 2)
        lines = np.flatnonzero(ends == leaf).tolist()
        parts += [_row_dot(table, line, 60 + PITCH * column, y, 7) for column, line in enumerate(lines)]
    return _svg(parts, 170)


def _on_curve(shares: Floats, values: Floats, peak: float) -> list[Point]:
    return list(zip(_across(shares, SHARES), _up(values, np.array([0, peak])), strict=True))


def _curve(measure: str) -> list[Point]:
    values = Curves().of_share(measure, SHARES)
    return _on_curve(SHARES, values, values.max())


def entropy_of_coins(heads: Sequence[int], tosses: int) -> str:
    """Draw the entropy curve over some coins, with each coin as a stack of its tosses."""
    curve, shares = _curve(ENTROPY.name), np.array(heads) / tosses
    parts: list[Shape] = [Polygon(curve, Paint(with_opacity(ENTROPY.colour, 0.12))), _line(curve, ENTROPY.colour)]
    for count, (x, y) in zip(heads, _on_curve(shares, Curves().of_share(ENTROPY.name, shares), 1), strict=True):
        parts.append(_dot(x, y, 4.5, ENTROPY.colour))
        for toss in range(tosses):
            place = x + 9 * (toss % 2 - 0.5), BOTTOM - 6 - 9 * (toss // 2)
            parts.append(_dot(*place, 3.5, palette.nth_colour(int(toss < count)), toss >= count))
    return _svg(parts)


def scaled_curves(first: str, second: str) -> str:
    """Draw two impurity measures scaled to the same peak, and shade the area between them."""
    upper, lower = _curve(first), _curve(second)
    between = Polygon([*upper, *lower[::-1]], Paint(with_opacity(palette.LINE, 0.25)))
    return _svg([between, _line(upper, CRITERIA[first].colour), _line(lower, CRITERIA[second].colour, is_dashed=True)])


def chords(splits: Sequence[Chord]) -> str:
    """Draw one split under several impurity measures, and shade the area between each curve and its chord."""
    parts: list[Shape] = []
    for chord in splits:
        colour, peak = CRITERIA[chord.measure].colour, float(Curves().of_share(chord.measure, 0.5))
        shares = np.linspace(chord.left, chord.right)
        arc = _on_curve(shares, Curves().of_share(chord.measure, shares), peak)
        parts += [Polygon(arc, Paint(with_opacity(colour, 0.35))), _line(_curve(chord.measure), colour)]
        parts += [_line([arc[0], arc[-1]], colour, 1.5), _dot(*arc[0], 4.5, colour), _dot(*arc[-1], 4.5, colour)]
    return _svg(parts)


def gain_bars(gains: Floats) -> str:
    """Draw the features' gains as bars, with the largest first."""
    pitch, lengths = (BOTTOM - TOP) / len(gains), np.sort(gains)[::-1] / gains.max() * (RIGHT - LEFT)
    paints = [Paint(ENTROPY.colour), *[Paint(with_opacity(ENTROPY.colour, 0.35))] * (len(gains) - 1)]
    return _svg(Box(LEFT, TOP + (k + 0.15) * pitch, lengths[k], 0.7 * pitch, paints[k], 4) for k in range(len(gains)))


def histogram_with_cut(table: Table, tree: Tree) -> str:
    """Draw a histogram of the root's feature, stacked by class, with the root's threshold."""
    split = tree.nodes[0].split
    assert split
    values, colours = table.x[split.feature], palette.class_colours(table.schema)
    edges = np.histogram_bin_edges(values, BINS)
    counts = np.array([np.histogram(values[table.labels == label], edges)[0] for label in range(len(colours))])
    heights, lefts = counts / counts.sum(axis=0).max() * (BOTTOM - TOP), _across(edges, edges)
    tops, width = BOTTOM - heights.cumsum(axis=0), lefts[1] - lefts[0] - 1.5
    bars = [Box(lefts[k], tops[c, k], width, heights[c, k], Paint(colours[c]), 1) for c, k in np.argwhere(counts)]
    return _svg([*bars, _cut(tree, split.feature, edges, TOP, BOTTOM)])


def _cut(tree: Tree, feature: int, span: Floats, top: float, bottom: float) -> Curve:
    x = _across(np.array([next(thresholds_on(feature, [tree])).bound]), span).item()
    return _line([(x, top), (x, bottom)], palette.ACCENT)


def divided_row(table: Table, tree: Tree) -> str:
    """Draw a row that lacks a value for the root's feature going down every branch.

    The area of each part shows its weight.
    """
    root = tree.nodes[0]
    assert root.split
    line = int(np.isnan(table.x[root.split.feature]).argmax())
    shares = np.array([tree.nodes[child].weight for child in root.children]) / root.weight
    radius, colour = 20, palette.class_colours(table.schema)[table.labels[line]]
    top, bottom = TOP + radius, BOTTOM - 0.7 * radius
    bands, parts, middle = [], [_row_dot(table, line, WIDTH / 2, top, radius)], (top + bottom) / 2 + 5
    starts = WIDTH / 2 + 1.5 * radius * (shares.cumsum() - shares / 2 - 0.5)
    for share, start, end in zip(shares, starts, np.linspace(45, WIDTH - 45, len(shares)), strict=True):
        course = (start, top), (start, middle + 10), (end, middle - 10), (end, bottom)
        bands.append(Curve(course, Paint(None, with_opacity(colour, 0.3), 1.5 * radius * share)))
        parts.append(_row_dot(table, line, end, bottom, radius * share**0.5))
    return _svg([*bands, *parts])


def regions(table: Table, tree: Tree) -> str:
    """Draw the rows of a table of two features over what the tree predicts. A rarer class has larger dots."""
    cells, colours = Cells.of(table, (0, 1), typical_row(table), [tree]), palette.class_colours(table.schema)
    wide, high = (side.edges for side in cells.sides)
    lefts, bottoms = np.interp(wide, wide[[0, -1]], (0, WIDTH)), np.interp(high, high[[0, -1]], (HEIGHT, 0))
    lefts[1:-1], bottoms[1:-1] = _across(wide[1:-1], wide), _up(high[1:-1], high)
    parts: list[Shape] = []
    for row, labels in enumerate(Regions.of_tree(cells, tree).predictions.reshape(len(high) - 1, -1).astype(int)):
        runs = [0, *(np.flatnonzero(np.diff(labels)) + 1), len(labels)]
        for start, end in pairwise(runs):
            size = lefts[end] - lefts[start], bottoms[row] - bottoms[row + 1]
            parts.append(Box(lefts[start], bottoms[row + 1], *size, Paint(with_opacity(colours[labels[start]], 0.2))))
    sizes = table.class_sizes[table.labels]
    xs, ys, radii = _across(table.x[0], wide), _up(table.x[1], high), np.clip(20 / np.sqrt(sizes), 1.6, 3.6)
    parts += [_row_dot(table, line, xs[line], ys[line], radii[line], 0.85) for line in (-sizes).argsort().tolist()]
    return _svg(parts)


def staircase(table: Table, tree: Tree) -> str:
    """Draw a regression tree over the rows of its one feature."""
    cells = Cells.of(table, (0,), typical_row(table), [tree])
    edges, levels = cells.sides[0].edges, _up(Regions.of_tree(cells, tree).predictions, table.y)
    rows = zip(_across(table.x[0], edges), _up(table.y, table.y), strict=True)
    steps = zip(_across(edges, edges).repeat(2)[1:-1], levels.repeat(2).tolist(), strict=True)
    return _svg([*(_dot(x, y, 2, with_opacity(palette.NUMBERS, 0.5)) for x, y in rows), _line(steps, palette.ACCENT)])


def boosting_rounds(model: AdaBoost) -> str:
    """Draw a line of rows along the table's one feature for each stump. The area of a dot shows the row's weight."""
    table, pitch = model.whole.table, (BOTTOM - TOP) / len(model)
    span = table.x[0].min() + np.array([-0.03, 1.03]) * np.ptp(table.x[0])
    parts: list[Shape] = []
    for place, reweighting in enumerate(model.rounds()):
        y, radii = TOP + (place + 0.5) * pitch, 22 * np.sqrt(reweighting.weights / reweighting.weights.sum())
        parts += [_row_dot(table, line, x, y, radii[line]) for line, x in enumerate(_across(table.x[0], span))]
        parts.append(_cut(reweighting.tree, 0, span, y - 0.42 * pitch, y + 0.42 * pitch))
    return _svg(parts)
