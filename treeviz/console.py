"""This module makes text printable anywhere, even to a file under an ASCII or Windows locale."""

import codecs
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from treeviz.messages import Text

SECONDS_BEFORE_PROGRESS = 1.0

_PLAIN = str.maketrans(
    {
        **{"≤": "<=", "≥": ">=", "−": "-", "–": "-", "×": "x", "·": "-", "±": "+-", "…": "...", "“": '"', "”": '"'},
        **{"²": "^2", "Σ": "sum", "ρ": "rho", "α": "alpha", "Δ": "d", "\u0303": "~", "\u200e": "", "ᵛ": "v", "ᵢ": "i"},
        **{"λ": "lambda", "γ": "gamma", "ν": "nu"},
        **dict(zip("₀₁₂₃₄₅₆₇₈₉", "0123456789", strict=True)),
    }
)


def _spell_out(error: UnicodeError) -> tuple[str, int]:
    assert isinstance(error, UnicodeEncodeError)
    signs = error.object[error.start : error.end].translate(_PLAIN)
    return signs.encode("ascii", "backslashreplace").decode(), error.end


SPELL_OUT = "treeviz.spell_out"
codecs.register_error(SPELL_OUT, _spell_out)


def for_console(text: str) -> str:
    """Spell out the characters of a text that standard output cannot encode, such as <= for ≤."""
    encoding = getattr(sys.stdout, "encoding", None) or "utf-8"
    return text.encode(encoding, SPELL_OUT).decode(encoding)


class Printable(str):
    """This string keeps its exact text, but `print` and `str` spell out what standard output cannot encode."""

    def __str__(self) -> str:
        return for_console(self)


@contextmanager
def progress_line(task: Text) -> Iterator[Callable[[float], None]]:
    """Yield a callback that shows the progress of slow work, on a line of a terminal or a notebook that it rewrites."""
    is_notebook = "ipykernel" in sys.modules
    stream = sys.stdout if is_notebook else sys.stderr  # A notebook paints its error stream red.
    is_watched = stream is not None and (is_notebook or stream.isatty())
    due, width = time.monotonic() + SECONDS_BEFORE_PROGRESS, 0

    def show(done: float) -> None:
        nonlocal due, width
        if is_watched and time.monotonic() >= due:
            line = f"{task}… {done:.0%}"
            due, width = time.monotonic() + SECONDS_BEFORE_PROGRESS / 4, 2 * len(line)
            print(f"\r{line}", end="", file=stream, flush=True)

    try:
        yield show
    finally:
        if width:
            print(f"\r{' ' * width}\r", end="", file=stream, flush=True)
