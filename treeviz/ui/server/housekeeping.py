"""The server does this work in the background: it preloads modules, frees memory and tidies the store.

This module is imported before the server listens, so it imports nothing heavy at its top.
"""

import asyncio
import gc
import io
import threading
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager, suppress
from functools import cache
from importlib import import_module
from itertools import count

import treeviz
from treeviz import environment
from treeviz.files import limits
from treeviz.ui.server.patches import runtime
from treeviz.workspace.derived.budget import BUDGET

SECONDS_BETWEEN_ROUNDS = 15
ROUNDS_BETWEEN_COLLECTIONS = 4  # a full garbage collection stops every page for a moment
# Python's default of 700 new objects would start several quick collections a page. Full ones are left to the timer.
COLLECTION_THRESHOLDS = (20_000, 20, 10_000)


def _draw_a_first_tree() -> None:
    """Draw a tree and discard it, so that Graphviz has found its fonts before a visitor waits for them."""
    with suppress(treeviz.TreevizError):  # raised where Graphviz is missing
        treeviz.grow(treeviz.load("loan")).to_svg()


def _load_the_rest() -> None:
    for name in ("datasets", "metrics", "inspection"):
        import_module(f"sklearn.{name}")
    treeviz.load(io.BytesIO(b"x,y\n1,a\n2,b\n"))  # this imports everything that reads a file
    gc.freeze()  # modules never become garbage, so collections need not walk through them


async def _keep_house(load_first_page: Callable[[], object]) -> None:
    """Preload the first page, and then free memory and tidy the store on a timer.

    The timer replaces Streamlit's garbage collection after every run, which takes most of the processor's time when a
    whole class is connected.
    """
    await asyncio.to_thread(load_first_page)
    await asyncio.to_thread(_draw_a_first_tree)
    from treeviz.workspace.visitors import VISITORS

    for number in count(1):
        await asyncio.sleep(SECONDS_BETWEEN_ROUNDS)
        if number % ROUNDS_BETWEEN_COLLECTIONS == 0:
            gc.collect()
        has_space = await asyncio.to_thread(BUDGET.release)
        await asyncio.to_thread(VISITORS.tidy, is_short_of_memory=not has_space)


@asynccontextmanager
async def lifespan(load_first_page: Callable[[], object], _app: object) -> AsyncIterator[None]:
    """Do the housekeeping for as long as the server runs.

    `load_first_page` is called in a thread, while the first browser is still loading its scripts.
    """
    environment.check()
    runtime.keep_uploads_in_memory(2 * limits.FILE_BYTES)
    gc.set_threshold(*COLLECTION_THRESHOLDS)
    task = asyncio.create_task(_keep_house(load_first_page))
    yield
    task.cancel()


@cache
def after_first_page() -> None:
    """Load what other samples and pages need, once, while the user reads. Any sooner, it would delay the first page."""
    threading.Timer(1.5, _load_the_rest).start()
