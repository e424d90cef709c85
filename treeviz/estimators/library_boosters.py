"""This module reads live XGBoost and LightGBM models through the files that they write, and imports neither library."""

import json
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
from sklearn.base import is_classifier

from treeviz.data.feature import Label
from treeviz.errors import TreevizError
from treeviz.importing import lightgbm_text, xgboost_json
from treeviz.importing.source import Columns, SourceModel, cannot_show
from treeviz.messages import msg, quoted


def library_of(model: Any) -> str:
    """Return "xgboost" or "lightgbm" for a fitted model of that library, and otherwise ""."""
    packages = {kind.__module__.partition(".")[0] for kind in type(model).__mro__}
    is_fitted = not hasattr(model, "fit") or getattr(model, "__sklearn_is_fitted__", bool)()
    return next((name for name in ("xgboost", "lightgbm") if name in packages and is_fitted), "")


def booster_of(model: Any) -> Any:
    if not hasattr(model, "fit"):
        return model
    return model.get_booster() if library_of(model) == "xgboost" else model.booster_


def _not_as_fitted(column: object) -> TreevizError:
    fault = msg("Give {column} as the pandas categories that the model was fitted on, in the same order.")
    return TreevizError(fault.given(column=quoted(column)))


def _xgboost_categories(document: object, columns: Columns, given: Any) -> dict[int, Sequence[Label]]:
    """Return the categories that XGBoost holds. Where it has none whole, the rows must declare them or hold codes."""
    known = {column: labels for column, labels in columns.categories.items() if labels is not None}
    for column in columns.categories.keys() - known.keys():
        cells = given.iloc[:, column] if isinstance(given, pd.DataFrame) else None
        if cells is not None and not pd.api.types.is_numeric_dtype(cells):
            known[column] = cells.cat.categories.tolist() if cells.dtype == "category" else []
            if not (known[column] and xgboost_json.could_be_stored(document, column, known[column])):
                raise _not_as_fitted(cells.name)
    return known


def _xgboost(model: Any, given: Any) -> SourceModel:
    booster = booster_of(model)
    document = json.loads(booster.save_raw("json"))
    source = xgboost_json.read(document, stops_early=booster is not model)
    assert source.xgboost
    configured = json.loads(booster.save_config())["learner"]["gradient_booster"]
    settings = configured.get("gbtree", configured).get("tree_train_param", {})
    limits = {name: float(f"{float(settings[name]):.7g}") for name in ("gamma", "min_child_weight") if name in settings}
    # XGBoost takes every cell that a sparse matrix leaves out for missing.
    absent = {getattr(model, "missing", np.nan), *([0.0] if hasattr(given, "tocsr") else [])}
    columns = replace(
        source.columns,
        categories=_xgboost_categories(document, source.columns, given),
        missing_numbers=tuple(float(each) for each in absent if not pd.isna(each)),
    )
    return replace(source, columns=columns, xgboost=replace(source.xgboost, **limits))


def _lightgbm(model: Any, given: Any) -> SourceModel:
    """Read a model. As in LightGBM, its lists of categories go to the rows' categorical columns in turn."""
    booster = booster_of(model)
    source, stored = lightgbm_text.read(booster.model_to_string()), booster.pandas_categorical or []
    kinds = given.dtypes if isinstance(given, pd.DataFrame) else []
    columns = [column for column, kind in enumerate(kinds) if not pd.api.types.is_numeric_dtype(kind)]
    if len(columns) == len(stored):
        lists = (np.asarray(labels, dtype=object).tolist() for labels in stored)
        return replace(source, columns=replace(source.columns, categories=dict(zip(columns, lists, strict=True))))
    if None in source.columns.categories.values():
        raise TreevizError(
            msg("Give each column that the model was fitted on as pandas categories in that type again.")
        )
    return source


def read(model: Any, given: Any) -> SourceModel:
    """Read a model. `given` holds the rows as the model takes them."""
    source = (_xgboost if library_of(model) == "xgboost" else _lightgbm)(model, given)
    for column, labels in source.columns.categories.items() if not hasattr(given, "tocsr") else ():
        cells = pd.DataFrame(given).iloc[:, column].dropna()
        if len(cells) and not cells.astype(object).isin(labels).any():
            raise _not_as_fitted(cells.name)
    if hasattr(model, "fit"):
        source = replace(source, title=type(model).__name__)
        if is_classifier(model) != bool(source.classes):
            raise cannot_show(source.title, msg("the objective {name}", name=str(model.objective)[:40]))
    return source


def answers(model: Any, rows: Any) -> np.ndarray:
    """Return the model's own probabilities or numbers, for rows that may have codes in place of their categories."""
    options = {"validate_features": False} if library_of(model) == "xgboost" else {}
    if hasattr(model, "fit"):
        return getattr(model, "predict_proba" if is_classifier(model) else "predict")(rows, **options)
    return model.inplace_predict(rows, **options) if options else model.predict(rows)
