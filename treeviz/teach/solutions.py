"""The answer to a question, how it is worked out, and what a wrong one is told."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from treeviz.engine.pruning.cost_complexity import WeakestLink
from treeviz.engine.tree import Tree
from treeviz.explain.conditions import rule_of
from treeviz.messages import Message, Text, msg, one_of, plural, sentences, shorten
from treeviz.phrase import decision_path, formulas, pruning, words
from treeviz.phrase.document import Block, Bullets, Equation, Paragraph, Stage
from treeviz.phrase.numbers import leaf_count, number
from treeviz.phrase.report import alternatives, average_gain, candidate_table
from treeviz.phrase.targets import prediction
from treeviz.teach import round_prompts
from treeviz.teach.marking import Mark, decimals_needed
from treeviz.teach.prompts import choice_name
from treeviz.teach.questions import Mistake, PruningCase, Question, Topic
from treeviz.teach.whole_tree import Judgement

MOST_RULES = 24


class _Advice(NamedTuple):
    text: Message
    stage: Stage | None = None  # where the mistake is made, if not in the line that gives the answer


_ADVICE = {
    Mistake.NATURAL_LOG: _Advice(
        msg("That is what natural logarithms give. Use base 2: log₂ x = ln x / ln 2."), Stage.IMPURITY
    ),
    Mistake.COMMON_LOG: _Advice(
        msg("That is what logarithms to base 10 give. Use base 2: log₂ x = log x / log 2."), Stage.IMPURITY
    ),
    Mistake.NO_MINUS: _Advice(msg("The minus sign is missing. An entropy is never below 0.")),
    Mistake.UNWEIGHTED: _Advice(
        msg("That comes from a plain average of the branches. Weight each by its share of the rows."), Stage.REMAINDER
    ),
    Mistake.CONDITIONAL_ENTROPY: _Advice(
        msg("That is the conditional entropy. Subtract it from the entropy before the split."), Stage.REMAINDER
    ),
    Mistake.DIVIDED_BY_ENTROPY: _Advice(
        msg("That is the gain divided by the entropy. Divide by the split information instead."), Stage.SPLIT_INFO
    ),
    Mistake.UNDIVIDED: _Advice(msg("That is the gain itself. Divide it by the split information."), Stage.SPLIT_INFO),
    Mistake.GINI_DECREASE: _Advice(
        msg("That is the decrease in Gini. The Gini index is the weighted impurity that is left.")
    ),
    Mistake.SUM_OF_SQUARES: _Advice(msg("That is Σ p². Subtract it from 1.")),
    Mistake.KNOWN_SHARE: _Advice(
        msg("That is the gain among the rows with a value. Multiply it by their share of the rows.")
    ),
    Mistake.MISSING_LEFT_OUT: _Advice(
        msg("That leaves the missing values out of the split information. They are one more branch."), Stage.SPLIT_INFO
    ),
    Mistake.MEAN_NOT_SUM: _Advice(msg("That is the mean of the squared errors. Give their sum.")),
    Mistake.DROP_NOT_REST: _Advice(msg("That is how much the error drops. Give the error that is left.")),
    Mistake.UPPER_VALUE: _Advice(msg("A row at the threshold takes the ≤ branch, so that cut is one value too high.")),
    Mistake.WORST: _Advice(msg("That one scores worst. Check whether higher or lower is better.")),
    Mistake.GAIN_NOT_RATIO: _Advice(msg("That one has the highest gain. Compare the gain ratios instead.")),
    Mistake.BELOW_AVERAGE: _Advice(msg("That one has the highest ratio, but its gain is below the average.")),
    Mistake.OTHER_BRANCH: _Advice(msg("That is the other branch of the row's last split.")),
    Mistake.STOPPED_EARLY: _Advice(msg("That is the prediction one node above. Go on to the leaf.")),
    Mistake.ALL_LEAVES: _Advice(msg("That is divided by all the leaves. One leaf stays, so divide by one less.")),
    Mistake.OWN_ROWS: _Advice(msg("That takes shares of this node's rows. Take shares of the whole tree's.")),
    Mistake.KEPT: _Advice(msg("A split always fits its training rows better. Here that is not enough to keep it.")),
    Mistake.PRUNED: _Advice(msg("A leaf is simpler, but here it costs more than it saves. Compare the two figures.")),
    Mistake.COUNTED_ROWS: _Advice(msg("That counts every row the same. Add up the weights of the wrong rows.")),
    Mistake.RIGHT_ROWS: _Advice(msg("That is the weight of the rows that the tree gets right.")),
    Mistake.NO_HALF: _Advice(msg("That is scikit-learn's weight. The book's α is half of it.")),
    Mistake.DECIMAL_LOG: _Advice(msg("That is what logarithms to base 10 give. Use the natural logarithm, ln.")),
    Mistake.BINARY_LOG: _Advice(msg("That is what logarithms to base 2 give. Use the natural logarithm, ln.")),
    Mistake.UPSIDE_DOWN: _Advice(msg("The fraction is upside down. A small error should give a large vote.")),
    Mistake.TWO_CLASSES: _Advice(msg("That is α for two classes. Add ½ ln(K − 1).")),
    Mistake.NOT_NORMALISED: _Advice(msg("Divide that by Z, so that the weights add up to 1 again."), Stage.NORMALISER),
    Mistake.OTHER_WAY: _Advice(
        msg("That has the other sign of α. A wrong row gains weight, and a right one loses it.")
    ),
    Mistake.REVERSED: _Advice(msg("The sign is reversed. A residual is the actual value less the predicted one.")),
    Mistake.RAW_SCORE: _Advice(msg("That subtracts the score. Turn it into a probability first."), Stage.PROBABILITY),
    Mistake.MEAN_OF_TARGET: _Advice(msg("That is the mean of y. This tree is grown on the residuals.")),
    Mistake.SUM_NOT_MEAN: _Advice(msg("That is the sum of the residuals. Divide it by the leaf's rows.")),
    Mistake.NO_NEWTON_STEP: _Advice(
        msg("That is the mean residual. Under the log loss, divide the sum by Σ p(1 − p).")
    ),
    Mistake.NO_RATE: _Advice(msg("That adds the leaf's whole value. Multiply it by the learning rate first.")),
    Mistake.SUBTRACTED: _Advice(msg("That subtracts the step. Add it.")),
    Mistake.STEP_ALONE: _Advice(msg("That is the step alone. Add it to the fit so far.")),
    Mistake.TOO_FEW_DIGITS: _Advice(msg("That is rounded too far to tell. Give more decimals.")),
}
_ANSWER_STAGES = {
    Topic.GAIN: Stage.GAIN,
    Topic.GAIN_RATIO: Stage.RATIO,
    Topic.GINI_INDEX: Stage.REMAINDER,
    Topic.SPLIT_ERROR: Stage.REMAINDER,
}
_JUDGEMENTS = {
    Judgement.RIGHT: msg("This node is right, for the rows that reach it."),
    Judgement.OTHER_FEATURE: msg("Another feature scores better here."),
    Judgement.OTHER_BRANCHES: msg("The feature is right, but the algorithm gives it another number of branches."),
    Judgement.OTHER_CUT: msg("The feature is right, but another cut of it scores better."),
    Judgement.SHOULD_STOP: msg("The algorithm stops here, so this should be a leaf."),
    Judgement.SHOULD_SPLIT: msg("The algorithm would split this node."),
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
        root = words.feature_name(tree.schema, split.feature)
        return msg("{leaves}, with {feature} at the root", leaves=leaf_count(tree.leaves), feature=root)
    decimals = decimals_needed(question)
    return f"{question.value:,.{max(3, decimals)}f}" if decimals else number(question.value)


def feedback(question: Question, mark: Mark) -> Paragraph:
    if mark.is_right:
        return Paragraph(msg("Right: {answer}.", answer=answer(question)), "right")
    advice = _ADVICE[mark.mistake].text if mark.mistake else msg("Try again, or show the calculation.")
    return Paragraph(sentences(msg("Not yet."), advice), "wrong")


def judgement(found: Judgement) -> Paragraph:
    return Paragraph(_JUDGEMENTS[found], "right" if found is Judgement.RIGHT else "wrong")


def tally(found: Sequence[Judgement]) -> Text:
    right = found.count(Judgement.RIGHT)
    if right == len(found):
        return plural(
            "Right: its {count} node is the algorithm's.", "Right: all {count} nodes are the algorithm's.", right
        )
    return msg("Nodes that are right: {right:,} of {total:,}.", right=right, total=len(found))


def rules(tree: Tree) -> Bullets:
    """A tree in a few lines."""
    leaves = tree.leaves_in_order()
    said = [
        words.titled(words.rule(tree.schema, rule_of(tree, leaf)), shorten(prediction(tree, leaf)))
        for leaf in leaves[:MOST_RULES]
    ]
    return Bullets([*said, *["…"] * (len(leaves) > MOST_RULES)])


def _of_pruning(case: PruningCase) -> list[Block]:
    if not isinstance(case.step, WeakestLink):
        return pruning.decided(case.tree, case.step, case.validation)[1:]
    rule = msg("The leaf costs no more than the subtree when g(t) ≤ α, and here α = {alpha:g}.", alpha=case.alpha)
    return [pruning.link_strength(case.tree, case.by_errors, case.step), *[Paragraph(rule)] * bool(case.alpha)]


def _through(blocks: list[Block], stage: Stage | None) -> list[Block]:
    """Up to the first line of that stage, or else all."""
    stages = [block.stage if isinstance(block, Equation) else None for block in blocks]
    return blocks[: stages.index(stage) + 1] if stage and stage in stages else blocks


def working(question: Question) -> list[Block]:
    report, split = question.report, question.split
    if question.decision_path:
        return [decision_path.steps(question.decision_path)]
    if question.boosting:
        return round_prompts.working(question.boosting, question.topic)
    if question.pruning:
        return _of_pruning(question.pruning)
    if question.topic is Topic.TREE:
        return [rules(report.tree)]
    if question.topic is Topic.WINNER:
        is_filtered = report.scale.by_ratio and report.training.recipe.above_average
        return [candidate_table(report), *[Paragraph(average_gain(report), "aside")] * is_filtered]
    if split is None:
        return [formulas.impurity(report.scale.criterion, report.whole)]
    tried = alternatives(report, split.feature) if question.ranges else []
    return tried + _through(formulas.calculation(report, split), _ANSWER_STAGES.get(question.topic))


def solution(question: Question) -> list[Block]:
    return [Paragraph(msg("Answer: {answer}.", answer=answer(question))), *working(question)]


def up_to(question: Question, mistake: Mistake | None) -> list[Block]:
    """The calculation as far as the line where the mistake is made, without the answer. A choice has no such line."""
    if not question.is_score:
        return []
    blocks = working(question)
    first = next((block.stage for block in blocks if isinstance(block, Equation)), None)
    *before, last = _through(blocks, _ADVICE[mistake].stage if mistake else first)
    return [*before, replace(last, result="?") if last is blocks[-1] and isinstance(last, Equation) else last]
