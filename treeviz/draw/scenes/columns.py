"""This module builds the scene that lists a table's columns, one on each line."""

from typing import Any

import numpy as np

from treeviz.data.dataset import Dataset
from treeviz.data.feature import Feature
from treeviz.draw import palette
from treeviz.explain.distribution import Histogram
from treeviz.explain.glance import Glance
from treeviz.messages import msg, shorten, tr
from treeviz.phrase import columns as texts
from treeviz.phrase.escape import printable

MAX_CLASSES = 8  # in the legend


def _colours(loaded: Dataset, histogram: Histogram) -> list[list[str]]:
    """Return the colours of each bin of a histogram: one for each class, or a single one for the bin's mean."""
    if colours := palette.class_colours(loaded.schema):
        return [colours] * len(histogram.weights)
    low, high = np.quantile(loaded.table.at_most(2_000).y, [0.1, 0.9]) / 2
    return [[palette.amount_colour((mean / 2 - low) / ((high - low) or 1))] for mean in np.nan_to_num(histogram.means)]


def _bars(loaded: Dataset, feature: Feature, histogram: Histogram) -> list[dict[str, Any]]:
    heights = (histogram.weights / histogram.weights.sum(axis=1).max()).round(3).tolist()
    return [
        {
            "title": printable(texts.bin_name(feature, histogram, place)),
            "parts": [part for part in zip(heights[place], colours, strict=True) if part[0]],
        }
        for place, colours in enumerate(_colours(loaded, histogram))
    ]


def _legend(loaded: Dataset) -> list[tuple[str, str]]:
    classes = zip(palette.class_colours(loaded.schema), loaded.schema.classes[:MAX_CLASSES], strict=False)
    by_class = [(colour, printable(shorten(str(label), 16))) for colour, label in classes]
    return by_class or [(palette.amount_colour(0), tr("low")), (palette.amount_colour(1), tr("high"))]


def scene(loaded: Dataset, glances: tuple[Glance, ...]) -> dict[str, Any]:
    schema = loaded.schema
    seen = {feature.name: (feature, glance) for feature, glance in zip(schema.features, glances, strict=True)}
    ignored, originals = set(loaded.ignored), {new: old for old, new in schema.new_names.items()}

    def line(name: str) -> dict[str, Any]:
        feature, glance = seen.get(name, (None, None))
        return {
            "column": name,
            "original": printable(shorten(originals.get(name, ""), 60)),
            "state": "used" if feature else "ignored" if name in ignored else "fixed",
            "cells": [{"text": printable(cell)} for cell in (shorten(name, 60), *texts.cells(loaded, name))],
            "bars": _bars(loaded, feature, glance.histogram) if feature and glance and glance.histogram else [],
            "words": {"warning": printable(texts.leak(schema, glance.leak)) if glance and glance.leak else ""},
        }

    titles = msg("Column"), msg("Role"), msg("Distinct"), msg("Missing"), msg("Values")
    return {
        "columns": list(map(line, loaded.frame.columns)),
        "titles": [{"name": str(title)} for title in titles],
        "legend": [{"colour": colour, "name": name} for colour, name in _legend(loaded)],
        "words": {
            "spread": printable(msg("Rows, by {target}", target=shorten(schema.target.name, 20))),
            "ignore": tr("Ignore the ticked columns"),
            "use": tr("Use the ticked columns"),
            "all": tr("Tick all"),
            "hint": tr("Click a column to rename it or put it in bins. Tick columns to ignore them."),
            "open": tr("Rename or change {column}", column="#"),
        },
    }
