"""This module knows the units that people write beside numbers, and converts between the units of one quantity."""

import re

import numpy as np

from treeviz.arrays import Floats

CURRENCY = r"(?:US\$|HK\$|NT\$|R\$|[$€£¥₹₩₽]|RMB|USD|EUR|CNY|GBP)"
_MULTIPLES = {"": 1.0, "k": 1e3, "K": 1e3, "M": 1e6, "万": 1e4, "亿": 1e8}
# Each mapping gives the sizes of the units of one quantity.
_QUANTITIES: tuple[dict[str, float], ...] = (
    {"mg": 1e-3, "g": 1, "kg": 1e3, "lb": 453.59237, "lbs": 453.59237, "克": 1, "千克": 1e3, "公斤": 1e3, "斤": 500},
    {"mm": 1e-3, "cm": 1e-2, "m": 1, "km": 1e3, "毫米": 1e-3, "厘米": 1e-2, "米": 1, "千米": 1e3, "公里": 1e3},
    {"ml": 1e-3, "mL": 1e-3, "l": 1, "L": 1, "毫升": 1e-3, "升": 1},
    {
        **{"ms": 1e-3, "s": 1, "sec": 1, "second": 1, "seconds": 1, "min": 60, "minute": 60, "minutes": 60},
        **{"h": 3600, "hr": 3600, "hour": 3600, "hours": 3600, "day": 86400, "days": 86400},
        **{"week": 604800, "weeks": 604800, "秒": 1, "分钟": 60, "小时": 3600, "天": 86400},
    },
    {"month": 1, "months": 1, "year": 12, "years": 12, "个月": 1, "岁": 12},
)
# Written without a space, these letters more often end a code than a number: 1990s, 12L.
_NEED_A_SPACE = ("s", "l", "L")
_MEASURES = "|".join(unit for sizes in _QUANTITIES for unit in sizes if unit not in _NEED_A_SPACE)
_AMOUNT = re.compile(rf"({CURRENCY}?)([{''.join(_MULTIPLES)}]?)(元|{CURRENCY}|)")
# After a space, any short word is a unit.
UNIT = rf"(?:[{''.join(_MULTIPLES)}]?(?:元|{CURRENCY})?|{_MEASURES}|°[CF]?|[%‰分次个人]| [^ \t\r\n\f0-9.,+-]{{1,8}})"


def without_multiple(unit: str) -> str:
    """Return a unit without its multiple: $K becomes $, and 万元 becomes 元."""
    amount = _AMOUNT.fullmatch(unit)
    return amount[1] + amount[3] if amount else unit


def factors(unit: str) -> dict[str, float]:
    """Map each unit that converts to `unit` to its size in `unit`."""
    if amount := _AMOUNT.fullmatch(unit):
        sizes = {amount[1] + multiple + amount[3]: size for multiple, size in _MULTIPLES.items()}
    else:
        sizes = next((sizes for sizes in _QUANTITIES if unit in sizes), {unit: 1.0})
    return {other: size / sizes[unit] for other, size in sizes.items() if other}


def scaled(values: Floats, factor: float | Floats) -> Floats:
    """Multiply numbers and round them to fifteen digits, so that 700 g is exactly the same as 0.7 kg."""
    return np.array([float(f"{value:.15g}") for value in (values * factor).tolist()])


def scales_its_number(unit: str) -> bool:
    """Return whether a unit changes the scale of its number, as % and K do.

    A bare 12 beside $15 is in dollars, but a bare 0.5 beside 12% or 60K is on another scale.
    """
    return unit in ("%", "‰") or without_multiple(unit) != unit


def is_currency(unit: str) -> bool:
    return bool(re.fullmatch(f"元|{CURRENCY}", unit))


def with_unit(digits: str, unit: str) -> str:
    """Write a number with its unit as people do: $12, $12K, 12%, 12元 and 12 kg."""
    symbol = re.match(CURRENCY, unit)
    if symbol and not symbol[0].isalpha():
        return re.sub("^[-−]?", lambda sign: sign[0] + symbol[0], digits) + unit[symbol.end() :]
    is_word = unit[:1].isascii() and unit[:1].isalpha() and unit not in _MULTIPLES
    return f"{digits} {unit}" if is_word else digits + unit
