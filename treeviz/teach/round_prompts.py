"""This module words what a question on a round of boosting gives, and how its answer is worked out."""

from collections.abc import Callable
from functools import partial

import numpy as np

from treeviz.explain.rounds import AdaBoostRound, GradientRound, XGBoostRound
from treeviz.messages import Text, amount, joined, msg, msg_as, sentences
from treeviz.phrase import adaboost, gradient_boosting, words, xgboost
from treeviz.phrase.document import Block, Grid, Paragraph
from treeviz.phrase.numbers import signed
from treeviz.phrase.sums import MAX_CASES, cases, leaf_rule, row_number, row_numbers
from treeviz.teach.questions import COUNTABLE_ROWS, RoundCase, Topic

SPARE_DIGITS = 1e-2  # given figures are this much finer than those of the calculation


def _is_countable(case: RoundCase) -> bool:
    """Tell whether a student can be left to send each row of the table down the stump."""
    table, tree = case.round.model.whole.table, case.round.tree
    is_small = len(table) <= COUNTABLE_ROWS and table.counts is None and tree.leaves <= MAX_CASES
    return is_small and not table.has_missing[sorted(tree.features_used)].any()


def _for_adaboost(case: RoundCase, round_: AdaBoostRound, topic: Topic) -> list[Block]:
    found, table = round_.update, round_.model.whole.table
    weight, precisely = msg("Weight of each"), partial(signed, scale=SPARE_DIGITS / table.size)
    if _is_countable(case):
        predictions = cases(round_.tree, partial(adaboost.class_of, round_), None)
        remarks: list[Text] = [msg("The round's tree predicts {cases}.", cases=predictions)]
        groups = round_.groups(np.ones(len(table), dtype=bool))
        rows = [[row_numbers(table, each.lines.tolist(), COUNTABLE_ROWS), precisely(each.weight)] for each in groups]
        grid = Grid([msg("Which rows"), weight], rows, [1], is_prose=True)
    else:
        sides = {msg("right"): ~found.is_wrong, msg("wrong"): found.is_wrong}
        rows = [
            [name, f"{each.rows:,}", precisely(each.weight)] for name in sides for each in round_.groups(sides[name])
        ]
        grid = Grid([msg("The round's tree is"), msg_as("a count", "Rows"), weight], rows, [1, 2])
        own = (
            msg("Row {row} weighs {weight}, and the tree gets it wrong.")
            if found.is_wrong[case.line]
            else msg("Row {row} weighs {weight}, and the tree gets it right.")
        )
        own = own.given(
            row=row_number(table, case.line), weight=precisely(round_.of_rows(found.weights).item(case.line))
        )
        remarks = [own] if topic is Topic.NEW_WEIGHT else []
    if topic is Topic.ALPHA:
        remarks.append(msg("Take α with the factor ½, as Li Hang does."))
    if found.classes > 2 and topic is not Topic.WEIGHTED_ERROR:
        remarks.append(msg("With K = {count} classes, α has a further ½ ln(K − 1).", count=found.classes))
    return [Paragraph(sentences(*remarks)), grid] if remarks else [grid]


def _so_far(case: RoundCase, round_: GradientRound, precisely: Callable[[float], str]) -> Text:
    """State the target of the question's row, and its fit or scores before this round."""
    table, line = round_.model.whole.table, case.line
    row, actual = row_number(table, line), table.schema.target.show(table.y[line])
    if round_.scored_class is None:
        sentence = msg("Row {row} has y = {actual}, and a fit of {fit} so far.")
        return sentence.given(row=row, actual=actual, fit=precisely(round_.before.item(line)))
    scores = [precisely(score) for score in round_.update.before[line].tolist()]
    if len(scores) == 1:
        sentence = msg("Row {row} has the class {actual}, and a score of {score} so far: the log odds of {label}.")
        return sentence.given(row=row, actual=actual, score=scores[0], label=gradient_boosting.scored_name(round_))
    each = joined(words.titled(words.class_name(table.schema, k), score) for k, score in enumerate(scores))
    return msg(
        "Row {row} has the class {actual}, and these scores so far ({scores}).", row=row, actual=actual, scores=each
    )


def _leaf_totals(round_: GradientRound, leaf: int, precisely: Callable[[float], str]) -> dict[Text, Text]:
    """Return the sums from which a student can work out a leaf's value, by their titles."""
    fit = gradient_boosting.function("f", round_.number - 1) if round_.scored_class is None else "p"
    sums = round_.sums
    totals = {"Σ y": sums.targets, f"Σ {fit}": sums.targets - sums.residuals}
    if sums.curvatures is not None:
        totals["Σ p(1 − p)"] = sums.curvatures
    rows: dict[Text, Text] = {msg_as("a count", "Rows"): amount(sums.weights.item(leaf))}
    return rows | {title: precisely(each.item(leaf)) for title, each in totals.items()}


def _leaf(case: RoundCase, round_: GradientRound, precisely: Callable[[float], str]) -> list[Block]:
    table, leaf = round_.model.whole.table, round_.leaf_of(case.line)
    before = gradient_boosting.function("f", round_.number - 1)
    place = msg("The round's stump puts the row in the leaf where {rule}.", rule=leaf_rule(round_.tree, leaf, None))
    if _is_countable(case) and round_.scored_class is None:
        fits = round_.before.tolist()
        rows = [
            [row_numbers(table, np.flatnonzero(round_.before == fit).tolist(), COUNTABLE_ROWS), precisely(fit)]
            for fit in dict.fromkeys(fits)
        ]
        return [Paragraph(place), Grid([msg("Which rows"), before], rows, [1], is_prose=True)]
    totals = _leaf_totals(round_, leaf, precisely)
    many = msg(
        "With K = {count} classes, a leaf's value has a further factor of (K − 1)/K.", count=len(table.schema.classes)
    )
    remarks = sentences(place, msg("These are the sums over that leaf."), many if len(table.schema.classes) > 2 else "")
    return [Paragraph(remarks), Grid([*totals], [[*totals.values()]], range(len(totals)))]


def _for_gradient_boosting(case: RoundCase, round_: GradientRound, topic: Topic) -> list[Block]:
    precisely = partial(signed, scale=SPARE_DIGITS * gradient_boosting.scale_of(round_))
    label = (
        msg(
            "The loss is the log loss, and f(x) is the score of the class {label}.",
            label=gradient_boosting.scored_name(round_),
        )
        if round_.scored_class is not None
        else ""
    )
    rate = msg("The learning rate is {rate:g}.", rate=round_.model.settings.rate) if topic is Topic.NEW_FIT else ""
    remarks = sentences(label, "" if topic is Topic.LEAF_VALUE else _so_far(case, round_, precisely), rate)
    blocks: list[Block] = [Paragraph(remarks)] if remarks else []
    if topic is not Topic.RESIDUAL:
        blocks += _leaf(case, round_, precisely)
    return blocks


def _branch_totals(round_: XGBoostRound, leaves: list[int], precisely: Callable[[float], str]) -> Grid:
    rows = [[leaf_rule(round_.tree, leaf, None), *_leaf_totals(round_, leaf, precisely).values()] for leaf in leaves]
    titles = _leaf_totals(round_, leaves[0], precisely)
    return Grid([msg("Leaf"), *titles], rows, range(1, len(titles) + 1), is_prose=True)


def _for_xgboost(case: RoundCase, round_: XGBoostRound, topic: Topic) -> list[Block]:
    precisely = partial(signed, scale=SPARE_DIGITS * gradient_boosting.scale_of(round_))
    loss = (
        msg("The loss is ½ (f − y)².")
        if round_.scored_class is None
        else msg(
            "The loss is the log loss, and y is 1 for the class {label}.", label=gradient_boosting.scored_name(round_)
        )
    )
    doubled = msg("With three classes or more, XGBoost doubles h.") if round_.model.trees_a_round > 1 else ""
    if topic is Topic.HESSIAN:
        return [Paragraph(sentences(loss, _so_far(case, round_, precisely), doubled))]
    leaves = round_.tree.leaves_in_order() if topic is Topic.XGBOOST_GAIN else [round_.leaf_of(case.line)]
    rules = msg("λ is {value:g}.", value=round_.report(0).rules.reg_lambda)
    half = "" if topic is Topic.LEAF_WEIGHT else msg("Leave out the factor ½, as the library does.")
    return [Paragraph(sentences(loss, doubled, rules, half)), _branch_totals(round_, leaves, precisely)]


def _xgboost_working(round_: XGBoostRound, line: int, topic: Topic) -> list[Block]:
    if topic is Topic.HESSIAN:
        return xgboost.derivatives(round_, line)
    root, leaf = round_.report(0), round_.report(round_.leaf_of(line))
    sums = xgboost.branch_sums(root, root.candidates[0], with_scores=False)
    first: list[Block] = [Paragraph(xgboost.how_sums_follow(round_)), sums]
    if topic is Topic.XGBOOST_GAIN:
        return [*first, *xgboost.gain(root, root.candidates[0])]
    return [*first, *([xgboost.structure_score(leaf)] if topic is Topic.STRUCTURE_SCORE else xgboost.leaf_weight(leaf))]


def givens(case: RoundCase, topic: Topic) -> list[Block]:
    if isinstance(case.round, XGBoostRound):
        return _for_xgboost(case, case.round, topic)
    if isinstance(case.round, AdaBoostRound):
        return _for_adaboost(case, case.round, topic)
    return _for_gradient_boosting(case, case.round, topic)


def working(case: RoundCase, topic: Topic) -> list[Block]:
    round_, line = case.round, case.line
    if isinstance(round_, AdaBoostRound):
        lines = (
            adaboost.error(round_),
            adaboost.alpha(round_),
            adaboost.normaliser(round_),
            adaboost.new_weight(round_, line),
        )
        count = {Topic.WEIGHTED_ERROR: 1, Topic.ALPHA: 2}.get(topic, len(lines))
        return list(lines[:count])
    if isinstance(round_, XGBoostRound):
        return _xgboost_working(round_, line, topic)
    if topic is Topic.RESIDUAL:
        return [*gradient_boosting.residual(round_, line)]
    value = gradient_boosting.node_value(round_, round_.leaf_of(line))
    return [value, gradient_boosting.new_fit(round_, line)] if topic is Topic.NEW_FIT else [value]
