"""The app runs beside a notebook in a process of its own. Only this computer can reach it, and it ends with Python."""

import atexit
import os
import secrets
import socket
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from treeviz.errors import TreevizError
from treeviz.messages import msg
from treeviz.workspace.inbox import FOLDER_VARIABLE, OPEN_KEY

HOST = "127.0.0.1"
SECONDS_TO_START = 60


def _free_port() -> int:
    with socket.socket() as probe:
        probe.bind((HOST, 0))
        return probe.getsockname()[1]


class Server:
    def __init__(self) -> None:
        self._port, self._folder = _free_port(), tempfile.TemporaryDirectory(prefix="treeviz-")
        self._log = Path(self._folder.name, "log.txt")
        options = (
            f"--server.address={HOST}",
            f"--server.port={self._port}",
            "--server.headless=true",
            "--server.baseUrlPath=",
        )
        with self._log.open("wb") as log:
            # In a session of its own, it outlasts the interrupt that stops a notebook's cell.
            self._process = subprocess.Popen(
                [sys.executable, "-P", "-m", __package__, *options],
                stdin=subprocess.PIPE,
                stdout=log,
                stderr=log,
                env=os.environ
                | {FOLDER_VARIABLE: self._folder.name, "PYTHONPATH": os.pathsep.join(filter(None, sys.path))},
                start_new_session=True,
            )
        atexit.register(self.stop)

    @property
    def is_running(self) -> bool:
        return self._process.poll() is None

    def _wait_until_listening(self) -> None:
        deadline = time.monotonic() + SECONDS_TO_START
        while self.is_running and time.monotonic() < deadline:
            with socket.socket() as probe:
                if probe.connect_ex((HOST, self._port)) == 0:
                    return
            time.sleep(0.05)
        reason = self._log.read_text(errors="replace").strip().rpartition("\n")[2]
        self.stop()
        raise TreevizError(msg("The app did not start: {reason}", reason=reason))

    def link_to(self, workspace_file: bytes, path: str) -> str:
        """Hand a workspace's file to the server, and return the link that opens it on a page."""
        name = secrets.token_hex(16)
        Path(self._folder.name, name).write_bytes(workspace_file)
        self._wait_until_listening()
        return f"http://{HOST}:{self._port}/{path}?{OPEN_KEY}={name}"

    def stop(self) -> None:
        self._process.terminate()
        self._process.communicate()
        self._folder.cleanup()
        atexit.unregister(self.stop)
