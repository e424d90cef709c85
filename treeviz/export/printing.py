"""This module builds pages to print on A4. Each page is one HTML file that needs no network.

A page is made of parts, which the functions here return as `Markup`. A part that is a plain string is escaped.
"""

from collections.abc import Collection, Sequence
from dataclasses import replace

from markupsafe import Markup

from treeviz import assets
from treeviz.draw.folding import fold
from treeviz.draw.lettering import FONT
from treeviz.draw.picture import Picture
from treeviz.draw.slides import arranged_for
from treeviz.engine.training import Training
from treeviz.engine.tree import Tree
from treeviz.explain.leaves import Leaves
from treeviz.messages import Text, current_language, msg
from treeviz.phrase.document import MAX_CELL_LENGTH, STYLE, Block, Grid, Paragraph, as_html, width_of
from treeviz.phrase.escape import printable
from treeviz.templating import macros, render

MAX_NODES = 31
LINE_WIDTH = 100  # in characters of a table
PAGE_ROWS = 32  # of a table, which fit under a title
FIGURE = 590, 660  # the width and height for a tree, before the page shrinks it to 0.8
NEW_PAGE = Markup('<div class="new-page"></div>')
_PARTS = "print/parts.html"


def page(title: Text, parts: Sequence[str]) -> str:
    """Return a whole HTML file that holds the parts."""
    values = {"language": current_language(), "font": FONT, "document_style": STYLE}
    return str(render("print/page.html", title=printable(title), parts=parts, **values))


def page_of_sheets(title: Text, sheets: Sequence[tuple[Text, Sequence[str]]]) -> str:
    """Return a whole HTML file of worksheets, each given as its title and its parts. No part is divided."""
    write, paginate = macros(_PARTS), Markup((assets.FOLDER / "printed_sheets.js").read_text("utf-8"))
    return page(title, [*(write.sheet(printable(name), parts) for name, parts in sheets), write.script(paginate)])


def heading(title: Text, about: Text) -> str:
    return macros(_PARTS).heading(printable(title), as_html([Paragraph(about, "aside")] if about else []))


def _split_to_fit(grid: Grid) -> list[Grid]:
    """Split a table that is too wide for the page into narrower ones, each of which repeats the first column."""
    widths = [
        3 + min(MAX_CELL_LENGTH, max(width_of(str(cell)) for cell in cells))
        for cells in zip(grid.header, *grid.rows, strict=True)
    ]
    parts = [[0]]
    for column, width in enumerate(widths[1:], 1):
        if len(parts[-1]) > 1 and sum(widths[k] for k in parts[-1]) + width > LINE_WIDTH:
            parts.append([0])
        parts[-1].append(column)
    return [
        replace(
            grid,
            header=[grid.header[k] for k in part],
            rows=[[row[k] for k in part] for row in grid.rows],
            numeric=[place for place, k in enumerate(part) if k in grid.numeric],
        )
        for part in parts
    ]


def blocks(content: Sequence[Block]) -> str:
    """Write blocks as HTML, with their tables split to fit the page."""
    fitting: list[Block] = []
    for block in content:
        fitting += _split_to_fit(block) if isinstance(block, Grid) and not block.is_prose else [block]
    return as_html(fitting)


def tables(grid: Grid) -> list[str]:
    """Write a table as parts that each fit a page, both across and down."""
    pieces = (replace(grid, rows=grid.rows[start : start + PAGE_ROWS]) for start in range(0, len(grid.rows), PAGE_ROWS))
    return [as_html([narrow]) for piece in pieces for narrow in _split_to_fit(piece)]


def section(title: Text, content: Sequence[Block], after: str = "", is_unbroken: bool = True) -> str:
    """Write blocks under a title, and then the part `after`. An unbroken section is kept on one page."""
    return macros(_PARTS).section(printable(title), blocks(content), after, is_unbroken)


def together(*parts: str) -> str:
    """Keep the parts on one page."""
    return macros(_PARTS).group("together", parts)


def side_by_side(*parts: str) -> str:
    """Lay out calculations in as many columns as fit."""
    return macros(_PARTS).group("sums", parts)


def small_print(*parts: str) -> str:
    return macros(_PARTS).group("brief", parts)


def answer_space(millimetres: int, label: Text) -> str:
    """Leave a blank space to write in, with a label at its foot."""
    return macros(_PARTS).answer_space(millimetres, printable(label))


def first_rows(shown: int, total: int) -> list[Block]:
    """Return a note that only the first rows of a table are shown, or nothing if all of them are."""
    if shown >= total:
        return []
    return [Paragraph(msg("These are the first {count} of {total:,} rows.", count=shown, total=total), "aside")]


def fitted(
    tree: Tree,
    keep: Collection[int] = (),
    lit: Collection[int] = (),
    details: Training | None = None,
    leaves: Leaves | None = None,
) -> Picture:
    """Lay out a tree, and fold it if necessary, so that its text can be read on the page."""
    return arranged_for(Picture(tree, fold(tree, MAX_NODES, keep), details, lit=lit, leaves=leaves), FIGURE, keep)


def figure(picture: Picture) -> str:
    return macros(_PARTS).figure(Markup(picture.svg))  # the SVG writer has escaped the picture's text
