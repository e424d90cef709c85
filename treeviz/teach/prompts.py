"""Questions, marks and answers in words."""

from treeviz.messages import Text, listed, msg, one_of, plural, sentences, shorten
from treeviz.phrase import decision_path, formulas, words
from treeviz.phrase.document import Block, Paragraph
from treeviz.phrase.numbers import number
from treeviz.phrase.report import alternatives, candidate_table
from treeviz.phrase.targets import class_counts
from treeviz.teach.exercises import Mark, Mistake, Question, Topic

COUNTABLE_ROWS = 30  # beyond these, a question comes with its counts

_MISTAKES = {
    Mistake.NATURAL_LOG: msg("That is what natural logarithms give. Use base 2: log₂ x = ln x / ln 2."),
    Mistake.COMMON_LOG: msg("That is what logarithms to base 10 give. Use base 2: log₂ x = log x / log 2."),
    Mistake.UNWEIGHTED: msg("That comes from a plain average of the branches. Weight each by its share of the rows."),
    Mistake.CONDITIONAL_ENTROPY: msg("That is the conditional entropy. Subtract it from the entropy before the split."),
    Mistake.DIVIDED_BY_ENTROPY: msg(
        "That is the gain divided by the entropy. Divide by the split information instead."
    ),
    Mistake.UNDIVIDED: msg("That is the gain itself. Divide it by the split information."),
    Mistake.GINI_DECREASE: msg("That is the decrease in Gini. The Gini index is the weighted impurity that is left."),
    Mistake.SUM_OF_SQUARES: msg("That is Σ p². Subtract it from 1."),
    Mistake.KNOWN_SHARE: msg("That is the gain among the rows with a value. Multiply it by their share of the rows."),
    Mistake.MEAN_NOT_SUM: msg("That is the mean of the squared errors. Give their sum."),
    Mistake.DROP_NOT_REST: msg("That is how much the error drops. Give the error that is left."),
}
_PROMPTS = {
    Topic.ENTROPY: msg("What is the entropy of {target}, in bits, over {rows}?"),
    Topic.GINI: msg("What is the Gini impurity of {target} over {rows}?"),
    Topic.GAIN: msg("What is the information gain, in bits, of splitting {rows} by {split}?"),
    Topic.GAIN_RATIO: msg("What is the gain ratio of splitting {rows} by {split}?"),
    Topic.GINI_INDEX: msg("What is the Gini index of splitting {rows} by {split}?"),
    Topic.SQUARED_ERROR: msg("What is the sum of squared errors of {target} around its mean, over {rows}?"),
    Topic.SPLIT_ERROR: msg("What sum of squared errors is left after splitting {rows} by {split}?"),
}
_SEARCH_PROMPTS = {
    (Topic.THRESHOLD, "classification"): msg(
        "Over {rows}, which threshold on {feature} has the highest information gain?"
    ),
    (Topic.THRESHOLD, "regression"): msg("Over {rows}, which threshold on {feature} leaves the least squared error?"),
    (Topic.WINNER, "classification"): msg("Over {rows}, which feature has the highest information gain?"),
    (Topic.WINNER, "regression"): msg("Over {rows}, which feature leaves the least squared error?"),
}


def prompt(question: Question) -> Text:
    report, split = question.report, question.split
    schema = report.tree.schema
    target = shorten(schema.target.name)
    if path := question.decision_path:
        known = (f"{schema.names[k]} = {schema.features[k].show(path.row[k])}" for k in sorted(path.tree.features_used))
        return msg(
            "A row has {values}. Follow it down the tree: what is predicted for {target}?",
            values=listed(known, 99),
            target=target,
        )
    rows = (
        msg("the rows {place}", place=words.place(report.tree, report.index)) if report.index else msg("all the rows")
    )
    sentence = _PROMPTS.get(question.topic) or _SEARCH_PROMPTS[question.topic, schema.task]
    if split:
        sentence = sentence.given(
            split=words.question(schema, split), feature=words.feature_name(schema, split.feature)
        )
    return sentence.given(target=target, rows=rows)


def choice_name(question: Question, choice: int) -> str:
    schema = question.report.tree.schema
    return schema.names[choice] if question.topic == Topic.WINNER else str(schema.classes[choice])


def givens(question: Question) -> list[Block]:
    """The class counts, where nobody should have to count them by hand."""
    report, tree = question.report, question.report.tree
    if report.training.table.size <= COUNTABLE_ROWS or not tree.schema.classes:
        return []
    if question.topic in (Topic.ENTROPY, Topic.GINI):
        return [Paragraph(msg("The counts are {counts}.", counts=class_counts(tree, report.index, most=100)))]
    if question.split and question.mistakes:
        found = report.calculation(question.split)
        missing = Paragraph(
            plural("{count} more row has a missing value.", "{count} more rows have a missing value.", found.unknown)
        )
        return [formulas.count_table(report, found, is_exercise=True), *[missing] * bool(found.unknown)]
    return []


def answer(question: Question) -> Text:
    if question.choices:
        return one_of(choice_name(question, choice) for choice in question.right)
    if question.ranges and question.split:
        show = question.report.tree.schema.features[question.split.feature].show
        spans = (
            msg("from {low} to just under {high}", low=show(low), high=show(high)) for low, high in question.ranges
        )
        return msg("{threshold} (or any value {ranges})", threshold=show(question.value), ranges=one_of(spans))
    return number(question.value)


def feedback(question: Question, mark: Mark) -> Paragraph:
    if mark.is_right:
        return Paragraph(msg("Right: {answer}.", answer=answer(question)), "right")
    advice = _MISTAKES[mark.mistake] if mark.mistake else msg("Try again, or show the calculation.")
    return Paragraph(sentences(msg("Not yet."), advice), "wrong")


def solution(question: Question) -> list[Block]:
    report = question.report
    blocks: list[Block] = [Paragraph(msg("Answer: {answer}.", answer=answer(question)))]
    if question.decision_path:
        return [*blocks, decision_path.steps(question.decision_path)]
    if question.topic == Topic.WINNER:
        return [*blocks, candidate_table(report)]
    if question.split is None:
        return [*blocks, formulas.impurity(report.scale.criterion, report.whole)]
    blocks += alternatives(report, question.split.feature) if question.ranges else []
    return blocks + formulas.calculation(report, question.split)
