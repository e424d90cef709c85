"""A fitted ensemble holds all that it takes to predict, and no rows. Imported and saved models are of this kind."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from treeviz.arrays import Floats
from treeviz.data.schema import Schema
from treeviz.engine.ensembles.ensemble import Combination, Ensemble
from treeviz.engine.ensembles.links import Link
from treeviz.engine.tree import Tree
from treeviz.lazy import cached_property


@dataclass(frozen=True)
class XGBoostOrigin:
    """This holds the settings of an imported XGBoost model that its trees do not reveal.

    XGBoost's file has only the first. The others then have XGBoost's defaults.
    """

    scale_pos_weight: float = 1.0
    gamma: float = 0.0
    min_child_weight: float = 1.0


@dataclass(frozen=True)
class Assembly:
    """An `Assembly` says how a fitted ensemble's trees make its answer."""

    combination: Combination
    factors: tuple[float, ...]
    start: tuple[float, ...]
    link: Link


@dataclass(frozen=True, eq=False)
class FittedEnsemble(Ensemble):
    columns: Schema
    assembly: Assembly
    title: str  # what fitted it, such as XGBClassifier
    xgboost: XGBoostOrigin | None = None

    @classmethod
    def of(cls, model: Ensemble, title: str) -> "FittedEnsemble":
        assembly = Assembly(model.combination, tuple(model.factors), tuple(model.start.tolist()), model.link)
        return cls(model.trees, model.schema, assembly, title)

    @classmethod
    def of_tree(cls, tree: Tree) -> "FittedEnsemble":
        """Return the mean of one tree, so that whatever explains an ensemble explains a tree too."""
        assembly = Assembly(Combination.MEAN, (1.0,), (0.0,) * len(tree.nodes[0].answer), Link())
        return cls((tree,), tree.schema, assembly, tree.recipe.title)

    @property
    def schema(self) -> Schema:
        return self.columns

    @property
    def combination(self) -> Combination:
        return self.assembly.combination

    @property
    def factors(self) -> Sequence[float]:
        return self.assembly.factors[: len(self.trees)]

    @property
    def link(self) -> Link:
        return self.assembly.link

    @cached_property
    def start(self) -> Floats:
        return np.array(self.assembly.start)

    @property
    def trees_a_round(self) -> int:
        return len(self.start) if self.combination is Combination.SUM else 1

    def with_schema(self, schema: Schema) -> "FittedEnsemble":
        """Return the model with other names for the same columns and categories."""
        own = replace(schema, target=self.trees[0].schema.target) if self.combination is Combination.SUM else schema
        return replace(self, trees=tuple(replace(tree, schema=own) for tree in self.trees), columns=schema)
