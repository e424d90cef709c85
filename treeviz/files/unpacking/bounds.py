"""Running a function in a child process, and ending it when it takes too much."""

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

SECONDS_BETWEEN_LOOKS = 0.02
_TURNS = threading.Semaphore(2)  # so that the memory of a whole class's uploads is bounded too


def _family(process: psutil.Process) -> list[psutil.Process]:
    """On Windows, the Python of a virtual environment is a launcher for the real one."""
    return [process, *(process.children() if psutil.WINDOWS else ())]


def _is_within_bounds(process: psutil.Process, deadline: float) -> bool:
    """Watched from outside, since only Linux enforces a limit that a process sets on its own memory."""
    with suppress(psutil.NoSuchProcess):
        if sum(member.memory_info().rss for member in _family(process)) > limits.UNPACKING_MEMORY:
            return False
    return time.monotonic() < deadline


def _output_for(call: bytes) -> bytes | None:
    command = [sys.executable, "-P", "-m", child.__name__]
    environment = os.environ | {"PYTHONPATH": os.pathsep.join(map(str, sys.path))}
    pipes: dict[str, Any] = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
    with _TURNS, psutil.Popen(command, env=environment, **pipes) as process, ThreadPoolExecutor(1) as pool:
        exchange, deadline = pool.submit(process.communicate, call), time.monotonic() + limits.UNPACKING_SECONDS
        try:
            while wait([exchange], SECONDS_BETWEEN_LOOKS).not_done and _is_within_bounds(process, deadline):
                pass
        finally:
            with suppress(psutil.NoSuchProcess):
                for member in _family(process):
                    member.kill()
        output, _ = exchange.result()
        return None if process.returncode else output


def within_bounds(function: Callable[..., Result], *arguments: object) -> Result:
    output = _output_for(pickle.dumps((function, arguments)))
    if output is None:
        raise TreevizError(limits.TOO_MUCH_TO_UNPACK)
    outcome = pickle.loads(output)
    if isinstance(outcome, TreevizError):
        raise TreevizError(outcome.message)  # in the reader's language
    return outcome
