"""The tree as Graphviz draws it."""

import re
import threading
from dataclasses import dataclass

import graphviz

from treeviz.engine.training import Training
from treeviz.engine.tree import Tree
from treeviz.errors import TreevizError
from treeviz.explain.distribution import histograms
from treeviz.lazy import cached_property
from treeviz.render import palette, words
from treeviz.render.cards import BINS, SMALL, Cards, table, text, wrapped
from treeviz.render.document import width_of
from treeviz.render.escape import for_html
from treeviz.render.folding import Shown, hidden_below
from treeviz.wording import counted, shorten

FONT = "Helvetica,Arial,sans-serif"
ANSWER_SIZE = 13
LONGEST_LABEL = 24
LARGEST_PNG = 8_000  # pixels a side
_GRAPHVIZ = threading.Lock()  # it keeps global state


class NoGraphviz(TreevizError):
    pass


@dataclass(frozen=True, eq=False)
class Picture:
    tree: Tree
    shown: Shown
    details: Training | None = None  # the rows, for the style with histograms
    has_legend: bool = True

    @cached_property
    def cards(self) -> Cards:
        return Cards(self.tree, histograms(self.details, self.tree, self.shown, BINS) if self.details else {})

    @cached_property
    def _answers(self) -> dict[int, list[str]]:
        """The lines on the edge into each node."""
        return {
            child: wrapped(words.branch(self.tree.schema, node.split, position), most=36)
            for node in (self.tree.nodes[index] for index in self.shown)
            for position, child in enumerate(node.children)
            if node.split and child in self.shown
        }

    def _add_node(self, graph: graphviz.Digraph, index: int) -> None:
        node = self.tree.nodes[index]
        if node.children:
            look = {"class": "question", "style": "filled", "fillcolor": palette.PAPER, "color": palette.FAINT_INK}
        else:
            colour, style = self.cards.colour(node), "rounded,filled" if node.rows else "rounded,dashed"
            look = {"class": "leaf", "style": style, "fillcolor": colour + "30", "color": colour, "penwidth": "1.6"}
        # Graphviz leaves no room for the answer above a node, so the node is made as wide as it.
        inches = max(map(width_of, self._answers.get(index, [""]))) * ANSWER_SIZE * 0.54 / 72
        graph.node(f"n{index}", f"<{self.cards.label(index)}>", id=f"n{index}", width=f"{max(0.6, inches):.2f}", **look)

    def _add_branches(self, graph: graphviz.Digraph, index: int) -> None:
        tree = self.tree
        for child in self.shown[index]:
            # At the head, since a label in the middle lies between two edges and could belong to either.
            lines = self._answers[child]
            label = table([text(line, ANSWER_SIZE) for line in lines], options=f'BGCOLOR="{palette.PAPER}"')
            placing = {"headlabel": f"<{label}>", "labeldistance": f"{0.45 + 0.7 * len(lines):.2f}"}
            width = 1 + 6 * tree.nodes[child].weight / tree.nodes[0].weight
            graph.edge(f"n{index}", f"n{child}:n", id=f"e{child}", penwidth=f"{width:.2f}", **placing)
        if hidden := hidden_below(tree, self.shown, index):
            label = table([text(f"+ {counted(hidden, 'node')}", SMALL, palette.FAINT_INK)])
            graph.node(f"s{index}", f"<{label}>", id=f"s{index}", style="rounded,dashed", **{"class": "stub"})
            graph.edge(f"n{index}", f"s{index}", id=f"t{index}", style="dashed")

    @cached_property
    def dot(self) -> str:
        graph = graphviz.Digraph("tree")
        room = 0.3 + 0.2 * max(map(len, self._answers.values()), default=1)
        graph.attr(
            ordering="out", nodesep="0.14", ranksep=f"{room:.1f}", pad="0.08", fontname=FONT, bgcolor=palette.PAPER
        )
        graph.attr(
            "node", shape="box", margin="0.08,0.03", width="0.5", height="0.3", fontname=FONT, color=palette.LINE
        )
        graph.attr("edge", dir="none", labelangle="0", color=palette.LINE, fontname=FONT)
        if self.has_legend:
            entries = [text(g, colour=c) + text(shorten(m, LONGEST_LABEL) + " ") for g, c, m in self.cards.legend()]
            title = text(shorten(self.tree.schema.target.name, LONGEST_LABEL) + ":", bold=True)
            rows = [("<TD></TD>" if k else title) + "".join(entries[k : k + 4]) for k in range(0, len(entries), 4)]
            graph.attr(label=f"<{table(rows, spacing=4)}>")
        for index in sorted(self.shown):
            self._add_node(graph, index)
        for index in sorted(self.shown):
            self._add_branches(graph, index)
        return graph.source

    def _hover(self, kind: str, index: int) -> str:
        tree, node = self.tree, self.tree.nodes[index]
        if kind in "st":
            return f"{counted(hidden_below(tree, self.shown, index), 'more node')} below"
        if kind == "e":
            parent = tree.nodes[tree.parents[index]]
            assert parent.split
            return words.branch(tree.schema, parent.split, parent.children.index(index), most=30)
        title = f"{tree.schema.features[node.split.feature].name}?" if node.split else words.prediction(tree, index)
        spread = f"{words.prediction(tree, index)} ± {words.quantity(node.spread)}"
        mix = spread if tree.schema.is_regression else words.class_counts(tree, index, most=20)
        return f"{title} · node {index} · {words.rows(tree, index)}" + f" · {mix}" * bool(node.rows)

    def _draw(self, kind: str, **attributes: str) -> bytes:
        try:
            import pygraphviz  # its wheel needs system libraries that slim containers lack
        except ImportError as error:
            raise NoGraphviz(
                f"Graphviz cannot be loaded ({error}). See the README for the libraries it needs."
            ) from None
        with _GRAPHVIZ:
            graph = pygraphviz.AGraph(string=self.dot)
            try:
                graph.graph_attr.update(attributes)
                return graph.draw(format=kind, prog="dot")
            finally:
                graph.close()

    @cached_property
    def svg(self) -> str:
        drawn = self._draw("svg").decode()
        drawn = re.sub(r"<!--.*?-->\n|<title>tree</title>\n", "", drawn[drawn.index("<svg") :])
        return re.sub(
            r'(<g id="([nest])(\d+)"[^>]*>\s*<title>)[^<]*',
            lambda match: match[1] + for_html(shorten(self._hover(match[2], int(match[3])), 2000)),
            drawn,
        )

    @property
    def size(self) -> tuple[int, int]:
        """In points."""
        width, height = re.findall(r'(\d+)pt"', self.svg[:200])
        return int(width), int(height)

    def png(self) -> bytes:
        return self._draw("png", dpi=f"{72 * min(2.5, LARGEST_PNG / max(self.size)):.2f}")

    def pdf(self) -> bytes:
        return self._draw("pdf")
