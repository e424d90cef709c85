"""Trees and forests that follow scikit-learn's estimator protocol, and its own trees as treeviz trees."""

from treeviz.estimators.importing import from_sklearn
from treeviz.estimators.models import ForestClassifier, ForestRegressor, TreeClassifier, TreeRegressor

__all__ = ["ForestClassifier", "ForestRegressor", "TreeClassifier", "TreeRegressor", "from_sklearn"]
