"""This module divides a numeric column into bins.

A value on an edge belongs to the lower bin, just as a value on a threshold takes a split's first branch.
"""

import re
import unicodedata
from itertools import pairwise

import numpy as np
import pandas as pd

from treeviz.arrays import Floats, Ints
from treeviz.data.dtypes import as_floats
from treeviz.data.feature import CellFormat, Feature
from treeviz.data.roles import MAX_BINS, Bins, Edges
from treeviz.errors import TreevizError
from treeviz.files.numerals import read_numbers
from treeviz.files.text import cell_text
from treeviz.files.units import with_unit
from treeviz.messages import Text, msg, quoted
from treeviz.numerics import quantile_edges

_GROUPED = re.compile(r"[-+]?[1-9]\d{0,2}(,\d{3})+(\.\d*)?")


def _quantile_edges(name: str, known: Floats, count: int, weights: Ints | None) -> Floats:
    edges = quantile_edges(known, count, weights)
    if not len(edges):
        fault = msg("{column} has too few different numbers for {count} bins. Treat it as categories.")
        raise TreevizError(fault.given(column=quoted(name), count=count))
    return edges


def _checked_edges(name: str, known: Floats, chosen: Edges) -> Floats:
    """Return the user's edges, and refuse any edge that does not have rows on both sides."""
    lowest, highest = known.min(initial=np.inf), known.max(initial=-np.inf)
    for edge in chosen.edges:
        if not lowest <= edge < highest:
            fault = msg("{column} runs from {least} to {most}, so {edge} does not divide it. Choose a number between.")
            numbers = {"least": cell_text(lowest), "most": cell_text(highest), "edge": cell_text(edge)}
            raise TreevizError(fault.given(column=quoted(name), **numbers))
    return np.array(chosen.edges, dtype=np.float64)


def as_bins(name: str, column: pd.Series, bins: Bins, copies: Ints | None = None) -> tuple[Feature, Floats]:
    """Return a binned feature and each value's bin. The bins are labelled in symbols, which suit every language."""
    values = as_floats(column)
    is_known = ~np.isnan(values)
    if isinstance(bins, Edges):
        edges = _checked_edges(name, values[is_known], bins)
    else:
        edges = _quantile_edges(name, values[is_known], bins, None if copies is None else copies[is_known])
    shown = [Feature(name, "number").show(edge) for edge in edges]
    labels = (f"≤ {shown[0]}", *(f"({low}, {high}]" for low, high in pairwise(shown)), f"> {shown[-1]}")
    feature = Feature(name, "category", labels, tuple(edges.tolist()))
    return feature, bin_of(feature, values)


def bin_of(feature: Feature, values: Floats) -> Floats:
    return np.where(np.isnan(values), np.nan, np.searchsorted(feature.edges, values))


def in_words(feature: Feature) -> list[Text]:
    """Name each bin in words that say which side an edge belongs to."""
    shown = [with_unit(cell_text(edge), feature.unit) for edge in feature.edges]
    between = (msg("above {low} up to {high}", low=low, high=high) for low, high in pairwise(shown))
    return [msg("at most {edge}", edge=shown[0]), *between, msg("above {edge}", edge=shown[-1])]


def as_typed(edges: tuple[float, ...], cells: CellFormat) -> str:
    """Write edges as text that `read_edges` reads back."""
    numbers = (cell_text(edge).replace(".", cells.decimal) for edge in edges)
    return ("; " if cells.decimal == "," else ", ").join(numbers)


def _read_edge(word: str, cells: CellFormat) -> float:
    value = read_numbers(pd.Series([word], dtype="str"), cells.decimal, cells.unit).values.item()
    if not np.isfinite(value):
        fault = msg("{text} is not a number. Type one threshold, such as 8, or several edges, such as 5, 10.")
        raise TreevizError(fault.given(text=quoted(word)))
    return float(value)


def read_edges(text: str, cells: CellFormat) -> Edges:
    """Parse edges that a user typed in any order, with the decimal mark and the unit of their column."""
    words = re.split(r"[\s;、]+|,\s", unicodedata.normalize("NFKC", text.replace("，", ";")) + " ")
    if cells.decimal == ".":
        if grouped := next(filter(_GROUPED.fullmatch, words), None):
            fault = msg("{text} could be one number or several. Leave the commas out, or put a space after each.")
            raise TreevizError(fault.given(text=quoted(grouped)))
        words = [part for word in words for part in word.split(",")]
    words = list(filter(None, words))
    if not 0 < len(words) < MAX_BINS:
        fault = msg("Type one threshold, such as 8, or up to {most} edges, such as 5, 10.", most=MAX_BINS - 1)
        raise TreevizError(fault)
    return Edges(tuple(sorted({_read_edge(word, cells) for word in words})))
