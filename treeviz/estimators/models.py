"""These trees and forests follow scikit-learn's estimator protocol."""

from math import inf, isqrt, log2
from numbers import Integral
from typing import Any, Self

import numpy as np
import pandas as pd
from sklearn.utils import check_random_state
from sklearn.utils.validation import check_is_fitted

from treeviz.api.trees import Tree
from treeviz.arrays import Floats, Ints
from treeviz.data.costs import read_costs, with_costs
from treeviz.data.matching import Matcher
from treeviz.data.schema import Schema
from treeviz.engine import prediction
from treeviz.engine.ensembles.forest import grow_forest
from treeviz.engine.fitting import fit
from treeviz.engine.settings import whole_number
from treeviz.engine.training import Training
from treeviz.errors import TreevizError
from treeviz.estimators.base import Classifier, Model, Regressor
from treeviz.estimators.inputs import checked_weights
from treeviz.files import limits
from treeviz.files.formats.frames import from_frame
from treeviz.files.reading import Reading
from treeviz.messages import msg


def _feature_count(chosen: Any, schema: Schema) -> int:
    count = len(schema.features)
    named = {None: count, "sqrt": isqrt(count), "log2": max(1, int(log2(count)))}
    if chosen in tuple(named):
        return named[chosen]
    if isinstance(chosen, float) and 0 < chosen <= 1:
        return max(1, int(chosen * count))
    if not isinstance(chosen, Integral) or int(chosen) < 1:
        fault = msg('max_features must be a count, a share, "sqrt", "log2" or None, not {value!r}.')
        raise TreevizError(fault.given(value=chosen))
    return int(chosen)


def _draw_count(chosen: Any, whole: Training) -> int | None:
    """Return how many rows each tree draws. As in scikit-learn, a share is of the rows' total weight."""
    total = len(whole.table) if whole.sample_weight is None else whole.sample_weight.sum()
    if chosen is None:
        return None
    count = max(1, int(chosen * total)) if isinstance(chosen, float) and 0 < chosen * total < inf else chosen
    if not isinstance(count, Integral) or not 1 <= int(count) <= limits.CELLS:
        raise TreevizError(msg("max_samples must be a count, a share or None, not {value!r}.", value=chosen))
    return int(count)


class _OneTree(Model):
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
        min_weight_fraction_leaf: float | None = None,
        min_gain: float | None = None,
        class_weight: Any = None,
        above_average: bool | None = None,
        root: str | None = None,
        prune: str | None = "default",
        ccp_alpha: float | None = None,
        cp: float | None = None,
        confidence: float | None = None,
        significance: float | None = None,
        costs: Any = None,
        validation: pd.DataFrame | None = None,
    ) -> None:
        self._set_parameters(locals())

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        """Grow the tree. A row of weight 2 scores as two such rows would, but the limits on rows count it once."""
        table = self._table(X, y)
        if self.costs is not None:
            table = with_costs(table, read_costs(table.schema.target, self.costs))
            self._schema = table.schema
        schema, rows = table.schema, None
        training = Training(table, self._recipe(table), checked_weights(sample_weight, len(table)))
        if self.validation is not None:
            rows = Matcher(from_frame(self.validation), Reading()).table(schema)
        self._grown = fit(training, rows)
        self.tree_ = Tree(self._grown, training)
        return self

    def _importances(self) -> Floats:
        return prediction.importances(self._grown)

    def _answers(self, X: Any) -> Floats:
        x = self._encoded(X)
        return prediction.answers(self._grown, x)

    def apply(self, X: Any) -> Ints:
        """Return the node in which each row ends, as `tree_` numbers the nodes."""
        x = self._encoded(X)
        return prediction.end_nodes(self._grown, x)

    def get_depth(self) -> int:
        check_is_fitted(self)
        return self._grown.depth

    def get_n_leaves(self) -> int:
        check_is_fitted(self)
        return self._grown.leaves


class _ManyTrees(Model):
    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        """Grow the forest. A row of weight 2 is drawn twice as often."""
        table = self._table(X, y)
        size = whole_number("n_estimators", self.n_estimators, 1)
        features = _feature_count(self.max_features, table.schema)
        seed = int(check_random_state(self.random_state).randint(2**31 - 1))
        whole = Training(table, self._recipe(table).unpruned, checked_weights(sample_weight, len(table)))
        self._forest = grow_forest(whole, size, features, seed, draws=_draw_count(self.max_samples, whole))
        self.estimators_ = self._store_ensemble(self._forest)
        return self

    def _importances(self) -> Floats:
        return self._forest.importances()

    def _answers(self, X: Any) -> Floats:
        x = self._encoded(X)
        return self._forest.answers(x)

    def apply(self, X: Any) -> Ints:
        """Return the node in which each row ends, with a column for each tree."""
        x = self._encoded(X)
        return np.column_stack([prediction.end_nodes(tree, x) for tree in self._forest.trees])


class TreeClassifier(Classifier, _OneTree):
    """This classifier grows one tree with the settings of `treeviz.grow`. After `fit`, `tree_` holds it."""


class TreeRegressor(Regressor, _OneTree):
    """This regressor grows one tree with the settings of `treeviz.grow`. After `fit`, `tree_` holds it."""


class ForestClassifier(Classifier, _ManyTrees):
    """This random forest averages its trees' probabilities.

    `max_features` features compete at each split. The default is the square root of the number of features.
    After `fit`, `estimators_` holds the treeviz trees, and `ensemble_` the whole model.
    """

    def __init__(
        self,
        n_estimators: int = 100,
        *,
        algorithm: str = "cart",
        max_features: int | float | str | None = "sqrt",
        criterion: str | None = None,
        categories: str | None = None,
        max_depth: int | None = None,
        max_leaf_nodes: int | None = None,
        min_samples_split: int | None = None,
        min_samples_leaf: int | None = None,
        min_weight_fraction_leaf: float | None = None,
        min_gain: float | None = None,
        class_weight: Any = None,
        max_samples: int | float | None = None,
        random_state: Any = None,
    ) -> None:
        self._set_parameters(locals())


class ForestRegressor(Regressor, _ManyTrees):
    """This random forest averages its trees' predictions.

    `max_features` features compete at each split. The default is a third of the features.
    After `fit`, `estimators_` holds the treeviz trees, and `ensemble_` the whole model.
    """

    def __init__(
        self,
        n_estimators: int = 100,
        *,
        algorithm: str = "cart",
        max_features: int | float | str | None = 1 / 3,
        criterion: str | None = None,
        categories: str | None = None,
        max_depth: int | None = None,
        max_leaf_nodes: int | None = None,
        min_samples_split: int | None = None,
        min_samples_leaf: int | None = None,
        min_weight_fraction_leaf: float | None = None,
        min_gain: float | None = None,
        class_weight: Any = None,
        max_samples: int | float | None = None,
        random_state: Any = None,
    ) -> None:
        self._set_parameters(locals())
