"""These base classes read X and y as scikit-learn passes them, and turn an estimator's parameters into a recipe."""

from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator, ClassifierMixin, RegressorMixin, is_classifier
from sklearn.utils import assert_all_finite, check_consistent_length, column_or_1d
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, validate_data

from treeviz.api.ensembles import Ensemble
from treeviz.api.trees import Tree
from treeviz.arrays import Floats
from treeviz.data.dataset import build
from treeviz.data.matching import Matcher
from treeviz.data.roles import Roles
from treeviz.data.rows import as_frame
from treeviz.data.schema import Schema
from treeviz.data.table import Table
from treeviz.engine.ensembles.ensemble import GrownEnsemble
from treeviz.engine.ensembles.fitted import FittedEnsemble
from treeviz.engine.ensembles.links import Link
from treeviz.engine.recipes import Recipe
from treeviz.engine.settings import SETTINGS, make_recipe
from treeviz.errors import TreevizError
from treeviz.estimators.inputs import checked_target, with_counts_of_rows
from treeviz.files.formats.frames import from_frame
from treeviz.files.reading import Reading
from treeviz.messages import msg


def _numbers_if_all_are(column: pd.Series) -> pd.Series:
    """Convert a column to numbers if all its cells allow it. An array of text and numbers holds them all as text."""
    try:
        return column.astype(np.float64)
    except ValueError:
        return column


class Model(BaseEstimator):
    algorithm: str
    _columns: list[str]
    _schema: Schema

    def _set_parameters(self, parameters: dict[str, Any]) -> None:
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
        raw = from_frame(pd.concat([frame, pd.Series(0.0, frame.index, name="")], axis=1))
        read = build(replace(raw, is_verbatim=True), Reading(), Roles(-1, "regression", ignore=())).table
        self._columns, self._schema = list(frame.columns), Schema(read.schema.features, target)
        return replace(read, schema=self._schema, y=values)

    def _recipe(self, table: Table) -> Recipe:
        """Make the recipe. None leaves a setting at the algorithm's default. For `prune`, "default" does that."""
        given = {name: value for name, value in self.get_params().items() if name in SETTINGS}
        default = dict.fromkeys(given) | {"prune": "default"}
        chosen = {name: value for name, value in given.items() if value != default[name]}
        return make_recipe(table.schema, self.algorithm, **with_counts_of_rows(chosen, len(table)))

    @property
    def feature_importances_(self) -> Floats:
        """Return the importance of each column of X. As in scikit-learn, it is computed when it is asked for."""
        check_is_fitted(self)
        return pd.Series(self._importances(), self._schema.names).reindex(self._columns, fill_value=0.0).to_numpy()

    def _importances(self) -> Floats:
        raise NotImplementedError

    def _as_treeviz(self) -> Tree | Ensemble:
        check_is_fitted(self)
        return self.tree_ if hasattr(self, "tree_") else self.ensemble_

    def _store_ensemble(self, grown: GrownEnsemble, link: Link | None = None) -> list[Tree]:
        """Set `ensemble_`, and return its trees."""
        model = FittedEnsemble.of(grown, type(self).__name__)
        model = replace(model, assembly=replace(model.assembly, link=link or model.link))
        self.ensemble_ = Ensemble(model, [partial(grown.training, member) for member in range(len(grown.trees))])
        return self.ensemble_.trees

    def _encoded(self, X: Any) -> Floats:
        check_is_fitted(self)
        matcher = Matcher(from_frame(self._frame(X, reset=False)), Reading())
        x = matcher.features(self._schema)
        matcher.warn()
        return x

    def _answers(self, X: Any) -> Floats:
        raise NotImplementedError


class Classifier(ClassifierMixin, Model):
    def predict_proba(self, X: Any) -> Floats:
        return self._answers(X)

    def predict(self, X: Any) -> np.ndarray:
        return self._predictions(self._answers(X))

    def _predictions(self, blend: Floats) -> np.ndarray:
        return self.classes_[self._schema.target.decide(blend).astype(int)]


class Regressor(RegressorMixin, Model):
    def predict(self, X: Any) -> Floats:
        return self._predictions(self._answers(X))

    def _predictions(self, blend: Floats) -> Floats:
        return blend[:, 0]
