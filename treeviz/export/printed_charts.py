"""This module puts charts on a page to print. The browser draws them with the app's own scripts, which go along."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from typing import Literal

from markupsafe import Markup

from treeviz import assets
from treeviz.assets import inlining
from treeviz.draw.charts.base import Figure
from treeviz.templating import as_json, macros

MAX_HEIGHT = 340  # pixels, so that two charts and their words fit a page
_TEMPLATE = "print/charts.html"


@dataclass(frozen=True)
class Component:
    """A `Component` is a picture that one of the app's scripts draws from these data."""

    name: Literal["matrix", "rounds", "threshold"]
    data: Mapping[str, object]


Chart = Figure | Component


def chart(shown: Chart) -> str:
    """Return the place of a chart, which holds its data. It stays empty unless the page has the `scripts`."""
    if isinstance(shown, Component):
        return macros(_TEMPLATE).chart(shown.name, as_json(shown.data).decode())
    is_bars = any(trace.get("orientation") == "h" for trace in shown.data)  # Each bar needs its height.
    height = shown.layout["height"] if is_bars else min(MAX_HEIGHT, shown.layout["height"])
    figure = Figure(shown.data, shown.layout | {"height": height})
    return macros(_TEMPLATE).chart("plotly", as_json(figure._asdict()).decode())


def scripts(charts: Collection[Chart]) -> str:
    """Return all that a page needs to draw these charts. Plotly's script is large, and goes along only if needed."""
    if not charts:
        return ""
    names = sorted({each.name for each in charts if isinstance(each, Component)})
    styles = {name: Markup(inlining.stylesheet(assets.FOLDER / f"{name}.css")) for name in names}
    needs_plotly = any(isinstance(each, Figure) for each in charts)
    plotly = Markup(assets.plotly_script().read_text("utf-8")) if needs_plotly else ""
    return macros(_TEMPLATE).scripts(inlining.module_urls(assets.FOLDER / "printed_charts.js"), styles, plotly)
