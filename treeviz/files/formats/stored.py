"""A table's cells as treeviz itself stores them: Parquet, with all that their source said of them."""

from dataclasses import replace

import msgspec
import pandas as pd
import pyarrow as pa

from treeviz.files.raw import Declared, Raw

_KEY = b"treeviz"


class _About(msgspec.Struct):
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
        """Arrow has no type for a mix of objects, such as numbers with a typed word among them."""
        is_mixed = cells.dtype == object and pd.api.types.infer_dtype(cells).startswith("mixed")
        return cells.astype("str") if is_mixed else cells

    declared = [replace(each, name=name) for name, each in raw.declared.items() if name in raw.frame]
    about = _About(
        declared, raw.is_typed, raw.has_header, raw.separator, raw.sheet, raw.has_plain_numbers, raw.hides_percentages
    )
    table = pa.table({name: pa.array(column(cells)) for name, cells in raw.frame.items()})
    pq.write_table(table.replace_schema_metadata({_KEY: msgspec.json.encode(about)}), file := pa.BufferOutputStream())
    return file.getvalue().to_pybytes()


def as_it_was(raw: Raw, schema: pa.Schema) -> Raw:
    """Give a table that was read from Parquet what `as_parquet` kept of it, if anything."""
    if not (kept := (schema.metadata or {}).get(_KEY)):
        return raw
    about = msgspec.json.decode(kept, type=_About)
    fields = msgspec.structs.asdict(about)
    fields["declared"] = {each.name: each for each in about.declared}
    return replace(raw, **fields, sheets=(about.sheet,) if about.sheet else ())
