"""Trees and forests that follow scikit-learn's estimator protocol."""

from dataclasses import replace
from math import isqrt, log2
from numbers import Integral
from typing import Any, Self

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator, ClassifierMixin, RegressorMixin, is_classifier
from sklearn.utils import assert_all_finite, check_consistent_length, check_random_state, column_or_1d
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, validate_data

from treeviz.api import Tree
from treeviz.arrays import Floats, Ints
from treeviz.data.dataset import build
from treeviz.data.matching import Matcher
from treeviz.data.roles import Roles
from treeviz.data.rows import as_frame
from treeviz.data.schema import Schema
from treeviz.data.table import Table
from treeviz.engine import prediction
from treeviz.engine.fitting import fit
from treeviz.engine.forest import grow_forest, usual_feature_count
from treeviz.engine.recipes import Recipe
from treeviz.engine.settings import SETTINGS, make_recipe, whole_number
from treeviz.engine.training import Training
from treeviz.errors import TreevizError
from treeviz.estimators.inputs import checked_target, checked_weights
from treeviz.files.formats.frames import from_frame
from treeviz.files.raw import Raw
from treeviz.files.reading import Reading
from treeviz.messages import msg


def _as_given(frame: pd.DataFrame) -> Raw:
    return replace(from_frame(frame), is_verbatim=True)


def _numbers_if_all_are(column: pd.Series) -> pd.Series:
    """An array of text and numbers holds them all as text."""
    try:
        return column.astype(np.float64)
    except ValueError:
        return column


def _feature_count(chosen: Any, schema: Schema) -> int:
    count = len(schema.features)
    named = {None: usual_feature_count(schema), "sqrt": isqrt(count), "log2": max(1, int(log2(count)))}
    if chosen in tuple(named):
        return named[chosen]
    if isinstance(chosen, float) and 0 < chosen <= 1:
        return max(1, int(chosen * count))
    if not isinstance(chosen, Integral) or int(chosen) < 1:
        fault = msg('max_features must be a count, a share, "sqrt" or "log2", not {value!r}.')
        raise TreevizError(fault.given(value=chosen))
    return int(chosen)


class _Model(BaseEstimator):
    algorithm: str
    _columns: list[str]
    _schema: Schema

    def _keep(self, parameters: dict[str, Any]) -> None:
        for name in parameters.keys() - {"self"}:
            setattr(self, name, parameters[name])

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = True
        return tags

    def _frame(self, X: Any, reset: bool) -> pd.DataFrame:
        if isinstance(X, pd.DataFrame):
            validate_data(self, X, reset=reset, skip_check_array=True)
        else:
            cells = np.array(X, dtype=object) if isinstance(X, list | tuple) else X
            cells = validate_data(self, cells, reset=reset, dtype=None, ensure_all_finite=False)
            texts = () if reset else {self._columns.index(f.name) for f in self._schema.features if f.is_categorical}
            X = pd.DataFrame({k: c if k in texts else _numbers_if_all_are(c) for k, c in as_frame(cells).items()})
            assert_all_finite(X.select_dtypes("number").to_numpy(), allow_nan=True, input_name="X")
        names = getattr(self, "feature_names_in_", [f"x{k}" for k in range(self.n_features_in_)])
        return from_frame(X.set_axis(names, axis=1)).frame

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
        target, values = checked_target(y, self.classes_ if is_classifier(self) else None)
        # The reader wants a target, but y must not be guessed at, so it gets a stand-in.
        raw = _as_given(pd.concat([frame, pd.Series(0.0, frame.index, name="")], axis=1))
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
        training = Training(table, self._recipe(schema), checked_weights(sample_weight, len(table)))
        if self.validation is not None:
            rows = Matcher(from_frame(self.validation), Reading()).table(schema)
        self._grown = fit(training, rows)
        self.tree_ = Tree(self._grown, training)
        self._set_importances(schema, prediction.importances(self._grown))
        return self

    def _answers(self, X: Any) -> Floats:
        x = self._encoded(X)
        return prediction.answers(self._grown, x)

    def apply(self, X: Any) -> Ints:
        """The node in which each row ends, as `tree_` numbers them."""
        x = self._encoded(X)
        return prediction.end_nodes(self._grown, x)

    def get_depth(self) -> int:
        check_is_fitted(self)
        return self._grown.depth

    def get_n_leaves(self) -> int:
        check_is_fitted(self)
        return self._grown.leaves


class _ManyTrees(_Model):
    def __init__(
        self,
        n_estimators: int = 100,
        *,
        algorithm: str = "cart",
        max_features: int | float | str | None = None,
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
        size, features = (
            whole_number("n_estimators", self.n_estimators, 1),
            _feature_count(self.max_features, table.schema),
        )
        seed = int(check_random_state(self.random_state).randint(2**31 - 1))
        whole = Training(table, self._recipe(table.schema).unpruned, checked_weights(sample_weight, len(table)))
        self._forest = grow_forest(whole, size, features, seed)
        self._set_importances(table.schema, self._forest.importances())
        return self

    def _answers(self, X: Any) -> Floats:
        x = self._encoded(X)
        return self._forest.answers(x)

    def apply(self, X: Any) -> Ints:
        """Rows by trees: the node in which each row ends."""
        x = self._encoded(X)
        return np.column_stack([prediction.end_nodes(tree, x) for tree in self._forest.trees])


class TreeClassifier(_Classifier, _OneTree):
    """Takes the settings of `treeviz.grow`. After `fit`, `tree_` is the treeviz tree."""


class TreeRegressor(_Regressor, _OneTree):
    """Takes the settings of `treeviz.grow`. After `fit`, `tree_` is the treeviz tree."""


class ForestClassifier(_Classifier, _ManyTrees):
    """Averages its trees' probabilities. `max_features` compete at each split: by default, the root of their number."""


class ForestRegressor(_Regressor, _ManyTrees):
    """Averages its trees' answers. `max_features` compete at each split: by default, a third of them."""
