"""The one door to Graphviz, which lays trees out and paints PNG and PDF."""

import threading

from treeviz.errors import TreevizError
from treeviz.messages import msg

POINTS_AN_INCH = 72
_GRAPHVIZ = threading.Lock()  # it keeps global state


class NoGraphviz(TreevizError):
    pass


def run(dot: str, kind: str, **attributes: str) -> bytes:
    """Give the output of one of Graphviz's formats. The attributes are the graph's, and need no escaping."""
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
    """Lay a graph out, and give the x of each node's centre and its width, in points."""
    lines = (line.split() for line in run(dot, "plain").decode().splitlines() if line.startswith("node "))
    return {name: (float(x) * POINTS_AN_INCH, float(width) * POINTS_AN_INCH) for _, name, x, _, width, *_ in lines}
