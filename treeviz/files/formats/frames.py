"""This module reads the sources whose columns already have types: DataFrames, Parquet and JSON records."""

import re

import pandas as pd
import pyarrow as pa

from treeviz.errors import TreevizError
from treeviz.files import limits
from treeviz.files.formats import stored
from treeviz.files.raw import Declared, Raw
from treeviz.files.text import unique_names
from treeviz.files.unpacking import parquet, records
from treeviz.files.unpacking.bounds import within_bounds
from treeviz.messages import msg

PARQUET = b"PAR1"
JSON_START = re.compile(r'[\s\[]*\{\s*"|\s*\[\s*\[')
_EXTENSION = b"ARROW:extension:name"
_PANDAS_TYPES = (b"pandas.interval", b"pandas.period")


def _order(dtype: pd.CategoricalDtype) -> tuple[str | int | float, ...]:
    """Return the categories of an ordered type, or else (). All but numbers and booleans become text."""
    labels = dtype.categories if dtype.categories.dtype.kind in "iufb" else dtype.categories.astype("str")
    return tuple(labels.tolist()) if dtype.ordered else ()


def _declared(name: str, dtype: pd.CategoricalDtype) -> Declared:
    """Describe a pandas categorical column. Its labels are exact: NA is a category, and spellings are not merged."""
    return Declared(name, "category", markers=(), is_exact=True, order=_order(dtype))


def from_frame(frame: pd.DataFrame) -> Raw:
    limits.check_shape(*frame.shape)
    names, notes = unique_names(frame.columns)
    dtypes = zip(names, frame.dtypes, strict=True)
    declared = {name: _declared(name, dtype) for name, dtype in dtypes if dtype.name == "category"}
    return Raw(frame.set_axis(names, axis=1).reset_index(drop=True), tuple(notes), declared, is_typed=True)


def _with_pandas_types(table: pa.Table) -> pa.Table:
    """Restore pandas' interval and period columns, which arrive as tagged records and numbers.

    Arrow applies the tags only while it reads a stream, so the table is written to one and read back.
    """
    if not any((field.metadata or {}).get(_EXTENSION) in _PANDAS_TYPES for field in table.schema):
        return table
    pa.array(pd.arrays.IntervalArray.from_breaks([0, 1]))  # pandas registers its types on their first use
    stream = pa.BufferOutputStream()
    with pa.ipc.new_stream(stream, table.schema) as writer:
        writer.write_table(table)
    return pa.ipc.open_stream(stream.getvalue()).read_all()


def from_arrow(table: pa.Table) -> Raw:
    if nested := [field.name for field in table.schema if pa.types.is_nested(field.type)]:
        raise TreevizError(
            msg("The column {column} holds lists or records. Save a table of plain values.", column=nested[0])
        )
    frame = table.to_pandas(ignore_metadata=True)
    return from_frame(frame.drop(columns=frame.filter(like="__index_level_").columns))


def read_parquet(content: bytes) -> Raw:
    table = _with_pandas_types(within_bounds(parquet.unpack, content))
    try:
        return stored.with_metadata(from_arrow(table), table.schema)
    except TreevizError:
        raise
    except (pa.ArrowException, ValueError):
        raise TreevizError(msg("The Parquet file is damaged. Save it again, or as CSV.")) from None


def read_json(text: str) -> Raw:
    """Read JSON that holds a table, such as a list of records or one record on each line."""
    return from_arrow(within_bounds(records.unpack, text))
