"""This module names recipes, scores, splits and rules in the table's own words."""

import re
from collections.abc import Iterable
from itertools import chain
from math import log
from typing import assert_never

from treeviz.data.feature import Feature
from treeviz.data.schema import Schema
from treeviz.engine.criteria import GAIN_RATIO
from treeviz.engine.recipes import RECIPES, Recipe
from treeviz.engine.splits import Condition, Interval, Membership, Missingness, Split, Threshold
from treeviz.engine.tree import Tree
from treeviz.explain.conditions import Rule, rule_of
from treeviz.explain.report import Scale
from treeviz.messages import Message, Text, joined, msg, one_of, plural, shorten, shorten_among
from treeviz.phrase.numbers import number, p_value
from treeviz.phrase.targets import prediction

EVERY_CATEGORY = 10**9
_JOINING = re.compile(r"[,，、或且]| or | and |^not ")  # what a rule puts between categories, or before them


def recipe_name(recipe: Recipe) -> Text:
    """Name a recipe by its algorithm and the score that the algorithm is known for.

    If the recipe has another criterion than the algorithm's default, that criterion is named instead. A recipe that
    imitates a program is named after the program.
    """
    if recipe.program:
        return msg("As {program} {algorithm}", program=recipe.program, algorithm=recipe.title)
    criterion = recipe.measure
    default_score = GAIN_RATIO if recipe.by_ratio else criterion.gain if criterion.is_in_bits else criterion.remainder
    has_default_criterion = recipe.criterion == RECIPES[recipe.algorithm].criterion
    return msg(
        "{score} ({algorithm})",
        score=(default_score.column or default_score.title) if has_default_criterion else criterion.title,
        algorithm=recipe.title,
    )


def scale_name(scale: Scale, by_gain: bool = False) -> Text:
    score = scale.quantity(by_gain)
    return score.column or score.title


def which_is_better(score: Text, is_lower_better: bool) -> Text:
    return (msg("{score} (lower is better)") if is_lower_better else msg("{score} (higher is better)")).given(
        score=score
    )


def axis_title(scale: Scale) -> Text:
    name = scale_name(scale)
    is_in_bits = scale.criterion.is_in_bits and not (scale.by_ratio or scale.by_significance)
    return which_is_better(msg("{score}, bits", score=name) if is_in_bits else name, scale.is_remainder)


def score_figure(scale: Scale, value: float) -> str:
    """Format a score for a sentence, in which a significance stands as its p."""
    return p_value(-value * log(10)) if scale.by_significance else number(value)


def score(scale: Scale, value: float) -> Text:
    """State a score with its value, in words that can follow "wins with"."""
    return scale.quantity().in_sentence.given(value=score_figure(scale, value))


def all_of(conditions: Iterable[Text]) -> Text:
    # Translators: what stands between the conditions of a rule.
    return joined(conditions, msg(" and "))


def class_name(schema: Schema, position: int, max_length: int = 40) -> str:
    return shorten_among(str(schema.classes[position]), schema.classes, max_length)


def outcome(schema: Schema, position: int) -> str:
    """Name a class with its target, as in "Approved = yes", or alone if the two have the same name."""
    target, label = shorten(schema.target.name, 60), class_name(schema, position, 60)
    if label.casefold() == target.casefold():
        return label
    return f"{target} {label}" if schema.target.edges else f"{target} = {label}"


def feature_name(schema: Schema, feature: int, max_length: int = 40) -> str:
    return shorten_among(schema.features[feature].name, (each.name for each in schema.features), max_length)


def is_run(feature: Feature, codes: frozenset[int]) -> bool:
    """Tell whether some categories of an ordered feature are three or more neighbours."""
    return feature.is_ordinal and 2 < len(codes) == max(codes) - min(codes) + 1


def _categories(
    feature: Feature, condition: Membership, max_categories: int, max_length: int | None = None
) -> tuple[Text, bool]:
    """Return the names of a condition's categories, and whether a row must not have them."""
    codes, is_excluded, count = condition.codes, condition.is_excluded, len(feature.categories)
    if is_excluded and count - len(codes) == 1:
        codes, is_excluded = frozenset(range(count)) - codes, False
    names = list(map(feature.show, sorted(codes)))
    if is_run(feature, codes):
        ends = (
            shorten_among(name, feature.categories, max_length) if max_length else name
            for name in (names[0], names[-1])
        )
        return msg("{least} to {most}", least=next(ends), most=next(ends)), is_excluded
    if max_length:  # only the names shown are shortened, since each is compared with all the others
        names[:max_categories] = [
            shorten_among(name, feature.categories, max_length) for name in names[:max_categories]
        ]
    apart = (msg("“{text}”", text=name) if _JOINING.search(name) and not feature.edges else name for name in names)
    return one_of(apart, max_categories) or msg("nothing"), is_excluded


def or_missing(feature: Feature, condition: Condition, values: Text) -> Text:
    return msg("{values} or missing", values=values) if condition.or_missing and feature.names_missing else values


def threshold(feature: Feature, cut: Threshold) -> str:
    """Write a threshold so that it is true beside its sign, which is < if it is strict and ≤ otherwise."""
    return feature.show_start(cut.shown) if cut.is_strict else feature.show(cut.shown)


def _sides(feature: Feature, condition: Interval) -> Text:
    sides = (((">", "≥"), condition.above), (("≤", "<"), condition.up_to))
    return all_of(f"{signs[cut.is_strict]} {threshold(feature, cut)}" for signs, cut in sides if cut)


def answer(feature: Feature, condition: Condition, max_categories: int = 4, max_length: int | None = None) -> Text:
    """Word a condition as an edge shows it, with up to `max_categories` names of about `max_length` characters."""
    match condition:
        case Missingness():
            return msg("missing") if condition.or_missing else msg("not missing")
        case Interval():
            return or_missing(feature, condition, _sides(feature, condition))
        case Membership():
            names, is_excluded = _categories(feature, condition, max_categories, max_length)
            if not is_excluded:
                return or_missing(feature, condition, names)
            if condition.or_missing and feature.names_missing:  # "not a or missing" could be read two ways
                return msg("missing, or not {categories}", categories=names)
            return msg("not {categories}", categories=names)
        case _:
            assert_never(condition)


def branch(schema: Schema, split: Split, position: int, max_categories: int = 4, max_length: int | None = None) -> Text:
    return answer(schema.features[split.feature], split.condition(position), max_categories, max_length)


def values(feature: Feature, condition: Interval | Membership, max_categories: int) -> Text:
    match condition:
        case Membership():
            names, is_excluded = _categories(feature, condition, max_categories)
            sentence = msg("{feature} is not {categories}") if is_excluded else msg("{feature} is {categories}")
            return sentence.given(feature=feature.name, categories=names)
        case Interval():
            if (low := condition.above) and (high := condition.up_to):
                from_low = f"{threshold(feature, low)} {'≤' if low.is_strict else '<'} {feature.name}"
                return f"{from_low} {'<' if high.is_strict else '≤'} {threshold(feature, high)}"
            return joined([feature.name, _sides(feature, condition)], " ")
        case _:
            assert_never(condition)


def condition(feature: Feature, condition: Condition, max_categories: int = 4) -> Text:
    match condition:
        case Missingness():
            sentence = msg("{feature} is missing") if condition.or_missing else msg("{feature} is not missing")
            return sentence.given(feature=feature.name)
        case Interval() | Membership():
            text = values(feature, condition, max_categories)
        case _:
            assert_never(condition)
    return msg("({values} or is missing)", values=text) if condition.or_missing and feature.names_missing else text


def rule(schema: Schema, conditions: Rule, max_categories: int = 4, max_length: int | None = None) -> Text:
    """Join the conditions of a rule.

    A rule of more than `max_length` characters loses whole conditions from before its last one, since two half
    conditions would read as one.
    """
    parts = [condition(schema.features[feature], each, max_categories) for feature, each in conditions.items()]
    if max_length is None or not parts:
        return all_of(parts)
    shorter = (all_of([*parts[:kept], "…", parts[-1]]) for kept in reversed(range(len(parts) - 1)))
    fitting = (each for each in chain([all_of(parts)], shorter) if len(str(each)) <= max_length)
    last = shorten(parts[-1], max_length)
    return next(fitting, all_of(["…", last] if len(parts) > 1 else [last]))


def place(tree: Tree, index: int) -> Text:
    """Say where a node is, in words that fit within a sentence."""
    return (
        msg("where {rule}", rule=rule(tree.schema, rule_of(tree, index), max_length=120))
        if index
        else msg("at the root")
    )


def place_title(tree: Tree, index: int, max_length: int) -> Text:
    """Say where a node is, in words that can start a sentence."""
    return (
        msg("Where {rule}", rule=rule(tree.schema, rule_of(tree, index), max_length=max_length))
        if index
        else msg("At the root")
    )


def branches(schema: Schema, split: Split) -> Text:
    """Describe the branches of a split without naming its feature."""
    if split.as_threshold:
        return branch(schema, split, 0)
    if split.branches > 4:
        return plural("{count} branch", "{count} branches", split.branches)
    return joined((shorten(branch(schema, split, position, 3)) for position in range(split.branches)), " | ")


def question(schema: Schema, split: Split) -> Text:
    name, sides = feature_name(schema, split.feature), branches(schema, split)
    return (
        joined([name, sides], " ")
        if split.as_threshold
        else msg("{feature} ({branches})", feature=name, branches=sides)
    )


def about_node(tree: Tree, index: int, if_split: Message, if_leaf: Message) -> Message:
    """Fill in `if_split` with a node's {split} or, if the node is a leaf, `if_leaf` with its {prediction}."""
    if split := tree.nodes[index].split:
        return if_split.given(split=question(tree.schema, split))
    return if_leaf.given(prediction=shorten(prediction(tree, index)))


def titled(title: Text, text: Text) -> Text:
    return msg("{title}: {text}", title=title, text=text)


def lead_in(title: Text) -> str:
    """Return a title with its colon, to stand before something that is drawn."""
    return str(titled(title, "")).rstrip()


def asking(feature: str) -> Text:
    """Return the title of a node that splits, which is its feature's name as a question."""
    return msg("{feature}?", feature=feature)
