"""Calls to Graphviz."""

import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from treeviz.errors import TreevizError
from treeviz.messages import msg
from treeviz.phrase.escape import for_graphviz

POINTS_AN_INCH = 72
_GRAPHVIZ = threading.Lock()  # it keeps global state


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


def node_widths(dot: str) -> dict[str, float]:
    """In points, as this machine's fonts make them."""
    with _graph(dot) as graph:
        graph.layout(prog="dot")
        return {str(node): float(node.attr["width"]) * POINTS_AN_INCH for node in graph.nodes()}
