"""This module lists every format in which a tree can be exported, by file extension."""

from collections.abc import Callable
from dataclasses import dataclass

from treeviz.draw.dot import as_dot
from treeviz.draw.drawing import Drawing
from treeviz.draw.picture import Picture
from treeviz.draw.slides import SHAPES, TreeSlide
from treeviz.engine.tree import Tree
from treeviz.explain.leaves import Leaves
from treeviz.export.page import page
from treeviz.export.python_code import python_module
from treeviz.export.rules import rules
from treeviz.export.saved import to_json
from treeviz.export.sql import sql_case
from treeviz.lazy import cached_property
from treeviz.messages import Text, msg


@dataclass(frozen=True)
class ExportSource:
    """This record holds what an export is made from: the tree's picture, its leaves, and the layout of a slide."""

    picture: Picture
    leaves: Callable[[], Leaves]  # called only by the formats that need the leaves
    shape: str | None = None  # one of SHAPES, or None for the tree's own size
    direction: str | None = None
    title: str = ""  # the user's heading for a slide or a page

    @property
    def tree(self) -> Tree:
        return self.picture.tree

    @cached_property
    def drawing(self) -> Drawing:
        return TreeSlide(self.picture, SHAPES[self.shape], self.direction, self.title) if self.shape else self.picture


@dataclass(frozen=True)
class Export:
    """This record describes one format, and holds the function that makes a file's content."""

    title: Text
    media_type: str
    make: Callable[[ExportSource], bytes]


EXPORTS = {
    "png": Export("PNG", "image/png", lambda each: each.drawing.png()),
    "svg": Export("SVG", "image/svg+xml", lambda each: each.drawing.svg.encode()),
    "pdf": Export("PDF", "application/pdf", lambda each: each.drawing.pdf()),
    "html": Export(
        msg("Web page to send"), "text/html", lambda each: page(each.picture, each.leaves(), each.title).encode()
    ),
    "dot": Export("DOT", "text/vnd.graphviz", lambda each: as_dot(each.picture).encode()),
    "txt": Export(msg("Rules"), "text/plain", lambda each: rules(each.tree).encode()),
    "py": Export("Python", "text/x-python", lambda each: python_module(each.tree).encode()),
    "sql": Export("SQL", "application/sql", lambda each: sql_case(each.tree).encode()),
    "mysql.sql": Export("MySQL", "application/sql", lambda each: sql_case(each.tree, "mysql").encode()),
    "json": Export("JSON", "application/json", lambda each: to_json(each.tree).encode()),
}
