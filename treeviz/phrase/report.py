"""This module puts the report on a node into sentences and tables."""

from collections.abc import Callable, Mapping
from typing import NamedTuple

import numpy as np

from treeviz.data.feature import MANY_CATEGORIES
from treeviz.engine.search.splitters import MAX_ENUMERATED
from treeviz.engine.split_rules import MIN_PART
from treeviz.engine.splits import Split
from treeviz.engine.training import Training
from treeviz.engine.tree import Reason, Tree
from treeviz.explain.report import Candidate, NodeReport, Verdict
from treeviz.messages import Message, Text, listed, msg, named, sentences, shorten
from treeviz.phrase import chaid, costs, formulas, significance, surrogates, words
from treeviz.phrase.document import Block, Grid, Heading, Paragraph
from treeviz.phrase.numbers import node_size, number
from treeviz.phrase.targets import prediction, wording

MAX_ALTERNATIVES = 12
_ORIGINS = {
    Reason.USER: (msg("{split} was your choice."), msg("{split} was your choice, with {score}.")),
    Reason.RAISED: (
        msg("{split} came from a branch that pruning raised."),
        msg("{split} came from a branch that pruning raised, with {score}."),
    ),
    Reason.IMPORTED: (msg("{split} came from scikit-learn."), msg("{split} came from scikit-learn, with {score}.")),
}
_ANY_ORIGIN = (msg("This node splits on {split}."), msg("This node splits on {split}, with {score}."))


class _Ranking(NamedTuple):
    """A `_Ranking` has a sentence for each way in which a feature can come first."""

    alone: Message
    unopposed: Message
    tied: Message
    narrowly: Message
    clearly: Message


_WINS = _Ranking(
    msg("{feature} wins with {score}."),
    msg("{feature} wins with {score}; no other feature is eligible."),
    msg("{feature} wins with {score}, tied with {others}: the earliest column takes it."),
    msg("{feature} wins with {score}, ahead of {other} by only {lead}."),
    msg("{feature} wins with {score}, ahead of {other} with {other_score}."),
)
_WOULD_WIN = _Ranking(
    msg("If it were split, {feature} would win with {score}."),
    msg("If it were split, {feature} would win with {score}; no other feature is eligible."),
    msg("If it were split, {feature} would win with {score}, tied with {others}: the earliest column takes it."),
    msg("If it were split, {feature} would win with {score}, ahead of {other} by only {lead}."),
    msg("If it were split, {feature} would win with {score}, ahead of {other} with {other_score}."),
)
WHICH_FEATURE = msg("Which feature should this node split on?")


def _name(report: NodeReport, feature: int) -> str:
    return words.feature_name(report.tree.schema, feature)


def why_leaf(tree: Tree, index: int) -> Text:
    """Say why a node is a leaf, in a clause that can follow a colon."""
    recipe = tree.recipe
    min_rows = max(recipe.min_samples_split, 2 * recipe.min_samples_leaf)
    low_gain = msg("no split gains the minimum of {gain:g}", gain=recipe.min_gain)
    return {
        Reason.PURE: wording(tree.schema).why_pure,
        Reason.EMPTY: msg("no training row comes here, so it predicts as its parent does"),
        Reason.LIGHT: msg("it holds only parts of rows with missing values, which weigh less than one row"),
        Reason.THIN: msg(
            "missing values have spread its rows so thin that on average less than {share} of each comes here",
            share=f"{MIN_PART:.0%}",
        ),
        Reason.DEPTH: msg("it is at the depth limit of {depth}", depth=recipe.max_depth),
        Reason.FEW_ROWS: msg("a node needs {rows} rows to be split", rows=min_rows),
        Reason.LOW_WEIGHT: msg(
            "a node needs {share} of the tree's weight to be split", share=f"{200 * recipe.min_weight_fraction_leaf:g}%"
        ),
        Reason.NO_SPLIT: msg("no feature can divide its rows within the limits"),
        Reason.LOW_GAIN: low_gain if recipe.min_gain else msg("no split gains enough"),
        Reason.CHANCE: msg("no split is significant at {level:g}", level=recipe.significance),
        Reason.NODE_LIMIT: msg("the tree has reached the limit of {nodes:,} nodes", nodes=recipe.max_nodes or 0),
        Reason.LEAF_LIMIT: msg(
            "splitting it would take the tree past {leaves:,} leaves", leaves=recipe.max_leaf_nodes or 0
        ),
        Reason.COLLAPSED: msg("the splits below it saved no training error, and were undone"),
        Reason.PRUNED: msg("pruning cut what was below it"),
        Reason.OPEN: msg("it has been left unsplit"),
    }.get(tree.nodes[index].reason, msg("the tree that was imported stops here"))


def passed_over(training: Training, feature: int) -> Text:
    """Say why the search passes over a feature that has too many branches."""
    sentence = msg(
        "{feature} is passed over: a branch for each of its {count:,} categories would take the tree past the limit of "
        "{nodes:,} nodes. CART can group them."
    ).given(nodes=training.recipe.max_nodes or 0)
    if training.spreads_thin[feature]:
        sentence = msg(
            "{feature} is passed over: each row that lacks it would be divided among {count:,} branches, which spreads "
            "the rows too thin. CART can group its categories."
        )
    name = words.feature_name(training.schema, feature)
    return sentence.given(feature=name, count=training.table.category_counts.item(feature))


def _passed_over_here(report: NodeReport) -> list[Text]:
    return [passed_over(report.training, c.feature) for c in report.candidates if c.verdict == Verdict.MANY_BRANCHES]


def stopped_by_categories(report: NodeReport) -> Text:
    """Name the feature whose many categories keep a node a leaf. Return an empty string if there is none."""
    if report.node.reason == Reason.NO_SPLIT:
        return next(iter(_passed_over_here(report)), "")
    winner = report.winner if report.node.reason in (Reason.LEAF_LIMIT, Reason.NODE_LIMIT) else None
    if not (winner and winner.split and winner.split.branches > MANY_CATEGORIES):
        return ""
    return msg(
        "The best feature, {feature}, needs {count:,} branches. CART can group its categories.",
        feature=_name(report, winner.feature),
        count=winner.split.branches,
    )


def _winning(report: NodeReport, winner: Candidate, forms: _Ranking = _WINS) -> Text:
    runner = next((candidate for candidate in report.candidates if candidate.verdict == Verdict.LOST), None)
    if report.ties:
        sentence = forms.tied.given(others=listed(named(_name(report, tie.feature)) for tie in report.ties))
    elif runner is None:
        sentence = forms.unopposed if len(report.candidates) > 1 else forms.alone
    elif number(runner.score) == number(winner.score):
        sentence = forms.narrowly.given(
            other=_name(report, runner.feature), lead=number(abs(winner.score - runner.score))
        )
    else:
        sentence = forms.clearly.given(
            other=_name(report, runner.feature), other_score=words.score_figure(report.scale, runner.score)
        )
    return sentence.given(feature=_name(report, winner.feature), score=words.score(report.scale, winner.score))


def hint(report: NodeReport) -> Text:
    winner = report.winner
    if winner is None or winner.split is None:
        return msg("The search would make no split here.")
    split = words.question(report.tree.schema, winner.split)
    return sentences(msg("The search would split on {split}.", split=split), _winning(report, winner))


def leaf_headline(tree: Tree, index: int) -> Text:
    return msg(
        "This leaf predicts {prediction}: {reason}.",
        prediction=shorten(prediction(tree, index)),
        reason=why_leaf(tree, index),
    )


def headline(report: NodeReport) -> Text:
    tree, node, winner = report.tree, report.node, report.winner
    if node.split is None:
        return sentences(leaf_headline(tree, report.index), stopped_by_categories(report))
    if node.reason == Reason.SEARCH and winner:
        return _winning(report, winner)
    split = words.question(tree.schema, node.split)
    origin, with_score = (sentence.given(split=split) for sentence in _ORIGINS.get(node.reason, _ANY_ORIGIN))
    if winner is None:
        return sentences(origin, msg("The search would make no split."))
    calculation = report.calculation(node.split)
    own = report.scale.of(calculation)
    score = words.score(report.scale, own)
    if number(own) == number(winner.score) or (node.split.missing is not None and calculation.gain > winner.gain):
        return sentences(origin, msg("With {score}, no split does better.", score=score))
    other_cut = winner.split if winner.feature == node.split.feature else None
    best = msg(
        "The search would take {feature} with {score}.",
        feature=words.question(tree.schema, other_cut) if other_cut else _name(report, winner.feature),
        score=words.score_figure(report.scale, winner.score),
    )
    return sentences(with_score.given(score=score), best)


def why(report: NodeReport) -> list[Block]:
    """Introduce the features' scores at a node.

    At a leaf the scores belong to splits that were not made, so remarks are added.
    """
    split, reason = report.node.split, Paragraph(headline(report), "aside")
    if split is None:
        place = Paragraph(node_summary(report.tree, report.index), "aside")
        return [Heading(msg("Why the tree stops here")), reason, place, *remarks(report)]
    title = msg("Why ask “{question}” here") if report.index else msg("Why ask “{question}” first")
    return [Heading(title.given(question=words.asking(_name(report, split.feature)))), reason]


def how_mixed(report: NodeReport) -> list[Block]:
    """Introduce the chart of a node's impurity.

    At an inner node below the root, the caption says which rows these are. At a leaf, `why` has said so already.
    """
    phrases = wording(report.tree.schema)
    title = phrases.impurity_heading.given(size=node_size(report.tree, report.index))
    is_counted = report.node.weight > 1 and not report.tree.is_weighted
    caption = (
        node_summary(report.tree, report.index) if report.index and report.node.split else phrases.impurity_caption
    )
    if report.tree.cost_factors is not None:
        caption = costs.in_the_search(report.tree)
    return [Heading(title if is_counted else msg("This node's impurity")), Paragraph(caption, "aside")]


def node_summary(tree: Tree, index: int) -> Text:
    place = words.place_title(tree, index, 300)
    if not tree.nodes[index].rows:
        return msg("{place}: no rows.", place=place)
    return msg(
        "{place}: {size} ({contents}).",
        place=place,
        size=node_size(tree, index),
        contents=wording(tree.schema).contents(tree, index),
    )


def average_gain(report: NodeReport) -> Text:
    left_out = [_name(report, c.feature) for c in report.candidates if report.is_left_out_of_average(c.feature)]
    sentence = msg("To compete, a feature needs at least the average gain: {gain} bits.")
    if left_out:
        sentence = msg(
            "To compete, a feature needs at least the average gain: {gain} bits, "
            "not counting {features} (too many values)."
        ).given(features=listed(map(named, left_out)))
    return sentence.given(gain=number(report.average_gain))


def remarks(report: NodeReport) -> list[Block]:
    """Explain what a reader might wonder about at a node, such as a tie or a split that gains nothing."""
    node, tree, winner, recipe = report.node, report.tree, report.winner, report.training.recipe
    notes: list[Text] = []
    if node.split is None and winner:
        notes.append(_winning(report, winner, _WOULD_WIN))
    if len(tied := report.tied_classes) > 1:
        classes = listed(named(tree.schema.classes[k]) for k in tied)
        notes.append(msg("The classes {classes} tie here. The first in the table is taken.", classes=classes))
    if node.split and report.is_mixed and report.calculation(node.split).gain == 0:
        notes.append(msg("This split gains nothing by itself. It is made all the same, since the next ones may gain."))
    elif report.children_agree:
        notes.append(
            msg(
                "Every branch still predicts {prediction}. The split is worth making because the branches are purer on "
                "average: the probabilities sharpen, and later splits can build on it.",
                prediction=shorten(prediction(tree, report.index)),
            )
        )
    if node.split and node.split.missing is not None and report.lacks_values and not recipe.merges:
        notes.append(
            msg(
                "The model sends a missing value down one branch, and its split is scored that way. The ranking scores "
                "each feature on the rows that have a value, as treeviz does."
            )
        )
    if node.sampled:
        drawn = listed(named(_name(report, feature)) for feature in node.sampled)
        notes.append(msg("The forest drew {features} to compete here.", features=drawn))
    if recipe.by_ratio and recipe.above_average and report.candidates:
        notes.append(average_gain(report))
    is_priced = tree.schema.target.costs and node.split is None and node.rows
    priced = costs.expected_costs(tree.schema, np.array(node.answer)) if is_priced else []
    return [*priced, *(Paragraph(text, "aside") for text in notes if text), *surrogates.listing(tree, report.index)]


def verdict(report: NodeReport, candidate: Candidate) -> Text:
    if report.node.reason == Reason.SEARCH:
        won = msg("Wins as the earliest of the tied") if report.ties else msg("Wins")
    else:
        won = msg("Best as the earliest of the tied") if report.ties else msg("Best")
    return {
        Verdict.WON: won,
        Verdict.TIED: msg("Ties, but is a later column"),
        Verdict.LOST: msg("Scores worse"),
        Verdict.BELOW_AVERAGE: msg("Gain is below the average"),
        Verdict.LOW_GAIN: msg("Gain is under the minimum") if report.training.recipe.min_gain else msg("Gains nothing"),
        Verdict.CHANCE: msg("May be chance"),
        Verdict.PENALISED: msg("No gain after the correction"),
        Verdict.NOT_DRAWN: msg("Not drawn for this node"),
        Verdict.MANY_BRANCHES: msg("Too many branches"),
        Verdict.FEW_ROWS: msg("Too few rows in a branch"),
        Verdict.LOW_WEIGHT: msg("Too little weight in a branch"),
        Verdict.ONE_VALUE: msg("One value left, or none"),
    }[candidate.verdict]


def _figures(report: NodeReport, candidate: Candidate) -> dict[Text, Text]:
    """Return a candidate's figures, by the titles of their columns."""
    if report.scale.by_significance:
        test = report.test(candidate.split) if candidate.split else None
        return {
            "χ²" if report.tree.schema.classes else "F": number(float(test.statistic)) if test else "–",
            msg("Adjusted p"): words.score_figure(report.scale, candidate.score) if test else "–",
        }
    gain: dict[Text, Text] = {msg("Gain"): number(candidate.gain)} if report.scale.by_ratio else {}
    return gain | {words.scale_name(report.scale): number(candidate.score)}


def candidate_table(report: NodeReport) -> Grid:
    schema = report.tree.schema
    rows = [
        [
            str(candidate.rank or "–"),
            schema.features[candidate.feature].name,
            words.branches(schema, candidate.split) if candidate.split else "",
            *_figures(report, candidate).values(),
            verdict(report, candidate),
        ]
        for candidate in report.candidates
    ]
    header = [
        msg("Rank"),
        msg("Feature"),
        msg("Best split"),
        *(_figures(report, report.candidates[0]) if report.candidates else ()),
        msg("Outcome"),
    ]
    return Grid(header, rows, [0, *range(3, len(header) - 1)], [0] if report.winner else [])


def alternatives(report: NodeReport, feature: int, columns: Mapping[Text, Callable[[Split], str]] = {}) -> list[Block]:
    """Tabulate the ways to split on one feature, if there are several.

    `columns` maps the title of each further column to a function that fills in its cells.
    """
    tried = [] if report.scale.by_significance else report.every_split(feature)
    if len(tried) < 2:
        return []
    best_first = sorted(tried, key=lambda each: each[1], reverse=not report.scale.is_remainder)
    shown = tried if len(tried) <= MAX_ALTERNATIVES else best_first[:MAX_ALTERNATIVES]
    rows = [
        [words.branches(report.tree.schema, split), number(score), *(cell(split) for cell in columns.values())]
        for split, score in shown
    ]
    marked = [place for place, row in enumerate(rows) if row[1] == number(best_first[0][1])]
    title = msg("Every split tried") if shown is tried else msg("The best {count} splits", count=len(shown))
    return [
        Grid([title, words.scale_name(report.scale, by_gain=True), *columns], rows, range(1, 2 + len(columns)), marked)
    ]


def arithmetic(report: NodeReport, split: Split) -> list[Block]:
    recipe = report.training.recipe
    weighing = [Paragraph(text, "aside")] if (text := costs.in_the_search(report.tree)) else []
    if recipe.merges:
        return [*weighing, *chaid.calculation(report, split)]
    blocks = [*weighing, *formulas.calculation(report, split)]
    notes: list[Text] = []
    if report.is_heuristic(split.feature):
        notes.append(
            msg(
                "With over {count} categories, not every subset is tried. They are sorted by their share of the "
                "majority class and cut in two, which may miss the best grouping.",
                count=MAX_ENUMERATED,
            )
        )
    if split.as_threshold and recipe.by_ratio:
        notes.append(msg("The threshold is chosen by gain. Only then is its ratio taken."))
    if split.as_threshold and (remark := recipe.threshold_remark):
        notes.append(remark)
    return blocks + [Paragraph(text, "aside") for text in notes]


def chance(report: NodeReport, split: Split) -> list[Block]:
    """Test a split's significance, unless its arithmetic is that test already."""
    recipe = report.training.recipe
    return (
        []
        if recipe.merges
        else significance.of_searched_split(report.tree.schema, split, report.test(split), recipe.significance)
    )


def titled_arithmetic(report: NodeReport, split: Split) -> list[Block]:
    return [Heading(words.question(report.tree.schema, split)), *arithmetic(report, split)]


def explanation(report: NodeReport, splits: list[Split], with_test: bool = False) -> list[Block]:
    """Return the whole report on a node, with the arithmetic of the given splits."""
    tree = report.tree
    blocks: list[Block] = [Paragraph(node_summary(tree, report.index)), Paragraph(headline(report)), *remarks(report)]
    if report.candidates:
        blocks.append(candidate_table(report))
    if report.node.reason != Reason.NO_SPLIT:  # or the headline has said it
        blocks += [Paragraph(text, "aside") for text in _passed_over_here(report)]
    for split in splits:
        blocks += [*titled_arithmetic(report, split), *(chance(report, split) if with_test else ())]
    return blocks
