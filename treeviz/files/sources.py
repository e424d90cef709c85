"""This module reads a path, a file or a DataFrame into named columns. A file's format is told by its content alone."""

import os
from dataclasses import replace
from typing import IO, TypeAlias

import pandas as pd

from treeviz.errors import TreevizError
from treeviz.files import limits
from treeviz.files.encodings import UNCERTAIN_ENCODING, decode
from treeviz.files.formats import archives, arff, delimited, frames, labelled, orange, workbook
from treeviz.files.grid import CellGrid
from treeviz.files.layout import table_of
from treeviz.files.raw import Raw
from treeviz.files.reading import Reading
from treeviz.messages import msg, quoted

File = str | os.PathLike[str] | IO[bytes]
Source: TypeAlias = File | pd.DataFrame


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


def _read_text(content: bytes, reading: Reading) -> CellGrid | Raw:
    text, encoding, is_doubtful = decode(content, reading)
    lines = max((text.count(end) for end in "\n\r" if end in text), default=0)
    table: CellGrid | Raw
    if frames.JSON_START.match(text):
        table = frames.read_json(text)
    else:
        limits.check_lines(lines)
        table = arff.read(text) if arff.is_arff(text) else delimited.read(text, lines, reading)
        if not table.declared and reading.header in (None, True):
            table = orange.with_declarations(table)
    note = (UNCERTAIN_ENCODING if is_doubtful else msg("Read the text as {encoding}.")).given(encoding=encoding)
    return replace(table, notes=(note, *table.notes), doubtful_encoding=encoding if is_doubtful else "")


def _read_content(content: bytes, reading: Reading) -> CellGrid | Raw:
    """Read bytes in their format: as named columns if the format has types, and otherwise as a grid of text."""
    if content.startswith(frames.PARQUET) and b"\0" in content:
        return frames.read_parquet(content)
    if labelled.is_labelled(content):
        return labelled.read(content, reading)
    return workbook.read(content, reading) if workbook.is_workbook(content) else _read_text(content, reading)


def unpacked(content: bytes) -> bytes:
    """Return the table's own bytes, after extracting them from a .gz or .zip file if need be."""
    if archives.is_archive(content) and not workbook.is_workbook(content):
        return archives.only_file(content)
    return content


def read_source(source: Source, reading: Reading) -> Raw:
    if isinstance(source, pd.DataFrame):
        return frames.from_frame(source)
    table = _read_content(unpacked(content_of(source)), reading)
    return table_of(table, reading) if isinstance(table, CellGrid) else table
