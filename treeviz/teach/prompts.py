"""Questions, marks and answers in words."""

from treeviz.phrase import formulas, journey, words
from treeviz.phrase.comparison import place_name
from treeviz.phrase.document import Block, Paragraph
from treeviz.phrase.working import alternatives, candidate_table
from treeviz.teach.exercises import Mark, Mistake, Question, Topic
from treeviz.wording import counted, listed, shorten

COUNTABLE_ROWS = 30  # beyond these, a question comes with its counts

_MISTAKES = {
    Mistake.NATURAL_LOG: "That is what natural logarithms give. Use base 2: log₂ x = ln x / ln 2.",
    Mistake.COMMON_LOG: "That is what logarithms to base 10 give. Use base 2: log₂ x = log x / log 2.",
    Mistake.UNWEIGHTED: "That comes from a plain average of the branches. Weight each by its share of the rows.",
    Mistake.CONDITIONAL_ENTROPY: "That is the conditional entropy H(D|A). The gain is H(D) minus it.",
    Mistake.DIVIDED_BY_ENTROPY: "That is the gain divided by H(D). Divide by the split information instead.",
    Mistake.UNDIVIDED: "That is the gain itself. Divide it by the split information.",
    Mistake.GINI_DECREASE: "That is the decrease in Gini. The Gini index is the weighted impurity that is left.",
    Mistake.SUM_OF_SQUARES: "That is Σ p². Subtract it from 1.",
    Mistake.KNOWN_SHARE: "That is the gain among the rows with a value. Multiply it by their share of the rows.",
    Mistake.MEAN_NOT_SUM: "That is the mean of the squared errors. Give their sum.",
    Mistake.DROP_NOT_REST: "That is how much the error drops. Give the error that is left.",
}


def prompt(question: Question) -> str:
    working, split = question.working, question.split
    schema = working.tree.schema
    rows = f"the rows {place_name(working.tree, working.index)}" if working.index else "all the rows"
    asked, name = (words.question(schema, split), schema.names[split.feature]) if split else ("", "")
    target = shorten(schema.target.name)
    aim = "leaves the least squared error" if schema.is_regression else "has the highest information gain"
    if way := question.journey:
        known = (f"{schema.names[k]} = {schema.features[k].show(way.row[k])}" for k in sorted(way.tree.features_used))
        return f"A row has {listed(known, 99)}. Follow it down the tree: what is predicted for {target}?"
    return {
        Topic.ENTROPY: f"What is the entropy of {target}, in bits, over {rows}?",
        Topic.GINI: f"What is the Gini impurity of {target} over {rows}?",
        Topic.GAIN: f"What is the information gain, in bits, of splitting {rows} by {asked}?",
        Topic.GAIN_RATIO: f"What is the gain ratio of splitting {rows} by {asked}?",
        Topic.GINI_INDEX: f"What is the Gini index of splitting {rows} by {asked}?",
        Topic.SQUARED_ERROR: f"What is the sum of squared errors of {target} around its mean, over {rows}?",
        Topic.SPLIT_ERROR: f"What sum of squared errors is left after splitting {rows} by {asked}?",
        Topic.THRESHOLD: f"Over {rows}, which threshold on {shorten(name)} {aim}?",
        Topic.WINNER: f"Over {rows}, which feature {aim}?",
    }[question.topic]


def choice_name(question: Question, choice: int) -> str:
    schema = question.working.tree.schema
    return schema.names[choice] if question.topic == Topic.WINNER else str(schema.classes[choice])


def givens(question: Question) -> list[Block]:
    """What nobody should have to count by hand."""
    working, tree = question.working, question.working.tree
    if len(working.training.table) <= COUNTABLE_ROWS or tree.schema.is_regression:
        return []
    if question.topic in (Topic.ENTROPY, Topic.GINI):
        return [Paragraph(f"The counts are {words.class_counts(tree, working.index, most=100)}.")]
    if question.split and question.mistakes:
        found = working.calculation(question.split)
        gaps = [Paragraph(f"{counted(found.unknown, 'more row')} have a gap.")] * bool(found.unknown)
        return [formulas.count_table(tree.schema, working.training.recipe, found, is_exercise=True), *gaps]
    return []


def answer(question: Question) -> str:
    if question.choices:
        return listed((choice_name(question, choice) for choice in question.right), last="or")
    if question.ranges and question.split:
        show = question.working.tree.schema.features[question.split.feature].show
        spans = listed((f"from {show(low)} to just under {show(high)}" for low, high in question.ranges), last="or")
        return f"{show(question.value)} (or any value {spans})"
    return words.number(question.value)


def feedback(question: Question, mark: Mark) -> Paragraph:
    if mark.is_right:
        return Paragraph(f"Right: {answer(question)}.", "right")
    return Paragraph(
        f"Not yet. {_MISTAKES[mark.mistake] if mark.mistake else 'Try again, or open the working.'}", "wrong"
    )


def solution(question: Question) -> list[Block]:
    working, recipe = question.working, question.working.training.recipe
    blocks: list[Block] = [Paragraph(f"Answer: {answer(question)}.")]
    if question.journey:
        return [*blocks, journey.steps(question.journey)]
    if question.topic == Topic.WINNER:
        return [*blocks, candidate_table(working)]
    if question.split is None:
        return [*blocks, formulas.impurity(recipe.criterion, working.whole)]
    blocks += alternatives(working, question.split.feature) if question.ranges else []
    return blocks + formulas.calculation(working.tree.schema, recipe, working.calculation(question.split))
