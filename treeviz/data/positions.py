"""Which column is which, in a table to predict that has no header."""

from collections.abc import Iterator

import pandas as pd

from treeviz.data.feature import Feature
from treeviz.data.schema import Schema
from treeviz.errors import TreevizError
from treeviz.files.cells import MISSING, kind_of
from treeviz.files.grid import HEAD_ROWS
from treeviz.files.raw import Raw
from treeviz.files.text import column_number, folded, trimmed
from treeviz.messages import Text, listed, msg, plural, quoted

Layout = list[Feature | None]  # None stands for an ignored column


def _layouts(schema: Schema) -> list[tuple[Layout, Text]]:
    """What of the training table such a file may hold, the likeliest first."""
    placed = {column_number(column.name): column for column in (*schema.features, schema.target)}
    whole = [placed.get(number) for number in range(1, max(schema.width, *filter(None, placed)) + 1)]
    return [
        (whole, msg("Took the columns to be the training table's, in their order.")),
        (
            [column for column in whole if column is not schema.target],
            msg("Took the columns to be the training table's, in their order and without the target."),
        ),
        (
            [*filter(None, whole)],
            msg("Took the columns to be the training table's, in their order and without the ignored ones."),
        ),
        ([*schema.features], msg("Took the columns to be the features, in their order.")),
    ]


def _fits(column: Feature, cells: list[str]) -> bool:
    if column.is_categorical and not column.edges:
        labels = set(map(folded, column.categories))
        return sum(folded(cell) in labels for cell in cells) > len(cells) / 2
    return sum(kind_of(cell) == ("date" if column.is_date else "number") for cell in cells) > len(cells) / 2


def _readings(frame: pd.DataFrame, schema: Schema) -> Iterator[tuple[int, dict[str, str], Text]]:
    """Each way to name the columns, with the number of features that it fills with values of their kind."""
    cells = {name: [c for c in map(trimmed, frame[name].head(HEAD_ROWS)) if c not in MISSING] for name in frame}
    names, layouts = list(frame.columns), _layouts(schema)
    filled = [name for name in names if (frame[name].str.strip() != "").any()]
    # An empty column is a margin, or a feature that is missing throughout. Between others it is seldom a margin.
    choices = [names, names[names.index(filled[0]) : names.index(filled[-1]) + 1]]
    if not {len(layout) for layout, _ in layouts} & set(map(len, choices)):
        choices = [filled]
    for choice in choices:
        for layout, note in (each for each in layouts if len(each[0]) == len(choice)):
            pairs = [(name, column) for name, column in zip(choice, layout, strict=True) if column]
            fit = sum(_fits(column, cells[name]) for name, column in pairs if column is not schema.target)
            yield fit, {column.name: name for name, column in pairs}, note


def names_by_position(raw: Raw, schema: Schema) -> tuple[dict[str, str], Text]:
    """For each column of the schema its name in the table, and a note of how the table was understood."""
    if not all(map(column_number, schema.columns)):
        fault = msg("The table has no header, so its columns cannot be told apart. Add a line that names {columns}.")
        raise TreevizError(fault.given(columns=listed(map(quoted, schema.names), 8)))
    best = max(_readings(raw.frame, schema), key=lambda reading: reading[0], default=None)
    if best is None:
        raise TreevizError(
            plural(
                "The table has no header and {count} column, but the training table had {width}. Give the same "
                "columns in the same order, with or without the target.",
                "The table has no header and {count} columns, but the training table had {width}. Give the same "
                "columns in the same order, with or without the target.",
                raw.frame.shape[1],
                width=len(_layouts(schema)[0][0]),
            )
        )
    return best[1:]
