"""These environment variables let whoever runs the server say where work is kept, for how long, and in how much space.

docs/serving.md lists them.
"""

import os
from pathlib import Path

import platformdirs

from treeviz.errors import TreevizError
from treeviz.messages import msg

DEFAULT_MEMORY_MB, MIN_MEMORY_MB = 1_500, 500
DEFAULT_DISK_MB, MIN_DISK_MB = 10_000, 1
MAX_DAYS = 36_500


def _whole_number(name: str, least: int) -> int | None:
    text = os.environ.get(name)
    if text is not None and not (text.strip().isdecimal() and int(text) >= least):
        fault = msg("{setting} must be a whole number of at least {least}, not {value}.")
        raise TreevizError(fault.given(setting=name, least=least, value=repr(text)))
    return None if text is None else int(text)


def memory_megabytes() -> int:
    return _whole_number("TREEVIZ_MEMORY_MB", MIN_MEMORY_MB) or DEFAULT_MEMORY_MB


def disk_megabytes() -> int:
    return _whole_number("TREEVIZ_DISK_MB", MIN_DISK_MB) or DEFAULT_DISK_MB


def days_to_keep() -> int | None:
    """Return for how many days work is kept after its last use, or None if that is not set. 0 stores nothing."""
    days = _whole_number("TREEVIZ_KEEP_DAYS", 0)
    return days and min(days, MAX_DAYS)


def data_folder() -> Path:
    chosen = os.environ.get("TREEVIZ_DATA_DIR")
    return Path(chosen).expanduser().absolute() if chosen else platformdirs.user_data_path("treeviz", appauthor=False)


def check() -> None:
    """Raise an error if a variable cannot be read, so that the server stops before anyone visits."""
    for read in (memory_megabytes, disk_megabytes, days_to_keep):
        read()
