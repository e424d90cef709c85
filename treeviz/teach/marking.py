"""This module reads a typed answer, and marks it. The margin narrows to keep the known mistakes out."""

import math
import re
import unicodedata
from dataclasses import dataclass
from decimal import Decimal, InvalidOperation
from typing import NamedTuple

import numpy as np

from treeviz.errors import TreevizError
from treeviz.files.numerals import readings
from treeviz.messages import msg
from treeviz.teach.questions import Mistake, Question

MARGIN = 0.006  # two decimals, with the allowance
ALLOWANCE = 0.001  # for rounding to three decimals on the way
FINE_MARGIN = 0.0015  # three decimals, with the allowance
RELATIVE_MARGIN = 0.01  # for squared errors, weights and residuals, which come in any size
DEFAULT_DECIMALS = 2
MIN_DISTANCE = 0.001  # a mistake within this share of the default margin counts as giving the right answer
_UNIT = re.compile(r"\s*(?:bits?|比特)$", re.IGNORECASE)
_NAME = re.compile(r"^.*[=≈]")  # as in H(D) = 0.97
# A threshold may be typed as either of its branches. These words put the number on the lower branch, or on the upper.
_ON_LOWER = re.compile(r"^.*(?:<=|=<|[≤⩽≦>]|小于等于|不?大于)|(?:or less|及?以下)$", re.IGNORECASE)
_ON_UPPER = re.compile(r"^.*(?:>=|=>|[≥⩾≧]|(?<!=)<(?!=)|大于等于|不?小于(?!等于))|(?:or more|及?以上)$", re.IGNORECASE)


@dataclass(frozen=True)
class Grade:
    """This record says whether an answer is right, and which known mistake it looks like."""

    is_right: bool
    mistake: Mistake | None = None


class TypedNumber(NamedTuple):
    """This record holds one reading of a typed number."""

    value: float
    rounding: float  # how far off its last digit lets it be


def _numbers(text: str) -> list[TypedNumber]:
    try:
        numbers = [Decimal(digits) for digits in readings(text.strip())]
    except InvalidOperation:  # an exponent of twenty digits
        return []
    return [TypedNumber(float(each), float(f"5e{int(each.as_tuple().exponent) - 1}")) for each in numbers]


def _in_plain_characters(typed: str) -> str:
    without_powers = re.sub("[²³¹⁰-₉]", "^", typed)  # or 2² would become 22
    return " ".join(unicodedata.normalize("NFKC", without_powers).replace("。", ".").replace("⁄", "/").split())


def read_answer(typed: str) -> list[TypedNumber]:
    """Read a number such as 0.42, 0,42, 3/7, 42% or 2,621,009. A text such as 1,585 has two readings."""
    text = _UNIT.sub("", _NAME.sub("", _in_plain_characters(typed))).strip()
    top, bar, bottom = text.removesuffix("%").partition("/")
    unit = 100 if text.endswith("%") else 1
    found = [TypedNumber(value / unit, rounding / unit) for value, rounding in _numbers(top)]
    if bar:
        found = [
            TypedNumber(each.value / under.value, 0) for each in found for under in _numbers(bottom) if under.value
        ]
    found = [each for each in found if math.isfinite(each.value)]
    if not found:
        raise TreevizError(msg("Type a number, such as 0.42, 0,42 or 3/7."))
    return found


def read_threshold(typed: str) -> list[float]:
    """Read a threshold such as 7, ≤ 7, Distance > 7 or 8 or more, as the highest value on the lower branch."""
    text = _in_plain_characters(typed)
    if _ON_UPPER.search(text):
        return [math.nextafter(each.value, -math.inf) for each in read_answer(_ON_UPPER.sub("", text))]
    return [each.value for each in read_answer(_ON_LOWER.sub("", text))]


def _is_marked_by_decimals(question: Question) -> bool:
    return question.scale is None and bool(question.report.tree.schema.classes)


def _margin_around(question: Question, value: float) -> float:
    return MARGIN if _is_marked_by_decimals(question) else RELATIVE_MARGIN * (question.scale or abs(value))


def _default_margin(question: Question) -> float:
    return _margin_around(question, question.value)


def _distances(question: Question) -> dict[Mistake, float]:
    return {mistake: abs(value - question.value) for mistake, value in question.mistakes.items()}


def detectable_mistakes(question: Question) -> dict[Mistake, float]:
    """Return the known mistakes that lead to another answer than the right one."""
    if not question.is_score:
        return dict(question.mistakes)
    min_distance = MIN_DISTANCE * _default_margin(question)
    return {
        mistake: question.mistakes[mistake]
        for mistake, distance in _distances(question).items()
        if distance > min_distance
    }


def margin(question: Question) -> float:
    """Return how far off an answer may be: the default margin, or half the way to the nearest mistake if less."""
    distances = _distances(question)
    return min([_default_margin(question), *(distances[mistake] / 2 for mistake in detectable_mistakes(question))])


def decimals_needed(question: Question) -> int | None:
    """Return the number of decimals that the question must ask for, or None if it need not ask."""
    near = margin(question) if question.is_score else 0
    if not near:
        return None
    decimals = math.ceil(round(math.log10(MARGIN / near), 9)) + DEFAULT_DECIMALS
    return max(1, decimals) if decimals > DEFAULT_DECIMALS or near < _default_margin(question) else None


def unclarity(question: Question) -> int:
    """Return 0 if every known mistake shows, 1 if that takes more digits, and 2 if one gives the right answer."""
    if len(detectable_mistakes(question)) < len(question.mistakes):
        return 2
    return int(question.is_score and margin(question) < _default_margin(question))


def _is_true_to_its_digits(question: Question, answer: TypedNumber) -> bool:
    """Tell whether an answer is as close as its digits claim. For 0.048, 0.05 is and 0.043 is not."""
    allowed = max(FINE_MARGIN, RELATIVE_MARGIN * abs(question.value), answer.rounding + ALLOWANCE)
    return abs(answer.value - question.value) <= allowed or not _is_marked_by_decimals(question)


def _mark_score(question: Question, answer: TypedNumber) -> Grade:
    near, default = margin(question), _default_margin(question)
    rounding, miss = min(answer.rounding, default), abs(answer.value - question.value)
    misses = {mistake: abs(answer.value - value) for mistake, value in detectable_mistakes(question).items()}
    likeliest = min(misses, key=misses.__getitem__, default=None)
    if miss <= near and not (likeliest and misses[likeliest] <= rounding):
        return Grade(True) if _is_true_to_its_digits(question, answer) else Grade(False, Mistake.ROUNDED_EARLY)
    if miss <= max(near, min(answer.rounding, max(default, MARGIN))):
        return Grade(False, Mistake.TOO_FEW_DIGITS)
    if likeliest is None:
        return Grade(False)
    reach = _margin_around(question, question.mistakes[likeliest])
    return Grade(False, likeliest if misses[likeliest] <= min(reach, miss) else None)


def _mark_threshold(question: Question, threshold: float) -> Grade:
    if any(low <= threshold < high for low, high in question.ranges):
        return Grade(True)
    assert question.split
    values = question.report.values(question.split.feature)

    def leads_here(mistake: Mistake, value: float) -> bool:
        divides_alike = np.array_equal(values <= value, values <= threshold)
        return value == threshold if mistake is Mistake.UPPER_VALUE else divides_alike

    return Grade(False, next((each for each, value in question.mistakes.items() if leads_here(each, value)), None))


def mark(question: Question, given: str | int) -> Grade:
    """Mark a typed text, or one of the choices. A text with two readings gets the better of their marks."""
    if not isinstance(given, str):
        made = (mistake for mistake, choice in question.mistakes.items() if choice == given)
        return Grade(given in question.right, next(made, None))
    if question.ranges:
        marks = [_mark_threshold(question, each) for each in read_threshold(given)]
    else:
        marks = [_mark_score(question, each) for each in read_answer(given)]
    return max(marks, key=lambda each: (each.is_right, each.mistake is not None))
