"""An origin names the user's column behind one of a model's, and these functions read that column accordingly."""

from dataclasses import dataclass, replace
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd

from treeviz.arrays import Floats
from treeviz.data.feature import CellFormat, Feature
from treeviz.data.vectorizing import as_categories, whole_range
from treeviz.errors import TreevizError
from treeviz.messages import msg, quoted


@dataclass(frozen=True)
class Origin:
    """An `Origin` says what a pipeline, and then the model, has done to a column of the user's."""

    column: int  # its position in the user's table
    is_scaled: bool = False
    is_encoded: bool = False  # its values were taken as categories
    is_indicator: bool = False  # it says only whether the value is missing
    declared: tuple[Any, ...] = ()  # the categories that the user listed for an encoder
    known: tuple[Any, ...] = ()  # the categories that were met in training, which the rows at hand may lack
    filled_with: Any = None  # the constant that an imputer puts in place of a missing value

    def encoded(self, known: Any, declared: Any = ()) -> "Origin":
        """Return the origin after a step that takes its values as categories."""
        if self.is_indicator or self.is_encoded:
            return self
        own = tuple(label for label in known if not pd.isna(label) and label != self.filled_with)
        return replace(self, is_encoded=True, declared=tuple(declared), known=own)


def _labels(labels: list[Any]) -> pd.Series:
    return pd.Series(labels, dtype=object).dropna().infer_objects()


def _categorical(name: str, cells: pd.Series, uses: list[Origin]) -> tuple[Feature, Floats]:
    declared = tuple(_labels([label for origin in uses for label in origin.declared]))
    feature, values = as_categories(name, cells.astype(object).infer_objects(), declared)
    known = _labels([label for origin in uses for label in origin.known])
    labels = as_categories(name, known, feature.categories)[0].categories
    if odd := [label for label in labels if not isinstance(label, str | Real | np.bool_)]:
        fault = msg("The categories of {column} are of the type {kind}. Turn them into text, and fit the model again.")
        raise TreevizError(fault.given(column=quoted(name), kind=type(odd[0]).__name__))
    is_text = any(isinstance(label, str) for label in labels)
    return replace(feature, categories=labels, cell_format=CellFormat(is_verbatim=is_text)), values


def read_feature(name: str, cells: pd.Series, uses: list[Origin]) -> tuple[Feature, Floats]:
    """Read a column as categories or as numbers, whichever the model takes it for."""
    ways = {origin.is_encoded for origin in uses if not origin.is_indicator}
    if len(ways) > 1:
        fault = msg("The pipeline takes {column} both as numbers and as categories, which one tree cannot show.")
        raise TreevizError(fault.given(column=quoted(name)))
    numbers = pd.to_numeric(cells, errors="coerce")
    if ways == {True} or cells.dtype.kind == "b" or (not ways and numbers.count() < cells.count()):
        feature, values = _categorical(name, cells, uses)
        if cells.dtype.kind == "b" and ways != {True}:  # The model knows both values, whichever these rows have.
            feature = replace(feature, categories=tuple(dict.fromkeys([*feature.categories, False, True])))
    elif numbers.count() < cells.count():
        fault = msg("The column {column} holds text, but the model takes numbers. Pass the whole pipeline.")
        raise TreevizError(fault.given(column=quoted(name)))
    else:
        values = numbers.to_numpy(np.float64, na_value=np.nan)
        if np.isinf(values).any():
            raise TreevizError(
                msg("The column {column} holds an infinite number. Make it missing.", column=quoted(name))
            )
        feature = Feature(name, "number", whole=whole_range(values))
    return replace(feature, names_missing=bool(np.isnan(values).any())), values
