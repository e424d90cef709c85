"""What the server does besides drawing pages."""

import asyncio
import gc
import threading
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from functools import cache
from importlib import import_module

from treeviz.files import limits
from treeviz.ui.visitors import VISITORS
from treeviz.ui.workarounds import runtime

SECONDS_BETWEEN_COLLECTIONS = 15


async def _collect_garbage() -> None:
    """Streamlit would collect after every run, which takes most of the processor's time in a full classroom."""
    while True:
        await asyncio.sleep(SECONDS_BETWEEN_COLLECTIONS)
        VISITORS.expire()
        gc.collect()


@asynccontextmanager
async def lifespan(_: object) -> AsyncIterator[None]:
    runtime.keep_uploads_in_memory(2 * limits.FILE_BYTES)
    collector = asyncio.create_task(_collect_garbage())
    yield
    collector.cancel()


def _import_the_rest() -> None:
    for name in ("datasets", "metrics", "inspection"):
        import_module(f"sklearn.{name}")
    gc.freeze()  # modules never become garbage, so collections need not walk through them


@cache
def after_first_page() -> None:
    """Load what other samples and pages need while the user reads. Any sooner, it would hold up that first page."""
    threading.Timer(1.5, _import_the_rest).start()
