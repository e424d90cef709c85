"""These functions check the y, the sample weights and the limits that an estimator is given."""

from math import ceil
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd
from sklearn.utils import check_array, column_or_1d

from treeviz.arrays import Floats
from treeviz.data.feature import Feature
from treeviz.data.target import ClassTarget, Target
from treeviz.errors import TreevizError
from treeviz.files import limits
from treeviz.messages import msg

MAX_WEIGHT = 1e100  # so that no sum of weights overflows


def checked_target(y: Any, classes: np.ndarray | None) -> tuple[Target, Floats]:
    name = y.name if isinstance(y, pd.Series) and isinstance(y.name, str) else "target"
    values = column_or_1d(y)
    if classes is None:
        numbers = check_array(values, ensure_2d=False, dtype=np.float64, copy=True)
        return Target.from_feature(Feature(name, "number"), numbers), numbers
    if len(classes) > limits.CLASSES:
        raise TreevizError(
            msg(
                "y has {count:,} classes, over the limit of {limit}. Use a regressor for amounts.",
                count=len(classes),
                limit=limits.CLASSES,
            )
        )
    codes = pd.Index(classes).get_indexer(values)
    if (codes < 0).any():
        raise TreevizError(
            msg("y holds {value!r}, which is not one of the model's classes.", value=values[codes < 0][0])
        )
    return ClassTarget(name, "category", tuple(classes.tolist())), codes.astype(np.float64)


def checked_weights(sample_weight: Any, rows: int) -> Floats | None:
    if sample_weight is None:
        return None
    given = np.full(rows, sample_weight) if isinstance(sample_weight, Real) else sample_weight
    weights = check_array(given, ensure_2d=False, dtype=np.float64, copy=True, input_name="sample_weight")
    if weights.shape != (rows,):
        raise TreevizError(msg("sample_weight must be one number, or one for each of the {rows:,} rows.", rows=rows))
    if weights.min() < 0 or weights.max() > MAX_WEIGHT:
        raise TreevizError(msg("Each sample_weight must be from 0 to {most:g}.", most=MAX_WEIGHT))
    if weights.max() < 1 / MAX_WEIGHT:
        raise TreevizError(msg("Every sample_weight is zero, or all but zero. Give some row a weight."))
    return weights


def with_counts_of_rows(settings: dict[str, Any], rows: int) -> dict[str, Any]:
    """Turn a limit that is given as a share of the rows into a count, as scikit-learn does."""
    least = {"min_samples_split": 2, "min_samples_leaf": 1}
    shares = {name: value for name in least if isinstance(value := settings.get(name), float) and 0 < value <= 1}
    return settings | {name: max(least[name], ceil(share * rows)) for name, share in shares.items()}
