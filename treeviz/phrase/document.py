"""Paragraphs, tables and equations that read alike in a terminal, a notebook, the app and a handout.

Blocks hold messages. `as_html` and `as_text` put them into the reader's language.
"""

import unicodedata
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from enum import Enum, auto
from functools import partial
from importlib.resources import files
from typing import Literal

from treeviz.messages import Text, joined, shorten
from treeviz.phrase.escape import for_html, printable
from treeviz.phrase.notation import Maths, stacked

STYLE = (files("treeviz.phrase") / "document.css").read_text(encoding="utf-8")
MAX_CELL_LENGTH = 48


@dataclass(frozen=True)
class Counted:
    """The rows of a node that a term counts."""

    branch: int | Literal["all", "known", "missing"]
    label: int | None = None  # only those of one class


@dataclass(frozen=True)
class Fraction:
    top: Text
    bottom: Text
    counted: tuple[Counted, ...] = ()  # by the top, and by the bottom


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
    marked: Sequence[int] = ()  # rows to stress
    is_prose: bool = False  # long cells are sentences, and are not shortened
    counted: Mapping[tuple[int, int], Counted] = field(default_factory=dict)  # by row and column


class Stage(Enum):
    """What a line of a calculation works out."""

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
    LEAF_VALUE = auto()
    FIT = auto()


@dataclass(frozen=True)
class Equation:
    name: Text
    steps: Sequence[Expression]
    result: Text
    caption: Text = ""
    counted: tuple[Counted, ...] = ()  # by its name
    stage: Stage | None = None


Block = Heading | Paragraph | Bullets | Grid | Equation


def _link(counted: Sequence[Counted]) -> str:
    names = " ".join(f"{each.branch}:{'' if each.label is None else each.label}" for each in counted)
    return f' tabindex="0" data-counts="{names}"' if names else ""


def _inline(piece: Text | Fraction, is_linked: bool = False) -> str:
    if isinstance(piece, Fraction):
        return stacked(_inline(piece.top), _inline(piece.bottom), _link(piece.counted) * is_linked)
    return piece.html if isinstance(piece, Maths) else for_html(piece)


def _html_cell(tag: str, text: Text, is_numeric: bool, is_prose: bool, link: str = "") -> str:
    is_cut = not is_prose and len(str(text)) > MAX_CELL_LENGTH
    hover = f' title="{for_html(shorten(text, 2000))}"' if is_cut else ""
    side = ' class="tv-number"' if is_numeric else ""
    return f"<{tag}{side}{hover}{link}>{_inline(shorten(text, MAX_CELL_LENGTH) if is_cut else text)}</{tag}>"


def _html(block: Block, is_linked: bool) -> str:
    match block:
        case Heading(text):
            return f"<h4>{for_html(text)}</h4>"
        case Paragraph(text, style):
            return f'<p class="tv-{style or "plain"}">{for_html(text)}</p>'
        case Bullets(items):
            return f"<ul>{''.join(f'<li>{for_html(item)}</li>' for item in items)}</ul>"
        case Grid(header, rows, numeric, marked, is_prose, counted):
            head = "".join(_html_cell("th", text, column in numeric, is_prose) for column, text in enumerate(header))
            links = {cell: _link([each]) for cell, each in counted.items() if is_linked}
            body = "".join(
                ('<tr class="tv-marked">' if place in marked else "<tr>")
                + "".join(
                    _html_cell("td", text, column in numeric, is_prose, links.get((place, column), ""))
                    for column, text in enumerate(cells)
                )
                + "</tr>"
                for place, cells in enumerate(rows)
            )
            look = "tv-grid tv-prose" if is_prose else "tv-grid"
            return f'<div class="{look}"><table><thead><tr>{head}</tr></thead><tbody>{body}</tbody></table></div>'
        case Equation(name, steps, result, caption, measured):
            inline, link = partial(_inline, is_linked=is_linked), _link(measured) * is_linked
            sides = "".join(f'<span class="tv-side">= {"".join(map(inline, step))}</span> ' for step in steps)
            label = f'<div class="tv-caption">{for_html(caption)}</div>' if caption else ""
            return (
                f'<div class="tv-step">{label}<div class="tv-equation"><span{link}>{_inline(name)}</span>'
                f'<div>{sides}<span class="tv-side">= <b>{for_html(result)}</b></span></div></div></div>'
            )


def as_html(blocks: Iterable[Block], with_style: bool = False, is_linked: bool = False) -> str:
    """If it `is_linked`, each term says which rows it counts, for a picture of them to follow."""
    body = "".join(_html(block, is_linked) for block in blocks)
    return f"<style>{STYLE}</style>" * with_style + f'<div class="tv-document">{body}</div>'


def width_of(text: str) -> int:
    """In terminal columns, of which a Chinese character takes two."""
    return sum(1 + (unicodedata.east_asian_width(c) in "WF") for c in text if not unicodedata.combining(c))


def _operand(text: Text) -> str:
    """In one line, a sum above or below a fraction bar needs brackets."""
    return f"({text})" if " + " in str(text) or " − " in str(text) else str(text)


def _text(block: Block) -> str:
    match block:
        case Heading(text):
            return f"\n{printable(text)}\n{'-' * width_of(str(text))}"
        case Paragraph(text):
            return printable(text)
        case Bullets(items):
            return "\n".join(f"- {printable(item)}" for item in items)
        case Grid(header, rows, numeric):
            table = [[printable(cell) for cell in cells] for cells in (header, *rows)]
            widths = [max(map(width_of, column)) for column in zip(*table, strict=True)]

            def padded(cell: str, column: int) -> str:
                room = " " * (widths[column] - width_of(cell))
                return room + cell if column in numeric else cell + room

            return "\n".join("  ".join(padded(c, k) for k, c in enumerate(cells)).rstrip() for cells in table)
        case Equation(name, steps, result):
            sides = (
                "".join(
                    f"({_operand(p.top)}/{_operand(p.bottom)})" if isinstance(p, Fraction) else str(p) for p in step
                )
                for step in steps
            )
            return printable(joined([name, *sides, result], " = "))


def as_text(blocks: Iterable[Block]) -> str:
    return "\n".join(map(_text, blocks))
