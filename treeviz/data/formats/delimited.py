"""Text with a separator between its cells."""

import csv
import re
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from itertools import islice

import chardet

from treeviz.data import limits
from treeviz.data.layout import HEAD_ROWS, Row, find_table
from treeviz.data.options import Reading
from treeviz.data.raw import Raw
from treeviz.errors import TreevizError

ENCODINGS = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "gb18030", "big5", "cp932", "cp949", "cp1252")
_LINE = re.compile(r"[^\r\n]*(?:\r\n?|\n)|[^\r\n]+")
_SEP_LINE = re.compile(r'"?sep=(.)"?[ \t,;]*(?=[\r\n])', re.IGNORECASE)
_WIDE_GAP = re.compile(r"[ \t]{2,}|\t")


@dataclass(frozen=True)
class Separator:
    name: str
    character: str
    prepare: Callable[[str], str] = str


# On a tie the earlier wins: commas are more often part of a cell than tabs or semicolons are.
SEPARATORS = {
    "\t": Separator("tabs", "\t"),
    ";": Separator("semicolons", ";"),
    "|": Separator("bars", "|"),
    ",": Separator("commas", ","),
    "，": Separator("full-width commas", "，"),
    ",，": Separator("commas of both widths", ",", lambda line: line.replace("，", ",")),
    "；": Separator("full-width semicolons", "；"),
    " ": Separator("spaces", " ", lambda line: line.replace("\t", " ").replace("\u3000", " ").strip() + "\n"),
    "  ": Separator("runs of spaces", "\t", lambda line: _WIDE_GAP.sub("\t", line.strip()) + "\n"),
}


def decode(content: bytes, encoding: str | None) -> tuple[str, str]:
    """The text, and the name of its encoding."""
    encoding = encoding or chardet.detect(content, max_bytes=len(content) or 1, include_encodings=ENCODINGS)["encoding"]
    if encoding is None:
        raise TreevizError("The file is not text, a workbook or Parquet. Save the table as CSV or xlsx.")
    try:
        return content.decode(encoding).removeprefix("\ufeff"), encoding
    except LookupError:
        raise TreevizError(f"Unknown encoding {encoding!r}. Try one of {', '.join(ENCODINGS)}.") from None
    except UnicodeError:
        raise TreevizError(f"The file is not {encoding} text. Choose its encoding, or save it as UTF-8.") from None


def lines_of(text: str) -> Iterator[str]:
    return (match[0] for match in _LINE.finditer(text))


def rows_of(text: str, separator: Separator) -> Iterator[Row]:
    consumed: list[str] = []

    def lines() -> Iterator[str]:
        for line in lines_of(text):
            if len(line) > limits.COLUMNS * 200:  # counted first, since splitting so long a line takes much memory
                limits.check_shape(
                    0, re.sub(r'"[^"]*"', "", line).count(separator.character) * (separator.character != " ")
                )
            consumed.append(separator.prepare(line))
            yield consumed[-1]

    number = 1
    try:
        for cells in csv.reader(lines(), delimiter=separator.character, skipinitialspace=True):
            if len(consumed) > 1:  # a cell may span lines, but a stray quote must not swallow rows
                next(csv.reader(consumed, delimiter=separator.character, skipinitialspace=True, strict=True))
            yield number, cells
            number += len(consumed)
            consumed.clear()
    except csv.Error:
        raise TreevizError(
            f"Line {number} has a quote that is not closed, or a cell of over {csv.field_size_limit():,} characters. "
            "Close or remove the quote, or shorten the cell."
        ) from None


def _steadiness(text: str, separator: Separator) -> tuple[float, int]:
    """The share of the first rows that have the commonest number of cells, and that number."""
    widths: list[int] = []
    try:
        widths.extend(
            islice((len(cells) for _, cells in rows_of(text, separator) if "".join(cells).strip()), HEAD_ROWS)
        )
    except TreevizError:
        widths.append(1)  # if this separator is the right one, reading with it reports the fault
    counts = Counter(width for width in widths if width > 1)
    return max(((count / len(widths), width) for width, count in counts.items()), default=(0.0, 1))


def guess_separator(text: str) -> str:
    found = {key: _steadiness(text, separator) for key, separator in SEPARATORS.items()}
    spaces = max((" ", "  "), key=lambda key: found[key][0])
    best = max((key for key in SEPARATORS if key not in (" ", "  ")), key=lambda key: found[key][0])
    (share, width), (space_share, space_width) = found[best], found[spaces]
    # Spaces are common inside cells, so they must do clearly better, or be the padding of aligned columns.
    is_aligned = best == "\t" and space_share >= share and space_width >= found["  "][1] > width
    if is_aligned or (space_share >= 0.6 and share < space_share / 2):
        return spaces
    return best if share else ","


def read(text: str, reading: Reading) -> Raw:
    key = reading.separator
    if declared := _SEP_LINE.match(text):
        key, text = key or declared[1], text[declared.end() :]
    key = key or guess_separator(text)
    if key not in SEPARATORS and (not isinstance(key, str) or len(key) != 1 or key in '"\r\n'):
        raise TreevizError(f"The separator must be one character other than a quote or a line end, not {key!r}.")
    separator = SEPARATORS.get(key, Separator(f"“{key}”", key))
    if text.count("\n") > limits.ROWS + HEAD_ROWS and '"' not in text:
        limits.check_shape(len(re.findall(r"\w[^\n]*\n()", text)) - HEAD_ROWS, 1)
    raw = find_table(rows_of(text, separator), reading.header)
    return replace(raw, notes=(f"Split the cells at {separator.name}.", *raw.notes), separator=key)
