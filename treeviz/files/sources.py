"""From a path, a file or a DataFrame to named columns. The content tells the format, whatever the name says."""

import os
import re
from dataclasses import replace
from typing import IO, TypeAlias

import pandas as pd

from treeviz.errors import TreevizError
from treeviz.files import limits
from treeviz.files.allocators import release_memory
from treeviz.files.encodings import decode
from treeviz.files.formats import arff, delimited, frames, orange, workbook
from treeviz.files.grid import Grid
from treeviz.files.raw import Raw
from treeviz.files.reading import Reading
from treeviz.files.tables import table_of
from treeviz.messages import msg, quoted

File = str | os.PathLike[str] | IO[bytes]
Source: TypeAlias = File | pd.DataFrame

_JSON = re.compile(r'[\s\[]*\{\s*"')


def content_of(source: File) -> bytes:
    if isinstance(source, str | os.PathLike):
        try:
            limits.check_file(os.path.getsize(source))
            with open(source, "rb") as file:
                return content_of(file)
        except OSError as error:
            fault = msg("Cannot open {path}: {reason}. Check the path.", path=quoted(source), reason=error.strerror)
            raise TreevizError(fault) from None
    content = source.read(limits.FILE_BYTES + 1) if hasattr(source, "read") else None
    if not isinstance(content, bytes):
        raise TreevizError(
            msg("Cannot read a {type}. Give a path, a binary file or a DataFrame.", type=type(source).__name__)
        )
    limits.check_file(len(content))
    return content


def _grid_of(content: bytes, reading: Reading) -> Grid:
    if content.startswith(workbook.SIGNATURES):
        return workbook.read(content, reading)
    decoded = decode(content, reading)
    text = decoded.text
    lines = max((text.count(end) for end in "\n\r" if end in text), default=0)
    limits.check_lines(lines)
    if _JSON.match(text):
        raise TreevizError(
            msg("The file is JSON, not a table. A saved tree opens on the Predict page, or with open_tree.")
        )
    grid = arff.read(text) if arff.is_arff(text) else delimited.read(text, lines, reading)
    if not grid.declared and reading.header in (None, True):
        grid = orange.with_declarations(grid)
    return replace(grid, notes=(decoded.note, *grid.notes), doubtful_encoding=decoded.encoding * decoded.is_doubtful)


def read_source(source: Source, reading: Reading) -> Raw:
    if isinstance(source, pd.DataFrame):
        return frames.from_frame(source)
    content = content_of(source)
    if content.startswith(frames.PARQUET) and b"\0" in content:
        return frames.read_parquet(content)
    grid = _grid_of(content, reading)
    del content  # or the table is held three times over while its columns are made
    release_memory()
    return table_of(grid, reading)
