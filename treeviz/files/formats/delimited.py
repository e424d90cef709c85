"""Text with a separator between its cells."""

import csv
import re
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from itertools import islice
from typing import Any

import chardet

from treeviz.errors import TreevizError
from treeviz.files import limits
from treeviz.files.layout import HEAD_ROWS, Row, find_table
from treeviz.files.raw import Raw
from treeviz.files.reading import Reading
from treeviz.files.text import folded

ENCODINGS = (
    "utf-8",
    "utf-8-sig",
    "ascii",
    "utf-16",
    "utf-16-le",
    "utf-16-be",
    "utf-32",
    "gb18030",
    "big5",
    "cp932",
    "cp949",
    "cp1252",
)
_LINE = re.compile(r"[^\r\n]*(?:\r\n?|\n)|[^\r\n]+")
_SAMPLE_CHARACTERS = 1_000_000
_SEP_LINE = re.compile(r'"?sep=(.)"?[ \t,;]*(?=[\r\n])', re.IGNORECASE)
_WIDE_GAP = re.compile(r"[ \t]{2,}|\t")


@dataclass(frozen=True)
class Separator:
    name: str
    character: str
    prepare: Callable[[str], str] = str
    quote: str | None = '"'


# On a tie the earlier wins: commas are more often part of a cell than tabs or semicolons are.
SEPARATORS = {
    "\t": Separator("tabs", "\t"),
    ";": Separator("semicolons", ";"),
    "|": Separator("bars", "|"),
    ",": Separator("commas", ","),
    "，": Separator("full-width commas", "，"),
    ",，": Separator("commas of both widths", ",", lambda line: line.replace("，", ",")),
    "；": Separator("full-width semicolons", "；"),
    "、": Separator("enumeration commas", "、"),
    " ": Separator("spaces", " ", lambda line: line.replace("\t", " ").replace("\u3000", " ").strip() + "\n"),
    "  ": Separator("runs of spaces", "\t", lambda line: _WIDE_GAP.sub("\t", line.strip()) + "\n"),
}


class _StrayQuote(TreevizError):
    pass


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
        raise TreevizError(
            f"The file is not text, or not all of it is {encoding}. Choose its encoding, or save it again as UTF-8."
        ) from None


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
    dialect: dict[str, Any] = {"delimiter": separator.character, "quotechar": separator.quote, "skipinitialspace": True}
    try:
        for cells in csv.reader(lines(), **dialect):
            if len(consumed) > 1:  # a cell may span lines, but a stray quote must not swallow rows
                next(csv.reader(consumed, strict=True, **dialect))
            yield number, cells
            number += len(consumed)
            consumed.clear()
    except csv.Error:
        raise _StrayQuote(
            f"Line {number} has a quote that is not closed, or a cell of over {csv.field_size_limit():,} characters. "
            "Close or remove the quote, or shorten the cell."
        ) from None


@dataclass(frozen=True)
class _Trial:
    """The first rows under one separator."""

    share: float  # that have the commonest number of cells
    width: int
    rows: list[list[str]]

    @classmethod
    def of(cls, text: str, separator: Separator) -> "_Trial":
        rows: list[list[str]] = []
        try:
            rows.extend(islice((cells for _, cells in rows_of(text, separator) if "".join(cells).strip()), HEAD_ROWS))
        except TreevizError:
            rows.append([""])  # if this separator is the right one, reading with it reports the fault
        counts = Counter(len(cells) for cells in rows if len(cells) > 1)
        return cls(*max(((count / len(rows), width) for width, count in counts.items()), default=(0.0, 1)), rows)

    @property
    def fits_first_line(self) -> bool:
        return len(self.rows[0]) == self.width


def _are_spaces_better(spaces: _Trial, best: _Trial, mark: str, runs: _Trial) -> bool:
    """Spaces are common inside cells, so they must do clearly better, or be the padding of aligned columns."""
    if spaces.share < 0.6 or (spaces.width == 2 and not spaces.fits_first_line):
        return False
    if best.share < spaces.share / 2:
        return True
    if mark == "\t":
        return runs.share > best.share or (spaces.share >= best.share and spaces.width >= runs.width > best.width)
    follow_the_mark = any(cell.endswith(mark) for cells in spaces.rows for cell in cells)
    return spaces.share == 1 and not best.fits_first_line and not follow_the_mark


def guess_separator(text: str, known_columns: tuple[str, ...]) -> str:
    names = {folded(name) for name in known_columns}
    if any(folded(line.strip().strip('"')) in names for line in islice(lines_of(text), 3)):
        return "\t"  # a lone column, whose commas and spaces belong to its cells
    found = {key: _Trial.of(text, separator) for key, separator in SEPARATORS.items()}
    spaces = max((" ", "  "), key=lambda key: found[key].share)
    best = max((key for key in SEPARATORS if key not in (" ", "  ")), key=lambda key: found[key].share)
    if _are_spaces_better(found[spaces], found[best], best, found["  "]):
        return spaces
    return best if found[best].share else ","


def _check_size(text: str, width: int) -> None:
    """Refuse by counting lines, which is much quicker than splitting them. A quoted cell may span lines, though."""
    most = min(limits.ROWS, limits.CELLS // width) + HEAD_ROWS
    if text.count("\n") > most and '"' not in text:
        filled_lines = sum(1 for _ in islice(re.finditer(r"\w.*", text), most + 1))
        limits.check_shape(filled_lines - HEAD_ROWS, width)


def read(text: str, reading: Reading) -> Raw:
    key = reading.separator
    if declared := _SEP_LINE.match(text):
        key, text = key or declared[1], text[declared.end() :]
    sample = "".join(islice(lines_of(text[:_SAMPLE_CHARACTERS]), 5 * HEAD_ROWS))
    key = key or guess_separator(sample, reading.known_columns)
    if key not in SEPARATORS and (len(key) != 1 or key in '"\r\n'):
        raise TreevizError(f"The separator must be one character other than a quote or a line end, not {key!r}.")
    separator = SEPARATORS.get(key, Separator(f"“{key}”", key))
    _check_size(text, _Trial.of(sample, separator).width)
    try:
        raw = find_table(rows_of(text, separator), reading, can_be_empty=not key.startswith(" "))
    except _StrayQuote:
        if key != "\t":
            raise
        separator = Separator("tabs, with quotes as plain text", key, quote=None)  # as the TSV standard has it
        raw = find_table(rows_of(text, separator), reading)
    return replace(raw, notes=(f"Split the cells at {separator.name}.", *raw.notes), separator=key)
