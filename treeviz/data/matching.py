"""Reading a table in the terms of the one that a tree was grown on."""

from dataclasses import replace
from functools import cache

import numpy as np
import pandas as pd

from treeviz.arrays import Floats, Ints
from treeviz.data.columns import Style, as_floats, is_date, plain, read_column, style_of
from treeviz.data.counts import read_counts
from treeviz.data.feature import UNSEEN, Feature, Label
from treeviz.data.schema import Schema
from treeviz.data.table import Table
from treeviz.data.vectorizing import bin_of
from treeviz.errors import TreevizError
from treeviz.files.raw import Raw
from treeviz.files.reading import Reading
from treeviz.files.text import cell_text, folded, folded_name, trimmed
from treeviz.messages import Text, listed, msg, one_of, quoted


def _loosely(label: Label) -> str | float:
    """1, "1.0", True and "TRUE" are one label."""
    text = folded(label)
    try:
        return float({"true": "1", "false": "0"}.get(text, text))
    except ValueError:
        return text


def class_position(target: Feature, label: Label) -> int:
    """Of a class that a user names."""
    for spell in (str, _loosely):
        if found := [code for code, each in enumerate(target.categories) if spell(each) == spell(label)]:
            return found[0]
    if not target.categories:
        raise TreevizError(msg("A regression tree has no classes. Leave the class of interest out."))
    fault = msg("{target} has no class {label}. Choose {classes}.", target=quoted(target.name), label=quoted(label))
    raise TreevizError(fault.given(classes=one_of(map(quoted, target.categories), 12)))


def _ordered(feature: Feature, name: str, style: Style) -> tuple[Floats, tuple[Text, ...]]:
    kind, column = "date" if feature.is_date else "number", quoted(name)
    parsed = read_column(name, style.raw.frame[name], style, kind, feature.cell_format)
    if parsed.stray:
        text = quoted(parsed.stray)
        raise TreevizError(
            msg(
                "In the column {column}, {text} is not a date. Correct it, or leave it empty.", column=column, text=text
            )
            if feature.is_date
            else msg(
                "In the column {column}, {text} is not a number. Correct it, or leave it empty.",
                column=column,
                text=text,
            )
        )
    unit, usual = parsed.cell_format.unit, feature.cell_format.unit
    if unit not in ("", usual) and (usual or unit in "%‰"):
        raise TreevizError(
            msg("The column {column} is in {unit}, unlike the training table's. Convert it.", column=column, unit=unit)
        )
    values = as_floats(parsed.values)
    return bin_of(feature, values) if feature.edges else values, parsed.notes


def _codes(feature: Feature, name: str, style: Style) -> tuple[Floats, tuple[Text, ...]]:
    column = plain(style.raw.frame[name])
    positions, uniques = pd.factorize(column.astype("str") if is_date(column) else column)
    given = pd.Series(uniques.tolist(), dtype=object)
    are_numbers = all(type(label) in (int, float) for label in feature.categories)
    read = read_column(feature.name, given, style, None if are_numbers else "category").values
    exact = {str(label): code for code, label in enumerate(feature.categories)}

    @cache  # most tables never need it
    def loose() -> dict[str | float, int]:
        return {_loosely(label): code for code, label in reversed(list(enumerate(feature.categories)))}

    def code_of(cell: object, value: Label) -> float:
        if str(cell) in exact:
            return exact[str(cell)]
        if feature.cell_format.is_verbatim and (cell != "" or style.raw.is_typed):
            return exact.get(cell_text(cell), UNSEEN)
        if trimmed(str(cell)) in exact:
            return exact[trimmed(str(cell))]
        return np.nan if pd.isna(value) else loose().get(_loosely(value), UNSEEN)

    codes = list(map(code_of, given, read.tolist()))
    unseen = [quoted(cell) for cell, code in zip(given, codes, strict=True) if code == UNSEEN]
    note = msg("The training table has no {labels} in {column}.", labels=one_of(unseen), column=quoted(feature.name))
    return np.array([*codes, np.nan], dtype=np.float64)[positions], (note,) if unseen else ()


class Matcher:
    """Finds a schema's columns in a table and encodes them, keeping the notes on those that it was asked for."""

    def __init__(self, raw: Raw, reading: Reading) -> None:
        self.raw, self._style = raw, style_of(raw, replace(reading, merge_spellings=False))
        self._loose_names = {folded_name(name): name for name in reversed(raw.frame.columns)}
        self.notes = list(raw.notes)
        self.on_unseen: list[Text] = []  # the categories that the training table lacks

    def all_notes(self) -> list[Text]:
        return [*self.notes, *self.on_unseen]

    def _names(self, features: list[Feature]) -> list[str]:
        columns = self.raw.frame.columns
        names = [
            each.name if each.name in columns else self._loose_names.get(folded_name(each.name), each.name)
            for each in features
        ]
        if absent := [quoted(name) for name in names if name not in columns]:
            raise TreevizError(
                msg(
                    "The table has no column {absent}. Its columns are {columns}.",
                    absent=one_of(absent, 8),
                    columns=listed(map(quoted, columns), 8),
                )
            )
        return names

    def _encode(self, feature: Feature, name: str) -> Floats:
        """A marker of the training table's means a missing value here too."""
        reading, gaps = self._style.reading, feature.cell_format.gaps
        reading = reading if gaps is None else replace(reading, gaps=(*gaps, *(reading.gaps or ())))
        is_coded = feature.is_categorical and not feature.edges
        encode, kept = (_codes, self.on_unseen) if is_coded else (_ordered, self.notes)
        values, notes = encode(feature, name, replace(self._style, reading=reading))
        kept.extend(notes)
        return values

    def features(self, schema: Schema, needed: set[int] | None = None) -> Floats:
        """Features by rows. Those that are not needed are left missing, and their columns may be absent."""
        indices = range(len(schema.features)) if needed is None else sorted(needed)
        names = self._names([schema.features[index] for index in indices])
        x = np.full((len(schema.features), len(self.raw.frame)), np.nan)
        for index, name in zip(indices, names, strict=True):
            x[index] = self._encode(schema.features[index], name)
        return x

    def _counts(self, schema: Schema) -> Ints | None:
        """A table without the training table's column of counts has a line for each row."""
        name = schema.count and self._loose_names.get(folded_name(schema.count))
        return read_counts(name, read_column(name, self.raw.frame[name], self._style, "number")) if name else None

    def table(self, schema: Schema, needed: set[int] | None = None) -> Table:
        """The rows that have a target."""
        y, counts = self._encode(schema.target, *self._names([schema.target])), self._counts(schema)
        lines = np.flatnonzero(~np.isnan(y) & (counts is None or counts > 0))
        if not len(lines):
            raise TreevizError(
                msg("No row has a value for {column}. Fill that column in.", column=quoted(schema.target.name))
            )
        return Table(schema, self.features(schema, needed), y, np.arange(len(y)), counts).take(lines)
