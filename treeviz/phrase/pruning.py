"""This module explains each pruning decision with its arithmetic."""

from math import isfinite

from treeviz.data.table import Table
from treeviz.engine.pruning.chi_squared import Tested
from treeviz.engine.pruning.cost_complexity import WeakestLink, counts_errors, root_risk
from treeviz.engine.pruning.pessimistic import MARGIN, Estimate, estimated_errors, weight_and_errors
from treeviz.engine.pruning.steps import PruningStep
from treeviz.engine.pruning.validation import Trial
from treeviz.engine.tree import Node, Tree
from treeviz.explain.cp_table import CpTable
from treeviz.explain.pruning_walks import AlphaChoice, AlphaPath, Walk
from treeviz.messages import Message, Text, amount, msg, plural, sentences
from treeviz.phrase import formulas, significance, words
from treeviz.phrase.document import Block, Equation, Expression, Fraction, Grid, Heading, Paragraph, Stage
from treeviz.phrase.notation import SUBSCRIPTS, Maths
from treeviz.phrase.numbers import leaf_count, number, p_value
from treeviz.phrase.targets import wording

METHODS = {
    "cost_complexity": msg("Cost-complexity (CART)"),
    "pessimistic": msg("Pessimistic error (C4.5)"),
    "chi_squared": msg("Significance (χ² test)"),
    "validation_pre": msg("Pre-pruning (validation set)"),
    "validation_post": msg("Post-pruning (validation set)"),
}
MAX_LINKS = 2
MAX_CP_LINES = 30


def _about(sentence: Message, tree: Tree, step: PruningStep) -> Paragraph:
    """Fill in a sentence with the {feature} that a step's node splits on, and with the node's {place}."""
    split = tree.nodes[step.node].split
    assert split
    return Paragraph(
        sentence.given(feature=words.feature_name(tree.schema, split.feature), place=words.place(tree, step.node))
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
    full, phrases = walk.pruning.full, wording(walk.pruning.full.schema)
    sentence = msg("Pruning takes the tree from {leaves} to {left}.")
    if validation is not None:
        before, after = (phrases.validation_score(score, validation.size) for score in scores)
        sentence = msg(
            "Pruning takes the tree from {leaves} to {left}, and its validation {measure} from {before} to {after}."
        ).given(measure=phrases.score_name, before=before, after=after)
    return sentence.given(leaves=leaf_count(full.leaves), left=walk.result(walk.last).leaves)


def link_strength(tree: Tree, by_errors: bool, step: WeakestLink) -> Equation:
    unit = root_risk(tree, by_errors)
    as_leaf, kept, alpha = (unit * each for each in (step.risk_as_leaf, step.risk_of_subtree, step.alpha))
    if by_errors and tree.schema.target.costs:
        caption = msg("The rise in error {risk} (cost per row), for each leaf that the cut removes")
    elif counts_errors(tree, by_errors):
        caption = msg("The rise in error {risk} (share of rows misclassified), for each leaf that the cut removes")
    else:
        caption = msg("The rise in error {risk} ({impurity} per row), for each leaf that the cut removes").given(
            impurity=tree.recipe.measure.title
        )
    quotients = [
        [Fraction(Maths("R(t) − R(Tₜ)"), "|Tₜ| − 1")],
        [Fraction(f"{_fine(as_leaf)} − {_fine(kept)}", f"{step.leaves} − 1")],
    ]
    return Equation("g(t)", quotients, _fine(alpha), caption.given(risk=Maths("R")), stage=Stage.RATIO)


def _link(tree: Tree, path: AlphaPath, step: WeakestLink) -> list[Block]:
    weakest = msg("Prune {feature} {place}: it is the weakest link.")
    return [_about(weakest, tree, step), link_strength(tree, path.by_errors, step)]


def _cost(tree: Tree, path: AlphaPath, step: WeakestLink) -> list[Block]:
    """Work out the cost-complexity of the tree that is left after a cut, at the alpha of that cut."""
    left, alpha, leaves = path.unit * step.risk_left, path.unit * step.alpha, step.leaves_left
    cost = left + alpha * leaves
    sums: list[Expression] = [[Maths("R(T) + α|T|")], [f"{_fine(left)} + {_fine(alpha)} × {leaves}"]]
    caption = msg("At α = g(t), the tree's loss is the same with or without the cut")
    blocks: list[Block] = [Equation(Maths("R_[α](T)"), sums, _fine(cost), caption)]
    if path.by_errors:
        quotient = [[Fraction(_fine(alpha), _fine(path.unit))]]
        blocks.append(Equation("cp", quotient, _fine(step.alpha), msg("rpart quotes α as a share of the root's error")))
    elif tree.recipe.measure.is_in_bits and tree.cost_factors is None:
        rows = tree.nodes[0].weight
        sums = [["Σ NₜHₜ(T) + Nα|T|"], [f"{number(rows * left)} + {number(rows * alpha)} × {leaves}"]]
        caption = msg("Li Hang sums the loss over all N = {rows} rows, so his α is N times this one", rows=amount(rows))
        blocks.append(Equation(Maths("N R_[α](T)"), sums, number(rows * cost), caption))
    return blocks


def _fine(value: float) -> str:
    """Format a risk, with four significant digits if it is below 1, since three decimals would hide a small one."""
    if value >= 1:
        return number(value)
    return f"{value:.4g}" if value > 1e-14 else "0"


def _setting(path: AlphaPath) -> str:
    return "cp" if path.by_errors else "α"


def slider_title(path: AlphaPath) -> Text:
    return msg("Complexity parameter {setting}", setting=_setting(path))


def sequence(path: AlphaPath) -> list[tuple[str, str, Text]]:
    """List the subtrees T₀, T₁, …, each with the alpha from which it is the best, and its number of leaves."""
    stops = enumerate(zip(path.settings.tolist(), path.leaves, strict=True))
    return [
        ("T" + str(stop).translate(SUBSCRIPTS), _fine(alpha), leaf_count(leaves)) for stop, (alpha, leaves) in stops
    ]


def ranges(path: AlphaPath) -> list[str]:
    """State the range of alpha in which each subtree of the sequence is the best."""
    ends = [f" < {_fine(alpha)}" if alpha else "" for alpha in path.settings[1:].tolist()]
    return [
        f"{_fine(alpha)} ≤ {_setting(path)}{end}" if end or stop == path.walk.last else f"{_setting(path)} = 0"
        for stop, (alpha, end) in enumerate(zip(path.settings.tolist(), [*ends, ""], strict=True))
    ]


def link_note(path: AlphaPath, strength: float) -> str:
    """State the strength g(t) of a link in the slider's unit, which is cp or alpha."""
    return f"cp = {_fine(strength)}" if path.by_errors else f"g = {_fine(strength * path.unit)}"


def decision_note(tree: Tree, step: PruningStep, validation_rows: int) -> str:
    """State the figure that a decision is about, before and after the change that is considered."""
    if isinstance(step, Tested):
        return f"p = {p_value(float(step.test.log_p))}"
    if isinstance(step, Estimate):
        return f"{step.as_subtree:,.2f} → {step.as_branch if step.is_raised else step.as_leaf:,.2f}"
    assert isinstance(step, Trial)
    errors = step.errors_as_split, step.errors_as_leaf
    in_order = reversed(errors) if tree.recipe.prune == "validation_pre" else errors
    return " → ".join(wording(tree.schema).validation_figure(each, validation_rows) for each in in_order)


def key_to_notes(tree: Tree, path: AlphaPath | None) -> Text:
    if path:
        in_cp = msg("On each inner node, its g(t) as a share of the root's error. The weakest link is marked.")
        return in_cp if path.by_errors else msg("On each inner node, its g(t). The weakest link is marked.")
    sentence = {
        "chi_squared": msg("On each node that is tested, the chance p of so large a difference between its branches."),
        "validation_pre": msg("On each node, the validation {measure} before → after the split."),
        "validation_post": msg("On each node, the validation {measure} before → after pruning."),
    }.get(tree.recipe.prune or "", msg("On each node, the expected errors before → after pruning."))
    return sentence.given(measure=wording(tree.schema).validation_measure)


def decision_title(walk: Walk, stop: int) -> Text:
    if stop:
        return msg("Decision {number} of {total}", number=stop, total=walk.last)
    if walk.is_growing:
        return msg("Before the first split")
    return plural(
        "The whole tree, with {count} decision to come", "The whole tree, with {count} decisions to come", walk.last
    )


def links(tree: Tree, path: AlphaPath, stop: int) -> list[Block]:
    steps = [step for step in path.walk.steps(stop) if isinstance(step, WeakestLink)]
    blocks = [block for step in steps[:MAX_LINKS] for block in _link(tree, path, step)]
    if (more := len(steps) - MAX_LINKS) > 0:
        others = plural(
            "{count} more link with the same α goes too.", "{count} more links with the same α go too.", more
        )
        blocks.append(Paragraph(others, "aside"))
    return blocks + (_cost(tree, path, steps[-1]) if steps else [])


def estimate_meaning(tree: Tree) -> Text:
    meaning = msg("U(N, e) is the most errors to expect of N rows with e wrong, at confidence {confidence:g}")
    return meaning.given(confidence=tree.recipe.confidence)


def rule(tree: Tree) -> Text:
    """State the rule of a method that decides node by node."""
    if tree.recipe.prune == "chi_squared":
        sentence = msg("From the leaves up, a split goes unless its p is under {level:g}, or a split below it stays.")
        return sentence.given(level=tree.recipe.significance)
    if not tree.recipe.needs_validation:
        return msg("The simpler choice wins unless it expects over {margin} more errors.", margin=MARGIN)
    if tree.recipe.prune == "validation_pre":
        sentence = msg("A split is made only if it improves the whole tree's {measure} on the validation set.")
    else:
        sentence = msg("A subtree is pruned only if that improves the whole tree's {measure} on the validation set.")
    return sentence.given(measure=wording(tree.schema).validation_measure)


def _estimate(tree: Tree, step: Estimate) -> list[Block]:
    confidence = tree.recipe.confidence
    outcome = (
        msg("Raise the heaviest branch of {feature} {place}.") if step.is_raised else _CUT if step.changes else _KEEP
    )
    leaves = [tree.nodes[k] for k in tree.below(step.node) if tree.nodes[k].rows and not tree.nodes[k].children]

    def limit(node: Node) -> str:
        weight, errors = weight_and_errors(tree, node)
        return f"U({amount(weight, 1)}, {amount(errors, 1)})"

    limits = formulas.with_signs([[limit(leaf)] for leaf in leaves], "+")
    values = formulas.with_signs(
        [[number(estimated_errors(*weight_and_errors(tree, leaf), confidence))] for leaf in leaves], "+"
    )
    blocks: list[Block] = [
        _about(outcome, tree, step),
        Equation(msg("As a leaf"), [[limit(tree.nodes[step.node])]], number(step.as_leaf), estimate_meaning(tree)),
        Equation(msg("As a subtree"), [limits, values], number(step.as_subtree)),
    ]
    if tree.nodes[step.heaviest].children and isfinite(step.as_branch):
        total = msg("Σ U, with all its rows sent down the heaviest branch")
        blocks.append(Equation(msg("Raised"), [[total]], number(step.as_branch)))
    return [*blocks, Paragraph(rule(tree), "aside")]


def _trial(tree: Tree, step: Trial, rows: int) -> list[Block]:
    phrases = wording(tree.schema)
    if tree.recipe.prune == "validation_pre":
        outcome = msg("Do not split on {feature} {place}.") if step.changes else msg("Split on {feature} {place}.")
    else:
        outcome = _CUT if step.changes else _KEEP
    reach = msg("{count:,} of the {rows:,} reach this node.", count=step.rows, rows=rows)
    return [
        _about(outcome, tree, step),
        phrases.validation_equation(msg("As a leaf"), step.errors_as_leaf, rows),
        phrases.validation_equation(msg("With the split"), step.errors_as_split, rows),
        Paragraph(sentences(rule(tree), reach), "aside"),
    ]


def _tested(tree: Tree, step: Tested) -> list[Block]:
    split = tree.nodes[step.node].split
    assert split
    outcome = _about(_CUT if step.changes else _KEEP, tree, step)
    return [outcome, *significance.worked(tree.schema, split, step.test), Paragraph(rule(tree), "aside")]


def question(walk: Walk, stop: int) -> Text:
    """Return the question to ask the reader before a decision is shown."""
    before = walk.pruning.after(walk.counts[stop - 1])
    return _about(msg("Next is {feature} {place}: a split, or a leaf?"), before, walk.steps(stop)[0]).text


def decision(walk: Walk, stop: int, validation: Table | None) -> list[Block]:
    return decided(walk.pruning.after(walk.counts[stop - 1]), walk.steps(stop)[0], validation)


def decided(before: Tree, step: PruningStep, validation: Table | None) -> list[Block]:
    """State the outcome of a pruning decision, and then its arithmetic."""
    if isinstance(step, Trial) and validation is not None:
        return _trial(before, step, validation.size)
    if isinstance(step, Tested):
        return _tested(before, step)
    assert isinstance(step, Estimate)
    return _estimate(before, step)


def cp_table(table: CpTable) -> list[Block]:
    """Lay out the table as `printcp` does, under its own titles, and mark the least cross-validated error."""
    frame = table.frame
    lines = frame.index[:MAX_CP_LINES]
    rows = [
        [
            str(line),
            *(f"{value:.0f}" if name == "nsplit" else f"{value:.5f}" for name, value in frame.loc[line].items()),
        ]
        for line in lines
    ]
    best = [frame["xerror"].argmin()] if "xerror" in frame else []
    meaning = msg(
        "Each line is the tree that its CP gives. Its errors are shares of the root's, {risk} per row: on the training "
        "rows, then by cross-validation, with the standard error of that. rpart estimates CP as it grows, so it can "
        "differ a little from g(t).",
        risk=_fine(table.root_risk),
    )
    more = msg("These are the first {count} of {total:,} rows.", count=len(lines), total=len(frame))
    return [
        Heading(msg("The table of cp, as rpart prints it")),
        Grid(["", *frame.columns], rows, range(1 + frame.shape[1]), best),
        Paragraph(sentences(meaning, more if len(lines) < len(frame) else ""), "aside"),
    ]
