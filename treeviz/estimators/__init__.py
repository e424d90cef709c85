"""Trees, forests and boosters that follow scikit-learn's estimator protocol, and its own trees as treeviz trees."""

from treeviz.estimators.boosters import AdaBoostClassifier, GradientBoostingClassifier, GradientBoostingRegressor
from treeviz.estimators.importing import from_sklearn
from treeviz.estimators.models import ForestClassifier, ForestRegressor, TreeClassifier, TreeRegressor

__all__ = [
    "AdaBoostClassifier",
    "ForestClassifier",
    "ForestRegressor",
    "GradientBoostingClassifier",
    "GradientBoostingRegressor",
    "TreeClassifier",
    "TreeRegressor",
    "from_sklearn",
]
