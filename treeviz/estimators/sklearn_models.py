"""This module reads scikit-learn's fitted trees, forests and boosters. No other reads what it keeps privately."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd
from sklearn.base import is_classifier

from treeviz.arrays import Floats
from treeviz.data.feature import Label
from treeviz.engine.ensembles.ensemble import Combination
from treeviz.engine.ensembles.fitted import Assembly
from treeviz.engine.ensembles.links import Link
from treeviz.engine.splits import Threshold
from treeviz.engine.tree import Node, Reason
from treeviz.errors import TreevizError
from treeviz.files import limits
from treeviz.importing.source import (
    Columns,
    Fork,
    Nodes,
    SourceModel,
    at_threshold,
    by_category,
    cannot_show,
    in_32_bits,
    score_nodes,
)
from treeviz.messages import msg
from treeviz.numerics import TOLERANCE, leaders


def is_tree(model: Any) -> bool:
    return hasattr(getattr(model, "tree_", None), "children_left")


def is_a(model: Any, *names: str) -> bool:
    """Tell whether a model's class has one of these names, or derives from one that has. No library is imported."""
    return any(kind.__name__ in names for kind in type(model).__mro__)


def _categories(model: Any) -> Mapping[int, Sequence[Label]]:
    """Return the categories of each column that a model has encoded itself."""
    if getattr(model, "_preprocessor", None) is None:
        return {}
    columns, encoder = np.flatnonzero(model.is_categorical_).tolist(), model._preprocessor.transformers_[0][1]
    labels = ([label for label in each.tolist() if label is None or not pd.isna(label)] for each in encoder.categories_)
    return dict(zip(columns, labels, strict=True))


def _codes_sent_left(tree: Any, index: int) -> list[int]:
    """Ask a categorical split about every code, in a stump of its own. Some splits keep only the seed of a hash."""
    kind, arguments, state = tree.__reduce__()
    places, column = [index, *np.flatnonzero(tree.children_left < 0)[:2]], tree.feature[index]
    nodes, stump = state["nodes"][places], kind(*arguments)
    nodes["left_child"][0], nodes["right_child"][0] = 1, 2
    stump.__setstate__(state | {"node_count": 3, "max_depth": 1, "nodes": nodes, "values": state["values"][places]})
    trials = np.zeros((tree._n_categories[column], tree.n_features), dtype=np.float32)
    trials[:, column] = np.arange(len(trials))
    return np.flatnonzero(stump.apply(trials) == 1).tolist()


def _forks(tree: Any, columns: Sequence[int]) -> dict[int, Fork]:
    """Return the splits of a fitted tree's arrays. `columns` has the model's column for each of the tree's own."""
    inner, forks = np.flatnonzero(tree.children_left >= 0), {}
    kinds = getattr(tree, "split_kind", np.zeros(tree.node_count))
    arrays = tree.feature, tree.threshold, tree.missing_go_to_left, tree.children_left, tree.children_right, kinds
    for index, own, value, missing_goes_left, left, right, kind in zip(
        inner.tolist(), *(array[inner].tolist() for array in arrays), strict=True
    ):
        if kind:
            forks[index] = by_category(columns[own], _codes_sent_left(tree, index), left, right, missing_goes_left)
        else:
            forks[index] = at_threshold(in_32_bits(columns[own], value, int(not missing_goes_left)), left, right)
    return forks


def _shares(values: Floats) -> Floats:
    """Return the class shares. scikit-learn lets rounding break a tie, so such a lead is widened to count here too."""
    tied = np.flatnonzero(leaders(values).argmax(axis=1) != values.argmax(axis=1))
    values[tied, values[tied].argmax(axis=1)] *= 1 + 10 * TOLERANCE
    return values / values.sum(axis=1, keepdims=True)


def tree_nodes(model: Any, columns: Sequence[int] | None = None, classes: Sequence[Any] | None = None) -> Nodes:
    """Return a tree's nodes with its own counts, in its own order. It may know only some of an ensemble's `classes`."""
    tree = model.tree_
    values, spreads = tree.value[:, 0].copy(), np.sqrt(np.maximum(tree.impurity, 0))
    if is_classifier(model):
        classes = model.classes_ if classes is None else classes
        values, spreads = np.zeros((tree.node_count, len(classes))), np.zeros(tree.node_count)
        values[:, pd.Index(classes).get_indexer(model.classes_)] = _shares(tree.value[:, 0].copy())
    forks = _forks(tree, range(tree.n_features) if columns is None else columns)
    arrays = tree.n_node_samples, tree.weighted_n_node_samples, values, spreads, tree.impurity <= 0
    return [
        Node(rows, weight, tuple(answer), spread, Reason.IMPORTED, *forks[index])
        if index in forks
        else Node(rows, weight, tuple(answer), spread, Reason.PURE if is_pure else Reason.IMPORTED)
        for index, (rows, weight, answer, spread, is_pure) in enumerate(zip(*(a.tolist() for a in arrays), strict=True))
    ]


def columns_of(model: Any) -> Columns:
    return Columns(model.n_features_in_, categories=_categories(model))


def _class_count(model: Any) -> int:
    return len(model.classes_) if is_classifier(model) else 0


def _checked_members(model: Any) -> list[Any]:
    members, name = np.ravel(model.estimators_).tolist(), type(model).__name__
    if others := [member for member in members if not is_tree(member)]:
        raise cannot_show(name, msg("members of the kind {kind}", kind=type(others[0]).__name__))
    if members[0].n_outputs_ != 1:
        raise cannot_show(name, msg("several targets"))
    if any(map(_categories, members)):
        raise cannot_show(name, msg("members that each encode their own categories"))
    sizes = [member.tree_.node_count for member in members]
    limits.check_model(len(members), sum(sizes), max(member.tree_.max_depth for member in members))
    return members


def _averaged(model: Any) -> SourceModel:
    """Read a forest or a bagged model, whose members know the classes only by their positions."""
    members, classes = _checked_members(model), _class_count(model)
    if classes and getattr(members[0], "monotonic_cst", None) is not None:
        raise cannot_show(type(model).__name__, msg("probabilities that monotonic_cst has changed"))
    drawn = [each.tolist() for each in getattr(model, "estimators_features_", [])] or [None] * len(members)
    trees = [tree_nodes(member, columns, range(classes)) for member, columns in zip(members, drawn, strict=True)]
    assembly = Assembly(Combination.MEAN, (1.0,) * len(trees), (0.0,) * (classes or 1), Link())
    return SourceModel(type(model).__name__, columns_of(model), trees, assembly, classes)


def _adaboost(model: Any) -> SourceModel:
    members, classes = _checked_members(model), _class_count(model)
    factors = tuple(model.estimator_weights_[: len(members)].tolist())
    assembly = Assembly(Combination.VOTE, factors, (0.0,) * classes, Link("samme", classes))
    trees = [tree_nodes(member, None, model.classes_) for member in members]
    return SourceModel(type(model).__name__, columns_of(model), trees, assembly, classes)


def _boosted(model: Any, trees: list[Nodes], factor: float, start: Floats) -> SourceModel:
    classes = _class_count(model)
    if classes:
        scored = (1,) if classes == 2 else tuple(range(classes))
        link = Link("logit", classes, scored, 2.0 if model.loss == "exponential" else 1.0)
    else:
        link = Link("log" if model.loss in ("poisson", "gamma") else "identity")
    assembly = Assembly(Combination.SUM, (factor,) * len(trees), tuple(start.ravel().tolist()), link)
    return SourceModel(type(model).__name__, columns_of(model), trees, assembly, classes)


def _gradient_boosting(model: Any) -> SourceModel:
    if model.init_ != "zero" and not is_a(model.init_, "DummyClassifier", "DummyRegressor"):
        raise cannot_show(type(model).__name__, msg("a start that depends on the row"))
    trees = [
        score_nodes(
            _forks(tree, range(tree.n_features)), tree.value.ravel().tolist(), tree.weighted_n_node_samples.tolist()
        )
        for tree in (member.tree_ for member in _checked_members(model))
    ]
    start = model._raw_predict_init(np.zeros((1, model.n_features_in_), dtype=np.float32))
    return _boosted(model, trees, float(model.learning_rate), start)


def _histogram_nodes(predictor: Any, columns: list[int]) -> Nodes:
    nodes, forks = predictor.nodes, {}
    for index in np.flatnonzero(nodes["is_leaf"] == 0).tolist():
        node = dict(zip(nodes.dtype.names, nodes[index].tolist(), strict=True))
        column, left, right = columns[node["feature_idx"]], node["left"], node["right"]
        if node["is_categorical"]:
            words = predictor.raw_left_cat_bitsets[node["bitset_idx"]]
            codes = np.flatnonzero(words[:, None] >> np.arange(32, dtype=np.uint32) & 1).tolist()
            forks[index] = by_category(column, codes, left, right, node["missing_go_to_left"])
        else:
            value, missing = node["num_threshold"], int(not node["missing_go_to_left"])
            forks[index] = at_threshold(Threshold(column, value, value, missing=missing), left, right)
    return score_nodes(forks, nodes["value"].tolist(), nodes["count"].astype(np.float64).tolist())


def _histogram_boosting(model: Any) -> SourceModel:
    predictors, categorical = [each for round_ in model._predictors for each in round_], _categories(model)
    limits.check_model(len(predictors), sum(len(each.nodes) for each in predictors))
    columns = [*categorical, *(k for k in range(model.n_features_in_) if k not in categorical)]  # the trees' own order
    return _boosted(model, [_histogram_nodes(each, columns) for each in predictors], 1.0, model._baseline_prediction)


def read(model: Any) -> SourceModel:
    """Read a fitted ensemble, or refuse it by name."""
    name = type(model).__name__
    if is_a(model, "BaseHistGradientBoosting") and hasattr(model, "_predictors"):
        return _histogram_boosting(model)
    if hasattr(model, "estimators_"):
        if is_a(model, "AdaBoostRegressor"):
            raise cannot_show(name, msg("a weighted median in place of a sum"))
        if is_a(model, "BaseGradientBoosting"):
            return _gradient_boosting(model)
        if is_a(model, "AdaBoostClassifier"):
            return _adaboost(model)
        if is_a(model, "ForestClassifier", "ForestRegressor", "BaggingClassifier", "BaggingRegressor"):
            return _averaged(model)
    fault = msg("from_sklearn needs a fitted tree, forest or booster with one target, which this {model} is not.")
    raise TreevizError(fault.given(model=name))
