"""This module handles a column of numbers, dates or times in which a few cells are something else."""

from dataclasses import replace

import pandas as pd

from treeviz.data.dtypes import is_number, whole_if_possible
from treeviz.data.feature import MANY_CATEGORIES
from treeviz.data.parsed import Parsed, Stray
from treeviz.errors import Ambiguity, Interpretation
from treeviz.files.open_ends import read_open_ends
from treeviz.files.text import cell_text
from treeviz.messages import Text, listed, msg, plural, quoted

_MAX_ODD_VALUES = 20  # with more distinct odd cells that hold digits, the column holds codes
_FEW_VALUES = 10
_IS_NOT = {
    "number": msg("{place}, {text} is not a number."),
    "date": msg("{place}, {text} is not a date."),
    "time": msg("{place}, {text} is not a time."),
}


def misfit(name: str, kind: str, stray: Stray, unit: str = "", has_row: bool = True) -> Text:
    """Return a sentence that names a cell that does not have its column's type."""
    place = msg("In row {row} of {column}") if has_row else msg("In {column}")
    sentence = msg("{place}, {text} is not a number in {unit}.", unit=unit) if unit else _IS_NOT[kind]
    return sentence.given(place=place.given(**stray.within(name)), text=quoted(stray.text))


def _are_few(values: pd.Series) -> bool:
    return bool(values.nunique() <= min(_FEW_VALUES, values.count() / 2))


def _may_be_labels(values: pd.Series) -> bool:
    """Return whether values may be category labels: a few that recur, or small whole numbers such as grades."""
    known = values.dropna()
    return _are_few(values) or bool(is_number(known) and known.isin(range(MANY_CATEGORIES + 1)).all())


def with_open_ends(name: str, parsed: Parsed, odd: pd.Series, known: dict[str, float] | None) -> Parsed:
    """Read cells such as 90+ as numbers. In a table to predict, only the cells `known` from training are read."""
    values, written = parsed.values, parsed.cell_format
    if known is None:
        is_short_scale = _may_be_labels(values) and values.nunique() <= _FEW_VALUES  # such as 1, 2, 3+
        cells = [] if is_short_scale else odd.unique()[:_MAX_ODD_VALUES].tolist()
        known = read_open_ends(cells, values, written.decimal, written.unit)
    if not odd.isin(known).any():
        return parsed
    pairs = (
        msg("{spelling} as {label}", spelling=quoted(cell), label=cell_text(value)) for cell, value in known.items()
    )
    return replace(
        parsed,
        values=whole_if_possible(values.fillna(odd.map(known).astype("float64"))),
        cell_format=replace(written, open_ends=tuple(known.items())),
        notes=(*parsed.notes, msg("In {column}, read {pairs}.", column=quoted(name), pairs=listed(pairs))),
    )


def as_missing(name: str, parsed: Parsed, odd: pd.Series) -> Parsed:
    """Treat the odd cells as missing values, because the column's type was chosen and not guessed."""
    note = plural(
        "In {column}, took {count} cell of another type as missing: {cells}.",
        "In {column}, took {count} cells of another type as missing: {cells}.",
        len(odd),
        column=quoted(name),
        cells=listed(map(quoted, odd.unique()[:3])),
    )
    cell_format = replace(parsed.cell_format, drops_text=True)
    return replace(parsed, cell_format=cell_format, notes=(*parsed.notes, note), stray=Stray.first_of(odd))


def as_labels(name: str, kind: str, parsed: Parsed, odd: pd.Series, labels: Parsed) -> Parsed:
    """Return the column as categories (`labels`), so that no cell is lost.

    If its other cells look like measurements, attach an `Ambiguity`, so that the user chooses between the two types.
    """
    values, stray = parsed.values, Stray.first_of(odd)
    if len(odd) >= values.count() or odd[odd.str.contains("[0-9]")].nunique() > _MAX_ODD_VALUES:
        return labels
    if _may_be_labels(values):
        note = msg("Read {column} as categories, because of {text} in row {row}.").given(**stray.within(name))
        return replace(labels, notes=(note, *labels.notes), stray=stray)
    dropped = plural("Take {count} such cell as missing", "Take {count} such cells as missing", len(odd))
    kept = msg("Read the column as {count:,} categories", count=labels.values.nunique())
    ambiguity = Ambiguity(
        misfit(name, kind, stray, parsed.cell_format.unit),
        Interpretation(dropped, "types", {name: kind}),
        Interpretation(kept, "types", {name: "category"}),
    )
    return replace(labels, stray=stray, ambiguity=ambiguity)
