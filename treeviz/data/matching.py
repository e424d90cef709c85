"""Reading a table in the terms of the one that a tree was grown on."""

import warnings
from collections.abc import Mapping
from dataclasses import replace

import numpy as np
import pandas as pd

from treeviz.arrays import Floats, Ints
from treeviz.data.bins import bin_of
from treeviz.data.columns import read_column
from treeviz.data.counts import read_counts
from treeviz.data.dtypes import as_floats, from_floats, plain
from treeviz.data.feature import UNSEEN, Feature, Label, loosely
from treeviz.data.odd_cells import misfit
from treeviz.data.parsed import Parsed, Style
from treeviz.data.renaming import with_labels
from treeviz.data.schema import Schema
from treeviz.data.table import Table
from treeviz.data.vectorizing import as_labels
from treeviz.errors import AmbiguousError, TreevizError
from treeviz.files import units
from treeviz.files.raw import Raw
from treeviz.files.reading import Reading
from treeviz.files.text import NUMERIC_MISSING_MARKERS, cell_text, folded_name, trimmed
from treeviz.messages import Text, listed, msg, one_of, plural, quoted, sentences


def class_position(target: Feature, label: Label) -> int:
    """Of a class that a user names, by their own word for it or by the file's."""
    labels = [*enumerate(target.categories), *enumerate(target.original.categories)]
    for spell in (str, loosely):
        if found := [code for code, each in labels if spell(each) == spell(label)]:
            return found[0]
    if not target.categories:
        raise TreevizError(msg("A regression tree has no classes. Leave the class of interest out."))
    fault = msg("{target} has no class {label}. Choose {classes}.", target=quoted(target.name), label=quoted(label))
    raise TreevizError(fault.given(classes=one_of(map(quoted, target.categories), 12)))


def _in_training_unit(feature: Feature, name: str, parsed: Parsed, raw: Raw) -> Floats:
    """Cells were converted to the training table's unit as they were read. This is for a side that has none."""
    values, unit, column = as_floats(parsed.values), parsed.cell_format.unit, quoted(name)
    may_be_shares = feature.unit == "%" and raw.hides_percentages and (np.abs(values) % 1 > 0).any()
    if may_be_shares and np.nanmedian(np.abs(values)) <= 1 and not raw.frame[name].str.contains("%").any():
        fault = msg("{column} holds percentages, which this workbook may keep as fractions. Save it as xlsx or CSV.")
        raise TreevizError(fault.given(column=column))
    if unit == feature.unit or not units.scales_its_number(unit):
        return values
    if unit == "%" and raw.sheets:  # which is the fraction that the workbook holds
        return units.scaled(values, 0.01)
    if unit in "%‰":
        fault = msg("The column {column} is in {unit}, unlike the training table's. Convert it.")
        raise TreevizError(fault.given(column=column, unit=unit))
    return units.scaled(values, units.factors(units.without_multiple(unit))[unit])


def _quantities(feature: Feature, name: str, style: Style) -> tuple[Floats, tuple[Text, ...]]:
    parsed = read_column(name, style.raw.frame[name], style, feature.read_as, feature.cell_format)
    if parsed.stray and not feature.cell_format.drops_text:
        fault = misfit(name, feature.read_as, parsed.stray, feature.unit, has_row=len(parsed.values) > 1)
        raise TreevizError(sentences(fault, msg("Correct it, or leave it empty.")))
    if parsed.ambiguity:
        raise AmbiguousError(parsed.ambiguity)
    return _in_training_unit(feature, name, parsed, style.raw), parsed.notes


def _codes(feature: Feature, name: str, style: Style) -> tuple[Floats, tuple[Text, ...]]:
    positions, uniques = pd.factorize(as_labels(plain(style.raw.frame[name])))
    given = pd.Series(uniques.tolist(), dtype=object)
    are_numbers = feature.has_numbers_as_labels
    read = read_column(name, given, style, None if are_numbers else "category").values

    def code_of(cell: object, value: Label) -> float:
        if str(cell) in feature.codes:
            return feature.codes[str(cell)]
        if feature.cell_format.is_verbatim and (cell != "" or style.raw.is_typed):
            return feature.codes.get(cell_text(cell), UNSEEN)
        if (text := trimmed(cell_text(cell))) in feature.codes:
            return feature.codes[text]
        is_marker = pd.isna(value) or (are_numbers and text in NUMERIC_MISSING_MARKERS)
        return np.nan if is_marker else feature.loose_codes.get(loosely(value), UNSEEN)

    codes = list(map(code_of, given, read.tolist()))
    unseen = [quoted(cell) for cell, code in zip(given, codes, strict=True) if code == UNSEEN]
    note = msg("The training table has no {labels} in {column}.", labels=one_of(unseen), column=quoted(feature.name))
    return np.array([*codes, np.nan], dtype=np.float64)[positions], (note,) if unseen else ()


class Matcher:
    """Finds a schema's columns in a table and encodes them, keeping the notes on those that it was asked for.

    The table is in the training file's own words, whatever the user has renamed.
    """

    def __init__(self, raw: Raw, reading: Reading) -> None:
        self.raw, self.style = raw, Style.of(raw, replace(reading, merge_spellings=False))
        self._loose_names = {folded_name(name): name for name in reversed(raw.frame.columns)}
        self.notes = list(raw.notes)
        self._on_unseen: list[Text] = []  # the categories that the training table lacks
        self._has_unseen = np.zeros(len(raw.frame), dtype=bool)

    def all_notes(self) -> list[Text]:
        return [*self.notes, *self._on_unseen]

    @property
    def warning(self) -> Text:
        """Of the features' categories that the training table lacks. It is empty if there are none."""
        doubt = plural(
            "So the prediction for {count} row is in doubt. Check the spelling.",
            "So the predictions for {count} rows are in doubt. Check the spelling.",
            int(self._has_unseen.sum()),
        )
        return sentences(*self._on_unseen, doubt) if self._has_unseen.any() else ""

    def warn(self) -> None:
        """Python has no notes to say it in."""
        if self.warning:
            warnings.warn(str(self.warning), UserWarning, stacklevel=4)

    def _names(self, features: list[Feature]) -> list[str]:
        columns = self.raw.frame.columns
        wanted = (each.original.name for each in features)
        names = [name if name in columns else self._loose_names.get(folded_name(name), name) for name in wanted]
        if absent := [quoted(name) for name in names if name not in columns]:
            raise TreevizError(
                msg(
                    "The table has no column {absent}. Its columns are {columns}.",
                    absent=one_of(absent, 8),
                    columns=listed(map(quoted, columns), 8),
                )
            )
        return names

    def _count_name(self, schema: Schema) -> str | None:
        return schema.count and self._loose_names.get(folded_name(schema.original.count))

    def names(self, schema: Schema) -> dict[str, str]:
        """Give the table's own names for all of a schema's columns, each with the schema's."""
        count = self._count_name(schema)
        found = dict(zip(self._names([*schema.features, schema.target]), schema.columns, strict=True))
        return found | {count: str(schema.count)} if count else found

    def frame(self, schema: Schema) -> pd.DataFrame:
        """Give the table in a schema's words, with its numbers, dates and times read."""
        frame, features = self.raw.frame.copy(deep=False), [*schema.features, schema.target]
        for feature, name in zip(features, self._names(features), strict=True):
            if feature.read_as != "category":
                frame[name] = from_floats(_quantities(feature, name, self._style_for(feature))[0], feature.read_as)
            elif feature.has_renamed_cells:
                frame[name] = with_labels(frame[name], feature, self._encode(feature, name))
        return frame.rename(columns=dict(schema.other_names) | self.names(schema))

    def _style_for(self, feature: Feature) -> Style:
        """A marker of the training table's means a missing value here too."""
        reading, gaps = self.style.reading, feature.cell_format.gaps
        reading = reading if gaps is None else replace(reading, gaps=(*gaps, *(reading.gaps or ())))
        return replace(self.style, reading=reading)

    def _encode(self, feature: Feature, name: str) -> Floats:
        encode, kept = (_codes, self._on_unseen) if feature.read_as == "category" else (_quantities, self.notes)
        values, notes = encode(feature.original, name, self._style_for(feature))
        kept.extend(notes)
        return bin_of(feature, values) if feature.edges else values

    def features(self, schema: Schema, needed: set[int] | None = None) -> Floats:
        """Features by rows. Those that are not needed are left missing, and their columns may be absent."""
        indices = range(len(schema.features)) if needed is None else sorted(needed)
        names = self._names([schema.features[index] for index in indices])
        x = np.full((len(schema.features), len(self.raw.frame)), np.nan)
        for index, name in zip(indices, names, strict=True):
            x[index] = self._encode(schema.features[index], name)
            if schema.features[index].is_categorical:
                self._has_unseen |= x[index] == UNSEEN
        return x

    def _counts(self, schema: Schema) -> Ints | None:
        """A table without the training table's column of counts has a line for each row."""
        name = self._count_name(schema)
        return read_counts(name, read_column(name, self.raw.frame[name], self.style, "number")) if name else None

    def table(self, schema: Schema, needed: set[int] | None = None) -> Table:
        """The rows that have a target."""
        y, counts = self._encode(schema.target, *self._names([schema.target])), self._counts(schema)
        lines = np.flatnonzero(~np.isnan(y) & (counts is None or counts > 0))
        if not len(lines):
            raise TreevizError(
                msg("No row has a value for {column}. Fill that column in.", column=quoted(schema.target.name))
            )
        return Table(schema, self.features(schema, needed), y, np.arange(len(y)), counts).take(lines)


def encoded(schema: Schema, texts: Mapping[int, str | None]) -> Floats:
    """Read values that were typed in the file's own words, by the positions of their features, as one row."""
    names = {index: schema.features[index].original.name for index in texts}
    cells = pd.DataFrame({names[index]: [text] for index, text in texts.items()}, index=[0], dtype="str")
    try:
        return Matcher(Raw(cells), Reading()).features(schema, set(texts))[:, 0]
    except AmbiguousError as error:
        both = error.ambiguity
        way_out = msg("Write it as {first} or {second}.", first=both.first.result, second=both.second.result)
        raise TreevizError(sentences(both.question, way_out)) from None
