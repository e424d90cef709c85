"""Calls to Graphviz."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from treeviz.errors import TreevizError
from treeviz.messages import msg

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


def node_widths(dot: str) -> dict[str, float]:
    """In points, as this machine's fonts make them."""
    with _graph(dot) as graph:
        graph.layout(prog="dot")
        return {str(node): float(node.attr["width"]) * POINTS_AN_INCH for node in graph.nodes()}
