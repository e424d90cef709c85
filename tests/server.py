"""The `treeviz` command on a free loopback port, and Chromium to visit it with."""

import os
import shutil
import socket
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path

PROGRAMS = ("chromium-headless-shell", "chromium", "chromium-browser")  # The first has no window to keep up to date.
CHROMIUM = os.environ.get("CHROMIUM") or next(filter(None, map(shutil.which, PROGRAMS)), None)
QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"]
# With these, Chromium does not emulate a graphics card, and collects garbage less often.
FRUGAL = [
    "--disable-gpu",
    "--disable-gpu-rasterization",
    "--disable-software-rasterizer",
    "--in-process-gpu",
    "--js-flags=--min-semi-space-size=32 --initial-old-space-size=512",
]


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


@contextmanager
def serving(folder, *options, program=None, port=None, **environment):
    """Yields the address and the process. PATH holds no `dot`, and the store is a new one unless a folder is named."""
    port = port or free_port()
    programs = str(Path(sys.executable).parent)
    command = program or [shutil.which("treeviz", path=programs), "--server.port", str(port)]
    environment |= {"STREAMLIT_SERVER_PORT": str(port), "STREAMLIT_SERVER_HEADLESS": "true"}
    store = tempfile.TemporaryDirectory(prefix="treeviz-store-")
    environment.setdefault("TREEVIZ_DATA_DIR", store.name)
    process = subprocess.Popen(
        [*command, *options], cwd=folder, env=os.environ | {"PATH": programs, **environment}, stdout=subprocess.DEVNULL
    )
    try:
        for _ in range(1200):
            with socket.socket() as probe:
                if probe.connect_ex(("127.0.0.1", port)) == 0:
                    break
            time.sleep(0.05)
        yield f"http://127.0.0.1:{port}", process
    finally:
        process.terminate()
        process.wait()
        store.cleanup()


def serving_checkout(folder, *options, **environment):
    """The `treeviz` command of the code in a folder, which may be of another release."""
    command = [sys.executable, "-c", "from treeviz.cli import main; main()"]
    return serving(folder, *options, program=command, **environment)
