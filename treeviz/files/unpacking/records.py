"""This module unpacks the columns of a JSON file of records."""

import json
from collections.abc import Iterator
from typing import Any

import pyarrow as pa

from treeviz.errors import TreevizError
from treeviz.files import limits
from treeviz.messages import msg

_NO_RECORDS = msg(
    "The file is JSON, but not a list of records. A saved tree opens on the Predict page, or with open_tree."
)


def _parsed(text: str) -> Any:
    """Parse one JSON value, or else one on each line. Python's parser is used because it accepts NaN."""
    try:
        return json.loads(text)
    except json.JSONDecodeError:
        return [json.loads(line) for line in text.split("\n") if line.strip()]


def _are_records(value: Any) -> bool:
    return isinstance(value, list) and bool(value) and all(isinstance(each, dict) for each in value)


def _by_row(table: dict[str, dict[str, Any]]) -> list[dict[str, Any]]:
    """Return records from an object of objects, which pandas writes either by column or by row.

    It is by row if the inner keys are not numbers, and either the outer keys are or an inner object mixes types.
    """
    inner = list(table.values())
    are_mixed = any(len({type(cell) is str for cell in each.values() if cell is not None}) > 1 for each in inner)
    if not all(map(str.isdecimal, inner[0])) and (are_mixed or all(map(str.isdecimal, table))):
        return inner
    rows = dict.fromkeys(row for cells in inner for row in cells)
    limits.check_shape(len(rows), len(table))
    return [{name: cells.get(row) for name, cells in table.items()} for row in rows]


def _under_names(names: Any, rows: Any) -> list[dict[str, Any]]:
    """Return records from column names and rows, or [] unless every row is a list with a cell for each name."""
    are_rows = isinstance(rows, list) and all(isinstance(cells, list) for cells in (names, *rows))
    if not (are_rows and rows) or any(len(cells) != len(names) for cells in rows):
        return []
    from treeviz.files.text import unique_names  # imports pandas, which only this layout needs

    unique = unique_names(names)[0]
    return [dict(zip(unique, cells, strict=True)) for cells in rows]


def _records(value: Any) -> list[dict[str, Any]]:
    """Find the records in a JSON value, and refuse a value that has none, such as a saved tree.

    The records may be the longest list within an object, as web services send them.
    """
    if isinstance(value, dict) and (rows := _under_names(value.get("columns"), value.get("data"))):
        return rows
    if isinstance(value, dict) and len(value) > 1 and _are_records(list(value.values())):
        return _by_row(value)
    candidates = value.values() if isinstance(value, dict) and not {"format", "nodes"} <= value.keys() else [value]
    if not (lists := list(filter(_are_records, candidates))):
        raise TreevizError(_NO_RECORDS)
    return max(lists, key=len)


def _flat(record: dict[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    for key, value in record.items():
        if isinstance(value, dict):
            yield from _flat(value, f"{prefix}{key}.")
        else:
            yield prefix + key, value


def _column(cells: list[Any]) -> pa.Array:
    """Return cells as an Arrow array. A column of mixed types becomes text, as it would be in any other file."""
    try:
        return pa.array(cells, from_pandas=True)
    except (pa.ArrowException, OverflowError):
        return pa.array([cell if isinstance(cell, str | None) else json.dumps(cell) for cell in cells])


def unpack(text: str) -> pa.Table:
    try:
        rows = [dict(_flat(record)) for record in _records(_parsed(text))]
        # The fullest record gives the order, since a key that the first one lacks would otherwise come last.
        names = list(dict.fromkeys(name for row in (max(rows, key=len), *rows) for name in row))
        limits.check_shape(len(rows), len(names))
        return pa.table({name: _column([row.get(name) for row in rows]) for name in names})
    except (json.JSONDecodeError, RecursionError, UnicodeError):
        raise TreevizError(msg("The file starts as JSON, but is damaged or cut short. Save it again.")) from None
