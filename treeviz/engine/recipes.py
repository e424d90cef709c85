"""This module defines each algorithm as a recipe of settings for the grower. No other file is specific to one."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace

from treeviz.arrays import Floats
from treeviz.data.costs import class_factors
from treeviz.data.feature import Label
from treeviz.data.target import Target, Task
from treeviz.engine.criteria import CRITERIA, criteria_for
from treeviz.engine.criterion_types import Criterion
from treeviz.engine.manual_splits import ManualSplit
from treeviz.engine.split_rules import J48Rules, RpartRules, SplitRules, XGBoostRules
from treeviz.messages import Text

# Each choice starts with the branches that lead from the root to a node.
TieChoice = tuple[tuple[int, ...], int]  # the feature to take at the node if it ties with the winner
ManualSplitChoice = tuple[tuple[int, ...], ManualSplit]  # the split to make at the node if it is split at all


@dataclass(frozen=True)
class Recipe:
    """A `Recipe` holds everything that decides how a tree is grown and pruned."""

    algorithm: str  # its name in `grow`, in links and in saved trees
    title: str  # as the books write it
    criterion: str  # a criterion for classes, until `make_recipe` adapts it to the target
    categories: str  # how a categorical feature is split: a key of `SPLITTERS`
    tasks: tuple[Task, ...] = ("classification",)
    by_ratio: bool = False  # choose by gain ratio, not by gain
    merges: bool = False  # merge a feature's categories and choose by significance, as CHAID does
    above_average: bool = True  # when choosing by ratio, only features with at least the average gain compete
    rules: SplitRules = field(default_factory=SplitRules)
    max_depth: int | None = None
    max_leaf_nodes: int | None = None  # with it, growth is best first
    min_samples_split: int = 2
    min_samples_leaf: int = 1
    min_weight_fraction_leaf: float = 0.0  # a share of the whole tree's weight
    min_gain: float = 0.0
    class_weight: str | tuple[tuple[Label, float], ...] | None = None
    root: str | None = None  # the feature that the user wants the root to split on
    tie_choices: tuple[TieChoice, ...] = ()
    manual_splits: tuple[ManualSplitChoice, ...] = ()
    prune: str | None = None
    ccp_alpha: float | None = None
    cp: float | None = None
    confidence: float = 0.25
    significance: float = 0.05  # the level for merging and splitting, and for χ² pruning
    max_nodes: int | None = None  # a bound on the work; growth stops before it is passed
    program: str = ""  # the program whose trees it reproduces

    @property
    def measure(self) -> Criterion:
        return CRITERIA[self.criterion]

    @property
    def is_binary(self) -> bool:
        return self.categories != "multiway"

    @property
    def criteria(self) -> dict[str, Criterion]:
        """Return the criteria that the app offers with this recipe.

        Only binary recipes that choose by gain have more than one.
        """
        return (
            criteria_for(self.measure.task) if self.is_binary and not self.by_ratio else {self.criterion: self.measure}
        )

    @property
    def limits_itself(self) -> bool:
        return bool(self.prune or self.max_depth or self.max_leaf_nodes)

    @property
    def counts_weight(self) -> bool:
        """Tell whether the tree can change when every row's weight is doubled."""
        return self.rules.counts_weight or self.prune == "pessimistic" or self.tests_significance

    @property
    def prunes_as_rpart(self) -> bool:
        return isinstance(self.rules, RpartRules) and self.prune == "cost_complexity" and self.cp is not None

    @property
    def tests_significance(self) -> bool:
        return self.merges or self.prune == "chi_squared"

    def cost_factors(self, target: Target) -> Floats | None:
        """Return how many times a row of each class counts in a split's score, or None if each counts once.

        A test of significance must count the rows as they are.
        """
        if not target.costs or self.merges:
            return None
        factors = class_factors(target)
        return factors if (factors != 1).any() else None

    @property
    def needs_every_gain(self) -> bool:
        """Tell whether a feature can matter at a node without having the best gain."""
        return self.by_ratio or self.merges or self.rules.pays_for_cuts or self.root is not None

    @property
    def can_be_screened(self) -> bool:
        """Tell whether growth may skip the features that the criterion's loss shows cannot win."""
        return not (self.needs_every_gain or isinstance(self.rules, XGBoostRules))

    @property
    def needs_validation(self) -> bool:
        return self.prune in ("validation_pre", "validation_post")

    @property
    def threshold_remark(self) -> Text:
        """Return what a reader must know to check a threshold by hand, or an empty string if there is nothing."""
        return self.rules.threshold_remark(self.min_samples_leaf)

    def reworded(self, words: Mapping[str, str]) -> "Recipe":
        """Return the recipe with the name of its root feature translated by `words`."""
        return replace(self, root=self.root and words.get(self.root, self.root))

    @property
    def unpruned(self) -> "Recipe":
        significance = self.significance if self.merges else Recipe.significance
        return replace(
            self, prune=None, ccp_alpha=None, cp=None, confidence=Recipe.confidence, significance=significance
        )

    @property
    def unguided(self) -> "Recipe":
        """Return the recipe without the splits that the user chose, which may not suit other rows."""
        return replace(self, root=None, tie_choices=(), manual_splits=())

    @property
    def unlimited(self) -> "Recipe":
        return replace(self, max_depth=None, max_leaf_nodes=None)

    @property
    def plain(self) -> "Recipe":
        """Return the textbook algorithm of the same kind, without limits, guards or pruning."""
        if self.merges:  # no textbook's algorithm is like it, and only CART suits both tasks
            return replace(CART, criterion=self.criterion)
        own = RECIPES[self.algorithm]
        alike = (each for each in RECIPES.values() if (each.by_ratio, each.is_binary) == (own.by_ratio, own.is_binary))
        return replace(next(alike), criterion=self.criterion, categories=self.categories)


_BOTH_TASKS: tuple[Task, ...] = ("classification", "regression")

ID3 = Recipe("id3", "ID3", "entropy", "multiway")
C45 = Recipe("c45", "C4.5", "entropy", "multiway", by_ratio=True)
CART = Recipe("cart", "CART", "gini", "subset", _BOTH_TASKS)
J48 = Recipe(
    "j48",
    "J48",
    "entropy",
    "multiway",
    by_ratio=True,
    rules=J48Rules(),
    min_samples_leaf=2,
    prune="pessimistic",
    program="Weka",
)
RPART = Recipe(
    "rpart",
    "rpart",
    "gini",
    "subset",
    _BOTH_TASKS,
    rules=RpartRules(),
    max_depth=30,
    min_samples_split=20,
    min_samples_leaf=7,
    prune="cost_complexity",
    cp=0.01,
    program="R",
)
CHAID = Recipe(
    "chaid",
    "CHAID",
    "gini",  # describes a node, and never chooses a split
    "multiway",
    _BOTH_TASKS,
    merges=True,
    max_depth=3,
    min_samples_split=100,
    min_samples_leaf=50,
    program="SPSS",
)
RECIPES = {recipe.algorithm: recipe for recipe in (ID3, C45, CART, J48, RPART, CHAID)}


def recipes_for(task: Task) -> dict[str, Recipe]:
    """Return the recipes that suit a task. One whose criterion is for another task gets the task's first criterion."""
    fitting = criteria_for(task)
    return {
        name: recipe if recipe.criterion in fitting else replace(recipe, criterion=next(iter(fitting)))
        for name, recipe in RECIPES.items()
        if task in recipe.tasks
    }
