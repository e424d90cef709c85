"""This module makes questions about a table under an algorithm. Each topic is one entry of `KINDS`."""

import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import islice
from typing import Any, Literal

import numpy as np

from treeviz.data.table import Table
from treeviz.data.target import Task
from treeviz.engine.criteria import ENTROPY, GINI, SQUARED_ERROR
from treeviz.engine.criterion_types import Criterion
from treeviz.engine.ensembles.ensemble import Boosting
from treeviz.engine.fitting import grow
from treeviz.engine.pruning.cost_complexity import link_at, root_risk
from treeviz.engine.pruning.pessimistic import pessimistic
from treeviz.engine.pruning.validation import METHODS
from treeviz.engine.recipes import CART, RECIPES
from treeviz.engine.splits import Split
from treeviz.engine.training import Training
from treeviz.engine.tree import Reason, Tree
from treeviz.explain.calculation import Calculation
from treeviz.explain.decision_path import decision_path
from treeviz.explain.report import NodeReport, Verdict
from treeviz.explain.rounds import Round
from treeviz.lazy import cached_property
from treeviz.messages import Message, msg
from treeviz.phrase.sums import row_number
from treeviz.phrase.targets import prediction
from treeviz.teach import round_questions, whole_tree
from treeviz.teach.marking import unclarity
from treeviz.teach.questions import COUNTABLE_ROWS, Ask, Decision, Mistake, PruningCase, Question, Topic, is_countable

MAX_BRANCHES = 6  # of a split that is chosen at random
MAX_GIVEN_BRANCHES = 8  # of a split whose counts are given with the question
MAX_FEATURES = 8
MAX_SPLITS = 30  # of one feature, for a teacher to choose among
DRAWN_SPLITS = 8  # of one feature, for a random choice
MAX_TRIED = 40  # questions that are tried in search of a clear one
SHORTLIST = 4
MAX_CHOICES = 6  # of a regression tree's predictions
DEFAULT_BOOSTING = Boosting(1, 0.1)


@dataclass(frozen=True, eq=False)
class Material:
    """The material is what a quiz asks about: the training rows, their tree, and any validation rows."""

    training: Training
    tree: Tree
    validation: Table | None = None
    boosting: Boosting = DEFAULT_BOOSTING  # for the questions on gradient boosting, which name their own round

    @cached_property
    def unpruned(self) -> Tree:
        return grow(self.training) if self.training.recipe.prune else self.tree

    def report(self, node: int) -> NodeReport:
        return NodeReport(self.training, self.tree, node)

    def report_by(self, criterion: Criterion, node: int, by_ratio: bool = False) -> NodeReport:
        """Report on a node with a score as the books define it, free of the recipe's limits.

        Each category gets a branch, unless the recipe has this criterion and divides categories in another way.
        """
        own = self.training.recipe
        categories = own.categories if own.criterion == criterion.name else "multiway"
        recipe = replace(
            CART, criterion=criterion.name, categories=categories, by_ratio=by_ratio, class_weight=own.class_weight
        )
        return NodeReport(replace(self.training, recipe=recipe), self.tree, node)


def splits_on(report: NodeReport, feature: int) -> list[Split]:
    """Return the splits of a feature that a question can name."""
    tried = dict.fromkeys(
        split for limit in (MAX_SPLITS, DRAWN_SPLITS) for split, _ in report.every_split(feature, limit)
    )
    found = sorted(tried, key=lambda split: split.as_threshold.value if split.as_threshold else 0)
    return [split for split in found if split.branches <= MAX_GIVEN_BRANCHES or is_countable(report)]


class _Draws:
    """This class makes the random choices of one quiz, all from the quiz's seed.

    Questions on splits and rows take turns at one generator, so that they do not all choose the same feature. A change
    to any draw changes the table or the questions behind a `sheet=` link, which may have been printed.
    """

    def __init__(self, tree: Tree, seed: int) -> None:
        self.seed = seed
        self.random = np.random.default_rng(seed)
        self.children: list[int] = []  # the root's impure children, with a random one of them put first
        root = tree.nodes[0]
        mixed = [child for child in root.children if tree.nodes[child].rows and tree.impurity(child) > 0]
        is_asked_below = mixed and tree.schema.classes and root.split and root.split.groups
        if is_asked_below:
            self.children = [int(self.random.choice(mixed)), *mixed]

    def new_generator(self) -> np.random.Generator:
        """Return a generator whose draws do not depend on the quiz's other questions."""
        return np.random.default_rng(self.seed)


Maker = Callable[[Material, Ask, _Draws], Iterable[Question]]  # yields the possible questions, the preferred first
Field = Literal["node", "feature", "split", "row", "pruned node", "round"]
Scored = tuple[float, dict[Mistake, float]]  # the answer, and what each mistake leads to


@dataclass(frozen=True)
class Kind:
    """A kind says how the questions of one topic are made, and what a teacher can choose about them."""

    title: Message
    make: Maker
    task: Task | None = None  # set if the kind suits only one task
    fields: tuple[Field, ...] = ("node",)  # what a teacher can choose
    criterion: Criterion | None = None  # scores the splits that a teacher chooses among


def _in_other_bases(bits: float) -> dict[Mistake, float]:
    return {Mistake.NATURAL_LOG: bits * math.log(2), Mistake.COMMON_LOG: bits * math.log10(2)}


def _plain_average(found: Calculation) -> float:
    return float(np.mean([branch.impurity for branch in found.branches if branch.weight]))


def _entropy(report: NodeReport) -> Scored:
    bits = report.whole.impurity
    return bits, _in_other_bases(bits) | {Mistake.NO_MINUS: -bits}


def _gini(report: NodeReport) -> Scored:
    return report.whole.impurity, {Mistake.SUM_OF_SQUARES: 1 - report.whole.impurity}


def _squared_error(report: NodeReport) -> Scored:
    return report.whole.loss, {Mistake.MEAN_NOT_SUM: report.whole.impurity}


def _unweighted_gain(found: Calculation) -> float:
    return found.known_share * (found.known.impurity - _plain_average(found))


def _gain(found: Calculation) -> Scored:
    mistakes = {Mistake.CONDITIONAL_ENTROPY: found.after, Mistake.UNWEIGHTED: _unweighted_gain(found)}
    unscaled = {Mistake.KNOWN_SHARE: found.known_gain} if found.unknown else {}
    return found.gain, mistakes | _in_other_bases(found.gain) | unscaled


def _gain_ratio(found: Calculation) -> Scored:
    known = float(ENTROPY.impurity([branch.weight for branch in found.branches]))
    return found.ratio, {
        **({Mistake.MISSING_LEFT_OUT: found.gain / known} if found.unknown else {}),
        Mistake.UNDIVIDED: found.gain,
        Mistake.DIVIDED_BY_ENTROPY: found.gain / found.whole.impurity,
        Mistake.UNWEIGHTED: _unweighted_gain(found) / found.split_info,
    }


def _gini_index(found: Calculation) -> Scored:
    return found.after, {Mistake.GINI_DECREASE: found.known_gain, Mistake.UNWEIGHTED: _plain_average(found)}


def _split_error(found: Calculation) -> Scored:
    return found.loss_after, {Mistake.DROP_NOT_REST: found.loss_saved, Mistake.MEAN_NOT_SUM: found.after}


def _node_kind(
    title: Message, criterion: Criterion, score: Callable[[NodeReport], Scored], prefers_a_child: bool = False
) -> Kind:
    def make(material: Material, ask: Ask, draws: _Draws) -> Iterator[Question]:
        children = draws.children if prefers_a_child else []
        nodes = [*children, 0, *material.tree.splits[:MAX_TRIED]] if ask.node is None else [ask.node]
        for node in nodes:
            report = material.report_by(criterion, node)
            if report.is_mixed:
                yield Question(ask.topic, report, None, *score(report))

    return Kind(title, make, criterion.task)


def _splits_to_ask(report: NodeReport, draws: _Draws) -> Iterator[Split]:
    """Return splits in random order, those with a visible gain first.

    A feature's best threshold comes last, since another question asks for it.
    """
    bests = [each.split for each in report.candidates if each.split and each.split.branches <= MAX_BRANCHES]
    drawn, spare = list[Split](), list[Split]()
    for best in bests[:MAX_FEATURES]:
        others = [split for split, _ in report.every_split(best.feature, DRAWN_SPLITS) if split != best]
        drawn.append(others[draws.random.integers(len(others))] if others else best)
        spare += others
    is_faint = {split: report.calculation(split).gain < 0.05 * report.whole.impurity for split in drawn}
    in_order = sorted((drawn[place] for place in draws.random.permutation(len(drawn))), key=is_faint.__getitem__)
    return iter(dict.fromkeys([*in_order, *spare, *bests[:MAX_FEATURES]]))


def _named_split(report: NodeReport, feature: int, place: int | None) -> list[Split]:
    offered = splits_on(report, feature)
    if place is not None:
        return offered[place : place + 1]
    return [each.split for each in report.candidates if each.feature == feature and each.split and offered]


def _split_kind(
    title: Message, criterion: Criterion, score: Callable[[Calculation], Scored], by_ratio: bool = False
) -> Kind:
    def make(material: Material, ask: Ask, draws: _Draws) -> Iterator[Question]:
        report = material.report_by(criterion, ask.node or 0, by_ratio)
        if report.is_mixed:
            splits = (
                _splits_to_ask(report, draws) if ask.subject is None else _named_split(report, ask.subject, ask.split)
            )
            yield from (Question(ask.topic, report, split, *score(report.calculation(split))) for split in splits)

    return Kind(title, make, criterion.task, ("node", "feature", "split"), criterion)


def _threshold(material: Material, ask: Ask, _: _Draws) -> Iterator[Question]:
    report = material.report(ask.node or 0)
    for cut in (c.split.as_threshold for c in report.candidates if c.split and ask.subject in (None, c.feature)):
        if not cut or report.tree.schema.features[cut.feature].kind != "number":
            continue
        ranges = tuple(report.best_ranges(cut.feature))
        spread = report.every_split(cut.feature, MAX_SPLITS if is_countable(report) else SHORTLIST)
        worst = (max if report.scale.is_remainder else min)(spread, key=lambda each: each[1])[0].as_threshold
        assert worst
        mistakes = {Mistake.UPPER_VALUE: ranges[-1][1], Mistake.WORST: worst.value}
        mistakes = {k: value for k, value in mistakes.items() if not any(a <= value < b for a, b in ranges)}
        shortlist = () if is_countable(report) else tuple(split for split, _ in spread)
        yield Question(ask.topic, report, cut, cut.shown, mistakes, ranges, shortlist=shortlist)


def _winner(material: Material, ask: Ask, _: _Draws) -> Iterator[Question]:
    report = material.report(ask.node or 0)
    rivals = [each for each in report.candidates if each.split]
    if not is_countable(report):
        rivals = [each for each in rivals if each.split and each.split.branches <= MAX_GIVEN_BRANCHES][:SHORTLIST]
    if not report.winner or report.winner not in rivals or len(rivals) < 2:
        return
    right = tuple(each.feature for each in (report.winner, *report.ties))
    by_score = sorted(rivals, key=lambda each: each.score, reverse=report.scale.is_remainder)
    picks = {Mistake.BELOW_AVERAGE: by_score[-1]} if by_score[-1].verdict is Verdict.BELOW_AVERAGE else {}
    max_gain = max(each.gain for each in rivals)
    by_gain = [each for each in rivals if math.isclose(each.gain, max_gain) and each.feature not in right]
    if by_gain and report.scale.by_ratio:
        picks[Mistake.GAIN_NOT_RATIO] = by_gain[0]
    if by_score[0] not in picks.values():
        picks[Mistake.WORST] = by_score[0]
    mistakes = {mistake: float(each.feature) for mistake, each in picks.items() if each.feature not in right}
    in_order = sorted(rivals, key=lambda each: each.feature)
    shortlist = () if is_countable(report) else tuple(each.split for each in in_order if each.split)
    choices = tuple(each.feature for each in in_order)
    yield Question(
        ask.topic, report, report.winner.split, mistakes=mistakes, choices=choices, right=right, shortlist=shortlist
    )


def _tree(material: Material, ask: Ask, _: _Draws) -> Iterator[Question]:
    training = whole_tree.by_hand(material.training, material.tree)
    if (tree := whole_tree.model_answer(training)).splits:
        yield Question(ask.topic, NodeReport(training, tree, 0))


def _answers_of_nodes(tree: Tree, first: Sequence[int]) -> tuple[dict[int, int], tuple[int, ...]]:
    """Return the choice that stands for each of the `first` nodes, and all the choices.

    A choice is a class or, for regression, a node that predicts the number.
    """
    if tree.schema.classes:
        return {node: tree.predicted_class(node) for node in first}, tuple(range(len(tree.schema.classes)))
    by_text: dict[str, int] = {}
    for node in [*first, *islice((k for k in range(len(tree)) if not tree.nodes[k].children), MAX_CHOICES)]:
        by_text.setdefault(prediction(tree, node), node)
    choices = sorted(list(by_text.values())[:MAX_CHOICES], key=tree.prediction)
    return {node: by_text[prediction(tree, node)] for node in first}, tuple(choices)


def _row(material: Material, ask: Ask, draws: _Draws) -> Iterator[Question]:
    tree, table = material.tree, material.training.table
    lines = np.flatnonzero(~np.isnan(table.x[sorted(tree.features_used)]).any(axis=0))
    lines = lines if ask.subject is None else lines[table.positions[lines] + 1 == ask.subject]
    if not tree.splits or not len(lines):
        return
    for _ in range(MAX_TRIED):
        path = decision_path(tree, table.x[:, draws.random.choice(lines)])
        end = path.ends[0]
        above = max(0, tree.parents[end])
        other = next(child for child in tree.nodes[above].children if child != end)
        answers, choices = _answers_of_nodes(tree, [end, other, above])
        strays = {Mistake.OTHER_BRANCH: answers[other], Mistake.STOPPED_EARLY: answers[above]}
        mistakes = {mistake: float(choice) for mistake, choice in strays.items() if choice != answers[end]}
        report, right = material.report(0), (answers[end],)
        yield Question(ask.topic, report, mistakes=mistakes, choices=choices, right=right, decision_path=path)


def _lowest_first(tree: Tree, nodes: Sequence[int], ask: Ask, draws: _Draws) -> list[int]:
    """Return the positions in `nodes` to ask about, the smallest subtree first, and in random order among equals."""
    places = [
        place for place in draws.new_generator().permutation(len(nodes)).tolist() if ask.node in (None, nodes[place])
    ]
    return sorted(places, key=lambda place: tree.sizes[nodes[place]])


def _link(material: Material, ask: Ask, draws: _Draws) -> Iterator[Question]:
    tree, by_errors = material.unpruned, RECIPES[material.training.recipe.algorithm].cp is not None
    for node in (tree.splits[place] for place in _lowest_first(tree, tree.splits, ask, draws)):
        link = link_at(tree, by_errors, node)
        strength, share = link.alpha * root_risk(tree, by_errors), tree.nodes[node].weight / tree.nodes[0].weight
        mistakes = {Mistake.ALL_LEAVES: strength * (link.leaves - 1) / link.leaves}
        if node:
            mistakes[Mistake.OWN_ROWS] = strength / share
        report = NodeReport(material.training, tree, node)
        case = PruningCase(tree, link, ask.node is not None, by_errors)
        if link.leaves <= COUNTABLE_ROWS:
            yield Question(Topic.LINK, report, None, strength, mistakes, pruning=case)


def _by_alpha(material: Material, ask: Ask, draws: _Draws) -> Iterator[tuple[PruningCase, bool]]:
    """Yield pruning decisions at the recipe's own alpha, or else at a round one above or below g(t)."""
    for link in _link(material, ask, draws):
        assert link.pruning
        near = (link.value or 0.01) * draws.new_generator().choice([0.6, 1.7])
        alpha = material.training.recipe.ccp_alpha or float(f"{near:.1g}")
        yield replace(link.pruning, alpha=alpha), link.value <= alpha


def _by_decision(material: Material, ask: Ask, draws: _Draws) -> Iterator[tuple[PruningCase, bool]]:
    recipe, full = material.training.recipe, material.unpruned
    pruning = (
        METHODS[recipe.prune](full, material.validation)
        if recipe.prune and material.validation
        else pessimistic(material.training, full, recipe.confidence, raising=False)
    )
    for place in _lowest_first(full, [step.node for step in pruning.steps], ask, draws):
        step, tree = pruning.steps[place], pruning.after(place)
        if recipe.prune == "validation_pre":
            tried = {each.node for each in pruning.steps[: place + 1]}
            tree = tree.changed({k: tree.nodes[k].as_leaf(Reason.OPEN) for k in full.splits if k not in tried})
        is_placed = ask.node is not None or material.validation is not None
        yield PruningCase(tree, step, is_placed, validation=material.validation), bool(step.changes)


def _pruning(material: Material, ask: Ask, draws: _Draws) -> Iterator[Question]:
    recipe = material.training.recipe
    cases = _by_decision if recipe.needs_validation or recipe.prune == "pessimistic" else _by_alpha
    for case, is_pruned in cases(material, ask, draws):
        mistakes = {Mistake.KEPT: Decision.KEEP} if is_pruned else {Mistake.PRUNED: Decision.PRUNE}
        report, right = NodeReport(material.training, case.tree, case.step.node), (int(is_pruned),)
        yield Question(
            ask.topic, report, mistakes=mistakes, choices=tuple(map(int, Decision)), right=right, pruning=case
        )


def _round_kind(
    title: Message,
    boost: Callable[[Training, Boosting, int], Round | None],
    work: Callable[[Any, int], round_questions.Worked],
    task: Task | None = None,
    has_row: bool = True,
) -> Kind:
    def make(material: Material, ask: Ask, draws: _Draws) -> Iterator[Question]:
        rounds = partial(boost, material.training, material.boosting)
        for case in round_questions.cases(rounds, ask, draws.new_generator(), has_row):
            value, mistakes, scale = work(case.round, case.line)
            possible = {mistake: each for mistake, each in mistakes.items() if not math.isclose(each, value)}
            yield Question(ask.topic, material.report(0), None, value, possible, boosting=case, scale=scale)

    return Kind(title, make, task, ("round", "row") if has_row else ("round",))


_adaboost_kind = partial(_round_kind, boost=round_questions.adaboost_round, task="classification")
_gradient_kind = partial(_round_kind, boost=round_questions.gradient_round)
_xgboost_kind = partial(_round_kind, boost=round_questions.xgboost_round)

KINDS = {
    Topic.ENTROPY: _node_kind(msg("A node's entropy"), ENTROPY, _entropy),
    Topic.GAIN: _split_kind(msg("A feature's information gain"), ENTROPY, _gain),
    Topic.GAIN_RATIO: _split_kind(msg("A feature's gain ratio"), ENTROPY, _gain_ratio, by_ratio=True),
    Topic.GINI: _node_kind(msg("A node's Gini impurity"), GINI, _gini, prefers_a_child=True),
    Topic.GINI_INDEX: _split_kind(msg("A split's Gini index"), GINI, _gini_index),
    Topic.SQUARED_ERROR: _node_kind(msg("A node's squared error"), SQUARED_ERROR, _squared_error),
    Topic.SPLIT_ERROR: _split_kind(msg("A regression split's squared error"), SQUARED_ERROR, _split_error),
    Topic.THRESHOLD: Kind(msg("The best threshold"), _threshold, fields=("node", "feature")),
    Topic.WINNER: Kind(msg("The best feature"), _winner),
    Topic.TREE: Kind(msg("The whole tree"), _tree, fields=()),
    Topic.ROW: Kind(msg("A row's prediction"), _row, fields=("row",)),
    Topic.LINK: Kind(msg("The strength of a link, g(t)"), _link, fields=("pruned node",)),
    Topic.PRUNING: Kind(msg("A pruning decision"), _pruning, fields=("pruned node",)),
    Topic.WEIGHTED_ERROR: _adaboost_kind(
        msg("AdaBoost: a round's error"), work=round_questions.weighted_error, has_row=False
    ),
    Topic.ALPHA: _adaboost_kind(msg("AdaBoost: a tree's vote, α"), work=round_questions.alpha, has_row=False),
    Topic.NEW_WEIGHT: _adaboost_kind(msg("AdaBoost: a row's new weight"), work=round_questions.new_weight),
    Topic.RESIDUAL: _gradient_kind(msg("Gradient boosting: a row's residual"), work=round_questions.residual),
    Topic.LEAF_VALUE: _gradient_kind(msg("Gradient boosting: a leaf's value"), work=round_questions.leaf_value),
    Topic.NEW_FIT: _gradient_kind(msg("Gradient boosting: a row's new fit"), work=round_questions.new_fit),
    Topic.HESSIAN: _xgboost_kind(msg("XGBoost: a row's Hessian"), work=round_questions.hessian, task="classification"),
    Topic.STRUCTURE_SCORE: _xgboost_kind(msg("XGBoost: a structure score"), work=round_questions.structure_score),
    Topic.XGBOOST_GAIN: _xgboost_kind(msg("XGBoost: a split's gain"), work=round_questions.xgboost_gain, has_row=False),
    Topic.LEAF_WEIGHT: _xgboost_kind(msg("XGBoost: a leaf's weight"), work=round_questions.leaf_weight),
}
EVERY_KIND = tuple(map(Ask, KINDS))
# These are asked if a link names no questions.
_DEFAULT_TOPICS = (
    *(Topic.ENTROPY, Topic.GAIN, Topic.GAIN_RATIO, Topic.GINI, Topic.GINI_INDEX),
    *(Topic.SQUARED_ERROR, Topic.SPLIT_ERROR, Topic.THRESHOLD, Topic.WINNER, Topic.ROW),
)
DEFAULT_ASKS = tuple(map(Ask, _DEFAULT_TOPICS))

# These take their place on a book's example of boosting.
ROUND_ASKS: dict[Task, tuple[Ask, ...]] = {
    "classification": tuple(map(Ask, (Topic.WEIGHTED_ERROR, Topic.ALPHA, Topic.NEW_WEIGHT))),
    "regression": tuple(map(Ask, (Topic.RESIDUAL, Topic.LEAF_VALUE, Topic.NEW_FIT))),
}


def kinds_for(task: Task) -> dict[Topic, Kind]:
    return {topic: kind for topic, kind in KINDS.items() if kind.task in (None, task)}


def pinned(ask: Ask, question: Question) -> Ask:
    """Write the random choices into an ask, so that it gives the same question in another list."""
    report, split, fields = question.report, question.split, KINDS[ask.topic].fields
    if case := question.boosting:
        row = row_number(report.training.table, case.line)
        return Ask(ask.topic, case.round.number, row if "row" in fields else None)
    if path := question.decision_path:
        table = report.training.table
        is_same = ((path.row == table.x.T) | (np.isnan(table.x.T) & np.isnan(path.row))).all(axis=1)
        return Ask(ask.topic, 0, ask.subject or row_number(table, int(is_same.argmax())))
    if split and "feature" in fields:
        offered = splits_on(report, split.feature) if "split" in fields else []
        return Ask(ask.topic, report.index, split.feature, offered.index(split) if split in offered else None)
    return Ask(ask.topic, report.index) if "node" in fields else ask


def _clearest(candidates: Iterable[Question], taken: set[str]) -> Question | None:
    """Return the first new question that keeps its known mistakes apart from its answer, or else the least unclear."""
    tried = []
    for question in islice(candidates, MAX_TRIED):
        if question.key in taken or math.isinf(question.value):
            continue
        if unclarity(question) == 0:
            return question
        tried.append(question)
    return min(tried, key=unclarity, default=None)


def questions(material: Material, asks: Iterable[Ask], seed: int) -> dict[int, Question]:
    """Make a question for each ask that suits the material, and return them by the position of their ask."""
    draws, kinds = _Draws(material.tree, seed), kinds_for(material.tree.schema.task)
    found: dict[int, Question] = {}
    for place, ask in enumerate(asks):
        kind = kinds.get(ask.topic)
        if kind is None or ("node" in kind.fields and (ask.node or 0) >= len(material.tree)):
            continue
        if question := _clearest(kind.make(material, ask, draws), {each.key for each in found.values()}):
            found[place] = question
    return found
