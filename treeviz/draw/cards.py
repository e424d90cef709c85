"""What a node looks like inside, as Graphviz's HTML-like labels."""

import re
from dataclasses import dataclass, field
from enum import Enum, auto

import numpy as np

from treeviz.draw import palette
from treeviz.engine.tree import Node, Tree
from treeviz.explain.distribution import Histogram
from treeviz.lazy import cached_property
from treeviz.phrase import words
from treeviz.phrase.document import width_of
from treeviz.phrase.escape import for_graphviz, printable
from treeviz.wording import amount, shorten

LARGE, MEDIUM, SMALL = 16, 14, 12
BINS = 14
MOST_DOTS = 30
DOTS_A_LINE = 10
BAR_WIDTH, SHORT_BAR_WIDTH = 96, 34
HISTOGRAM_HEIGHT = 36
LINE_COLUMNS = 15
MOST_CATEGORY_BARS = 5
MOST_LEGEND_ENTRIES = 12
_GAP = '<TD WIDTH="4"></TD>'
# Where a line may break, the best first: after a space, within a joined name such as wage-increase, and anywhere.
_JOINTS = (r"(?<=[ _])", r"(?<=[a-zA-Z][-./])|(?<=[a-z])(?=[A-Z][a-z])", "")
_SHORT_MEASURES = {"entropy": "H", "gini": "Gini", "misclassification": "error"}


class Density(Enum):
    FULL = auto()
    BRIEF = auto()  # the title, and below it a bar beside the rows
    ONE_LINE = auto()


def table(rows: list[str], spacing: int = 0, options: str = "") -> str:
    body = "".join(f"<TR>{row}</TR>" for row in rows)
    return f'<TABLE BORDER="0" CELLPADDING="0" CELLSPACING="{spacing}" {options}>{body}</TABLE>'


def _font(markup: str, size: int, colour: str) -> str:
    return f'<FONT POINT-SIZE="{size}" COLOR="{colour}">{markup}</FONT>'


def text(content: str, size: int = SMALL, colour: str = palette.INK, bold: bool = False, align: str = "CENTER") -> str:
    """A server without Chinese fonts measures such text too narrow, so the cell is given room for it."""
    inner = f"<B>{for_graphviz(content)}</B>" if bold else for_graphviz(content)
    room = width_of(content) * size // 2 if width_of(content) > len(content) else 0
    return f'<TD WIDTH="{room}" ALIGN="{align}">{_font(inner, size, colour)}</TD>'


def _size(width: float, height: float) -> str:
    return f'FIXEDSIZE="TRUE" WIDTH="{round(width)}" HEIGHT="{round(height)}"'


def _patch(width: float, height: float, colour: str) -> str:
    return f'<TD {_size(width, height)} BGCOLOR="{colour}"></TD>'


def _fixed(rows: list[str], width: int, height: int, placing: str = "") -> str:
    """A table that its cell does not stretch."""
    return f"<TD>{table(rows, options=f'{_size(width, height)} {placing}')}</TD>"


def _is_short(content: str) -> bool:
    return width_of(content) <= LINE_COLUMNS + 4


def wrapped(content: str, most: int = 2 * LINE_COLUMNS) -> list[str]:
    """Short lines keep the tree narrow."""
    if _is_short(content):
        return [content]
    pieces, lines = [printable(shorten(content, most))], [""]
    for joint in _JOINTS:
        pieces = [part for piece in pieces for part in ([piece] if _is_short(piece) else re.split(joint, piece))]
    for piece in filter(None, pieces):
        if lines[-1] and width_of(lines[-1] + piece.rstrip()) > LINE_COLUMNS:
            lines.append("")
        lines[-1] += piece
    return [line.strip() for line in lines]


def _lengths(parts: np.ndarray, length: float) -> list[int]:
    """Whole lengths in proportion to the parts."""
    return np.diff(np.rint(np.cumsum(parts) / (parts.sum() or 1) * length), prepend=0).astype(int).tolist()


def _bar(parts: np.ndarray, colours: list[str], width: float, height: int = 7, placing: str = "") -> str:
    lengths = _lengths(parts, max(1, round(width)))
    patches = [_patch(length, height, colour) for length, colour in zip(lengths, colours, strict=True) if length]
    return _fixed(["".join(patches)], sum(lengths), height, placing) if patches else "<TD></TD>"


@dataclass(frozen=True)
class Cards:
    tree: Tree
    density: Density = Density.FULL
    histograms: dict[int, Histogram] = field(default_factory=dict)

    @cached_property
    def _class_colours(self) -> list[str]:
        return [palette.class_colour(position) for position in range(len(self.tree.schema.classes))]

    @cached_property
    def _has_dots(self) -> bool:
        nodes = self.tree.nodes
        return (
            self.density is Density.FULL
            and not self.tree.schema.is_regression
            and nodes[0].weight <= MOST_DOTS
            and all(np.allclose(node.counts, node.counts.round()) for node in nodes)
        )

    @cached_property
    def _range(self) -> tuple[float, float]:
        """Of the colour scale. It depends on the root alone, so all regression trees of the same rows share it."""
        root = self.tree.nodes[0]
        return root.answer[0] - 1.6 * root.spread, root.answer[0] + 1.6 * root.spread

    def _place(self, value: float) -> float:
        low, high = self._range
        return min(1.0, max(0.0, (value / 2 - low / 2) / (high / 2 - low / 2))) if high > low else 0.5

    def colour(self, node: Node) -> str:
        if self.tree.schema.is_regression:
            return palette.amount_colour(self._place(node.answer[0]))
        return self._class_colours[node.majority]

    def _bar_width(self, node: Node) -> float:
        if self.density is not Density.FULL:
            return SHORT_BAR_WIDTH * (1 if node.children else 0.75)
        if self.tree.schema.is_regression:
            return BAR_WIDTH * (0.75 if node.children else 0.55)
        # Leaves are sized by their rows.
        return BAR_WIDTH * (1 if node.children else 0.3 + 0.6 * (node.weight / self.tree.nodes[0].weight) ** 0.5)

    def _mix(self, node: Node) -> str:
        if self.tree.schema.is_regression:
            low, high = (self._place(node.answer[0] + side * node.spread) for side in (-1, 1))
            colours = [palette.LINE + "50", self.colour(node), palette.LINE + "50"]
            return _bar(np.array([low, high - low + 0.06, 1 - high]), colours, self._bar_width(node))
        if not self._has_dots:
            return _bar(node.counts, self._class_colours, self._bar_width(node))
        classes = np.repeat(np.arange(len(node.answer)), node.counts.round().astype(int))
        lines = np.array_split(classes, -(-len(classes) // DOTS_A_LINE))
        marks = [_font(palette.glyph(k), SMALL + 1, colour) for k, colour in enumerate(self._class_colours)]
        dots = ["<TD>" + "".join(marks[k] for k in line.tolist()) + "</TD>" for line in lines]
        return f"<TD>{table(dots)}</TD>"

    def _bin_colours(self, found: Histogram, position: int) -> list[str]:
        is_regression = self.tree.schema.is_regression
        return [palette.amount_colour(self._place(found.means[position]))] if is_regression else self._class_colours

    def _histogram(self, found: Histogram) -> str:
        tallest, columns = found.weights.sum(axis=1).max() or 1, []
        for position, weights in enumerate(found.weights):
            heights = _lengths(weights, np.ceil(HISTOGRAM_HEIGHT * weights.sum() / tallest))
            stack = [
                _patch(7, h, colour) for h, colour in zip(heights, self._bin_colours(found, position), strict=True) if h
            ]
            columns.append(_fixed(stack[::-1] or [_patch(7, 1, palette.LINE)], 7, sum(heights) or 1, 'VALIGN="BOTTOM"'))
        columns.insert(found.bins_below, _patch(2, HISTOGRAM_HEIGHT + 4, palette.INK))
        return f"<TD>{table([''.join(columns)], spacing=1)}</TD>"

    def _category_bars(self, found: Histogram, feature: int) -> str:
        sizes, show = found.weights.sum(axis=1), self.tree.schema.features[feature].show
        rows = [
            text(shorten(show(found.codes[k]), 12) + " ", SMALL, palette.FAINT_INK, align="RIGHT")
            + _bar(found.weights[k], self._bin_colours(found, k), 60 * sizes[k] / sizes.max(), 9, 'ALIGN="LEFT"')
            for k in sorted(np.argsort(-sizes, kind="stable")[:MOST_CATEGORY_BARS].tolist())
        ]
        return f"<TD>{table(rows)}</TD>" if rows else "<TD></TD>"

    def _summary(self, index: int) -> list[str]:
        tree, node = self.tree, self.tree.nodes[index]
        rows = words.rows(tree, index)
        if not node.rows:
            return ["no rows"]
        if node.children and self.density is not Density.FULL:
            return [rows]
        if tree.schema.is_regression:
            return [f"mean {words.prediction(tree, index)}", rows] if node.children else [rows]
        if node.children:
            return [f"{rows} · {_SHORT_MEASURES[tree.recipe.criterion]} {tree.impurity(index):.3f}"]
        right, whole = amount(node.counts[node.majority], 1), amount(node.weight, 1)
        return [rows if right == whole else f"{right} of {whole}"]

    def _title(self, index: int) -> list[str]:
        tree, split = self.tree, self.tree.nodes[index].split
        title = tree.schema.features[split.feature].name if split else words.prediction(tree, index)
        *first, last = [shorten(title, 2 * LINE_COLUMNS)] if self.density is Density.ONE_LINE else wrapped(title)
        size = LARGE if split and self.density is Density.FULL else MEDIUM
        return [text(line, size, bold=True) for line in (*first, last + "?" * bool(split))]

    def label(self, index: int) -> str:
        node, title = self.tree.nodes[index], self._title(index)
        middle = [self._mix(node)] if node.rows else []
        if node.split and (found := self.histograms.get(index)):
            middle = [self._histogram(found) if len(found.edges) else self._category_bars(found, node.split.feature)]
        summary = [text(line, SMALL, palette.FAINT_INK) for line in self._summary(index)]
        if self.density is Density.FULL:
            return table([*title, *middle, *summary], spacing=1)
        if self.density is Density.BRIEF:
            return table([*title, f"<TD>{table([_GAP.join([*middle, *summary])])}</TD>"])
        return table([_GAP.join([*title, *middle, *summary])])

    def legend(self) -> list[tuple[str, str, str]]:
        """A glyph, its colour and its meaning."""
        schema = self.tree.schema
        if schema.is_regression:
            values = np.linspace(*self._range, 3).tolist()
            return [("■", palette.amount_colour(self._place(v)), words.target_value(self.tree, v)) for v in values]
        entries = [(palette.glyph(k), self._class_colours[k], str(label)) for k, label in enumerate(schema.classes)]
        extra = len(entries) - MOST_LEGEND_ENTRIES
        return entries[:MOST_LEGEND_ENTRIES] + [("…", palette.FAINT_INK, f"{extra} more")] * (extra > 0)
