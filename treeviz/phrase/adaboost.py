"""This module writes out a round of AdaBoost with its numbers put in, in Li Hang's symbols."""

from collections.abc import Callable
from functools import partial

import numpy as np

from treeviz.data.schema import Schema
from treeviz.engine.criteria import MISCLASSIFICATION
from treeviz.engine.ensembles.ensemble import StopReason
from treeviz.engine.splits import Split
from treeviz.explain.rounds import AdaBoostRound
from treeviz.messages import Text, amount, msg, msg_as, plural, sentences, shorten
from treeviz.phrase import words
from treeviz.phrase.document import Block, Equation, Expression, Fraction, Grid, Heading, Stage
from treeviz.phrase.numbers import signed
from treeviz.phrase.sums import (
    MAX_SUMMED,
    MISSING_VALUES,
    aside,
    greatest,
    mistakes,
    row_number,
    sub,
    summed,
    tree_in_a_line,
    vector,
)


def headline(round_: AdaBoostRound) -> Text:
    return msg(
        "Round {number} of {total}: a weighted error of {error} earns a vote of {alpha}. So far, {mistakes}.",
        number=round_.number,
        total=len(round_.model),
        error=signed(round_.update.error),
        alpha=signed(round_.update.alpha),
        mistakes=mistakes(round_.wrong_so_far, round_.model.whole.table),
    )


def class_of(round_: AdaBoostRound, node: int) -> Text:
    return words.class_name(round_.tree.schema, round_.tree.predicted_class(node), 24)


def _remarks(round_: AdaBoostRound) -> list[Block]:
    """Explain the cases in which the tree's rule does not seem to fit its mistakes."""
    tree, table, remarks = round_.tree, round_.model.whole.table, list[Text]()
    if table.has_missing[sorted(tree.features_used)].any():
        stump = msg(
            "A row with a missing value takes every branch, and their blend predicts {label}.",
            label=class_of(round_, 0),
        )
        remarks.append(stump if tree.depth == 1 else MISSING_VALUES)
    if tree.splits and len({tree.predicted_class(leaf) for leaf in tree.leaves_in_order()}) == 1:
        remarks.append(
            msg("Every leaf predicts the same: the criterion takes the purest split, which need not lower the error.")
        )
    return [aside(sentences(*remarks))] if remarks else []


def error(round_: AdaBoostRound) -> Equation:
    groups = round_.groups(round_.update.is_wrong)
    count = sum(group.rows for group in groups)
    terms = [f"{group.rows:,} × {signed(group.weight)}" if group.rows > 1 else signed(group.weight) for group in groups]
    steps: list[Expression] = []
    if len(terms) > MAX_SUMMED:
        steps.append(["Σ w"])
    elif count > 1:
        steps.append(summed(terms))
    caption = plural(
        "Its error: the weight of the {count} row that it gets wrong",
        "Its error: the weight of the {count} rows that it gets wrong",
        count,
    )
    return Equation(sub("e", round_.number), steps, signed(round_.update.error), caption, stage=Stage.ERROR)


def error_column(round_: AdaBoostRound) -> dict[Text, Callable[[Split], str]]:
    """Return a column of weighted errors for the table of other stumps, since the book chooses a stump by its error.

    There is no such column if the criterion is the error rate, which the table already shows.
    """
    is_known = round_.tree.recipe.measure is MISCLASSIFICATION
    return {} if is_known else {msg("Weighted error"): lambda split: signed(round_.error_of_stump(split))}


def alpha(round_: AdaBoostRound) -> Equation:
    reweighting, is_plain = round_.update, round_.update.classes == 2

    def step(rate: str, error: str, classes: str) -> Expression:
        logs: Expression = ["ln ", Fraction(f"1 − {error}", error)]
        factor = f"{rate} × " if reweighting.rate != 1 else ""
        return [factor, "½ ", *(logs if is_plain else ["(", *logs, f" + ln({classes} − 1))"])]

    steps = [
        step("ν", sub("e", round_.number), "K"),
        step(f"{reweighting.rate:g}", signed(reweighting.error), str(reweighting.classes)),
    ]
    caption = msg("Its vote: the smaller the error, the larger")
    return Equation(sub("α", round_.number), steps, signed(reweighting.alpha), caption, stage=Stage.ALPHA)


def normaliser(round_: AdaBoostRound) -> Equation:
    reweighting, size = round_.update, signed(round_.update.alpha)
    step = f"{signed(1 - reweighting.error)} × exp(−{size}) + {signed(reweighting.error)} × exp({size})"
    caption = msg("Right rows are multiplied by exp(−α), and wrong ones by exp(α). They then add up to")
    return Equation(sub("Z", round_.number), [[step]], signed(reweighting.normaliser), caption, stage=Stage.NORMALISER)


def new_weight(round_: AdaBoostRound, line: int) -> Equation:
    reweighting, is_wrong = round_.update, round_.update.is_wrong[line]
    old, new = round_.old_and_new(line)
    share = Fraction(
        f"{signed(old)} × exp({'' if is_wrong else '−'}{signed(reweighting.alpha)})", signed(reweighting.normaliser)
    )
    caption = (
        msg("Row {row} was wrong, so its weight grows")
        if is_wrong
        else msg("Row {row} was right, so its weight shrinks")
    )
    caption = caption.given(row=row_number(reweighting.whole.table, line))
    return Equation("w", [[share]], signed(new), caption, stage=Stage.WEIGHT)


def signs(schema: Schema) -> list[Block]:
    if set(schema.classes) == {1, -1}:
        return []
    plus, minus = (words.class_name(schema, k, 24) for k in (schema.plus_class, 1 - schema.plus_class))
    return [aside(msg("A vote for {plus} counts as +1, and one for {minus} as −1.", plus=plus, minus=minus))]


def _vote(round_: AdaBoostRound) -> list[Block]:
    model, schema = round_.model, round_.model.schema
    terms = [f"{signed(size)} {sub('G', k)}(x)" for k, size in enumerate(model.alphas[: round_.number], 1)]
    wrong = mistakes(round_.wrong_so_far, model.whole.table)
    if len(schema.classes) != 2:
        return [
            aside(msg("Each tree so far adds its α to its class. By the largest total, {mistakes}.", mistakes=wrong))
        ]
    caption = msg("The vote so far. By its sign, {mistakes}", mistakes=wrong)
    total = Equation(f"{sub('f', round_.number)}(x)", [], str(summed(terms)[0]), caption)
    return [total, *signs(schema)]


def _reweighting(round_: AdaBoostRound, line: int) -> list[Block]:
    """Work out α, the normaliser, and the new weights of one right and one wrong row. One of the two is `line`."""
    reweighting = round_.update
    other = int((reweighting.is_wrong != reweighting.is_wrong[line]).argmax())
    weights = vector(
        sub("D", round_.number + 1), reweighting.whole.table, reweighting.next_weights, signed, msg("The new weights")
    )
    return [alpha(round_), normaliser(round_), new_weight(round_, line), new_weight(round_, other), *weights]


def _last_vote(round_: AdaBoostRound) -> list[Block]:
    caption = (
        msg("With an error as large as that of a guess, it gets no vote")
        if round_.update.stop is StopReason.CHANCE
        else msg("The formula would make its vote infinite. As in scikit-learn, it is set instead")
    )
    return [Equation(sub("α", round_.number), [], signed(round_.update.alpha), caption)]


def calculation(round_: AdaBoostRound, line: int) -> list[Block]:
    reweighting, table, number = round_.update, round_.model.whole.table, round_.number
    grown_on = msg("The tree grown on the weights {weights}", weights=sub("D", number))
    if number == 1 and not reweighting.whole.recipe.class_weight:
        even = f"1/{table.size:,} = {signed(1 / table.size)}"
        grown_on = msg(
            "The tree grown on the first weights {weights}, which are all {weight}", weights="D₁", weight=even
        )
    peer = msg("scikit-learn leaves out the ½, so its weight is {weight}. The vote comes out the same.")
    return [
        tree_in_a_line(f"{sub('G', number)}(x)", reweighting.tree, partial(class_of, round_), grown_on),
        *_remarks(round_),
        error(round_),
        *(_last_vote(round_) if reweighting.stop else _reweighting(round_, line)),
        *_vote(round_),
        aside(peer.given(weight=signed(2 * reweighting.alpha))),
    ]


def row_table(round_: AdaBoostRound) -> list[Block]:
    reweighting, table = round_.update, round_.model.whole.table
    lines, show, number = greatest(reweighting.weights), table.schema.target.show, round_.number
    weights = [
        round_.of_rows(each)
        for each in (reweighting.weights, *([] if reweighting.stop else [reweighting.next_weights]))
    ]
    counts = [] if table.counts is None else [table.counts]
    rows = [
        [
            str(row_number(table, line)),
            show(table.y[line]),
            show(reweighting.predicted[line]) + (" ✗" if reweighting.is_wrong[line] else ""),
            *(amount(each.item(line)) for each in counts),
            *(signed(each.item(line)) for each in weights),
        ]
        for line in lines.tolist()
    ]
    header: list[Text] = [msg("Row"), shorten(table.schema.target.name, 20), f"{sub('G', number)}(x)"]
    if counts:
        header.append(msg_as("a count", "Rows"))
    header += [sub("D", number + k) for k in range(len(weights))]
    title = msg("Every row") if len(lines) == len(table) else msg("The heaviest rows")
    return [
        Heading(title),
        Grid(header, rows, [0, *range(3, len(header))], np.flatnonzero(reweighting.is_wrong[lines]).tolist()),
    ]
