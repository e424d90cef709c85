"""A column of text as its distinct values, so that each is tidied once however many rows have it."""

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
    cells: pd.Series
    levels: pa.ChunkedArray  # in order of first appearance
    codes: Codes  # each cell's place among them, or -1 if it is missing

    @classmethod
    def of(cls, cells: pd.Series) -> "Factor":
        return cls(cells, *_factorized(as_arrow(cells)))

    def counts(self) -> dict[str, int]:
        return dict(zip(self.levels.to_pylist(), np.bincount(self.codes + 1)[1:].tolist(), strict=True))

    def recoded(self, labels: pa.ChunkedArray) -> "Factor":
        """With a label in place of each level. Equal labels become one level, and a null is a missing value."""
        if labels.equals(self.levels):
            return self
        levels, places = _factorized(labels)
        codes = np.append(places, np.int32(-1)).take(self.codes)
        return Factor(as_series(levels.take(pa.array(codes, mask=codes < 0)), self.cells.index), levels, codes)
