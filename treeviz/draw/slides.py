"""A tree on a slide or a page, as large as it fits, with its legend and with what its leaves show."""

import re
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass, replace

from treeviz.draw import palette
from treeviz.draw.drawing import POINTS_AN_INCH, Drawing, Size, draw, label_sizes
from treeviz.draw.folding import BUDGETS, fold
from treeviz.draw.labels import table, text, wrapped
from treeviz.draw.layouts import BRANCHING, LISTED, Direction, Layout
from treeviz.draw.picture import Picture
from treeviz.lazy import cached_property
from treeviz.messages import Text, msg
from treeviz.phrase.document import width_of
from treeviz.phrase.leaves import LeafWords

# Scales of the picture, whose smallest text is 12 points. At the least, that is 12 px on a projector 1280 px wide.
LEAST_SCALE, AMPLE_SCALE, MOST_SCALE = 0.75, 1.0, 1.7
MOST_NODES = 80  # that could ever fit
MARGIN, GAP = 26, 14  # points
TITLE, FOOT = 21, 12
FINDING_SIZES, FINDING_WIDTH = (17, 13), 22  # of the top leaves' text, and its width in such sizes
LONGEST_RULE = 220  # characters
DIRECTIONS = {"down": msg("Top-down"), "right": msg("Left to right")}


@dataclass(frozen=True)
class Shape:
    title: Text
    width: int  # points
    height: int
    png_scale: float


SHAPES = {"slide": Shape(msg("Slide, 16:9"), 960, 540, 2), "page": Shape(msg("Page, A4"), 595, 842, 2.5)}

Label = Callable[[float], str]  # Graphviz's markup, with its text enlarged by a factor


@dataclass(frozen=True)
class Block:
    """Something on the page, placed by its top left corner."""

    label: Label
    left: float
    top: float


@dataclass(frozen=True)
class Plan:
    blocks: Sequence[Block]
    top: float  # of the room that is left for the tree
    room: Size

    def scale(self, picture: Picture) -> float:
        return min(MOST_SCALE, *(room / needed for room, needed in zip(self.room, picture.size, strict=True)))


def _size(label: Label, factor: float = 1) -> Size:
    return label_sizes({"label": f"<{label(factor)}>"})["label"]


@dataclass(frozen=True)
class Prose:
    words: Text
    size: int
    is_bold: bool = False
    colour: str = palette.INK

    def line(self, content: str, factor: float) -> str:
        return text(content, round(self.size * factor), self.colour, self.is_bold, "LEFT", lead=1.45)

    def lines(self, width: float) -> list[str]:
        """Measured, since capitals take half as much room again."""
        whole = str(self.words)
        needed, _ = _size(lambda factor: table([self.line(whole, factor)]))
        return wrapped(whole, int(width_of(whole) * 0.94 * width / needed))


def _prose(width: float, *paragraphs: Prose) -> Label:
    lines = [(each, line) for each in paragraphs for line in each.lines(width)]
    return lambda factor: table([each.line(line, factor) for each, line in lines])


def _findings(says: LeafWords, size: int, width: float) -> list[Label]:
    """The rule and the figures of each top leaf."""
    return [
        _prose(
            width,
            Prose(f"{says.rank(index)} {says.segment(index, 4, LONGEST_RULE)}", size, is_bold=True),
            *(Prose(line, size - 1) for line in says.lines(index)),
        )
        for index in says.leaves.top
    ]


def _stack(labels: Sequence[Label], left: float, top: float) -> tuple[list[Block], float]:
    """One below the other, and where the next would start."""
    blocks = []
    for label in labels:
        blocks.append(Block(label, left, top))
        top += _size(label)[1] + GAP
    return blocks, top


def _plans(picture: Picture, shape: Shape) -> Iterator[Plan]:
    """The better first: the top leaves beside the tree in large type, then in small, and then below it."""
    width, bottom = shape.width - 2 * MARGIN, shape.height - MARGIN / 2

    def legend(factor: float) -> str:
        return picture.legend(round(FOOT * factor))

    legend_width, legend_height = _size(legend)
    foot = bottom - legend_height
    if not picture.leaves:
        yield Plan([Block(legend, (shape.width - legend_width) / 2, foot)], MARGIN, (width, foot - GAP - MARGIN))
        return

    says = LeafWords(picture.leaves)
    blocks, top = _stack([_prose(width, Prose(says.headline, TITLE, is_bold=True))], MARGIN, MARGIN)
    blocks.append(Block(legend, MARGIN, foot))
    is_beside = width - legend_width > width / 2
    note_left = MARGIN + is_beside * (legend_width + 2 * GAP)
    note = _prose(shape.width - MARGIN - note_left, Prose(says.footnote, FOOT, colour=palette.FAINT_INK))
    note_height = _size(note)[1]
    note_top = bottom - max(note_height, (legend_height + note_height) / 2) if is_beside else foot - note_height
    blocks.append(Block(note, note_left, note_top))
    end = min(foot, note_top) - GAP / 2

    columns = max(1, int(width // (FINDING_SIZES[-1] * FINDING_WIDTH)))
    for size in FINDING_SIZES if columns > 1 and says.leaves.top else ():
        column = size * FINDING_WIDTH
        findings = _findings(says, size, column)
        spare = end + GAP - _stack(findings, 0, top)[1]
        if spare >= 0:
            beside, _ = _stack(findings, shape.width - MARGIN - column, top + spare / 2)
            yield Plan([*blocks, *beside], top, (width - column - GAP, end - top))

    pitch = (width + GAP) / columns
    findings = _findings(says, FINDING_SIZES[-1], pitch - GAP)
    stacks = [findings[column::columns] for column in range(columns)]
    start = end + GAP / 2 - max(_stack(stack, 0, 0)[1] for stack in stacks)
    below = [block for k, stack in enumerate(stacks) for block in _stack(stack, MARGIN + k * pitch, start)[0]]
    yield Plan([*blocks, *below], top, (width, start - GAP - top))


def _layouts(picture: Picture, direction: str | None) -> list[Layout]:
    able = [layout for layout in BRANCHING if not picture.details or layout.has_room_for_histograms]
    return [layout for layout in able if direction is None or layout.direction is Direction[direction.upper()]]


def _choices(picture: Picture, direction: str | None, in_view: Collection[int]) -> Iterator[list[Picture]]:
    """Groups of pictures, the better group first: as it is, as a list, and then folded more and more."""
    tree, layouts = picture.tree, _layouts(picture, direction)
    if len(picture.shown) <= MOST_NODES:
        yield [replace(picture, layout=layout) for layout in layouts]
        if len(picture.shown) == len(tree) and not (direction or picture.details):
            yield [replace(picture, layout=LISTED)]
    wanted = [*in_view, *picture.lit, *(picture.leaves.top if picture.leaves else ())]
    for keep in dict.fromkeys([tuple(wanted), ()]):
        folded = {len(shown): shown for shown in (fold(tree, budget, keep) for budget in BUDGETS)}
        for shown in (shown for count, shown in folded.items() if count <= min(len(picture.shown), MOST_NODES)):
            yield [replace(picture, layout=layout, shown=shown) for layout in layouts]


def _fitted(
    picture: Picture, shape: Shape, direction: str | None, in_view: Collection[int] = ()
) -> tuple[Picture, Plan]:
    for group in _choices(replace(picture, has_legend=False), direction, in_view):
        plans = list(_plans(group[0], shape))
        pairs = ((each, plan) for each in group for plan in plans)
        best, plan = max(pairs, key=lambda pair: min(AMPLE_SCALE, pair[1].scale(pair[0])))
        if plan.scale(best) >= LEAST_SCALE:
            break
    return best, plan


def arranged_for(picture: Picture, shape: Shape, in_view: Collection[int] = ()) -> Picture:
    """As it would stand on a slide of that shape, but with nothing around it."""
    return replace(_fitted(picture, shape, None, in_view)[0], has_legend=picture.has_legend)


@dataclass(frozen=True, eq=False)
class Slide(Drawing):
    picture: Picture
    shape: Shape
    direction: str | None = None  # one of DIRECTIONS, or else whichever fits best
    title: str = ""  # in the user's own words

    @cached_property
    def _fit(self) -> tuple[Picture, Plan]:
        with self.picture.voice.speaking():
            return _fitted(self.picture, self.shape, self.direction)

    @cached_property
    def dot(self) -> str:
        """The tree keeps the places that Graphviz gave it. The page is drawn around it, and the whole is scaled."""
        (picture, plan), shape = self._fit, self.shape
        laid_out, factor = draw(picture.dot, "dot").decode(), 1 / plan.scale(picture)
        left, low, right, high = map(float, re.findall(r'\bbb="([^"]*)"', laid_out)[0].split(","))

        def node(name: str, x: float, y: float, attributes: str) -> str:
            """With its centre so far from the page's top left corner."""
            x, y = (x - MARGIN - plan.room[0] / 2) * factor, (y - plan.top - plan.room[1] / 2) * factor
            return f'{name} [pos="{(left + right) / 2 + x:.2f},{(low + high) / 2 - y:.2f}" {attributes}];\n'

        inches = shape.width / POINTS_AN_INCH, shape.height / POINTS_AN_INCH
        extent = f"width={inches[0] * factor:.4f} height={inches[1] * factor:.4f}"
        added = [node("paper", shape.width / 2, shape.height / 2, f'label="" style=invis fixedsize=true {extent}')]
        with picture.voice.speaking():
            for number, block in enumerate(plan.blocks):
                width, height = (side / factor for side in _size(block.label, factor))
                look = f"shape=plain label=<{block.label(factor)}>"
                added.append(node(f"text{number}", block.left + width / 2, block.top + height / 2, look))
        page = f'graph [layout=nop2 pad=0 size="{inches[0]:.4f},{inches[1]:.4f}!"];\n'
        return f"{laid_out.rstrip().removesuffix('}')}{page}{''.join(added)}}}\n"

    def with_hovers(self, svg: str) -> str:
        return re.sub(r"<title>text\d+</title>\n", "", self._fit[0].with_hovers(svg))

    @property
    def png_scale(self) -> float:
        return self.shape.png_scale
