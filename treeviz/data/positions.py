"""This module names the columns of a table to predict that has no header, by their positions."""

import re
from collections.abc import Iterator
from dataclasses import replace

import pandas as pd

from treeviz.data.feature import Feature
from treeviz.data.schema import Schema
from treeviz.errors import TreevizError
from treeviz.files.cells import kind_of
from treeviz.files.grid import first_known
from treeviz.files.raw import Raw
from treeviz.files.text import column_number, folded
from treeviz.messages import Text, listed, msg, plural, quoted

Layouts = dict[Text, list[str]]  # column names, keyed by the note that describes them


def _layouts(schema: Schema) -> Layouts:
    """Return the lists of training columns that a file without a header may hold, the likeliest first."""
    target, width = schema.target.name, max(schema.width, *filter(None, map(column_number, schema.columns)))
    in_use = {column_number(name): name for name in schema.columns}
    whole = [in_use.get(number) or re.sub(r"\d+", str(number), target) for number in range(1, width + 1)]
    return {
        msg("Took the columns to be the training table's, in their order."): whole,
        msg("Took the columns to be the training table's, in their order and without the target."): [
            name for name in whole if name != target
        ],
        msg("Took the columns to be the training table's, in their order and without the ignored ones."): [
            name for name in whole if name in schema.columns
        ],
        msg("Took the columns to be the features, in their order."): schema.names,
    }


def _fits(feature: Feature, column: pd.Series) -> bool:
    """Return whether most of a column's first cells could be values of a feature."""
    cells = first_known(column)
    if feature.read_as == "category":
        labels = set(map(folded, feature.categories))
        return sum(folded(cell) in labels for cell in cells) > len(cells) / 2
    return sum(kind_of(cell) == feature.read_as for cell in cells) > len(cells) / 2


def _namings(frame: pd.DataFrame, layouts: Layouts) -> Iterator[tuple[pd.DataFrame, Text]]:
    """Yield the frame under each layout that has as many columns as it does, with the layout's note.

    An empty column is either a margin or a feature with no values. Empty columns between others are seldom margins, so
    they are dropped only if no layout fits otherwise.
    """
    filled = [name for name in frame if (frame[name].str.strip() != "").any()]
    choices = [frame, frame.loc[:, filled[0] : filled[-1]]]
    if not set(map(len, layouts.values())) & {choice.shape[1] for choice in choices}:
        choices = [frame[filled]]
    for choice in choices:
        yield from (
            (choice.set_axis(names, axis=1), note) for note, names in layouts.items() if len(names) == choice.shape[1]
        )


def with_training_names(raw: Raw, schema: Schema) -> Raw:
    """Give the training table's column names to a table that has no header.

    Of the layouts with the right number of columns, take the one in which the most features have fitting values.
    """
    if raw.has_header:
        return raw
    schema = schema.original
    if not all(map(column_number, schema.columns)):
        fault = msg("The table has no header, so its columns cannot be told apart. Add a line that names {columns}.")
        raise TreevizError(fault.given(columns=listed(map(quoted, schema.names), 8)))
    layouts = _layouts(schema)
    namings = list(_namings(raw.frame, layouts))
    if not namings:
        raise TreevizError(
            plural(
                "The table has no header and {count} column, but the training table had {width}. Give the same "
                "columns in the same order, with or without the target.",
                "The table has no header and {count} columns, but the training table had {width}. Give the same "
                "columns in the same order, with or without the target.",
                raw.frame.shape[1],
                width=max(map(len, layouts.values())),
            )
        )
    frame, note = max(namings, key=lambda naming: sum(_fits(each, naming[0][each.name]) for each in schema.features))
    return replace(raw, frame=frame, notes=(*raw.notes, note))
