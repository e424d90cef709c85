"""What the server knows or keeps, and its public interface does not offer."""

from starlette.formparsers import MultiPartParser
from streamlit.runtime.memory_uploaded_file_manager import MemoryUploadedFileManager
from streamlit.runtime.scriptrunner import get_script_run_ctx


def came_by_history() -> bool:
    """By Back or Forward. Every run brings an address, but only in such a run is it newer than the server's."""
    run = get_script_run_ctx()
    return run is not None and run.is_history_navigation


def forget_upload(file_id: str) -> None:
    """Streamlit would keep the file for as long as the page is open, even after the visitor has deleted it."""
    run = get_script_run_ctx()
    if run and isinstance(run.uploaded_file_mgr, MemoryUploadedFileManager):
        run.uploaded_file_mgr.remove_file(run.session_id, file_id)


def keep_uploads_in_memory(most_bytes: int) -> None:
    """Or a visitor's table would pass through a temporary file on the server's disk."""
    MultiPartParser.spool_max_size = most_bytes
