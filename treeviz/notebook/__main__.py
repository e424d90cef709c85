"""`treeviz.show` runs this to start the app. Its input ends when the Python that started it does, even by a crash."""

import os
import signal
import sys
import threading

from treeviz.cli import main


def _stop_when_input_ends() -> None:
    while os.read(sys.stdin.fileno(), 1):
        pass
    signal.raise_signal(signal.SIGTERM)


if __name__ == "__main__":
    threading.Thread(target=_stop_when_input_ends, daemon=True).start()
    sys.exit(main())
