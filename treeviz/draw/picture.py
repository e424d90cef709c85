"""This module draws a tree, with its nodes as cards and its branches as bands that carry their answers."""

from collections.abc import Collection
from dataclasses import dataclass, field, replace

from treeviz.draw import mixes, palette
from treeviz.draw.bands import Stripe, band
from treeviz.draw.cards import CARDS, MAX_NAME, Cards, has_dots
from treeviz.draw.drawing import Drawing
from treeviz.draw.edges import MAX_TEXT, EdgeWording, word_edges
from treeviz.draw.folding import Shown, hidden_below, hidden_children
from treeviz.draw.layouts import DEFAULT_LAYOUT, Density, Direction, Layout
from treeviz.draw.lettering import Font
from treeviz.draw.placing import Placing, Vertex, place
from treeviz.draw.segment_cards import SEGMENT_CARDS
from treeviz.draw.shapes import Box, Curve, Paint, Shape, ShapeGroup, Size, boxed, column, row
from treeviz.engine.training import Training
from treeviz.engine.tree import Tree
from treeviz.explain.distribution import Histogram, histograms
from treeviz.explain.leaves import Leaves
from treeviz.lazy import cached_property
from treeviz.messages import Text, joined, msg, plural, shorten
from treeviz.phrase import words
from treeviz.phrase.notation import Locale
from treeviz.phrase.numbers import node_size
from treeviz.phrase.targets import prediction, wording

BINS, DOT_BINS = 14, 200  # the bins of a histogram, and the finer bins that put a few rows' dots in order
LEGEND_SIZE, MIN_LEGEND_WIDTH, PAPER_MARGIN = 13, 420, 8
NOTE_WIDTH = 96
LIT = Paint(stroke=palette.ACCENT, thickness=2.5)

# This caches the drawn contents and answers of one picture's nodes, since many layouts only place them differently.
# Each key holds the node, its density or font, and the width at which its text wraps.
Parts = dict[tuple[int, Density | Font, float], ShapeGroup]


@dataclass(frozen=True, eq=False)
class Picture(Drawing):
    tree: Tree
    shown: Shown
    details: Training | None = None  # the training rows, for histograms in a layout that has space for them
    has_legend: bool = True
    layout: Layout = DEFAULT_LAYOUT
    lit: Collection[int] = ()  # the nodes on a row's path
    leaves: Leaves | None = None  # for the style with rates and shares
    locale: Locale = field(default_factory=Locale)  # stored, since drawing may happen later and for another visitor

    @cached_property
    def histograms(self) -> dict[int, Histogram]:
        bins = DOT_BINS if has_dots(self.tree) else BINS
        return histograms(self.details, self.tree, self.shown, bins) if self.details else {}

    @cached_property
    def _parts(self) -> Parts:
        return {}

    def in_layout(self, layout: Layout, parts: Parts | None = None) -> "Picture":
        """Return the same picture in another layout, without working out its words and histograms again.

        Layouts that are given the same `parts` draw what they have in common only once.
        """
        other = replace(self, layout=layout)
        vars(other).update(wording=self.wording, histograms=self.histograms, _parts={} if parts is None else parts)
        return other

    @cached_property
    def cards(self) -> Cards:
        task = self.tree.schema.task
        if self.leaves:
            return SEGMENT_CARDS[task](self.tree, self.layout, self.histograms, leaves=self.leaves)
        return CARDS[task](self.tree, self.layout, self.histograms)

    @cached_property
    def wording(self) -> EdgeWording:
        with self.locale.activated():
            return word_edges(self.tree, self.shown, counts_whole_rows=self.leaves is not None)

    def _vertex(self, content: ShapeGroup, paint: Paint, answer: ShapeGroup, share: float) -> Vertex:
        layout = self.layout
        scale, width = max(1, layout.magnification * share**0.4), layout.band * share
        across = 0 if layout.is_list else width / scale + 12  # a band meets the straight part of a side
        card = self.cards.card(content, paint, (across, 0) if layout.direction is Direction.DOWN else (0, across))
        return Vertex(card.scaled(scale), answer.scaled(scale), width)

    @cached_property
    def _with_long_answers(self) -> set[int]:
        """Return the nodes that have a branch whose answer takes several lines.

        Their answers are not set in bold, in which a long one would look like a node.
        """
        font, labels = Font(self.layout.density.small, is_bold=True), self.wording.labels.items()
        return {self.tree.parents[k] for k, label in labels if font.width(label) > self.cards.line_width(k)}

    def _answer(self, index: int) -> ShapeGroup:
        if index not in self.wording.labels:
            return ShapeGroup()
        label, is_bold = self.wording.labels[index], self.tree.parents[index] not in self._with_long_answers
        font, width, drawn = Font(self.layout.density.small, is_bold), self.cards.line_width(index), self._parts
        key = index, font, width
        if key not in drawn:
            text = font.centred(label, max(width, font.width(label) / 2.7))
            outline = LIT._replace(thickness=1.5) if index in self.lit else Paint(stroke=palette.FAINT_LINE)
            drawn[key] = boxed(text, (text.width + 11, text.height + 4), outline._replace(fill=palette.PAPER), 10)
        return drawn[key]

    def _content(self, index: int) -> ShapeGroup:
        key = index, self.layout.density, self.cards.line_width(index)
        if key not in self._parts:
            self._parts[key] = self.cards.content(index)
        return self._parts[key]

    def _node(self, index: int) -> Vertex:
        paint = self.cards.paint(index)
        paint = LIT._replace(fill=paint.fill) if index in self.lit else paint
        content = self._content(index)
        if self.layout.has_notes and self.tree.nodes[index].children:
            wide = content.width + NOTE_WIDTH / 2 if self.layout.is_list else max(content.width, NOTE_WIDTH)
            left = 0 if self.layout.is_list else (wide - content.width) / 2
            content = ShapeGroup([content.at(left, 0)], wide, content.height)
        return self._vertex(content, paint, self._answer(index), self.cards.share(index))

    def _stub(self, index: int) -> Vertex:
        """Draw the box that stands for the hidden nodes below a node."""
        count = plural("+ {count} node", "+ {count} nodes", hidden_below(self.tree, self.shown, index))
        font, folded = Font(self.layout.density.small), hidden_children(self.tree, self.shown, index)
        parts = [font.centred(self.cards.outlook(folded), 70), font._replace(colour=palette.FAINT_INK).line(count)]
        content, share = row(parts, 6) if self.layout.is_list else column(parts), sum(map(self.cards.share, folded))
        return self._vertex(content, Paint(palette.PAPER, palette.LINE, is_dashed=True), ShapeGroup(), share)

    @cached_property
    def _vertices(self) -> tuple[dict[int, Vertex], dict[int, Vertex]]:
        """Return the vertex of each node, and the stub below each node that has hidden children."""
        with self.locale.activated():
            nodes = {index: self._node(index) for index in sorted(self.shown)}
            stubs = {index: self._stub(index) for index in nodes if hidden_children(self.tree, self.shown, index)}
        for index, vertex in nodes.items():
            vertex.children = [nodes[child] for child in self.shown[index]]
            if index in stubs:
                vertex.children.append(stubs[index])
        return nodes, stubs

    @cached_property
    def _placing(self) -> Placing:
        return place(self._vertices[0][0], self.layout)

    @property
    def size(self) -> Size:
        """Return the size of the tree without its legend."""
        return self._placing.size

    def _stub_stripes(self, index: int) -> list[Stripe]:
        shares = {child: self.cards.share(child) for child in hidden_children(self.tree, self.shown, index)}
        pooled: dict[str, float] = {}
        for child, share in shares.items():
            for part, colour in self.cards.stripes(child) if share else ():
                pooled[colour] = pooled.get(colour, 0) + part * share / sum(shares.values())
        return [Stripe(share, colour) for colour, share in pooled.items()]

    def _hover(self, index: int) -> Text:
        tree, node = self.tree, self.tree.nodes[index]
        title = words.asking(tree.schema.features[node.split.feature].name) if node.split else prediction(tree, index)
        mix = [wording(tree.schema).hover(tree, index)] if node.rows else []
        return shorten(
            joined([title, msg("node {number}", number=index), node_size(tree, index), *mix], " · "), MAX_TEXT
        )

    def tree_shapes(self) -> ShapeGroup:
        """Draw the tree without its legend.

        The ids of a node, its band and its edge start with n, b and e. Those of a stub and its band start with s and t.
        """
        (nodes, stubs), places = self._vertices, self._placing.places
        bands, edges, cards = list[Shape](), list[Shape](), list[Shape]()
        for index, vertex in nodes.items():
            kind = "node question" if self.tree.nodes[index].children else "node leaf"
            card, answer_corner, course = places[vertex]
            cards.append(vertex.card.at(*card)._replace(role=kind, name=f"n{index}", hover=str(self._hover(index))))
            if course:
                stripes = self.cards.stripes(index) if vertex.band else []
                bands.append(ShapeGroup(band(course, stripes), role="band", name=f"b{index}"))
                line = Curve(course.line(), LIT if index in self.lit else Paint(), "course")
                parts: list[Shape] = [line, vertex.answer.at(*answer_corner)]
                edges.append(ShapeGroup(parts, role="edge", name=f"e{index}", hover=self.wording.answers[index]))
        for index, vertex in stubs.items():
            card, _, course = places[vertex]
            assert course
            hover = plural(
                "{count} more node below", "{count} more nodes below", hidden_below(self.tree, self.shown, index)
            )
            cards.append(vertex.card.at(*card)._replace(role="node stub", name=f"s{index}", hover=str(hover)))
            bands.append(ShapeGroup(band(course, self._stub_stripes(index)), role="band", name=f"t{index}"))
        return ShapeGroup([*bands, *edges, *cards], *self.size, role="graph")

    def legend(self, width: float) -> ShapeGroup:
        """Draw the key to the colours, with the footnotes below it."""
        font = Font(LEGEND_SIZE)
        title = Font(LEGEND_SIZE, colour=palette.FAINT_INK).paragraph(self.legend_title, width)
        lines = [[title]]
        for symbol, colour, meaning in self.cards.legend():
            sign = mixes.dot(symbol, colour, 10) if symbol else ShapeGroup()
            entry = row([sign, font.line(meaning, is_centred=False)], 5)
            if row([*lines[-1], entry], 14).width > width:
                lines.append([])
            lines[-1].append(entry)
        notes = [Font(LEGEND_SIZE - 1).paragraph(note, width) for _, note in self.wording.footnotes]
        return column([*(row(line, 14) for line in lines), *notes], 3, is_centred=False)

    @property
    def legend_title(self) -> str:
        return words.lead_in(shorten(self.tree.schema.target.name, MAX_NAME))

    @cached_property
    def shapes(self) -> ShapeGroup:
        with self.locale.activated():
            tree = self.tree_shapes()
            if not self.has_legend:
                return tree
            legend = self.legend(max(tree.width / self.layout.magnification, MIN_LEGEND_WIDTH))
        content = column([tree, legend.scaled(self.layout.magnification)], PAPER_MARGIN)
        size = content.width + 2 * PAPER_MARGIN, content.height + 2 * PAPER_MARGIN
        return on_paper([content.at(PAPER_MARGIN, PAPER_MARGIN)], size)


def on_paper(parts: list[ShapeGroup], size: Size) -> ShapeGroup:
    return ShapeGroup([Box(0, 0, *size, Paint(palette.PAPER), role="paper"), *parts], *size)
