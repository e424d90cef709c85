"""Sources that have types of their own: DataFrames and Parquet."""

import io

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from treeviz.errors import TreevizError
from treeviz.files import limits
from treeviz.files.raw import Raw
from treeviz.files.text import unique_names
from treeviz.messages import msg

PARQUET = b"PAR1"


def from_frame(frame: pd.DataFrame) -> Raw:
    limits.check_shape(*frame.shape)
    names, notes = unique_names(frame.columns)
    declared = tuple(name for name, dtype in zip(names, frame.dtypes, strict=True) if dtype.name == "category")
    return Raw(frame.set_axis(names, axis=1).reset_index(drop=True), tuple(notes), is_typed=True, categorical=declared)


def _is_coded_text(kind: pa.DataType) -> bool:
    return pa.types.is_dictionary(kind) and not pa.types.is_primitive(kind.value_type)


def read_parquet(content: bytes) -> Raw:
    try:
        file = pq.ParquetFile(io.BytesIO(content))
        about, schema = file.metadata, file.schema_arrow
        limits.check_shape(about.num_rows, about.num_columns)
        limits.check_unpacked(sum(about.row_group(group).total_byte_size for group in range(about.num_row_groups)))
        if nested := [field.name for field in schema if pa.types.is_nested(field.type)]:
            raise TreevizError(
                msg("The column {column} holds lists or records. Save a table of plain values.", column=nested[0])
            )
        # Repeated text is stored once, so its full size is known only after reading it that way.
        table = pq.ParquetFile(io.BytesIO(content), read_dictionary=schema.names).read()
        chunks = [c for column in table.columns for c in column.chunks if _is_coded_text(c.type)]
        limits.check_unpacked(sum(pc.sum(pc.binary_length(c.dictionary).take(c.indices)).as_py() or 0 for c in chunks))
        frame = table.cast(schema).to_pandas(ignore_metadata=True)
        return from_frame(frame.drop(columns=frame.filter(like="__index_level_").columns))
    except (pa.ArrowException, OSError):
        raise TreevizError(msg("The Parquet file is damaged. Save it again, or as CSV.")) from None
