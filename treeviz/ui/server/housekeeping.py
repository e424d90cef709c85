"""What the server does besides drawing pages. It starts before the rest of treeviz is loaded."""

import asyncio
import gc
import io
import threading
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from functools import cache
from importlib import import_module
from itertools import count

import treeviz
from treeviz.files import limits
from treeviz.ui.server.patches import runtime
from treeviz.workspace.derived.budget import BUDGET

SECONDS_BETWEEN_ROUNDS = 15
ROUNDS_BETWEEN_COLLECTIONS = 4  # of all garbage, which stops every page for a moment
# New objects between quick collections. The usual 700 would be several a page. Full ones are left to the timer.
COLLECTION_THRESHOLDS = (20_000, 20, 10_000)


def _load_the_first_page() -> None:
    """While the first browser is loading its own side."""
    import_module("treeviz.ui.frame.shell")
    import_module("treeviz.ui.pages.registry")
    with suppress(treeviz.TreevizError):  # without Graphviz
        treeviz.grow(treeviz.load("loan")).to_svg()  # which has it look for fonts


def _load_the_rest() -> None:
    for name in ("datasets", "metrics", "inspection"):
        import_module(f"sklearn.{name}")
    treeviz.load(io.BytesIO(b"x,y\n1,a\n2,b\n"))  # and with it all that reads a file
    gc.freeze()  # modules never become garbage, so collections need not walk through them


async def _keep_house() -> None:
    """Streamlit would collect garbage after every run, which takes most of the processor's time in a full room."""
    await asyncio.to_thread(_load_the_first_page)
    from treeviz.workspace.visitors import VISITORS

    for number in count(1):
        await asyncio.sleep(SECONDS_BETWEEN_ROUNDS)
        VISITORS.expire()
        if number % ROUNDS_BETWEEN_COLLECTIONS == 0:
            gc.collect()
        await asyncio.to_thread(BUDGET.release)


@asynccontextmanager
async def lifespan(_: object) -> AsyncIterator[None]:
    runtime.keep_uploads_in_memory(2 * limits.FILE_BYTES)
    gc.set_threshold(*COLLECTION_THRESHOLDS)
    keeper = asyncio.create_task(_keep_house())
    yield
    keeper.cancel()


@cache
def after_first_page() -> None:
    """Load what other samples and pages need while the user reads. Any sooner, it would hold up that first page."""
    threading.Timer(1.5, _load_the_rest).start()
