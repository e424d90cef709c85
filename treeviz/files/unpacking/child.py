"""This script is the child process. It reads a pickled call, and writes the pickled result or `TreevizError`."""

import pickle
import sys

from treeviz.errors import TreevizError

if __name__ == "__main__":
    function, arguments = pickle.load(sys.stdin.buffer)
    try:
        outcome = function(*arguments)
    except TreevizError as refusal:
        outcome = refusal
    pickle.dump(outcome, sys.stdout.buffer, pickle.HIGHEST_PROTOCOL)
