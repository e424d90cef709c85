"""Differences between trees, in words."""

from collections.abc import Sequence

from treeviz.engine.evaluation import FoldScores
from treeviz.engine.tree import Reason, Tree
from treeviz.explain.comparison import Comparison, Place, changes, clear_winner
from treeviz.explain.conditions import rule_of
from treeviz.explain.working import Verdict, Working
from treeviz.phrase import words
from treeviz.phrase.document import Block, Grid, Paragraph
from treeviz.phrase.working import verdict, why_leaf
from treeviz.wording import counted, listed, shorten

LETTERS = "ABC"


def place_name(tree: Tree, index: int) -> str:
    return f"where {shorten(words.rule(tree.schema, rule_of(tree, index)), 120)}" if index else "at the root"


def headline(trees: Sequence[Tree], found: Comparison) -> str:
    if not found.partings:
        return "On this table the trees are the same."
    count, total = found.differs.sum(), counted(len(found.differs), "row")
    rows = f"They disagree on {count:,} of {total}." if count else f"Yet they give the same answers for all {total}."
    return f"The trees first part {place_name(trees[0], found.partings[0][0])}. {rows}"


def _reason(letter: str, working: Working, others: Sequence[Working]) -> str:
    tree, node = working.tree, working.node
    deed = f"{letter} {words.deed(tree, working.index)}"
    if node.split is None:
        return f"{deed}: {why_leaf(tree, working.index)}."
    if node.reason != Reason.SEARCH:
        return f"{deed}, which its search did not choose."
    rivals = {other.node.split.feature for other in others if other.node.split} - {node.split.feature}
    barred = [
        f" {shorten(tree.schema.names[candidate.feature])}: {verdict(working, candidate).lower()}."
        for candidate in working.candidates
        if candidate.feature in rivals and candidate.verdict != Verdict.LOST
    ]
    return f"{deed}, the best of the splits it tries.{''.join(barred)}"


def parting(workings: Sequence[Working]) -> list[Block]:
    """Each tree's split, scored by every tree's criterion."""
    schema = workings[0].tree.schema
    scales = [f"{letter}: {words.axis_title(each.scale)}" for letter, each in zip(LETTERS, workings, strict=False)]
    rows = [
        [
            f"{letter}: {words.question(schema, split)}",
            *(words.number(w.scale.of(w.calculation(split))) for w in workings),
        ]
        for letter, each in zip(LETTERS, workings, strict=False)
        if (split := each.node.split)
    ]
    blocks: list[Block] = [
        Paragraph(_reason(letter, each, workings)) for letter, each in zip(LETTERS, workings, strict=False)
    ]
    return blocks + [Grid(["Split", *scales], rows, range(1, len(scales) + 1))] * bool(rows)


def fold_score(tree: Tree, folds: FoldScores) -> str:
    return f"{words.quality(tree.schema, float(folds.mean))} ± {words.quality(tree.schema, float(folds.spread))}"


def scoreboard(
    names: Sequence[str], trees: Sequence[Tree], training: Sequence[float], folds: Sequence[FoldScores | None]
) -> Grid:
    schema = trees[0].schema
    measure = words.quality_name(schema)
    rows = [
        [
            name,
            f"{tree.leaves:,}",
            str(tree.depth),
            words.quality(schema, score),
            fold_score(tree, each) if each else "–",
        ]
        for name, tree, score, each in zip(names, trees, training, folds, strict=True)
    ]
    return Grid(["Tree", "Leaves", "Depth", f"Training {measure}", f"Cross-validated {measure}"], rows, range(1, 5))


def conclusion(folds: Sequence[FoldScores | None], found: Comparison) -> str:
    agreement = f"They agree on {words.percent(1 - found.differs.mean())} of the rows."
    scored = [each for each in folds if each]
    if len(scored) < len(folds):
        return f"{agreement} A tree made by hand cannot be regrown for cross-validation, so there is no winner to name."
    winner = clear_winner(scored)
    if winner is None:
        return f"{agreement} None leads on unseen rows by more than the noise between folds, so there is no winner."
    return f"{agreement} {LETTERS[winner]} does better on unseen rows, by more than the noise between folds."


def _change(before: Tree, after: Tree, place: Place) -> str:
    where = place_name(after, place[1])
    now, was = words.deed(after, place[1]), words.deed(before, place[0])
    return f"{where[0].upper()}{where[1:]}, the tree now {now}. The original {was}."


def what_changed(before: Tree, after: Tree) -> str:
    places = changes(before, after)
    if not places:
        return "The tree asks the same questions and gives the same answers as the original."
    more = f" It differs in {counted(len(places) - 1, 'other place')} too." * (len(places) > 1)
    return _change(before, after, places[0]) + more


def instability(trees: Sequence[Tree], original: Tree, shares: Sequence[tuple[int, float]]) -> tuple[str, str]:
    """A headline about the root, and a sentence about the rest."""
    names = original.schema.names
    roots = listed((f"{shorten(names[feature])} in {words.percent(share)}" for feature, share in shares), 4)
    first = f"Over {len(trees)} resamples, the first question is {roots}." if shares else "No resample splits at all."
    same, leaves = sum(not changes(original, tree) for tree in trees), [tree.leaves for tree in trees]
    return first, f"{same} of them give the original tree again. They have from {min(leaves)} to {max(leaves)} leaves."
