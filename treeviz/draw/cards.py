"""What a node looks like inside: a title, a picture of its rows' targets, and a summary."""

from abc import ABC, abstractmethod
from dataclasses import dataclass, field
from enum import Enum, auto

import numpy as np

from treeviz.data.target import Task
from treeviz.draw import palette
from treeviz.draw.labels import (
    LARGE,
    LINE_COLUMNS,
    MEDIUM,
    SMALL,
    bar,
    fixed,
    font,
    patch,
    table,
    text,
    whole_lengths,
    wrapped,
)
from treeviz.engine.tree import Node, Tree
from treeviz.explain.distribution import Histogram
from treeviz.lazy import cached_property
from treeviz.messages import Text, amount, msg, shorten_among
from treeviz.phrase import words
from treeviz.phrase.notation import Maths
from treeviz.phrase.numbers import node_size, number, weight_decimals
from treeviz.phrase.targets import centre, prediction, wording

BINS = 14
MOST_DOTS = 30
DOTS_A_LINE = 10
BAR_WIDTH, SHORT_BAR_WIDTH = 96, 34
HISTOGRAM_HEIGHT = 36
MOST_CATEGORY_BARS = 5
MOST_LEGEND_ENTRIES = 12
_SPACER = '<TD WIDTH="4"></TD>'

LegendEntry = tuple[str, str, Text]  # a glyph, its colour and its meaning


class Density(Enum):
    FULL = auto()
    BRIEF = auto()  # the title, and below it a bar beside the rows
    ONE_LINE = auto()


@dataclass(frozen=True)
class Cards(ABC):
    tree: Tree
    density: Density = Density.FULL
    histograms: dict[int, Histogram] = field(default_factory=dict)

    @abstractmethod
    def colour(self, node: Node) -> str: ...

    def outline(self, index: int) -> dict[str, str]:
        """Of a leaf, as Graphviz's attributes."""
        node = self.tree.nodes[index]
        colour = self.colour(node)
        return {
            "style": "rounded,filled" if node.rows else "rounded,dashed",
            "fillcolor": colour + "30",
            "color": colour,
        }

    @property
    def subject(self) -> Text:
        """What the legend is about."""
        return self.tree.schema.target.name

    @abstractmethod
    def legend(self) -> list[LegendEntry]: ...

    @abstractmethod
    def _mix(self, node: Node) -> str: ...

    @abstractmethod
    def _full_width(self, node: Node) -> float:
        """Of the bar that shows the mix, as a share of the widest."""

    @abstractmethod
    def _bin_colours(self, found: Histogram, position: int) -> list[str]: ...

    @abstractmethod
    def _question_summary(self, index: int) -> list[Text]: ...

    def _leaf_summary(self, index: int) -> Text:
        return node_size(self.tree, index)

    def _bar_width(self, node: Node) -> float:
        if self.density is Density.FULL:
            return BAR_WIDTH * self._full_width(node)
        return SHORT_BAR_WIDTH * (1 if node.children else 0.75)

    def _histogram(self, found: Histogram) -> str:
        tallest, columns = found.weights.sum(axis=1).max() or 1, []
        for position, weights in enumerate(found.weights):
            heights = whole_lengths(weights, np.ceil(HISTOGRAM_HEIGHT * weights.sum() / tallest))
            stack = [
                patch(7, h, colour) for h, colour in zip(heights, self._bin_colours(found, position), strict=True) if h
            ]
            columns.append(fixed(stack[::-1] or [patch(7, 1, palette.LINE)], 7, sum(heights) or 1, 'VALIGN="BOTTOM"'))
        columns.insert(found.bins_below, patch(2, HISTOGRAM_HEIGHT + 4, palette.INK))
        return f"<TD>{table([''.join(columns)], spacing=1)}</TD>"

    def _category_bars(self, found: Histogram, feature: int) -> str:
        sizes, column = found.weights.sum(axis=1), self.tree.schema.features[feature]
        names = [shorten_among(column.show(code), column.categories, 12) for code in found.codes]
        rows = [
            text(names[k] + " ", SMALL, palette.FAINT_INK, align="RIGHT")
            + bar(found.weights[k], self._bin_colours(found, k), 60 * sizes[k] / sizes.max(), 9, 'ALIGN="LEFT"')
            for k in sorted(np.argsort(-sizes, kind="stable")[:MOST_CATEGORY_BARS].tolist())
        ]
        return f"<TD>{table(rows)}</TD>" if rows else "<TD></TD>"

    def _summary(self, index: int) -> list[Text]:
        node = self.tree.nodes[index]
        if not node.rows:
            return [msg("no rows")]
        if not node.children:
            return [self._leaf_summary(index)]
        return self._question_summary(index) if self.density is Density.FULL else [node_size(self.tree, index)]

    def _leaf_title(self, index: int) -> str:
        return shorten_among(prediction(self.tree, index), self.tree.schema.classes, 2 * LINE_COLUMNS)

    def _middle(self, index: int) -> list[str]:
        node = self.tree.nodes[index]
        return [self._mix(node)] if node.rows else []

    def _summary_colour(self, index: int) -> str:
        return palette.FAINT_INK

    def _title(self, index: int) -> list[str]:
        split = self.tree.nodes[index].split
        title = (
            words.feature_name(self.tree.schema, split.feature, 2 * LINE_COLUMNS) if split else self._leaf_title(index)
        )
        *first, last = [title] if self.density is Density.ONE_LINE else wrapped(title)
        size = LARGE if split and self.density is Density.FULL else MEDIUM
        lead = 1.85 if self.density is Density.ONE_LINE else 1.6  # there it must be level with the summary
        return [text(line, size, bold=True, lead=lead) for line in (*first, words.asking(last) if split else last)]

    def label(self, index: int) -> str:
        node, title, middle = self.tree.nodes[index], self._title(index), self._middle(index)
        if node.split and (found := self.histograms.get(index)):
            middle = [self._histogram(found) if len(found.edges) else self._category_bars(found, node.split.feature)]
        summary = [text(line, SMALL, self._summary_colour(index)) for line in self._summary(index)]
        if self.density is Density.FULL:
            return table([*title, *middle, *summary], spacing=1)
        if self.density is Density.BRIEF:
            return table([*title, f"<TD>{table([_SPACER.join([*middle, *summary])])}</TD>"])
        return table([_SPACER.join([*title, *middle, *summary])])


class ClassCards(Cards):
    @cached_property
    def _colours(self) -> list[str]:
        return palette.class_colours(self.tree.schema)

    @cached_property
    def _has_dots(self) -> bool:
        nodes = self.tree.nodes
        return (
            self.density is Density.FULL
            and nodes[0].weight <= MOST_DOTS
            and all(np.allclose(node.counts, node.counts.round()) for node in nodes)
        )

    def colour(self, node: Node) -> str:
        return self._colours[node.majority]

    def legend(self) -> list[LegendEntry]:
        classes = self.tree.schema.classes
        entries: list[LegendEntry] = [(palette.glyph(k), self._colours[k], str(name)) for k, name in enumerate(classes)]
        extra = len(entries) - MOST_LEGEND_ENTRIES
        more: LegendEntry = "…", palette.FAINT_INK, msg("{count:,} more", count=extra)
        return entries[:MOST_LEGEND_ENTRIES] + [more] * (extra > 0)

    def _mix(self, node: Node) -> str:
        if not self._has_dots:
            return bar(node.counts, self._colours, self._bar_width(node))
        classes = np.repeat(np.arange(len(node.answer)), node.counts.round().astype(int))
        lines = np.array_split(classes, -(-len(classes) // DOTS_A_LINE))
        marks = [font(palette.glyph(k), SMALL + 1, colour) for k, colour in enumerate(self._colours)]
        dots = ["<TD>" + "".join(marks[k] for k in line.tolist()) + "</TD>" for line in lines]
        return f"<TD>{table(dots)}</TD>"

    def _full_width(self, node: Node) -> float:
        """Leaves are sized by their rows."""
        return 1 if node.children else 0.3 + 0.6 * (node.weight / self.tree.nodes[0].weight) ** 0.5

    def _bin_colours(self, found: Histogram, position: int) -> list[str]:
        return self._colours

    def _question_summary(self, index: int) -> list[Text]:
        tree = self.tree
        return [f"{node_size(tree, index)} · {Maths(tree.recipe.measure.symbol).name} {number(tree.impurity(index))}"]

    def _leaf_summary(self, index: int) -> Text:
        node = self.tree.nodes[index]
        decimals = weight_decimals(self.tree)
        right, whole = amount(node.counts[node.majority], decimals), amount(node.weight, decimals)
        return node_size(self.tree, index) if right == whole else msg("{part} of {whole}", part=right, whole=whole)


class NumberCards(Cards):
    @cached_property
    def _possible(self) -> tuple[float, float]:
        """A saved tree may not know the span of its target, and a boosted one predicts something else."""
        span = None if self.tree.statistic == "other" else self.tree.schema.target.span
        return span or (float(self.tree.answers.min()), float(self.tree.answers.max()))

    @cached_property
    def _range(self) -> tuple[float, float]:
        """Of the colour scale. It depends on the root alone, so all regression trees of the same rows share it."""
        root, (least, most) = self.tree.nodes[0], self._possible
        return max(least, root.answer[0] - 1.6 * root.spread), min(most, root.answer[0] + 1.6 * root.spread)

    def _place(self, value: float) -> float:
        low, high = self._range
        return min(1.0, max(0.0, (value / 2 - low / 2) / (high / 2 - low / 2))) if high > low else 0.5

    def _colour_of(self, value: float) -> str:
        return palette.amount_colour(self._place(value))

    def colour(self, node: Node) -> str:
        return self._colour_of(node.answer[0])

    def legend(self) -> list[LegendEntry]:
        values, says = np.linspace(*self._range, 3).tolist(), wording(self.tree.schema)
        signs = ["≤ " * (self._possible[0] < values[0]), "", "≥ " * (self._possible[1] > values[2])]
        return [
            ("■", self._colour_of(v), sign + says.value(self.tree, v)) for sign, v in zip(signs, values, strict=True)
        ]

    def _mix(self, node: Node) -> str:
        low, high = (self._place(node.answer[0] + side * node.spread) for side in (-1, 1))
        colours = [palette.LINE + "50", self.colour(node), palette.LINE + "50"]
        return bar(np.array([low, high - low + 0.06, 1 - high]), colours, self._bar_width(node))

    def _full_width(self, node: Node) -> float:
        return 0.75 if node.children else 0.55

    def _bin_colours(self, found: Histogram, position: int) -> list[str]:
        return [self._colour_of(found.means[position])]

    def _question_summary(self, index: int) -> list[Text]:
        return [centre(self.tree, index), node_size(self.tree, index)]


CARDS: dict[Task, type[ClassCards | NumberCards]] = {"classification": ClassCards, "regression": NumberCards}
