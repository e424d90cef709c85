"""This module converts a fitted scikit-learn tree to a treeviz tree. Start reading at `from_sklearn`."""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
from sklearn.base import is_classifier
from sklearn.pipeline import Pipeline
from sklearn.utils import column_or_1d

from treeviz import api
from treeviz.arrays import Floats
from treeviz.data.feature import CellFormat, Feature
from treeviz.data.rows import as_frame
from treeviz.data.schema import Schema
from treeviz.data.table import Table
from treeviz.data.vectorizing import as_categories, whole_range
from treeviz.engine.prediction import end_nodes
from treeviz.engine.recipes import Recipe
from treeviz.engine.routing import descend
from treeviz.engine.settings import make_recipe
from treeviz.engine.training import Training
from treeviz.engine.tree import Node, Reason, Tree
from treeviz.errors import TreevizError
from treeviz.estimators.columns import DRAWN_COLUMNS, check_columns, without_repeats
from treeviz.estimators.inputs import checked_target, checked_weights
from treeviz.estimators.pipelines import Origin, origins
from treeviz.estimators.questions import ImportedSplit, Prober
from treeviz.estimators.recounting import recounted
from treeviz.files.text import unique_names
from treeviz.messages import msg, quoted, sentences
from treeviz.numerics import TOLERANCE, leaders

_CRITERIA = {"gini": "gini", "entropy": "entropy", "log_loss": "entropy"}
_OTHER_ROWS = msg(
    "X and y do not give the model's own counts, so its nodes cannot be worked out from them. Pass from_sklearn the "
    "rows that the model was fitted on, and any sample_weight."
)


def _unwrapped(model: Any) -> tuple[list[Any], Any]:
    """Take a search or a pipeline apart, and return the steps that prepare the rows, and the tree."""
    if hasattr(model, "best_estimator_"):
        return _unwrapped(model.best_estimator_)
    if isinstance(model, Pipeline):
        *steps, last = (step for _, step in model.steps)
        inner, tree = _unwrapped(last)
        return [step for step in (*steps, *inner) if step not in (None, "passthrough")], tree
    name = type(model).__name__
    if hasattr(model, "estimators_"):
        raise TreevizError(msg("{model} has many trees. Pass one of its estimators_.", model=name))
    if not hasattr(getattr(model, "tree_", None), "children_left") or model.n_outputs_ != 1:
        fault = msg(
            "from_sklearn needs a fitted scikit-learn decision tree with one target, which this {model} is not."
        )
        raise TreevizError(fault.given(model=name))
    return [], model


def _rows(first_step: Any, X: Any) -> pd.DataFrame:
    """Return X as a frame whose columns are in the model's order."""
    names = list(getattr(first_step, "feature_names_in_", []))
    if not isinstance(X, pd.DataFrame):
        frame = as_frame(X)
        is_same_width = frame.shape[1] == len(names)
        return frame.set_axis(names if is_same_width else [f"x{k}" for k in range(frame.shape[1])], axis=1)
    if missing := [name for name in names if name not in X]:
        raise TreevizError(msg("X has no column {name!r}, which the model was fitted on.", name=missing[0]))
    return X[names] if names else X


def _classes(model: Any, y: Any) -> np.ndarray | None:
    """Return the model's classes. A forest's member knows only their positions in sorted order, so y names them."""
    if not is_classifier(model):
        return None
    own, labels = model.classes_, np.unique(column_or_1d(y))
    return labels if own.dtype.kind in "if" and np.array_equal(own, np.arange(len(labels))) else own


def _column(name: str, cells: pd.Series, uses: list[Origin]) -> tuple[Feature, Floats]:
    """Read a column as categories or as numbers, whichever the pipeline takes it for."""
    ways = {origin.is_encoded for origin in uses if not origin.is_indicator}
    if len(ways) > 1:
        fault = msg("The pipeline takes {column} both as numbers and as categories, which one tree cannot show.")
        raise TreevizError(fault.given(column=quoted(name)))
    numbers = pd.to_numeric(cells, errors="coerce")
    if ways == {True} or cells.dtype.kind == "b" or (not ways and numbers.count() < cells.count()):
        declared = pd.Series([label for origin in uses for label in origin.declared], dtype=object).dropna()
        feature, values = as_categories(name, cells.astype(object).infer_objects(), tuple(declared.infer_objects()))
        is_text = cells.dtype.kind == "O" and not all(isinstance(label, bool) for label in feature.categories)
        feature = replace(feature, cell_format=CellFormat(is_verbatim=is_text))
    elif numbers.count() < cells.count():
        fault = msg("The column {column} holds text, but the model takes numbers. Pass the whole pipeline.")
        raise TreevizError(fault.given(column=quoted(name)))
    else:
        values = numbers.to_numpy(np.float64, na_value=np.nan)
        feature = Feature(name, "number", whole=whole_range(values))
    return replace(feature, names_missing=bool(np.isnan(values).any())), values


def _table(model: Any, prober: Prober, y: Any) -> Table:
    uses: list[list[Origin]] = [[] for _ in prober.frame.columns]
    for origin in dict.fromkeys(prober.origins):
        uses[origin.column].append(origin)
    names = unique_names(prober.frame.columns)[0]
    features, x = zip(*(_column(names[k], prober.frame.iloc[:, k], uses[k]) for k in prober.columns), strict=True)
    target, values = checked_target(y, _classes(model, y))
    return Table(Schema(features, target), np.array(x), values, np.arange(len(values)))


def _recipe(model: Any, schema: Schema) -> Recipe:
    weights = getattr(model, "class_weight", None)
    if isinstance(weights, dict):
        labels = zip(model.classes_.tolist(), schema.classes, strict=True)
        weights = {label: weights[own] for own, label in labels if own in weights}
    criterion = _CRITERIA.get(model.criterion, "squared_error")
    limits = {
        "min_samples_leaf": max(1, model.min_samples_leaf),
        "min_weight_fraction_leaf": model.min_weight_fraction_leaf,
    }
    return make_recipe(schema, "cart", criterion=criterion, class_weight=weights, **limits)


def _shares(values: Floats) -> Floats:
    """Return the class shares. scikit-learn lets rounding break a tie, so such a lead is widened to count here too."""
    if leaders(values).argmax() != values.argmax():
        values[values.argmax()] *= 1 + 10 * TOLERANCE
    return values / values.sum()


def _tree(model: Any, training: Training, questions: dict[int, ImportedSplit]) -> Tree:
    """Build the tree with the model's own counts, and its own numbering of the nodes."""
    source, schema, nodes = model.tree_, training.table.schema, []
    columns = (source.n_node_samples, source.weighted_n_node_samples, source.impurity)
    branches = list(zip(source.children_left.tolist(), source.children_right.tolist(), strict=True))
    for index, (rows, weight, impurity) in enumerate(zip(*(column.tolist() for column in columns), strict=True)):
        values = source.value[index, 0].copy()
        answer, spread = (_shares(values), 0.0) if schema.classes else (values, max(0.0, impurity) ** 0.5)
        node = Node(rows, weight, tuple(answer.tolist()), spread, Reason.IMPORTED)
        if index in questions:
            split, is_swapped = questions[index]
            node = node._replace(split=split, children=branches[index][:: -1 if is_swapped else 1])
        nodes.append(node._replace(reason=Reason.PURE) if index not in questions and impurity <= 0 else node)
    statistic: Any = "median" if model.criterion == "absolute_error" else "mean"
    return Tree(schema, training.recipe, tuple(nodes), statistic=statistic)


def _check(model: Any, tree: Tree, table: Table, prepared: Any) -> None:
    """Check that every row ends in the model's own leaf, and that classes which were named from y fit each leaf."""
    leaves = model.tree_.apply(prepared)
    misrouted = np.flatnonzero(end_nodes(tree, table.x) != leaves)
    if len(misrouted):
        fault = msg("The model's way with row {row} of X cannot be shown. Pass the tree alone, with the transformed X.")
        raise TreevizError(fault.given(row=int(misrouted[0])))
    if table.schema.classes and list(table.schema.classes) != model.classes_.tolist():
        is_met = np.zeros(tree.answers.shape, dtype=bool)
        is_met[leaves, table.labels] = True
        if ((tree.answers > 0) & ~is_met)[leaves].any():
            raise TreevizError(msg("The classes of y are not the model's. Pass the y that it was fitted on."))


def _with_spreads(tree: Tree, training: Training) -> Tree:
    """Compute each node's spread from its rows, since the model's impurity is a variance under only some criteria."""
    frontiers = (frontier for frontier, _ in descend(tree, training.table.x, training.root))
    spreads = (zip(each.nodes.tolist(), training.summary(each).spreads.tolist(), strict=True) for each in frontiers)
    return tree.changed({index: tree.nodes[index]._replace(spread=s) for some in spreads for index, s in some})


def from_sklearn(model: Any, X: Any, y: Any, *, sample_weight: Any = None) -> api.Tree:
    """Convert a fitted decision tree, given the rows that it was fitted on, to a treeviz tree that answers alike.

    It may be a forest's member, the best of a search, or the end of a Pipeline, whose splits are then given in the
    columns and units of X.
    """
    steps, model = _unwrapped(model)
    first = steps[0] if steps else model
    frame = _rows(first, X)
    width = getattr(first, "n_features_in_", frame.shape[1])
    if frame.shape != (len(y), width):
        fault = msg("X must have {count} columns, and a row for each value of y.", count=width)
        raise TreevizError(sentences(fault, DRAWN_COLUMNS if frame.shape[1] > width else ""))
    frame, places, repeating = without_repeats(frame)
    sources = list(map(Origin, places))
    for step in steps:
        sources = origins(step, sources)
    prober = Prober(model.tree_, [*repeating, *steps], sources, frame, hasattr(first, "feature_names_in_"))
    table = _table(model, prober, y)
    given = Training(table, _recipe(model, table.schema), checked_weights(sample_weight, len(table)))
    tree = _tree(model, given, prober.questions(table.schema.features, table.x))
    prepared = prober.prepared(frame)
    _check(model, tree, table, prepared)
    training = recounted(given, tree, model.random_state)
    if training is None:
        check_columns(model, prepared)
    if training is None and table.schema.classes and getattr(model, "monotonic_cst", None) is not None:
        raise TreevizError(msg("monotonic_cst has changed the model's probabilities, so its counts cannot be shown."))
    if not table.schema.classes and (training or model.criterion in ("absolute_error", "poisson")):
        tree = _with_spreads(tree, training or given)
    if training is None and not table.schema.classes and tree.statistic == "mean":
        tree = replace(tree, statistic="other")
    is_weighted = training.has_fractional_weights if training else any(node.weight % 1 for node in tree.nodes)
    tree = replace(tree, has_fractional_weights=is_weighted).compacted()
    return api.Tree(tree, training or _OTHER_ROWS, counted=None if tree.statistic == "mean" else table)
