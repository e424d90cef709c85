"""These functions reach into the server for three things that Streamlit's public interface does not offer."""

from starlette.formparsers import MultiPartParser
from streamlit.runtime.memory_uploaded_file_manager import MemoryUploadedFileManager
from streamlit.runtime.scriptrunner import get_script_run_ctx


def came_by_history() -> bool:
    """Return whether Back or Forward caused this run.

    Every run brings the browser's URL, but only in such a run is that URL newer than the server's state.
    """
    run = get_script_run_ctx()
    return run is not None and run.is_history_navigation


def forget_upload(file_id: str) -> None:
    """Drop Streamlit's copy of an upload, which would otherwise stay even after the visitor clears the workspace."""
    run = get_script_run_ctx()
    if run and isinstance(run.uploaded_file_mgr, MemoryUploadedFileManager):
        run.uploaded_file_mgr.remove_file(run.session_id, file_id)


def keep_uploads_in_memory(max_bytes: int) -> None:
    """Stop Starlette from passing uploads of up to `max_bytes` through a temporary file on the server's disk."""
    MultiPartParser.spool_max_size = max_bytes
