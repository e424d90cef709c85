"""From named columns of cells to a table whose columns have types and roles. `build` lists the steps."""

from collections.abc import Mapping
from dataclasses import dataclass, field

import pandas as pd

from treeviz.data.columns import Columns, Parsed, Style, filled_columns, is_number, read_column, read_columns, style_of
from treeviz.data.feature import CellFormat
from treeviz.data.guesses import choose_target, choose_task
from treeviz.data.identifiers import choose_features
from treeviz.data.roles import Roles
from treeviz.data.schema import Schema
from treeviz.data.table import Table
from treeviz.data.target import Task
from treeviz.data.vectorizing import encode
from treeviz.errors import TreevizError
from treeviz.files.raw import Raw
from treeviz.files.reading import Reading
from treeviz.messages import Text, listed, msg, plural, quoted

Notes = list[Text]


@dataclass(frozen=True, eq=False)
class Dataset:
    frame: pd.DataFrame = field(repr=False)  # the table as read, with the columns that are ignored
    table: Table = field(repr=False)
    notes: tuple[Text, ...]
    reading: Reading
    cell_formats: Mapping[str, CellFormat]

    @property
    def schema(self) -> Schema:
        return self.table.schema

    @property
    def ignored(self) -> list[str]:
        in_use = set(self.schema.columns)
        return [name for name in self.frame.columns if name not in in_use]


def build(raw: Raw, reading: Reading, roles: Roles) -> Dataset:
    roles = _with_declarations(raw, roles)
    style = style_of(raw, reading)
    columns = read_columns(style, roles)
    frame, on_empty = filled_columns(columns)
    target, on_target = choose_target(frame, roles)
    would_be_numbers = [name for name in frame if columns[name].stray and frame[name].dtype == "str"]
    features, on_ignored = choose_features(frame, target, roles, would_be_numbers)
    task, on_task = choose_task(frame, target, roles)
    columns[target] = _labels_as_given(columns[target], target, task, style, roles)
    frame, on_rows = _rows_with_target(frame, target, columns[target])
    table = encode(frame, features, target, task, roles, columns)
    notes = raw.notes, _on_cells(columns), on_empty, on_target, on_ignored, on_task, on_rows, _warnings(table.schema)
    formats = {name: column.cell_format for name, column in columns.items()}
    return Dataset(frame, table, tuple(note for part in notes for note in part), reading, formats)


def _with_declarations(raw: Raw, roles: Roles) -> Roles:
    """By name, and with what the source declares wherever the user has not chosen."""
    if not len(raw.frame):
        raise TreevizError(msg("The table has no rows. Add some."))
    roles = roles.by_name(list(raw.frame.columns))
    types: dict[str | int, str | int] = {name: each.kind for name, each in raw.declared.items() if each.kind}
    types |= roles.types
    target = next(iter(raw.with_role("target")), None) if roles.target is None else roles.target
    ignore = tuple(raw.with_role("ignored")) if roles.ignore is None and raw.with_role("feature") else roles.ignore
    if target is not None and roles.task == "regression" and types.get(target) == "category":
        del types[target]
    return Roles(target, roles.task, ignore, types)


def _labels_as_given(column: Parsed, target: str, task: Task, style: Style, roles: Roles) -> Parsed:
    """Predictions must equal the user's labels: a DataFrame's text stays text, and a word among 1, 2, 3 is a class."""
    given, has_word = style.raw.frame[target], column.stray and target not in roles.types
    is_text = has_word or (style.raw.is_typed and given.dtype == "str")
    if task == "classification" and is_number(column.values) and is_text:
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


def _on_cells(columns: Columns) -> Notes:
    markers = dict.fromkeys(marker for column in columns.values() for marker in column.markers)
    notes = [note for column in columns.values() for note in column.notes]
    return (
        [msg("Took {markers} as missing values.", markers=listed(map(quoted, markers), 8)), *notes]
        if markers
        else notes
    )


def _warnings(schema: Schema) -> Notes:
    return [
        msg(
            "{column} has {count:,} different values. A tree can overfit them, so consider ignoring it.",
            column=quoted(feature.name),
            count=len(feature.categories),
        )
        for feature in schema.features
        if feature.has_many_values
    ]
