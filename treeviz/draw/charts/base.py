"""This module holds what the charts share.

A chart is a figure in the form that Plotly's script takes, with its text already in one language.
"""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from treeviz.arrays import Floats
from treeviz.messages import Text, msg, shorten, shorten_among
from treeviz.phrase.escape import for_plotly
from treeviz.phrase.numbers import percent

Spec = dict[str, Any]

MAX_BARS = 30
MAX_LABEL_LENGTH = 24  # characters
_CLEAR, _GRID = "rgba(0,0,0,0)", "rgba(128,128,128,0.2)"  # these suit both themes


class Figure(NamedTuple):
    data: list[Spec]
    layout: Spec


def label(text: object, max_length: int = MAX_LABEL_LENGTH) -> str:
    return for_plotly(shorten(str(text), max_length))


def axis(title: Text = "", **options: Any) -> Spec:
    fonts = {"title": {"text": str(title), "standoff": 12, "font": {"size": 14}}, "tickfont": {"size": 13}}
    lines = {"zeroline": False, "gridcolor": _GRID, "ticklabelstandoff": 4}
    return fonts | lines | {"automargin": True, "fixedrange": True} | options


def named_axis(names: Sequence[str]) -> Spec:
    """Return an axis that lists names from the top down.

    The ticks are placed by position, since Plotly would take a name that looks like a number for one.
    """
    texts = [for_plotly(shorten_among(str(name), names, MAX_LABEL_LENGTH)) for name in names]
    ticks: Spec = {"tickmode": "array", "tickvals": list(range(len(names))), "ticktext": texts}
    return axis(showgrid=False, **ticks, range=[len(names) - 0.5, -0.5])


def scatter(x: object, y: object, name: Text = "", mode: str = "lines", **options: Any) -> Spec:
    return {"type": "scatter", "x": x, "y": y, "name": str(name), "mode": mode, "showlegend": bool(name)} | options


def upright(x: float, colour: str, dash: str = "dash") -> Spec:
    line = {"color": colour, "width": 1.5, "dash": dash}
    return {"type": "line", "x0": x, "x1": x, "yref": "paper", "y0": 0, "y1": 1, "line": line}


def figure(traces: Sequence[Spec], height: int, **layout: Any) -> Figure:
    legend = {"orientation": "h", "x": 0, "y": 1, "yanchor": "bottom", "traceorder": "normal", "font": {"size": 13}}
    defaults = {
        "height": height,
        "minreducedheight": 20,  # or else a chart of one bar has no space for its axis
        "margin": {"l": 4, "r": 8, "t": 8, "b": 4},
        "legend": legend | {"itemclick": False},
        "font": {"size": 14},
        "dragmode": False,
        "hoverlabel": {"namelength": -1},
        "paper_bgcolor": _CLEAR,
        "plot_bgcolor": _CLEAR,
        "template": {"layout": {"xaxis": {"showgrid": False}}},
    }
    return Figure(list(traces), defaults | layout)


def ranked_bars(
    names: Sequence[str], series: Sequence[Spec], title: Text, axis_factor: float = 1.18, **x: Any
) -> Figure:
    """Draw horizontal bars from the top down.

    Each series gives `x`, and may give `text` for the ends of its bars. The axis is `axis_factor` times as long as the
    longest bar, which leaves space for that text.
    """
    count = min(len(names), MAX_BARS)
    defaults = {
        "type": "bar",
        "orientation": "h",
        "y": list(range(count)),
        "textposition": "outside",
        "cliponaxis": False,
    }
    hover = {"hovertext": [label(name, 200) for name in names[:count]], "hoverinfo": "text+x", "constraintext": "none"}
    traces = [defaults | hover | {"showlegend": len(series) > 1, "textfont": {"size": 13}} | each for each in series]
    values = np.concatenate([np.asarray(each["x"], dtype=float) for each in series])
    longest = values[np.isfinite(values)].max(initial=0) or 1
    pitch = (28 if count <= 6 else 20) if len(series) == 1 else 16 * len(series) + 6
    if count < len(names):
        title = msg("{title}, first {count} of {total:,}", title=title, count=count, total=len(names))
    return figure(
        traces,
        64 + pitch * count + (26 if len(series) > 1 else 0),
        xaxis=axis(title, **{"range": [0, longest * axis_factor], **x}),
        yaxis=named_axis(names[:count]),
        bargap=0.25,
    )


def share_bars(names: Sequence[str], shares: Floats, colours: object, title: Text) -> Figure:
    bars = {"x": shares, "text": [percent(share) for share in shares], "marker": {"color": colours}}
    return ranked_bars(names, [bars], title, tickformat=".0%")
