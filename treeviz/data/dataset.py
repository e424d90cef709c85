"""A table with its columns typed and given their roles."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace

import numpy as np
import pandas as pd

from treeviz.arrays import Floats
from treeviz.data import guesses
from treeviz.data.columns import ColumnReader, is_date, is_number
from treeviz.data.feature import CellFormat, Feature
from treeviz.data.roles import Roles, name_of
from treeviz.data.schema import Schema
from treeviz.data.table import Table
from treeviz.data.target import Target, Task
from treeviz.data.vectorizing import as_bins, as_categories, as_ordered
from treeviz.errors import TreevizError
from treeviz.files import limits
from treeviz.files.raw import Raw
from treeviz.files.reading import Reading
from treeviz.wording import counted, listed, quoted


@dataclass(frozen=True, eq=False)
class Loaded:
    frame: pd.DataFrame = field(repr=False)  # the table as read, with the columns that are ignored
    table: Table = field(repr=False)
    notes: tuple[str, ...]
    reading: Reading
    cell_formats: Mapping[str, CellFormat]  # of the columns whose text was read as numbers or dates

    @property
    def schema(self) -> Schema:
        return self.table.schema

    @property
    def ignored(self) -> list[str]:
        in_use = set(self.schema.columns)
        return [name for name in self.frame.columns if name not in in_use]


def _read_columns(reader: ColumnReader, types: dict[str, str | int], notes: list[str]) -> pd.DataFrame:
    columns = {}
    for name, cells in reader.raw.frame.items():
        kind = types.get(name)
        columns[name] = reader.read(name, cells, "number" if isinstance(kind, int) else kind).array
    empty = [name for name, column in columns.items() if column.isna().all()]
    if emptied := [name for name in empty if name in reader.strays]:
        raise TreevizError(f"No cell of {quoted(emptied[0])} fits the type that was chosen for it. Choose another.")
    if empty:
        notes.append(f"Left out empty columns: {listed(map(quoted, empty))}.")
    return pd.DataFrame({name: column for name, column in columns.items() if name not in empty}, copy=False)


def _choose_target(frame: pd.DataFrame, wanted: str | None, ignored: list[str], notes: list[str]) -> str:
    if wanted is not None and wanted not in frame:
        raise TreevizError(f"The target {quoted(wanted)} is empty. Fill it in, or choose another column.")
    if frame.shape[1] < 2:
        raise TreevizError(
            "The table has only one column with values, or none, but a tree needs a target and a feature. "
            "If the file has more, choose its separator."
        )
    if wanted is not None:
        return wanted
    able = frame.drop(columns=ignored, errors="ignore") if set(frame.columns) - set(ignored) else frame
    guess = guesses.guess_target(able) or guesses.guess_target(frame)
    if guess is None:
        raise TreevizError(
            f"Every column holds over {limits.CLASSES} different texts or dates, which is too many classes to predict. "
            "If some hold numbers, choose their type or the decimal mark."
        )
    notes.append(f"Took {quoted(guess[0])} as the target, {guess[1]}.")
    return guess[0]


def _choose_task(name: str, column: pd.Series, wanted: str | None, notes: list[str]) -> Task:
    if wanted == "regression" and not is_number(column):
        raise TreevizError(
            f"Regression needs numbers, but {quoted(name)} holds other values. Correct them, or classify."
        )
    if wanted is not None:
        return "regression" if wanted == "regression" else "classification"
    task = guesses.guess_task(column)
    if is_number(column):
        reading = "as amounts to predict" if task == "regression" else "as classes, since they are few and whole"
        notes.append(f"Took the numbers in {quoted(name)} {reading}.")
    return task


def _feature(name: str, column: pd.Series, kind: str | int | None) -> tuple[Feature, Floats]:
    if isinstance(kind, int):
        return as_bins(name, column, kind)
    if kind == "category" or not (is_number(column) or is_date(column)):
        return as_categories(name, column)
    return as_ordered(name, column)


def identifiers_note(names: list[str]) -> str:
    why = "it looks like an ID" if len(names) == 1 else "they look like IDs"
    return f"Ignored {listed(map(quoted, names))}: {why}."


def _identifiers(frame: pd.DataFrame, target: str, keep: set[str], notes: list[str]) -> list[str]:
    others = [name for name in frame.columns if name != target]
    found = [name for name in others if name not in keep and guesses.is_identifier(frame, name)]
    found = found[:-1] if len(found) == len(others) else found
    if found:
        notes.append(identifiers_note(found))
    return found


def build(raw: Raw, reading: Reading, roles: Roles) -> Loaded:
    names = list(raw.frame.columns)
    if not len(raw.frame):
        raise TreevizError("The table has no rows. Add some.")
    types: dict[str, str | int] = dict.fromkeys(raw.categorical, "category")
    types |= {name_of(column, names): kind for column, kind in roles.types.items()}
    wanted = None if roles.target is None else name_of(roles.target, names)
    if wanted is not None and roles.task == "regression" and types.get(wanted) == "category":
        del types[wanted]

    reader, notes = ColumnReader(raw, reading), list[str]()
    frame = _read_columns(reader, types, notes)
    ignored = [name_of(column, names) for column in roles.ignore or ()]
    target = _choose_target(frame, wanted, ignored, notes)
    if roles.ignore is None:
        ignored = _identifiers(frame, target, set(reader.strays), notes)

    is_classes = types.get(target, "number") != "number" and roles.task is None
    task = _choose_task(target, frame[target].dropna(), "classification" if is_classes else roles.task, notes)
    if task == "classification" and raw.is_typed and is_number(frame[target]) and raw.frame[target].dtype == "str":
        frame[target] = reader.read(target, raw.frame[target], "category")  # predictions must equal the user's labels
    if frame[target].hasnans:
        notes.append(f"Left out {counted(frame[target].isna().sum(), 'row')} without a value for {quoted(target)}.")
        frame = frame[frame[target].notna()].reset_index(drop=True)

    in_use = [name for name in frame.columns if name != target and name not in ignored]
    if not in_use:
        raise TreevizError("Every column but the target is ignored. Keep at least one feature.")
    x, features = np.empty((len(in_use), len(frame))), []
    for index, name in enumerate(in_use):
        feature, x[index] = _feature(name, frame[name], types.get(name))
        features.append(replace(feature, cell_format=reader.cell_formats.get(name, CellFormat())))
    bins = types.get(target) if isinstance(types.get(target), int) else "category"
    outcome, y = _feature(target, frame[target], bins if task == "classification" else None)
    if len(outcome.categories) > limits.CLASSES:
        stray = f" It would be numbers but for {quoted(reader.strays[target])}." if target in reader.strays else ""
        raise TreevizError(
            f"The target {quoted(target)} has {len(outcome.categories):,} classes, over the limit of {limits.CLASSES}."
            f"{stray} Choose another target, or regression if it holds amounts."
        )
    notes += [
        f"{quoted(feature.name)} has {len(feature.categories):,} different values. "
        "A tree can learn them by heart, so consider ignoring it."
        for feature in features
        if feature.has_many_values
    ]
    table = Table(Schema(tuple(features), Target.of(outcome)), x, np.array(y, dtype=np.float64), np.arange(len(frame)))
    return Loaded(frame, table, (*raw.notes, *reader.all_notes(), *notes), reading, reader.cell_formats)
