"""Trees and forests that follow scikit-learn's estimator protocol, and its trees as treeviz trees."""

from dataclasses import replace
from numbers import Real
from typing import Any, Self

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator, ClassifierMixin, RegressorMixin, is_classifier
from sklearn.utils import assert_all_finite, check_consistent_length, check_random_state, column_or_1d
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_array, check_is_fitted, validate_data

from treeviz.api import Tree
from treeviz.arrays import Floats
from treeviz.data.dataset import build
from treeviz.data.feature import Feature
from treeviz.data.matching import Matcher
from treeviz.data.roles import Roles
from treeviz.data.schema import Schema
from treeviz.data.table import Table
from treeviz.data.target import ClassTarget, NumberTarget, Target
from treeviz.engine import prediction
from treeviz.engine.fitting import fit
from treeviz.engine.forest import grow_forest, usual_feature_count
from treeviz.engine.importing import imported
from treeviz.engine.recipes import Recipe
from treeviz.engine.settings import SETTINGS, make_recipe, whole_number
from treeviz.engine.training import Training
from treeviz.errors import TreevizError
from treeviz.files import limits
from treeviz.files.formats.frames import from_frame
from treeviz.files.reading import Reading
from treeviz.files.text import unique_names
from treeviz.messages import msg

MOST_WEIGHT = 1e100  # so that no sum of weights overflows


def _target(y: Any, classes: np.ndarray | None) -> tuple[Target, Floats]:
    name = y.name if isinstance(y, pd.Series) and isinstance(y.name, str) else "target"
    values = column_or_1d(y)
    if classes is None:
        return NumberTarget(name, "number"), check_array(values, ensure_2d=False, dtype=np.float64, copy=True)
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


def _weights(sample_weight: Any, rows: int) -> Floats | None:
    if sample_weight is None:
        return None
    given = np.full(rows, sample_weight) if isinstance(sample_weight, Real) else sample_weight
    weights = check_array(given, ensure_2d=False, dtype=np.float64, copy=True, input_name="sample_weight")
    if weights.shape != (rows,):
        raise TreevizError(msg("sample_weight must be one number, or one for each of the {rows:,} rows.", rows=rows))
    if weights.min() < 0 or weights.max() > MOST_WEIGHT:
        raise TreevizError(msg("Each sample_weight must be from 0 to {most:g}.", most=MOST_WEIGHT))
    if weights.max() < 1 / MOST_WEIGHT:
        raise TreevizError(msg("Every sample_weight is zero, or all but zero. Give some row a weight."))
    return weights


class _Model(BaseEstimator):
    algorithm: str

    def _keep(self, parameters: dict[str, Any]) -> None:
        for name in parameters.keys() - {"self"}:
            setattr(self, name, parameters[name])

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = True
        return tags

    def _frame(self, X: Any, reset: bool) -> pd.DataFrame:
        is_frame = isinstance(X, pd.DataFrame)
        options = {"skip_check_array": True} if is_frame else {"ensure_all_finite": "allow-nan", "dtype": np.float64}
        X = validate_data(self, X, reset=reset, **options)
        names = getattr(self, "feature_names_in_", [f"x{k}" for k in range(self.n_features_in_)])
        return from_frame(pd.DataFrame(X).set_axis(names, axis=1)).frame

    def _table(self, X: Any, y: Any) -> Table:
        if y is None:
            raise TreevizError(
                msg("{model} requires y to be passed, but the target y is None.", model=type(self).__name__)
            )
        frame, labels = self._frame(X, reset=True), column_or_1d(y, warn=True)
        check_consistent_length(frame, labels)
        if is_classifier(self):
            assert_all_finite(labels, input_name="y")
            check_classification_targets(labels)
            self.classes_ = np.unique(labels)
        target, values = _target(y, self.classes_ if is_classifier(self) else None)
        # The reader wants a target, but y must not be guessed at, so it gets a stand-in.
        raw = from_frame(pd.concat([frame, pd.Series(0.0, frame.index, name="")], axis=1))
        read = build(raw, Reading(), Roles(-1, "regression", ignore=())).table
        self._columns = list(frame.columns)
        return replace(read, schema=Schema(read.schema.features, target), y=values)

    def _recipe(self, schema: Schema) -> Recipe:
        """None leaves a setting at the algorithm's own value. For `prune`, None is a choice, so "default" does."""
        given = {name: value for name, value in self.get_params().items() if name in SETTINGS}
        usual = dict.fromkeys(given) | {"prune": "default"}
        return make_recipe(schema, self.algorithm, **{k: v for k, v in given.items() if v != usual[k]})

    def _set_importances(self, schema: Schema, shares: Floats) -> None:
        self._schema = schema
        self.feature_importances_ = pd.Series(shares, schema.names).reindex(self._columns, fill_value=0.0).to_numpy()

    def _encoded(self, X: Any) -> Floats:
        check_is_fitted(self)
        matcher = Matcher(from_frame(self._frame(X, reset=False)), Reading())
        return matcher.features(self._schema)

    def _answers(self, X: Any) -> Floats:
        raise NotImplementedError


class _Classifier(ClassifierMixin, _Model):
    def predict_proba(self, X: Any) -> Floats:
        return self._answers(X)

    def predict(self, X: Any) -> np.ndarray:
        blend = self._answers(X)
        return self.classes_[self._schema.target.decide(blend).astype(int)]


class _Regressor(RegressorMixin, _Model):
    def predict(self, X: Any) -> Floats:
        return self._answers(X)[:, 0]


class _OneTree(_Model):
    def __init__(
        self,
        algorithm: str = "cart",
        *,
        criterion: str | None = None,
        categories: str | None = None,
        max_depth: int | None = None,
        max_leaf_nodes: int | None = None,
        min_samples_split: int | None = None,
        min_samples_leaf: int | None = None,
        min_gain: float | None = None,
        class_weight: Any = None,
        above_average: bool | None = None,
        root: str | None = None,
        prune: str | None = "default",
        ccp_alpha: float | None = None,
        cp: float | None = None,
        confidence: float | None = None,
        validation: pd.DataFrame | None = None,
    ) -> None:
        self._keep(locals())

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        """A row of weight 2 scores as two such rows would, but the limits on rows count it once."""
        table = self._table(X, y)
        schema, rows = table.schema, None
        training = Training(table, self._recipe(schema), _weights(sample_weight, len(table)))
        if self.validation is not None:
            rows = Matcher(from_frame(self.validation), Reading()).table(schema)
        self._grown = fit(training, rows)
        self.tree_ = Tree(self._grown, training)
        self._set_importances(schema, prediction.importances(self._grown))
        return self

    def _answers(self, X: Any) -> Floats:
        x = self._encoded(X)
        return prediction.answers(self._grown, x)


class _ManyTrees(_Model):
    def __init__(
        self,
        n_estimators: int = 100,
        *,
        algorithm: str = "cart",
        max_features: int | None = None,
        criterion: str | None = None,
        categories: str | None = None,
        max_depth: int | None = None,
        max_leaf_nodes: int | None = None,
        min_samples_split: int | None = None,
        min_samples_leaf: int | None = None,
        min_gain: float | None = None,
        class_weight: Any = None,
        random_state: Any = None,
    ) -> None:
        self._keep(locals())

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        """A row of weight 2 is drawn twice as often."""
        table = self._table(X, y)
        features = usual_feature_count(table.schema) if self.max_features is None else self.max_features
        size, features = whole_number("n_estimators", self.n_estimators, 1), whole_number("max_features", features, 1)
        seed = int(check_random_state(self.random_state).randint(2**31 - 1))
        whole = Training(table, self._recipe(table.schema).unpruned, _weights(sample_weight, len(table)))
        self._forest = grow_forest(whole, size, features, seed)
        self._set_importances(table.schema, self._forest.importances())
        return self

    def _answers(self, X: Any) -> Floats:
        x = self._encoded(X)
        return self._forest.answers(x)


class TreeClassifier(_Classifier, _OneTree):
    """Takes the settings of `treeviz.grow`. After `fit`, `tree_` is the treeviz tree."""


class TreeRegressor(_Regressor, _OneTree):
    """Takes the settings of `treeviz.grow`. After `fit`, `tree_` is the treeviz tree."""


class ForestClassifier(_Classifier, _ManyTrees):
    """Averages its trees' probabilities. `max_features` compete at each split: by default, the root of their number."""


class ForestRegressor(_Regressor, _ManyTrees):
    """Averages its trees' answers. `max_features` compete at each split: by default, a third of them."""


def from_sklearn(model: Any, X: Any, y: Any) -> Tree:
    """A fitted scikit-learn decision tree, with the rows that it was fitted on, as a treeviz tree."""
    source = getattr(model, "tree_", None)
    if not hasattr(source, "children_left") or model.n_outputs_ != 1:
        raise TreevizError(msg("from_sklearn needs a fitted scikit-learn decision tree with one target."))
    names = list(getattr(model, "feature_names_in_", []))
    if names and isinstance(X, pd.DataFrame):
        if missing := [name for name in names if name not in X]:
            raise TreevizError(msg("X has no column {name!r}, which the model was fitted on.", name=missing[0]))
        X = X[names]
    x = check_array(X, dtype=np.float64, ensure_all_finite="allow-nan").T.copy()
    target, values = _target(y, model.classes_ if is_classifier(model) else None)
    if x.shape != (model.n_features_in_, len(values)):
        raise TreevizError(
            msg("X must have {count} columns, and a row for each value of y.", count=model.n_features_in_)
        )
    given = X.columns if isinstance(X, pd.DataFrame) else names or [f"x{k}" for k in range(len(x))]
    schema = Schema(tuple(Feature(name, "number") for name in unique_names(given)[0]), target)
    criterion = {"gini": "gini", "entropy": "entropy", "log_loss": "entropy"}.get(model.criterion, "squared_error")
    weights, least = getattr(model, "class_weight", None), model.min_samples_leaf
    recipe = make_recipe(
        schema, "cart", criterion=criterion, class_weight=weights, min_samples_leaf=least if least >= 1 else 1
    )
    training = Training(Table(schema, x, values, np.arange(len(values))), recipe)
    return Tree(imported(training, source), training)
