"""Each pruning decision with its arithmetic."""

from math import isfinite

from treeviz.data.table import Table
from treeviz.engine.pruning.cost_complexity import WeakestLink, counts_errors
from treeviz.engine.pruning.pessimistic import MARGIN, Estimate, estimated_errors
from treeviz.engine.pruning.steps import Step
from treeviz.engine.pruning.validation import Trial
from treeviz.engine.tree import Node, Tree
from treeviz.explain.overfitting import AlphaChoice, AlphaPath, Walk
from treeviz.messages import Message, Text, amount, msg, plural, sentences, shorten
from treeviz.phrase import formulas, words
from treeviz.phrase.document import Block, Equation, Fraction, Paragraph
from treeviz.phrase.numbers import leaf_count, number
from treeviz.phrase.targets import wording

METHODS = {
    "cost_complexity": msg("Cost-complexity (CART)"),
    "pessimistic": msg("Pessimistic error (C4.5)"),
    "validation_pre": msg("Pre-pruning (validation set)"),
    "validation_post": msg("Post-pruning (validation set)"),
}
MOST_LINKS = 2


def _about(sentence: Message, tree: Tree, step: Step) -> Paragraph:
    """The sentence holds the {feature} that the step's node splits on, and its {place}."""
    split = tree.nodes[step.node].split
    assert split
    return Paragraph(
        sentence.given(feature=shorten(tree.schema.names[split.feature]), place=words.place(tree, step.node))
    )


_CUT, _KEEP = msg("Prune {feature} {place}."), msg("Keep {feature} {place}.")


def alpha_headline(path: AlphaPath, choice: AlphaChoice) -> Text:
    return msg(
        "Of {leaves}, cross-validation keeps {best}, and the one-standard-error rule keeps {simplest}.",
        leaves=leaf_count(path.leaves[0]),
        best=path.leaves[choice.best],
        simplest=path.leaves[choice.one_error],
    )


def walk_headline(walk: Walk, validation: Table | None, scores: list[float]) -> Text:
    full, says = walk.pruning.full, wording(walk.pruning.full.schema)
    sentence = msg("Pruning takes the tree from {leaves} to {left}.")
    if validation is not None:
        before, after = (says.validation_score(score, len(validation)) for score in scores)
        sentence = msg(
            "Pruning takes the tree from {leaves} to {left}, and its validation {measure} from {before} to {after}."
        ).given(measure=says.score_name, before=before, after=after)
    return sentence.given(leaves=leaf_count(full.leaves), left=walk.result(walk.last).leaves)


def _link(tree: Tree, path: AlphaPath, step: WeakestLink) -> list[Block]:
    as_leaf, kept, alpha, left = (
        path.unit * v for v in (step.risk_as_leaf, step.risk_of_subtree, step.alpha, step.risk_left)
    )
    if counts_errors(tree, path.by_errors):
        caption = msg("Risk R (share of rows misclassified) that the cut adds, for each leaf that it removes")
    else:
        caption = msg(
            "Risk R ({impurity} per row) that the cut adds, for each leaf that it removes",
            impurity=tree.recipe.measure.title,
        )
    quotients = [
        [Fraction("R(t) − R(T)", "|T| − 1")],
        [Fraction(f"{_fine(as_leaf)} − {_fine(kept)}", f"{step.leaves} − 1")],
    ]
    blocks: list[Block] = [
        _about(msg("Prune {feature} {place}: it is the weakest link."), tree, step),
        Equation("α", quotients, _fine(alpha), caption),
    ]
    if path.by_errors:
        quotient = [[Fraction(_fine(alpha), _fine(path.unit))]]
        blocks.append(Equation("cp", quotient, _fine(step.alpha), msg("rpart quotes α as a share of the root's risk")))
    elif tree.recipe.measure.is_in_bits:
        rows = tree.nodes[0].weight
        sums = [["Σ NₜHₜ + α′|T|"], [f"{number(rows * left)} + {number(rows * alpha)} × {step.leaves_left}"]]
        caption = msg(
            "Li Hang's loss, where α′ = {rows} α. At this α′ it is the same with or without the cut", rows=amount(rows)
        )
        blocks.append(Equation("C(T)", sums, number(rows * (left + alpha * step.leaves_left)), caption))
    return blocks


def _fine(value: float) -> str:
    """Risks per row are small, so three decimals would hide them."""
    return number(value) if value >= 1 else f"{max(value, 0):.4g}" if value > 1e-14 else "0"


def links(tree: Tree, path: AlphaPath, stop: int) -> list[Block]:
    steps = [step for step in path.walk.steps(stop) if isinstance(step, WeakestLink)]
    blocks = [block for step in steps[:MOST_LINKS] for block in _link(tree, path, step)]
    if (more := len(steps) - MOST_LINKS) > 0:
        others = plural(
            "{count} more link with the same α goes too.", "{count} more links with the same α go too.", more
        )
        blocks.append(Paragraph(others, "aside"))
    return blocks


def _estimate(tree: Tree, step: Estimate) -> list[Block]:
    confidence = tree.recipe.confidence
    outcome = (
        msg("Raise the heaviest branch of {feature} {place}.") if step.is_raised else _CUT if step.changes else _KEEP
    )
    leaves = [tree.nodes[k] for k in tree.below(step.node) if tree.nodes[k].rows and not tree.nodes[k].children]

    def limit(node: Node) -> str:
        return f"U({amount(node.weight, 1)}, {amount(node.errors, 1)})"

    limits = formulas.with_signs([[limit(leaf)] for leaf in leaves], "+")
    values = formulas.with_signs(
        [[number(estimated_errors(leaf.weight, leaf.errors, confidence))] for leaf in leaves], "+"
    )
    meaning = msg(
        "U(N, e) is the most errors to expect of N rows with e wrong, at confidence {confidence:g}",
        confidence=confidence,
    )
    blocks: list[Block] = [
        _about(outcome, tree, step),
        Equation(msg("As a leaf"), [[limit(tree.nodes[step.node])]], number(step.as_leaf), meaning),
        Equation(msg("As a subtree"), [limits, values], number(step.as_subtree)),
    ]
    if tree.nodes[step.heaviest].children and isfinite(step.as_branch):
        total = msg("Σ U, with all its rows sent down the heaviest branch")
        blocks.append(Equation(msg("Raised"), [[total]], number(step.as_branch)))
    rule = msg("The simpler choice wins unless it expects over {margin} more errors.", margin=MARGIN)
    return [*blocks, Paragraph(rule, "aside")]


def _trial(tree: Tree, step: Trial, rows: int) -> list[Block]:
    says = wording(tree.schema)
    if tree.recipe.prune == "validation_pre":
        outcome = msg("Do not split on {feature} {place}.") if step.changes else msg("Split on {feature} {place}.")
        rule = msg("A split is made only if it improves the whole tree's {measure} on the validation set.")
    else:
        outcome = _CUT if step.changes else _KEEP
        rule = msg("A subtree is pruned only if that improves the whole tree's {measure} on the validation set.")
    reach = msg("{count:,} of the {rows:,} reach this node.", count=step.rows, rows=rows)
    return [
        _about(outcome, tree, step),
        says.validation_equation(msg("As a leaf"), step.errors_as_leaf, rows),
        says.validation_equation(msg("With the split"), step.errors_as_split, rows),
        Paragraph(sentences(rule.given(measure=says.validation_measure), reach), "aside"),
    ]


def decision(walk: Walk, stop: int, validation: Table | None) -> list[Block]:
    step, before = walk.steps(stop)[0], walk.pruning.after(walk.counts[stop - 1])
    if isinstance(step, Trial) and validation is not None:
        return _trial(before, step, len(validation))
    assert isinstance(step, Estimate)
    return _estimate(before, step)
