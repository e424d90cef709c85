"""This module makes text printable anywhere, even to a file under an ASCII or Windows locale."""

import codecs
import sys

_PLAIN = str.maketrans(
    {
        **{"≤": "<=", "≥": ">=", "−": "-", "–": "-", "×": "x", "·": "-", "±": "+-", "…": "...", "“": '"', "”": '"'},
        **{"²": "^2", "Σ": "sum", "ρ": "rho", "α": "alpha", "Δ": "d", "\u0303": "~", "\u200e": "", "ᵛ": "v", "ᵢ": "i"},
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
