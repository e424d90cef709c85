"""Numbers as people write them."""

import re
import unicodedata
from collections import Counter
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from treeviz.arrays import Ints
from treeviz.files.strings import as_arrow, as_series

INFINITE = r"[-+]?(?i:inf|infinity|∞)"
_CURRENCY = r"(?:US\$|HK\$|NT\$|R\$|[$€£¥₹₩₽]|RMB|USD|EUR|CNY|GBP)"
_MEASURE = rf"(?:{_CURRENCY}|°[CF]?|[kmc]m|[km]?g|ml|元|岁|分|天|次|个|人|米|厘米|千克|公斤)"
_UNIT = rf"(?:{_MEASURE}|[%‰m]|万元?| [^ \t\r\n\f0-9.,+-]{{1,8}})"
_PARTS = re.compile(
    rf"^(?P<sign>[-+]?) ?(?P<currency>{_CURRENCY}?) ?"
    rf"(?P<digits>[-+]?[.,]?[0-9](?:[0-9.,' ]*[0-9])?\.?(?:[eE][-+]?[0-9]+)?) ??(?P<unit>{_UNIT}?)$"
)
_BARE = "-?[0-9](?:[0-9.,]*[0-9])?"
_WITH_DECIMAL_COMMA = "-?[0-9]+(?:,[0-9]+)?(?:[eE][-+]?[0-9]+)?"
_GROUPING = {".": "[,' ]", ",": "[.' ]"}  # for each decimal mark
_WHOLE = r"(?:[0-9]+|[1-9][0-9]{{0,2}}(?:{}[0-9]{{3}})+|[1-9][0-9]?(?:,[0-9][0-9])+,[0-9]{{3}})"
_DIGITS = {
    mark: re.compile(rf"[-+]?(?:{_WHOLE.format(group)}(?:[{mark}][0-9]*)?|[{mark}][0-9]+)(?:[eE][-+]?[0-9]+)?")
    for mark, group in _GROUPING.items()
}
_TRIAL_CELLS = 200
_RAISED = re.compile("[²³¹¼-¾⁰-₉⅐-⅟①-⓿]")


@dataclass(frozen=True)
class Numbers:
    values: pd.Series  # NaN for a cell that is missing, or is no number
    decimal: str = "."
    unit: str = ""
    example: tuple[str, float] | None = None  # digits that could be read in another way, and how they were


def _plain(cell: str) -> str:
    """Full-width digits are digits, but raised, circled and fractional ones would turn into other numbers."""
    if cell.isascii():
        return cell
    return unicodedata.normalize("NFKC", _RAISED.sub("^", cell)).replace("−", "-").replace("–", "-").replace("’", "'")


def decimal_marks(cell: str) -> list[str]:
    """The decimal marks under which one cell is a number."""
    parts = _PARTS.match(_plain(cell))
    return [mark for mark, pattern in _DIGITS.items() if pattern.fullmatch(parts["digits"])] if parts else []


def readings(text: str) -> list[str]:
    """One number without a unit, as Python would write it under each decimal mark that fits."""
    plain = _plain(text)
    marks = (mark for mark, pattern in _DIGITS.items() if pattern.fullmatch(plain))
    return list(dict.fromkeys(re.sub(_GROUPING[mark], "", plain).replace(",", ".") for mark in marks))


def with_unit(digits: str, unit: str) -> str:
    """As people write it: $12, 12%, 12元 and 12 kg."""
    if re.fullmatch(_CURRENCY, unit) and not unit.isalpha():
        return re.sub("^[-−]?", lambda sign: sign[0] + unit, digits)
    return f"{digits} {unit}" if unit[:1].isascii() and unit[:1].isalpha() else digits + unit


def guess_decimal(cells: list[str]) -> str | None:
    """From the cells that can be read one way only."""
    marks = (decimal_marks(cell) for cell in cells if "," in cell or "." in cell)
    return max(certain, key=certain.__getitem__) if (certain := Counter(m[0] for m in marks if len(m) == 1)) else None


def plain_numbers(cells: pd.Series) -> pd.Series | None:
    """If every cell that is not missing is a number as programs write them."""
    try:
        as_arrow(cells)[:_TRIAL_CELLS].cast(pa.float64())  # Arrow words an error for each cell that fails, slowly
        return _cast(cells)
    except pa.ArrowInvalid:
        return None


def read_numbers(cells: pd.Series, decimal: str, is_chosen: bool = False, unit: str | None = None) -> Numbers:
    """With the given decimal mark or, unless the user chose it, with the other if that reads more of the cells.

    Without a `unit`, the commonest is taken.
    """
    if decimal == "." and (values := plain_numbers(cells)) is not None:
        return Numbers(values)
    if decimal == "," and not unit and cells.dropna().str.fullmatch(_WITH_DECIMAL_COMMA).all():
        values = _cast(cells.str.replace(",", "."))
        return Numbers(values, ",", example=_example(cells, values, ","))
    codes, uniques = pd.factorize(cells)
    counts = np.bincount(codes[codes >= 0])
    read = _read_distinct(pd.Series(uniques, dtype="str"), counts, decimal, is_chosen, unit)
    return replace(read, values=pd.Series(np.append(read.values, np.nan)[codes], index=cells.index))


def _digits_and_units(plain: pd.Series) -> tuple[pd.Series, pd.Series]:
    """Of the cells that are shaped like a number. Taking one apart is slow, so those that are only digits are not."""
    is_bare = plain.str.fullmatch(_BARE)
    parts = pc.extract_regex(as_arrow(plain.mask(is_bare)), _PARTS.pattern)
    sign, currency, digits, unit = map(as_series, parts.flatten())
    return (sign + digits).mask(is_bare, plain), (currency + unit).str.strip().mask(is_bare, "")


def _read_distinct(cells: pd.Series, counts: Ints, decimal: str, is_chosen: bool, unit: str | None) -> Numbers:
    """`counts` says how many cells of the column each stands for."""
    plain = cells if cells.str.isascii().all() else cells.map(_plain)
    if 0 < plain.str.startswith("(").sum() < len(plain):
        plain = plain.str.replace(r"^\((.*)\)$", r"-\1", regex=True)  # accountants' minus
    digits, units = _digits_and_units(plain)
    fits = {mark: digits.str.fullmatch(pattern.pattern) for mark, pattern in _DIGITS.items()}
    mark = decimal if is_chosen else max(fits, key=lambda mark: (counts[fits[mark]].sum(), mark == decimal))
    if unit is None:
        unit = units.repeat(counts * (units != "")).mode().get(0, "")

    # Other units would need converting. A bare number beside "$12" is in dollars, but 0.5 beside "12%" may be 50%.
    is_in_unit = units.isin([unit, ""] if re.fullmatch(_MEASURE, unit) else [unit]) | (digits == "0")
    digits = digits.where(fits[mark] & is_in_unit)
    bare = digits.str.replace(_GROUPING[mark], "", regex=True).str.replace(",", ".").str.lstrip("+")
    values = _cast(bare).mask(plain.str.fullmatch(INFINITE), float("inf"))
    return Numbers(values, mark, unit, _example(digits, values, f",|{_GROUPING[mark]}"))


def _example(digits: pd.Series, values: pd.Series, marks: str) -> tuple[str, float] | None:
    """The first cell with one of these marks."""
    for some in (digits.head(_TRIAL_CELLS), digits):
        if len(found := np.flatnonzero(some.str.contains(marks))):
            return digits.iloc[found[0]], values.iloc[found[0]]
    return None


def _cast(cells: pd.Series) -> pd.Series:
    return pd.Series(as_arrow(cells).cast(pa.float64()).to_numpy(), index=cells.index)
