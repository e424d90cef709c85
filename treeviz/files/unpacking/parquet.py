"""This module unpacks the columns of a Parquet file."""

import pyarrow as pa

from treeviz.errors import TreevizError
from treeviz.files import limits
from treeviz.messages import msg


def _full_size(column: pa.ChunkedArray) -> int:
    """Return a column's size in bytes with every repeat of a category written out, as it will be once it is read."""
    is_coded = pa.types.is_dictionary(column.type)
    return sum((chunk.dictionary_decode() if is_coded else chunk).nbytes for chunk in column.chunks)


def _without_views(table: pa.Table) -> pa.Table:
    """Cast Arrow's view types to plain ones. pandas has no type for views, and they hide the size of repeated text."""
    plain = {pa.string_view(): pa.large_string(), pa.binary_view(): pa.large_binary()}
    return table.cast(pa.schema((f.with_type(plain.get(f.type, f.type)) for f in table.schema), table.schema.metadata))


def _as_text(column: pa.ChunkedArray) -> pa.ChunkedArray:
    """Decode a binary column, since some programs write text as bytes. Bytes that are not UTF-8 become hexadecimal."""
    kind = column.type.value_type if pa.types.is_dictionary(column.type) else column.type
    kind = getattr(kind, "storage_type", kind)
    if not (pa.types.is_binary(kind) or pa.types.is_large_binary(kind) or pa.types.is_fixed_size_binary(kind)):
        return column
    cells = column.cast(kind).cast(pa.large_binary())
    try:
        return cells.cast(pa.large_string())
    except pa.ArrowInvalid:
        return pa.chunked_array([[cell and cell.hex() for cell in cells.to_pylist()]], pa.large_string())


def _with_text(table: pa.Table) -> pa.Table:
    for position, (field, column) in enumerate(zip(table.schema, table.columns, strict=True)):
        if (text := _as_text(column)) is not column:
            table = table.set_column(position, field.name, text)
    return table


def unpack(content: bytes) -> pa.Table:
    import pyarrow.parquet as pq  # slow to import, and only the child process needs it

    try:
        file = pq.ParquetFile(pa.BufferReader(content))
        limits.check_shape(file.metadata.num_rows, len(file.schema_arrow))
        table = _without_views(file.read(use_threads=False))
        limits.check_unpacked(sum(map(_full_size, table.columns)))
        table = _with_text(table)
    except MemoryError:  # Arrow's MemoryError is also an ArrowException, but does not mean damage
        raise
    except (pa.ArrowException, OSError):
        raise TreevizError(msg("The Parquet file is damaged. Save it again, or as CSV.")) from None
    return table
