"""This module parses numbers as people write them, with decimal commas, grouped thousands, currencies and units."""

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
    # The last alternative is India's grouping, as in 1,00,000.
    ".": r"[0-9]+|[1-9][0-9]{0,2}(?:[,' ][0-9]{3})+|[1-9][0-9]?(?:,[0-9][0-9])+,[0-9]{3}",
    ",": r"[0-9]+|[1-9][0-9]{0,2}(?:[.' ][0-9]{3})+",
}
_DIGITS = {
    mark: re.compile(rf"[-+]?(?:(?:{whole})(?:[{mark}][0-9]*)?|[{mark}][0-9]+)(?:[eE][-+]?[0-9]+)?")
    for mark, whole in _WHOLE.items()
}
_TRIAL_CELLS = 200
_RAISED = re.compile("[²³¹¼-¾⁰-₉⅐-⅟①-⓿]")


@dataclass(frozen=True)
class AmbiguousNumber:
    """An `AmbiguousNumber` is a cell such as 1.250, whose point or comma may be a decimal mark or group thousands.

    A column has one only if none of its other cells decides the question.
    """

    digits: str  # the cell without its unit
    looks_grouped: bool

    @property
    def mark(self) -> str:
        return "," if "," in self.digits else "."

    def value(self, decimal: str) -> float:
        return float(_as_python_writes(self.digits, decimal))


@dataclass(frozen=True)
class Numbers:
    values: pd.Series  # NaN for a cell that is missing or is not a number
    decimal: str = "."
    unit: str = ""
    example: tuple[str, float] | None = None  # a cell whose text differs from its value, and that value
    doubt: AmbiguousNumber | None = None


def _plain(cell: str) -> str:
    """Replace full-width digits and typographic signs with ASCII.

    Superscripts, circled digits and fractions become ^ instead, since they would otherwise turn into other numbers.
    """
    if cell.isascii():
        return cell
    return unicodedata.normalize("NFKC", _RAISED.sub("^", cell)).replace("−", "-").replace("–", "-").replace("’", "'")


def _as_python_writes(digits: str, decimal: str) -> str:
    return re.sub(_GROUPING[decimal], "", digits).replace(",", ".")


def decimal_marks(cell: str) -> list[str]:
    """Return the decimal marks under which a cell is a number."""
    parts = _PARTS.match(_plain(cell))
    return [mark for mark, pattern in _DIGITS.items() if pattern.fullmatch(parts["digits"])] if parts else []


def readings(text: str) -> list[str]:
    """Return each way to read a number that has no unit, in Python's notation, under the decimal marks that fit it."""
    plain = _plain(text)
    marks = (mark for mark, pattern in _DIGITS.items() if pattern.fullmatch(plain))
    return list(dict.fromkeys(_as_python_writes(plain, mark) for mark in marks))


def guess_decimal(cells: list[str]) -> str | None:
    """Return the commonest decimal mark among the cells that can be read in only one way, or None if there are none."""
    marks = (decimal_marks(cell) for cell in cells if "," in cell or "." in cell)
    certain = Counter(fitting[0] for fitting in marks if len(fitting) == 1)
    return max(certain, key=certain.__getitem__) if certain else None


def plain_numbers(cells: pd.Series) -> pd.Series | None:
    """Cast cells to floats, or return None if any cell is neither missing nor a number as programs write them."""
    try:
        as_arrow(cells)[:_TRIAL_CELLS].cast(pa.float64())  # tried on a few first, since each failure is slow
        return _cast(cells)
    except pa.ArrowInvalid:
        return None


def is_surely_decimal(cells: pd.Series, mark: str) -> bool:
    """Return True if a fast test shows that a mark does not group thousands.

    Either no cell has the mark, or one of the first cells can only be read with it as the decimal mark.
    """
    first = filter(None, as_arrow(cells)[:_TRIAL_CELLS].to_pylist())
    return any(mark in cell and decimal_marks(cell) == [mark] for cell in first) or not has_character(cells, mark)


def read_numbers(cells: pd.Series, decimal: str, unit: str | None = None) -> Numbers:
    """Parse cells with the given decimal mark, or with the other mark if that fits more of them.

    The numbers are converted to `unit`, or to the commonest unit if that is None.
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
    """Split each cell that looks like a number into its digits and its unit.

    The regular expression is slow, so cells that have only digits skip it.
    """
    is_bare = plain.str.fullmatch(_BARE)
    parts = pc.extract_regex(as_arrow(plain.mask(is_bare)), _PARTS.pattern)
    sign, currency, digits, unit = map(as_series, parts.flatten())
    return (sign + digits).mask(is_bare, plain), (currency + unit.str.strip()).mask(is_bare, "")


def _commonest_unit(written: pd.Series, counts: Ints) -> str:
    """Return the commonest unit. It loses its multiple if some cells have none, as with 950 beside 1.2K."""
    unit = written.repeat(np.where(written != "", counts, 0)).mode().get(0, "")
    whole = units.without_multiple(unit)
    return whole if (written == whole).any() else unit


def _converted(values: pd.Series, written: pd.Series, unit: str) -> pd.Series:
    """Convert numbers from their `written` units to `unit`. A number whose unit does not convert becomes NaN."""
    factors = units.factors(unit)
    if not units.scales_its_number(unit) or not (written.dropna() != "").any():
        factors[""] = 1.0
    scales = written.map(factors).astype("float64").mask((values == 0) & (written == ""), 1.0)
    converted, is_scaled = values.copy(), scales != 1
    converted[is_scaled] = units.scaled(values[is_scaled].to_numpy(), scales[is_scaled].to_numpy())
    return converted


def _doubt(digits: pd.Series, values: pd.Series, unit: str) -> AmbiguousNumber | None:
    """Return the first cell with a point or comma, or None, in a column that fits either decimal mark."""
    is_marked = digits.str.contains("[.,]")
    if not is_marked.any():
        return None
    marked, whole = digits[is_marked], values[~is_marked & (values != 0)].abs().dropna()
    smallest = _cast(marked.str.replace(",", ".").str.lstrip("+")).abs().min()
    # A file with the decimal 1.250 would also write 980 as 980.000, and prices seldom have three decimals.
    is_unlike_the_rest = len(whole) > 0 and (marked.str.endswith("0").any() or whole.max() > 10 * smallest)
    return AmbiguousNumber(marked.iloc[0], bool(is_unlike_the_rest or units.is_currency(unit)))


def _read_distinct(cells: pd.Series, counts: Ints, decimal: str, unit: str | None) -> Numbers:
    """Parse a column's distinct cells. `counts` says how often each occurs in the column."""
    plain = cells if cells.str.isascii().all() else cells.map(_plain)
    if 0 < plain.str.startswith("(").sum() < len(plain):
        plain = plain.str.replace(r"^\((.*)\)$", r"-\1", regex=True)  # accountants write -12 as (12)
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
    """Return the first cell that contains a pattern, with its value, or None."""
    for some in (digits.head(_TRIAL_CELLS), digits):
        if len(matches := np.flatnonzero(some.str.contains(pattern))):
            return digits.iloc[matches[0]], values.iloc[matches[0]]
    return None


def _cast(cells: pd.Series) -> pd.Series:
    return pd.Series(as_arrow(cells).cast(pa.float64()).to_numpy(), index=cells.index)
