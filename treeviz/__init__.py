"""treeviz grows decision trees, and shows how they think. The names in `__all__` are its public interface."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from treeviz.errors import TreevizError

if TYPE_CHECKING:
    from treeviz.api.datasets import Dataset, gains, load
    from treeviz.api.ensembles import Ensemble, open_tree
    from treeviz.api.readable import Explanation
    from treeviz.api.trees import Tree, grow
    from treeviz.estimators.boosters import AdaBoostClassifier, GradientBoostingClassifier, GradientBoostingRegressor
    from treeviz.estimators.importing import from_sklearn
    from treeviz.estimators.models import ForestClassifier, ForestRegressor, TreeClassifier, TreeRegressor
    from treeviz.estimators.xgboost import XGBClassifier, XGBRegressor
    from treeviz.notebook.showing import show

_HOMES = {
    "api.datasets": ("Dataset", "gains", "load"),
    "api.ensembles": ("Ensemble", "open_tree"),
    "api.readable": ("Explanation",),
    "api.trees": ("Tree", "grow"),
    "estimators.boosters": ("AdaBoostClassifier", "GradientBoostingClassifier", "GradientBoostingRegressor"),
    "estimators.importing": ("from_sklearn",),
    "estimators.models": ("ForestClassifier", "ForestRegressor", "TreeClassifier", "TreeRegressor"),
    "estimators.xgboost": ("XGBClassifier", "XGBRegressor"),
    "notebook.showing": ("show",),
}

__all__ = [
    "AdaBoostClassifier",
    "Dataset",
    "Ensemble",
    "Explanation",
    "ForestClassifier",
    "ForestRegressor",
    "GradientBoostingClassifier",
    "GradientBoostingRegressor",
    "Tree",
    "TreeClassifier",
    "TreeRegressor",
    "TreevizError",
    "XGBClassifier",
    "XGBRegressor",
    "from_sklearn",
    "gains",
    "grow",
    "load",
    "open_tree",
    "show",
]


def __getattr__(name: str) -> Any:
    """Import a public name on first use, so that `import treeviz` waits for neither pandas nor scikit-learn."""
    if name not in __all__:
        raise AttributeError(f"module 'treeviz' has no attribute {name!r}")
    return next(getattr(import_module(f"treeviz.{home}"), name) for home, names in _HOMES.items() if name in names)


def __dir__() -> list[str]:
    return __all__
