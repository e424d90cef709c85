"""Numbers as people write them."""

import re
from collections import Counter
from dataclasses import dataclass

import pandas as pd
import pyarrow as pa

_CURRENCY = r"(?:US\$|HK\$|NT\$|R\$|[$€£¥₹₩₽]|RMB|USD|EUR|CNY|GBP)"
_MEASURE = rf"(?:{_CURRENCY}|°[CF]?|[kmc]m|[km]?g|ml|元|岁|分|天|次|个|人|米|厘米|千克|公斤)"
_UNIT = rf"(?:{_MEASURE}|[%‰m]|万元?| [^\s0-9.,+-]{{1,8}})"
_PARTS = re.compile(
    rf"^([-+]?) ?({_CURRENCY}?) ?([-+]?[.,]?[0-9](?:[0-9.,' ]*[0-9])?\.?(?:[eE][-+]?[0-9]+)?) ??({_UNIT}?)$"
)
_GROUPING = {".": ",' ", ",": ".' "}
_EXACT_DIGITS = 15  # a longer whole number is a code, which a float would change


def _pattern(decimal: str) -> str:
    point, group = re.escape(decimal), f"[{_GROUPING[decimal]}]"
    whole = rf"(?:[0-9]+|[1-9][0-9]{{0,2}}(?:{group}[0-9]{{3}})+|[1-9][0-9]?(?:,[0-9][0-9])+,[0-9]{{3}})"
    return rf"[-+]?(?:{whole}(?:{point}[0-9]*)?|{point}[0-9]+)(?:[eE][-+]?[0-9]+)?"


_PATTERNS = {decimal: _pattern(decimal) for decimal in _GROUPING}
_COMPILED = {decimal: re.compile(pattern) for decimal, pattern in _PATTERNS.items()}
_INFINITE = r"(?i)[-+]?(?:inf|infinity|∞)"


@dataclass(frozen=True)
class Numbers:
    values: pd.Series  # NaN for a gap, and for a cell that is no number
    decimal: str = "."
    unit: str = ""
    remark: str = ""


def decimal_marks(cell: str) -> list[str]:
    """The decimal marks under which one cell is a number."""
    parts = _PARTS.match(cell.replace("\xa0", " ").replace("\u202f", " "))
    return [mark for mark, pattern in _COMPILED.items() if pattern.fullmatch(parts[3])] if parts else []


def guess_decimal(cells: list[str], separator: str) -> str | None:
    """From the cells that can be read one way only. Between commas, or in a workbook, no column speaks for another."""
    if separator in ("", ","):
        return None
    marks = (decimal_marks(cell) for cell in cells if "," in cell or "." in cell)
    return max(certain, key=certain.__getitem__) if (certain := Counter(m[0] for m in marks if len(m) == 1)) else None


def _plain(cells: pd.Series) -> pd.Series:
    if not cells.dropna().str.isascii().all():
        # Full-width digits are digits, but raised, circled and fractional ones would turn into other numbers.
        cells = cells.str.replace("[²³¹¼-¾⁰-₉⅐-⅟①-⓿]", "^", regex=True).str.normalize("NFKC")
        cells = cells.str.replace("[−–]", "-", regex=True).str.replace("’", "'")
    is_bracketed = cells.dropna().str.startswith("(")
    return cells if is_bracketed.all() else cells.str.replace(r"^\((.*)\)$", r"-\1", regex=True)  # accountants' minus


def read_numbers(cells: pd.Series, decimal: str, is_chosen: bool = False, unit: str | None = None) -> Numbers:
    """With the given decimal mark or, unless the user chose it, with the other if that reads more of the cells.

    Without a `unit`, the commonest is taken.
    """
    if decimal == ".":
        try:
            return Numbers(_cast(cells))
        except pa.ArrowInvalid:
            pass
    plain = _plain(cells)
    is_shaped = plain.str.match(_PARTS.pattern)
    digits = plain.where(is_shaped).str.replace(_PARTS.pattern, r"\1\3", regex=True)
    units = plain[is_shaped].str.replace(_PARTS.pattern, r"\2\4", regex=True).str.strip()
    fits = {mark: digits.str.fullmatch(pattern) for mark, pattern in _PATTERNS.items()}
    mark = decimal if is_chosen else max(fits, key=lambda mark: (fits[mark].sum(), mark == decimal))

    usable, unit = fits[mark], units[units != ""].mode().get(0, "") if unit is None else unit
    # Other units would need converting. A bare number beside "$12" is in dollars, but 0.5 beside "12%" may be 50%.
    usable &= units.isin([unit, ""] if re.fullmatch(_MEASURE, unit) else [unit]).reindex(
        usable.index, fill_value=False
    ) | (digits == "0")
    bare = digits.where(usable).str.replace(f"[{_GROUPING[mark]}]", "", regex=True).str.replace(",", ".")
    values = _cast(bare.str.lstrip("+")).mask(plain.str.fullmatch(_INFINITE), float("inf"))

    remarks = [f"in {unit}"] if unit else []
    marked = digits[usable & digits.str.contains("[,' ]" if mark == "." else "[.,' ]")]
    if len(marked):
        remarks.append(f"so that {marked.iloc[0]} is {values[marked.index[0]]:.15g}")
    return Numbers(values, mark, unit, ", ".join(remarks))


def are_codes(cells: pd.Series) -> bool:
    known = cells.dropna()
    return bool(known.str.len().min() > _EXACT_DIGITS and known.str.isdigit().all())


def _cast(cells: pd.Series) -> pd.Series:
    values = pa.array(cells, type=pa.large_string(), from_pandas=True).cast(pa.float64())
    return pd.Series(values.to_numpy(zero_copy_only=False), index=cells.index)
