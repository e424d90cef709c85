"""Calls to Graphviz."""

import re
import sys
import threading
from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any

from treeviz.errors import TreevizError
from treeviz.lazy import cached_property
from treeviz.messages import msg
from treeviz.phrase.escape import for_graphviz

# Chinese fonts are named, or a Japanese one would draw some characters in other forms.
FONT = "Helvetica,Arial,PingFang SC,Microsoft YaHei,Noto Sans CJK SC,sans-serif"
POINTS_AN_INCH = 72
LARGEST_PNG = 8_000  # pixels a side
NO_FONT = msg(
    "The computer that runs treeviz has no font for some characters of this picture, which would come out as boxes. "
    "Use SVG, or install a font there: on Debian or Ubuntu, {command} gives Chinese.",
    command="apt-get install fonts-noto-cjk",
)
_GRAPHVIZ = threading.Lock()  # it keeps global state


Size = tuple[float, float]  # width and height, in points


class NoGraphviz(TreevizError):
    pass


@contextmanager
def _graph(dot: str) -> Iterator[Any]:
    try:
        import pygraphviz  # its wheel needs system libraries that slim containers lack
    except ImportError as error:
        fault = msg("Graphviz cannot be loaded ({error}). See the README for the libraries it needs.", error=error)
        raise NoGraphviz(fault) from None
    with _GRAPHVIZ:
        graph = pygraphviz.AGraph(string=dot)
        try:
            yield graph
        finally:
            graph.close()


def draw(dot: str, kind: str, **attributes: str) -> bytes:
    with _graph(dot) as graph:
        graph.graph_attr.update(attributes)
        return graph.draw(format=kind, prog="dot")


def has_glyphs(text: str, font: str) -> bool:
    """Whether this machine's fonts have every character. Pango strokes a box for any other, and fills all the rest."""
    if sys.platform == "darwin":  # Quartz draws there, with fonts for every script
        return True
    characters = sorted(filter(str.isprintable, set(text)))
    lines = ("".join(characters[start : start + 100]) for start in range(0, len(characters), 100))
    label = "<BR/>".join(map(for_graphviz, lines))
    probe = f'graph {{ bgcolor=transparent; n [shape=plain fontname="{font}" label=<{label}>] }}'
    return b"stroke-width" not in draw(probe, "svg:cairo")


def label_sizes(labels: Mapping[str, str]) -> dict[str, Size]:
    """As this machine's fonts make them."""
    statements = "".join(f"{name} [label={label}];" for name, label in labels.items())
    with _graph(f'graph {{ node [shape=plain fontname="{FONT}"]; {statements} }}') as graph:
        graph.layout(prog="dot")
        inches = {str(node): (float(node.attr["width"]), float(node.attr["height"])) for node in graph.nodes()}
    return {name: (width * POINTS_AN_INCH, height * POINTS_AN_INCH) for name, (width, height) in inches.items()}


class Drawing(ABC):
    """Graphviz source, and the files that it makes."""

    @property
    @abstractmethod
    def dot(self) -> str: ...

    @cached_property
    def svg(self) -> str:
        drawn = draw(self.dot, "svg").decode()
        return self.with_hovers(re.sub(r"<!--.*?-->\n|<title>tree</title>\n", "", drawn[drawn.index("<svg") :]))

    @abstractmethod
    def with_hovers(self, svg: str) -> str:
        """With the text that each part shows under the pointer."""

    @property
    def size(self) -> tuple[int, int]:
        """In points."""
        width, height = re.findall(r'(\d+)pt"', self.svg[:200])
        return int(width), int(height)

    @property
    def png_scale(self) -> float:
        """Pixels a point."""
        return min(2.5, LARGEST_PNG / max(self.size))

    @cached_property
    def lacks_font(self) -> bool:
        """Only for PNG and PDF. SVG keeps its text as text, and the reader's own fonts draw it."""
        return not has_glyphs(self.dot, FONT)

    def _painted(self, kind: str, **attributes: str) -> bytes:
        if self.lacks_font:
            raise TreevizError(NO_FONT)
        return draw(self.dot, kind, **attributes)

    def png(self) -> bytes:
        return self._painted("png", dpi=f"{POINTS_AN_INCH * self.png_scale:.2f}")

    def pdf(self) -> bytes:
        return self._painted("pdf")
