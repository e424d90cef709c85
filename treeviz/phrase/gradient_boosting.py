"""This module writes out a round of gradient boosting with its numbers put in."""

from collections.abc import Callable, Mapping
from functools import partial

import numpy as np

from treeviz.arrays import Floats
from treeviz.engine.ensembles.links import Link
from treeviz.engine.ensembles.losses import LogLoss
from treeviz.explain.conditions import rule_of
from treeviz.explain.rounds import GradientRound
from treeviz.messages import Text, amount, msg, msg_as
from treeviz.phrase import words
from treeviz.phrase.document import Block, Equation, Expression, Fraction, Grid, Heading, Stage
from treeviz.phrase.numbers import number, signed
from treeviz.phrase.sums import (
    MISSING_VALUES,
    aside,
    bracketed,
    greatest,
    row_number,
    sub,
    summed,
    tree_in_a_line,
    vector,
)

MAX_PIECES = 8
MAX_SCORES = 4  # the classes' scores that are written out under a fraction bar


def scale_of(round_: GradientRound) -> float:
    """Return the size that sets a round's decimals: its largest step, or its largest residual if that is smaller."""
    step = round_.model.settings.rate * np.abs(round_.tree.answers).max()
    return float(min(filter(None, [step, np.abs(round_.residuals).max()]), default=0))


def figures(round_: GradientRound) -> Callable[[float], str]:
    """Return a function that formats all the numbers of a round to the same precision."""
    return partial(signed, scale=scale_of(round_))


def scored_name(round_: GradientRound) -> Text:
    return words.class_name(round_.model.schema, round_.scored_class or 0, 24)


def function(symbol: str, round_number: int) -> str:
    return f"{sub(symbol, round_number)}(x)"


def headline(round_: GradientRound) -> Text:
    sentence = (
        msg("Round {number} of {total}: fitting the residuals takes the squared error from {before} to {after}.")
        if round_.scored_class is None
        else msg("Round {number} of {total}: fitting the residuals takes the log loss from {before} to {after}.")
    )
    before, after = map(number, round_.losses)
    return sentence.given(number=round_.number, total=len(round_.model), before=before, after=after)


def start(round_: GradientRound) -> Equation:
    model, value = round_.model, figures(round_)(round_.before.item(0))
    if model.settings.starts_at_zero:
        return Equation("f₀(x)", [], value, msg("The fit starts from zero"))
    if round_.scored_class is None:
        return Equation("f₀(x)", [["ȳ"]], value, msg("The fit starts from the mean"))
    counts = model.whole.summary(model.whole.root).counts[0]
    own = counts[round_.scored_class]
    if len(counts) == 2:
        caption = msg("The score starts from the log odds of {label}", label=scored_name(round_))
        return Equation("f₀(x)", [["ln ", Fraction(amount(own), amount(counts.sum() - own))]], value, caption)
    caption = msg("The score of {label} starts from the log of its count, less the mean of all the classes' logs")
    logs = [f"ln {amount(count)}" for count in counts.tolist()]
    step: Expression = [f"ln {amount(own)} − ", Fraction(str(summed(logs)[0]), str(len(counts)))]
    return Equation("f₀(x)", [step], value, caption.given(label=scored_name(round_)))


def probability(link: Link, scores: Floats, output: int, show: Callable[[float], str]) -> Expression:
    """Write the formula from one row's scores to a probability: the sigmoid for two classes, or else softmax."""
    if len(scores) == 1 and link.classes != 1:
        return [Fraction("1", f"1 + exp({show(-link.scale * scores.item())})")]
    powers = [f"exp({show(score)})" for score in scores.tolist()]
    return [Fraction(powers[output], " + ".join(powers) if len(powers) <= MAX_SCORES else "Σ exp(f)")]


def probability_so_far(round_: GradientRound, line: int) -> Equation:
    show, row = figures(round_), row_number(round_.model.whole.table, line)
    chance = probability(round_.model.link, round_.update.before[line], round_.output, show)
    caption = msg("The probability of {label} for row {row}, from its score so far", label=scored_name(round_), row=row)
    return Equation("p", [chance], show(round_.fitted.item(line)), caption, stage=Stage.PROBABILITY)


def residual(round_: GradientRound, line: int) -> list[Equation]:
    show, row = figures(round_), row_number(round_.model.whole.table, line)
    difference = f"{show(round_.targets.item(line))} − {bracketed(show(round_.fitted.item(line)))}"
    value, loss = show(round_.residuals.item(line)), round_.model.loss
    steps = [[f"y − {'p' if isinstance(loss, LogLoss) else function('f', round_.number - 1)}"], [difference]]
    if not isinstance(loss, LogLoss):
        caption = msg("The residual of row {row}: what the fit still misses", row=row)
        return [Equation("r", steps, value, caption, stage=Stage.RESIDUAL)]
    caption = msg("Its residual, where y is 1 for the class {label} and otherwise 0", label=scored_name(round_))
    return [probability_so_far(round_, line), Equation("r", steps, value, caption, stage=Stage.RESIDUAL)]


def node_value(round_: GradientRound, node: int) -> Equation:
    sums, show, loss = round_.sums, figures(round_), round_.model.loss
    total, place = show(sums.residuals.item(node)), words.place(round_.tree, node)
    if isinstance(loss, LogLoss) and sums.curvatures is not None:
        damping: Expression = [Fraction(str(loss.classes - 1), str(loss.classes)), " × "] if loss.damping != 1 else []
        quotients = Fraction("Σ r", "Σ p(1 − p)"), Fraction(total, signed(sums.curvatures.item(node)))
        steps = [[*damping, quotient] for quotient in quotients]
        caption = msg("Its value {place}: one Newton step on the log loss", place=place)
    else:
        steps = [[Fraction("Σ r", "N")], [Fraction(total, amount(sums.weights.item(node)))]]
        caption = msg("Its value {place}: the mean of the residuals there", place=place)
    return Equation("c", steps, show(round_.tree.nodes[node].answer[0]), caption, stage=Stage.LEAF_VALUE)


def new_fit(round_: GradientRound, line: int) -> Equation:
    show, rate, count = figures(round_), round_.model.settings.rate, round_.number
    row, is_whole = row_number(round_.model.whole.table, line), rate == 1
    symbol, factor = ("", "") if is_whole else ("ν ", f"{rate:g} × ")
    steps = [
        [f"{function('f', count - 1)} + {symbol}{function('T', count)}"],
        [f"{show(round_.before.item(line))} + {factor}{bracketed(show(round_.values.item(line)))}"],
    ]
    caption = (
        msg("Row {row} takes the tree's whole value, since the learning rate is 1")
        if is_whole
        else msg("Row {row} takes a step towards the tree's value, of the size that the learning rate ν sets")
    )
    return Equation(function("f", count), steps, show(round_.after.item(line)), caption.given(row=row), stage=Stage.FIT)


def loss_left(round_: GradientRound) -> Equation:
    value = number(round_.losses[1])
    if round_.scored_class is None:
        return Equation(
            "L", [[f"Σ (y − {function('f', round_.number)})²"]], value, msg("The squared error that is left")
        )
    caption = msg("The log loss that is left, where p is the probability of each row's own class")
    return Equation("L", [["−", Fraction("1", "N"), " Σ ln p"]], value, caption)


def pieces(round_: GradientRound) -> list[Block]:
    show, feature, count = figures(round_), round_.model.schema.features[0], round_.number
    rows = [[words.condition(feature, interval), *map(show, fits)] for interval, *fits in round_.pieces(MAX_PIECES)]
    if not rows:
        return []
    step = function("T", count) if round_.model.settings.rate == 1 else f"ν {function('T', count)}"
    return [Grid(["", function("f", count - 1), step, function("f", count)], rows, [1, 2, 3])]


def calculation(round_: GradientRound, line: int) -> list[Block]:
    show, tree, table = figures(round_), round_.tree, round_.model.whole.table
    caption = msg("The regression tree grown on the residuals")
    lacks_a_value = np.isnan(table.x[list(rule_of(tree, round_.leaf_of(line))), line]).any()
    return [
        *([start(round_)] if round_.number == 1 else []),
        *residual(round_, line),
        *vector(sub("r", round_.number), table, round_.residuals, show, msg("The residuals of all the rows")),
        tree_in_a_line(function("T", round_.number), tree, lambda leaf: show(tree.nodes[leaf].answer[0]), caption),
        node_value(round_, round_.leaf_of(line)),
        *([aside(MISSING_VALUES)] if lacks_a_value else []),
        new_fit(round_, line),
        *pieces(round_),
        loss_left(round_),
    ]


def row_table(round_: GradientRound, grown_on: Mapping[str, Floats]) -> list[Block]:
    """Tabulate the rows before and after a round, with the columns that its tree was `grown_on` in between."""
    show, table, count = figures(round_), round_.model.whole.table, round_.number
    columns = {
        "y": round_.targets,
        function("f", count - 1): round_.before,
        **({} if round_.scored_class is None else {"p": round_.fitted}),
        **grown_on,
        function("T", count): round_.values,
        function("f", count): round_.after,
    }
    lines, counts = greatest(np.abs(round_.residuals)).tolist(), [] if table.counts is None else [table.counts]
    rows = [
        [
            str(row_number(table, k)),
            *(amount(each.item(k)) for each in counts),
            *(show(each.item(k)) for each in columns.values()),
        ]
        for k in lines
    ]
    count_title = [msg_as("a count", "Rows")] if counts else []
    header: list[Text] = [msg("Row"), *count_title, *columns]
    title = msg("Every row") if len(lines) == len(table) else msg("The rows with the largest residuals")
    return [Heading(title), Grid(header, rows, range(len(header)))]
