"""This module puts a tree on a slide or a page: under a title, as large as it fits, and with its top segments."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import groupby

from treeviz.draw import palette
from treeviz.draw.drawing import Drawing
from treeviz.draw.fitting import Fitting, scale_in
from treeviz.draw.folding import BUDGETS, fold
from treeviz.draw.layouts import BRANCHING, LISTS, Direction
from treeviz.draw.lettering import Font
from treeviz.draw.picture import Picture, on_paper
from treeviz.draw.shapes import Box, Paint, ShapeGroup, Size, column, row
from treeviz.lazy import cached_property
from treeviz.messages import Text, joined, msg, shorten
from treeviz.phrase import words
from treeviz.phrase.leaves import LeafWords
from treeviz.phrase.numbers import leaf_count, node_size, row_count

# These scale the picture, whose smallest text is 12 points. At MIN_SCALE that is 12 px on a projector 1280 px wide.
MIN_SCALE, MAX_SCALE = 0.75, 1.3
MAX_NODES = 80  # more could never fit
MARGIN, GAP = 34, 14  # points
TITLE, SUBTITLE, FOOT = Font(22, is_bold=True), Font(13, colour=palette.FAINT_INK), Font(10, colour=palette.FAINT_INK)
LEGEND_SCALE = 0.85
SEGMENT_SIZES, SEGMENT_WIDTH = (13, 11, 9.5), 19  # font sizes to try, and a card's width as a multiple of its size
MAX_SEGMENTS_SHARE, MAX_FOOT_SHARE = 0.5, 0.22  # shares of the height, for what is below the tree
DIRECTIONS = {"down": msg("Top-down"), "right": msg("Left to right")}


@dataclass(frozen=True)
class Shape:
    title: Text
    width: int  # points
    height: int
    png_scale: float


SHAPES = {"slide": Shape(msg("Slide, 16:9"), 960, 540, 2), "page": Shape(msg("Page, A4"), 595, 842, 2.5)}


@dataclass(frozen=True)
class Plan:
    """A `Plan` holds what is drawn around the tree, and the space that is left for the tree from the left margin."""

    around: Sequence[ShapeGroup]
    top: float
    space: Size


def _segment(leaf_words: LeafWords, index: int, size: float, width: float, min_height: float = 0) -> ShapeGroup:
    """Draw a card with a segment's name, its rule with one condition per line, and its figures."""
    padding, font = 0.8 * size, Font(size)
    inner = width - 2 * padding
    level = leaf_words.named_level(leaf_words.leaves.training.levels[index])
    title = f"{leaf_words.rank(index)} · {leaf_words.name(index) or level}"
    heading = Font(size + 1.5, is_bold=True).paragraph(title, inner)
    bullet = ShapeGroup([Box(1, 0.55 * size, 0.27 * size, 0.27 * size, Paint(palette.FAINT_INK), 0.13 * size)])
    texts = [font.paragraph(condition, inner - size) for condition in leaf_words.conditions(index)]
    rule = column((ShapeGroup([bullet, text.at(size, 0)], inner, text.height) for text in texts), 0.15 * size, False)
    faint = Font(max(9, size - 1.5), colour=palette.FAINT_INK)
    figures = column((faint.paragraph(line, inner) for line in leaf_words.lines(index)), is_centred=False)
    content = column([heading, rule, figures], 0.35 * size, is_centred=False)
    height = max(min_height, content.height + 1.6 * padding)
    outline = Box(0, 0, width, height, Paint(stroke=palette.FAINT_LINE), 8)
    return ShapeGroup([outline, content.at(padding, 0.8 * padding)], width, height, role="segment")


def _segments_below(leaf_words: LeafWords, size: float, width: float) -> ShapeGroup:
    top = leaf_words.leaves.top
    each = (width + GAP) / len(top) - GAP
    height = max(_segment(leaf_words, index, size, each).height for index in top)
    return row((_segment(leaf_words, index, size, each, height) for index in top), GAP)


def _foot(picture: Picture, width: float) -> ShapeGroup:
    """Draw the legend and, beside or below it, a line on how the tree was grown and how to read it."""
    tree, leaves = picture.tree, picture.leaves
    is_by_weight = leaves.is_by_weight if leaves else tree.is_weighted
    size = row_count(round(leaves.training.size, 1)) if leaves and not is_by_weight else node_size(tree, 0)
    about = [size, words.recipe_name(tree.recipe), leaf_count(tree.leaves)]
    reading = msg("a band is as wide as its weight") if is_by_weight else msg("a band is as wide as its rows")
    source = FOOT.paragraph(joined([*about, reading], " · "), width)
    legend = picture.legend(width / LEGEND_SCALE).scaled(LEGEND_SCALE)
    spare = width - legend.size[0] - source.width
    last = row([legend, source], spare) if spare > GAP else column([legend, source], 3, is_centred=False)
    note = FOOT.paragraph(LeafWords(leaves).footnote if leaves else "", width)
    return column([note, last], 4, is_centred=False)


def _squeezed(text: ShapeGroup, height: float) -> ShapeGroup:
    """Shrink a text to fit a height, since smaller type is better than losing a condition or a category."""
    return text.scaled(min(1, height / text.height))


def _heading(text: Text, width: float) -> ShapeGroup:
    """Draw the title, a little smaller if it is long, since one line leaves more space for the tree than two."""
    shrinking = min(1, width / (TITLE.width(str(text)) + 1))
    return TITLE._replace(size=TITLE.size * max(0.8, shrinking)).paragraph(text, width)


def _plans(picture: Picture, shape: Shape, title: str) -> Iterator[Plan]:
    """Yield the ways to divide the page, best first: with the top segments beside the tree, and then below it."""
    width, leaf_words = shape.width - 2 * MARGIN, LeafWords(picture.leaves) if picture.leaves else None
    finding = leaf_words.headline if leaf_words else ""
    heading = _heading(title or finding or default_title(picture), width)
    head = column([heading, SUBTITLE.paragraph(finding if title else "", width)], 3, is_centred=False)
    foot = _squeezed(_foot(picture, width), MAX_FOOT_SHARE * shape.height)
    top, bottom = 0.7 * MARGIN + head.height + GAP / 2, shape.height - MARGIN / 2 - foot.size[1] - GAP / 2
    around, height = [head.at(MARGIN, 0.7 * MARGIN), foot.at(MARGIN, bottom + GAP / 2)], max(GAP, bottom - top)
    if not (leaf_words and leaf_words.leaves.top):
        yield Plan(around, top, (width, height))
        return

    for size in SEGMENT_SIZES if shape.width > shape.height else ():
        cards = [_segment(leaf_words, index, size, size * SEGMENT_WIDTH) for index in leaf_words.leaves.top]
        beside = column(cards, GAP / 2)
        if beside.height <= height:
            placed = beside.at(MARGIN + width - beside.width, top + (height - beside.height) / 2)
            yield Plan([*around, placed], top, (width - beside.width - GAP, height))
    for size in SEGMENT_SIZES[1:]:
        below = _segments_below(leaf_words, size, width)
        if below.height <= MAX_SEGMENTS_SHARE * height or size == SEGMENT_SIZES[-1]:
            below = _squeezed(below, 0.7 * height)
            placed = below.at(MARGIN, bottom - below.size[1])
            yield Plan([*around, placed], top, (width, height - below.size[1] - GAP / 2))


def default_title(picture: Picture) -> Text:
    return msg("A decision tree for {target}", target=shorten(picture.tree.schema.target.name, 80))


def _foldings(picture: Picture, keep: Collection[int]) -> list[Picture]:
    """Return copies of a picture that show fewer and fewer nodes."""
    folded = {len(shown): shown for shown in (fold(picture.tree, budget, keep) for budget in BUDGETS)}
    max_nodes = min(len(picture.shown), MAX_NODES)
    return [replace(picture, shown=shown) for count, shown in folded.items() if count <= max_nodes]


def _candidates(picture: Picture, direction: str | None, in_view: Collection[int] = ()) -> Iterator[Fitting]:
    """Yield the ways to show a tree, best first.

    The nodes in view, on a row's path or in a top segment are folded away last.
    """
    # Segments need a layout with counts, since the count's line shows their share of the rows.
    trees = [layout for layout in BRANCHING if layout.density.has_count or not picture.leaves]
    trees = [layout for layout in trees if not direction or layout.direction is Direction[direction.upper()]]
    lists = [] if direction else LISTS
    if len(picture.shown) <= MAX_NODES:
        is_whole = len(picture.shown) == len(picture.tree)
        yield Fitting([picture], trees + lists if is_whole else trees)
    if wanted := (*in_view, *picture.lit, *(picture.leaves.top if picture.leaves else ())):
        for layouts in filter(None, (trees, lists)):
            yield from (Fitting([folded], layouts) for folded in _foldings(picture, wanted))
    yield from (Fitting([folded], trees) for folded in _foldings(picture, ()))


def _fitted(picture: Picture, shape: Shape, direction: str | None, title: str) -> tuple[Picture, Plan]:
    for fitting in _candidates(picture, direction):
        plans = list(_plans(fitting.pictures[0], shape, title))
        # Showing the mix in the nodes matters most, then large type for the segments, and then large nodes.
        kinds = [list(kind) for _, kind in groupby(fitting.layouts, lambda each: each.density.mix > 0)]
        pairs = [(layout, plan) for kind in kinds for plan in plans for layout in kind]
        if readable := next((pair for pair in pairs if fitting.scale(pair[0], pair[1].space) >= MIN_SCALE), None):
            break
    layout, plan = readable or max(pairs, key=lambda pair: fitting.scale(pair[0], pair[1].space))
    return fitting.pictures[0].in_layout(fitting.filling(layout, plan.space, MAX_SCALE)), plan


def arranged_for(picture: Picture, space: Size, in_view: Collection[int] = ()) -> Picture:
    """Lay out a tree, and fold it if need be, so that its text can be read in the given space."""
    for fitting in _candidates(picture, None, in_view):
        layout = fitting.best(space, MIN_SCALE)
        if fitting.scale(layout, space) >= MIN_SCALE:
            break
    return fitting.pictures[0].in_layout(layout)


@dataclass(frozen=True, eq=False)
class TreeSlide(Drawing):
    """This drawing is a whole slide or page, with a tree's picture fitted between its title and its legend."""

    picture: Picture
    shape: Shape
    direction: str | None = None  # a key of DIRECTIONS, or None for whichever fits best
    title: str = ""  # in the user's own words

    @cached_property
    def shapes(self) -> ShapeGroup:
        with self.picture.locale.activated():
            picture, plan = _fitted(self.picture, self.shape, self.direction, self.title)
            tree = picture.tree_shapes().scaled(min(MAX_SCALE, scale_in(plan.space, picture.size)))
        left, top = ((available - used) / 2 for available, used in zip(plan.space, tree.size, strict=True))
        return on_paper([*plan.around, tree.at(MARGIN + left, plan.top + top)], (self.shape.width, self.shape.height))

    @property
    def png_scale(self) -> float:
        return self.shape.png_scale
