"""Nodes as segments: each has its rate or mean and its share of the rows, and the leaves lie on one colour scale."""

from abc import abstractmethod
from dataclasses import dataclass
from math import ceil

import numpy as np

from treeviz.data.target import Task
from treeviz.draw import palette
from treeviz.draw.cards import Cards, ClassCards, Density, LegendEntry, NumberCards
from treeviz.explain.leaves import Leaves, Tally
from treeviz.lazy import cached_property
from treeviz.messages import Text, joined, msg
from treeviz.phrase.leaves import FEW, LeafWords
from treeviz.phrase.numbers import percent

DEEPEST = 0.66  # the opacity at the top of the scale, on which text still reads in both themes


@dataclass(frozen=True, kw_only=True)
class SegmentCards(Cards):
    leaves: Leaves

    @cached_property
    def _says(self) -> LeafWords:
        return LeafWords(self.leaves)

    @property
    def _tally(self) -> Tally:
        return self.leaves.passing[0]

    @property
    def subject(self) -> Text:
        return self._says.interest

    @abstractmethod
    def _fill(self, index: int) -> str: ...

    def outline(self, index: int) -> dict[str, str]:
        style = "rounded,filled,dashed" if self._tally.is_few(index) else "rounded,filled"
        fill = self._fill(index) if self._tally.rows[index] else palette.PAPER + "00"
        stress = {"color": palette.INK, "penwidth": "2"} if index in self.leaves.top else {"color": palette.LINE}
        return {"style": style, "fillcolor": fill, **stress}

    def _middle(self, index: int) -> list[str]:
        return []

    def _summary_colour(self, index: int) -> str:
        return palette.FAINT_INK if self.tree.nodes[index].children else palette.INK

    def _leaf_title(self, index: int) -> str:
        tally = self._tally
        level = self._title_of(tally.levels[index]) if tally.rows[index] else "–"
        return " · ".join(filter(None, [self._says.rank(index), level]))

    def _title_of(self, level: float) -> str:
        return self._says.level(level)

    def _summary(self, index: int) -> list[Text]:
        tally = self._tally
        if not tally.rows[index]:
            return [msg("no rows")]
        share = msg("{share} of rows", share=percent(tally.shares[index]))
        if not self.tree.nodes[index].children:
            return [joined([share, *[FEW] * tally.is_few(index)], " ")]
        level = self._says.named_level(tally.levels[index], 12)
        return [level, share] if self.density is Density.FULL else [level]


class RateCards(SegmentCards, ClassCards):
    """The scale runs from nothing to the colour of the class of interest."""

    @cached_property
    def _highest(self) -> float:
        """The top of the scale: the highest rate, rounded up to a tenth, or to a hundredth if it is less."""
        tally = self.leaves.training
        rate = tally.levels[tally.rows > 0].max()
        steps = 10 if rate > 0.1 else 100
        return max(1, ceil(round(rate * steps, 9))) / steps

    def _shade(self, rate: float) -> str:
        colour = palette.class_colours(self.tree.schema)[self.leaves.positive or 0]
        return f"{colour}{round(255 * DEEPEST * rate / self._highest):02x}"

    def _fill(self, index: int) -> str:
        return self._shade(self._tally.levels[index])

    def _title_of(self, level: float) -> str:
        return str(self._says.named_level(level, 12))

    def legend(self) -> list[LegendEntry]:
        _, *rates = np.linspace(0, self._highest, 3).tolist()
        return [("□", palette.LINE, percent(0)), *(("■", self._shade(rate), percent(rate)) for rate in rates)]


class MeanCards(SegmentCards, NumberCards):
    def _fill(self, index: int) -> str:
        return self._colour_of(self._tally.levels[index]) + "70"


SEGMENT_CARDS: dict[Task, type[RateCards | MeanCards]] = {"classification": RateCards, "regression": MeanCards}
