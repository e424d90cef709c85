"""This module stores a raw table as Parquet, with metadata that keeps what the table's source said about it."""

from dataclasses import replace

import msgspec
import pandas as pd
import pyarrow as pa

from treeviz.files.raw import Declared, Raw

_KEY = b"treeviz"


class _Metadata(msgspec.Struct):
    declared: list[Declared]
    is_typed: bool
    has_header: bool
    separator: str
    sheet: str
    has_plain_numbers: bool = False
    hides_percentages: bool = False


def as_parquet(raw: Raw) -> bytes:
    import pyarrow.parquet as pq  # slow to import

    def column(cells: pd.Series) -> pd.Series:
        """Convert a column of mixed objects, such as numbers and a typed word, to text. Arrow has no type for a mix."""
        is_mixed = cells.dtype == object and pd.api.types.infer_dtype(cells).startswith("mixed")
        return cells.astype("str") if is_mixed else cells

    declared = [replace(each, name=name) for name, each in raw.declared.items() if name in raw.frame]
    metadata = _Metadata(
        declared, raw.is_typed, raw.has_header, raw.separator, raw.sheet, raw.has_plain_numbers, raw.hides_percentages
    )
    table = pa.table({name: pa.array(column(cells)) for name, cells in raw.frame.items()})
    file = pa.BufferOutputStream()
    pq.write_table(table.replace_schema_metadata({_KEY: msgspec.json.encode(metadata)}), file)
    return file.getvalue().to_pybytes()


def with_metadata(raw: Raw, schema: pa.Schema) -> Raw:
    """Restore the metadata that `as_parquet` stored, if there is any, to a table that was read from Parquet."""
    if not (kept := (schema.metadata or {}).get(_KEY)):
        return raw
    metadata = msgspec.json.decode(kept, type=_Metadata)
    fields = msgspec.structs.asdict(metadata)
    fields["declared"] = {each.name: each for each in metadata.declared}
    return replace(raw, **fields, sheets=(metadata.sheet,) if metadata.sheet else ())
