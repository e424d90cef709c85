"""These estimators offer XGBoost's exact method on treeviz's grower, with XGBoost's names and defaults."""

import math
from dataclasses import fields, replace
from numbers import Real
from typing import Any, Self

from treeviz.engine.ensembles.xgboost import xgboost, xgboost_recipe
from treeviz.engine.settings import amount, whole_number
from treeviz.engine.split_rules import XGBoostRules
from treeviz.engine.training import Training
from treeviz.errors import TreevizError
from treeviz.estimators.boosters import SummingBooster, SummingClassifier, SummingRegressor
from treeviz.estimators.inputs import checked_weights
from treeviz.messages import msg


class _XGBooster(SummingBooster):
    def __init__(
        self,
        *,
        n_estimators: int = 100,
        learning_rate: float = 0.3,
        max_depth: int = 6,
        reg_lambda: float = 1.0,
        gamma: float = 0.0,
        min_child_weight: float = 1.0,
        base_score: float | None = None,
        random_state: Any = None,
    ) -> None:
        self._set_parameters(locals())

    def _base_score(self, classes: int) -> float | None:
        given: Any = self.base_score
        low, high = (0, 1) if classes == 2 else (-math.inf, math.inf)
        if given is not None and not (isinstance(given, Real) and low < float(given) < high):
            fault = msg("base_score must be a number, which for two classes is between 0 and 1, not {value!r}.")
            raise TreevizError(fault.given(value=given))
        return None if given is None else float(given)

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        table = self._table(X, y)
        rules = XGBoostRules(*(amount(each.name, getattr(self, each.name)) for each in fields(XGBoostRules)))
        recipe = xgboost_recipe(rules, whole_number("max_depth", self.max_depth, 0) or None)  # 0 is no limit
        settings = replace(self._settings(), base_score=self._base_score(len(table.schema.classes)))
        self._store_rounds(xgboost(Training(table, recipe, checked_weights(sample_weight, len(table))), settings))
        return self


class XGBRegressor(SummingRegressor, _XGBooster):
    """This regressor boosts as XGBoost does under the squared error. It starts from `base_score`, or from the mean.

    Nothing is drawn at random, so `random_state` has no effect.

    After `fit`, `estimators_` holds the treeviz trees, and `ensemble_` the whole model.
    """


class XGBClassifier(SummingClassifier, _XGBooster):
    """This classifier boosts as XGBoost does under the log loss, and takes the settings of `XGBRegressor`.

    For two classes, `base_score` is the probability of the second. The default is the classes' shares.
    """
