"""Questions about a tree, and the marking of their answers."""

import math
import unicodedata
from dataclasses import dataclass, field, replace
from enum import Enum, auto
from typing import Any

import numpy as np

from treeviz.engine.criteria import ENTROPY, GINI, SQUARED_ERROR
from treeviz.engine.recipes import CART
from treeviz.engine.settings import make_recipe
from treeviz.engine.splits import Partition, Split, Threshold
from treeviz.engine.training import Training
from treeviz.engine.tree import Tree
from treeviz.errors import TreevizError
from treeviz.explain.calculation import Calculation
from treeviz.explain.decision_path import DecisionPath, decision_path
from treeviz.explain.report import NodeReport
from treeviz.messages import msg

MARGIN = 0.006  # two decimals, with a little room for rounding on the way
RELATIVE_MARGIN = 0.01  # for squared errors, which come in any size
MOST_BRANCHES = 6
MOST_FEATURES = 8


class Topic(Enum):
    ENTROPY = auto()
    GINI = auto()
    GAIN = auto()
    GAIN_RATIO = auto()
    GINI_INDEX = auto()
    SQUARED_ERROR = auto()
    SPLIT_ERROR = auto()
    THRESHOLD = auto()
    WINNER = auto()
    DESTINATION = auto()


class Mistake(Enum):
    NATURAL_LOG = auto()
    COMMON_LOG = auto()
    UNWEIGHTED = auto()
    CONDITIONAL_ENTROPY = auto()
    DIVIDED_BY_ENTROPY = auto()
    UNDIVIDED = auto()
    GINI_DECREASE = auto()
    SUM_OF_SQUARES = auto()
    KNOWN_SHARE = auto()
    MEAN_NOT_SUM = auto()
    DROP_NOT_REST = auto()


@dataclass(frozen=True)
class Question:
    """The answer is a number, any number in one of some ranges, or any of some choices."""

    topic: Topic
    report: NodeReport
    split: Split | None = None
    value: float = math.nan
    mistakes: dict[Mistake, float] = field(default_factory=dict)
    ranges: tuple[tuple[float, float], ...] = ()
    choices: tuple[int, ...] = ()  # features, classes or leaves
    right: tuple[int, ...] = ()
    decision_path: DecisionPath | None = None


@dataclass(frozen=True)
class Mark:
    is_right: bool
    mistake: Mistake | None = None


def read_answer(typed: str) -> float:
    """0.42, 0,42, 3/7 or 42%."""
    text = unicodedata.normalize("NFKC", typed).replace(",", ".").replace("。", ".").replace("−", "-").replace("⁄", "/")
    top, bar, bottom = text.strip().removesuffix("%").partition("/")
    try:
        value = float(top) / (float(bottom) if bar else 1) / (100 if text.strip().endswith("%") else 1)
    except (ValueError, ZeroDivisionError):
        value = math.nan
    if not math.isfinite(value):
        raise TreevizError(msg("Type a number, such as 0.42, 0,42 or 3/7."))
    return value


def mark(question: Question, answer: float) -> Mark:
    if question.choices:
        return Mark(answer in question.right)
    if question.ranges:
        return Mark(any(low <= answer < high for low, high in question.ranges))
    criterion = question.report.scale.criterion

    def is_near(value: float) -> bool:
        return abs(answer - value) <= (MARGIN if criterion.formula else RELATIVE_MARGIN * abs(value))

    if is_near(question.value):
        return Mark(True)
    near = {mistake: abs(answer - value) for mistake, value in question.mistakes.items() if is_near(value)}
    return Mark(False, min(near, key=lambda mistake: near[mistake], default=None))


def _in_other_bases(bits: float) -> dict[Mistake, float]:
    return {Mistake.NATURAL_LOG: bits * math.log(2), Mistake.COMMON_LOG: bits * math.log10(2)}


def _plain_average(found: Calculation) -> float:
    return float(np.mean([branch.impurity for branch in found.branches if branch.weight]))


def _of_split(topic: Topic, report: NodeReport, split: Split) -> Question:
    found = report.calculation(split)
    before, after = found.known.impurity, found.after
    unweighted_gain = found.known_share * (before - _plain_average(found))
    if topic == Topic.GAIN:
        value, mistakes = found.gain, {Mistake.CONDITIONAL_ENTROPY: after, Mistake.UNWEIGHTED: unweighted_gain}
        mistakes |= _in_other_bases(value) | {Mistake.KNOWN_SHARE: found.known_gain}
    elif topic == Topic.GAIN_RATIO:
        value, mistakes = found.ratio, {Mistake.DIVIDED_BY_ENTROPY: found.gain / found.whole.impurity}
        mistakes |= {Mistake.UNDIVIDED: found.gain, Mistake.UNWEIGHTED: unweighted_gain / found.split_info}
    elif topic == Topic.GINI_INDEX:
        value, mistakes = after, {Mistake.GINI_DECREASE: before - after, Mistake.UNWEIGHTED: _plain_average(found)}
    else:
        value = found.loss_after
        mistakes = {Mistake.DROP_NOT_REST: found.known.loss - value, Mistake.MEAN_NOT_SUM: after}
    return Question(topic, report, split, value, mistakes)


def _worth_asking(report: NodeReport, random: np.random.Generator) -> list[Split]:
    """Shuffled, those with a visible gain first. A best threshold is avoided, since a later question asks for it."""
    splits: list[Split] = []
    for best in [c.split for c in report.candidates if c.split and c.split.branches <= MOST_BRANCHES][:MOST_FEATURES]:
        others = [split for split, _ in report.every_split(best.feature, most=8) if split != best]
        splits.append(others[random.integers(len(others))] if others else best)
    is_faint = {split: report.calculation(split).gain < 0.05 * report.whole.impurity for split in splits}
    return sorted((splits[place] for place in random.permutation(len(splits))), key=is_faint.__getitem__)


def _destination(report: NodeReport, random: np.random.Generator) -> list[Question]:
    tree, table = report.tree, report.training.table
    complete = np.flatnonzero(~np.isnan(table.x[sorted(tree.features_used)]).any(axis=0))
    if not tree.splits or not len(complete):
        return []
    path = decision_path(tree, table.x[:, random.choice(complete)])
    if choices := tuple(range(len(tree.schema.classes))):
        return [Question(Topic.DESTINATION, report, choices=choices, right=(int(path.prediction),), decision_path=path)]
    return [Question(Topic.DESTINATION, report, value=path.prediction, decision_path=path)]


def _about_a_feature(topic: Topic, report: NodeReport, random: np.random.Generator) -> list[Question]:
    return [_of_split(topic, report, split) for split in _worth_asking(report, random)[:1]]


def _under(report: NodeReport, index: int = 0, **changes: Any) -> NodeReport:
    """A node of the same tree, under a changed recipe."""
    training = report.training
    return NodeReport(replace(training, recipe=replace(training.recipe, **changes)), report.tree, index)


def _about_classes(root: NodeReport, random: np.random.Generator) -> list[Question]:
    tree, bits = root.tree, root.whole.impurity
    mixed = [child for child in tree.nodes[0].children if tree.nodes[child].rows and tree.impurity(child) > 0]
    child = int(random.choice(mixed)) if mixed and isinstance(tree.nodes[0].split, Partition) else 0
    below = _under(root, child, criterion=GINI.name)
    return [
        Question(Topic.ENTROPY, root, None, bits, _in_other_bases(bits)),
        *_about_a_feature(Topic.GAIN, root, random),
        *_about_a_feature(Topic.GAIN_RATIO, _under(root, by_ratio=True), random),
        Question(Topic.GINI, below, None, below.whole.impurity, {Mistake.SUM_OF_SQUARES: 1 - below.whole.impurity}),
        *_about_a_feature(Topic.GINI_INDEX, _under(root, criterion=GINI.name), random),
    ]


def _about_numbers(root: NodeReport, random: np.random.Generator) -> list[Question]:
    return [
        Question(Topic.SQUARED_ERROR, root, None, root.whole.loss, {Mistake.MEAN_NOT_SUM: root.whole.impurity}),
        *_about_a_feature(Topic.SPLIT_ERROR, root, random),
    ]


_SYLLABUS = {"classification": (ENTROPY, _about_classes), "regression": (SQUARED_ERROR, _about_numbers)}


def questions(training: Training, tree: Tree, seed: int) -> list[Question]:
    """Scores are asked as the books define them: a branch for each category, and no limits."""
    random, schema = np.random.default_rng(seed), tree.schema
    criterion, about_scores = _SYLLABUS[schema.task]
    plain = make_recipe(schema, CART.algorithm, criterion=criterion.name, categories="multiway")
    root = NodeReport(replace(training, recipe=replace(plain, class_weight=training.recipe.class_weight)), tree, 0)
    if not root.is_mixed:
        return []
    found = about_scores(root, random)
    cuts = (
        c.split for c in root.candidates if isinstance(c.split, Threshold) and not schema.features[c.feature].is_date
    )
    if cut := next(cuts, None):
        found.append(Question(Topic.THRESHOLD, root, cut, cut.shown, ranges=tuple(root.best_ranges(cut.feature))))
    if root.winner and len(schema.features) > 1:
        right = tuple(candidate.feature for candidate in (root.winner, *root.ties))
        found.append(
            Question(Topic.WINNER, root, root.winner.split, choices=tuple(range(len(schema.features))), right=right)
        )
    return found + _destination(root, random)
