"""This module unpacks the columns of an SPSS or Stata file, with their value labels."""

import io
from dataclasses import dataclass
from typing import Any

from treeviz.errors import TreevizError
from treeviz.files import limits
from treeviz.messages import msg

SPSS = (b"$FL2", b"$FL3")


@dataclass(frozen=True)
class LabelledColumn:
    name: str
    cells: Any  # a pandas Series
    labels: dict[Any, str]  # keyed by code
    measure: str  # SPSS's "nominal", "ordinal" or "scale", or else "unknown"


def unpack(content: bytes, encoding: str | None) -> list[LabelledColumn]:
    """Return a file's columns. A value that the file declares to be missing is returned as missing."""
    import pyreadstat  # slow to import, and only the child process needs it

    read = pyreadstat.read_sav if content.startswith(SPSS) else pyreadstat.read_dta
    try:
        _, metadata = read(io.BytesIO(content), metadataonly=True, encoding=encoding)
        limits.check_shape(metadata.number_rows or 0, metadata.number_columns)
        frame, metadata = read(io.BytesIO(content), encoding=encoding, row_limit=limits.ROWS + 1)
    except (pyreadstat.ReadstatError, pyreadstat.PyreadstatError, UnicodeError, OverflowError):
        fault = msg("The SPSS or Stata file is damaged, or in another encoding. Save it again, or as CSV.")
        raise TreevizError(fault) from None
    labels, measures = metadata.variable_value_labels, metadata.variable_measure
    return [
        LabelledColumn(name, cells, labels.get(name, {}), measures.get(name, "unknown"))
        for name, cells in frame.items()
    ]
