"""These records describe what can be asked about a tree, and the mistakes that students are known to make."""

import hashlib
import math
from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import Enum, IntEnum, StrEnum, auto

from treeviz.data.table import Table
from treeviz.engine.pruning.steps import PruningStep
from treeviz.engine.splits import Split
from treeviz.engine.tree import Tree
from treeviz.explain.decision_path import DecisionPath
from treeviz.explain.report import NodeReport
from treeviz.explain.rounds import Round
from treeviz.lazy import cached_property
from treeviz.messages import msg

COUNTABLE_ROWS = 30  # beyond these, a question comes with its counts


class Topic(StrEnum):
    """A topic is a kind of question. Its value is its name in a link."""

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
    HESSIAN = auto()
    STRUCTURE_SCORE = auto()
    XGBOOST_GAIN = auto()
    LEAF_WEIGHT = auto()


class Mistake(Enum):
    """Each member is a known mistake. Its value is the advice that a student gets who makes it."""

    NATURAL_LOG = msg("That is what natural logarithms give. Use base 2: log₂ x = ln x / ln 2.")
    COMMON_LOG = msg("That is what logarithms to base 10 give. Use base 2: log₂ x = log x / log 2.")
    NO_MINUS = msg("The minus sign is missing. An entropy is never below 0.")
    UNWEIGHTED = msg("That comes from a plain average of the branches. Weight each by its share of the rows.")
    CONDITIONAL_ENTROPY = msg("That is the conditional entropy. Subtract it from the entropy before the split.")
    DIVIDED_BY_ENTROPY = msg("That is the gain divided by the entropy. Divide by the split information instead.")
    UNDIVIDED = msg("That is the gain itself. Divide it by the split information.")
    GINI_DECREASE = msg("That is the decrease in Gini. The Gini index is the weighted impurity that is left.")
    SUM_OF_SQUARES = msg("That is Σ p². Subtract it from 1.")
    KNOWN_SHARE = msg("That is the gain among the rows with a value. Multiply it by their share of the rows.")
    MISSING_LEFT_OUT = msg("That leaves the missing values out of the split information. They are one more branch.")
    MEAN_NOT_SUM = msg("That is the mean of the squared errors. Give their sum.")
    DROP_NOT_REST = msg("That is how much the error drops. Give the error that is left.")
    UPPER_VALUE = msg("A row at the threshold takes the ≤ branch, so that cut is one value too high.")
    WORST = msg("That one scores worst. Check whether higher or lower is better.")
    GAIN_NOT_RATIO = msg("That one has the highest gain. Compare the gain ratios instead.")
    BELOW_AVERAGE = msg("That one has the highest ratio, but its gain is below the average.")
    OTHER_BRANCH = msg("That is the other branch of the row's last split.")
    STOPPED_EARLY = msg("That is the prediction one node above. Go on to the leaf.")
    ALL_LEAVES = msg("That is divided by all the leaves. One leaf stays, so divide by one less.")
    OWN_ROWS = msg("That takes shares of this node's rows. Take shares of the whole tree's.")
    KEPT = msg("A split always fits its training rows better. Here that is not enough to keep it.")
    PRUNED = msg("A leaf is simpler, but here it costs more than it saves. Compare the two figures.")
    COUNTED_ROWS = msg("That counts every row the same. Add up the weights of the wrong rows.")
    RIGHT_ROWS = msg("That is the weight of the rows that the tree gets right.")
    NO_HALF = msg("That is scikit-learn's weight. The book's α is half of it.")
    DECIMAL_LOG = msg("That is what logarithms to base 10 give. Use the natural logarithm, ln.")
    BINARY_LOG = msg("That is what logarithms to base 2 give. Use the natural logarithm, ln.")
    UPSIDE_DOWN = msg("The fraction is upside down. A small error should give a large vote.")
    TWO_CLASSES = msg("That is α for two classes. Add ½ ln(K − 1).")
    NOT_NORMALISED = msg("Divide that by Z, so that the weights add up to 1 again.")
    OTHER_WAY = msg("That has the other sign of α. A wrong row gains weight, and a right one loses it.")
    REVERSED = msg("The sign is reversed. A residual is the actual value less the predicted one.")
    RAW_SCORE = msg("That subtracts the score. Turn it into a probability first.")
    MEAN_OF_TARGET = msg("That is the mean of y. This tree is grown on the residuals.")
    SUM_NOT_MEAN = msg("That is the sum of the residuals. Divide it by the leaf's rows.")
    NO_NEWTON_STEP = msg("That is the mean residual. Under the log loss, divide the sum by Σ p(1 − p).")
    NO_RATE = msg("That adds the leaf's whole value. Multiply it by the learning rate first.")
    SUBTRACTED = msg("That subtracts the step. Add it.")
    STEP_ALONE = msg("That is the step alone. Add it to the fit so far.")
    GRADIENT = msg("That is the gradient, g. The Hessian is p(1 − p).")
    NO_LAMBDA = msg("That leaves λ out. Divide by H + λ.")
    ROWS_FOR_HESSIAN = msg("That divides by the number of rows. Under the log loss, H adds up each row's h.")
    HALVED = msg("That has the paper's factor ½. The library, and this question, leave it out.")
    NODE_NOT_SUBTRACTED = msg("That is the sum of the branches' scores. Subtract the node's own.")
    NO_MINUS_BEFORE_G = msg("The sign is reversed. A leaf steps against the gradient: w = −G/(H + λ).")
    ROUNDED_EARLY = msg("That is close. Keep three decimals on the way, and round only at the end.")
    TOO_FEW_DIGITS = msg("That is rounded too far to tell. Give more decimals.")


class Decision(IntEnum):
    KEEP = 0
    PRUNE = 1


@dataclass(frozen=True)
class Ask:
    """An ask is a question as a teacher sets it. What it leaves open is chosen so that the known mistakes show."""

    topic: Topic
    node: int | None = None  # or a round of boosting, from 1
    subject: int | None = None  # a feature's position, or a row's number
    split: int | None = None  # the place among that feature's splits


@dataclass(frozen=True)
class PruningCase:
    tree: Tree  # as it stands before the decision
    step: PruningStep
    is_placed: bool  # the question says where its node is, which gives some of the tree away
    by_errors: bool = False
    alpha: float | None = None  # the α by which cost-complexity pruning is to decide
    validation: Table | None = None


@dataclass(frozen=True)
class RoundCase:
    round: Round
    line: int  # the position in the table of the row that is asked about


@dataclass(frozen=True, eq=False)
class Question:
    """A question's answer is a number, any number in some ranges, any of some choices, or the report's whole tree."""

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
    scale: float | None = None  # if given, the margin is a share of this size

    @property
    def is_score(self) -> bool:
        return not (self.choices or self.ranges or self.topic is Topic.TREE)

    @property
    def _subject(self) -> object:
        if self.boosting:
            return self.boosting.round.number, self.boosting.line
        if self.decision_path:
            return self.decision_path.row.tolist()
        return self.pruning.alpha if self.pruning else None

    @cached_property
    def key(self) -> str:
        """Return an identifier that is the same wherever this question is asked, and in either language."""
        report, tree, recipe = self.report, self.report.tree, self.report.training.recipe
        whole = tree.fingerprint if self.topic in (Topic.TREE, Topic.ROW, Topic.PRUNING) else ""
        method = (recipe.algorithm, recipe.criterion, recipe.prune) if not self.is_score else ()
        value = f"{self.value:.9g}"
        facts = self.topic, report.way, self.split, value, self.choices, self.right, self._subject, whole, method
        return hashlib.sha256(f"{report.training.table.fingerprint} {facts}".encode()).hexdigest()[:20]


def is_countable(report: NodeReport) -> bool:
    """Tell whether a student can be left to count a node's rows in the table."""
    return report.training.table.size <= COUNTABLE_ROWS and bool((report.frontier.parts == 1).all())
