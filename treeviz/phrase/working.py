"""A node's working, in sentences and tables."""

from treeviz.engine.splits import Split, Threshold
from treeviz.engine.splitters import MOST_ENUMERATED
from treeviz.engine.tree import Reason, Tree
from treeviz.explain.conditions import rule_of
from treeviz.explain.working import Candidate, Verdict, Working
from treeviz.phrase import formulas, words
from treeviz.phrase.document import Block, Grid, Heading, Paragraph
from treeviz.phrase.words import number
from treeviz.wording import listed, shorten

MOST_ALTERNATIVES = 12
_ORIGINS = {
    Reason.USER: "was your choice",
    Reason.RAISED: "came from a branch that pruning raised",
    Reason.IMPORTED: "came from scikit-learn",
}


def _name(working: Working, feature: int) -> str:
    return shorten(working.tree.schema.features[feature].name)


def why_leaf(tree: Tree, index: int) -> str:
    recipe, is_regression = tree.recipe, tree.schema.is_regression
    least = max(recipe.min_samples_split, 2 * recipe.min_samples_leaf)
    return {
        Reason.PURE: "all its rows have the same " + ("value" if is_regression else "class"),
        Reason.EMPTY: "no training row comes here, so it answers as its parent does",
        Reason.LIGHT: "it holds only parts of rows with gaps, which weigh less than one row",
        Reason.DEPTH: f"it is at the depth limit of {recipe.max_depth}",
        Reason.FEW_ROWS: f"a node needs {least} rows to be split",
        Reason.NO_SPLIT: "no feature can divide its rows within the limits",
        Reason.LOW_GAIN: f"no split gains the minimum of {recipe.min_gain:g}"
        if recipe.min_gain
        else "no split gains enough",
        Reason.NODE_LIMIT: f"the tree has reached the limit of {recipe.max_nodes or 0:,} nodes",
        Reason.LEAF_LIMIT: f"splitting it would take the tree past {recipe.max_leaf_nodes or 0:,} leaves",
        Reason.COLLAPSED: "the splits below it saved no training error, and were undone",
        Reason.PRUNED: "pruning cut what was below it",
        Reason.OPEN: "it has not been split yet",
    }.get(tree.nodes[index].reason, "the tree that was imported stops here")


def _contest(working: Working, winner: Candidate, verb: str) -> str:
    lead = f"{_name(working, winner.feature)} {verb} with {words.score(working.scale, winner.score)}"
    if working.ties:
        others = listed(_name(working, tie.feature) for tie in working.ties)
        return f"{lead}, tied with {others}: the earliest column takes it."
    runner = next((candidate for candidate in working.candidates if candidate.verdict == Verdict.LOST), None)
    if runner is None:
        return f"{lead}; no other feature is eligible." if len(working.candidates) > 1 else f"{lead}."
    ahead = f"{lead}, ahead of {_name(working, runner.feature)}"
    if number(runner.score) == number(winner.score):
        return f"{ahead} by only {number(abs(winner.score - runner.score))}."
    return f"{ahead} with {number(runner.score)}."


def hint(working: Working) -> str:
    winner = working.winner
    if winner is None or winner.split is None:
        return "The search would make no split here."
    return (
        f"The search would ask {words.question(working.tree.schema, winner.split)}. {_contest(working, winner, 'wins')}"
    )


def leaf_headline(tree: Tree, index: int) -> str:
    return f"This leaf predicts {shorten(words.prediction(tree, index))}: {why_leaf(tree, index)}."


def headline(working: Working) -> str:
    tree, node, winner = working.tree, working.node, working.winner
    if node.split is None:
        return leaf_headline(tree, working.index)
    if node.reason == Reason.SEARCH and winner:
        return _contest(working, winner, "wins")
    origin = f"{words.question(tree.schema, node.split)} {_ORIGINS.get(node.reason, 'is asked here')}"
    if winner is None:
        return f"{origin}. The search would make no split."
    own = working.scale.of(working.calculation(node.split))
    if number(own) == number(winner.score):
        return f"{origin}. With {words.score(working.scale, own)}, no split does better."
    best = f"{_name(working, winner.feature)} with {number(winner.score)}"
    return f"{origin}, with {words.score(working.scale, own)}. The search would take {best}."


def whereabouts(tree: Tree, index: int) -> str:
    node, rule = tree.nodes[index], words.rule(tree.schema, rule_of(tree, index))
    place = f"Where {shorten(rule, 300)}" if index else "At the root"
    if not node.rows:
        return f"{place}: no rows."
    if tree.schema.is_regression:
        summary = f"mean {words.prediction(tree, index)}, standard deviation {words.quantity(node.spread)}"
    else:
        summary = shorten(words.class_counts(tree, index), 200)
    return f"{place}: {words.rows(tree, index)} ({summary})."


def remarks(working: Working) -> list[Block]:
    """What a reader might wonder about at this node."""
    node, tree, winner, recipe = working.node, working.tree, working.winner, working.training.recipe
    said = []
    if node.split is None and winner:
        said.append(f"If it were split, {_contest(working, winner, 'would win')}")
    if len(tied := working.tied_classes) > 1:
        said.append(
            f"The classes {listed(tree.schema.classes[k] for k in tied)} tie here. The first in the table is taken."
        )
    if node.split and working.is_mixed and working.calculation(node.split).gain == 0:
        said.append("This split gains nothing by itself. It is made all the same, since the next ones may gain.")
    elif working.children_agree:
        said.append(
            f"Every branch still predicts {shorten(words.prediction(tree, working.index))}. The split is worth making "
            "because the branches are purer on average: the probabilities sharpen, and later splits can build on it."
        )
    if node.sampled:
        said.append(f"The forest drew {listed(_name(working, feature) for feature in node.sampled)} to compete here.")
    if recipe.by_ratio and recipe.above_average and working.candidates:
        left_out = [_name(working, c.feature) for c in working.candidates if working.is_left_out_of_average(c.feature)]
        without = f", not counting {listed(left_out)} (too many values)" if left_out else ""
        said.append(
            f"To compete, a feature needs at least the average gain: {number(working.average_gain)} bits{without}."
        )
    return [Paragraph(text, "aside") for text in said]


def verdict(working: Working, candidate: Candidate) -> str:
    recipe, is_taken = working.training.recipe, working.node.reason == Reason.SEARCH
    return {
        Verdict.WON: ("Wins" if is_taken else "Best") + (" as the earliest of the tied" if working.ties else ""),
        Verdict.TIED: "Ties, but is a later column",
        Verdict.LOST: "Scores worse",
        Verdict.BELOW_AVERAGE: "Gain is below the average",
        Verdict.LOW_GAIN: "Gain is under the minimum" if recipe.min_gain else "Gains nothing",
        Verdict.PENALISED: "No gain after the correction",
        Verdict.NOT_DRAWN: "Not drawn for this node",
        Verdict.FEW_ROWS: "Too few rows in a branch",
        Verdict.ONE_VALUE: "One value left, or none",
    }[candidate.verdict]


def candidate_table(working: Working) -> Grid:
    schema, by_ratio = working.tree.schema, working.scale.by_ratio
    rows = [
        [
            str(candidate.rank or "–"),
            schema.features[candidate.feature].name,
            words.branches(schema, candidate.split) if candidate.split else "",
            *[number(candidate.gain)] * by_ratio,
            number(candidate.score),
            verdict(working, candidate),
        ]
        for candidate in working.candidates
    ]
    header = ["Rank", "Feature", "Best split", *["Gain"] * by_ratio, words.scale_name(working.scale), "Verdict"]
    return Grid(header, rows, [0, *range(3, len(header) - 1)], [0] if working.winner else [])


def alternatives(working: Working, feature: int) -> list[Block]:
    """The other ways to split on one feature, where there are several."""
    tried = working.every_split(feature)
    if len(tried) < 2:
        return []
    best_first = sorted(tried, key=lambda each: each[1], reverse=not working.scale.is_remainder)
    shown = tried if len(tried) <= MOST_ALTERNATIVES else best_first[:MOST_ALTERNATIVES]
    rows = [[words.branches(working.tree.schema, split), number(score)] for split, score in shown]
    marked = [place for place, row in enumerate(rows) if row[1] == number(best_first[0][1])]
    title = "Every split tried" if shown is tried else f"The best {len(shown)} splits"
    return [Grid([title, words.scale_name(working.scale, by_gain=True)], rows, [1], marked)]


def arithmetic(working: Working, split: Split) -> list[Block]:
    recipe = working.training.recipe
    blocks = formulas.calculation(working.tree.schema, recipe, working.calculation(split))
    said = []
    if working.is_heuristic(split.feature):
        said.append(
            f"With over {MOST_ENUMERATED} categories, not every subset is tried. They are sorted by their share of the "
            "majority class and cut in two, which may miss the best grouping."
        )
    if isinstance(split, Threshold) and recipe.by_ratio:
        said.append("The threshold is chosen by gain. Only then is its ratio taken.")
    if isinstance(split, Threshold) and (remark := recipe.rules.threshold_remark(recipe)):
        said.append(str(remark))
    return blocks + [Paragraph(text, "aside") for text in said]


def titled_arithmetic(working: Working, split: Split) -> list[Block]:
    return [Heading(words.question(working.tree.schema, split)), *arithmetic(working, split)]


def explanation(working: Working, splits: list[Split]) -> list[Block]:
    """The whole working, with the arithmetic of the given splits."""
    tree = working.tree
    blocks: list[Block] = [Paragraph(whereabouts(tree, working.index)), Paragraph(headline(working)), *remarks(working)]
    if working.candidates:
        blocks.append(candidate_table(working))
    for split in splits:
        blocks += titled_arithmetic(working, split)
    return blocks
