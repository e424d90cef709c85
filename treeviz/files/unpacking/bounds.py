"""This module runs a function in a child process, and kills the process if it takes too much memory or time."""

import os
import pickle
import subprocess
import sys
import threading
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import suppress
from typing import Any, TypeVar

import psutil

from treeviz.errors import TreevizError
from treeviz.files import limits
from treeviz.files.unpacking import child

Result = TypeVar("Result")

SECONDS_BETWEEN_CHECKS = 0.02
_PROCESS_SLOTS = threading.Semaphore(2)  # bounds the total memory when many users upload at once


def _with_children(process: psutil.Process) -> list[psutil.Process]:
    """Return a process, and its children on Windows, where a virtual environment's Python launches the real one."""
    return [process, *(process.children() if psutil.WINDOWS else ())]


def _is_within_bounds(process: psutil.Process, deadline: float) -> bool:
    """Return whether a process is within the limits on memory and time.

    The parent has to check, since only Linux enforces a limit that a process sets on its own memory.
    """
    with suppress(psutil.NoSuchProcess):
        if sum(member.memory_info().rss for member in _with_children(process)) > limits.UNPACKING_MEMORY:
            return False
    return time.monotonic() < deadline


def _output_for(call: bytes) -> bytes | None:
    """Run a pickled call in a child process. Return its pickled outcome, or None if it failed or was killed."""
    command = [sys.executable, "-P", "-m", child.__name__]
    environment = os.environ | {"PYTHONPATH": os.pathsep.join(map(str, sys.path))}
    pipes: dict[str, Any] = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
    with _PROCESS_SLOTS, psutil.Popen(command, env=environment, **pipes) as process, ThreadPoolExecutor(1) as pool:
        exchange, deadline = pool.submit(process.communicate, call), time.monotonic() + limits.UNPACKING_SECONDS
        try:
            while wait([exchange], SECONDS_BETWEEN_CHECKS).not_done and _is_within_bounds(process, deadline):
                pass
        finally:
            with suppress(psutil.NoSuchProcess):
                for member in _with_children(process):
                    member.kill()
        output, _ = exchange.result()
        return None if process.returncode else output


def within_bounds(function: Callable[..., Result], *arguments: object) -> Result:
    """Call a function in a child process and return its result. Raise `TreevizError` if it passes a limit or fails."""
    output = _output_for(pickle.dumps((function, arguments)))
    if output is None:
        raise TreevizError(limits.TOO_MUCH_TO_UNPACK)
    outcome = pickle.loads(output)
    if isinstance(outcome, TreevizError):
        raise TreevizError(outcome.message)  # raised anew, so that it is in the user's language
    return outcome
