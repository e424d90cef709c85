"""Giving memory back to the system."""

import pyarrow as pa


def release_memory() -> None:
    """Arrow's allocator and C's keep what was freed, so a server would stay as large as its largest load made it."""
    pa.default_memory_pool().release_unused()
    pa.system_memory_pool().release_unused()
