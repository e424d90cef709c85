"""The ways to lay a tree out, as Graphviz's attributes for the graph, each node and the edge into it."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import Enum, auto

from treeviz.draw import palette
from treeviz.draw.cards import Density
from treeviz.draw.drawing import POINTS_AN_INCH, label_sizes
from treeviz.draw.labels import LINE_COLUMNS, is_wide, table, text, wrapped
from treeviz.engine.tree import Tree
from treeviz.phrase.document import width_of

ANSWER_SIZE = 13
LONGEST_ANSWER, LONGEST_INDENTED_ANSWER = 80, 44  # characters
LINE_PITCH, LINE_HEIGHT, INDENT = 21, 19, 22  # in points, of the indented layout

Attributes = dict[str, str]


class Direction(Enum):
    DOWN = auto()
    RIGHT = auto()
    INDENTED = auto()  # a line for each node, which takes the same room however deep the tree is


@dataclass(frozen=True)
class Layout:
    direction: Direction = Direction.DOWN
    density: Density = Density.FULL

    @property
    def has_room_for_histograms(self) -> bool:
        return self.density is Density.FULL

    @property
    def longest_answer(self) -> int:
        return LONGEST_INDENTED_ANSWER if self.direction is Direction.INDENTED else LONGEST_ANSWER


USUAL_LAYOUT = Layout()
# The fuller first.
BRANCHING = [
    Layout(direction, density)
    for direction in (Direction.DOWN, Direction.RIGHT)
    for density in (Density.FULL, Density.BRIEF)
]
LISTED = Layout(Direction.INDENTED, Density.ONE_LINE)


@dataclass(frozen=True)
class Placing:
    graph: Attributes
    nodes: Mapping[int, Attributes]
    edges: Mapping[int, Attributes]
    stubs: Mapping[int, Attributes] = field(default_factory=dict)  # of the edge from a node to its stub


def _answer_lines(answer: str) -> list[str]:
    return wrapped(answer, max(LINE_COLUMNS, width_of(answer) // 4))


def _answer_label(lines: list[str]) -> str:
    return f"""<{table([text(line, ANSWER_SIZE) for line in lines], options=f'BGCOLOR="{palette.PAPER}"')}>"""


def downwards(tree: Tree, answers: Mapping[int, str], density: Density) -> Placing:
    """Each answer stands above its node, since a label in the middle lies between two edges and could be either's.

    Graphviz leaves no room for such a label. So its node is made as wide as it, and its level's edges long enough.
    """
    lines = {index: _answer_lines(answer) for index, answer in answers.items()}
    tallest: dict[int, int] = {}
    for index, each in lines.items():
        tallest[tree.depths[index]] = max(len(each), tallest.get(tree.depths[index], 0))
    lengths = {index: {"minlen": str(1 + tallest.get(tree.depths[index] + 1, 1))} for index in (0, *lines)}
    inches = {k: max(map(width_of, lines.get(k, [""]))) * ANSWER_SIZE * 0.54 / POINTS_AN_INCH for k in (0, *lines)}
    edges = {
        index: {
            "headport": "n",
            "headlabel": _answer_label(each),
            "labeldistance": f"{0.45 + sum(0.9 if is_wide(line) else 0.7 for line in each):.2f}",
            **lengths[tree.parents[index]],
        }
        for index, each in lines.items()
    }
    return Placing(
        {"nodesep": "0.14", "ranksep": "0.23" if density is Density.FULL else "0.19"},
        {index: {"width": f"{max(0.6, width):.2f}"} for index, width in inches.items()},
        edges,
        lengths,
    )


def rightwards(answers: Mapping[int, str]) -> Placing:
    return Placing(
        {"rankdir": "LR", "nodesep": "0.07", "ranksep": "0.2"},
        {},
        {k: {"headport": "w", "label": _answer_label(_answer_lines(answer))} for k, answer in answers.items()},
    )


def _straight(*corners: tuple[float, float]) -> str:
    """A line through the corners, as the control points of a spline."""
    points = [corners[0], *(point for corner in corners[1:] for point in (corner, corner, corner))]
    return " ".join(f"{x:.1f},{y:.1f}" for x, y in points)


def indented(tree: Tree, answers: Mapping[int, str], cards: Mapping[int, str]) -> Placing:
    """Of a whole tree. Graphviz measures the parts, and draws them where it is told."""
    labels = {index: _answer_label([answer]) for index, answer in answers.items()}
    parts = {f"n{k}": f"<{card}>" for k, card in cards.items()} | {f"e{k}": label for k, label in labels.items()}
    widths = {name: width for name, (width, _) in label_sizes(parts).items()}
    heights = {index: -line * LINE_PITCH for line, index in enumerate(tree.depth_first())}
    nodes, edges = {}, {}
    for index, y in heights.items():
        stem, answer = (int(tree.depths[index]) - 0.5) * INDENT, widths.get(f"e{index}", 0.0)
        left, width = stem + INDENT + answer + 4 if index else 0.0, widths[f"n{index}"] + 12
        size = {"width": f"{width / POINTS_AN_INCH:.3f}", "height": f"{LINE_HEIGHT / POINTS_AN_INCH:.3f}"}
        nodes[index] = {"pos": f"{left + width / 2:.1f},{y}", "fixedsize": "shape", "margin": "0", **size}
        if index:
            top = heights[tree.parents[index]] - LINE_HEIGHT / 2
            course = _straight((stem, top), (stem, y), (left, y))
            edges[index] = {"pos": course, "label": labels[index], "lp": f"{left - 7 - answer / 2:.1f},{y}"}
    return Placing({"layout": "nop2", "pad": "0.08,0.04"}, nodes, edges)
