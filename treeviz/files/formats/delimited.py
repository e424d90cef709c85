"""This module reads CSV and other text that has a separator between its cells."""

import csv
import re
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from itertools import islice
from typing import Any

from treeviz.errors import TreevizError
from treeviz.files import limits
from treeviz.files.blocks import EvenBlock
from treeviz.files.cells import Cells
from treeviz.files.formats import bulk
from treeviz.files.grid import HEAD_ROWS, CellGrid, Row, Rows, packed
from treeviz.files.reading import Reading
from treeviz.files.text import folded
from treeviz.messages import Text, msg

_LINE = re.compile(r"[^\r\n]++(?:\r\n?|\n)?|\r\n?|\n")
_SAMPLE_CHARACTERS = 1_000_000
_MIN_STRETCH_LENGTH, _MAX_STRETCH_LENGTH = 2**14, 2**22  # how many characters are split at once
_SEP_LINE = re.compile(r'"?sep=(.)"?[ \t,;]*(?=[\r\n])', re.IGNORECASE)
_WIDE_SPACE = re.compile(r"[ \t]{2,}|\t")


@dataclass(frozen=True)
class Separator:
    name: Text  # for a menu
    note: Text
    character: str
    prepare: Callable[[str], str] = str
    quote: str | None = '"'
    escape: str | None = None

    @property
    def suits_bulk(self) -> bool:
        return self.character in bulk.SEPARATORS and self.prepare is str and self.escape is None


# On a tie the earlier separator wins, since a cell holds a comma more often than a tab or a semicolon. Spaces are last.
SEPARATORS = {
    "\t": Separator(msg("Tabs"), msg("Split the cells at tabs."), "\t"),
    ";": Separator(msg("Semicolons"), msg("Split the cells at semicolons."), ";"),
    "|": Separator(msg("Bars"), msg("Split the cells at bars."), "|"),
    ",": Separator(msg("Commas"), msg("Split the cells at commas."), ","),
    "，": Separator(msg("Full-width commas"), msg("Split the cells at full-width commas."), "，"),
    ",，": Separator(
        msg("Commas of both widths"),
        msg("Split the cells at commas of both widths."),
        ",",
        lambda line: line.replace("，", ","),
    ),
    "；": Separator(msg("Full-width semicolons"), msg("Split the cells at full-width semicolons."), "；"),
    "、": Separator(msg("Enumeration commas"), msg("Split the cells at enumeration commas."), "、"),
    " ": Separator(
        msg("Spaces"),
        msg("Split the cells at spaces."),
        " ",
        lambda line: line.replace("\t", " ").replace("\u3000", " ").strip() + "\n",
    ),
    "  ": Separator(
        msg("Runs of spaces"),
        msg("Split the cells at runs of spaces."),
        "\t",
        lambda line: _WIDE_SPACE.sub("\t", line.strip()) + "\n",
    ),
}
# In standard TSV, a quote is an ordinary character.
_UNQUOTED_TABS = Separator(msg("Tabs"), msg("Split the cells at tabs, with quotes as plain text."), "\t", quote=None)


def _separator(key: str) -> Separator:
    if key in SEPARATORS:
        return SEPARATORS[key]
    if len(key) != 1 or key in '"\r\n':
        raise TreevizError(
            msg("The separator must be one character other than a quote or a line end, not {value}.", value=repr(key))
        )
    return Separator(key, msg("Split the cells at “{character}”.", character=key), key)


class _StrayQuote(TreevizError):
    pass


def lines_of(text: str, start: int = 0) -> Iterator[str]:
    for match in _LINE.finditer(text, start):
        if match.end() - match.start() > limits.ROW_CHARACTERS:
            limits.check_row(match.end() - match.start())
        yield match[0]


def _with_its_quote(separator: Separator, sample: str) -> Separator:
    """Return the separator with the quote character that a sample uses.

    Single quotes are taken if they outnumber double ones, and every cell that opens with one also closes with one.
    """
    if "'" not in sample or separator.character == "'":
        return separator
    mark, text = re.escape(separator.character), "".join(map(separator.prepare, lines_of(sample)))
    whole = rf"'(?:[^'\\\r\n]|''|\\.)*+'(?=[{mark}\r\n]|$)"
    starts = Counter(
        m.lastgroup
        for m in re.finditer(rf"(?<![^{mark}\r\n]) *+(?:(?P<whole>{whole})|(?P<open>')|(?P<double>\"))", text)
    )
    if starts["open"] or starts["whole"] <= starts["double"]:
        return separator
    return replace(separator, quote="'", escape="\\" if "\\'" in sample else None)


@dataclass
class _Cursor:
    """A `_Cursor` points at the start of a row in a text, and moves on as rows are read."""

    text: str
    separator: Separator
    position: int = 0
    line: int = 1

    def rows(self, characters: int) -> Iterator[Row]:
        """Yield the rows that start within the next `characters`, one at a time with the `csv` module.

        This is the slow, general way: it reads any row, or raises an error that says what is wrong with it.
        """
        separator, stop = self.separator, self.position + characters
        consumed: list[str] = []
        length = 0

        def lines() -> Iterator[str]:
            nonlocal length
            for line in lines_of(self.text, self.position):
                length += len(line)
                if consumed:
                    limits.check_row(length)
                consumed.append(separator.prepare(line))
                yield consumed[-1]

        dialect: dict[str, Any] = {
            "delimiter": separator.character,
            "quotechar": separator.quote,
            "escapechar": separator.escape,
            "skipinitialspace": True,
        }
        try:
            # Without `strict`, an apostrophe within single quotes would be dropped silently.
            for cells in csv.reader(lines(), strict=separator.quote == "'", **dialect):
                if len(consumed) > 1:  # a cell may span lines, but a stray quote must not swallow rows
                    next(csv.reader(consumed, strict=True, **dialect))
                yield self.line, cells
                self.position, self.line, length = self.position + length, self.line + len(consumed), 0
                consumed.clear()
                if self.position >= stop:
                    return
        except csv.Error:
            raise _StrayQuote(
                msg(
                    "Line {line} has a quote that is not closed, or a cell of over {most:,} characters. "
                    "Close or remove the quote, or shorten the cell.",
                    line=self.line,
                    most=csv.field_size_limit(),
                )
            ) from None

    def block(self, characters: int, width: int) -> EvenBlock | None:
        """Read all the rows that end within the next `characters` at once, or return None if any is not plain."""
        lines = self.text[self.position : self.text.rfind("\n", self.position, self.position + characters) + 1]
        if block := bulk.split(lines, self.separator.character, self.separator.quote, width):
            self.position, self.line = self.position + len(lines), self.line + len(block)
        return block


def _rows_of(text: str, separator: Separator, width: int) -> Rows:
    """Yield a text's rows, in blocks where they are plain and otherwise one at a time.

    The stretch that is tried as a block shrinks around an irregular line, and grows again after it.
    """
    cursor, stretch = _Cursor(text, separator), _MIN_STRETCH_LENGTH
    yield from cursor.rows(stretch if separator.suits_bulk else len(text))
    while cursor.position < len(text):
        line = cursor.line
        if block := cursor.block(stretch, width):
            yield line, block
            stretch = min(4 * stretch, _MAX_STRETCH_LENGTH)
        elif stretch > _MIN_STRETCH_LENGTH:
            stretch //= 4
        else:
            yield from cursor.rows(2 * stretch)  # doubled, so that irregular text wastes few tries


@dataclass(frozen=True)
class _Trial:
    """A `_Trial` holds the first rows of a text as one candidate separator splits them."""

    key: str
    rows: list[Cells]
    share: float  # the share of the rows that have `width` cells
    width: int  # the commonest number of cells, among rows that have several


def _trial(text: str, key: str) -> _Trial:
    rows: list[Cells] = []
    cursor = _Cursor(text, _with_its_quote(_separator(key), text))
    try:
        rows.extend(islice((cells for _, cells in cursor.rows(len(text)) if "".join(cells).strip()), HEAD_ROWS))
    except TreevizError:
        rows.append([""])  # if this separator is the right one, reading with it reports the fault
    counts = Counter(len(cells) for cells in rows if len(cells) > 1)
    share, width = max(((count / len(rows), width) for width, count in counts.items()), default=(0.0, 1))
    return _Trial(key, rows, share, width)


def _are_spaces_better(spaces: _Trial, mark: _Trial, runs: _Trial) -> bool:
    """Return whether spaces are a likelier separator than the best other character, `mark`.

    Spaces are common inside cells, so they must do clearly better, or be the padding of aligned columns.
    """
    if spaces.share < 0.6 or (spaces.width == 2 and len(spaces.rows[0]) != 2):
        return False
    if mark.share < spaces.share / 2:
        return True
    if mark.key == "\t":
        return runs.share > mark.share or (spaces.share >= mark.share and spaces.width >= runs.width > mark.width)
    follow_the_mark = any(cell.endswith(mark.key) for cells in spaces.rows for cell in cells)
    return spaces.share == 1 and len(mark.rows[0]) != mark.width and not follow_the_mark


def guess_separator(text: str, known_columns: tuple[str, ...]) -> str:
    names = {folded(name) for name in known_columns}
    if any(folded(line.strip().strip('"')) in names for line in islice(lines_of(text), 3)):
        return "\t"  # a lone column, whose commas and spaces belong to its cells
    keys = (key for key in SEPARATORS if key == "," or key.isspace() or all(each in text for each in key))
    *marks, singles, runs = (_trial(text, key) for key in keys)
    mark, spaces = (max(trials, key=lambda trial: trial.share) for trials in (marks, (singles, runs)))
    if _are_spaces_better(spaces, mark, runs):
        return spaces.key
    return mark.key if mark.share else ","


def _check_size(text: str, lines: int, width: int) -> None:
    """Refuse a table that is too large by counting its lines, which is much faster than splitting them.

    A text with double quotes is not checked here, since a quoted cell may span lines.
    """
    max_lines = min(limits.ROWS, limits.CELLS // width) + HEAD_ROWS
    if lines > max_lines and '"' not in text:
        filled_lines = sum(1 for _ in islice(re.finditer(r"\w.*", text), max_lines + 1))
        limits.check_shape(filled_lines - HEAD_ROWS, width)


def read(text: str, lines: int, reading: Reading) -> CellGrid:
    key = reading.separator
    if declared := _SEP_LINE.match(text):
        key, text = key or declared[1], text[declared.end() :]
    sample = "".join(islice(lines_of(text[:_SAMPLE_CHARACTERS]), 5 * HEAD_ROWS))
    key = key or guess_separator(sample, reading.known_columns)
    separator = _with_its_quote(_separator(key), sample)
    notes: tuple[Text, ...] = (separator.note,)
    if separator.quote == "'":
        notes += (msg("Took single quotes to enclose the cells."),)
    width = _trial(sample, key).width
    _check_size(text, lines, width)
    try:
        return CellGrid(*packed(_rows_of(text, separator, width)), notes, separator=key)
    except _StrayQuote:
        if key != "\t":
            raise
        return CellGrid(*packed(_rows_of(text, _UNQUOTED_TABS, width)), (_UNQUOTED_TABS.note,), separator=key)
