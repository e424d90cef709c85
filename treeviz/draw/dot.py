"""This module writes a tree as DOT source, which any Graphviz can draw and anyone can edit.

The graph has the same words as the tree's picture, but plain edges in place of its bands.
"""

import graphviz

from treeviz.draw import palette
from treeviz.draw.bands import Stripe
from treeviz.draw.folding import hidden_below
from treeviz.draw.layouts import Direction
from treeviz.draw.lettering import FONT, Font
from treeviz.draw.picture import Picture
from treeviz.explain.distribution import Histogram
from treeviz.messages import Text, plural
from treeviz.phrase.escape import for_graphviz

TITLE, SMALL, FAINT = Font(15, is_bold=True), Font(12), Font(12, colour=palette.FAINT_INK)
LINE_WIDTH, FOOTNOTE_WIDTH, BAR_WIDTH = 150, 560, 90
HISTOGRAM_HEIGHT = 24


def _markup(text: Text, font: Font) -> str:
    inner = f"<B>{for_graphviz(text)}</B>" if font.is_bold else for_graphviz(text)
    return f'<FONT POINT-SIZE="{font.size}" COLOR="{font.colour}">{inner}</FONT>'


def _lines(text: Text, font: Font, width: float = LINE_WIDTH) -> list[str]:
    return [_markup(line, font) for line in font.wrapped(text, width)]


def _table(cells: list[str]) -> str:
    rows = "".join(f"<TR><TD>{cell}</TD></TR>" for cell in cells)
    return f'<<TABLE BORDER="0" CELLPADDING="1" CELLSPACING="2">{rows}</TABLE>>'


def _patch(width: int, height: int, colour: str) -> str:
    return f'<TD FIXEDSIZE="TRUE" WIDTH="{width}" HEIGHT="{height}" BGCOLOR="{colour}" VALIGN="BOTTOM"></TD>'


def _strip(patches: list[tuple[int, int, str]]) -> str:
    """Set coloured patches side by side, in a table of fixed size so that the cell around it cannot stretch it."""
    size = f'WIDTH="{sum(each[0] for each in patches)}" HEIGHT="{max(each[1] for each in patches)}"'
    cells = "".join(_patch(*each) for each in patches)
    return f'<TABLE BORDER="0" CELLPADDING="0" CELLSPACING="0" FIXEDSIZE="TRUE" {size}><TR>{cells}</TR></TABLE>'


def _bar(stripes: list[Stripe]) -> str:
    return _strip([(max(1, round(share * BAR_WIDTH)), 7, colour) for share, colour in stripes])


def _histogram(histogram: Histogram) -> str:
    totals, width = histogram.weights.sum(axis=1), max(1, BAR_WIDTH // len(histogram.weights))
    bins = [(width, 1 + round(HISTOGRAM_HEIGHT * total / (totals.max() or 1)), palette.LINE) for total in totals]
    return _strip(
        [*bins[: histogram.bins_below], (1, HISTOGRAM_HEIGHT + 4, palette.INK), *bins[histogram.bins_below :]]
    )


def _add_node(graph: graphviz.Digraph, picture: Picture, index: int) -> None:
    cards, histogram = picture.cards, picture.histograms.get(index)
    cells = _lines(cards.question(index) or cards.whole_verdict(index), TITLE)
    cells += [_histogram(histogram)] if histogram and not cards.has_dots else []
    cells += [_bar(cards.stripes(index))] if cards.share(index) else []
    paint = cards.paint(index)
    graph.node(
        f"n{index}",
        _table([*cells, _markup(cards.count(index), FAINT)]),
        id=f"n{index}",
        style="rounded,filled,dashed" if paint.is_dashed else "rounded,filled",
        fillcolor=paint.fill,
        color=palette.ACCENT if index in picture.lit else paint.stroke,
    )


def _add_branches(graph: graphviz.Digraph, picture: Picture, index: int) -> None:
    for child in picture.shown[index]:
        graph.edge(
            f"n{index}",
            f"n{child}",
            _table(_lines(picture.wording.labels[child], SMALL)),
            id=f"e{child}",
            penwidth=f"{1 + 11 * picture.cards.share(child):.2f}",
            color=palette.ACCENT if child in picture.lit else palette.with_opacity(picture.cards.colour(child), 0.5),
        )
    if hidden := hidden_below(picture.tree, picture.shown, index):
        label = _table([_markup(plural("+ {count} node", "+ {count} nodes", hidden), FAINT)])
        graph.node(f"s{index}", label, id=f"s{index}", style="rounded,dashed")
        graph.edge(f"n{index}", f"s{index}", style="dashed")


def _legend(picture: Picture) -> str:
    entries = (
        _markup(palette.glyph_of(symbol), SMALL._replace(colour=colour)) + _markup(f" {meaning}  ", SMALL)
        for symbol, colour, meaning in picture.cards.legend()
    )
    notes = (line for _, note in picture.wording.footnotes for line in _lines(note, SMALL, FOOTNOTE_WIDTH))
    return _table([_markup(f"{picture.legend_title} ", FAINT) + "".join(entries), *notes])


def as_dot(picture: Picture) -> str:
    graph = graphviz.Digraph("tree")
    graph.attr(ordering="out", fontname=FONT, rankdir="LR" if picture.layout.direction is Direction.RIGHT else "TB")
    graph.attr("node", shape="box", margin="0.12,0.06", fontname=FONT, color=palette.LINE)
    graph.attr("edge", dir="none", color=palette.LINE, fontname=FONT)
    with picture.locale.activated():
        if picture.has_legend:
            graph.attr(label=_legend(picture))
        for index in sorted(picture.shown):
            _add_node(graph, picture, index)
        for index in sorted(picture.shown):
            _add_branches(graph, picture, index)
    return graph.source
