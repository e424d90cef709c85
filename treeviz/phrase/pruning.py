"""Each pruning decision with its arithmetic, and what the scores say."""

from math import isfinite

from treeviz.data.schema import Schema
from treeviz.data.table import Table
from treeviz.engine.evaluation import FoldScores
from treeviz.engine.pruning.cost_complexity import WeakestLink
from treeviz.engine.pruning.pessimistic import MARGIN, Estimate, estimated_errors
from treeviz.engine.pruning.steps import Step
from treeviz.engine.pruning.validation import Trial
from treeviz.engine.recipes import Recipe
from treeviz.engine.tree import Node, Tree
from treeviz.explain.overfitting import AlphaChoice, AlphaPath, SizeCurve, Walk
from treeviz.explain.results import Results
from treeviz.phrase import words
from treeviz.phrase.comparison import place_name
from treeviz.phrase.document import Block, Equation, Fraction, Grid, Paragraph
from treeviz.phrase.words import number
from treeviz.wording import amount, counted, listed, shorten

METHODS = {
    "cost_complexity": "Cost-complexity (CART)",
    "pessimistic": "Pessimistic error (C4.5)",
    "validation_pre": "Validation, before each split",
    "validation_post": "Validation, after growth",
}
MOST_LINKS = 2


def _leaves(count: int) -> str:
    return counted(count, "leaf", "leaves")


def _subject(tree: Tree, step: Step) -> str:
    split = tree.nodes[step.node].split
    assert split
    return f"{shorten(tree.schema.names[split.feature])} {place_name(tree, step.node)}"


def size_headline(schema: Schema, curve: SizeCurve) -> str:
    best = curve.sizes[curve.best]
    unseen = f"{words.quality_name(schema)} {words.quality(schema, curve.folds.mean[curve.best])} on unseen rows"
    is_last, training = best == curve.sizes[-1], words.quality(schema, curve.training[-1])
    if curve.by_leaves and is_last:
        return f"The largest of these trees, with {_leaves(best)}, does best: {unseen}."
    if curve.by_leaves:
        return f"{_leaves(best)} give {unseen}. Larger trees do not clearly beat it, yet reach {training} in training."
    if is_last:
        return f"The deepest tree, of depth {best}, does best: {unseen}."
    return f"Depth {best} has {unseen}. Deeper trees do not clearly beat it, yet reach {training} in training."


def auto_size(tree: Tree, is_large: bool) -> str:
    name, leaves = words.short_name(tree.recipe), _leaves(tree.leaves)
    if is_large:
        return f"The full tree is too large to read, so this is {name} on Auto, with {leaves}."
    return f"This is {name} on Auto, with {leaves}."


def test_score(results: Results) -> str:
    schema, rows = results.table.schema, counted(len(results.table), "test row")
    if schema.is_regression:
        return f"On {rows} its R² is {number(results.score)}."
    guess = (
        f"always guessing {shorten(schema.target.show(results.guess), 20)} gets {words.percent(results.baseline.score)}"
    )
    return f"It gets {words.percent(results.score)} of {rows} right; {guess}."


def cross_validated_score(schema: Schema, folds: FoldScores) -> str:
    return f"Its cross-validated {words.quality_name(schema)} is {words.quality(schema, float(folds.mean))}."


def left_out(subject: str, used: Recipe, in_use: Recipe, origin: str) -> str:
    """What of the tree in use is missing from trees grown by another recipe. `subject` ends in "do" or "does"."""
    missing = {
        origin: origin,
        "your first question": in_use.root != used.root,
        "your choices at ties": in_use.tie_choices != used.tie_choices,
        "the sidebar's size": (in_use.max_depth, in_use.max_leaf_nodes) != (used.max_depth, used.max_leaf_nodes),
        "the sidebar's pruning": in_use.prune != used.prune,
    }
    names = [name for name, is_missing in missing.items() if is_missing]
    return f"{subject} not use {listed(names, last='or')}." if names else ""


def alpha_headline(path: AlphaPath, choice: AlphaChoice) -> str:
    best, simplest = path.leaves[choice.best], path.leaves[choice.one_error]
    choices = f"cross-validation keeps {best}, and the one-standard-error rule keeps {simplest}"
    return f"Of {_leaves(path.leaves[0])}, {choices}."


def walk_headline(walk: Walk, validation: Table | None, scores: list[float]) -> str:
    full = walk.pruning.full
    start = f"Pruning takes the tree from {_leaves(full.leaves)} to {walk.result(walk.last).leaves}"
    if validation is None:
        return f"{start}."
    before, after = (
        number(score) if full.schema.is_regression else f"{round(score * len(validation))}/{len(validation)}"
        for score in scores
    )
    return f"{start}, and its validation {words.quality_name(full.schema)} from {before} to {after}."


def _link(tree: Tree, path: AlphaPath, step: WeakestLink) -> list[Block]:
    as_leaf, kept, alpha, left = (
        path.unit * v for v in (step.risk_as_leaf, step.risk_of_subtree, step.alpha, step.risk_left)
    )
    counts_errors = path.by_errors and not tree.schema.is_regression
    risk = "share of rows misclassified" if counts_errors else f"{words.MEASURES[tree.recipe.criterion]} per row"
    quotients = [
        [Fraction("R(t) − R(T)", "|T| − 1")],
        [Fraction(f"{_fine(as_leaf)} − {_fine(kept)}", f"{step.leaves} − 1")],
    ]
    blocks: list[Block] = [
        Paragraph(f"Cut {_subject(tree, step)}: it is the weakest link."),
        Equation("α", quotients, _fine(alpha), f"Risk R ({risk}) that the cut adds, for each leaf that it removes"),
    ]
    if path.by_errors:
        quotient = [[Fraction(_fine(alpha), _fine(path.unit))]]
        blocks.append(Equation("cp", quotient, _fine(step.alpha), "rpart quotes α as a share of the root's risk"))
    elif tree.recipe.criterion == "entropy":
        rows = tree.nodes[0].weight
        sums = [["Σ NₜHₜ + α′|T|"], [f"{number(rows * left)} + {number(rows * alpha)} × {step.leaves_left}"]]
        caption = f"Li Hang's loss, where α′ = {amount(rows)} α. At this α′ it is the same with or without the cut"
        blocks.append(Equation("C(T)", sums, number(rows * (left + alpha * step.leaves_left)), caption))
    return blocks


def _fine(value: float) -> str:
    """Risks per row are small, so three decimals would hide them."""
    return number(value) if value >= 1 else f"{max(value, 0):.4g}" if value > 1e-14 else "0"


def links(tree: Tree, path: AlphaPath, stop: int) -> list[Block]:
    steps = [step for step in path.walk.steps(stop) if isinstance(step, WeakestLink)]
    more = [Paragraph(f"{counted(len(steps) - MOST_LINKS, 'more link')} with the same α go too.", "aside")]
    return [block for step in steps[:MOST_LINKS] for block in _link(tree, path, step)] + more * (
        len(steps) > MOST_LINKS
    )


def _estimate(tree: Tree, step: Estimate) -> list[Block]:
    confidence = tree.recipe.confidence
    outcome = "Raise the heaviest branch of" if step.is_raised else "Cut" if step.changes else "Keep"
    leaves = [tree.nodes[k] for k in tree.below(step.node) if tree.nodes[k].rows and not tree.nodes[k].children]

    def limit(node: Node) -> str:
        return f"U({amount(node.weight, 1)}, {amount(node.errors, 1)})"

    def total(terms: list[str]) -> list[str]:
        return [" + ".join(terms[:5]) + f" + … ({len(terms) - 5} more)" * (len(terms) > 5)]

    values = [number(estimated_errors(leaf.weight, leaf.errors, confidence)) for leaf in leaves]
    meaning = f"U(N, e) is the most errors to expect of N rows with e wrong, at confidence {confidence:g}"
    blocks: list[Block] = [
        Paragraph(f"{outcome} {_subject(tree, step)}."),
        Equation("As a leaf", [[limit(tree.nodes[step.node])]], number(step.as_leaf), meaning),
        Equation("As it is", [total([limit(leaf) for leaf in leaves]), total(values)], number(step.as_subtree)),
    ]
    if tree.nodes[step.heaviest].children and isfinite(step.as_branch):
        blocks.append(
            Equation("Raised", [["Σ U, with all its rows sent down the heaviest branch"]], number(step.as_branch))
        )
    return [*blocks, Paragraph(f"The simpler choice wins unless it expects over {MARGIN} more errors.", "aside")]


def _trial(tree: Tree, step: Trial, rows: int) -> list[Block]:
    def outcome(name: str, errors: float) -> Equation:
        if tree.schema.is_regression:
            return Equation(name, [["Σ (y − prediction)²"]], number(errors))
        right = rows - round(errors)
        return Equation(name, [[Fraction(f"{right:,}", f"{rows:,}")]], words.percent(right / rows))

    is_before = tree.recipe.prune == "validation_pre"
    verb = ("Do not split on" if step.changes else "Split on") if is_before else ("Cut" if step.changes else "Keep")
    measure = "squared error" if tree.schema.is_regression else "accuracy"
    action = "split" if is_before else "cut"
    rule = f"A {action} is made only if it improves the whole tree's {measure} on the validation rows."
    return [
        Paragraph(f"{verb} {_subject(tree, step)}."),
        outcome("As a leaf", step.errors_as_leaf),
        outcome("With the split", step.errors_as_split),
        Paragraph(f"{rule} {step.rows:,} of the {rows:,} reach this node.", "aside"),
    ]


def decision(walk: Walk, stop: int, validation: Table | None) -> list[Block]:
    step, before = walk.steps(stop)[0], walk.pruning.after(walk.counts[stop - 1])
    if isinstance(step, Trial) and validation is not None:
        return _trial(before, step, len(validation))
    assert isinstance(step, Estimate)
    return _estimate(before, step)


def results_headline(results: Results) -> str:
    schema, baseline = results.table.schema, results.baseline
    rows = counted(len(results.table), "held-out row")
    if schema.is_regression:
        scores = f"RMSE is {words.quantity(results.rmse)} and R² is {number(results.score)}"
        return f"On {rows}, {scores}. Always guessing the mean has RMSE {words.quantity(baseline.rmse)}."
    guess = f"Always guessing {shorten(schema.target.show(results.guess))} gets {words.percent(baseline.score)}."
    return f"On {rows}, the tree gets {words.percent(results.score)} right. {guess}"


def class_grid(results: Results) -> Grid:
    def share(value: float) -> str:
        return words.percent(value) if isfinite(value) else "–"

    scores = zip(results.table.schema.classes, results.by_class().itertuples(), strict=True)
    rows = [[str(name), f"{row.rows:,}", share(row.precision), share(row.recall)] for name, row in scores]
    return Grid(["Class", "Rows", "Precision", "Recall"], rows, [1, 2, 3])
