"""This folder holds the scripts and styles of the app's components, and of the page that a tree is sent as."""

from functools import cache
from importlib.metadata import distribution
from pathlib import Path

FOLDER = Path(__file__).parent


@cache
def plotly_script() -> Path:
    """Return the script that comes with Plotly's package, without importing that."""
    return Path(str(distribution("plotly").locate_file("plotly/package_data/plotly.min.js")))
