"""From named columns of cells to a table whose columns have types and roles. `build` lists the steps."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace

import numpy as np
import pandas as pd

from treeviz.data.columns import Parsed, Style, is_number, read_column, style_of
from treeviz.data.feature import CellFormat
from treeviz.data.guesses import guess_target, guess_task, is_identifier
from treeviz.data.roles import Roles
from treeviz.data.schema import Schema
from treeviz.data.table import Table
from treeviz.data.target import Target, Task
from treeviz.data.vectorizing import vectorized
from treeviz.errors import TreevizError
from treeviz.files import limits
from treeviz.files.raw import Raw
from treeviz.files.reading import Reading
from treeviz.messages import Text, listed, msg, plural, quoted, sentences

Columns = dict[str, Parsed]
Notes = list[Text]


@dataclass(frozen=True, eq=False)
class Loaded:
    frame: pd.DataFrame = field(repr=False)  # the table as read, with the columns that are ignored
    table: Table = field(repr=False)
    notes: tuple[Text, ...]
    reading: Reading
    cell_formats: Mapping[str, CellFormat]  # of the columns whose text was read as numbers or dates

    @property
    def schema(self) -> Schema:
        return self.table.schema

    @property
    def ignored(self) -> list[str]:
        in_use = set(self.schema.columns)
        return [name for name in self.frame.columns if name not in in_use]


def build(raw: Raw, reading: Reading, roles: Roles) -> Loaded:
    roles = _with_declared_types(raw, roles)
    style = style_of(raw, reading)
    columns = _read_columns(style, roles)
    frame, on_empty = _filled_columns(columns)
    target, on_target = _choose_target(frame, roles)
    features, on_ignored = _choose_features(frame, target, roles, columns)
    task, on_task = _choose_task(frame, target, roles)
    columns[target] = _labels_as_given(columns[target], target, task, style)
    frame, on_rows = _rows_with_target(frame, target, columns[target])
    table = _encode(frame, features, target, task, roles, columns)
    notes = raw.notes, _on_cells(columns), on_empty, on_target, on_ignored, on_task, on_rows, _warnings(table.schema)
    formats = {name: column.cell_format for name, column in columns.items() if column.cell_format}
    return Loaded(frame, table, tuple(note for part in notes for note in part), reading, formats)


def _with_declared_types(raw: Raw, roles: Roles) -> Roles:
    """By name, and with the categories that the source declares."""
    if not len(raw.frame):
        raise TreevizError(msg("The table has no rows. Add some."))
    roles = roles.by_name(list(raw.frame.columns))
    types: dict[str | int, str | int] = {**dict.fromkeys(raw.categorical, "category"), **roles.types}
    if roles.target is not None and roles.task == "regression" and types.get(roles.target) == "category":
        del types[roles.target]
    return replace(roles, types=types)


def _read_columns(style: Style, roles: Roles) -> Columns:
    kinds = {name: "number" if isinstance(kind, int) else kind for name, kind in roles.types.items()}
    return {name: read_column(name, cells, style, kinds.get(name)) for name, cells in style.raw.frame.items()}


def _filled_columns(columns: Columns) -> tuple[pd.DataFrame, Notes]:
    empty = [name for name, column in columns.items() if column.values.isna().all()]
    if emptied := [name for name in empty if columns[name].stray]:
        raise TreevizError(
            msg("No cell of {column} fits the type that was chosen for it. Choose another.", column=quoted(emptied[0]))
        )
    frame = pd.DataFrame(
        {name: column.values.array for name, column in columns.items() if name not in empty}, copy=False
    )
    return frame, [msg("Left out empty columns: {columns}.", columns=listed(map(quoted, empty)))] if empty else []


def _choose_target(frame: pd.DataFrame, roles: Roles) -> tuple[str, Notes]:
    if roles.target is not None and roles.target not in frame:
        raise TreevizError(
            msg("The target {column} is empty. Fill it in, or choose another column.", column=quoted(roles.target))
        )
    if frame.shape[1] < 2:
        raise TreevizError(
            msg(
                "The table has only one column with values, or none, but a tree needs a target and a feature. "
                "If the file has more, choose its separator."
            )
        )
    if roles.target is not None:
        return str(roles.target), []
    guess = guess_target(frame.drop(columns=list(roles.ignore or ()), errors="ignore")) or guess_target(frame)
    if guess is None:
        raise TreevizError(
            msg(
                "Every column holds over {most} different texts or dates, which is too many classes to predict. "
                "If some hold numbers, choose their type or the decimal mark.",
                most=limits.CLASSES,
            )
        )
    return guess[0], [guess[1]]


def identifiers_note(names: list[str]) -> Text:
    columns = listed(map(quoted, names))
    return plural(
        "Ignored {columns}: it looks like an ID.", "Ignored {columns}: they look like IDs.", len(names), columns=columns
    )


def _choose_features(frame: pd.DataFrame, target: str, roles: Roles, columns: Columns) -> tuple[list[str], Notes]:
    others = [name for name in frame.columns if name != target and name not in (roles.ignore or ())]
    if not others:
        raise TreevizError(msg("Every column but the target is ignored. Keep at least one feature."))
    if roles.ignore is not None:
        return others, []
    found = [name for name in others if not columns[name].stray and is_identifier(frame, name)]
    found = found[: len(others) - 1]  # one feature must stay
    return [name for name in others if name not in found], [identifiers_note(found)] if found else []


def _choose_task(frame: pd.DataFrame, target: str, roles: Roles) -> tuple[Task, Notes]:
    values, column = frame[target].dropna(), quoted(target)
    if roles.task == "regression":
        if not is_number(values):
            raise TreevizError(
                msg(
                    "Regression needs numbers, but {column} holds other values. Correct them, or classify.",
                    column=column,
                )
            )
        return "regression", []
    if roles.task or roles.types.get(target, "number") != "number" or not is_number(values):
        return "classification", []
    if guess_task(values) == "regression":
        return "regression", [msg("Took the numbers in {column} as amounts to predict.", column=column)]
    return "classification", [
        msg("Took the numbers in {column} as classes, since they are few and whole.", column=column)
    ]


def _labels_as_given(column: Parsed, target: str, task: Task, style: Style) -> Parsed:
    """Predictions must equal the user's labels, so classes that a DataFrame holds as text stay text."""
    given = style.raw.frame[target]
    if task == "classification" and style.raw.is_typed and is_number(column.values) and given.dtype == "str":
        return read_column(target, given, style, "category")
    return column


def _rows_with_target(frame: pd.DataFrame, target: str, column: Parsed) -> tuple[pd.DataFrame, Notes]:
    frame = frame.copy(deep=False)
    frame[target] = column.values.array
    if not (count := frame[target].isna().sum()):
        return frame, []
    note = plural(
        "Left out {count} row without a value for {column}.",
        "Left out {count} rows without a value for {column}.",
        count,
        column=quoted(target),
    )
    return frame.dropna(subset=[target], ignore_index=True), [note]


def _encode(frame: pd.DataFrame, names: list[str], target: str, task: Task, roles: Roles, columns: Columns) -> Table:
    x, features = np.empty((len(names), len(frame))), []
    for index, name in enumerate(names):
        feature, x[index] = vectorized(name, frame[name], roles.types.get(name))
        features.append(replace(feature, cell_format=columns[name].cell_format or CellFormat()))
    classes = bins if isinstance(bins := roles.types.get(target), int) else "category"
    outcome, y = vectorized(target, frame[target], classes if task == "classification" else None)
    if len(outcome.categories) > limits.CLASSES:
        raise TreevizError(_too_many_classes(target, len(outcome.categories), columns[target].stray))
    return Table(Schema(tuple(features), Target.of(outcome)), x, np.array(y, dtype=np.float64), np.arange(len(frame)))


def _too_many_classes(target: str, count: int, stray: str | None) -> Text:
    return sentences(
        msg(
            "The target {column} has {count:,} classes, over the limit of {most}.",
            column=quoted(target),
            count=count,
            most=limits.CLASSES,
        ),
        msg("It would be numbers but for {text}.", text=quoted(stray)) if stray else "",
        msg("Choose another target, or regression if it holds amounts."),
    )


def _on_cells(columns: Columns) -> Notes:
    markers = dict.fromkeys(marker for column in columns.values() for marker in column.markers)
    notes = [note for column in columns.values() for note in column.notes]
    return [msg("Took {markers} for gaps.", markers=listed(map(quoted, markers), 8)), *notes] if markers else notes


def _warnings(schema: Schema) -> Notes:
    return [
        msg(
            "{column} has {count:,} different values. A tree can learn them by heart, so consider ignoring it.",
            column=quoted(feature.name),
            count=len(feature.categories),
        )
        for feature in schema.features
        if feature.has_many_values
    ]
