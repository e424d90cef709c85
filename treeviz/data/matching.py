"""From columns of values to the engine's numbers: for a new table, or to match the table a tree was grown on."""

from dataclasses import replace

import numpy as np
import pandas as pd

from treeviz.arrays import Floats
from treeviz.data.columns import ColumnReader, as_floats, is_date
from treeviz.data.feature import UNSEEN, Feature, Label
from treeviz.data.schema import Schema
from treeviz.data.table import Table
from treeviz.data.vectorizing import bin_of
from treeviz.errors import TreevizError
from treeviz.files.raw import Raw
from treeviz.files.reading import Reading
from treeviz.files.text import folded, trimmed
from treeviz.wording import listed, quoted


def _loosely(label: Label) -> str | float:
    """1, "1.0", True and "TRUE" are one label."""
    text = folded(label)
    try:
        return float({"true": "1", "false": "0"}.get(text, text))
    except ValueError:
        return text


class Matcher:
    """Reads a table in the terms of a schema."""

    def __init__(self, raw: Raw, reading: Reading) -> None:
        self.raw, self.reader = raw, ColumnReader(raw, replace(reading, merge_spellings=False))
        self.loose_names = {folded(name): name for name in reversed(raw.frame.columns)}
        self.notes: list[str] = []

    def all_notes(self) -> list[str]:
        return [*self.raw.notes, *self.notes]

    def column(self, feature: Feature) -> str | None:
        return feature.name if feature.name in self.raw.frame else self.loose_names.get(folded(feature.name))

    def require(self, features: list[Feature]) -> None:
        if missing := [quoted(feature.name) for feature in features if self.column(feature) is None]:
            found = listed(map(quoted, self.raw.frame.columns), 8)
            raise TreevizError(f"The table has no column {listed(missing, 8, 'or')}. Its columns are {found}.")

    def encode(self, feature: Feature) -> Floats:
        name = self.column(feature)
        if name is None:
            return np.full(len(self.raw.frame), np.nan)
        if feature.is_categorical and not feature.edges:
            return self._codes(feature, self.raw.frame[name])
        kind, told = "date" if feature.is_date else "number", len(self.reader.notes)
        self.reader.cell_formats[name] = feature.cell_format
        values = as_floats(self.reader.read(name, self.raw.frame[name], kind))
        if name in self.reader.strays:
            stray = quoted(self.reader.strays[name])
            raise TreevizError(f"In the column {quoted(name)}, {stray} is not a {kind}. Correct it, or leave it empty.")
        unit, usual = self.reader.cell_formats[name].unit, feature.cell_format.unit
        if unit not in ("", usual) and (usual or unit in "%‰"):
            raise TreevizError(f"The column {quoted(name)} is in {unit}, unlike the training table's. Convert it.")
        self.notes += self.reader.notes[told:]
        return bin_of(feature, values) if feature.edges else values

    def _codes(self, feature: Feature, column: pd.Series) -> Floats:
        column = self.reader.plain(column)
        positions, uniques = pd.factorize(column.astype("str") if is_date(column) else column)
        given = pd.Series(uniques.tolist(), dtype=object)
        are_numbers = all(type(label) in (int, float) for label in feature.categories)
        read = self.reader.read(feature.name, given, None if are_numbers else "category")
        exact = {str(label): code for code, label in enumerate(feature.categories)}
        loose: dict[str | float, int] = {}
        codes = []
        for cell, value in zip(given, read.tolist(), strict=True):
            code: float | None = exact.get(trimmed(str(cell)))
            if code is None and not pd.isna(value):
                loose = loose or {_loosely(label): k for k, label in reversed(list(enumerate(feature.categories)))}
                code = loose.get(_loosely(value), UNSEEN)
            codes.append(np.nan if code is None else code)
        if unseen := [quoted(cell) for cell, code in zip(given, codes, strict=True) if code == UNSEEN]:
            self.notes.append(f"The training table has no {listed(unseen, last='or')} in {quoted(feature.name)}.")
        return np.array([*codes, np.nan], dtype=np.float64)[positions]

    def features(self, schema: Schema, needed: set[int] | None = None) -> Floats:
        """Features by rows. Those that are not needed are left as gaps, and may be absent."""
        needed = set(range(len(schema.features))) if needed is None else needed
        self.require([schema.features[index] for index in sorted(needed)])
        x = np.full((len(schema.features), len(self.raw.frame)), np.nan)
        for index in sorted(needed):
            x[index] = self.encode(schema.features[index])
        return x

    def table(self, schema: Schema, needed: set[int] | None = None) -> Table:
        """The rows that have a target."""
        self.require([schema.target])
        y = self.encode(schema.target)
        if np.isnan(y).all():
            raise TreevizError(f"No row has a value for {quoted(schema.target.name)}. Fill that column in.")
        return Table(schema, self.features(schema, needed), y, np.arange(len(y))).take(np.flatnonzero(~np.isnan(y)))
