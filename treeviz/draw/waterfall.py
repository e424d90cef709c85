"""This module lays out one row's contributions as a waterfall, from the base value to the answer."""

import numpy as np

from treeviz.draw import palette
from treeviz.engine.contributions import Explainer
from treeviz.explain.contributions import RowContributions
from treeviz.messages import Text, msg, plural
from treeviz.phrase import words
from treeviz.phrase.contributions import headline, how_to_read, score_words, value_of
from treeviz.phrase.document import Bar, Block, Paragraph, Waterfall
from treeviz.phrase.sums import aside

MAX_BARS = 10
OTHERS = -1  # the key of the bar that pools the smaller contributions


def direction_colours(explainer: Explainer) -> tuple[str, str]:
    """Return the colours of a fall and of a rise. A rise has the colour of the class that it leads to."""
    schema, positive = explainer.model.schema, explainer.positive
    if positive is None:
        return palette.RATIO, palette.NUMBERS
    colours = palette.class_colours(schema)
    return colours[1 - positive] if len(colours) == 2 else palette.LINE, colours[positive]


def _directions(explainer: Explainer) -> tuple[Text, Text]:
    schema, positive = explainer.model.schema, explainer.positive
    if positive is None or len(schema.classes) != 2:
        return msg("lower"), msg("higher")
    return words.class_name(schema, 1 - positive, 20), words.class_name(schema, positive, 20)


def waterfall(found: RowContributions, max_bars: int | None = MAX_BARS, chosen: int | None = None) -> Waterfall:
    schema, scores, ranked = found.model.schema, score_words(found), found.ranked
    count = len(ranked) if max_bars is None or len(ranked) <= max_bars + 1 else max_bars
    lines: list[tuple[Text, Text, int]] = [
        (words.feature_name(schema, feature, 60), value_of(schema, feature, found.row[feature]), feature)
        for feature in ranked[:count]
    ]
    amounts = found.amounts[ranked[:count]].tolist()
    if others := ranked[count:]:
        lines.append((plural("{count} other feature", "{count} other features", len(others)), "", OTHERS))
        amounts.append(float(found.amounts[others].sum()))
    levels = np.cumsum([found.explainer.base, *amounts])
    places = ((levels - levels.min()) / np.ptp(levels) if np.ptp(levels) else np.full(len(levels), 0.5)).tolist()
    colours = direction_colours(found.explainer)

    def level(name: Text, at: int, colour: str) -> Bar:
        return Bar(name, "", "", scores.answer(levels.item(at)), places[at], places[at], colour)

    bars = [
        Bar(
            name,
            value,
            scores.change(amount),
            scores.answer(levels.item(k + 1)),
            places[k],
            places[k + 1],
            colours[amount >= 0],
            key,
        )
        for k, ((name, value, key), amount) in enumerate(zip(lines, amounts, strict=True))
    ]
    header = "", msg("Adds ({unit})", unit=scores.unit), scores.answer_title
    ends = level(msg("Base value"), 0, palette.LINE), level(msg("This row"), -1, palette.ACCENT)
    return Waterfall(header, _directions(found.explainer), [ends[0], *bars, ends[1]], chosen)


def explanation(found: RowContributions, max_bars: int | None = MAX_BARS) -> list[Block]:
    return [Paragraph(headline(found), "lead"), waterfall(found, max_bars), aside(how_to_read(found))]
