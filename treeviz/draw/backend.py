"""This module makes every call to Graphviz's library, which lays out trees and paints PNG and PDF files."""

import threading

from treeviz.errors import TreevizError
from treeviz.messages import msg

POINTS_AN_INCH = 72
_GRAPHVIZ = threading.Lock()  # Graphviz keeps global state


class NoGraphviz(TreevizError):
    pass


def run(dot: str, kind: str, **attributes: str) -> bytes:
    """Run Graphviz on DOT source, and return its output in the format `kind`.

    The `attributes` are set on the graph, and need no escaping.
    """
    try:
        import pygraphviz  # its wheel needs system libraries that slim containers lack
    except ImportError as error:
        fault = msg("Graphviz cannot be loaded ({error}). See the README for the libraries it needs.", error=error)
        raise NoGraphviz(fault) from None
    with _GRAPHVIZ:
        graph = pygraphviz.AGraph(string=dot)
        try:
            graph.graph_attr.update(attributes)
            return graph.draw(format=kind, prog="dot")
        finally:
            graph.close()


def node_extents(dot: str) -> dict[str, tuple[float, float]]:
    """Lay out a graph, and return the x of each node's centre and the node's width, in points."""
    lines = (line.split() for line in run(dot, "plain").decode().splitlines() if line.startswith("node "))
    return {name: (float(x) * POINTS_AN_INCH, float(width) * POINTS_AN_INCH) for _, name, x, _, width, *_ in lines}
