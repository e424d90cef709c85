"""This module words the answer to a question, its calculation, and the feedback on a student's try."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import islice

import numpy as np

from treeviz.engine.pruning.cost_complexity import WeakestLink
from treeviz.engine.tree import Tree
from treeviz.explain.conditions import rule_of
from treeviz.explain.report import NodeReport
from treeviz.messages import Text, msg, one_of, plural, sentences, shorten
from treeviz.numerics import leaders
from treeviz.phrase import decision_path, formulas, pruning, words
from treeviz.phrase.document import Block, Bullets, Equation, Paragraph, Stage
from treeviz.phrase.numbers import leaf_count, number
from treeviz.phrase.report import alternatives, average_gain, candidate_table
from treeviz.phrase.targets import prediction
from treeviz.teach import round_prompts
from treeviz.teach.marking import Grade, decimals_needed
from treeviz.teach.prompts import choice_name
from treeviz.teach.questions import Mistake, PruningCase, Question, Topic
from treeviz.teach.whole_tree import Judgement, other_answers

MAX_RULES = 24
MAX_TIES = 12  # other choices that the key to a whole tree works out

# These mistakes are made in an earlier line than the one that gives the answer.
_MISTAKE_STAGES = {
    Mistake.NATURAL_LOG: Stage.IMPURITY,
    Mistake.COMMON_LOG: Stage.IMPURITY,
    Mistake.UNWEIGHTED: Stage.REMAINDER,
    Mistake.CONDITIONAL_ENTROPY: Stage.REMAINDER,
    Mistake.DIVIDED_BY_ENTROPY: Stage.SPLIT_INFO,
    Mistake.UNDIVIDED: Stage.SPLIT_INFO,
    Mistake.MISSING_LEFT_OUT: Stage.SPLIT_INFO,
    Mistake.NOT_NORMALISED: Stage.NORMALISER,
    Mistake.RAW_SCORE: Stage.PROBABILITY,
}
_ANSWER_STAGES = {
    Topic.GAIN: Stage.GAIN,
    Topic.GAIN_RATIO: Stage.RATIO,
    Topic.GINI_INDEX: Stage.REMAINDER,
    Topic.SPLIT_ERROR: Stage.REMAINDER,
}


def answer(question: Question) -> Text:
    tree = question.report.tree
    if question.choices:
        return one_of(choice_name(question, choice) for choice in question.right)
    if question.ranges and question.split:
        show = tree.schema.features[question.split.feature].show
        spans = (
            msg("from {low} to just under {high}", low=show(low), high=show(high)) for low, high in question.ranges
        )
        return msg("{threshold} (or any value {ranges})", threshold=show(question.value), ranges=one_of(spans))
    if question.topic is Topic.TREE and (split := tree.nodes[0].split):
        sentence = msg("{leaves}, with {feature} at the root")
        if any(other_answers(question.report.training, tree)):
            sentence = msg("{leaves}, with {feature} at the root, or a tree that takes another split at a tie")
        return sentence.given(leaves=leaf_count(tree.leaves), feature=words.feature_name(tree.schema, split.feature))
    decimals = decimals_needed(question)
    return f"{question.value:,.{max(3, decimals)}f}" if decimals else number(question.value)


def feedback(question: Question, mark: Grade, general_advice: Text) -> Paragraph:
    if mark.is_right:
        return Paragraph(msg("Right: {answer}.", answer=answer(question)), "right")
    return Paragraph(sentences(msg("Not yet."), mark.mistake.value if mark.mistake else general_advice), "wrong")


def judgement(found: Judgement) -> Paragraph:
    return Paragraph(found.value, "right" if found is Judgement.RIGHT else "wrong")


def tally(found: Sequence[Judgement]) -> Text:
    right = found.count(Judgement.RIGHT)
    if right == len(found):
        return plural(
            "Right: its {count} node is the algorithm's.", "Right: all {count} nodes are the algorithm's.", right
        )
    return msg("Nodes that are right: {right:,} of {total:,}.", right=right, total=len(found))


def _any_prediction(tree: Tree, leaf: int) -> Text:
    """Return what a student may write in a leaf, which is any of the classes that share the lead."""
    tied = np.flatnonzero(leaders(tree.answers[leaf])).tolist() if tree.schema.classes else []
    return one_of(words.class_name(tree.schema, each) for each in tied) if tied else prediction(tree, leaf)


def rules(tree: Tree, node: int = 0, predict: Callable[[Tree, int], Text] = prediction) -> Bullets:
    """List the first leaves below a node, each as its rule and its prediction."""
    below = set(tree.below(node))
    leaves = [leaf for leaf in tree.leaves_in_order() if leaf in below]
    lines = [
        words.titled(words.rule(tree.schema, rule_of(tree, leaf)), shorten(predict(tree, leaf)))
        for leaf in leaves[:MAX_RULES]
    ]
    return Bullets([*lines, "…"] if len(leaves) > MAX_RULES else lines)


def _tree_working(report: NodeReport) -> list[Block]:
    """List the tree's leaves, and then those that each other choice at a tie leads to."""
    blocks: list[Block] = [rules(report.tree, predict=_any_prediction)]
    others = list(islice(other_answers(report.training, report.tree), MAX_TIES + 1))
    for tree, node in others[:MAX_TIES]:
        split = tree.nodes[node].split
        assert split
        tie = msg("{place}, {split} ties, and is right too:", place=words.place_title(tree, node, 120))
        blocks += [Paragraph(tie.given(split=words.question(tree.schema, split))), rules(tree, node, _any_prediction)]
    if len(others) > MAX_TIES:
        blocks.append(Paragraph(msg("There are more ties. Practice marks any tree that you enter."), "aside"))
    return blocks


def _pruning_working(case: PruningCase) -> list[Block]:
    if not isinstance(case.step, WeakestLink):
        return pruning.decided(case.tree, case.step, case.validation)[1:]
    rule = msg("The leaf costs no more than the subtree when g(t) ≤ α, and here α = {alpha:g}.", alpha=case.alpha)
    strength = pruning.link_strength(case.tree, case.by_errors, case.step)
    return [strength, Paragraph(rule)] if case.alpha else [strength]


def _through(blocks: list[Block], stage: Stage | None) -> list[Block]:
    """Return the blocks up to and including the first equation of a stage, or all of them if there is none."""
    stages = [block.stage if isinstance(block, Equation) else None for block in blocks]
    return blocks[: stages.index(stage) + 1] if stage and stage in stages else blocks


def working(question: Question) -> list[Block]:
    report, split = question.report, question.split
    if question.decision_path:
        return [decision_path.steps(question.decision_path)]
    if question.boosting:
        return round_prompts.working(question.boosting, question.topic)
    if question.pruning:
        return _pruning_working(question.pruning)
    if question.topic is Topic.TREE:
        return _tree_working(report)
    if question.topic is Topic.WINNER:
        if report.scale.by_ratio and report.training.recipe.above_average:
            return [candidate_table(report), Paragraph(average_gain(report), "aside")]
        return [candidate_table(report)]
    if split is None:
        return [formulas.impurity(report.scale.criterion, report.whole)]
    tried = alternatives(report, split.feature) if question.ranges else []
    return tried + _through(formulas.calculation(report, split), _ANSWER_STAGES.get(question.topic))


def solution(question: Question) -> list[Block]:
    return [Paragraph(msg("Answer: {answer}.", answer=answer(question))), *working(question)]


def up_to(question: Question, mistake: Mistake | None) -> list[Block]:
    """Return the calculation as far as the line where the mistake is made, without the answer. A choice has none."""
    if not question.is_score:
        return []
    blocks = working(question)
    first = next((block.stage for block in blocks if isinstance(block, Equation)), None)
    *before, last = _through(blocks, _MISTAKE_STAGES.get(mistake) if mistake else first)
    return [*before, replace(last, result="?") if last is blocks[-1] and isinstance(last, Equation) else last]
