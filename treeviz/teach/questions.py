"""What can be asked about a tree, and the mistakes that students are known to make."""

import hashlib
import math
from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import Enum, IntEnum, StrEnum, auto

from treeviz.data.table import Table
from treeviz.engine.pruning.steps import Step
from treeviz.engine.splits import Split
from treeviz.engine.tree import Tree
from treeviz.explain.decision_path import DecisionPath
from treeviz.explain.report import NodeReport
from treeviz.explain.rounds import Round
from treeviz.lazy import cached_property

COUNTABLE_ROWS = 30  # beyond these, a question comes with its counts


class Topic(StrEnum):
    """The values stand in links."""

    ENTROPY = auto()
    GAIN = auto()
    GAIN_RATIO = auto()
    GINI = auto()
    GINI_INDEX = auto()
    SQUARED_ERROR = auto()
    SPLIT_ERROR = auto()
    THRESHOLD = auto()
    WINNER = auto()
    TREE = auto()
    ROW = auto()
    LINK = auto()
    PRUNING = auto()
    WEIGHTED_ERROR = auto()
    ALPHA = auto()
    NEW_WEIGHT = auto()
    RESIDUAL = auto()
    LEAF_VALUE = auto()
    NEW_FIT = auto()


class Mistake(Enum):
    NATURAL_LOG = auto()
    COMMON_LOG = auto()
    NO_MINUS = auto()
    UNWEIGHTED = auto()
    CONDITIONAL_ENTROPY = auto()
    DIVIDED_BY_ENTROPY = auto()
    UNDIVIDED = auto()
    GINI_DECREASE = auto()
    SUM_OF_SQUARES = auto()
    KNOWN_SHARE = auto()
    MISSING_LEFT_OUT = auto()
    MEAN_NOT_SUM = auto()
    DROP_NOT_REST = auto()
    UPPER_VALUE = auto()
    WORST = auto()
    GAIN_NOT_RATIO = auto()
    BELOW_AVERAGE = auto()
    OTHER_BRANCH = auto()
    STOPPED_EARLY = auto()
    ALL_LEAVES = auto()
    OWN_ROWS = auto()
    KEPT = auto()
    PRUNED = auto()
    COUNTED_ROWS = auto()
    RIGHT_ROWS = auto()
    NO_HALF = auto()
    DECIMAL_LOG = auto()
    BINARY_LOG = auto()
    UPSIDE_DOWN = auto()
    TWO_CLASSES = auto()
    NOT_NORMALISED = auto()
    OTHER_WAY = auto()
    REVERSED = auto()
    RAW_SCORE = auto()
    MEAN_OF_TARGET = auto()
    SUM_NOT_MEAN = auto()
    NO_NEWTON_STEP = auto()
    NO_RATE = auto()
    SUBTRACTED = auto()
    STEP_ALONE = auto()
    TOO_FEW_DIGITS = auto()


class Decision(IntEnum):
    KEEP = 0
    PRUNE = 1


@dataclass(frozen=True)
class Ask:
    """A question as a teacher sets it. What is left open is chosen so that the known mistakes show."""

    topic: Topic
    node: int | None = None  # or a round of boosting, from 1
    subject: int | None = None  # a feature's position, or a row's number
    split: int | None = None  # the place among that feature's splits


@dataclass(frozen=True)
class PruningCase:
    tree: Tree  # as it stands before the decision
    step: Step
    is_placed: bool  # the question says where its node is, which gives some of the tree away
    by_errors: bool = False
    alpha: float | None = None  # that cost-complexity is to decide by
    validation: Table | None = None


@dataclass(frozen=True)
class RoundCase:
    round: Round
    line: int  # of the row that is asked about


@dataclass(frozen=True, eq=False)
class Question:
    """The answer is a number, any number in one of some ranges, any of some choices, or the report's whole tree."""

    topic: Topic
    report: NodeReport
    split: Split | None = None
    value: float = math.nan
    mistakes: Mapping[Mistake, float] = field(default_factory=dict)  # each with the answer that it leads to
    ranges: tuple[tuple[float, float], ...] = ()
    choices: tuple[int, ...] = ()  # features, classes, leaves or decisions
    right: tuple[int, ...] = ()
    shortlist: tuple[Split, ...] = ()  # the splits to choose among, where there are too many rows to try all
    decision_path: DecisionPath | None = None
    pruning: PruningCase | None = None
    boosting: RoundCase | None = None
    scale: float | None = None  # that its margin is a share of, if that is not the usual

    @property
    def is_score(self) -> bool:
        return not (self.choices or self.ranges or self.topic is Topic.TREE)

    @property
    def _subject(self) -> object:
        if self.boosting:
            return self.boosting.round.number, self.boosting.line
        return self.decision_path.row.tolist() if self.decision_path else self.pruning and self.pruning.alpha

    @cached_property
    def key(self) -> str:
        """The same wherever this question is asked, and in either language."""
        report, tree, recipe = self.report, self.report.tree, self.report.training.recipe
        way = [tree.nodes[above].split for above in tree.path_to(report.index)[:-1]], tree.branches_to(report.index)
        whole = tree.fingerprint if self.topic in (Topic.TREE, Topic.ROW, Topic.PRUNING) else ""
        method = (recipe.algorithm, recipe.criterion, recipe.prune) if not self.is_score else ()
        facts = self.topic, way, self.split, f"{self.value:.9g}", self.choices, self.right, self._subject, whole, method
        return hashlib.sha256(f"{report.training.table.fingerprint} {facts}".encode()).hexdigest()[:20]


def is_countable(report: NodeReport) -> bool:
    """Whether a student can be left to count a node's rows in the table."""
    return report.training.table.size <= COUNTABLE_ROWS and bool((report.layer.parts == 1).all())
