"""The tree as Graphviz draws it."""

import re
from collections.abc import Collection
from dataclasses import dataclass, field

import graphviz

from treeviz.draw import layouts, palette
from treeviz.draw.cards import BINS, CARDS, Cards
from treeviz.draw.drawing import FONT, Drawing
from treeviz.draw.folding import Shown, hidden_below
from treeviz.draw.labels import SMALL, table, text, wrapped
from treeviz.draw.layouts import USUAL_LAYOUT, Direction, Layout, Placing
from treeviz.draw.segment_cards import SEGMENT_CARDS
from treeviz.engine.training import Training
from treeviz.engine.tree import Tree
from treeviz.explain.distribution import histograms
from treeviz.explain.leaves import Leaves
from treeviz.lazy import cached_property
from treeviz.messages import Text, joined, msg, plural, shorten, shorten_among, tr
from treeviz.phrase import words
from treeviz.phrase.escape import for_html
from treeviz.phrase.notation import Voice
from treeviz.phrase.numbers import node_size
from treeviz.phrase.targets import prediction, wording

LONGEST_LABEL = 24
FOOTNOTE_COLUMNS = 80
MOST_FOOTNOTED = 300  # categories of one branch


@dataclass(frozen=True, eq=False)
class Picture(Drawing):
    tree: Tree
    shown: Shown
    details: Training | None = None  # the rows, for the style with histograms
    has_legend: bool = True
    layout: Layout = USUAL_LAYOUT
    lit: Collection[int] = ()  # the nodes on a row's path
    leaves: Leaves | None = None  # for the style with rates and shares
    voice: Voice = field(default_factory=Voice)  # kept, since it may be drawn later and for another visitor

    @cached_property
    def cards(self) -> Cards:
        found = histograms(self.details, self.tree, self.shown, BINS) if self.details else {}
        if self.leaves:
            return SEGMENT_CARDS[self.tree.schema.task](self.tree, self.layout.density, found, leaves=self.leaves)
        return CARDS[self.tree.schema.task](self.tree, self.layout.density, found)

    @cached_property
    def _labels(self) -> dict[int, str]:
        return {index: self.cards.label(index) for index in self.shown}

    @cached_property
    def _answers(self) -> tuple[dict[int, str], dict[int, str]]:
        """What the edge into each node says, and the footnotes with the categories that an edge has no room for."""
        schema, answers, footnotes = self.tree.schema, {}, dict[int, str]()
        with self.voice.speaking():
            for node in (self.tree.nodes[index] for index in sorted(self.shown)):
                for position, child in enumerate(node.children):
                    if node.split is None or child not in self.shown:
                        continue
                    answer = words.edge(schema, node.split, position, self.layout.longest_answer)
                    if answer is None:
                        answer = tr("group {number}", number=len(footnotes) + 1)
                        name = words.feature_name(schema, node.split.feature)
                        title = msg("{feature}, {group}", feature=name, group=answer)
                        names = words.branch(schema, node.split, position, MOST_FOOTNOTED, FOOTNOTE_COLUMNS)
                        footnotes[child] = str(words.titled(title, names))
                    answers[child] = answer
        return answers, footnotes

    def _has_shared_rows(self, index: int) -> bool:
        """Never in the style with rates and shares, where a row counts whole in one leaf."""
        nodes = self.tree.nodes
        return not self.leaves and sum(nodes[child].rows for child in nodes[index].children) > nodes[index].rows

    @cached_property
    def footnotes(self) -> list[tuple[int, str]]:
        """Each with the first node that calls for it. They are drawn with the legend."""
        parts = [child for index in sorted(self.shown) if self._has_shared_rows(index) for child in self.shown[index]]
        with self.voice.speaking():
            on_parts = tr("A row with a missing value is shared among the branches, so counts can be fractions.")
        return [*self._answers[1].items(), *((first, on_parts) for first in parts[:1])]

    @cached_property
    def _placing(self) -> Placing:
        answers = self._answers[0]
        if self.layout.direction is Direction.INDENTED:
            return layouts.indented(self.tree, answers, self._labels)
        if self.layout.direction is Direction.RIGHT:
            return layouts.rightwards(answers)
        return layouts.downwards(self.tree, answers, self.layout.density)

    def _add_node(self, graph: graphviz.Digraph, index: int) -> None:
        node = self.tree.nodes[index]
        if node.children:
            look = {"class": "question", "style": "filled", "fillcolor": palette.PAPER, "color": palette.FAINT_INK}
        else:
            look = {"class": "leaf", "penwidth": "1.6", **self.cards.outline(index)}
        if index in self.lit:
            look |= {"color": palette.ACCENT, "penwidth": "3"}
        graph.node(
            f"n{index}", f"<{self._labels[index]}>", id=f"n{index}", **look, **self._placing.nodes.get(index, {})
        )

    def _add_branches(self, graph: graphviz.Digraph, index: int) -> None:
        tree = self.tree
        for child in self.shown[index]:
            width = 1 + 6 * tree.nodes[child].weight / tree.nodes[0].weight
            look = {"penwidth": f"{width:.2f}"}
            if child in self.lit:
                look = {"penwidth": f"{max(3, width):.2f}", "color": palette.ACCENT}
            graph.edge(f"n{index}", f"n{child}", id=f"e{child}", **look, **self._placing.edges[child])
        if hidden := hidden_below(tree, self.shown, index):
            label = table([text(plural("+ {count} node", "+ {count} nodes", hidden), SMALL, palette.FAINT_INK)])
            graph.node(f"s{index}", f"<{label}>", id=f"s{index}", style="rounded,dashed", **{"class": "stub"})
            graph.edge(f"n{index}", f"s{index}", id=f"t{index}", style="dashed", **self._placing.stubs.get(index, {}))

    @cached_property
    def dot(self) -> str:
        with self.voice.speaking():
            return self._graph().source

    def legend(self, size: int = SMALL) -> str:
        schema = self.tree.schema
        entries = [
            text(glyph, size, colour) + text(f"{shorten_among(str(meaning), schema.classes, LONGEST_LABEL)} ", size)
            for glyph, colour, meaning in self.cards.legend()
        ]
        title = text(words.lead_in(shorten(self.cards.subject, 2 * LONGEST_LABEL)), size, bold=True)
        rows = [("<TD></TD>" if k else title) + "".join(entries[k : k + 4]) for k in range(0, len(entries), 4)]
        lines = [
            text(line, size, align="LEFT") for _, note in self.footnotes for line in wrapped(note, FOOTNOTE_COLUMNS)
        ]
        if not lines:
            return table(rows, spacing=4)
        # Graphviz shares spare width among the columns, so empty ones keep the legend from being stretched.
        first = f"<TD>{table(rows, spacing=4)}</TD>" + "<TD></TD>" * 9
        return table([first, *(line.replace("<TD ", '<TD COLSPAN="10" ', 1) for line in lines)], spacing=2)

    def _graph(self) -> graphviz.Digraph:
        graph = graphviz.Digraph("tree")
        graph.attr(ordering="out", fontname=FONT, bgcolor=palette.PAPER, **{"pad": "0.08", **self._placing.graph})
        graph.attr(
            "node", shape="box", margin="0.08,0.03", width="0.5", height="0.3", fontname=FONT, color=palette.LINE
        )
        graph.attr("edge", dir="none", labelangle="0", color=palette.LINE, fontname=FONT)
        if self.has_legend:
            graph.attr(label=f"<{self.legend()}>")
        for index in sorted(self.shown):
            self._add_node(graph, index)
        for index in sorted(self.shown):
            self._add_branches(graph, index)
        return graph

    def _hover(self, kind: str, index: int) -> Text:
        tree, node = self.tree, self.tree.nodes[index]
        if kind in "st":
            return plural("{count} more node below", "{count} more nodes below", hidden_below(tree, self.shown, index))
        if kind == "e":
            parent = tree.nodes[tree.parents[index]]
            assert parent.split
            return words.branch(tree.schema, parent.split, parent.children.index(index), MOST_FOOTNOTED)
        title = words.asking(tree.schema.features[node.split.feature].name) if node.split else prediction(tree, index)
        mix = [wording(tree.schema).hover(tree, index)] if node.rows else []
        return joined([title, msg("node {number}", number=index), node_size(tree, index), *mix], " · ")

    def with_hovers(self, svg: str) -> str:
        with self.voice.speaking():
            return re.sub(
                r'(<g id="([nest])(\d+)"[^>]*>\s*<title>)[^<]*',
                lambda match: match[1] + for_html(shorten(self._hover(match[2], int(match[3])), 2000)),
                svg,
            )
