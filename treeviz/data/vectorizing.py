"""Columns of values as the engine's numbers."""

from itertools import pairwise

import numpy as np
import pandas as pd

from treeviz.arrays import Floats
from treeviz.data.columns import as_floats, is_date, is_number
from treeviz.data.feature import Feature
from treeviz.errors import TreevizError
from treeviz.messages import msg, quoted

SECONDS_A_DAY = 86_400


def vectorized(name: str, column: pd.Series, kind: str | int | None) -> tuple[Feature, Floats]:
    """`kind` is the type that the user chose, or a number of bins."""
    if isinstance(kind, int):
        return as_bins(name, column, kind)
    if kind == "category" or not (is_number(column) or is_date(column)):
        return as_categories(name, column)
    return as_ordered(name, column)


def as_ordered(name: str, column: pd.Series) -> tuple[Feature, Floats]:
    values = as_floats(column)
    if not is_date(column):
        return Feature(name, "number"), values
    return Feature(name, "datetime" if np.nansum(values % SECONDS_A_DAY) else "date"), values


def as_categories(name: str, column: pd.Series) -> tuple[Feature, Floats]:
    """In order of first appearance."""
    codes, uniques = pd.factorize(column.astype("str") if is_date(column) else column)
    labels = uniques.tolist()
    if column.dtype.kind == "f" and all(label.is_integer() for label in labels):
        labels = [int(label) for label in labels]
    return Feature(name, "category", tuple(labels)), np.where(codes < 0, np.nan, codes)


def as_bins(name: str, column: pd.Series, count: int) -> tuple[Feature, Floats]:
    """Bins of about equal numbers of rows. Each edge is a value of the column."""
    values = as_floats(column)
    known = values[~np.isnan(values)]
    edges = np.unique(np.quantile(known, np.arange(1, count) / count, method="inverted_cdf")) if len(known) else known
    edges = edges[edges < known.max(initial=-np.inf)]
    if not len(edges):
        raise TreevizError(
            msg(
                "{column} has too few different numbers for {count} bins. Treat it as categories.",
                column=quoted(name),
                count=count,
            )
        )
    shown = [Feature(name, "number").show(edge) for edge in edges]
    labels = (f"≤ {shown[0]}", *(f"({low}, {high}]" for low, high in pairwise(shown)), f"> {shown[-1]}")
    feature = Feature(name, "category", labels, tuple(edges.tolist()))
    return feature, bin_of(feature, values)


def bin_of(feature: Feature, values: Floats) -> Floats:
    return np.where(np.isnan(values), np.nan, np.searchsorted(feature.edges, values))


def decoded(target: Feature, values: Floats) -> pd.Series:
    labels = pd.Series(target.categories).take(values.astype(np.int64)) if target.is_categorical else pd.Series(values)
    return labels.reset_index(drop=True).rename(target.name)
