"""This module writes out XGBoost's arithmetic at a node and in a round, with its numbers put in."""

from treeviz.engine.split_rules import MIN_LOSS_CHANGE
from treeviz.engine.tree import Reason, Tree
from treeviz.explain.gradients import GradientReport, RowSums, SplitGain
from treeviz.explain.rounds import XGBoostRound
from treeviz.messages import Text, amount, msg, msg_as, plural, sentences
from treeviz.phrase import gradient_boosting, words
from treeviz.phrase.document import Block, Equation, Expression, Fraction, Grid, Heading, Paragraph, Stage
from treeviz.phrase.numbers import row_count, signed
from treeviz.phrase.sums import aside, bracketed, row_number, sub, tree_in_a_line, vector

MAX_CANDIDATES = 12
COVER = msg("A node's weight in the picture is its H, which XGBoost calls the cover.")
HALF = msg(
    "The paper and XGBoost's tutorial put ½ before the gain. The library leaves it out, as here, so its γ is twice "
    "theirs. Some courses call the structure score the similarity, and use the residual, −g, in place of g."
)


def figure(value: float) -> str:
    """Format a sum or a score with three decimals. A small one gets more, and a large one fewer."""
    return signed(value, max(min(abs(value), 0.1), abs(value) / 1e4))


def _denominator(report: GradientReport, sums: RowSums) -> str:
    return f"{figure(sums.hessian)} + {report.rules.reg_lambda:g}"


def _score(report: GradientReport, sums: RowSums) -> Fraction:
    return Fraction(f"{bracketed(figure(sums.gradient))}²", _denominator(report, sums))


def structure_score(report: GradientReport) -> Equation:
    whole, place = report.whole, words.place(report.tree, report.index)
    caption = msg(
        "The structure score {place}. G and H add up g and h over {rows}", place=place, rows=row_count(whole.rows)
    )
    steps = [[Fraction("G²", "H + λ")], [_score(report, whole)]]
    return Equation("S", steps, figure(report.structure_score(whole)), caption, stage=Stage.STRUCTURE_SCORE)


def leaf_weight(report: GradientReport) -> list[Block]:
    whole, node, weight = report.whole, report.tree.nodes[report.index], report.leaf_weight(report.whole)
    if not report.rules.is_heavy_enough(whole.pair[1]):
        return [Equation("w", [], "0", msg("H is below the min child weight, so the leaf adds nothing"))]
    caption = msg("The leaf's weight {place}", place=words.place(report.tree, report.index))
    steps: list[Expression] = [
        ["−", Fraction("G", "H + λ")],
        ["−", Fraction(figure(whole.gradient), _denominator(report, whole))],
    ]
    blocks: list[Block] = [Equation("w", steps, figure(weight), caption, stage=Stage.LEAF_VALUE)]
    if node.reason == Reason.IMPORTED and weight:
        product = f"{node.answer[0] / weight:.3g} × {bracketed(figure(weight))}"
        blocks.append(
            Equation("ν w", [[product]], figure(node.answer[0]), msg("The model keeps it times the learning rate"))
        )
    return blocks


def branch_sums(report: GradientReport, found: SplitGain, with_scores: bool = True) -> Grid:
    """Tabulate G and H in each branch, and what follows from them."""
    schema, rows = report.tree.schema, []
    for branch, sums in enumerate((found.first, found.second)):
        figures = [sums.gradient, sums.hessian, report.structure_score(sums), report.leaf_weight(sums)]
        name = words.branch(schema, found.split, branch, 3, 20)
        rows.append([name, amount(sums.rows), *map(figure, figures if with_scores else figures[:2])])
    header: list[Text] = [
        words.feature_name(schema, found.split.feature),
        msg_as("a count", "Rows"),
        "G",
        "H",
        "S",
        "w",
    ]
    return Grid(header[: len(rows[0])], rows, range(1, len(rows[0])))


def gain(report: GradientReport, found: SplitGain) -> list[Block]:
    first, second, whole = (_score(report, each) for each in (found.first, found.second, report.whole))
    caption = msg("The gain: the branches' structure scores, less the node's own")
    steps: list[Expression] = [["S₁ + S₂ − S"], [first, " + ", second, " − ", whole]]
    blocks: list[Block] = [Equation(msg("Gain"), steps, figure(found.gain), caption, stage=Stage.GAIN)]
    if gamma := report.rules.gamma:
        difference, caption = f"{figure(found.gain)} − {gamma:g}", msg("A further leaf costs γ")
        blocks.append(Equation(msg("Gain − γ"), [[difference]], figure(found.gain - gamma), caption))
    return blocks


def _missing_side(report: GradientReport, found: SplitGain) -> list[Block]:
    moved = report.with_missing_moved(found.split)
    if moved is None or found.split.missing is None:
        return []
    sentence = msg(
        "{feature} is missing in {rows}, with G = {gradient} and H = {hessian}. Both sides are tried. In the branch "
        "“{branch}” they make the gain {gain}, and in the other {other}.",
        feature=words.feature_name(report.tree.schema, found.split.feature),
        rows=row_count(found.missing.rows),
        gradient=figure(found.missing.gradient),
        hessian=figure(found.missing.hessian),
        branch=words.branch(report.tree.schema, found.split, found.split.missing, 3, 20),
    )
    return [Paragraph(sentence.given(gain=figure(found.gain), other=figure(moved.gain)))]


def _why_leaf(report: GradientReport) -> Text:
    reason, rules, best = report.tree.nodes[report.index].reason, report.rules, report.chosen(None)
    if reason == Reason.DEPTH:
        return msg("It is at the greatest depth.")
    if best is None:
        return msg("No split leaves an H of {least:g} or more on both sides.", least=rules.min_child_weight)
    if best.gain <= MIN_LOSS_CHANGE:
        return msg("No split has a gain above 0.")
    if best.gain < rules.gamma:
        return msg(
            "Its best split gains {gain}, which is less than γ = {gamma:g}.", gain=figure(best.gain), gamma=rules.gamma
        )
    return ""


def headline(report: GradientReport) -> Text:
    tree, node = report.tree, report.tree.nodes[report.index]
    place = words.place_title(tree, report.index, 60)
    if node.split is None:
        leaf = msg("{place}, the leaf adds {weight}.", place=place, weight=figure(node.answer[0]))
        return sentences(leaf, _why_leaf(report))
    found = report.of(node.split)
    sentence = msg("{place}, {split} has a gain of {gain}.", place=place, split=words.question(tree.schema, node.split))
    stays = msg("That is less than γ, but a split below it stays, and so it does too.")
    return sentences(sentence.given(gain=figure(found.gain)), stays if found.gain < report.rules.gamma else "")


def about_picture(tree: Tree) -> Text:
    """Say what the figures in a tree's picture are, and how much γ has pruned."""
    pruned = sum(node.reason == Reason.PRUNED for node in tree.nodes)
    by_gamma = plural("γ has cut this tree back at {count} node.", "γ has cut this tree back at {count} nodes.", pruned)
    return sentences(
        by_gamma if pruned else "",
        msg("A leaf shows its w, before the learning rate."),
        COVER if tree.is_weighted else "",
    )


def arithmetic(report: GradientReport, found: SplitGain | None) -> list[Block]:
    """Write out a node's score, its weight if it is a leaf, and the gain of one of its candidates."""
    is_leaf = not report.tree.nodes[report.index].children
    blocks: list[Block] = [*(leaf_weight(report) if is_leaf else []), structure_score(report)]
    if found:
        blocks += [Heading(msg("If it were split"))] if is_leaf else []
        blocks += [branch_sums(report, found), *gain(report, found), *_missing_side(report, found)]
    return blocks


def candidates(report: GradientReport) -> list[Block]:
    found, node = report.candidates[:MAX_CANDIDATES], report.tree.nodes[report.index]
    if len(found) < 2:
        return []
    rows = [[words.question(report.tree.schema, each.split), figure(each.gain)] for each in found]
    header = [msg("Each feature's best split"), words.which_is_better(msg("Gain"), False)]
    blocks: list[Block] = [Grid(header, rows, [1], [0] if node.split else [])]
    if node.reason == Reason.IMPORTED:
        blocks.append(
            aside(msg("XGBoost may have tried only some features and thresholds, and so missed a higher gain."))
        )
    return blocks


def explanation(report: GradientReport, found: SplitGain | None) -> list[Block]:
    return [*arithmetic(report, found), *candidates(report), aside(HALF)]


def derivatives(round_: XGBoostRound, line: int) -> list[Block]:
    """Write out one row's gradient and Hessian."""
    show, row = gradient_boosting.figures(round_), row_number(round_.model.whole.table, line)
    fitted, gradient = show(round_.fitted.item(line)), show(round_.gradients.item(line))
    difference = [f"{fitted} − {bracketed(show(round_.targets.item(line)))}"]
    if round_.scored_class is None:
        caption = msg("The gradient of row {row}: the slope of its loss, ½ (f − y)²", row=row)
        steps = [[f"{gradient_boosting.function('f', round_.number - 1)} − y"], difference]
        hessian = Equation("h", [], "1", msg("Its Hessian: how fast that slope changes"), stage=Stage.HESSIAN)
        return [Equation("g", steps, gradient, caption, stage=Stage.RESIDUAL), hessian]
    caption = msg(
        "Its gradient, where y is 1 for the class {label} and otherwise 0", label=gradient_boosting.scored_name(round_)
    )
    doubled = round_.model.trees_a_round > 1
    steps = [["2 p (1 − p)" if doubled else "p (1 − p)"], [f"{'2 × ' if doubled else ''}{fitted} × (1 − {fitted})"]]
    curvature = (
        msg("Its Hessian, which XGBoost doubles for three classes or more")
        if doubled
        else msg("Its Hessian: how fast that slope changes")
    )
    return [
        gradient_boosting.probability_so_far(round_, line),
        Equation("g", [["p − y"], difference], gradient, caption, stage=Stage.RESIDUAL),
        Equation("h", steps, show(round_.hessians.item(line)), curvature, stage=Stage.HESSIAN),
    ]


def how_sums_follow(round_: XGBoostRound) -> Text:
    """Say how a leaf's G and H follow from the sums of its rows' targets and fits."""
    if round_.scored_class is None:
        return msg(
            "In each leaf, G = Σ {fit} − Σ y, and H counts the rows.",
            fit=gradient_boosting.function("f", round_.number - 1),
        )
    factor = "2 " if round_.model.trees_a_round > 1 else ""
    return msg("In each leaf, G = Σ p − Σ y and H = {factor}Σ p(1 − p).", factor=factor)


def calculation(round_: XGBoostRound, line: int) -> list[Block]:
    show, tree, table = gradient_boosting.figures(round_), round_.tree, round_.model.whole.table
    root, name = round_.report(0), gradient_boosting.function("T", round_.number)
    best = root.chosen(None)
    return [
        *([gradient_boosting.start(round_)] if round_.number == 1 else []),
        *derivatives(round_, line),
        *vector(sub("g", round_.number), table, round_.gradients, show, msg("The gradients of all the rows")),
        structure_score(root),
        *([branch_sums(root, best), *gain(root, best), *_missing_side(root, best)] if best else []),
        tree_in_a_line(name, tree, lambda leaf: show(tree.nodes[leaf].answer[0]), msg("The tree grown on g and h")),
        *leaf_weight(round_.report(round_.leaf_of(line))),
        gradient_boosting.new_fit(round_, line),
        *gradient_boosting.pieces(round_),
        gradient_boosting.loss_left(round_),
        aside(HALF),
    ]
