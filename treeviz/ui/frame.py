"""What surrounds every page."""

import gc
import threading
from collections.abc import AsyncIterator, Iterator, Mapping
from contextlib import asynccontextmanager, contextmanager
from importlib import import_module
from importlib.resources import files
from typing import Any

import streamlit as st
from starlette.formparsers import MultiPartParser

from treeviz.data import limits
from treeviz.errors import TreevizError
from treeviz.render import document
from treeviz.ui import state, study, widgets
from treeviz.ui.panels import lessons, reading

ASSETS = files("treeviz.ui") / "assets"
ICON = (ASSETS / "icon.svg").read_text(encoding="utf-8")
_STYLE = document.STYLE + (ASSETS / "page.css").read_text(encoding="utf-8")


def _warm_up() -> None:
    """Import what later pages need, then spare the collection after each run from walking through all those modules."""
    for module in ("treeviz.ui.panels.node", "pygraphviz", "sklearn.datasets"):
        try:
            import_module(module)
        except ImportError:  # Graphviz may be missing its system libraries, and the page then says so
            continue
    gc.freeze()


@asynccontextmanager
async def lifespan(_: object) -> AsyncIterator[None]:
    MultiPartParser.spool_max_size = 2 * limits.FILE_BYTES  # or an upload would pass through a temporary file
    threading.Thread(target=_warm_up, daemon=True).start()
    yield


@contextmanager
def around(pages: Mapping[str, Any], title: str) -> Iterator[None]:
    st.html(f'<style>{_STYLE} :root {{ --page-name: "· {title}"; }}</style>')
    st.session_state.pages = pages
    state.read_address()
    study.settle()
    state.write_address()
    with st.container(key="notices"):
        reading.refusal()
        lessons.banner()
    try:
        yield
    except TreevizError as error:
        widgets.problem(error)
