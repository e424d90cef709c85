"""This module scores every feature at the root under each criterion, with a branch for each category."""

from dataclasses import replace

import numpy as np
import pandas as pd

from treeviz.data.feature import Feature
from treeviz.data.table import Table
from treeviz.engine.criteria import ENTROPY, GINI, SQUARED_ERROR
from treeviz.engine.recipes import CART
from treeviz.engine.search.best_splits import search
from treeviz.engine.splits import Partition, Split, Threshold
from treeviz.engine.training import Training
from treeviz.explain.calculation import Calculation, calculate


def at_root(table: Table, criterion: str) -> list[Calculation]:
    """Work out each feature's best split at the root. One with a single value has one branch, and gains nothing."""
    training = Training(table, replace(CART, criterion=criterion, categories="multiway"))
    scores = search(training, training.root)

    def best(index: int, feature: Feature) -> Split:
        if np.isfinite(scores.gain[0, index]):
            return scores.split(0, index)
        return Partition(index, ((0,),), has_rest=True) if feature.is_categorical else Threshold(index, np.inf, np.inf)

    return [calculate(training, training.root, best(*each)) for each in enumerate(table.schema.features)]


def _threshold(feature: Feature, split: Split) -> object:
    if not split.as_threshold or np.isinf(split.as_threshold.value):
        return np.nan
    value = split.as_threshold.value
    if feature.kind == "time":
        return pd.Timedelta(seconds=value)
    return pd.Timestamp(feature.show(value)) if feature.is_date else value


def gain_table(table: Table) -> pd.DataFrame:
    features = table.schema.features

    def thresholds(calculations: list[Calculation]) -> list[object]:
        return [_threshold(feature, each.split) for feature, each in zip(features, calculations, strict=True)]

    calculations = at_root(table, ENTROPY.name if table.schema.classes else SQUARED_ERROR.name)
    columns: dict[str, object] = {"gain": [each.gain for each in calculations]}
    if table.schema.classes:
        by_gini = at_root(table, GINI.name)
        columns |= {
            "split_info": [each.split_info for each in calculations],
            "gain_ratio": [each.ratio for each in calculations],
            "threshold": thresholds(calculations),
            "gini_index": [each.after if each.known.weight else np.nan for each in by_gini],
            "gini_threshold": thresholds(by_gini),
        }
    else:
        columns |= {"squared_error": [each.loss_after for each in calculations], "threshold": thresholds(calculations)}
    return pd.DataFrame(columns, index=pd.Index(table.schema.names, name="feature"))


def ranks(scores: pd.Series, lower_is_better: bool = False) -> pd.Series:
    """Rank scores from 1. Scores that differ only by rounding share a rank."""
    rounded = (scores / (scores.abs().max() or 1)).round(10)
    return rounded.rank(method="min", ascending=lower_is_better, na_option="bottom").astype(int)
