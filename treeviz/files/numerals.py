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
from treeviz.files import units
from treeviz.files.strings import as_arrow, as_series, has_character

INFINITE = r"[-+]?(?i:inf|infinity|∞)"
_PARTS = re.compile(
    rf"^(?P<sign>[-+]?) ?(?P<currency>{units.CURRENCY}?) ?"
    rf"(?P<digits>[-+]?[.,]?[0-9](?:[0-9.,' ]*[0-9])?\.?(?:[eE][-+]?[0-9]+)?) ??(?P<unit>{units.UNIT})$"
)
_BARE = "-?[0-9](?:[0-9.,]*[0-9])?"
_WITH_DECIMAL_COMMA = "-?[0-9]+(?:,[0-9]+)?(?:[eE][-+]?[0-9]+)?"
_GROUPING = {".": "[,' ]", ",": "[.' ]"}  # for each decimal mark
_WHOLE = {
    ".": r"[0-9]+|[1-9][0-9]{0,2}(?:[,' ][0-9]{3})+|[1-9][0-9]?(?:,[0-9][0-9])+,[0-9]{3}",  # the last as in India
    ",": r"[0-9]+|[1-9][0-9]{0,2}(?:[.' ][0-9]{3})+",
}
_DIGITS = {
    mark: re.compile(rf"[-+]?(?:(?:{whole})(?:[{mark}][0-9]*)?|[{mark}][0-9]+)(?:[eE][-+]?[0-9]+)?")
    for mark, whole in _WHOLE.items()
}
_TRIAL_CELLS = 200
_RAISED = re.compile("[²³¹¼-¾⁰-₉⅐-⅟①-⓿]")


@dataclass(frozen=True)
class Doubt:
    """Every point or comma of a column could be a decimal mark or could group thousands, as in 1.250."""

    digits: str  # of the first such cell
    looks_grouped: bool

    @property
    def mark(self) -> str:
        return "," if "," in self.digits else "."

    def value(self, decimal: str) -> float:
        return float(_as_python_writes(self.digits, decimal))


@dataclass(frozen=True)
class Numbers:
    values: pd.Series  # NaN for a cell that is missing, or is no number
    decimal: str = "."
    unit: str = ""
    example: tuple[str, float] | None = None  # a cell that was not written as its value is, and that value
    doubt: Doubt | None = None


def _plain(cell: str) -> str:
    """Full-width digits are digits, but raised, circled and fractional ones would turn into other numbers."""
    if cell.isascii():
        return cell
    return unicodedata.normalize("NFKC", _RAISED.sub("^", cell)).replace("−", "-").replace("–", "-").replace("’", "'")


def _as_python_writes(digits: str, decimal: str) -> str:
    return re.sub(_GROUPING[decimal], "", digits).replace(",", ".")


def decimal_marks(cell: str) -> list[str]:
    """The decimal marks under which one cell is a number."""
    parts = _PARTS.match(_plain(cell))
    return [mark for mark, pattern in _DIGITS.items() if pattern.fullmatch(parts["digits"])] if parts else []


def readings(text: str) -> list[str]:
    """One number without a unit, as Python would write it under each decimal mark that fits."""
    plain = _plain(text)
    marks = (mark for mark, pattern in _DIGITS.items() if pattern.fullmatch(plain))
    return list(dict.fromkeys(_as_python_writes(plain, mark) for mark in marks))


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


def is_surely_decimal(cells: pd.Series, mark: str) -> bool:
    """Tell quickly that a mark groups no thousands: no cell has it, or one of the first shows it to be decimal."""
    first = filter(None, as_arrow(cells)[:_TRIAL_CELLS].to_pylist())
    return any(mark in cell and decimal_marks(cell) == [mark] for cell in first) or not has_character(cells, mark)


def read_numbers(cells: pd.Series, decimal: str, unit: str | None = None) -> Numbers:
    """Read cells with the given decimal mark, or with the other if that reads more of them.

    They are converted to `unit`, or else to the commonest one.
    """
    if is_surely_decimal(cells, decimal):
        if decimal == "." and (values := plain_numbers(cells)) is not None:
            return Numbers(values, unit=unit or "")
        if decimal == "," and cells.dropna().str.fullmatch(_WITH_DECIMAL_COMMA).all():
            values = _cast(cells.str.replace(",", "."))
            return Numbers(values, ",", unit or "", _example(cells, values, ","))
    codes, uniques = pd.factorize(cells)
    counts = np.bincount(codes[codes >= 0])
    read = _read_distinct(pd.Series(uniques, dtype="str"), counts, decimal, unit)
    return replace(read, values=pd.Series(np.append(read.values, np.nan)[codes], index=cells.index))


def _digits_and_units(plain: pd.Series) -> tuple[pd.Series, pd.Series]:
    """Of the cells that are shaped like a number. Taking one apart is slow, so those that are only digits are not."""
    is_bare = plain.str.fullmatch(_BARE)
    parts = pc.extract_regex(as_arrow(plain.mask(is_bare)), _PARTS.pattern)
    sign, currency, digits, unit = map(as_series, parts.flatten())
    return (sign + digits).mask(is_bare, plain), (currency + unit.str.strip()).mask(is_bare, "")


def _commonest_unit(written: pd.Series, counts: Ints) -> str:
    """Where some cells lack it, as 950 does beside 1.2K, a multiple is written out."""
    unit = written.repeat(counts * (written != "")).mode().get(0, "")
    whole = units.without_multiple(unit)
    return whole if (written == whole).any() else unit


def _converted(values: pd.Series, written: pd.Series, unit: str) -> pd.Series:
    """A number in a unit that does not convert becomes NaN."""
    factors = units.factors(unit)
    if not units.scales_its_number(unit) or not (written.dropna() != "").any():
        factors[""] = 1.0
    scales = written.map(factors).astype("float64").mask((values == 0) & (written == ""), 1.0)
    converted, is_scaled = values.copy(), scales != 1
    converted[is_scaled] = units.scaled(values[is_scaled].to_numpy(), scales[is_scaled].to_numpy())
    return converted


def _doubt(digits: pd.Series, values: pd.Series, unit: str) -> Doubt | None:
    """Of cells that either decimal mark reads."""
    is_marked = digits.str.contains("[.,]")
    if not is_marked.any():
        return None
    marked, whole = digits[is_marked], values[~is_marked & (values != 0)].abs().dropna()
    least = _cast(marked.str.replace(",", ".").str.lstrip("+")).abs().min()
    # Whoever writes the decimal 1.250 also writes 980.000. And prices seldom have three decimals.
    is_unlike_the_rest = len(whole) > 0 and (marked.str.endswith("0").any() or whole.max() > 10 * least)
    return Doubt(marked.iloc[0], bool(is_unlike_the_rest or units.is_currency(unit)))


def _read_distinct(cells: pd.Series, counts: Ints, decimal: str, unit: str | None) -> Numbers:
    """`counts` says how many cells of the column each stands for."""
    plain = cells if cells.str.isascii().all() else cells.map(_plain)
    if 0 < plain.str.startswith("(").sum() < len(plain):
        plain = plain.str.replace(r"^\((.*)\)$", r"-\1", regex=True)  # accountants' minus
    digits, written = _digits_and_units(plain)
    fits = {mark: digits.str.fullmatch(pattern.pattern) for mark, pattern in _DIGITS.items()}
    mark = max(fits, key=lambda mark: (counts[fits[mark]].sum(), mark == decimal))
    unit = _commonest_unit(written, counts) if unit is None else unit
    digits = digits.where(fits[mark])
    bare = digits.str.replace(_GROUPING[mark], "", regex=True).str.replace(",", ".").str.lstrip("+")
    as_written = _cast(bare)
    values = _converted(as_written, written, unit).mask(plain.str.fullmatch(INFINITE), float("inf"))
    converted = cells.where(values.notna() & (values != as_written))
    example = _example(converted, values, ".") or _example(digits.where(values.notna()), values, f",|{_GROUPING[mark]}")
    return Numbers(values, mark, unit, example, _doubt(digits, values, unit) if fits["."].equals(fits[","]) else None)


def _example(digits: pd.Series, values: pd.Series, pattern: str) -> tuple[str, float] | None:
    """The first cell in which a pattern is found."""
    for some in (digits.head(_TRIAL_CELLS), digits):
        if len(found := np.flatnonzero(some.str.contains(pattern))):
            return digits.iloc[found[0]], values.iloc[found[0]]
    return None


def _cast(cells: pd.Series) -> pd.Series:
    return pd.Series(as_arrow(cells).cast(pa.float64()).to_numpy(), index=cells.index)
