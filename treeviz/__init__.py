"""treeviz grows decision trees, and shows how they think. The names in `__all__` are its public interface."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from treeviz.errors import TreevizError

if TYPE_CHECKING:
    from treeviz.api import Dataset, Explanation, Tree, gains, grow, load, open_tree
    from treeviz.estimators.boosters import AdaBoostClassifier, GradientBoostingClassifier, GradientBoostingRegressor
    from treeviz.estimators.importing import from_sklearn
    from treeviz.estimators.models import ForestClassifier, ForestRegressor, TreeClassifier, TreeRegressor

_MODULES = ("treeviz.api", "treeviz.estimators.models", "treeviz.estimators.boosters", "treeviz.estimators.importing")

__all__ = [
    "AdaBoostClassifier",
    "Dataset",
    "Explanation",
    "ForestClassifier",
    "ForestRegressor",
    "GradientBoostingClassifier",
    "GradientBoostingRegressor",
    "Tree",
    "TreeClassifier",
    "TreeRegressor",
    "TreevizError",
    "from_sklearn",
    "gains",
    "grow",
    "load",
    "open_tree",
]


def __getattr__(name: str) -> Any:
    """Import a public name on first use, so that `import treeviz` waits for neither pandas nor scikit-learn."""
    if name not in __all__:
        raise AttributeError(f"module 'treeviz' has no attribute {name!r}")
    return next(getattr(module, name) for module in map(import_module, _MODULES) if hasattr(module, name))


def __dir__() -> list[str]:
    return __all__
