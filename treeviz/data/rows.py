"""This module turns rows given as Python objects, such as lists, dicts and arrays, into a DataFrame."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from treeviz.errors import TreevizError
from treeviz.files import limits
from treeviz.files.sources import Source
from treeviz.messages import msg, plural


def as_frame(rows: Any) -> pd.DataFrame:
    """Convert an array, a sparse matrix or a list of rows to a frame. In a list, numbers stay numbers beside text."""
    if hasattr(rows, "toarray"):
        limits.check_cells(rows.shape[0] * rows.shape[1])
        rows = rows.toarray()
    cells = np.asarray(rows, dtype=None if hasattr(rows, "dtype") else object)
    if cells.ndim != 2:
        raise TreevizError(msg("The rows must form a table, with the same number of values in each."))
    return pd.DataFrame(cells).infer_objects()


def _named_rows(rows: Any, features: list[str]) -> pd.DataFrame:
    """Return a DataFrame of one row or several, whose values are given by name or in the order of the features."""
    if isinstance(rows, pd.Series):
        rows = rows.tolist() if isinstance(rows.index, pd.RangeIndex) else rows.to_dict()
    if isinstance(rows, Mapping):
        is_one = not any(map(pd.api.types.is_list_like, rows.values()))
        try:
            return pd.DataFrame([rows] if is_one else rows)
        except ValueError:
            raise TreevizError(msg("The rows must form a table, with the same number of values in each.")) from None
    if isinstance(rows, list | tuple) and all(isinstance(row, Mapping | pd.Series) for row in rows):
        return pd.DataFrame([dict(row) for row in rows]) if rows else pd.DataFrame(columns=features)
    is_flat = not pd.api.types.is_list_like(rows[0]) if isinstance(rows, list | tuple) else rows.ndim == 1
    if is_flat:
        rows = [[value] for value in rows] if len(features) == 1 else [list(rows)]
    frame = as_frame(rows)
    if frame.shape[1] != len(features):
        raise TreevizError(
            plural(
                "A row without names must have a value for the tree's {count} feature, not {given}.",
                "A row without names must have a value for each of the tree's {count} features, in order, not {given}.",
                len(features),
                given=frame.shape[1],
            )
        )
    return frame.set_axis(features, axis=1)


def as_source(rows: Any, features: list[str]) -> Source:
    """Return rows as something that `read_source` reads. A path, a file or a DataFrame is returned unchanged."""
    is_in_memory = isinstance(rows, Mapping | list | tuple | np.ndarray | pd.Series) or hasattr(rows, "toarray")
    return _named_rows(rows, features) if is_in_memory else rows
