"""This module splits many lines at once with Arrow's CSV reader, wherever that gives the same cells as `csv` would."""

import csv
import re

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from treeviz.files.blocks import EvenBlock
from treeviz.files.grid import FILLER
from treeviz.files.strings import TEXT

SEPARATORS = "\t;|,"


def _has_plain_quotes(content: bytes, separator: str, quote: str) -> bool:
    """Return whether each quoted cell ends on its own line, at a separator, with no space beside its opening quote."""
    mark, letter = re.escape(separator), rf"(?:[^{quote}\r\n]|{quote}{quote})"
    enclosed = rf"{quote}(?:(?:[^ {quote}\r\n]|{quote}{quote}){letter}*)?{quote}"
    bare = rf" *(?:[^ {quote}{mark}\r\n][^{mark}\r\n]*)?"
    lines = rf"^(?:(?:{enclosed}|{bare})[{mark}\r\n])*$"
    return pc.match_substring_regex(pa.scalar(content), lines).as_py()


def _parsed(content: bytes, separator: str, quote: str | None, width: int) -> list[pa.Array]:
    names = list(map(str, range(width)))
    table = pyarrow.csv.read_csv(
        pa.py_buffer(content),
        pyarrow.csv.ReadOptions(column_names=names, block_size=len(content) + 1, use_threads=False),
        pyarrow.csv.ParseOptions(delimiter=separator, quote_char=quote or False, ignore_empty_lines=False),
        pyarrow.csv.ConvertOptions(check_utf8=False, column_types=dict.fromkeys(names, TEXT)),
    )
    return table.combine_chunks().to_batches()[0].columns


def _has_filler_row(columns: list[pa.Array]) -> bool:
    """Return whether any row may be empty or a rule such as ---|---. The first column usually shows that none is."""
    is_filler = pa.scalar(True)
    for cells in columns:
        is_filler = pc.and_(is_filler, pc.equal(pc.binary_length(pc.utf8_ltrim(cells, FILLER)), 0))
        if not is_filler.true_count:
            return False
    return True


def _has_long_cell(lines: str) -> bool:
    """Return whether any cell may be over the `csv` module's limit on length.

    A line that long must cover a whole stretch of half the limit, so it is enough to look for a line end in each.
    """
    half = csv.field_size_limit() // 2
    return any(lines.find("\n", start, start + half) < 0 for start in range(0, len(lines), half))


def split(lines: str, separator: str, quote: str | None, width: int) -> EvenBlock | None:
    """Split lines into a block, or return None unless each line is one plain row of data with `width` cells."""
    # Arrow drops a byte order mark at the start, and promises nothing about a NUL.
    if not lines or lines.startswith("\ufeff") or "\0" in lines or _has_long_cell(lines):
        return None
    content = lines.encode()
    if quote and quote in lines and not _has_plain_quotes(content, separator, quote):
        return None
    try:
        columns = _parsed(content, separator, quote, width)
    except pa.ArrowInvalid:  # a row of another length
        return None
    if _has_filler_row(columns):
        return None
    if " " in lines:
        columns = [pc.ascii_ltrim(cells, " ") for cells in columns]
    return EvenBlock(pa.record_batch(columns, list(map(str, range(width)))))
