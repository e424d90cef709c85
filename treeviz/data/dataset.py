"""From named columns of cells to a table whose columns have types and roles. `build` lists the steps."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace

import pandas as pd

from treeviz.data.bins import as_bins
from treeviz.data.columns import filled_columns, read_column, read_columns
from treeviz.data.counts import count_note, likely_count, read_counts
from treeviz.data.dtypes import is_number, is_time
from treeviz.data.feature import MANY_CATEGORIES, CellFormat
from treeviz.data.guesses import choose_target, choose_task
from treeviz.data.identifiers import choose_features, is_named_as_code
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
from treeviz.messages import Text, listed, msg, plural, quoted

Notes = list[Text]


@dataclass(frozen=True, eq=False)
class Dataset:
    frame: pd.DataFrame = field(repr=False)  # the table as read, with the columns that are ignored
    table: Table = field(repr=False)
    notes: tuple[Text, ...]
    reading: Reading
    cell_formats: Mapping[str, CellFormat]
    kept: pd.Index = field(repr=False)  # where each row of the frame was, before any were left out

    @property
    def schema(self) -> Schema:
        return self.table.schema

    @property
    def ignored(self) -> list[str]:
        in_use = {*self.schema.columns, self.schema.count}
        return [name for name in self.frame.columns if name not in in_use]

    def rows_of(self, part: Table) -> pd.DataFrame:
        """A part of the table as it was read. A counted line says how many of its rows are in the part."""
        rows = self.frame.iloc[part.positions]
        if self.schema.count:
            rows[self.schema.count] = part.copies
        return rows

    def first_order(self, name: str) -> Order:
        """To start from when ordering a column's categories: numbers ascending, and words as they first appear."""
        column = self.frame[name]
        labels = as_categories(name, column)[0].categories
        if len(labels) > MANY_CATEGORIES:
            fault = msg("{column} has {count:,} different values. Up to {most} can be put in order here.")
            raise TreevizError(fault.given(column=quoted(name), count=len(labels), most=MANY_CATEGORIES))
        return tuple(sorted(labels)) if is_number(column) else labels

    def first_edges(self, name: str) -> Edges:
        """To start from when typing a column's edges: those that it has, or else its median."""
        if not is_number(self.frame[name]):
            raise TreevizError(
                msg("Only numbers can be put in bins. Treat {column} as numbers first.", column=quoted(name))
            )
        feature = self.schema.column(name)
        return Edges((feature and feature.edges) or as_bins(name, self.frame[name], 2)[0].edges)


def build(raw: Raw, reading: Reading, roles: Roles) -> Dataset:
    roles = _with_declarations(raw, roles)
    style = Style.of(raw, reading)
    columns = read_columns(style, roles)
    frame, on_empty = filled_columns(columns)
    roles = _with_count(frame, roles, raw)
    count = None if roles.count is None else str(roles.count)
    described = frame.drop(columns=[count], errors="ignore")
    target, on_target = choose_target(described, roles)
    would_be_numbers = [name for name in frame if columns[name].stray and not is_named_as_code(name)]
    features, on_ignored = choose_features(described, target, roles, would_be_numbers)
    _refuse_to_guess(columns, [target, *features])
    counts = read_counts(count, columns[count]) if count else None
    task, on_task = choose_task(frame, target, roles, counts)
    columns[target] = _labels_as_given(columns[target], target, task, style, roles)
    frame, on_rows = _rows_with_target(frame, target, columns[target])
    frame, on_count = _counted_lines(frame, count) if count else (frame, [])
    kept, frame = frame.index, frame.reset_index(drop=True)
    table = encode(frame, features, target, task, roles, columns)
    on_roles = *on_target, *on_ignored, *on_task, *on_rows, *on_count
    notes = *raw.notes, *_on_cells(columns), *on_empty, *on_roles, *_warnings(table.schema)
    formats = {name: column.cell_format for name, column in columns.items()}
    return Dataset(frame, table, notes, reading, formats, kept)


def _with_declarations(raw: Raw, roles: Roles) -> Roles:
    """By name, and with what the source declares wherever the user has not chosen."""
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
    """A column that looks like counts does count, unless the user has given it another role."""
    if roles.count is not None and roles.count == roles.target:
        raise TreevizError(
            msg("{column} cannot be both the target and the count. Choose another.", column=quoted(roles.count))
        )
    likely = likely_count(frame) if roles.count is None and not raw.is_verbatim else None
    if likely is None or likely in (roles.target, *roles.types, *(roles.ignore or ())):
        return roles
    return replace(roles, types={**roles.types, likely: COUNT})


def _refuse_to_guess(columns: Columns, in_use: list[str]) -> None:
    """Only a column that is used is worth a question. Under a name such as InvoiceNo, C5363 is one more code."""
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
    """Predictions must equal the user's labels: a DataFrame's text stays text, and a word among 1, 2, 3 is a class."""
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


def _on_cells(columns: Columns) -> Notes:
    markers = dict.fromkeys(marker for column in columns.values() for marker in column.cell_format.markers if marker)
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
