"""A document is a list of paragraphs, tables and equations, which reads alike in a terminal, the app and a handout.

These blocks hold messages. `as_html` and `as_text` write them in the reader's language.
"""

import unicodedata
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from enum import Enum, auto
from importlib.resources import files
from itertools import pairwise
from typing import Literal, NamedTuple

from markupsafe import Markup

from treeviz.messages import Text, joined, shorten
from treeviz.phrase.escape import printable
from treeviz.phrase.notation import Maths
from treeviz.templating import macros

STYLE = Markup((files("treeviz.phrase") / "document.css").read_text(encoding="utf-8"))
MAX_CELL_LENGTH = 48
MAX_HOVER_LENGTH = 2000
_TEMPLATE = "document.html"


@dataclass(frozen=True)
class Counted:
    """This record says which of a node's rows a term of a formula counts."""

    branch: int | Literal["all", "known", "missing"]
    label: int | None = None  # a class, if only its rows are counted


@dataclass(frozen=True)
class Fraction:
    top: Text
    bottom: Text
    counted: tuple[Counted, ...] = ()  # the rows that the top counts, and those that the bottom counts


Expression = Sequence[Text | Fraction]


@dataclass(frozen=True)
class Heading:
    text: Text


@dataclass(frozen=True)
class Paragraph:
    text: Text
    style: str = ""  # "lead", "aside", "task", "right", "wrong" or "notice"


@dataclass(frozen=True)
class Bullets:
    items: Sequence[Text]


@dataclass(frozen=True)
class Grid:
    header: Sequence[Text]
    rows: Sequence[Sequence[Text]]
    numeric: Sequence[int] = ()  # columns to align right
    marked: Sequence[int] = ()  # rows to highlight
    is_prose: bool = False  # long cells are sentences, and are not shortened
    counted: Mapping[tuple[int, int], Counted] = field(default_factory=dict)  # by row and column


class Stage(Enum):
    """A stage names the quantity that one line of a calculation works out."""

    IMPURITY = auto()
    REMAINDER = auto()
    GAIN = auto()
    SPLIT_INFO = auto()
    RATIO = auto()

    ERROR = auto()
    ALPHA = auto()
    NORMALISER = auto()
    WEIGHT = auto()
    PROBABILITY = auto()
    RESIDUAL = auto()
    HESSIAN = auto()
    STRUCTURE_SCORE = auto()
    LEAF_VALUE = auto()
    FIT = auto()


@dataclass(frozen=True)
class Equation:
    name: Text
    steps: Sequence[Expression]
    result: Text
    caption: Text = ""
    counted: tuple[Counted, ...] = ()  # the rows that its name stands for
    stage: Stage | None = None


class Bar(NamedTuple):
    """A `Bar` is one line of a waterfall. It runs from `start` to `end`, which are shares of the picture's width."""

    name: Text
    value: Text
    change: Text  # empty for the first line and the last, which only mark a level
    so_far: Text
    start: float
    end: float
    colour: str
    key: int | None = None  # what a click on it reports


@dataclass(frozen=True)
class Waterfall:
    header: tuple[Text, Text, Text]  # of the names, the changes and the running total
    directions: tuple[Text, Text]  # what leftwards and rightwards mean
    bars: Sequence[Bar]
    chosen: int | None = None  # a bar's key


class Tile(NamedTuple):
    """A `Tile` is one group of categories in a `Strip`."""

    name: Text
    figure: Text
    width: int  # in categories
    shade: float  # from 0 to 1
    is_marked: bool


@dataclass(frozen=True)
class Strip:
    """A `Strip` shows groups side by side, under a caption that says how they came about."""

    caption: Text
    tiles: Sequence[Tile]


Block = Heading | Paragraph | Bullets | Grid | Equation | Waterfall | Strip


class _Cell(NamedTuple):
    """The template needs these values to write one cell of a `Grid`."""

    content: str
    is_numeric: bool
    full_text: str  # shown on hover if the content was shortened, and otherwise empty
    counts: str


def _counts(counted: Iterable[Counted]) -> str:
    """Return the names by which the browser's picture of the rows knows these groups."""
    return " ".join(f"{each.branch}:{'' if each.label is None else each.label}" for each in counted)


def _inline(piece: Text | Fraction, is_linked: bool = False) -> str:
    """Return `Markup` for a fraction or a formula, and plain text, which the template escapes, for anything else."""
    if isinstance(piece, Fraction):
        counts = _counts(piece.counted) if is_linked else ""
        return macros(_TEMPLATE).fraction(_inline(piece.top), _inline(piece.bottom), counts)
    return Markup(piece.html) if isinstance(piece, Maths) else printable(piece)


def _cell(grid: Grid, column: int, text: Text, counts: str = "") -> _Cell:
    is_numeric = column in grid.numeric
    if grid.is_prose or len(str(text)) <= MAX_CELL_LENGTH:
        return _Cell(_inline(text), is_numeric, "", counts)
    full_text = printable(shorten(text, MAX_HOVER_LENGTH))
    return _Cell(printable(shorten(text, MAX_CELL_LENGTH)), is_numeric, full_text, counts)


def _html(block: Block, is_linked: bool) -> Markup:
    write = macros(_TEMPLATE)
    match block:
        case Heading(text):
            return write.heading(printable(text))
        case Paragraph(text, style):
            return write.paragraph(printable(text), style)
        case Bullets(items):
            return write.bullets(map(printable, items))
        case Grid():
            links = {cell: _counts([each]) for cell, each in block.counted.items()} if is_linked else {}
            header = [_cell(block, column, text) for column, text in enumerate(block.header)]
            rows = [
                [_cell(block, column, text, links.get((row, column), "")) for column, text in enumerate(texts)]
                for row, texts in enumerate(block.rows)
            ]
            return write.grid(header, rows, block.marked, block.is_prose)
        case Equation(name, steps, result, caption, counted):
            sides = [[_inline(piece, is_linked) for piece in step] for step in steps]
            counts = _counts(counted) if is_linked else ""
            return write.equation(_inline(name), sides, printable(result), printable(caption), counts)
        case Waterfall(header, directions, bars, chosen):
            lines = [([*map(printable, (bar.name, bar.value, bar.change, bar.so_far))], bar) for bar in bars]
            return write.waterfall([*map(printable, header)], [*map(printable, directions)], lines, chosen, is_linked)
        case Strip(caption, tiles):
            return write.strip(
                printable(caption), [(printable(each.name), printable(each.figure), each) for each in tiles]
            )


def as_html(blocks: Iterable[Block], with_style: bool = False, is_linked: bool = False) -> Markup:
    """Write blocks as HTML. With `is_linked`, a term says which rows it counts, and a waterfall's bar is a button."""
    return macros(_TEMPLATE).document([_html(block, is_linked) for block in blocks], STYLE if with_style else "")


def width_of(text: str) -> int:
    """Return the width of a text in terminal columns. A Chinese character takes two."""
    return sum(1 + (unicodedata.east_asian_width(c) in "WF") for c in text if not unicodedata.combining(c))


def _operand(text: Text) -> str:
    """Put brackets around a sum or a quotient, which needs them when a fraction is written on one line."""
    return f"({text})" if any(sign in str(text) for sign in (" + ", " − ", " / ")) else str(text)


def _on_one_line(step: Sequence[Text | Fraction]) -> str:
    """Write one side of an equation. A fraction gets brackets, unless it already stands alone in a pair."""
    line = ""
    for part, following in pairwise([*step, ""]):
        if isinstance(part, Fraction):
            quotient = f"{_operand(part.top)}/{_operand(part.bottom)}"
            line += quotient if line.endswith("(") and str(following).startswith(")") else f"({quotient})"
        else:
            line += str(part)
    return line


def _text(block: Block) -> str:
    match block:
        case Heading(text):
            return f"\n{printable(text)}\n{'-' * width_of(str(text))}"
        case Paragraph(text):
            return printable(text)
        case Strip(caption, tiles):
            groups = " | ".join(f"{printable(tile.name)}: {printable(tile.figure)}" for tile in tiles)
            return f"{printable(caption)}\n   {groups}"
        case Bullets(items):
            return "\n".join(f"- {printable(item)}" for item in items)
        case Grid(header, rows, numeric):
            table = [[printable(cell) for cell in cells] for cells in (header, *rows)]
            widths = [max(map(width_of, column)) for column in zip(*table, strict=True)]

            def padded(cell: str, column: int) -> str:
                padding = " " * (widths[column] - width_of(cell))
                return padding + cell if column in numeric else cell + padding

            return "\n".join("  ".join(padded(c, k) for k, c in enumerate(cells)).rstrip() for cells in table)
        case Equation(name, steps, result):
            return printable(joined([name, *map(_on_one_line, steps), result], " = "))
        case Waterfall((names, changes, totals), _, bars):
            return _text(Grid([names, "", changes, totals], [bar[:4] for bar in bars], [2, 3]))


def as_text(blocks: Iterable[Block]) -> str:
    return "\n".join(map(_text, blocks))
