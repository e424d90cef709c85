"""This module describes the differences between trees in words."""

from collections.abc import Sequence

from treeviz.data.schema import Schema
from treeviz.engine.evaluation import FoldScores
from treeviz.engine.tree import Tree
from treeviz.explain.comparison import Comparison, changes, clear_winner
from treeviz.explain.report import NodeReport
from treeviz.messages import Message, Text, listed, msg, plural, sentences, shorten
from treeviz.phrase import words
from treeviz.phrase.document import Grid, Paragraph
from treeviz.phrase.numbers import leaf_count, node_size, percent, row_count
from treeviz.phrase.report import why_leaf
from treeviz.phrase.targets import wording

LETTERS = "ABC"
_SCORES = msg("Training {measure}"), msg("Cross-validated {measure}")


def disagreement(comparison: Comparison) -> Text:
    count, total = comparison.disagreements
    if count:
        return msg("They disagree on {count:,} of {rows}.", count=count, rows=row_count(total))
    return msg("They still make the same predictions for all {rows}.", rows=row_count(total))


def headline(tree: Tree, comparison: Comparison, cause: Text) -> Text:
    if not comparison.differences:
        return msg("On this table the trees are the same.")
    first = msg("The trees first differ {place}.", place=words.place(tree, comparison.differences[0][0]))
    return sentences(first, cause, disagreement(comparison))


def ranked_at(report: NodeReport, shown: int) -> Paragraph:
    """Say which rows the features are ranked on, and how many features are shown."""
    tree, total = report.tree, len(report.tree.schema.features)
    if not report.is_mixed:
        sentence = msg("There is nothing to rank {place}: {reason}.", reason=why_leaf(tree, report.index))
    elif shown < total:
        sentence = msg(
            "How the features rank {place} ({rows}): the leading {count} of {total:,}", count=shown, total=total
        )
    else:
        sentence = msg("How the features rank {place} ({rows})")
    return Paragraph(sentence.given(place=words.place(tree, report.index), rows=node_size(tree, report.index)), "aside")


def fold_score(schema: Schema, folds: FoldScores) -> str:
    return " ± ".join(wording(schema).score(float(value)) for value in (folds.mean, folds.spread))


def scoreboard(
    names: Sequence[Text], trees: Sequence[Tree], training: Sequence[float], folds: Sequence[FoldScores | None]
) -> Grid:
    schema, phrases = trees[0].schema, wording(trees[0].schema)
    rows = [
        [name, f"{tree.leaves:,}", str(tree.depth), phrases.score(score), fold_score(schema, each) if each else "–"]
        for name, tree, score, each in zip(names, trees, training, folds, strict=True)
    ]
    scores = (title.given(measure=phrases.score_name) for title in _SCORES)
    return Grid([msg("Tree"), msg("Leaves"), msg("Depth"), *scores], rows, range(1, 5))


def conclusion(folds: Sequence[FoldScores | None]) -> Text:
    scored = [each for each in folds if each]
    if len(scored) < len(folds):
        return msg("A tree made by hand cannot be regrown for cross-validation, so there is no winner to name.")
    if (winner := clear_winner(scored)) is None:
        return msg("None leads on unseen rows by more than the noise between folds, so there is no winner.")
    return msg("{tree} does better on unseen rows, by more than the noise between folds.", tree=LETTERS[winner])


def what_changed(before: Tree, after: Tree) -> Text:
    was = msg("The original splits on {split}."), msg("The original stops and predicts {prediction}.")
    same = msg("The tree has the same splits and makes the same predictions as the original.")
    return _first_change(before, after, *was) or same


def what_a_stroke_changed(before: Tree, after: Tree) -> Text:
    was = msg("Before, it split on {split}."), msg("Before, it stopped and predicted {prediction}.")
    return _first_change(before, after, *was) or msg("That stroke left the tree as it was.")


def _first_change(before: Tree, after: Tree, was_split: Message, was_leaf: Message) -> Text:
    places = changes(before, after)
    if not places:
        return ""
    (old, new), *others = places
    splits = msg("{place}, the tree now splits on {split}.")
    stops = msg("{place}, the tree now stops and predicts {prediction}.")
    now, was = words.about_node(after, new, splits, stops), words.about_node(before, old, was_split, was_leaf)
    more = plural("It differs in {count} other place too.", "It differs in {count} other places too.", len(others))
    return sentences(now.given(place=words.place_title(after, new, 120)), was, more if others else "")


def instability(trees: Sequence[Tree], original: Tree, shares: Sequence[tuple[int, float]]) -> tuple[Text, Text]:
    """Return a headline about the roots of trees grown on bootstrap samples, and a text about the rest of the trees."""
    names, leaves = original.schema.names, [tree.leaves for tree in trees]
    roots = (msg("{feature} in {share}", feature=shorten(names[k]), share=percent(share)) for k, share in shares)
    first = msg("Over {count} bootstrap samples, the root splits on {roots}.", count=len(trees), roots=listed(roots, 4))
    again = plural(
        "{count} of them gives the original tree again.",
        "{count} of them give the original tree again.",
        sum(not changes(original, tree) for tree in trees),
    )
    if min(leaves) == max(leaves):
        sizes = msg("All have {leaves}.", leaves=leaf_count(leaves[0]))
    else:
        sizes = msg("They have from {fewest} to {most} leaves.", fewest=min(leaves), most=max(leaves))
    return first if shares else msg("No bootstrap sample gives a split."), sentences(again, sizes)
