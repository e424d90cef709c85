"""This module puts a question into words, with all that is needed to answer it."""

from collections.abc import Callable

import numpy as np

from treeviz.data.table import Table
from treeviz.engine.pruning.cost_complexity import WeakestLink, counts_errors
from treeviz.engine.pruning.pessimistic import estimated_errors, weight_and_errors
from treeviz.engine.pruning.validation import Trial
from treeviz.engine.splits import Split
from treeviz.engine.tree import Reason, Tree
from treeviz.explain.calculation import RowGroup
from treeviz.explain.decision_path import DecisionPath
from treeviz.explain.report import NodeReport
from treeviz.messages import Text, amount, joined, listed, msg, msg_as, plural, sentences, shorten
from treeviz.phrase import formulas, pruning, words
from treeviz.phrase.document import Block, Grid, Paragraph
from treeviz.phrase.notation import Maths
from treeviz.phrase.numbers import number, quantity
from treeviz.phrase.report import average_gain
from treeviz.phrase.sums import row_number
from treeviz.phrase.tables import table_grid
from treeviz.phrase.targets import class_counts, prediction, wording
from treeviz.teach import round_prompts
from treeviz.teach.marking import decimals_needed
from treeviz.teach.questions import COUNTABLE_ROWS, Decision, PruningCase, Question, Topic, is_countable

MAX_VALUES = 6  # a row with more values is given only those that the tree uses

_PROMPTS = {
    Topic.ENTROPY: msg("What is the entropy of {target}, in bits, over {rows}?"),
    Topic.GINI: msg("What is the Gini impurity of {target} over {rows}?"),
    Topic.GAIN: msg("What is the information gain, in bits, of splitting {rows} by {split}?"),
    Topic.GAIN_RATIO: msg("What is the gain ratio of splitting {rows} by {split}?"),
    Topic.GINI_INDEX: msg("What is the Gini index of splitting {rows} by {split}?"),
    Topic.SQUARED_ERROR: msg("What is the sum of squared errors of {target} around its mean, over {rows}?"),
    Topic.SPLIT_ERROR: msg("What sum of squared errors is left after splitting {rows} by {split}?"),
    Topic.THRESHOLD: msg("Over {rows}, which threshold on {feature} is best?"),
    Topic.WINNER: msg("Over {rows}, which feature does {algorithm} split on?"),
    Topic.TREE: msg("Which tree does {algorithm} grow to predict {target}?"),
    Topic.ROW: msg("A row has {values}. Follow it down the tree: what is predicted for {target}?"),
    Topic.LINK: msg("{node} What is its g(t) in cost-complexity pruning?"),
    Topic.PRUNING: msg("{node} Does it keep its split, or become a leaf?"),
    Topic.WEIGHTED_ERROR: msg("In round {round} of AdaBoost, what is the tree's weighted error?"),
    Topic.ALPHA: msg("In round {round} of AdaBoost, what is the tree's coefficient α?"),
    Topic.NEW_WEIGHT: msg("After round {round} of AdaBoost, what is the weight of row {row}?"),
    Topic.RESIDUAL: msg("In round {round} of gradient boosting, what is the residual of row {row}?"),
    Topic.LEAF_VALUE: msg("In round {round} of gradient boosting, what is the value of the leaf of row {row}?"),
    Topic.NEW_FIT: msg("After round {round} of gradient boosting, what is f(x) for row {row}?"),
    Topic.HESSIAN: msg("In round {round} of XGBoost, what is the Hessian h of row {row}?"),
    Topic.STRUCTURE_SCORE: msg("In round {round} of XGBoost, what is the structure score of the leaf of row {row}?"),
    Topic.XGBOOST_GAIN: msg("In round {round} of XGBoost, what is the gain of the stump's split?"),
    Topic.LEAF_WEIGHT: msg("In round {round} of XGBoost, what is the weight w of the leaf of row {row}?"),
}
_DECISIONS = {Decision.KEEP: msg("It keeps its split"), Decision.PRUNE: msg("It becomes a leaf")}
_CATEGORIES = {
    "multiway": msg("Each category gets a branch."),
    "subset": msg("Categories are divided into the best two groups."),
    "one_vs_rest": msg("One category is set against the rest."),
}


def _values(path: DecisionPath) -> Text:
    """List a row's values. A narrow table lists them all, so as not to reveal which features the tree uses."""
    schema = path.tree.schema
    features = np.flatnonzero(~np.isnan(path.row)) if len(path.row) <= MAX_VALUES else sorted(path.tree.features_used)
    return listed((f"{schema.names[k]} = {schema.features[k].show(path.row[k])}" for k in features), 99)


def prompt(question: Question) -> Text:
    report, schema = question.report, question.report.tree.schema
    place, split = words.place(report.tree, report.index), question.split or report.node.split
    feature = words.feature_name(schema, split.feature) if split else None
    is_placed = question.pruning and question.pruning.is_placed
    node = msg("The node {place} splits on {feature}.", place=place, feature=feature)
    sentence = _PROMPTS[question.topic].given(
        target=shorten(schema.target.name),
        node=node if is_placed else msg("A node of the tree has the leaves below."),
        rows=msg("the rows {place}", place=place) if report.index else msg("all the rows"),
        algorithm=report.training.recipe.title,
        split=words.question(schema, split) if split else None,
        feature=feature,
        values=_values(question.decision_path) if question.decision_path else None,
        round=question.boosting.round.number if question.boosting else None,
        row=row_number(report.training.table, question.boosting.line) if question.boosting else None,
    )
    if decimals := decimals_needed(question):
        digits = plural(
            "Give {count} decimal, and round only at the end.",
            "Give {count} decimals, and round only at the end.",
            decimals,
        )
        return sentences(sentence, digits)
    return sentence


def choice_name(question: Question, choice: int) -> Text:
    tree = question.report.tree
    if question.topic is Topic.PRUNING:
        return _DECISIONS[Decision(choice)]
    if question.topic is Topic.WINNER:
        return tree.schema.names[choice]
    return str(tree.schema.classes[choice]) if tree.schema.classes else prediction(tree, choice)


def picture_of(question: Question) -> tuple[Tree, list[int]] | None:
    """Return the tree that a question cannot be answered without, if any, and the nodes to keep in view."""
    if path := question.decision_path:
        return path.tree, path.ends
    if (case := question.pruning) and case.validation and case.validation.size <= COUNTABLE_ROWS:
        tree = case.tree.compacted()
        return tree, tree.below(tree.node_at(case.tree.branches_to(case.step.node)))
    return None


def how_much_tree_shows(question: Question) -> int:
    """Rank what a question gives away: 2 if it shows the tree, 1 if the student grows it, and otherwise 0."""
    return 2 if picture_of(question) else int(question.topic is Topic.TREE)


def _class_weights(report: NodeReport, are_counted_in: bool) -> Text:
    training, table = report.training, report.training.table
    if not report.tree.is_weighted:
        return ""
    if are_counted_in:
        return msg("The classes are weighted, and the figures here are sums of weights.")
    weights = dict(zip(table.labels.tolist(), (training.row_weights / table.copies).tolist(), strict=True))
    each = (words.titled(words.class_name(table.schema, k), amount(weights[k], 6)) for k in sorted(weights))
    return msg("Count each row by the weight of its class ({weights}).", weights=joined(each))


def _search_rules(question: Question) -> list[Text]:
    """Return the sentences that say how the algorithm chooses a split at a node."""
    report, recipe, table = question.report, question.report.training.recipe, question.report.training.table
    is_cut, scale = question.topic is Topic.THRESHOLD, report.scale
    by_ratio = scale.by_ratio and not is_cut
    score = words.which_is_better(words.scale_name(scale, is_cut), scale.is_remainder and not by_ratio)
    rules: list[Text] = [msg("Score: {score}.", score=score)]
    if table.is_categorical.any() and not is_cut:
        rules.append(_CATEGORIES[recipe.categories])
    if by_ratio and recipe.above_average:
        if question.shortlist:  # the average of all the features cannot be worked out from a shortlist
            rules.append(average_gain(report))
        else:
            rules.append(msg("Only features with at least the average gain compete by ratio."))
    if recipe.min_samples_leaf > 1:
        rules.append(plural("A branch needs {count} row.", "A branch needs {count} rows.", recipe.min_samples_leaf))
    if not table.is_categorical.all():
        rules.append(recipe.threshold_remark)
    return rules


def _stopping_rules(tree: Tree) -> list[Text]:
    recipe = tree.recipe
    rules: list[Text] = []
    if any(node.reason == Reason.DEPTH for node in tree.nodes):
        rules.append(msg("Stop at depth {depth}.", depth=recipe.max_depth))
    if recipe.min_samples_split > 2:
        rules.append(msg("A node needs {count} rows to be split.", count=recipe.min_samples_split))
    if recipe.min_gain:
        rules.append(msg("A split must gain {gain:g}.", gain=recipe.min_gain))
    return [*rules, msg("Do not prune. Where splits tie, any of them is right.")]


def _missing_rule(question: Question) -> Text:
    report = question.report
    if question.split and question.is_score:
        has_missing = bool(report.calculation(question.split).unknown)
    else:
        has_missing = report.lacks_values
    if not has_missing:
        return ""
    if question.topic in (Topic.GINI_INDEX, Topic.SPLIT_ERROR):
        return msg("Leave out the rows with a missing value.")
    scaled = msg("Score a feature on the rows that have a value, and multiply its gain by their share of the rows.")
    apart = msg("In the split information, the missing values count as one more branch.")
    return sentences(scaled, apart if report.scale.by_ratio and question.topic is not Topic.THRESHOLD else "")


def _spreads(title: Text, groups: dict[Text, RowGroup]) -> Grid:
    rows = [
        [name, amount(group.weight), quantity(group.mean, group.impurity**0.5), f"{group.impurity:,.7g}"]
        for name, group in groups.items()
    ]
    return Grid([title, msg_as("a count", "Rows"), msg("Mean"), msg("Mean squared error")], rows, (1, 2, 3))


def _counts(report: NodeReport, split: Split | None) -> list[Block]:
    """Give the counts of a node or, if there is a split, those of its branches."""
    schema = report.tree.schema
    if split is None and schema.classes:
        return [
            Paragraph(msg("The counts are {counts}.", counts=class_counts(report.tree, report.index, max_classes=100)))
        ]
    if split is None:
        return [_spreads("", {msg("all"): report.whole})]
    found = report.calculation(split)
    branches = {words.branch(schema, split, k): branch for k, branch in enumerate(found.branches) if branch.weight}
    table = (
        formulas.count_table(report, found, is_exercise=True)
        if schema.classes
        else _spreads(words.feature_name(schema, split.feature), branches | {msg("all"): found.known})
    )
    missing = plural("{count} more row has a missing value.", "{count} more rows have a missing value.", found.unknown)
    return [table, Paragraph(missing)] if found.unknown else [table]


def _node_table(tree: Tree, index: int, title: Text, figure: Callable[[int], str]) -> Grid:
    """Make a table of a node and its leaves, with one figure for each. A leaf without rows is listed too."""
    leaves = [k for k in tree.below(index) if not tree.nodes[k].children]
    names = {index: msg("This node")} | {k: msg("Leaf {number}", number=n) for n, k in enumerate(leaves, 1)}

    def cells(k: int) -> list[Text]:
        node = tree.nodes[k]
        return [amount(node.weight), wording(tree.schema).hover(tree, k), figure(k)] if node.rows else ["0", "–", "0"]

    size = msg("Weight") if tree.is_weighted else msg_as("a count", "Rows")
    return Grid(["", size, shorten(tree.schema.target.name), title], [[names[k], *cells(k)] for k in names], (1, 3))


def _for_a_link(case: PruningCase) -> list[Block]:
    tree, by_errors = case.tree, counts_errors(case.tree, case.by_errors)

    def risk(index: int) -> str:
        node = tree.nodes[index]
        return f"{tree.errors(node) / node.weight if by_errors else tree.impurity(index):,.6g}"

    impurity = tree.recipe.measure.title if tree.schema.classes else msg("Mean squared error")
    title = msg("Error rate") if by_errors else impurity
    meaning = msg(
        "A node's {risk} is the last figure of its line, times its share of the tree's {total} rows.",
        risk=Maths("R"),
        total=amount(tree.nodes[0].weight),
    )
    rule = msg("With α = {alpha:g}, take whichever has the lower {cost}.", alpha=case.alpha, cost=Maths("R(T) + α|T|"))
    return [_node_table(tree, case.step.node, title, risk), Paragraph(sentences(meaning, rule if case.alpha else ""))]


def _for_a_trial(tree: Tree, trial: Trial, validation: Table) -> list[Block]:
    if validation.size <= COUNTABLE_ROWS:
        return [Paragraph(sentences(pruning.rule(tree), msg("These are the validation rows:"))), table_grid(validation)]
    if tree.schema.classes:
        sentence = msg("The tree gets {leaf} validation rows wrong with a leaf here, and {split} with the split.")
    else:
        sentence = msg("Its squared error is {leaf} with a leaf here, and {split} with the split.")
    leaf, split = map(amount if tree.schema.classes else number, (trial.errors_as_leaf, trial.errors_as_split))
    return [Paragraph(sentences(pruning.rule(tree), sentence.given(leaf=leaf, split=split)))]


def _for_pruning(case: PruningCase) -> list[Block]:
    tree, step = case.tree, case.step
    if isinstance(step, WeakestLink):
        return _for_a_link(case)
    if isinstance(step, Trial) and case.validation:
        return _for_a_trial(tree, step, case.validation)

    def limit(index: int) -> str:
        return number(estimated_errors(*weight_and_errors(tree, tree.nodes[index]), tree.recipe.confidence))

    meaning = Paragraph(pruning.estimate_meaning(tree), "aside")
    return [_node_table(tree, step.node, "U(N, e)", limit), meaning, Paragraph(pruning.rule(tree))]


def givens(question: Question) -> list[Block]:
    """Return the rules that apply and, if the rows are too many to count by hand, their counts."""
    report, topic = question.report, question.topic
    if question.boosting:
        return round_prompts.givens(question.boosting, topic)
    if question.pruning:
        return _for_pruning(question.pruning)
    if question.decision_path:
        return []
    asked = [question.split] if question.is_score and not is_countable(report) else []
    counts = [block for split in (*asked, *question.shortlist) for block in _counts(report, split)]
    rules = [
        *([] if question.is_score else _search_rules(question)),
        *(_stopping_rules(report.tree) if topic is Topic.TREE else []),
        _missing_rule(question) if question.split or topic is Topic.TREE else "",
        _class_weights(report, are_counted_in=bool(counts)),
        msg("It is one of these:") if question.shortlist else "",
    ]
    return [Paragraph(sentences(*rules)), *counts] if any(rules) else counts
