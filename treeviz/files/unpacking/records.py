"""The columns of a JSON file of records."""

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
    """Take one JSON value, or one on each line. Python's parser also takes NaN, which Python writes."""
    try:
        return json.loads(text)
    except json.JSONDecodeError:
        return [json.loads(line) for line in text.split("\n") if line.strip()]


def _are_records(value: Any) -> bool:
    return isinstance(value, list) and bool(value) and all(isinstance(each, dict) for each in value)


def _records(value: Any) -> list[dict[str, Any]]:
    """They may be the only list within an object, as a web service sends them, or by column, as pandas does."""
    if isinstance(value, dict) and len(value) > 1 and _are_records(list(value.values())):
        rows = dict.fromkeys(row for cells in value.values() for row in cells)
        limits.check_shape(len(rows), len(value))
        value = [{name: cells.get(row) for name, cells in value.items()} for row in rows]
    lists = [each for each in value.values() if isinstance(each, list)] if isinstance(value, dict) else [value]
    if len(lists) != 1 or not _are_records(lists[0]):
        raise TreevizError(_NO_RECORDS)
    return lists[0]


def _flat(record: dict[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    for key, value in record.items():
        if isinstance(value, dict):
            yield from _flat(value, f"{prefix}{key}.")
        else:
            yield prefix + key, value


def _column(cells: list[Any]) -> pa.Array:
    """A column of mixed types becomes text, as it would be in any other file."""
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
