"""This module checks that X has the columns that a tree was fitted on. A bagged model's member does not record them."""

from typing import Any

import numpy as np
import pandas as pd
from sklearn.preprocessing import FunctionTransformer

from treeviz.errors import TreevizError
from treeviz.messages import msg

_SPLITS_TRIED = 30
DRAWN_COLUMNS = msg(
    "A member of a bagged model has columns of its own: for member k, pass X.iloc[:, model.estimators_features_[k]]."
)


def without_repeats(frame: pd.DataFrame) -> tuple[pd.DataFrame, list[int], list[Any]]:
    """Drop the repeats of a column that was drawn several times.

    Return the narrower frame, the position in it of each original column, and the pipeline steps that repeat the
    columns again.
    """
    if frame.columns.is_unique:
        return frame, list(range(frame.shape[1])), []
    once = frame.loc[:, ~frame.columns.duplicated()]
    places = once.columns.get_indexer(frame.columns).tolist()
    if not once.iloc[:, places].equals(frame):
        return frame, list(range(frame.shape[1])), []
    return once, places, [FunctionTransformer(lambda rows: rows[:, places])]


def _is_midpoint(threshold: float, values: np.ndarray) -> bool:
    opposite = 2 * threshold - values
    nearest = values[np.clip(values.searchsorted(opposite) + np.array([[-1], [0]]), 0, len(values) - 1)]
    return bool((np.abs(nearest - opposite) <= 1e-6 * np.maximum(np.abs(values), abs(threshold))).any())


def check_columns(model: Any, prepared: Any) -> None:
    """Refuse rows that cannot include the model's own: too few reach a node, or no two values give a threshold."""
    tree = model.tree_
    if hasattr(model, "feature_names_in_") or prepared.shape[0] < tree.n_node_samples[0]:
        return
    fits = (np.ravel(tree.decision_path(prepared).sum(axis=0)) >= tree.n_node_samples).all()
    for node in np.flatnonzero((tree.children_left >= 0) & np.isfinite(tree.threshold))[:_SPLITS_TRIED]:
        column = prepared[:, tree.feature[node]]
        values = np.unique(column.toarray() if hasattr(column, "toarray") else column).astype(np.float64)
        fits = fits and (model.splitter != "best" or _is_midpoint(tree.threshold[node], values[~np.isnan(values)]))
    if not fits:
        fault = msg("X does not have the rows and columns that the tree was fitted on. {hint}", hint=DRAWN_COLUMNS)
        raise TreevizError(fault)
