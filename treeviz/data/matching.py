"""This module reads a new table with the columns, categories and formats of a tree's training table."""

import warnings
from collections.abc import Collection, Mapping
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
    """Return the position of the class that a user names, either by its new name or by its name in the file."""
    labels = [*enumerate(target.categories), *enumerate(target.original.categories)]
    for spell in (str, loosely):
        if matches := [code for code, each in labels if spell(each) == spell(label)]:
            return matches[0]
    if not target.categories:
        raise TreevizError(msg("A regression tree has no classes. Leave the class of interest out."))
    fault = msg("{target} has no class {label}. Choose {classes}.", target=quoted(target.name), label=quoted(label))
    raise TreevizError(fault.given(classes=one_of(map(quoted, target.categories), 12)))


def _in_training_unit(feature: Feature, name: str, parsed: Parsed, raw: Raw) -> Floats:
    """Return a column's numbers in the training table's unit.

    Cells were already converted as they were read. This handles a percentage or a multiple such as K that only one of
    the two tables shows.
    """
    values, unit, column = as_floats(parsed.values), parsed.cell_format.unit, quoted(name)
    may_be_shares = feature.unit == "%" and raw.hides_percentages and (np.abs(values) % 1 > 0).any()
    if may_be_shares and np.nanmedian(np.abs(values)) <= 1 and not raw.frame[name].str.contains("%").any():
        fault = msg("{column} holds percentages, which this workbook may keep as fractions. Save it as xlsx or CSV.")
        raise TreevizError(fault.given(column=column))
    if unit == feature.unit or not units.scales_its_number(unit):
        return values
    if unit == "%" and raw.sheets:  # the workbook stores 55% as 0.55
        return units.scaled(values, 0.01)
    if unit in "%‰":
        fault = msg("The column {column} is in {unit}, unlike the training table's. Convert it.")
        raise TreevizError(fault.given(column=column, unit=unit))
    return units.scaled(values, units.factors(units.without_multiple(unit))[unit])


def _quantities(feature: Feature, name: str, style: Style) -> tuple[Floats, tuple[Text, ...]]:
    """Encode a column of numbers, dates or times, and return the notes on how it was read."""
    cells = style.raw.frame[name]
    if feature.cell_format.takes_booleans and cells.dtype.kind in "bO":
        cells = cells.astype("str").replace({r"(?i)^true$": "1", r"(?i)^false$": "0"}, regex=True)
    parsed = read_column(name, cells, style, feature.read_as, feature.cell_format)
    if parsed.stray and not feature.cell_format.drops_text:
        fault = misfit(name, feature.read_as, parsed.stray, feature.unit, has_row=len(parsed.values) > 1)
        raise TreevizError(sentences(fault, msg("Correct it, or leave it empty.")))
    if parsed.ambiguity:
        raise AmbiguousError(parsed.ambiguity)
    return _in_training_unit(feature, name, parsed, style.raw), parsed.notes


def _codes(feature: Feature, name: str, style: Style) -> tuple[Floats, tuple[Text, ...]]:
    """Encode a categorical column, and return a note on any categories that the training table lacks."""
    positions, uniques = pd.factorize(as_labels(plain(style.raw.frame[name])))
    given = pd.Series(uniques.tolist(), dtype=object)
    are_numbers = feature.has_numbers_as_labels
    read = read_column(name, given, style, None if are_numbers else "category").values

    def code_of(cell: object, value: Label) -> float:
        if str(cell) in feature.codes:
            return feature.codes[str(cell)]
        if feature.cell_format.is_verbatim:
            is_gap = pd.isna(value) and not style.raw.is_typed  # A file of text has only words such as NA for a gap.
            return feature.codes.get(cell_text(cell), np.nan if is_gap else UNSEEN)
        if (text := trimmed(cell_text(cell))) in feature.codes:
            return feature.codes[text]
        is_marker = pd.isna(value) or (are_numbers and text in NUMERIC_MISSING_MARKERS)
        return np.nan if is_marker else feature.loose_codes.get(loosely(value), UNSEEN)

    codes = list(map(code_of, given, read.tolist()))
    unseen = [quoted(cell) for cell, code in zip(given, codes, strict=True) if code == UNSEEN]
    note = msg("The training table has no {labels} in {column}.", labels=one_of(unseen), column=quoted(feature.name))
    return np.array([*codes, np.nan], dtype=np.float64)[positions], (note,) if unseen else ()


def _loose_name(name: object) -> str:
    """Fold a column's name, and take an underscore for the space that LightGBM has replaced with it."""
    return folded_name(name).replace("_", " ")


class Matcher:
    """A `Matcher` finds a schema's columns in a table and encodes them, collecting notes as it goes.

    The table must use the training file's names and categories, even if the user has renamed them.
    """

    def __init__(self, raw: Raw, reading: Reading) -> None:
        self.raw, self.style = raw, Style.infer(raw, replace(reading, merge_spellings=False))
        self._loose_names = {_loose_name(name): name for name in reversed(raw.frame.columns)}
        self.notes = list(raw.notes)
        self._unseen_notes: list[Text] = []  # on categories that the training table lacks
        self._has_unseen = np.zeros(len(raw.frame), dtype=bool)

    def all_notes(self) -> list[Text]:
        return [*self.notes, *self._unseen_notes]

    @property
    def warning(self) -> Text:
        """Return a warning about rows with categories that the training table lacks, or "" if there are none."""
        doubt = plural(
            "So the prediction for {count} row is in doubt. Check the spelling.",
            "So the predictions for {count} rows are in doubt. Check the spelling.",
            int(self._has_unseen.sum()),
        )
        return sentences(*self._unseen_notes, doubt) if self._has_unseen.any() else ""

    def warn(self) -> None:
        """Issue `warning` as a Python warning, since the library's predictions carry no notes."""
        if self.warning:
            warnings.warn(str(self.warning), UserWarning, stacklevel=4)

    def column_names(self, features: list[Feature]) -> list[str]:
        """Return the table's own name for each feature."""
        columns = self.raw.frame.columns
        wanted = (each.original.name for each in features)
        names = [name if name in columns else self._loose_names.get(_loose_name(name), name) for name in wanted]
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
        return self._loose_names.get(_loose_name(schema.original.count)) if schema.count else None

    def names(self, schema: Schema) -> dict[str, str]:
        """Map the table's name for each of a schema's columns to the schema's name for it."""
        count = self._count_name(schema)
        matches = dict(zip(self.column_names([*schema.features, schema.target]), schema.columns, strict=True))
        return matches | {count: str(schema.count)} if count else matches

    def frame(self, schema: Schema) -> pd.DataFrame:
        """Return the table with a schema's names and categories, and with its numbers, dates and times parsed."""
        frame, features = self.raw.frame.copy(deep=False), [*schema.features, schema.target]
        for feature, name in zip(features, self.column_names(features), strict=True):
            if feature.read_as != "category":
                frame[name] = from_floats(_quantities(feature, name, self._style_for(feature))[0], feature.read_as)
            elif feature.has_renamed_cells:
                frame[name] = with_labels(frame[name], feature, self._encode(feature, name))
        return frame.rename(columns=dict(schema.other_names) | self.names(schema))

    def _style_for(self, feature: Feature) -> Style:
        """Return the style for reading a feature, with the missing-value markers given for the training table added."""
        reading, markers = self.style.reading, feature.cell_format.gaps
        if markers is not None:
            reading = replace(reading, gaps=(*markers, *(reading.gaps or ())))
        return replace(self.style, reading=reading)

    def _encode(self, feature: Feature, name: str) -> Floats:
        encode, kept = (_codes, self._unseen_notes) if feature.read_as == "category" else (_quantities, self.notes)
        values, notes = encode(feature.original, name, self._style_for(feature))
        kept.extend(notes)
        return bin_of(feature, values) if feature.edges else values

    def features(self, schema: Schema, needed: set[int] | None = None, useful: Collection[int] = ()) -> Floats:
        """Return the encoded features, with the shape (features, rows).

        A feature that is not `needed` is left as NaN, and the table need not have its column. One that is `useful`,
        as a surrogate's is, is read if the table has it.
        """
        present = {index for index in useful if _loose_name(schema.features[index].original.name) in self._loose_names}
        indices = range(len(schema.features)) if needed is None else sorted(needed | present)
        names = self.column_names([schema.features[index] for index in indices])
        x = np.full((len(schema.features), len(self.raw.frame)), np.nan)
        for index, name in zip(indices, names, strict=True):
            x[index] = self._encode(schema.features[index], name)
            if schema.features[index].is_categorical:
                self._has_unseen |= x[index] == UNSEEN
        return x

    def _counts(self, schema: Schema) -> Ints | None:
        """Return each line's count, or None if the table has no count column and so each line is one row."""
        name = self._count_name(schema)
        return read_counts(name, read_column(name, self.raw.frame[name], self.style, "number")) if name else None

    def table(self, schema: Schema, needed: set[int] | None = None, useful: Collection[int] = ()) -> Table:
        """Return the rows that have a target value, encoded as a `Table`."""
        y, counts = self._encode(schema.target, *self.column_names([schema.target])), self._counts(schema)
        lines = np.flatnonzero(~np.isnan(y) & (counts is None or counts > 0))
        if not len(lines):
            raise TreevizError(
                msg("No row has a value for {column}. Fill that column in.", column=quoted(schema.target.name))
            )
        return Table(schema, self.features(schema, needed, useful), y, np.arange(len(y)), counts).take(lines)


def encoded(schema: Schema, texts: Mapping[int, str | None]) -> Floats:
    """Encode one row of typed values, which are keyed by feature position and use the file's own categories."""
    names = {index: schema.features[index].original.name for index in texts}
    cells = pd.DataFrame({names[index]: [text] for index, text in texts.items()}, index=[0], dtype="str")
    try:
        return Matcher(Raw(cells), Reading()).features(schema, set(texts))[:, 0]
    except AmbiguousError as error:
        ambiguity = error.ambiguity
        advice = msg("Write it as {first} or {second}.", first=ambiguity.first.result, second=ambiguity.second.result)
        raise TreevizError(sentences(ambiguity.question, advice)) from None
