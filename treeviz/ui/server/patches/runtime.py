"""What the server knows or keeps, and its public interface does not offer."""

import threading
import time
from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager

from starlette.formparsers import MultiPartParser
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from streamlit.runtime.memory_uploaded_file_manager import MemoryUploadedFileManager
from streamlit.runtime.scriptrunner import get_script_run_ctx
from streamlit.runtime.scriptrunner_utils.exceptions import ScriptControlException

MAX_SECONDS_HELD = 0.2


def came_by_history() -> bool:
    """By Back or Forward. Every run brings an address, but only in such a run is it newer than the server's."""
    run = get_script_run_ctx()
    return run is not None and run.is_history_navigation


def forget_upload(file_id: str) -> None:
    """Streamlit would keep the file for as long as the page is open, even after the visitor has deleted it."""
    run = get_script_run_ctx()
    if run and isinstance(run.uploaded_file_mgr, MemoryUploadedFileManager):
        run.uploaded_file_mgr.remove_file(run.session_id, file_id)


def keep_uploads_in_memory(max_bytes: int) -> None:
    """Or a visitor's table would pass through a temporary file on the server's disk."""
    MultiPartParser.spool_max_size = max_bytes


@contextmanager
def sending_together() -> Iterator[None]:
    """A quick run's elements go to the server's loop at its end. Each would wake the loop, to look at every visitor."""
    run = get_script_run_ctx()
    assert run
    send, due = run._enqueue, time.monotonic() + MAX_SECONDS_HELD
    held, lock = deque[ForwardMsg](), threading.Lock()  # a spinner sends from a thread of its own

    def flush() -> None:
        with lock:
            while held:
                send(held.popleft())

    def hold(message: ForwardMsg) -> None:
        if not message.metadata.delta_path:  # which every element has, also one that is sent only by its name
            return send(message)
        held.append(message)
        return flush() if time.monotonic() > due else None

    run._enqueue = hold
    try:
        yield
    except ScriptControlException:  # the run is given up, and its elements with it
        held.clear()
        raise
    finally:
        run._enqueue = send
        flush()
