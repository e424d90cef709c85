"""Pages to print on A4: each is one HTML file that needs no network."""

from collections.abc import Collection, Sequence
from dataclasses import replace

from treeviz.draw.folding import fold
from treeviz.draw.lettering import FONT
from treeviz.draw.picture import Picture
from treeviz.draw.slides import arranged_for
from treeviz.engine.training import Training
from treeviz.engine.tree import Tree
from treeviz.messages import Text, current_language, msg
from treeviz.phrase.document import MAX_CELL_LENGTH, STYLE, Block, Grid, Paragraph, as_html, width_of
from treeviz.phrase.escape import for_html

MAX_NODES = 31
LINE_WIDTH = 100  # in characters of a table
FIGURE = 590, 660  # the room for a tree, before the page shrinks it to 0.8
NEW_PAGE = '<div class="new-page"></div>'

_STYLE = """
@page { size: A4; margin: 16mm; }
body { font: 11pt var(--font); color: #1f2430; background: #fff; max-width: 178mm; margin: 2em auto; }
h1 { font-size: 18pt; margin: 0 0 0.3em; }
h2 { font-size: 13.5pt; margin: 1.2em 0 0.4em; border-bottom: 1px solid #888; }
h1, h2 { overflow-wrap: anywhere; break-after: avoid; }
figure { margin: 0.5em 0; text-align: center; break-inside: avoid; }
svg { max-width: 100%; max-height: 245mm; height: auto; zoom: 0.8; }
.tv-document, .room { margin-bottom: 0.7em; }
.brief { font-size: 0.8em; }
.together, .tv-grid { break-inside: avoid; }
.tv-grid:has(tr:nth-child(30)) { break-inside: auto; } /* or it would leave most of a page empty */
.new-page { break-before: page; }
.sums { display: flex; flex-wrap: wrap; gap: 1em 1.5em; font-size: 0.85em; margin: 1em 0; }
.sums > * { flex: 1 1 20em; max-width: 100%; break-inside: avoid; }
.room { display: flex; align-items: flex-end; justify-content: flex-end; }
@media screen { .new-page { margin: 2em 0; border-top: 1px dashed #888; } }
@media screen and (max-width: 640px) { body { margin: 1em; } }
@media print {
  body { margin: 0; font-size: 10pt; print-color-adjust: exact; }
  .tv-grid { overflow: visible; }
  /* Paper does not scroll, so a table that is too wide breaks its words. */
  .tv-grid :is(th, td):not(.tv-number) { overflow-wrap: anywhere; min-width: 3em; }
}
"""


def heading(title: Text, about: Text) -> str:
    return f"<h1>{for_html(title)}</h1>{as_html([Paragraph(about, 'aside')] * bool(about))}\n"


def page(title: Text, parts: Sequence[str]) -> str:
    return (
        f'<!doctype html>\n<html lang="{current_language()}"><head><meta charset="utf-8">'
        '<meta name="viewport" content="width=device-width">'
        f"<title>{for_html(title)}</title><style>:root {{ --font: {FONT}; }}\n{STYLE}{_STYLE}</style></head>\n"
        f"<body>{''.join(parts)}</body></html>\n"
    )


def _in_parts(grid: Grid) -> list[Grid]:
    """A wide table goes on below itself, each part with the first column."""
    widths = [
        3 + min(MAX_CELL_LENGTH, max(width_of(str(cell)) for cell in cells))
        for cells in zip(grid.header, *grid.rows, strict=True)
    ]
    parts = [[0]]
    for column, width in enumerate(widths[1:], 1):
        is_full = len(parts[-1]) > 1 and sum(widths[k] for k in parts[-1]) + width > LINE_WIDTH
        parts += [[0]] * is_full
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
    return as_html(
        part
        for block in content
        for part in (_in_parts(block) if isinstance(block, Grid) and not block.is_prose else [block])
    )


def section(title: Text, content: Sequence[Block], after: str = "", is_unbroken: bool = True) -> str:
    look = ' class="together"' if is_unbroken else ""
    return f"<section{look}><h2>{for_html(title)}</h2>{blocks(content)}{after}</section>\n"


def together(*parts: str) -> str:
    """On one page."""
    return f'<div class="together">{"".join(parts)}</div>'


def first_rows(shown: int, total: int) -> list[Block]:
    said = msg("These are the first {count} of {total:,} rows.", count=shown, total=total)
    return [Paragraph(said, "aside")] * (shown < total)


def fitted(
    tree: Tree, keep: Collection[int] = (), lit: Collection[int] = (), details: Training | None = None
) -> Picture:
    """Laid out, and folded if need be, so that its text can be read on the page."""
    return arranged_for(Picture(tree, fold(tree, MAX_NODES, keep), details, lit=lit), FIGURE, keep)


def figure(picture: Picture) -> str:
    return f"<figure>{picture.svg}</figure>"
