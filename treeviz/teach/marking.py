"""Typed answers, and how near they must come. A known mistake is never near enough."""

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

MARGIN = 0.006  # two decimals, with a little room for rounding on the way
RELATIVE_MARGIN = 0.01  # for squared errors, weights and residuals, which come in any size
DEFAULT_DECIMALS = 2
FINEST = 0.001  # of the usual margin. A mistake that comes nearer gives the answer itself, and no digits would tell
_UNIT = re.compile(r"\s*(?:bits?|比特)$", re.IGNORECASE)


@dataclass(frozen=True)
class Mark:
    is_right: bool
    mistake: Mistake | None = None


class Typed(NamedTuple):
    value: float
    rounding: float  # how far off its last digit lets it be


def _numbers(text: str) -> list[Typed]:
    try:
        numbers = [Decimal(digits) for digits in readings(text.strip())]
    except InvalidOperation:  # an exponent of twenty digits
        return []
    return [Typed(float(each), float(f"5e{int(each.as_tuple().exponent) - 1}")) for each in numbers]


def read_answer(typed: str) -> list[Typed]:
    """0.42, 0,42, 3/7, 42% or 2,621,009. There are two readings of 1,585."""
    text = re.sub("[²³¹⁰-₉]", "^", typed)
    text = _UNIT.sub("", unicodedata.normalize("NFKC", text).replace("。", ".").replace("⁄", "/").strip())
    top, bar, bottom = text.removesuffix("%").partition("/")
    unit = 100 if text.endswith("%") else 1
    found = [Typed(value / unit, rounding / unit) for value, rounding in _numbers(top)]
    if bar:
        found = [Typed(each.value / under.value, 0) for each in found for under in _numbers(bottom) if under.value]
    if not (found := [each for each in found if math.isfinite(each.value)]):
        raise TreevizError(msg("Type a number, such as 0.42, 0,42 or 3/7."))
    return found


def _margin_around(question: Question, value: float) -> float:
    if question.scale is None and question.report.tree.schema.classes:
        return MARGIN
    return RELATIVE_MARGIN * (question.scale or abs(value))


def _usual_margin(question: Question) -> float:
    return _margin_around(question, question.value)


def _gaps(question: Question) -> dict[Mistake, float]:
    return {mistake: abs(value - question.value) for mistake, value in question.mistakes.items()}


def telling_mistakes(question: Question) -> dict[Mistake, float]:
    """Those that lead to another answer than the right one."""
    if not question.is_score:
        return dict(question.mistakes)
    least = FINEST * _usual_margin(question)
    return {mistake: question.mistakes[mistake] for mistake, gap in _gaps(question).items() if gap > least}


def margin(question: Question) -> float:
    """The usual one, or half the way to the nearest mistake."""
    gaps = _gaps(question)
    return min([_usual_margin(question), *(gaps[mistake] / 2 for mistake in telling_mistakes(question))])


def decimals_needed(question: Question) -> int | None:
    """If the question must ask for them."""
    if not question.is_score or not (near := margin(question)):
        return None
    decimals = math.ceil(round(math.log10(MARGIN / near), 9)) + DEFAULT_DECIMALS
    return max(1, decimals) if decimals > DEFAULT_DECIMALS or near < _usual_margin(question) else None


def unclarity(question: Question) -> int:
    """0 if every known mistake shows, 1 if that takes more digits, and 2 if one of them gives the right answer."""
    if len(telling_mistakes(question)) < len(question.mistakes):
        return 2
    return int(question.is_score and margin(question) < _usual_margin(question))


def _mark_score(question: Question, answer: Typed) -> Mark:
    near, usual = margin(question), _usual_margin(question)
    rounding, miss = min(answer.rounding, usual), abs(answer.value - question.value)
    misses = {mistake: abs(answer.value - value) for mistake, value in telling_mistakes(question).items()}
    likeliest = min(misses, key=misses.__getitem__, default=None)
    if miss <= near and not (likeliest and misses[likeliest] <= rounding):
        return Mark(True)
    if miss <= max(near, min(answer.rounding, max(usual, MARGIN))):
        return Mark(False, Mistake.TOO_FEW_DIGITS)
    if likeliest is None:
        return Mark(False)
    reach = _margin_around(question, question.mistakes[likeliest])
    return Mark(False, likeliest if misses[likeliest] <= min(reach, miss) else None)


def _mark_threshold(question: Question, answer: Typed) -> Mark:
    if any(low <= answer.value < high for low, high in question.ranges):
        return Mark(True)
    assert question.split
    values = question.report.values(question.split.feature)

    def leads_here(mistake: Mistake, value: float) -> bool:
        divides_alike = np.array_equal(values <= value, values <= answer.value)
        return value == answer.value if mistake is Mistake.UPPER_VALUE else divides_alike

    return Mark(False, next((each for each, value in question.mistakes.items() if leads_here(each, value)), None))


def mark(question: Question, given: str | int) -> Mark:
    """Of a typed text, or one of the choices. A text with two readings gets the better of them."""
    if not isinstance(given, str):
        made = (mistake for mistake, choice in question.mistakes.items() if choice == given)
        return Mark(given in question.right, next(made, None))
    marks = [(_mark_threshold if question.ranges else _mark_score)(question, each) for each in read_answer(given)]
    return max(marks, key=lambda each: (each.is_right, each.mistake is not None))
