"""What a node shows, from top to bottom: its question or prediction, the mix of its rows, and their count."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from treeviz.data.target import Task
from treeviz.draw import mixes, palette
from treeviz.draw.bands import Stripe
from treeviz.draw.layouts import COMPACT, FULL, Direction, Layout
from treeviz.draw.lettering import Font
from treeviz.draw.shapes import Group, Paint, boxed, column, row
from treeviz.engine.tree import Tree
from treeviz.explain.distribution import Histogram
from treeviz.lazy import cached_property
from treeviz.messages import Text, amount, msg, shorten_among
from treeviz.phrase import words
from treeviz.phrase.notation import Maths
from treeviz.phrase.numbers import node_size, number, weight_decimals
from treeviz.phrase.targets import centre, prediction, wording
from treeviz.phrase.verdicts import leaf_lead, whole_percent

MAX_DOTS = 30
MAX_NAME = 120  # characters. A longer name is whole only under the pointer
MAX_LEGEND_ENTRIES = 12
RADIUS = 8
TINT = 0.15  # the opacity of a leaf's colour


class LegendEntry(NamedTuple):
    symbol: str
    colour: str
    meaning: Text


def has_dots(tree: Tree) -> bool:
    """Tell whether there are few enough rows for a dot each, and only whole ones."""
    if not tree.schema.classes or tree.nodes[0].weight > MAX_DOTS:
        return False
    return all(np.allclose(node.counts, node.counts.round()) for node in tree.nodes)


@dataclass(frozen=True)
class Cards(ABC):
    tree: Tree
    layout: Layout
    histograms: Mapping[int, Histogram] = field(default_factory=dict)

    @abstractmethod
    def colour(self, index: int) -> str: ...

    @abstractmethod
    def stripes(self, index: int) -> list[Stripe]:
        """Give the colours of the band that leads into a node."""

    @abstractmethod
    def legend(self) -> list[LegendEntry]: ...

    @abstractmethod
    def _plain_mix(self, index: int) -> Group: ...

    @abstractmethod
    def _mix_along(self, found: Histogram) -> Group:
        """Draw a node's rows along the feature that it cuts."""

    @abstractmethod
    def _question_count(self, index: int) -> Text:
        """Give the last line of a node that has room for more than the number of rows."""

    def share(self, index: int) -> float:
        """Give the part of all the rows that reaches a node."""
        return self.tree.nodes[index].weight / self.tree.nodes[0].weight

    def paint(self, index: int) -> Paint:
        if self.tree.nodes[index].children:
            return Paint(palette.PAPER, palette.LINE)
        colour = self.colour(index)
        if not self.share(index):
            return Paint(palette.PAPER, colour, 1.3, is_dashed=True)
        return Paint(palette.with_opacity(colour, TINT), colour, 1.3)

    @cached_property
    def has_dots(self) -> bool:
        return not self.layout.is_list and has_dots(self.tree)

    @cached_property
    def _lead(self) -> Text:
        return leaf_lead(self.tree.schema)

    def verdict(self, index: int) -> tuple[Text, Text]:
        """Give what a node predicts: the words that lead up to it, if any, and the prediction itself."""
        return self._lead, shorten_among(prediction(self.tree, index), self.tree.schema.classes, MAX_NAME)

    def whole_verdict(self, index: int) -> Text:
        """Give the same in one line."""
        lead, value = self.verdict(index)
        return words.titled(lead, value) if lead else value

    def question(self, index: int) -> Text:
        split = self.tree.nodes[index].split
        return words.asking(words.feature_name(self.tree.schema, split.feature, MAX_NAME)) if split else ""

    def outlook(self, folded: list[int]) -> Text:
        """Say what the leaves below some folded nodes predict, if their band cannot."""
        return ""

    def _leaf_count(self, index: int) -> Text:
        return node_size(self.tree, index)

    def count(self, index: int) -> Text:
        if not self.share(index):
            return msg("no rows")
        if not self.tree.nodes[index].children:
            return self._leaf_count(index)
        return self._question_count(index) if self.layout.density is FULL else node_size(self.tree, index)

    @cached_property
    def _has_room_for_lead(self) -> bool:
        """Tell whether every leaf's title fits one line, so that they all look alike."""
        density, tree = self.layout.density, self.tree
        values = tree.schema.classes or [
            prediction(tree, int(k)) for k in (tree.answers.argmin(), tree.answers.argmax())
        ]
        font = Font(density.title, is_bold=True)
        return all(font.width(str(words.titled(self._lead, str(value)))) <= 1.1 * density.line for value in values)

    def line_width(self, index: int) -> float:
        """Give the width at which a question or an answer wraps. Downwards, width is often to spare."""
        has_few_leaves = self.layout.density is COMPACT and self.tree.leaves <= 5
        has_spare = self.layout.direction is Direction.DOWN and (self.tree.sizes[index] > 3 or has_few_leaves)
        return self.layout.density.line * (1.6 if has_spare else 1)

    def _title(self, index: int) -> Group:
        density = self.layout.density
        font = Font(density.title, is_bold=True)
        if question := self.question(index):
            return font.centred(question, self.line_width(index), "title")
        lead, value = self.verdict(index)
        if not lead:
            return font.centred(value, 1.1 * density.line, "title")
        if self._has_room_for_lead:
            return font.line(self.whole_verdict(index), "title")
        above = Font(density.small).centred(words.lead_in(lead), density.line, "title")
        return column([above, font.centred(value, density.line, "title")])

    def _mix(self, index: int) -> Group:
        if not (self.layout.density.mix and self.share(index)):
            return Group()
        plain, found = self._plain_mix(index), self.histograms.get(index)
        if not (found and self.layout.density.histogram):
            return plain
        if self.has_dots and found.weights.round().sum() != round(self.tree.nodes[index].weight):
            return plain  # a row without a value has no place in the order, and must still be counted
        # While the film has not yet asked this node's question, the plain mix stands in for the cut.
        along = self._mix_along(found)
        stand_in = plain.at((along.width - plain.width) / 2, (along.height - plain.height) / 2)
        parts = [along._replace(role="along"), stand_in._replace(role="plain", is_hidden=True)]
        return Group(parts, along.width, along.height)

    def _count_colour(self, index: int) -> str:
        return palette.FAINT_INK

    def content(self, index: int) -> Group:
        density = self.layout.density
        font = Font(density.small, colour=self._count_colour(index))
        count = font.line(self.count(index) if density.has_count else "", "count")
        parts = [self._title(index), self._mix(index), count]
        return row(parts, density.gap) if self.layout.is_list else column(parts, density.gap)

    def card(self, content: Group, paint: Paint, min_size: tuple[float, float] = (0, 0)) -> Group:
        """Put the content in its outline, with padding."""
        (across, down), (width, height) = self.layout.density.padding, content.size
        size = max(min_size[0], width + 2 * across), max(min_size[1], height + 2 * down)
        return boxed(content, size, paint, RADIUS if self.layout.density.histogram else RADIUS - 2)


class ClassCards(Cards):
    @cached_property
    def _colours(self) -> list[str]:
        return palette.class_colours(self.tree.schema)

    def colour(self, index: int) -> str:
        return self._colours[self.tree.nodes[index].majority]

    def stripes(self, index: int) -> list[Stripe]:
        return [Stripe(*each) for each in zip(self.tree.nodes[index].answer, self._colours, strict=True) if each[0]]

    def legend(self) -> list[LegendEntry]:
        classes = self.tree.schema.classes
        entries = [
            LegendEntry(palette.symbol(k), self._colours[k], shorten_among(str(name), classes))
            for k, name in enumerate(classes[:MAX_LEGEND_ENTRIES])
        ]
        extra = len(classes) - len(entries)
        return entries + [LegendEntry("", palette.FAINT_INK, msg("{count:,} more", count=extra))] * (extra > 0)

    def _dots(self, *sides: np.ndarray) -> Group:
        """Each side has the counts of some bins by classes."""
        classes = [np.nonzero(side)[1].repeat(side[side > 0].round().astype(int)).tolist() for side in sides]
        return mixes.dots(classes, self._colours, self.layout.density.mix)

    def _plain_mix(self, index: int) -> Group:
        if self.has_dots:
            return self._dots(self.tree.nodes[index].counts[np.newaxis])
        return mixes.bar(self.stripes(index), self.layout.density.mix)

    def _mix_along(self, found: Histogram) -> Group:
        if self.has_dots:
            return self._dots(found.weights[: found.bins_below], found.weights[found.bins_below :])
        density, colours = self.layout.density, [self._colours] * len(found.weights)
        return mixes.histogram(found.weights, colours, found.bins_below, density.mix, density.histogram)

    def _question_count(self, index: int) -> Text:
        tree, measure = self.tree, self.tree.recipe.measure
        symbol = Maths(measure.symbol).name
        name = measure.title if str(measure.symbol).startswith(f"{symbol}(") else symbol  # a book's own, such as Ent
        return f"{node_size(tree, index)} · {name} {number(tree.impurity(index))}"

    def _leaf_count(self, index: int) -> Text:
        """Say how many of the rows the prediction is right for."""
        tree, node, is_full = self.tree, self.tree.nodes[index], self.layout.density is FULL
        rows = node_size(tree, index)
        if not node.errors:
            return msg("all {rows}", rows=rows) if is_full and node.weight > 2 and not tree.is_weighted else rows
        decimals, is_few = weight_decimals(tree), tree.nodes[0].weight <= MAX_DOTS
        whole = rows if (is_full or is_few) and not tree.is_weighted else amount(node.weight, decimals)
        if is_few:
            return msg("{part} of {whole}", part=amount(node.counts[node.majority], decimals), whole=whole)
        return msg("{rate} of {whole}", rate=whole_percent(max(node.answer)), whole=whole)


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

    def colour(self, index: int) -> str:
        return self._colour_of(self.tree.nodes[index].answer[0])

    def stripes(self, index: int) -> list[Stripe]:
        return [Stripe(1, self.colour(index))]

    def legend(self) -> list[LegendEntry]:
        values, says = np.linspace(*self._range, 3).tolist(), wording(self.tree.schema)
        signs = ["≤ " * (self._possible[0] < values[0]), "", "≥ " * (self._possible[1] > values[2])]
        return [
            LegendEntry("square", self._colour_of(value), sign + says.value(self.tree, value))
            for sign, value in zip(signs, values, strict=True)
        ]

    def outlook(self, folded: list[int]) -> Text:
        tree = self.tree
        leaves = [k for top in folded for k in tree.below(top) if not tree.nodes[k].children]
        ends = (end(leaves, key=lambda k: tree.nodes[k].answer[0]) for end in (min, max))
        least, most = (prediction(tree, k) for k in ends)
        return least if least == most else msg("{least} to {most}", least=least, most=most)

    def _plain_mix(self, index: int) -> Group:
        node = self.tree.nodes[index]
        low, middle, high = (self._place(node.answer[0] + side * node.spread) for side in (-1, 0, 1))
        return mixes.spread(low, middle, high, self.colour(index), self.layout.density.mix)

    def _mix_along(self, found: Histogram) -> Group:
        density = self.layout.density
        colours = [[self._colour_of(mean)] for mean in np.nan_to_num(found.means).tolist()]
        return mixes.histogram(found.weights, colours, found.bins_below, density.mix, density.histogram)

    def _question_count(self, index: int) -> Text:
        return f"{node_size(self.tree, index)} · {centre(self.tree, index)}"


CARDS: dict[Task, type[ClassCards | NumberCards]] = {"classification": ClassCards, "regression": NumberCards}
