"""This module traces each column that a pipeline hands to its tree back to one of the user's columns."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
from sklearn import preprocessing
from sklearn.compose import ColumnTransformer
from sklearn.feature_selection import SelectorMixin
from sklearn.impute import SimpleImputer
from sklearn.pipeline import FeatureUnion, Pipeline
from sklearn.utils import _safe_indexing

from treeviz.errors import TreevizError
from treeviz.importing.origins import Origin
from treeviz.messages import msg

# Each of these transforms a column by itself, and keeps its values in order.
_SCALERS = (
    *(preprocessing.StandardScaler, preprocessing.MinMaxScaler, preprocessing.MaxAbsScaler, preprocessing.RobustScaler),
    *(preprocessing.PowerTransformer, preprocessing.QuantileTransformer, preprocessing.Binarizer),
)


def cannot_show(step: Any) -> TreevizError:
    return TreevizError(
        msg(
            "The pipeline's {step} makes columns that cannot be told in terms of the table's own. Pass the tree alone, "
            "with the transformed X.",
            step=type(step).__name__,
        )
    )


def _one_hot_widths(encoder: Any) -> Iterator[int]:
    rare = getattr(encoder, "infrequent_categories_", [None] * len(encoder.categories_))
    for place, (categories, pooled) in enumerate(zip(encoder.categories_, rare, strict=True)):
        is_one_dropped = encoder.drop_idx_ is not None and encoder.drop_idx_[place] is not None
        yield len(categories) - (0 if pooled is None else len(pooled) - 1) - is_one_dropped


def _encoded(encoder: Any, inputs: list[Origin]) -> list[Origin]:
    if any(origin.is_scaled and not origin.is_encoded for origin in inputs):
        raise cannot_show(encoder)
    widths = _one_hot_widths(encoder) if isinstance(encoder, preprocessing.OneHotEncoder) else [1] * len(inputs)
    declared = [()] * len(inputs) if isinstance(encoder.categories, str) else encoder.categories
    encoded = map(Origin.encoded, inputs, encoder.categories_, declared)
    return [origin for origin, width in zip(encoded, widths, strict=True) for _ in range(width)]


def _imputed(imputer: Any, inputs: list[Origin]) -> list[Origin]:
    if not (pd.isna(imputer.missing_values) or isinstance(imputer.missing_values, str)):
        raise cannot_show(imputer)  # it would lift one number out of its place among the others
    is_kept = ~pd.isna(imputer.statistics_) | imputer.keep_empty_features
    marked = imputer.indicator_.features_ if imputer.add_indicator else ()
    fills = imputer.statistics_ if imputer.strategy == "constant" else [None] * len(inputs)
    filled = (replace(inputs[k], filled_with=fills[k]) for k in np.flatnonzero(is_kept))
    return [*filled, *(replace(inputs[k], is_indicator=True) for k in marked)]


def _side_by_side(transformer: Any, inputs: list[Origin]) -> Iterator[Origin]:
    names = getattr(transformer, "feature_names_in_", None)
    places = pd.DataFrame([range(len(inputs))], columns=names)
    for _, step, columns in transformer.transformers_:
        chosen = np.ravel(_safe_indexing(places, columns, axis=1)).astype(int)
        yield from origins(step, [inputs[k] for k in chosen]) if len(chosen) else ()


def origins(step: Any, inputs: list[Origin]) -> list[Origin]:
    """Return the origins of the columns that a fitted step puts out, given those of the columns that it takes."""
    match step:
        case "drop":
            return []
        case None | "passthrough" | preprocessing.FunctionTransformer(func=None):
            return inputs
        case Pipeline():
            for _, inner in step.steps:
                inputs = origins(inner, inputs)
            return inputs
        case ColumnTransformer(transformer_weights=None):
            return list(_side_by_side(step, inputs))
        case FeatureUnion(transformer_weights=None):
            return [origin for _, inner in step.transformer_list for origin in origins(inner, inputs)]
        case SelectorMixin():
            return [inputs[k] for k in step.get_support(indices=True)]
        case SimpleImputer():
            return _imputed(step, inputs)
        case preprocessing.OneHotEncoder() | preprocessing.OrdinalEncoder():
            return _encoded(step, inputs)
    if isinstance(step, _SCALERS) or (isinstance(step, preprocessing.KBinsDiscretizer) and step.encode == "ordinal"):
        return [replace(origin, is_scaled=True) for origin in inputs]
    raise cannot_show(step)
