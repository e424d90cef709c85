"""Every form in which a tree can be taken away, by file extension."""

from collections.abc import Callable
from dataclasses import dataclass

from treeviz.draw.picture import Picture
from treeviz.export.python_code import python_module
from treeviz.export.rules import rules
from treeviz.export.saved import to_json
from treeviz.export.sql import sql_case
from treeviz.messages import Text, msg


@dataclass(frozen=True)
class Export:
    title: Text
    media_type: str
    make: Callable[[Picture], bytes]
    needs_fonts: bool = False  # on this machine


EXPORTS = {
    "svg": Export("SVG", "image/svg+xml", lambda picture: picture.svg.encode()),
    "png": Export("PNG", "image/png", Picture.png, needs_fonts=True),
    "pdf": Export("PDF", "application/pdf", Picture.pdf, needs_fonts=True),
    "dot": Export("DOT", "text/vnd.graphviz", lambda picture: picture.dot.encode()),
    "txt": Export(msg("Rules"), "text/plain", lambda picture: rules(picture.tree).encode()),
    "py": Export("Python", "text/x-python", lambda picture: python_module(picture.tree).encode()),
    "sql": Export("SQL", "application/sql", lambda picture: sql_case(picture.tree).encode()),
    "mysql.sql": Export("MySQL", "application/sql", lambda picture: sql_case(picture.tree, "mysql").encode()),
    "json": Export("JSON", "application/json", lambda picture: to_json(picture.tree).encode()),
}
