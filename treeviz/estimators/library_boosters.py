"""This module reads live XGBoost and LightGBM models through the files that they write, and imports neither library."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
from sklearn.base import is_classifier

from treeviz.data.feature import Label
from treeviz.importing import lightgbm_text, xgboost_json
from treeviz.importing.source import SourceModel, cannot_show
from treeviz.messages import msg


def library_of(model: Any) -> str:
    """Return "xgboost" or "lightgbm" for a fitted model of that library, and otherwise ""."""
    packages = {kind.__module__.partition(".")[0] for kind in type(model).__mro__}
    is_fitted = not hasattr(model, "fit") or getattr(model, "__sklearn_is_fitted__", bool)()
    return next((name for name in ("xgboost", "lightgbm") if name in packages and is_fitted), "")


def booster_of(model: Any) -> Any:
    if not hasattr(model, "fit"):
        return model
    return model.get_booster() if library_of(model) == "xgboost" else model.booster_


def _xgboost(model: Any, is_sparse: bool) -> SourceModel:
    booster = booster_of(model)
    source = xgboost_json.read(json.loads(booster.save_raw("json")), stops_early=booster is not model)
    assert source.xgboost
    configured = json.loads(booster.save_config())["learner"]["gradient_booster"]
    settings = configured.get("gbtree", configured).get("tree_train_param", {})
    limits = {name: float(f"{float(settings[name]):.7g}") for name in ("gamma", "min_child_weight") if name in settings}
    # XGBoost takes every cell that a sparse matrix leaves out for missing.
    absent = {getattr(model, "missing", np.nan), *([0.0] if is_sparse else [])}
    columns = replace(source.columns, missing_numbers=tuple(float(each) for each in absent if not pd.isna(each)))
    return replace(source, columns=columns, xgboost=replace(source.xgboost, **limits))


def _categorical_columns(given: Any) -> list[int]:
    kinds = given.dtypes if isinstance(given, pd.DataFrame) else []
    return [column for column, kind in enumerate(kinds) if not pd.api.types.is_numeric_dtype(kind)]


def _categories(model: Any, source: SourceModel, given: Any) -> Mapping[int, Sequence[Label] | None]:
    """Return the categories of the model's columns. Where it does not hold them, those of the rows must stand in."""
    known, columns = source.columns.categories, _categorical_columns(given)
    if library_of(model) == "lightgbm":
        stored = booster_of(model).pandas_categorical or []
        if len(stored) == len(columns):
            return {
                column: np.asarray(labels, dtype=object).tolist()
                for column, labels in zip(columns, stored, strict=True)
            }
    from_rows = {k: pd.Categorical(given.iloc[:, k]).categories.tolist() for k in columns if k in known}
    return from_rows | {column: labels for column, labels in known.items() if labels is not None}


def read(model: Any, given: Any) -> SourceModel:
    """Read a model. `given` holds some rows, as the model takes them."""
    if library_of(model) == "xgboost":
        source = _xgboost(model, hasattr(given, "tocsr"))
    else:
        source = lightgbm_text.read(booster_of(model).model_to_string())
    if hasattr(model, "fit"):
        source = replace(source, title=type(model).__name__)
        if is_classifier(model) != bool(source.classes):
            raise cannot_show(source.title, msg("the objective {name}", name=str(model.objective)[:40]))
    return replace(source, columns=replace(source.columns, categories=_categories(model, source, given)))


def answers(model: Any, rows: Any) -> np.ndarray:
    """Return the model's own probabilities or numbers, for rows that may have codes in place of their categories."""
    options = {"validate_features": False} if library_of(model) == "xgboost" else {}
    if hasattr(model, "fit"):
        return getattr(model, "predict_proba" if is_classifier(model) else "predict")(rows, **options)
    return model.inplace_predict(rows, **options) if options else model.predict(rows)
