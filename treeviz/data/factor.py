"""This module stores a text column as its distinct values and codes, so that each value is tidied only once."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
import pyarrow as pa
from numpy.typing import NDArray

from treeviz.files.strings import as_arrow, as_series

Codes = NDArray[np.int32]


def _factorized(texts: pa.ChunkedArray) -> tuple[pa.ChunkedArray, Codes]:
    encoded = texts.dictionary_encode().combine_chunks()
    codes = encoded.indices.fill_null(-1) if encoded.null_count else encoded.indices
    return pa.chunked_array([encoded.dictionary]), codes.to_numpy()


@dataclass(frozen=True, eq=False)
class Factor:
    """A `Factor` holds a text column with its distinct values, called levels, and each cell's level."""

    cells: pd.Series
    levels: pa.ChunkedArray  # in order of first appearance
    codes: Codes  # each cell's index in `levels`, or -1 if it is missing

    @classmethod
    def from_cells(cls, cells: pd.Series) -> "Factor":
        return cls(cells, *_factorized(as_arrow(cells)))

    def counts(self) -> dict[str, int]:
        return dict(zip(self.levels.to_pylist(), np.bincount(self.codes + 1)[1:].tolist(), strict=True))

    def recoded(self, labels: pa.ChunkedArray) -> "Factor":
        """Return the factor with a new label for each level. Equal labels merge, and a null makes its cells missing."""
        if labels.equals(self.levels):
            return self
        levels, new_codes = _factorized(labels)
        codes = np.append(new_codes, np.int32(-1)).take(self.codes)
        return Factor(as_series(levels.take(pa.array(codes, mask=codes < 0)), self.cells.index), levels, codes)
