"""This module works on text columns directly in the Arrow arrays that pandas keeps them in."""

from collections.abc import Callable, Iterator

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from treeviz.files.text import PADDING

TEXT = pa.large_string()


def as_arrow(cells: pd.Series) -> pa.ChunkedArray:
    texts = pa.array(cells, TEXT, from_pandas=True)
    return texts if isinstance(texts, pa.ChunkedArray) else pa.chunked_array([texts])


def as_series(texts: pa.Array | pa.ChunkedArray, index: pd.Index | None = None) -> pd.Series:
    return pd.Series(texts, index, dtype="str")


def _bytes_of(texts: pa.ChunkedArray) -> Iterator[NDArray[np.int8]]:
    """Yield the bytes of each chunk's cells end to end. Scanning those is twenty times as fast as testing each cell."""
    for chunk in filter(len, texts.chunks):
        _, offsets, content = chunk.buffers()
        bounds = np.frombuffer(offsets, np.int64)
        yield np.frombuffer(content or b"", np.int8)[bounds[chunk.offset] : bounds[chunk.offset + len(chunk)]]


def has_character(cells: pd.Series, character: str) -> bool:
    """Return whether any cell contains a character, which must be ASCII."""
    return any((content == ord(character)).any() for content in _bytes_of(as_arrow(cells)))


def has_letters(cells: pd.Series, other_than: bytes = b"") -> bool:
    """Return whether any cell may contain a letter. It is a fast test, so some symbols count as letters too."""
    contents = (content.view(np.uint8) for content in _bytes_of(as_arrow(cells)))
    return any(content[content >= ord("A")].tobytes().strip(other_than) for content in contents)


def is_filled(cells: pd.Series) -> NDArray[np.bool_]:
    return pc.binary_length(as_arrow(cells)).to_numpy() > 0


def _stripped(texts: pa.ChunkedArray) -> pa.ChunkedArray:
    # Padding is a space, a control character or a non-ASCII character, whose bytes are negative here.
    may_be_padded = any((content <= ord(" ")).any() for content in _bytes_of(texts))
    return pc.utf8_trim(texts, PADDING) if may_be_padded else texts


def tidied(texts: pa.ChunkedArray, markers: tuple[str, ...]) -> tuple[pa.ChunkedArray, tuple[str, ...]]:
    """Trim cells, and replace empty ones and missing-value markers with null. Also return the texts so replaced."""
    texts = _stripped(texts)
    is_missing = pc.is_in(texts, pa.array(["", *markers], TEXT))
    if not pc.any(is_missing).as_py():
        return texts, ()
    replaced = texts.filter(is_missing).unique().to_pylist()
    return pc.if_else(is_missing, None, texts), tuple(replaced)


def mapped(texts: pa.ChunkedArray, change: Callable[[str], str]) -> pa.ChunkedArray:
    return pa.chunked_array([list(map(change, texts.to_pylist()))], TEXT)


def is_ascii(texts: pa.ChunkedArray) -> bool:
    return not any((content < 0).any() for content in _bytes_of(texts))
