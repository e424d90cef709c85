"""From a path, a file or a DataFrame to named columns. The content tells the format, whatever the name says."""

import os
import re
from dataclasses import replace
from typing import IO, TypeAlias

import pandas as pd

from treeviz.errors import TreevizError
from treeviz.files import limits
from treeviz.files.formats import arff, delimited, frames, workbook
from treeviz.files.raw import Raw
from treeviz.files.reading import Reading
from treeviz.wording import quoted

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
            raise TreevizError(f"Cannot open {quoted(source)}: {error.strerror}. Check the path.") from None
    content = source.read(limits.FILE_BYTES + 1) if hasattr(source, "read") else None
    if not isinstance(content, bytes):
        raise TreevizError(f"Cannot read a {type(source).__name__}. Give a path, a binary file or a DataFrame.")
    limits.check_file(len(content))
    return content


def read_source(source: Source, reading: Reading) -> Raw:
    if isinstance(source, pd.DataFrame):
        return frames.from_frame(source)
    content = content_of(source)
    if content.startswith((workbook.ZIP, workbook.OLE)):
        return workbook.read(content, reading)
    if content.startswith(frames.PARQUET) and b"\0" in content:
        return frames.read_parquet(content)
    text, encoding = delimited.decode(content, reading.encoding)
    if _JSON.match(text):
        raise TreevizError("The file is JSON, not a table. A saved tree opens on the Predict page, or with open_tree.")
    raw = arff.read(text) if arff.is_arff(text) else delimited.read(text, reading)
    return replace(raw, notes=(f"Read the text as {encoding}.", *raw.notes))
