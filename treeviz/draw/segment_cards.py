"""This module draws nodes as segments of the data.

Each node shows its rate or mean and its share of the rows, and a leaf is shaded by its rate or mean.
"""

from abc import abstractmethod
from dataclasses import dataclass

from treeviz.data.target import Task
from treeviz.draw import mixes, palette
from treeviz.draw.bands import Stripe
from treeviz.draw.cards import Cards, ClassCards, LegendEntry, NumberCards
from treeviz.draw.layouts import FULL
from treeviz.draw.lettering import Font
from treeviz.draw.shapes import Paint, ShapeGroup, column, row
from treeviz.explain.leaves import Leaves, Tally
from treeviz.lazy import cached_property
from treeviz.messages import Text, joined, msg
from treeviz.phrase.leaves import FEW, LeafWords
from treeviz.phrase.numbers import percent

MAX_OPACITY = 0.32  # at the highest rate; text and the bar can still be read on it in both themes


@dataclass(frozen=True, kw_only=True)
class SegmentCards(Cards):
    leaves: Leaves

    @cached_property
    def _leaf_words(self) -> LeafWords:
        return LeafWords(self.leaves)

    @property
    def _tally(self) -> Tally:
        return self.leaves.passing[0]

    @abstractmethod
    def _fill(self, index: int) -> str: ...

    def share(self, index: int) -> float:
        return float(self._tally.shares[index])

    def paint(self, index: int) -> Paint:
        if self.tree.nodes[index].children:
            return super().paint(index)
        fill = self._fill(index) if self.share(index) else palette.PAPER
        stroke, thickness = (palette.INK, 2) if index in self.leaves.top else (palette.LINE, 1)
        return Paint(fill, stroke, thickness, is_dashed=self._tally.is_few(index))

    def verdict(self, index: int) -> tuple[Text, Text]:
        level = self._leaf_words.named_level(self._tally.levels[index]) if self.share(index) else "–"
        return "", joined(filter(None, [self._leaf_words.rank(index), level]), " · ")

    def _title(self, index: int) -> ShapeGroup:
        density = self.layout.density
        name = Font(density.small).centred(self._leaf_words.name(index), density.line * 1.1)
        parts = [name, super()._title(index)]
        return row(parts, density.gap) if self.layout.is_list else column(parts)

    def _count_colour(self, index: int) -> str:
        return palette.FAINT_INK if self.tree.nodes[index].children else palette.INK

    def count(self, index: int) -> Text:
        if not self.share(index):
            return msg("no rows")
        share = msg("{share} of rows", share=percent(self.share(index)))
        if not self.tree.nodes[index].children:
            return joined([share, FEW] if self._tally.is_few(index) else [share], " ")
        level = self._leaf_words.named_level(self._tally.levels[index])
        return joined([level, share], " · ") if self.layout.density is FULL else level


class RateCards(SegmentCards, ClassCards):
    """`RateCards` tells apart only two kinds of row: those of the class of interest, and the rest."""

    @property
    def _positive(self) -> int:
        return self.leaves.positive or 0

    @cached_property
    def _colours(self) -> list[str]:
        own = palette.class_colours(self.tree.schema)
        return [colour if k == self._positive or len(own) == 2 else palette.LINE for k, colour in enumerate(own)]

    def _fill(self, index: int) -> str:
        highest = self.leaves.training.levels[self.leaves.training.rows > 0].max() or 1
        return palette.with_opacity(self._colours[self._positive], MAX_OPACITY * self._tally.levels[index] / highest)

    def legend(self) -> list[LegendEntry]:
        if len(self._colours) <= 2:
            return super().legend()
        own = LegendEntry(
            palette.symbol(self._positive), self._colours[self._positive], self._leaf_words.class_name(40)
        )
        return [LegendEntry("square", palette.LINE, msg("any other")), own]

    def stripes(self, index: int) -> list[Stripe]:
        rate = float(self._tally.levels[index])
        rest = self._colours[self._positive - 1]
        stripes = [Stripe(1 - rate, rest), Stripe(rate, self._colours[self._positive])]
        is_first = len(self._colours) == 2 and self._positive == 0
        return [stripe for stripe in (stripes[::-1] if is_first else stripes) if stripe.share]

    def _plain_mix(self, index: int) -> ShapeGroup:
        return mixes.bar(self.stripes(index), self.layout.density.mix)


class MeanCards(SegmentCards, NumberCards):
    def colour(self, index: int) -> str:
        return self._colour_of(self._tally.levels[index])

    def _fill(self, index: int) -> str:
        return palette.with_opacity(self.colour(index), 0.3)


SEGMENT_CARDS: dict[Task, type[RateCards | MeanCards]] = {"classification": RateCards, "regression": MeanCards}
