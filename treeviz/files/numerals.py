"""Numbers as people write them."""

import re
import unicodedata
from collections import Counter
from dataclasses import dataclass

import pandas as pd
import pyarrow as pa

INFINITE = r"[-+]?(?i:inf|infinity|∞)"
_CURRENCY = r"(?:US\$|HK\$|NT\$|R\$|[$€£¥₹₩₽]|RMB|USD|EUR|CNY|GBP)"
_MEASURE = rf"(?:{_CURRENCY}|°[CF]?|[kmc]m|[km]?g|ml|元|岁|分|天|次|个|人|米|厘米|千克|公斤)"
_UNIT = rf"(?:{_MEASURE}|[%‰m]|万元?| [^ \t\r\n\f0-9.,+-]{{1,8}})"
_PARTS = re.compile(
    rf"^([-+]?) ?({_CURRENCY}?) ?([-+]?[.,]?[0-9](?:[0-9.,' ]*[0-9])?\.?(?:[eE][-+]?[0-9]+)?) ??({_UNIT}?)$"
)
_GROUPING = {".": "[,' ]", ",": "[.' ]"}  # for each decimal mark
_WHOLE = r"(?:[0-9]+|[1-9][0-9]{{0,2}}(?:{}[0-9]{{3}})+|[1-9][0-9]?(?:,[0-9][0-9])+,[0-9]{{3}})"
_DIGITS = {
    mark: re.compile(rf"[-+]?(?:{_WHOLE.format(group)}(?:[{mark}][0-9]*)?|[{mark}][0-9]+)(?:[eE][-+]?[0-9]+)?")
    for mark, group in _GROUPING.items()
}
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
    return [mark for mark, pattern in _DIGITS.items() if pattern.fullmatch(parts[3])] if parts else []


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


def read_numbers(cells: pd.Series, decimal: str, is_chosen: bool = False, unit: str | None = None) -> Numbers:
    """With the given decimal mark or, unless the user chose it, with the other if that reads more of the cells.

    Without a `unit`, the commonest is taken.
    """
    if decimal == ".":
        try:
            return Numbers(_cast(cells))
        except pa.ArrowInvalid:
            pass
    plain = cells if cells.dropna().str.isascii().all() else cells.map(_plain, na_action="ignore")
    if not plain.dropna().str.startswith("(").all():
        plain = plain.str.replace(r"^\((.*)\)$", r"-\1", regex=True)  # accountants' minus
    shaped = plain.where(plain.str.match(_PARTS.pattern))
    digits = shaped.str.replace(_PARTS.pattern, r"\1\3", regex=True)
    units = shaped.str.replace(_PARTS.pattern, r"\2\4", regex=True).str.strip()
    fits = {mark: digits.str.fullmatch(pattern.pattern) for mark, pattern in _DIGITS.items()}
    mark = decimal if is_chosen else max(fits, key=lambda mark: (fits[mark].sum(), mark == decimal))
    unit = units[units != ""].mode().get(0, "") if unit is None else unit

    # Other units would need converting. A bare number beside "$12" is in dollars, but 0.5 beside "12%" may be 50%.
    is_in_unit = units.isin([unit, ""] if re.fullmatch(_MEASURE, unit) else [unit]) | (digits == "0")
    digits = digits.where(fits[mark] & is_in_unit)
    bare = digits.str.replace(_GROUPING[mark], "", regex=True).str.replace(",", ".").str.lstrip("+")
    values = _cast(bare).mask(plain.str.fullmatch(INFINITE), float("inf"))
    changed = digits[digits.str.contains(f",|{_GROUPING[mark]}")]
    return Numbers(values, mark, unit, (changed.iloc[0], values[changed.index[0]]) if len(changed) else None)


def _cast(cells: pd.Series) -> pd.Series:
    values = pa.array(cells, type=pa.large_string(), from_pandas=True).cast(pa.float64())
    return pd.Series(values.to_numpy(zero_copy_only=False), index=cells.index)
