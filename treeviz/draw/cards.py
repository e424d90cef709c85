"""This module draws a node as a card: its question or prediction, the mix of its rows, and their count."""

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
from treeviz.draw.shapes import Paint, ShapeGroup, boxed, column, row
from treeviz.engine.tree import Tree
from treeviz.explain.distribution import Histogram
from treeviz.lazy import cached_property
from treeviz.messages import Text, amount, msg, shorten_among
from treeviz.numerics import TOLERANCE
from treeviz.phrase import words
from treeviz.phrase.notation import Maths
from treeviz.phrase.numbers import node_size, number, weight_decimals
from treeviz.phrase.targets import centre, prediction, wording
from treeviz.phrase.verdicts import leaf_lead, whole_percent

MAX_DOTS = 30
MAX_NAME = 120  # in characters; a longer name is shown in full only on hover
MAX_LEGEND_ENTRIES = 12
RADIUS = 8
TINT = 0.15  # the opacity of a leaf's colour


class LegendEntry(NamedTuple):
    symbol: str
    colour: str
    meaning: Text


def has_dots(tree: Tree) -> bool:
    """Tell whether each row can be drawn as a dot, which takes classes, few rows and no fractions of rows."""
    if not tree.schema.classes or tree.nodes[0].weight > MAX_DOTS:
        return False
    return all(np.allclose(node.counts, node.counts.round()) for node in tree.nodes)


@dataclass(frozen=True)
class Cards(ABC):
    """`Cards` draws the nodes of one tree in one layout. Its subclasses handle classes and numbers."""

    tree: Tree
    layout: Layout
    histograms: Mapping[int, Histogram] = field(default_factory=dict)

    @abstractmethod
    def colour(self, index: int) -> str: ...

    @abstractmethod
    def stripes(self, index: int) -> list[Stripe]:
        """Return the stripes of the band that leads into a node."""

    @abstractmethod
    def legend(self) -> list[LegendEntry]: ...

    @abstractmethod
    def _plain_mix(self, index: int) -> ShapeGroup: ...

    @abstractmethod
    def _mix_along(self, histogram: Histogram) -> ShapeGroup:
        """Draw a node's rows along the feature that the node splits on, with the threshold marked."""

    @abstractmethod
    def _question_count(self, index: int) -> Text:
        """Return the last line of an inner node in the full layout, which has space for more than the count of rows."""

    def share(self, index: int) -> float:
        """Return the share of the tree's rows, by weight, that reaches a node."""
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
        """Return the words that introduce a node's prediction, which may be empty, and the prediction itself."""
        return self._lead, shorten_among(prediction(self.tree, index), self.tree.schema.classes, MAX_NAME)

    def whole_verdict(self, index: int) -> Text:
        """Return a node's prediction on one line with the words that introduce it."""
        lead, value = self.verdict(index)
        return words.titled(lead, value) if lead else value

    def question(self, index: int) -> Text:
        split = self.tree.nodes[index].split
        return words.asking(words.feature_name(self.tree.schema, split.feature, MAX_NAME)) if split else ""

    def outlook(self, folded: list[int]) -> Text:
        """Say what the leaves below some folded nodes predict. The text is empty if the band's stripes show that."""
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
    def _lead_fits_on_line(self) -> bool:
        """Tell whether every leaf's title fits on one line, so that all leaves can be drawn alike."""
        density, tree = self.layout.density, self.tree
        values = tree.schema.classes or [
            prediction(tree, int(k)) for k in (tree.answers.argmin(), tree.answers.argmax())
        ]
        font = Font(density.title, is_bold=True)
        return all(font.width(str(words.titled(self._lead, str(value)))) <= 1.1 * density.line for value in values)

    def line_width(self, index: int) -> float:
        """Return the width at which a question or an answer wraps. A top-down tree often has width to spare."""
        has_few_leaves = self.layout.density is COMPACT and self.tree.leaves <= 5
        has_spare = self.layout.direction is Direction.DOWN and (self.tree.sizes[index] > 3 or has_few_leaves)
        return self.layout.density.line * (1.6 if has_spare else 1)

    def _title(self, index: int) -> ShapeGroup:
        density = self.layout.density
        font = Font(density.title, is_bold=True)
        if question := self.question(index):
            return font.centred(question, self.line_width(index), "title")
        lead, value = self.verdict(index)
        if not lead:
            return font.centred(value, 1.1 * density.line, "title")
        if self._lead_fits_on_line:
            return font.line(self.whole_verdict(index), "title")
        above = Font(density.small).centred(words.lead_in(lead), density.line, "title")
        return column([above, font.centred(value, density.line, "title")])

    def _mix(self, index: int) -> ShapeGroup:
        if not (self.layout.density.mix and self.share(index)):
            return ShapeGroup()
        plain, histogram = self._plain_mix(index), self.histograms.get(index)
        if not (histogram and self.layout.density.histogram):
            return plain
        if self.has_dots and histogram.weights.round().sum() != round(self.tree.nodes[index].weight):
            return plain  # a row with a missing value has no place along the feature, but needs its dot
        # The film of the tree's growth shows the plain mix until this node's question is asked.
        along = self._mix_along(histogram)
        stand_in = plain.at((along.width - plain.width) / 2, (along.height - plain.height) / 2)
        parts = [along._replace(role="along"), stand_in._replace(role="plain", is_hidden=True)]
        return ShapeGroup(parts, along.width, along.height)

    def _count_colour(self, index: int) -> str:
        return palette.FAINT_INK

    def content(self, index: int) -> ShapeGroup:
        density = self.layout.density
        font = Font(density.small, colour=self._count_colour(index))
        count = font.line(self.count(index) if density.has_count else "", "count")
        parts = [self._title(index), self._mix(index), count]
        return row(parts, density.gap) if self.layout.is_list else column(parts, density.gap)

    def card(self, content: ShapeGroup, paint: Paint, min_size: tuple[float, float] = (0, 0)) -> ShapeGroup:
        """Put the content of a node into a padded outline."""
        (across, down), (width, height) = self.layout.density.padding, content.size
        size = max(min_size[0], width + 2 * across), max(min_size[1], height + 2 * down)
        return boxed(content, size, paint, RADIUS if self.layout.density.histogram else RADIUS - 2)


class ClassCards(Cards):
    @cached_property
    def _colours(self) -> list[str]:
        return palette.class_colours(self.tree.schema)

    def colour(self, index: int) -> str:
        return self._colours[self.tree.predicted_class(index)]

    def stripes(self, index: int) -> list[Stripe]:
        return [Stripe(*each) for each in zip(self.tree.nodes[index].answer, self._colours, strict=True) if each[0]]

    def legend(self) -> list[LegendEntry]:
        classes = self.tree.schema.classes
        entries = [
            LegendEntry(palette.symbol(k), self._colours[k], shorten_among(str(name), classes))
            for k, name in enumerate(classes[:MAX_LEGEND_ENTRIES])
        ]
        extra = len(classes) - len(entries)
        if extra > 0:
            entries.append(LegendEntry("", palette.FAINT_INK, msg("{count:,} more", count=extra)))
        return entries

    def _dots(self, *sides: np.ndarray) -> ShapeGroup:
        """Draw a dot for each row. Each of the `sides` is an array of counts with the shape (bins, classes)."""
        classes = [np.nonzero(side)[1].repeat(side[side > 0].round().astype(int)).tolist() for side in sides]
        return mixes.dots(classes, self._colours, self.layout.density.mix)

    def _plain_mix(self, index: int) -> ShapeGroup:
        if self.has_dots:
            return self._dots(self.tree.nodes[index].counts[np.newaxis])
        return mixes.bar(self.stripes(index), self.layout.density.mix)

    def _mix_along(self, histogram: Histogram) -> ShapeGroup:
        if self.has_dots:
            return self._dots(histogram.weights[: histogram.bins_below], histogram.weights[histogram.bins_below :])
        density, colours = self.layout.density, [self._colours] * len(histogram.weights)
        return mixes.histogram(histogram.weights, colours, histogram.bins_below, density.mix, density.histogram)

    def _question_count(self, index: int) -> Text:
        tree, measure = self.tree, self.tree.recipe.measure
        symbol = Maths(measure.symbol).name
        # A book that has its own symbol, such as Ent, gets that in place of the measure's title.
        name = measure.title if str(measure.symbol).startswith(f"{symbol}(") else symbol
        return f"{node_size(tree, index)} · {name} {number(tree.impurity(index))}"

    def _leaf_count(self, index: int) -> Text:
        """Say how many of a leaf's rows its prediction is right for."""
        tree, node, is_full = self.tree, self.tree.nodes[index], self.layout.density is FULL
        rows = node_size(tree, index)
        right = node.answer[tree.predicted_class(index)]
        if right >= 1 - TOLERANCE:
            return msg("all {rows}", rows=rows) if is_full and node.weight > 2 and not tree.is_weighted else rows
        decimals, is_few = weight_decimals(tree), tree.nodes[0].weight <= MAX_DOTS
        whole = rows if (is_full or is_few) and not tree.is_weighted else amount(node.weight, decimals)
        if is_few:
            return msg("{part} of {whole}", part=amount(right * node.weight, decimals), whole=whole)
        return msg("{rate} of {whole}", rate=whole_percent(right), whole=whole)


class NumberCards(Cards):
    @cached_property
    def _target_span(self) -> tuple[float, float]:
        """Return the lowest and the highest value of the target.

        The range of the tree's predictions is used instead for a saved tree that lacks the target's span, and for a
        boosted tree, which predicts something other than the target.
        """
        span = None if self.tree.statistic in ("other", "score") else self.tree.schema.target.span
        return span or (float(self.tree.answers.min()), float(self.tree.answers.max()))

    @cached_property
    def _colour_range(self) -> tuple[float, float]:
        """Return the ends of the colour scale.

        They follow from the root's mean and spread, so that all regression trees of the same rows share a scale.
        """
        root, (lowest, highest) = self.tree.nodes[0], self._target_span
        return max(lowest, root.answer[0] - 1.6 * root.spread), min(highest, root.answer[0] + 1.6 * root.spread)

    def _place(self, value: float) -> float:
        low, high = self._colour_range
        return min(1.0, max(0.0, (value / 2 - low / 2) / (high / 2 - low / 2))) if high > low else 0.5

    def _colour_of(self, value: float) -> str:
        return palette.amount_colour(self._place(value))

    def colour(self, index: int) -> str:
        return self._colour_of(self.tree.nodes[index].answer[0])

    def stripes(self, index: int) -> list[Stripe]:
        return [Stripe(1, self.colour(index))]

    def legend(self) -> list[LegendEntry]:
        values, phrases = np.linspace(*self._colour_range, 3).tolist(), wording(self.tree.schema)
        lowest, highest = self._target_span
        signs = ["≤ " if lowest < values[0] else "", "", "≥ " if highest > values[2] else ""]
        return [
            LegendEntry("square", self._colour_of(value), sign + phrases.value(self.tree, value))
            for sign, value in zip(signs, values, strict=True)
        ]

    def outlook(self, folded: list[int]) -> Text:
        tree = self.tree
        leaves = [k for top in folded for k in tree.below(top) if not tree.nodes[k].children]
        ends = (end(leaves, key=lambda k: tree.nodes[k].answer[0]) for end in (min, max))
        lowest, highest = (prediction(tree, k) for k in ends)
        return lowest if lowest == highest else msg("{least} to {most}", least=lowest, most=highest)

    def _plain_mix(self, index: int) -> ShapeGroup:
        node = self.tree.nodes[index]
        low, middle, high = (self._place(node.answer[0] + side * node.spread) for side in (-1, 0, 1))
        return mixes.spread(low, middle, high, self.colour(index), self.layout.density.mix)

    def _mix_along(self, histogram: Histogram) -> ShapeGroup:
        density = self.layout.density
        colours = [[self._colour_of(mean)] for mean in np.nan_to_num(histogram.means).tolist()]
        return mixes.histogram(histogram.weights, colours, histogram.bins_below, density.mix, density.histogram)

    def _question_count(self, index: int) -> Text:
        return f"{node_size(self.tree, index)} · {centre(self.tree, index)}"


CARDS: dict[Task, type[ClassCards | NumberCards]] = {"classification": ClassCards, "regression": NumberCards}
