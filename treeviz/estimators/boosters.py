"""These estimators offer boosting under scikit-learn's names, with its defaults and its results."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any, ClassVar, Self

import numpy as np

from treeviz.api.trees import Tree
from treeviz.arrays import Floats
from treeviz.engine.ensembles.adaboost import AdaBoost, adaboost
from treeviz.engine.ensembles.ensemble import Boosting, StopReason
from treeviz.engine.ensembles.gradient_boosting import RESIDUAL, GradientBoosting, gradient_boost
from treeviz.engine.ensembles.links import Link, samme_margins
from treeviz.engine.recipes import CART
from treeviz.engine.settings import SETTINGS, make_recipe, positive_number, require_choice, whole_number
from treeviz.engine.training import Training
from treeviz.errors import TreevizError
from treeviz.estimators.base import Classifier, Model, Regressor
from treeviz.estimators.inputs import checked_weights, with_counts_of_rows
from treeviz.estimators.models import TreeClassifier
from treeviz.messages import msg


class _Booster(Model):
    n_estimators: int
    learning_rate: float
    _boosted: AdaBoost | GradientBoosting

    def _settings(self) -> Boosting:
        rounds = whole_number("n_estimators", self.n_estimators, 1)
        return Boosting(rounds, positive_number("learning_rate", self.learning_rate))

    def _store_members(self, boosted: AdaBoost | GradientBoosting, link: Link | None = None) -> list[Tree]:
        self._boosted = boosted
        return self._store_ensemble(boosted, link)

    def _importances(self) -> Floats:
        return self._boosted.importances()

    def _answers(self, X: Any) -> Floats:
        x = self._encoded(X)
        return self._boosted.answers(x)

    def _staged_answers(self, X: Any) -> Iterator[Floats]:
        x = self._encoded(X)
        return self._boosted.staged_answers(x)


def _stop_reason(boosted: AdaBoost | GradientBoosting) -> str | None:
    return str(boosted.stop.message(len(boosted))) if boosted.stop else None


class _BoostedClassifier(Classifier, _Booster):
    @property
    def n_classes_(self) -> int:
        return len(self.classes_)

    def staged_predict(self, X: Any) -> Iterator[np.ndarray]:
        """Yield the predictions after each round."""
        return map(self._predictions, self._staged_answers(X))


class AdaBoostClassifier(_BoostedClassifier):
    """This classifier boosts by SAMME. `estimator` is a `TreeClassifier`, by default a stump.

    Nothing is drawn at random, so `random_state` has no effect.

    After `fit`, `estimators_` holds the treeviz trees, and `stop_reason_` says why boosting ended early, if it did.
    """

    def __init__(
        self,
        estimator: TreeClassifier | None = None,
        *,
        n_estimators: int = 50,
        learning_rate: float = 1.0,
        random_state: Any = None,
    ) -> None:
        self._set_parameters(locals())

    def _member(self) -> TreeClassifier:
        member = TreeClassifier(max_depth=1) if self.estimator is None else self.estimator
        if not isinstance(member, TreeClassifier) or member.validation is not None:
            raise TreevizError(
                msg(
                    "estimator must be a treeviz tree without validation rows, such as {example}.",
                    example="treeviz.TreeClassifier(max_depth=2)",
                )
            )
        return member

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        table, settings, member = self._table(X, y), self._settings(), self._member()
        whole = Training(table, member._recipe(table), checked_weights(sample_weight, len(table)))
        boosted = adaboost(whole, settings)
        kept = len(boosted) - 1 if boosted.stop is StopReason.CHANCE else len(boosted)
        if not kept:
            raise TreevizError(_stop_reason(boosted) or "")
        self.stop_reason_ = _stop_reason(boosted)
        self.estimators_ = self._store_members(boosted.first(kept), self._link)
        unused = (0, settings.rounds - kept)
        self.estimator_weights_ = np.pad(2 * np.array(boosted.alphas[:kept]), unused)
        self.estimator_errors_ = np.pad(boosted.errors[:kept], unused, constant_values=1)
        return self

    @property
    def _link(self) -> Link:
        return Link("samme", self.n_classes_)

    def _decisions(self, votes: Floats) -> Floats:
        margins = samme_margins(votes, self.n_classes_)
        return margins[:, 1] - margins[:, 0] if self.n_classes_ == 2 else margins

    def decision_function(self, X: Any) -> Floats:
        """Return each class's margin. For two classes, return one number a row, which is above 0 for the second."""
        return self._decisions(self._answers(X))

    def predict_proba(self, X: Any) -> Floats:
        votes = self._answers(X)
        return self._link.answers(votes)

    def staged_decision_function(self, X: Any) -> Iterator[Floats]:
        return map(self._decisions, self._staged_answers(X))

    def staged_predict_proba(self, X: Any) -> Iterator[Floats]:
        return map(self._link.answers, self._staged_answers(X))


class SummingBooster(_Booster):
    """The trees of this booster add up to a score."""

    def _store_rounds(self, boosted: GradientBoosting) -> None:
        self.stop_reason_ = _stop_reason(boosted)
        self.n_estimators_, self.n_trees_per_iteration_ = len(boosted), boosted.trees_a_round
        trees = np.array(self._store_members(boosted), dtype=object)
        self.estimators_ = trees if boosted.trees_a_round == 1 else trees.reshape(len(boosted), -1)


class SummingRegressor(Regressor, SummingBooster):
    def staged_predict(self, X: Any) -> Iterator[Floats]:
        """Yield the predictions after each round."""
        return map(self._predictions, self._staged_answers(X))


class SummingClassifier(_BoostedClassifier, SummingBooster):
    def decision_function(self, X: Any) -> Floats:
        """Return each class's score. For two classes, return only the log odds of the second."""
        x = self._encoded(X)
        scores = self._boosted.totals(x)
        return scores[:, 0] if self.n_trees_per_iteration_ == 1 else scores

    def staged_decision_function(self, X: Any) -> Iterator[Floats]:
        """Yield the scores after each round, with a column for each tree of a round, even if there is only one."""
        x = self._encoded(X)
        return self._boosted.staged_totals(x)

    def staged_predict_proba(self, X: Any) -> Iterator[Floats]:
        return self._staged_answers(X)


class _GradientBooster(SummingBooster):
    _LOSS: ClassVar[str]

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        table = self._table(X, y)
        require_choice("loss", self.loss, [self._LOSS])
        require_choice("init", self.init, [None, "zero"])
        limits = {name: value for name, value in self.get_params().items() if name in SETTINGS}
        recipe = make_recipe(
            replace(table.schema, target=RESIDUAL), CART.algorithm, **with_counts_of_rows(limits, len(table))
        )
        whole = Training(table, recipe, checked_weights(sample_weight, len(table)))
        boosted = gradient_boost(whole, replace(self._settings(), starts_at_zero=self.init == "zero"))
        self._store_rounds(boosted)
        # For two classes scikit-learn gives the deviance, which is twice the log loss.
        self.train_score_ = np.array(boosted.losses) * (2 if len(table.schema.classes) == 2 else 1)
        return self


class GradientBoostingRegressor(SummingRegressor, _GradientBooster):
    """This regressor boosts trees under the squared error, starting from the mean or, with init="zero", from 0.

    Nothing is drawn at random, so `random_state` has no effect.

    After `fit`, `estimators_` holds the treeviz trees, and `stop_reason_` says why boosting ended early, if it did.
    """

    _LOSS = "squared_error"

    def __init__(
        self,
        *,
        loss: str = _LOSS,
        learning_rate: float = 0.1,
        n_estimators: int = 100,
        max_depth: int | None = 3,
        max_leaf_nodes: int | None = None,
        min_samples_split: int = 2,
        min_samples_leaf: int = 1,
        min_weight_fraction_leaf: float = 0.0,
        init: str | None = None,
        random_state: Any = None,
    ) -> None:
        self._set_parameters(locals())


class GradientBoostingClassifier(SummingClassifier, _GradientBooster):
    """This classifier boosts trees under the log loss, and takes the settings of `GradientBoostingRegressor`.

    With three classes or more, `estimators_` has a row for each round and a column for each class.
    """

    _LOSS = "log_loss"

    def __init__(
        self,
        *,
        loss: str = _LOSS,
        learning_rate: float = 0.1,
        n_estimators: int = 100,
        max_depth: int | None = 3,
        max_leaf_nodes: int | None = None,
        min_samples_split: int = 2,
        min_samples_leaf: int = 1,
        min_weight_fraction_leaf: float = 0.0,
        init: str | None = None,
        random_state: Any = None,
    ) -> None:
        self._set_parameters(locals())
