"""This module converts a fitted model to a treeviz tree or ensemble. Start reading at `from_sklearn`."""

import warnings
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
from sklearn.base import is_classifier
from sklearn.pipeline import Pipeline
from sklearn.utils import column_or_1d

from treeviz.api import ensembles, trees
from treeviz.arrays import Floats
from treeviz.data.rows import as_frame
from treeviz.data.schema import Schema
from treeviz.data.table import Table
from treeviz.data.target import Target
from treeviz.engine.ensembles.ensemble import Combination
from treeviz.engine.ensembles.fitted import FittedEnsemble
from treeviz.engine.prediction import end_nodes
from treeviz.engine.training import Training
from treeviz.engine.tree import Tree
from treeviz.errors import TreevizError
from treeviz.estimators import library_boosters, sklearn_models
from treeviz.estimators.base import Model
from treeviz.estimators.columns import DRAWN_COLUMNS, check_columns, without_repeats
from treeviz.estimators.inputs import checked_target, checked_weights
from treeviz.estimators.pipelines import origins
from treeviz.estimators.recounting import OTHER_ROWS, counted_tree, member_training, member_tree, recipe_of
from treeviz.explain.gradients import RecoveredBoosting
from treeviz.importing.opening import score_trees
from treeviz.importing.origins import Origin
from treeviz.importing.probing import Prober
from treeviz.importing.source import ONE_CLASS, Columns, Nodes, SourceModel, cannot_show
from treeviz.importing.targets import class_order, unnamed_target
from treeviz.messages import Text, msg, sentences

CHECKED_ROWS = 1_000  # An ensemble's answers are compared with the model's own on this many rows of X.
_TOLERANCE = 1e-4  # of the largest answer, since XGBoost adds up in 32 bits
_MISROUTED = msg("The model's way with row {row} of X cannot be shown. Pass the model alone, with the transformed X.")
_OTHER_CLASSES = msg("The classes of y are not the model's. Pass the y that it was fitted on.")
_BOOSTED = msg("Of the boosters that treeviz has not grown, only XGBoost's splits can be worked out again.")


def unwrapped(model: Any) -> tuple[list[Any], Any]:
    """Take a search or a pipeline apart, and return the steps that prepare the rows, and the model."""
    if hasattr(model, "best_estimator_"):
        return unwrapped(model.best_estimator_)
    if isinstance(model, Pipeline):
        *steps, last = (step for _, step in model.steps)
        inner, model = unwrapped(last)
        return [step for step in (*steps, *inner) if step not in (None, "passthrough")], model
    return [], model


def column_names(first_step: Any, X: Any) -> list[Any]:
    """Return the columns that a model or a pipeline was fitted on, or none if they had no names."""
    if not (library := library_boosters.library_of(first_step)):
        return list(getattr(first_step, "feature_names_in_", []))
    booster = library_boosters.booster_of(first_step)
    names = list((booster.feature_names if library == "xgboost" else booster.feature_name()) or [])
    if names == [f"Column_{k}" for k in range(len(names))]:
        return []
    own = getattr(X, "columns", [])  # Both libraries keep names as text, and LightGBM's have no spaces.
    spellings = {str(name).replace(" ", "_"): name for name in own} | {str(name): name for name in own}
    return [spellings.get(name, name) for name in names]


def _rows(first_step: Any, X: Any) -> pd.DataFrame:
    """Return X as a frame whose columns are in the model's order."""
    names = column_names(first_step, X)
    if not isinstance(X, pd.DataFrame):
        frame = as_frame(X)
        is_same_width = frame.shape[1] == len(names)
        return frame.set_axis(names if is_same_width else [f"x{k}" for k in range(frame.shape[1])], axis=1)
    if missing := [name for name in names if name not in X]:
        raise TreevizError(msg("X has no column {name!r}, which the model was fitted on.", name=missing[0]))
    return X[names] if names else X


def _check_shape(frame: pd.DataFrame, width: int, rows: int) -> None:
    if frame.shape != (rows, width) or not rows:
        fault = msg("X must have {count} columns, and a row for each value of y.", count=width)
        raise TreevizError(sentences(fault, DRAWN_COLUMNS if frame.shape[1] > width else ""))


def _classes(own: np.ndarray, y: Any) -> np.ndarray:
    """Return the model's classes. If it knows only their positions in sorted order, y names them."""
    labels = own if y is None else np.unique(column_or_1d(y))
    return labels if own.dtype.kind in "if" and np.array_equal(own, np.arange(len(labels))) else own


@dataclass(frozen=True)
class Fitted:
    """`Fitted` holds a model taken out of its pipeline, with the user's rows."""

    model: Any
    steps: list[Any]
    frame: pd.DataFrame
    is_named: bool  # whether the first step takes a DataFrame
    is_sparse: bool  # whether X was

    @classmethod
    def of(cls, model: Any, X: Any, y: Any) -> "Fitted":
        steps, model = unwrapped(model)
        first = steps[0] if steps else model
        frame = _rows(first, X)
        _check_shape(frame, getattr(first, "n_features_in_", frame.shape[1]), len(frame if y is None else y))
        return cls(model, steps, frame, bool(column_names(first, X)), hasattr(X, "tocsr"))

    def model_input(self, rows: Any) -> Any:
        """Return some of the rows as the pipeline hands them to the model."""
        given: Any = self.frame.iloc[rows]
        if self.is_sparse:
            given = given.astype(pd.SparseDtype(float, 0)).sparse.to_coo().tocsr()
        elif not self.is_named and (self.steps or not library_boosters.library_of(self.model)):
            given = given.to_numpy()
        for step in self.steps:
            given = step.transform(given)
        return given

    def prober(self, nodes: Sequence[Nodes], columns: Columns) -> Prober:
        frame, places, repeating = without_repeats(self.frame)
        sources = list(map(Origin, places))
        for step in self.steps:
            sources = origins(step, sources)
        if len(sources) != columns.width:
            _check_shape(self.frame, columns.width, len(frame))
        return Prober(nodes, columns, [*repeating, *self.steps], sources, frame, self.is_named)

    def with_target(self, y: Any, target: Target) -> pd.DataFrame:
        """Return the rows as one table, to open in the app."""
        frame = without_repeats(self.frame)[0]
        return frame if y is None or target.name in frame else frame.assign(**{target.name: np.asarray(y).ravel()})


def _table(prober: Prober, y: Any, classes: np.ndarray | None) -> Table:
    features, x = prober.encoded
    if y is None:
        labels = () if classes is None else tuple(classes.tolist())
        target, values = replace(unnamed_target(len(labels)), categories=labels), np.full(x.shape[1], np.nan)
    else:
        target, values = checked_target(y, classes)
    return Table(Schema(features, target), x, values, np.arange(len(values)))


def _check_tree(model: Any, tree: Tree, table: Table, leaves: np.ndarray) -> None:
    """Check that every row ends in the model's own leaf, and that classes which were named from y fit each leaf."""
    misrouted = np.flatnonzero(end_nodes(tree, table.x) != leaves)
    if len(misrouted):
        raise TreevizError(_MISROUTED.given(row=int(misrouted[0])))
    if table.schema.classes and list(table.schema.classes) != model.classes_.tolist():
        is_met = np.zeros(tree.answers.shape, dtype=bool)
        is_met[leaves, table.labels] = True
        if ((tree.answers > 0) & ~is_met)[leaves].any():
            raise TreevizError(_OTHER_CLASSES)


def _coded(prober: Prober, given: Any) -> Any:
    """Return the model's input as the numbers that its trees compare."""
    if hasattr(given, "tocsr"):
        return given.tocsr()
    return np.column_stack([prober.coded(cells, k) for k, (_, cells) in enumerate(pd.DataFrame(given).items())])


def _tree(fitted: Fitted, y: Any, sample_weight: Any) -> trees.Tree:
    model = fitted.model
    prober = fitted.prober([sklearn_models.tree_nodes(model)], sklearn_models.columns_of(model))
    table = _table(prober, y, _classes(model.classes_, y) if is_classifier(model) else None)
    given = Training(table, recipe_of(model, table.schema), checked_weights(sample_weight, len(table)))
    statistic: Any = "median" if model.criterion == "absolute_error" else "mean"
    tree = Tree(table.schema, given.recipe, tuple(prober.restated()[0]), statistic=statistic)
    coded = _coded(prober, fitted.model_input(slice(None))).astype(np.float32)
    _check_tree(model, tree, table, model.tree_.apply(coded))
    if y is None:
        return trees.Tree(member_tree(model, tree.nodes, table.schema), OTHER_ROWS, frame=fitted.frame)
    tree, training = counted_tree(model, tree, given)
    if training is None:
        check_columns(model, coded)
    counted, frame = None if tree.statistic == "mean" else table, fitted.with_target(y, table.schema.target)
    return trees.Tree(tree, training or OTHER_ROWS, counted=counted, frame=frame)


def _check_ensemble(fitted: Fitted, prober: Prober, model: FittedEnsemble, table: Table) -> None:
    """Check that the ensemble answers as the model does, and that classes which were named from y agree with it."""
    rows = np.unique(np.linspace(0, len(table) - 1, CHECKED_ROWS).astype(int))
    given, ours = fitted.model_input(rows), model.answers(table.x[:, rows])
    classes = list(model.schema.classes)
    is_named = classes != list(getattr(fitted.model, "classes_", range(len(classes))))
    if is_named and class_order(table.labels[rows], ours) != list(range(len(classes))):
        raise TreevizError(_OTHER_CLASSES)
    with warnings.catch_warnings(action="ignore"):
        if library_boosters.library_of(fitted.model):
            theirs = library_boosters.answers(fitted.model, _coded(prober, given))
        else:
            theirs = getattr(fitted.model, "predict_proba" if model.schema.classes else "predict")(given)
    theirs = theirs.reshape(len(rows), -1)
    if theirs.shape != ours.shape:  # A bare booster gives the second class's probability alone, or else the class.
        ours = ours[:, 1:] if len(model.start) == 1 else ours.argmax(axis=1)[:, None]
    is_same = np.isclose(ours, theirs, rtol=0, atol=_TOLERANCE * np.abs(theirs).max()).all(axis=1)
    if not is_same.all():
        raise TreevizError(_MISROUTED.given(row=int(rows[is_same.argmin()])))


def _source(fitted: Fitted) -> SourceModel:
    if hasattr(fitted.model, "classes_") and len(fitted.model.classes_) < 2:
        raise cannot_show(type(fitted.model).__name__, ONE_CLASS)
    if library_boosters.library_of(fitted.model):
        return library_boosters.read(fitted.model, fitted.model_input(slice(None)))
    return sklearn_models.read(fitted.model)


def _with_class_weights(forest: Any, table: Table, weights: Floats | None) -> Floats | None:
    """Multiply in the weights that a forest has for its classes, by which its members have drawn their rows."""
    if not isinstance(chosen := getattr(forest, "class_weight", None), dict):
        return weights
    of_classes = np.array([chosen.get(label, 1.0) for label in forest.classes_.tolist()])
    return of_classes[table.labels] * (1.0 if weights is None else weights)


def _ensemble(fitted: Fitted, y: Any, sample_weight: Any) -> ensembles.Ensemble:
    source = _source(fitted)
    prober, own = fitted.prober(source.trees, source.columns), getattr(fitted.model, "classes_", None)
    table = _table(
        prober, y, _classes(np.arange(source.classes) if own is None else own, y) if source.classes else None
    )
    weights, nodes = checked_weights(sample_weight, len(table)), prober.restated()
    trainings: list[Callable[[], Training] | Text]
    if source.assembly.combination is Combination.SUM:
        members, trainings = score_trees(nodes, table.schema.features), [_BOOSTED] * len(nodes)
    else:
        estimators = fitted.model.estimators_
        weights = None if y is None else _with_class_weights(fitted.model, table, weights)
        members = tuple(member_tree(*each, table.schema) for each in zip(estimators, nodes, strict=True))
        pairs = zip(estimators, members, strict=True)
        trainings = [partial(member_training, member, tree, table, weights) for member, tree in pairs]
    model = FittedEnsemble(members, table.schema, source.assembly, source.title, source.xgboost)
    _check_ensemble(fitted, prober, model, table)
    if y is None:
        trainings = [OTHER_ROWS] * len(members)
    elif model.xgboost:
        recovered = RecoveredBoosting(model, table, weights)
        trainings = [partial(recovered.training, member) for member in range(len(members))]
    return ensembles.Ensemble(model, trainings, fitted.with_target(y, table.schema.target))


def from_sklearn(model: Any, X: Any, y: Any = None, *, sample_weight: Any = None) -> trees.Tree | ensembles.Ensemble:
    """Convert a fitted tree to a `Tree`, or a fitted forest or booster to an `Ensemble`, that answers alike.

    The model may be scikit-learn's, XGBoost's or LightGBM's, the best of a search, or the end of a Pipeline, whose
    splits are then given in the columns and units of X. To explain the splits, X and y must be what it was fitted on.
    """
    steps, last = unwrapped(model)
    if isinstance(last, Model):
        if steps:
            fault = msg(
                "A treeviz estimator behind a pipeline is not converted. Pass it alone, with the transformed X."
            )
            raise TreevizError(fault)
        return last._as_treeviz()
    fitted = Fitted.of(model, X, y)
    is_one_tree = sklearn_models.is_tree(fitted.model) and fitted.model.n_outputs_ == 1
    return (_tree if is_one_tree else _ensemble)(fitted, y, sample_weight)
