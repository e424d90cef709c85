"""This module turns named columns of cells into a table whose columns have types and roles. `build` lists the steps."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace

import pandas as pd

from treeviz.data.bins import as_bins
from treeviz.data.columns import filled_columns, read_column, read_columns
from treeviz.data.counts import count_note, likely_count, read_counts
from treeviz.data.dtypes import is_number, is_time
from treeviz.data.feature import MANY_CATEGORIES, CellFormat
from treeviz.data.guesses import choose_target, choose_task
from treeviz.data.identifiers import choose_features, is_identifier, is_named_as_code
from treeviz.data.parsed import Columns, Parsed, Style
from treeviz.data.roles import COUNT, Bins, Column, Edges, Order, Roles, Treatment, read_as
from treeviz.data.schema import Schema
from treeviz.data.table import Table
from treeviz.data.target import Task
from treeviz.data.vectorizing import as_categories, encode
from treeviz.errors import AmbiguousError, TreevizError
from treeviz.files.raw import Raw
from treeviz.files.reading import Reading
from treeviz.files.text import UNKNOWN_MARKERS
from treeviz.lazy import cached_property
from treeviz.messages import Text, listed, msg, plural, quoted

Notes = list[Text]


@dataclass(frozen=True, eq=False)
class Dataset:
    """A `Dataset` holds a table twice: as it was read, in `frame`, and encoded for the engine, in `table`."""

    frame: pd.DataFrame = field(repr=False)  # includes the ignored columns
    table: Table = field(repr=False)
    notes: tuple[Text, ...]
    reading: Reading
    cell_formats: Mapping[str, CellFormat]
    kept: pd.Index = field(repr=False)  # each row's position before any rows were left out

    @property
    def schema(self) -> Schema:
        return self.table.schema

    @property
    def ignored(self) -> list[str]:
        in_use = {*self.schema.columns, self.schema.count}
        return [name for name in self.frame.columns if name not in in_use]

    @cached_property
    def identifier(self) -> str | None:
        """Return the ignored column that names the rows, if there is one."""
        return next((name for name in self.ignored if is_identifier(self.frame, name)), None)

    def rows_of(self, part: Table) -> pd.DataFrame:
        """Return the frame's rows for a part of the table. The count column, if any, has the part's own counts."""
        rows = self.frame.iloc[part.positions]
        if self.schema.count:
            rows[self.schema.count] = part.copies
        return rows

    def first_order(self, name: str) -> Order:
        """Return the initial order of a column's categories: numbers ascending, and words as they first appear."""
        column = self.frame[name]
        labels = as_categories(name, column)[0].categories
        if len(labels) > MANY_CATEGORIES:
            fault = msg("{column} has {count:,} different values. Up to {most} can be put in order here.")
            raise TreevizError(fault.given(column=quoted(name), count=len(labels), most=MANY_CATEGORIES))
        return tuple(sorted(labels)) if is_number(column) else labels

    def first_edges(self, name: str) -> Edges:
        """Return the initial edges for a column's bins: its current edges, or else its median."""
        if not is_number(self.frame[name]):
            raise TreevizError(
                msg("Only numbers can be put in bins. Treat {column} as numbers first.", column=quoted(name))
            )
        feature = self.schema.column(name)
        if feature and feature.edges:
            return Edges(feature.edges)
        return Edges(as_bins(name, self.frame[name], 2)[0].edges)


def build(raw: Raw, reading: Reading, roles: Roles) -> Dataset:
    """Read the columns, choose the count, the target and the features, and encode the rows that have a target."""
    roles = _with_declarations(raw, roles)
    style = Style.infer(raw, reading)
    columns = read_columns(style, roles)
    frame, empty_notes = filled_columns(columns)
    roles = _with_count(frame, roles, raw)
    count = None if roles.count is None else str(roles.count)
    without_count = frame.drop(columns=[count], errors="ignore") if count else frame
    target, target_notes = choose_target(without_count, roles)
    would_be_numbers = [name for name in frame if columns[name].stray and not is_named_as_code(name)]
    features, ignored_notes = choose_features(without_count, target, roles, would_be_numbers)
    _check_ambiguities(columns, [target, *features])
    counts = read_counts(count, columns[count]) if count else None
    task, task_notes = choose_task(frame, target, roles, counts)
    columns[target] = _labels_as_given(columns[target], target, task, style, roles)
    frame, row_notes = _rows_with_target(frame, target, columns[target])
    frame, count_notes = _counted_lines(frame, count) if count else (frame, [])
    kept, frame = frame.index, frame.reset_index(drop=True)
    table = encode(frame, features, target, task, roles, columns)
    role_notes = *target_notes, *ignored_notes, *task_notes, *row_notes, *count_notes
    notes = *raw.notes, *_cell_notes(columns), *empty_notes, *role_notes, *_warnings(table.schema)
    formats = {name: column.cell_format for name, column in columns.items()}
    return Dataset(frame, table, notes, reading, formats, kept)


def _with_declarations(raw: Raw, roles: Roles) -> Roles:
    """Return the roles by column name, with the source's declarations wherever the user has made no choice."""
    if not len(raw.frame):
        raise TreevizError(msg("The table has no rows. Add some."))
    roles = roles.by_name(list(raw.frame.columns))
    types: dict[Column, Treatment] = {name: each.order or each.kind for name, each in raw.declared.items() if each.kind}
    types |= roles.types
    target = next(iter(raw.with_role("target")), None) if roles.target is None else roles.target
    ignore = tuple(raw.with_role("ignored")) if roles.ignore is None and raw.with_role("feature") else roles.ignore
    if target is not None and roles.task == "regression" and read_as(types.get(target, "number")) == "category":
        del types[target]
    return Roles(target, roles.task, ignore, types)


def _with_count(frame: pd.DataFrame, roles: Roles, raw: Raw) -> Roles:
    """Make a column that looks like counts the count column, unless the user has given it another role."""
    if roles.count is not None and roles.count == roles.target:
        raise TreevizError(
            msg("{column} cannot be both the target and the count. Choose another.", column=quoted(roles.count))
        )
    likely = likely_count(frame) if roles.count is None and not raw.is_verbatim else None
    if likely is None or likely in (roles.target, *roles.types, *(roles.ignore or ())):
        return roles
    return replace(roles, types={**roles.types, likely: COUNT})


def _check_ambiguities(columns: Columns, in_use: list[str]) -> None:
    """Raise `AmbiguousError` if a column in use can be read in two ways.

    Text among numbers raises nothing if the column is named like a code: under InvoiceNo, C5363 is just another code.
    """
    for name in in_use:
        column = columns[name]
        if column.ambiguity and not (column.stray and is_named_as_code(name)):
            raise AmbiguousError(column.ambiguity)


def _counted_lines(frame: pd.DataFrame, count: str) -> tuple[pd.DataFrame, Notes]:
    counts = read_counts(count, Parsed(frame[count]))
    notes = [count_note(count, int(counts.sum()))]
    if empty := int((counts == 0).sum()):
        notes.append(
            plural("Left out {count} line that counts no rows.", "Left out {count} lines that count no rows.", empty)
        )
    frame[count] = counts
    return frame[counts > 0], notes


def _labels_as_given(column: Parsed, target: str, task: Task, style: Style, roles: Roles) -> Parsed:
    """Read a classification target again as text if its classes were wrongly taken for numbers or times.

    Predictions must equal the user's labels. So a DataFrame's text stays text, and a word such as "unknown" among 1, 2
    and 3 is a class.
    """
    given = style.raw.frame[target]
    has_word = set(column.cell_format.markers) & set(UNKNOWN_MARKERS) and target not in roles.types
    is_text = has_word or (given.dtype == "str" and (style.raw.is_typed or is_time(column.values)))
    is_text = is_text and not isinstance(roles.types.get(target), Bins)
    if task == "classification" and (is_number(column.values) or is_time(column.values)) and is_text:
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
    return frame.dropna(subset=[target]), [note]


def _cell_notes(columns: Columns) -> Notes:
    markers = dict.fromkeys(marker for column in columns.values() for marker in column.cell_format.markers if marker)
    notes = [note for column in columns.values() for note in column.notes]
    if markers:
        notes.insert(0, msg("Took {markers} as missing values.", markers=listed(map(quoted, markers), 8)))
    return notes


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
