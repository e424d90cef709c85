"""The columns of an SPSS or Stata file, and what it says of them."""

import io
from dataclasses import dataclass
from typing import Any

from treeviz.errors import TreevizError
from treeviz.files import limits
from treeviz.messages import msg

SPSS = (b"$FL2", b"$FL3")


@dataclass(frozen=True)
class Column:
    name: str
    cells: Any  # a pandas Series
    labels: dict[Any, str]  # by the code that stands for each
    measure: str  # SPSS's "nominal", "ordinal" or "scale", or else "unknown"


def unpack(content: bytes, encoding: str | None) -> list[Column]:
    """A value that the file declares to be missing comes back as missing."""
    import pyreadstat  # slow to import, and only the child process needs it

    read = pyreadstat.read_sav if content.startswith(SPSS) else pyreadstat.read_dta
    try:
        _, about = read(io.BytesIO(content), metadataonly=True, encoding=encoding)
        limits.check_shape(about.number_rows or 0, about.number_columns)
        frame, about = read(io.BytesIO(content), encoding=encoding, row_limit=limits.ROWS + 1)
    except (pyreadstat.ReadstatError, pyreadstat.PyreadstatError, UnicodeError, OverflowError):
        fault = msg("The SPSS or Stata file is damaged, or in another encoding. Save it again, or as CSV.")
        raise TreevizError(fault) from None
    labels, measures = about.variable_value_labels, about.variable_measure
    return [Column(name, cells, labels.get(name, {}), measures.get(name, "unknown")) for name, cells in frame.items()]
