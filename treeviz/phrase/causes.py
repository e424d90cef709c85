"""This module says in words why two trees differ at a node."""

from treeviz.explain.causes import CausalFactor, Cause, Experiment
from treeviz.explain.report import NodeReport, Verdict
from treeviz.messages import Text, listed, msg, one_of, sentences
from treeviz.phrase import words
from treeviz.phrase.document import Block, Grid, Paragraph
from treeviz.phrase.report import verdict, why_leaf

Lettered = tuple[str, NodeReport]

_CATEGORIES = {
    "multiway": msg("a branch for each category"),
    "subset": msg("two groups of categories"),
    "one_vs_rest": msg("one category against the rest"),
}
_NAMES = {
    CausalFactor.CRITERION: msg("the criterion"),
    CausalFactor.BRANCHING: msg("multiway against binary splits"),
    CausalFactor.CATEGORIES: msg("how categories are grouped"),
    CausalFactor.AVERAGE: msg("the filter by average gain"),
    CausalFactor.GUARDS: msg("J48's own rules for a split"),
    CausalFactor.MERGING: msg("CHAID's merging by significance"),
    CausalFactor.RPART: msg("rpart's refusal of a split that gains nothing"),
    CausalFactor.MISSING: msg("where rows with a missing value were sent above"),
    CausalFactor.LIMITS: msg("the limits on growth"),
    CausalFactor.SIZE: msg("the limit on size"),
    CausalFactor.PRUNING: msg("pruning"),
    CausalFactor.BY_HAND: msg("a choice of yours"),
}


def name_of(cause: Cause) -> Text:
    if cause.is_tie:
        return msg("a tie")
    return one_of(_NAMES[k] for k in cause.each_enough) or listed(_NAMES[k] for k in cause.factors)


def verdict_on(cause: Cause) -> Text:
    """Name the cause of a difference in one short sentence."""
    if cause.is_tie:
        return msg("The cause is a tie.")
    if len(cause.each_enough) > 1:
        return msg("The cause is {causes}: either is enough.", causes=name_of(cause))
    if len(cause.factors) > 1:
        return msg("The cause is {causes} together.", causes=name_of(cause))
    is_cleared = any(each.factors == (CausalFactor.CRITERION,) and not each.is_as_second for each in cause.experiments)
    sentence = msg("The cause is {cause}, not the criterion.") if is_cleared else msg("The cause is {cause}.")
    return sentence.given(cause=name_of(cause)) if cause.factors else ""


def _doing(letter: str, report: NodeReport, other: NodeReport) -> Text:
    """Say what a tree does at a node. If the `other` tree's feature was not allowed to compete there, say why."""
    tree, rival = report.tree, other.node.split
    stops = msg("{tree} stops and predicts {prediction}: {reason}.").given(reason=why_leaf(tree, report.index))
    summary = words.about_node(tree, report.index, msg("{tree} splits on {split}."), stops).given(tree=letter)
    is_out = msg("For {tree}, {feature} is out: {verdict}.", tree=letter)
    barred = (
        is_out.given(feature=words.feature_name(tree.schema, each.feature), verdict=verdict(report, each))
        for each in (report.candidates if rival and report.node.split else ())
        if rival and each.feature == rival.feature and each.verdict not in (Verdict.WON, Verdict.TIED, Verdict.LOST)
    )
    return sentences(summary, *barred)


def _tie(letter: str, report: NodeReport) -> Text:
    assert report.node.split
    score = words.score(report.scale, report.scale.of(report.calculation(report.node.split)))
    tie = msg("For {tree} the two tie, with {score} each, and it takes the first that it meets.")
    return tie.given(tree=letter, score=score)


def _taken(factor: CausalFactor, report: NodeReport) -> Text:
    """Name the setting that an experiment borrows from the tree of this report."""
    recipe = report.training.recipe
    if factor is CausalFactor.CRITERION or (factor is CausalFactor.MERGING and not recipe.merges):
        return words.scale_name(report.scale)
    if factor is CausalFactor.RPART and not recipe.rules.has_surrogates:
        return msg("a split even without gain")
    if factor is CausalFactor.GUARDS and not recipe.rules.pays_for_cuts:
        return msg("none of J48's own rules")
    return (
        _CATEGORIES[recipe.categories]
        if factor in (CausalFactor.BRANCHING, CausalFactor.CATEGORIES)
        else _NAMES[factor]
    )


def _experiments(cause: Cause, first: Lettered, second: Lettered) -> Grid:
    def row(each: Experiment) -> list[Text]:
        like = second[0] if each.is_as_second else first[0] if each.is_as_first else ""
        taken = listed(_taken(factor, second[1]) for factor in each.factors)
        split = words.question(first[1].tree.schema, each.split) if each.split else msg("no split")
        return [taken, split, msg("as {tree}", tree=like) if like else msg("as neither")]

    title = msg("If {tree} took only this from {other}", tree=first[0], other=second[0])
    marked = [place for place, each in enumerate(cause.experiments) if each.is_as_second]
    return Grid([title, msg("it would choose"), ""], list(map(row, cause.experiments)), marked=marked, is_prose=True)


def explanation(cause: Cause, first: Lettered, second: Lettered) -> list[Block]:
    ties = (_tie(*each) for each, is_tied in zip((first, second), cause.tied, strict=False) if is_tied)
    summary = Paragraph(sentences(_doing(*first, second[1]), _doing(*second, first[1]), *ties, verdict_on(cause)))
    return [summary, _experiments(cause, first, second)] if cause.experiments else [summary]
